"""Feature columns as they were read, and the description of them that a certificate keeps."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from microchoice.data.matrix import Matrix


@dataclass(frozen=True, eq=False)
class Words:
    """A text column: the values that occur in it, and each row's place among them. None is a missing cell."""

    distinct: tuple[str | None, ...]
    codes: NDArray[np.integer]

    @staticmethod
    def of(cells: Iterable[str | None]) -> "Words":
        place: dict[str | None, int] = {}
        codes = np.fromiter((place.setdefault(cell, len(place)) for cell in cells), dtype=np.int32)
        return Words(tuple(place), codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[str | None]:
        return map(self.distinct.__getitem__, self.codes.tolist())

    def count(self, value: str | None) -> int:
        return int((self.codes == self.distinct.index(value)).sum()) if value in self.distinct else 0


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What was decided about the training data's cells, so that a new cell gets its value in the same way."""

    encoding: str | None = None
    """That of the file's text, if it was text."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, unless nothing showed one."""
    other_decimal: tuple[str, ...] = ()
    """The columns that had the other mark."""
    missing: tuple[str, ...] = ()
    """The words, in lower case, that stood for a missing cell."""
    declared: tuple[str, ...] = ()
    """The text columns whose cells were taken just as they are, because their type was declared."""
    index_base: Literal[0, 1] | None = None
    """The first index of a libsvm file."""


@dataclass(frozen=True)
class Origin:
    """Where the features stood in their file, so that the file can be read the same way again."""

    header: tuple[str, ...]
    label: str
    dropped: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """Feature columns before encoding. NaN and None stand for missing cells.

    ``numbers`` holds, in order, the columns of ``names`` that are not in ``words``. Where ``named`` is False
    the names are made up, and columns are matched by position.
    """

    names: tuple[str, ...]
    numbers: Matrix
    words: dict[str, Words] = field(default_factory=dict)
    named: bool = True
    origin: Origin | None = None
    reading: Reading = field(default_factory=Reading)

    @property
    def rows(self) -> int:
        return int(self.numbers.shape[0])


@dataclass(frozen=True)
class Columns:
    """The columns that a classifier expects.

    A text column has an entry in ``levels`` and becomes one 0/1 column for each level, where None is the
    level of a missing cell. A value that is not among the levels becomes all zeros.
    """

    names: tuple[str, ...]
    levels: dict[str, tuple[str | None, ...]]
    named: bool
    origin: Origin | None
    reading: Reading | None = None
    """None in a certificate of format 1."""

    @property
    def width(self) -> int:
        """The number of encoded columns."""
        return len(self.names) + sum(len(levels) - 1 for levels in self.levels.values())

    def is_consistent(self) -> bool:
        """Whether a description from outside can be used to encode a table."""
        names = set(self.names)
        laid_out = self.origin is None or names <= set(self.origin.header) - {self.origin.label}
        distinct = 0 < len(names) == len(self.names)
        return distinct and laid_out and names.issuperset(self.levels) and all(self.levels.values())

    def encoded(self) -> list[tuple[str, int | None]]:
        """For each encoded column: its source column, and the number of its level if it has one."""
        return [
            (name, level)
            for name in self.names
            for level in (range(len(self.levels[name])) if name in self.levels else [None])
        ]
