"""What a caller's X of any kind holds, as a table of numbers and text: for its fingerprint, and for doubts.

No estimator sees this table, and no bound depends on it.
"""

import datetime
import hashlib
import json
import numbers
import re
import statistics
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from microchoice.data.arrays import as_table, is_storable, made_up_names
from microchoice.data.cells import REAL_KINDS, Cells, Coded, as_frame, as_series, cells_of, coded, is_missing
from microchoice.data.dataset import Dataset, fingerprint
from microchoice.data.encoding import encode
from microchoice.data.matrix import Floats, is_sparse
from microchoice.data.table import Columns, Reading, Table, Words
from microchoice.errors import InputError

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_PROSE_WORDS = 4


class _Objects(Words):
    """A column of lists, records or the like, each written out."""


@dataclass(frozen=True)
class Contents:
    """X as a ``table``. Unless it ``is_table`` itself, the columns are only a way to list its values."""

    table: Table
    is_table: bool
    row_shape: tuple[int, ...] = ()
    """That of a row which had several dimensions."""

    @property
    def columns(self) -> Columns:
        """What a certificate keeps: the names if there are any, and never a cell."""
        table = self.table
        return Columns(table.names if table.named else made_up_names(1), {}, table.named, None, Reading())

    def fingerprint(self, codes: NDArray[np.int32]) -> str:
        """SHA-256 over the values and the classes. It does not depend on their container, or on the process."""
        table = self.table
        digest = hashlib.sha256(f"{fingerprint(table.numbers, codes)}{self.row_shape}".encode())
        for name, words in table.words.items():
            digest.update(json.dumps([table.names.index(name), words.distinct]).encode())
            digest.update(np.ascontiguousarray(words.codes, dtype="<i4").data)
        return f"sha256:{digest.hexdigest()}"

    def encoded(self, whole: Dataset) -> Dataset:
        """The rows, with the labels of ``whole``. Free text and other objects can be duplicates, but are no IDs."""
        table = self.table
        words = {name: each for name, each in table.words.items() if self.is_table and not _is_free(each)}
        if table.words:
            free = {name: each.codes + 0.5 for name, each in table.words.items() if name not in words}
            block = np.column_stack([table.numbers, *free.values()])
            names = (*(name for name in table.names if name not in table.words), *free, *words)
            table = Table(names, scipy.sparse.csr_array(block) if words else block, words)
        columns = Columns(table.names, {name: each.distinct for name, each in words.items()}, True, None)
        return Dataset(encode(table, columns), columns, whole.codes, whole.classes)


def contents_of(X: Any) -> Contents:
    """Read an X that `as_rows` has passed."""
    if is_sparse(X):
        return Contents(as_table(X), True)
    if hasattr(X, "iloc") and X.ndim == 2:
        return Contents(_from_pandas(X), True)
    if (frame := as_frame(X)) is not None:
        return Contents(_from_columns(map(_cells, frame.iter_columns()), len(frame), frame.columns), True)
    if (series := as_series(X)) is not None:
        return Contents(_from_columns([_cells(series)], len(series)), False)
    if not hasattr(X, "shape"):
        rows = [X[row] for row in range(len(X))]
        widths = {len(row) if _is_vector(row) else 0 for row in rows}
        is_table = len(widths) == 1 and widths != {0}
        columns = zip(*rows, strict=True) if is_table else [rows]
        return Contents(_from_columns(map(_objects, columns), len(rows)), is_table)
    array = np.ma.filled(X.astype(object), np.nan) if np.ma.is_masked(X) else np.asarray(X)
    flat = array.reshape(len(array), -1)
    is_numeric = flat.dtype.kind in REAL_KINDS
    table = _numeric(flat) if is_numeric else _from_columns(flat.T, len(flat))
    return Contents(table, array.ndim == 2, array.shape[1:] if array.ndim > 2 else ())


