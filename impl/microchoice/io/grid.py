"""From rows of text cells, as CSV files and spreadsheets hold them, to named columns."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from microchoice.data.encoding import require_width
from microchoice.errors import InputError, listing
from microchoice.io.cells import Column, filled
from microchoice.io.header import has_header
from microchoice.io.numerals import is_missing, is_number
from microchoice.io.selection import layouts
from microchoice.io.sheet import Hints, Sheet, numbered_names

Row = tuple[int, list[str]]
"""A line number, and that line's stripped cells."""

_SAMPLE_ROWS, _FEW_ROWS = 2000, 50
_RULE, _UNDERLINE = re.compile(r"(?=.*---)[-+= ]+"), re.compile(r"(?=.*---)[-:| ]+")
_ROW_COUNT = re.compile(r"\((\d{1,12}) rows?(?: affected)?\)")


@dataclass(frozen=True)
class Grid:
    """The rows of the usual length as an Arrow table of strings, with their lines; the others; and empty lines."""

    table: Any
    lines: NDArray[np.intp]
    others: Sequence[Row]
    empty: NDArray[np.intp]


def usual_length(lengths: Sequence[int]) -> int:
    """Among the lengths of the rows that hold something."""
    if not lengths:
        raise InputError("the file has no rows")
    body = list(itertools.dropwhile(lambda length: length == 1, lengths))  # Titles may outnumber rows.
    counts = Counter(body if len(body) > 1 else lengths)
    return max(counts, key=lambda length: (counts[length], length))


def sheet_from_rows(rows: Sequence[Row], hints: Hints, description: str) -> Sheet:
    length = usual_length([len(cells) for _, cells in rows if any(cells)])
    usual = [row for row in rows if len(row[1]) == length]
    others = [row for row in rows if len(row[1]) not in (0, length)]
    empty = _lines(row for row in rows if not row[1])
    grid = Grid(_as_table([cells for _, cells in usual]), _lines(usual), others, empty)
    return sheet_from_grid(grid, hints, description)


def sheet_from_grid(grid: Grid, hints: Hints, description: str) -> Sheet:
    """Find the table among title lines, empty rows and empty margins."""
    if (plain := _without_underline(grid)) is None:
        return _sheet(grid, 0, hints, description)
    sheet = _sheet(plain, 1, hints, description)
    if len(sheet.lines) + 1 == hints.certified_rows:
        sheet = _sheet(grid, 0, hints, description)
        sheet.notes.append(
            f"The count is doubtful: the certificate took the dashes on line {grid.lines[1]} for a row."
        )
    return sheet


def _sheet(grid: Grid, underlines: int, hints: Hints, description: str) -> Sheet:
    grid, rules = _without_rules(grid)
    rules += underlines
    grid, stated = _without_row_count(grid)
    written = grid.table.num_columns
    others = [row for row in grid.others if any(row[1])]
    kept = _filled_rows(grid.table)
    if written == 1:  # Alone in its row, an empty cell is a missing value.
        kept = np.logical_or.accumulate(kept)
    table, lines = grid.table if kept.all() else grid.table.filter(kept), grid.lines[kept]
    last = max([lines[-1], *(line for line, _ in others[-1:])])
    skipped = [grid.empty, grid.lines[~kept], _lines(row for row in grid.others if not any(row[1]))]
    empty = int((np.concatenate(skipped) < last).sum())

    width = _width(table, others)
    require_width(width - 1)
    first = zip(*(column.to_pylist() for column in table[: 2 * _SAMPLE_ROWS].columns), strict=True)
    head = [(int(line), [cell.strip() for cell in cells]) for line, cells in zip(lines, first, strict=False)]
    head = sorted(head + [row for row in others if len(head) == len(lines) or row[0] < head[-1][0]])
    titles, rows, named = _split_titles(head, width, hints)

    notes = [f"Format: {description}; {f'header on line {rows[0][0]}' if named else 'no header'}."]
    if titles:
        shown = listing((" ".join(filter(None, cells))[:60] for _, cells in titles), most=3)
        notes.append(f"Title lines skipped: {len(titles)} ({shown}).")
    if rules:
        notes.append(f"Lines of dashes skipped: {rules:,}.")
    if empty:
        notes.append(f"Empty rows skipped: {empty:,}.")

    given = _rectangle(rows[:1], width)[0] if named else [""] * width
    table, lines = _body(table, lines, others, rows[0][0] + named, width)
    if not len(lines):
        raise InputError("the file has a header but no rows")
    if stated is not None:
        if stated != len(lines):
            raise InputError(f"the last line counts {stated:,} rows, but the table has {len(lines):,}")
        notes.append("The last line, which counts the rows, was skipped.")
    columns = list(zip(given, table.columns, range(width), strict=True))
    if named:
        columns = [column for column in columns if column[0] or filled(column[1]).any()]
    elif hints.expected and written in map(len, layouts(hints.expected).values()):
        # By position, an empty column counts.
        columns += [("", pa.repeat("", len(lines)), place) for place in range(width, written)]
    else:
        columns = list(itertools.dropwhile(lambda column: not filled(column[1]).any(), columns))
    if len(columns) < written:
        notes.append(f"Empty, unnamed columns skipped: {written - len(columns):,}.")
    if named and len(columns) > 1 and _is_index(columns[0][0], columns[0][1], hints):
        notes.append("The first column, an unnamed row index, was skipped.")
        del columns[0]

    given = [columns[0][0].removeprefix("# "), *(name for name, _, _ in columns[1:])]
    names = tuple(name or made_up for name, made_up in zip(given, numbered_names(len(given)), strict=True))
    cells = {place: column for place, (_, column, _) in enumerate(columns)}
    gaps = [line for line in np.concatenate(skipped).tolist() if rows[0][0] < line < lines[-1]]
    if not named:  # With no header to show where the rows begin, any line of full length may be one.
        gaps += grid.lines[:1][grid.lines[:1] < lines[0]].tolist()
    block, places = np.empty((len(lines), 0)), tuple(place for _, _, place in columns)
    return Sheet(names, named, block, cells, notes, lines=lines, gap=min(gaps, default=None), places=places)


