"""Every training set and ghost sample from a few points, with the three laws of §5: P_IID, P_z, and that of z.

A point is (x, y), and a sample is a sorted tuple of points. A classifier is a tuple, and predicts 1 up to its
first entry, so a learner that takes that entry from the data is a continuous one.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import comb, factorial, prod
from typing import Any, TypeAlias

from microchoice_theory import notation
from microchoice_theory.notation import R_P, R_S, R_test, S, c_L, z
from microchoice_theory.paper.s5_lift import every_set, sets_holding
from microchoice_theory.terms import P_IID, Mean, P_z
from microchoice_theory.worlds.evaluator import Law

Point: TypeAlias = tuple[int, int]
Points: TypeAlias = tuple[Point, ...]
Reach: TypeAlias = tuple[int, ...]


@cache
def errors(classifier: Reach, points: Points) -> int:
    return sum((x <= classifier[0]) != y for x, y in points)


@cache
def exact_gap(count: int, level: Fraction, *, n: int, n_test: int) -> Fraction:
    """The least PUB without replacement, from the most errors in z that ``count`` in training leave likely."""

    def tail(total: int) -> Fraction:
        splits = sum(comb(total, i) * comb(n + n_test - total, n - i) for i in range(count + 1))
        return Fraction(splits, comb(n + n_test, n))

    unseen = max((more for more in range(n_test + 1) if tail(count + more) > level), default=0)
    return Fraction(unseen, n_test) - Fraction(count, n)


class GhostWorld:
    """``learn`` gives c_L for a training set, and ``more`` any other leaves that the training set decides."""

    def __init__(
        self,
        chances: Mapping[Point, Fraction],
        learn: Callable[[Points], Reach],
        *,
        n: int,
        n_test: int,
        more: Callable[[Points], dict[Any, Any]] = lambda sample: {},
    ) -> None:
        self._chances, self._learn, self._more, self._n = chances, learn, more, n
        self.samples, ghosts, sets = (dict(self._draws(size)) for size in (n, n_test, n + n_test))
        self.splits = {points: Law(self._splits(points)) for points in sets}
        """P_z, for each z."""
        self.iid = Law(
            (self.samples[sample] * ghosts[ghost], self._outcome(sample, ghost))
            for sample, ghost in product(self.samples, ghosts)
        )
        self.holding = {s: frozenset(tuple(sorted(s + ghost)) for ghost in ghosts) for s in self.samples}
        self.meanings: dict[Any, Any] = {
            notation.n_test: n_test,
            every_set: frozenset(sets),
            sets_holding: self.holding,
            R_P: self.risk,
            P_IID: self.iid,
            P_z: lambda world: self.splits[world[z]],
            Mean: Law((chance, {z: points}) for points, chance in sets.items()),
        }

    def risk(self, classifier: Reach) -> Fraction:
        return sum((p for point, p in self._chances.items() if errors(classifier, (point,))), Fraction(0))

    def _draws(self, size: int) -> Iterator[tuple[Points, Fraction]]:
        for points in combinations_with_replacement(sorted(self._chances), size):
            orders = factorial(size) // prod(map(factorial, Counter(points).values()))
            yield points, prod((self._chances[point] for point in points), start=Fraction(orders))

    def _splits(self, points: Points) -> Iterator[tuple[Fraction, dict[Any, Any]]]:
        for sample, ways in Counter(combinations(points, self._n)).items():
            ghost = tuple((Counter(points) - Counter(sample)).elements())
            yield Fraction(ways, comb(len(points), self._n)), self._outcome(sample, ghost)

    def _outcome(self, sample: Points, ghost: Points) -> dict[Any, Any]:
        return self._more(sample) | {
            S: sample,
            z: tuple(sorted(sample + ghost)),
            c_L: self._learn(sample),
            R_S: lambda classifier: Fraction(errors(classifier, sample), len(sample)),
            R_test: lambda classifier: Fraction(errors(classifier, ghost), len(ghost)),
        }
