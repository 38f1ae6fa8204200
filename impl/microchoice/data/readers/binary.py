"""Formats that are not text: xlsx, Parquet and npy."""

import datetime
import importlib
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from microchoice.data.encoding import require_width
from microchoice.data.readers.content import require_size
from microchoice.data.readers.grid import sheet_from_rows
from microchoice.data.readers.sheet import Hints, Sheet, numbered_names
from microchoice.errors import InputError, listing


def read_xlsx(content: bytes, hints: Hints) -> Sheet:
    """The first visible sheet that holds a table. A formula counts as the value last computed for it."""
    openpyxl = _extra("openpyxl", "xlsx")
    with _damage("xlsx workbook (other zip archives must be unpacked first)"):
        require_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        book, formulas = (
            openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed)
            for computed in (True, False)
        )
        pages = {}
        for page in book.worksheets:
            if page.sheet_state == "visible" and (rows := _page_rows(page, formulas[page.title])):
                pages[page.title] = rows
                if sum(sum(map(bool, row)) > 1 for row in rows) > 1:
                    pages = {page.title: rows}  # The sheets before it hold only notes.
                    break
    title, rows = next(iter(pages.items()), ("", []))
    width = max(map(len, rows), default=0)
    require_size(8 * width * sum(map(bool, rows)))
    padded = [row + [""] * (width - len(row)) if row or width == 1 else row for row in rows]
    sheet = sheet_from_rows(list(enumerate(padded, start=1)), hints, f"xlsx, sheet {title!r}")
    if others := [name for name in book.sheetnames if name != title]:
        sheet.notes.append(f"Other sheets, not read: {listing(others)}.")
    return sheet


def _page_rows(page: Any, formulas: Any) -> list[list[str]]:
    page.reset_dimensions()  # Some writers store a wrong size, which would cut rows off.
    formulas.reset_dimensions()
    rows, valueless = [], set()
    for cells in page.iter_rows():
        row = [_text(cell.value) for cell in cells]
        rows.append(row if any(row) else [])
        stored = (cell for cell in cells if hasattr(cell, "coordinate"))
        valueless |= {cell.coordinate for cell in stored if cell.value is None and cell.data_type == "n"}
    for cell in itertools.chain.from_iterable(formulas.iter_rows()) if valueless else ():
        if cell.data_type == "f" and cell.coordinate in valueless:
            raise InputError(
                f"the formula in cell {cell.coordinate} was never computed; open the workbook and save it again"
            )
    while rows and not rows[-1]:
        rows.pop()
    return rows


def read_parquet(content: bytes) -> Sheet:
    parquet, arrow = _extra("pyarrow.parquet", "Parquet"), _extra("pyarrow", "Parquet")
    types, numeric, declared, notes = arrow.types, [], set(), ["Format: Parquet."]
    cells: dict[int, Sequence[str]] = {}
    with _damage("Parquet file"):
        file = parquet.ParquetFile(arrow.BufferReader(content))
        require_size(8 * file.metadata.num_rows * file.metadata.num_columns)
        table = file.read(use_threads=False)
        table.validate(full=True)
        # pandas stores its index last, where it would be taken for the label.
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        columns = sorted(zip(table.column_names, table.columns, strict=True), key=lambda c: c[0] not in index)
        columns = [
            (name.strip(), column) for name, column in columns if not name.startswith("__index_level_")
        ]
        if len(columns) < table.num_columns:
            notes.append("The unnamed row index that pandas stored was skipped.")
        for place, (name, column) in enumerate(columns):
            if types.is_nested(kind := column.type):
                raise InputError(f"column {name!r} holds {kind}, which is neither numbers nor text")
            if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind):
                numeric.append(np.asarray(column.to_numpy(), dtype=np.float64))
                continue
            cells[place] = [_text(value) for value in column.to_pylist()]
            if not (types.is_boolean(kind) or types.is_null(kind)):
                declared.add(place)
    block = np.column_stack(numeric) if numeric else np.empty((table.num_rows, 0))
    return Sheet(tuple(name for name, _ in columns), True, block, cells, notes, frozenset(declared))


def read_npy(source: str | bytes) -> Sheet:
    """A file on disk is mapped into memory, not loaded."""
    with _damage("npy file"):
        array = np.load(source, mmap_mode="r") if isinstance(source, str) else np.load(io.BytesIO(source))
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(
            f"an npy file must hold a matrix of numbers, not shape {array.shape} of {array.dtype}"
        )
    require_width(array.shape[1] - 1)
    return Sheet(numbered_names(array.shape[1]), False, array, {}, ["Format: npy."])


def _text(value: object) -> str:
    """A value as a CSV file would hold it."""
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):  # The zero keeps 1.234 from being read as 1234 beside decimal commas.
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(value))
    return "" if value is None else (value.decode() if isinstance(value, bytes) else str(value)).strip()


def _extra(module: str, kind: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise InputError(f"reading {kind} needs the 'files' extra: pip install {package}") from error


@contextmanager
def _damage(kind: str) -> Iterator[None]:
    """These libraries raise errors of many types on a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"this is damaged, cut off, or not a readable {kind}: {error}") from error
