"""Columns that say whose row it is: which names mean an ID, and which rows share one."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from microchoice.data.cells import Cells, coded, is_missing
from microchoice.data.matrix import dense_column
from microchoice.data.table import Ids, Table, Words

_WHO = (
    "patient|subject|subj|participant|respondent|person|user|customer|cust|client|speaker|household|employee|"
    "donor|author|writer"
)
_WHAT = (
    f"{_WHO}|usubj|pat|student|member|account|device|session|site|hospital|clinic|case|study|visit|family|"
    "player|driver|child|animal|visitor|borrower|passenger"
)
_OF_PEOPLE = re.compile(
    rf"(?:.* )?(?:{_WHAT}) ?(?:id|uuid|no|nr|nbr|num|number|code|key)|id ?(?:{_WHAT})"
    r"|[pu]?id|[gu]uid|identifier|mrn|ssn"
)
_PEOPLE = re.compile(rf"(?:{_WHO})(?: ?name)?")
_OF_ANYTHING = re.compile(
    r"(?!.*\b(?:type|category|class|status|label)\b)(?:id .*|.* (?:id|[gu]uid|identifier))"
)
_LEAST_PEOPLE = 3  # A column named "patient" with two values says whether, and not who.


def words_of(name: str) -> str:
    """A name in lower case with spaces between its words, whether it was ``userId`` or ``user_id``."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def named_like_ids(names: Iterable[str]) -> Iterator[str]:
    for name in itertools.filterfalse(str.isdecimal, names):  # There may be millions of indices.
        if any(pattern.fullmatch(words_of(name)) for pattern in (_OF_PEOPLE, _PEOPLE, _OF_ANYTHING)):
            yield name


def id_columns(table: Table) -> dict[str, Ids]:
    """The columns that are named like an ID, those that were left out included."""
    found = dict(table.left_out_ids)
    for name in named_like_ids(table.names) if table.named else ():
        if name in table.words:
            found[name] = as_ids(name, table.words[name])
        else:
            place = sum(other not in table.words for other in table.names[: table.names.index(name)])
            found[name] = as_ids(name, dense_column(table.numbers, place))
    return found


def index_ids(data: Any) -> dict[str, Ids]:
    """The levels of a pandas index that are named like an ID."""
    names = data.index.names if hasattr(data, "iloc") else ()
    return {
        name: as_ids(name, np.asarray(data.index.get_level_values(list(names).index(name)), dtype=object))
        for name in named_like_ids(name for name in names if isinstance(name, str))
    }


def as_ids(name: str, column: Words | Cells) -> Ids:
    """A fraction is a measurement, and no ID."""
    cells = column if isinstance(column, Words) else coded(column)
    values = cells.distinct if isinstance(cells, Words) else cells.values
    place: dict[object, int] = {}
    codes = [
        -1
        if is_missing(value) or (isinstance(value, float) and not value.is_integer())
        else place.setdefault(value, len(place))
        for value in values
    ]
    words = words_of(name)
    is_topic = words == "subject" and not any(re.search(r"\d", str(value)) for value in place)
    of_people = _OF_PEOPLE.fullmatch(words) or (
        _PEOPLE.fullmatch(words) and len(place) >= _LEAST_PEOPLE and not is_topic
    )
    return Ids(np.array(codes, dtype=np.int64).take(cells.codes), bool(of_people))
