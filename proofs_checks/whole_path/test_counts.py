"""Every stored count, share and bound is found again by hand, on rows that the seed alone picks."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from scipy.stats import binom, hypergeom

from microchoice.registry import gate_kinds, guarantee_kinds
from microchoice_theory.extensions.trees import binned_level, continuous_level
from microchoice_theory.loss_definitions import LOSS_DEFINITIONS
from microchoice_theory.paper.s6_precedence import geometric_quantile
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.marks import EXAMPLES, checks
from proofs_checks.whole_path import by_hand
from proofs_checks.whole_path.expected import PARTS, Seen, in_slices, mean_of, of_option
from proofs_checks.whole_path.runs import (
    RUNS,
    SEED,
    SHIFTS,
    WITH_ALL_GUARANTEES,
    WITH_ALL_OPTIONS,
    WITH_DEFAULTS,
    Rows,
    Witness,
    guess,
    over,
    rows_of,
)


class Again:
    """One run, and what its options should be. Nothing is taken from the certificate ``c`` unchecked."""

    def __init__(self, run, rows, shifts=SHIFTS):
        self.run, self.rows, self.shifts = run, rows, shifts
        self.c, self.model, _ = run.issue(rows, shifts)
        pub = "anytime-betting" if run.options.get("anytime") else run.method.default_pub
        self.asked = {"delta": 0.05, "seed": SEED, "pub": pub} | run.options
        if run.kind.takes == "scores":
            self.asked = {"positive": 1, "min_recall": 0.8} | self.asked
        self.delta = Fraction(self.asked["delta"]) / (1 + sum(PARTS.get(name, 0) for name in self.asked))
        grouped, self.seed = self.asked.get("groups"), self.asked["seed"]
        self.units = by_hand.one_row_of_each(rows.groups, self.seed) if grouped else np.arange(len(rows.y))
        if "counts" in self.asked:
            self.units = np.repeat(self.units, rows.column("counts"))
        assert (self.c.delta, self.c.pub, self.c.method) == (
            self.asked["delta"],
            self.asked["pub"],
            run.method.name,
        )
        assert (self.c.rows, self.c.groups and self.c.groups.count) == (
            len(rows.y) if grouped else len(self.units),
            grouped and len(self.units),
        )

    def ghosts(self, n):
        assert self.c.n_test == (
            self.asked.get("n_test", {"continuous": 4}.get(self.c.method, 1) * n)
            if self.run.method.has_ghost
            else None
        )
        return self.c.n_test

    def assert_bound(self, stored, bound, level, errors, n):
        """L is the theory's, and the bound is the PUB's value there."""
        assert stored == pytest.approx(float(level), rel=1e-12)
        pub, n_test, level, errors, n = self.c.pub, self.c.n_test, float(level), int(errors), int(n)
        if pub == "binomial" and (level > 600 or 0.999 < bound < 1):  # Past what floats resolve.
            admits = partial(PUB_DEFINITIONS[pub].admits, errors=errors, n=n, log_inv_delta=stored)
            assert admits(gap := Fraction(bound) - Fraction(errors, n))
            assert not admits(gap - Fraction(1, 10**9))
        elif pub == "binomial":
            assert bound == 1 if errors == n else bound > 0
            assert bound > 1 - 1e-9 or binom.logcdf(errors, n, bound) == pytest.approx(-level, rel=1e-7)
        elif pub == "hypergeometric":
            left_out = errors + round(bound * n_test)
            assert bound == 1 or hypergeom.logcdf(errors, n + n_test, left_out, n) <= -level
            assert bound == 1 or hypergeom.logcdf(errors, n + n_test, left_out - 1, n) > -level
        elif pub == "anytime-betting":
            assert_least(pub, bound, {0: n - errors, 1: errors}, level)
        else:
            gap = PUB_DEFINITIONS[pub].gap(errors=errors, n=n, n_test=n_test, log_inv_delta=level)
            assert bound == pytest.approx(
                min(1, errors / n + float(gap) + (1 / n_test if n_test else 0)), rel=1e-12
            )

    def assert_mean(self, each, due, level):
        pub, (low, high) = (
            self.asked["pub"] if self.asked["pub"] in LOSS_DEFINITIONS else "betting",
            due.range,
        )
        assert (each.pub, dict(each.losses)) == (pub, due.losses)
        assert each.log_inv_delta == pytest.approx(level, rel=1e-12)
        assert_least(pub, (Fraction(each.bound) - low) / (Fraction(high) - low), due.losses, level)

    def assert_counts(self, counted):
        c, classes = self.c, range(self.rows.classes)
        assert (c.n, c.train_errors, c.classes) == (len(counted.y), counted.wrong.sum(), tuple(classes))
        due = in_slices("miss", counted.y, counted.wrong, classes, 1, False)
        assert [(each.rows, each.errors) for each in c.class_counts] == [
            (each.rows, each.errors) for each in due
        ]
        assert sum(Fraction(each.delta) for each in c.guarantees) <= c.delta
        assert c.risk_bound == c.guarantees[0].bound == c.trace[c.step].risk_bound

    def assert_guarantees(self, seen, whole=None):
        """The counts rest on the rows ``seen``, and the losses on the ``whole`` of the groups if that is given."""
        c, kept = self.c, self.c.trace[self.c.step]
        error, *others = c.guarantees
        of_errors = whole if whole and c.pub in LOSS_DEFINITIONS else seen
        assert (error.quantity, error.rows, error.errors) == (
            "error",
            len(of_errors.y),
            of_errors.wrong.sum(),
        )
        assert (error.log_inv_delta, error.delta) == (kept.log_inv_delta, pytest.approx(self.delta))
        asks = sorted(self.asked.keys() & {each.option.name for each in guarantee_kinds()})
        expected = [(ask, due) for ask in asks for due in of_option(ask, self.asked, seen, whole, c.outcomes)]
        for each, (option, due) in zip(others, expected, strict=True):
            assert (each.option, each.quantity, each.given) == (option, due.quantity, due.given)
            assert (each.rows, each.errors, each.delta) == (
                due.rows,
                due.errors,
                pytest.approx(self.delta * due.share),
            )
            level = kept.log_inv_delta - math.log(due.share)
            if due.losses:
                self.assert_mean(each, due, level)
            elif due.rows:
                self.assert_bound(each.log_inv_delta, each.bound, level, due.errors, due.rows)
            assert due.rows or each.bound == 1
        assert c.class_bounds == (tuple(each.bound for each in others if each.option == "per_class") or None)

    def assert_gates(self):
        """Each gate is on all the bounds of its quantity, but a threshold's only on the false alarms."""
        c, gates = self.c, {name: gate for name, gate in gate_kinds().items() if name in self.asked}
        is_recorded = self.run.via != "estimator" and self.run.kind.takes != "estimators"
        due = {}
        for name, gate in gates.items() if is_recorded else ():
            key = gate.kind and gate.kind.option.name, gate.quantity
            bounds = [each.bound for each in c.guarantees if (each.option, each.quantity) == key]
            due[name] = self.asked[name], max(bounds[key[0] == "min_recall" :]) <= self.asked[name]
        assert {gate.name: (gate.limit, gate.passed) for gate in c.gates} == due

    def seen(self, places, wrong):
        """What the model predicts there. A tie is counted as an error, and may be predicted rightly."""
        said, y, positive = self.model.predict(self.rows.X[places]), self.rows.y[places], self.c.positive
        errs = said != y if positive is None else (said == positive) != (y == positive)
        assert (errs <= wrong).all()
        return Seen(self.rows, places, said, wrong)


