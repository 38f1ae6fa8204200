"""Copies are refused, and chance repeats are not."""

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse
import scipy.stats

from microchoice.data.repeats import _spikes, repeat_doubts
from tests.benchmarks.repeats import false_refusals


def census(rows, seed=0):
    """Whole numbers with a long tail, so that a few rows repeat by chance."""
    rng = np.random.default_rng(seed)
    return rng.geometric(0.2, size=(rows, 6)).astype(float), rng.integers(2, size=rows)


def measured(rows, share=0.1, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, 4)), (rng.random(rows) < share).astype(int)


def cause(X, y):
    return " ".join(doubt.cause for doubt in repeat_doubts(X, y))


@pytest.mark.parametrize("form", [np.array, scipy.sparse.csr_array])
@pytest.mark.parametrize(
    ("table", "share", "times"),
    [
        (measured(40), 1, 2),
        (measured(1000), 0.3, 2),
        (measured(60_000), 0.05, 2),
        (census(2000), 0.4, 2),
        (measured(500), 0.1, 3),
        (census(300), 1, 5),
    ],
)
def test_rows_exported_again_are_refused(form, table, share, times):
    X, y = table
    assert cause(form(X), y) == ""
    rows = np.r_[np.arange(len(y)), np.tile(np.arange(int(share * len(y))), times - 1)]
    assert "too many for chance" in cause(form(X[rows]), y[rows])


def test_a_table_of_few_categories_is_refused_only_if_it_is_copied():
    rng = np.random.default_rng(0)
    X, y = rng.integers(3, size=(3000, 3)), rng.integers(2, size=3000)
    assert cause(X, y) == ""
    assert "Of 6,000 rows, 5,946 are duplicates" in cause(np.r_[X, X], np.r_[y, y])


def test_a_missing_cell_and_a_signed_zero_do_not_hide_a_copy():
    X, y = measured(100)
    X[:, 0], X[:, 1] = np.nan, 0.0
    assert "100 are duplicates" in cause(np.r_[X, X * [-1, -1, 1, 1]], np.r_[y, y])


def test_rows_with_different_labels_are_no_copies():
    X, y = measured(200)
    assert cause(np.r_[X, X], np.r_[y, 1 - y]) == ""


@pytest.mark.parametrize("form", [np.array, scipy.sparse.csr_array])
@pytest.mark.parametrize("more", [0.3, 2, 8])
def test_an_oversampled_class_is_refused(form, more):
    X, y = measured(3000)
    drawn = np.random.default_rng(1).choice(np.flatnonzero(y), int(more * y.sum()))
    rows = np.r_[np.arange(len(y)), drawn]
    assert cause(form(X[rows]), y[rows])


def test_a_class_of_few_possible_rows_is_not_taken_for_resampled():
    X, y = measured(3000, share=0.3)
    X[y == 1] = np.random.default_rng(1).integers(5, size=(y.sum(), 4))
    assert cause(X, y) == ""


@pytest.mark.parametrize("f", [(0, 20, 0), (5000, 300, 2), (40, 90, 25), (100, 30, 9)])
def test_the_score_is_the_likelihood_ratio_that_an_optimiser_finds(f):
    def cost(logs):
        below, above = np.exp(logs)
        means = [below, min(f[1], np.sqrt(1.5 * below * above)), above]
        return (scipy.stats.poisson.logpmf(f, f) - scipy.stats.poisson.logpmf(f, means)).sum()

    found = scipy.optimize.minimize(cost, np.log([f[0] + 1, f[2] + 1]), method="Nelder-Mead").fun
    assert _spikes(np.repeat([1, 2, 3], f))[0] == pytest.approx(found, abs=1e-3)


def test_under_one_in_a_thousand_independent_tables_is_refused():
    refused, with_repeats = false_refusals(tables=3000, most_rows=20_000, seed=0)
    assert with_repeats > 1500
    assert len(refused) < 3
