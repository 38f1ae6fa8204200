"""A tree as a flat list of nodes: the root comes first, and children come after their parent."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from microchoice.data.matrix import Floats, Indices, Mask, Matrix, is_sparse

LEAF = -1
EVERY_VALUE = float(np.finfo(np.float64).max)
"""The threshold of a split that only tells present values from missing ones."""

_FLOAT32_MAX = float(np.finfo(np.float32).max)
_CHUNK_ROWS = 2**15


@dataclass(frozen=True)
class Split:
    """A row goes left if its value in this encoded column, rounded to float32, is at most the threshold."""

    column: int
    threshold: float
    missing_left: bool
    left: int
    right: int
    rows: int


@dataclass(frozen=True)
class Leaf:
    """``outcome`` is the place of the predicted class. The counts are of counted rows."""

    outcome: int
    rows: int
    errors: int


Node = Split | Leaf


def as_float32(values: NDArray[np.generic]) -> NDArray[np.float32]:
    """The rounding that scikit-learn's trees apply. It keeps order, so it adds no cuts.

    Large integers go by way of float64, as they do from a file or a DataFrame: one value, one branch.
    """
    with np.errstate(over="ignore"):
        rounded = values.astype(np.float64, copy=False).astype(np.float32)
    return np.clip(rounded, -_FLOAT32_MAX, _FLOAT32_MAX, out=rounded)


@dataclass(frozen=True)
class Branches:
    """The splits of a tree as arrays, one entry for each node. A leaf's children are `LEAF`."""

    left: Indices
    right: Indices
    column: Indices
    threshold: Floats
    missing_left: Mask

    @staticmethod
    def of(nodes: tuple[Node, ...]) -> "Branches":
        stub = Split(0, 0.0, False, LEAF, LEAF, 0)
        splits = [node if isinstance(node, Split) else stub for node in nodes]
        fields = ("left", "right", "column", "threshold", "missing_left")
        return Branches(*(np.array([getattr(split, field) for split in splits]) for field in fields))

    def __len__(self) -> int:
        return len(self.left)

    def leaves(self, features: Matrix) -> Indices:
        """The leaf that each row reaches. Counting and prediction both use this."""
        reached = np.zeros(features.shape[0], dtype=np.int64)
        children, is_split = np.column_stack([self.right, self.left]).ravel(), self.left != LEAF
        for start in range(0, len(reached) if is_split[0] else 0, _CHUNK_ROWS):
            rows = np.arange(start, min(start + _CHUNK_ROWS, len(reached)))
            nodes = np.zeros(len(rows), dtype=np.int64)
            while len(rows):
                values = as_float32(_cells(features, rows, self.column[nodes]))
                goes_left, missing = values <= self.threshold[nodes], np.isnan(values)
                if missing.any():
                    goes_left[missing] = self.missing_left[nodes[missing]]
                nodes = children[2 * nodes + goes_left]
                goes_on = is_split[nodes]
                if not goes_on.all():
                    reached[rows] = nodes
                    rows, nodes = rows[goes_on], nodes[goes_on]
        return reached

    def totals(self, at_leaves: Indices) -> Indices:
        """For each node, the sum over the leaves below it."""
        totals = at_leaves.copy()
        splits = np.flatnonzero(self.left != LEAF)[::-1]
        for node, left, right in np.column_stack([splits, self.left[splits], self.right[splits]]).tolist():
            totals[node] = totals[left] + totals[right]
        return totals

    def class_counts(self, leaves: Indices, outcomes: Indices, classes: int) -> Indices:
        """The rows of each class at each node, from each row's leaf and outcome."""
        cells = np.bincount(leaves * classes + outcomes, minlength=len(self) * classes)
        return self.totals(cells.reshape(len(self), classes))

    def nodes(self, is_split: Mask, outcomes: Indices) -> tuple[Node, ...]:
        """The subtree that keeps the splits marked, which must include the ancestors of each. It has no counts."""
        kept = np.sort(np.concatenate([[0], self.left[is_split], self.right[is_split]]))
        children = (np.searchsorted(kept, side[kept]) for side in (self.left, self.right))
        as_split = (self.column[kept], self.threshold[kept], self.missing_left[kept], *children)
        splits = zip(*(field.tolist() for field in as_split), strict=True)
        return tuple(
            Split(*split, rows=0) if splitting else Leaf(outcome, rows=0, errors=0)  # type: ignore[misc]
            for splitting, split, outcome in zip(
                is_split[kept].tolist(), splits, outcomes[kept].tolist(), strict=True
            )
        )


def _cells(features: Matrix, rows: Indices, columns: Indices) -> NDArray[np.generic]:
    if not is_sparse(features) and features.flags.c_contiguous:
        return np.asarray(features.reshape(-1).take(rows * features.shape[1] + columns))
    return np.asarray(features[rows, columns])
