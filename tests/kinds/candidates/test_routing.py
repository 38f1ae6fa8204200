"""Groups and weights, from a search around our estimators and to one inside a candidate."""

from typing import ClassVar

import numpy as np
import pytest
from sklearn import config_context
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier
from sklearn.feature_selection import RFECV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    RandomizedSearchCV,
    cross_val_predict,
    cross_val_score,
    cross_validate,
    learning_curve,
    permutation_test_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils.validation import has_fit_parameter

import microchoice as mc

_rng = np.random.default_rng(0)
WHO = np.repeat(np.arange(60), 4)
X, y = _rng.normal(size=(60, 3))[WHO] + 0.01 * _rng.normal(size=(240, 3)), _rng.integers(2, size=60)[WHO]
CV = GroupKFold(2)
OURS = pytest.mark.parametrize(
    "make",
    [
        lambda: mc.CertifiedClassifier(KNeighborsClassifier(1), random_state=0),
        lambda: mc.CertifiedTree(max_steps=3, random_state=0),
        lambda: mc.CertifiedPerceptron(max_steps=3, random_state=0),
    ],
    ids=["any", "tree", "perceptron"],
)
ROUTING = pytest.mark.parametrize("routing", [False, True])


def piped(estimator):
    return Pipeline([("first", "passthrough"), ("last", estimator)])


@OURS
@pytest.mark.parametrize("wrap", [lambda ours: ours, piped], ids=["bare", "piped"])
@pytest.mark.parametrize(
    "call",
    [
        lambda model: GridSearchCV(model, {}, cv=CV, n_jobs=2).fit(X, y, groups=WHO),
        lambda model: RandomizedSearchCV(model, {}, n_iter=1, cv=CV).fit(X, y, groups=WHO),
        lambda model: cross_validate(
            GridSearchCV(model, {}), X, y, groups=WHO, params={"groups": WHO}, cv=CV
        ),
        *(
            lambda model, call=call: call(model, X, y, groups=WHO, cv=CV)
            for call in (
                cross_validate,
                cross_val_score,
                cross_val_predict,
                learning_curve,
                permutation_test_score,
            )
        ),
    ],
)
def test_groups_that_reach_only_the_splitter_are_refused(make, wrap, call):
    with pytest.raises(
        mc.InputError, match=r"would not hand them to Certified.*enable_metadata_routing=True"
    ):
        call(wrap(make()))


@OURS
def test_with_routing_the_groups_arrive_unasked(make):
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(make(), {"delta": [0.05]}, cv=CV, error_score="raise").fit(X, y, groups=WHO)
        folds = cross_validate(piped(make()), X, y, params={"groups": WHO}, cv=CV, return_estimator=True)
    assert search.best_estimator_.certificate_ == make().fit(X, y, WHO).certificate_
    assert [each[-1].certificate_.groups.count for each in folds["estimator"]] == [30, 30]


@OURS
def test_without_routing_they_can_be_handed_over_by_name(make):
    search = GridSearchCV(piped(make()), {}, cv=CV).fit(X, y, groups=WHO, last__groups=WHO)
    folds = cross_validate(make(), X, y, groups=WHO, params={"groups": WHO}, cv=CV, return_estimator=True)
    assert search.best_estimator_[-1].certificate_.groups.count == 60
    assert [each.certificate_.groups.count for each in folds["estimator"]] == [30, 30]


def test_routing_that_passes_us_by_is_refused():
    with config_context(enable_metadata_routing=True):
        for search in (
            GridSearchCV(mc.CertifiedTree().set_fit_request(groups=False), {}, cv=CV),
            GridSearchCV(piped(GaussianNB()), {"last": [mc.CertifiedTree()]}, cv=CV),
        ):
            with pytest.raises(mc.InputError, match="would not hand them"):
                search.fit(X, y, groups=WHO)


def test_a_search_without_groups_is_left_alone():
    search = GridSearchCV(mc.CertifiedClassifier(GaussianNB()), {}, cv=2).fit(X[::4], y[::4], groups=None)
    assert search.best_estimator_.certificate_.rows == 60


class Watched(GroupKFold):
    seen: ClassVar = []

    def split(self, X, y=None, groups=None):
        self.seen.append((np.asarray(X)[:, 0], groups))
        return super().split(X, y, groups)


class AsksForNothing:
    def split(self, X, y=None, groups=None):
        return Watched(2).split(X, y, groups)

    def get_n_splits(self, X=None, y=None, groups=None):
        return 2


@ROUTING
@pytest.mark.parametrize(
    "candidate",
    [
        GridSearchCV(GaussianNB(), {}, cv=Watched(2)),
        GridSearchCV(mc.CertifiedTree(max_steps=2), {}, cv=Watched(2)),
        piped(GridSearchCV(piped(GaussianNB()), {}, cv=Watched(2))),
        piped(GridSearchCV(GaussianNB(), {}, cv=AsksForNothing())),
        make_pipeline(RFECV(LogisticRegression(), cv=Watched(2)), AdaBoostClassifier(n_estimators=2)),
        CalibratedClassifierCV(GaussianNB(), cv=Watched(2)),
    ],
)
def test_a_splitter_inside_a_candidate_gets_the_fitting_rows_groups(candidate, routing):
    Watched.seen.clear()
    with config_context(enable_metadata_routing=routing):
        model = mc.CertifiedClassifier(candidate, random_state=0).fit(X, y, groups=WHO)
    values, groups = Watched.seen[0]
    whose = dict(zip(X[:, 0], WHO, strict=True))
    assert len(groups) == 120
    assert len(set(groups)) == len(set(zip(groups, map(whose.get, values), strict=True))) == 30
    assert mc.verify(model.certificate_, X, y, groups=WHO, model=model)


@pytest.mark.filterwarnings("error")
def test_a_search_that_ignores_groups_is_not_made_to_warn():
    model = mc.CertifiedClassifier(GridSearchCV(GaussianNB(), {}, cv=2), random_state=0).fit(X, y, groups=WHO)
    assert model.certificate_.n == 30


@OURS
@ROUTING
def test_weights_are_refused_by_name(make, routing):
    weights = np.ones(len(y))
    assert not has_fit_parameter(make(), "sample_weight")
    for model, keyword in [
        (make(), "sample_weight"),
        (piped(make()), "sample_weight" if routing else "last__sample_weight"),
        (GridSearchCV(make(), {}, cv=2), "sample_weight"),
    ]:
        with (
            config_context(enable_metadata_routing=routing),
            pytest.raises(mc.InputError, match="sample_weight is not supported"),
        ):
            model.fit(X, y, **{keyword: weights})
    assert make().fit(X, y, sample_weight=None).certificate_.rows == 240
    with pytest.raises(TypeError, match="but not 'group'"):
        make().fit(X, y, group=WHO)
