"""Rows that come in groups, such as a patient's. The groups are independent, so one row of each is counted."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from microchoice.data.labels import encode_labels
from microchoice.data.matrix import Indices
from microchoice.data.spelling import similar_ids
from microchoice.errors import InputError, warn_caller
from microchoice.numerics.draws import Draws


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
    warnings: tuple[str, ...] = ()

    @property
    def count(self) -> int:
        return int(self.codes.max()) + 1

    def drawn(self, draws: Draws) -> Indices:
        """For each group in turn, one of its rows, uniformly at random."""
        order = draws.group_order(len(self.codes))
        return order[np.unique(self.codes[order], return_index=True)[1]]

    def recorded(self) -> Grouping:
        digest = hashlib.sha256(np.ascontiguousarray(self.codes, dtype="<i8").data)
        return Grouping(self.column, self.count, f"sha256:{digest.hexdigest()}")


def as_groups(groups: Any, rows: int, column: str | None = None) -> Groups:
    """Check a caller's ``groups``: a number or a text for each of the ``rows``."""
    if not isinstance(groups, Groups):
        if isinstance(groups, str):
            raise InputError(f"groups must hold each row's group, not a name: pass X[{groups!r}]")
        ids, codes = encode_labels(groups, "group", "groups")
        first_rows = np.unique(codes, return_index=True)[1]
        name = column or getattr(groups, "name", None)
        column = name if isinstance(name, str) and name else None
        groups = Groups(first_rows.argsort().argsort()[codes], column, _split_warnings(ids))
        warn_caller(groups.warnings)
    if len(groups.codes) != rows:
        raise InputError(
            f"there are {rows:,} rows but groups has {len(groups.codes):,} entries; the lengths must match"
        )
    return groups  # type: ignore[no-any-return]


def _split_warnings(ids: tuple[object, ...]) -> tuple[str, ...]:
    """This quotes no ID, since a certificate keeps its warnings and may be handed on."""
    if not (alike := similar_ids(each for each in ids if isinstance(each, str))):
        return ()
    return (
        f"{len(alike):,} groups have an ID that differs from another only in leading zeros, case, spacing or "
        "punctuation, as 007 does from 7. They count as different groups. If they are the same, the bound is "
        "void: write each ID in one way.",
    )
