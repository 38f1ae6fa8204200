"""The rivals' bounds, against naive versions and published values."""

import itertools
import math
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
import scipy.sparse
from scipy.optimize import brentq
from scipy.special import comb, logsumexp
from scipy.stats import beta

import microchoice as mc
from microchoice.comparison.rivals import campi_garatti_bound, floyd_warmuth_bound, margin_bound, vapnik_bound
from microchoice.core.draws import Draws
from microchoice.data.dataset import as_dataset
from microchoice.kinds.perceptron import path as path_module
from microchoice.kinds.perceptron.comparison import count_path, unit_margin
from microchoice.kinds.perceptron.path import PerceptronPath
from tests.samples import two_clouds

pytestmark = pytest.mark.usefixtures("no_boosting")
X, y = two_clouds(rows=300, distance=3.5)
STEPS = 25


def t(j):
    return 1 / ((j + 1) * (j + 2))


def inverse_binomial(n, errors, delta):
    return 1.0 if errors == n else beta.isf(delta, errors + 1, n - errors)


def psi(n, k, delta, epsilon):
    terms = (Fraction(math.comb(i, k), math.comb(n, k)) / (1 - epsilon) ** (n - i) for i in range(k, n))
    return delta / n * sum(terms)


def naive_campi_garatti(n, k, delta):
    if k == n:
        return 1.0
    i = np.arange(k, n)
    log_ratios = np.log(comb(i, k) / comb(n, k))
    return brentq(
        lambda e: math.log(delta / n) + logsumexp(log_ratios - (n - i) * np.log1p(-e)), 0, 1 - 1e-12
    )


def naive_vapnik(m, n, h, delta):
    E = (math.log(4 * sum(math.comb(2 * n, i) for i in range(h + 1))) - math.log(delta)) / n
    return min(1, m / n + 2 * E * (1 + math.sqrt(1 + m / n / E)))


def naive_margin(n, gamma, delta):
    k = math.floor(577 / gamma**2)
    return 2 / n * (k * math.log2(8 * math.e * n / k) * math.log2(32 * n) + math.log2(8 * n / delta))


def new_path(X, y, draws, max_steps=STEPS, bias=True):
    return PerceptronPath(as_dataset(X, y), 1, draws, max_steps=max_steps, bias=bias, scale=True)


def wrong_rows(iterate, X, y):
    return set(np.flatnonzero((2 * y - 1) * (X @ iterate.weights + iterate.intercept) <= 0).tolist())


def naive_sets(X, y, draws):
    """n, and for each step: the rows used so far, and the counted rows that are wrong."""
    path = new_path(X, y, draws)
    steps = range(len(list(path.errors())))
    wrong = [wrong_rows(path.iterate(j), X, y) - set(path.pilot.tolist()) for j in steps]
    return path.n, [(set(path.updates[:j]), wrong[j]) for j in steps]


@pytest.mark.parametrize(("k", "expected"), [(50, 0.00740023), (550, 0.0628087)])
def test_campi_garatti_has_the_reference_values(k, expected):
    assert campi_garatti_bound(n=10_000, k=k, level=Fraction(0.05)) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("level", [Fraction(9, 10), Fraction(1, 20), Fraction(1, 10**5)])
@pytest.mark.parametrize(("n", "k"), [(1, 0), (2, 1), (9, 0), (9, 8), (40, 1), (40, 13)])
def test_campi_garatti_is_the_root_rounded_up(n, k, level):
    bound = Fraction(campi_garatti_bound(n=n, k=k, level=level))
    assert psi(n, k, level, bound) >= 1 > psi(n, k, level, bound * (1 - Fraction(1, 10**9)))


def test_campi_garatti_at_the_extremes():
    assert campi_garatti_bound(n=7, k=7, level=Fraction(1, 2)) == 1
    assert 0.1 < campi_garatti_bound(n=10**9, k=10**8, level=Fraction(1, 20)) < 0.1001
    assert 0.6 < campi_garatti_bound(n=1000, k=0, level=Fraction(1, 10**400)) < 0.61


