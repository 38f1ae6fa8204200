"""Signs that rows are not what the guarantee assumes: IDs and time stamps among the features, and IDs that repeat.

Honest columns often show one sign, as a sorted price does, so it takes two. docs/reference/refusal-rules.md lists them.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from microchoice.data.dataset import Dataset
from microchoice.data.groups import Groups
from microchoice.data.identifiers import words_of
from microchoice.data.labels import class_doubts
from microchoice.data.matrix import Floats, Indices, Matrix, dense_column, is_sparse
from microchoice.data.repeats import repeat_doubts
from microchoice.data.table import Ids
from microchoice.doubts import Doubt, column_word

_LEAST_ROWS, _HEAD_ROWS = 20, 128
_NEARLY_ALL = 0.9
_MOST_CATEGORIES = 20
_ID_NAME = re.compile(
    r"(?:.* )?(?:[pu]?id|[gu]uid|identifier|mrn)|id .*|index|idx|unnamed 0|key|no|nr|"
    r"(?:row|record|line|serial|seq|sample|case|order|invoice|ticket|transaction|patient|customer|account|user)"
    r"(?: ?(?:id|no|nr|nbr|num|number|index|key))?"
)
_TIME_NAME = re.compile(
    r".*\b(?:time ?stamp|date ?time|created|updated|modified|logged|recorded)\b.*|.* (?:at|ts)|date|time|day|ts"
)
_MEASURE_NAME = re.compile(r".*\b(?:birth\w*|born|dob|price|revenue|amount|income|salary|sales|cost)\b.*")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d?:\d\d:\d\d"
    rf"|\d\d?[- ]{_MONTH}[- ]\d\d|{_MONTH} \d\d?, \d{{4}}",
    re.IGNORECASE,
)
_DATE_AND_TIME = re.compile(r".{6,20}[ T](?!0?0:00(?::00)?\b)\d\d?:\d\d")
_CODE = re.compile(r"\S*\d\S*")
_RECENT_SECONDS = (0.9e9, 2.2e9)  # From 1998 to 2039, counted from 1970.


def data_doubts(data: Dataset) -> list[Doubt]:
    """Every doubt about rows that a learner is to be trained and counted on."""
    of_features = feature_doubts(data.whole) | (feature_doubts(data) if data.groups else {})
    return [*label_doubts(data), *of_features.values(), *repeat_doubts(data.features, data.codes)]


def label_doubts(data: Dataset) -> list[Doubt]:
    """Those that need no feature: of the classes, the groups, and IDs that repeat."""
    return [
        *class_doubts(data.classes, sizes := data.whole.class_sizes),
        *_one_class_doubts([label for label, size in zip(data.classes, sizes, strict=True) if size]),
        *(data.groups.doubts if data.groups else ()),
        *id_doubts(data.whole.ids, data.groups, data.whole.codes),
    ]


def _one_class_doubts(present: list[Any]) -> list[Doubt]:
    """A failed export or a filter leaves one label in every row, and a constant is then always right."""
    if len(present) > 1:
        return []
    return [
        Doubt(
            "one-class",
            f"The labels have only one class, {present[0]!r}, so always naming it makes no error.",
            "Check that these are the labels, and that no rows were filtered out.",
            "new rows will all be of this one class too",
        )
    ]


def id_doubts(ids: Mapping[str, Ids], groups: Groups | None, labels: Any = None) -> list[Doubt]:
    """A doubt for each column whose IDs repeat: among the rows, or from one group to another."""
    doubts = []
    for name, column in ids.items():
        rows = np.flatnonzero(column.codes >= 0)
        if groups is not None:  # Keep one row for each ID in each group.
            rows = rows[
                np.unique(column.codes[rows] * groups.count + groups.codes[rows], return_index=True)[1]
            ]
            rows.sort()
        held = column.codes[rows]
        distinct = len(np.unique(held))
        if distinct == len(held):
            continue
        if column.of_people or _binds_rows(held, None if labels is None else labels[rows]):
            units, size = ("rows", len(held)) if groups is None else ("groups", groups.count)
            doubts.append(
                Doubt(
                    column_word(name, "is-no-group"),
                    f"Column {name!r} is named like an ID, and repeats: {distinct:,} values in {size:,} {units}. "
                    f"{units.capitalize()} that share one are not independent.",
                    f"Give the column to --group (groups= in Python){' instead' if groups else ''}.",
                    f"{units} that share a value of {name!r} do not belong together",
                )
            )
    return doubts


def _binds_rows(ids: Indices, labels: Any) -> bool:
    """Whether a column such as ``image_id`` acts as a group, and not as the code of a category.

    It has many values; and their rows stand together, or are equally many, or agree in their labels.
    """
    _, ids, sizes = np.unique(ids, return_inverse=True, return_counts=True)
    repeats = len(ids) - len(sizes)
    if len(sizes) <= _MOST_CATEGORIES or repeats < _MOST_CATEGORIES:
        return False
    if np.count_nonzero(np.diff(ids) == 0) > _NEARLY_ALL * repeats or sizes.var() < (sizes.mean() - 1) / 10:
        return True
    if labels is None:
        return False
    order = np.argsort(ids, kind="stable")
    agree = (np.diff(labels[order]) == 0)[np.diff(ids[order]) == 0].mean()
    by_chance = np.square(np.bincount(labels) / len(labels)).sum()
    return bool((1 - agree) < (1 - by_chance) / 2 and (1 - by_chance) * repeats > _MOST_CATEGORIES / 2)


def feature_doubts(data: Dataset) -> dict[str, Doubt]:
    """The features that are IDs or time stamps, by name."""
    if data.rows < _LEAST_ROWS:
        return {}
    columns, found, place = data.columns, {}, 0
    for name in columns.names if columns.levels else ():
        levels = columns.levels.get(name)
        if levels is not None:
            found[name] = _text_signs(name, levels, data.features, place)
        place += 1 if levels is None else len(levels)
    encoded = columns.encoded()
    for place, head in _varied_columns(data.features[:_HEAD_ROWS]).items():
        name = encoded[place][0]
        if len(head) and (
            _are_whole(head) or _are_recent_times(head) or _TIME_NAME.fullmatch(words_of(name))
        ):
            found[name] = _number_signs(name, dense_column(data.features, place))
    return {
        name: Doubt(
            column_word(name, "is-a-feature"),
            f"Column {name!r} looks like an ID or a time stamp: {signs[0]}, and {signs[1]}. It can give the label "
            "away, and new rows will not have such values.",
            "Leave it out with --drop (in Python, drop it from X).",
            f"{name!r} is a feature that new rows will have too, and no ID or time stamp",
        )
        for name, signs in found.items()
        if len(signs) > 1
    }


def _text_signs(name: str, levels: tuple[str | None, ...], features: Matrix, first: int) -> list[str]:
    """The signs of a text column, whose 0/1 columns start at ``first``."""

    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(level and pattern.match(level)) for level in levels) > max(len(levels) / 2, 2)

    words = words_of(name)
    if mostly(_DATE):
        if _MEASURE_NAME.fullmatch(words):
            return []
        held = np.asarray(features[:, first : first + len(levels)].argmax(axis=1)).ravel()
        signs = {
            "it holds dates or times": True,
            "it is named so": _TIME_NAME.fullmatch(words) or _ID_NAME.fullmatch(words),
            "each date has a time of day": mostly(_DATE_AND_TIME),
            "the rows are in their order": _are_in_order(held) or _stand_together(held),
        }
    else:
        own = len(levels) >= _NEARLY_ALL * features.shape[0]
        signs = {
            "nearly every row has its own value": own,
            "it is named so": own and _ID_NAME.fullmatch(words),
            "its values look like codes": own and all(_CODE.fullmatch(level or "0") for level in levels),
        }
    return [sign for sign, seen in signs.items() if seen]


def _number_signs(name: str, values: Floats) -> list[str]:
    values, words = values[~np.isnan(values)], words_of(name)
    if len(values) < _LEAST_ROWS:
        return []
    steps, whole, repeats = np.diff(values), _are_whole(values), len(values) - len(np.unique(values))
    own, in_order = repeats <= (1 - _NEARLY_ALL) * len(values), _are_in_order(values)
    if whole and (step := np.median(steps)) and (steps == step).mean() > _NEARLY_ALL:
        return ["it holds whole numbers", "they count the rows"]
    if whole and repeats <= (len(values) - _LEAST_ROWS) / 10 and np.ptp(values) < 1.25 * len(values):
        return ["it gives each row its own number", "those leave hardly a gap"]
    if own and ((whole and _ID_NAME.fullmatch(words)) or "timestamp" in words.replace(" ", "")):
        return ["it is named so", "nearly every row has its own value"]
    signs = {
        "its values look like times since 1970": _are_recent_times(values)
        and not _MEASURE_NAME.fullmatch(words),
        "it is named so": _TIME_NAME.fullmatch(words) or _ID_NAME.fullmatch(words),
        "the rows are in its order": in_order,
    }
    return [sign for sign, seen in signs.items() if seen]


def _varied_columns(head: Matrix) -> dict[int, Floats]:
    """The columns whose first values are mostly distinct, or look like times, with those values."""
    places = np.arange(head.shape[1])
    if is_sparse(head):
        places = np.flatnonzero(np.bincount(head.indices) > head.shape[0] / 2)
        head = head[:, places].toarray()
    ordered = np.sort(np.asarray(head, dtype=np.float64), axis=0)
    distinct = np.count_nonzero(np.diff(ordered, axis=0) > 0, axis=0)
    varied = (distinct > 0.75 * (len(ordered) - 1)) | (ordered[0] > _RECENT_SECONDS[0])
    return {
        int(place): values[~np.isnan(values)]
        for place, values in zip(places[varied], ordered.T[varied], strict=True)
    }


def _are_whole(values: Floats) -> bool:
    return bool((values == np.trunc(values)).all())


def _are_in_order(values: Any) -> bool:
    """Rising or falling, but for a few breaks, as where files were joined."""
    moves = np.diff(values)
    moves = moves[moves != 0]
    return len(moves) >= _LEAST_ROWS - 1 and bool(max((moves > 0).mean(), (moves < 0).mean()) > 0.85)


def _stand_together(values: Indices) -> bool:
    """Whether each value fills one stretch of several rows. Dates written day first have no order as text."""
    distinct = len(np.unique(values))
    return bool(2 < distinct <= len(values) / 2 and np.count_nonzero(np.diff(values)) < 1.1 * distinct)


def _are_recent_times(values: Floats) -> bool:
    low, high = _RECENT_SECONDS
    return any(low * unit < values.min() and values.max() < high * unit for unit in (1, 1e3, 1e6, 1e9))
