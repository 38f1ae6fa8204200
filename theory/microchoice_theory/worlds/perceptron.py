"""§6.2: the perceptron on a known train-test set, small enough to compute everything about it.

A state is the path of indices updated on so far, not the classifier reached. So duplicate points stay
distinct alternatives, and a classifier met twice has a fresh order of precedence each time, as the fresh
draws of §6.4 require. A tie is a mistake.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import TypeAlias

Vector: TypeAlias = tuple[int, ...]
Path: TypeAlias = tuple[int, ...]
Orders: TypeAlias = Callable[[Path, Sequence[int]], Sequence[int]]
"""π: given a path and the indices misclassified after it, those indices from first to last in precedence."""


@dataclass(frozen=True)
class ShuffledOrders:
    """A fixed pseudo-random order for every path."""

    seed: int

    def __call__(self, path: Path, misclassified: Sequence[int]) -> Sequence[int]:
        return Random(f"{self.seed}:{path}").sample(misclassified, len(misclassified))


@dataclass(frozen=True)
class Visit:
    """One working hypothesis c_j of a run."""

    path: Path
    ranks: tuple[int, ...]
    """The true precedence of each choice that led here."""
    errors: int
    """m_j, the misclassified training points."""
    alternatives: int
    """l_j, the misclassified points of the whole train-test set."""


@dataclass(frozen=True)
class World:
    """The train-test set z, the indices of its training part S, and the orders of precedence π."""

    points: tuple[tuple[Vector, int], ...]
    train: frozenset[int]
    orders: Orders

    @property
    def n(self) -> int:
        return len(self.train)

    @property
    def n_test(self) -> int:
        return len(self.points) - self.n

    def weights(self, path: Path) -> Vector:
        """a = Σ y_i x_i over the path."""
        updates = [self.points[i] for i in path]
        return tuple(sum(y * x[k] for x, y in updates) for k in range(len(self.points[0][0])))

    def alternatives(self, path: Path) -> Sequence[int]:
        """M_z^s after this path, in order of precedence. It does not depend on the split."""
        a = self.weights(path)
        margins = [y * sum(u * v for u, v in zip(a, x, strict=True)) for x, y in self.points]
        return self.orders(path, [i for i, margin in enumerate(margins) if margin <= 0])

    def run(self, max_steps: int) -> list[Visit]:
        """Apply s_z, which takes the first training point in precedence, until none is misclassified."""
        visits: list[Visit] = []
        path: Path = ()
        ranks: tuple[int, ...] = ()
        while True:
            order = self.alternatives(path)
            in_training = [(rank, i) for rank, i in enumerate(order, start=1) if i in self.train]
            visits.append(Visit(path, ranks, errors=len(in_training), alternatives=len(order)))
            if not in_training or len(path) == max_steps:
                return visits
            rank, index = in_training[0]
            path, ranks = (*path, index), (*ranks, rank)

    def gap(self, visit: Visit) -> Fraction:
        """R_{S′−S}(c_j), the test error rate less the training error rate."""
        return Fraction(visit.alternatives - visit.errors, self.n_test) - Fraction(visit.errors, self.n)


def random_world(seed: int, *, max_points: int) -> World:
    """Points on a grid so coarse that duplicates, ties, zero rows and revisited weights are common."""
    random = Random(seed)
    size, dimension = random.randint(3, max_points), random.randint(1, 2)
    points = tuple(
        (tuple(random.randint(-2, 2) for _ in range(dimension)), random.choice((-1, 1))) for _ in range(size)
    )
    train = frozenset(random.sample(range(size), random.randint(1, size - 1)))
    return World(points, train, ShuffledOrders(seed))
