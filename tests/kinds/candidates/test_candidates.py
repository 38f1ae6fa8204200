"""CertifiedClassifier: what its candidates see, what it pays for, and what it says when they fail."""

import inspect
import pickle
import re
import warnings
from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.stats
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

import microchoice as mc
from microchoice.certificate.checksum import with_checksum
from microchoice.data.table import Columns, Reading

pytestmark = pytest.mark.filterwarnings("error::microchoice.DataWarning")

_rng = np.random.default_rng(0)
y = _rng.integers(2, size=200)
X = _rng.normal(size=(200, 3)) + y[:, None]
GROUPS = _rng.integers(40, size=200)
PLACES = np.arange(200)[:, None] + 0.5


def fitted(estimator, X=X, y=y, groups=None, **options):
    return mc.CertifiedClassifier(estimator, **{"random_state": 0} | options).fit(X, y, groups=groups)


class Spy(ClassifierMixin, BaseEstimator):
    """It logs each call on rows of PLACES, with their places."""

    log: ClassVar = []

    def fit(self, X, y):
        self.log.append(("fit", self, X[:, 0].astype(int).tolist()))
        return self

    def predict(self, X):
        self.log.append(("predict", self, X[:, 0].astype(int).tolist()))
        return np.zeros(len(X), dtype=int)


def spied(labels=y, **options):
    Spy.log.clear()
    return fitted([Spy(), Spy()], PLACES, labels, **options), list(Spy.log)


