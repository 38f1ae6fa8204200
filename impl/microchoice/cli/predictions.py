"""Predictions as CSV."""

import csv
import io
import re
from collections.abc import Sequence

from microchoice.render.text import printable

# What a spreadsheet would take for a formula. A lone sign or a plain number is harmless, and is a common label.
_FORMULA = re.compile(r"\s*(?![+-]+$|[+-]\d+\.?\d*$)[=+\-@]")


def prediction_lines(labels: Sequence[object]) -> list[str]:
    """A header, and one line a row. A label that could run as a formula gets a leading apostrophe."""
    cells = {label: _cell(label) for label in set(labels)}
    return ["prediction", *(cells[label] for label in labels)]


def _cell(label: object) -> str:
    text, line = printable(label), io.StringIO()
    csv.writer(line, lineterminator="").writerow(
        [f"'{text}" if isinstance(label, str) and _FORMULA.match(text) else text]
    )
    return line.getvalue()
