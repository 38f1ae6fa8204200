"""Which of a file's columns are the features, and which is the label."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from microchoice.data.readers.sheet import Sheet
from microchoice.data.table import Columns, Origin
from microchoice.errors import InputError, MismatchError, listing


@dataclass(frozen=True)
class Selection:
    """Columns by their place in the file. ``names`` are the features' names, which a certificate may supply."""

    features: NDArray[np.intp]
    names: tuple[str, ...]
    label: int | None
    unused: tuple[str, ...]
    origin: Origin | None


def place_of(sheet: Sheet, column: str) -> int:
    """A column by its name; or by its number, counting from 1; or by its name in another case, if only one fits."""
    if column in sheet.names:
        return sheet.names.index(column)
    if column.isdecimal() and 1 <= int(column) <= len(sheet.names):
        return int(column) - 1
    alike = [place for place, name in enumerate(sheet.names) if name.casefold() == column.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    raise InputError(f"there is no column {column!r}; the columns are {listing(sheet.names, most=20)}")


def for_training(sheet: Sheet, label: str | None, drop: Sequence[str]) -> Selection:
    dropped = sorted({place_of(sheet, column) for column in drop})
    kept = np.delete(np.arange(len(sheet.names)), dropped)
    if len(kept) < 2:
        raise InputError(
            f"a table needs a feature column and a label, but this has {len(kept)} column to use"
        )
    label_place = int(kept[-1]) if label is None else place_of(sheet, label)
    if label_place in dropped:
        raise InputError(f"column {sheet.names[label_place]!r} cannot be both the label and dropped")
    unused = tuple(sheet.names[place] for place in dropped)
    origin = Origin(sheet.names, sheet.names[label_place], unused)
    cuts = itertools.pairwise([-1, *sorted([*dropped, label_place]), len(sheet.names)])
    names = tuple(itertools.chain.from_iterable(sheet.names[cut + 1 : end] for cut, end in cuts))
    return Selection(kept[kept != label_place], names, label_place, unused, origin)


def for_classifier(sheet: Sheet, columns: Columns) -> Selection:
    """The columns that a classifier was trained on: by name if both sides have names, and else by position."""
    by_name = sheet.named and (columns.named or set(columns.names) <= set(sheet.names))
    names = sheet.names if by_name else _layout(sheet, columns)
    features = _places(names, columns.names)
    others = {names[i]: i for i in np.delete(np.arange(len(names)), features).tolist()}
    label = columns.origin.label if columns.origin else next(reversed(others), None)
    unused = tuple(name for name in others if name != label)
    return Selection(
        features, columns.names, None if label is None else others.get(label), unused, columns.origin
    )


def _places(names: tuple[str, ...], wanted: tuple[str, ...]) -> NDArray[np.intp]:
    if names[: len(wanted)] == wanted:  # There may be millions.
        return np.arange(len(wanted))
    place = {name: i for i, name in enumerate(names)}
    place |= {name: place[name.strip()] for name in wanted if name not in place and name.strip() in place}
    if absent := [name for name in wanted if name not in place]:
        raise MismatchError(f"there is no column {listing(absent)}, which the classifier needs")
    return np.array([place[name] for name in wanted])


def layouts(columns: Columns) -> dict[str, tuple[str, ...]]:
    """The orders in which columns without names may come. The first of the right length is taken."""
    if not (origin := columns.origin):
        return {"the features, then the label": (*columns.names, "(label)"), "the features": columns.names}
    header, dropped = origin.header, set(origin.dropped)
    return {
        "as in training": header,
        "as in training, without the label": tuple(name for name in header if name != origin.label),
        "as in training, without the dropped columns": tuple(name for name in header if name not in dropped),
        "the features": columns.names,
    }


def _layout(sheet: Sheet, columns: Columns) -> tuple[str, ...]:
    known = layouts(columns)
    for description, names in known.items():
        if len(names) == len(sheet.names):
            sheet.notes.append(f"Columns are matched by position: {description}.")
            return names
    raise MismatchError(
        f"the file has {len(sheet.names)} columns and they cannot be matched by name; the classifier needs "
        f"{len(columns.names)}, or {max(map(len, known.values()))} laid out as in training"
    )
