"""What a bound on a path of classifiers is given, and what it gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, Literal, Protocol, TypeVar

from microchoice.core.step_weights import StepWeights
from microchoice.pubs.base import Pub

Keep = Literal["best", "last"]


class Path(Protocol):
    """A learner that stands at c_j. How it counts, and how far ahead, is its own affair."""

    @property
    def n(self) -> int:
        """The counted rows."""

    @property
    def m(self) -> int:
        """Those that c_j gets wrong."""

    def stops(self) -> bool:
        """Whether its stopping criterion is met. It is asked once a step."""

    def update(self) -> None:
        """Go to c_{j+1}, by an update on a uniformly random mistake."""


@dataclass
class RecordedPath:
    """A path whose counts are already known. It stops at the last of them."""

    n: int
    errors: Sequence[int]
    untouched_counts: Sequence[tuple[int, int]] = ()
    j: int = 0

    @property
    def m(self) -> int:
        return self.errors[self.j]

    @property
    def untouched(self) -> tuple[int, int]:
        return self.untouched_counts[self.j]

    def stops(self) -> bool:
        return self.j == len(self.errors) - 1

    def update(self) -> None:
        self.j += 1


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    """The settings of one run, all fixed before the rows are seen."""

    delta: Fraction
    """The probability with which any bound of this run may fail."""
    pub: Pub
    n_test: int | None
    step_weights: StepWeights
    keep: Keep
    uniforms: Iterator[Fraction]


class Step(Protocol):
    """What the steps of every kind of trace have in common."""

    @property
    def errors(self) -> int: ...
    @property
    def log_inv_delta(self) -> float | None: ...
    @property
    def risk_bound(self) -> float: ...


@dataclass(frozen=True)
class ChoiceStep:
    """One working hypothesis's step. L is None where its path has weight 0."""

    errors: int
    log_inv_delta: float | None
    risk_bound: float


_Step = TypeVar("_Step", bound=Step, covariant=True)


@dataclass(frozen=True)
class Run(Generic[_Step]):
    """A bound for each iterate, and the place of the one that is output."""

    trace: tuple[_Step, ...]
    step: int

    @property
    def kept(self) -> _Step:
        return self.trace[self.step]


def preference(step: Step) -> tuple[float, int]:
    """The least bound is best, and among equals the fewest errors."""
    return step.risk_bound, step.errors


def output(trace: Sequence[_Step], keep: Keep) -> Run[_Step]:
    """Keep the last step, or the earliest of the best. The bounds hold together, so this is free (§6.2)."""
    steps = range(len(trace))
    return Run(tuple(trace), steps[-1] if keep == "last" else min(steps, key=lambda j: preference(trace[j])))
