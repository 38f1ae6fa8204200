"""A claim of the form P(event) ≤ level, asked about one outcome at a time. Leaves are given by name."""

from fractions import Fraction

from sympy.core.function import AppliedUndef

from microchoice_theory.terms import P
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.statements import inequality, stated, value

HAIR = Fraction(1, 10**9)


def _world(statement, named):
    leaves = {each.name: each for each in statement.free_symbols}
    leaves |= {part.func.__name__: part.func for part in statement.atoms(AppliedUndef)}
    return {leaves[name]: meaning for name, meaning in named.items() if name in leaves}


def sides(claim, outcomes, **fixed):
    """The chance of the claim's event, and the most that it allows. ``outcomes`` has chances, each with its leaves."""
    statement = stated(claim)
    law = Law((chance, _world(statement, leaves)) for chance, leaves in outcomes)
    return tuple(value(side, _world(statement, fixed) | {P: law}) for side in inequality(statement))


def happens(claim, **leaves):
    """Whether the event holds in this one outcome."""
    chance, _ = sides(claim, [(1, {})], **leaves)
    assert chance in (0, 1)
    return bool(chance)


def from_1(items):
    """The meaning of a primitive that takes 1, 2, …."""
    return dict(enumerate(items, 1))