def _without_underline(grid: Grid) -> Grid | None:
    """SQL shells draw dashes under the header. Further down, a full row of them is data."""
    table = grid.table
    second = (column[1].as_py() for column in table.itercolumns())
    if len(grid.lines) > 2 and table.num_columns > 1 and _UNDERLINE.fullmatch("|".join(second)):
        return replace(grid, table=pa.concat_tables([table[:1], table[2:]]), lines=np.delete(grid.lines, 1))
    return None


def _without_rules(grid: Grid) -> tuple[Grid, int]:
    """They may also draw lines around the table."""
    others = [row for row in grid.others if len(row[1]) > 1 or not _RULE.fullmatch("".join(row[1]))]
    return replace(grid, others=others), len(grid.others) - len(others)


def _without_row_count(grid: Grid) -> tuple[Grid, int | None]:
    """They may also end with a line such as ``(600 rows)``."""
    for line, cells in grid.others[-1:]:
        if line > grid.lines[-1] and (count := _ROW_COUNT.fullmatch("".join(cells))):
            return replace(grid, others=grid.others[:-1]), int(count[1])
    return grid, None


def _lines(rows: Iterable[Row]) -> NDArray[np.intp]:
    return np.array([line for line, _ in rows], dtype=np.intp)


def _as_table(rows: Sequence[Sequence[str]]) -> Any:
    columns = zip(*rows, strict=True)
    return pa.table({str(place): pa.array(cells, pa.string()) for place, cells in enumerate(columns)})


def _filled_rows(table: Any) -> NDArray[np.bool_]:
    rows = np.zeros(table.num_rows, dtype=bool)
    for column in table.itercolumns():
        rows |= filled(column)
        if rows.all():
            break
    return rows


def _width(table: Any, others: Sequence[Row]) -> int:
    """The usual number of cells, less those at the right that no row of that length or more fills."""
    longer = [cells for _, cells in others if len(cells) > table.num_columns]
    places = range(table.num_columns - 1, 0, -1)
    return 1 + next((i for i in places if filled(table[i]).any() or any(cells[i] for cells in longer)), 0)


def _body(
    table: Any, lines: NDArray[np.intp], others: Sequence[Row], start: int, width: int
) -> tuple[Any, NDArray[np.intp]]:
    """The rows from line ``start`` on, with those among them that differ only in empty cells at their end."""
    above = int(np.searchsorted(lines, start))
    table, lines = table.select(range(width))[above:], lines[above:]
    if not (others := [row for row in others if row[0] >= start]):
        return table, lines
    table = pa.concat_tables([table, _as_table(_rectangle(others, width))])
    lines = np.concatenate([lines, _lines(others)])
    return table.take(np.argsort(lines)), np.sort(lines)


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
    levels = hints.levels
    below |= {pair for _, cells in rows[:start] for pair in enumerate(cells) if pair[1] in levels}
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


def _is_index(name: str, cells: Any, hints: Hints) -> bool:
    """The row names that pandas and R write."""
    needed = hints.expected and hints.expected.named and (name or "column_1") in hints.expected.names
    if needed or name not in ("", "Unnamed: 0"):
        return False
    distinct = Column(cells).spellings
    return len(distinct) == len(cells) and _names_rows([(cell or "").strip() for cell in distinct])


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
