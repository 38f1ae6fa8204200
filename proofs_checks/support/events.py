"""Taking apart a term such as 2·P(a < b), for the prover, which reasons about events and not about their chances."""

from microchoice_theory.terms import Probability


def weighted_event(term, law=Probability):
    """The factor and the event of a multiple of a probability."""
    factor, chance = term.as_coeff_Mul()
    assert isinstance(chance, law), f"not a multiple of a {law.__name__}: {term}"
    assert len(chance.args) == 1, f"{chance} has a condition"
    return factor, chance.args[0]


def event(term, law=Probability):
    """The event of a probability."""
    factor, found = weighted_event(term, law)
    assert factor == 1, f"not a probability: {term}"
    return found
