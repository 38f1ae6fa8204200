"""§4: the δ ledger. A path of choices has the weight t_k·∏q of Eq. (2), and its classifier that share of δ."""

import itertools
import math
import numbers
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from microchoice.core.lift import Sampling
from microchoice.errors import InputError
from microchoice.numerics.rounding import ball, ball_up, precise

if TYPE_CHECKING:
    from flint import arb

StepWeights = Callable[[int], Fraction | float]

_LONGEST_DENOMINATOR = 2**1074  # That of the least float, so no float is rounded.


def telescoping(j: int) -> Fraction:
    """t_j = 1/((j + 1)(j + 2)), the paper's example in §6.4."""
    return Fraction(1, (j + 1) * (j + 2))


def exact_weight(name: str, value: object) -> Fraction:
    """A weight from 0 to 1, at its exact value."""
    weight = value if isinstance(value, Fraction) else float(value) if isinstance(value, numbers.Real) else -1
    if not 0 <= weight <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
    return Fraction(weight)


def checked_weights(step_weights: StepWeights) -> Iterator[Fraction]:
    """t_0, t_1, … as exact numbers, refused as soon as they sum to more than 1."""
    if not callable(step_weights):
        raise InputError(f"step_weights must be a function from j to t_j, not {step_weights!r}")
    total = Fraction(0)
    for j in itertools.count():
        t = exact_weight(f"step weight t_{j}", step_weights(j))
        if t.denominator > _LONGEST_DENOMINATOR:  # Rounded down, so that a certificate can write it out.
            t = Fraction(int(t * _LONGEST_DENOMINATOR), _LONGEST_DENOMINATOR)
        total += t
        if total > 1:
            raise InputError(
                f"the step weights t_0 to t_{j} sum to more than 1 (floats count at their exact value; "
                "return a Fraction to avoid their rounding)"
            )
        yield t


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


@dataclass(frozen=True)
class ChoiceStep:
    """One working hypothesis's step. L is None where its path has weight 0."""

    errors: int
    log_inv_delta: float | None
    risk_bound: float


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
