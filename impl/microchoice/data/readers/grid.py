"""From rows of text cells, as CSV files and spreadsheets hold them, to named columns."""

import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from microchoice.data.encoding import require_width
from microchoice.data.readers.header import has_header
from microchoice.data.readers.numerals import is_missing, is_number
from microchoice.data.readers.selection import layouts
from microchoice.data.readers.sheet import Hints, Sheet, numbered_names
from microchoice.errors import InputError, listing

Row = tuple[int, list[str]]
"""A line number, and that line's stripped cells."""

_SAMPLE_ROWS, _FEW_ROWS = 2000, 50


def sheet_from_rows(all_rows: Sequence[Row], hints: Hints, description: str) -> Sheet:
    """Find the table among title lines, empty rows and empty margins."""
    rows = [row for row in all_rows if any(row[1])]
    if not rows:
        raise InputError("the file has no rows")
    written, width = _widths(rows)
    require_width(width - 1)
    if written == 1:  # Alone in its row, an empty cell is a missing value.
        rows = [row for row in all_rows if row[1] and row[0] >= rows[0][0]]
    empty = sum(line <= rows[-1][0] for line, _ in all_rows) - len(rows)
    titles, rows, named = _split_titles(rows, width, hints)

    notes = [f"Format: {description}; {f'header on line {rows[0][0]}' if named else 'no header'}."]
    if titles:
        shown = listing((" ".join(filter(None, cells))[:60] for _, cells in titles), most=3)
        notes.append(f"Title lines skipped: {len(titles)} ({shown}).")
    if empty:
        notes.append(f"Empty rows skipped: {empty:,}.")

    columns = list(zip(*_rectangle(rows, width), strict=True))
    if named:
        columns = [column for column in columns if any(column)]
    elif hints.expected and written in map(len, layouts(hints.expected).values()):
        columns += [("",) * len(rows)] * (written - width)  # By position, an empty column counts.
    else:
        columns = list(itertools.dropwhile(lambda column: not any(column), columns))
    if len(columns) < written:
        notes.append(f"Empty, unnamed columns skipped: {written - len(columns):,}.")
    if named and len(columns) > 1 and _is_index(columns[0], hints):
        notes.append("The first column, an unnamed row index, was skipped.")
        del columns[0]

    names = numbered_names(len(columns))
    if named:
        given = [columns[0][0].removeprefix("# "), *(column[0] for column in columns[1:])]
        names = tuple(name or made_up for name, made_up in zip(given, names, strict=True))
    lines = [line for line, _ in rows[named:]]
    if not lines:
        raise InputError("the file has a header but no rows")
    cells: dict[int, Sequence[str]] = {place: column[named:] for place, column in enumerate(columns)}
    return Sheet(names, named, np.empty((len(lines), 0)), cells, notes, lines=lines)


def _widths(rows: Sequence[Row]) -> tuple[int, int]:
    """The usual number of cells; and that, less those at the right that no such row fills."""
    body = list(itertools.dropwhile(lambda row: len(row[1]) == 1, rows))  # Titles may outnumber rows.
    lengths = Counter(len(cells) for _, cells in (body if len(body) > 1 else rows))
    usual = max(lengths, key=lambda length: (lengths[length], length))
    fitting = [cells for _, cells in rows if len(cells) >= usual]
    return usual, next((w for w in range(usual, 1, -1) if any(cells[w - 1] for cells in fitting)), 1)


def _split_titles(rows: list[Row], width: int, hints: Hints) -> tuple[list[Row], list[Row], bool]:
    """The title lines, the table's rows, and whether the first of those is a header."""

    def is_header(at: int) -> bool:
        return has_header(_rectangle(rows[at : at + _SAMPLE_ROWS], width), rows[at][0], hints)

    start = next((i for i, (_, cells) in enumerate(rows) if _starts_table(cells, width)), 0)
    if start and hints.header is not False and _lacks_index_name(rows[start - 1][1], rows[start:], width):
        line, cells = rows[start - 1]
        return rows[: start - 1], [(line, ["", *cells]), *rows[start:]], True

    named = is_header(start)
    below = (
        {pair for _, cells in rows[start:][:_SAMPLE_ROWS] for pair in enumerate(cells)} if start else set()
    )
    first = next((i for i in range(start) if not _is_title(rows[i][1], width, named, below)), start)
    return rows[:first], rows[first:], named if first == start else is_header(first)


def _starts_table(cells: list[str], width: int) -> bool:
    filled = sum(map(bool, cells))
    return len(cells) >= width >= filled and (filled > width / 2 or filled > 2 or is_number(cells[0]))


def _is_title(cells: list[str], width: int, above_header: bool, below: set[tuple[int, str]]) -> bool:
    """A line above the table is a title only if it cannot be a row of data, or the table's header."""
    filled = [(place, cell) for place, cell in enumerate(cells) if cell]
    if all(is_number(cell) or is_missing(cell) for _, cell in filled):
        return False
    if above_header or filled[0][1].startswith("#"):
        return True
    return len(filled) == 1 and (len(cells) < width or filled[0] not in below)


def _lacks_index_name(names: list[str], rows: Sequence[Row], width: int) -> bool:
    """R's ``write.table`` gives its row names no cell in the header."""
    words = len(names) == width - 1 > 1 and all(names) and not any(map(is_number, names))
    if not words or names[0].startswith("#") or not any(map(is_number, rows[0][1])):
        return False
    index = [cells[0] for _, cells in rows]
    by_chance = len(index) < _FEW_ROWS and any(c.isdecimal() and c != str(i) for i, c in enumerate(index, 1))
    return _names_rows(index) and not by_chance


def _is_index(column: Sequence[str], hints: Hints) -> bool:
    """The row names that pandas and R write."""
    needed = hints.expected and hints.expected.named and (column[0] or "column_1") in hints.expected.names
    return column[0] in ("", "Unnamed: 0") and not needed and _names_rows(column[1:])


def _names_rows(cells: Sequence[str]) -> bool:
    distinct = len(set(cells)) == len(cells)
    return distinct and all(cell.isdecimal() or not (is_number(cell) or is_missing(cell)) for cell in cells)


def _rectangle(rows: Sequence[Row], width: int) -> list[list[str]]:
    for line, cells in rows:
        if len(cells) != width and (len(cells) < width or any(cells[width:])):
            raise InputError(
                f"line {line} has {len(cells)} cell{'s' * (len(cells) != 1)} "
                f"({listing((cell[:60] for cell in cells), most=3)}), but the table has {width}; "
                "is the line cut off, a note, or holding a separator outside quotes?"
            )
    return [cells[:width] for _, cells in rows]