def assert_least(pub, bound, losses, level):
    """The PUB admits the bound, and nothing that is a little lower."""
    admits = partial(LOSS_DEFINITIONS[pub].admits_mean, losses=losses)
    assert admits(Fraction(bound), log_inv_delta=level * (1 - 1e-12))
    assert not admits(Fraction(bound) * Fraction(1 - 1e-9), log_inv_delta=level)


def again_predictions(again):
    c, rows, said = again.c, again.rows, again.rows.predictions(again.asked.get("abstain"))
    seen = Seen(rows, again.units, said[again.units], (said != rows.y)[again.units])
    whole = Seen(rows, np.arange(len(said)), said, said != rows.y) if again.asked.get("groups") else None
    [step], level = c.trace, -math.log(again.delta)
    if whole and c.pub in LOSS_DEFINITIONS:
        again.assert_mean(
            c.guarantees[0], mean_of("error", whole, whole.wrong.tolist(), 0, 1, 1, by_group=True), level
        )
        again.assert_counts(whole)
    else:
        again.assert_bound(step.log_inv_delta, step.risk_bound, level, seen.wrong.sum(), len(seen.y))
        again.assert_counts(seen)
    again.assert_guarantees(seen, whole)


def again_threshold(again, counted, candidates, margin):
    """The most misses that the recall allows, the order statistic, and the false alarms."""
    c, y, positive = again.c, again.rows.y[counted], again.asked.get("positive", 1)
    _, missed, alarms = c.guarantees
    levels = [math.log(len(candidates) / (again.delta * share)) for share in (0.98, 0.02)]
    positives, allowed = (y == positive).sum(), 1 - Fraction(str(again.asked["min_recall"]))
    assert (c.positive, missed.given, missed.rows, alarms.rows) == (
        positive,
        positive,
        positives,
        len(y) - positives,
    )
    again.assert_bound(missed.log_inv_delta, missed.bound, levels[0], missed.errors, int(positives))
    assert missed.bound <= allowed
    assert [each.delta / again.delta for each in c.guarantees] == pytest.approx([0, 0.98, 0.02])
    one_more = {"errors": missed.errors + 1, "n": int(positives), "log_inv_delta": levels[0]}
    assert not PUB_DEFINITIONS[c.pub].admits(
        allowed - Fraction(missed.errors + 1, int(positives)), **one_more
    )
    lowest = [sorted(scores[y == positive])[missed.errors] for scores in candidates]
    said = [scores >= low - margin * abs(low) for scores, low in zip(candidates, lowest, strict=True)]
    assert c.threshold == lowest[c.step] - margin * abs(lowest[c.step])
    assert (
        alarms.errors == said[c.step][y != positive].sum() == min(each[y != positive].sum() for each in said)
    )
    again.assert_bound(alarms.log_inv_delta, alarms.bound, levels[1], alarms.errors, alarms.rows)
    assert c.risk_bound == max(missed.bound, alarms.bound)
    wrong = said[c.step] != (y == positive)
    again.assert_counts(again.seen(counted, wrong) if again.model else Seen(again.rows, counted, None, wrong))


