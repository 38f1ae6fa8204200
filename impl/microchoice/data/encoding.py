"""One-hot coding, and matching a table's columns to those that a classifier expects.

Levels come from all rows. That is free: see "One-hot levels" in docs/extensions.md.
"""

import itertools
from collections import Counter

import numpy as np
import scipy.sparse

from microchoice.data.arrays import is_storable
from microchoice.data.matrix import Matrix, is_sparse, row_chunks, stored_values
from microchoice.data.table import Columns, Table, Words
from microchoice.errors import InputError, MismatchError, listing
from microchoice.limits import MAX_COLUMNS, MAX_FEATURE, MAX_LEVELS

_MOST_DENSE_CELLS = 2**26


def describe(table: Table) -> Columns:
    """The table's columns, with the levels of its text columns in sorted order."""
    levels: dict[str, tuple[str | None, ...]] = {}
    for name, words in table.words.items():
        found = set(words.distinct)
        if len(found) > MAX_LEVELS:
            raise InputError(
                f"text column {name!r} has {len(found):,} different values, and the limit is {MAX_LEVELS:,}; "
                "if it is an ID or free text, drop it"
            )
        levels[name] = (*sorted(word for word in found if word is not None), *found & {None})
    columns = Columns(table.names, levels, table.named, table.origin, table.reading)
    require_width(columns.width)
    for text in itertools.chain(table.names, *levels.values()):
        if text and not is_storable(text):
            raise InputError(f"the name or value {text!r} is not valid Unicode")
    return columns


def require_own_levels(table: Table, columns: Columns) -> None:
    """Training takes all of a column's levels. A choice among them could have been fitted to the labels."""
    for own, name in zip(_matching_names(table, columns), columns.names, strict=True):
        if own in table.words and Counter(columns.levels.get(name)) != Counter(table.words[own].distinct):
            raise MismatchError(f"the values of column {name!r} are not the certificate's levels")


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
    blocks, width = [table.numbers], len(place)
    order: list[int] = []
    for own, name in zip(names, columns.names, strict=True):
        if name in columns.levels:
            blocks.append(_one_hot(table.words[own], columns.levels[name]))
            order.extend(range(width, width + blocks[-1].shape[1]))
            width += blocks[-1].shape[1]
        else:
            order.append(place[own])
    if is_sparse(table.numbers) or (columns.levels and table.rows * width > _MOST_DENSE_CELLS):
        matrix = scipy.sparse.hstack([scipy.sparse.csr_array(block) for block in blocks], format="csr")[
            :, order
        ]
        matrix.sort_indices()
        return matrix
    return np.hstack([blocks[0], *(block.toarray() for block in blocks[1:])]).take(order, axis=1)


def require_usable(matrix: Matrix, columns: Columns) -> None:
    """Refuse infinite and enormous values. NaN is a missing value, and passes."""
    if matrix.dtype.kind != "f":
        return
    limit = min(MAX_FEATURE, float(np.finfo(matrix.dtype).max))
    for span in row_chunks(matrix):
        if (np.abs(stored_values(matrix[span])) > limit).any():
            rows, places = (abs(matrix[span]) > limit).nonzero()
            row, place = span.start + int(rows[0]), int(places[0])
            raise InputError(
                f"column {columns.encoded()[place][0]!r} holds {matrix[row, place]} in data row {row + 1} "
                f"(counting from 1): features must not be infinite, or beyond ±{MAX_FEATURE:g}"
            )


def _matching_names(table: Table, columns: Columns) -> tuple[str, ...]:
    """The table's name for each expected column."""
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


def _one_hot(words: Words, levels: tuple[str | None, ...]) -> Matrix:
    place = {level: i for i, level in enumerate(levels)}
    codes = np.array([place.get(word, -1) for word in words.distinct], dtype=np.int64)[words.codes]
    rows = np.flatnonzero(codes >= 0)
    return scipy.sparse.csr_array((np.ones(len(rows)), (rows, codes[rows])), shape=(len(words), len(levels)))
