"""PUBs from concentration inequalities that the paper does not use."""

from fractions import Fraction

from flint import arb

from microchoice.numerics.rounding import ball, ball_up, fraction_up, precise
from microchoice.numerics.search import GRID_ONE, grid_index, grid_rate, least_true
from microchoice.pubs.base import (
    LossPub,
    WithoutReplacementPub,
    checked_arguments,
    checked_losses,
    checked_n_test,
)
from microchoice.pubs.guesses import kl_guess
from microchoice.pubs.losses import Losses


class KullbackLeibler(LossPub):
    """Chernoff's bound: the upper inverse of the Bernoulli KL divergence.

    The risk bound is the least p ≥ m/n with n·kl(m/n ‖ p) ≥ L. For losses, their mean takes the place of m/n.
    """

    name = "kl"

    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        return fraction_up(_kl_inverse(Fraction(m, n), n, L) - Fraction(m, n))

    def bound(self, *, losses: Losses, log_inv_delta: float) -> float:
        losses, L = checked_losses(losses, log_inv_delta)
        return fraction_up(_kl_inverse(losses.mean, losses.n, L))


@precise
def _kl_inverse(rate: Fraction, n: int, L: float) -> Fraction:
    if L == 0 or rate == 1:
        return rate

    def rejected(index: int) -> bool:
        p = grid_rate(index)
        if p <= rate:
            return False
        wrong = ball(n * rate) * ball(rate / p).log() if rate else arb(0)
        return bool(wrong + ball(n * (1 - rate)) * ball((p - rate) / (1 - p)).log1p() >= L)

    return grid_rate(
        least_true(rejected, low=0, high=GRID_ONE, guess=grid_index(kl_guess(float(rate), n, L)))
    )


class MaurerPontil(LossPub):
    """The empirical Bernstein bound of Maurer and Pontil (2009), which adapts to the sample variance V.

    With Λ = L + ln 2, it is the mean plus √(2VΛ/n) + 7Λ/(3(n − 1)).
    """

    name = "maurer-pontil"

    @precise
    def bound(self, *, losses: Losses, log_inv_delta: float) -> float:
        losses, L = checked_losses(losses, log_inv_delta)
        if (n := losses.n) == 1:
            return 1.0
        level = L + arb.const_log2()
        spread = (2 * ball(losses.variance) * level / n).sqrt()
        return min(1.0, ball_up(ball(losses.mean) + spread + 7 * level / (3 * (n - 1))))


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
