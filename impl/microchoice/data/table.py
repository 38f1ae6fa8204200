"""Feature columns as they were read, and the description of them that a certificate keeps."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from microchoice.data.matrix import Indices, Matrix
from microchoice.doubts import Doubt


class Words:
    """A text column: the values that occur in it, and each row's place among them. None is a missing cell."""

    def __init__(self, distinct: tuple[str | None, ...], codes: NDArray[np.integer]) -> None:
        self.distinct, self._codes = distinct, codes

    @staticmethod
    def of(cells: Iterable[str | None]) -> "Words":
        place: dict[str | None, int] = {}
        codes = np.fromiter((place.setdefault(cell, len(place)) for cell in cells), dtype=np.int32)
        return Words(tuple(place), codes)

    @property
    def codes(self) -> NDArray[np.integer]:
        return self._codes

    def __len__(self) -> int:
        return len(self._codes)

    def __iter__(self) -> Iterator[str | None]:
        return map(self.distinct.__getitem__, self.codes.tolist())

    def count(self, value: str | None) -> int:
        return int((self.codes == self.distinct.index(value)).sum()) if value in self.distinct else 0

    def respelled(self, spell: Callable[[str | None], str | None]) -> "Words":
        """The column with each value replaced. Values that get one spelling become one."""
        spelled = Words.of(map(spell, self.distinct))
        keeps_places = len(spelled.distinct) == len(self.distinct)
        return Words(spelled.distinct, self.codes if keeps_places else spelled.codes[self.codes])

    def entries(self, place: dict[str | None, int]) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        """The rows whose value has a ``place``, and those places."""
        places = np.array([place.get(word, -1) for word in self.distinct], dtype=np.int32)[self.codes]
        rows = np.flatnonzero(places >= 0)
        return rows, places[rows]


class SparseWords(Words):
    """A text column that holds ``omitted`` in all rows but ``rows``, which hold ``written``."""

    def __init__(self, length: int, omitted: str | None, rows: NDArray[np.integer], written: Words) -> None:
        self._length, self.omitted, self._rows, self._written = length, omitted, rows, written
        new = len(rows) < length and omitted not in written.distinct
        self.distinct = (*written.distinct, omitted) if new else written.distinct

    @property
    def codes(self) -> NDArray[np.integer]:
        usual = self.distinct.index(self.omitted) if self.omitted in self.distinct else 0
        codes = np.full(self._length, usual, dtype=np.int32)
        codes[self._rows] = self._written.codes
        return codes

    def __len__(self) -> int:
        return self._length

    def count(self, value: str | None) -> int:
        return self._written.count(value) + (self._length - len(self._rows)) * (value == self.omitted)

    def respelled(self, spell: Callable[[str | None], str | None]) -> Words:
        return SparseWords(self._length, spell(self.omitted), self._rows, self._written.respelled(spell))

    def entries(self, place: dict[str | None, int]) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        if self.omitted in place:
            return super().entries(place)
        at, places = self._written.entries(place)
        return self._rows[at], places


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
    uncoded: dict[str, str] = field(default_factory=dict)
    """For the text columns of a large sparse file, the level that rows omit. Its 0/1 column stays 0."""
    as_shown: bool = True
    """Whether a workbook is read as Excel shows it: with merged cells filled, and without hidden columns."""


_FILE_OF_FORMAT_1 = Reading(missing=("", "?", "na", "n/a", "nan", "null", "#n/a", "<na>"), as_shown=False)


@dataclass(frozen=True)
class Origin:
    """Where the features stood in their file, so that the file can be read the same way again."""

    header: tuple[str, ...]
    label: str
    dropped: tuple[str, ...]


@dataclass(frozen=True)
class Ids:
    """A column that is named like an ID: a number for each row's value, or −1 if it has none."""

    codes: Indices
    of_people: bool
    """Whether it names people or the like, and so cannot be the code of a category."""


@dataclass(frozen=True)
class Table:
    """Feature columns before encoding. NaN and None stand for missing cells.

    ``numbers`` holds, in order, the columns of ``names`` that are not in ``words``. Where ``named`` is False
    the names are made up, and columns are matched by position. ``left_out_ids`` has the columns that are named like
    an ID and are no features.
    """

    names: tuple[str, ...]
    numbers: Matrix
    words: dict[str, Words] = field(default_factory=dict)
    named: bool = True
    origin: Origin | None = None
    reading: Reading = field(default_factory=Reading)
    left_out_ids: dict[str, Ids] = field(default_factory=dict)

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
    unused_levels: dict[str, int] = field(default_factory=dict)
    """How many more levels a text column had in training. A certificate leaves out those that it does not use."""

    @property
    def as_read(self) -> Reading:
        """The ``reading``, or what format 1 always did: it took no file's text as declared."""
        return self.reading or (_FILE_OF_FORMAT_1 if self.origin else Reading(as_shown=False))

    @property
    def width(self) -> int:
        """The number of encoded columns."""
        return len(self.names) + sum(len(levels) - 1 for levels in self.levels.values())

    @property
    def uncoded(self) -> dict[str, str]:
        """For some text columns, the level whose 0/1 column stays 0."""
        return self.reading.uncoded if self.reading else {}

    def is_consistent(self) -> bool:
        """Whether a description from outside can be used to encode a table."""
        names, origin = set(self.names), self.origin
        distinct = 0 < len(names) == len(self.names)
        coded = names.issuperset(self.levels) and self.uncoded.keys() <= self.levels.keys()
        if origin is not None:
            if origin.label in names:
                return False
            in_order = origin.header[: len(self.names)] == self.names  # Far quicker than a set of millions.
            if not (in_order or names.issubset(origin.header)):
                return False
        counted = (
            self.unused_levels.keys() <= self.levels.keys()
            and min(self.unused_levels.values(), default=1) > 0
        )
        return (
            distinct
            and coded
            and counted
            and all(kept or name in self.unused_levels for name, kept in self.levels.items())
        )

    def encoded(self) -> Sequence[tuple[str, int | None]]:
        """For each encoded column: its source column, and the number of its level if it has one."""
        if not self.levels:
            return _Unchanged(self.names)
        return [
            (name, level)
            for name in self.names
            for level in (range(len(self.levels[name])) if name in self.levels else [None])
        ]


@dataclass(frozen=True)
class PredictedFile:
    """A model's predictions or scores, with what only their file can tell.

    ``columns`` is what a certificate keeps of the file. ``other_cells`` numbers the values of its other columns, in
    which copied rows show.
    """

    predicted: Any
    columns: Columns
    ids: dict[str, Ids]
    other_cells: Matrix | None
    doubts: Sequence[Doubt]


@dataclass(frozen=True)
class _Unchanged(Sequence[tuple[str, None]]):
    """The encoded columns of numbers alone. There may be millions, so they are not listed."""

    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, place: Any) -> Any:
        return _Unchanged(self.names[place]) if isinstance(place, slice) else (self.names[place], None)
