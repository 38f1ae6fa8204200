"""Excel's xlsx format, read as Excel shows it."""

import datetime
import importlib.util
import io
import itertools
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import IO, Any
from xml.etree import ElementTree
from xml.parsers import expat

from microchoice.data.spelling import two_codes
from microchoice.data.table import Columns
from microchoice.errors import InputError, listing
from microchoice.io.content import require_size
from microchoice.io.damage import reporting_damage
from microchoice.io.grid import sheet_from_rows
from microchoice.io.selection import layouts
from microchoice.io.sheet import Hints, Sheet

_Rows = list[list[str]]
"""A page's cells from A1 on. An empty row has none."""
_Span = tuple[range, range]
"""Rows and columns, counting from 0."""

_STRICT = b"purl.oclc.org/ooxml/spreadsheetml"
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_HEADER_WITHIN = 100  # Rows.
_DIGITS = re.compile(r"(0+)(?:\.(0+))?")  # A number format that only pads with zeros.
_MOST_CODES = 2000
_PLACEHOLDERS = {"", "0", "0.0", "False"}


@dataclass
class _Look:
    """How a page is shown. Rows and columns count from 0."""

    merged: list[_Span] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    formulas: list[_Span] = field(default_factory=list)
    numbers: defaultdict[int, dict[tuple[float, str], None]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    """Each column's first different numbers, with their formats."""


def read_xlsx(content: bytes, hints: Hints) -> Sheet:
    """The first visible sheet that holds a table. A formula counts as the value last computed for it."""
    if importlib.util.find_spec("openpyxl") is None:
        raise InputError("reading xlsx needs the 'files' extra: pip install openpyxl")
    with reporting_damage("xlsx workbook (other zip archives must be unpacked first)"):
        _require_readable(zipfile.ZipFile(io.BytesIO(content)))
        as_shown = not hints.expected or hints.expected.as_read.as_shown
        book = _opened(content, as_shown=as_shown)
        title, rows, look, totals = _first_table(book, as_shown=as_shown)
        stale = _asks_to_be_computed(book)
    width = max(map(len, rows), default=0)
    require_size(8 * width * sum(map(bool, rows)))
    rows = [row + [""] * (width - len(row)) if row or width == 1 else row for row in rows]
    description, lines = f"xlsx, sheet {title!r}", ", ".join(str(down.start + 1) for down, _ in totals)
    sheet = _as_shown(_without(totals, rows), look, hints, description, stale=stale)
    if totals and len(sheet.lines) < (hints.certified_rows or 0):
        sheet = _as_shown(rows, look, hints, description, stale=stale)
        sheet.notes.append(
            f"The count is doubtful: the certificate took the totals on line {lines} for a row."
        )
    elif totals:
        sheet.notes.append(f"The table's totals row, on line {lines}, was skipped.")
    if others := [name for name in book.wb.sheetnames if name != title]:
        sheet.notes.append(f"Other sheets, not read: {listing(others)}.")
    return sheet


def _require_readable(archive: zipfile.ZipFile) -> None:
    require_size(sum(part.file_size for part in archive.infolist()))
    if "xl/workbook.xml" in archive.namelist() and _STRICT in archive.read("xl/workbook.xml"):
        raise InputError(
            "this is Strict Open XML, which cannot be read; save it as an Excel Workbook, or CSV"
        )


def _opened(content: bytes, *, as_shown: bool) -> Any:
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS

    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
    reader.read()
    if as_shown and (part := reader.package.find(SHARED_STRINGS)) is not None:
        # openpyxl undoes one escape, that of "_", after which the others cannot be told from a user's text.
        stored = reader.archive.read(part.PartName[1:])
        if b"x005F_" in stored:
            strings = ElementTree.fromstring(stored).iterfind("{*}si")
            reader.shared_strings[:] = [Text.from_tree(string).content for string in strings]
    return reader


def _asks_to_be_computed(book: Any) -> bool:
    """Programs that write formulas without computing them say so. openpyxl's own default says so of any file."""
    settings = ElementTree.fromstring(book.archive.read(book.parser.workbook_part_name)).find("{*}calcPr")
    return settings is not None and (
        settings.get("fullCalcOnLoad") in ("1", "true") or settings.get("calcCompleted") in ("0", "false")
    )


def _first_table(book: Any, *, as_shown: bool) -> tuple[str, _Rows, _Look, list[_Span]]:
    """The page's title, its cells, its look and its rows of totals."""
    parts = {page.name: link.target for page, link in book.parser.find_sheets()}
    pages = []
    for page in book.wb.worksheets:
        if page.sheet_state != "visible":
            continue
        look, totals = _look(book.archive.open(parts[page.title])), _totals(book.archive, parts[page.title])
        if rows := _page_rows(page, look, totals, as_shown=as_shown):
            pages.append((page.title, rows, look, totals))
            if sum(sum(map(bool, row)) > 1 for row in rows) > 1:
                return pages[-1]  # The sheets before it hold only notes.
    return pages[0] if pages else ("", [], _Look(), [])


def _totals(archive: zipfile.ZipFile, part: str) -> list[_Span]:
    """The rows of totals that a page's tables declare."""
    from openpyxl.packaging.relationship import get_dependents, get_rels_path

    links = get_dependents(archive, get_rels_path(part)) if get_rels_path(part) in archive.namelist() else ()
    spans = []
    for link in links:
        if link.Type.endswith("/table"):
            table = ElementTree.fromstring(archive.read(link.target))
            if count := int(table.get("totalsRowCount", 0)):
                down, across = _span(table.attrib["ref"], 0)
                spans.append((down[-count:], across))
    return spans


def _without(spans: Iterable[_Span], rows: _Rows) -> _Rows:
    rows = list(rows)
    for down, across in spans:
        for row in range(down.start, min(down.stop, len(rows))):
            cells = ["" if place in across else cell for place, cell in enumerate(rows[row])]
            rows[row] = cells if any(cells) else []
    return rows


def _page_rows(page: Any, look: _Look, totals: list[_Span], *, as_shown: bool) -> _Rows:
    page.reset_dimensions()  # Some writers store a wrong size, which would cut rows off.
    formulas = {(down.start + 1, across.start + 1) for down, across in look.formulas}
    rows = []
    for cells in page.iter_rows():
        row = [_text(cell.value, as_shown=as_shown) for cell in cells]
        rows.append(row if any(row) else [])
        for place, cell in enumerate(cells):
            if type(cell.value) in (int, float) and len(look.numbers[place]) < _MOST_CODES:
                look.numbers[place][cell.value, cell.number_format] = None
        for cell in cells if formulas else ():
            valueless = cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")
            if (
                valueless
                and (cell.row, cell.column) in formulas
                and not any(cell.row - 1 in down for down, _ in totals)
            ):
                raise InputError(
                    f"the formula in cell {cell.coordinate} was never computed; open the workbook and save it again"
                )
    while rows and not rows[-1]:
        rows.pop()
    return rows


def _text(value: object, *, as_shown: bool) -> str:
    """A value as a CSV file would hold it."""
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):  # The zero keeps 1.234 from being read as 1234 beside decimal commas.
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(value))
    if isinstance(value, str) and as_shown:
        return _ESCAPES.sub(_unescaped, value).replace("\r\n", "\n").replace("\r", "\n").strip()
    return "" if value is None else str(value).strip()


