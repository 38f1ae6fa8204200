"""The classifier that a certificate's fields describe is the one that was counted, and the one that predicts.

The other side reads only those fields, one cell at a time.
"""

import math
import struct

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice.core.draws import Draws
from microchoice.framework import FiniteAlgorithm, certify_finite
from proofs_checks.support.marks import EXAMPLES, checks

METHODS = ["paper", "exact", "untouched", "binned", "continuous"]
every_method = pytest.mark.parametrize("method", METHODS)


def certify(method, X, y, **options):
    if method == "fitted":
        return mc.certify_fitted_tree(DecisionTreeClassifier(max_depth=2).fit(X[:500], y[:500]), X, y)
    run = mc.certify_tree if method in ("binned", "continuous") else mc.certify_perceptron
    return run(X, y, **{"method": method, "max_steps": 30, "seed": 1} | options)


def counted_rows(certificate):
    return np.delete(np.arange(certificate.rows), pilot_rows(certificate))


def pilot_rows(certificate):
    return Draws(certificate.seed or 0).pilot(certificate.rows, certificate.rows - certificate.n)


def described(certificate, row):
    """The class of one row of cells, as docs/reference/certificate.md defines it."""
    columns, x = certificate.columns, []
    for name, cell in zip(columns.names, row, strict=True):
        word = cell if isinstance(cell, str) else None
        x += [float(word == level) for level in columns.levels[name]] if name in columns.levels else [cell]
    if certificate.model == "perceptron":
        x = [fill if math.isnan(v) else v for v, fill in zip(x, certificate.fill, strict=True)]
        score = math.fsum(w * v for w, v in zip(certificate.weights, x, strict=True)) + certificate.intercept
        return certificate.outcomes[score > 0]
    node = certificate.tree[0]
    while hasattr(node, "column"):
        (value,) = struct.unpack("f", struct.pack("f", x[node.column]))
        left = node.missing_left if math.isnan(value) else value <= node.threshold
        node = certificate.tree[node.left if left else node.right]
    return certificate.outcomes[node.outcome]


def gappy(rows=600):
    """Columns far from 0, a fifth of them missing, so that any other filling changes the answer."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 2)) + np.array([20, -30])
    y = (X[:, 0] + X[:, 1] > -10) * 1
    X[0::5, 0] = X[1::5, 1] = np.nan
    return X, y


@checks("counted_classifier", EXAMPLES)
@every_method
@pytest.mark.parametrize("container", [np.asarray, scipy.sparse.csr_array], ids=["dense", "sparse"])
def test_missing_values_are_counted_and_predicted_as_the_fields_say(method, container):
    X, y = gappy()
    certificate = certify(method, container(X), y)
    expected = np.array([described(certificate, row) for row in X.tolist()])
    assert certificate.predict(container(X)).tolist() == expected.tolist()
    assert certificate.train_errors == (expected != y)[counted_rows(certificate)].sum()
    assert set(expected[np.isnan(X[:, 0])]) == {0, 1}


@checks("counted_classifier", EXAMPLES)
@pytest.mark.parametrize("method", METHODS[:3])
@pytest.mark.parametrize("container", [np.asarray, scipy.sparse.csr_array], ids=["dense", "sparse"])
def test_the_filling_comes_from_the_pilot_alone(method, container):
    X, y = gappy()
    last = {"keep": "last", "max_steps": 3}  # A column without a weight is not filled.
    certificate = certify(method, container(X), y, **last)
    assert certificate.fill == pytest.approx(np.nanmean(X[pilot_rows(certificate)], axis=0), rel=1e-12)
    X[counted_rows(certificate)] += 5
    assert certify(method, container(X), y, **last).fill == certificate.fill
    assert certify(method, container(X), y, scale=False, **last).fill == (0, 0)


@checks("counted_classifier", EXAMPLES)
@every_method
@pytest.mark.filterwarnings("ignore::microchoice.DataWarning")
@pytest.mark.parametrize("levels", [["a", "b", "c"], ["a", "b", None]], ids=["no gaps", "gaps"])
def test_an_unseen_level_is_none_of_the_seen_ones(method, levels):
    """Each level in turn is the one positive, so no level can stand in for an unseen one every time."""
    new = pd.DataFrame({"word": ["a", "b", "c", None, "unseen", "A", "0"]})
    for positive in levels:
        words = [levels[row % 3] for row in range(600)]
        certificate = certify(method, pd.DataFrame({"word": words}), [word == positive for word in words])
        assert certificate.train_errors == 0
        assert certificate.predict(new).tolist() == [described(certificate, [word]) for word in new["word"]]


@checks("counted_classifier", EXAMPLES)
@pytest.mark.parametrize("method", [*METHODS, "fitted"])
def test_every_row_of_a_long_table_is_counted(method):
    """It is longer than any block in which rows are read. One row in eight has the wrong label, all the way down."""
    rows = 2**18 + 4099
    side = np.random.default_rng(0).integers(2, size=rows)
    X, y = 2.0 * side[:, None] - 1, side ^ (np.arange(rows) % 8 == 0)
    certificate = certify(method, X, y, max_steps=3)
    expected = np.array([described(certificate, [x]) for x in (-1.0, 1.0)])[side]
    assert np.array_equal(certificate.predict(X), expected)
    assert certificate.train_errors == (expected != y)[counted_rows(certificate)].sum()
    assert certificate.n >= rows - 256
    assert 1 / 8 < certificate.risk_bound < 0.14


@checks("counted_classifier", EXAMPLES)
@pytest.mark.parametrize("classes", [["a", "b", "c"], [-1, 5, 20]], ids=["text", "numbers"])
@pytest.mark.parametrize("unfitted", range(3))
def test_a_fitted_tree_keeps_its_own_answers_when_the_rows_have_a_class_that_it_never_saw(classes, unfitted):
    X = np.arange(300.0)[:, None] % 3
    y = np.array(classes)[X[:, 0].astype(int)]
    fitted = X[:, 0] != unfitted
    tree = DecisionTreeClassifier().fit(X[fitted], y[fitted])
    certificate = mc.certify_fitted_tree(tree, X, y)
    assert certificate.predict(X).tolist() == tree.predict(X).tolist()
    assert certificate.train_errors == 100


class Memoriser(FiniteAlgorithm):
    """Its choice equals its one alternative, but carries the labels."""

    class State(int):
        labels = None

    initial = 0

    def alternatives(self, state):
        return [state + 1]

    def select(self, state, X, y, rng):
        chosen = self.State(state + 1)
        chosen.labels = y
        return chosen

    def predict(self, state, X):
        labels = getattr(state, "labels", None)
        return np.zeros(len(X), dtype=int) if labels is None else labels[X]


@checks("counted_classifier", EXAMPLES)
def test_a_choice_is_the_alternative_that_was_paid_for_and_not_its_look_alike():
    run = certify_finite(Memoriser(), np.arange(200), np.arange(200) % 2, max_steps=2, keep="last", seed=0)
    assert type(run.state) is int
    assert [step.errors for step in run.trace] == [100] * 3
    assert run.risk_bound > 0.5
