"""How often the bounds of fixed classifiers, classes and groups are wrong, in worlds whose true rates are known.

Each world is made so that one shortcut would fail in most runs. The seeds are fixed. If the theorems hold, each count
of failures stays within its limit for all but one choice of seeds in a million. This can show only gross faults.
"""

from functools import partial

import numpy as np
import pytest
from scipy.stats import binom
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.pipeline import make_pipeline

import microchoice as mc
from proofs_checks.support.marks import EXAMPLES, SIMULATED, checks

pytestmark = pytest.mark.filterwarnings("ignore::microchoice.DataWarning")
FALSE_ALARM, DELTA = 1e-6, 0.1


def assert_covers(fails, trials):
    """``fails`` takes a source of data and a seed, and says whether any bound of its run was too low."""
    failures = sum(bool(fails(np.random.default_rng(seed), seed)) for seed in range(trials))
    assert failures <= binom.isf(FALSE_ALARM, trials, DELTA)


class Column(ClassifierMixin, BaseEstimator):
    """Predicts what one column holds."""

    def __init__(self, place=0):
        self.place = place

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return X[:, self.place]


class Recall(TransformerMixin, BaseEstimator):
    """Turns a row into the label that it was fitted with, or into 0 if it was not."""

    def fit(self, X, y):
        self.labels_ = dict(zip(X[:, 0].tolist(), y.tolist(), strict=True))
        return self

    def transform(self, X):
        return np.array([[self.labels_.get(key, 0)] for key in X[:, 0].tolist()])


def keyed_coins(random, rows):
    """A key that no new row has, and a label that is a coin flip. So every classifier's risk is 1/2."""
    return random.random((rows, 1)), random.integers(2, size=rows)


def by_heart(seed, X, y, groups=None):
    model = mc.CertifiedClassifier(make_pipeline(Recall(), Column()), delta=DELTA, random_state=seed)
    return model.fit(X, y, groups=groups)


@checks("fixed_classifier", SIMULATED)
def test_the_bound_on_predictions_covers_their_risk():
    def fails(random, seed):
        wrong = random.random(200) < 0.2
        return (
            mc.certify_predictions(np.zeros(200, bool), wrong, delta=DELTA, assume="one-class").risk_bound
            < 0.2
        )

    assert_covers(fails, 150)


@checks("candidates", SIMULATED)
def test_the_bound_covers_the_luckiest_of_many_guesses():
    def fails(random, seed):
        guesses = [Column(place) for place in range(30)]
        X, y = random.integers(2, size=(200, 30)), random.integers(2, size=200)
        model = mc.CertifiedClassifier(guesses, delta=DELTA, random_state=seed).fit(X, y)
        return model.certificate_.risk_bound < 0.5

    assert_covers(fails, 20)


@checks("candidates", SIMULATED)
def test_the_bound_covers_a_pipeline_whose_transformer_learns_the_labels_by_heart():
    assert_covers(
        lambda random, seed: by_heart(seed, *keyed_coins(random, 80)).certificate_.risk_bound < 0.5, 15
    )


@checks("candidates", EXAMPLES)
def test_the_model_that_predicts_knows_only_the_fitting_rows_and_is_the_one_counted():
    X, y = keyed_coins(np.random.default_rng(0), 80)
    model = by_heart(0, X, y)
    unseen = ~np.isin(X[:, 0], list(model.estimator_[0].labels_))
    assert model.certificate_.n == unseen.sum() == 40
    assert model.certificate_.train_errors == (model.predict(X) != y)[unseen].sum() > 0


@checks("classes", SIMULATED)
def test_the_bounds_cover_the_miss_rates_of_many_classes_at_once():
    def fails(random, seed):
        y = random.integers(60, size=3000)
        predicted = np.where(random.random(3000) < 0.5, y, (y + 1) % 60)
        cert = mc.certify_predictions(y, predicted, delta=DELTA, per_class=True)
        return min(cert.risk_bound, *cert.class_bounds) < 0.5

    assert_covers(fails, 20)


VALUES = np.arange(8.0)[:, None]
CHANCE = np.array([0.02, 0.05, 0.1, 0.1, 0.3, 0.4, 0.6, 0.9])
"""Of class 1, at each of the values, which are equally likely."""


def true_rates(certificate):
    """The risk, and the miss rate of each class."""
    says_1 = certificate.predict(VALUES) == 1
    missed = np.array([(1 - CHANCE)[says_1].sum(), CHANCE[~says_1].sum()])
    return [missed.sum() / len(VALUES), *(missed / [(1 - CHANCE).sum(), CHANCE.sum()])]


def graded_rows(random, rows):
    places = random.integers(len(VALUES), size=rows)
    return VALUES[places], (random.random(rows) < CHANCE[places]).astype(int)


UNTOUCHED = partial(mc.certify_perceptron, method="untouched", max_steps=5)
BINNED = partial(mc.certify_tree, max_steps=2)


@pytest.mark.parametrize(
    "certify",
    [
        pytest.param(UNTOUCHED, marks=checks("classes_untouched", SIMULATED), id="untouched"),
        pytest.param(BINNED, marks=checks("classes", SIMULATED), id="binned"),
    ],
)
def test_the_bounds_cover_the_miss_rate_of_a_trained_model_s_rare_class(certify):
    def fails(random, seed):
        cert = certify(*graded_rows(random, 1500), delta=DELTA, per_class=True, seed=seed)
        return np.less([cert.risk_bound, *cert.class_bounds], true_rates(cert)).any()

    assert_covers(fails, 15)


@checks("groups", SIMULATED)
def test_the_bound_covers_a_model_that_learns_each_patient_by_heart():
    def fails(random, seed):
        (X, y), patients = keyed_coins(random, 40), np.arange(40).repeat(10)
        return by_heart(seed, X[patients], y[patients], patients).certificate_.risk_bound < 0.5

    assert_covers(fails, 15)


@checks("groups", SIMULATED)
def test_the_bound_covers_predictions_that_are_all_right_or_all_wrong_for_a_patient():
    """The patients that are got right have more rows. Each patient still counts once."""

    def fails(random, seed):
        wrong = random.random(60) < 0.3
        patients = np.arange(60).repeat(np.where(wrong, 2, 20))
        y = np.zeros(len(patients), bool)
        return (
            mc.certify_predictions(
                y, wrong[patients], delta=DELTA, groups=patients, seed=seed, assume="one-class"
            ).risk_bound
            < 0.3
        )

    assert_covers(fails, 30)
