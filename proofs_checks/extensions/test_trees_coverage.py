"""How often a tree's bound is wrong when the labels are coin flips, so that every tree's risk is 1/2.

Each tree is grown until it fits the noise. The seeds are fixed. If the theorems hold, each count of failures
stays within its limit for all but one choice of seeds in a million. This can show only gross faults.
"""

from itertools import accumulate

import numpy as np
import pytest
from scipy.stats import binom
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice.registry import get_kind
from proofs_checks.support.marks import SIMULATED, checks

FALSE_ALARM = 1e-6
TRIALS, DELTA, ROWS, COLUMNS, RISK = 12, 0.05, 100, 20, 0.5
MOST_FAILURES = binom.isf(FALSE_ALARM, TRIALS, DELTA)


def certificate(way, seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(ROWS, COLUMNS)), random.integers(2, size=ROWS)
    if way == "fitted":
        return mc.certify_fitted_tree(DecisionTreeClassifier(random_state=0).fit(X, y), X, y, delta=DELTA)
    return mc.certify_tree(X, y, method=way, delta=DELTA, seed=seed)


def failures(certificates):
    """The runs in which any subtree has a false bound."""
    return sum(any(line.risk_bound < RISK for line in one.trace) for one in certificates)


every_way = pytest.mark.parametrize(
    "way",
    [
        pytest.param("binned", marks=checks("tree_binned", SIMULATED)),
        pytest.param("continuous", marks=checks("tree_continuous", SIMULATED)),
        pytest.param("fitted", marks=checks("tree_continuous", SIMULATED)),
    ],
)


@every_way
def test_the_bounds_cover_the_risk_of_trees_that_fit_noise(way):
    certificates = [certificate(way, seed) for seed in range(TRIALS)]
    assert all(one.trace[-1].errors == 0 for one in certificates)
    assert failures(certificates) <= MOST_FAILURES


@checks("shortcut_splits", SIMULATED)
@every_way
def test_unpaid_splits_do_not(way, monkeypatch):
    """The size, the shape and the labels are still paid for."""
    for method in get_kind("tree").methods:
        monkeypatch.setitem(vars(method), "bound", lambda split: 1)
    counts = accumulate(failures([certificate(way, seed)]) for seed in range(TRIALS))
    assert any(count > MOST_FAILURES for count in counts)
