"""Certify a decision tree, grown here or already fitted."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from microchoice import progress
from microchoice.core.guarantees import Slices
from microchoice.core.methods import CONTINUOUS
from microchoice.core.paths import Run
from microchoice.core.rows import draw_pilot
from microchoice.core.trees import TreePrices, TreeStep
from microchoice.data.arrays import as_table, made_up_names
from microchoice.data.dataset import Dataset, as_dataset
from microchoice.data.encoding import only_used_levels, places_among
from microchoice.data.labels import Label, encode_labels, two_sides
from microchoice.data.matrix import Mask
from microchoice.data.table import Columns, Reading
from microchoice.errors import InputError, listing
from microchoice.kinds.tree import KIND, fitted
from microchoice.kinds.tree.bins import pilot_cuts
from microchoice.kinds.tree.certificate import CutCounts, TreeCertificate, predicted_outcomes
from microchoice.kinds.tree.growing import grow, grow_binned, weakest_links
from microchoice.kinds.tree.nodes import LEAF, Branches, Leaf, Node, Split
from microchoice.kinds.tree.rare_classes import rare_class_doubts
from microchoice.limits import MAX_CLASSES
from microchoice.options import documented
from microchoice.request import Request

_FOR_GROWING = ("method", "max_steps", "positive")


@documented(KIND.every_option)
def certify_tree(X: Any, y: Any, **options: Any) -> TreeCertificate:
    """Grow a decision tree, prune it by its bound, and certify it. No rows are held out for validation.

    Parameters
    ----------
    X : array, sparse matrix or DataFrame of shape (rows, columns)
        It may have text columns and missing values.
    y : array of shape (rows,)
        The classes, which are all told apart unless ``positive`` is given.
    (options)

    Returns
    -------
    Certificate
        The tree, its bound, and all that `verify` needs.

    References
    ----------
    docs/proofs/trees.md has the proofs. The pruning is that of Breiman et al. (1984).

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> certify_tree(X, y, seed=0).risk_bound < 0.2
    True
    """
    return certify(X, y, Request(KIND.name, **options))


@documented([option for option in KIND.every_option if option.name not in _FOR_GROWING])
def certify_fitted_tree(tree: Any, X: Any, y: Any, **options: Any) -> TreeCertificate:
    """Certify a fitted scikit-learn ``DecisionTreeClassifier``, however it was tuned (method "continuous").

    The seed only draws the groups' rows. So with ``groups``, a choice among trees is free only if all are certified
    with the same seed.

    Parameters
    ----------
    tree : DecisionTreeClassifier
        The fitted tree.
    X, y : arrays of shapes (rows, columns) and (rows,)
        Usually its training data. Each row counts once, whatever weights the fit used.
    (options)

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> certify_fitted_tree(DecisionTreeClassifier(max_depth=1).fit(X, y), X, y).risk_bound < 0.2
    True
    """
    if for_growing := [name for name in _FOR_GROWING if name in options]:
        raise TypeError(f"a fitted tree is not grown again, so it takes no {listing(for_growing)}")
    fitted.require_single_classifier(tree)
    request = Request(KIND.name, method=CONTINUOUS.name, **options)
    own_classes, own_places = encode_labels(tree.classes_)
    data = request.rows_to_certify(as_dataset(X, y, _fitted_columns(tree, X), known_classes=own_classes))
    places = np.array([data.classes.index(label) for label in own_classes])
    branches, own_predicted = fitted.branches_of(tree), fitted.predicted_classes(tree)
    fitted.require_same_predictions(tree, data.features, own_predicted[branches.leaves(data.features)])
    nodes = branches.nodes(branches.left != LEAF, places[own_places][own_predicted])
    rows = _TreeRows(data, data, None, _prices(data, data.rows, None, {}, request))
    return rows.certificate(nodes, (), 0, request, seed=request.seed if data.groups else None, max_steps=None)


def certify(X: Any, y: Any, request: Request) -> TreeCertificate:
    request.find_columns(X, y)
    return certify_rows(request.rows_to_certify(as_dataset(X, y)), request)


def certify_rows(data: Dataset, request: Request) -> TreeCertificate:
    """The same, for rows that have been examined."""
    positive = None if request["positive"] is None else data.positive_class(request["positive"])
    if positive is None and len(data.classes) > MAX_CLASSES:
        raise InputError(
            f"the labels have {len(data.classes):,} classes, and the limit is {MAX_CLASSES:,}; "
            "is the label a measurement, or the wrong column?"
        )
    counted, cuts, limits = data, {}, {"max_splits": request["max_steps"], "seed": request.seed}
    if request.method.pilot_cuts:
        pilot = draw_pilot(data.rows, request.draws, wanted=True)
        cuts, counted = (
            pilot_cuts(data.features, pilot),
            data.take(np.delete(np.arange(data.rows), pilot), None),
        )
        trees = grow_binned(counted.features, counted.outcomes(positive), cuts, **limits)
    else:
        trees = grow(counted.features, counted.outcomes(positive), **limits)
    sizes = {column: len(each) for column, each in cuts.items()}
    rows = _TreeRows(data, counted, positive, _prices(data, counted.rows, positive, sizes, request))
    nodes, trace, step = min(map(rows.pruned, trees), key=lambda one: _preference(one[1][one[2]]))
    return rows.certificate(nodes, trace, step, request, max_steps=request["max_steps"])


def _prices(
    data: Dataset, n: int, positive: Label | None, cuts: dict[int, int], request: Request
) -> TreePrices:
    return TreePrices(
        choices_of=request.method.bound,
        sampling=request.method.sampling(request.pub, n, request["n_test"]),
        budget=request.budget,
        classes=data.outcome_count(positive),
        columns=len(cuts if request.method.pilot_cuts else data.columns.names),
        cuts=cuts,
    )


def _preference(line: TreeStep) -> tuple[float, int]:
    return line.risk_bound, line.splits


@dataclass(frozen=True)
class _TreeRows:
    """The rows of a run, those of them that are ``counted``, and what a tree costs on those."""

    data: Dataset
    counted: Dataset
    positive: Label | None
    prices: TreePrices

    def pruned(self, tree: Branches) -> tuple[tuple[Node, ...], tuple[TreeStep, ...], int]:
        """The best subtree of the weakest-link sequence, the bounds of all, and its place among those."""
        leaves, classes = tree.leaves(self.counted.features), self.prices.classes
        counts = tree.class_counts(leaves, self.counted.outcomes(self.positive), classes)
        rows = counts.sum(axis=1)
        errors, choices = rows - counts.max(axis=1), np.ones(len(tree), dtype=object)
        for node in np.flatnonzero(tree.left != LEAF).tolist():
            choices[node] = self.prices.choices(int(tree.column[node]), int(rows[node]))
        costs = np.log(choices.astype(np.float64)) + math.log(4 * classes)  # Catalan(s) grows like 4^s.

        grown = len(tree) // 2
        lines: list[TreeStep] = []
        best: tuple[TreeStep, Mask] | None = None
        for kept, m in weakest_links(tree, errors, costs):
            lines.append(line := self.prices.step(m, choices[kept].tolist()))
            if best is None or _preference(line) < _preference(best[0]):
                best = line, kept
            progress.report("Pruning", grown - line.splits, grown)
        assert best is not None
        trace = tuple(reversed(lines))
        return tree.nodes(best[1], counts.argmax(axis=1)), trace, trace.index(best[0])

    def certificate(
        self, nodes: tuple[Node, ...], trace: tuple[TreeStep, ...], step: int, request: Request, **fields: Any
    ) -> TreeCertificate:
        """The core counts and bounds these ``nodes`` afresh, in the place ``step`` of the trace."""
        data, positive = self.data, self.positive
        leaves = Branches.of(nodes).leaves(self.counted.features)
        said = predicted_outcomes(nodes)[leaves]
        wrong = said != self.counted.outcomes(positive)
        splits = {
            i: (node.column, node.left, node.right) for i, node in enumerate(nodes) if isinstance(node, Split)
        }
        line, counts = self.prices.certified(splits, Slices(range(len(nodes)), leaves), wrong)
        if positive is None and line.risk_bound < 1:
            named = (node.outcome for node in nodes if isinstance(node, Leaf))
            request.assumptions.settle(rare_class_doubts(self.counted.labels(), named), seed=request.seed)

        used = [column for column, _, _ in splits.values()]
        columns = only_used_levels(data.columns, np.array(used, dtype=np.int64))
        kept = places_among(columns, data.columns)
        stored = (
            replace(node, column=int(kept.searchsorted(node.column)), rows=count.rows)
            if isinstance(node, Split)
            else Leaf(node.outcome, count.rows, count.errors)
            for node, count in zip(nodes, counts, strict=True)
        )
        outcomes = data.classes if positive is None else two_sides(data.classes, positive)
        cuts = self.prices.cuts
        return request.issue(
            TreeCertificate,
            data,
            Run((*trace[:step], line, *trace[step + 1 :]), step),
            self.counted.counted(wrong, lambda: Slices(outcomes, said)),
            positive=positive,
            columns=columns,
            tree=tuple(stored),
            cut_counts=CutCounts(len(cuts), tuple(cuts[each] for each in used))
            if request.method.pilot_cuts
            else None,
            **fields,
        )


def _fitted_columns(tree: Any, X: Any) -> Columns:
    """The numeric columns that the tree was fitted on. X must have just those."""
    width = len(X.columns if hasattr(X, "columns") else as_table(X).names)
    if width != tree.n_features_in_:
        raise InputError(f"X has {width} columns, but the tree was fitted on {tree.n_features_in_}")
    if hasattr(tree, "feature_names_in_"):
        return Columns(tuple(tree.feature_names_in_.tolist()), {}, True, None, Reading())
    return Columns(made_up_names(width), {}, False, None, Reading())
