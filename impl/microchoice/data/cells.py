"""One column from a Python caller, whatever held it: an array of numbers, or its distinct cells and their codes."""

import numbers
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from microchoice.errors import InputError

REAL_KINDS = "biuf"
_MISSING_TYPES = ("NoneType", "NAType", "NaTType")


@dataclass(frozen=True)
class Coded:
    """Row i holds ``values[codes[i]]``. A value may be listed twice, but each is in some row."""

    values: list[Any]
    codes: NDArray[np.integer]
    is_category: bool = False
    """Whether the caller declared the values to be levels, even if they are numbers."""

    def __len__(self) -> int:
        return len(self.codes)

    def tolist(self) -> list[Any]:
        return [self.values[code] for code in self.codes.tolist()]

    def first_row(self, places: list[int]) -> tuple[int, Any]:
        """The first row that holds one of these values, and its value."""
        row = int(np.isin(self.codes, places).argmax())
        return row, self.values[self.codes[row]]


Cells: TypeAlias = NDArray[Any] | Coded


def is_missing(value: object) -> bool:
    """Whether a cell is None, NaN or one of pandas' missing values."""
    if isinstance(value, numbers.Real):
        return value != value
    return type(value).__name__ in _MISSING_TYPES


def coded(cells: Cells) -> Coded:
    if isinstance(cells, Coded):
        return cells
    if cells.dtype.kind in REAL_KINDS:
        distinct, codes = np.unique(cells, return_inverse=True)
        return Coded(distinct.tolist(), codes)
    values = cells.tolist()
    kinds = {kind for kind in set(map(type, values)) if kind.__name__ not in _MISSING_TYPES}
    if not (kinds <= {str, float, int} or kinds <= {str, bool}):
        return Coded(values, np.arange(len(values)))  # Equal cells may differ, as True and 1 do.
    place = {value: i for i, value in enumerate(dict.fromkeys(values))}
    return Coded(list(place), np.fromiter(map(place.__getitem__, values), np.int32, len(values)))


def as_series(column: Any) -> Any:
    """A column of pandas, polars or pyarrow as a narwhals Series, or else None."""
    if isinstance(column, np.ndarray | list | tuple):
        return None
    import narwhals as nw

    if _is_arrow(column, "Array"):
        import pyarrow as pa

        column = pa.chunked_array([column])
    series = nw.from_native(column, series_only=True, pass_through=True)
    return series if isinstance(series, nw.Series) else None


def as_frame(X: Any) -> Any:
    """A table of pandas, polars or pyarrow as a narwhals DataFrame, or else None."""
    if not hasattr(type(X), "columns"):
        return None
    import narwhals as nw

    if _is_arrow(X, "RecordBatch"):
        import pyarrow as pa

        X = pa.table(X)
    try:
        frame = nw.from_native(X, pass_through=True)
    except nw.exceptions.DuplicateError as error:
        raise InputError(f"more than one column has the same name; give each its own. {error}") from error
    if isinstance(frame, nw.LazyFrame):
        raise InputError("the data is a lazy frame; collect it first")
    return frame if isinstance(frame, nw.DataFrame) else None


def cells_of(series: Any, what: str, *, identities: bool = False) -> Cells:
    """The cells of a narwhals Series. No cell's value depends on the other rows. Errors call it ``what``.

    If only their ``identities`` matter, Arrow's times, UUIDs and bytes are taken too, as they are stored.
    """
    import narwhals as nw

    if series.implementation.is_pandas():
        # These may hold any objects, in any mixture, which narwhals and Arrow cannot describe.
        native = series.to_native()
        if native.dtype.name == "category":
            used, codes = np.unique(native.cat.codes.to_numpy(), return_inverse=True)
            values = [*native.cat.categories.tolist(), None]  # A missing cell has the code −1.
            return Coded([values[code] for code in used.tolist()], codes, is_category=True)
        if isinstance(native.dtype, np.dtype) or not hasattr(native.array, "__arrow_array__"):
            return np.asarray(native)
    elif series.dtype == nw.Object:
        return np.asarray(series.to_numpy())
    try:
        return _arrow_cells(
            series.to_native() if series.implementation.is_pyarrow() else series.to_arrow(), what, identities
        )
    except UnicodeError as error:
        raise InputError(f"{what} holds text that is not valid Unicode") from error


def _arrow_cells(array: Any, what: str, identities: bool) -> Cells:
    import pyarrow as pa

    if isinstance(array, pa.ChunkedArray):
        # Dictionaries that hold nulls cannot be joined, but their values can.
        is_coded = pa.types.is_dictionary(array.type)
        array = (array.cast(array.type.value_type) if is_coded else array).combine_chunks()
    if pa.types.is_dictionary(array.type):
        entries = coded(_arrow_cells(array.dictionary, what, identities))
        places = array.indices.cast(pa.int64()).fill_null(-1).to_numpy()
        used, codes = np.unique(np.append(entries.codes, len(entries.values))[places], return_inverse=True)
        values = [*entries.values, None]
        return Coded([values[code] for code in used.tolist()], codes)
    if identities and isinstance(array, pa.ExtensionArray):
        array = array.storage
    if identities and pa.types.is_temporal(array.type) and array.type.bit_width <= 64:
        array = array.view(pa.int32() if array.type.bit_width == 32 else pa.int64())
    kind, types = array.type, pa.types
    is_bytes = types.is_fixed_size_binary(kind) or kind in (pa.binary(), pa.large_binary(), pa.binary_view())
    is_exact = types.is_integer(kind) or types.is_boolean(kind)
    if types.is_floating(kind) or types.is_null(kind):
        return np.asarray(array.cast(pa.float64()))
    if is_exact and not array.null_count:
        return np.asarray(array)
    if kind in (pa.string(), pa.large_string(), pa.string_view()):
        array = array.cast(pa.large_string())
    elif identities and is_bytes:
        array = array.cast(pa.large_binary())
    elif not (is_exact or types.is_decimal(kind)):
        raise InputError(f"{what} holds {kind} values; convert it to numbers or text")
    encoded = array.dictionary_encode(null_encoding="encode")
    return Coded(encoded.dictionary.to_pylist(), encoded.indices.to_numpy())


def _is_arrow(value: object, name: str) -> bool:
    """narwhals takes only Arrow's chunked containers. This tells the others without importing pyarrow."""
    return any((kind.__module__, kind.__name__) == ("pyarrow.lib", name) for kind in type(value).__mro__)
