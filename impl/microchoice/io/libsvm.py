"""The libsvm format. A column is named after its index, so an index means one column in every file."""

import io
import itertools
import operator
import re
from typing import Literal

import scipy

from microchoice.data.encoding import require_width
from microchoice.data.table import Columns, Words
from microchoice.errors import InputError, MismatchError
from microchoice.io.sheet import Hints, Sheet, first_gap
from microchoice.limits import MAX_COLUMNS

_Base = Literal[0, 1]

_NUMBER = r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|nan|inf)"
# A line with several labels or with a cost matches too, so that its file is refused, and not taken for a table.
_LINE = re.compile(
    rf"(?:((?:\d+,)+\d+|[^\s:,;]+)(?:\s+|$))?((?:(?:qid|cost|\d+):{_NUMBER}(?:\s+|$))*)",
    re.ASCII | re.IGNORECASE,
)


def is_libsvm(text: str) -> bool:
    """Whether most of the first lines are in this format, and one of those has an index:value pair."""
    lines = [_LINE.fullmatch(line) for line in _rows(text.split("\n", 200)[:200]).values()]
    return any(line and line[2] for line in lines) and 2 * lines.count(None) <= len(lines)


def read_libsvm(text: str, hints: Hints) -> Sheet:
    """scikit-learn reads the pairs. It would read the labels as floats, so they are kept from it."""
    from sklearn.datasets import load_svmlight_file

    lines, labels, pairs = text.split("\n"), [], {}
    for number, line in _rows(lines).items():
        if not (parts := _LINE.fullmatch(line)) or "," in line or "cost:" in line.lower():
            raise InputError(
                f"line {number} is not one label and index:value pairs, with no cost: {line[:60]!r}"
            )
        labels.append(parts[1])
        pairs[number] = parts[2]
    if not any(labels) and not hints.expected:
        raise InputError("the rows have no labels: in libsvm, each line begins with one")
    try:
        content = io.BytesIO("".join(f"0 {line}\n" for line in pairs.values()).encode())
        block = scipy.sparse.csr_array(load_svmlight_file(content, zero_based=True)[0])
    except (ValueError, OverflowError) as error:
        wrong = list(pairs)[content.getvalue().count(b"\n", 0, content.tell()) - 1]
        raise InputError(
            f"the indices on line {wrong} must rise, with none repeated and none above {MAX_COLUMNS:,}"
        ) from error

    first, names = _columns(0 if 0 in block.indices else 1, block.shape[1], hints.expected)
    block.resize((len(labels), first + len(names)))
    cells, numbers = {}, list(pairs)
    if any(labels):
        label = hints.expected.origin.label if hints.expected and hints.expected.origin else "label"
        cells[len(names)] = Words.of(labels)
        names += ("(label)" if label in names else label,)
    notes = ["Format: libsvm; each column is named after its index."]
    if any(line.startswith("qid") for line in pairs.values()):
        notes.append("The query numbers (qid) were skipped.")
    gap = first_gap(
        lines, numbers if cells else [1, *numbers]
    )  # With no label, an empty line is a row of zeros.
    return Sheet(names, True, block[:, first:], cells, notes, lines=numbers, index_base=first, gap=gap)


def _rows(lines: list[str]) -> dict[int, str]:
    """The lines that hold something besides a comment, by their numbers."""
    stripped = (line.partition("#")[0].strip() for line in lines)
    return {number: line for number, line in enumerate(stripped, start=1) if line}


def _columns(first: _Base, end: int, expected: Columns | None) -> tuple[_Base, tuple[str, ...]]:
    """The first column's index and the columns' names, for a file with indices from ``first`` to below ``end``.

    A sparse file need not mention every column, so it may not show whether it counts from 0 or from 1.
    """
    known: tuple[str, ...] = ()
    if expected:
        known = expected.origin.header[:-1] if expected.origin else expected.names
        base: _Base = 1 if known[0] == "1" else 0  # Format 1 has the names alone to show it.
        if expected.as_read.index_base not in (None, base):
            raise MismatchError(f"the certificate's index base does not fit its first column, {known[0]!r}")
        if not expected.named or any(map(operator.ne, known, map(repr, itertools.count(base)))):
            count = len(expected.names)  # The classifier is from another format.
            if end - first > count:
                raise MismatchError(
                    f"the indices run from {first} to {end - 1}, but the classifier has {count} columns"
                )
            if first and end <= count:
                raise InputError(
                    f"the indices could count from 0 or from 1; show which by adding 0:0 or {count}:0 to a line"
                )
            return first, expected.names
        if first < base or (first > base and end == len(known) + 1):
            cure = "add 1 to every index" if base else "take 1 from every index, or else add 0:0 to a line"
            raise MismatchError(
                f"this file seems to count its indices from {first}, but the training file counted from {base}; {cure}"
            )
        first = base
    require_width(end - first)
    return first, known + tuple(map(repr, range(first + len(known), end)))