@pytest.mark.filterwarnings("ignore::microchoice.DataWarning")
@parametrize_with_checks(
    [
        mc.CertifiedClassifier(LogisticRegression(), random_state=0),
        mc.CertifiedClassifier(
            [DecisionTreeClassifier(), DecisionTreeClassifier(max_depth=2)], random_state=0
        ),
    ]
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_scikit_learns_check_of_column_names():
    check_dataframe_column_names_consistency("ours", mc.CertifiedClassifier(GaussianNB(), random_state=0))


def test_all_are_fitted_once_on_the_same_rows_before_any_is_counted_on_the_others():
    model, log = spied(fit_fraction=0.29)
    calls, callers, rows = zip(*log, strict=True)
    assert calls[:2] == ("fit", "fit")
    assert set(calls[2:]) == {"predict"}
    assert (rows[0], rows[2]) == (rows[1], rows[3])
    assert sorted(rows[0] + rows[2]) == list(range(200))
    assert (len(rows[0]), model.certificate_.fitted_rows, model.certificate_.n) == (58, 58, 142)
    assert model.estimator_ is callers[model.certificate_.step] is callers[2 + model.certificate_.step]
    assert model.certificate_.train_errors == y[rows[2]].sum()
    assert mc.verify(model.certificate_, PLACES, y, model=model)


def test_the_split_depends_on_the_seed_and_not_on_the_labels():
    rows = spied()[1][0][2]
    assert rows == spied(np.sort(y))[1][0][2]
    assert set(rows) != set(spied(random_state=1)[1][0][2])
    assert rows != sorted(rows)


def test_groups_are_split_whole_and_one_row_of_each_other_group_is_counted():
    model, log = spied(groups=GROUPS)
    fit, counted, certificate = log[0][2], log[2][2], model.certificate_
    assert sorted(fit) == np.flatnonzero(np.isin(GROUPS, GROUPS[fit])).tolist()
    assert sorted(GROUPS[counted]) == sorted(set(GROUPS) - set(GROUPS[fit]))
    assert (certificate.n, certificate.fitted_rows, certificate.groups.count) == (20, len(fit), 40)
    assert mc.verify(certificate, PLACES, y, model=model, groups=[f"g{group}" for group in GROUPS])
    assert "groups" in mc.verify(certificate, PLACES, y, model=model, groups=GROUPS[::-1]).mismatch


@pytest.mark.parametrize("per_class", [False, True])
def test_the_best_of_three_is_kept_at_a_third_of_delta(per_class):
    model = fitted([DummyClassifier(), GaussianNB(), DummyClassifier()], delta=0.1, per_class=per_class)
    c, share = model.certificate_, 0.1 / 3 / (1 + per_class)
    assert (c.step, type(model.estimator_)) == (1, GaussianNB)
    assert c.risk_bound == pytest.approx(
        scipy.stats.beta.isf(share, c.train_errors + 1, 100 - c.train_errors)
    )
    exact = [scipy.stats.beta.isf(share / 2, one.errors + 1, one.rows - one.errors) for one in c.class_counts]
    assert c.class_bounds == (pytest.approx(exact) if per_class else None)


def test_selecting_features_in_noise_certifies_nothing():
    noise, selecting = np.random.default_rng(1).normal(size=(200, 2000)), SelectKBest(k=40)
    assert fitted(make_pipeline(selecting, GaussianNB()), noise).certificate_.risk_bound > 0.5
    assert fitted(GaussianNB(), selecting.fit_transform(noise, y)).certificate_.risk_bound < 0.4  # The leak.


def test_the_callers_estimator_is_untouched_and_its_earlier_fit_is_forgotten():
    forest = RandomForestClassifier(3, warm_start=True).fit(X, y)
    before = pickle.dumps(forest)
    assert fitted(forest).certificate_ == fitted(clone(forest)).certificate_
    assert pickle.dumps(forest) == before


def test_the_seed_fills_each_inner_random_state_that_is_none():
    grid = {"model": [RandomForestClassifier(2, max_features=1)]}
    search = GridSearchCV(Pipeline([("model", "passthrough")]), grid, scoring="accuracy", cv=2)
    first = fitted([search, DecisionTreeClassifier(random_state=5)], random_state=None)
    assert fitted(first.estimator, random_state=first.certificate_.seed).certificate_ == first.certificate_
    assert fitted(DecisionTreeClassifier(random_state=5)).estimator_.random_state == 5
    assert grid["model"][0].random_state is None


def test_the_owner_of_a_frozen_part_cannot_change_the_model():
    scaler = StandardScaler().fit(X)
    model = fitted(make_pipeline(FrozenEstimator(scaler), GaussianNB()), assume="fitted-on-other-rows")
    scaler.fit(X + 100)
    assert mc.verify(model.certificate_, X, y, model=model)


@pytest.mark.parametrize(
    ("estimator", "options", "message"),
    [
        ([], {}, "list of estimators is empty"),
        (GaussianNB, {}, r"give an instance, GaussianNB\(\)"),
        ([GaussianNB(), ("name", GaussianNB())], {}, "candidate at index 1 .* this tuple has no fit"),
        (StandardScaler(), {}, "StandardScaler has no predict"),
        (LinearRegression(), {}, "of the type 'regressor'"),
        (SVC(kernel="precomputed"), {}, "SVC, takes a precomputed kernel"),
        (make_pipeline(KNeighborsClassifier(metric="precomputed")), {}, "takes a precomputed"),
        (GridSearchCV(SVC(kernel="precomputed"), {"C": [1]}), {}, "takes a precomputed"),
        (
            [GaussianNB(), SVC(C=-1)],
            {},
            r"(?s)at index 1, SVC\(C=-1\), failed to fit.*'C' parameter.*random_state=0",
        ),
        (make_pipeline(OneHotEncoder(), RidgeClassifier()), {}, "failed to predict .* unknown categories"),
        *((SVC(), {"fit_fraction": bad}, "fit_fraction must lie") for bad in (0, 1, 80, "0.5", None, np.nan)),
        (SVC(), {"fit_fraction": 0.001}, "too few rows: with 200 samples"),
        (SVC(), {"groups": [7] * 200}, "too few groups: with 1 group,"),
        (SVC(), {"groups": [1, 2]}, "groups has 2 entries"),
        (SVC(), {"delta": 5}, "delta must lie"),
        (SVC(), {"pub": "gat-wor"}, "gat-wor"),
        (SVC(), {"y": y[1:]}, "200 rows but y has 199"),
        (SVC(), {"y": X[:, 0]}, "continuous"),
        (SVC(), {"y": ["a"] * 200}, "only one class"),
        (SVC(), {"y": [None, *y[1:]]}, "label is missing"),
        (SVC(), {"X": X[:0], "y": y[:0]}, "no rows|0 sample"),
        (SVC(), {"X": iter(X.tolist())}, "not a list_iterator"),
        (SVC(), {"X": "a" * 200}, "not a str"),
        (SVC(), {"X": {"a": X}}, "not a dict"),
        (SVC(), {"X": pl.DataFrame(X).lazy()}, "collect it first"),
    ],
)
def test_bad_input_is_refused_by_its_cause(estimator, options, message):
    with pytest.raises(mc.InputError, match=message):
        fitted(estimator, **options)


def test_a_class_that_is_absent_from_the_fitted_part():
    counted = spied()[1][2][2]
    rare = np.where(np.arange(200) == counted[0], 1, 2 * y)
    with pytest.warns(mc.DataWarning, match="has the class 1, .* Do not try seeds other than this one, 0,"):
        model = fitted(LogisticRegression(), y=rare, per_class=True)
    assert "has the class 1" in model.certificate_.warnings[0]
    assert (model.classes_.tolist(), model.certificate_.class_bounds[1]) == ([0, 1, 2], 1)
    assert not model.predict_proba(X)[:, 1].any()
    for scores in (model.predict_proba(X), model.decision_function(X)):
        assert np.array_equal(model.classes_[scores.argmax(axis=1)], model.predict(X))
    with (
        warnings.catch_warnings(action="ignore"),
        pytest.raises(mc.InputError, match=r"(?s)to fit.*class True"),
    ):
        fitted(LogisticRegression(), y=rare == 1)


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        (y.astype(np.uint8), "u"),
        (y.astype(float), "f"),
        ((y > 0).tolist(), "b"),
        (pd.Series(y, dtype="Int64"), "i"),
        (pd.Series(y, dtype=object), "i"),
        (pd.DataFrame({"y": y}), "i"),
        (pd.Series(np.where(y, "1", "01"), dtype="category", index=np.arange(200)[::-1]), "OU"),
        (pl.Series(np.where(y, "yes", "no")), "OU"),
    ],
)
def test_labels_come_back_in_their_own_type(labels, kind):
    model = fitted(GaussianNB(), y=labels)
    assert model.predict(X).dtype.kind in kind
    assert (model.predict(X) == np.asarray(labels).ravel()).mean() > 0.75
    assert model.classes_.tolist() == list(model.certificate_.classes)