def _padded(value: float, number_format: str) -> str:
    """The number with the zeros that its format puts before and after it."""
    whole, _, fraction = repr(abs(value)).removesuffix(".0").partition(".")
    if zeros := _DIGITS.fullmatch(number_format):
        whole, fraction = whole.zfill(len(zeros[1])), fraction.ljust(len(zeros[2] or ""), "0")
    return f"{'-' * (value < 0)}{whole}.{fraction}".rstrip(".")


def _unescaped(escapes: re.Match[str]) -> str:
    """Each ``_x000D_`` is a unit of UTF-16."""
    return bytes.fromhex(escapes[0].replace("_x", "").replace("_", "")).decode("utf-16-be", "replace")


def _span(reference: str, last_row: int) -> _Span:
    from openpyxl.utils import range_boundaries

    left, top, right, bottom = range_boundaries(reference)
    return range((top or 1) - 1, bottom or last_row), range((left or 1) - 1, right or 2**14)


def _look(page: IO[bytes]) -> _Look:
    """openpyxl tells this only of a page that it holds in memory whole."""
    look, row, named_cell, cells_after = _Look(), 0, "", 0

    def note(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, named_cell, cells_after
        name, hidden = tag.rpartition(":")[2], attributes.get("hidden") in ("1", "true")
        if name == "c":  # A cell need not say where it is, if it is the next.
            named_cell, cells_after = (
                (attributes["r"], 0) if "r" in attributes else (named_cell, cells_after + 1)
            )
        elif name == "f" and attributes.get("t") in ("array", "dataTable") and "ref" in attributes:
            look.formulas.append(_span(attributes["ref"], row))
        elif name == "f" and tag != "xm:f":  # That is a rule of validation or colouring.
            place = (_span(named_cell, row)[1].start if named_cell else -1) + cells_after
            look.formulas.append((range(row - 1, row), range(place, place + 1)))
        elif name == "row":
            named_cell, cells_after = "", 0
            row = int(float(attributes.get("r", row + 1)))
            if hidden:
                look.hidden_rows.add(row - 1)
        elif name == "col" and hidden:
            look.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))
        elif name == "mergeCell":
            look.merged.append(_span(attributes["ref"], row))

    parser = expat.ParserCreate()
    parser.StartElementHandler = note
    parser.ParseFile(page)
    return look


