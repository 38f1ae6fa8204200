"""From a file's name to its labels and some model's predictions. Its other columns may hold anything."""

import contextlib
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microchoice.data.groups import Groups
from microchoice.data.labels import Label
from microchoice.data.matrix import Matrix
from microchoice.data.table import Columns, Origin, PredictedFile, Reading
from microchoice.errors import InputError, listing
from microchoice.io.labels import left_out_ids, read_groups, read_labels_and_predictions
from microchoice.io.numerals import MISSING, Mark, distinct_cells
from microchoice.io.read import opened
from microchoice.io.selection import Roles, for_predictions, stored_roles
from microchoice.io.sheet import Hints, Sheet
from microchoice.render.text import count_of

_MOST_OTHER_COLUMNS = 50


@dataclass(frozen=True)
class Predicted:
    """The one feature of its ``table`` is the column of predictions."""

    source: str
    table: PredictedFile
    labels: NDArray[Any]
    notes: tuple[str, ...]
    groups: Groups | None

    @property
    def extent(self) -> str:
        return count_of(len(self.labels), "row")


def read_predictions(
    file: str, flags: Roles, hints: Hints, *, drop: Sequence[str] = (), text: Sequence[str] = ()
) -> Predicted:
    """Read a file to certify."""
    with opened(file, replace(hints, names=flags.names)) as (source, sheet):
        return _read(
            source, sheet, for_predictions(sheet, flags, drop), set(map(sheet.place_of, text)), hints.mark
        )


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
    hints = replace(hints, names=flags.names + (columns.names if columns.named else ()))
    if origin and not columns.named and hints.header is None and not flags.names:
        hints = replace(hints, header=False)
    with opened(file, hints, reading) as (source, sheet):
        places = for_predictions(sheet, stored_roles(sheet, flags, stored, columns))
        as_written = reading.declared if origin else isinstance(classes[0], str)
        as_text = set(places if as_written else places[2:])
        return _read(source, sheet, places, as_text, hints.mark or reading.decimal, classes)


def _read(
    source: str,
    sheet: Sheet,
    places: tuple[int, int, int | None],
    as_text: Set[int | None],
    mark: Mark | None,
    certified: Sequence[Label] = (),
) -> Predicted:
    label, predictions, group = places
    groups = read_groups(sheet, group, as_written=group in as_text)
    as_written = label in as_text or predictions in as_text
    labels, predicted, mark = read_labels_and_predictions(
        sheet, (label, predictions), as_written=as_written, mark=mark, certified=certified
    )
    name, others = sheet.names[predictions], [i for i in range(len(sheet.names)) if i not in places]
    dropped = tuple(each for i, each in enumerate(sheet.names) if i not in (label, predictions))
    reading = Reading(
        encoding=sheet.encoding,
        decimal=mark,
        missing=MISSING,
        declared=(name,) if as_written else (),
        index_base=sheet.index_base,
    )
    levels = {name: tuple(sorted(set(labels)))} if as_written else {}
    columns = Columns((name,), levels, sheet.named, Origin(sheet.names, sheet.names[label], dropped), reading)
    sheet.notes.append(f"Predictions are in column {name!r}, and labels in {sheet.names[label]!r}.")
    if others:
        sheet.notes.append(f"Columns left out: {listing((sheet.names[i] for i in others), most=20)}.")
    ids, cells = left_out_ids(sheet, others), _as_numbers(sheet, others[:_MOST_OTHER_COLUMNS])
    return Predicted(
        source, PredictedFile(predicted, columns, ids, cells), labels, tuple(sheet.notes), groups
    )


def _as_numbers(sheet: Sheet, places: Sequence[int]) -> Matrix | None:
    """Those of these columns that can be read, with one number for each different cell."""
    columns = []
    for place in places:
        with contextlib.suppress(InputError):
            columns.append(
                distinct_cells(sheet.strings(place))[1] if place in sheet.cells else sheet.numbers(place)
            )
    return np.column_stack(columns) if columns else None
