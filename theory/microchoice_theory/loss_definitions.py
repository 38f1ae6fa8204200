"""The definition of each built-in PUB for a loss, or for any stopping time, at 50 digits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from microchoice_theory.extensions.binomial import BinomialDefinition
from microchoice_theory.extensions.losses import DIVERGENCE, FACTOR, LOOK_LEVEL, MAURER_PONTIL
from microchoice_theory.paper.s4_pubs import G_IID
from microchoice_theory.precision import DIGITS, MP, Number, Real, at_least, real

Losses: TypeAlias = Mapping[Fraction, int]
"""How many times each loss occurred."""


@dataclass(frozen=True)
class LossDefinition:
    """A PUB whose bound is the least mean p that it ``rejects``, or 1. It rejects every mean above a rejected one."""

    rejects: Callable[[Fraction, Losses, Real], bool]
    sampling: Literal["iid"] = "iid"

    def admits_mean(self, bound: Fraction, *, losses: Losses, log_inv_delta: Number) -> bool:
        """Whether ``bound`` is at least the PUB's."""
        present = {Fraction(loss): times for loss, times in losses.items() if times}
        return bound >= 1 or (bound >= 0 and self.rejects(bound, present, real(log_inv_delta)))

    def bound(self, *, losses: Losses, log_inv_delta: Number) -> Real:
        """The PUB's value, by bisection."""
        low, high = Fraction(0), Fraction(1)
        for _ in range(4 * DIGITS):
            middle = (low + high) / 2
            is_above = self.admits_mean(middle, losses=losses, log_inv_delta=log_inv_delta)
            low, high = (low, middle) if is_above else (middle, high)
        return real(high)

    def gap(self, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None) -> Real:
        """For errors, which are losses of 0 or 1."""
        return self.bound(losses=_as_losses(errors, n), log_inv_delta=log_inv_delta) - real(
            Fraction(errors, n)
        )

    def admits(
        self, gap: Fraction, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None
    ) -> bool:
        """The same as `admits_mean`, for errors."""
        return self.admits_mean(
            Fraction(errors, n) + gap, losses=_as_losses(errors, n), log_inv_delta=log_inv_delta
        )


def _as_losses(errors: int, n: int) -> Losses:
    return {Fraction(0): n - errors, Fraction(1): errors}


def _moments(losses: Losses) -> tuple[int, Fraction, Fraction]:
    """The size, the mean, and the sum of squared deviations."""
    n = sum(losses.values())
    mean = Fraction(sum(x * times for x, times in losses.items())) / n
    return n, mean, Fraction(sum((x - mean) ** 2 * times for x, times in losses.items()))


def _hoeffding(p: Fraction, losses: Losses, L: Real) -> bool:
    n, mean, _ = _moments(losses)
    return at_least(p - mean, G_IID(n=n, log_inv_delta=L))


def _kl(p: Fraction, losses: Losses, L: Real) -> bool:
    n, mean, _ = _moments(losses)
    if p <= mean:
        return p == mean and L == 0
    with MP.extradps(DIGITS):
        divergence = DIVERGENCE(r=mean, p=p)
    return at_least(n * divergence, L)


def _maurer_pontil(p: Fraction, losses: Losses, L: Real) -> bool:
    n, mean, squares = _moments(losses)
    return n > 1 and at_least(p - mean, MAURER_PONTIL(variance=squares / (n - 1), n=n, log_inv_delta=L))


def wealth(p: Fraction, losses: Losses, bets: Mapping[Fraction, Fraction]) -> Real:
    """K(p), where ``bets`` gives each stake its weight."""
    with MP.extradps(20):
        mean, seen = real(p), [(real(x), times) for x, times in losses.items() if times]
        return MP.fsum(
            real(weight) * MP.fprod(FACTOR(stake=c, x=x, p=mean) ** times for x, times in seen)
            for c, weight in zip(map(real, bets), bets.values(), strict=True)
        )


def bets_for(n: int) -> dict[Fraction, Fraction]:
    """The powers of 3/4 with equal weights: at least three, and down to the first below 4/√n."""
    stakes = [Fraction(3, 4) ** k for k in range(3)]
    while stakes[-1] ** 2 >= Fraction(16, n):
        stakes.append(stakes[-1] * Fraction(3, 4))
    return dict.fromkeys(stakes, Fraction(1, len(stakes)))


ANYTIME_BETS = {Fraction(3, 4) ** k: Fraction(9, 10) ** k / 10 for k in range(64)}

LOSS_DEFINITIONS = {
    "hoeffding": LossDefinition(_hoeffding),
    "kl": LossDefinition(_kl),
    "maurer-pontil": LossDefinition(_maurer_pontil),
    "betting": LossDefinition(lambda p, x, L: at_least(wealth(p, x, bets_for(sum(x.values()))), MP.exp(L))),
    "anytime-betting": LossDefinition(lambda p, x, L: at_least(wealth(p, x, ANYTIME_BETS), MP.exp(L))),
}


@dataclass(frozen=True)
class OverLooksDefinition:
    """The exact binomial bound, at the level δ/(n(n + 1))."""

    sampling: Literal["iid"] = "iid"

    def gap(self, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None) -> Real:
        """The gap at 50 digits."""
        return BinomialDefinition().gap(errors=errors, n=n, log_inv_delta=_at_a_look(n, log_inv_delta))

    def admits(
        self, gap: Fraction, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None
    ) -> bool:
        """Whether the tail is down to that level at the end of this gap."""
        return BinomialDefinition().admits(
            gap, errors=errors, n=n, log_inv_delta=_at_a_look(n, log_inv_delta)
        )


def _at_a_look(n: int, L: Number) -> Real:
    return LOOK_LEVEL(n=n, log_inv_delta=L)


HOLD_AT_ANY_TIME = ("anytime-betting", "anytime-binomial")
