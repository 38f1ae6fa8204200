"""Weka's ARFF format, dense and sparse."""

import csv
import re
from collections.abc import Sequence
from typing import Any

import arff
import numpy as np
import scipy.sparse

from microchoice.data.readers.sheet import Sheet
from microchoice.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_VALUE = rf"""{_QUOTED}|[^\s,'"{{}}]++"""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%]|(?<=[^\s}}])%)*+")
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_VALUE})\s*(?:(numeric|real|integer)\b.*|(?:string|date)\b.*"
    rf"|\{{\s*((?:{_VALUE})(?:\s*,\s*(?:{_VALUE}))*+)\s*\}})",
    re.IGNORECASE,
)


def is_arff(text: str) -> bool:
    first = re.search(r"^[ \t]*([^%\s].*)", text, re.MULTILINE)
    return first is not None and first[1].lower().startswith("@relation")


def read_arff(text: str) -> Sheet:
    names, lines, row_lines = _plain_lines(text)
    sparse = all(lines[number - 1].startswith("{") for number in row_lines)
    try:
        parsed = arff.load(lines, return_type=arff.LOD if sparse else arff.DENSE, encode_nominal=True)
    except (arff.ArffException, csv.Error, ValueError, IndexError, AttributeError, TypeError) as error:
        raise InputError(f"this ARFF is malformed or cut off: {_reason(error)}") from error
    kinds, rows = [kind for _, kind in parsed["attributes"]], parsed["data"]
    if not rows:
        raise InputError("the file has no rows")

    # What a sparse row leaves out is 0, which is a nominal column's first value.
    cells: dict[int, Sequence[str]] = {
        place: [_word(row.get(place, 0) if sparse else row[place], kind) for row in rows]
        for place, kind in enumerate(kinds)
        if kind != "NUMERIC"
    }
    numeric = [place for place in range(len(kinds)) if place not in cells]
    if sparse:
        block = _sparse_block(rows, numeric)
    else:
        block = np.array([[row[place] for place in numeric] for row in rows], dtype=np.float64)
    notes = [f"Format: {'sparse' if sparse else 'dense'} ARFF."]
    return Sheet(tuple(names), True, block, cells, notes, frozenset(cells), row_lines)


def _plain_lines(text: str) -> tuple[list[str], list[str], list[int]]:
    """The columns' names, the lines in the form that the parser reads rightly, and which lines are rows.

    It knows no dates and no comment after a value, cuts 1.5 down to 1 in an integer column, mistakes some
    quoted names, and takes exponential time over a malformed list of values.
    """
    names, lines, row_lines, in_data = [], [], [], False
    for number, whole in enumerate(text.split("\n"), start=1):
        line = (found[0] if "%" in whole and (found := _BEFORE_COMMENT.match(whole)) else whole).strip()
        if line and in_data:
            row_lines.append(number)
        elif line.lower().startswith("@relation"):
            line = "@relation data"
        elif line.lower() == "@data":
            in_data = True
        elif attribute := _ATTRIBUTE.fullmatch(line):
            name, numeric, values = attribute.groups()
            names.append(re.sub(r"\\(.)", r"\1", name[1:-1] if name[0] in "'\"" else name).strip())
            kind = "{" + ",".join(re.findall(_VALUE, values)) + "}" if values else "string"
            line = f"@attribute a{number} {'numeric' if numeric else kind}"
        elif line:
            raise InputError(f"this ARFF is malformed or cut off: line {number} is {line[:60]!r}")
        lines.append(line)
    return names, lines, row_lines


def _reason(error: Exception) -> str:
    try:
        return str(error)
    except (TypeError, ValueError):  # The parser's own message fails on a line with a per cent sign.
        return f"{type(error).__name__} at line {getattr(error, 'line', '?')}"


def _word(value: Any, kind: str | list[str | None]) -> str:
    word = kind[value] if isinstance(kind, list) and value is not None else value
    return "" if word is None else str(word).strip()


def _sparse_block(rows: list[dict[int, Any]], numeric: list[int]) -> Any:
    column = {place: i for i, place in enumerate(numeric)}
    entries = [
        (i, column[place], v) for i, row in enumerate(rows) for place, v in row.items() if place in column
    ]
    at_row, at_column, values = np.array(entries, dtype=np.float64).reshape(-1, 3).T
    places = (at_row.astype(np.int64), at_column.astype(np.int64))
    return scipy.sparse.csr_array((values, places), shape=(len(rows), len(numeric)))