def _from_pandas(frame: Any) -> Table:
    """Its names may repeat, or be no text. They then play no part."""
    names, dtypes = tuple(frame.columns), list(frame.dtypes)
    named = all(isinstance(name, str) and is_storable(name) for name in names)
    names = names if named and len(set(names)) == len(names) else ()
    if all(isinstance(dtype, np.dtype) and dtype.kind in REAL_KINDS for dtype in dtypes):
        table = _numeric(frame.to_numpy(dtype=np.float64))
    elif all(dtype.name.startswith("Sparse") and dtype.kind in REAL_KINDS for dtype in dtypes):
        table = as_table(frame.set_axis(range(len(dtypes)), axis=1))
    else:
        columns = (_cells(as_series(column.rename(None))) for _, column in frame.items())
        return _from_columns(columns, len(frame), names)
    return replace(table, names=names, named=True) if names else table


def _numeric(matrix: NDArray[Any]) -> Table:
    return Table(made_up_names(matrix.shape[1]), matrix, named=False)


def _from_columns(columns: Iterable[Cells], rows: int, names: Iterable[str] = ()) -> Table:
    try:
        read = [_numbers_or_words(cells) for cells in columns]
    except RecursionError as error:
        raise InputError("X holds an object that refers to itself, so it has no fingerprint") from error
    given = tuple(names)
    found = dict(zip(given or made_up_names(len(read)), read, strict=True))
    words = {name: column for name, column in found.items() if isinstance(column, Words)}
    block = np.column_stack([np.empty((rows, 0)), *(each for each in read if not isinstance(each, Words))])
    return Table(tuple(found), block, words, named=bool(given))


def _cells(series: Any) -> Cells:
    try:
        return cells_of(series, "X")
    except InputError:  # Times, lists and the like, which only the caller's estimator need understand.
        return _objects(series.to_list())


def _objects(values: Iterable[Any]) -> NDArray[Any]:
    return np.fromiter(values, dtype=object)


def _is_vector(row: object) -> bool:
    return isinstance(row, list | tuple) or (isinstance(row, np.ndarray) and row.ndim == 1)


def _numbers_or_words(cells: Cells) -> Floats | Words:
    if not isinstance(cells, Coded) and cells.dtype.kind in REAL_KINDS:
        return cells.astype(np.float64)
    if not isinstance(cells, Coded) and cells.dtype.kind in "mM":
        cells = cells.astype(f"{cells.dtype.kind}8[us]")  # Finer times would become bare integers.
    cells = coded(cells)
    if all(is_missing(value) or _is_number(value) for value in cells.values):
        values = [np.nan if is_missing(value) else value for value in cells.values]
        return np.array(values, dtype=np.float64).take(cells.codes)
    texts = [
        each if isinstance(each, str) else None if is_missing(each) else _text(each) for each in cells.values
    ]
    distinct = (*sorted({text for text in texts if text is not None}), *{None}.intersection(texts))
    place = {text: i for i, text in enumerate(distinct)}
    plain = all(isinstance(each, str | datetime.date) or is_missing(each) for each in cells.values)
    return (Words if plain else _Objects)(
        distinct, np.array([place[text] for text in texts], dtype=np.int32)[cells.codes]
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, float | np.floating | np.bool_) or (
        isinstance(value, numbers.Integral) and abs(int(value)) < 2**64
    )


def _text(value: Any) -> str:
    """Any object, written out by its contents alone."""
    if isinstance(value, str):
        return json.dumps(value)
    if is_missing(value):
        return "null"
    if _is_number(value):
        return repr(float(value) + 0.0)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, Mapping):
        return "{" + ",".join(sorted(f"{_text(key)}:{_text(item)}" for key, item in value.items())) + "}"
    if isinstance(value, Set):
        return "{" + ",".join(sorted(map(_text, value))) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_text, value)) + "]"
    if is_sparse(value):
        return _text([value.shape, *scipy.sparse.find(value)])
    if hasattr(value, "__array__") and (array := np.asarray(value)).ndim:
        if array.ndim == 1 or array.dtype.kind not in REAL_KINDS:
            return _text(array.tolist())
        return f"{array.shape}{fingerprint(array.reshape(1, -1), np.empty(0, np.int32))}"
    if hasattr(value, "__dataclass_fields__") or _ADDRESS.search(repr(value)):
        return type(value).__name__ + _text(object.__getstate__(value))
    return repr(value)


def _is_free(words: Words) -> bool:
    """Whether it holds objects or sentences, in which every row may well differ."""
    some = words.distinct[:: max(1, len(words.distinct) // 32)]
    length = statistics.median(len((text or "").split()) for text in some)
    return isinstance(words, _Objects) or length >= _PROSE_WORDS
