"""One-hot coding, and matching a table's columns to those that a classifier expects.

Levels come from all rows. That is free: see "One-hot levels" in docs/proofs/extensions.md.
"""

import itertools
import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np
import scipy

from microchoice.data.arrays import is_storable
from microchoice.data.matrix import Indices, Matrix, is_sparse, row_chunks, stored_values
from microchoice.data.table import Columns, SparseWords, Table
from microchoice.errors import InputError, MismatchError, listing
from microchoice.limits import MAX_COLUMNS, MAX_FEATURE, MAX_LEVELS

_MOST_DENSE_CELLS = 2**26
_MOST_ONE_HOT_ENTRIES = 10**7


def describe(table: Table) -> Columns:
    """The table's columns, with the levels of its text columns in sorted order."""
    levels: dict[str, tuple[str | None, ...]] = {}
    for name, words in table.words.items():
        found = set(words.distinct)
        if len(found) > MAX_LEVELS:
            raise InputError(
                f"text column {name!r} has {len(found):,} different values, and the limit is {MAX_LEVELS:,}; "
                "if it is an ID or free text, drop it, or give an ID that repeats to --group"
            )
        levels[name] = _in_order(found)
    reading = replace(table.reading, uncoded=_uncoded(table))
    columns = Columns(table.names, levels, table.named, table.origin, reading)
    require_width(columns.width)
    unusual = itertools.filterfalse(str.isascii, table.names)
    for text in itertools.chain(unusual, *levels.values()):
        if text and not is_storable(text):
            raise InputError(f"the name or value {text!r} is not valid Unicode")
    return columns


def _in_order(levels: set[str | None]) -> tuple[str | None, ...]:
    return (*sorted(word for word in levels if word is not None), *levels & {None})


def only_used_levels(columns: Columns, used: Indices) -> Columns:
    """The columns without the levels that a classifier does not use, if it uses the encoded columns ``used``.

    A certificate is handed over, and levels may be names or addresses. The classifier stays the same, since a
    value that is no level sets none of the 0/1 columns that it reads.
    """
    if not columns.levels:
        return columns
    encoded, read = columns.encoded(), {(name, columns.uncoded[name]) for name in columns.uncoded}
    in_use = {(name, columns.levels[name][i]) for name, i in map(encoded.__getitem__, used) if i is not None}
    missing = columns.reading.missing if columns.reading else ()

    def is_needed(name: str, level: str | None) -> bool:
        """A level also counts as used if, unlisted, it would be read as a missing cell or as one that is used."""
        bare = level and unicodedata.normalize("NFC", level.strip())
        is_mark = bare is not None and bare.lower() in missing
        return is_mark or (name, level) in read or not in_use.isdisjoint([(name, level), (name, bare)])

    levels = {name: tuple(x for x in every if is_needed(name, x)) for name, every in columns.levels.items()}
    unused = {name: len(columns.levels[name]) - len(kept) for name, kept in levels.items()}
    return replace(columns, levels=levels, unused_levels={name: n for name, n in unused.items() if n})


def with_all_levels(table: Table, columns: Columns) -> Columns:
    """Undo `only_used_levels`, given the training data."""
    levels = dict(columns.levels)
    for own, name in zip(_matching_names(table, columns), columns.names, strict=True) if levels else ():
        if name in columns.unused_levels and own in table.words:
            found = set(table.words[own].distinct)
            if (
                not found.issuperset(levels[name])
                or len(found) != len(levels[name]) + columns.unused_levels[name]
            ):
                raise MismatchError(f"the values of column {name!r} are not the certificate's levels")
            levels[name] = _in_order(found)
    return replace(columns, levels=levels, unused_levels={})


def places_among(some: Columns, every: Columns) -> Indices:
    """Where each encoded column of ``some`` stands among those of ``every``, which may have more levels."""
    if some.levels == every.levels:
        return np.arange(every.width)

    def named(columns: Columns) -> list[tuple[str, str | None]]:
        return [(name, None if i is None else columns.levels[name][i]) for name, i in columns.encoded()]

    place = {column: i for i, column in enumerate(named(every))}
    return np.array([place[column] for column in named(some)], dtype=np.int64)


def _uncoded(table: Table) -> dict[str, str]:
    """The levels that a large sparse table omits, which are coded as zeros so that it stays sparse.

    This is free, since it depends on the file's header and on the table's shape, and on no cell.
    """
    omitted = {
        name: words.omitted
        for name, words in table.words.items()
        if isinstance(words, SparseWords) and words.omitted is not None
    }
    return omitted if table.rows * len(omitted) > _MOST_ONE_HOT_ENTRIES else {}


