"""CSV, TSV and their kin."""

import contextlib
import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator

from microchoice.data.readers.grid import Row, sheet_from_rows
from microchoice.data.readers.numerals import is_missing, is_number
from microchoice.data.readers.sheet import Hints, Sheet
from microchoice.errors import InputError

# Where two fit equally well, the earlier is the less likely to occur inside a cell.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SAMPLE_ROWS, _SAMPLE_CHARACTERS, _SAMPLE_CELLS = 200, 2**22, 200
_NONE = "\ufeff"  # The separator of a single column: decoding has removed it from the text.


def read_delimited(text: str, encoding: str, hints: Hints) -> Sheet:
    limit = csv.field_size_limit(2**31 - 1)
    try:
        if declared := re.match(r'"?sep=([^\n"])"?\n', text):  # A line that Excel writes and reads.
            separator, text = declared[1], "\n" + text[declared.end() :]
        else:
            separator = _separator(text, hints)
        rows = list(_rows(text, separator))
    finally:
        csv.field_size_limit(limit)
    layout = "one column" if separator == _NONE else f"separated by {_SEPARATORS.get(separator, separator)}"
    return sheet_from_rows(rows, hints, f"{encoding} text, {layout}")


def _separator(text: str, hints: Hints) -> str:
    start = text[: text.find("\n", _SAMPLE_CHARACTERS) + 1 or None]
    lines = list(itertools.islice(filter(str.strip, io.StringIO(start)), _SAMPLE_ROWS))
    if (expected := hints.expected) and len(expected.names) == 1:
        cells = {line.strip() for line in lines}
        known = {*expected.names, *expected.levels.get(expected.names[0], ())}
        if cells & known or (hints.decimal == "," and all(is_number(c) or is_missing(c) for c in cells)):
            return _NONE
    return max(_SEPARATORS, key=lambda candidate: _fit(lines, candidate))


def _fit(lines: list[str], separator: str) -> tuple[float, ...]:
    """How well a separator splits these lines, by four tests in order of weight.

    The later rows, which are no titles, agree on a width above 1; no cell looks like numbers left joined;
    all the rows agree; and many cells are numbers.
    """
    rows: list[list[str]] = []
    with contextlib.suppress(InputError):  # The sample may end inside quotes.
        rows.extend(cells for _, cells in _rows("".join(lines), separator))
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
        sum(map(is_number, last)) / len(last),
    )


def _joins_numbers(cell: str) -> bool:
    return not is_number(cell) and any(map(is_number, re.split(r"[\t;|,]", cell, maxsplit=_SAMPLE_CELLS)))


def _rows(text: str, separator: str) -> Iterator[Row]:
    if separator == " ":
        text = "\n".join(line.strip(" ") for line in text.replace("\t", " ").split("\n"))
    elif '" ' in text:  # Padding after a closing quote.
        text = re.sub(rf'(?<![^{re.escape(separator)}\n]) *+("(?:[^"]++|"")*+") *', r"\1", text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and any(_holds_rows(cell, separator, len(cells)) for cell in cells):
                raise csv.Error("a quoted cell runs on over whole rows")
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} has a stray or unclosed quote ({error})") from error


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Two stray quotes in one column would swallow the rows between them."""
    return "\n" in cell and cell.count(separator) == cell.count("\n") * (width - 1)
