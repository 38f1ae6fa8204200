"""§4 to §6.3, and the invariant."""

import math
from itertools import combinations_with_replacement, pairwise, permutations, product

from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT
from microchoice_theory.worlds.evaluator import Truncated
from proofs_checks.coq.tie import World, meanings, tie
from proofs_checks.coq.witnesses.sampling import (
    count,
    distribution,
    gap,
    ghost_gap,
    iid_gap,
    law,
    rate,
    risk,
    samples,
    splits,
    two_samples,
    weights,
)
from proofs_checks.support.statements import as_written, equation, value

MASSES = {0: 0.06, 1: 0.09, 2: 0.85}
WRONG = [{1, 2}, {0, 2}, {2}, {0, 1, 2}, {0}]
"""What each of five classifiers gets wrong."""
CLASSIFIERS = range(len(WRONG))
EVERY_SET = {"c": CLASSIFIERS, "c'": CLASSIFIERS, "c0": CLASSIFIERS, "set": [(), (1, 1), tuple(CLASSIFIERS)]}


def _bounds(n):
    """The variables P and B, and what the claims make of one sample."""

    def excess(c, train):
        return risk(WRONG[c], MASSES) - rate(WRONG[c], train)

    def bound(c, level, train):
        return iid_gap(n, count(WRONG[c], train), level) if level > 0 else math.inf

    def outcome(train):
        return {
            "R_given_S": [risk(c, MASSES) for c in WRONG],
            "R_S": [rate(c, train) for c in WRONG],
            "G_c": lambda c, level: bound(c, level, train),
        }

    def shortfall(c, level, train):
        return excess(c, train) - bound(c, level, train)

    return {"P": law(samples(MASSES, n)), "B": ("Build_Bounds", excess, bound)}, outcome, shortfall


def _lemmas(with_output):
    for n, mu, level in [(2, (0.4, 0.3, 0.2, 0.1, 0.0), 0.9), (3, (0.1, 0.2, 0.3, 0.2, 0.2), 1.0)]:
        coq, outcome, _ = _bounds(n)
        outcomes = [(chance, outcome(train) | {"c_L": train[0]}) for chance, train in samples(MASSES, n)]
        coq |= {"μ": mu.__getitem__, "δ": level} | ({"c_L": lambda train: train[0]} if with_output else {})
        yield World(coq, {"P": outcomes, "mu": mu, "classifiers": CLASSIFIERS}, EVERY_SET)


tie("lemma_1", types="Ω C")(lambda: _lemmas(with_output=True))
tie("lemma_2", types="Ω C")(lambda: _lemmas(with_output=False))


# The measure


def _alternatives(c):
    return (c + 1, c + 2) if c < 3 else ()


def _paths(k):
    found = [(0,)]
    for _ in range(k):
        found = [(*path, c) for path in found for c in _alternatives(path[-1])]
    return found


def _measures(t, q):
    """μ and μ′, from the claims that define them."""
    named = {"t_k": t, "q_c": q, "visited": lambda path, j: path[j], "oo": 4, "lengths": range(5)}
    named["paths"] = lambda k, c: {path for path in _paths(k) if path[-1] == c}
    for name in ("eq_2", "mu_prime"):
        _, term = equation(as_written(name))
        yield [float(value(term, meanings(term, named | {"c": c}))) for c in CLASSIFIERS]


def _choices():
    for t, first in [(weights(0.1, 0.4, 0.4), 0.7), (weights(0.02, 0.08, 0.1, 0.7), 0.45)]:

        def q(c, other, first=first):
            return first if other == c + 1 else 1 - first

        yield ("Build_Choices", 0, _alternatives, q, t), t, q


@tie("step_weights")
def _step_weights():
    for last in (3, 30):
        yield World({}, {"oo": Truncated(last)}, {"K": range(last + 2)})


@tie("eq_2_total", types="C")
def _total():
    for choices, t, q in _choices():
        mu, _ = _measures(t, q)
        given = {"A": choices, "μ": mu.__getitem__, "set": tuple(CLASSIFIERS)}
        yield World(given, {"mu": mu, "classifiers": CLASSIFIERS}, EVERY_SET)


@tie("mu_prime_below", types="C")
def _below():
    for (choices, t, q), c in product(_choices(), (0, 3)):
        mu, largest = _measures(t, q)
        given = {"A": choices, "μ": mu.__getitem__, "μ'": largest.__getitem__, "c": c}
        yield World(given, {"mu": mu, "mu_prime": largest, "c": c}, EVERY_SET)


