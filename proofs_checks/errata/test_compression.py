"""§8 calls the bound tighter than others. Here it is set beside sample compression."""

import math
from functools import cache

import numpy as np
import pytest
from scipy.stats import binom

from microchoice import certify_perceptron
from microchoice.core.paths import output
from microchoice_theory.errata.compression import compression_bound
from proofs_checks.errata.runs import trace_of
from proofs_checks.support.marks import EXAMPLES, SIMULATED, checks


@checks("erratum_tighter", EXAMPLES)
@pytest.mark.parametrize(("n", "steps", "used", "errors"), [(1000, 30, 25, 0), (10**6, 10, 10, 300_000)])
def test_the_compression_bound_inverts_the_binomial_tail(n, steps, used, errors):
    bound = float(compression_bound(n=n, steps=steps, used=used, errors=errors, delta=0.05))
    level = 0.05 / ((steps + 1) * (steps + 2)) / math.comb(n + steps - 1, steps)
    assert binom.cdf(errors, n - used, bound) / level == pytest.approx(1, rel=1e-7)


@cache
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
    best = output(trace, "best").step
    for j in (best, len(trace) - 1):
        rival = compression_bound(n=10**5, steps=j, used=1, errors=max(0, trace[j].errors - j), delta=0.05)
        assert trace[best].risk_bound < rival


def capped_run(n):
    """Both gaps after ten steps at 30% training error, with median ranks and the rival at its best."""
    m = 3 * n // 10
    rival = compression_bound(n=n, steps=10, used=10, errors=m - 10, delta=0.05)
    return trace_of([m] * 11, n=n)[-1].risk_bound - 0.3, float(rival) - 0.3


@checks("erratum_tighter", EXAMPLES)
def test_microchoice_pulls_ahead_under_a_step_cap():
    ratios = [ours / rival for ours, rival in map(capped_run, (10**4, 10**5, 10**6, 10**7))]
    assert 1 > ratios[0] > ratios[1] > ratios[2] > ratios[3]
