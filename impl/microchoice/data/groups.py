"""Rows that come in groups, such as a patient's. The groups are independent, so one row of each is counted."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from microchoice.data.labels import encode_ids
from microchoice.data.matrix import Indices
from microchoice.data.spelling import missing_ids, similar_ids
from microchoice.doubts import Doubt
from microchoice.errors import InputError, listing


@dataclass(frozen=True)
class Grouping:
    """What a certificate keeps of the groups. It holds none of their names."""

    column: str | None
    count: int
    fingerprint: str


@dataclass(frozen=True)
class Groups:
    """Each row's group. They are numbered as they first appear, so their names play no part."""

    codes: Indices
    column: str | None = None
    doubts: tuple[Doubt, ...] = ()

    @property
    def count(self) -> int:
        return int(self.codes.max()) + 1

    def recorded(self) -> Grouping:
        digest = hashlib.sha256(np.ascontiguousarray(self.codes, dtype="<i8").data)
        return Grouping(self.column, self.count, f"sha256:{digest.hexdigest()}")


def as_groups(groups: Any, rows: int, column: str | None = None) -> Groups:
    """Check a caller's ``groups``: a number, a text, a UUID or a time for each of the ``rows``."""
    if not isinstance(groups, Groups):
        if isinstance(groups, str):
            raise InputError(f"groups must hold each row's group, not a name: pass X[{groups!r}]")
        ids, codes = encode_ids(groups)
        first_rows = np.unique(codes, return_index=True)[1]
        name = column or getattr(groups, "name", None)
        column = name if isinstance(name, str) and name else None
        groups = Groups(first_rows.argsort().argsort()[codes], column, _doubts(ids))
    if len(groups.codes) != rows:
        raise InputError(
            f"there are {rows:,} rows but groups has {len(groups.codes):,} entries; the lengths must match"
        )
    return groups  # type: ignore[no-any-return]


def _doubts(ids: tuple[object, ...]) -> tuple[Doubt, ...]:
    """One group that is taken for two makes the bound too low."""
    texts, doubts = [each for each in ids if isinstance(each, str)], []
    if marks := missing_ids(texts):
        doubts.append(
            Doubt(
                "groups-differ",
                f"The group is missing where its ID is {listing(marks)}, so those rows may belong to other groups.",
                "Give every row its group.",
                "an ID that looks like a missing value names a group of its own",
            )
        )
    if alike := similar_ids(texts):
        doubts.append(
            Doubt(
                "groups-differ",
                f"The groups {listing(alike[0], most=4)} are nearly identical, and may be one; "
                f"{sum(map(len, alike)):,} IDs differ from another only in leading zeros, case, spacing or "
                "punctuation.",
                "Write each ID in one way.",
                "groups whose IDs are nearly the same are different groups",
            )
        )
    return tuple(doubts)
