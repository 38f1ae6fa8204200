"""Growing trees with scikit-learn, and pruning them. The bounds hold for all trees at once, so both are free."""

import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy.sparse

from microchoice import progress
from microchoice.data.matrix import Floats, Indices, Mask, Matrix, is_sparse
from microchoice.kinds.tree.bins import Cuts
from microchoice.kinds.tree.fitted import branches_of
from microchoice.kinds.tree.nodes import EVERY_VALUE, LEAF, Branches, as_float32

_CRITERIA = ("gini", "entropy")
_TOLERANCE = np.float32(1e-7)  # scikit-learn never splits between values as close as this.
_CROWD = 0.01  # The share of the rows that it may lump together in that way.


def grow(features: Matrix, outcomes: Indices, *, max_splits: int, seed: int) -> Iterator[Branches]:
    """One tree for each splitting criterion, with thresholds anywhere."""
    from sklearn.tree import DecisionTreeClassifier

    if not (max_splits and features.shape[1]):
        no_child = np.array([LEAF])
        yield Branches(no_child, no_child, np.array([0]), np.array([0.0]), np.array([True]))
        return
    if is_sparse(features):
        # scikit-learn takes no NaN in a sparse matrix, so missing values become the least.
        columns = scipy.sparse.csc_array(features)
        values = as_float32(np.nan_to_num(columns.data, nan=-np.inf))
        places = (columns.indices.astype(np.int32), columns.indptr.astype(np.int32))
        rounded = scipy.sparse.csc_array((values, *places), shape=features.shape)
    else:
        rounded = as_float32(features)
    ranked = _rank_crowded_columns(rounded)
    for done, criterion in enumerate(_CRITERIA):
        progress.report("Growing trees", done, len(_CRITERIA))
        tree = DecisionTreeClassifier(
            criterion=criterion, max_leaf_nodes=max_splits + 1, random_state=seed % 2**32
        )
        with warnings.catch_warnings(action="ignore"):  # Its doubts about the data are not about the bound.
            branches = branches_of(tree.fit(rounded, outcomes))
        for node in np.flatnonzero((branches.left != LEAF) & (branches.threshold < EVERY_VALUE)):
            if (cuts := ranked.get(int(branches.column[node]))) is not None:
                branches.threshold[node] = _threshold_of_bin(branches.threshold[node], cuts)
        yield replace(branches, missing_left=branches.missing_left | is_sparse(features))


def _rank_crowded_columns(rounded: Matrix) -> dict[int, Cuts]:
    """Where values lie too close for scikit-learn, put bin numbers in their place, with a bin for each value."""
    ranked, sparse = {}, is_sparse(rounded)
    rows, width = rounded.shape
    for column in np.flatnonzero(np.diff(rounded.indptr) > _CROWD * rows) if sparse else range(width):
        values = rounded.data[slice(*rounded.indptr[column : column + 2])] if sparse else rounded[:, column]
        present = np.pad(values[~np.isnan(values)], (0, rows - len(values)))
        present.sort()
        ends = np.flatnonzero(present[1:] > present[:-1] + _TOLERANCE)
        if len(ends) == np.count_nonzero(present[1:] > present[:-1]):
            continue
        first, last = np.append(0, ends + 1), np.append(ends, len(present) - 1)
        if ((present[first] < present[last]) & (last - first + 1 > _CROWD * rows)).any():
            distinct = np.unique(present).astype(np.float64)
            ranked[int(column)] = cuts = Cuts((distinct[:-1] + distinct[1:]) / 2, routes_missing=True)
            values[:] = _bin_numbers(values, cuts)
    return ranked


def grow_binned(
    features: Matrix, outcomes: Indices, cuts: dict[int, Cuts], *, max_splits: int, seed: int
) -> Iterator[Branches]:
    """The same, with only the splits in ``cuts``: scikit-learn sees the numbers of the bins."""
    columns = list(cuts)
    binned = features[:, columns]
    if is_sparse(binned):
        binned = scipy.sparse.csc_array(binned, dtype=np.float64)
        for place, allowed in enumerate(cuts.values()):
            span = slice(binned.indptr[place], binned.indptr[place + 1])
            binned.data[span] = _bin_numbers(binned.data[span], replace(allowed, routes_missing=False))
    else:
        binned = as_float32(binned)
        for place, allowed in enumerate(cuts.values()):
            binned[:, place] = _bin_numbers(binned[:, place], allowed)

    for tree in grow(binned, outcomes, max_splits=max_splits, seed=seed):
        for node in np.flatnonzero(tree.left != LEAF):
            tree.column[node] = columns[tree.column[node]]
            allowed = cuts[int(tree.column[node])]
            tree.threshold[node] = _threshold_of_bin(tree.threshold[node], allowed)
            tree.missing_left[node] |= not allowed.routes_missing
        yield tree


def _bin_numbers(values: Matrix, cuts: Cuts) -> Floats:
    """Each value's bin, counted from that of zero so that a sparse matrix stays sparse."""
    bins = np.searchsorted(cuts.thresholds, as_float32(values))
    return np.where(np.isnan(values), np.nan if cuts.routes_missing else 0, bins) - _bin_of_zero(cuts)


def _threshold_of_bin(threshold: float, cuts: Cuts) -> float:
    """The cut that divides the values as ``threshold`` divides their bin numbers."""
    return float(cuts.thresholds[int(min(threshold + _bin_of_zero(cuts), len(cuts.thresholds) - 1))])


def _bin_of_zero(cuts: Cuts) -> int:
    return int(np.searchsorted(cuts.thresholds, 0.0))


def weakest_links(tree: Branches, errors: Indices, prices: Floats) -> Iterator[tuple[Mask, int]]:
    """Ever smaller subtrees, down to the root: the splits that each keeps, and its errors.

    ``errors`` are each node's as a leaf. The sequence includes every corner of the lower convex hull of
    (total price, errors) over all subtrees, so it includes the minimum of any concave, rising function of them.
    """
    is_split = tree.left != LEAF
    parent = np.full(len(tree), LEAF)
    parent[tree.left[is_split]] = parent[tree.right[is_split]] = np.flatnonzero(is_split)
    saved = errors - tree.totals(np.where(is_split, 0, errors))  # By each node's subtree, and at what price.
    spent = np.where(is_split, prices, 0.0)
    for node in range(len(tree) - 1, 0, -1):
        spent[parent[node]] += spent[node]

    while True:
        yield is_split.copy(), int(errors[0] - saved[0])
        if not is_split[0]:
            return
        splits = np.flatnonzero(is_split)
        weakest = int(splits[(saved[splits] / spent[splits]).argmin()])
        above = weakest
        while (above := parent[above]) != LEAF:
            saved[above] -= saved[weakest]
            spent[above] -= spent[weakest]
        saved[weakest] = 0
        below = [weakest]
        for node in below:
            if is_split[node]:
                is_split[node] = False
                below += [tree.left[node], tree.right[node]]
