"""Decision trees. A row is 0, 1 or 2, and a tree is as Coq has it: ("Leaf", class) or ("Node", split, left, right)."""

import math
from functools import cache
from itertools import product

from microchoice_theory.extensions.trees import binned_level
from proofs_checks.coq.interpreter import Extensional
from proofs_checks.coq.tie import World, tie
from proofs_checks.coq.witnesses.sampling import (
    G_IID,
    count,
    distribution,
    ghost_gap,
    iid_gap,
    risk,
    samples,
    two_samples,
)

ROWS = range(3)


def masses(classes, rare):
    """A row's class is its number, as far as the classes go. But one point that breaks the rule is the commonest."""
    return {(x, min(x, classes - 1)): rare * (x + 1) for x in ROWS} | {(0, 1): 1 - 6 * rare}


def trees(first, second, classes):
    """With 0, 1 and 2 splits. ``first`` sends row 0 left, and ``second`` sends row 1 left and row 2 right."""
    last = ("Leaf", classes - 1)
    return [
        last,
        ("Node", first, ("Leaf", 0), last),
        ("Node", first, ("Leaf", 0), ("Node", second, ("Leaf", 1), last)),
    ]


def _mirrored(tree):
    return (*tree[:2], *tree[:1:-1])


def mistakes(tree, points, goes_left):
    if tree[0] == "Leaf":
        return {point for point in points if point[1] != tree[1]}
    left = {point for point in points if goes_left(tree[1], point[0])}
    return mistakes(tree[2], left, goes_left) | mistakes(tree[3], set(points) - left, goes_left)


def nodes(tree, points, goes_left):
    """Each split, with how many of the points reach it."""
    if tree[0] == "Leaf":
        return []
    sides = [[point for point in points if goes_left(tree[1], point[0]) == side] for side in (True, False)]
    return [
        (tree[1], len(points)),
        *nodes(tree[2], sides[0], goes_left),
        *nodes(tree[3], sides[1], goes_left),
    ]


# Method binned


def cut_left(split, x):
    return x <= split[1] - split[0]


def cuts(pilot):
    return (2, 3 + sum(x for x, _ in pilot))


def bins(pilot):
    return ("Build_Bins", 2, cuts(pilot).__getitem__, cut_left)


def binned_trees(classes):
    return trees((0, 0), (1, 2), classes)


def cuts_of(tree, pilot):
    return [cuts(pilot)[column] for (column, _), _ in nodes(tree, [], cut_left)]


@cache
def binned_share(tree, pilot, classes):
    return math.exp(-binned_level(cuts=cuts_of(tree, pilot), columns=2, classes=classes, delta=1))


def outside_the_bins(classes):
    """Trees that no theorem speaks of."""
    leaf = ("Leaf", 0)
    return [("Leaf", classes), ("Node", (2, 0), leaf, leaf), ("Node", (0, 2), leaf, leaf)]


def _binned(pilot):
    return {"cuts_at": lambda tree, v: cuts_of(tree, pilot)[v - 1]}


_SIZES = {"splits_of": lambda tree: len(nodes(tree, [], None)), "columns": 2}


@tie("tree_binned_weights", types="X", also=("sum trees (binned_tree_weight C bins) <= 1",))
def _binned_weights():
    for classes, s in [(2, 1), (3, 2), (3, 0)]:
        some, pilot = (binned_trees(classes)[s], _mirrored(trees((1, 1), (0, 1), classes - 1)[s])), ((1, 1),)
        claim = _SIZES | _binned(pilot) | {"trees": some}
        yield World({"C": classes, "bins": bins(pilot), "trees": some, "s": s}, claim)


@tie("tree_binned", types="X")
def _tree_binned():
    def world(classes, k, n, level):
        points, some = masses(classes, 0.001), binned_trees(classes)
        wrong = {tree: mistakes(tree, points, cut_left) for tree in some}
        outcomes = [
            (chance, _binned(pilot) | {"errors_of": {tree: count(wrong[tree], counted) for tree in some}})
            for chance, pilot, counted in two_samples(points, k, n)
        ]
        given = {"D": distribution(points), "C": classes, "k": k, "n": n, "bins": bins, "δ": level}
        given["G"] = lambda m, share: iid_gap(n, m, share)
        given["levels"] = lambda pilot, tree: binned_share(tree, pilot, classes) * level
        claim = {"P": outcomes, "trees": some, "R_P": lambda tree: risk(wrong[tree], points)}
        ranges = {"T": some + outside_the_bins(classes), "pilot": [(point,) for point in points]}
        return World(given, G_IID | _SIZES | claim, ranges)

    return [world(2, 1, 2, 0.9), world(3, 0, 3, 1.0), world(3, 0, 1, 1.0)]


