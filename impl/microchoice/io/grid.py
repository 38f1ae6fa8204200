"""Finding the table among rows of text cells: below titles, within empty margins, and beside a row index."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from microchoice.data.encoding import require_width
from microchoice.errors import InputError, listing
from microchoice.io.header import has_header
from microchoice.io.numerals import as_numpy, is_missing, is_number
from microchoice.io.selection import layouts
from microchoice.io.sheet import Hints, Sheet, as_words, numbered_names

Row = tuple[int, list[str]]
"""A line number, and that line's stripped cells."""

_SAMPLE_ROWS, _FEW_ROWS, _ROWS_IN_CACHE = 2000, 50, 2**16
_RULE, _UNDERLINE = re.compile(r"(?=.*---)[-+= ]+"), re.compile(r"(?=.*---)[-:| ]+")
_ROW_COUNT = re.compile(r"\((\d{1,12}) rows?(?: affected)?\)")


@dataclass(frozen=True)
class Grid:
    """The rows of the usual length as an Arrow table of strings, with their lines; the others; and empty lines."""

    table: Any
    lines: NDArray[np.intp]
    others: Sequence[Row]
    empty: NDArray[np.intp]

    @staticmethod
    def of(rows: dict[int, list[str]]) -> "Grid":
        """From rows of one length, by their lines. In a single column, an empty line is an empty cell."""
        if not any(map(any, rows.values())):
            raise InputError("the file has no rows")
        if len(rows[min(rows)]) == 1:
            rows = {line: rows.get(line, [""]) for line in range(min(rows), max(rows) + 1)}
        lines = np.array(list(rows), dtype=np.intp)
        return Grid(_as_table(list(rows.values())), lines, [], np.setdiff1d(np.arange(1, lines[-1]), lines))


def find_table(grid: Grid, hints: Hints, description: str) -> Sheet:
    """SQL shells draw dashes under the header, around the table, and may end with a line such as ``(600 rows)``."""
    others = [row for row in grid.others if len(row[1]) > 1 or not _RULE.fullmatch("".join(row[1]))]
    rules, table = len(grid.others) - len(others), grid.table
    stated = others and others[-1][0] > grid.lines[-1] and _ROW_COUNT.fullmatch("".join(others[-1][1]))
    grid = replace(grid, others=others[:-1] if stated else others)
    second = (column[1].as_py() for column in table.itercolumns())
    if len(grid.lines) > 2 and table.num_columns > 1 and _UNDERLINE.fullmatch("|".join(second)):
        plain = replace(grid, table=pa.concat_tables([table[:1], table[2:]]), lines=np.delete(grid.lines, 1))
        sheet, rules = _sheet(plain, hints, description), rules + 1
        if len(sheet.lines) + 1 == hints.certified_rows:
            sheet, rules = _sheet(grid, hints, description), rules - 1
            sheet.notes.append(
                f"The count is doubtful: the certificate took the dashes on line {grid.lines[1]} for a row."
            )
    else:
        sheet = _sheet(grid, hints, description)
    if rules:
        sheet.notes.append(f"Lines of dashes skipped: {rules:,}.")
    if stated:
        if int(stated[1]) != len(sheet.lines):
            raise InputError(
                f"the last line counts {int(stated[1]):,} rows, but the table has {len(sheet.lines):,}"
            )
        sheet.notes.append("The last line, which counts the rows, was skipped.")
    return sheet


