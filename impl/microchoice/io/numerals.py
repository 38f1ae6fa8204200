"""Cells as numbers: decimal points or commas, grouped thousands, per cent, currency signs and debts."""

import math
import re
import unicodedata
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from microchoice.data.matrix import Floats, Mask

Mark = Literal[".", ","]
MARKS: tuple[Mark, Mark] = (".", ",")
TRUTHS = {"false": False, "true": True}

MISSING = ("", "?", "na", "n/a", "nan", "null", "#n/a", "<na>")
_LONGEST, _SAMPLE_ROWS, _MANY_NUMBERS, _ROWS_AT_ONCE = 100, 500, 20, 2**16
_SPACES = " \u00a0\u202f'’"
_CURRENCY = re.compile(r"^([+-]?)[$€£¥]\s*|\s?[$€£¥]$")
_MINUS = str.maketrans("−–‒‐‑－", "------")
_NEGATIVE = re.compile(r"([$€£¥]?)\s*(?:\(\s*([^()]*[^()\s])\s*\)|([^-]*[^-\s])\s?-|-\s+(.+))(\s?[$€£¥%])?")


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+"
    number = rf"(?:{whole})(?:[{decimal}]\d{'*' if decimal == '.' else '+'})?|[{decimal}]\d+"
    return re.compile(rf"[+-]?(?:(?:{number})(?:e[+-]?\d+| ?%)?|inf|infinity)", re.ASCII | re.IGNORECASE)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", f",{_SPACES}"), ",": str.maketrans(",", ".", f".{_SPACES}")}


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def number(cell: str, decimal: str) -> float | None:
    """The value of a stripped cell, given its decimal mark: NaN if missing, and None if it is no number."""
    if is_missing(cell) or cell.lower() in ("-nan", "+nan"):
        return math.nan
    if not _PATTERNS[decimal].fullmatch(cell):
        cell = _plainly(cell)
        if not _PATTERNS[decimal].fullmatch(cell):
            return None
    return float(cell.translate(_TO_PLAIN[decimal]).replace("%", "e-2"))


def _plainly(cell: str) -> str:
    """Without single quotes or a currency sign, in ASCII digits, and with ``(5)`` and ``5-`` as ``-5``."""
    if len(cell) > _LONGEST:
        return cell
    if cell[0] == cell[-1] == "'":
        cell = cell[1:-1]
    if not cell.isascii():
        cell = "".join(str(unicodedata.decimal(letter, letter)) for letter in cell.translate(_MINUS))
    if negative := _NEGATIVE.fullmatch(cell):
        cell = "-" + "".join(filter(None, negative.groups()))
    return _CURRENCY.sub(r"\1", cell, count=1)


def value_of(cell: str) -> float:
    """A cell's value under the first decimal mark that fits, or NaN."""
    value = number(cell, ".")
    value = number(cell, ",") if value is None else value
    return math.nan if value is None else value


def is_number(cell: str) -> bool:
    return (cell.isdecimal() and cell.isascii()) or not math.isnan(value_of(cell))


def as_numpy(values: Any) -> NDArray[Any]:
    """Arrow's numbers without nulls. Its own conversion would import pandas, which takes as long as parsing."""
    chunks = values.chunks if isinstance(values, pa.ChunkedArray) else [values]
    return np.concatenate([np.from_dlpack(chunk) for chunk in chunks if len(chunk)] or [np.empty(0, int)])


def distinct_cells(strings: Any) -> tuple[Any, NDArray[np.integer]]:
    """The different cells in order of appearance, and each row's place among them."""
    coded = strings.dictionary_encode(null_encoding="encode")
    coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
    codes: NDArray[Any] = np.from_dlpack(coded.indices) if len(coded) else np.empty(0, int)
    return coded.dictionary, codes


def plain_numbers(strings: Any, values: Floats) -> tuple[Floats, Mark | None] | None:
    """The quick way to read a column into ``values``, if every cell is a finite number and none is in doubt; and
    its mark.
    """
    if strings.null_count:
        return None
    try:
        strings[:_SAMPLE_ROWS].cast(pa.float64())  # A long cast is slow to fail.
        for at in range(0, len(values), _ROWS_AT_ONCE):
            values[at : at + _ROWS_AT_ONCE] = as_numpy(strings[at : at + _ROWS_AT_ONCE].cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    if not np.isfinite(values).all():
        return None
    if any(number(cell.as_py(), ",") is None for cell in strings[:_SAMPLE_ROWS]):
        return values, "."
    return None if pc.any(pc.match_substring(strings, ".")).as_py() else (values, None)


def marks_shown(strings: Any) -> set[Mark]:
    """The decimal marks that a column shows in its first cells with a point or a comma, if those are numbers."""
    marked = strings.filter(pc.match_substring_regex(strings, "[.,]"))[:_SAMPLE_ROWS]
    if not len(marked) or (sample := Numerals(marked)).words.any():
        return set()
    return {mark for mark in MARKS if sample.showing(mark).any()}


class Numerals:
    """A column's different cells, each read under both decimal marks. Masks and values are over those cells.

    Arrow reads the usual numbers in bulk, and Python sees only the ``odd`` cells.
    """

    def __init__(self, strings: Any) -> None:
        written, self.codes = distinct_cells(strings)
        self.cells = pc.utf8_trim_whitespace(written.fill_null("") if written.null_count else written)
        self.values: dict[Mark, Floats] = {}
        self.fits: dict[Mark, Mask] = {}
        for mark, group in (MARKS, MARKS[::-1]):
            usual = rf"^-?(\d+|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{mark}]\d+)?([eE][+-]?\d+)?$"
            fits = pc.match_substring_regex(self.cells, usual)
            plain = pc.replace_substring(pc.replace_substring(self.cells.filter(fits), group, ""), ",", ".")
            self.fits[mark], self.values[mark] = (
                as_numpy(fits.cast(pa.uint8())) > 0,
                np.full(len(fits), np.nan),
            )
            self.values[mark][self.fits[mark]] = as_numpy(plain.cast(pa.float64()))
        self.odd = {code: self.cells[code].as_py() for code in np.flatnonzero(self.words).tolist()}
        for code, cell in self.odd.items():
            for mark in MARKS:
                if (value := number(cell, mark)) is not None:
                    self.values[mark][code], self.fits[mark][code] = value, True

    @property
    def words(self) -> Mask:
        return ~(self.fits["."] | self.fits[","])

    def showing(self, mark: Mark) -> Mask:
        """The cells that can be read with this mark only: ``0,5`` shows a comma, but ``1,234`` shows nothing."""
        return self.fits[mark] & ~self.fits["," if mark == "." else "."]

    def doubtful(self, written: Mark) -> Mask:
        """The cells such as 1.234 or 1,234, in which the ``written`` mark could also group thousands."""
        return np.abs(self.values[written]) < np.abs(self.values["," if written == "." else "."])

    def rows(self, cells: Mask) -> int:
        return int(np.count_nonzero(cells[self.codes]))

    def first(self, cells: Mask) -> tuple[int, str]:
        """The first row that holds one of these cells, and that cell."""
        return int(cells[self.codes].argmax()), self.cells[int(cells.argmax())].as_py()

    def are_mostly_words(self) -> bool:
        """Many different numbers beside a few words, such as a dash for "missing", are not categories."""
        numbers, words = ~np.isnan(np.fmax(*self.values.values())), self.words
        return self.rows(words) > self.rows(numbers) and bool(numbers.sum() < _MANY_NUMBERS * words.sum())
