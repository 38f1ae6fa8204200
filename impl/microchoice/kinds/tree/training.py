"""Certify a decision tree, grown here or already fitted: the application to CART that §6 names and does not give."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from microchoice import progress
from microchoice.core.classes import count_classes
from microchoice.core.trees import TreeStep
from microchoice.data.arrays import as_table, made_up_names
from microchoice.data.dataset import as_dataset
from microchoice.data.labels import Label, encode_labels
from microchoice.data.matrix import Indices, Mask
from microchoice.data.pilot import draw_pilot
from microchoice.data.suspicions import rows_to_certify
from microchoice.data.table import Columns, Reading
from microchoice.doubts import Assumptions, delta_doubts
from microchoice.errors import InputError, require_delta, require_integer
from microchoice.kinds.tree import fitted
from microchoice.kinds.tree.bins import pilot_cuts
from microchoice.kinds.tree.certificate import TreeCertificate, decide
from microchoice.kinds.tree.growing import grow, grow_binned, weakest_links
from microchoice.kinds.tree.nodes import LEAF, Branches
from microchoice.kinds.tree.pricing import PricedTree, Pricing, tree_certificate, tree_sampling
from microchoice.limits import MAX_CLASSES, MAX_SPLITS
from microchoice.methods import Default, get_method
from microchoice.numerics.draws import Draws, resolve_seed
from microchoice.pubs.base import PubLike


def certify_tree(
    X: Any,
    y: Any,
    *,
    delta: float = Default.delta,
    method: str = Default.tree_method,
    pub: PubLike | None = None,
    max_steps: int = Default.max_steps,
    n_test: int | None = None,
    positive: Label | None = None,
    seed: int | None = None,
    per_class: bool = Default.per_class,
    groups: Any = None,
    assume: str | Sequence[str] = (),
) -> TreeCertificate:
    """Grow a decision tree, prune it by its bound, and certify it. No rows are held out for validation.

    Parameters
    ----------
    X : array, sparse matrix or DataFrame of shape (rows, columns)
        It may have text columns and missing values.
    y : array of shape (rows,)
    delta : the probability with which the bound may fail.
    method : "binned", with thresholds fixed on a small pilot of rows, or "continuous", with any thresholds.
    pub : a PUB's name, object or sympy formula. By default, the method's own.
    max_steps : the most splits to grow before pruning.
    n_test : n′, the size of the ghost sample of "continuous", by default 4n.
    positive : a class to tell from the rest. By default, all classes are told apart.
    seed : by default a fresh one, which the certificate records.
    per_class : whether to bound each class's miss rate too, which only "binned" can.
    groups : array of shape (rows,), if rows come in groups. One row of each group is used.
    assume : the words, printed by a refusal, with which to go on all the same. The certificate carries them.

    Returns
    -------
    The certificate: the tree, its bound, and all that `verify` needs.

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
    delta, seed = require_delta(delta), resolve_seed(seed)
    (assumptions := Assumptions(assume)).settle(delta_doubts(delta))
    max_steps = require_integer("max_steps", max_steps, 0, MAX_SPLITS)
    chosen = get_method("tree", method)
    pub, per_class = chosen.checked_pub(pub, n_test), chosen.checked_per_class(per_class)
    data = rows_to_certify(as_dataset(X, y), groups, seed, assumptions)
    positive = None if positive is None else data.positive_class(positive)
    if positive is None and len(data.classes) > MAX_CLASSES:
        raise InputError(
            f"the labels have {len(data.classes):,} classes, and the limit is {MAX_CLASSES:,}; "
            "is the label a measurement, or the wrong column?"
        )

    features, outcomes, codes, cuts = data.features, data.outcomes(positive), data.codes, None
    if chosen.pilot_cuts:
        pilot = draw_pilot(data.rows, Draws(seed), wanted=True)
        cuts, counted = pilot_cuts(features, pilot), np.delete(np.arange(data.rows), pilot)
        features, outcomes, codes = features[counted], outcomes[counted], codes[counted]
        trees = grow_binned(features, outcomes, cuts, max_splits=max_steps, seed=seed)
    else:
        trees = grow(features, outcomes, max_splits=max_steps, seed=seed)
    sampling = tree_sampling(chosen, pub, len(outcomes), n_test)
    pricing = Pricing(chosen, data, positive, sampling, delta, cuts, per_class)
    pruned = (_prune(tree, tree.leaves(features), outcomes, pricing) for tree in trees)
    best = min(pruned, key=lambda one: _preference(one.trace[one.step]))
    counts = count_classes(codes, decide(best.nodes, features) != outcomes, len(data.classes))
    return tree_certificate(best, pricing, counts, seed=seed, max_steps=max_steps, assumed=assumptions.made)


