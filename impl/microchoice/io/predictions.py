"""From a file's name to its labels and some model's predictions. Its other columns are not read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from microchoice.data.groups import Groups
from microchoice.data.labels import Label
from microchoice.data.matrix import Matrix
from microchoice.data.table import Columns, Ids, Origin, PredictedFile, Reading
from microchoice.errors import InputError, listing
from microchoice.io.names import left_out_ids, note_marks, read_groups
from microchoice.io.numerals import MISSING, Mark
from microchoice.io.read import opened
from microchoice.io.selection import Roles, for_predictions, place_of, stored_roles
from microchoice.io.sheet import Hints, Sheet
from microchoice.io.vocabulary import read_classes
from microchoice.render.text import count_of

_FEW_ROWS = 10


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
    other_cells: Matrix | None = None

    @property
    def table(self) -> PredictedFile:
        return PredictedFile(self.predicted, self.columns, self.ids, self.other_cells)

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
        note_marks(sheet, classes)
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
