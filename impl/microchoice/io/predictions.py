"""From a file's name to its labels and some model's predictions or scores. Its other columns may hold anything."""

import contextlib
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from microchoice.data.beside import Column
from microchoice.data.cells import Coded
from microchoice.data.groups import Groups
from microchoice.data.labels import Label
from microchoice.data.matrix import Matrix
from microchoice.data.table import Columns, Origin, PredictedFile, Reading
from microchoice.errors import InputError, listing
from microchoice.io.beside import grouped_doubts, left_out_subtotals, read_column, read_numbers
from microchoice.io.labels import left_out_ids, read_groups, read_labels_and_predictions
from microchoice.io.numerals import MISSING, distinct_cells
from microchoice.io.read import opened
from microchoice.io.selection import Roles, for_predictions, stored_roles
from microchoice.io.sheet import Hints, Sheet
from microchoice.render.text import count_of

_MOST_OTHER_COLUMNS = 50


@dataclass(frozen=True)
class Answers:
    """What the model's column holds, and which other columns the guarantees read."""

    are_scores: bool = False
    abstain: Label | None = None
    beside: Sequence[Column] = ()


@dataclass(frozen=True)
class Predicted:
    """The one feature of its ``table`` is the model's column."""

    source: str
    table: PredictedFile
    labels: Coded
    notes: tuple[str, ...]
    groups: Groups | None
    beside: Sequence[Column]

    @property
    def extent(self) -> str:
        return count_of(len(self.labels), "row")


def read_predictions(
    file: str,
    flags: Roles,
    hints: Hints,
    *,
    drop: Sequence[str] = (),
    text: Sequence[str] = (),
    answers: Answers = Answers(),
) -> Predicted:
    """Read a file to certify."""
    with opened(file, replace(hints, names=flags.names)) as (source, sheet):
        places = for_predictions(sheet, flags, drop, answers.beside)
        return _read(source, sheet, places, set(map(sheet.place_of, text)), hints, answers)


def read_certified_predictions(
    file: str | None,
    flags: Roles,
    hints: Hints,
    columns: Columns,
    classes: Sequence[Label],
    group: str | None,
    answers: Answers = Answers(),
) -> Predicted:
    """Read a file as a certificate's ``columns``, ``classes`` and ``group`` column say, or else as the flags do."""
    origin, reading = columns.origin, columns.reading or Reading()
    stored = Roles(origin.label, group, columns.names[0]) if origin else Roles(group=group)
    hints = replace(hints, names=flags.names + (columns.names if columns.named else ()))
    if origin and not columns.named and hints.header is None and not flags.names:
        hints = replace(hints, header=False)
    with opened(file, hints, reading) as (source, sheet):
        places = for_predictions(sheet, stored_roles(sheet, flags, stored, columns), (), answers.beside)
        as_written = reading.declared if origin else isinstance(classes[0], str)
        as_text = set(places if as_written else places[2:])
        hints = replace(hints, decimal=hints.decimal or reading.decimal)
        return _read(source, sheet, places, as_text, hints, answers, classes)


def _read(
    source: str,
    sheet: Sheet,
    places: tuple[int, int, int | None],
    as_text: Set[int | None],
    hints: Hints,
    answers: Answers,
    certified: Sequence[Label] = (),
) -> Predicted:
    label, model, group = places
    groups = read_groups(sheet, group, as_written=group in as_text)
    old = {sheet.place_of(each.name): each for each in answers.beside if each.option.holds == "answers"}
    of_classes = [label, *([] if answers.are_scores else [model]), *old]
    as_written = not as_text.isdisjoint(of_classes)
    predicted: Any
    (labels, *said), mark = read_labels_and_predictions(
        sheet,
        of_classes,
        as_written=as_written,
        mark=hints.mark,
        certified=certified,
        abstain=answers.abstain,
    )
    if answers.are_scores:
        predicted, of_scores = read_numbers(sheet, model, hints, "score")
        mark = mark or of_scores.decimal
    else:
        predicted = said.pop(0)
    beside = [Column(old[at].option, sheet.names[at], values) for at, values in zip(old, said, strict=True)]
    beside += [read_column(sheet, each, hints) for each in answers.beside if each.option.holds != "answers"]

    name, used = sheet.names[model], {*places, *(sheet.place_of(each.name) for each in answers.beside)}
    others = [i for i in range(len(sheet.names)) if i not in used]
    dropped = tuple(each for i, each in enumerate(sheet.names) if i not in (label, model))
    counts = next((each.values for each in beside if each.option.holds == "counts"), None)
    has_counts = counts is not None
    reading = Reading(
        encoding=sheet.encoding,
        decimal=mark or (hints.mark if has_counts else None),
        missing=MISSING,
        declared=(name,) if as_written else (),
        index_base=sheet.index_base,
    )
    levels = {name: tuple(sorted(set(labels.values)))} if as_written else {}
    columns = Columns((name,), levels, sheet.named, Origin(sheet.names, sheet.names[label], dropped), reading)
    what = "Scores" if answers.are_scores else "Predictions"
    sheet.notes.append(f"{what} are in column {name!r}, and labels in {sheet.names[label]!r}.")
    if others:
        sheet.notes.append(f"Columns left out: {listing((sheet.names[i] for i in others), most=20)}.")
    table = PredictedFile(
        predicted,
        columns,
        left_out_ids(sheet, sorted(set(range(len(sheet.names))).difference(places))),
        None if has_counts else _as_numbers(sheet, others[:_MOST_OTHER_COLUMNS]),
        grouped_doubts(sheet, [place for place in used if place is not None], others)
        if counts is None
        else left_out_subtotals(sheet, others, counts),
    )
    return Predicted(source, table, labels, tuple(sheet.notes), groups, beside)


def _as_numbers(sheet: Sheet, places: Sequence[int]) -> Matrix | None:
    """Those of these columns that can be read, with one number for each different cell."""
    columns = []
    for place in places:
        with contextlib.suppress(InputError):
            columns.append(
                distinct_cells(sheet.strings(place))[1] if place in sheet.cells else sheet.numbers(place)
            )
    return np.column_stack(columns) if columns else None
