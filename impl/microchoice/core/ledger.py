"""§4: the δ ledger. A path of choices has the weight t_k·∏q of Eq. (2), and its classifier that share of δ."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from microchoice.core.lift import Sampling
from microchoice.core.paths import ChoiceStep
from microchoice.core.step_weights import StepWeights, checked_weights
from microchoice.numerics.rounding import ball, ball_up, precise

if TYPE_CHECKING:
    from flint import arb


@dataclass(frozen=True)
class Ledger:
    """What a path of choices has cost so far: an enclosure of ln(1/(δ·∏q))."""

    spent: "arb"

    @staticmethod
    @precise
    def open(level: Fraction) -> "Ledger":
        """The ledger of the empty path, with ``level`` to share among all paths."""
        return Ledger(-ball(level).log())

    @staticmethod
    @precise
    def at(log_inv_delta: float) -> "Ledger":
        """The ledger of a path whose L is known, to share its δ further."""
        return Ledger(ball(Fraction(log_inv_delta)))

    @precise
    def charge(self, q: Fraction, *, times: int = 1) -> "Ledger":
        """The ledger after ``times`` more choices, each of weight ``q``. After q = 0, L is infinite."""
        return Ledger(self.spent - times * ball(q).log())

    @precise
    def log_inv_delta(self, t: Fraction) -> float:
        """L = ln(1/(t·δ·∏q)), rounded up, for a path that ends here with step weight ``t``."""
        return ball_up(self.spent - ball(t).log()) if t else math.inf


def choice_step(errors: int, ledger: Ledger, t: Fraction, sampling: Sampling) -> ChoiceStep:
    """Lemma 1, for a classifier whose weight is at least t times the choices in the ledger."""
    L = ledger.log_inv_delta(t)
    return ChoiceStep(errors, None if math.isinf(L) else L, sampling.risk_bound(errors, L))


def choice_trace(
    path: Iterable[tuple[Fraction, int]], *, sampling: Sampling, delta: float, step_weights: StepWeights
) -> Iterator[ChoiceStep]:
    """Bound each working hypothesis, given the q of the choice that led to it (1 at first) and its errors."""
    ledger = Ledger.open(sampling.level(delta))
    for (q, errors), t in zip(path, checked_weights(step_weights), strict=False):
        ledger = ledger.charge(q)
        yield choice_step(errors, ledger, t, sampling)
