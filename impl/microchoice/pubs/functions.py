"""The functions of a formula, on rationals and balls. Call them inside `precise`.

A value stays rational for as long as it can, so that 1 − m/n is exactly 0 at m = n. It is NaN where it is not real,
or where balls cannot show that it is. A division by exactly 0 raises ZeroDivisionError.
"""

import functools
import math
import operator
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq

from microchoice.numerics.tails import Binomial, Hypergeometric, Series, log_tail

Value: TypeAlias = Any  # An fmpq or an arb. They mix in arithmetic and in comparisons.

NAN, INFINITY = arb.nan(), arb.pos_inf()
ZERO, ONE = fmpq(0), fmpq(1)
_HALF = fmpq(1, 2)
_LARGEST_EXACT_POWER = 64
_MOST_TERMS = 1000
_LARGEST_COUNT = 2**53  # A tail's series counts in floats.


def is_nan(value: Value) -> bool:
    return isinstance(value, arb) and value.is_nan()


def is_finite(value: Value) -> bool:
    return not isinstance(value, arb) or value.is_finite()


def as_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def add(*terms: Value) -> Value:
    return functools.reduce(operator.add, terms)


def multiply(*factors: Value) -> Value:
    """A factor of exactly 0 outweighs an infinite one: 0·ln 0 = 0."""
    product = functools.reduce(operator.mul, factors)
    if isinstance(product, arb) and not product.is_finite() and ZERO in factors:
        return NAN if any(map(is_nan, factors)) else ZERO
    return product


def power(base: Value, exponent: Value) -> Value:
    """0⁰ is 1."""
    if is_nan(base) or is_nan(exponent):
        return NAN
    if exponent == ZERO:
        return ONE
    if base == ZERO:
        if exponent < 0:
            raise ZeroDivisionError
        return ZERO if exponent > 0 else NAN
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return (base if abs(exponent) <= _LARGEST_EXACT_POWER else arb(base)) ** int(exponent.p)
    if exponent == _HALF:
        if isinstance(base, fmpq) and base.p.is_square() and base.q.is_square():
            return base.sqrt()
        return arb(base).sqrt()
    return arb(base) ** exponent


def log(value: Value) -> Value:
    """It keeps all its digits where a rational is next to 1."""
    if isinstance(value, fmpq) and value > _HALF:
        return ZERO if value == ONE else arb(value - 1).log1p()
    return -INFINITY if value == ZERO else arb(value).log()


def exp(value: Value) -> Value:
    return ONE if value == ZERO else arb(value).exp()


def least(*values: Value) -> Value:
    if any(map(is_nan, values)):
        return NAN
    return functools.reduce(lambda a, b: a if a <= b else b if b <= a else arb(a).min(arb(b)), values)


def greatest(*values: Value) -> Value:
    return -least(*(-value for value in values))


def floor(value: Value) -> Value:
    whole = value.floor()
    return whole if isinstance(whole, arb) else fmpq(whole)


def ceiling(value: Value) -> Value:
    return -floor(-value)


def gamma(value: Value) -> Value:
    return arb(value).gamma()


def factorial(value: Value) -> Value:
    return gamma(value + 1)


def log_gamma(value: Value) -> Value:
    return arb(value).lgamma()


def beta(a: Value, b: Value) -> Value:
    return gamma(a) * gamma(b) / gamma(a + b)


def erf(value: Value) -> Value:
    return arb(value).erf()


def erfc(value: Value) -> Value:
    return arb(value).erfc()


def erfinv(value: Value) -> Value:
    return arb(value).erfinv()


def erfcinv(value: Value) -> Value:
    return arb(value).erfcinv()


def span(low: Value, high: Value) -> range | None:
    """What a sum goes over. None unless its limits are certainly whole, from 0 up, and not too far apart."""
    ends = _integers(low, high)
    fits = ends and 0 <= ends[0] <= ends[1] + 1 <= ends[0] + _MOST_TERMS
    return range(ends[0], ends[1] + 1) if fits else None


def choose(n: Value, k: Value) -> Value:
    if n >= 0 and k in (ZERO, n):
        return ONE
    return factorial(n) * arb(k + 1).rgamma() * arb(n - k + 1).rgamma()


def bernoulli_kl(q: Value, p: Value) -> Value:
    if not (0 <= q <= 1 and 0 <= p <= 1):
        return NAN
    return _relative_entropy(q, p) + _relative_entropy(1 - q, 1 - p)


def _relative_entropy(q: Value, p: Value) -> Value:
    if q == ZERO:
        return ZERO
    return INFINITY if p == ZERO else q * log(q / p)


def binomial_tail(series: Series, m: Value, n: Value, p: Value) -> Value:
    counts = _integers(floor(m), n)
    if not (counts and n >= 0 and 0 <= p <= 1):
        return NAN
    errors, size = counts
    if not 0 <= errors < size:
        return ZERO if errors < 0 else ONE
    if isinstance(
        p, arb
    ):  # The tail falls with p. The ball is widened, so that its ends are short fractions.
        wide = p + arb(0, math.ulp(0.0))
        ends = max(wide.lower().fmpq(), ZERO), min(wide.upper().fmpq(), ONE)
        return hull(*(binomial_tail(series, m, n, end) for end in ends))
    if p in (ZERO, ONE):
        return 1 - p
    return log_tail(Binomial(size, as_fraction(p)), errors, series).exp()


def hypergeometric_tail(series: Series, m: Value, n: Value, n_test: Value, K: Value) -> Value:
    counts = _integers(floor(m), n, K, n + n_test - K)
    if not (counts and n_test >= 0 and min(counts[1:]) >= 0):
        return NAN
    errors, law = counts[0], Hypergeometric(*counts[1:])
    if not law.least <= errors < min(law.n, law.wrong):
        return ZERO if errors < law.least else ONE
    return log_tail(law, errors, series).exp()


def hull(a: Value, b: Value) -> Value:
    """A ball around both."""
    if a == b:
        return a
    return arb(a).union(arb(b)) if is_finite(a) and is_finite(b) else NAN


def _integers(*values: Value) -> list[int]:
    """The values, if all are certainly integers of a size that can be counted; else none."""
    if all(abs(value) < _LARGEST_COUNT and value == value.floor() for value in values):
        return [int(value.p if isinstance(value, fmpq) else value.unique_fmpz()) for value in values]
    return []