@tie("finite_bound", types="Ω C")
def _finite_bound():
    """The run takes the path whose bound is the worst."""
    for (choices, t, q), n, level in zip(_choices(), (2, 3), (0.9, 1.0), strict=True):
        (coq, outcome, shortfall), outcomes = _bounds(n), []
        shares = {
            path: t(k) * math.prod(q(*step) for step in pairwise(path))
            for k in range(4)
            for path in _paths(k)
        }
        for chance, train in samples(MASSES, n):
            _, path = max((shortfall(path[-1], share * level, train), path) for path, share in shares.items())
            outcomes.append((chance, outcome(train) | {"path": path, "c_L": path[-1], "k": len(path) - 1}))
        claim = {"P": outcomes, "t_k": t, "q_c": q, "visited": lambda path, j: path[j]}
        yield World(coq | {"A": choices, "δ": level}, claim, EVERY_SET | {"ω": [(0,) * n, (1, 2, 2)[:n]]})


# The lift

COINS = [(0.3, 0), (0.7, 1)]


def _above(c):
    return {x for x in MASSES if x > c}


def _learn(train, coin):
    return max(train) if coin else min(train)


def _lift(n, n_test):
    given = {"wrong": lambda c, x: x > c, "coins": law(COINS), "n": n, "n'": n_test}
    return given | {"D": distribution(MASSES)}


def _rates(c, train, test=(0,)):
    rates = {"R_P": risk(_above(c), MASSES), "R_S": rate(_above(c), train), "R_test": rate(_above(c), test)}
    return {"c_L": c} | {name: {c: found} for name, found in rates.items()}


def _sets(n, n_test):
    """A few test sets, and the train-test sets that they make with any training set."""
    tests = [(0,) * n_test, (1,) * n_test, (2,) * n_test, (0, 1, *(2,) * (n_test - 2))]
    trains = list(combinations_with_replacement(MASSES, n))

    def holding(drawn):
        return {tuple(sorted(drawn[0] + test)) for test in tests}

    every = {z for train in trains for z in holding((train,))}
    return {"test": tests, "train": trains, "z": [*every, (0,)], "ω'": (0, 1)}, holding, every


@tie("uhlmann_median")
def _median():
    for n_test, p in [(4, 0.5), (5, 0.13), (3, 0.9)]:
        outcomes = [(chance, {"B": sum(drawn)}) for chance, drawn in samples({0: 1 - p, 1: p}, n_test)]
        yield World({"n'": n_test, "p": p}, {"P": outcomes})


@tie("uhlmann", types="Z C Ω'")
def _uhlmann():
    def epsilon(train, coin):
        return 0.21 + 0.3 * train[0] + 0.1 * coin

    for n, n_test in [(1, 3), (2, 2)]:
        outcomes = [
            (chance * side, _rates(_learn(train, coin), train, test) | {"epsilon": epsilon(train, coin)})
            for (chance, train, test), (side, coin) in product(two_samples(MASSES, n, n_test), COINS)
        ]
        yield World(_lift(n, n_test) | {"L": _learn, "ε": epsilon}, {"P_IID": outcomes, "epsilon": 0})


@tie("lemma_3", types="Z C Ω'")
def _lemma_3():
    """In the last world G_z lacks its level."""
    for n, n_test, level, claimed in [(2, 4, 0.83, 0.83), (3, 3, 0.93, 0.93), (1, 2, 0.93, 0.1)]:
        ranges, holding, every = _sets(n, n_test)

        def pub(z, drawn, n=n, n_test=n_test, level=level):
            return ghost_gap(n, n_test, count(_above(_learn(*drawn)), drawn[0]), level / len(set(z)))

        def outcome(train, coin, *test):
            return _rates(_learn(train, coin), train, *test) | {"S": (train, coin)}

        def split(named, n=n):
            cases = product(splits(named["z"], n), COINS)
            return [
                (chance * side, outcome(train, coin, test)) for (chance, train, test), (side, coin) in cases
            ]

        cases = product(samples(MASSES, n), COINS)
        outcomes = [(chance * side, outcome(train, coin)) for (chance, train), (side, coin) in cases]
        given = {"L": _learn, "G_z": _of_three(pub), "δ": claimed}
        claim = {"P_IID": outcomes, "P_z": split, "G_z": pub, "sets_holding": holding, "every_set": every}
        yield World(_lift(n, n_test) | given, claim, ranges)


