"""Fitting by scikit-learn's histogram gradient boosting, and taking its trees out as plain data.

Only the trees that come out are counted, so no bound rests on this module but for the rows that it is given.
"""

import itertools
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from microchoice import progress
from microchoice.data.matrix import Indices, Matrix, is_sparse
from microchoice.kinds.boosting.forest import LARGEST_VALUE, UNIT, BoostedTree

_LEAST_LEAF = 20
_MOST_DENSE_CELLS = 2**28
_ABOVE_ALL = 1e300  # For the library's infinite threshold, which parts the missing values from the rest.


def boosted(
    features: Matrix, outcomes: Indices, count: int, *, rounds: int, seed: int
) -> tuple[list[BoostedTree], list[int]]:
    """The trees, and the starting score of each of ``count`` outcomes. One that no row has is never predicted."""
    present, baseline = np.unique(outcomes).tolist(), [-LARGEST_VALUE] * count
    columns, dense = _useful_columns(features)
    if len(present) == 1 or not len(columns):
        baseline[int(np.bincount(outcomes).argmax())] = 0
        return [], baseline
    done = itertools.count()

    def report(*_: Any) -> int:
        """The library has no other hook for each round. This score always rises, so it never stops early."""
        progress.report("Boosting", step := next(done), rounds)
        return step

    model = HistGradientBoostingClassifier(
        max_iter=rounds,
        min_samples_leaf=_LEAST_LEAF,
        l2_regularization=1,
        early_stopping=True,
        validation_fraction=None,
        scoring=report,
        random_state=seed % 2**32,
    ).fit(dense, outcomes)
    scored = present[1:] if len(present) == 2 else present
    baseline[present[0]] = 0
    for outcome, start in zip(scored, _whole(model._baseline_prediction.ravel()), strict=True):
        baseline[outcome] = start
    grown = (pair for one_round in model._predictors for pair in zip(scored, one_round, strict=True))
    return [_plain(outcome, tree.nodes, columns) for outcome, tree in grown], baseline


def _useful_columns(features: Matrix) -> tuple[Indices, Any]:
    """Those that could be split, as a dense matrix. Of a large sparse one, only the fullest fit in memory.

    A level that only counted rows have is left out here, so the fit cannot tell that it exists.
    """
    filled = np.asarray((features != 0).sum(axis=0)).ravel()
    columns = np.flatnonzero(filled >= _LEAST_LEAF)
    if is_sparse(features):
        fullest = np.argsort(-filled[columns], kind="stable")[
            : max(1, _MOST_DENSE_CELLS // features.shape[0])
        ]
        columns = np.sort(columns[fullest])
    dense = features[:, columns].toarray() if is_sparse(features) else features.take(columns, axis=1)
    has_values = ~np.isnan(dense).all(axis=0)
    return (columns, dense) if has_values.all() else (columns[has_values], dense[:, has_values])


def _plain(outcome: int, nodes: Any, columns: Indices) -> BoostedTree:
    """The library lists each node before its left subtree, and that before its right."""
    places = np.flatnonzero(nodes["is_leaf"] == 0)
    splits = nodes[places]
    return BoostedTree(
        outcome,
        tuple(columns[splits["feature_idx"]].tolist()),
        tuple(np.minimum(splits["num_threshold"], _ABOVE_ALL).tolist()),
        tuple(splits["missing_go_to_left"].astype(bool).tolist()),
        tuple(((splits["right"] - places) // 2).tolist()),
        tuple(_whole(np.delete(nodes["value"], places))),
    )


def _whole(scores: Any) -> list[int]:
    whole: list[int] = np.rint(scores * UNIT).clip(-LARGEST_VALUE, LARGEST_VALUE).astype(np.int64).tolist()
    return whole
