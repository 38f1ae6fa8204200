"""Class labels: their sorted list, each row's place in it, and the positive class."""

import datetime
import decimal
import math
import numbers
import unicodedata
import uuid
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microchoice.data.arrays import is_storable
from microchoice.data.cells import REAL_KINDS, Cells, Coded, as_frame, as_series, cells_of, coded, is_missing
from microchoice.data.spelling import missing_classes
from microchoice.data.table import Words
from microchoice.doubts import Doubt
from microchoice.errors import InputError, MismatchError, listing

Label = bool | int | float | str

_INFINITIES = (math.inf, -math.inf)
_OTHER_IDS = (
    uuid.UUID,
    bytes,
    decimal.Decimal,
    datetime.datetime,
    datetime.date,
    datetime.time,
    datetime.timedelta,
)


def encode_labels(
    y: Any, noun: str = "label", name: str = "y"
) -> tuple[tuple[Label, ...], NDArray[np.int32]]:
    """The classes in sorted order, and each row's class as a place in that order.

    Errors call a value a ``noun``, and the argument ``name``.
    """
    return _encoded(as_cells(y, noun, name), noun, name)


def encode_ids(groups: Any) -> tuple[tuple[object, ...], NDArray[np.int32]]:
    """The same for groups. Their IDs are never stored, so they may also be UUIDs, dates or times."""
    cells = as_cells(groups, "group", "groups", identities=True)
    if not isinstance(cells, Coded) and cells.dtype.kind in "mM":
        refuse_missing(np.flatnonzero(np.isnat(cells)).tolist(), "group")
        cells = cells.astype(np.int64)
    if isinstance(cells, Coded) or cells.dtype.kind not in REAL_KINDS:
        cells = coded(cells)
        kinds = {_kind_of_id(value) for value in cells.values if not is_missing(value)}
        if len(kinds) == 1 and None not in kinds:
            place: dict[object, int] = {}
            numbered = [
                None if is_missing(value) or value != value else place.setdefault(value, len(place))
                for value in cells.values
            ]
            cells = Coded(numbered, cells.codes)
    return _encoded(cells, "group", "groups")


def _kind_of_id(value: Any) -> object:
    """IDs of two kinds never compare equal, even if they mean one thing. None is for numbers, text and the rest."""
    if type(value).__name__ in ("Period", "datetime64", "timedelta64"):
        return type(value), getattr(value, "freqstr", None) or value.dtype
    kind = next((kind for kind in _OTHER_IDS if isinstance(value, kind)), None)
    return kind and (kind, getattr(value, "tzinfo", None) is None)


def class_doubts(classes: tuple[Label, ...], counts: Sequence[int] = ()) -> list[Doubt]:
    """A mark for a missing value is no class: rows that have it on both sides would count as right.

    ``counts``, the rows of the first classes, is for the message.
    """
    if not (marks := missing_classes([label for label in classes if isinstance(label, str)])):
        return []
    rows = sum(count for label, count in zip(classes, counts, strict=False) if label in marks)
    which = f"{rows:,} labels are" if rows > 1 else "A label or a prediction is"
    return [
        Doubt(
            "marks-are-classes",
            f"{which} missing: programs write {listing(marks)} for a missing value or an error, not for a class.",
            "Give every row its class.",
            "the classes that look like marks of a missing value are real classes",
        )
    ]


def _encoded(labels: Cells, noun: str, name: str) -> tuple[tuple[Label, ...], NDArray[np.int32]]:
    if not isinstance(labels, Coded) and labels.dtype.kind in REAL_KINDS:
        refuse_missing(np.flatnonzero(~np.isfinite(labels)).tolist(), noun)
        classes = np.unique(labels)
        return tuple(map(_plain, classes.tolist())), np.searchsorted(classes, labels).astype(np.int32)
    if not isinstance(labels, Coded) and labels.dtype.kind in "mM":
        raise InputError(f"{noun}s must be all numbers or all text, but {name} holds {labels.dtype}")

    cells = coded(labels)
    present = [value for value in cells.values if not is_missing(value)]
    if not (all(isinstance(value, str) for value in present) or all(map(_is_real, present))):
        names = sorted({type(value).__name__ for value in present})
        raise InputError(f"{noun}s must be all numbers or all text, but {name} holds {listing(names)}")
    if absent := [i for i, value in enumerate(cells.values) if is_missing(value) or value in _INFINITIES]:
        refuse_missing(np.flatnonzero(np.isin(cells.codes, absent)).tolist(), noun)
    place = {value: i for i, value in enumerate(sorted(set(present)))}
    codes = np.array([place[value] for value in present], dtype=np.int32)
    return tuple(map(_plain, place)), codes[cells.codes]


