"""Excel's xlsx format, read by openpyxl as Excel shows it. A formula counts as the value last computed for it."""

import importlib.util
import io
import itertools
import re
import zipfile
from collections import defaultdict
from typing import Any
from xml.etree import ElementTree

from microchoice.data.spelling import two_codes
from microchoice.data.table import Columns
from microchoice.errors import InputError, listing
from microchoice.io.content import reporting_damage, require_size
from microchoice.io.grid import Grid, find_table
from microchoice.io.selection import layouts
from microchoice.io.sheet import Hints, Sheet, as_text

_Rows = dict[int, list[str]]
"""The cells of the rows that hold something, by their lines."""
_Span = tuple[range, range]
"""Lines, counting from 1, and places in a row, counting from 0."""

_STRICT = b"purl.oclc.org/ooxml/spreadsheetml"
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_DIGITS = re.compile(r"(0+)(?:\.(0+))?")  # A number format that only pads with zeros.
_HEADER_WITHIN, _MOST_CODES = 100, 2000
_PLACEHOLDERS = {"", "0", "0.0", "False"}


def read_xlsx(content: bytes, hints: Hints) -> Sheet:
    """The first visible worksheet that holds a table."""
    if importlib.util.find_spec("openpyxl") is None:
        raise InputError("reading xlsx needs the 'files' extra: pip install openpyxl")
    as_shown = not hints.expected or hints.expected.as_read.as_shown
    with reporting_damage("xlsx workbook (other zip archives must be unpacked first)"):
        book, pages = _opened(content, as_shown), []
        for worksheet in book.wb.worksheets:
            if worksheet.sheet_state == "visible" and (page := _Page(worksheet, as_shown)).rows:
                pages.append(page)
                if sum(sum(map(bool, row)) > 1 for row in page.rows.values()) > 1:
                    pages = [page]  # The worksheets before it hold only notes.
                    break
        # Programs that write formulas without computing them say so. openpyxl's own default says so of any file.
        settings = ElementTree.fromstring(book.archive.read(book.parser.workbook_part_name)).find("{*}calcPr")
    if not pages:
        raise InputError("the file has no rows")
    page, totals = pages[0], ", ".join(str(lines.start) for lines, _ in pages[0].totals)
    sheet, places = _table(page, page.without_totals(), hints, as_shown)
    if totals and len(sheet.lines) < (hints.certified_rows or 0):
        sheet, places = _table(page, page.rows, hints, as_shown)
        sheet.notes.append(
            f"The count is doubtful: the certificate took the totals on line {totals} for a row."
        )
    elif totals:
        sheet.notes.append(f"The table's totals row, on line {totals}, was skipped.")
    if others := [name for name in book.wb.sheetnames if name != page.title]:
        sheet.notes.append(f"Other sheets, not read: {listing(others)}.")

    for column, place in enumerate(places):
        numbers = page.numbers[place]
        if len({form for _, form in numbers}) > 1 and (
            pair := two_codes((_padded(*n), n[0]) for n in numbers)
        ):
            sheet.shown_apart[column] = pair
    if settings is not None and (
        settings.get("fullCalcOnLoad") in ("1", "true") or settings.get("calcCompleted") in ("0", "false")
    ):
        _set_placeholders_aside(sheet, page, places, hints)
    return sheet


def _opened(content: bytes, as_shown: bool) -> Any:
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS

    archive = zipfile.ZipFile(io.BytesIO(content))
    require_size(sum(part.file_size for part in archive.infolist()))
    if "xl/workbook.xml" in archive.namelist() and _STRICT in archive.read("xl/workbook.xml"):
        raise InputError(
            "this is Strict Open XML, which cannot be read; save it as an Excel Workbook, or CSV"
        )
    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
    reader.read()
    # openpyxl undoes one escape, that of "_", after which the others cannot be told from a user's text.
    part = reader.package.find(SHARED_STRINGS)
    if as_shown and part is not None and b"x005F_" in (stored := archive.read(part.PartName[1:])):
        strings = ElementTree.fromstring(stored).iterfind("{*}si")
        reader.shared_strings[:] = [Text.from_tree(string).content for string in strings]
    return reader


