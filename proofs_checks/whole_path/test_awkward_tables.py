"""Every guarantee on tables whose oddity decides the predictions, and on the same table in other forms."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import microchoice as mc
from proofs_checks.support.marks import EXAMPLES, checks
from proofs_checks.whole_path import by_hand
from proofs_checks.whole_path.runs import (
    SEED,
    WITH_ALL_GUARANTEES,
    WITH_ALL_OPTIONS,
    WITH_DEFAULTS,
    Rows,
    over,
    rows_of,
)
from proofs_checks.whole_path.test_counts import with_defaults_for
from proofs_checks.whole_path.test_extremes import assert_right

SIZE = 1200
EVERYTHING = [run for run in (*WITH_ALL_GUARANTEES, *WITH_ALL_OPTIONS) if run.via == "function"]
LEARNERS = [run for run in WITH_DEFAULTS if run.kind.takes == "features" and run.via == "function"]


@cache
def awkward(name):
    """Column 2 tells the classes apart best, lies far from 0, and is odd in the way that ``name`` says."""
    rows, random = rows_of(SIZE), np.random.default_rng(5)
    best = 40 + 6 * rows.y + random.normal(size=SIZE)
    if name == "missing often":
        best[random.random(SIZE) < 0.3] = np.nan
    elif name == "missing in one class":
        best[(random.random(SIZE) < 0.8) & (rows.y == 1)] = np.nan
    elif name == "missing in the pilot":
        best[by_hand.pilot_of(SIZE, SEED)] = np.nan
    elif name == "constant in the pilot":
        best[by_hand.pilot_of(SIZE, SEED)] = 43
    elif name == "few values":
        best = np.round(best / 3) - 14
    return Rows(np.c_[rows.X[:, :2], best], rows.y, rows.groups)


@checks("stored_counts", EXAMPLES)
@checks("who_sees_what", EXAMPLES)
@pytest.mark.parametrize(
    "name",
    ["missing often", "missing in one class", "missing in the pilot", "constant in the pilot", "few values"],
)
@over([run for run in EVERYTHING if run.kind.takes == "features" and "min_recall" not in run.options])
def test_an_odd_column_that_decides_the_class(run, name):
    assert_right(with_defaults_for(run, "groups", "seed", "pub", "scale", "bias", "n_test"), awkward(name))


GROUPS = {
    "in runs of one size": np.arange(3000) // 4,
    "in two sorted batches": np.arange(3000) % 1500 // 2,
    "one large, and the rest alone": np.maximum(np.arange(3000), 1000),
    "far apart": (np.arange(3000) // 3 - 500) * (2**53 + 1) // 2**10,
}


@checks("who_sees_what", EXAMPLES)
@pytest.mark.parametrize("layout", GROUPS)
@over([run for run in EVERYTHING if run.options.get("groups") and run.kind.name != "perceptron"])
def test_groups_that_are_laid_out_regularly(run, layout):
    assert_right(run, replace(rows_of(3000), groups=GROUPS[layout]))


def forms(X, y, groups):
    """X has values that every type holds exactly."""
    words = np.array(["no", "yes"])[y]
    yield X.astype(np.float32), y.astype(bool), groups.astype(float)
    yield np.asfortranarray(X.astype(np.int16)), y.astype(np.int8) * 2 - 1, groups.astype(np.uint16)
    yield X.tolist(), words.tolist(), [f"group {each:05}" for each in groups]
    yield scipy.sparse.csc_array(X), y + 0.5, groups
    yield pd.DataFrame(X, columns=list("abc")), pd.Series(words, dtype="category"), pd.Series(groups)


@checks("stored_counts", EXAMPLES)
@pytest.mark.parametrize("is_grouped", [False, True])
@over(LEARNERS)
def test_the_form_of_the_rows_changes_no_guarantee(run, is_grouped):
    rows = rows_of(SIZE)
    X = np.round(np.nan_to_num(rows.X) * 200)
    length = {"rounds" if run.kind.name == "boosting" else "max_steps": 5}
    slices = {} if run.method.has_ghost else {"per_class": True, "precision": True}

    def guarantees(X, y, groups):
        given = {"groups": groups if is_grouped else None, "seed": SEED} | length | slices
        c = mc.certify(X, y, model=run.kind.name, method=run.method.name, **given)
        return [(each.rows, each.errors, each.bound) for each in c.guarantees]

    due = guarantees(X, rows.y, rows.groups)
    for form in forms(X, rows.y, rows.groups):
        assert guarantees(*form) == due
