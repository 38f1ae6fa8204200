"""A table from whatever a Python caller passes as X."""

import numbers
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import scipy

from microchoice.data.cells import REAL_KINDS, Cells, Coded, as_frame, cells_of, coded, is_missing
from microchoice.data.identifiers import index_ids
from microchoice.data.levels import as_words
from microchoice.data.matrix import Floats, Matrix, is_sparse
from microchoice.data.table import Columns, Reading, Table
from microchoice.errors import InputError, listing


def as_table(X: Any, expected: Columns | None = None) -> Table:
    """Wrap an array, a sparse matrix or a DataFrame. A numeric array is not copied.

    ``expected`` settles which columns are text, and how their cells are read.
    """
    if isinstance(X, Table):
        return X
    if is_sparse(X):
        _check_shape(X.shape)
        return _numeric_table(_canonical_sparse(X))
    if hasattr(X, "iloc") and hasattr(X, "columns"):
        return replace(_from_pandas(X, expected), left_out_ids=index_ids(X))
    if (frame := as_frame(X)) is not None:
        _check_shape(frame.shape)
        return _from_frame(frame, True, expected)
    has_levels = bool(expected and expected.levels)
    array = _as_array(X, has_levels)
    _check_shape(array.shape)
    if array.dtype.kind in REAL_KINDS and not has_levels:
        return _numeric_table(array)
    return _from_columns(made_up_names(array.shape[1]), array.T, len(array), False, expected)


def is_storable(text: str) -> bool:
    """Whether text is Unicode. Python's strings may also hold bytes that did not decode."""
    return text.isascii() or text.encode(errors="replace").decode() == text


def require_distinct(names: Iterable[str]) -> None:
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise InputError(f"more than one column is named {listing(repeated)}; give each its own name")


def _as_array(X: Any, has_levels: bool) -> Any:
    """Cells keep their own types wherever a common one could change them: 1 beside text, or True beside 2."""
    if isinstance(X, np.ma.MaskedArray) and X.dtype.kind in REAL_KINDS + "UO":
        real = X.dtype.kind in REAL_KINDS and not has_levels
        return np.where(np.ma.getmaskarray(X), np.nan if real else None, X.data)  # type: ignore[arg-type]
    try:
        array = np.asarray(X)
    except ValueError as error:
        raise InputError("the rows of X have different lengths") from error
    is_converted = isinstance(X, list | tuple) and (has_levels or array.dtype.kind == "U")
    return np.asarray(X, dtype=object) if is_converted else array


def _check_shape(shape: tuple[int, ...]) -> None:
    if shape and shape[0] == 0:
        raise InputError("X has no rows")
    if len(shape) != 2:
        raise InputError(f"X must have two dimensions, rows and columns, but its shape is {shape}")
    if shape[1] == 0:
        raise InputError("X has no feature columns")


def _canonical_sparse(X: Any) -> Matrix:
    if X.dtype.kind not in REAL_KINDS:
        raise InputError(f"X must hold real numbers, not {X.dtype}")
    matrix = scipy.sparse.csr_array(X)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def made_up_names(width: int) -> tuple[str, ...]:
    return tuple(f"x{i}" for i in range(width))


def _numeric_table(matrix: Matrix) -> Table:
    return Table(made_up_names(matrix.shape[1]), matrix, named=False)


def _from_pandas(frame: Any, expected: Columns | None) -> Table:
    """Only pandas has columns without names, sparse columns, and numbers in one block that need no copy."""
    _check_shape(frame.shape)
    named = any(isinstance(name, str) for name in frame.columns)
    names = tuple(map(str, frame.columns)) if named else made_up_names(frame.shape[1])
    require_distinct(names)
    if not (expected and expected.levels):
        if all(map(_is_sparse_numbers, frame.dtypes)):
            return Table(names, _canonical_sparse(frame.sparse.to_coo()), named=named)
        if all(isinstance(dtype, np.dtype) and dtype.kind in REAL_KINDS for dtype in frame.dtypes):
            return Table(names, frame.to_numpy(dtype=np.float64), named=named)
    renamed = frame.copy(deep=False)
    renamed.columns = list(names)
    return _from_frame(as_frame(renamed), named, expected)


def _is_sparse_numbers(dtype: Any) -> bool:
    fill = getattr(dtype, "fill_value", None)
    return not is_missing(fill) and fill == 0 and dtype.kind in REAL_KINDS


def _from_frame(frame: Any, named: bool, expected: Columns | None) -> Table:
    columns = (cells_of(series, f"column {series.name!r}") for series in frame.iter_columns())
    return _from_columns(tuple(frame.columns), columns, len(frame), named, expected)


def _from_columns(
    names: tuple[str, ...], columns: Iterable[Cells], rows: int, named: bool, expected: Columns | None
) -> Table:
    by_place = expected and not (named and expected.named) and len(expected.names) == len(names)
    numeric, words = [], {}
    for name, known_as, cells in zip(
        names, expected.names if expected and by_place else names, columns, strict=True
    ):
        if not isinstance(cells, Coded) and cells.dtype.kind in "cmMV":
            raise InputError(f"column {name!r} holds {cells.dtype} values; convert it to numbers or drop it")
        is_text = known_as in expected.levels if expected else isinstance(cells, Coded) and cells.is_category
        if not is_text and not isinstance(cells, Coded) and cells.dtype.kind in REAL_KINDS:
            numeric.append(np.asarray(cells, dtype=np.float64))
            continue
        cells = coded(cells)
        if is_text or _holds_text(name, cells):
            words[name] = as_words(cells, known_as, expected)
        else:
            numeric.append(_as_floats(name, cells))
    block = np.column_stack(numeric) if numeric else np.empty((rows, 0))
    return Table(names, block, words, named, reading=Reading(declared=tuple(words)))


def _as_floats(name: str, cells: Coded) -> Floats:
    try:
        values: Floats = np.array([np.nan if is_missing(value) else float(value) for value in cells.values])
    except OverflowError as error:
        raise InputError(f"column {name!r} holds a number too large for a float") from error
    return values.take(cells.codes)


def _holds_text(name: str, cells: Coded) -> bool:
    """Whether the column is all text, as opposed to all numbers. A mixture is refused."""
    present = {place: value for place, value in enumerate(cells.values) if not is_missing(value)}
    text = [place for place, value in present.items() if isinstance(value, str)]
    if odd := [
        place
        for place, value in present.items()
        if not isinstance(value, str | numbers.Number | np.bool_) or isinstance(value, complex)
    ]:
        row, value = cells.first_row(odd)
        raise InputError(f"column {name!r} holds {value!r} in row {row}, which is no number and no text")
    if 0 < len(text) < len(present):
        row, value = cells.first_row(text)
        raise InputError(f"column {name!r} mixes numbers with text, such as {value!r} in row {row}")
    return bool(text)
