"""The libsvm format. A column is named after its index, so an index means one column in every file."""

import io
import itertools
import operator
import re
from typing import Literal

import numpy as np
import scipy.sparse

from microchoice.data.encoding import require_width
from microchoice.data.matrix import Matrix
from microchoice.data.table import Columns
from microchoice.errors import InputError, MismatchError
from microchoice.io.sheet import Hints, Sheet, first_gap
from microchoice.limits import MAX_COLUMNS

_Base = Literal[0, 1]

_NUMBER = r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|nan|inf)"
_LINE = re.compile(
    rf"(?:([^\s:,;]+)(?:\s+|$))?(qid:\d+(?:\s+|$))?((?:\d+:{_NUMBER}(?:\s+|$))*)",
    re.ASCII | re.IGNORECASE,
)
# Files with these are recognised in order to be refused.
_MORE_LABELS = re.compile(r"^(?:\d+,)+(?=\d+\s)")
_COST = re.compile(rf"(?<!\S)cost:{_NUMBER}(?:\s+|$)", re.IGNORECASE)


def is_libsvm(text: str) -> bool:
    """Whether most of the first lines are in this format, and one of those has an index:value pair."""
    first = _lines(text.split("\n", 200)[:200])
    lines = [_LINE.fullmatch(_COST.sub("", _MORE_LABELS.sub("", line))) for _, line in first]
    return any(line and line[3] for line in lines) and 2 * lines.count(None) <= len(lines)


def read_libsvm(text: str, hints: Hints) -> Sheet:
    lines = text.split("\n")
    numbers, labels, pairs = [], [], []
    notes = ["Format: libsvm; each column is named after its index."]
    for number, line in _lines(lines):
        if not (parts := _LINE.fullmatch(line)):
            if _COST.search(line):
                raise InputError(
                    f"line {number} of this libsvm file has a cost, but the bound counts every row once; "
                    "remove each cost:… if the rows are an ordinary sample"
                )
            raise InputError(f"line {number} is not a label and index:value pairs: {line[:60]!r}")
        if parts[2] and len(notes) == 1:
            notes.append("The query numbers (qid) were skipped.")
        numbers.append(number)
        labels.append(parts[1] or "")
        pairs.append(parts[3])
    if not any(labels) and not hints.expected:
        raise InputError("the rows have no labels: in libsvm, each line begins with one")
    if not any(labels) and (blank := [i for i in range(1, numbers[-1]) if not lines[i - 1].strip()]):
        raise InputError(f"line {blank[0]} is empty; remove it, or write 1:0 if it is a row of zeros")

    block = _matrix(pairs, numbers)
    first, names = _columns(0 if 0 in block.indices else 1, block.shape[1], hints.expected)
    block.resize((len(labels), first + len(names)))
    cells = {}
    if any(labels):
        label = hints.expected.origin.label if hints.expected and hints.expected.origin else "label"
        cells[len(names)] = labels
        names += ("(label)" if label in names else label,)
    gap = first_gap(lines, numbers)
    return Sheet(names, True, block[:, first:], {**cells}, notes, lines=numbers, index_base=first, gap=gap)


def _lines(lines: list[str]) -> list[tuple[int, str]]:
    """The lines that hold something besides a comment, with their numbers."""
    stripped = (line.partition("#")[0].strip() for line in lines)
    return [(number, line) for number, line in enumerate(stripped, start=1) if line]


def _matrix(pairs: list[str], numbers: list[int]) -> Matrix:
    from sklearn.datasets import load_svmlight_file

    content = io.BytesIO("".join(f"0 {line}\n" for line in pairs).encode())
    try:
        return scipy.sparse.csr_array(load_svmlight_file(content, zero_based=True)[0])
    except (ValueError, OverflowError) as error:
        wrong = next((number for number, line in zip(numbers, pairs, strict=True) if not _rise(line)), "?")
        raise InputError(
            f"the indices on line {wrong} must rise, with none repeated and none above {MAX_COLUMNS:,}"
        ) from error


def _rise(pairs: str) -> bool:
    indices = [float(pair.partition(":")[0]) for pair in pairs.split()]
    return max(indices, default=0) <= MAX_COLUMNS and bool((np.diff(indices) > 0).all())


def _columns(first: _Base, end: int, expected: Columns | None) -> tuple[_Base, tuple[str, ...]]:
    """The first column's index, and the columns' names. A sparse file need not mention every column."""
    known: tuple[str, ...] = ()
    if expected:
        known = expected.origin.header[:-1] if expected.origin else expected.names
        base: _Base = 1 if known[0] == "1" else 0  # Format 1 has the names alone to show it.
        if expected.reading and expected.reading.index_base not in (None, base):
            raise MismatchError(f"the certificate's index base does not fit its first column, {known[0]!r}")
        if not expected.named or any(map(operator.ne, known, map(repr, itertools.count(base)))):
            return _first_index(first, end, len(expected.names)), expected.names
        _require_base(base, first, end, len(known))
        first = base
    require_width(end - first)
    return first, known + tuple(map(repr, range(first + len(known), end)))


def _require_base(base: _Base, first: _Base, end: int, count: int) -> None:
    """Refuse a file whose indices, from ``first`` to below ``end``, show another base than training had."""
    if first < base:
        raise MismatchError(
            "this file counts its indices from 0, but the training file counted from 1; add 1 to every index"
        )
    if first > base and end == count + 1:
        raise MismatchError(
            f"this file seems to count its indices from 1, up to {count}, but the training file counted from 0; "
            "take 1 from every index, or add 0:0 to a line if it does count from 0"
        )


def _first_index(first: _Base, end: int, count: int) -> _Base:
    """For a classifier from another format, the file must show whether it counts from 0 or from 1."""
    if end - first > count:
        raise MismatchError(
            f"the indices run from {first} to {end - 1}, but the classifier has {count} columns"
        )
    if first and end <= count:
        raise InputError(
            f"the indices could count from 0 or from 1; show which by adding 0:0 or {count}:0 to a line"
        )
    return first
