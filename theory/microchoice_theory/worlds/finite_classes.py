"""Worlds for §4: the paths of a small algorithm, and two small classes of classifiers with exact PUBs."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

from sympy import oo

from microchoice_theory.notation import R_S, G_c, c_L, classifiers, delta, mu
from microchoice_theory.paper.s4_lemmas import R_given_S, iid_samples
from microchoice_theory.paper.s4_measure import k, lengths, path, paths, q_c, t_k, visited
from microchoice_theory.terms import P
from microchoice_theory.worlds.evaluator import Law, Meanings
from microchoice_theory.worlds.levels import binomial_tail

Choices: TypeAlias = Mapping[Any, Mapping[Any, Fraction]]
"""q_c(c′), as ``choices[c][c′]``, for every classifier c and its alternatives c′."""


def path_world(start: Hashable, choices: Choices, t: Sequence[Fraction]) -> dict[Any, Any]:
    """The leaves of Eq. (2), when t_k is 0 from the end of ``t`` on."""

    @cache
    def walks(steps: int) -> list[tuple[Hashable, ...]]:
        if steps <= 0 or steps % 1:
            return [] if steps else [(start,)]
        return [(*walk, option) for walk in walks(steps - 1) for option in choices[walk[-1]]]

    factors = dict(enumerate(t))
    return {
        classifiers: frozenset(choices),
        oo: len(t) - 1,
        lengths: frozenset(factors),
        paths: lambda steps, end: frozenset(walk for walk in walks(steps) if walk[-1] == end),
        visited: lambda walk, step: dict(enumerate(walk))[step],
        t_k: lambda steps: factors.get(steps, 0),
        q_c: lambda here, there: choices[here].get(there, 0),
    }


def taken(walk: Sequence[Hashable]) -> Meanings:
    """The leaves that say which path a run took."""
    return {path: tuple(walk), k: len(walk) - 1, c_L: walk[-1]}


# Two cells and two labels, so four classifiers. The labels are nearly noise, which rewards overfitting.

Labels: TypeAlias = tuple[int, int]
Rows: TypeAlias = tuple[tuple[int, int], ...]

N, GRID, DELTA = 6, 50, Fraction(1, 2)
CELLS = {
    (0, 0): Fraction(12, GRID),
    (0, 1): Fraction(13, GRID),
    (1, 0): Fraction(11, GRID),
    (1, 1): Fraction(14, GRID),
}
RISKS = {
    labels: sum(p for (x, y), p in CELLS.items() if labels[x] != y)
    for labels in ((0, 0), (0, 1), (1, 0), (1, 1))
}


def errors(labels: Labels, sample: Rows) -> int:
    return sum(labels[x] != y for x, y in sample)


@cache
def grid_gap(count: int, level: Fraction) -> Fraction:
    """The exact binomial PUB, rounded up to a grid. The true risks are on the grid too, so there are ties."""
    grid = (Fraction(point, GRID) for point in range(GRID))
    return next((p for p in grid if _tail(count, p) <= level), Fraction(1)) - Fraction(count, N)


@cache
def _tail(count: int, p: Fraction) -> Fraction:
    return binomial_tail(count, N, p)


@cache
def two_cell_samples() -> list[tuple[Rows, Fraction, Meanings]]:
    """Every sample, its chance, and the leaves that it settles."""

    def leaves(sample: Rows) -> Meanings:
        counts = {labels: errors(labels, sample) for labels in RISKS}
        return {
            R_given_S: RISKS,
            R_S: {labels: Fraction(count, N) for labels, count in counts.items()},
            G_c: lambda labels, level: grid_gap(counts[labels], level),
        }

    return [(sample, chance, leaves(sample)) for sample, chance in iid_samples(CELLS, N)]


@cache
def tight_world() -> Meanings:
    """Every line of §4 is an equality here, and a bound that does not fail is met exactly.

    The training set is one of twelve points. Each classifier is right only on a block of its own, of mass μ(c)δ,
    and one step leads to the classifier that fits the point, if any does. G_c is a quantile of c's gap.
    """
    blocks = {"a": {0}, "b": {1, 2}, "c": {3, 4, 5}}
    masses = {name: Fraction(len(block), 12) for name, block in blocks.items()}
    weights = {name: mass / DELTA for name, mass in masses.items()}

    def outcome(point: int) -> Meanings:
        wrong = {name: int(point not in block) for name, block in blocks.items()}
        return {R_S: wrong, **taken(("a", min(wrong, key=wrong.__getitem__)))}

    return path_world("a", dict.fromkeys(blocks, weights), (Fraction(0), Fraction(1))) | {
        delta: DELTA,
        mu: weights,
        R_given_S: lambda name: 1 - masses[name],
        G_c: lambda name, level: (level < masses[name]) - masses[name],
        P: Law((Fraction(1, 12), outcome(point)) for point in range(12)),
    }
