"""Fixed classifiers, candidates, each class's bound, and groups."""

import math
from collections import Counter
from functools import partial
from itertools import product

import sympy

from microchoice_theory.extensions.untouched import s as runs
from proofs_checks.coq.tie import World, tie
from proofs_checks.coq.witnesses import trees, untouched
from proofs_checks.coq.witnesses.sampling import (
    G_IID,
    count,
    distribution,
    iid_gap,
    law,
    learner,
    risk,
    samples,
    two_samples,
    weights,
)

MASSES = {0: 0.3, 1: 0.004, 2: 0.006, 4: 0.29, 5: 0.4}
"""A point's class is its remainder by 3."""
WRONG = [{4, 5}, {0, 2, 4}, {1, 5}]
CLASSES = {"C": (1, 2, 3), "y": range(3)}


def _class(x):
    return x % 3


def _of_class(y, rows, label=_class):
    return [x for x in rows if label(x) == y]


def _miss_rate(wrong, y, masses=MASSES, label=_class):
    return risk(_of_class(y, wrong, label), masses) / risk(_of_class(y, masses, label), masses)


def _counts(wrong, shares, counted, masses=MASSES, label=_class):
    """What the claims speak of, for the classifiers 1, 2, … that have these mistakes and these shares of δ."""
    wrong = dict(enumerate(wrong, 1))
    return {
        "classifiers": tuple(wrong),
        "candidate": lambda i: i,
        "mu": dict(enumerate(shares, 1)),
        "R_P": lambda c: risk(wrong[c], masses),
        "counted_errors": lambda c: count(wrong[c], counted),
        "labels": set(map(label, counted)),
        "miss_rate": lambda c, y: _miss_rate(wrong[c], y, masses, label),
        "class_errors": lambda c, y: count(wrong[c], _of_class(y, counted, label)),
        "class_rows": lambda y: len(_of_class(y, counted, label)),
    }


@tie("fixed_classifier", types="Z")
def _fixed():
    for n, wrong, level in [(1, WRONG[0], 0.47), (3, WRONG[1], 1.0), (3, WRONG[2], 0.6)]:
        outcomes = [(chance, {"errors": count(wrong, counted)}) for chance, counted in samples(MASSES, n)]
        given = {
            "D": distribution(MASSES),
            "wrong": wrong.__contains__,
            "G": iid_gap,
            "n": n,
            "ε": level,
            "δ": level,
        }
        yield World(given, G_IID | {"P": outcomes, "c": 0, "R_P": [risk(wrong, MASSES)]})


def _fitted(fitting, i):
    """A fitting group counts as a point."""
    return WRONG[i] - set(fitting[-1:])


def _candidates(draws, k, level, *, by_class, masses=MASSES):
    outcomes = [
        (chance, _counts([_fitted(fitting, i) for i in range(k)], [1 / k] * k, counted, masses))
        for chance, fitting, counted in draws
    ]
    given = {"fit": lambda fitting, i, x: x in _fitted(fitting, i), "G": iid_gap, "k": k, "δ": level}
    given |= {"f": len(draws[0][1]), "n": len(draws[0][2])} | (
        {"class": _class} if by_class else {"ε": level / k}
    )
    return given, G_IID | {"P": outcomes}


def _among_rows(*, by_class):
    for k, f, n, level in [(3, 0, 2, 0.93), (1, 0, 3, 1.0), (2, 1, 1, 0.97)]:
        given, claim = _candidates(two_samples(MASSES, f, n), k, level, by_class=by_class)
        yield World(given | {"D": distribution(MASSES)}, claim, CLASSES)


tie("candidates", types="Z")(partial(_among_rows, by_class=False))
tie("classes", "classes_candidates", types="Z")(partial(_among_rows, by_class=True))


@tie("classes", types="Z Classifier")
def _classes():
    for n, shares, level in [(3, (0.6, 0.3, 0.1), 0.93), (2, (0.2, 0.8), 1.0)]:
        outcomes = [
            (chance, _counts(WRONG[: len(shares)], shares, counted)) for chance, counted in samples(MASSES, n)
        ]
        given = {
            "D": distribution(MASSES),
            "class": _class,
            "G": iid_gap,
            "wrong": lambda c, x: x in WRONG[c],
        }
        given |= {"μ": (*shares, 0.0).__getitem__, "n": n, "δ": level}
        yield World(given, G_IID | {"P": outcomes}, CLASSES | {"c": range(3), "set": [(0, 1, 2)]})


@tie("classes", "classes_binned", types="X")
def _classes_binned():
    def label(point):
        return point[1]

    for labels, f, n, level in [(2, 1, 2, 0.9), (3, 0, 3, 1.0), (3, 0, 1, 1.0)]:
        points, some = trees.masses(labels, 0.001), trees.binned_trees(labels)
        wrong, outcomes = [trees.mistakes(tree, points, trees.cut_left) for tree in some], []
        for chance, pilot, counted in two_samples(points, f, n):
            shares = [trees.binned_share(tree, pilot, labels) for tree in some]
            outcomes.append((chance, _counts(wrong, shares, counted, points, label)))
        given = {
            "D": distribution(points),
            "class": label,
            "G": iid_gap,
            "bins": trees.bins,
            "labels": labels,
        }
        ranges = CLASSES | {"T": some + trees.outside_the_bins(labels)}
        yield World(given | {"f": f, "n": n, "δ": level}, G_IID | {"P": outcomes}, ranges)


