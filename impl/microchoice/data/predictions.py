"""A model's predictions or scores, checked against the labels' classes."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from microchoice.core.guarantees import Slices
from microchoice.data.cells import REAL_KINDS, Coded, coded, is_missing
from microchoice.data.labels import Label, as_cells, encode_labels, find_class, refuse_missing
from microchoice.data.matrix import Floats, Indices
from microchoice.errors import InputError, listing
from microchoice.render.text import count_of


@dataclass(frozen=True)
class Predictions:
    """Each row's predicted class, as a place among the classes.

    The ``unknown`` ones, which no row has as its label, come after those. Last is any ``abstain``.
    """

    codes: Indices
    unknown: tuple[Label, ...] = ()
    abstain: Label | None = None

    @property
    def fingerprint(self) -> str:
        return f"sha256:{hashlib.sha256(np.ascontiguousarray(self.codes, dtype='<i8').data).hexdigest()}"

    def slices(self, classes: tuple[Label, ...]) -> Slices:
        """The rows by their predicted class. An unknown prediction gets no bound, since it may be free text."""
        return Slices(classes, self.codes, (*self.unknown, *([] if self.abstain is None else [self.abstain])))

    def abstains(self, classes: tuple[Label, ...]) -> bool:
        """Whether it does so on any row."""
        return bool(self.codes.max() == len(classes) + len(self.unknown))

    def warnings(self) -> list[str]:
        """It quotes none of them, since they may be a model's free text."""
        if not (count := len(self.unknown)):
            return []
        return [
            f"The predictions take {count_of(count, 'value')} that no row has as its label. "
            "Each such prediction counts as an error."
        ]


def as_predictions(
    predicted: Any,
    classes: tuple[Label, ...],
    rows: int,
    abstain: Label | None = None,
    name: str = "predicted",
) -> Predictions:
    """Check one predicted class for each of the ``rows``. Errors call the argument ``name``."""
    cells, gives_up = as_cells(predicted, "prediction", name), None
    if abstain is not None:
        if find_class(classes, abstain) is not None:
            raise InputError(
                f"{abstain!r} is a class of the labels, so it cannot mean that the model abstains"
            )
        cells = coded(cells)
        abstains = [is_abstention(value, abstain) for value in cells.values]
        gives_up = np.array(abstains)[cells.codes]
        cells = Coded(
            [classes[0] if it else v for it, v in zip(abstains, cells.values, strict=True)], cells.codes
        )
    said, codes = encode_labels(cells, "prediction", name)
    _require_length(rows, len(codes), "predictions")
    place = {label: i for i, label in enumerate(classes)}
    unknown = tuple(label for label in said if label not in place)
    if isinstance(said[0], str) != isinstance(classes[0], str):
        raise InputError(
            f"the predictions ({listing(said)}) and the labels ({listing(classes)}) must be both text or both numbers"
        )
    if scores := [label for label in unknown if isinstance(label, float) and not label.is_integer()]:
        raise InputError(
            f"the predictions ({listing(scores)}) look like scores, not classes; turn them into classes, by a "
            "threshold that was chosen without these rows, or let certify_threshold choose one"
        )
    place |= {label: i for i, label in enumerate(unknown, start=len(classes))}
    places = np.array([place[label] for label in said], dtype=np.int64)[codes]
    if gives_up is not None:
        places[gives_up] = len(place)
    return Predictions(places, unknown, abstain)


def is_abstention(value: object, abstain: Label) -> bool:
    """The empty text stands for a prediction that is missing."""
    if is_missing(value):
        return abstain == ""
    return isinstance(value, Label | np.generic) and find_class((value,), abstain) is not None  # type: ignore[arg-type]


def as_scores(scores: Any, rows: int) -> Floats:
    """Check one finite number for each of the ``rows``."""
    cells = as_cells(scores, "score", "scores")
    if isinstance(cells, Coded) or cells.dtype.kind not in REAL_KINDS:
        cells = coded(cells)
        if words := [value for value in cells.values if isinstance(value, str | bytes)]:
            raise InputError(f"scores must be numbers, but they hold the text {listing(words, most=3)}")
        try:
            cells = np.array([np.nan if is_missing(v) else float(v) for v in cells.values])[cells.codes]
        except (TypeError, OverflowError) as error:
            raise InputError(f"scores must be numbers: {error}") from error
    _require_length(rows, len(cells), "scores")
    refuse_missing(np.flatnonzero(~np.isfinite(cells)).tolist(), "score")
    exact = cells.astype(np.float64, copy=False)
    if cells.dtype.itemsize >= 8 and cells is not exact and (exact.astype(cells.dtype) != cells).any():
        raise InputError("the scores have more digits than a float holds; convert them to float64 first")
    return exact


def _require_length(rows: int, length: int, what: str) -> None:
    if length != rows:
        raise InputError(f"there are {rows:,} labels but {length:,} {what}; the lengths must match")