# Method continuous. The first column is numeric, and missing in row 2. The second is text.

COLUMNS = (("Numeric", lambda x: ("Some", float(x)) if x < 2 else ("None",)), ("Text", lambda x: x))
_ZERO, _NOT_ONE, _NOT_TWO, _ALL = (
    Extensional(left.__contains__, ROWS) for left in ({0}, {0, 2}, {0, 1}, {*ROWS})
)
_NO_SPLIT = Extensional({1}.__contains__, ROWS)
_SPLITS = {"θ": (-1.0, 0.0), "missing_left": (True, False), "side": (True, False)}


def _sends_left(split, x):
    return split(x)


def _reaching(points):
    return lambda tree, v: nodes(tree, points, _sends_left)[v - 1][1]


@tie("tree_cuts", types="X")
def _cuts():
    for points, some in [((0, 1, 2), (_ZERO, _NOT_ONE, _NOT_TWO, _ALL)), ((1, 2), (_ZERO, _NOT_TWO))]:
        columns = (*COLUMNS, COLUMNS[0])[: len(points)]
        claim = {"columns": len(columns), "node": points, "every_split": some}
        claim["sent_left"] = lambda split, rows: {tuple(filter(split, rows))}
        yield World(
            {"columns": columns, "points": tuple((x, 0) for x in points), "splits": some}, claim, _SPLITS
        )


@tie("tree_ghosts")
def _ghosts():
    for d, n_test, points, rows in product((1, 3), (2, 5), (0, 6), (0, 4)):
        yield World({"d": d, "n'": n_test, "N_v": points, "n_v": rows})


_IN_ALL = "sum trees (fun T => continuous_weight C (length columns) 0 (node_counts T z)) <= 1"


@tie("tree_continuous_weights", types="X", also=(_IN_ALL,))
def _continuous_weights():
    z = ((0, 0), (1, 1), (1, 0), (2, 2), (2, 1))
    for classes, s in [(2, 1), (3, 2), (3, 0)]:
        some = (trees(_ZERO, _NOT_TWO, classes)[s], _mirrored(trees(_NOT_ONE, _ALL, classes - 1)[s]))
        claim = _SIZES | {"trees": some, "points_at": _reaching(z)}
        yield World({"C": classes, "columns": COLUMNS, "z": z, "trees": some, "s": s}, claim, _SPLITS)


@tie("tree_continuous", types="X")
def _tree_continuous():
    def world(classes, n, n_test, level):
        points, some = masses(classes, 0.00005), trees(_ZERO, _NOT_TWO, classes)
        some += [("Node", _ALL, ("Leaf", 0), some[0])] * (classes == 2)
        wrong = {tree: mistakes(tree, points, _sends_left) for tree in some}
        outcomes = [
            (
                chance,
                {
                    "rows_at": _reaching(train),
                    "errors_of": {tree: count(wrong[tree], train) for tree in some},
                },
            )
            for chance, train in samples(points, n)
        ]
        given = {
            "D": distribution(points),
            "C": classes,
            "n": n,
            "n'": n_test,
            "columns": COLUMNS,
            "δ": level,
        }
        given["G"] = lambda m, share: ghost_gap(n, n_test, m, share)
        claim = {"P": outcomes, "trees": some, "R_P": lambda tree: risk(wrong[tree], points)}
        claim["g_ghost"] = lambda m, n, n_test, log_inv_delta: ghost_gap(
            n, n_test, m, math.exp(-log_inv_delta)
        )
        ranges = {"T": [*some, ("Leaf", classes), ("Node", _NO_SPLIT, some[0], some[0])]}
        return World(given, _SIZES | claim, _SPLITS | ranges)

    return [world(2, 3, 300, 0.9), world(3, 4, 2000, 1.0)]
