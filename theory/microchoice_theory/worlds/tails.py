"""Lower tails of the hypergeometric and binomial laws, at any size and depth.

A tail is its leading term, from mpmath, times a sum of products of ratios, in fixed-point integers. Both laws
are log-concave, so the terms fall ever faster away from the mode; the side that holds no mode is summed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import count
from operator import mul
from typing import Protocol

import mpmath

from microchoice_theory.precision import DIGITS, NOISE, Number, Real, real

_WIDE = mpmath.MPContext()
_WIDE.dps = DIGITS + 20  # Logarithms of factorials cancel in their leading digits.
_QUICK_BITS, _FULL_BITS = 90, 220


class Law(Protocol):
    """A log-concave law of the number of errors among n points."""

    @property
    def n(self) -> int: ...

    def support(self) -> range:
        """The counts that can occur."""

    def log_mass(self, i: int) -> Real:
        """ln P(X = i)."""

    def ratios(self, i: int) -> Iterator[tuple[int, int]]:
        """P(X = i − 1)/P(X = i), then the same for i − 1 and so on, as numerator and denominator."""

    def mirrored(self) -> "Law":
        """The law of n − X."""


@dataclass(frozen=True)
class Hypergeometric:
    """The marked points among ``n`` drawn without replacement from ``total``."""

    total: int
    marked: int
    n: int

    def support(self) -> range:
        return range(max(0, self.n + self.marked - self.total), min(self.n, self.marked) + 1)

    def log_mass(self, i: int) -> Real:
        ways = _log_choose(self.marked, i) + _log_choose(self.total - self.marked, self.n - i)
        return ways - _log_choose(self.total, self.n)

    def ratios(self, i: int) -> Iterator[tuple[int, int]]:
        above = map(mul, range(i, 0, -1), range(self.total - self.marked - self.n + i, 0, -1))
        return zip(above, map(mul, count(self.marked - i + 1), count(self.n - i + 1)), strict=False)

    def mirrored(self) -> "Hypergeometric":
        return Hypergeometric(self.total, self.total - self.marked, self.n)


@dataclass(frozen=True)
class Binomial:
    """The successes in ``n`` independent trials."""

    n: int
    p: Fraction

    def support(self) -> range:
        return range(self.n if self.p == 1 else 0, self.n + 1 if self.p else 1)

    def log_mass(self, i: int) -> Real:
        p, rest = (_WIDE.mpf(x.numerator) / x.denominator for x in (self.p, 1 - self.p))
        return _log_choose(self.n, i) + i * _WIDE.log(p) + (self.n - i) * _WIDE.log(rest)

    def ratios(self, i: int) -> Iterator[tuple[int, int]]:
        yes, no = self.p.numerator, self.p.denominator - self.p.numerator
        return zip(range(i * no, 0, -no), count((self.n - i + 1) * yes, yes), strict=False)

    def mirrored(self) -> "Binomial":
        return Binomial(self.n, 1 - self.p)


def log_tail(law: Law, errors: int) -> Real:
    """ln P(X ≤ errors) to 50 significant digits, even where the probability is all but 1."""
    return real(_log_tail(law, errors, _FULL_BITS)[0])


def tail_exceeds(law: Law, errors: int, *, log_inv_delta: Number) -> bool:
    """Whether P(X ≤ errors) > e^−L.

    There is no tie at a rational L > 0. What 50 digits cannot tell from a tie counts as exceeding, which is
    the side that gives the larger bound.
    """
    level = real(log_inv_delta)
    if level == 0:
        return False
    value, doubt = _log_tail(law, errors, _QUICK_BITS)
    if abs(value + level) <= doubt * level:
        value = log_tail(law, errors)
    return bool(value > -level * (1 + NOISE))


def _log_tail(law: Law, errors: int, bits: int) -> tuple[Real, float]:
    """ln P(X ≤ errors), and a bound on the relative error that summing with so many bits leaves in it."""
    support = law.support()
    if errors >= support[-1]:
        return _WIDE.zero, 0.0
    if errors < support[0]:
        return _WIDE.ninf, 0.0
    this, following = next(law.ratios(errors + 1))
    if this <= following:
        return _log_falling_sum(law, errors, bits)
    log_rest, doubt = _log_falling_sum(law.mirrored(), law.n - errors - 1, bits)
    return _WIDE.log1p(-_WIDE.exp(log_rest)), doubt


def _log_falling_sum(law: Law, errors: int, bits: int) -> tuple[Real, float]:
    """As `_log_tail`, at or below the mode.

    The i-th term loses at most i units to rounding, so k terms and all that follow lose under 3k² units.
    The doubt is wider than that, to cover the passage to the logarithm or the complement.
    """
    total = term = 1 << bits
    terms = 1
    for above, below in law.ratios(errors):
        term = term * above // below
        if not term:
            break
        total += term
        terms += 1
    return law.log_mass(errors) + _WIDE.log(_WIDE.ldexp(total, -bits)), 32 * terms**2 / 2**bits


def _log_choose(size: int, chosen: int) -> Real:
    return _log_factorial(size) - _log_factorial(chosen) - _log_factorial(size - chosen)


@lru_cache(maxsize=4096)
def _log_factorial(k: int) -> Real:
    return _WIDE.loggamma(k + 1)
