"""CSV, TSV and their kin: the first lines show the layout, and pyarrow parses the whole."""

import contextlib
import csv
import dataclasses
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from microchoice.data.encoding import require_width
from microchoice.data.matrix import Indices
from microchoice.errors import InputError
from microchoice.io.grid import Grid, Row, find_table
from microchoice.io.numerals import is_missing, is_number, number
from microchoice.io.sheet import Hints, Sheet
from microchoice.numerics.threads import ordered_map

# Where two fit equally well, the earlier is the less likely to occur inside a cell.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SAMPLE_ROWS, _SAMPLE_CHARACTERS, _SAMPLE_CELLS = 200, 2**22, 200
_NONE = "\x1f"  # Stands for the separator of a single column, and for one that is not ASCII.
_QUOTED = rb'"[^"]*(?:""[^"]*)*"(?!")'
_BLOCK = 2**20
_Spans = list[tuple[int, int]]


def first_lines(content: bytes) -> str:
    return content[: content.find(b"\n", _SAMPLE_CHARACTERS) + 1 or None].decode()


def read_delimited(content: bytes, encoding: str, hints: Hints) -> Sheet:
    """``content`` is UTF-8, with newlines for line ends."""
    limit, start = csv.field_size_limit(2**31 - 1), first_lines(content)
    try:
        if declared := re.match(r'"?sep=([^\n"])"?\n', start):  # A line that Excel writes and reads.
            separator, content = declared[1], b"\n" + content[len(declared[0].encode()) :]
        else:
            separator = _separator(start, hints)
        layout = (
            "one column" if separator == _NONE else f"separated by {_SEPARATORS.get(separator, separator)}"
        )
        if not separator.isascii():
            content, separator = content.replace(separator.encode(), _NONE.encode()), _NONE
        content = _unpadded(content, separator)
        spans, doubts = _cells_of_several_lines(content, separator)
        grid = _grid(content, separator, spans)
    finally:
        csv.field_size_limit(limit)
    sheet = find_table(grid, hints, f"{encoding} text, {layout}")
    return dataclasses.replace(sheet, separator=separator, notes=[*sheet.notes, *doubts])


def _separator(start: str, hints: Hints) -> str:
    lines = list(itertools.islice(filter(str.strip, io.StringIO(start)), _SAMPLE_ROWS))
    if (expected := hints.expected) and len(expected.names) == 1:
        cells = {line.strip() for line in lines}
        known = {*expected.names, *expected.levels.get(expected.names[0], ())}
        stored = expected.reading.decimal if expected.reading and not expected.levels else None
        if cells & known or (
            (hints.decimal or stored) == "," and all(is_number(c) or is_missing(c) for c in cells)
        ):
            return _NONE
        if stored == "." and any("," in c for c in cells) and all(number(c, ".") is not None for c in cells):
            raise InputError("a line such as 1,500 could be one number or two cells; add a header line")
    levels = hints.levels
    return max(_SEPARATORS, key=lambda candidate: _fit(lines, candidate, levels))


