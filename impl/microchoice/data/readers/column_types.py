"""Deciding whether a column of cells holds numbers or text, and converting it."""

import itertools
import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microchoice.data.labels import near_identical
from microchoice.data.matrix import Floats, dense_column
from microchoice.data.readers.numerals import decimal_marks, is_missing, is_number, number
from microchoice.data.readers.sheet import Sheet
from microchoice.errors import InputError, listing

_SAMPLE_ROWS = 500
_MANY_NUMBERS = 20
_TRUTH = {"false": 0.0, "true": 1.0}


class ColumnReader:
    """Converts the columns of one sheet, and adds to its notes what it had to interpret."""

    def __init__(self, sheet: Sheet, decimal: str | None) -> None:
        self._sheet, self._decimal = sheet, decimal
        for place, cells in sheet.cells.items():
            cells = cells.to_pylist() if hasattr(cells, "to_pylist") else cells
            sheet.cells[place] = cells if place in sheet.declared_text else [cell or "" for cell in cells]

    def read(
        self, place: int, *, text: bool | None, known: Iterable[object] = ()
    ) -> Floats | list[str | None]:
        """A column as numbers or as words. If ``text`` is None, what most of its cells are decides.

        Words take the spelling of the ``known`` levels, which may be padded or look like missing cells.
        """
        if text or (text is None and place in self._sheet.declared_text):
            return self._words(place, known)
        return self._numbers_or_words(place, may_be_text=text is None)

    def labels(self, place: int, *, as_written: bool, known: Iterable[object] = ()) -> NDArray[Any]:
        """Numeric labels are compared as numbers, so ``+1``, ``1`` and ``1.0`` are one class."""
        sheet = self._sheet
        distinct = set(sheet.cells.get(place, ())) - {None}
        truths = _are_truths(distinct)
        declared_words = place in sheet.declared_text and not (truths or all(map(is_number, distinct)))
        as_words = as_written or declared_words
        values = self._words(place, known) if as_words else self._numbers_or_words(place, may_be_text=True)
        absent = (
            [row for row, word in enumerate(values) if word is None]
            if isinstance(values, list)
            else np.flatnonzero(~np.isfinite(values))
        )
        if len(absent):
            raise InputError(
                f"the label, in column {sheet.names[place]!r}, is missing on {sheet.where(absent[0])} "
                f"({len(absent):,} in all); every row needs one"
            )
        if not isinstance(values, list):
            if np.abs(values).max() >= 2**53:
                raise InputError(
                    f"the labels are too large to compare as numbers; pass --text {sheet.names[place]!r}"
                )
            whole = (values == np.trunc(values)).all()
            return values.astype(bool if truths else np.int64) if whole else values
        if not as_written and (alike := near_identical(dict.fromkeys(values))):
            raise InputError(
                f"the labels {listing(alike)} are nearly identical (see {sheet.where(values.index(alike[1]))}); "
                f"make them one, or pass --text {sheet.names[place]!r} if they are different classes"
            )
        return np.array(values, dtype=object)

    def _words(self, place: int, known: Iterable[object] = ()) -> list[str | None]:
        if place in self._sheet.cells:
            cells = self._sheet.cells[place]
            if place in self._sheet.declared_text:
                return list(cells)
        else:
            cells = [repr(value).removesuffix(".0") for value in self._from_block(place).tolist()]
        words = {
            cell: None if is_missing(cell) else unicodedata.normalize("NFC", cell) for cell in set(cells)
        }
        levels = [level for level in known if isinstance(level, str)]
        words |= {level.strip(): level for level in levels} | {level: level for level in levels}
        return [words[cell] for cell in cells]

    def _from_block(self, place: int) -> Floats:
        return dense_column(self._sheet.block, place - sum(other < place for other in self._sheet.cells))

    def _numbers_or_words(self, place: int, may_be_text: bool) -> Floats | list[str | None]:
        if place not in self._sheet.cells:
            return self._from_block(place)
        cells, name = [cell or "" for cell in self._sheet.cells[place]], self._sheet.names[place]
        commas = self._decimal == "," if self._decimal else self._has_commas and "," in self._file_marks
        if not commas and (plain := _plain_numbers(cells)) is not None:
            return plain

        counts = Counter(cells)
        if _are_truths(counts):
            return np.array([_TRUTH.get(cell.lower(), math.nan) for cell in cells])
        if may_be_text and _mostly_words(counts):
            return self._words(place)
        decimal = self._decimal_mark(place, counts)
        values = {cell: number(cell, decimal) for cell in counts}
        for cell, value in values.items():
            if value is None:
                advice = f", or pass --text {name!r} if the column holds categories" if may_be_text else ""
                raise InputError(
                    f"column {name!r} holds numbers, but {self._sheet.where(cells.index(cell))} has {cell[:60]!r}; "
                    f"correct it, or leave it empty if it is missing{advice}"
                )
        if decimal == "," and (note := "Numbers have decimal commas.") not in self._sheet.notes:
            self._sheet.notes.append(note)
        return np.array([values[cell] for cell in cells], dtype=np.float64)

    def _decimal_mark(self, place: int, counts: Counter[str]) -> str:
        """By the flag, else by this column's cells, else by the other columns'."""
        if self._decimal:
            return self._decimal
        marks = decimal_marks(counts)
        if len(marks) == 2:  # One of them is a slip: go with the commoner.
            return max(
                ".,", key=lambda mark: sum(c for cell, c in counts.items() if number(cell, mark) is not None)
            )
        if len(marks := marks or self._file_marks) == 1:
            return next(iter(marks))
        for cell in counts:
            if "," in cell and not math.isnan(value := number(cell, ".") or math.nan):
                where = self._sheet.where(self._sheet.cells[place].index(cell))
                raise InputError(
                    f"{cell!r} on {where}, in column {self._sheet.names[place]!r}, could be {value:g} or "
                    f"{number(cell, ',')}; give the decimal mark with --decimal"
                )
        return "."

    @cached_property
    def _has_commas(self) -> bool:
        return any("," in "".join(filter(None, cells)) for cells in self._sheet.cells.values())

    @cached_property
    def _file_marks(self) -> set[str]:
        """The decimal marks that the numeric columns show, in their first cells that have a point or a comma."""
        marked = (
            (cell for cell in cells if cell and ("," in cell or "." in cell))
            for cells in self._sheet.cells.values()
        )
        samples = ({*itertools.islice(cells, _SAMPLE_ROWS)} for cells in marked)
        return set().union(*(decimal_marks(cells) for cells in samples if all(map(is_number, cells))))


def _are_truths(distinct: Iterable[str]) -> bool:
    present = {cell.lower() for cell in distinct if not is_missing(cell)}
    return bool(present) and present <= _TRUTH.keys()


def _mostly_words(counts: Counter[str]) -> bool:
    """Many different numbers beside a few words, such as a dash for "missing", are not categories."""
    numbers = [count for cell, count in counts.items() if is_number(cell)]
    words = [count for cell, count in counts.items() if not (is_missing(cell) or is_number(cell))]
    return sum(words) > sum(numbers) and len(numbers) < _MANY_NUMBERS * len(words)


def _plain_numbers(cells: Sequence[str]) -> Floats | None:
    """The quick way, for a column that Python's ``float`` reads as any person would."""
    try:
        values = np.fromiter(map(float, cells), dtype=np.float64, count=len(cells))
    except ValueError:
        return None
    return None if "_" in "".join(cells) else values
