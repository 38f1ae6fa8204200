"""Columns whose cells name something: labels, predictions and IDs. One rule reads them, in every format.

Two classes must not become one, or a wrong prediction would count as right. Nor may a cell's class depend on
whether it stands among the labels or the predictions.
"""

import contextlib
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microchoice.data.groups import Groups, as_groups
from microchoice.data.identifiers import as_ids, named_like_ids
from microchoice.data.labels import Label, label_array, near_identical
from microchoice.data.spelling import missing_classes, two_codes
from microchoice.data.table import Ids, Words
from microchoice.errors import InputError, listing
from microchoice.io.numerals import MARKS, MISSING, TRUTHS, Mark, Numerals, number, value_of
from microchoice.io.sheet import Sheet, as_words, tidied

_INTEGER = re.compile(r"([+-]?[0-9]{1,100})(?:[.,]0*)?")
_ROUNDED = re.compile(r"\d[.,]\d+e\+(?:1[1-9]|[2-9]\d)", re.IGNORECASE)  # As a spreadsheet shows 12 digits.
_FEW_ROWS, _MANY_CLASSES, _MANY_SCORES = 10, 20, 1000
_FOR_SCORES = {
    "label": "if the labels are in another column, name it with --label",
    "prediction": "turn them into classes, by a threshold that was chosen without these rows",
}


class _Column:
    """A column in which every row has a name. ``meaning`` gives each of the different cells its class.

    A word such as NA is missing, unless it is ``certified``, declared as text, or to be taken ``as_written``.
    """

    def __init__(
        self, sheet: Sheet, place: int, noun: str, as_written: bool, certified: Sequence[Label] = ()
    ) -> None:
        self.sheet, self.place, self.name, self.noun = sheet, place, sheet.names[place], noun
        self.is_text = place in sheet.cells
        written = _written(sheet, place)
        if noun in _FOR_SCORES and not (as_written or certified):  # Before a million scores are read.
            sample = (_value(cell.strip(), ".") for cell in written.distinct[: 2 * _MANY_SCORES] if cell)
            self.refuse_scores([value for value in sample if isinstance(value, float)], _MANY_SCORES)
        self.words = tidied(
            written, certified, [""] if as_written or place in sheet.declared_text else MISSING
        )
        if absent := self.words.count(None):
            cell = (written.distinct[written.codes[row := self.first_row(None)]] or "").strip()
            advice = (
                f". If {cell!r} is a real name, pass --text {self.name!r}" if cell and not certified else ""
            )
            raise InputError(
                f"the {noun}, in column {self.name!r}, is missing on {sheet.where(row)} ({absent:,} in all); "
                f"every row needs one{advice}"
            )
        self.meaning: dict[str, Label] = {cell: cell for cell in self.words.distinct if cell is not None}

    def __str__(self) -> str:
        return f"the {self.noun}s in column {self.name!r} ({listing(self.meaning, most=4)})"

    def first_row(self, cell: str | None) -> int:
        return int((self.words.codes == self.words.distinct.index(cell)).argmax())

    def where(self, cell: str) -> str:
        return f"{cell!r} on {self.sheet.where(self.first_row(cell))}, in column {self.name!r}"

    def fractions_not_in(self, other: "_Column") -> list[str]:
        known = set(other.meaning.values())
        return [
            cell for cell, value in self.meaning.items() if isinstance(value, float) and value not in known
        ]

    def refuse_scores(self, fractions: Sequence[object], most: int) -> None:
        if len(fractions) > most:
            raise InputError(
                f"the {self.noun}s in column {self.name!r} (such as {listing(fractions[:3])}) look like scores or "
                f"measurements, not classes; {_FOR_SCORES[self.noun]}"
            )

    def refuse_rounded(self) -> None:
        if rounded := next(filter(_ROUNDED.fullmatch, self.meaning), None):
            raise InputError(
                f"the {self.noun} {self.where(rounded)}, is too large to tell from its neighbours, since it has "
                "been rounded; save the column as text"
                + (f", or pass --text {self.name!r} if no digit is lost" if self.is_text else "")
            )

    def rows(self, dtype: type | None = object) -> NDArray[Any]:
        classes = tuple(self.meaning.values())
        return (np.array(classes, dtype) if dtype else label_array(classes)).take(self.words.codes)


def _written(sheet: Sheet, place: int) -> Words:
    """A float too large to tell whole numbers apart gets an exponent, which shows that it is rounded."""
    if place in sheet.long_numbers:
        return as_words(sheet.long_numbers[place])
    words = sheet.words(place)
    if place in sheet.cells or sheet.block.dtype.kind != "f":
        return words
    return words.respelled(lambda x: f"{float(x):.16e}" if x and abs(float(x)) >= 2**53 else x)


