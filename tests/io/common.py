"""Reading bytes as a file, and writing rows in each format."""

import io
import math
from unittest import mock

import numpy as np
import pytest

from microchoice.data.encoding import describe
from microchoice.data.matrix import dense_column
from microchoice.io.read import read_for_classifier, read_training
from microchoice.io.sheet import Hints


def as_stdin(content):
    content = content.encode() if isinstance(content, str) else content
    return mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))


def train(content, **flags):
    with as_stdin(content):
        return read_training("-", **flags)


def apply(columns, content, classes=None, **flags):
    with as_stdin(content):
        return read_for_classifier("-", Hints(expected=columns, **flags), classes=classes)


def trained_on(content, **flags):
    return describe(train(content, **flags).table)


def rows_of(loaded):
    """The parsed rows, with None for a missing cell, and the label last if there is one."""
    table = loaded.table
    numeric = (dense_column(table.numbers, i).tolist() for i in range(table.numbers.shape[1]))
    columns = [
        table.words.get(name) or [None if math.isnan(value) else value for value in next(numeric)]
        for name in table.names
    ]
    labels = [] if loaded.labels is None else [loaded.labels.tolist()]
    return [list(row) for row in zip(*columns, *labels, strict=True)]


def delimited(rows, separator=","):
    return "".join(separator.join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows)


def xlsx(rows, prepare=lambda book: None):
    book, stream = pytest.importorskip("openpyxl").Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    prepare(book)
    book.save(stream)
    return stream.getvalue()


def parquet(columns):
    arrow, stream = pytest.importorskip("pyarrow"), io.BytesIO()
    pytest.importorskip("pyarrow.parquet").write_table(arrow.table(columns), stream)
    return stream.getvalue()


def npy(rows):
    stream = io.BytesIO()
    np.save(stream, np.array(rows))
    return stream.getvalue()


def arff(attributes, data):
    return "@relation r\n" + "".join(f"@attribute {line}\n" for line in attributes) + f"@data\n{data}"
