"""Which of a file's columns are the features, and which is the label."""

from collections.abc import Sequence
from dataclasses import dataclass

from microchoice.data.readers.sheet import Sheet
from microchoice.data.table import Columns, Origin
from microchoice.errors import InputError, MismatchError, listing


@dataclass(frozen=True)
class Selection:
    """Columns by their place in the file. ``names`` are the features' names, which a certificate may supply."""

    features: list[int]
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
    kept = [place for place in range(len(sheet.names)) if place not in dropped]
    if len(kept) < 2:
        raise InputError(
            f"a table needs a feature column and a label, but this has {len(kept)} column to use"
        )
    label_place = kept[-1] if label is None else place_of(sheet, label)
    if label_place in dropped:
        raise InputError(f"column {sheet.names[label_place]!r} cannot be both the label and dropped")
    kept.remove(label_place)
    unused = tuple(sheet.names[place] for place in dropped)
    origin = Origin(sheet.names, sheet.names[label_place], unused)
    return Selection(kept, tuple(sheet.names[place] for place in kept), label_place, unused, origin)


def for_classifier(sheet: Sheet, columns: Columns) -> Selection:
    """The columns that a classifier was trained on: by name if both sides have names, and else by position."""
    by_name = sheet.named and (columns.named or set(columns.names) <= set(sheet.names))
    names = sheet.names if by_name else _layout(sheet, columns)
    place = {name: i for i, name in enumerate(names)}
    place |= {
        name: place[name.strip()] for name in columns.names if name not in place and name.strip() in place
    }
    if absent := [name for name in columns.names if name not in place]:
        raise MismatchError(f"there is no column {listing(absent)}, which the classifier needs")
    features = [place[name] for name in columns.names]
    others = [names[i] for i in sorted(set(range(len(names))).difference(features))]
    label = columns.origin.label if columns.origin else others[-1] if others else None
    unused = tuple(name for name in others if name != label)
    return Selection(
        features, columns.names, None if label is None else place.get(label), unused, columns.origin
    )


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
