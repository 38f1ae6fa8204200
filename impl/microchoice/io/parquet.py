"""The Parquet format. Its columns declare their types, and are believed."""

import datetime
from collections import UserDict
from typing import Any

import numpy as np
import pyarrow as pa

from microchoice.errors import InputError
from microchoice.io.content import require_size
from microchoice.io.damage import reporting_damage
from microchoice.io.sheet import Sheet


class _TextColumns(UserDict[int, Any]):
    """Each column becomes text when it is first asked for, so one that is not used may hold anything."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting: dict[int, str] = {}

    def defer(self, place: int, name: str, column: Any) -> None:
        self.data[place], self._waiting[place] = column, name

    def __setitem__(self, place: int, cells: Any) -> None:
        self._waiting.pop(place, None)
        self.data[place] = cells

    def __getitem__(self, place: int) -> Any:
        if place in self._waiting:
            column = self.data[place]
            try:
                self[place] = _as_text(column)
            except (ValueError, OverflowError, pa.ArrowNotImplementedError) as error:
                raise InputError(f"{_neither(self._waiting[place], column.type)} ({error})") from error
        return self.data[place]


def read_parquet(content: bytes) -> Sheet:
    from pyarrow.parquet import ParquetFile

    numeric, cells, declared, unreadable, notes = [], _TextColumns(), set(), {}, ["Format: Parquet."]
    long_numbers = {}
    with reporting_damage("Parquet file"):
        file = ParquetFile(pa.BufferReader(content))
        require_size(8 * file.metadata.num_rows * file.metadata.num_columns)
        table = file.read(use_threads=False)
        table.validate()
        columns = _named_columns(table)
        if len(columns) < table.num_columns:
            notes.append("The unnamed row index that pandas stored was skipped.")
        for place, (name, column) in enumerate(columns):
            kind = column.type
            if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
                numeric.append(np.asarray(column.to_numpy(), dtype=np.float64))
                if not pa.types.is_floating(kind) and (np.abs(numeric[-1]) >= 2**53).any():
                    long_numbers[place] = column.cast(pa.large_string())
                continue
            if pa.types.is_nested(getattr(kind, "storage_type", kind)):
                unreadable[place] = _neither(name, kind)
            cells.defer(place, name, column)
            if not (pa.types.is_boolean(kind) or pa.types.is_null(kind)):
                declared.add(place)
    block = np.column_stack(numeric) if numeric else np.empty((table.num_rows, 0))
    names = tuple(name for name, _ in columns)
    return Sheet(
        names,
        True,
        block,
        cells,
        notes,
        frozenset(declared),
        unreadable=unreadable,
        long_numbers=long_numbers,
    )


def _named_columns(table: Any) -> list[tuple[str, Any]]:
    """pandas stores its index last, where it would be taken for the label. Here it comes first."""
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    columns = sorted(zip(table.column_names, table.columns, strict=True), key=lambda c: c[0] not in index)
    return [(name.strip(), column) for name, column in columns if not name.startswith("__index_level_")]


def _neither(name: str, kind: Any) -> str:
    return f"column {name!r} holds {kind}, which is neither numbers nor text that can be read; drop it"


def _as_text(column: Any) -> Any:
    """The column as a dictionary array of the strings that occur in it."""
    kind = column.type
    column.validate(full=True)
    if isinstance(kind, pa.BaseExtensionType):
        column = pa.chunked_array([list(map(_text, column.to_pylist()))], pa.string())
    elif pa.types.is_temporal(kind) or pa.types.is_boolean(kind):
        coded = column.combine_chunks().dictionary_encode()
        column = pa.array(map(_text, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)
        return column.dictionary_encode()
    # A stored dictionary may differ between row groups, and hold values that no row has.
    return column.cast(pa.large_string()).combine_chunks().dictionary_encode()


def _text(value: object) -> str | None:
    """A value as a CSV file would hold it."""
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return None if value is None else str(value)
