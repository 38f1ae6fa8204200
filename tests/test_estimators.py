"""The scikit-learn estimators."""

import inspect
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.estimator_checks import parametrize_with_checks

import microchoice as mc
from tests.samples import two_clouds

X, y = two_clouds()
PATIENTS = pd.Index(np.arange(len(y)) // 4, name="patient_id")
BOTH = pytest.mark.parametrize(
    ("kind", "certify"),
    [(mc.CertifiedPerceptron, mc.certify_perceptron), (mc.CertifiedTree, mc.certify_tree)],
)


@parametrize_with_checks([mc.CertifiedPerceptron(max_steps=100), mc.CertifiedTree(max_steps=20)])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@BOTH
def test_a_frame_with_text_and_string_labels_gets_the_functions_certificate(kind, certify):
    frame = pd.DataFrame(X, columns=list("abc")).assign(size=np.where(X[:, 0] > 1, "large", None))
    labels = pd.Series(np.where(y, "yes", "no"))
    model = kind(random_state=3).fit(frame, labels)
    assert model.certificate_ == certify(frame, labels, seed=3)
    assert model.classes_.tolist() == ["no", "yes"]
    assert model.feature_names_in_.tolist() == ["a", "b", "c", "size"]
    assert np.array_equal(model.predict(frame), model.certificate_.predict(frame))
    assert model.score(frame, labels) > 0.8


@BOTH
def test_a_wide_sparse_matrix_is_never_made_dense(kind, certify):
    rng, rows, width = np.random.default_rng(0), 20_000, 50_000
    labels = rng.integers(2, size=rows)
    columns = np.c_[labels, rng.integers(2, width, size=(rows, 2))].ravel()
    wide = scipy.sparse.csr_matrix(
        (np.ones(3 * rows), (np.repeat(np.arange(rows), 3), columns)), shape=(rows, width)
    )
    tracemalloc.start()
    model = kind(max_steps=10, random_state=0).fit(wide, labels)
    accuracy, peak = model.score(wide, labels), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert accuracy > 0.9
    assert peak < rows * width * 8 / 100
    assert mc.verify(model.certificate_, wide, labels)


@pytest.mark.parametrize(
    "model",
    [
        mc.CertifiedPerceptron(max_steps=5),
        mc.CertifiedTree(max_steps=5),
        mc.CertifiedClassifier(GaussianNB()),
    ],
)
@pytest.mark.parametrize(
    ("rows", "labels", "delta", "word"),
    [
        (pd.DataFrame(X, columns=list("abc")).assign(id=range(len(y))), y, 0.05, "id-is-a-feature"),
        (pd.DataFrame(X, index=PATIENTS), y, 0.05, "patient_id-is-no-group"),
        (X, pd.Series(y, index=PATIENTS), 0.05, "patient_id-is-no-group"),
        (np.r_[X, X], np.r_[y, y], 0.05, "repeats-are-chance"),
        (X, np.where(y, "yes", "\\N"), 0.05, "marks-are-classes"),
        (X, y, 0.95, "low-confidence"),
    ],
)
def test_a_doubt_refuses_the_fit_and_leaves_no_earlier_certificate(model, rows, labels, delta, word):
    model = clone(model).fit(X, y).set_params(delta=delta)
    with pytest.raises(mc.InputError, match=f"assume='{word}'"):
        model.fit(rows, labels)
    assert not hasattr(model, "certificate_")
    with pytest.raises(NotFittedError):
        model.predict(X)
    assumed = model.set_params(assume=[word]).fit(rows, labels).certificate_.assumed
    assert [each.what for each in assumed] == [word]


def test_coef_and_intercept_are_the_certified_classifier():
    model = mc.CertifiedPerceptron(max_steps=20, random_state=0)
    with pytest.raises(NotFittedError):
        _ = model.coef_
    model.fit(X, y)
    assert (model.coef_.shape, model.intercept_.shape) == ((1, 3), (1,))
    assert (X @ model.coef_.T + model.intercept_).ravel() == pytest.approx(model.decision_function(X))
    with pytest.raises(ValueError, match="read-only"):
        model.coef_[0, 0] = 0


@BOTH
def test_the_documented_parameters_are_the_real_ones(kind, certify):
    parameters, attributes = inspect.getdoc(kind).split("Attributes")
    documented = dict(re.findall(r"^(\w+) : .*default=(.*)$", parameters, re.M))
    defaults = {name: one.default for name, one in inspect.signature(kind).parameters.items()}
    assert documented == {name: repr(value) for name, value in defaults.items()}
    assert defaults.pop("random_state") is None
    assert defaults == {name: inspect.signature(certify).parameters[name].default for name in defaults}

    model = kind(max_steps=2).fit(pd.DataFrame(X, columns=list("abc")), y)
    fitted = {name for name in dir(model) if name.endswith("_") and not name.startswith("_")}
    assert set(re.findall(r"^(\w+) : ", attributes, re.M)) == fitted
