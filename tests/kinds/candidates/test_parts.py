"""What a candidate is made of: parts that were fitted earlier, and settings that must stay private."""

import functools
import logging
from types import ModuleType

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.feature_selection import SelectFromModel
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler

import microchoice as mc
from microchoice.doubts import DoubtError
from microchoice.kinds.candidates.descriptions import descriptions

_rng = np.random.default_rng(0)
X, y = _rng.random((200, 3)), _rng.integers(2, size=200)
earlier = KNeighborsClassifier(1).fit(X, y)
MODELS = {"all": [earlier]}
store = ModuleType("store")
store.model = earlier
log = logging.getLogger(__name__)


def certified(estimator, **options):
    return mc.CertifiedClassifier(estimator, random_state=0, **options).fit(X, y)


def after(function, **options):
    return make_pipeline(FunctionTransformer(function, **options), GaussianNB())


def ask(rows, model):
    return model.predict_proba(rows)


def by_name(rows):
    return earlier.predict_proba(rows)


def by_import(rows):
    from tests.kinds.candidates.test_parts import MODELS

    return MODELS["all"][0].predict_proba(rows)


@functools.cache
def cached():
    return earlier


def closure(model):
    return lambda rows: model.predict_proba(rows)


class Callable:
    __slots__ = ("model",)

    def __init__(self, model):
        self.model = model

    def __call__(self, rows):
        return self.model.predict_proba(rows)


class HandWritten:
    def fit(self, X):
        self.mean = X.mean(axis=0)
        return self

    def transform(self, X):
        return X - self.mean


class Custom(ClassifierMixin, BaseEstimator):
    def __init__(self, setting=None, api_key=None):
        self.setting, self.api_key = setting, api_key

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.zeros(len(X), dtype=int)


class AsksItsSetting(Custom):
    def predict(self, X):
        return getattr(self.setting, "predict", self.setting)(X)


class AsksAGlobal(Custom):
    def predict(self, X):
        return earlier.predict(X)


class HasAnAttributeNamedLikeAGlobal(Custom):
    def fit(self, X, y):
        log.debug("fitting %s", pytest.approx(1))
        assert len(X) == len(y)
        self.earlier = GaussianNB().fit(X, y)
        return super().fit(X, y)

    def predict(self, X):
        return self.earlier.predict(X)


FITTED_EARLIER = {
    "frozen": FrozenEstimator(earlier),
    "frozen and calibrated": CalibratedClassifierCV(FrozenEstimator(earlier)),
    "bound method": after(earlier.predict_proba),
    "a pipeline's method": after(make_pipeline(StandardScaler()).fit(X).transform),
    "closure": after(closure(earlier)),
    "default": after(lambda rows, model=earlier: model.predict_proba(rows)),
    "global": after(by_name),
    "global of a function it calls": after(lambda rows: by_name(rows)[:, :1]),
    "global in a comprehension": after(
        lambda rows: np.hstack([MODELS[k][0].predict_proba(rows) for k in ["all"]])
    ),
    "module": after(lambda rows: store.model.predict_proba(rows)),
    "import": after(by_import),
    "cache": after(lambda rows: cached().predict_proba(rows)),
    "partial": after(functools.partial(ask, model=earlier)),
    "kw_args": after(ask, kw_args={"model": earlier}),
    "callable object": after(Callable(earlier)),
    "hand-written": after(HandWritten().fit(X).transform),
    "prefit stack": StackingClassifier([("old", earlier)], cv="prefit"),
    "prefit threshold": TunedThresholdClassifierCV(earlier, cv="prefit", refit=False),
    "prefit selector": make_pipeline(
        SelectFromModel(LogisticRegression().fit(X, y), prefit=True), GaussianNB()
    ),
    "parameter": AsksItsSetting(earlier.predict),
    "certificate": AsksItsSetting(mc.certify_tree(X, y, seed=0).predict),
    "global of a method": AsksAGlobal(),
    "grid": GridSearchCV(after(None), {"functiontransformer__func": [None, by_name]}, cv=2),
    "second candidate": [GaussianNB(), after(by_name)],
}


