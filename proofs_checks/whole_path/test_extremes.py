"""The same checks far from the usual: on tables of awkward shapes, and with each number at an extreme."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from scipy.stats import binom

import microchoice as mc
from proofs_checks.support.marks import EXAMPLES, checks
from proofs_checks.whole_path import by_hand
from proofs_checks.whole_path.expected import in_slices
from proofs_checks.whole_path.runs import SEED, WITH_ALL_GUARANTEES, WITH_DEFAULTS, Rows, over, rows_of
from proofs_checks.whole_path.test_counts import assert_found_again, with_defaults_for

RUNS = [run for run in WITH_DEFAULTS if run.via == "function"]
TRAINED = [run for run in RUNS if run.kind.takes == "features"]
PERCEPTRONS = [run for run in RUNS if run.kind.name == "perceptron"]
WITH_GHOSTS = [run for run in RUNS if run.method.has_ghost]


def given(run, **options):
    """The run, with those of these options that it takes."""
    names = {option.name for option in run.kind.every_option} - (
        {"per_class"} if run.method.has_ghost else set()
    )
    options = {"rounds": 3} | options
    return replace(run, options={name: v for name, v in options.items() if name in names and v is not None})


def assert_right(run, rows):
    assert_found_again(run, rows)
    c, _, evidence = run.issue(rows)
    assert mc.verify(c, **evidence).mismatch is None
    return c


@cache
def nearly_separable():
    """Mistakes are so rare that a perceptron probes hundreds of rows for each."""
    rows = rows_of(6000)
    return Rows(rows.X + np.outer(rows.y, [1.5, 0, 0]), rows.y ^ (np.arange(6000) % 1500 == 9), rows.groups)


@checks("stored_counts", EXAMPLES)
@over(PERCEPTRONS)
def test_a_long_run_with_rare_mistakes(run):
    assert len(assert_right(given(run, max_steps=150, keep="last"), nearly_separable()).trace) == 151


@checks("stored_counts", EXAMPLES)
@pytest.mark.parametrize("bias", [True, False])
@over(TRAINED)
def test_a_sparse_table_with_empty_rows(run, bias):
    rows = rows_of(900)
    X = np.where(np.abs(np.nan_to_num(rows.X)) > [0.9, 1.2, 12], np.nan_to_num(rows.X), 0)
    assert_right(
        given(run, bias=bias, keep="last", assume="repeats-are-chance"), Rows(X, rows.y, None, is_sparse=True)
    )


@checks("who_sees_what", EXAMPLES)
@pytest.mark.parametrize("cell", [np.nan, 0.0, 7.0])
@over([*PERCEPTRONS, *(run for run in RUNS if run.method.pilot_cuts)])
def test_a_column_of_which_the_pilot_shows_nothing(run, cell):
    rows = rows_of(700)
    X = rows.X.copy()
    X[by_hand.pilot_of(700, SEED), 1] = cell
    assert_right(given(run, keep="last"), Rows(X, rows.y, None))


@checks("who_sees_what", EXAMPLES)
@pytest.mark.parametrize("size", [3, 60])
@over(RUNS)
def test_many_small_groups_and_large_ones_that_mostly_share_a_label(run, size):
    rows, groups = rows_of(9000), np.arange(9000) // size
    y = (groups % 2) ^ (np.arange(9000) % 17 == 0)
    assert_right(given(run, groups=True), Rows(rows.X + np.outer(y - rows.y, [1, 0, 0]), y, groups))


@checks("stored_counts", EXAMPLES)
@over([run for run in RUNS if run.kind.name == "tree"])
def test_a_tree_of_hundreds_of_splits_on_columns_with_missing_values(run):
    X = np.random.default_rng(0).random((40_000, 3))
    y = ((X[:, 0] * 23).astype(int) * 7 + (X[:, 1] * 23).astype(int) ** 2) % 29
    X[::50, 1] = np.nan
    c = assert_right(given(run, max_steps=900, per_class=True), Rows(X, y, None))
    assert c.trace[c.step].splits > 256


@checks("stored_counts", EXAMPLES)
@over([run for run in RUNS if run.kind.takes == "predictions"])
def test_many_predictions_that_are_no_label_and_many_classes_without_an_error(run):
    rows = rows_of(3000, 30)
    X = np.c_[np.where(rows.y < 4, rows.X[:, 0], rows.y), rows.X[:, 1:]]
    assert_right(given(run, per_class=True, precision=True, by=True), Rows(X, rows.y, None, unknown=90))


@checks("stored_counts", EXAMPLES)
@over([run for run in WITH_ALL_GUARANTEES if run.kind.takes == "predictions"])
def test_every_guarantee_with_more_classes_and_larger_groups_than_a_byte_holds(run):
    assert_right(with_defaults_for(run, "costs", "max_cost", "anytime"), rows_of(3000, 300))
    assert_right(run, replace(rows_of(9000), groups=np.arange(9000) // 300))


@checks("stored_counts", EXAMPLES)
@over([run for run in RUNS if run.kind.takes == "predictions"])
def test_costs_of_many_classes(run):
    assert_right(given(run, costs=True), rows_of(1500, 135))


@checks("stored_counts", EXAMPLES)
@pytest.mark.parametrize("unit", [1e-300 / 3, 2 / 3, 1e300 / 3])
@over([run for run in RUNS if run.kind.takes == "scores"])
def test_tied_scores_that_need_every_digit(run, unit):
    assert_right(run, replace(rows_of(700), score_unit=unit))


@checks("who_sees_what", EXAMPLES)
@pytest.mark.parametrize(("fit_fraction", "rounds"), [(0.02, 3), (0.98, 3), (0.5, 300)])
@over([run for run in RUNS if any(option.name == "fit_fraction" for option in run.kind.every_option)])
def test_a_lopsided_split_and_a_long_fit(run, fit_fraction, rounds):
    assert_right(given(run, fit_fraction=fit_fraction, rounds=rounds), rows_of(1500))


@checks("stored_counts", EXAMPLES)
@pytest.mark.parametrize("delta", [1e-40, 0.49])
@over(RUNS)
def test_an_extreme_delta(run, delta):
    assert_right(
        given(run, delta=delta, per_class=True, min_recall=0.5 if run.kind.takes == "scores" else None),
        rows_of(3000),
    )


@checks("stored_counts", EXAMPLES)
@over(PERCEPTRONS)
def test_many_restarts(run):
    assert_right(given(run, restarts=70, max_steps=1), rows_of(700))


@checks("stored_counts", EXAMPLES)
@pytest.mark.parametrize("pub", ["hypergeometric", "gat-wor"])
@pytest.mark.parametrize("n_test", [60, 40_000])
@over(WITH_GHOSTS)
def test_a_ghost_sample_far_from_n(run, n_test, pub):
    assert_right(given(run, n_test=n_test, pub=pub), rows_of(3000))


@checks("free_choice", EXAMPLES)
@over([run for run in PERCEPTRONS if not run.method.has_ghost])
def test_step_weights_that_overspend_late_are_refused(run):
    with pytest.raises(mc.InputError, match="t_0 to t_300 sum to more than 1"):
        given(run, max_steps=400, keep="last", step_weights=lambda j: Fraction(1, 300)).issue(rows_of(700))


@checks("stored_counts", EXAMPLES)
def test_each_of_several_columns_of_subgroups_has_its_own_counts_and_share():
    rows = rows_of(700)
    said, columns = rows.predictions(), {f"by {k}": np.arange(700) % k for k in (5, 2, 3)}
    c = mc.certify_predictions(rows.y, said, by=columns)
    due = [
        (name, each)
        for name, column in columns.items()
        for each in in_slices(
            "error", column, said != rows.y, range(len(set(column))), len(set(column)), False
        )
    ]
    for found, (name, each) in zip(c.guarantees[1:], due, strict=True):
        assert (found.by, found.given, found.rows, found.errors) == (name, each.given, each.rows, each.errors)
        assert binom.cdf(each.errors, each.rows, found.bound) == pytest.approx(0.05 / 4 * each.share)
    assert mc.verify(c, y=rows.y, predicted=said, by=columns)
