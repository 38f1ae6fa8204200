"""Every stored count, share and bound is found again by hand, on rows that the seed alone picks."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom, hypergeom

from microchoice_theory.extensions.trees import binned_level, continuous_level
from microchoice_theory.paper.s6_precedence import geometric_quantile
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.marks import EXAMPLES, checks
from proofs_checks.whole_path import by_hand
from proofs_checks.whole_path.runs import (
    RUNS,
    SEED,
    SHIFTS,
    WITH_ALL_OPTIONS,
    WITH_DEFAULTS,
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
        self.asked = {"delta": 0.05, "seed": SEED, "pub": run.method.default_pub} | run.options
        self.delta = Fraction(self.asked["delta"]) / (1 + bool(self.asked.get("per_class")))
        grouped, self.seed = self.asked.get("groups"), self.asked["seed"]
        self.units = by_hand.one_row_of_each(rows.groups, self.seed) if grouped else np.arange(len(rows.y))
        assert (self.c.delta, self.c.pub, self.c.method) == (
            self.asked["delta"],
            self.asked["pub"],
            run.method.name,
        )
        assert (self.c.rows, self.c.groups and self.c.groups.count) == (
            len(rows.y),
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
        pub, n_test, level = self.c.pub, self.c.n_test, float(level)
        if pub == "binomial":
            assert bound == 1 if errors == n else bound > 0
            assert bound > 1 - 1e-9 or binom.logcdf(errors, n, bound) == pytest.approx(-level, rel=1e-7)
        elif pub == "hypergeometric":
            left_out = errors + round(bound * n_test)
            assert bound == 1 or hypergeom.logcdf(errors, n + n_test, left_out, n) <= -level
            assert bound == 1 or hypergeom.logcdf(errors, n + n_test, left_out - 1, n) > -level
        else:
            gap = PUB_DEFINITIONS[pub].gap(errors=errors, n=n, n_test=n_test, log_inv_delta=level)
            assert bound == pytest.approx(
                min(1, errors / n + float(gap) + (1 / n_test if n_test else 0)), rel=1e-12
            )

    def assert_guarantees(self, counted, wrong, bounded):
        """``wrong`` is for the rows ``counted``, and ``bounded`` says which of those the bounds rest on."""
        c, labels, kept = self.c, self.rows.y[counted], self.c.trace[self.c.step]
        classes = range(self.rows.y.max() + 1)

        def tally(mask):
            return [
                np.bincount(labels[part], minlength=len(classes)).tolist() for part in (mask, mask & wrong)
            ]

        assert (c.n, c.train_errors, c.classes) == (len(counted), wrong.sum(), tuple(classes))
        assert [[each.rows for each in c.class_counts], [each.errors for each in c.class_counts]] == tally(
            labels >= 0
        )
        error, *others = c.guarantees
        assert (error.quantity, error.rows, error.errors) == ("error", bounded.sum(), wrong[bounded].sum())
        assert (error.bound, error.log_inv_delta) == (c.risk_bound, kept.log_inv_delta)
        assert error.bound == kept.risk_bound
        assert sum(Fraction(each.delta) for each in c.guarantees) <= c.delta
        assert error.delta == pytest.approx(self.delta)
        assert c.class_bounds == (tuple(each.bound for each in others) or None)
        assert len(others) == len(classes) * bool(self.asked.get("per_class"))
        for each, label, rows, errors in zip(others, classes, *tally(bounded), strict=False):
            assert (each.quantity, each.given, each.rows, each.errors) == ("miss", label, rows, errors)
            assert each.delta == pytest.approx(self.delta / len(classes))
            if rows:
                self.assert_bound(
                    each.log_inv_delta, each.bound, kept.log_inv_delta + math.log(len(classes)), errors, rows
                )
            assert rows or each.bound == 1

    def assert_predicts(self, counted, wrong):
        """A tie is counted as an error, and may be predicted rightly."""
        said, y, positive = self.model.predict(self.rows.X[counted]), self.rows.y[counted], self.c.positive
        errs = said != y if positive is None else (said == positive) != (y == positive)
        assert (errs <= wrong).all()


def again_fixed(again):
    c, rows, counted = again.c, again.rows, again.units
    shifts = again.shifts if again.run.kind.takes == "estimators" else [0]
    if again.run.kind.takes == "estimators":
        fitting, others = by_hand.split_of(len(counted), again.seed, again.asked.get("fit_fraction", 0.5))
        fitting, counted = counted[fitting], counted[others]
        if again.asked.get("groups"):
            fitting = np.flatnonzero(np.isin(rows.groups, rows.groups[fitting]))
            assert not np.isin(rows.groups[counted], rows.groups[fitting]).any()
        kept = again.model.estimator_
        [(X, y)] = kept.seen_
        assert (type(kept), kept.shift, c.fitted_rows) == (Witness, shifts[c.step], len(fitting))
        seen, due = np.c_[X, y], np.c_[rows.X, rows.y][fitting]
        np.testing.assert_array_equal(seen[seen[:, 0].argsort()], due[due[:, 0].argsort()])
    wrongs = [guess(rows.X[counted], shift, len(c.classes)) != rows.y[counted] for shift in shifts]
    assert [step.errors for step in c.trace] == [wrong.sum() for wrong in wrongs]
    for step in c.trace:
        again.assert_bound(
            step.log_inv_delta,
            step.risk_bound,
            math.log(len(shifts) / again.delta),
            step.errors,
            len(counted),
        )
    return counted, wrongs[c.step], np.ones(len(counted), dtype=bool)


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
    assert splits
    prices = {
        "classes": int(y.max()) + 1 if c.positive is None else 2,
        "columns": X.shape[1],
        "delta": again.delta,
    }
    if binned:
        cuts = [by_hand.cuts_of(column) for column in X[again.units[pilot]].T]
        sizes = [len(cuts[split.column][0]) * (1 + cuts[split.column][1]) for split in splits]
        assert all(s.threshold in cuts[s.column][0] and (s.missing_left or cuts[s.column][1]) for s in splits)
        assert (c.cut_counts.columns, list(c.cut_counts.cuts), again.ghosts(0)) == (X.shape[1], sizes, None)
        level = binned_level(cuts=sizes, **prices)
    else:
        level = continuous_level(
            node_rows=[split.rows for split in splits], n_test=again.ghosts(len(counted)), **prices
        )
    again.assert_bound(c.trace[c.step].log_inv_delta, c.risk_bound, level, wrong.sum(), len(counted))
    return counted, wrong, np.ones(len(counted), dtype=bool)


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
    return units[places], wrong[places], untouched[places] | bool(n_test)


AGAIN = {"perceptron": again_perceptron, "tree": again_tree, "fixed": again_fixed}


def assert_found_again(*arguments):
    again = Again(*arguments)
    assert again.c.model in AGAIN, f"no check finds the counts of a {again.c.model} again"
    counted, wrong, bounded = AGAIN[again.c.model](again)
    again.assert_guarantees(counted, wrong, bounded)
    again.assert_predicts(counted, wrong)


@checks("stored_counts", EXAMPLES)
@checks("who_sees_what", EXAMPLES)
@over(RUNS)
def test_with_every_option(run):
    assert_found_again(run, rows_of(700))


def with_defaults_for(run, *names):
    return replace(run, options={name: value for name, value in run.options.items() if name not in names})


@checks("stored_counts", EXAMPLES)
@checks("who_sees_what", EXAMPLES)
@over([*WITH_DEFAULTS, *WITH_ALL_OPTIONS])
def test_on_140_000_rows(run):
    assert_found_again(with_defaults_for(run, "n_test", "pub", "restarts"), rows_of(140_000))


@checks("stored_counts", EXAMPLES)
@over(
    [run for run in WITH_ALL_OPTIONS if run.via == "function" and run.method.name not in ("paper", "exact")]
)
def test_with_1000_classes(run):
    needs_two = run.kind.name == "perceptron"
    assert_found_again(
        with_defaults_for(run, "pub", "groups", "n_test", *["positive"] * (not needs_two)),
        rows_of(40_000, 1000),
    )


@checks("stored_counts", EXAMPLES)
@over([run for run in WITH_ALL_OPTIONS if run.kind.takes == "estimators"])
def test_with_130_candidates(run):
    assert_found_again(run, rows_of(700), np.linspace(-1, 1, 130).tolist())
