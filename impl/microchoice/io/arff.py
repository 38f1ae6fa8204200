"""Weka's ARFF format, dense and sparse, read by liac-arff."""

import csv
import re
from collections import defaultdict
from typing import Any

import arff
import numpy as np
import scipy

from microchoice.data.table import SparseWords, Words
from microchoice.errors import InputError
from microchoice.io.sheet import Sheet, first_gap

_QUOTED = r"""'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*\""""
_VALUE = rf"""(?:{_QUOTED}|[^\s,'"{{}}]+(?![^\s,'"{{}}]))"""
_SPACED = re.compile(rf"{_VALUE}(?:\s+{_VALUE})+")
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_VALUE})\s*(?:(numeric|real|integer)\b.*|(?:string|date)\b.*"
    rf"|\{{\s*({_VALUE}(?:\s*,\s*{_VALUE})*)[\s,]*\}})",
    re.IGNORECASE,
)


def is_arff(text: str) -> bool:
    first = re.search(r"^[ \t]*([^%\s].*)", text, re.MULTILINE)
    return first is not None and first[1].lower().startswith("@relation")


def read_arff(text: str) -> Sheet:
    written = text.split("\n")
    names, lines, row_lines = _prepared(written)
    if not row_lines:
        raise InputError("the file has no rows")
    is_sparse = all(lines[line - 1].startswith("{") for line in row_lines)
    unread = iter(lines)
    try:
        parsed = arff.load(unread, encode_nominal=True, return_type=arff.LOD if is_sparse else arff.DENSE)
    except (arff.ArffException, csv.Error, ValueError, IndexError, AttributeError, TypeError):
        raise _refusal(written, len(lines) - len(list(unread))) from None  # Its errors may fail to print.
    rows, kinds = parsed["data"], [kind for _, kind in parsed["attributes"]]

    def word(value: Any, place: int) -> str | None:
        return (
            None if value is None else kinds[place][value] if isinstance(kinds[place], list) else str(value)
        )

    numeric = [place for place, kind in enumerate(kinds) if kind == "NUMERIC"]
    texts = [place for place, kind in enumerate(kinds) if kind != "NUMERIC"]
    if is_sparse:  # What a row leaves out is 0, which is a nominal column's first value.
        having: defaultdict[int, list[int]] = defaultdict(list)
        for i, row in enumerate(rows):
            for place in row:
                having[place].append(i)
        entries = [(i, column, rows[i][place]) for column, place in enumerate(numeric) for i in having[place]]
        *at, values = np.array(entries, dtype=np.float64).reshape(-1, 3).T
        block = scipy.sparse.csr_array((values, np.array(at, np.int64)), shape=(len(rows), len(numeric)))
        cells: dict[int, Words] = {}
        for place in texts:
            given = Words.of(word(rows[i][place], place) for i in having[place])
            cells[place] = SparseWords(len(rows), word(0, place), np.array(having[place], np.int32), given)
    else:
        block = np.array([[row[place] for place in numeric] for row in rows], dtype=np.float64)
        cells = {place: Words.of(word(row[place], place) for row in rows) for place in texts}
    notes = [f"Format: {'sparse' if is_sparse else 'dense'} ARFF."]
    return Sheet(
        names, True, block, cells, notes, frozenset(cells), row_lines, gap=first_gap(written, row_lines)
    )


def _prepared(written: list[str]) -> tuple[tuple[str, ...], list[str], list[int]]:
    """The columns' names, the lines in the form that the library reads rightly, and which lines are rows.

    It knows no dates, no tabs between values and no comment after one, cuts 1.5 down to 1 in an integer
    column, mistakes some quoted names, and takes exponential time over a malformed list of values.
    """
    names: list[str] = []
    lines, row_lines, in_data = [], [], False
    per_cent_until = 0  # The count of columns, up to the last whose values may hold a per cent sign.
    for number, whole in enumerate(written, start=1):
        line = _before_comment(whole, per_cent_until if in_data else len(whole)).strip()
        if line and in_data:
            row_lines.append(number)
            line = ",".join(re.findall(_VALUE, line)) if _SPACED.fullmatch(line) else line
        elif line.lower().startswith("@relation"):
            line = "@relation data"
        elif line.partition("%")[0].lower() == "@data":
            in_data = True
        elif attribute := _ATTRIBUTE.fullmatch(line):
            name, numeric, values = attribute.groups()
            names.append(re.sub(r"\\(.)", r"\1", name[1:-1] if name[0] in "'\"" else name).strip())
            kind = "{" + ",".join(re.findall(_VALUE, values)) + "}" if values else "string"
            if not numeric and (not values or "%" in values):
                per_cent_until = len(names)
            line = f"@attribute a{number} {'numeric' if numeric else kind}"
        elif line:
            raise _refusal(written, number)
        lines.append(line)
    return tuple(names), lines, row_lines


def _before_comment(line: str, per_cent_until: int) -> str:
    """A per cent sign outside quotes starts a comment, unless it is joined to a value that may hold one."""
    commas = 0
    for token in re.finditer(rf"{_QUOTED}|[,%]", line) if "%" in line else ():
        commas += token[0] == ","
        before = line[token.start() - 1 : token.start()].strip()
        if token[0] == "%" and (before in ("", "}") or commas >= per_cent_until):
            return line[: token.start()]
    return line


def _refusal(lines: list[str], number: int) -> InputError:
    return InputError(
        f"line {number} of this ARFF file cannot be read: {lines[number - 1].strip()[:60]!r}. A row must have one "
        "value of its type for each attribute, and no instance weight; correct the "
        "line, or save the table as CSV"
    )
