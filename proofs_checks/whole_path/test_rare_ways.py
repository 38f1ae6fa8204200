"""The branches of the core and of `verify` that an ordinary run never takes. `make coverage` finds any other."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import microchoice as mc
from microchoice import framework, registry
from microchoice.certificate.checksum import with_checksum
from microchoice.certificate.migration import Original
from microchoice.core.budget import Budget
from microchoice.core.guarantees import CountedRows, Rate, Slices
from microchoice.core.ledger import choice_trace
from microchoice.core.lift import DirectSampling
from microchoice.core.paths import ChoiceStep
from microchoice.io.read import read_for_classifier, read_training
from microchoice.io.sheet import Hints
from proofs_checks.support.marks import EXAMPLES, checks
from proofs_checks.whole_path.runs import WITH_DEFAULTS, Witness, guess, over, rows_of

X, y = rows_of(700).X, rows_of(700).y
verified_bounds, stored_counts = checks("verified_bounds", EXAMPLES), checks("stored_counts", EXAMPLES)


def mismatch(c, *evidence, **edits):
    """The field at which `verify` stops, after these edits."""
    result = mc.verify(with_checksum(replace(c, **edits)), *evidence or (X, y))
    return result.mismatch and result.mismatch.partition(":")[0]


def with_step(c, place, **edits):
    return (*c.trace[:place], replace(c.trace[place], **edits), *c.trace[place + 1 :])


def perceptron(method, **options):
    return mc.certify_perceptron(X, y, method=method, seed=1, **{"max_steps": 3} | options)


@stored_counts
def test_a_bound_is_not_issued_for_another_classifier_than_the_one_counted():
    rows = CountedRows(Slices("ab", np.array([0, 1])), np.array([True, False]), None)
    with pytest.raises(AssertionError, match="the bound is for 0 errors"):
        Budget(0.05).guarantees(ChoiceStep(0, 3.0, 0.8), rows, mc.get_pub("binomial"))


@stored_counts
def test_a_rate_among_the_predictions_is_counted_by_what_was_predicted():
    said = Slices("ab", np.array([0, 0, 1, -1]))
    rows = CountedRows(
        Slices("ab", np.array([0, 1, 1, 0])), np.array([False, True, False, True]), lambda: said
    )
    rate = Rate(quantity="q", among=lambda rows: rows.predicted)
    found = Budget(0.05, [rate]).guarantees(ChoiceStep(2, 4.0, 0.9), rows, mc.get_pub("binomial"))
    assert [(each.given, each.rows, each.errors) for each in found] == [
        (None, 4, 2),
        ("a", 2, 1),
        ("b", 1, 0),
    ]


@stored_counts
def test_a_user_s_learner_pays_for_every_choice_so_far():
    path, sampling = [(Fraction(1), 9), (Fraction(1, 7), 5), (Fraction(1, 3), 2)], mc.get_pub("hoeffding")
    trace = choice_trace(path, sampling=DirectSampling(sampling, 99), delta=0.1, step_weights=lambda j: 0.25)
    assert [step.log_inv_delta for step in trace] == pytest.approx([math.log(40 * q) for q in (1, 7, 21)])


@verified_bounds
def test_a_step_of_no_weight_bounds_no_class():
    c = perceptron("untouched", per_class=True, keep="last", step_weights=lambda j: Fraction(j < 3, 3))
    assert [(each.log_inv_delta, each.bound) for each in c.guarantees] == [(None, 1.0)] * 3
    assert mismatch(c) is None
    error, first, second = c.guarantees
    for edit in ({"bound": 0.99}, {"log_inv_delta": 5.0}):
        assert mismatch(c, guarantees=(error, first, replace(second, **edit))).startswith("guarantees[2]")
    assert mismatch(c, trace=with_step(c, 3, log_inv_delta=5.0)) == "trace[3].log_inv_delta"


@verified_bounds
def test_a_trace_must_be_of_its_own_method_and_whole():
    paper, untouched = perceptron("paper"), perceptron("untouched")
    assert mismatch(paper, trace=(untouched.trace[0], *paper.trace[1:])) is not None
    assert mismatch(untouched, trace=(paper.trace[0], *untouched.trace[1:])) is not None
    assert (
        mismatch(paper, trace=with_step(paper, 0, alternatives_bound=None)) == "trace[0].alternatives_bound"
    )
    exact = perceptron("exact")
    assert mismatch(exact, trace=with_step(exact, 0, rank=10**6)) == "trace[0].rank"


class Looser(mc.IidPub):
    name = "looser"

    def __init__(self, extra=0.01):
        self.extra = extra

    def gap(self, *, errors, n, log_inv_delta):
        return math.sqrt(log_inv_delta / (2 * n)) + self.extra


@verified_bounds
def test_an_outside_pub_is_held_to_the_exact_tail_and_to_the_code_that_is_given():
    c = mc.certify_predictions(y, guess(X), pub=Looser())
    given = {"y": y, "predicted": guess(X)}
    assert mc.verify(c, **given)
    assert mc.verify(c, **given, pub=Looser())
    assert not mc.verify(c, **given, pub=Looser(0.02))
    assert not mc.verify(c, **given, pub="kl")
    with pytest.raises(mc.InputError, match="raised TypeError"):
        mc.verify(c, **given, pub=Looser(None))


@verified_bounds
def test_a_doubt_that_was_not_assumed_fails_unless_the_release_did_not_refuse():
    c = mc.certify_tree(X, y, delta=0.6, assume="low-confidence", seed=1)
    assert mismatch(c) is None
    assert mismatch(c, assumed=()) == "assumed"
    old = {"assumed": None, "class_counts": None, "cut_counts": None}
    assert mismatch(c, **old) is not None
    result = mc.verify(with_checksum(replace(c, **old, migrated_from=Original(2, "sha256:"))), X, y)
    assert result
    assert "looks like a confidence" in result.doubts[0]


@verified_bounds
@over([run for run in WITH_DEFAULTS if run.via == "function"])
def test_evidence_of_the_wrong_kind_is_an_error_and_never_a_pass(run):
    c, _, evidence = run.issue(rows_of(700))
    wrong = [{"y": None}, {"predicted": y}, {"model": object()}]
    for change in wrong + [{"model": None}] * ("model" in evidence):
        with pytest.raises(mc.InputError):
            mc.verify(c, **evidence | change)
    with pytest.raises(mc.InputError, match="takes a Certificate"):
        mc.verify(c.to_json(), **evidence)


class FrameWitness(Witness):
    def predict(self, X):
        return super().predict(np.asarray(X))


@verified_bounds
def test_named_columns_must_be_the_certified_ones():
    frame = pd.DataFrame(X, columns=list("abc"))
    model = mc.CertifiedClassifier(FrameWitness(), random_state=1).fit(frame, y)
    assert mc.verify(model.certificate_, frame, y, model=model)
    assert not mc.verify(model.certificate_, frame.rename(columns={"a": "z"}), y, model=model)
    c = mc.certify_tree(frame, y, seed=1)
    assert mismatch(c, frame, y + 5) == "data"
    assert "that choice is unpaid" in mc.verify(c, frame.assign(d=y), y).warnings[-1]
    assert mismatch(c, frame, y, columns=replace(c.columns, reading=None)) is None


@verified_bounds
def test_what_a_certificate_says_of_its_file_is_checked(tmp_path):
    frame = pd.DataFrame(X, columns=list("abc")).assign(note="x", truth=y)
    frame.to_csv(file := tmp_path / "rows.csv", index=False)
    loaded = read_training(str(file), drop=["note"])
    c, evidence = mc.certify_tree(loaded.table, loaded.labels, seed=1), (loaded.table, loaded.labels)
    assert mismatch(c, *evidence) is None
    for edit in ({"header": ("b", "a", "c", "note", "truth")}, {"dropped": ("note", "z")}):
        columns = replace(c.columns, origin=replace(c.columns.origin, **edit))
        assert mismatch(c, *evidence, columns=columns) is not None

    frame.to_csv(file, index=False, sep=";", decimal=",")
    again = read_for_classifier(str(file), Hints(decimal=",", expected=c.columns), classes=c.classes)
    assert "but this file has ','" in mc.verify(c, again.table, again.labels).warnings[-1]


class LooserForLosses(mc.LossPub, mc.AnytimePub):
    name = "looser"

    def __init__(self, factor):
        self.factor = Fraction(factor)

    def bound(self, *, losses, log_inv_delta):
        own = Fraction(mc.get_pub("anytime-betting").bound(losses=losses, log_inv_delta=log_inv_delta))
        return losses.mean + self.factor * (own - losses.mean)


@verified_bounds
@pytest.mark.parametrize("asked", [{"anytime": True}, {"against": y}, {"groups": np.arange(700) // 7}])
def test_an_outside_pub_with_no_exact_tail_is_held_to_betting_unless_its_level_is_assumed(asked):
    given = {"y": y, "predicted": guess(X)} | {name: asked[name] for name in asked.keys() - {"anytime"}}
    assert mc.verify(
        mc.certify_predictions(**given | asked, pub=LooserForLosses(1.3)), **given, pub=LooserForLosses(1.3)
    )
    with pytest.raises(mc.DoubtError):
        mc.certify_predictions(**given | asked, pub=LooserForLosses(0.8))
    c = mc.certify_predictions(**given | asked, pub=LooserForLosses(0.8), assume="pub-has-its-level")
    assert mc.verify(c, **given)
    assert not mc.verify(c, **given, pub=LooserForLosses(0.9))
    assert not mc.verify(with_checksum(replace(c, assumed=())), **given)


@verified_bounds
def test_a_bound_for_one_look_does_not_verify_as_one_for_any_time():
    for options in ({}, {"pub": "betting"}, {"pub": Looser(0.0), "delta": 0.4}):
        c = replace(mc.certify_predictions(y, guess(X), **options), asked={"anytime": True})
        assert not mc.verify(with_checksum(c), y=y, predicted=guess(X))


@verified_bounds
def test_the_other_columns_must_be_those_that_were_certified():
    by, given = {"a": y, "b": guess(X)}, {"y": y, "predicted": guess(X)}
    c = mc.certify_predictions(**given, by=by)
    assert mc.verify(c, **given, by=dict(reversed(by.items())))
    assert mc.verify(c, **given, by={"c": y, "d": guess(X)})
    assert not mc.verify(c, **given, by={"c": guess(X), "d": y})
    for columns in ({"by": y}, {"by": by, "against": y}):
        with pytest.raises(mc.InputError, match="column"):
            mc.verify(c, **given, **columns)
    with pytest.raises(mc.InputError, match="install the package"):
        mc.verify(replace(c, asked=c.asked | {"new": True}), **given, by=by)


@stored_counts
def test_a_threshold_needs_rows_on_both_sides():
    with pytest.raises(mc.InputError, match=r"at least 29$"):
        mc.certify_threshold([0, *[1] * 28], range(29), 1, 0.9)
    assert mc.certify_threshold([0, *[1] * 29], range(30), 1, 0.9).threshold == 1
    for positive, cause in [(0, "0 counted rows are positive"), (1, "no counted row is negative")]:
        with pytest.raises(mc.InputError, match=cause):
            mc.certify_threshold([0, 1], [0, 1], positive, 0.9, counts=[0, 99], assume="one-class")


class Cut:
    """A learner whose state is a threshold on the first column."""

    def __init__(self, columns):
        self.initial = -1.0

    def predict(self, state, X):
        return (X[:, 0] > state).astype(int)

    def alternatives(self, state):
        return [state - 0.5, state + 0.5, state + 1]

    def most_alternatives(self, state, X, y, n_test):
        return 5

    def select(self, state, X, y, rng):
        return min(self.alternatives(state), key=lambda each: (self.predict(each, X) != y).sum())

    def update(self, state, x, label):
        return float(state + x[0]) / 2


@verified_bounds
@pytest.mark.parametrize(
    ("form", "price"),
    [
        (framework.FiniteAlgorithm, 3),
        (framework.ContinuousAlgorithm, 10),
        (framework.MistakeDrivenAlgorithm, None),
    ],
)
def test_a_registered_learner_pays_for_its_choices_and_is_run_again(form, price, monkeypatch):
    monkeypatch.setattr(registry, "KINDS", dict(registry.KINDS))
    registry.register(mc.extending.learner_kind("cut", type("Learner", (Cut, form), {})))
    c = mc.certify(X, y, model="cut", max_steps=2, seed=1)
    assert not price or c.trace[1].log_inv_delta == pytest.approx(math.log(6 * price / 0.05))
    assert mismatch(c) is None
    assert mismatch(c, state=c.state + 1e-9) == "state"
    for name in ("errors", "log_inv_delta", "risk_bound"):
        lower = getattr(c.trace[1], name) * 0.99
        assert mismatch(c, trace=with_step(c, 1, **{name: lower})) == f"trace[1].{name}"
