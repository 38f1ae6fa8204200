"""Cells as numbers: decimal points or commas, grouped thousands, per cent and currency signs."""

import math
import re
from collections.abc import Iterable

_MISSING = {"", "?", "na", "n/a", "nan", "null", "#n/a", "<na>"}
_SPACES = " \u00a0\u202f'’"
_CURRENCY = re.compile(r"^([+-]?)[$€£¥]\s*|\s?[$€£¥]$")


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+"
    number = rf"(?:{whole})(?:[{decimal}]\d{'*' if decimal == '.' else '+'})?|[{decimal}]\d+"
    return re.compile(rf"[+-]?(?:(?:{number})(?:e[+-]?\d+| ?%)?|inf|infinity)", re.ASCII | re.IGNORECASE)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", f",{_SPACES}"), ",": str.maketrans(",", ".", f".{_SPACES}")}


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def number(cell: str, decimal: str) -> float | None:
    """The value of a stripped cell, given its decimal mark: NaN if missing, and None if it is no number."""
    if is_missing(cell):
        return math.nan
    if not _PATTERNS[decimal].fullmatch(cell):
        cell = _CURRENCY.sub(r"\1", cell.replace("−", "-"), count=1)
        if not _PATTERNS[decimal].fullmatch(cell):
            return None
    return float(cell.translate(_TO_PLAIN[decimal]).replace("%", "e-2"))


def is_number(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    return (cell.isdecimal() and cell.isascii()) or not math.isnan(value_of(cell))


def value_of(cell: str) -> float:
    """A cell's value under the first decimal mark that fits, or NaN."""
    value = number(cell, ".")
    value = number(cell, ",") if value is None else value
    return math.nan if value is None else value


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some cell can only be read with: ``0,5`` shows a comma, but ``1,234`` shows nothing."""
    marks = set()
    for cell in cells:
        point, comma = (number(cell, decimal) is not None for decimal in ".,")
        if point != comma:
            marks.add("." if point else ",")
    return marks
