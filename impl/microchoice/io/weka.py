"""Weka's ARFF format, dense and sparse."""

import csv
import re
from collections import defaultdict
from typing import Any

import arff
import numpy as np
import scipy.sparse

from microchoice.data.table import SparseWords, Words
from microchoice.errors import InputError
from microchoice.io.sheet import Sheet, first_gap

_QUOTED = r"""'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*\""""
_VALUE = rf"""{_QUOTED}|[^\s,'"{{}}]+(?![^\s,'"{{}}])"""
_TOKEN = re.compile(rf"{_QUOTED}|[,%]")
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_VALUE})\s*(?:(numeric|real|integer)\b.*|(?:string|date)\b.*"
    rf"|\{{\s*((?:{_VALUE})(?:(?:\s*,\s*(?:{_VALUE}))+|(?:\s+(?:{_VALUE}))*))\s*(?:,\s*)?\}})",
    re.IGNORECASE,
)
_SPACED = re.compile(rf"(?:{_VALUE})(?:\s+(?:{_VALUE}))+\s*,?")
_WEIGHT = re.compile(r"[\s,}]\{\s*[\d.eE+-]+\s*\}[\s,]*$")

_Kind = str | list[str | None]
"""The name of an attribute's type, or its nominal values."""


def is_arff(text: str) -> bool:
    first = re.search(r"^[ \t]*([^%\s].*)", text, re.MULTILINE)
    return first is not None and first[1].lower().startswith("@relation")


def read_arff(text: str) -> Sheet:
    lines_written = text.split("\n")
    names, lines, row_lines = _plain_lines(lines_written)
    if not row_lines:
        raise InputError("the file has no rows")
    sparse = {number for number in row_lines if lines[number - 1].startswith("{")}
    kinds, rows = _parsed(lines, sparse, arff.DENSE)
    numeric = [place for place, kind in enumerate(kinds) if kind == "NUMERIC"]
    cells: dict[int, Any]
    if sparse:
        dense_rows = (dict(enumerate(row)) for row in rows)
        sparse_rows = iter(_parsed(lines, set(row_lines) - sparse, arff.LOD)[1])
        rows = [next(sparse_rows if number in sparse else dense_rows) for number in row_lines]
        block, cells = _sparse_block(rows, numeric), _sparse_words(rows, kinds)
    else:
        block = np.array([[row[place] for place in numeric] for row in rows], dtype=np.float64)
        cells = {
            place: [_word(row[place], kind) for row in rows]
            for place, kind in enumerate(kinds)
            if kind != "NUMERIC"
        }
    notes = [f"Format: {'sparse' if sparse else 'dense'} ARFF."]
    gap = first_gap(lines_written, row_lines)
    return Sheet(tuple(names), True, block, cells, notes, frozenset(cells), row_lines, gap=gap)


def _parsed(lines: list[str], skipped: set[int], form: int) -> tuple[list[_Kind], list[Any]]:
    """The attributes' kinds, and the rows on all lines but the ``skipped``. The parser takes one form at a time."""
    kept = ["" if number in skipped else line for number, line in enumerate(lines, start=1)]
    try:
        parsed = arff.load(kept, return_type=form, encode_nominal=True)
    except (arff.ArffException, csv.Error, ValueError, IndexError, AttributeError, TypeError) as error:
        reason = _reason(error)  # The error is not chained, since it may fail to print.
    else:
        return [kind for _, kind in parsed["attributes"]], parsed["data"]
    raise InputError(f"this ARFF is malformed or cut off: {reason}")