def test_scores_and_tags_are_those_that_the_candidates_have():
    model = mc.CertifiedClassifier([DummyClassifier(), RidgeClassifier()], random_state=0)
    assert not hasattr(model, "decision_function")
    with pytest.raises(NotFittedError):
        model.predict(X)
    assert np.array_equal(model.fit(X, y).decision_function(X), model.estimator_.decision_function(X))
    assert not hasattr(model, "predict_proba")
    assert get_tags(mc.CertifiedClassifier(DecisionTreeClassifier())).input_tags.allow_nan
    assert not get_tags(mc.CertifiedClassifier([DecisionTreeClassifier(), SVC()])).input_tags.allow_nan


def test_the_documented_parameters_and_attributes_are_the_real_ones():
    parameters, attributes = inspect.getdoc(mc.CertifiedClassifier).split("See Also")[0].split("Attributes")
    model = mc.CertifiedClassifier(GaussianNB())
    defaults = {
        name: repr(value) for name, value in model.get_params(deep=False).items() if name != "estimator"
    }
    assert dict(re.findall(r"^(\w+) : .*default=(.*)$", parameters, re.M)) == defaults
    model.set_params(estimator__var_smoothing=0.5).fit(pd.DataFrame(X, columns=list("abc")), y)
    assert model.certificate_.candidates == ("GaussianNB(var_smoothing=0.5)",)
    learnt = {name for name in dir(model) if name.endswith("_") and not name.startswith("_")}
    assert set(re.findall(r"^(\w+) : ", attributes, re.M)) == learnt


