"""A whole run again, from the manual's definitions. It shares no code with the implementation.

Which rows go where is found from the seed and the groups alone, before a cell or a label is looked at.
"""

import itertools
import math
from fractions import Fraction

import numpy as np

PILOT, PROBES, RANKS, GROUPS, SPLIT = range(5)


def stream(seed, purpose, restart=0):
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(purpose, restart)))


def places(seed, purpose, restart, size):
    """Uniform places among ``size``. The top few words would favour small places, and are skipped."""
    words = stream(seed, purpose, restart)
    while True:
        if (word := int(words.random_raw())) < 2**64 - 2**64 % size:
            yield word % size


def uniforms(seed, restart):
    words = stream(seed, RANKS, restart)
    return (Fraction(int(words.random_raw()), 2**64) for _ in itertools.count())


def exact_rank(*, errors, alternatives, uniform):
    """The least r at which the chance that the first r alternatives all miss is at most the uniform."""
    rank, tail = 0, Fraction(1)
    while not rank or tail > uniform:
        tail *= 1 - Fraction(errors, alternatives - rank)
        rank += 1
    return rank


def one_row_of_each(groups, seed):
    """The row with the least random word in each group, in the order in which the groups first appear."""
    words, best = stream(seed, GROUPS).random_raw(len(groups)).tolist(), {}
    for row, group in enumerate(groups.tolist()):
        if words[row] < words[best.setdefault(group, row)]:
            best[group] = row
    return np.array(list(best.values()))


def pilot_of(size, seed):
    chosen = set()
    for place in places(seed, PILOT, 0, size):
        if len(chosen) == min(256, size // 25):
            return np.array(sorted(chosen), dtype=int)
        chosen.add(place)
    raise AssertionError


def split_of(size, seed, share):
    order = np.argsort(stream(seed, SPLIT).random_raw(size))
    return np.split(order, [math.floor(Fraction(str(share)) * size)])


def perceptron(X, signs, pilot, *, seed, restart, steps, bias):
    """For each iterate: its weights and intercept, and which rows no probe has touched. Then the fill values."""
    counted = np.delete(np.arange(len(X)), pilot)
    shown = [column[~np.isnan(column)] for column in X[pilot].T]
    fill = np.array([column.mean() if len(column) else 0.0 for column in shown])
    centre = fill * bias
    spread = np.array(
        [math.sqrt(np.mean((x - c) ** 2)) if len(x) else 0 for x, c in zip(shown, centre, strict=True)]
    )
    spread = np.where(spread, spread, 1.0)
    X = np.where(np.isnan(X), fill, X)
    a, b, untouched, iterates = np.zeros(X.shape[1]), 0.0, np.isin(np.arange(len(X)), counted), []
    probes = (counted[place] for place in places(seed, PROBES, restart, len(counted)))
    while True:
        weights, intercept = a / spread, b - (a / spread) @ centre
        wrong = signs * (X @ weights + intercept) <= 0
        iterates.append((weights, intercept, wrong, untouched.copy()))
        if len(iterates) > steps:
            return iterates, fill
        for row in probes:
            untouched[row] = False
            if wrong[row]:
                a, b = a + signs[row] * (X[row] - centre) / spread, b + signs[row] * bias
                break


def rows_at_each_node(tree, X):
    reached = {0: np.arange(len(X))}
    for place, node in enumerate(tree):
        if hasattr(node, "threshold"):
            values = X[reached[place], node.column].astype(np.float32).astype(float)
            left = np.where(np.isnan(values), node.missing_left, values <= node.threshold)
            reached[node.left], reached[node.right] = reached[place][left], reached[place][~left]
    return reached


def boosted_scores(c, X):
    def below(tree, split, values):
        """What the subtree with these leaves gives each row."""
        if len(values) == 1:
            return values[0]
        cells, size = X[:, tree.columns[split]], tree.left_leaves[split]
        goes_left = (cells <= tree.thresholds[split]) | (np.isnan(cells) & tree.missing_left[split])
        return np.where(
            goes_left, below(tree, split + 1, values[:size]), below(tree, split + size, values[size:])
        )

    scores = np.zeros((len(X), 1), dtype=int) + c.baseline
    for tree in c.trees:
        scores[:, tree.outcome] += below(tree, 0, tree.values)
    return scores


def cuts_of(values):
    """The thresholds that a pilot's values give a column, and whether a missing value may go right."""
    present = np.sort(values[~np.isnan(values)].astype(np.float32).astype(float)).tolist()
    distinct = sorted(set(present))
    lows = {present[k * len(present) // 33] for k in range(1, 33)} if len(distinct) > 33 else set(distinct)
    thresholds = [(low + high) / 2 for low, high in itertools.pairwise(distinct) if low in lows]
    has_missing = len(present) < len(values)
    return thresholds + [np.finfo(float).max] * has_missing, has_missing