def _as_shown(rows: _Rows, look: _Look, hints: Hints, description: str, *, stale: bool) -> Sheet:
    """The table without its hidden columns, and with its merged cells filled in.

    Hidden rows stay: a filter is a choice among the rows, which could have been made by their labels.
    """

    def sheet_without(places: dict[int, str]) -> Sheet:
        shown = ([cell for place, cell in enumerate(row) if place not in places] for row in rows)
        return sheet_from_rows(list(enumerate(shown if places else rows, start=1)), hints, description)

    hidden = _hidden_columns(rows, look, hints.expected)
    sheet = sheet_without(hidden)
    expected = hints.expected
    as_shown = not expected or expected.as_read.as_shown
    by_position = hidden and expected and not (sheet.named and expected.named)
    if by_position and expected and len(sheet.names) + len(hidden) in map(len, layouts(expected).values()):
        if as_shown:
            raise InputError(
                f"columns are matched by position, so the hidden {listing(hidden.values())} may or may not "
                "count; unhide or delete it"
            )
        sheet = sheet_without(hidden := {})
    if as_shown and (filled := _fill_merged(rows, look, [line - 1 for line in sheet.lines])):
        sheet = sheet_without(hidden)
        sheet.notes.append(f"Cells that take the value of a merged cell: {filled:,}.")
    if hidden:
        sheet.notes.append(f"Hidden columns, left out: {listing(hidden.values(), most=20)}.")
    if count := sum(line - 1 in look.hidden_rows for line in sheet.lines):
        sheet.notes.append(f"Hidden rows, read like the others: {count:,}.")
    shown = [place for place in range(max(map(len, rows))) if place not in hidden]
    places = [shown[place] for place in sheet.places if place < len(shown)]
    for column, place in enumerate(places):
        numbers = look.numbers[place]
        if len({form for _, form in numbers}) > 1 and (
            pair := two_codes((_padded(*each), each[0]) for each in numbers)
        ):
            sheet.shown_apart[column] = pair
    if stale:
        _set_placeholders_aside(sheet, rows, look, places, hints)
    return sheet


def _set_placeholders_aside(sheet: Sheet, rows: _Rows, look: _Look, places: list[int], hints: Hints) -> None:
    """A writer stores a zero for a formula, or one value throughout, unless it was told each one's result."""
    stored: defaultdict[int, list[str]] = defaultdict(list)
    in_table = set(places)
    for down, across in look.formulas:
        body = range(max(down.start, sheet.lines[0] - 1), min(down.stop, sheet.lines[-1]))
        for place, row in itertools.product(in_table.intersection(across), body):
            stored[place].append(rows[row][place] if rows[row] else "")
    for column, place in enumerate(places):
        cells = stored[place]
        if _PLACEHOLDERS.isdisjoint(cells) and not len(cells) > 1 == len(set(cells)):
            continue
        cause = (
            f"the workbook asks to be computed when it is opened, so the formulas in column "
            f"{sheet.names[column]!r} were never computed, and hold placeholders"
        )
        if hints.certified_rows is None:
            sheet.unreadable[column] = f"{cause}; open it, recalculate it and save it again"
        else:
            sheet.notes.append(f"The count is doubtful if it rests on this: {cause}.")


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
