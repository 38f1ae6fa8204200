"""What every certificate holds, which values make sense, and what each kind must tell of its model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from microchoice.certificate.format_2 import reading_fault
from microchoice.core.classes import ClassCount
from microchoice.core.paths import Step
from microchoice.data.groups import Grouping
from microchoice.data.labels import Label, two_sides
from microchoice.data.table import Columns
from microchoice.doubts import Assumed
from microchoice.errors import InputError, listing
from microchoice.limits import MAX_SAMPLE
from microchoice.methods import get_method, methods_of
from microchoice.pubs.registry import BUILT_IN
from microchoice.render.text import TextTable, count_of, percent


@dataclass(frozen=True, kw_only=True, repr=False)
class Fields(ABC):
    """The fields of a `Certificate`. Its wording, its picture and its page are made from these alone."""

    format_version: int
    procedure_version: int
    issued_by: str
    model: str
    method: str
    pub: str
    pub_built_in: bool
    delta: float
    risk_bound: float
    train_errors: int
    majority_errors: int
    rows: int
    n: int
    n_test: int | None
    seed: int | None
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]
    fingerprint: str
    classes: tuple[Label, ...]
    positive: Label | None
    columns: Columns
    checksum: str
    step: int
    trace: tuple[Step, ...]
    assumed: tuple[Assumed, ...] | None = None
    """None if it was issued by a release that did not refuse doubtful data."""
    # Formats 1 and 2 lack the rest.
    groups: Grouping | None = None
    class_counts: tuple[ClassCount, ...] | None = None
    class_log_inv_delta: float | None = None
    class_bounds: tuple[float, ...] | None = None

    @property
    def outcomes(self) -> tuple[Label, ...]:
        """What the classifier can say: the classes, or the negative and then the positive one."""
        return self.classes if self.positive is None else two_sides(self.classes, self.positive)

    def _structural_fault(self) -> str | None:
        """What would keep a stored certificate from predicting, if anything."""
        if self.method not in (methods := methods_of(self.model)):
            return f"its method must be one of {listing(methods)}, not {self.method!r}"
        if not self.classes or len({isinstance(label, str) for label in self.classes}) > 1:
            return "classes must be all numbers or all text"
        if self.positive is not None and self.positive not in self.classes:
            return "positive is not among the classes"
        if any(
            each is not None and len(each) != len(self.classes)
            for each in (self.class_counts, self.class_bounds)
        ):
            return "class_counts and class_bounds must have an entry for each class"
        if self.class_bounds is not None and methods[self.method].has_ghost:
            return "its method cannot bound each class"
        return (
            reading_fault(self.columns)
            if self.columns.is_consistent()
            else "its columns contradict each other"
        )

    def _unusable(self) -> str | None:
        """What would keep it from being described. Only an edited certificate can have such a fault."""
        if not (
            0 <= self.step < len(self.trace) and 0 < self.n <= self.rows <= MAX_SAMPLE and 0 < self.delta < 1
        ):
            return "its step, n, rows or delta is out of range"
        if (self.n_test is not None and self.n_test > 0) != get_method(self.model, self.method).has_ghost:
            return "its n_test does not suit its method"
        counts = [self.train_errors, self.majority_errors, *(step.errors for step in self.trace)]
        if not all(0 <= count <= self.rows for count in counts):
            return "a count of errors is out of range"
        classes = [*(self.class_counts or ()), *(self._untouched_counts() or ())]
        if not all(0 <= each.errors <= each.rows <= self.rows for each in classes):
            return "the count of a class is out of range"
        bounds = [self.risk_bound, *(step.risk_bound for step in self.trace), *(self.class_bounds or ())]
        if not all(0 <= bound <= 1 for bound in bounds):
            return "a risk_bound is not between 0 and 1"
        if any(
            (L or 0) < 0 for L in (self.class_log_inv_delta, *(step.log_inv_delta for step in self.trace))
        ):
            return "a log_inv_delta is negative"
        return None

    def _require_usable(self) -> None:
        if fault := self._unusable():
            raise InputError(f"the certificate is malformed: {fault}")

    def _gap(self, step: Step, *, errors: int, n: int) -> float | None:
        """G at a step. It is not stored, so a built-in PUB is asked again, and any other's is read off the bound."""
        if step.log_inv_delta is None:
            return None
        if self.pub_built_in and self.pub in BUILT_IN:
            pub = get_method(self.model, self.method).checked_pub(self.pub, self.n_test)
            sizes = {"n": n} if self.n_test is None else {"n": n, "n_test": self.n_test}
            return pub.gap(errors=errors, log_inv_delta=step.log_inv_delta, **sizes)
        lift = 1 / self.n_test if self.n_test else 0
        return step.risk_bound - errors / n - lift if lift < step.risk_bound < 1 else None

    def _condition(self) -> str:
        """How the guarantee's sentence ends."""
        return "with the classes and columns taken as fixed"

    def _error_facts(self) -> list[tuple[str, str]]:
        errors, n, offered = self.train_errors, self.n, self.groups.count if self.groups else self.rows
        pilot = f" ({offered - n:,} more went to preprocessing)" if n < offered else ""
        return [("Training error", f"{percent(errors / n)}: {errors:,} of {n:,} rows{pilot}")]

    @abstractmethod
    def _model_facts(self) -> list[tuple[str, str]]:
        """What the summary says of the classifier that was kept."""

    def _data_held(self) -> list[str]:
        """What a reader could learn of single rows from the classifier."""
        values = sum(level is not None for levels in self.columns.levels.values() for level in levels)
        return [f"{count_of(values, 'value')} of text columns"] if values else []

    def _model_lines(self) -> list[str]:
        """The classifier written out, if it can be read."""
        return []

    def _model_table(self, most: int) -> TextTable | None:
        """The classifier's numbers, in at most this many rows, if they are too many for a summary."""
        return None

    def _candidates(self) -> tuple[str, ...]:
        """What each entry of the trace is of, if the classifier was chosen from a list."""
        return ()

    def _untouched_counts(self) -> tuple[ClassCount, ...] | None:
        """What the bounds of the classes rest on, if that is not ``class_counts``."""
        return None

    def _sizes(self) -> tuple[str, list[int]] | None:
        """What the trace advances by, "step" or "split", and how many each entry has; if it follows a run."""
        return None

    @abstractmethod
    def _steps(self) -> list[dict[str, Any]]:
        """The trace with all the variables of the method's procedure, in the order in which it computes them."""
