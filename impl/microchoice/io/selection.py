"""Which of a file's columns are the features, and which hold the label, the group and any predictions."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from microchoice.data.arrays import require_distinct
from microchoice.data.beside import Column
from microchoice.data.table import Columns, Origin
from microchoice.errors import InputError, MismatchError, listing
from microchoice.io.sheet import Sheet


@dataclass(frozen=True)
class Roles:
    """The columns that are no features, each by its name or its number."""

    label: str | None = None
    group: str | None = None
    predictions: str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """Those that only a header can give."""
        return tuple(c for c in vars(self).values() if c and not c.removeprefix("column_").isdecimal())


@dataclass(frozen=True)
class Selection:
    """Columns by their place in the file. ``names`` are the features' names, which a certificate may supply."""

    features: NDArray[np.intp]
    names: tuple[str, ...]
    label: int | None
    unused: tuple[str, ...]
    origin: Origin | None
    group: int | None


def for_training(sheet: Sheet, flags: Roles, drop: Sequence[str]) -> Selection:
    """A certificate lists the group's column among the dropped ones, since it is no feature."""
    _require_distinct(sheet)
    places, unused = _flagged(sheet, flags, drop)
    dropped = sorted([*unused, places["group"]] if "group" in places else unused)
    kept = np.delete(np.arange(len(sheet.names)), dropped)
    if len(kept) < 2:
        raise InputError(
            f"a table needs a feature column and a label, but this has {len(kept)} column to use"
        )
    label = places.get("label", int(kept[-1]))
    origin = Origin(sheet.names, sheet.names[label], _names(sheet, dropped))
    cuts = itertools.pairwise([-1, *sorted([*dropped, label]), len(sheet.names)])
    names = tuple(itertools.chain.from_iterable(sheet.names[cut + 1 : end] for cut, end in cuts))
    return Selection(kept[kept != label], names, label, _names(sheet, unused), origin, places.get("group"))


def for_predictions(
    sheet: Sheet, flags: Roles, drop: Sequence[str] = (), beside: Sequence[Column] = ()
) -> tuple[int, int, int | None]:
    """The places of the label, the predictions and the group.

    The label must be named unless one other column remains: any column could be a second model's predictions.
    """
    places, dropped = _flagged(sheet, flags, drop)
    taken = {sheet.place_of(each.name): each.option for each in beside}
    for role, place in places.items():
        if place in taken and taken[place].holds != "subgroup":
            raise InputError(
                f"column {sheet.names[place]!r} cannot be both the {role} and {taken[place].flag}"
            )
    if "label" not in places:
        free = sorted(set(range(len(sheet.names))).difference(dropped, places.values(), taken))
        if not free:
            raise InputError(f"no column is left for the labels; the columns are {listing(sheet.names)}")
        if len(free) > 1:
            names = listing(_names(sheet, free))
            raise InputError(f"the labels could be in any of {names}; name their column with --label")
        places["label"] = free[0]
    used = _names(sheet, places.values())
    require_distinct(name for name in sheet.names if name in used)
    return places["label"], places["predictions"], places.get("group")


def _flagged(sheet: Sheet, flags: Roles, drop: Sequence[str] = ()) -> tuple[dict[str, int], list[int]]:
    """The place of each role that has a flag, and the other dropped columns. A column has one use."""
    places = {role: sheet.place_of(column) for role, column in vars(flags).items() if column is not None}
    dropped = sorted(set(map(sheet.place_of, drop)) - {places.get("group")})
    uses: dict[int, str] = {}
    for use, place in [
        *((f"the {role}", i) for role, i in places.items()),
        *(("dropped", i) for i in dropped),
    ]:
        if uses.setdefault(place, use) != use:
            raise InputError(f"column {sheet.names[place]!r} cannot be both {uses[place]} and {use}")
    return places, dropped


def _names(sheet: Sheet, places: Iterable[int]) -> tuple[str, ...]:
    return tuple(sheet.names[place] for place in places)


def stored_roles(sheet: Sheet, flags: Roles, stored: Roles, columns: Columns) -> Roles:
    """The flags; and where one is not given, the sheet's name for the column that a certificate has."""
    origin, names = columns.origin, sheet.names
    if origin and not (sheet.named and columns.named) and len(origin.header) == len(names):
        names = origin.header
    found = {
        role: sheet.names[_stored_place(names, column, role)]
        for role, column in vars(stored).items()
        if column is not None and getattr(flags, role) is None
    }
    return replace(flags, **found)


def for_classifier(sheet: Sheet, columns: Columns, flags: Roles, group: str | None = None) -> Selection:
    """The columns that a classifier was trained on: by name if both sides have names, and else by position.

    The flags say where the label and the group are. Otherwise the certificate does, whose ``group`` this is.
    """
    _require_distinct(sheet)
    by_name = sheet.named and (columns.named or set(columns.names) <= set(sheet.names))
    places, _ = _flagged(sheet, flags)
    if group is not None and "group" not in places and not columns.origin:
        places["group"] = _stored_place(sheet.names, group, "group")
    if by_name:
        names = sheet.names
    else:
        names = _layout(sheet, columns) if columns.origin or not places else _around(sheet, columns, places)
    if group is not None and "group" not in places:
        places["group"] = _stored_place(names, group, "group")
    features = _places(names, columns.names)
    rest = np.delete(np.arange(len(names)), features).tolist()
    others = {names[place]: place for place in rest if place not in places.values()}
    label = places.get("label")
    if label is None:
        label = others.get(columns.origin.label) if columns.origin else next(reversed(others.values()), None)
    unused = tuple(name for name, place in others.items() if place != label)
    return Selection(features, columns.names, label, unused, columns.origin, places.get("group"))


def _require_distinct(sheet: Sheet) -> None:
    if sheet.index_base is None:  # Indices are distinct already, and there may be millions.
        require_distinct(sheet.names)


def _stored_place(names: tuple[str, ...], column: str, role: str) -> int:
    if column.strip() not in names:
        raise MismatchError(
            f"there is no column {column!r}, which held the {role}; name another with --{role}"
        )
    return names.index(column.strip())


def _around(sheet: Sheet, columns: Columns, places: dict[str, int]) -> tuple[str, ...]:
    """The features and then the label, in the places that no flag has taken."""
    roles = {place: f"({role})" for role, place in places.items()}
    names = [*columns.names, *([] if "label" in places else ["(label)"])]
    if len(names) + len(roles) != len(sheet.names):
        raise MismatchError(
            f"the file has {len(sheet.names)} columns and they cannot be matched by name; the classifier needs "
            f"{len(columns.names)}, beside the {' and the '.join(dict.fromkeys(['label', *places]))}"
        )
    for place in sorted(roles):
        names.insert(place, roles[place])
    sheet.notes.append("Columns are matched by position: the features are the others, in order.")
    return tuple(names)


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