@pytest.mark.parametrize(
    ("n", "j", "k", "e"), [(1, 0, 0, 0), (50, 0, 0, 50), (200, 6, 4, 9), (900, 12, 12, 0)]
)
def test_floyd_warmuth_pays_for_each_multiset(n, j, k, e):
    bound = floyd_warmuth_bound(n=n, steps=j, used=k, other_errors=e, level=Fraction(1, 50))
    assert bound == pytest.approx(inverse_binomial(n - k, e, 0.02 / math.comb(n + j - 1, j)), rel=1e-8)


def test_floyd_warmuth_is_vacuous_when_every_row_is_used():
    assert floyd_warmuth_bound(n=3, steps=5, used=3, other_errors=0, level=Fraction(1, 2)) == 1


@pytest.mark.parametrize(
    ("m", "n", "h"), [(0, 500, 1), (40, 2000, 5), (10**5, 10**6, 100), (0, 3, 4), (0, 3, 9)]
)
def test_vapnik_is_its_formula(m, n, h):
    assert vapnik_bound(errors=m, n=n, dimension=h, delta=0.05) == pytest.approx(naive_vapnik(m, n, h, 0.05))


def test_the_margin_bound_is_its_formula_until_that_turns_down():
    assert margin_bound(n=10**8, margin=0.3, delta=0.05) == pytest.approx(naive_margin(10**8, 0.3, 0.05))
    assert naive_margin(1000, 0.01, 0.05) < 0
    assert margin_bound(n=1000, margin=0.01, delta=0.05) == margin_bound(n=1000, margin=0, delta=0.05) == 1


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
def test_the_margin_is_the_least_cosine_rounded_down(form, bias):
    far, side = two_clouds(distance=12)
    far = (far - 3) * [1, 10, 100]
    path = new_path(form(far), side, Draws(0), bias=bias)
    *_, errors = path.errors()
    rows = np.column_stack([(far - path.scaling.centre) / path.scaling.spread, np.full(len(far), bias)])
    rows *= (2 * side - 1)[:, None]
    a = rows[path.updates].sum(axis=0)
    cosine = np.delete(rows @ a / np.linalg.norm(rows, axis=1) / np.linalg.norm(a), path.pilot).min()
    assert errors == 0
    assert cosine * (1 - 1e-9) < unit_margin(path, path.iterate(len(path.updates)), bias=bias) < cosine
    assert unit_margin(path, path.iterate(0), bias=bias) == 0


def test_the_margin_entry_gives_a_reason_a_vacuous_bound_or_a_number():
    overlapping = mc.compare(X, y, max_steps=STEPS, seed=0)["margin"]
    assert overlapping.risk_bound is None
    assert "needs 0 training errors" in overlapping.reason
    assert mc.compare(*two_clouds(distance=12), seed=0)["margin"].risk_bound == 1
    side = np.arange(500_000) % 2
    wide = mc.compare(2.0 * side[:, None] - 1, side, bias=False, scale=False, seed=0)["margin"]
    assert wide.risk_bound == pytest.approx(naive_margin(500_000, 1, 0.05))


def test_used_rows_are_counted_once_and_across_blocks(monkeypatch):
    monkeypatch.setattr(path_module, "_BLOCK_ITERATES", 4)
    few, noise = two_clouds(rows=30, distance=0.5)
    run = count_path(partial(new_path, few, noise), Draws(1))
    _, sets = naive_sets(few, noise, Draws(1))
    assert run.used[-1] < STEPS
    assert run.other_errors != run.errors
    assert run.used == [len(used) for used, _ in sets]
    assert run.other_errors == [len(wrong - used) for used, wrong in sets]


@pytest.mark.parametrize("options", [{}, {"keep": "last"}, {"restarts": 3}, {"bias": False, "scale": False}])
def test_our_entries_are_what_certify_gives(options):
    comparison = mc.compare(X, y, max_steps=STEPS, n_test=500, seed=2, **options)
    for method, n_test in [("paper", 500), ("exact", 500), ("untouched", None)]:
        c = mc.certify_perceptron(X, y, method=method, max_steps=STEPS, n_test=n_test, seed=2, **options)
        e = comparison[method]
        assert (e.risk_bound, e.step, e.train_errors, e.n) == (c.risk_bound, c.step, c.train_errors, c.n)