def _of_three(pub):
    return lambda z, train, coin: pub(z, (train, coin))


@tie("corollary_1", types="Z C Ω'")
def _corollary_1():
    """The classifier rises to the next training point, once or twice as the coin falls."""

    def select(c, train, _):
        return min((x for x in train if x > c), default=c)

    def offered(z, c):
        return (c, *sorted({x for x in z if x > c}))

    def world(n, n_test, t, level):
        (ranges, holding, _), outcomes = _sets(n, n_test), []
        for (chance, train), (side, coin) in product(samples(MASSES, n), COINS):
            path = [-1]
            for _ in range(1 + coin):
                path.append(select(path[-1], train, coin))
            pub = {"G_c": lambda c, share, train=train: ghost_gap(n, n_test, count(_above(c), train), share)}
            run = {"S": (train,), "c_at": path, "k": 1 + coin}
            outcomes.append((chance * side, _rates(path[-1], train) | pub | run))
        given = {"L": ("Build_MCA", -1, select, lambda _, coin: 1 + coin, offered), "t": t, "δ": level}
        given["G"] = lambda m, share: ghost_gap(n, n_test, m, share)
        claim = {"P_IID": outcomes, "sets_holding": holding, "t_at": t, "M_z": offered}
        return World(_lift(n, n_test) | given, claim, ranges | {"c": (-1, 1)})

    return [world(2, 9, weights(0.05, 0.8), 0.93), world(3, 12, weights(0.02, 0.2, 0.75), 1.0)]


# Ranks


def _orders(size, m):
    items = tuple(range(size))
    outcomes = [
        (1 / math.factorial(size), {"precedence": order}) for order in permutations(range(1, size + 1))
    ]
    given = {"in_training": lambda x: x < m, "items": items, "m": m, "l": size}
    return given, {"P_z": outcomes, "M_zS": items[:m]}


@tie("rank_law", types="A")
def _rank_law():
    for size, m, r in [(5, 2, 2), (4, 1, 3), (4, 3, 1), (3, 2, 0), (3, 2, 3)]:
        given, claim = _orders(size, m)
        yield World(given | {"r": r}, claim)


@tie("geometric_bound", types="A")
def _geometric_bound():
    for size, m, r, bound in [(5, 2, 2, 6.5), (4, 1, 3, 4.0), (3, 2, 1, 2.5)]:
        given, claim = _orders(size, m)
        yield World(given | {"r": r, "bound": bound}, claim)


@tie("choice_weight")
def _choice_weight():
    for n, n_test, size in [(2, 5, 4), (3, 1, 2)]:
        yield World({"n": n, "n'": n_test, "l": size}, {"M_z": range(size), "precedence": lambda c: c + 1})


@tie("invariant", types="Z C")
def _invariant():
    def world(train, test, path, ranks, level):
        n, n_test = len(train), len(test)

        def q(r):
            return float(CHOICE_WEIGHT(n=n, n_test=n_test, rank=r))

        def pub(m, share):
            return gap("gat-wor", m, n, share, n_test)

        def t(j):
            return float(step_weight(j))

        mu, largest = _measures(t, lambda c, other: q(other - c))
        levels = [t(j) * level / 2 * math.prod(map(q, ranks[:j])) for j in range(len(path))]
        wrong = [set(range(c, 5)) for c in CLASSIFIERS]
        given = {"wrong": lambda c, x: x >= c, "train": train, "test": test, "M": _alternatives, "G": pub}
        given |= {
            "π": lambda c, other: other - c,
            "c": path.__getitem__,
            "R_": ranks.__getitem__,
            "δ_o": level,
        }
        given |= {"μ": mu.__getitem__, "μ'": largest.__getitem__, "i": len(ranks)}
        claim = {"c": path, "delta": levels, "mu": mu, "mu_prime": largest}
        claim |= {"R_S": [rate(c, train) for c in wrong], "R_test": [rate(c, test) for c in wrong]}
        return World(given, claim | {"G_WOR": lambda c, share: pub(count(wrong[c], train), share)}, EVERY_SET)

    return [
        world((0, 1, 2, 3), (0, 1, 3), (0, 1, 2, 4), (1, 3, 2), 1.0),
        world((2, 4), (0, 1, 3), (0, 2), (2,), 0.3),
        world((0,) * 30, (4,) * 30, (0, 1, 2), (1, 1), 1.0),  # c_1 does not keep to its PUB.
    ]