def among_classes(
    classes: tuple[Label, ...], codes: NDArray[np.int32], known: tuple[Label, ...]
) -> tuple[tuple[Label, ...], NDArray[np.int32]]:
    """The same labels, placed among these classes and the ``known`` ones together."""
    if set(classes).isdisjoint(known):
        raise MismatchError(f"the labels ({listing(classes)}) are not the classifier's ({listing(known)})")
    together = tuple(sorted({*known, *classes}))
    place = {label: i for i, label in enumerate(together)}
    return together, np.array([place[label] for label in classes], dtype=np.int32)[codes]


def find_class(classes: tuple[Label, ...], wanted: object) -> Label | None:
    """The class that a caller means by ``wanted``, if there is one."""
    if not (isinstance(wanted, str) or _is_real(wanted)):
        return None
    meant = (
        label for label in classes if label == wanted or (isinstance(wanted, str) and _spells(wanted, label))
    )
    return next(meant, None)


def near_identical(labels: Iterable[object]) -> list[str]:
    """The text labels that differ from another only in case, spacing, Unicode form, quotes or a final full stop."""
    groups: dict[str, list[str]] = {}
    for label in labels:
        if isinstance(label, str):
            key = "".join(unicodedata.normalize("NFKC", label).casefold().split()).strip("'\"").rstrip(".")
            groups.setdefault(key, []).append(label)
    return [label for group in groups.values() if len(group) > 1 for label in group]


def two_sides(classes: tuple[Label, ...], positive: Label) -> tuple[Label, Label]:
    """The negative and the positive prediction. Several other classes are called ``not <positive>``."""
    others = [label for label in classes if label != positive]
    return others[0] if len(others) == 1 else f"not {positive}", positive


def label_array(labels: tuple[Label, ...]) -> NDArray[Any]:
    """Labels as an array, of objects where a common type would change one of them."""
    array = np.array(labels)
    return array if tuple(array.tolist()) == labels else np.array(labels, dtype=object)


def as_cells(y: Any, noun: str, name: str, *, identities: bool = False) -> Cells:
    if isinstance(y, Coded):
        return y
    if isinstance(y, Words):
        return Coded(list(y.distinct), y.codes)
    if (frame := as_frame(y)) is not None and frame.shape[1] == 1:
        return cells_of(next(frame.iter_columns()), name, identities=identities)
    if (series := as_series(y)) is not None:
        return cells_of(series, name, identities=identities)
    if np.ma.is_masked(y):
        refuse_missing(np.ma.getmaskarray(y).nonzero()[0].tolist(), noun)
    try:
        labels = np.asarray(y)
    except ValueError as error:
        raise InputError(
            f"{name} must hold one {noun} a row, but its entries have different lengths"
        ) from error
    if labels.dtype.kind in "Uf" and not hasattr(y, "dtype"):
        # Left to itself, numpy would make NaN the class "nan", or round large integers.
        labels = np.asarray(y, dtype=object)
    if labels.ndim == 2 and labels.shape[1] == 1:
        return labels[:, 0]
    if labels.ndim != 1:
        raise InputError(
            f"{name} must hold one {noun} a row, not several outputs or none: its shape is {labels.shape}"
        )
    return labels


def refuse_missing(rows: list[int], noun: str) -> None:
    if rows:
        raise InputError(
            f"the {noun} is missing or not finite in {len(rows):,} rows, first in data row {rows[0] + 1} "
            f"(counting from 1); every row needs a {noun}"
        )


def _is_real(value: object) -> bool:
    return isinstance(value, numbers.Real | np.bool_) and not isinstance(value, np.timedelta64)


def _plain(value: Any) -> Label:
    """The label as JSON can hold it. A prediction must equal the label that it stands for."""
    label: Label = value.item() if isinstance(value, np.generic) else value
    if not isinstance(label, Label):
        label = float(label)
    if label != value or (isinstance(label, str) and not is_storable(label)):
        raise InputError(
            f"the label {value!r} cannot be stored exactly; use integers, floats or Unicode text"
        )
    return label


def _spells(text: str, label: Label) -> bool:
    """Whether text from a command line means this label, as ``+1`` means 1."""
    if isinstance(label, bool):
        return text.lower() == str(label).lower()
    try:
        return not isinstance(label, str) and float(text) == label
    except ValueError:
        return False
