"""Errata that show when the procedure of §6.4 is run, or set beside a rival."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom

from microchoice import certify_perceptron, get_pub
from microchoice.accounting.keeping import kept_step
from microchoice.accounting.precedence import precedence_trace
from microchoice.framework.algorithms import MistakeDrivenAlgorithm
from microchoice.framework.bounds import certify_mistake_driven
from microchoice_theory.errata.printed import compression_bound
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s4_pubs import G_WOR
from microchoice_theory.paper.s5_lift import RISK_BOUND
from microchoice_theory.paper.s6_precedence import GEOMETRIC_MASS, geometric_quantile
from microchoice_theory.paper.s6_procedure import ALTERNATIVES_BOUND
from microchoice_theory.precision import MP
from proofs_checks.support.marks import CROSS_CHECKED, SIMULATED, checks
from proofs_checks.support.pubs import assert_rounded_up

HALF = Fraction(1, 2)
SIZES = {"n": 1000, "n_test": 1000}


def trace_of(errors, uniform=HALF, *, n=1000, **options):
    uniforms, pub = itertools.repeat(uniform), get_pub("gat-wor")
    return list(precedence_trace(errors, n=n, n_test=n, delta=0.05, pub=pub, uniforms=uniforms, **options))


def first_bound(errors):
    """The paper's risk bound for c_0, at δ_o = 0.05."""
    gap = G_WOR(errors=errors, **SIZES, log_inv_delta=MP.log(4 / MP.mpf(0.05)))
    return RISK_BOUND(errors=errors, **SIZES, gap=gap)


class EarlyStopper(MistakeDrivenAlgorithm):
    """A perceptron on the real line with sign(0) = +1, which stops at 5% training error."""

    initial = 0

    def predict(self, state, X):
        return np.where(state * X >= 0, 1, -1)

    def update(self, state, x, label):
        return state + label * x

    def stop(self, step, state, X, y):
        return np.mean(self.predict(state, X) != y) <= 0.05


@checks("erratum_order", CROSS_CHECKED)
def test_the_weights_after_the_last_update_are_not_the_certified_ones():
    """The rows are in the population's own proportions, so an error rate on them is a true risk."""
    X, y = np.array([1] * 990 + [1000] * 10), np.array([1] * 990 + [-1] * 10)
    learner = EarlyStopper()
    run = certify_mistake_driven(learner, X, y, keep="last", seed=0)
    assert_rounded_up(run.risk_bound, first_bound(10))
    assert round(run.risk_bound, 3) == 0.029

    updated = learner.update(learner.initial, X[-1], y[-1])
    assert np.mean(learner.predict(updated, X) != y) == 0.99
    assert np.mean(learner.predict(run.state, X) != y) == 0.01


@checks("erratum_order", CROSS_CHECKED)
def test_nothing_is_drawn_when_no_errors_remain():
    assert all(GEOMETRIC_MASS.exactly(errors=0, alternatives=9, rank=rank) == 0 for rank in range(1, 20))
    (step,) = precedence_trace([0], **SIZES, delta=0.05, pub=get_pub("gat-wor"), uniforms=iter([]))
    assert step.rank is None
    assert_rounded_up(step.risk_bound, first_bound(0))


@checks("erratum_ties", CROSS_CHECKED)
def test_the_zero_vector_is_flawless_only_if_ties_are_forgiven():
    """The labels are independent of the one feature, so no classifier has a risk below 1/2."""
    X, y = np.ones((1000, 1)), np.array([1, -1] * 500)
    strict_errors = int(np.sum(y * (X @ np.zeros(1)) < 0))
    assert round(float(first_bound(strict_errors)), 5) == 0.00976

    start = certify_perceptron(X, y, max_steps=0, scale=False, seed=0)
    assert (start.weights, start.train_errors, start.risk_bound) == ((0,), 1000, 1)
    assert certify_perceptron(X, y, max_steps=20, scale=False, seed=0).risk_bound >= 0.5


