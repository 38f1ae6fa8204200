"""A table from whatever a Python caller passes as X."""

import contextlib
import numbers
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import scipy.sparse

from microchoice.data.matrix import Matrix, is_sparse
from microchoice.data.table import Columns, Table, Words
from microchoice.errors import InputError, listing

_REAL_KINDS = "biuf"


def as_table(X: Any, expected: Columns | None = None) -> Table:
    """Wrap an array, a sparse matrix or a DataFrame. A numeric array is not copied.

    ``expected`` settles which columns are text, where the values alone would not.
    """
    if isinstance(X, Table):
        return X
    if is_sparse(X):
        _check_shape(X.shape)
        return _numeric_table(_canonical_sparse(X))
    if hasattr(X, "columns") and hasattr(X, "iloc"):
        return _from_frame(X, expected)
    if hasattr(X, "schema") and hasattr(X, "shape"):  # A table of pyarrow or polars.
        _check_shape(X.shape)
        names = tuple(getattr(X, "column_names", X.columns))
        require_distinct(names)
        return _from_columns(names, [np.asarray(X[name]) for name in names], True, expected)
    array = _as_array(X)
    _check_shape(array.shape)
    if array.dtype.kind in _REAL_KINDS and not (expected and expected.levels):
        return _numeric_table(array)
    return _from_columns(made_up_names(array.shape[1]), list(array.T), False, expected)


def is_missing(value: object) -> bool:
    """Whether a cell is None, NaN or one of pandas' missing values."""
    if isinstance(value, numbers.Real):
        return value != value
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def is_storable(text: str) -> bool:
    """Whether text is Unicode. Python's strings may also hold bytes that did not decode."""
    return text.isascii() or text.encode(errors="replace").decode() == text


def require_distinct(names: Iterable[str]) -> None:
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise InputError(f"more than one column is named {listing(repeated)}; give each its own name")


def _as_array(X: Any) -> Any:
    if isinstance(X, np.ma.MaskedArray) and X.dtype.kind in _REAL_KINDS + "UO":
        real = X.dtype.kind in _REAL_KINDS
        return np.where(np.ma.getmaskarray(X), np.nan if real else None, X.data)  # type: ignore[arg-type]
    try:
        array = np.asarray(X)
    except ValueError as error:
        raise InputError("the rows of X have different lengths") from error
    # numpy turns the numbers in a list of mixed rows into text.
    return np.asarray(X, dtype=object) if array.dtype.kind == "U" else array


def _check_shape(shape: tuple[int, ...]) -> None:
    if shape and shape[0] == 0:
        raise InputError("X has no rows")
    if len(shape) != 2:
        raise InputError(f"X must have two dimensions, rows and columns, but its shape is {shape}")
    if shape[1] == 0:
        raise InputError("X has no feature columns")


def _canonical_sparse(X: Any) -> Matrix:
    if X.dtype.kind not in _REAL_KINDS:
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


def _from_frame(frame: Any, expected: Columns | None) -> Table:
    _check_shape(frame.shape)
    named = any(isinstance(name, str) for name in frame.columns)
    names = tuple(map(str, frame.columns)) if named else made_up_names(frame.shape[1])
    require_distinct(names)
    if all(map(_is_sparse_numbers, frame.dtypes)):
        return Table(names, _canonical_sparse(frame.sparse.to_coo()), named=named)
    plain = all(isinstance(dtype, np.dtype) and dtype.kind in _REAL_KINDS for dtype in frame.dtypes)
    if plain and not (expected and expected.levels):
        return Table(names, frame.to_numpy(dtype=np.float64), named=named)
    return _from_columns(names, [frame.iloc[:, i] for i in range(len(names))], named, expected)


def _is_sparse_numbers(dtype: Any) -> bool:
    fill = getattr(dtype, "fill_value", None)
    return not is_missing(fill) and fill == 0 and dtype.kind in _REAL_KINDS


def _from_columns(names: tuple[str, ...], cells: list[Any], named: bool, expected: Columns | None) -> Table:
    numeric, words = [], {}
    for position, (name, column) in enumerate(zip(names, cells, strict=True)):
        levels = _expected_levels(name, position, named, expected)
        declared_text = bool(levels) if expected else str(column.dtype) == "category"
        if column.dtype.kind in "cmMV":
            raise InputError(f"column {name!r} holds {column.dtype} values; convert it to numbers or drop it")
        if declared_text or (column.dtype.kind not in _REAL_KINDS and _holds_text(name, column.tolist())):
            words[name] = _as_words(column.tolist(), levels)
        elif isinstance(column.dtype, np.dtype) and column.dtype.kind in _REAL_KINDS:
            numeric.append(np.asarray(column, dtype=np.float64))
        else:
            numeric.append(np.array([_as_float(name, value) for value in column.tolist()]))
    block = np.column_stack(numeric) if numeric else np.empty((len(cells[0]), 0))
    return Table(names, block, words, named)


def _expected_levels(name: str, position: int, named: bool, expected: Columns | None) -> Sequence[str | None]:
    if expected is None:
        return ()
    if not (named and expected.named) and position < len(expected.names):
        name = expected.names[position]
    return expected.levels.get(name, ())


def _as_float(name: str, value: Any) -> float:
    try:
        return np.nan if is_missing(value) else float(value)
    except OverflowError as error:
        raise InputError(f"column {name!r} holds a number too large for a float") from error


def _holds_text(name: str, values: Sequence[object]) -> bool:
    """Whether the column is all text, as opposed to all numbers. A mixture is refused."""
    present = [(row, value) for row, value in enumerate(values) if not is_missing(value)]
    text = [(row, value) for row, value in present if isinstance(value, str)]
    for row, value in present:
        if not isinstance(value, str | numbers.Number | np.bool_) or isinstance(value, complex):
            raise InputError(f"column {name!r} holds {value!r} in row {row}, which is no number and no text")
    if 0 < len(text) < len(present):
        row, value = text[0]
        raise InputError(f"column {name!r} mixes numbers with text, such as {value!r} in row {row}")
    return bool(text)


def _as_words(values: Sequence[object], levels: Sequence[str | None]) -> Words:
    """Cells as levels. Categories pass through many types, so a number goes to a known level that spells it."""
    spelled: dict[object, str] = {}
    for level in filter(None, levels):
        with contextlib.suppress(ValueError), np.errstate(over="ignore"):
            number = float({"True": "1", "False": "0"}.get(level, level))
            spelled[number] = level
            if not number.is_integer():
                spelled.setdefault(float(np.float32(number)), level)
    known = set(levels)

    def word(value: object) -> str:
        text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
        return (
            text if text in known or not isinstance(value, float | bool | int) else spelled.get(value, text)
        )

    return Words.of(None if is_missing(value) else word(value) for value in values)
