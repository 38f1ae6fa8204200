"""Checking what a certificate says of its file: the layout, and the way that cells were read."""

import re

from microchoice.data.arrays import made_up_names
from microchoice.data.table import Columns, Table
from microchoice.errors import listing
from microchoice.io.numerals import MISSING
from microchoice.verification.findings import require, require_all_equal, require_equal

_OF_A_FILE = ("encoding", "decimal", "index_base")


def check_reading(columns: Columns) -> None:
    """The fingerprint fixes the order of the features, and a file without names is laid out by ``origin``."""
    origin, reading = columns.origin, columns.reading
    if origin:
        others = {origin.label, *origin.dropped}
        features = [name for name in origin.header if name not in others]
        require(
            tuple(features) == columns.names,
            "columns.origin.header",
            f"the stored order of columns, {listing(features)}, is not the data's, {listing(columns.names)}",
        )
        require_all_equal(
            "columns.origin.dropped",
            origin.dropped,
            [name for name in origin.header if name in others and name != origin.label],
        )
        require(
            origin.header.count(origin.label) == 1, "columns.origin.label", "it must be in the header once"
        )
    if not columns.named:
        made_up = (
            all(re.fullmatch(r"column_\d+", name) for name in columns.names)
            if origin
            else columns.names == made_up_names(len(columns.names))
        )
        require(made_up, "columns.named", "it is false, but the names are not made up")
    if reading:
        require_equal("columns.reading.missing", reading.missing, MISSING if origin else ())
        for name in () if origin else _OF_A_FILE:
            require_equal(f"columns.reading.{name}", getattr(reading, name), None)


def reading_warnings(columns: Columns, table: Table) -> list[str]:
    """The certified table may come in another form than it had, or with more columns. Neither is a mismatch."""
    warnings = _other_forms(columns, table)
    by_name = table.named and columns.named and table.names != columns.names
    if by_name and (others := {*table.names} - {*columns.names}):
        warnings.append(
            f"The data has columns that were not offered, {listing(sorted(others))}; that choice is unpaid."
        )
    return warnings


def _other_forms(columns: Columns, table: Table) -> list[str]:
    stored, found = columns.reading, table.reading
    if not (stored and columns.origin and table.origin):
        return []
    shown = [name for name in _OF_A_FILE if getattr(found, name) is not None]
    return [
        f"The certificate has {name} {getattr(stored, name)!r}, but this file has {getattr(found, name)!r}. "
        "Unless the table was saved again in another form, new rows will not be read as these were."
        for name in (*shown, "other_decimal", "declared")
        if getattr(stored, name) != getattr(found, name)
    ]
