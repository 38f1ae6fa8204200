"""Deciding whether a column of cells holds numbers or text, and converting it.

Training decides, and records its decisions as a ``Reading``. A new cell's value then depends on that cell,
the ``Reading`` and the flags alone: its neighbours can only get it refused.
"""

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
from microchoice.data.spelling import plain_digits, two_codes
from microchoice.data.table import Reading, Words
from microchoice.errors import InputError, listing
from microchoice.io.cells import Column, marks_shown, plain_numbers
from microchoice.io.names import refuse_shown_apart, refuse_two_codes, way_to_keep
from microchoice.io.numerals import (
    MISSING,
    Mark,
    is_doubtful,
    is_missing,
    is_number,
    number,
    value_of,
)
from microchoice.io.sheet import Hints, Sheet

_MANY_NUMBERS = 20
_TRUTH = {"false": 0.0, "true": 1.0}


class ColumnReader:
    """Converts the columns of one sheet, and adds to its notes what it had to interpret.

    ``counted`` says that these are the training rows, whether for the first time or for ``verify``.
    """

    def __init__(self, sheet: Sheet, hints: Hints, *, counted: bool) -> None:
        self._sheet = sheet
        self._flag: Mark | None = None if hints.decimal is None else "," if hints.decimal == "," else "."
        self._stored = hints.expected.as_read if hints.expected else None
        self._levels = hints.expected.levels if hints.expected else {}
        self._counted = counted
        self._marks: dict[str, Mark] = {}
        self._declared: list[str] = []

    def read(self, place: int, name: str, *, text: bool | None) -> Floats | Words:
        """A feature as numbers or as words. If ``text`` is None, what most of its cells are decides."""
        declared = place in self._sheet.declared_text
        if not (text or (text is None and declared)):
            return self._numbers_or_words(place, name, may_be_text=text is None)
        if declared:
            self._declared.append(name)
        stored = self._stored
        was_tidied = bool(stored and stored.missing and name not in stored.declared)
        return self._words(place, self._levels.get(name, ()), tidy=was_tidied or not declared)

    def reading(self) -> Reading:
        """What was decided about the features that have been read."""
        marks = Counter(self._marks.values() or self._file_marks if not self._flag else [self._flag])
        decimal = max(sorted(marks), key=marks.__getitem__) if self._marks or len(marks) == 1 else None
        return Reading(
            encoding=self._sheet.encoding,
            decimal=decimal,
            other_decimal=tuple(name for name, mark in self._marks.items() if mark != decimal),
            missing=MISSING,
            declared=tuple(self._declared),
            index_base=self._sheet.index_base,
        )

    def labels(self, place: int, *, as_written: bool, known: Sequence[object] = ()) -> NDArray[Any]:
        """Numeric labels are compared as numbers, so ``+1``, ``1`` and ``1.0`` are one class.

        The classes that are ``known`` from a certificate settle whether they are numbers.
        """
        sheet, name = self._sheet, self._sheet.names[place]
        declared = place in sheet.declared_text
        refuse_shown_apart(sheet, place, certified=bool(known))
        column = Column(sheet.cells[place]) if place in sheet.cells else None
        spellings = [(cell or "").strip() for cell in column.spellings] if column else []
        if as_written and not column:
            values: Floats | Words = self._digits(place, known)
        elif as_written or (declared and not known and not _are_plain_classes(spellings)):
            kept = known or [cell for cell in spellings if cell and is_missing(cell)]
            values = self._words(place, kept, tidy=bool(known) or not declared)
        else:
            values = self._numbers_or_words(place, None, may_be_text=True)
        if isinstance(values, Words):
            absent = np.array([word is None for word in values.distinct])[values.codes]
        else:
            absent = ~np.isfinite(values)
        if absent.any():
            raise InputError(
                f"the label, in column {name!r}, is missing on {sheet.where(int(absent.argmax()))} "
                f"({absent.sum():,} in all); every row needs one"
                + ("" if known else way_to_keep(column.at(int(absent.argmax())) if column else "", name))
            )
        if not isinstance(values, Words):
            if np.abs(values).max() >= 2**53:
                raise InputError(f"the labels are too large to compare as numbers; pass --text {name!r}")
            whole = (values == np.trunc(values)).all()
            truths = _are_truths(spellings)
            if column and not truths and len(np.unique(values)) < len(spellings):
                by_code = np.empty(len(spellings))
                by_code[column.codes] = values
                refuse_two_codes(
                    sheet, zip(spellings, by_code.tolist(), strict=True), name, certified=bool(known)
                )
            return values.astype(bool if truths else np.int64) if whole else values
        if not as_written and (alike := near_identical(values.distinct)):
            raise InputError(
                f"the labels {listing(alike)} are nearly identical (see {sheet.where(list(values).index(alike[1]))}); "
                f"make them one, or pass --text {name!r} if they are different classes"
            )
        if known or not as_written:
            values = _one_spelling_a_number(values, known)
        return np.array(values.distinct, dtype=object).take(values.codes)

    def _digits(self, place: int, known: Sequence[object]) -> Words:
        """Labels that the file stores as numbers, as text. A float may have made one of two long numbers."""
        if place in self._sheet.long_numbers:
            column = Column(self._sheet.long_numbers[place])
            if not known or set(known).issuperset(column.spellings):
                return Words(tuple(column.spellings), column.codes)
        elif not known and (np.abs(self._from_block(place)) >= 2**53).any():
            raise InputError("the labels are too large to tell apart as numbers; save them as text")
        return self._words(place, known)

    def _words(self, place: int, known: Iterable[object] = (), *, tidy: bool = True) -> Words:
        """To ``tidy`` is to drop padding and to take missing words as missing, but never a ``known`` level."""
        cells = self._sheet.cells.get(place)
        if isinstance(cells, Words):
            words = cells
        elif cells is not None:
            column = Column(cells)
            words = Words(tuple(column.spellings), column.codes)
        else:
            values, codes = np.unique(self._from_block(place), return_inverse=True)
            words = Words(tuple(repr(value).removesuffix(".0") for value in values.tolist()), codes)
        if not tidy:
            return words
        levels = [level for level in known if isinstance(level, str)]
        level_of = {level.strip(): level for level in levels} | {level: level for level in levels}
        missing = (self._stored and self._stored.missing) or MISSING

        def tidied(cell: str | None) -> str | None:
            if cell is None:
                return None
            word = cell if cell in level_of else cell.strip()
            if word in level_of:
                return level_of[word]
            return None if word.lower() in missing else unicodedata.normalize("NFC", word)

        return words.respelled(tidied)

    def _from_block(self, place: int) -> Floats:
        return dense_column(self._sheet.block, place - sum(other < place for other in self._sheet.cells))

    def _numbers_or_words(self, place: int, feature: str | None, *, may_be_text: bool) -> Floats | Words:
        if place not in self._sheet.cells:
            return self._from_block(place)
        cells, name = self._sheet.cells[place], self._sheet.names[place]
        if (self._flag or self._stored_mark(feature)) != "," and (plain := plain_numbers(cells)):
            values, has_points = plain
            if feature and has_points:
                self._marks[feature] = "."
            return values

        column = Column(cells)
        if not column.simple.any() and _are_truths(column.odd.values()):
            truths = [_TRUTH.get(cell.lower(), math.nan) for cell in column.odd.values()]
            return np.array(truths).take(column.codes)
        if may_be_text and _mostly_words(column):
            return self._words(place)
        mark = self._decimal_mark(place, feature, column)
        values, wrong = column.numbers(mark or ".")
        if wrong is not None:
            advice = f", or pass --text {name!r} if the column holds categories" if may_be_text else ""
            raise InputError(
                f"column {name!r} holds numbers, but {self._sheet.where(wrong)} has {column.at(wrong)[:60]!r}; "
                f"correct it, or leave it empty if it is missing{advice}"
            )
        if feature and mark:
            self._marks[feature] = mark
        if mark == ",":
            self._note("Numbers have decimal commas.")
        if any(cell.endswith((")", "-")) for cell in column.odd.values()):
            self._note("Numbers in brackets, or with a minus after them, are negative.")
        return values

    def _note(self, note: str) -> None:
        if note not in self._sheet.notes:
            self._sheet.notes.append(note)

    def _stored_mark(self, feature: str | None) -> Mark | None:
        stored = self._stored
        if stored and stored.decimal and feature in stored.other_decimal:
            return "." if stored.decimal == "," else ","
        return stored.decimal if stored else None

    def _decimal_mark(self, place: int, feature: str | None, column: Column) -> Mark | None:
        """The mark to read a column with, or None if its values do not depend on one."""
        if self._flag:
            return self._flag
        own = column.mark()
        if (row := column.first_doubtful()) is None:
            return own
        cell = column.at(row)
        written: Mark = "," if "," in cell else "."
        shown = own or (next(iter(self._file_marks)) if len(self._file_marks) == 1 else None)
        stored = self._stored_mark(feature)

        if stored and feature:
            if shown in (None, stored):
                return stored
            cause = f"training had the decimal mark {stored!r}, but this file shows {shown!r}"
        elif self._counted:
            if mark := shown or stored or (None if column.first_doubtful(",") is not None else written):
                return mark
            row, cause = column.first_doubtful(",") or 0, "nothing in the file shows which"
        else:  # Whether a mark groups thousands must not hang on the other rows, so here it never does.
            shown = shown or ("." if self._sheet.separator == "," else None)
            grouped = column.first_doubtful("." if shown == "," else ",")
            if shown and grouped is None:
                return shown
            row, cause = grouped or row, "the certificate does not say which"
        cell = column.at(row)
        raise InputError(
            f"{cell!r} on {self._sheet.where(row)}, in column {self._sheet.names[place]!r}, could be "
            f"{number(cell, '.'):g} or {number(cell, ','):g}, and {cause}; give the decimal mark with --decimal"
        )

    @cached_property
    def _file_marks(self) -> set[Mark]:
        sheet = self._sheet
        undeclared = (sheet.cells[place] for place in sheet.cells if place not in sheet.declared_text)
        return {mark for cells in undeclared for mark in marks_shown(cells)}


