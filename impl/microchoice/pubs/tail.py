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
from microchoice.pubs.guesses import binomial_guess, hypergeometric_guess, refined_guess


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
            normal_guess=binomial_guess(m, n),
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
            normal_guess=hypergeometric_guess(m, n, n_test),
            L=L,
        )
        return fraction_up(Fraction(K - m, n_test) - rate)


def _least_ruled_out(
    excess: Callable[[int], Value], *, low: int, high: int, normal_guess: Callable[[float], int], L: float
) -> int:
    """The least i in [low, high) at which certainly ``excess(i)`` ≤ 0, or else ``high``."""
    if low >= high:
        return high
    excess = functools.cache(excess)
    # A tail may divide by 0 at the very end, which must not hide the points before it.
    end = high - (high > low + 1 and not (is_finite(last := excess(high - 1)) or last <= 0))
    guess = refined_guess(normal_guess, lambda i: float(arb(excess(i))) - L, L, low=low, high=end)
    found = least_true(lambda i: bool(excess(i) <= 0), low=low, high=end, guess=guess)
    return found if found < end else high
