"""Reading a tree that scikit-learn has fitted."""

import warnings
from typing import Any

import numpy as np

from microchoice.data.matrix import Indices, Matrix
from microchoice.errors import InputError
from microchoice.kinds.tree.nodes import EVERY_VALUE, Branches


def require_single_classifier(tree: Any) -> None:
    """Refuse, by name, whatever the bound does not cover."""
    from sklearn.tree import DecisionTreeClassifier

    kind = type(tree).__name__
    if not isinstance(tree, DecisionTreeClassifier):
        if "Regressor" in kind:
            reason = "it is a regressor, and the bound is on a classifier's error rate"
        elif hasattr(tree, "n_estimators") or "Boosting" in kind:
            reason = "it is a forest or ensemble, and the bound covers a single tree"
        elif hasattr(tree, "best_estimator_"):
            reason = "pass its best_estimator_, since tuning is free"
        else:
            reason = "the bound covers a scikit-learn DecisionTreeClassifier"
        raise InputError(f"cannot certify a {kind}: {reason}")
    if not hasattr(tree, "tree_"):
        raise InputError(f"this {kind} is not fitted; call its fit method, or use certify_tree")
    if np.any(getattr(tree, "is_categorical_", False)):
        raise InputError(
            "cannot certify a tree with categorical splits: the bound does not pay for a choice among sets of "
            "levels. Fit it without categorical_features, or give the text columns to certify_tree"
        )
    if tree.n_outputs_ != 1:
        raise InputError(
            f"cannot certify a tree with several outputs ({tree.n_outputs_}); the bound covers one"
        )


def require_same_predictions(tree: Any, features: Matrix, places: Indices) -> None:
    """The bound is for the tree as read here, so that must be the tree that its owner's ``predict`` applies."""
    try:
        with warnings.catch_warnings(action="ignore"):  # The columns have lost their names.
            differing = int((tree.predict(features) != tree.classes_[places]).sum())
    except ValueError as error:
        raise InputError(f"this {type(tree).__name__} cannot predict X: {error}") from error
    if differing:
        raise InputError(
            f"this {type(tree).__name__} predicts {differing:,} rows otherwise than its own nodes do on float values; "
            "a subclass must not change predict, and integers above 2**53 must be converted to floats"
        )


def branches_of(tree: Any) -> Branches:
    inner = tree.tree_
    return Branches(
        left=inner.children_left.astype(np.int64),
        right=inner.children_right.astype(np.int64),
        column=np.maximum(inner.feature, 0).astype(np.int64),
        threshold=np.minimum(inner.threshold, EVERY_VALUE),
        missing_left=inner.missing_go_to_left.astype(np.bool_),
    )


def predicted_classes(tree: Any) -> Indices:
    """Each node's prediction, as a place in ``tree.classes_``. It reflects any sample or class weights."""
    places: Indices = tree.tree_.value[:, 0, :].argmax(axis=1)
    return places