class _Page:
    """A worksheet's cells, and how they are shown.

    It drives openpyxl's streaming parser itself, since a worksheet tells how it is shown only if it is held in
    memory whole, and never gives both a formula and its value.
    """

    def __init__(self, worksheet: Any, as_shown: bool) -> None:
        from openpyxl.cell.read_only import ReadOnlyCell
        from openpyxl.packaging.relationship import get_dependents, get_rels_path
        from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

        self.title: str = worksheet.title
        self.rows: _Rows = {}
        self.formulas: list[_Span] = []
        self.numbers: defaultdict[int, dict[tuple[float, str], None]] = defaultdict(dict)
        """Each column's first different numbers, with their formats."""
        book, part = worksheet.parent, worksheet._worksheet_path
        links = (
            get_dependents(book._archive, path)
            if (path := get_rels_path(part)) in book._archive.namelist()
            else ()
        )
        self.totals: list[_Span] = []
        for table in (
            ElementTree.fromstring(book._archive.read(link.target))
            for link in links
            if link.Type.endswith("/table")
        ):
            if count := int(table.get("totalsRowCount", 0)):
                lines, places = _span(table.attrib["ref"])
                self.totals.append((lines[-count:], places))

        dates = (book.epoch, book._date_formats, book._timedelta_formats)
        parser = WorkSheetParser(book._archive.open(part), worksheet._shared_strings, True, *dates)

        def parse_cell(element: Any) -> Any:
            cell = ReadOnlyCell(worksheet, **WorkSheetParser.parse_cell(parser, element))
            if (formula := element.find(FORMULA_TAG)) is not None:
                is_array = formula.get("t") in ("array", "dataTable")
                self.formulas.append(_span((is_array and formula.get("ref")) or cell.coordinate))
                if (
                    cell.value is None
                    and cell.data_type == "n"
                    and not any(cell.row in at for at, _ in self.totals)
                ):
                    raise InputError(
                        f"the formula in cell {cell.coordinate} was never computed; open the workbook and save it again"
                    )
            if type(cell.value) in (int, float) and len(self.numbers[cell.column - 1]) < _MOST_CODES:
                self.numbers[cell.column - 1][cell.value, cell.number_format] = None
            return cell.column - 1, _text(cell.value, as_shown)

        parser.parse_cell = parse_cell
        for line, cells in parser.parse():
            if filled := {place: text for place, text in cells if text}:
                self.rows[line] = [filled.get(place, "") for place in range(cells[-1][0] + 1)]
        self.width = max(map(len, self.rows.values()), default=0)
        require_size(8 * self.width * len(self.rows))
        for row in self.rows.values():
            row += [""] * (self.width - len(row))

        self.merged = (
            [_span(cells.ref) for cells in parser.merged_cells.mergeCell] if parser.merged_cells else []
        )
        self.hidden_lines = {int(line) for line, row in parser.row_dimensions.items() if _is_hidden(row)}
        hidden = filter(_is_hidden, parser.column_dimensions.values())
        self.hidden_places = [range(int(columns["min"]) - 1, int(columns["max"])) for columns in hidden]

    def without_totals(self) -> _Rows:
        rows = dict(self.rows)
        for lines, places in self.totals:
            for line in rows.keys() & lines:
                rows[line] = ["" if place in places else cell for place, cell in enumerate(rows[line])]
        return rows


def _is_hidden(attributes: dict[str, str]) -> bool:
    return attributes.get("hidden") in ("1", "true")


def _span(reference: str) -> _Span:
    from openpyxl.utils import range_boundaries

    left, top, right, bottom = range_boundaries(reference)
    return range(top or 1, (bottom or 2**20) + 1), range((left or 1) - 1, right or 2**14)


def _text(value: object, as_shown: bool) -> str:
    if isinstance(value, float):  # The zero keeps 1.234 from being read as 1234 beside decimal commas.
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(value))
    if isinstance(value, str) and as_shown:
        value = _ESCAPES.sub(_unescaped, value).replace("\r\n", "\n").replace("\r", "\n")
    return (as_text(value) or "").strip()


def _unescaped(escapes: re.Match[str]) -> str:
    """Each ``_x000D_`` is a unit of UTF-16."""
    return bytes.fromhex(escapes[0].replace("_x", "").replace("_", "")).decode("utf-16-be", "replace")


def _padded(value: float, number_format: str) -> str:
    """The number with the zeros that its format puts before and after it."""
    whole, _, fraction = repr(abs(value)).removesuffix(".0").partition(".")
    if zeros := _DIGITS.fullmatch(number_format):
        whole, fraction = whole.zfill(len(zeros[1])), fraction.ljust(len(zeros[2] or ""), "0")
    return f"{'-' * (value < 0)}{whole}.{fraction}".rstrip(".")