def read_groups(sheet: Sheet, place: int | None, *, as_written: bool) -> Groups | None:
    """IDs are text, so that no digit is lost. Those that have lost some are refused, unless ``as_written``."""
    if place is None:
        return None
    ids = _Column(sheet, place, "group", as_written)
    if not as_written:
        ids.refuse_rounded()
    return as_groups(ids.words, len(ids.words), ids.name)


def left_out_ids(sheet: Sheet, places: Iterable[int]) -> dict[str, Ids]:
    """Those among these columns that are named like an ID."""
    place_of, ids = {sheet.names[place]: place for place in places}, {}
    for name in named_like_ids(place_of):
        missing = [""] if place_of[name] in sheet.declared_text else MISSING
        with contextlib.suppress(InputError):  # A column that is left out need not be readable.
            ids[name] = as_ids(name, tidied(_written(sheet, place_of[name]), (), missing))
    return ids


def read_labels(
    sheet: Sheet, place: int, *, as_written: bool, mark: Mark | None, certified: Sequence[Label] = ()
) -> NDArray[Any]:
    """Labels to train on, or to verify the ``certified`` classes with."""
    labels = _Column(sheet, place, "label", as_written, certified)
    if not as_written:
        _read_values([labels], mark, certified)
    if not (as_written or certified):
        word = next((cell for cell, value in labels.meaning.items() if isinstance(value, str)), None)
        is_text = place in sheet.declared_text or (word and Numerals(sheet.strings(place)).are_mostly_words())
        if word and not is_text:
            raise InputError(
                f"the labels are numbers, but for {labels.where(word)}; correct it, or pass --text "
                f"{labels.name!r} if it is a class"
            )
        if is_text and two_codes(_numerals([labels])):  # In a column of text, they are plainly two.
            labels.meaning = {cell: cell for cell in labels.meaning}
    _settle([labels], certified, as_written=as_written)
    return labels.rows(object if isinstance(next(iter(labels.meaning.values())), str) else None)


def read_labels_and_predictions(
    sheet: Sheet,
    places: Sequence[int],
    *,
    as_written: bool,
    mark: Mark | None,
    certified: Sequence[Label] = (),
) -> tuple[NDArray[Any], NDArray[Any], Mark | None]:
    """Each row's true and predicted class, and the decimal mark if a cell's value hung on it.

    Columns that look like the wrong ones are refused, unless their classes are ``certified`` already.
    """
    true = _Column(sheet, places[0], "label", as_written, certified)
    said = _Column(sheet, places[1], "prediction", as_written, certified)
    mark = None if as_written else _read_values([true, said], mark, certified)
    if not certified:
        _require_classes(true, said)
    _settle([true, said], certified, as_written=as_written)
    first = {value: cell for cell, value in reversed(true.meaning.items())}
    if same := [
        f"{cell!r} is {first[v]!r}" for cell, v in said.meaning.items() if first.get(v, cell) != cell
    ]:
        sheet.notes.append(f"Predictions are matched to labels by value: {', '.join(same[:4])}.")
    labels, predicted = true.rows(), said.rows()
    # Any number of classes is allowed, so a row of totals would pass for one more.
    may_be_totals = not (certified or isinstance(labels[0], str) or len(labels) < _FEW_ROWS)
    if (
        may_be_totals
        and labels[-1] not in labels[:-1]
        and all(c[-1] == c[:-1].sum() for c in (labels, predicted))
    ):
        raise InputError(f"{sheet.where(len(labels) - 1)} holds the totals of the rows above it; remove it")
    return labels, predicted, mark


def _read_values(columns: Sequence[_Column], mark: Mark | None, certified: Sequence[Label]) -> Mark | None:
    """Give numbers and truth values their value. If there is a cell such as 1.500, return the decimal mark:
    the one that these columns show, or else the given one.
    """
    known = set(certified)
    written = [(column, cell) for column in columns if column.is_text for cell in column.meaning]
    doubtful = [(column, cell) for column, cell in written if _is_doubtful(cell) and cell not in known]
    if doubtful:
        fitting = ([each for each in MARKS if number(cell, each) is not None] for _, cell in written)
        shown = {marks[0] for marks in fitting if len(marks) == 1}
        commas = [(column, cell) for column, cell in doubtful if "," in cell]
        if not mark and (len(shown) > 1 or (commas and not shown)):
            column, cell = (commas or doubtful)[0]
            raise InputError(
                f"{column.where(cell)}, could be {number(cell, '.'):g} or {number(cell, ','):g}, and nothing "
                "shows which; give the decimal mark with --decimal"
            )
        mark = shown.pop() if len(shown) == 1 else mark or "."
    for column in columns:
        column.meaning = {
            cell: _value(cell, mark if mark and column.is_text else ".") for cell in column.meaning
        }
    return mark if doubtful else None


