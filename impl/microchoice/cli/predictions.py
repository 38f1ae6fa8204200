"""Predictions as CSV."""

import csv
import io
import re
from collections.abc import Sequence

from microchoice.data.table import Columns, Table
from microchoice.errors import listing
from microchoice.report.text import count_of, printable

# What a spreadsheet would take for a formula. A lone sign or a plain number is harmless, and is a common label.
_FORMULA = re.compile(r"\s*(?![+-]+$|[+-]\d+\.?\d*$)[=+\-@]")


def prediction_lines(labels: Sequence[object]) -> list[str]:
    """A header, and one line a row. A label that could run as a formula gets a leading apostrophe."""
    cells = {label: _cell(label) for label in set(labels)}
    return ["prediction", *(cells[label] for label in labels)]


def unseen_levels(table: Table, columns: Columns) -> list[str]:
    """A note for each text column with values that training never saw."""
    notes = []
    for name, words in table.words.items():
        unseen = set(words).difference(columns.levels[name])
        if unseen:
            rows, shown = (
                sum(word in unseen for word in words),
                sorted(word or "(missing)" for word in unseen),
            )
            notes.append(
                f"Column {name!r} matches no known level in {count_of(rows, 'row')}: {listing(shown)}."
            )
    return notes


def _cell(label: object) -> str:
    text, line = printable(label), io.StringIO()
    csv.writer(line, lineterminator="").writerow(
        [f"'{text}" if isinstance(label, str) and _FORMULA.match(text) else text]
    )
    return line.getvalue()