def again_scores(again):
    again_threshold(again, again.units, [again.rows.scores()[again.units]], 0)


def split_again(again):
    rows, share = again.rows, again.asked.get("fit_fraction", 0.5)
    fitting, counted = (again.units[part] for part in by_hand.split_of(len(again.units), again.seed, share))
    if again.asked.get("groups"):
        fitting = np.flatnonzero(np.isin(rows.groups, rows.groups[fitting]))
        assert not np.isin(rows.groups[counted], rows.groups[fitting]).any()
    return fitting, counted


def again_boosting(again):
    """The trees are those of any rows that agree with these on the fitting part."""
    (fitting, counted), c, rows = split_again(again), again.c, again.rows
    other, fits = rows_of(len(rows.y), rows.classes, seed=1), np.isin(np.arange(len(rows.y)), fitting)
    mixed = Rows(np.where(fits[:, None], rows.X, other.X), np.where(fits, rows.y, other.y), rows.groups)
    assert (c.trees, c.fitted_rows) == (again.run.issue(mixed)[0].trees, len(fitting))
    scores = by_hand.boosted_scores(c, rows.X[counted])
    if "min_recall" in again.asked:
        return again_threshold(again, counted, [(scores[:, 1] - scores[:, 0]) / 2**20], 0)
    y = rows.y[counted]
    wrong = scores.argmax(axis=1) != (y == again.asked["positive"] if "positive" in again.asked else y)
    again.assert_bound(c.trace[0].log_inv_delta, c.risk_bound, -math.log(again.delta), wrong.sum(), len(y))
    again.assert_counts(seen := again.seen(counted, wrong))
    return again.assert_guarantees(seen)