def _sheet(grid: Grid, hints: Hints, description: str) -> Sheet:
    kept, others = _filled_rows(grid.table), [row for row in grid.others if any(row[1])]
    table, lines = (grid.table, grid.lines) if kept.all() else (grid.table.filter(kept), grid.lines[kept])
    empty = [
        *grid.empty.tolist(),
        *grid.lines[~kept].tolist(),
        *(at for at, row in grid.others if not any(row)),
    ]
    require_width((width := _width(table, others)) - 1)
    first = zip(*(column.to_pylist() for column in table[: 2 * _SAMPLE_ROWS].columns), strict=True)
    head = [(int(line), [cell.strip() for cell in cells]) for line, cells in zip(lines, first, strict=False)]
    head = sorted(head + [row for row in others if len(head) == len(lines) or row[0] < head[-1][0]])
    titles, rows, named = _split_titles(head, width, hints)
    start, header = rows[0][0], _rectangle(rows[:1], width)[0] if named else None
    table, lines = _body(table, lines, others, start + named, width)
    if not len(lines):
        raise InputError("the file has a header but no rows")

    notes = [f"Format: {description}; {f'header on line {start}' if named else 'no header'}."]
    if titles:
        shown = listing((" ".join(filter(None, cells))[:60] for _, cells in titles), most=3)
        notes.append(f"Title lines skipped: {len(titles)} ({shown}).")
    if empty := [line for line in empty if line < lines[-1]]:
        notes.append(f"Empty rows skipped: {len(empty):,}.")
    gaps = [line for line in empty if line > start]
    if (
        not named and grid.lines[0] < lines[0]
    ):  # With no header above the rows, any line of full length may be one.
        gaps.append(int(grid.lines[0]))

    columns, written = table.columns, grid.table.num_columns
    if header:
        places = [place for place in range(width) if header[place] or _has_cells(columns[place])]
    elif hints.expected and written in map(len, layouts(hints.expected).values()):
        places = list(range(written))  # By position, an empty column counts.
    else:
        places = list(itertools.dropwhile(lambda place: not _has_cells(columns[place]), range(width)))
    if len(places) < written:
        notes.append(f"Empty, unnamed columns skipped: {written - len(places):,}.")
    if header and len(places) > 1 and _is_index(header[places[0]], columns[places[0]], hints):
        notes.append("The first column, an unnamed row index, was skipped.")
        del places[0]
    names = numbered_names(len(places))
    if header:
        header[places[0]] = header[places[0]].removeprefix("# ")
        names = tuple(header[place] or made_up for place, made_up in zip(places, names, strict=True))
    cells = {
        i: table[place] if place < width else pa.repeat("", len(lines)) for i, place in enumerate(places)
    }
    block, gap = np.empty((len(lines), 0)), min(gaps, default=None)
    return Sheet(names, named, block, cells, notes, lines=lines, gap=gap, places=tuple(places))


def _as_table(rows: Sequence[Sequence[str]]) -> Any:
    columns = zip(*rows, strict=True)
    return pa.table({str(place): pa.array(cells, pa.string()) for place, cells in enumerate(columns)})


def _filled(strings: Any) -> NDArray[np.bool_]:
    """Which cells hold more than padding."""
    pieces = (strings[at : at + _ROWS_IN_CACHE] for at in range(0, len(strings) + 1, _ROWS_IN_CACHE))
    filled = (pc.and_not(pc.binary_length(each).cast(pa.bool_()), pc.utf8_is_space(each)) for each in pieces)
    return np.concatenate([as_numpy(each.cast(pa.uint8())) > 0 for each in filled])


def _has_cells(strings: Any) -> bool:
    return bool(_filled(strings[:_SAMPLE_ROWS]).any() or _filled(strings).any())


def _filled_rows(table: Any) -> NDArray[np.bool_]:
    """Alone in its row, an empty cell is a missing value."""
    rows = np.zeros(table.num_rows, dtype=bool)
    for column in table.itercolumns():
        rows |= _filled(column)
        if rows.all():
            break
    return np.logical_or.accumulate(rows) if table.num_columns == 1 else rows


def _width(table: Any, others: Sequence[Row]) -> int:
    """The usual number of cells, less those at the right that no row of that length or more fills."""
    longer = [cells for _, cells in others if len(cells) > table.num_columns]
    places = range(table.num_columns - 1, 0, -1)
    return 1 + next((i for i in places if _has_cells(table[i]) or any(cells[i] for cells in longer)), 0)


def _body(
    table: Any, lines: NDArray[np.intp], others: Sequence[Row], start: int, width: int
) -> tuple[Any, NDArray[np.intp]]:
    """The rows from line ``start`` on, with those among them that differ only in empty cells at their end."""
    above = int(np.searchsorted(lines, start))
    table, lines = table.select(range(width))[above:], lines[above:]
    if not (others := [row for row in others if row[0] >= start]):
        return table, lines
    table = pa.concat_tables([table, _as_table(_rectangle(others, width))])
    lines = np.concatenate([lines, [line for line, _ in others]])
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
    distinct = as_words(cells).distinct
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
