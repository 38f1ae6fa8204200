"""The ordinary model that `compare` sets beside ours."""

import json
import re
import warnings

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from scipy.stats import beta
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import microchoice as mc
from microchoice.comparison.ordinary import affordable, ordinary_entry
from microchoice.core.draws import Draws
from microchoice.data.dataset import as_dataset
from tests.samples import two_clouds

X, y = two_clouds(rows=200)
BOTH = ["logistic regression", "gradient boosting"]


@pytest.fixture
def references():
    with threadpool_limits(1):
        yield [
            make_pipeline(StandardScaler(), LogisticRegression()),
            HistGradientBoostingClassifier(l2_regularization=1, early_stopping=False),
        ]


def entry_for(X, y, groups=None):
    data = as_dataset(X, y).one_row_a_group(groups, Draws(0))
    with warnings.catch_warnings(record=True, action="always") as raised:
        entry = ordinary_entry(data, None, delta=0.05, seed=0)
    assert raised == []
    return entry


@pytest.mark.parametrize(("model", "positive", "kept"), [("perceptron", "b", 1), ("tree", "c", 0)])
def test_it_is_the_better_model_at_half_of_delta_on_the_same_task(model, positive, kept, references):
    labels = np.array(["a", "b", "c"])[np.digitize(X[:, 0] + X[:, 1], [0.5, 3])]
    fitting, counted = np.split(Draws(7).split_order(200), 2)
    wanted = labels == positive
    errors = [
        (each.fit(X[fitting], wanted[fitting]).predict(X[counted]) != wanted[counted]).sum()
        for each in references
    ]
    m = errors[kept]
    assert m < errors[1 - kept]

    comparison = mc.compare(X, labels, model=model, positive=positive, delta=0.1, max_steps=3, seed=7)
    entry = comparison["ordinary"]
    assert entry.risk_bound == pytest.approx(beta.isf(0.1 / 2, m + 1, 100 - m))
    assert entry.detail == f"{m} wrong of 100 held out, by {BOTH[kept]}"
    assert entry == comparison.entries[-1]
    assert json.loads(comparison.to_json())["entries"][-1]["risk_bound"] == entry.risk_bound
    shown = re.search(rf"ordinary model +(\S+)% +binomial +{entry.detail}", comparison.summary())[1]
    assert 0 <= float(shown) / 100 - entry.risk_bound < 0.001


def test_with_groups_it_is_what_the_estimator_gives(references):
    groups = np.arange(200) % 50
    model = mc.CertifiedClassifier(references, random_state=2).fit(X, y, groups=groups)
    entry = mc.compare(X, y, groups=groups, max_steps=3, seed=2)["ordinary"]
    assert entry.risk_bound == model.certificate_.risk_bound
    assert "of 25 held out" in entry.detail


def test_a_sparse_matrix_gives_the_dense_result_whatever_is_missing():
    holed = np.column_stack([np.where(X > 2.5, np.nan, X), np.full(200, np.nan)])
    dense = entry_for(holed, y)
    assert dense.risk_bound < 0.3
    assert entry_for(scipy.sparse.csr_array(holed), y) == dense


@pytest.mark.parametrize(
    "features",
    [
        pd.DataFrame({"kind": np.where(y, "a", None), "size": X[:, 0]}),
        (X * 1e37).astype(np.float32),
        X * 1e99,
        X > 0.9,
    ],
    ids=["text", "float32", "huge", "flags"],
)
def test_it_learns_from_columns_of_any_kind(features):
    assert entry_for(features, y).risk_bound < 0.3


def test_wide_data_stays_sparse_and_pays_for_one_model():
    wide = scipy.sparse.hstack([np.where(X > 4, np.nan, X), scipy.sparse.csr_array((200, 3000))])
    entry = entry_for(wide, y)
    m = int(entry.detail.split()[0])
    assert m < 20
    assert entry.detail.endswith("by logistic regression; too large for gradient boosting")
    assert entry.risk_bound == pytest.approx(beta.isf(0.05, m + 1, 100 - m))


def test_a_class_absent_from_the_fitted_half_is_counted_as_wrong():
    labels = y.copy()
    labels[Draws(0).split_order(200)[-30:]] = 2
    entry = entry_for(X, labels)
    assert 30 <= int(entry.detail.split()[0]) < 45
    assert entry.detail.endswith("the fitted half has only 2 of the 3 classes")


@pytest.mark.parametrize(
    ("features", "labels", "groups", "reason"),
    [
        ([[0.0], [1.0], [2.0]], [0, 1, 0], None, "the half drawn for fitting has only one class"),
        (X, y, [1] * 200, "needs at least 2 groups"),
        (
            scipy.sparse.csr_array((200, 40_000)),
            np.arange(200) % 40,
            None,
            "too large to fit: 200 rows, 40,000 columns, 40 classes",
        ),
    ],
)
def test_where_no_model_can_be_fitted_it_gives_the_reason(features, labels, groups, reason):
    entry = entry_for(features, labels, groups)
    assert (entry.risk_bound, entry.reason) == (None, reason)


def test_a_model_that_fails_costs_only_its_own_row(monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    monkeypatch.setattr(LogisticRegression, "fit", fail)
    comparison = mc.compare(X, y, max_steps=3, seed=0)
    assert comparison["ordinary"].reason == "scikit-learn failed: MemoryError"
    assert comparison["untouched"].risk_bound < 1


@pytest.mark.parametrize(
    ("rows", "columns", "classes", "sparse", "models"),
    [
        (10**6, 50, 2, False, 2),
        (10**6, 51, 2, False, 0),
        (10**6, 51, 2, True, 1),
        (10**6, 20, 3, False, 1),
        (10**6, 5, 51, True, 0),
        (100, 2000, 2, True, 2),
        (100, 2001, 2, False, 1),
        (100, 201, 10, False, 1),
        (100, 5, 30, False, 2),
        (100, 5, 31, False, 1),
        (100, 10**6, 2, True, 1),
        (100, 10**6 + 1, 2, True, 0),
    ],
)
def test_the_shape_decides_which_models_are_fitted(rows, columns, classes, sparse, models):
    assert affordable(rows, columns, classes, sparse=sparse) == BOTH[:models]
