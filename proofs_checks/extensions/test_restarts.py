"""Restarts are paid for, and what is called free changes neither the path nor its bounds."""

from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
import sympy

import microchoice as mc
from microchoice_theory.extensions.untouched import SHARES, untouched_bound
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.twins import TWINS
from proofs_checks.support.data_sets import clouds, lattice
from proofs_checks.support.marks import CROSS_CHECKED, PROPERTY_TESTED, STEP_PROVED, checks
from proofs_checks.support.naive_perceptron import naive_run, naive_visits

every_method = pytest.mark.parametrize("method", ["paper", "exact", "untouched"])


def naive_lines(X, y, method, *, seed, restart, delta):
    """The bound, errors and classifier of each of the first five iterates of one run."""
    data, run = (X.tolist(), y.tolist()), {"seed": seed, "restart": restart}
    if method != "untouched":
        pub = TWINS["gat-wor" if method == "paper" else "hypergeometric"]
        one = naive_run(*data, **run, method=method, pub=pub, delta=delta, max_steps=4)
        return list(zip([step.risk_bound for step in one.steps], one.errors, one.classifiers, strict=True))
    lines = []
    for j, visit in enumerate(islice(naive_visits(*data, **run), 5)):
        errors, rows, wrong = visit.counts
        _, bound = untouched_bound(
            rows=rows, errors=wrong, t=step_weight(j), delta=delta, pub=TWINS["binomial"]
        )
        lines.append((bound, errors, visit.classifier))
    return lines


@checks("restarts", STEP_PROVED)
def test_the_shares_of_the_runs_sum_to_delta():
    assert sympy.simplify(SHARES.lhs.doit() - SHARES.rhs) == 0


@checks("restarts", CROSS_CHECKED)
@every_method
def test_the_best_of_distinct_runs_is_kept_and_each_pays_its_share(method):
    X, y = clouds(150)
    winners = set()
    for seed in range(3):
        certificate = mc.certify_perceptron(X, y, method=method, restarts=3, max_steps=4, seed=seed)
        runs = [naive_lines(X, y, method, seed=seed, restart=i, delta=Fraction(0.05) / 3) for i in range(3)]
        assert len({str(run[-1][-1]) for run in runs}) == 3
        bound, errors, restart, step = min(
            (*line[:2], i, j) for i, run in enumerate(runs) for j, line in enumerate(run)
        )
        assert (certificate.restart, certificate.step, certificate.train_errors) == (restart, step, errors)
        assert bound <= certificate.risk_bound <= bound * (1 + 1e-9) < 1
        weights, intercept = runs[restart][step][-1]
        assert [*certificate.weights, certificate.intercept] == pytest.approx([*weights, intercept], rel=1e-9)
        winners.add(restart)
    assert len(winners) > 1


def bounds(certificate):
    return [(step.errors, step.log_inv_delta, step.risk_bound) for step in certificate.trace]


@checks("free_choice", PROPERTY_TESTED)
@every_method
def test_stopping_and_keeping_only_choose_among_the_same_bounds(method):
    def run(**options):
        return mc.certify_perceptron(*clouds(400), method=method, seed=2, **options)

    whole = bounds(run(max_steps=12, keep="last"))
    assert bounds(run(max_steps=5, keep="last")) == whole[:6]
    best = run(max_steps=12)
    assert bounds(best) == whole
    assert best.risk_bound == min(bound for *_, bound in whole) < whole[-1][-1]


@checks("free_coding", PROPERTY_TESTED)
@every_method
def test_the_bias_is_a_constant_column(method):
    X, y = lattice(200)
    options = {"method": method, "scale": False, "keep": "last", "max_steps": 9, "seed": 0}
    biased = mc.certify_perceptron(X, y, **options)
    widened = mc.certify_perceptron(np.column_stack([X, np.ones(200)]), y, bias=False, **options)
    assert bounds(biased) == bounds(widened)
    assert (*biased.weights, biased.intercept) == widened.weights


@checks("free_coding", PROPERTY_TESTED)
@every_method
@pytest.mark.parametrize("scale", [True, False])
def test_levels_from_all_rows_give_the_path_of_a_list_fixed_beforehand(method, scale):
    pandas = pytest.importorskip("pandas")
    random = np.random.default_rng(0)
    codes = random.geometric(0.15, size=300).clip(max=59)
    y = (codes % 2 == 0) ^ (random.random(300) < 0.1)
    options = {"method": method, "scale": scale, "keep": "last", "max_steps": 15, "seed": 0}
    read = mc.certify_perceptron(pandas.DataFrame({"word": [f"w{code:02}" for code in codes]}), y, **options)
    fixed = mc.certify_perceptron(np.eye(60)[codes], y, **options)

    weights = np.zeros(60)
    weights[np.unique(codes)] = read.weights
    assert len(read.weights) < 40
    assert bounds(read) == bounds(fixed)
    assert (*weights, read.intercept) == (*fixed.weights, fixed.intercept)