@pytest.mark.parametrize("kind", FITTED_EARLIER)
def test_a_part_fitted_earlier_is_refused_unless_assumed(kind):
    with pytest.raises(DoubtError, match="was fitted before this run") as refusal:
        certified(FITTED_EARLIER[kind])
    assert refusal.value.assume == ("fitted-on-other-rows",)
    model = certified(FITTED_EARLIER[kind], assume="fitted-on-other-rows")
    assert [each.what for each in model.certificate_.assumed] == ["fitted-on-other-rows"]
    assert mc.verify(model.certificate_, X, y, model=model)


def test_a_fitted_parameter_that_the_copy_misses_is_refused_and_then_must_be_frozen():
    with pytest.raises(DoubtError, match=r"fitted before this run.*--seed 0"):
        certified(AsksItsSetting(earlier))
    with pytest.raises(mc.InputError, match="wrap it in a FrozenEstimator"):
        certified(AsksItsSetting(earlier), assume="fitted-on-other-rows")


@pytest.mark.parametrize(
    "estimator",
    [
        after(np.log1p),
        after(lambda rows: np.c_[rows, X[0, 0] * rows]),
        after(functools.partial(np.round, decimals=1)),
        after(np.clip, kw_args={"a_min": 0.1, "a_max": 0.9}),
        after(Normalizer().fit(X).transform),
        make_pipeline(FrozenEstimator(Normalizer().fit(X)), GaussianNB()),
        make_pipeline(StandardScaler(), LogisticRegression(warm_start=True)).fit(X, y),
        BaggingClassifier(earlier, 2),
        GridSearchCV(Pipeline([("last", earlier)]), {"last": [earlier]}, cv=2),
        HasAnAttributeNamedLikeAGlobal().fit(X, y),
    ],
)
def test_what_learns_afresh_or_not_at_all_is_certified(estimator):
    certificate = certified(estimator).certificate_
    assert certificate.assumed == ()
    assert certificate.risk_bound > 0.45


@pytest.mark.parametrize(
    "secret",
    [
        "s3cret",
        b"s3cret",
        np.str_("https://me:s3cret@example.com"),
        ["s3cret"],
        {"s3cret": 1},
        {"s3cret"},
        np.array([73914, 2]),
        range(73914),
        4739140000000001,
        np.int64(739142),
        7391426.0,
        10**400 + 73914,
        functools.partial(ask, model="s3cret"),
        [("s3cret", GaussianNB())],
        Pipeline([("s3cret", SimpleImputer(fill_value="s3cret"))]),
        make_column_transformer(("drop", ["s3cret"])),
    ],
    ids=type,
)
def test_no_text_container_or_long_number_is_stored(secret):
    certificate = certified(Custom(secret, api_key=7391)).certificate_
    assert "s3cret" not in certificate.to_json() + certificate.summary()
    assert "7391" not in certificate.candidates[0]


def test_options_and_short_numbers_are_shown():
    voting = VotingClassifier([("mine", KNeighborsClassifier(weights="distance"))], voting="soft")
    assert descriptions([LogisticRegression(C=1 / 3, max_iter=10**6, solver="saga"), voting]) == [
        "LogisticRegression(C=0.33333, max_iter=1000000, solver='saga')",
        "VotingClassifier(estimators=[KNeighborsClassifier(weights='distance')], voting='soft')",
    ]


def test_candidates_that_read_alike_are_told_apart_by_their_place_alone():
    told = ("Custom(setting=<text>) at index 0", "GaussianNB()", "Custom(setting=<text>) at index 2")
    for one, other in ("ab", "cd"):
        assert certified([Custom(one), GaussianNB(), Custom(other)]).certificate_.candidates == told
