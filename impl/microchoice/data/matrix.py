"""Feature matrices: dense of any real type (memory maps too) or sparse, read a chunk at a time."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Any  # A 2-D numpy array or a scipy.sparse.csr_array; scipy's has no type.

_CHUNK_CELLS = 2**18


def is_sparse(matrix: object) -> bool:
    """scipy loads its parts on first use, which takes as long as the rest of a start. An array needs none."""
    return not isinstance(matrix, np.ndarray) and scipy.sparse.issparse(matrix)


def stored_values(matrix: Matrix) -> NDArray[Any]:
    """Every value of a dense matrix, or the stored ones of a sparse matrix, without a copy."""
    values: NDArray[Any] = matrix.data if is_sparse(matrix) else matrix
    return values


def row_chunks(matrix: Matrix, most_rows: int = _CHUNK_CELLS) -> Iterator[slice]:
    """Slices that cover the rows, each small enough to convert or copy."""
    rows, width = matrix.shape
    cells_in_a_row = matrix.nnz // max(rows, 1) if is_sparse(matrix) else width
    size = max(1, min(most_rows, _CHUNK_CELLS // max(cells_in_a_row, 1)))
    return (slice(start, min(start + size, rows)) for start in range(0, rows, size))


def filled(matrix: Matrix, fill: Floats) -> Matrix:
    """A few rows as float64, with each missing value replaced by its column's entry in ``fill``."""
    matrix = matrix.astype(np.float64, copy=False)
    missing = np.isnan(stored_values(matrix))
    if not missing.any():
        return matrix
    if not is_sparse(matrix):
        return np.where(missing, fill, matrix)
    matrix = matrix.copy()
    matrix.data[missing] = fill[matrix.indices[missing]]
    return matrix


def without_empty_columns(matrix: Matrix) -> tuple[Matrix, Indices | slice]:
    """A sparse matrix on just the columns in which it stores a value, and their places. No value is copied."""
    if not is_sparse(matrix):
        return matrix, slice(None)
    occupied = np.zeros(matrix.shape[1], dtype=np.bool_)
    occupied[matrix.indices] = True
    places = np.flatnonzero(occupied)
    if len(places) in (0, len(occupied)):
        return matrix, slice(None)
    renumbered = np.zeros(len(occupied), dtype=matrix.indices.dtype)
    renumbered[places] = np.arange(len(places))
    parts = (matrix.data, renumbered[matrix.indices], matrix.indptr)
    return scipy.sparse.csr_array(parts, shape=(matrix.shape[0], len(places))), places


def as_tuple(vector: Floats) -> tuple[float, ...]:
    """The same floats, with one object for all the zeros."""
    values, places = [0.0] * len(vector), np.flatnonzero(vector.view(np.uint64))
    for place, value in zip(places.tolist(), vector[places].tolist(), strict=True):
        values[place] = value
    return tuple(values)


def dense_row(matrix: Matrix, row: int) -> Floats:
    """One row as a vector."""
    if not is_sparse(matrix):
        return np.asarray(matrix[row], dtype=np.float64)
    vector = np.zeros(matrix.shape[1])
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    vector[matrix.indices[span]] = matrix.data[span]
    return vector


def dense_column(matrix: Matrix, column: int) -> Floats:
    """One column as a vector."""
    values = matrix[:, [column]].toarray()[:, 0] if is_sparse(matrix) else matrix[:, column]
    return np.array(values, dtype=np.float64)
