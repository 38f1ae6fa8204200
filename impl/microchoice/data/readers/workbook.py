"""Excel's xlsx format, read as Excel shows it."""

import datetime
import importlib.util
import io
import itertools
import re
import zipfile
from dataclasses import dataclass, field
from typing import IO, Any
from xml.etree import ElementTree
from xml.parsers import expat

from microchoice.data.readers.content import require_size
from microchoice.data.readers.damage import reporting_damage
from microchoice.data.readers.grid import sheet_from_rows
from microchoice.data.readers.selection import layouts
from microchoice.data.readers.sheet import Hints, Sheet
from microchoice.data.table import Columns
from microchoice.errors import InputError, listing

_Rows = list[list[str]]
"""A page's cells from A1 on. An empty row has none."""

_STRICT = b"purl.oclc.org/ooxml/spreadsheetml"
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_HEADER_WITHIN = 100  # Rows.


@dataclass
class _Look:
    """How a page is shown. Rows and columns count from 0."""

    merged: list[tuple[range, range]] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)


def read_xlsx(content: bytes, hints: Hints) -> Sheet:
    """The first visible sheet that holds a table. A formula counts as the value last computed for it."""
    if importlib.util.find_spec("openpyxl") is None:
        raise InputError("reading xlsx needs the 'files' extra: pip install openpyxl")
    with reporting_damage("xlsx workbook (other zip archives must be unpacked first)"):
        _require_readable(zipfile.ZipFile(io.BytesIO(content)))
        values, formulas = _opened(content, computed=True), _opened(content, computed=False)
        title, rows = _first_table(values.wb, formulas.wb)
        parts = {page.name: link.target for page, link in values.parser.find_sheets()}
        look = _look(values.archive.open(parts[title])) if rows else _Look()
    width = max(map(len, rows), default=0)
    require_size(8 * width * sum(map(bool, rows)))
    rows = [row + [""] * (width - len(row)) if row or width == 1 else row for row in rows]
    sheet = _as_shown(rows, look, hints, f"xlsx, sheet {title!r}")
    if others := [name for name in values.wb.sheetnames if name != title]:
        sheet.notes.append(f"Other sheets, not read: {listing(others)}.")
    return sheet


def _require_readable(archive: zipfile.ZipFile) -> None:
    require_size(sum(part.file_size for part in archive.infolist()))
    if "xl/workbook.xml" in archive.namelist() and _STRICT in archive.read("xl/workbook.xml"):
        raise InputError(
            "this is Strict Open XML, which cannot be read; save it as an Excel Workbook, or CSV"
        )


def _opened(content: bytes, *, computed: bool) -> Any:
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS

    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=computed)
    reader.read()
    if computed and (part := reader.package.find(SHARED_STRINGS)) is not None:
        # openpyxl undoes one escape, that of "_", after which the others cannot be told from a user's text.
        stored = reader.archive.read(part.PartName[1:])
        if b"x005F_" in stored:
            strings = ElementTree.fromstring(stored).iterfind("{*}si")
            reader.shared_strings[:] = [Text.from_tree(string).content for string in strings]
    return reader


def _first_table(book: Any, formulas: Any) -> tuple[str, _Rows]:
    pages = {}
    for page in book.worksheets:
        if page.sheet_state == "visible" and (rows := _page_rows(page, formulas[page.title])):
            if sum(sum(map(bool, row)) > 1 for row in rows) > 1:
                return page.title, rows  # The sheets before it hold only notes.
            pages[page.title] = rows
    return next(iter(pages.items()), ("", []))


def _page_rows(page: Any, formulas: Any) -> _Rows:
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


def _text(value: object) -> str:
    """A value as a CSV file would hold it."""
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):  # The zero keeps 1.234 from being read as 1234 beside decimal commas.
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(value))
    if isinstance(value, str):
        return _ESCAPES.sub(_unescaped, value).replace("\r\n", "\n").replace("\r", "\n").strip()
    return "" if value is None else str(value)


def _unescaped(escapes: re.Match[str]) -> str:
    """Each ``_x000D_`` is a unit of UTF-16."""
    return bytes.fromhex(escapes[0].replace("_x", "").replace("_", "")).decode("utf-16-be", "replace")