@pytest.mark.parametrize(("keep", "restarts"), [("best", 1), ("last", 1), ("best", 2), ("last", 2)])
def test_the_rivals_on_the_path_are_their_naive_versions(keep, restarts):
    lines = []
    for restart in range(restarts):
        n, sets = naive_sets(X, y, Draws(4, restart))
        gat_L, path_lines = math.log(2 / 0.1), []
        for j, (used, wrong) in enumerate(sets[: 7 if keep == "last" else None]):
            m, L = len(wrong), gat_L - math.log(t(j))
            rate = m / n + mc.get_pub("gat-wor").gap(errors=m, n=n, n_test=n, log_inv_delta=L)
            gat_L += math.log(m + n * rate)
            level = 0.1 * t(j) / math.comb(n + j - 1, j)
            own_level = 0.1 / restarts * (t(j) if keep == "best" else 1)
            path_lines.append(
                {
                    "gat-2001": rate + 1 / n,
                    "compression": inverse_binomial(n - len(used), len(wrong - used), level),
                    "campi-garatti": naive_campi_garatti(n, len(used | wrong), own_level),
                    "vc": naive_vapnik(m, n, 4, 0.1),
                }
            )
        lines += path_lines if keep == "best" else path_lines[-1:]
    steps = STEPS if keep == "best" else 6
    comparison = mc.compare(X, y, delta=0.1, max_steps=steps, keep=keep, restarts=restarts, seed=4)
    for name in lines[0]:
        assert comparison[name].risk_bound == pytest.approx(min(line[name] for line in lines), rel=1e-7), name
        assert comparison[name].risk_bound < 1


@pytest.mark.parametrize("keep", ["best", "last"])
def test_the_holdout_trains_on_four_fifths_and_tests_on_the_rest(keep):
    held = Draws(3).pilot(300, 60)
    rest = np.setdiff1d(np.arange(300), held)
    path = new_path(X[rest], y[rest], Draws(3))
    errors = list(path.errors())
    step = errors.index(min(errors)) if keep == "best" else STEPS
    test_errors = len(wrong_rows(path.iterate(step), X[held], y[held]))
    entry = mc.compare(X, y, max_steps=STEPS, keep=keep, seed=3)["holdout"]
    assert (entry.step, entry.train_errors, entry.n) == (step, errors[step], path.n)
    assert entry.risk_bound == pytest.approx(inverse_binomial(60, test_errors, 0.05))


def test_a_holdout_of_no_rows_gives_a_reason():
    entry = mc.compare([[0.0], [1.0], [2.0]], [0, 1, 0], max_steps=5, seed=0)["holdout"]
    assert (entry.risk_bound, entry.reason) == (None, "needs at least 5 rows")


def test_the_priority_scheme_is_stable():
    """Campi and Garatti's two conditions, on every subset of a few rows with their priorities."""
    rng = np.random.default_rng(0)
    signed, priority = rng.integers(-2, 4, size=(7, 2)), rng.random((3, 7))

    def learn(rows):
        a, used = np.zeros(2), set()
        for order in priority:
            if wrong := [i for i in rows if signed[i] @ a <= 0]:
                first = min(wrong, key=order.__getitem__)
                a, used = a + signed[first], used | {first}
        return a, used | {i for i in rows if signed[i] @ a <= 0}

    subsets = [set(rows) for size in range(8) for rows in itertools.combinations(range(7), size)]
    learnt = [(rows, *learn(rows)) for rows in subsets]
    assert any(kept < rows for rows, _, kept in learnt)
    for rows, a, kept in learnt:
        assert all(other == kept for fewer, _, other in learnt if kept <= fewer <= rows)
        assert all(learn(kept | {i})[1] != kept for i in set(range(7)) - rows if signed[i] @ a <= 0)
