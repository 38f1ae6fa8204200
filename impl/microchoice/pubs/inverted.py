"""PUBs that invert the exact law of the error count. None of their kind can be tighter."""

import functools
from collections.abc import Callable
from fractions import Fraction

from flint import arb

from microchoice.numerics.rounding import ball_up, fraction_up, precise
from microchoice.numerics.search import GRID_ONE, grid_rate, least_true
from microchoice.numerics.tails import Binomial, Hypergeometric, Law, ball_series, log_tail
from microchoice.pubs.base import AnytimePub, IidPub, WithoutReplacementPub, checked_arguments, checked_n_test
from microchoice.pubs.guesses import binomial_guess, hypergeometric_guess, refined_guess


class BinomialTail(IidPub):
    """The exact inversion of the binomial tail (Clopper and Pearson).

    The risk bound is the largest p with P(Bin(n, p) ≤ m) ≥ δ.
    """

    name = "binomial"

    @precise
    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        if m == n:
            return 0.0
        if L == 0:
            return fraction_up(-Fraction(m, n))
        index = least_rejected(
            lambda i: Binomial(n, grid_rate(i)), m, L, low=1, high=GRID_ONE, normal_guess=binomial_guess(m, n)
        )
        return fraction_up(grid_rate(index) - Fraction(m, n))


class BinomialOverLooks(AnytimePub):
    """The exact binomial bound at every n, by Lemma 2: the look at n rows has 1/(n(n + 1)) of δ."""

    name = "anytime-binomial"

    @precise
    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        return BinomialTail().gap(errors=m, n=n, log_inv_delta=ball_up(L + arb(n * (n + 1)).log()))


class HypergeometricTail(WithoutReplacementPub):
    """The exact inversion of the hypergeometric tail.

    K is the largest count of errors, at most m + n′, with P(Hyp(n + n′, K, n) ≤ m) > δ.
    """

    name = "hypergeometric"

    @precise
    def gap(self, *, errors: int, n: int, n_test: int, log_inv_delta: float) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        n_test = checked_n_test(n_test)
        N = n + n_test
        if L == 0:
            K = m
        elif m == n:
            K = N
        else:
            K = -1 + least_rejected(
                lambda wrong: Hypergeometric(n, wrong, N - wrong),
                m,
                L,
                low=m + 1,
                high=m + n_test + 1,
                normal_guess=hypergeometric_guess(m, n, n_test),
            )
        return fraction_up(Fraction(K - m, n_test) - Fraction(m, n))


def least_rejected(
    law_at: Callable[[int], Law],
    m: int,
    L: float,
    *,
    low: int,
    high: int,
    normal_guess: Callable[[float], int],
) -> int:
    """The least i in [low, high) at which certainly P(X ≤ m) ≤ e^−L under ``law_at(i)``, or else ``high``.

    The tail must fall as i grows. ``normal_guess(z)`` is the i at which m lies about z standard deviations
    below the mean. Call this inside `precise`.
    """

    @functools.cache
    def tail(i: int) -> arb:
        return log_tail(law_at(i), m)

    def rejected(i: int) -> bool:
        if tail(i) > -L:
            return False
        return bool(tail(i) <= -L or log_tail(law_at(i), m, ball_series) <= -L)

    guess = refined_guess(normal_guess, lambda i: float(tail(i)), L, low=low, high=high)
    return least_true(rejected, low=low, high=high, guess=guess)
