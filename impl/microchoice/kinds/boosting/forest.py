"""Boosted trees as plain data, and the scores that they give.

The leaves hold whole numbers, so a row's scores are exact, and the same in any batch and on any machine.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microchoice.data.matrix import Floats, Indices, Matrix, is_sparse

UNIT = 2**20
"""A score of 1, which is one unit of log-odds."""
MOST_LEAVES, LARGEST_VALUE = 32, 2**40
_TREES_AT_ONCE, _ROWS_AT_ONCE, _CELLS_IN_CACHE = 1024, 2**16, 2**16


@dataclass(frozen=True)
class BoostedTree:
    """It adds one of its ``values``, the leaves from left to right, to the score of its ``outcome``.

    The other fields have an entry for each split: the root, then those of its left subtree, then those of its right.
    A row goes left if its value in the encoded column is at most the threshold, or is missing and ``missing_left`` is
    true. ``left_leaves`` counts the leaves on that side.
    """

    outcome: int
    columns: tuple[int, ...]
    thresholds: tuple[float, ...]
    missing_left: tuple[bool, ...]
    left_leaves: tuple[int, ...]
    values: tuple[int, ...]

    def first_leaves(self) -> list[int] | None:
        """For each split, the leftmost leaf under it. None if the fields do not describe a tree."""
        sizes = {len(self.columns), len(self.thresholds), len(self.missing_left), len(self.left_leaves)}
        if sizes != {len(self.values) - 1} or len(self.values) > MOST_LEAVES:
            return None
        firsts, waiting = [], [(0, len(self.values))]
        for on_the_left in self.left_leaves:
            first, leaves = waiting.pop()
            if not 0 < on_the_left < leaves:
                return None
            firsts.append(first)
            sides = ((first + on_the_left, leaves - on_the_left), (first, on_the_left))
            waiting += (side for side in sides if side[1] > 1)
        return firsts


def outcome_scores(trees: Sequence[BoostedTree], baseline: Sequence[int], features: Matrix) -> Indices:
    """Each row's score for each outcome, in units of 1/`UNIT`."""
    scores = np.tile(np.array(baseline, dtype=np.int64), (features.shape[0], 1))
    ordered = sorted(trees, key=lambda tree: tree.outcome)
    for start in range(0, len(ordered), _TREES_AT_ONCE):
        block = _Block(ordered[start : start + _TREES_AT_ONCE])
        for at in range(0, len(scores), _ROWS_AT_ONCE):
            scores[at : at + _ROWS_AT_ONCE, block.outcomes] += block.sums(features[at : at + _ROWS_AT_ONCE])
    return scores


def log_odds(scores: Indices) -> Floats:
    """For two outcomes, the score of the second against the first."""
    difference: Floats = (scores[:, 1] - scores[:, 0]) / UNIT
    return difference


class _Block:
    """Trees that are evaluated together, by the method of QuickScorer (Lucchese and others, 2015).

    A row that would go right at a split cannot end in a leaf on its left. Strike those leaves out, for every split of
    a tree, and the row ends in the leftmost that remains. What a column strikes out depends only on the place of its
    value among the thresholds, so one look-up in a table serves all the trees.
    """

    def __init__(self, trees: Sequence[BoostedTree]) -> None:
        def joined(field: str, dtype: type) -> NDArray[Any]:
            return np.array([each for tree in trees for each in getattr(tree, field)], dtype=dtype)

        owners = np.repeat(np.arange(len(trees)), [len(tree.columns) for tree in trees])
        firsts = np.array([first for tree in trees for first in tree.first_leaves() or ()], dtype=np.int64)
        survivors = (~(((1 << joined("left_leaves", np.int64)) - 1) << firsts)).astype(np.uint32)
        columns, thresholds = joined("columns", np.int64), joined("thresholds", np.float64)
        goes_right_if_missing = ~joined("missing_left", bool)

        self.tables = {}
        for column in np.unique(columns).tolist():
            own = np.flatnonzero(columns == column)
            cuts, places = np.unique(thresholds[own], return_inverse=True)
            table = np.full((len(cuts) + 2, len(trees)), 2**32 - 1, dtype=np.uint32)
            np.bitwise_and.at(table, (places + 1, owners[own]), survivors[own])
            table[:-1] = np.bitwise_and.accumulate(table[:-1])
            missing = own[goes_right_if_missing[own]]
            np.bitwise_and.at(table[-1], owners[missing], survivors[missing])
            self.tables[column] = cuts, table
        self.values = joined("values", np.int64)
        self.offsets = np.cumsum([-1, *(len(tree.values) for tree in trees[:-1])])
        self.outcomes, self.starts = np.unique([tree.outcome for tree in trees], return_index=True)

    def sums(self, features: Matrix) -> Indices:
        """What these trees add to the score of each of their outcomes."""
        places = list(self._places(features))
        sums = np.empty((features.shape[0], len(self.outcomes)), dtype=np.int64)
        stride = max(1, _CELLS_IN_CACHE // len(self.offsets))
        for at in range(0, len(sums), stride):
            left = np.full((len(sums[at : at + stride]), len(self.offsets)), 2**32 - 1, dtype=np.uint32)
            for (_, table), place in zip(self.tables.values(), places, strict=True):
                left &= table.take(place[at : at + stride], axis=0)
            leaves = np.bitwise_count(left ^ (left - np.uint32(1))) + self.offsets
            sums[at : at + stride] = np.add.reduceat(self.values.take(leaves), self.starts, axis=1)
        return sums

    def _places(self, features: Matrix) -> Iterator[NDArray[np.int32]]:
        """For each column, how many thresholds each row is above. A missing value has a place of its own, the last."""
        by_columns = features.tocsc() if is_sparse(features) else features
        for column, (cuts, _) in self.tables.items():
            values = by_columns[:, [column]].toarray().ravel() if is_sparse(features) else features[:, column]
            values = values.astype(np.float64)
            yield (cuts.searchsorted(values) + np.isnan(values)).astype(np.int32)
