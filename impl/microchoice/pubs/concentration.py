"""PUBs from concentration inequalities that the paper does not use."""

from fractions import Fraction

from flint import arb

from microchoice.numerics.rounding import ball, ball_up, fraction_up, precise
from microchoice.numerics.search import GRID_ONE, grid_index, grid_rate, least_true
from microchoice.pubs.base import IidPub, WithoutReplacementPub, checked_arguments, checked_n_test
from microchoice.pubs.guesses import kl_guess


class KullbackLeibler(IidPub):
    """Chernoff's bound: the upper inverse of the Bernoulli KL divergence.

    The risk bound is the least p ≥ m/n with n·kl(m/n ‖ p) ≥ L.
    """

    name = "kl"

    @precise
    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        rate = Fraction(m, n)
        if L == 0 or m == n:
            return 0.0

        def rejected(index: int) -> bool:
            p = grid_rate(index)
            if p <= rate:
                return False
            wrong = m * ball(rate / p).log() if m else arb(0)
            return bool(wrong + (n - m) * ball((p - rate) / (1 - p)).log1p() >= L)

        index = least_true(rejected, low=0, high=GRID_ONE, guess=grid_index(kl_guess(m, n, L)))
        return fraction_up(grid_rate(index) - rate)


class Serfling(WithoutReplacementPub):
    """Serfling's inequality (1974), which does not adapt to the error rate.

    It bounds the whole set's rate minus m/n. The test rate exceeds m/n by N/n′ times as much.
    """

    name = "serfling"

    @precise
    def gap(self, *, errors: int, n: int, n_test: int, log_inv_delta: float) -> float:
        _, n, L = checked_arguments(errors, n, log_inv_delta)
        n_test = checked_n_test(n_test)
        N = n + n_test
        return ball_up(N * (arb(L) * (n_test + 1) / (2 * n * N)).sqrt() / n_test)


class BardenetMaillard(WithoutReplacementPub):
    """The variance-aware Bernstein–Serfling inequality of Bardenet and Maillard (2015).

    With Λ = L + ln 2, the whole set's error rate μ obeys μ − m/n ≤ σ·√(2ρΛ/n) + κΛ/n.
    Errors are 0 or 1, so σ² = μ(1 − μ), and the largest such μ is the root of a quadratic.
    """

    name = "bardenet-maillard"

    @precise
    def gap(self, *, errors: int, n: int, n_test: int, log_inv_delta: float) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        n_test = checked_n_test(n_test)
        N, rate = n + n_test, Fraction(m, n)
        if n <= n_test:
            rho, excess = Fraction(n_test + 1, N), Fraction(n * (n - 1), N * (n_test + 1))
        else:
            rho, excess = Fraction(n_test * (n + 1), N * n), Fraction(n_test * (n_test - 1), N * (n + 1))
        kappa = arb(4) / 3 + ball(excess).sqrt()
        level = (L + arb.const_log2()) / n
        shifted, w = ball(rate) + kappa * level, 2 * ball(rho) * level
        if shifted < 1:
            mu = (shifted + w / 2 + (w * shifted * (1 - shifted) + w * w / 4).sqrt()) / (1 + w)
            return ball_up(N * (mu - ball(rate)) / n_test)
        return fraction_up(N * (1 - rate) / n_test)