def _fit(lines: list[str], separator: str, levels: set[str | None]) -> tuple[float, ...]:
    """How well a separator splits these lines, by four tests in order of weight.

    The later rows, which are no titles, agree on a width above 1; no cell looks like numbers left joined;
    all the rows agree; and many cells are numbers or known levels.
    """
    rows: list[list[str]] = []
    with contextlib.suppress(csv.Error):  # The sample may end inside quotes.
        rows.extend(_rows(_unpadded("".join(lines).encode(), separator).decode(), separator))
    late = rows[-max(len(rows) // 2, 2) :]
    widths = Counter(len(cells) for cells in late if len(cells) > 1)
    if not widths:
        return (0.5 if separator == "," else 0.0,)  # A single column.
    width, agreeing = widths.most_common(1)[0]
    last = [cell for cells in late[-5:] for cell in cells[:_SAMPLE_CELLS]]
    return (
        agreeing / len(late),
        not any(map(_joins_numbers, last)),
        sum(len(cells) == width for cells in rows) / len(lines),
        sum(cell in levels or is_number(cell) for cell in last) / len(last),
    )


def _joins_numbers(cell: str) -> bool:
    return not is_number(cell) and any(map(is_number, re.split(r"[\t;|,]", cell, maxsplit=_SAMPLE_CELLS)))


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    """For the few lines that are looked at one by one."""
    for cells in csv.reader(io.StringIO(text), delimiter=separator, strict=True):
        yield [cell.strip() for cell in cells]


def _unpadded(content: bytes, separator: str) -> bytes:
    """Without the spaces that pyarrow would mistake: those in a run of separators, and those around quotes."""
    if separator == " ":
        content = re.sub(rb"(?m)^ +|(?<! ) +$", b"", content.replace(b"\t", b" "))
        return re.sub(rb"((?<![^ \n])%s)|( ) +" % _QUOTED, rb"\1\2", content)
    end = content.rfind(b'"') + 2  # Often only the header has quotes.
    if content.find(b'" ', 0, end) >= 0 or content.find(b' "', 0, end) >= 0:
        return re.sub(rb"(?<![^%s\n]) *(%s) *" % (re.escape(separator).encode(), _QUOTED), rb"\1", content)
    return content


def _grid(content: bytes, separator: str, spans: _Spans) -> Grid:
    """The file is cut between rows, into pieces that can be parsed side by side."""
    starts, lines, empty = _row_starts(content, spans)
    length = _usual_length(content, separator)
    require_width(length - 2)  # The label aside, and an empty cell after a last separator.
    names, has_quotes = [str(place) for place in range(length)], b'"' in content
    others: dict[int, Row] = {}

    def parse(rows: tuple[int, int]) -> Any:
        def set_aside(row: Any) -> str:
            place = rows[0] + row.number - 1
            others[place] = int(lines[place]), next(_rows(row.text, separator))
            return "skip"

        piece = pa.py_buffer(content)[starts[rows[0]] : starts[rows[1]]]
        return pyarrow.csv.read_csv(
            pa.BufferReader(piece),
            # On one thread, the rows that are set aside know their numbers.
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=min(len(piece), 2**31 - 1)
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=has_quotes, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )

    cuts = np.searchsorted(starts, np.arange(0, len(content), max(_BLOCK, 2**11 * length)))
    pieces = list(itertools.pairwise(sorted({*cuts.tolist(), len(lines)})))
    table = pa.concat_tables(ordered_map(parse, pieces, large=len(pieces) > 2))
    return Grid(table, np.delete(lines, list(others)) if others else lines, sorted(others.values()), empty)


def _usual_length(content: bytes, separator: str) -> int:
    """The commonest number of cells, in the first rows that hold something."""
    rows = csv.reader(map(bytes.decode, io.BytesIO(content)), delimiter=separator)
    lengths = list(
        itertools.islice((len(row) for row in rows if any(map(str.strip, row))), 10 * _SAMPLE_ROWS)
    )
    if not lengths:
        raise InputError("the file has no rows")
    body = list(itertools.dropwhile(lambda length: length == 1, lengths))  # Titles may outnumber rows.
    counts = Counter(body if len(body) > 1 else lengths)
    return max(counts, key=lambda length: (counts[length], length))


def _row_starts(content: bytes, spans: _Spans) -> tuple[Indices, Indices, Indices]:
    """The bytes at which rows start, and the file's end; the lines on which they do; and the empty lines."""
    data = np.frombuffer(content or b"\n", np.uint8)
    blocks = range(0, len(data), step := _BLOCK // 4)
    after_newlines = (np.flatnonzero(data[:-1][at : at + step] == ord("\n")) + at + 1 for at in blocks)
    starts = np.concatenate([[0], *after_newlines, [len(data)]])
    outside = np.ones(len(starts) - 1, dtype=bool)
    for start, end in spans:
        outside[np.searchsorted(starts, start, "right") : np.searchsorted(starts, end)] = False
    empty = data[starts[:-1]] == ord("\n")
    lines = np.flatnonzero(is_row := outside & ~empty)
    lines += 1
    starts = starts if is_row.all() else starts[np.append(is_row, True)]
    return starts, lines, np.flatnonzero(outside & empty) + 1


def _cells_of_several_lines(content: bytes, separator: str) -> tuple[_Spans, list[str]]:
    """Their spans, and a note of any doubt. Stray quotes are refused, since pyarrow would let them swallow rows."""
    if b'"' not in content:
        return [], []
    mark = separator.encode()
    inner = rb"[^%s\n]" % re.escape(mark)
    # The matcher keeps a record of each repeat, so it takes only so many at a time.
    ordinary = re.compile(rb'(?:[^"]+|(?<=%s)"|"[^"\n]*(?:""[^"\n]*)*"(?!%s)){1,1000}' % (inner, inner))
    quoted = re.compile(rb"%s(?!%s)" % (_QUOTED, inner))
    end = 0
    spans: _Spans = []
    doubtful: list[int] = []
    while (start := end) < len(content):
        if skipped := ordinary.match(content, start):
            end = skipped.end()
            continue
        if not (found := quoted.match(content, start)):
            raise _stray_quote(content, doubtful[0] if 2 * len(doubtful) > len(spans) else start)
        if _holds_rows(content, found, mark):
            doubtful.append(start)
        spans.append((start, end := found.end()))
    if not doubtful:
        return spans, []
    if 2 * len(doubtful) >= len(spans):  # In a column of prose, a few look like rows by chance.
        raise _stray_quote(content, doubtful[0])
    return spans, [
        f"Of {len(spans):,} quoted cells of several lines, {len(doubtful):,} could be rows between stray quotes, "
        f"first on line {_line(content, doubtful[0])}. Each is read as one cell."
    ]


def _stray_quote(content: bytes, start: int) -> InputError:
    return InputError(f"line {_line(content, start)} has a stray or unclosed quote")


def _line(content: bytes, place: int) -> int:
    return content.count(b"\n", 0, place) + 1


def _holds_rows(content: bytes, cell: re.Match[bytes], separator: bytes) -> bool:
    """Two stray quotes in one column would swallow the rows between them, and leave a row of the usual width."""
    before = content[content.rfind(b"\n", 0, cell.start()) + 1 : cell.start()]
    after = content[cell.end() : content.find(b"\n", cell.end()) + 1 or None]
    around = re.sub(_QUOTED, b"", before + b"_" + after).count(separator)
    return cell[0].count(separator) == cell[0].count(b"\n") * around