def again_candidates(again):
    (fitting, counted), c, rows, shifts = split_again(again), again.c, again.rows, again.shifts
    kept = again.model.estimator_
    [(X, y)] = kept.seen_
    assert (type(kept), kept.shift, c.fitted_rows) == (Witness, shifts[c.step], len(fitting))
    seen, due = np.c_[X, y], np.c_[rows.X, rows.y][fitting]
    np.testing.assert_array_equal(seen[seen[:, 0].argsort()], due[due[:, 0].argsort()])
    if "min_recall" in again.asked:
        sign = 1 if again.asked.get("positive", 1) else -1
        scores = [sign * Witness(shift).decision_function(rows.X[counted]) for shift in shifts]
        return again_threshold(again, counted, scores, 2**-20)
    wrongs = [guess(rows.X[counted], shift, len(c.classes)) != rows.y[counted] for shift in shifts]
    assert [step.errors for step in c.trace] == [wrong.sum() for wrong in wrongs]
    for step in c.trace:
        level = math.log(len(shifts) / again.delta)
        again.assert_bound(step.log_inv_delta, step.risk_bound, level, step.errors, len(counted))
    again.assert_counts(seen := again.seen(counted, wrongs[c.step]))
    return again.assert_guarantees(seen)


def again_tree(again):
    c, X, binned = again.c, again.rows.X, again.c.method == "binned"
    pilot = by_hand.pilot_of(len(again.units), again.seed) if binned else []
    counted, y = np.delete(again.units, pilot), again.rows.y
    truth = (y if c.positive is None else y == again.asked["positive"])[counted]
    reached, wrong = by_hand.rows_at_each_node(c.tree, X[counted]), np.zeros(len(counted), dtype=bool)
    for place, node in enumerate(c.tree):
        assert node.rows == len(reached[place])
        if hasattr(node, "outcome"):
            wrong[reached[place]] = truth[reached[place]] != node.outcome
            assert node.errors == wrong[reached[place]].sum()
    splits = [node for node in c.tree if hasattr(node, "threshold")]
    assert splits or again.asked.get("n_test", math.inf) < 100 or again.delta < 1e-9
    prices = {
        "classes": int(y.max()) + 1 if c.positive is None else 2,
        "columns": X.shape[1],
        "delta": again.delta,
    }
    if binned:
        cuts = [by_hand.cuts_of(column) for column in X[again.units[pilot]].T]
        sizes = [len(cuts[split.column][0]) * (1 + cuts[split.column][1]) for split in splits]
        assert all(s.threshold in cuts[s.column][0] and (s.missing_left or cuts[s.column][1]) for s in splits)
        prices["columns"] = sum(bool(thresholds) for thresholds, _ in cuts)
        assert (c.cut_counts.columns, list(c.cut_counts.cuts)) == (prices["columns"], sizes)
        assert again.ghosts(0) is None
        level = binned_level(cuts=sizes, **prices)
    else:
        level = continuous_level(
            node_rows=[split.rows for split in splits], n_test=again.ghosts(len(counted)), **prices
        )
    again.assert_bound(c.trace[c.step].log_inv_delta, c.risk_bound, level, wrong.sum(), len(counted))
    again.assert_counts(seen := again.seen(counted, wrong))
    again.assert_guarantees(seen)


