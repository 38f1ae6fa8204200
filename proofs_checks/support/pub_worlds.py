"""Small worlds of one fixed classifier, and the parts of a statement that a PUB has its level."""

from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

import sympy

from microchoice import IidPub, get_pub
from microchoice_theory.extensions.kl import p_bar
from microchoice_theory.notation import delta, m, n, n_test
from microchoice_theory.paper.s4_pubs import k, p
from microchoice_theory.precision import MP, real
from microchoice_theory.terms import P
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.pubs import claim_of_pub, gap_of, split_law
from proofs_checks.support.statements import conjuncts, inequality, only, stated, value

LEVELS = (0.125, 0.5, 3.0)
"""Values of L. A small world needs a large δ for a PUB to fail in it."""


@cache
def computed_gap(name, errors, size, ghost, level):
    """The code's gap, exactly."""
    return Fraction(gap_of(get_pub(name), errors=errors, n=size, n_test=ghost, log_inv_delta=level))


def point(errors, size, ghost, level):
    """The meanings of a PUB's arguments."""
    return {m: errors, n: size, n_test: ghost, delta: MP.exp(-level)}


def binomial_law(size, rate):
    return {i: comb(size, i) * rate**i * (1 - rate) ** (size - i) for i in range(size + 1)}


def errors_law(size, ghost, count):
    """The law of m, when ``count`` errors are split between ``size`` and ``ghost`` points."""
    return Law((chance, {m: errors}) for (errors,), chance in split_law(size, ghost, count).items())


@cache
def worlds(name):
    """Pairs of a world and the chance that the code's PUB fails in it."""
    return list((_iid_worlds if isinstance(get_pub(name), IidPub) else _split_worlds)(name))


def _iid_worlds(name):
    """One rate ties with a risk bound, unless that is G_IID's and irrational."""
    for size, level in product((6, 3), (*LEVELS, 0.0)):
        bounds = [Fraction(i, size) + computed_gap(name, i, size, None, level) for i in range(size + 1)]
        ties = [bounds[1]] if level == 0 or name != "hoeffding" else []
        for rate in (Fraction(3, 5), Fraction(9, 10), *ties):
            law = binomial_law(size, rate)
            outcomes = Law((law[i], {m: i, p_bar: bounds[i]}) for i in law)
            world = point(0, size, None, level) | {p: rate, p_bar: bounds[0], P: outcomes}
            yield world, sum(law[i] for i in law if bounds[i] < rate)


def _split_worlds(name):
    """Bardenet and Maillard's PUB is the loosest on few points, so it needs more of them to fail."""
    sizes = ((9, 14), (14, 9)) if name == "bardenet-maillard" else ((3, 5), (5, 2))
    for (size, ghost), level in zip((*sizes, sizes[0]), LEVELS, strict=True):
        for count in range(0, size + ghost + 1, 1 + size // 3):
            failure = sum(
                chance
                for (i,), chance in split_law(size, ghost, count).items()
                if computed_gap(name, i, size, ghost, level) < Fraction(count - i, ghost) - Fraction(i, size)
            )
            yield point(0, size, ghost, level) | {k: count, P: errors_law(size, ghost, count)}, failure


def level_of(name):
    """The part of a PUB's claim that bounds a probability."""
    return only(part for part in conjuncts(stated(claim_of_pub(name))) if part.has(P))


def event_of(chance):
    assert isinstance(chance, P), f"not a probability: {chance}"
    return only(chance.args)


def failure_of(name):
    """V and U, from a PUB's claim that P(V < U) ≤ δ."""
    return inequality(event_of(inequality(level_of(name))[0]), strict=True)


def equation_of(name):
    """The part of a PUB's claim that defines its risk bound."""
    return only(part for part in conjuncts(stated(claim_of_pub(name))) if isinstance(part, sympy.Eq))


def assert_close(term, world, computed, *, within=1e-12):
    """A term's value is one that came from the code, but for the code's rounding."""
    found, computed = real(value(term, world)), real(computed)
    assert abs(found - computed) <= within * abs(computed), f"{term} is {found}, not {computed}"
