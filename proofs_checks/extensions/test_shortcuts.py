"""Each tempting shortcut fails on a problem where the production code holds. docs/proofs/extensions.md lists them.

δ is 0.05. If a method keeps that level, it exceeds `allowed` with probability below 10⁻³. So a count above it
is evidence against the shortcut, and a sound program is unlikely to be blamed. The seeds are fixed.
"""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import scipy.stats

import microchoice as mc
from microchoice.core.lift import GhostSampling
from microchoice.core.ranks import EXACT, exact_rank
from microchoice_theory.extensions.exact import exact_tail
from microchoice_theory.extensions.hypergeometric import largest_count
from microchoice_theory.worlds.coupling import coupled_uniform
from proofs_checks.support.accounting import precedence_trace, untouched_trace
from proofs_checks.support.marks import EXAMPLES, SIMULATED, checks

DELTA = 0.05
PLAIN = {"bias": False, "scale": False, "positive": 1}
HYPERGEOMETRIC = mc.get_pub("hypergeometric")


def assert_only_the_shortcut_fails(*, shortcut, production):
    """Each argument says, for each trial, whether the bound was below the true risk."""
    print(f"shortcut {sum(shortcut)}, production {sum(production)}, of {len(shortcut)}")
    allowed = scipy.stats.binom.isf(1e-3, len(shortcut), DELTA)
    assert len(shortcut) == len(production)
    assert sum(production) <= allowed < sum(shortcut)


def unit_vectors(axes, width):
    """Rows whose y·x are these unit vectors. An update gets its own axis right, and no other."""
    y = np.resize([1, -1], len(axes))
    return np.eye(width)[axes] * y[:, None], y


def exact_trace(errors, uniform, **sizes):
    options = {"delta": DELTA, "pub": HYPERGEOMETRIC, "uniforms": iter([uniform]), "exact": True}
    return precedence_trace(errors, **sizes, **options, held_open=True)


@checks("shortcut_lift", EXAMPLES)
def test_dropping_one_over_the_ghost_size(monkeypatch):
    """n = 300 and n′ = 1; y·x is −1 with probability 1/3000, and else 1. On a clean sample, m_1 = 0."""
    risk, sizes = Fraction(1, 3000), {"n": 300, "n_test": 1}
    least_uniform_of_rank_one = exact_tail(300, 301, 1)
    assert {exact_trace([300, m], Fraction(1), **sizes)[1].risk_bound for m in range(301)} == {1}

    monkeypatch.setattr(GhostSampling, "lift", lambda self, rate_bound: float(min(1, rate_bound)))
    first, second = exact_trace([300, 0], least_uniform_of_rank_one, **sizes)
    assert (first.alternatives_bound, first.rank) == (301, 1)
    assert second.risk_bound < risk
    assert (1 - risk) ** 300 * (1 - least_uniform_of_rank_one) > 0.9


@checks("shortcut_floats", EXAMPLES)
def test_flooring_in_floats():
    short = []
    for (n, n_test), m in product([(100, 100), (100, 300), (300, 70)], range(1, 101)):
        first, _ = exact_trace([m, 0], Fraction(1), n=n, n_test=n_test)
        arguments = {"errors": m, "n": n, "n_test": n_test, "log_inv_delta": first.log_inv_delta}
        K = largest_count(**arguments)
        assert first.alternatives_bound == K
        in_floats = math.floor(m + n_test * (m / n + HYPERGEOMETRIC.gap(**arguments)))
        if in_floats < K:
            short.append((m, n, n_test, K))
            last = K - m + 1
            uniform = coupled_uniform(errors=m, alternatives=K, rank=last, spare=Fraction(1, 2))
            assert exact_rank(errors=m, alternatives=in_floats, uniform=uniform) < last
            assert exact_rank(errors=m, alternatives=K, uniform=uniform) == last
    print(f"{len(short)} of 300 cases are short; (m, n, n′, K) = {short}")
    assert (15, 100, 300) in [case[:3] for case in short]


@checks("shortcut_probes", SIMULATED)
def test_marking_only_the_accepted_probes():
    """y·x is uniform on 200 unit vectors, and n = 200. No row is accepted twice, and c_j has risk 1 − j/200."""
    shortcut, production = [], []
    for seed in range(8):
        X, y = unit_vectors(np.random.default_rng(seed).integers(200, size=200), 200)
        options = {"method": "untouched", "pub": "hoeffding", "keep": "last", "seed": seed}
        trace = mc.certify_perceptron(X, y, **options, **PLAIN).trace
        counts = [(step.errors, 200 - j, step.errors) for j, step in enumerate(trace)]
        unmarked = untouched_trace(counts, delta=DELTA, pub=mc.get_pub("hoeffding"))
        for failures, steps in ((shortcut, unmarked), (production, trace)):
            failures.append(any(step.risk_bound < 1 - Fraction(j, 200) for j, step in enumerate(steps)))
    assert_only_the_shortcut_fails(shortcut=shortcut, production=production)


@checks("shortcut_seeds", SIMULATED)
@checks("restarts", SIMULATED)
def test_the_best_of_many_seeds_unpaid():
    """The labels are coin flips, so every risk is 1/2. A run is one update, which gets all of its δ."""
    options = {"method": "untouched", "max_steps": 1, "step_weights": lambda j: int(j == 1), **PLAIN}
    shortcut, production = [], []
    for trial in range(8):
        random = np.random.default_rng(trial)
        X, y = random.normal(size=(100, 60)), random.integers(2, size=100)
        runs = (mc.certify_perceptron(X, y, seed=30 * trial + i, **options) for i in range(30))
        shortcut.append(any(run.risk_bound < 0.5 for run in runs))
        production.append(mc.certify_perceptron(X, y, seed=trial, restarts=30, **options).risk_bound < 0.5)
    assert_only_the_shortcut_fails(shortcut=shortcut, production=production)


@checks("shortcut_scaling", SIMULATED)
@pytest.mark.parametrize("method", ["exact", "untouched"])
def test_scaling_from_the_counted_rows(method):
    """Each of 200 rows has a one-hot level of its own, and a new row has none of them. P(y = 1) is 0.7."""

    def fails(X, y, new_row, **options):
        certificate = mc.certify_perceptron(X, y, method=method, max_steps=1, **options)
        return certificate.risk_bound < (0.3 if certificate.predict(new_row)[0] else 0.7)

    X, new_row = np.eye(200), np.zeros((1, 200))
    scaled, scaled_row = ((rows - X.mean(axis=0)) / X.std(axis=0) for rows in (X, new_row))
    shortcut, production = [], []
    for seed in range(40):
        y = np.random.default_rng(seed).random(200) < 0.7
        shortcut.append(fails(scaled, y, scaled_row, scale=False, seed=seed))
        production.append(fails(X, y, new_row, seed=seed))
    assert_only_the_shortcut_fails(shortcut=shortcut, production=production)


@checks("shortcut_split", SIMULATED)
def test_an_order_of_precedence_that_puts_training_rows_first(monkeypatch):
    """Then every rank is 1, and q still sums to less than 1. Each row has its own axis, so every risk is 1."""

    def failures():
        data = unit_vectors(np.arange(60), 60)
        return [
            mc.certify_perceptron(*data, method="exact", seed=seed, **PLAIN).risk_bound < 1
            for seed in range(8)
        ]

    production = failures()
    monkeypatch.setitem(vars(EXACT), "draw", lambda **_: 1)
    assert_only_the_shortcut_fails(shortcut=failures(), production=production)