class TestVerify:
    @pytest.fixture(scope="class")
    @staticmethod
    def model():
        return fitted([DummyClassifier(), DecisionTreeClassifier()], per_class=True)

    def test_a_stored_certificate_and_a_pickled_model_pass(self, model):
        stored = mc.Certificate.from_json(model.certificate_.to_json())
        result = mc.verify(stored, X, y, model=pickle.loads(pickle.dumps(model)).estimator_)
        assert result.passed
        for doubt in ("only on the fitting rows", "no other candidates", "counts of the", "one described"):
            assert doubt in " ".join(result.cannot_know)

    def test_another_model_or_a_refit_fails(self, model):
        for other in (clone(model.estimator_).fit(X, y), fitted(GaussianNB())):
            assert (
                "another model, or it was fitted again"
                in mc.verify(model.certificate_, X, y, model=other).mismatch
            )

    @pytest.mark.parametrize(
        ("rows", "labels", "field"),
        [
            (X[1:], y[1:], "rows"),
            (X, y + 1, "classes"),
            (X + 1e-9, y, "fingerprint"),
            (X, 1 - y, "fingerprint"),
        ],
    )
    def test_other_data_fails(self, model, rows, labels, field):
        assert mc.verify(model.certificate_, rows, labels, model=model).mismatch.startswith(f"{field}:")

    @pytest.mark.parametrize(
        ("edit", "field"),
        [
            ({"fitted_rows": 99}, "fitted_rows"),
            ({"fit_fraction": 0.6}, "fitted_rows"),
            ({"fit_fraction": 1.0}, "fit_fraction"),
            ({"seed": 1}, "predictions_fingerprint"),
            ({"seed": None}, "seed"),
            ({"n": 200}, "n"),
            ({"columns": Columns(("income",), {}, False, None, Reading())}, "columns.named"),
            ({"train_errors": 0}, "train_errors"),
            ({"risk_bound": 0.01}, "risk_bound"),
            ({"delta": 0.025}, "trace[0].log_inv_delta"),
            ({"class_bounds": (0.01, 0.01)}, "class_bounds"),
        ],
    )
    def test_an_edit_fails_even_with_a_new_checksum(self, model, edit, field):
        edited = with_checksum(replace(model.certificate_, **edit))
        assert mc.verify(edited, X, y, model=model).mismatch.startswith(f"{field}:")

    def test_no_other_candidate_may_claim_a_lower_bound_than_the_one_kept(self, model):
        c = model.certificate_
        trace = (replace(c.trace[0], errors=0, risk_bound=c.risk_bound * 0.999), c.trace[1])
        forged = with_checksum(replace(c, trace=trace))
        assert mc.verify(forged, X, y, model=model).mismatch.startswith("step:")

    def test_an_assumption_that_was_struck_out_comes_back_from_the_data(self):
        visits = pd.DataFrame(X, columns=list("abc")).assign(patient_id=np.arange(len(y)) // 4)
        model = fitted(GaussianNB(), visits, assume="patient_id-is-no-group")
        assert mc.verify(model.certificate_, visits, y, model=model)
        silent = with_checksum(replace(model.certificate_, assumed=()))
        assert "patient_id-is-no-group" in mc.verify(silent, visits, y, model=model).mismatch

    def test_a_missing_or_needless_model_is_an_error(self, model):
        for given, message in [
            (None, "model=fitted"),
            ("model.pkl", "str cannot predict"),
            (SVC(), "NotFitted"),
        ]:
            with pytest.raises(mc.InputError, match=message):
                mc.verify(model.certificate_, X, y, model=given)
        with pytest.raises(mc.InputError, match="not of the kind 'predictions'"):
            mc.verify(mc.certify_predictions(y, y), y, y, model=model)

    def test_the_command_says_to_use_python(self, model, cli, tmp_path):
        (tmp_path / "c.json").write_text(model.certificate_.to_json())
        pd.DataFrame(X).assign(label=y).to_csv(tmp_path / "data.csv", index=False)
        for data in ([], [tmp_path / "data.csv"]):
            result = cli("verify", tmp_path / "c.json", *data)
            assert (result.status, "in Python" in " ".join(result.err.split())) == (2, True)
