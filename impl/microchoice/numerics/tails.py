"""Rigorous lower tails of the binomial and hypergeometric laws. Call them inside `precise`.

scipy's err on the unsafe side, underflow, or take O(n) memory. Here a tail is its last term, enclosed in a ball,
times a sum of products of ratios. The sum is taken in floats, with a bound on its rounding error, and again in
balls only if that leaves a comparison undecided. Both laws are log-concave: P(k − 1)/P(k) rises with k.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from microchoice.numerics.rounding import ball

_HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Binomial:
    """The errors among ``n`` independent rows, each wrong with probability 0 < ``p`` < 1."""

    n: int
    p: Fraction

    @property
    def least(self) -> int:
        return 0

    @functools.cached_property
    def odds(self) -> Fraction:
        """The factor of P(k − 1)/P(k) that does not depend on k."""
        return 1 / self.p - 1

    def ratio(self, k: Any) -> tuple[Any, Any]:
        """The numerator and denominator of the other factor, for an integer or an array of them."""
        return k, self.n + 1 - k

    def log_mass(self, k: int) -> arb:
        return _log_choose(self.n, k) + k * _log(self.p) + (self.n - k) * _log(1 - self.p)

    def mirrored(self) -> "Binomial":
        """The law of n minus this count."""
        return Binomial(self.n, 1 - self.p)


@dataclass(frozen=True)
class Hypergeometric:
    """The errors among ``n`` rows drawn without replacement from ``wrong`` + ``right`` rows."""

    n: int
    wrong: int
    right: int

    @property
    def least(self) -> int:
        return max(0, self.n - self.right)

    @property
    def odds(self) -> Fraction:
        return Fraction(1)

    def ratio(self, k: Any) -> tuple[Any, Any]:
        return k * (self.right - self.n + k), (self.wrong + 1 - k) * (self.n + 1 - k)

    def log_mass(self, k: int) -> arb:
        ways = _log_choose(self.wrong, k) + _log_choose(self.right, self.n - k)
        return ways - _log_choose(self.wrong + self.right, self.n)

    def mirrored(self) -> "Hypergeometric":
        return Hypergeometric(self.n, self.right, self.wrong)


Law = Binomial | Hypergeometric


def _log(p: Fraction) -> arb:
    """ln p, with all its digits even where p is next to 1."""
    return ball(p - 1).log1p() if p > _HALF else ball(p).log()


@functools.lru_cache(maxsize=64)
def _log_choose(n: int, k: int) -> arb:
    if k in (0, n):
        return arb(0)
    return _log_factorial(n) - _log_factorial(k) - _log_factorial(n - k)


@functools.lru_cache(maxsize=64)
def _log_factorial(n: int) -> arb:
    """A search asks for neighbours, so they share the costly ln Γ of a multiple of 16."""
    return _log_factorial(n - n % 16) + arb(math.perm(n, n % 16)).log() if n % 16 else arb(n + 1).lgamma()


_ROUNDING_PER_TERM = 2.0**-50  # Eight roundings. A term adds at most six to a product, and one to the sum.
_BALL_REMAINDER = 1e-45
_TERMS_AT_ONCE = 2048
_STEEP, _FEW_TERMS = 0.87, 384  # Terms that fall by this factor are soon negligible.

Series = Callable[[Law, int], arb]


def float_series(law: Law, m: int) -> arb:
    """A ball around P(X ≤ m)/P(X = m), where P(m − 1) ≤ P(m), so that the terms fall."""
    total = term = 1.0
    counts, odds = range(m, law.least, -1), float(law.odds)
    above, below = law.ratio(m)
    at_once = _FEW_TERMS if above / below * odds < _STEEP else _TERMS_AT_ONCE
    while term * len(counts) > _ROUNDING_PER_TERM / 2:
        taken, counts = counts[:at_once], counts[at_once:]
        above, below = law.ratio(np.arange(taken.start, taken.stop, -1, dtype=np.float64))
        terms = term * np.cumprod(above / below * odds)
        total, term = total + float(terms.sum()), float(terms[-1])
    # The extra 1 covers the terms left out, none of which exceeds the last, and any lost to underflow.
    return arb(total, total * (m - counts.start + 1) * _ROUNDING_PER_TERM)


def ball_series(law: Law, m: int) -> arb:
    """The same as `float_series`: far narrower, and far slower."""
    total = term = arb(1)
    odds = ball(law.odds)
    for k in range(m, law.least, -1):
        if term * k < _BALL_REMAINDER:
            return total + arb(0, _BALL_REMAINDER)
        above, below = law.ratio(k)
        term = term * odds * above / below
        total += term
    return total


def log_tail(law: Law, m: int, series: Series = float_series) -> arb:
    """A ball around ln P(X ≤ m), for an m that X can both equal and exceed. Call it inside `precise`."""
    if m == law.least:
        return law.log_mass(m)
    above, below = law.ratio(m)
    if above * law.odds <= below:
        return law.log_mass(m) + series(law, m).log()
    # Past the mode, the other tail is the one whose terms fall.
    other, rest = law.mirrored(), law.n - m - 1
    return (-other.log_mass(rest).exp() * series(other, rest)).log1p()
