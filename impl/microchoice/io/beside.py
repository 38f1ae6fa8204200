"""A file's columns of scores, counts and subgroups, and the sign of a table whose counts were not named."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from microchoice.data.beside import Column
from microchoice.data.identifiers import words_of
from microchoice.data.matrix import Floats
from microchoice.data.table import Reading
from microchoice.doubts import Doubt, column_word
from microchoice.errors import InputError
from microchoice.io.features import read_features
from microchoice.io.selection import Selection
from microchoice.io.sheet import Hints, Sheet

_COUNT_NAME = re.compile(
    r"(?:count|cnt|freq|frequency)(?: .*)?|.* (?:count|cnt)|(?:n|num|total)(?: ?(?:rows|cases|obs|records))?"
    r"|rows|cases|size|len|tally|times|weight|f0|c\d|col ?\d"
)
_HEAD_ROWS = 2000


def read_numbers(sheet: Sheet, place: int, hints: Hints, noun: str) -> tuple[Floats, Reading]:
    """One column, by the rules for a numeric feature. Every row must have a value."""
    only = Selection(np.array([place]), (sheet.names[place],), None, (), None, None)
    own = replace(sheet, cells=dict(sheet.cells))  # Reading a feature gives up its cells.
    table = read_features(
        own, only, replace(hints, expected=None), dict.fromkeys(own.cells, False), counted=True
    )
    values = table.numbers.toarray() if hasattr(table.numbers, "toarray") else table.numbers
    if len(absent := np.flatnonzero(~np.isfinite(values))):
        raise InputError(
            f"the {noun}, in column {sheet.names[place]!r}, is missing or not finite on {sheet.where(absent[0])} "
            f"({len(absent):,} in all); every row needs one"
        )
    return np.asarray(values).ravel(), table.reading


def read_column(sheet: Sheet, wanted: Column, hints: Hints) -> Column:
    """Counts or subgroups. A subgroup is a number if its whole column is, and else the cell as it is written."""
    place = sheet.place_of(wanted.name)
    values: object
    if wanted.option.holds == "counts":
        values = _read_counts(sheet, place, hints)
    elif place in sheet.cells or place in sheet.long_numbers:
        values = sheet.written(place).respelled(lambda cell: (cell or "").strip() or None)
    else:
        values = sheet.numbers(place)
    return Column(wanted.option, sheet.names[place], values)


def _read_counts(sheet: Sheet, place: int, hints: Hints) -> Floats:
    """A count is whole, so in 1,500 the comma groups thousands, unless a flag says otherwise."""
    return read_numbers(sheet, place, replace(hints, decimal=hints.decimal or "."), "count")[0]


def grouped_doubts(sheet: Sheet, keys: Sequence[int], others: Sequence[int]) -> list[Doubt]:
    """The doubt that a column among the ``others`` says how many cases each row stands for.

    It takes two signs. No two rows are alike in the remaining columns, though none of those is a row's own, as an ID
    is. And the column holds whole numbers, and is named like a count or is the only other one.
    """
    if len(others) > 20 or sheet.block.shape[0] < 2:
        return []
    named = [place for place in others if _COUNT_NAME.fullmatch(words_of(sheet.names[place]))]
    for place in named or (others if len(others) == 1 else ()):
        if place in sheet.cells and not named:
            continue
        rest = [other for other in others if other != place and other not in sheet.unreadable]
        if _are_counts(sheet, place) and _are_combinations(
            sheet, keys, [p for p in rest if not _is_measure(sheet, p)]
        ):
            name = sheet.names[place]
            return [
                Doubt(
                    column_word(name, "is-no-count"),
                    f"No two rows are alike, and column {name!r} looks like a count, so the table seems to be grouped "
                    "already. Each of its rows would be taken for one case.",
                    "Give the column to --count (counts= in Python).",
                    f"each row is one case, and column {name!r} does not count cases",
                )
            ]
    return []


def _are_counts(sheet: Sheet, place: int) -> bool:
    try:
        counts = _read_counts(sheet, place, Hints())
    except InputError:
        return False
    return bool(counts.min() >= 0 and counts.max() > 1 and not (counts % 1).any())


def _is_measure(sheet: Sheet, place: int) -> bool:
    """A column of fractions, such as a mean score, is no key of a grouping."""
    return place not in sheet.cells and bool((sheet.numbers(place)[:_HEAD_ROWS] % 1 > 0).any())


def _are_combinations(sheet: Sheet, keys: Sequence[int], slices: Sequence[int]) -> bool:
    try:
        columns = [sheet.words(place) for place in (*keys, *slices)]
    except InputError:
        return False
    rows = len(columns[0])
    if any(len(column.distinct) == rows for column in columns[len(keys) :]):
        return False
    cells = np.column_stack([column.codes for column in columns])
    return all(len(np.unique(part, axis=0)) == len(part) for part in (cells[:_HEAD_ROWS], cells))