def again_perceptron(again):
    c, asked, units = again.c, again.asked, again.units
    pilot = by_hand.pilot_of(len(units), again.seed) if asked.get("scale", True) else np.empty(0, dtype=int)
    signs, places = (
        np.where(again.rows.y[units] == asked.get("positive", 1), 1, -1),
        np.delete(np.arange(len(units)), pilot),
    )
    run = {
        "seed": again.seed,
        "restart": c.restart,
        "steps": len(c.trace) - 1,
        "bias": asked.get("bias", True),
    }
    iterates, fill = by_hand.perceptron(again.rows.X[units], signs, pilot, **run)
    n, restarts, uniforms = len(places), asked.get("restarts", 1), by_hand.uniforms(again.seed, c.restart)
    n_test, t = again.ghosts(n), asked.get("step_weights", lambda j: Fraction(1, (j + 1) * (j + 2)))
    assert c.restart < c.restarts == restarts
    spent = math.log(restarts * (2 if n_test else 1) / again.delta)
    for j, (step, (_, _, wrong, untouched)) in enumerate(zip(c.trace, iterates, strict=True)):
        m = wrong[places].sum()
        assert step.errors == m
        counts = (m, n) if n_test else (wrong[untouched].sum(), untouched.sum())
        assert n_test or (step.untouched_errors, step.untouched_rows) == counts
        if spent == math.inf:
            assert step.risk_bound == 1
            continue
        again.assert_bound(step.log_inv_delta, step.risk_bound, spent - math.log(t(j)), *map(int, counts))
        if n_test and step.rank is None:
            spent = math.inf
        elif n_test:
            assert step.alternatives_bound > m + n_test * step.risk_bound - (
                2 if c.method == "exact" else 1 + 1e-6
            )
            quantile = by_hand.exact_rank if c.method == "exact" else geometric_quantile
            assert step.rank == quantile(
                errors=step.errors, alternatives=step.alternatives_bound, uniform=next(uniforms)
            )
            spent += math.log(1 + n_test / n) + (step.rank - 1) * math.log(1 + n / n_test)
    weights, intercept, wrong, untouched = iterates[c.step]
    assert [*c.weights, c.intercept, *c.fill] == pytest.approx(
        [*weights, intercept, *(fill * (weights != 0))]
    )
    again.assert_counts(again.seen(units[places], wrong[places]))
    bounded = places if n_test else np.flatnonzero(untouched)
    again.assert_guarantees(again.seen(units[bounded], wrong[bounded]))


AGAIN = {
    "perceptron": again_perceptron,
    "tree": again_tree,
    "boosting": again_boosting,
    "predictions": again_predictions,
    "scores": again_scores,
    "candidates": again_candidates,
}


def assert_found_again(run, *arguments):
    assert run.kind.name in AGAIN, f"no check finds the counts of the kind {run.kind.name!r} again"
    AGAIN[run.kind.name](again := Again(run, *arguments))
    again.assert_gates()


@checks("stored_counts", EXAMPLES)
@checks("who_sees_what", EXAMPLES)
@over(RUNS)
def test_with_every_option(run):
    assert_found_again(run, rows_of(700))


def with_defaults_for(run, *names):
    return replace(run, options={name: value for name, value in run.options.items() if name not in names})


@checks("stored_counts", EXAMPLES)
@checks("who_sees_what", EXAMPLES)
@over(
    [
        *WITH_DEFAULTS,
        *WITH_ALL_OPTIONS,
        *(run for run in WITH_ALL_GUARANTEES if run.kind.takes == "predictions"),
    ]
)
def test_on_140_000_rows(run):
    assert_found_again(with_defaults_for(run, "n_test", "pub", "restarts"), rows_of(140_000))


@checks("stored_counts", EXAMPLES)
@over(
    [run for run in WITH_ALL_OPTIONS if run.via == "function" and run.method.name not in ("paper", "exact")]
)
@pytest.mark.filterwarnings("ignore:None of the .* rows drawn for fitting")
def test_with_1000_classes(run):
    needs_two = run.kind.name in ("perceptron", "scores", "boosting")
    assert_found_again(
        with_defaults_for(run, "pub", "groups", "n_test", *["positive"] * (not needs_two)),
        rows_of(20_000, 1000),
    )


@checks("stored_counts", EXAMPLES)
@over([run for run in WITH_ALL_OPTIONS if run.kind.takes == "estimators"])
def test_with_130_candidates(run):
    assert_found_again(run, rows_of(700), np.linspace(-1, 1, 130).tolist())