def _plain_lines(written: list[str]) -> tuple[list[str], list[str], list[int]]:
    """The columns' names, the lines in the form that the parser reads rightly, and which lines are rows.

    It knows no dates and no comment after a value, cuts 1.5 down to 1 in an integer column, mistakes some
    quoted names, and takes exponential time over a malformed list of values.
    """
    names: list[str] = []
    lines, row_lines, in_data = [], [], False
    per_cent_until = 0  # The count of columns, up to the last whose values may hold a per cent sign.
    for number, whole in enumerate(written, start=1):
        line = _before_comment(whole, per_cent_until if in_data else len(whole)).strip()
        if line and in_data:
            row_lines.append(number)
            line = _plain_row(line, number, len(names))
        elif line.lower().startswith("@relation"):
            line = "@relation data"
        elif line.partition("%")[0].lower() == "@data":
            line, in_data = "@data", True
        elif attribute := _ATTRIBUTE.fullmatch(line):
            name, numeric, values = attribute.groups()
            names.append(re.sub(r"\\(.)", r"\1", name[1:-1] if name[0] in "'\"" else name).strip())
            kind = "{" + ",".join(re.findall(_VALUE, values)) + "}" if values else "string"
            if not numeric and (not values or "%" in values):
                per_cent_until = len(names)
            line = f"@attribute a{number} {'numeric' if numeric else kind}"
        elif line:
            raise InputError(f"this ARFF is malformed or cut off: line {number} is {line[:60]!r}")
        lines.append(line)
    return names, lines, row_lines


def _before_comment(line: str, per_cent_until: int) -> str:
    """A per cent sign outside quotes starts a comment, unless it is joined to a value that may hold one."""
    commas = 0
    for token in _TOKEN.finditer(line) if "%" in line else ():
        commas += token[0] == ","
        before = line[token.start() - 1 : token.start()].strip()
        if token[0] == "%" and (before in ("", "}") or commas >= per_cent_until):
            return line[: token.start()]
    return line


def _plain_row(line: str, number: int, width: int) -> str:
    """A row with commas between its values, and none after them. Weka also takes tabs and spaces."""
    if "{" in line and _WEIGHT.search(line):
        raise InputError(
            f"line {number} ends in an instance weight, but the bound counts every row once; "
            "remove the instance weights if the rows are an ordinary sample"
        )
    if line.startswith("{"):
        return re.sub(r"(?:,\s*)?\}\s*,?$", "}", line)
    if _SPACED.fullmatch(line):
        return ",".join(re.findall(_VALUE, line))
    one_too_many = line.endswith(",") and line != "," and re.sub(_QUOTED, "", line).count(",") == width
    return line[:-1].rstrip() if one_too_many else line


def _reason(error: Exception) -> str:
    try:
        return str(error)
    except (TypeError, ValueError):  # The parser's own message fails on a line with a per cent sign.
        return f"{type(error).__name__} at line {getattr(error, 'line', '?')}"


def _word(value: Any, kind: _Kind) -> str | None:
    word = kind[value] if isinstance(kind, list) and value is not None else value
    return None if word is None else str(word)


def _sparse_words(rows: list[dict[int, Any]], kinds: list[_Kind]) -> dict[int, SparseWords]:
    """The text columns. What a row leaves out is 0, which is a nominal column's first value."""
    written: defaultdict[int, list[int]] = defaultdict(list)
    for i, row in enumerate(rows):
        for place in row:
            written[place].append(i)
    return {
        place: SparseWords(
            len(rows),
            _word(0, kind),
            np.array(written[place], dtype=np.int32),
            Words.of(_word(rows[i][place], kind) for i in written[place]),
        )
        for place, kind in enumerate(kinds)
        if kind != "NUMERIC"
    }


def _sparse_block(rows: list[dict[int, Any]], numeric: list[int]) -> Any:
    column = {place: i for i, place in enumerate(numeric)}
    entries = [
        (i, column[place], v) for i, row in enumerate(rows) for place, v in row.items() if place in column
    ]
    at_row, at_column, values = np.array(entries, dtype=np.float64).reshape(-1, 3).T
    places = (at_row.astype(np.int64), at_column.astype(np.int64))
    return scipy.sparse.csr_array((values, places), shape=(len(rows), len(numeric)))
