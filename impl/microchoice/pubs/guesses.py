"""Where an inversion starts to look. A guess affects the time that it takes, never its result."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from statistics import NormalDist

import numpy as np

from microchoice.numerics.search import GRID_ONE, grid_index, grid_rate, least_true
from microchoice.pubs.losses import Losses

_SECANT_STEPS = 8


def kl_guess(rate: float, n: int, L: float) -> float:
    """Newton's method on u = −ln(1 − p), in which kl is convex, from a start above the root."""
    if rate == 1:
        return rate
    u = (L / n - _log_ratio_times(rate, 1) - _log_ratio_times(1 - rate, 1)) / (1 - rate)
    for _ in range(60):
        p = -math.expm1(-u)
        if not rate < p < 1:
            break
        excess = _log_ratio_times(rate, p) + (1 - rate) * (math.log1p(-rate) + u) - L / n
        u, previous = u - excess * p / (p - rate), u
        if not 0 < u < previous * (1 - 1e-12):
            break
    return -math.expm1(-max(u, 0.0))


def _log_ratio_times(x: float, y: float) -> float:
    return x * (math.log(x) - math.log(y)) if x else 0.0


def binomial_guess(m: int, n: int) -> Callable[[float], int]:
    """From z to the grid point of the p at which m is z standard deviations low."""
    rate = (m + 0.5) / n

    def guess(z: float) -> int:
        skew = (z * z - 1) * (1 - 2 * rate) / 6 if 100 * z * z < min(m, n - m) else 0.0  # Cornish and Fisher.
        return grid_index(max(_wilson_rate(rate - skew / n, z, n), 0.0))

    return guess


def hypergeometric_guess(m: int, n: int, n_test: int) -> Callable[[float], int]:
    """From z to the count of errors in all n + n′ rows at which m is z standard deviations low."""
    N = n + n_test
    return lambda z: round(N * _wilson_rate((m + 0.5) / n, z, n * N / n_test))


def _wilson_rate(rate: float, z: float, n: float) -> float:
    """The p for which ``rate`` lies z standard deviations below the mean of n draws."""
    w = z * z / n
    return (rate + w / 2 + math.copysign(math.sqrt(w * rate * (1 - rate) + w * w / 4), z)) / (1 + w)


def refined_guess(
    normal_guess: Callable[[float], int],
    log_tail_at: Callable[[int], float],
    L: float,
    *,
    low: int,
    high: int,
) -> int:
    """Correct the z of the normal guess by secant steps. The tail's own z-score is nearly linear in it."""

    def guess_at(z: float) -> int:
        return min(max(normal_guess(z), low), high - 1)

    wanted = _z_score(-L)
    z, guess, slope = wanted, guess_at(wanted), 1.0
    miss = wanted - _z_score(log_tail_at(guess))
    for _ in range(_SECANT_STEPS):
        next_z = _clipped(z + miss / slope)
        previous, guess = guess, guess_at(next_z)
        if abs(guess - previous) <= 1:
            break
        next_miss = wanted - _z_score(log_tail_at(guess))
        slope = (miss - next_miss) / (next_z - z)
        if not slope > 0:
            break
        z, miss = next_z, next_miss
    return guess


def _z_score(log_probability: float) -> float:
    """scipy has this, but to load it would take longer than a thousand inversions."""
    if log_probability > -1:
        return NormalDist().inv_cdf(max(-math.expm1(log_probability), 1e-300))
    if log_probability > -700:
        return -NormalDist().inv_cdf(math.exp(log_probability))
    square = min(-2 * log_probability, 1e60)
    return math.sqrt(square - math.log(2 * math.pi * square))


def _clipped(z: float) -> float:
    return max(-40.0, min(z, 1e30))


def betting_guess(losses: Losses, L: float, stakes: Sequence[Fraction], weights: Sequence[Fraction]) -> int:
    """The grid point at which the wealth, in floats, reaches e^L."""
    x, times = np.array([(float(loss), count) for loss, count in losses.items()]).T
    staked, starts = np.array(stakes, dtype=float)[:, None], np.log(np.array(weights, dtype=float))

    def rejected(index: int) -> bool:
        p = float(grid_rate(index))
        return bool(np.logaddexp.reduce(starts + np.log1p(staked * (p - x) / (1 - p)) @ times) >= L)

    with np.errstate(all="ignore"):
        return least_true(rejected, low=0, high=GRID_ONE, guess=grid_index(float(losses.mean)))
