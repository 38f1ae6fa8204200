"""PUBs from a bet against each possible mean, after Waudby-Smith and Ramdas (2024).

Against the mean p, a gambler stakes the share c of their wealth on each loss x, and so multiplies it by
1 − c + c(1 − x)/(1 − p). If p is the true mean the bet is fair, and the wealth seldom reaches 1/δ. It rises with p, so
the bound is the least p at which it does. The best stake depends on the variance, so the wealth is spread over several.
docs/proofs/losses.md has the proofs.
"""

import itertools
from collections.abc import Sequence
from fractions import Fraction

from flint import arb

from microchoice.numerics.rounding import ball, precise
from microchoice.numerics.search import GRID_ONE, grid_rate, least_true
from microchoice.pubs.base import AnytimePub, LossPub, checked_losses
from microchoice.pubs.guesses import betting_guess
from microchoice.pubs.losses import Losses

_STAKES = tuple(Fraction(3, 4) ** k for k in range(64))  # Enough for any n below 2⁵⁶.
_ANYTIME_WEIGHTS = tuple(Fraction(9, 10) ** k / 10 for k in range(64))


class Betting(LossPub):
    """A bet against each mean, with stakes made for one n. It adapts to the variance.

    The stakes are 1, 3/4, (3/4)², … with equal weights: at least three, and down to the first below 4/√n. The best
    stake is about (1 − p)√(2L/(nσ²)), which for p ≤ 1/2 and a usual δ is no smaller than that.
    """

    name = "betting"

    def bound(self, *, losses: Losses, log_inv_delta: float) -> float:
        losses, L = checked_losses(losses, log_inv_delta)
        last = next(k for k in itertools.count(2) if losses.n * _STAKES[k] ** 2 < 16)
        return _least_rejected(losses, L, [Fraction(1, last + 1)] * (last + 1))


class AnytimeBetting(LossPub, AnytimePub):
    """The same bet with stakes that do not depend on n, so that it holds at every n at once.

    The stake (3/4)^k has the weight (1/10)(9/10)^k, for k from 0 to 63.
    """

    name = "anytime-betting"

    def bound(self, *, losses: Losses, log_inv_delta: float) -> float:
        return _least_rejected(*checked_losses(losses, log_inv_delta), _ANYTIME_WEIGHTS)


@precise
def _least_rejected(losses: Losses, L: float, weights: Sequence[Fraction]) -> float:
    """The least p on the grid at which the wealth is certainly e^L or more, or else 1."""
    stakes = _STAKES[: len(weights)]
    bets = [(ball(weight), ball(stake)) for weight, stake in zip(weights, stakes, strict=True)]
    gains = [(ball(1 - loss), times) for loss, times in losses.items()]

    def rejected(index: int) -> bool:
        odds, wealth = 1 / ball(1 - grid_rate(index)), arb(0)
        for part, stake in bets:
            for gain, times in gains:
                part = part * (1 - stake + stake * gain * odds) ** times
            wealth += part
        return bool(wealth >= arb(L).exp())

    guess = betting_guess(losses, L, stakes, weights)
    return float(grid_rate(least_true(rejected, low=0, high=GRID_ONE, guess=guess)))
