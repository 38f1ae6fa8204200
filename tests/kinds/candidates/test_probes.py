"""Which columns reach a candidate's learner, and whether it labels each row alone."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler, scale
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice.doubts import DoubtError

_rng = np.random.default_rng(0)
y = _rng.integers(2, size=400)
X = _rng.normal(size=(400, 2)) + y[:, None]
FRAME = pd.DataFrame({"id": np.arange(400), "a": X[:, 0], "b": X[:, 1]})


def certified(estimator, X=FRAME, y=y, groups=None, **options):
    return mc.CertifiedClassifier(estimator, random_state=0, **options).fit(X, y, groups=groups)


def after(*steps):
    return make_pipeline(*steps, DecisionTreeClassifier(max_depth=2))


def dropping(column="id"):
    return after(make_column_transformer(("drop", [column]), remainder="passthrough"))


@pytest.mark.parametrize(
    ("estimator", "rows"),
    [
        (dropping(), FRAME),
        (dropping(), FRAME.assign(id=[f"k{i}" for i in range(400)])),
        (dropping(), FRAME.assign(id=pd.date_range("2020-01-01", periods=400, freq="h"))),
        (dropping(), pl.DataFrame(FRAME.to_dict("list"))),
        (dropping(0), FRAME.to_numpy()),
        (dropping(0), FRAME.to_numpy().tolist()),
        (dropping(0), scipy.sparse.csr_array(FRAME.to_numpy())),
        (
            after(make_column_transformer((StandardScaler(), make_column_selector(dtype_include=float)))),
            FRAME,
        ),
        (after(StandardScaler(), FunctionTransformer(lambda rows: rows[:, 1:])), FRAME),
        (make_pipeline(FunctionTransformer(), GridSearchCV(dropping(), {}, cv=2)), FRAME),
        (CalibratedClassifierCV(dropping(), cv=2), FRAME),
        (VotingClassifier([("one", dropping())]), FRAME),
        ([dropping(), dropping()], FRAME),
    ],
)
def test_an_id_that_reaches_no_learner_is_certified(estimator, rows):
    with pytest.raises(DoubtError, match="looks like an ID"):
        certified(DummyClassifier(), rows)
    model = certified(estimator, rows)
    assert model.certificate_.assumed == ()
    assert mc.verify(model.certificate_, rows, y, model=model)


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(StandardScaler(), DummyClassifier()),
        dropping("a"),
        after(make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["id"]))),
        after(FunctionTransformer(lambda rows: np.c_[rows["a"], rows["id"] > 390])),
        StackingClassifier([("one", dropping())], DecisionTreeClassifier(), passthrough=True),
        [dropping(), after(StandardScaler())],
    ],
)
def test_an_id_that_reaches_a_learner_is_refused_even_if_ignored_there(estimator):
    with pytest.raises(DoubtError, match=r"'id' looks like an ID.*--seed 0"):
        certified(estimator)
    model = certified(estimator, assume="id-is-a-feature")
    assert mc.verify(model.certificate_, FRAME, y, model=model)


def test_a_dropped_id_excuses_no_person_who_repeats_and_masks_no_copies():
    visits = FRAME.assign(id=np.arange(400) // 4).rename(columns={"id": "patient_id"})
    with pytest.raises(DoubtError, match="'patient_id' is named like an ID, and repeats"):
        certified(dropping("patient_id"), visits)
    model = certified(dropping("patient_id"), visits, groups=visits["patient_id"])
    assert mc.verify(model.certificate_, visits, y, model=model, groups=visits["patient_id"])
    twice = np.arange(400) % 300
    with pytest.raises(DoubtError, match="100 are duplicates"):
        certified(dropping(), FRAME.iloc[twice].assign(id=np.arange(400)), y[twice])


class Rule(ClassifierMixin, BaseEstimator):
    def __init__(self, rule=None):
        self.rule = rule

    def fit(self, X, y):
        return self

    def predict(self, X):
        return self.rule(X[:, 0]).astype(int)


@pytest.mark.parametrize(
    "estimator",
    [
        DummyClassifier(strategy="uniform"),
        make_pipeline(FunctionTransformer(scale), GaussianNB()),
        Rule(lambda x: (x > 0.5) ^ (_rng.random(len(x)) < 0.03)),
        Rule(lambda x: x >= np.quantile(x, 0.98)),
        Rule(lambda x: x > 0.5 + 0.2 * x.mean()),
        Rule(lambda x: x + 0.2 * np.roll(x, 1) > 0.5),
        Rule(lambda x: x > (0.5 if len(x) > 100 else 0)),
        Rule(lambda x: x + 0 * x[1] > 0.5),
    ],
    ids=["random", "scaled", "rarely random", "top few", "mean", "neighbour", "size", "never alone"],
)
def test_a_predict_that_is_not_of_one_row_alone_is_refused_unless_assumed(estimator):
    with pytest.raises(DoubtError, match=r"Asked again.*--seed 0"):
        certified(estimator, X)
    assumed = certified(estimator, X, assume="predicts-row-by-row").certificate_.assumed
    assert [each.what for each in assumed] == ["predicts-row-by-row"]


def test_asking_again_has_a_bounded_cost():
    sizes, rows = [], _rng.normal(size=(20_000, 1))
    certified(Rule(lambda x: sizes.append(len(x)) or x > 0), rows, _rng.integers(2, size=20_000))
    assert sizes[0] == 10_000
    assert len(sizes) < 15
    assert sum(sizes[1:]) < 2_400
