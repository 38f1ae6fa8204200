"""A caller's X of any kind, which is handed on to an estimator in the kind that it came in."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from microchoice.data.cells import as_frame
from microchoice.data.matrix import Indices, is_sparse
from microchoice.errors import InputError

_UNCHANGING = {str, bytes, int, float, bool, type(None)}


def as_rows(X: Any, labels: int) -> Any:
    """X, if its rows can be taken by their places and there is one for each of the ``labels``."""
    if not hasattr(X, "iloc"):
        as_frame(X)  # It refuses a lazy frame.
    if not hasattr(X, "__getitem__") and hasattr(X, "__array__"):
        X = np.asarray(X)
    shape = getattr(X, "shape", None)
    if shape is None and hasattr(X, "__getitem__") and hasattr(X, "__len__"):
        shape = None if isinstance(X, str | bytes | Mapping) else (len(X),)
    if not shape:
        raise InputError(
            f"X must be an array, a sparse matrix, a frame or a list, with one entry a row, not a {type(X).__name__}"
        )
    if shape[0] != labels:
        raise InputError(f"X has {shape[0]:,} rows but y has {labels:,} labels; the lengths must match")
    return X


def copy_of(X: Any, rows: Indices) -> Any:
    """Some rows of X. They share nothing with X that an estimator could change in place."""
    if is_sparse(X):
        # Shuffled rows lie on no few diagonals, and in no blocks.
        return X.tocsr()[rows].asformat("csr" if X.format in ("dia", "bsr") else X.format)
    if isinstance(X, np.ndarray):
        return _unshared(X[rows])
    if hasattr(X, "iloc"):
        return _pandas_copy(X.take(rows))
    if hasattr(X, "take") and type(X).__module__.startswith(("pyarrow", "pandas")):
        return X.take(rows)
    if hasattr(X, "shape"):
        return X[rows]
    return [deepcopy(X[row]) for row in rows.tolist()]


def with_column_shifted(X: Any, rows: Indices, column: int) -> Any:
    """A copy of some rows of a table, in which each has the value of the one before it in one column."""
    part, before = copy_of(X, rows), np.roll(np.arange(len(rows)), 1)
    if hasattr(part, "iloc"):
        part.isetitem(column, part.iloc[:, column].array.take(before))
    elif (frame := as_frame(part)) is not None:
        return frame.with_columns(frame[frame.columns[column]][before]).to_native()
    elif is_sparse(part):
        cells = part.tolil()
        cells[:, [column]] = cells[:, [column]].toarray()[before]
        return cells.asformat(part.format)
    elif isinstance(part, np.ndarray):
        part[:, column] = part[before, column]
    else:
        return [
            [*row[:column], part[place - 1][column], *row[column + 1 :]] for place, row in enumerate(part)
        ]
    return part


def _pandas_copy(part: Any) -> Any:
    """pandas never copies the objects in its cells."""
    if part.ndim == 1:
        if part.dtype != object:
            return part
        return type(part)(_unshared(part.to_numpy()), index=part.index, dtype=object, name=part.name)
    for place in np.flatnonzero(part.dtypes == np.dtype(object)).tolist():
        part.isetitem(place, _pandas_copy(part.iloc[:, place]))
    return part


def _unshared(part: Any) -> Any:
    can_change = part.dtype == object and not set(map(type, part.flat)) <= _UNCHANGING
    return np.frompyfunc(deepcopy, 1, 1)(part) if can_change else part
