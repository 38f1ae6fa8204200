"""Columns that say whose row it is: which names mean an ID."""

import itertools
import re
from collections.abc import Iterable, Iterator

import numpy as np

from microchoice.data.cells import Cells, coded, is_missing
from microchoice.data.matrix import Indices, dense_column
from microchoice.data.table import Table, Words

_WHO = "patient|subject|subj|participant|respondent|person|user|customer|client|speaker|household"
_WHAT = f"{_WHO}|usubj|pat|student|member|account|device|session|site|hospital|clinic|case|study|visit"
_OF_A_UNIT = re.compile(
    rf"(?:.* )?(?:{_WHAT}) ?(?:id|uuid|no|nr|nbr|num|number|code|key)|id ?(?:{_WHAT})|(?:{_WHO})(?: ?name)?"
    r"|[pu]?id|[gu]uid|identifier|mrn"
)
_OF_ANYTHING = re.compile(
    r"(?!.*\b(?:type|category|class|status|label)\b)(?:id .*|.* (?:id|[gu]uid|identifier))"
)
_LEAST_UNITS, _LEAST_OTHERS = 3, 10


def least_ids(name: str) -> int | None:
    """How many values a column needs to count as an ID, or None if it is not named like one.

    A name such as ``colour_id`` needs more than ``patient_id``, since it may be the code of a category.
    """
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    if _OF_A_UNIT.fullmatch(words):
        return _LEAST_UNITS
    return _LEAST_OTHERS if _OF_ANYTHING.fullmatch(words) else None


def named_like_ids(names: Iterable[str]) -> Iterator[str]:
    return filter(least_ids, itertools.filterfalse(str.isdecimal, names))  # There may be millions of indices.


def id_columns(table: Table) -> dict[str, Indices]:
    """The `id_codes` of the columns that are named like an ID, those that were left out included."""
    found = dict(table.left_out_ids)
    for name in named_like_ids(table.names) if table.named else ():
        if name in table.words:
            found[name] = id_codes(table.words[name])
        else:
            place = sum(other not in table.words for other in table.names[: table.names.index(name)])
            found[name] = id_codes(dense_column(table.numbers, place))
    return found


def id_codes(column: Words | Cells) -> Indices:
    """A number for each row's ID, or −1 if it has none. A fraction is a measurement, and no ID."""
    cells = column if isinstance(column, Words) else coded(column)
    values = cells.distinct if isinstance(cells, Words) else cells.values
    place: dict[object, int] = {}
    codes = [
        -1
        if is_missing(value) or (isinstance(value, float) and not value.is_integer())
        else place.setdefault(value, len(place))
        for value in values
    ]
    return np.array(codes, dtype=np.int64).take(cells.codes)
