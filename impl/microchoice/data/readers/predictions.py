"""From a file's name to its labels and some model's predictions. Its other columns are not read."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from microchoice.data.groups import Groups
from microchoice.data.labels import Label
from microchoice.data.readers.names import left_out_ids, read_groups
from microchoice.data.readers.numerals import MISSING, Mark
from microchoice.data.readers.read import opened
from microchoice.data.readers.selection import Roles, for_predictions, place_of, stored_roles
from microchoice.data.readers.sheet import Hints, Sheet
from microchoice.data.readers.vocabulary import MANY_CLASSES, read_classes, sampled_values
from microchoice.data.table import Columns, Ids, Origin, Reading
from microchoice.errors import InputError, listing
from microchoice.report.text import count_of

_FEW_ROWS, _MOST_RIVALS = 10, 200
_OF_LABELS = re.compile(
    r"(?:(?:y|label|class|target|outcome|true|truth|ground|gold|actual|obs|observed|test)s?[\W_]*)+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Predicted:
    """``columns`` is what a certificate keeps of the file. Its one feature is the column of predictions."""

    source: str
    labels: NDArray[Any]
    predicted: NDArray[Any]
    groups: Groups | None
    columns: Columns
    ids: dict[str, Ids]
    notes: tuple[str, ...]

    @property
    def extent(self) -> str:
        return count_of(len(self.labels), "row")


def read_predictions(
    file: str, flags: Roles, hints: Hints, *, drop: Sequence[str] = (), text: Sequence[str] = ()
) -> Predicted:
    """Read a file to certify."""
    with opened(file, replace(hints, names=flags.names)) as (source, sheet):
        label, predictions, group = for_predictions(sheet, flags, drop)
        as_text = {place_of(sheet, column) for column in text}
        groups = None if group is None else read_groups(sheet, group, as_written=group in as_text)
        as_written = not as_text.isdisjoint({label, predictions})
        read = _read(source, sheet, (label, predictions, group), groups, as_written, _mark(hints.decimal))
        _refuse_totals(read, sheet)
        if flags.label is None:
            _require_likely_label(read, sheet.names[label])
            taken = {label, predictions, group, *(place_of(sheet, column) for column in drop)}
            _refuse_rival_labels(sheet, label, predictions, taken)
        return read


def read_certified_predictions(
    file: str | None,
    flags: Roles,
    hints: Hints,
    columns: Columns,
    classes: Sequence[Label],
    group: str | None,
) -> Predicted:
    """Read a file as a certificate's ``columns``, ``classes`` and ``group`` column say, or else as the flags do."""
    origin, reading = columns.origin, columns.reading or Reading()
    stored = Roles(origin.label, group, columns.names[0]) if origin else Roles(group=group)
    hints = replace(hints, names=flags.names + (columns.names if columns.named else ()), reading=reading)
    if origin and not columns.named and hints.header is None and not flags.names:
        hints = replace(hints, header=False)
    with opened(file, hints) as (source, sheet):
        places = for_predictions(sheet, stored_roles(sheet, flags, stored, columns))
        groups = None if places[2] is None else read_groups(sheet, places[2], as_written=True)
        as_written = bool(reading.declared) if origin else isinstance(classes[0], str)
        return _read(
            source, sheet, places, groups, as_written, _mark(hints.decimal) or reading.decimal, classes
        )


def _refuse_totals(read: Predicted, sheet: Sheet) -> None:
    """Any number of classes is allowed, so a row of totals would pass for one more."""
    columns = (read.labels, read.predicted)
    if len(read.labels) < _FEW_ROWS or isinstance(read.labels[0], str):
        return
    if read.labels[-1] not in read.labels[:-1] and all(each[-1] == each[:-1].sum() for each in columns):
        raise InputError(
            f"{sheet.where(len(read.labels) - 1)} holds the totals of the rows above it; remove it"
        )


def _require_likely_label(read: Predicted, name: str) -> None:
    """The last column may be a row number or an ID, a few of whose values are classes by chance."""
    said = set(read.predicted)
    unsaid = [rows for label, rows in Counter(read.labels).items() if label not in said]
    if len(unsaid) > MANY_CLASSES and sum(unsaid) > len(read.labels) / 2:
        raise InputError(
            f"column {name!r} has {len(unsaid):,} values that are never predicted, so it may not hold the "
            "labels; name their column with --label"
        )


def _refuse_rival_labels(sheet: Sheet, label: int, predictions: int, taken: set[int | None]) -> None:
    """The last column may be a second model's. Two models tend to agree, so the bound would be too low."""
    if _OF_LABELS.fullmatch(sheet.names[label]):
        return
    said = sampled_values(sheet, predictions)
    for place in range(min(len(sheet.names), _MOST_RIVALS)):
        if place in taken or place in sheet.unreadable:
            continue
        agreed, by_chance = _agreement(sampled_values(sheet, place), said)
        if agreed > by_chance + (1 - by_chance) / 3 or (agreed and _OF_LABELS.fullmatch(sheet.names[place])):
            raise InputError(
                f"the labels could be in column {sheet.names[place]!r} or in {sheet.names[label]!r}; "
                "name their column with --label"
            )


def _agreement(one: Sequence[Label], other: Sequence[Label]) -> tuple[float, float]:
    """The share of the rows on which two columns agree, and the share to expect if one were shuffled."""
    counts, rows = Counter(other), len(other)
    agreed = sum(a == b for a, b in zip(one, other, strict=True))
    return agreed / rows, sum(counts[value] for value in one) / rows**2


def _mark(flag: str | None) -> Mark | None:
    return None if flag is None else "," if flag == "," else "."


def _read(
    source: str,
    sheet: Sheet,
    places: tuple[int, int, int | None],
    groups: Groups | None,
    as_written: bool,
    decimal: Mark | None,
    certified: Sequence[Label] = (),
) -> Predicted:
    label, predictions, _ = places
    read = read_classes(
        sheet, label, predictions, as_written=as_written, decimal=decimal, certified=certified
    )
    name, others = sheet.names[predictions], [i for i in range(len(sheet.names)) if i not in places]
    dropped = tuple(each for i, each in enumerate(sheet.names) if i not in (label, predictions))
    reading = Reading(
        encoding=sheet.encoding,
        decimal=read.decimal,
        missing=MISSING,
        declared=(name,) if as_written else (),
        index_base=sheet.index_base,
    )
    levels = {name: tuple(sorted(set(read.labels)))} if as_written else {}
    columns = Columns((name,), levels, sheet.named, Origin(sheet.names, sheet.names[label], dropped), reading)
    notes = [*sheet.notes, f"Predictions are in column {name!r}, and labels in {sheet.names[label]!r}."]
    if others:
        notes.append(f"Columns left out: {listing((sheet.names[i] for i in others), most=20)}.")
    return Predicted(
        source, read.labels, read.predicted, groups, columns, left_out_ids(sheet, others), tuple(notes)
    )