def require_own_levels(table: Table, columns: Columns) -> None:
    """Training takes all of a column's levels. A choice among them could have been fitted to the labels."""
    if not table.words:
        return
    names = dict(zip(_matching_names(table, columns), columns.names, strict=True))
    for own, name in names.items():
        if own in table.words and Counter(columns.levels.get(name)) != Counter(table.words[own].distinct):
            raise MismatchError(f"the values of column {name!r} are not the certificate's levels")
    if columns.uncoded:
        omitted = {names[own]: level for own, level in _uncoded(table).items() if own in names}
        large = table.rows * len(columns.uncoded) > _MOST_ONE_HOT_ENTRIES
        if not large or (omitted and omitted != columns.uncoded):
            raise MismatchError(
                "the certificate's uncoded levels are not those that a large sparse file omits"
            )


def require_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"the data has {width:,} encoded columns, and the limit is {MAX_COLUMNS:,}")


def encode(table: Table, columns: Columns) -> Matrix:
    """The table as a matrix of the encoded ``columns``. A numeric table that fits already is not copied."""
    names = _matching_names(table, columns)
    for own, name in zip(names, columns.names, strict=True) if table.words or columns.levels else ():
        if (own in table.words) != (name in columns.levels):
            kind = "text" if name in columns.levels else "numbers"
            raise MismatchError(
                f"column {name!r} must hold {kind}, as it did when the classifier was trained"
            )
    if names == table.names and not table.words:
        return table.numbers

    place = {name: i for i, name in enumerate(name for name in table.names if name not in table.words)}
    sources, targets, ones, width = [], [], [], 0
    for own, name in zip(names, columns.names, strict=True):
        if (levels := columns.levels.get(name)) is not None:
            coded = {level: i for i, level in enumerate(levels, start=width)}
            if name in columns.uncoded:
                coded.pop(columns.uncoded[name], None)
            ones.append(table.words[own].entries(coded))
            width += len(levels)
        else:
            sources.append(place[own])
            targets.append(width)
            width += 1
    numbers = table.numbers if sources == list(range(len(place))) else table.numbers[:, sources]
    if is_sparse(numbers) or columns.uncoded or (ones and table.rows * width > _MOST_DENSE_CELLS):
        return _sparse(numbers, targets, ones, width)
    if not ones:
        return np.ascontiguousarray(numbers)
    matrix = np.zeros((table.rows, width))
    for span in row_chunks(matrix):
        matrix[span, targets] = numbers[span]
    for rows, places in ones:
        matrix[rows, places] = 1
    return matrix


def _sparse(numbers: Matrix, targets: list[int], ones: list[tuple[Matrix, Matrix]], width: int) -> Matrix:
    """The ``numbers`` in the columns ``targets``, and a 1 at the rows and columns in ``ones``."""
    stored = scipy.sparse.coo_array(numbers)
    entries = [(stored.row, np.array(targets, dtype=np.int32)[stored.col]), *ones]
    rows, places = (np.concatenate(part, dtype=np.int32) for part in zip(*entries, strict=True))
    values = np.concatenate([stored.data, np.ones(len(rows) - stored.nnz)])
    return scipy.sparse.csr_array((values, (rows, places)), shape=(numbers.shape[0], width))


def require_usable(matrix: Matrix, columns: Columns) -> None:
    """Refuse infinite and enormous values. NaN is a missing value, and passes."""
    if matrix.dtype.kind != "f":
        return
    limit = min(MAX_FEATURE, float(np.finfo(matrix.dtype).max))
    for span in row_chunks(matrix):
        values = stored_values(matrix[span])
        if (
            np.fmax.reduce(values, None, initial=0) > limit
            or np.fmin.reduce(values, None, initial=0) < -limit
        ):
            rows, places = (abs(matrix[span]) > limit).nonzero()
            row, place = span.start + int(rows[0]), int(places[0])
            raise InputError(
                f"column {columns.encoded()[place][0]!r} holds {matrix[row, place]} in data row {row + 1} "
                f"(counting from 1): features must not be infinite, or beyond ±{MAX_FEATURE:g}"
            )


def _matching_names(table: Table, columns: Columns) -> tuple[str, ...]:
    """The table's name for each expected column."""
    if table.names == columns.names:
        return table.names
    if table.named and columns.named:
        absent = set(columns.names).difference(table.names)
        if absent:
            raise MismatchError(
                f"the data has no column {listing(sorted(absent))}, which the classifier needs"
            )
        return columns.names
    if len(table.names) != len(columns.names):
        raise MismatchError(
            f"the data has {len(table.names)} columns, but the classifier needs {len(columns.names)}"
        )
    return table.names
