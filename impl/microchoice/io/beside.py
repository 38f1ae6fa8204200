"""A file's columns of scores, counts and subgroups, and the sign of a table whose counts were not named."""

import contextlib
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from microchoice.core.guarantees import Slices
from microchoice.data.beside import Column, subtotal_doubts
from microchoice.data.cells import Coded
from microchoice.data.identifiers import words_of
from microchoice.data.matrix import Floats
from microchoice.data.table import Reading, Words
from microchoice.doubts import Doubt, column_word
from microchoice.errors import InputError
from microchoice.io.features import read_features
from microchoice.io.selection import Selection
from microchoice.io.sheet import Hints, Sheet

_COUNT_NAME = re.compile(
    r"(?:count|cnt|freq|frequency)(?: .*)?"
    r"|(?:n|num|total)(?: ?(?:rows|cases|obs|records))?|(?:n|nr|num|number)(?: of)? \w+s|\w+ (?:count|cnt)"
    r"|number|rows|cases|size|len|tally|volume|f0"
)
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.0+)?|-?(?=.{1,16}$)(?:0|[1-9]\d*)\.\d*[1-9]")
"""A numeral that loses nothing as a float. 1.10 is none, since it may differ from 1.1."""
_WHOLE, _FRACTION = re.compile(r"\d[\d,]*(?:\.0*)?"), re.compile(r"-?\d*[.,]\d*[1-9]\d*(?:e-?\d+)?")
_LONG_INTEGER = re.compile(r"[+-]?\d{16,300}")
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
    if np.abs(values).max(initial=0) >= 2**53:
        for cell in filter(_LONG_INTEGER.fullmatch, _cells(sheet.written(place))):
            if int(cell) != float(cell):
                raise InputError(
                    f"the {noun} {cell}, in column {sheet.names[place]!r}, has too many digits for a float"
                )
    return np.asarray(values).ravel(), table.reading


def read_amounts(sheet: Sheet, place: int, hints: Hints, noun: str, *, are_whole: bool = False) -> Floats:
    """Counts or costs, which must not be out by a factor of 1,000.

    Only a flag, or commas between the cells, tells what 1,500 and 1.500 mean. A whole 2.000 needs the flag.
    """
    if hints.decimal is None and place in sheet.cells:
        marks = r"[.,]" if sheet.separator != "," else r"\." if are_whole else "(?!)"
        for cell in filter(
            re.compile(rf"[1-9]\d{{0,2}}{marks}\d{{3}}").fullmatch, _cells(sheet.words(place))
        ):
            raise InputError(
                f"in the {noun} {cell!r}, in column {sheet.names[place]!r}, the mark may group thousands or not; give "
                "the decimal mark with --decimal"
            )
    is_plain = are_whole and hints.decimal is None and sheet.separator == ","
    return read_numbers(sheet, place, replace(hints, decimal=".") if is_plain else hints, noun)[0]


def _cells(words: Words) -> list[str]:
    return [(cell or "").strip() for cell in words.distinct]


def read_column(sheet: Sheet, wanted: Column, hints: Hints) -> Column:
    """Counts or subgroups. A subgroup is the cell as it is written, or a number if its whole column is plainly so."""
    place = sheet.place_of(wanted.name)
    if wanted.option.holds == "counts":
        return Column(
            wanted.option, sheet.names[place], read_amounts(sheet, place, hints, "count", are_whole=True)
        )
    if pair := sheet.shown_apart.get(place):
        raise InputError(
            f"column {sheet.names[place]!r} shows {pair[0]} and {pair[1]}, which may be two subgroups, but stores one "
            "number; give its cells one format, or store them as text"
        )
    words = sheet.written(place)
    cells: list[Any] = [cell or None for cell in _cells(words)]
    if place not in sheet.declared_text and all(map(_NUMBER.fullmatch, filter(None, cells))):
        cells = [cell and float(cell) for cell in cells]
    return Column(wanted.option, sheet.names[place], Coded(cells, words.codes))


def left_out_subtotals(sheet: Sheet, others: Sequence[int], counts: Floats) -> list[Doubt]:
    """The `subtotal_doubts` of the columns that no option reads."""
    doubts = []
    for place in others:
        with contextlib.suppress(InputError):  # Such a column need not be readable.
            words = sheet.words(place)
            doubts += subtotal_doubts(sheet.names[place], Slices(_cells(words), words.codes), counts)
    return doubts


def grouped_doubts(sheet: Sheet, keys: Sequence[int], others: Sequence[int]) -> list[Doubt]:
    """The doubt that a column among the ``others`` says how many cases each row stands for.

    It takes two signs, in the first rows. The column holds whole numbers, and is named like a count or is the only
    other one. And no two rows are alike in the remaining columns, which have too few values for that to be chance.
    """
    named = [place for place in others if _COUNT_NAME.fullmatch(words_of(sheet.names[place]))]
    for place in named or (others if len(others) == 1 else ()):
        counts, rest = _head(sheet, place), (_head(sheet, other) for other in others if other != place)
        if (
            not all(map(_WHOLE.fullmatch, counts))
            or max(float(each.replace(",", "")) for each in counts) <= 1
        ):
            continue
        slices = [cells for cells in rest if not any(map(_FRACTION.fullmatch, cells))]  # A mean is no key.
        sizes, rows = [len(set(cells)) for cells in slices], len(counts)
        combinations = set(zip(*(_head(sheet, key) for key in keys), *slices, strict=True))
        if len(combinations) == rows > max(sizes, default=1) and math.prod(sizes) <= rows**2:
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


def _head(sheet: Sheet, place: int) -> list[str]:
    """The first cells of a column, as text. One that cannot be read has none that differ."""
    with contextlib.suppress(InputError):
        if place not in sheet.cells:
            return list(map(repr, sheet.numbers(place)[:_HEAD_ROWS].tolist()))
        return [(cell or "").strip() for cell in sheet.strings(place)[:_HEAD_ROWS].to_pylist()]
    return [""] * min(sheet.block.shape[0], _HEAD_ROWS)
