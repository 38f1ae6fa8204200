"""What every certificate holds, which values make sense, and all that a user can do with one."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from microchoice.certificate import storage
from microchoice.certificate.checksum import plain
from microchoice.certificate.description import Description
from microchoice.certificate.gates import Gate
from microchoice.certificate.migration import Original
from microchoice.core.guarantees import Count, Guarantee
from microchoice.core.paths import ChoiceStep, Step
from microchoice.data.dataset import as_features
from microchoice.data.groups import Grouping
from microchoice.data.labels import Label, label_array, two_sides
from microchoice.data.matrix import Matrix
from microchoice.data.table import Columns
from microchoice.doubts import Assumed
from microchoice.errors import InputError
from microchoice.limits import MAX_SAMPLE
from microchoice.options import Option
from microchoice.registry import Kind, asked_rates, guarantee_kind, kind_of
from microchoice.render.text import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    _Step = Step
else:  # What a kind stores unless it names its own steps.
    _Step = ChoiceStep

HOLDS_NO_MODEL = "this certificate holds no model, so it cannot predict; use the model that was certified"


@dataclass(frozen=True, kw_only=True, repr=False)
class Certificate:
    """A classifier, and bounds on how often it errs. docs/reference/certificate.md describes each field.

    With probability at least 1 − ``delta`` over the rows and the seed, all its ``guarantees`` hold together, under
    the ``assumptions``. The first is that the true error rate is at most ``risk_bound``. ``trace`` has a bound for
    each classifier that the run weighed, and ``step`` is the place in it of the one kept.

    Each kind of classifier has a subclass, which adds the fields of its model and overrides `decide`.
    """

    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}

    format_version: Literal[4]
    procedure_version: Literal[1]
    issued_by: str
    model: str
    method: str
    pub: str
    pub_built_in: bool
    delta: float
    risk_bound: float
    asked: dict[str, Any]
    guarantees: tuple[Guarantee, ...]
    threshold: float | None
    gates: tuple[Gate, ...]
    about: dict[str, str]
    model_fingerprint: str | None
    train_errors: int
    majority_errors: int
    rows: int
    n: int
    n_test: int | None
    seed: int | None
    groups: Grouping | None
    assumed: tuple[Assumed, ...] | None
    """None if it was issued by a release that did not refuse doubtful data."""
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]
    fingerprint: str
    classes: tuple[Label, ...]
    positive: Label | None
    class_counts: tuple[Count, ...] | None
    class_log_inv_delta: float | None
    class_bounds: tuple[float, ...] | None
    columns: Columns
    migrated_from: Original | None
    checksum: str
    step: int
    trace: tuple[_Step, ...]

    def __repr__(self) -> str:
        fields = ("model", "method", "risk_bound", "delta", "train_errors", "n", "seed")
        return f"Certificate({', '.join(f'{name}={getattr(self, name)!r}' for name in fields)})"

    @property
    def kind(self) -> Kind:
        return kind_of(self.model, self.method)

    @property
    def column_options(self) -> list[Option]:
        """The options whose columns its guarantees read. ``asked`` has the names of those."""
        return [option for name in self.asked if (option := guarantee_kind(name).option).holds]

    @property
    def outcomes(self) -> tuple[Label, ...]:
        """What the classifier can say: the classes, or the negative and then the positive one."""
        return self.classes if self.positive is None else two_sides(self.classes, self.positive)

    def predict(self, X: Any) -> NDArray[Any]:
        """The certified classifier's labels, of shape (rows,), for X of shape (rows, columns).

        Columns are matched by name if X and the training data both have names, and else by position.
        """
        if self.kind.takes != "features":
            raise InputError(HOLDS_NO_MODEL)
        return label_array(self.outcomes)[self.decide(as_features(X, self.columns))]

    def decide(self, features: Matrix) -> NDArray[np.intp]:
        """Each encoded row's prediction, as a place among the `outcomes`."""
        raise InputError(HOLDS_NO_MODEL)

    def summary(self) -> str:
        """The guarantee in words, the facts to judge it by, and any warnings: what the command line prints."""
        warnings = [printable(f"warning: {warning}") for warning in self.warnings]
        return "\n".join([*described(self).summary(), *([""] if warnings else []), *warnings])

    def plot(self, file: str | os.PathLike[str] | None = None) -> "Figure":
        """A matplotlib figure of the errors and the bounds, saved too if ``file`` is given.

        It shows each step of a run, and each class and candidate that has a bound. The file's name must end in
        .png, .svg or .pdf.
        """
        from microchoice.certificate.picture import figure
        from microchoice.render.plots import saved

        return saved(figure(described(self)), file)

    def to_json(self) -> str:
        """The certificate as JSON text, in today's format."""
        return storage.dumps(plain(self))

    @staticmethod
    def from_json(text: str | bytes) -> "Certificate":
        """Read what `to_json` wrote, in this release or an earlier one. Only `verify` checks its claim."""
        certificate: Certificate = storage.loads(text)
        if fault := certificate.structural_fault():
            raise InputError(f"the certificate is malformed: {fault}")
        return certificate

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from microchoice.certificate.page import notebook_display

        fault = self.range_fault()
        return notebook_display(f"{self!r} is malformed: {fault}" if fault else described(self))

    def structural_fault(self) -> str | None:
        """What would keep a stored certificate from predicting, if anything."""
        if not self.classes or len({isinstance(label, str) for label in self.classes}) > 1:
            return "classes must be all numbers or all text"
        if self.migrated_from is None and (self.assumed is None or self.class_counts is None):
            return "assumed and class_counts may be null only if it was migrated"
        if fault := self._asked_fault():
            return fault
        if self.positive is not None and self.positive not in self.classes:
            return "positive is not among the classes"
        if any(
            each is not None and len(each) != len(self.classes)
            for each in (self.class_counts, self.class_bounds)
        ):
            return "class_counts and class_bounds must have an entry for each class"
        if (self.class_bounds or self.guarantees[1:]) and self.kind.method(self.method).has_ghost:
            return "its method cannot bound each class, or any rate but the error rate"
        return (
            _reading_fault(self.columns)
            if self.columns.is_consistent()
            else "its columns contradict each other"
        )

    def _asked_fault(self) -> str | None:
        for name, value in self.asked.items():
            kind = guarantee_kind(name)
            is_names = isinstance(value, list) and value and all(isinstance(each, str) for each in value)
            try:
                fits = (
                    is_names
                    if kind.option.holds
                    else value == kind.option.check(name, value) != kind.option.default
                )
                kind.rates(value)
            except (TypeError, ValueError):
                fits = False
            if not (fits and kind.suits(self.kind)):
                return f"asked.{name} is not what that option can be for its model"
        has_threshold = self.threshold is not None
        if has_threshold != ("min_recall" in self.asked) or (has_threshold and len(self.guarantees) != 3):
            return "a threshold goes with min_recall, and with three guarantees"
        if has_threshold and (self.positive is None or asked_rates(self.asked)):
            return "a threshold needs a positive class, and allows no other guarantee"
        is_asked = all(each.option in self.asked for each in self.guarantees[1:])
        return None if is_asked else "it has a guarantee that was not asked for"

    def range_fault(self) -> str | None:
        """What would keep it from being described. Only an edited certificate can have such a fault."""
        if not (
            0 <= self.step < len(self.trace) and 0 < self.n <= self.rows <= MAX_SAMPLE and 0 < self.delta < 1
        ):
            return "its step, n, rows or delta is out of range"
        if (self.n_test is not None and self.n_test > 0) != self.kind.method(self.method).has_ghost:
            return "its n_test does not suit its method"
        counts = [self.train_errors, self.majority_errors, *(step.errors for step in self.trace)]
        if not all(0 <= count <= self.rows for count in counts):
            return "a count of errors is out of range"
        slices: list[Count | Guarantee] = [*(self.class_counts or ()), *self.guarantees]
        if not all(0 <= each.errors <= each.rows <= self.rows for each in slices):
            return "the count of a class or a guarantee is out of range"
        losses = [each.losses for each in self.guarantees if each.losses is not None]
        if not all(pairs and all(0 <= x <= 1 and times > 0 for x, times in pairs) for pairs in losses):
            return "the losses of a guarantee are out of range"
        bounds = [
            self.risk_bound,
            *(step.risk_bound for step in self.trace),
            *(each.bound for each in self.guarantees if each.losses is None),
        ]
        if not all(0 <= bound <= 1 for bound in bounds):
            return "a risk_bound is not between 0 and 1"
        levels = [
            *(step.log_inv_delta for step in self.trace),
            *(each.log_inv_delta for each in self.guarantees),
        ]
        if any((L or 0) < 0 for L in levels):
            return "a log_inv_delta is negative"
        if not self.guarantees or any(getattr(self, k) != v for k, v in headlines(self.guarantees).items()):
            return "its risk_bound or class_bounds are not those of its guarantees"
        return None