def _preference(line: TreeStep) -> tuple[float, int]:
    return line.risk_bound, line.splits


def _prune(tree: Branches, leaves: Indices, outcomes: Indices, pricing: Pricing) -> PricedTree:
    """Bound each subtree of the weakest-link sequence, with every leaf naming its commonest class."""
    counts = tree.class_counts(leaves, outcomes, pricing.classes)
    rows = counts.sum(axis=1)
    errors, choices = rows - counts.max(axis=1), pricing.choices(tree, rows)
    prices = np.log(choices.astype(np.float64)) + math.log(4 * pricing.classes)  # Catalan(s) grows like 4^s.

    grown = len(tree) // 2
    lines: list[TreeStep] = []
    best: tuple[TreeStep, Mask] | None = None
    for kept, m in weakest_links(tree, errors, prices):
        line = pricing.line(m, choices[kept].tolist())
        lines.append(line)
        if best is None or _preference(line) < _preference(best[0]):
            best = line, kept
        progress.report("Pruning", grown - line.splits, grown)
    assert best is not None
    line, kept = best
    trace = tuple(reversed(lines))
    return PricedTree(tree.nodes(kept, counts.argmax(axis=1), rows, errors), trace, trace.index(line))


def certify_fitted_tree(
    tree: Any,
    X: Any,
    y: Any,
    *,
    delta: float = Default.delta,
    pub: PubLike | None = None,
    n_test: int | None = None,
    per_class: bool = Default.per_class,
    groups: Any = None,
    seed: int | None = None,
    assume: str | Sequence[str] = (),
) -> TreeCertificate:
    """Certify a fitted scikit-learn ``DecisionTreeClassifier``, however it was tuned (method "continuous").

    X, of shape (rows, columns), and y, of shape (rows,), are usually its training data. Each row counts once,
    whatever weights the fit used. The options are those of `certify_tree`; the seed only draws the groups' rows.
    So with ``groups``, a choice among trees is free only if all are certified with the same seed.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> certify_fitted_tree(DecisionTreeClassifier(max_depth=1).fit(X, y), X, y).risk_bound < 0.2
    True
    """
    fitted.require_single_classifier(tree)
    delta, seed = require_delta(delta), resolve_seed(seed)
    (assumptions := Assumptions(assume)).settle(delta_doubts(delta))
    chosen = get_method("tree", "continuous")
    pub = chosen.checked_pub(pub, n_test)
    chosen.checked_per_class(per_class)
    own_classes, own_places = encode_labels(tree.classes_)
    whole = as_dataset(X, y, _fitted_columns(tree, X), known_classes=own_classes)
    data = rows_to_certify(whole, groups, seed, assumptions)
    places = np.array([data.classes.index(label) for label in own_classes])
    branches, own_predicted = fitted.branches_of(tree), fitted.predicted_classes(tree)

    leaves, is_split = branches.leaves(data.features), branches.left != LEAF
    fitted.require_same_predictions(tree, data.features, own_predicted[leaves])
    predicted = places[own_places][own_predicted]
    rows = branches.totals(np.bincount(leaves, minlength=len(branches)))
    wrong = predicted[leaves] != data.codes
    errors = np.bincount(leaves[wrong], minlength=len(branches))
    pricing = Pricing(chosen, data, None, tree_sampling(chosen, pub, data.rows, n_test), delta, None)
    line = pricing.line(int(errors.sum()), pricing.choices(branches, rows)[is_split].tolist())
    unpruned = PricedTree(branches.nodes(is_split, predicted, rows, errors), (line,), 0)
    counts = count_classes(data.codes, wrong, len(data.classes))
    return tree_certificate(
        unpruned,
        pricing,
        counts,
        seed=None if groups is None else seed,
        max_steps=None,
        assumed=assumptions.made,
    )


def _fitted_columns(tree: Any, X: Any) -> Columns:
    """The numeric columns that the tree was fitted on. X must have just those."""
    width = len(X.columns if hasattr(X, "columns") else as_table(X).names)
    if width != tree.n_features_in_:
        raise InputError(f"X has {width} columns, but the tree was fitted on {tree.n_features_in_}")
    if hasattr(tree, "feature_names_in_"):
        return Columns(tuple(tree.feature_names_in_.tolist()), {}, True, None, Reading())
    return Columns(made_up_names(width), {}, False, None, Reading())