def _are_truths(distinct: Iterable[str]) -> bool:
    present = {cell.lower() for cell in distinct if not is_missing(cell)}
    return bool(present) and present <= _TRUTH.keys()


def _are_plain_classes(cells: Sequence[str]) -> bool:
    """Whether declared text can be read as numbers or truth values, without making one of two codes."""
    present = list(filter(None, cells))
    values = list(map(value_of, present))
    numbers = all(abs(value) < 2**53 for value in values) and not two_codes(zip(present, values, strict=True))
    return numbers or _TRUTH.keys() >= {cell.lower() for cell in present}


def _one_spelling_a_number(labels: Words, known: Sequence[object]) -> Words:
    """Among words too, 1 and 1.0 are one class. It is spelled as it is ``known``, or else as it first comes."""
    key = {
        label: (value_of(label), plain_digits(label))
        for label in (*known, *labels.distinct)
        if isinstance(label, str) and is_number(label) and not is_doubtful(label)
    }
    first = {number: label for label, number in reversed(key.items())}
    return labels.respelled(lambda label: first[key[label]] if label in key and label not in known else label)


def _mostly_words(column: Column) -> bool:
    """Many different numbers beside a few words, such as a dash for "missing", are not categories."""
    numbers, words = column.simple.copy(), np.zeros_like(column.simple)
    for code, cell in column.odd.items():
        numbers[code] = is_number(cell)
        words[code] = not (numbers[code] or is_missing(cell))
    outnumber = column.counts[words].sum() > column.counts[numbers].sum()
    return bool(outnumber and numbers.sum() < _MANY_NUMBERS * words.sum())
