"""From a file's name to a table and its labels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import scipy.sparse
from numpy.typing import NDArray

from microchoice import progress
from microchoice.data.groups import Groups
from microchoice.data.labels import near_identical
from microchoice.data.matrix import Matrix, is_sparse, row_chunks, stored_values
from microchoice.data.table import Table, Words
from microchoice.errors import InputError, MismatchError, listing, require_choice
from microchoice.io.column_types import ColumnReader
from microchoice.io.formats import BUILT_IN_NAME, breast_cancer, read_sheet
from microchoice.io.names import left_out_ids, note_marks, read_groups
from microchoice.io.selection import Roles, Selection, for_classifier, for_training, place_of
from microchoice.io.sheet import Hints, Sheet
from microchoice.render.text import count_of

_MOST_CELLS_MADE_DENSE = 2**22


@dataclass(frozen=True)
class Loaded:
    """Features, labels, and plain statements of how the file was understood."""

    source: str
    table: Table
    labels: NDArray[Any] | None
    notes: tuple[str, ...]
    unused: tuple[str, ...]
    groups: Groups | None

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
) -> Loaded:
    """Read data to train on. With no file, the built-in data."""
    flags = Roles(label, group)
    hints = Hints(header, decimal, encoding=encoding, names=flags.names)
    with opened(file, hints) as (source, sheet):
        selection, reader = (
            for_training(sheet, flags, drop),
            ColumnReader(sheet, hints, counted=True),
        )
        _require_readable(sheet, selection.features, selection.label)
        as_text = {place_of(sheet, column): True for column in text}
        assert selection.label is not None
        labels = reader.labels(selection.label, as_written=selection.label in as_text)
        groups = _groups(sheet, selection, as_written=selection.group in as_text)
        ids = left_out_ids(sheet, map(sheet.names.index, selection.unused))
        table = replace(_table(sheet, selection, reader, as_text), left_out_ids=ids)
        return _loaded(source, sheet, selection, table, labels, groups)


def read_for_classifier(
    file: str | None,
    hints: Hints,
    *,
    classes: Sequence[object] | None = None,
    flags: Roles | None = None,
    group: str | None = None,
) -> Loaded:
    """Read data with the columns that ``hints.expected`` describes; and its labels, if ``classes`` is given.

    Groups are read from the column that the flags name, or else from the certificate's ``group`` column.
    """
    columns = hints.expected
    assert columns is not None
    with opened(file, hints) as (source, sheet):
        selection = for_classifier(sheet, columns, flags or Roles(), group)
        reader = ColumnReader(sheet, hints, counted=classes is not None)
        _require_readable(sheet, selection.features, None if classes is None else selection.label)
        labels = None
        if classes is None and sheet.gap is not None:
            raise InputError(
                f"line {sheet.gap} is empty or no full row, and to skip it would shift the predictions after it; "
                "remove it, or fill its cells, with NA or ? where they are missing"
            )
        if classes is not None:
            note_marks(sheet, classes)
            if selection.label is None:
                raise MismatchError("the label column is not there")
            labels = reader.labels(selection.label, as_written=isinstance(classes[0], str), known=classes)
        as_text = dict.fromkeys(sheet.cells, False)
        if columns.levels:
            pairs = zip(selection.features.tolist(), columns.names, strict=True)
            as_text |= {place: True for place, name in pairs if name in columns.levels}
        groups = _groups(sheet, selection, as_written=True)
        return _loaded(source, sheet, selection, _table(sheet, selection, reader, as_text), labels, groups)


@contextmanager
def opened(file: str | None, hints: Hints) -> Iterator[tuple[str, Sheet]]:
    """Every error on the way names the file."""
    source = BUILT_IN_NAME if file is None else "standard input" if file == "-" else file
    if hints.decimal is not None:
        require_choice("--decimal", hints.decimal, [".", ","])
    try:
        yield source, breast_cancer() if file is None else read_sheet(file, hints)
    except InputError as error:
        raise type(error)(f"{source}: {error}") from error


def _groups(sheet: Sheet, selection: Selection, *, as_written: bool) -> Groups | None:
    return None if selection.group is None else read_groups(sheet, selection.group, as_written=as_written)


def _require_readable(sheet: Sheet, features: NDArray[np.intp], label: int | None) -> None:
    for place, reason in sheet.unreadable.items():
        if place == label or place in features:
            raise InputError(reason)


def _table(sheet: Sheet, selection: Selection, reader: ColumnReader, as_text: dict[int, bool]) -> Table:
    """This empties the sheet's text columns, whose memory is wanted for training."""
    words, numeric = {}, np.ones(len(selection.features), dtype=bool)
    converted: list[int] = []
    # Column by column, so that the space kept for those that prove to be text is never touched.
    most = sum(not as_text.get(place, place in sheet.declared_text) for place in sheet.cells)
    values = np.empty((sheet.block.shape[0], most), order="F")
    to_read = np.flatnonzero(np.isin(selection.features, [*sheet.cells, *as_text])).tolist()
    for done, i in enumerate(to_read, start=1):
        progress.report("Reading columns", done, len(to_read))
        place, name = int(selection.features[i]), selection.names[i]
        column = reader.read(place, name, text=as_text.get(place))
        if isinstance(column, Words):
            words[name], numeric[i] = column, False
        else:
            values[:, len(converted)] = column
            converted.append(place)
    reading = reader.reading()
    sheet.cells.update(dict.fromkeys(sheet.cells, ()))
    pa.default_memory_pool().release_unused()
    numbers = _numbers(sheet, selection.features[numeric], converted, values[:, : len(converted)])
    return Table(selection.names, numbers, words, sheet.named, selection.origin, reading)


def _numbers(sheet: Sheet, places: NDArray[np.intp], converted: list[int], values: Matrix) -> Matrix:
    """The numeric columns side by side. Neighbours in the block come as a view, so a memory map stays one."""
    block = sheet.block
    if is_sparse(block) and block.shape[0] * block.shape[1] <= _MOST_CELLS_MADE_DENSE:
        block = block.toarray()
    in_block = np.ones(len(sheet.names), dtype=bool)
    in_block[list(sheet.cells)] = False
    column = np.cumsum(in_block) - 1
    column[converted] = in_block.sum() + np.arange(len(converted))
    if converted and is_sparse(block):
        block = scipy.sparse.hstack([block, values], format="csr")
    elif converted:
        block = np.ascontiguousarray(np.hstack([block, values]) if in_block.any() else values)
    order = column[places]
    if len(order) and (np.diff(order) == 1).all():
        return block[:, order[0] : order[-1] + 1]
    return block[:, order].sorted_indices() if is_sparse(block) else block.take(order, axis=1)


def _loaded(
    source: str,
    sheet: Sheet,
    selection: Selection,
    table: Table,
    labels: NDArray[Any] | None,
    groups: Groups | None,
) -> Loaded:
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
    return Loaded(source, table, labels, tuple(notes), selection.unused, groups)
