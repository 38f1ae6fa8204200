"""``per_class`` and ``groups``, for the models that are trained here."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice.certificate.checksum import with_checksum
from microchoice.core.budget import slice_bounds
from microchoice.core.guarantees import Count
from proofs_checks.support.forgery import edited
from tests.samples import two_clouds

X, y = two_clouds(600)
GROUPS = np.arange(600) // 3
TREE = DecisionTreeClassifier(max_depth=1).fit(X, y)
RUNS = {
    **{m: partial(mc.certify_perceptron, method=m, max_steps=5) for m in ("paper", "exact", "untouched")},
    **{m: partial(mc.certify_tree, method=m, max_steps=3) for m in ("binned", "continuous")},
    "fitted": partial(mc.certify_fitted_tree, TREE),
}
every_run = pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
able = pytest.mark.parametrize("run", [RUNS["untouched"], RUNS["binned"]], ids=["untouched", "binned"])


class Threshold:
    initial = 3

    def predict(self, state, X):
        return (X[:, 0] > state).astype(int)

    def alternatives(self, state):
        return [state - 1, state + 1]

    def most_alternatives(self, state, X, y, n_test):
        return 2

    def select(self, state, X, y, rng):
        return min(self.alternatives(state), key=lambda one: (self.predict(one, X) != y).sum())

    def update(self, state, x, label):
        return state - 1 if label else state + 1


@every_run
def test_the_counts_of_the_classes_add_up(run):
    cert = run(X, y, seed=0)
    assert sum(count.rows for count in cert.class_counts) == cert.n
    assert sum(count.errors for count in cert.class_counts) == cert.train_errors
    assert cert.class_bounds is None


def test_they_are_those_of_the_classifier_that_predicts():
    cert = mc.certify_perceptron(X, y, scale=False, max_steps=5, seed=0)
    wrong = cert.predict(X) != y
    assert cert.class_counts == tuple(Count((y == c).sum(), wrong[y == c].sum()) for c in (0, 1))


@able
def test_the_overall_bound_beside_the_classes_is_that_of_half_of_delta(run):
    both = run(X, y, delta=0.1, per_class=True, seed=0)
    assert both.trace == run(X, y, delta=0.05, seed=0).trace
    assert mc.verify(mc.Certificate.from_json(both.to_json()), X, y)


@able
def test_verify_refuses_classes_that_were_not_paid_for_or_are_too_low(run):
    cert = run(X, y, per_class=True, seed=0)
    first, second = cert.class_bounds
    at_twice_delta = run(X, y, per_class=True, delta=0.1, seed=0)
    for field, forged in [
        ("class_bounds", replace(cert, class_bounds=(first, second * 0.999))),
        ("guarantees[2].bound", edited(cert, class_bounds=(first, second * 0.999))),
        (
            "guarantees[1].log_inv_delta",
            edited(cert, class_log_inv_delta=cert.trace[cert.step].log_inv_delta),
        ),
        ("class_log_inv_delta", replace(cert, class_log_inv_delta=cert.trace[cert.step].log_inv_delta)),
        ("class_counts", replace(cert, class_counts=cert.class_counts[::-1])),
        ("log_inv_delta", replace(at_twice_delta, delta=0.05)),
    ]:
        assert field in mc.verify(with_checksum(forged), X, y).mismatch


def test_verify_refuses_class_bounds_at_a_step_that_has_no_share_of_delta():
    """The overall bound of such a step is 1 whatever its L, but the classes' L is derived from it."""
    cert = RUNS["untouched"](X, y, keep="last", step_weights=lambda j: int(j == 0), per_class=True, seed=0)
    assert cert.class_bounds == (1, 1)
    assert mc.verify(cert, X, y)
    level, bounds = slice_bounds(cert.untouched_class_counts, mc.get_pub("binomial"), 0.001, Fraction(1, 2))
    trace = (*cert.trace[:-1], replace(cert.trace[-1], log_inv_delta=0.001))
    forged = with_checksum(replace(cert, trace=trace, class_log_inv_delta=level, class_bounds=bounds))
    assert mc.verify(forged, X, y).mismatch.startswith(f"trace[{cert.step}].log_inv_delta")


def test_a_class_with_no_counted_row_has_the_bound_1():
    """Of the one group that has the rare class, only one row can be drawn."""
    labels = np.array(["rare", "scarce", *["common"] * 100])
    cert = mc.certify_predictions(labels, labels, per_class=True, groups=[0, 0, *range(1, 101)], seed=0)
    assert sorted(count.rows for count in cert.class_counts) == [0, 1, 100]
    assert [bound == 1 for bound in cert.class_bounds] == [count.rows == 0 for count in cert.class_counts]


@pytest.mark.parametrize(
    ("run", "name"), [("paper",) * 2, ("exact",) * 2, ("continuous",) * 2, ("fitted", "continuous")]
)
def test_a_method_with_a_ghost_sample_refuses_the_classes_by_name(run, name):
    with pytest.raises(mc.InputError, match=f"'{name}' cannot bound each class"):
        RUNS[run](X, y, per_class=True)


@every_run
def test_one_row_of_each_group_is_used(run):
    cert = mc.Certificate.from_json(run(X, y, groups=GROUPS, seed=1).to_json())
    assert (cert.rows, cert.groups.count, cert.seed) == (600, 200, 1)
    assert cert.n in (200, 192)  # The pilot takes 8.
    assert "a random row of a new group" in cert.summary()
    assert mc.verify(cert, X, y, groups=[f"patient {999 - group}" for group in GROUPS])
    assert "groups" in mc.verify(cert, X, y, groups=np.roll(GROUPS, 1)).mismatch
    with pytest.raises(mc.InputError, match="--group"):
        mc.verify(cert, X, y)


@pytest.mark.parametrize("estimator", [mc.CertifiedPerceptron(method="untouched"), mc.CertifiedTree()])
def test_the_estimators_take_both(estimator):
    estimator.set_params(max_steps=3, per_class=True).fit(X, y, groups=pd.Series(GROUPS, name="patient"))
    cert = estimator.certificate_
    assert (cert.groups.column, cert.n, len(cert.class_bounds)) == ("patient", 192, 2)


@pytest.mark.parametrize(
    ("certify", "form"),
    [
        (mc.framework.certify_finite, mc.framework.FiniteAlgorithm),
        (mc.framework.certify_continuous, mc.framework.ContinuousAlgorithm),
        (mc.framework.certify_mistake_driven, mc.framework.MistakeDrivenAlgorithm),
    ],
)
def test_in_the_framework_a_group_of_copies_counts_as_one_row(certify, form):
    learner = type("Learner", (Threshold, form), {})()
    copied = certify(learner, X[GROUPS], y[GROUPS], groups=GROUPS, max_steps=3, seed=0)
    assert copied.trace == certify(learner, X[:200], y[:200], max_steps=3, seed=0).trace


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        (GROUPS[1:], "lengths must match"),
        ("patient", "not a name"),
        ([None, *GROUPS[1:]], "group is missing"),
        (["a", *GROUPS[1:]], "all numbers or all text"),
        (X, "one group a row"),
    ],
)
def test_bad_groups_name_their_cause(groups, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.certify_tree(X, y, groups=groups)
