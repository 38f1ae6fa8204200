"""The weights of all the trees of a small world, summed in fractions.

The splits are those that production's own router can make. The world has ties, two values that are one in
float32, missing values and a text column.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
import sympy

from microchoice.accounting.trees import binned_choices, continuous_choices
from microchoice.data.dataset import as_dataset
from microchoice.learners.tree.bins import pilot_cuts
from microchoice.learners.tree.nodes import EVERY_VALUE, Branches, Leaf, Split
from microchoice_theory.extensions import trees
from microchoice_theory.paper.s4_measure import step_weight
from proofs_checks.support.marks import ENUMERATED, PROVED, checks
from proofs_checks.support.prover import proved, refuted

POINTS, CLASSES, MOST_SPLITS = 5, 3, 5
"""Four splits are enough to part five points, so the sums include trees with idle splits."""
WORLDS = {
    "distinct": {"x": [3.0, -1.0, np.nan, 0.0, 2.0], "word": ["a", "b", "c", None, "d"]},
    "tied": {"x": [1.0, 1 + 2**-40, np.nan, 2.0, np.nan], "word": ["a", "b", "a", None, "b"]},
    "no gaps": {"x": [1.0, 2.0, 3.0, 4.0, 5.0], "word": ["a", "a", "b", "c", "c"]},
}
EVERYONE = frozenset(range(POINTS))
every_world = pytest.mark.parametrize("world", WORLDS)


@cache
def encoded(world):
    return as_dataset(pd.DataFrame(WORLDS[world]), [0, 1, 2, 0, 1])


def goes_left(features, split):
    stump = Branches.of((split, Leaf(0, 0, 0), Leaf(0, 0, 0)))
    return frozenset(np.flatnonzero(stump.leaves(features) == 1).tolist())


@cache
def every_split(world):
    """Each split with a threshold at, beside or between the values: its source column, and whom it sends left."""
    data, found = encoded(world), {}
    for column, (source, _) in enumerate(data.columns.encoded()):
        values = np.unique(data.features[:, column])
        values = values[~np.isnan(values)]
        beside = [np.nextafter(values, side) for side in (-np.inf, np.inf)]
        between = [(a + b) / 2 for a, b in combinations(values, 2)]
        thresholds = {-EVERY_VALUE, EVERY_VALUE, *np.concatenate([values, *beside, between]).tolist()}
        for threshold, missing_left in product(thresholds, (False, True)):
            split = Split(column, threshold, missing_left, 1, 2, 0)
            found[split] = source, goes_left(data.features, split)
    return found


def ways(world, node):
    """The distinct splits of a node's points, counted apart for each source column."""
    return {(source, left & node) for source, left in every_split(world).values()}


def weights_by_size(splits_of):
    """The total weight of the trees of each size. ``splits_of`` gives each split's left side and weight."""
    splits_of = cache(splits_of)

    @cache
    def total(node, size):
        if not size:
            return CLASSES
        return sum(
            q * total(left, on_left) * total(node - left, size - 1 - on_left)
            for left, q in splits_of(node)
            for on_left in range(size)
        )

    sizes = range(MOST_SPLITS + 1)
    return [total(EVERYONE, s) * trees.FRAME_WEIGHT.exactly(splits=s, classes=CLASSES) for s in sizes]


def continuous_weights(world, n_test, choices=continuous_choices):
    """A split weighs most when every ghost point is at its node. That weight is the same for all training sets."""

    def splits_of(node):
        q = Fraction(1, choices(columns=2, rows_at_node=max(0, len(node) - n_test), n_test=n_test))
        return [(left, q) for _, left in ways(world, node)]

    return weights_by_size(splits_of)


@checks("tree_frames", PROVED)
def test_the_frames_of_one_size_share_its_step_weight():
    assert sympy.simplify(trees.FRAMES_SUM.lhs - trees.FRAMES_SUM.rhs) == 0


@checks("tree_frames", ENUMERATED)
def test_one_split_a_node_gives_each_size_exactly_its_step_weight():
    totals = weights_by_size(lambda node: [(node, 1)])
    assert totals == [step_weight(s) for s in range(MOST_SPLITS + 1)]


@checks("tree_ghosts", PROVED)
def test_the_charge_covers_every_ghost_point_and_no_more():
    assert proved(trees.GHOSTS_COVERED)
    assert refuted(trees.GHOSTS_COVERED.args[1], trees.N_v <= trees.n_v + trees.n_test + 1)


@checks("tree_cuts", ENUMERATED)
@every_world
def test_a_column_splits_a_node_in_few_ways(world):
    for size in range(POINTS + 1):
        for node in map(frozenset, combinations(EVERYONE, size)):
            sources = [source for source, _ in ways(world, node)]
            has_gap = any(np.isnan(WORLDS[world]["x"][point]) for point in node)
            assert sources.count("x") <= (size + 1) * (2 if has_gap else 1)
            assert sources.count("word") <= size + 2  # One level goes right, or none, or all.
            assert len(sources) <= trees.MOST_SPLITS.subs({trees.d: 2, trees.N_v: size})


@checks("tree_cuts", ENUMERATED)
def test_the_count_is_attained_and_missing_values_exceed_it():
    assert sum(source == "x" for source, _ in ways("no gaps", EVERYONE)) == POINTS + 1
    assert sum(source == "x" for source, _ in ways("distinct", EVERYONE)) == 2 * POINTS


@checks("tree_continuous_weights", ENUMERATED)
@every_world
@pytest.mark.parametrize("n_test", [1, 3])
def test_the_continuous_weights_sum_to_at_most_one(world, n_test):
    totals = continuous_weights(world, n_test)
    assert all(0 < total <= step_weight(s) for s, total in enumerate(totals))
    assert sum(totals) <= 1


@checks("tree_continuous_weights", ENUMERATED)
@pytest.mark.parametrize(
    "cheaper",
    [
        lambda columns, rows_at_node, n_test: columns * (rows_at_node + n_test + 1),
        lambda columns, rows_at_node, n_test: 2 * columns * (rows_at_node + 1),
    ],
    ids=["without the 2", "without the ghosts"],
)
def test_a_cheaper_split_overspends(cheaper):
    assert continuous_weights("distinct", 3, cheaper)[1] > step_weight(1)


@checks("tree_binned_weights", ENUMERATED)
@every_world
@pytest.mark.parametrize("pilot", [[0, 3], [0, 1, 2], [1, 2, 3, 4]], ids=str)
def test_the_binned_weights_of_each_size_sum_to_its_step_weight(world, pilot):
    cuts = pilot_cuts(encoded(world).features, np.array(pilot))
    allowed = [
        (left, Fraction(1, binned_choices(columns=len(cuts), cuts=len(cuts[split.column]))))
        for split, (_, left) in every_split(world).items()
        if split.column in cuts and cuts[split.column].allows(split)
    ]
    totals = weights_by_size(lambda node: [(left & node, q) for left, q in allowed])
    assert totals == [step_weight(s) for s in range(MOST_SPLITS + 1)]
