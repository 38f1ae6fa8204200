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

from microchoice.core.trees import SplitOptions, binned_choices, continuous_choices
from microchoice.data.dataset import as_dataset
from microchoice.kinds.tree.bins import pilot_cuts
from microchoice.kinds.tree.nodes import EVERY_VALUE, Branches, Leaf, Split
from microchoice_theory.extensions import trees
from microchoice_theory.notation import n_test as n_ghost
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.prover import proved
from microchoice_theory.terms import SumOver
from microchoice_theory.worlds.trees import SHAPE, Tree, every_tree
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, PROVED, STEP_PROVED, checks
from proofs_checks.support.prover import assert_sharp
from proofs_checks.support.statements import equation, implication, inequality, only, stated, value
from proofs_checks.support.tree_lines import weight_charged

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
        q = Fraction(
            1, choices(SplitOptions(columns=2, rows_at_node=max(0, len(node) - n_test), n_test=n_test))
        )
        return [(left, q) for _, left in ways(world, node)]

    return weights_by_size(splits_of)


def summand(total):
    assert isinstance(total, SumOver), f"not a sum: {total}"
    return total.args[0]


@checks("tree_frames", STEP_PROVED)
def test_the_frames_of_one_size_share_its_step_weight():
    """That there are Catalan(s) shapes is taken as known."""
    total, share = equation(stated("tree_frames"))
    frames = trees.CATALAN * trees.C ** (trees.s + 1)
    assert sympy.cancel(frames * summand(total) - share) == 0


@cache
def frames(splits, classes):
    return frozenset(every_tree(EVERYONE, lambda node: [(None, node, 1)], splits=splits, classes=classes))


@checks("tree_frames", ENUMERATED)
@pytest.mark.parametrize(("splits", "classes"), [(0, 3), (1, 5), (2, 3), (3, 2), (4, 2)])
def test_the_frames_are_counted_and_the_code_charges_for_one(splits, classes):
    world = {trees.s: splits, trees.C: classes, trees.frames: frames(splits, classes)}
    total, share = equation(stated("tree_frames"))
    assert value(total, world) == value(share, world) == step_weight(splits)
    assert value(summand(total), world) == pytest.approx(weight_charged([1] * splits, classes), rel=1e-12)


@checks("tree_ghosts", PROVED)
def test_the_charge_covers_every_ghost_point_and_no_more():
    line = stated("tree_ghosts")
    assert_sharp(line)
    premises, conclusion = implication(line)
    points, _ = inequality(only(premises))
    assert proved(sympy.Le(points, trees.N_v, evaluate=False))
    assert proved(only(premises), conclusion)


@checks("tree_ghosts", EXAMPLES)
@pytest.mark.parametrize(("columns", "rows", "ghosts", "points"), [(1, 0, 1, 1), (7, 11, 30, 17)])
def test_the_charge_is_the_codes(columns, rows, ghosts, points):
    charged, needed = inequality(implication(stated("tree_ghosts"))[1])
    world = {trees.d: columns, trees.n_v: rows, n_ghost: ghosts, trees.N_v: points}
    assert (
        value(charged, world)
        * continuous_choices(SplitOptions(columns=columns, rows_at_node=rows, n_test=ghosts))
        == 1
    )
    assert (
        value(needed, world)
        * continuous_choices(SplitOptions(columns=columns, rows_at_node=points, n_test=0))
        == 1
    )


def every_node():
    return [frozenset(node) for size in range(POINTS + 1) for node in combinations(EVERYONE, size)]


@cache
def splits_by_hand(world):
    """Whom each split of docs/proofs/trees.md sends left, from the cells themselves."""
    values, words = np.float32(WORLDS[world]["x"]), WORLDS[world]["word"]
    gaps = np.isnan(values)
    numeric = [(values <= top) | (gaps & side) for top in (-np.inf, *values[~gaps]) for side in (False, True)]
    text = [[word != level for word in words] for level in (*words, "no row's level")]
    return frozenset(frozenset(np.flatnonzero(left).tolist()) for left in (*numeric, *text, []))


@checks("tree_cuts", ENUMERATED)
@every_world
def test_the_splits_of_a_node_are_those_of_the_code_and_no_more_than_it_pays_for(world):
    found, most = inequality(stated("tree_cuts"))
    for node in every_node():
        meanings = {
            trees.node: node,
            trees.d: 2,
            trees.every_split: splits_by_hand(world),
            trees.sent_left: lambda left, rows: {left & rows},
        }
        paid_for = continuous_choices(SplitOptions(columns=2, rows_at_node=len(node), n_test=0))
        assert value(found, meanings) == len({left for _, left in ways(world, node)})
        assert value(found, meanings) <= value(most, meanings) == paid_for
        assert value(most, meanings | {trees.d: 6}) == 3 * paid_for


