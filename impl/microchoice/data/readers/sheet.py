"""What every reader returns: all the columns of a file, before any is chosen as the label or given a type."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from microchoice.data.matrix import Matrix
from microchoice.data.table import Columns


@dataclass(frozen=True)
class Hints:
    """What settles an ambiguous file: the user's flags, and the columns that a certificate expects."""

    header: bool | None = None
    decimal: str | None = None
    expected: Columns | None = None


@dataclass(frozen=True)
class Sheet:
    """``cells`` holds the columns that are still text, by position; ``block`` holds the others, in order.

    ``notes`` say how the file was understood, and name whatever was skipped.
    """

    names: tuple[str, ...]
    named: bool
    block: Matrix
    cells: dict[int, Sequence[str]]
    notes: list[str]
    declared_text: frozenset[int] = frozenset()
    lines: Sequence[int] = field(default=())

    def where(self, row: int) -> str:
        return f"line {self.lines[row]}" if self.lines else f"row {row + 1}"


def numbered_names(count: int) -> tuple[str, ...]:
    return tuple(f"column_{place}" for place in range(1, count + 1))
