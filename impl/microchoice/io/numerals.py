"""Cells as numbers: decimal points or commas, grouped thousands, per cent, currency signs and debts."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Mark = Literal[".", ","]

MISSING = ("", "?", "na", "n/a", "nan", "null", "#n/a", "<na>")
_LONGEST = 100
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


def is_doubtful(cell: str) -> bool:
    """Whether a cell has one value with a decimal point and another with a decimal comma."""
    point, comma = number(cell, "."), number(cell, ",")
    return point is not None and comma is not None and point != comma and not math.isnan(point)


def is_number(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    return (cell.isdecimal() and cell.isascii()) or not math.isnan(value_of(cell))


def value_of(cell: str) -> float:
    """A cell's value under the first decimal mark that fits, or NaN."""
    value = number(cell, ".")
    value = number(cell, ",") if value is None else value
    return math.nan if value is None else value


def decimal_marks(cells: Iterable[str]) -> set[Mark]:
    """The marks that some cell can only be read with: ``0,5`` shows a comma, but ``1,234`` shows nothing."""
    marks: set[Mark] = set()
    for cell in cells:
        point, comma = (number(cell, decimal) is not None for decimal in ".,")
        if point != comma:
            marks.add("." if point else ",")
    return marks