def steps_until_delta_underflows():
    """§6.4 to the letter, in float64, with one error at every step and the median rank."""
    delta = 0.05 / 4
    for j in itertools.count():
        if delta == 0:
            return j
        gap = G_WOR(errors=1, **SIZES, log_inv_delta=-math.log(delta))
        alternatives = ALTERNATIVES_BOUND(errors=1, **SIZES, gap=gap)
        rank = geometric_quantile(errors=1, alternatives=alternatives, uniform=HALF)
        delta *= float(step_weight(j + 1) / step_weight(j)) * 0.5**rank
    raise AssertionError


@checks("erratum_underflow", CROSS_CHECKED)
def test_delta_underflows_but_the_ledger_closes_and_the_best_bound_survives():
    assert steps_until_delta_underflows() == 7
    unclosed = trace_of([1] * 40, close_early=False)
    assert unclosed[6].log_inv_delta < 745 < unclosed[7].log_inv_delta
    assert unclosed[10].alternatives_bound > 2000
    assert unclosed[39].log_inv_delta / unclosed[38].log_inv_delta == pytest.approx(1 + 2 * math.log(2) ** 2)

    trace = trace_of([1] * 2000)
    assert all(step.risk_bound == 1 and step.log_inv_delta is None for step in trace[10:])
    assert_rounded_up(trace[kept_step(trace, "best")].risk_bound, first_bound(1))


@checks("erratum_tighter", CROSS_CHECKED)
@pytest.mark.parametrize(("n", "steps", "used", "errors"), [(1000, 30, 25, 0), (10**6, 10, 10, 300_000)])
def test_the_compression_bound_inverts_the_binomial_tail(n, steps, used, errors):
    bound = float(compression_bound(n=n, steps=steps, used=used, errors=errors, delta=0.05))
    level = 0.05 / ((steps + 1) * (steps + 2)) / math.comb(n + steps - 1, steps)
    assert binom.cdf(errors, n - used, bound) / level == pytest.approx(1, rel=1e-7)


def separable_trace(n):
    """A run to convergence on points uniform in [−1, 1]²⁰, each moved 0.1 away from the plane x_1 = 0."""
    X = np.random.default_rng(n).uniform(-1, 1, size=(n, 20))
    y = np.where(X[:, 0] > 0, 1, -1)
    X[:, 0] += 0.1 * y
    trace = certify_perceptron(X, y, keep="last", bias=False, scale=False, seed=0).trace
    assert trace[-1].errors == 0
    return trace


@checks("erratum_tighter", SIMULATED)
@pytest.mark.parametrize("n", [10**3, 10**4, 10**5])
def test_compression_wins_for_the_converged_classifier(n):
    """One run for each n. The rival is at its worst, with no row used twice."""
    trace = separable_trace(n)
    steps = len(trace) - 1
    rival = compression_bound(n=n, steps=steps, used=steps, errors=0, delta=0.05)
    assert rival < trace[-1].risk_bound


@checks("erratum_tighter", SIMULATED)
def test_an_earlier_iterate_of_the_same_run_can_beat_compression():
    """The rival is at its best: it is forgiven one error for each step, and loses only one row."""
    trace = separable_trace(10**5)
    best = kept_step(trace, "best")
    for j in (best, len(trace) - 1):
        rival = compression_bound(n=10**5, steps=j, used=1, errors=max(0, trace[j].errors - j), delta=0.05)
        assert trace[best].risk_bound < rival


def capped_run(n):
    """Both gaps after ten steps at 30% training error, with median ranks and the rival at its best."""
    m = 3 * n // 10
    rival = compression_bound(n=n, steps=10, used=10, errors=m - 10, delta=0.05)
    return trace_of([m] * 11, n=n)[-1].risk_bound - 0.3, float(rival) - 0.3


@checks("erratum_tighter", CROSS_CHECKED)
def test_microchoice_pulls_ahead_under_a_step_cap():
    ratios = [ours / rival for ours, rival in map(capped_run, (10**4, 10**5, 10**6, 10**7))]
    assert 1 > ratios[0] > ratios[1] > ratios[2] > ratios[3]