@checks("tree_cuts", ENUMERATED)
@every_world
def test_a_column_splits_a_node_in_few_ways(world):
    for node in every_node():
        sources = [source for source, _ in ways(world, node)]
        has_gap = any(np.isnan(WORLDS[world]["x"][point]) for point in node)
        assert sources.count("x") <= (len(node) + 1) * (2 if has_gap else 1)
        assert sources.count("word") <= len(node) + 2  # One level goes right, or none, or all.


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
        lambda site: site.columns * (site.rows_at_node + site.n_test + 1),
        lambda site: 2 * site.columns * (site.rows_at_node + 1),
    ],
    ids=["without the 2", "without the ghosts"],
)
def test_a_cheaper_split_overspends(cheaper):
    assert continuous_weights("distinct", 3, cheaper)[1] > step_weight(1)


@cache
def allowed_cuts(world, pilot):
    """d, and for each split that the pilot allows: the split, whom it sends left, and k_v."""
    cuts = pilot_cuts(encoded(world).features, np.array(pilot))
    return len(cuts), [
        (split, left, len(cuts[split.column]))
        for split, (_, left) in every_split(world).items()
        if split.column in cuts and cuts[split.column].allows(split)
    ]


@checks("tree_binned_weights", ENUMERATED)
@every_world
@pytest.mark.parametrize("pilot", [(0, 3), (0, 1, 2), (1, 2, 3, 4)], ids=str)
def test_the_binned_weights_of_each_size_sum_to_its_step_weight(world, pilot):
    columns, cuts = allowed_cuts(world, pilot)
    allowed = [
        (left, Fraction(1, binned_choices(SplitOptions(columns=columns, cuts=count))))
        for _, left, count in cuts
    ]
    totals = weights_by_size(lambda node: [(left & node, q) for left, q in allowed])
    assert totals == [step_weight(s) for s in range(MOST_SPLITS + 1)]


@cache
def listed(method):
    """d, 1/q as the code has it, and every tree of up to two splits on three points, with two classes."""
    columns, cuts = allowed_cuts("no gaps", (0, 1, 2)) if method == "binned" else (2, None)

    def options(node):
        if method == "binned":
            return [(split, left & node, count) for split, left, count in cuts]
        return [(left, left, len(node)) for left in {left for _, left in ways("no gaps", node)}]

    def choices(count):
        if method == "binned":
            return binned_choices(SplitOptions(columns=columns, cuts=count))
        return continuous_choices(SplitOptions(columns=columns, rows_at_node=count, n_test=0))

    sizes = [list(every_tree(frozenset(range(3)), options, splits=s, classes=2)) for s in range(3)]
    return columns, choices, sizes


@pytest.mark.parametrize(
    "method",
    [pytest.param(way, marks=checks(f"tree_{way}_weights", ENUMERATED)) for way in ("binned", "continuous")],
)
def test_the_trees_of_one_size_weigh_what_the_code_charges_and_at_most_their_share(method):
    total, share = inequality(stated(f"tree_{method}_weights"))
    columns, choices, sizes = listed(method)
    world = SHAPE | {trees.d: columns, trees.C: 2, trees.trees: frozenset().union(*sizes)}
    for s, found in enumerate(sizes):
        weight, most = (value(side, world | {trees.s: s}) for side in (total, share))
        charged = cache(lambda counts: weight_charged([*map(choices, counts)], 2))
        assert weight == pytest.approx(sum(charged(tree.counts) for tree in found), rel=1e-12)
        assert weight <= most == step_weight(s)
        assert (weight == most) == (method == "binned" or not s)


@pytest.mark.parametrize(
    "method",
    [pytest.param(way, marks=checks(f"tree_{way}_weights", EXAMPLES)) for way in ("binned", "continuous")],
)
def test_a_larger_tree_weighs_what_the_code_charges(method):
    total, _ = inequality(stated(f"tree_{method}_weights"))
    columns, choices, _ = listed(method)
    for counts in (17,), (31, 12, 19, 7, 4):
        world = SHAPE | {trees.d: columns, trees.C: 7, trees.s: len(counts), trees.trees: {Tree(counts)}}
        assert value(total, world) == pytest.approx(
            weight_charged([*map(choices, counts)], 7), rel=1e-12, abs=0
        )
