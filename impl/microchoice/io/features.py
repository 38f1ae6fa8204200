"""Deciding whether each feature column holds numbers or text, and converting it.

Training decides, and records its decisions as a ``Reading``. A new cell's value then depends on that cell,
the ``Reading`` and the flags alone: its neighbours can only get it refused.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import scipy

from microchoice import progress
from microchoice.data.matrix import Floats, Indices, Matrix, is_sparse
from microchoice.data.table import Reading, Table, Words
from microchoice.errors import InputError
from microchoice.io.numerals import (
    MARKS,
    MISSING,
    TRUTHS,
    Mark,
    Numerals,
    is_missing,
    marks_shown,
    number,
    plain_numbers,
)
from microchoice.io.selection import Selection
from microchoice.io.sheet import Hints, Sheet, tidied
from microchoice.numerics.threads import in_order

_MOST_CELLS_MADE_DENSE, _MANY_ROWS = 2**22, 2**16


def read_features(
    sheet: Sheet, selection: Selection, hints: Hints, as_text: dict[int, bool], *, counted: bool
) -> Table:
    """``as_text`` settles the type of some columns. ``counted`` says that these are the training rows, whether
    for the first time or for ``verify``. The sheet loses the features' cells, whose memory is wanted.
    """
    reader = _ColumnReader(sheet, hints, counted)
    words: dict[str, Words] = {}
    numeric = np.ones(len(selection.features), dtype=bool)
    converted: list[int] = []
    texts = [place for place, is_text in as_text.items() if is_text]
    to_read = np.flatnonzero(np.isin(selection.features, [*sheet.cells, *texts])).tolist()
    places = dict(zip(to_read, selection.features[to_read].tolist(), strict=True))
    undeclared = [i for i, at in places.items() if not as_text.get(at, at in sheet.declared_text)]
    # Column by column, so that the room kept for those that prove to be text need not be touched.
    values = np.empty((sheet.block.shape[0], len(undeclared)), order="F")
    room = dict(zip(undeclared, values.T, strict=True))

    def read(i: int) -> tuple[int, Floats | Words]:
        return i, reader.read(places[i], selection.names[i], as_text.get(places[i]), room.get(i))

    def keep(found: tuple[int, Floats | Words]) -> None:
        i, column = found
        if isinstance(column, Words):
            words[selection.names[i]], numeric[i] = column, False
        else:  # It stays in its room, or moves up to that of an earlier column, which is done with.
            values[:, len(converted)] = column
            converted.append(places[i])
        progress.report("Reading columns", len(words) + len(converted), len(to_read))

    in_order(read, to_read, keep, large=len(values) > _MANY_ROWS)
    reading = reader.reading([selection.names[i] for i in to_read])
    sheet.notes.extend(sorted(reader.notes))
    sheet.cells.update(dict.fromkeys(converted))
    pa.default_memory_pool().release_unused()
    numbers = _side_by_side(sheet, selection.features[numeric], converted, values[:, : len(converted)])
    return Table(selection.names, numbers, words, sheet.named, selection.origin, reading)


def _side_by_side(sheet: Sheet, places: Indices, converted: list[int], values: Matrix) -> Matrix:
    """The numeric columns in one matrix. Neighbours in the block come as a view, so a memory map stays one."""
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
        block = np.hstack([block, values]) if in_block.any() else values
    order = column[places]
    if len(order) and (np.diff(order) == 1).all():
        return block[:, order[0] : order[-1] + 1]
    return block[:, order].sorted_indices() if is_sparse(block) else block.take(order, axis=1)


class _ColumnReader:
    """Converts columns, several at a time. It keeps what it decides, and ``notes`` of what it had to interpret."""

    def __init__(self, sheet: Sheet, hints: Hints, counted: bool) -> None:
        self._sheet, self._flag, self._counted = sheet, hints.mark, counted
        self._stored = hints.expected.as_read if hints.expected else Reading()
        self._levels = hints.expected.levels if hints.expected else {}
        self._marks: dict[str, Mark] = {}
        self._declared: set[str] = set()
        self.notes: set[str] = set()

    def reading(self, names: Sequence[str]) -> Reading:
        """What was decided about the columns of these ``names``, which may have been read in any order."""
        marks = Counter([self._flag] if self._flag else self._marks.values() or self._file_marks)
        decimal = max(sorted(marks), key=marks.__getitem__) if self._marks or len(marks) == 1 else None
        return Reading(
            encoding=self._sheet.encoding,
            decimal=decimal,
            other_decimal=tuple(name for name in names if self._marks.get(name, decimal) != decimal),
            missing=MISSING,
            declared=tuple(name for name in names if name in self._declared),
            index_base=self._sheet.index_base,
        )

    def read(self, place: int, name: str, is_text: bool | None, room: Floats | None) -> Floats | Words:
        """If ``is_text`` is None, the file's declaration decides, or else what most of the cells are.

        A column that may hold numbers comes with ``room`` for them.
        """
        sheet = self._sheet
        if is_text is not False and place in sheet.declared_text:
            self._declared.add(name)
            was_tidied = self._stored.missing and name not in self._stored.declared
            if not was_tidied:
                return sheet.words(place)
        elif room is not None and (numbers := self._numbers(place, name, room, is_text is None)) is not None:
            return numbers
        return tidied(sheet.words(place), self._levels.get(name, ()))

    def _numbers(self, place: int, name: str, room: Floats, may_be_text: bool) -> Floats | None:
        strings = self._sheet.strings(place)
        if (self._flag or self._stored_mark(name)) != "," and (plain := plain_numbers(strings, room)):
            values, mark = plain
        else:
            column = Numerals(strings)
            present = {cell.lower() for cell in column.odd.values() if not is_missing(cell)}
            if len(column.odd) == len(column.cells) and present and present <= TRUTHS.keys():
                truths = [TRUTHS.get(cell.lower(), math.nan) for cell in column.odd.values()]
                return np.array(truths, dtype=np.float64).take(column.codes)
            if may_be_text and column.are_mostly_words():
                return None
            mark = self._flag or self._decimal_mark(place, name, column)
            if (wrong := ~column.fits[mark or "."]).any():
                row, cell = column.first(wrong)
                advice = f", or pass --text {name!r} if the column holds categories" if may_be_text else ""
                raise InputError(
                    f"column {self._sheet.names[place]!r} holds numbers, but {self._sheet.where(row)} has "
                    f"{cell[:60]!r}; correct it, or leave it empty if it is missing{advice}"
                )
            values = column.values[mark or "."].take(column.codes)
            if mark == ",":
                self.notes.add("Numbers have decimal commas.")
            if any(cell.endswith((")", "-")) for cell in column.odd.values()):
                self.notes.add("Numbers in brackets, or with a minus after them, are negative.")
        if mark:
            self._marks[name] = mark
        return values

    def _stored_mark(self, name: str) -> Mark | None:
        if self._stored.decimal and name in self._stored.other_decimal:
            return "." if self._stored.decimal == "," else ","
        return self._stored.decimal

    def _decimal_mark(self, place: int, name: str, column: Numerals) -> Mark | None:
        """The mark to read a column with, or None if its values do not depend on one."""
        rows = {mark: column.rows(column.showing(mark)) for mark in MARKS}
        own = max(rows, key=rows.__getitem__) if any(rows.values()) else None  # The rarer mark is a slip.
        points, commas = map(column.doubtful, MARKS)
        if not (doubtful := points | commas).any():
            return own
        shown = own or (next(iter(self._file_marks)) if len(self._file_marks) == 1 else None)
        if stored := self._stored_mark(name):
            if shown in (None, stored):
                return stored
            cause = f"training had the decimal mark {stored!r}, but this file shows {shown!r}"
        elif self._counted:
            if shown or not commas.any():
                return shown or "."
            doubtful, cause = commas, "nothing in the file shows which"
        else:  # Whether a mark groups thousands must not hang on the other rows, so here it never does.
            shown = shown or ("." if self._sheet.separator == "," else None)
            if (grouped := points if shown == "," else commas).any():
                doubtful = grouped
            elif shown:
                return shown
            cause = "the certificate does not say which"
        row, cell = column.first(doubtful)
        raise InputError(
            f"{cell!r} on {self._sheet.where(row)}, in column {self._sheet.names[place]!r}, could be "
            f"{number(cell, '.'):g} or {number(cell, ','):g}, and {cause}; give the decimal mark with --decimal"
        )

    @cached_property
    def _file_marks(self) -> set[Mark]:
        sheet = self._sheet
        places = sheet.cells.keys() - sheet.declared_text - sheet.unreadable.keys()
        return {mark for place in places for mark in marks_shown(sheet.strings(place))}
