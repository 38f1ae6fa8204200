"""What every reader returns: all the columns of a file, before any is chosen as the label or given a type."""

import datetime
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from microchoice.data.levels import as_in_a_file
from microchoice.data.matrix import Matrix, dense_column, is_sparse
from microchoice.data.table import Columns, Words
from microchoice.errors import InputError, listing
from microchoice.io.numerals import MISSING, Mark, distinct_cells


@dataclass(frozen=True)
class Hints:
    """What settles an ambiguous file: the user's flags, and the columns that a certificate expects."""

    header: bool | None = None
    decimal: str | None = None
    expected: Columns | None = None
    encoding: str | None = field(default=None, kw_only=True)
    names: tuple[str, ...] = field(default=(), kw_only=True)
    """Names that the header must have, so that a first row with one of them is the header."""
    certified_rows: int | None = field(default=None, kw_only=True)
    """Set for ``verify``. What a certificate counted is read as it was then, with a note if that is doubtful."""

    @property
    def mark(self) -> Mark | None:
        return None if self.decimal is None else "," if self.decimal == "," else "."

    @property
    def levels(self) -> set[str | None]:
        """Those of all the expected columns together."""
        return set().union(*self.expected.levels.values()) if self.expected else set()


@dataclass(frozen=True)
class Sheet:
    """``block`` holds, in order, the columns that the file stores as numbers. ``cells`` holds the others by
    their places, each as ``Words`` or as an Arrow array. ``notes`` say how the file was understood.
    """

    names: tuple[str, ...]
    named: bool
    block: Matrix
    cells: dict[int, Any]
    notes: list[str]
    declared_text: frozenset[int] = frozenset()
    """The columns that the file declares to be text, in which a word such as NA is not missing."""
    lines: Sequence[int] | NDArray[np.intp] = field(default=())
    index_base: Literal[0, 1] | None = None
    encoding: str | None = None
    separator: str | None = None
    unreadable: dict[int, str] = field(default_factory=dict)
    """Columns that can only be left out, each with the reason."""
    long_numbers: dict[int, Any] = field(default_factory=dict)
    """The digits of those columns of the block that its floats have rounded."""
    shown_apart: dict[int, tuple[str, str]] = field(default_factory=dict)
    """For some columns of a workbook, two ways in which its formats show one number, such as 3.1 and 3.10."""
    gap: int | None = None
    """The first line that was skipped though it may be a row, so that the rows after it moved up."""
    places: tuple[int, ...] = ()
    """Where the columns of a CSV file or a workbook stood, before any was skipped."""

    def where(self, row: int) -> str:
        return f"line {self.lines[row]}" if len(self.lines) else f"row {row + 1}"

    def place_of(self, column: str) -> int:
        """A column by its name; or by its number, counting from 1; or by its name in another case, if one fits."""
        if column in self.names:
            return self.names.index(column)
        if column.isdecimal() and 1 <= int(column) <= len(self.names):
            return int(column) - 1
        alike = [i for i, name in enumerate(self.names) if name.casefold() == column.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
        raise InputError(f"there is no column {column!r}; the columns are {listing(self.names, most=20)}")

    def numbers(self, place: int) -> NDArray[Any]:
        """A column of the block. Integers stay integers."""
        block, at = self.block, place - sum(other < place for other in self.cells)
        return block[:, at] if block.dtype.kind in "iu" and not is_sparse(block) else dense_column(block, at)

    def words(self, place: int) -> Words:
        """Any column as text, just as it is written."""
        if place in self.cells:
            cells = self.cells[place]
            if isinstance(cells, Words):
                return cells
            if not (isinstance(cells, pa.ChunkedArray) and pa.types.is_dictionary(cells.type)):
                return as_words(self.strings(place))
            with self._checked(place):
                coded = cells.combine_chunks()
                used, codes = distinct_cells(coded.indices)
                entries = _as_strings(pa.chunked_array([coded.dictionary.take(used)])).to_pylist()
            return Words(tuple(entries), codes).respelled(lambda cell: cell)  # Two entries may be one text.
        values, codes = np.unique(self.numbers(place), return_inverse=True)
        return Words(tuple(repr(x).removesuffix(".0") if x == x else None for x in values.tolist()), codes)

    def written(self, place: int) -> Words:
        """The same with every digit. A float too large to tell whole numbers apart gets an exponent, to show that."""
        if place in self.long_numbers:
            return as_words(self.long_numbers[place])
        words = self.words(place)
        if place in self.cells or self.block.dtype.kind != "f":
            return words
        return words.respelled(lambda x: f"{float(x):.16e}" if x and abs(float(x)) >= 2**53 else x)

    def strings(self, place: int) -> Any:
        """The same as an Arrow array. Only now is a column converted, so one that is left out may hold anything."""
        if place in self.unreadable:
            raise InputError(self.unreadable[place])
        cells = self.cells.get(place)
        if cells is None or isinstance(cells, Words):
            return pa.array(list(self.words(place)), pa.large_string())
        with self._checked(place):
            return _as_strings(cells)

    @contextmanager
    def _checked(self, place: int) -> Iterator[None]:
        """Arrow trusts a file's codes and bytes until it is asked to check them."""
        cells = self.cells[place]
        try:
            cells.validate(full=place in self.declared_text)
            yield
        except (ValueError, OverflowError, pa.ArrowNotImplementedError) as error:
            raise InputError(
                f"column {self.names[place]!r} holds {cells.type}, which is neither numbers nor text that can be "
                f"read; drop it ({error})"
            ) from error


def _as_strings(cells: Any) -> Any:
    if cells.type == pa.string():
        return cells
    if pa.types.is_nested(getattr(cells.type, "storage_type", cells.type)):
        raise ValueError("a cell has several values")
    if isinstance(cells.type, pa.BaseExtensionType):
        return pa.array(map(as_text, cells.to_pylist()), pa.large_string())
    if pa.types.is_temporal(cells.type) or pa.types.is_boolean(cells.type):
        coded = cells.combine_chunks().dictionary_encode()
        return pa.array(map(as_text, coded.dictionary.to_pylist()), pa.large_string()).take(coded.indices)
    return cells.cast(pa.large_string())


def as_text(value: object) -> str | None:
    """A value as a CSV file would hold it."""
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return None if value is None else str(value)


def as_words(strings: Any) -> Words:
    distinct, codes = distinct_cells(strings)
    return Words(tuple(distinct.to_pylist()), codes)


def tidied(words: Words, known: Iterable[object] = (), missing: Collection[str] = MISSING) -> Words:
    """Each cell `as_in_a_file`, but a ``known`` word stays as it is."""
    texts = [word for word in known if isinstance(word, str)]
    spelled = {word.strip(): word for word in texts} | {word: word for word in texts}

    def tidy(cell: str | None) -> str | None:
        return (
            None
            if cell is None
            else spelled.get(cell, spelled.get(cell.strip(), as_in_a_file(cell, missing)))
        )

    return words.respelled(tidy)


def first_gap(lines: Sequence[str], rows: Sequence[int]) -> int | None:
    """The first empty line between the first and the last of the ``rows``. Lines count from 1."""
    return next((line for line in range(rows[0], rows[-1]) if not lines[line - 1].strip()), None)


def numbered_names(count: int) -> tuple[str, ...]:
    return tuple(f"column_{place}" for place in range(1, count + 1))
