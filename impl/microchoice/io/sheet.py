"""What every reader returns: all the columns of a file, before any is chosen as the label or given a type."""

from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from microchoice.data.matrix import Matrix
from microchoice.data.table import Columns, Reading

Cells = Any
"""A column of text: ``Words``, a sequence of str or None, or an Arrow array of strings or a dictionary of them."""


@dataclass(frozen=True)
class Hints:
    """What settles an ambiguous file: the user's flags, and the columns that a certificate expects."""

    header: bool | None = None
    decimal: str | None = None
    expected: Columns | None = None
    encoding: str | None = field(default=None, kw_only=True)
    names: tuple[str, ...] = field(default=(), kw_only=True)
    """Names that the header must have, so that a first row with one of them is the header."""
    reading: Reading | None = field(default=None, kw_only=True)
    """How a certified file was read, if no columns are ``expected``."""
    certified_rows: int | None = field(default=None, kw_only=True)
    """Set for ``verify``. What a certificate counted is read as it was then, with a note if that is doubtful."""

    @property
    def levels(self) -> set[str | None]:
        """Those of all the expected columns together."""
        return set().union(*self.expected.levels.values()) if self.expected else set()


@dataclass(frozen=True)
class Sheet:
    """``cells`` holds the columns that are still text, by position; ``block`` holds the others, in order.

    ``notes`` say how the file was understood, and name whatever was skipped. In a column of
    ``declared_text`` only None is missing, and every other cell is taken as written.
    """

    names: tuple[str, ...]
    named: bool
    block: Matrix
    cells: MutableMapping[int, Cells]
    notes: list[str]
    declared_text: frozenset[int] = frozenset()
    lines: Sequence[int] | NDArray[np.intp] = field(default=())
    index_base: Literal[0, 1] | None = None
    encoding: str | None = None
    separator: str | None = None
    unreadable: dict[int, str] = field(default_factory=dict)
    """Columns that can only be left out, by position, each with the reason."""
    long_numbers: dict[int, Cells] = field(default_factory=dict)
    """The digits of those columns of the block that its floats have rounded, by position."""
    shown_apart: dict[int, tuple[str, str]] = field(default_factory=dict)
    """For some columns of a workbook, two ways in which its formats show one number, such as 3.1 and 3.10."""
    gap: int | None = None
    """The first line that was skipped though it may be a row, so that the rows after it moved up."""
    places: tuple[int, ...] = ()
    """Where the columns of a CSV file or a workbook stood, before any was skipped."""

    def where(self, row: int) -> str:
        return f"line {self.lines[row]}" if len(self.lines) else f"row {row + 1}"


def first_gap(lines: Sequence[str], rows: Sequence[int]) -> int | None:
    """The first empty line between the first and the last of the ``rows``. Lines count from 1."""
    return next((line for line in range(rows[0], rows[-1]) if not lines[line - 1].strip()), None)


def numbered_names(count: int) -> tuple[str, ...]:
    return tuple(f"column_{place}" for place in range(1, count + 1))
