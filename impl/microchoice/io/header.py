"""Whether the first row of a table holds names or data."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence

from microchoice.errors import InputError
from microchoice.io.numerals import is_missing, is_number, value_of
from microchoice.io.sheet import Hints

_SAMPLE_VALUES, _FEW_VALUES = 50, 5
_UNLIKELY = 0.1


def has_header(rows: Sequence[Sequence[str]], line: int, hints: Hints) -> bool:
    """A wrong guess would lose a row or invent one, so a first row that could be either is refused."""
    if hints.header is not None:
        return hints.header
    first, rest, expected = rows[0], rows[1:], hints.expected
    if {name.strip().casefold() for name in hints.names} & {cell.casefold() for cell in first}:
        return True
    if expected and expected.named and {name.strip() for name in expected.names} <= set(first):
        return True
    verdict = _verdict(first, rest) if rest else not any(map(is_number, first))
    if expected:
        levels = hints.levels
        words = {cell for cell in first if not (is_missing(cell) or is_number(cell))}
        if expected.named and words.intersection(expected.names) - levels:
            return True
        fits = sum(cell in levels or cell not in words for cell in first) >= len(expected.names)
        if fits and (words & levels or not rest or (verdict is None and not _counts_from_zero(first))):
            return False
    if verdict is None:
        raise InputError(
            f"line {line} could hold column names or data; say which with --header or --no-header"
        )
    return verdict


def _verdict(first: Sequence[str], rest: Sequence[Sequence[str]]) -> bool | None:
    numbers: list[tuple[str, list[str]]] = []  # A number, and some of the numbers under it.
    words_over_numbers = recurring = new = 0
    chance = 1.0  # That a row of data would bring these new words, by Good and Turing's estimate.
    for cell, column in zip(first, zip(*rest, strict=True), strict=True):
        present = [value for value in column if not is_missing(value)]
        if is_missing(cell) or not present:
            continue
        sample = present[:_SAMPLE_VALUES]
        if len(below := list(filter(is_number, sample))) >= len(sample) / 2:
            if is_number(cell):
                numbers.append((cell, below))
            else:
                words_over_numbers += 1
        elif cell in present:
            recurring += 1
        else:
            new += 1
            chance *= (list(Counter(present).values()).count(1) + 1) / (len(present) + 1)

    if not numbers and words_over_numbers:  # Or one stray word, in a row that is otherwise data.
        return None if words_over_numbers == 1 and recurring and not new else True
    new_words = chance < _UNLIKELY and new >= recurring
    if not numbers and recurring:  # One word may recur in a header too: a label named like a class.
        return None if new_words or (new and recurring == 1) else False
    if not numbers:
        return True if new_words else None

    # Numbers may be names: pandas' 0, 1, 2, or years, or wavelengths.
    counted = not recurring and _counts_from_zero(first)
    unlike = not recurring and _unlike_data(numbers)
    signs = [bool(words_over_numbers or new_words), counted, unlike, counted and not first[0]]
    return True if sum(signs) > 1 else None if any(signs) else False


def _counts_from_zero(row: Sequence[str]) -> bool:
    numbers = list(filter(is_number, row))
    return len(row) > 2 and len(numbers) > 1 and all(cell == str(i) for i, cell in enumerate(numbers))


def _unlike_data(numbers: list[tuple[str, list[str]]]) -> bool:
    """Whether these numbers rise or fall steadily, and half of them do not belong in their columns."""
    steps = {(b > a) - (b < a) for a, b in itertools.pairwise(value_of(cell) for cell, _ in numbers)}
    return steps in ({1}, {-1}) and sum(itertools.starmap(_stands_out, numbers)) >= len(numbers) / 2


def _stands_out(cell: str, below: list[str]) -> bool:
    if len(below) < _FEW_VALUES:
        return False
    values = list(map(value_of, below))
    spread = (max(values) - min(values)) or math.inf
    whole_over_fractions = cell.isdecimal() and sum(value % 1 > 0 for value in values) > 0.75 * len(values)
    return whole_over_fractions or not min(values) - spread <= value_of(cell) <= max(values) + spread
