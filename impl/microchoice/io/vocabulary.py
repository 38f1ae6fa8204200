"""Reading a column of labels and a column of predictions in one vocabulary of classes.

A cell's class must not depend on which of the two columns it is in, or a right prediction would count as wrong.
Nor may two classes become one, or a wrong prediction would count as right.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microchoice.data.labels import Label, near_identical
from microchoice.errors import InputError, listing
from microchoice.io.names import (
    first_place,
    read_names,
    refuse_shown_apart,
    refuse_two_codes,
    sampled,
)
from microchoice.io.numerals import Mark, decimal_marks, is_doubtful, number, value_of
from microchoice.io.sheet import Sheet

_TRUTHS = {"false": False, "true": True}
_INTEGER = re.compile(r"([+-]?[0-9]{1,100})(?:[.,]0*)?")
_THREE_DIGITS = re.compile(r"[.,]\d{3}(?!\d)")
_MANY_CLASSES = 20
_MANY_SCORES = 1000
_NAME_LABELS = "if the labels are in another column, name it with --label"
_USE_THRESHOLD = "turn them into classes, by a threshold that was chosen without these rows"


@dataclass(frozen=True)
class Classes:
    """Each row's true and predicted class, and the decimal mark if a cell's value hung on it."""

    labels: NDArray[Any]
    predicted: NDArray[Any]
    decimal: Mark | None


class _Side:
    """One of the two columns. ``meaning`` gives each of its cells a class."""

    def __init__(self, sheet: Sheet, place: int, noun: str, known: Sequence[str], *, literal: bool) -> None:
        self.sheet, self.name, self.noun = sheet, sheet.names[place], noun
        self.words = read_names(sheet, place, noun, known=known, literal=literal)
        self.cells = [word for word in self.words.distinct if word is not None]
        self.is_text = place in sheet.cells
        self.meaning: dict[str, Label] = {cell: cell for cell in self.cells}

    def __str__(self) -> str:
        return f"the {self.noun}s in column {self.name!r} ({listing(self.cells, most=4)})"

    def where(self, cell: str) -> str:
        return f"{cell!r} on {first_place(self.sheet, self.words, cell)}, in column {self.name!r}"

    def fractions_not_in(self, other: "_Side") -> list[str]:
        known = set(other.meaning.values())
        return [
            cell for cell, value in self.meaning.items() if isinstance(value, float) and value not in known
        ]

    def rows(self) -> NDArray[Any]:
        return np.array([self.meaning[cell] for cell in self.cells], dtype=object).take(self.words.codes)


def read_classes(
    sheet: Sheet,
    label: int,
    predictions: int,
    *,
    as_written: bool,
    decimal: Mark | None,
    certified: Sequence[Label] = (),
) -> Classes:
    """Unless ``as_written``, numbers and truth values are compared by value, so 1 and 1.0 are one class.

    Columns that look like the wrong ones are refused, unless their classes are ``certified`` already.
    """
    if not (as_written or certified):
        _refuse_scores(sheet, label, "labels", _NAME_LABELS)
        _refuse_scores(sheet, predictions, "predictions", _USE_THRESHOLD)
    for place in (label, predictions):
        refuse_shown_apart(sheet, place, certified=bool(certified))
    known = [each for each in certified if isinstance(each, str)]
    true, said = (
        _Side(sheet, label, "label", known, literal=as_written),
        _Side(sheet, predictions, "prediction", known, literal=as_written),
    )
    mark = None if as_written else _decimal_mark([true, said], decimal)
    for side in () if as_written else (true, said):
        side.meaning = {cell: _value(cell, mark if mark and side.is_text else ".") for cell in side.cells}
    if not certified:
        _require_classes(true, said)
    if not as_written:
        _require_one_reading(true, said, certified=bool(certified))
        _in_one_kind(true, said)
    return Classes(true.rows(), said.rows(), mark)


def _sampled_values(sheet: Sheet, place: int) -> list[Label]:
    """Roughly the classes that a column would give, in its `sampled` rows."""
    cells = sampled(sheet, place)
    meaning = {cell: _value(cell, ".") for cell in set(cells)}
    return [meaning[cell] for cell in cells]


def _refuse_scores(sheet: Sheet, place: int, nouns: str, advice: str) -> None:
    """The plain case, before each of a million different cells is read."""
    values = () if place in sheet.unreadable else dict.fromkeys(_sampled_values(sheet, place))
    if len(scores := [value for value in values if isinstance(value, float)]) > _MANY_SCORES:
        raise InputError(
            f"the {nouns} in column {sheet.names[place]!r} (such as {listing(scores[:3])}) look like scores or "
            f"measurements, not classes; {advice}"
        )


def _decimal_mark(sides: Sequence[_Side], given: Mark | None) -> Mark | None:
    """It matters only to a cell such as 1.500. The file's other columns have no say."""
    written = [(side, cell) for side in sides if side.is_text for cell in side.cells]
    if not (doubtful := [(side, cell) for side, cell in written if _is_doubtful(cell)]):
        return None
    shown = {given} if given else decimal_marks(cell for _, cell in written)
    if len(shown) == 1:
        return shown.pop()
    commas = [(side, cell) for side, cell in doubtful if "," in cell]
    if not shown and not commas:
        return "."
    side, cell = (commas or doubtful)[0]
    raise InputError(
        f"{side.where(cell)}, could be {number(cell, '.'):g} or {number(cell, ','):g}, and nothing in the "
        "labels and predictions shows which; give the decimal mark with --decimal"
    )