def _look(page: IO[bytes]) -> _Look:
    """openpyxl tells this only of a page that it holds in memory whole."""
    from openpyxl.utils import range_boundaries

    look, row = _Look(), 0

    def note(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row
        name, hidden = tag.rpartition(":")[2], attributes.get("hidden") in ("1", "true")
        if name == "row":
            row = int(float(attributes.get("r", row + 1)))
            if hidden:
                look.hidden_rows.add(row - 1)
        elif name == "col" and hidden:
            look.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))
        elif name == "mergeCell":
            left, top, right, bottom = range_boundaries(attributes["ref"])
            look.merged.append((range((top or 1) - 1, bottom or row), range((left or 1) - 1, right or 2**14)))

    parser = expat.ParserCreate()
    parser.StartElementHandler = note
    parser.ParseFile(page)
    return look


def _as_shown(rows: _Rows, look: _Look, hints: Hints, description: str) -> Sheet:
    """The table without its hidden columns, and with its merged cells filled in.

    Hidden rows stay: a filter is a choice among the rows, which could have been made by their labels.
    """

    def sheet_without(places: dict[int, str]) -> Sheet:
        shown = ([cell for place, cell in enumerate(row) if place not in places] for row in rows)
        return sheet_from_rows(list(enumerate(shown if places else rows, start=1)), hints, description)

    hidden = _hidden_columns(rows, look, hints.expected)
    sheet = sheet_without(hidden)
    expected = hints.expected
    by_position = hidden and expected and not (sheet.named and expected.named)
    if by_position and expected and len(sheet.names) + len(hidden) in map(len, layouts(expected).values()):
        if expected.reading is not None:
            raise InputError(
                f"columns are matched by position, so the hidden {listing(hidden.values())} may or may not "
                "count; unhide or delete it"
            )
        sheet = sheet_without(hidden := {})  # In format 1, hidden columns counted.
    if filled := _fill_merged(rows, look, [line - 1 for line in sheet.lines]):
        sheet = sheet_without(hidden)
        sheet.notes.append(f"Cells that take the value of a merged cell: {filled:,}.")
    if hidden:
        sheet.notes.append(f"Hidden columns, left out: {listing(hidden.values(), most=20)}.")
    if count := sum(line - 1 in look.hidden_rows for line in sheet.lines):
        sheet.notes.append(f"Hidden rows, read like the others: {count:,}.")
    return sheet


def _hidden_columns(rows: _Rows, look: _Look, expected: Columns | None) -> dict[int, str]:
    """Those that hold something and that no classifier asks for by name, each with its letter and first cell."""
    from openpyxl.utils import get_column_letter

    needed = {name.strip() for name in expected.names} if expected and look.hidden_columns else set()
    if expected and expected.origin:
        needed.add(expected.origin.label)
    hidden = {}
    for place in range(max(map(len, rows), default=0)):
        if any(place in span for span in look.hidden_columns):
            cells = [row[place] for row in rows if row and row[place]]
            if cells and needed.isdisjoint(cells[:_HEADER_WITHIN]):
                hidden[place] = f"{get_column_letter(place + 1)}: {cells[0][:60]}"
    return hidden


def _fill_merged(rows: _Rows, look: _Look, body: list[int]) -> int:
    """Copy each merged cell of the table's ``body`` to the cells that it covers, and count them.

    A row or a column with nothing of its own only makes its neighbour larger. Filled, it would be a duplicate.
    """
    if not look.merged:
        return 0
    own_rows = set(body)
    own_columns = {place for row in body for place, cell in enumerate(rows[row]) if cell}
    filled = 0
    for down, across in look.merged:
        if down.start not in own_rows or across.start not in own_columns:
            continue
        first = rows[down.start]
        alone = not any(first[: across.start] + first[across.stop :])  # Such as a note below the table.
        places = [across.start] if alone else own_columns.intersection(across)
        for row, place in itertools.product(own_rows.intersection(down), places):
            filled += rows[row][place] != first[across.start]
            rows[row][place] = first[across.start]
    return filled
