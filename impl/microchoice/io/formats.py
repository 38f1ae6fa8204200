"""Telling a file's format from its content, and reading the formats whose library does all the work."""

import codecs
import contextlib
import io
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from microchoice.data.encoding import require_width
from microchoice.data.table import Words
from microchoice.errors import InputError
from microchoice.io.arff import is_arff, read_arff
from microchoice.io.content import (
    as_utf8,
    content_of,
    reporting_damage,
    require_size,
    size_on_disk,
    stream_of,
)
from microchoice.io.delimited import first_lines, read_delimited
from microchoice.io.libsvm import is_libsvm, read_libsvm
from microchoice.io.sheet import Hints, Sheet, numbered_names
from microchoice.io.workbook import read_xlsx
from microchoice.limits import MAX_FILE_BYTES

_NPY = b"\x93NUMPY"
_HEAD_ROWS, _TEXT = 2000, (pa.string(), pa.large_string())


def read_sheet(file: str, hints: Hints) -> Sheet:
    """The file's name plays no part in choosing the format."""
    stream: Any
    with stream_of(file) as stream:
        if size_on_disk(stream) and stream.peek().startswith(_NPY):
            return _read_npy(stream)
        content = content_of(stream, MAX_FILE_BYTES)
    if content.startswith(_NPY):
        return _read_npy(content)
    if content.startswith(b"PK\x03\x04"):
        return read_xlsx(content, hints)
    if content.startswith(b"PAR1") and (content.endswith(b"PAR1") or b"\0" in content):
        return _read_parquet(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or encrypted Excel file; save it as xlsx or CSV")

    content = as_utf8(content, encoding := hints.encoding or "utf-8")
    encoding = codecs.lookup(encoding).name
    if is_arff(start := first_lines(content)):
        sheet = read_arff(content.decode())
    elif is_libsvm(start):
        sheet = read_libsvm(content.decode(), hints)
    else:
        sheet = read_delimited(content, encoding, hints)
    return replace(sheet, encoding=encoding)


def breast_cancer() -> Sheet:
    """The Wisconsin diagnostic data of Wolberg, Street and Mangasarian, as scikit-learn bundles it."""
    from sklearn.datasets import load_breast_cancer

    bunch = load_breast_cancer()
    names, labels = bunch.feature_names.tolist(), bunch.target_names[bunch.target].tolist()
    return Sheet((*names, "diagnosis"), True, bunch.data, {len(names): Words.of(labels)}, [])


def _read_npy(source: Any) -> Sheet:
    with reporting_damage("npy file"):
        array = np.load(io.BytesIO(source)) if isinstance(source, bytes) else _mapped(source)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(
            f"an npy file must hold a matrix of numbers, not shape {array.shape} of {array.dtype}"
        )
    require_width(array.shape[1] - 1)
    return Sheet(numbered_names(array.shape[1]), False, array, {}, ["Format: npy."])


def _mapped(stream: Any) -> Any:
    """An npy file as a memory map. numpy's own ``mmap_mode`` takes only a name, and would open the file again."""
    npy: Any = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, by_columns, dtype = read_header(stream)
    if dtype.hasobject:
        raise ValueError("it holds Python objects")
    return np.memmap(stream, dtype, "r", stream.tell(), shape, "F" if by_columns else "C")


def _read_parquet(content: bytes) -> Sheet:
    """Its columns declare their types, and are believed."""
    numbers, cells, declared, long_numbers, notes = [], {}, set(), {}, ["Format: Parquet."]
    with reporting_damage("Parquet file"):
        table = _parquet_table(content)
        table.validate()
        # pandas stores its index last, where it would be taken for the label. Here it comes first.
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        columns = sorted(zip(table.column_names, table.columns, strict=True), key=lambda c: c[0] not in index)
        columns = [(name, column) for name, column in columns if not name.startswith("__index_level_")]
        if len(columns) < table.num_columns:
            notes.append("The unnamed row index that pandas stored was skipped.")
        for place, (_, column) in enumerate(columns):
            is_exact = pa.types.is_integer(column.type) or pa.types.is_decimal(column.type)
            if is_exact or pa.types.is_floating(column.type):
                numbers.append(np.asarray(column.to_numpy(), dtype=np.float64))
                if is_exact and (np.abs(numbers[-1]) >= 2**53).any():
                    long_numbers[place] = column.cast(pa.large_string())
                continue
            cells[place] = column
            if column.type not in (pa.bool_(), pa.null()):
                declared.add(place)
    block = np.column_stack(numbers) if numbers else np.empty((table.num_rows, 0))
    names = tuple(name.strip() for name, _ in columns)
    return Sheet(names, True, block, cells, notes, frozenset(declared), long_numbers=long_numbers)


def _parquet_table(content: bytes) -> Any:
    """Text whose first cells have few values is read as codes, which is several times as quick."""
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(content))
    require_size(8 * file.metadata.num_rows * file.metadata.num_columns)
    texts = [field.name for field in file.schema_arrow if field.type in _TEXT]
    if texts and (head := next(file.iter_batches(_HEAD_ROWS, columns=texts, use_threads=False), None)):
        columns = zip(head.column_names, head.columns, strict=True)
        few = [
            name for name, cells in columns if cells.type in _TEXT and 2 * len(cells.unique()) < len(cells)
        ]
        with contextlib.suppress(OSError):  # pyarrow cannot do so for text that is stored as deltas.
            return ParquetFile(pa.BufferReader(content), read_dictionary=few).read(use_threads=False)
    return file.read(use_threads=False)