def _is_doubtful(cell: str) -> bool:
    """A column of scores may have millions of different cells, and few have a mark before just three digits."""
    return bool(_THREE_DIGITS.search(cell)) and is_doubtful(cell)


def _value(cell: str, mark: Mark) -> Label:
    if cell.lower() in _TRUTHS:
        return _TRUTHS[cell.lower()]
    doubtful = _is_doubtful(cell)
    if not doubtful and (whole := _INTEGER.fullmatch(cell)):
        return int(whole[1])  # A float would round a long one.
    value = number(cell, mark) if doubtful else value_of(cell)
    if value is None or not math.isfinite(value):
        return cell
    return int(value) if value.is_integer() else value


def _require_classes(true: _Side, said: _Side) -> None:
    for side in (true, said):
        if not side.is_text and (rounded := [cell for cell in side.cells if "e+" in cell]):
            raise InputError(
                f"{side.where(rounded[0])}, is too large to tell from its neighbours; save it as text"
            )
    if len(true.fractions_not_in(said)) > _MANY_CLASSES:
        raise InputError(f"{true} look like scores or measurements, not classes; {_NAME_LABELS}")
    if scores := said.fractions_not_in(true):
        raise InputError(
            f"the predictions look like scores, not classes: no row has the label {said.where(scores[0])}; "
            f"{_USE_THRESHOLD}"
        )
    apart = set(true.meaning.values()).isdisjoint(said.meaning.values())
    if apart and not near_identical({*true.meaning.values(), *said.meaning.values()}):
        raise InputError(
            f"{said} share no class with {true}; both must name the classes alike, and {_NAME_LABELS}"
        )


def _require_one_reading(true: _Side, said: _Side, *, certified: bool) -> None:
    """Refuse cells that may be one class or two."""
    advice = f"make them one, or pass --text {true.name!r} if they are different classes"
    values = [*true.meaning.values(), *said.meaning.values()]
    if alike := near_identical(dict.fromkeys(values)):
        side = true if alike[1] in true.meaning else said
        raise InputError(
            f"the classes {listing(alike)} are nearly identical (see {side.where(alike[1])}); {advice}"
        )
    cells = [*true.meaning.items(), *said.meaning.items()]
    numerals = (pair for pair in cells if not isinstance(pair[1], bool | str))
    refuse_two_codes(true.sheet, numerals, true.name, certified=certified)
    numbers = [value for value in values if not isinstance(value, bool | str)]
    if any(isinstance(value, bool) for value in values) and not {0, 1}.issuperset(numbers):
        raise InputError(
            f"{true} and {said} mix true and false with numbers other than 1 and 0; write the classes in one way, "
            f"or pass --text {true.name!r} to take them as they are written"
        )


def _in_one_kind(true: _Side, said: _Side) -> None:
    """Classes are all text or all numbers. Beside a word, a number is spelled as the labels first spell it."""
    pairs = [*true.meaning.items(), *said.meaning.items()]
    has_words = any(isinstance(value, str) for _, value in pairs)
    chosen: dict[Label, Label] = {}
    for cell, value in pairs:
        chosen.setdefault(value, cell if has_words else value)
    if not has_words and not _all_truths(chosen.values()):
        chosen = {value: int(value) if isinstance(value, bool) else value for value in chosen}
    for side in (true, said):
        side.meaning = {cell: chosen[value] for cell, value in side.meaning.items()}
    first = {value: cell for cell, value in reversed(true.meaning.items())}
    if same := [
        f"{cell!r} is {first[v]!r}" for cell, v in said.meaning.items() if first.get(v, cell) != cell
    ]:
        true.sheet.notes.append(f"Predictions are matched to labels by value: {', '.join(same[:4])}.")


def _all_truths(values: Iterable[Label]) -> bool:
    return all(isinstance(value, bool) for value in values)
