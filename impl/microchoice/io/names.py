"""Columns whose cells name something, such as a row's group. They are text, so that no digit is lost."""

import contextlib
import re
import unicodedata
from collections.abc import Collection, Iterable

import numpy as np

from microchoice.data.groups import Groups, as_groups
from microchoice.data.identifiers import as_ids, named_like_ids
from microchoice.data.matrix import dense_column, is_sparse
from microchoice.data.spelling import missing_classes, two_codes
from microchoice.data.table import Ids, Words
from microchoice.errors import InputError, listing
from microchoice.io.cells import Column
from microchoice.io.numerals import is_missing
from microchoice.io.sheet import Sheet

_ROUNDED = re.compile(r"\d[.,]\d+e\+(?:1[1-9]|[2-9]\d)", re.IGNORECASE)  # As a spreadsheet shows 12 digits.
_SAMPLE_ROWS = 2000


def read_groups(sheet: Sheet, place: int, *, as_written: bool) -> Groups:
    """IDs that have lost digits are refused, unless ``as_written``."""
    name = sheet.names[place]
    ids = read_names(sheet, place, "group", literal=as_written)
    distinct = [word for word in ids.distinct if word is not None]
    if not as_written and (rounded := next(filter(_ROUNDED.fullmatch, distinct), None)):
        raise InputError(
            f"the group {rounded!r} on {first_place(sheet, ids, rounded)} is a long number that has been rounded, "
            f"so different groups may look alike; save column {name!r} as text, or pass --text {name!r} if no "
            "digit is lost"
        )
    return as_groups(ids, len(ids), name)


def left_out_ids(sheet: Sheet, places: Iterable[int]) -> dict[str, Ids]:
    """Those among these columns that are named like an ID."""
    place_of = {sheet.names[place]: place for place in places if place not in sheet.unreadable}
    ids = {}
    for name in named_like_ids(place_of):
        with contextlib.suppress(InputError):  # A column that is left out need not be readable.
            ids[name] = as_ids(name, _tidied(sheet, place_of[name]))
    return ids


def read_names(
    sheet: Sheet, place: int, noun: str, *, known: Collection[str] = (), literal: bool = False
) -> Words:
    """A cell for each row, without its padding. A word such as NA is missing, unless ``known`` or ``literal``."""
    name = sheet.names[place]
    if place in sheet.unreadable:
        raise InputError(sheet.unreadable[place])
    words = _tidied(sheet, place, known, literal=literal)
    if absent := words.count(None):
        row = int((words.codes == words.distinct.index(None)).argmax())
        cell = next(iter(_written(sheet, place, slice(row, row + 1)))) or ""
        raise InputError(
            f"the {noun}, in column {name!r}, is missing on {sheet.where(row)} "
            f"({absent:,} in all); every row needs one{way_to_keep(cell.strip(), name)}"
        )
    return words


def way_to_keep(cell: str, name: str) -> str:
    """How a refusal of a missing cell ends. NA may be North America."""
    return f". If {cell!r} is a real name, pass --text {name!r}" if cell and is_missing(cell) else ""


def refuse_two_codes(
    sheet: Sheet, numerals: Iterable[tuple[str, object]], name: str, *, certified: bool
) -> None:
    """To make one class of two would count wrong answers as right. Of a ``certified`` file that is only noted."""
    if not (pair := two_codes(numerals)):
        return
    cause = f"the classes {pair[0]!r} and {pair[1]!r} are one number, but may be two codes"
    if not certified:
        raise InputError(
            f"{cause}; write them in one way, or pass --text {name!r} if they are different classes"
        )
    sheet.notes.append(f"The count is doubtful: {cause}, and the certificate took them for one.")


def refuse_shown_apart(sheet: Sheet, place: int, *, certified: bool) -> None:
    if not (pair := sheet.shown_apart.get(place)):
        return
    shown = f"column {sheet.names[place]!r} shows {pair[0]} and {pair[1]}"
    cause = f"{shown}, which may be two codes, but stores one number"
    if not certified:
        raise InputError(
            f"{cause}; give its cells one format, or store them as text if they are different classes"
        )
    sheet.notes.append(f"The count is doubtful: {cause}.")


def note_marks(sheet: Sheet, certified: Iterable[object]) -> None:
    if marks := missing_classes([label for label in certified if isinstance(label, str)]):
        sheet.notes.append(
            f"The count is doubtful if {listing(marks)}, counted as a class, marks a missing value."
        )


def sampled(sheet: Sheet, place: int) -> list[str]:
    """A column's cells in some evenly spaced rows, for a quick look at a long file. A missing one is empty."""
    rows = slice(None, None, max(sheet.block.shape[0] // _SAMPLE_ROWS, 1))
    return [(cell or "").strip() for cell in _written(sheet, place, rows)]


def first_place(sheet: Sheet, words: Words, word: str | None) -> str:
    return sheet.where(int((words.codes == words.distinct.index(word)).argmax()))


def _tidied(sheet: Sheet, place: int, known: Collection[str] = (), *, literal: bool = False) -> Words:
    spelled = {word.strip(): word for word in known} | {word: word for word in known}
    literal = literal or place in sheet.declared_text

    def tidied(cell: str | None) -> str | None:
        if cell is None:
            return None
        if (word := cell if cell in spelled else cell.strip()) in spelled:
            return spelled[word]
        return None if not word or (is_missing(word) and not literal) else unicodedata.normalize("NFC", word)

    return _written(sheet, place).respelled(tidied)


def _written(sheet: Sheet, place: int, rows: slice = slice(None)) -> Words:
    cells = sheet.cells.get(place, sheet.long_numbers.get(place))
    if isinstance(cells, Words):
        return Words(cells.distinct, cells.codes[rows])
    if cells is not None:
        column = Column(cells[rows])
        return Words(tuple(column.spellings), column.codes)
    block, at = sheet.block, place - sum(other < place for other in sheet.cells)
    values, codes = np.unique(
        dense_column(block, at)[rows] if is_sparse(block) else block[rows, at], return_inverse=True
    )
    return Words(tuple(map(_numeral, values.tolist())), codes)


def _numeral(value: float) -> str | None:
    """A float too large to tell whole numbers apart keeps its exponent, which shows that it is rounded."""
    if isinstance(value, float) and abs(value) >= 2**53:
        return f"{value:.16e}"
    return None if value != value else repr(value).removesuffix(".0")