def _is_doubtful(cell: str) -> bool:
    """Whether a cell has one value with a decimal point and another with a decimal comma."""
    point, comma = number(cell, "."), number(cell, ",")
    return point is not None and comma is not None and point != comma and not math.isnan(point)


def _value(cell: str, mark: Mark) -> Label:
    if cell.lower() in TRUTHS:
        return TRUTHS[cell.lower()]
    doubtful = _is_doubtful(cell)
    if not doubtful and (whole := _INTEGER.fullmatch(cell)):
        return int(whole[1])  # A float would round a long one.
    value = number(cell, mark) if doubtful else value_of(cell)
    if value is None or not math.isfinite(value):
        return cell
    return int(value) if value.is_integer() else value


def _numerals(columns: Sequence[_Column]) -> list[tuple[str, Label]]:
    return [
        pair for column in columns for pair in column.meaning.items() if not isinstance(pair[1], bool | str)
    ]


def _require_classes(true: _Column, said: _Column) -> None:
    true.refuse_scores(true.fractions_not_in(said), _MANY_CLASSES)
    if scores := said.fractions_not_in(true):
        raise InputError(
            f"the predictions look like scores, not classes: no row has the label {said.where(scores[0])}; "
            f"{_FOR_SCORES['prediction']}"
        )
    labels, predicted = set(true.meaning.values()), set(said.meaning.values())
    if labels.isdisjoint(predicted) and not near_identical(labels | predicted):
        raise InputError(
            f"{said} share no class with {true}; both must name the classes alike, and {_FOR_SCORES['label']}"
        )


def _settle(columns: Sequence[_Column], certified: Sequence[Label], *, as_written: bool) -> None:
    """Make the classes all text or all numbers, and refuse cells that may be one class or two.

    Beside a word, a number is spelled as it is certified, or else as it first comes.
    """
    sheet, name = columns[0].sheet, columns[0].name
    known = {word: word for word in certified if isinstance(word, str)}
    advice = f"write them in one way, or pass --text {name!r} if they are different classes"

    def doubt(cause: str, cure: str) -> None:
        if not certified:
            raise InputError(f"{cause}; {cure}")
        sheet.notes.append(f"The count is doubtful: {cause}.")

    for column in columns:
        if not certified and not (as_written and column.is_text):
            column.refuse_rounded()
        if pair := sheet.shown_apart.get(column.place):
            doubt(
                f"column {column.name!r} shows {pair[0]} and {pair[1]}, which may be two codes, but stores one number",
                "give its cells one format, or store them as text if they are different classes",
            )
    if marks := missing_classes(known):
        sheet.notes.append(
            f"The count is doubtful if {listing(marks)}, counted as a class, marks a missing value."
        )
    if as_written:
        return

    pairs = [pair for column in columns for pair in column.meaning.items()]
    values, numerals = [value for _, value in pairs], _numerals(columns)
    if not certified and (alike := near_identical(dict.fromkeys(values))):
        where = next(column.where(alike[1]) for column in columns if alike[1] in column.meaning)
        raise InputError(f"the classes {listing(alike)} are nearly identical (see {where}); {advice}")
    has_truths = any(isinstance(value, bool) for value in values)
    if not certified and has_truths and any(value not in (0, 1) for _, value in numerals):
        which = " and ".join(map(str, columns))
        raise InputError(f"{which} mix true and false with numbers other than 1 and 0; {advice}")

    has_words = known or any(isinstance(value, str) for value in values)
    chosen: dict[Label, Label] = {}
    for cell, value in [
        *(pair for pair in pairs if pair[0] in known),
        *((w, _value(w, ".")) for w in known),
        *pairs,
    ]:
        chosen.setdefault(value, cell if has_words else value)
    if not has_words and not all(isinstance(value, bool) for value in chosen.values()):
        chosen = {value: int(value) if isinstance(value, bool) else value for value in chosen}
    if pair := two_codes((cell, known.get(cell, chosen[value])) for cell, value in numerals):
        doubt(f"the classes {pair[0]!r} and {pair[1]!r} are one number, but may be two codes", advice)
    for column in columns:
        column.meaning = {cell: known.get(cell, chosen[value]) for cell, value in column.meaning.items()}