def _table(page: _Page, rows: _Rows, hints: Hints, as_shown: bool) -> tuple[Sheet, list[int]]:
    """The table without its hidden columns and with its merged cells filled in; and its columns' places.

    Hidden rows stay: a filter is a choice among the rows, which could have been made by their labels.
    """

    def without(hidden: dict[int, str]) -> tuple[Sheet, list[int]]:
        shown = [place for place in range(page.width) if place not in hidden]
        grid = Grid.of({line: [row[place] for place in shown] for line, row in rows.items()})
        sheet = find_table(grid, hints, f"xlsx, sheet {page.title!r}")
        return sheet, [shown[place] for place in sheet.places]

    hidden, expected = _hidden_columns(page, hints.expected), hints.expected
    sheet, places = without(hidden)
    by_position = hidden and expected and not (sheet.named and expected.named)
    if by_position and expected and len(sheet.names) + len(hidden) in map(len, layouts(expected).values()):
        if as_shown:
            raise InputError(
                f"columns are matched by position, so the hidden {listing(hidden.values())} may or may not "
                "count; unhide or delete it"
            )
        sheet, places = without(hidden := {})
    if as_shown and page.merged and (filled := _fill_merged(rows, page.merged, rows.keys() & sheet.lines)):
        sheet, places = without(hidden)
        sheet.notes.append(f"Cells that take the value of a merged cell: {filled:,}.")
    if hidden:
        sheet.notes.append(f"Hidden columns, left out: {listing(hidden.values(), most=20)}.")
    if count := len(page.hidden_lines.intersection(sheet.lines)):
        sheet.notes.append(f"Hidden rows, read like the others: {count:,}.")
    return sheet, places


def _hidden_columns(page: _Page, expected: Columns | None) -> dict[int, str]:
    """Those that hold something and that no classifier asks for by name, each with its letter and first cell."""
    from openpyxl.utils import get_column_letter

    needed = {name.strip() for name in expected.names} if expected and page.hidden_places else set()
    if expected and expected.origin:
        needed.add(expected.origin.label)
    hidden = {}
    for place in sorted(set(range(page.width)).intersection(itertools.chain(*page.hidden_places))):
        cells = [row[place] for row in page.rows.values() if row[place]]
        if cells and needed.isdisjoint(cells[:_HEADER_WITHIN]):
            hidden[place] = f"{get_column_letter(place + 1)}: {cells[0][:60]}"
    return hidden


def _fill_merged(rows: _Rows, merged: list[_Span], body: set[int]) -> int:
    """Copy each merged cell of the table's ``body`` to the cells that it covers, and count them.

    A row or a column with nothing of its own only makes its neighbour larger. Filled, it would be a duplicate.
    """
    in_use, filled = {place for line in body for place, cell in enumerate(rows[line]) if cell}, 0
    for down, across in merged:
        if down.start in body and across.start in in_use:
            first = rows[down.start]
            alone = not any(first[: across.start] + first[across.stop :])  # Such as a note below the table.
            places = [across.start] if alone else in_use.intersection(across)
            for line, place in itertools.product(body.intersection(down), places):
                filled += rows[line][place] != first[across.start]
                rows[line][place] = first[across.start]
    return filled


def _set_placeholders_aside(sheet: Sheet, page: _Page, places: list[int], hints: Hints) -> None:
    """A writer stores a zero for a formula, or one value throughout, unless it was told each one's result."""
    stored: dict[int, list[str]] = {place: [] for place in places}
    for down, across in page.formulas:
        body = range(max(down.start, sheet.lines[0]), min(down.stop, sheet.lines[-1] + 1))
        for place, line in itertools.product(stored.keys() & across, body):
            stored[place].append(page.rows[line][place] if line in page.rows else "")
    for column, cells in enumerate(stored.values()):
        if _PLACEHOLDERS.intersection(cells) or len(cells) > 1 == len(set(cells)):
            cause = (
                f"the workbook asks to be computed when it is opened, so the formulas in column "
                f"{sheet.names[column]!r} were never computed, and hold placeholders"
            )
            if hints.certified_rows is None:
                sheet.unreadable[column] = f"{cause}; open it, recalculate it and save it again"
            else:
                sheet.notes.append(f"The count is doubtful if it rests on this: {cause}.")
