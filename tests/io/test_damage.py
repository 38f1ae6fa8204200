"""A fault of the system is not the file's."""

import errno
from unittest import mock

import pyarrow as pa
import pytest

from microchoice import InputError
from tests.io.common import npy, parquet, train, xlsx


def wrapped(cause):
    error = TypeError("expected a float")
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("library", "content"),
    [
        ("numpy.load", lambda: npy([[1, 0]])),
        ("pyarrow.parquet.ParquetFile", lambda: parquet({"x": [1], "y": [0]})),
        ("openpyxl.reader.excel.ExcelReader", lambda: xlsx([[1, 0]])),
    ],
)
@pytest.mark.parametrize(
    ("error", "raised"),
    [
        (MemoryError(), MemoryError),
        (pa.ArrowMemoryError("malloc failed"), MemoryError),
        (wrapped(MemoryError()), MemoryError),
        (OSError("Couldn't deserialize thrift: std::bad_alloc"), MemoryError),
        (OSError(errno.EIO, "Input/output error"), OSError),
        (OSError("Couldn't deserialize thrift: invalid data"), InputError),
    ],
)
def test_only_damage_is_reported_as_damage(library, content, error, raised):
    content = content()
    with mock.patch(library, side_effect=error), pytest.raises(raised):
        train(content)
