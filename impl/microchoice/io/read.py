"""From a file's name to a table and its labels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microchoice.data.beside import Column
from microchoice.data.groups import Groups
from microchoice.data.labels import Label, near_identical
from microchoice.data.matrix import row_chunks, stored_values
from microchoice.data.table import Reading, Table
from microchoice.errors import InputError, MismatchError, listing, require_choice
from microchoice.io.beside import read_column
from microchoice.io.features import read_features
from microchoice.io.formats import breast_cancer, read_sheet
from microchoice.io.labels import left_out_ids, read_groups, read_labels
from microchoice.io.selection import Roles, Selection, for_classifier, for_training
from microchoice.io.sheet import Hints, Sheet
from microchoice.render.text import count_of

BUILT_IN_NAME = "the built-in breast-cancer data"


@dataclass(frozen=True)
class Loaded:
    """Features, labels, and plain statements of how the file was understood."""

    source: str
    table: Table
    labels: NDArray[Any] | None
    notes: tuple[str, ...]
    unused: tuple[str, ...]
    groups: Groups | None
    beside: Sequence[Column] = ()

    @property
    def extent(self) -> str:
        return f"{count_of(self.table.rows, 'row')} and {count_of(len(self.table.names), 'feature column')}"


def read_training(
    file: str | None,
    *,
    label: str | None = None,
    group: str | None = None,
    drop: Sequence[str] = (),
    text: Sequence[str] = (),
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    beside: Sequence[Column] = (),
) -> Loaded:
    """Read data to train on. With no file, the built-in data."""
    flags = Roles(label, group)
    hints = Hints(header, decimal, encoding=encoding, names=flags.names)
    with opened(file, hints) as (source, sheet):
        selection, as_text = (
            for_training(sheet, flags, drop),
            {sheet.place_of(column): True for column in text},
        )
        assert selection.label is not None
        beside = [read_column(sheet, each, hints) for each in beside]
        table = read_features(sheet, selection, hints, as_text, counted=True)
        labels = read_labels(
            sheet, selection.label, as_written=selection.label in as_text, mark=table.reading.decimal
        )
        groups = read_groups(sheet, selection.group, as_written=selection.group in as_text)
        table = replace(table, left_out_ids=left_out_ids(sheet, map(sheet.names.index, selection.unused)))
        return Loaded(
            source, table, labels, _notes(sheet, selection, table), selection.unused, groups, beside
        )


def read_for_classifier(
    file: str | None,
    hints: Hints,
    *,
    classes: Sequence[Label] | None = None,
    flags: Roles | None = None,
    group: str | None = None,
    beside: Sequence[Column] = (),
) -> Loaded:
    """Read data with the columns that ``hints.expected`` describes; and its labels, if ``classes`` is given.

    Groups are read from the column that the flags name, or else from the certificate's ``group`` column.
    """
    columns = hints.expected
    assert columns is not None
    with opened(file, hints, None if classes is None else columns.reading) as (source, sheet):
        selection = for_classifier(sheet, columns, flags or Roles(), group)
        if classes is None and sheet.gap is not None:
            raise InputError(
                f"line {sheet.gap} is empty or no full row, and to skip it would shift the predictions after it; "
                "remove it, or fill its cells, with NA or ? where they are missing"
            )
        labels = None
        if classes is not None:
            if selection.label is None:
                raise MismatchError("the label column is not there")
            mark = hints.mark or columns.as_read.decimal
            labels = read_labels(sheet, selection.label, as_written=False, mark=mark, certified=classes)
        groups = read_groups(sheet, selection.group, as_written=True)
        beside = [read_column(sheet, each, hints) for each in beside]
        as_text = dict.fromkeys(sheet.cells, False)
        if columns.levels:
            pairs = zip(selection.features.tolist(), columns.names, strict=True)
            as_text |= {place: True for place, name in pairs if name in columns.levels}
        table = read_features(sheet, selection, hints, as_text, counted=classes is not None)
        return Loaded(
            source, table, labels, _notes(sheet, selection, table), selection.unused, groups, beside
        )


@contextmanager
def opened(file: str | None, hints: Hints, certified: Reading | None = None) -> Iterator[tuple[str, Sheet]]:
    """The file's name and columns. Every error on the way names the file.

    A file that was ``certified`` has the encoding that it had then. New rows may not, so they never inherit it.
    """
    source = BUILT_IN_NAME if file is None else "standard input" if file == "-" else file
    if hints.decimal is not None:
        require_choice("--decimal", hints.decimal, [".", ","])
    if certified:
        hints = replace(hints, encoding=hints.encoding or certified.encoding)
    try:
        sheet = breast_cancer() if file is None else read_sheet(file, hints)
        if not sheet.block.shape[0]:
            raise InputError("the file has no rows")
        yield source, sheet
    except InputError as error:
        raise type(error)(f"{source}: {error}") from error


def _notes(sheet: Sheet, selection: Selection, table: Table) -> tuple[str, ...]:
    notes = list(sheet.notes)
    if selection.unused:
        notes.append(f"Columns left out: {listing(selection.unused, most=20)}.")
    if table.words:
        counts = [f"{name!r} ({len(words.distinct):,})" for name, words in table.words.items()]
        more = f" and {len(counts) - 20:,} more" if len(counts) > 20 else ""
        notes.append(f"Text columns, one-hot coded (levels): {', '.join(counts[:20])}{more}.")
    if alike := [word for words in table.words.values() for word in near_identical(words.distinct)]:
        notes.append(f"Nearly identical values, kept as different levels: {listing(alike)}.")
    missing = sum(words.count(None) for words in table.words.values())
    missing += sum(
        int(np.isnan(stored_values(table.numbers[span])).sum()) for span in row_chunks(table.numbers)
    )
    if missing:
        notes.append(f"Missing cells: {missing:,}. Their rows are kept.")
    return tuple(notes)