def _for_all_runs(statement):
    """Coq takes the union over the s runs. In these worlds only the last of them makes any probe."""
    return statement.lts <= runs * statement.gts


@tie("classes_untouched", types="Z C", form=_for_all_runs)
def _classes_untouched():
    def world(s, f, n, t, level, searches):
        outcomes = []
        for (chance, pilot, train), (drawn, probes) in product(two_samples(MASSES, f, n), searches):
            steps = untouched.probed(train, probes, frozenset(MASSES) - {1, 2, *pilot})
            by_class = {
                "labels": set(map(_class, steps[-1][1])),
                "class_untouched": lambda j, y, steps=steps: len(_of_class(y, steps[j][1])),
                "class_untouched_wrong": lambda j, y, steps=steps: count(
                    steps[j][0], _of_class(y, steps[j][1])
                ),
            }
            outcomes.append((chance * drawn, untouched.outcome(steps) | by_class))
        given = {
            "D": distribution(MASSES),
            "class": _class,
            "G": iid_gap,
            "weights": t,
            "s": s,
            "f": f,
            "n": n,
        }
        given["probe_law"] = law(
            [(drawn, ([()] * (s - 1) + [probes]).__getitem__) for drawn, probes in searches]
        )
        given |= {"L": lambda pilot: learner(MASSES, [1, 2, *pilot]), "δ": level}
        claim = {"P": outcomes, "step_weight": t, "R_P": lambda c: risk(c, MASSES), "miss_rate": _miss_rate}
        return World(given, G_IID | claim, CLASSES | {"i": range(3), "j": range(3)})

    # The classes that the certificate lists are those of the last step, so only that step has a weight.
    return [
        world(2, 0, 3, weights(0.0, 1.0), 0.93, [(0.4, (0,)), (0.6, (2,))]),
        world(1, 1, 1, weights(1.0), 1.0, [(1.0, ())]),
    ]


# Groups

GROUPS = {0: 0.3, 4: 0.25, 5: 0.45}
ROWS = {0: (0,), 4: (4, 1, 4), 5: (5, 2, 5, 0)}
RANDOM_ROW = Counter()
for _group, _rows in ROWS.items():
    for _row in _rows:
        RANDOM_ROW[_row] += GROUPS[_group] / len(_rows)
_GIVEN = {"Groups": distribution(GROUPS), "rows_of": ROWS.__getitem__}
_RANGES = {"g": GROUPS, "h": [lambda x: float(x), lambda x: float(x == 0), lambda x: float(x == 5)]}


def _one_row_each(f, n):
    return [
        (chance / math.prod(len(ROWS[group]) for group in counted), fitting, rows)
        for chance, fitting, counted in two_samples(GROUPS, f, n)
        for rows in product(*map(ROWS.get, counted))
    ]


@tie(
    "groups",
    "random_row_exists",
    types="Group Z",
    form=lambda _: sympy.true,
    also=("is_random_row Groups rows_of Q",),
)
def _random_row():
    yield World(_GIVEN | {"∃Q": distribution(RANDOM_ROW)}, ranges=_RANGES)
    yield World(_GIVEN | {"rows_of": lambda group: (group,), "∃Q": distribution(GROUPS)}, ranges=_RANGES)


def _groups(*, split):
    def world(fitting, rows):
        outcomes = [
            (chance, {"fitting": seen, "drawn_row": (None, *drawn)})
            for chance, seen, drawn in _one_row_each(len(fitting), len(rows))
        ]
        claim = {
            "P": outcomes,
            "Mean": [(mass, {"group": group}) for group, mass in GROUPS.items()],
            "F": fitting,
        }
        claim |= {"given_row": (None, *rows), "group_size": lambda group: len(ROWS[group])}
        claim["copies"] = lambda group, x: ROWS[group].count(x)
        given = {"Q": distribution(RANDOM_ROW), "n": len(rows), "h": lambda drawn: float(drawn == rows)}
        if split:
            chance = math.prod(map(GROUPS.get, fitting))
            given |= {"f": len(fitting), "h": lambda drawn: (drawn == (fitting, rows)) / chance}
        return World(_GIVEN | given, claim, _RANGES)

    return [world((4,) * split, (0, 5)), world((5, 0) * split, (4,))]


tie("groups", types="Group Z")(partial(_groups, split=False))
tie("groups", "groups_split", types="Group Z")(partial(_groups, split=True))


def _among_groups(*, by_class):
    for k, f, n, level in [(3, 0, 2, 0.93), (1, 2, 1, 1.0)]:
        draws = _one_row_each(f, n)
        given, claim = _candidates(draws, k, level, by_class=by_class, masses=RANDOM_ROW)
        yield World(given | _GIVEN | {"Q": distribution(RANDOM_ROW)}, claim, CLASSES | _RANGES)


tie("groups", "groups_candidates", types="Group Z", of="candidates")(partial(_among_groups, by_class=False))
tie("groups", "groups_candidates", types="Group Z", of="classes")(partial(_among_groups, by_class=True))
