"""A PUB given as a bound T on the lower tail P(M ≤ m), inverted with safe rounding.

The true tail falls as the unknown error rate or count grows. So one unknown at which certainly T ≤ δ rules out
all that lie above it, whatever T does elsewhere. If T falls too, the search finds the least on a fixed grid.
"""

import functools
import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from flint import arb, fmpq

from microchoice.errors import InputError
from microchoice.numerics.rounding import fraction_up, precise
from microchoice.numerics.search import GRID_ONE, grid_index, grid_rate, least_true
from microchoice.pubs.base import IidPub, Pub, WithoutReplacementPub, checked_arguments, checked_n_test
from microchoice.pubs.enclosure import Enclosure
from microchoice.pubs.formula import in_plain_symbols, require_parts, split_logarithm
from microchoice.pubs.functions import Value, is_finite

_SECANT_STEPS = 24


def pub_from_tail(tail: Any, *, name: str = "tail", source: str | None = None) -> Pub:
    """The PUB that inverts ``tail``, a sympy expression that is at least the chance of at most ``m`` errors.

    For IID sampling it is in ``m``, ``n`` and the true error rate ``p``, and must hold for p ≥ m/n. Without
    replacement it is in ``m``, ``n``, ``n_test`` and the count ``K`` of errors in all the rows, and must hold for
    K/(n + n_test) ≥ m/n. Where it is undefined it rules nothing out. ``source`` is a citation, for the audit.

    >>> import sympy
    >>> m, n, p = sympy.symbols("m n p")
    >>> pub_from_tail(sympy.exp(-2 * n * (p - m / n) ** 2), name="mine").gap(errors=0, n=8, log_inv_delta=4.0)
    0.5
    """
    require_parts("tail", tail, name, source)
    tail = in_plain_symbols("tail", tail, ("errors", "m", "n", "p", "n_test", "K"))
    names = {symbol.name for symbol in tail.free_symbols}
    if "K" in names and "p" not in names:
        return _WithoutReplacementTail(tail, name, source)
    if "p" in names and names.isdisjoint({"K", "n_test"}):
        return _IidTail(tail, name, source)
    found = f"both p and {'K' if 'K' in names else 'n_test'}" if "p" in names else "neither p nor K"
    raise InputError(
        f"the tail of {name!r} has {found}: write it in m, n and the true error rate p for IID sampling, "
        "or in m, n, n_test and the count K of errors in all the rows for sampling without replacement"
    )


class TailPub:
    def __init__(self, tail: Any, name: str, source: str | None) -> None:
        self.tail, self.name, self.source = tail, name, source
        self._log_tail = Enclosure(split_logarithm(sympy.log(tail, evaluate=False)), f"the tail of {name!r}")

    def _excess(self, L: float, **arguments: int | Fraction) -> Value:
        """ln(T/δ). The unknown is ruled out if this is certainly at most 0."""
        exact = {name: fmpq(value.numerator, value.denominator) for name, value in arguments.items()}
        log_delta = -fmpq(*L.as_integer_ratio())
        return self._log_tail.at(exact, lambda value: value <= log_delta or value > log_delta) - log_delta


class _IidTail(TailPub, IidPub):
    @precise
    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        if m == n:
            return 0.0
        rate = Fraction(m, n)
        low = grid_index(m / n)
        index = _least_ruled_out(
            lambda i: self._excess(L, errors=m, n=n, p=grid_rate(i)),
            low=low + (grid_rate(low) < rate),
            high=GRID_ONE,
            scale=_Scale(m / n, n, lambda i: float(grid_rate(i)), grid_index),
            L=L,
        )
        return fraction_up(grid_rate(index) - rate)


class _WithoutReplacementTail(TailPub, WithoutReplacementPub):
    @precise
    def gap(self, *, errors: int, n: int, n_test: int, log_inv_delta: float) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        n_test = checked_n_test(n_test)
        if m == n:
            return 0.0
        N, rate = n + n_test, Fraction(m, n)
        K = -1 + _least_ruled_out(
            lambda count: self._excess(L, errors=m, n=n, n_test=n_test, K=count),
            low=max(m + 1, math.ceil(rate * N)),
            high=m + n_test + 1,
            scale=_Scale(m / n, n * N / n_test, lambda count: count / N, lambda p: math.ceil(p * N)),
            L=L,
        )
        return fraction_up(Fraction(K - m, n_test) - rate)


class _Scale:
    """Measures an unknown by an x close to size·kl(rate, p), in which the logarithm of a good tail is nearly linear.

    With d = ln((1 − rate)/(1 − p)), x is size·(1 − rate)·d²/(d + 2·rate). It affects only the time of a search.
    """

    def __init__(
        self, rate: float, size: float, p_at: Callable[[int], float], index_at: Callable[[float], int]
    ) -> None:
        self._rate, self._size, self._p_at, self._index_at = rate, size * (1 - rate), p_at, index_at

    def x(self, index: int) -> float:
        d = math.log1p((self._p_at(index) - self._rate) / (1 - self._p_at(index)))
        return self._size * d * d / (d + 2 * self._rate) if d > 0 else 0.0

    def index(self, x: float) -> int:
        w = min(max(x, 0.0) / self._size, 100.0)
        d = w / 2 + math.sqrt(w) * math.sqrt(w / 4 + 2 * self._rate)
        return self._index_at(self._rate - (1 - self._rate) * math.expm1(-d))


def _least_ruled_out(excess: Callable[[int], Value], *, low: int, high: int, scale: _Scale, L: float) -> int:
    """The least i in [low, high) at which certainly ``excess(i)`` ≤ 0, or else ``high``."""
    excess = functools.cache(excess)
    found = _search(excess, low, high, scale, L)
    if found == high > low + 1 and not is_finite(excess(high - 1)):  # A tail may divide by 0 at the very end.
        before_the_end = _search(excess, low, high - 1, scale, L)
        return before_the_end if before_the_end < high - 1 else high
    return found


def _search(excess: Callable[[int], Value], low: int, high: int, scale: _Scale, L: float) -> int:
    """Secant steps choose where to ask. Only the answers narrow the range."""
    guess, slope = scale.index(L), 1.0
    x = miss = math.nan
    for _ in range(_SECANT_STEPS):
        if low == high:
            break
        guess = min(max(guess, low), high - 1)
        value = excess(guess)
        low, high = (low, guess) if value <= 0 else (guess + 1, high)
        last_x, last_miss, x, miss = x, miss, scale.x(guess), float(arb(value))
        if math.isfinite(last_miss) and x != last_x:
            slope = (last_miss - miss) / (x - last_x)
        if slope > 0 and math.isfinite(miss / slope):
            guess = scale.index(x + miss / slope)
        else:  # The tail is flat here, or has no value.
            guess = scale.index(x / 4 if value <= 0 else 4 * x + 1)
    return least_true(lambda i: bool(excess(i) <= 0), low=low, high=high, guess=guess)