def headlines(guarantees: Sequence[Guarantee]) -> dict[str, Any]:
    """The fields that repeat a guarantee, for a reader who wants one number."""
    classes = [each for each in guarantees if each.option == "per_class"]
    return {
        "risk_bound": guarantees[0].bound,
        "class_log_inv_delta": classes[0].log_inv_delta if classes else None,
        "class_bounds": tuple(each.bound for each in classes) or None,
    }


def described(certificate: Certificate) -> Description[Any]:
    """Its kind's description of it."""
    if fault := certificate.range_fault():
        raise InputError(f"the certificate is malformed: {fault}")
    description: Description[Any] = certificate.kind.part("description")(certificate)
    return description


def _reading_fault(columns: Columns) -> str | None:
    """What would keep a stored reading from being applied to these columns, if anything."""
    if (reading := columns.reading) is None:
        return None
    for name in ("other_decimal", "missing", "declared"):
        if len(set(getattr(reading, name))) < len(getattr(reading, name)):
            return f"columns.reading.{name} has an entry twice"
    if reading.encoding is not None and not re.fullmatch(r"[\w.-]{1,40}", reading.encoding, re.ASCII):
        return "columns.reading.encoding is not the name of an encoding"
    if reading.other_decimal and not (
        reading.decimal and set(columns.names).difference(columns.levels).issuperset(reading.other_decimal)
    ):
        return "columns.reading.other_decimal must name numeric columns, and needs a decimal mark"
    if any(word != word.strip().lower() for word in reading.missing):
        return "columns.reading.missing must hold words in lower case, without padding"
    if not columns.levels.keys() >= set(reading.declared):
        return "columns.reading.declared must name text columns"
    return None
