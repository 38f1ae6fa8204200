"""An extension to §4: the exact PUB for IID sampling, the largest p with P(Bin(n, p) ≤ m) ≥ δ."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from sympy import And, Derivative, Eq, Expr, Function, Sum, binomial, exp

from microchoice_theory.extensions.hypergeometric import i
from microchoice_theory.extensions.kl import p, root_depth
from microchoice_theory.notation import L, m, n
from microchoice_theory.precision import MP, Number, Real, real
from microchoice_theory.terms import P
from microchoice_theory.worlds.tails import Binomial, log_tail, tail_exceeds

MASS = binomial(n, i) * p**i * (1 - p) ** (n - i)
TAIL = Sum(MASS, (i, 0, m))

p_bar = Function("p_bin")
DEFINITION = Eq(TAIL.subs(p, p_bar(m, L)), exp(-L), evaluate=False)
LEVEL = P(p_bar(m, L) < p) <= exp(-L)


def _crossing(errors: Expr) -> Expr:
    """The rate at which a growing p lifts the count from ``errors`` to the next."""
    return n * binomial(n - 1, errors) * p**errors * (1 - p) ** (n - 1 - errors)


TAIL_STEPS = And(Eq(Derivative(MASS, p), _crossing(i - 1) - _crossing(i), evaluate=False), MASS >= 0)
"""Summed over i ≤ m, these say that the tail falls with p and rises with m. So its root rises with L and m."""

_INDISTINGUISHABLE_FROM_1 = 1 - Fraction(1, 10**80)
_LAST_STEP = MP.mpf(10) ** -29  # Newton's error is about √n times the square of its last step.


@dataclass(frozen=True)
class BinomialTwin:
    """The root of `DEFINITION`. It is 1 at m = n, and otherwise 0 at L = 0."""

    sampling: Literal["iid"] = "iid"

    def gap(self, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None) -> Real:
        """The gap, which can be negative. It is the risk bound that has 50 digits, not the difference."""
        rate = Fraction(errors, n)
        return real(largest_rate(errors, n, log_inv_delta) - rate)

    def admits(
        self, gap: Fraction, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None
    ) -> bool:
        """Whether the tail is down to δ at the end of this gap."""
        return _covers(Fraction(errors, n) + gap, errors, n, log_inv_delta)


def _covers(bound: Fraction, errors: int, n: int, level: Number) -> bool:
    if bound >= 1:
        return True
    return bound >= 0 and errors < n and not tail_exceeds(Binomial(n, bound), errors, log_inv_delta=level)


@lru_cache(maxsize=2**12)
def largest_rate(errors: int, n: int, level: Number) -> Fraction:
    """The risk bound. Above δ = 1/2 it comes from the other tail, which is then the smaller."""
    if not _covers(_INDISTINGUISHABLE_FROM_1, errors, n, level):
        return Fraction(1)
    if level == 0:
        return Fraction(0)
    if real(level) < MP.ln2:
        return 1 - _root(n - errors - 1, n, -MP.log(-MP.expm1(-real(level))))
    return _root(errors, n, real(level))


def _root(errors: int, n: int, level: Real) -> Fraction:
    """Newton's method from the kl bound, in the log odds, of which the log tail is a concave function."""
    depth = root_depth(errors, n, level)
    log_odds = MP.log((errors + n * MP.expm1(depth)) / (n - errors))
    step = MP.inf
    while abs(step) > _LAST_STEP:
        law = Binomial(n, _rate(log_odds))
        tail = log_tail(law, errors)
        step = (tail + level) / ((n - errors) * real(law.p) * MP.exp(real(law.log_mass(errors)) - tail))
        log_odds += step
    return _rate(log_odds)


def _rate(log_odds: Real) -> Fraction:
    mantissa, exponent = MP.exp(log_odds).man_exp
    odds = int(mantissa) * Fraction(2) ** int(exponent)
    return odds / (1 + odds)
