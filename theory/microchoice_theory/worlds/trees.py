"""Every tree of a small world, and the meanings of the leaves that describe one."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import floor
from typing import TypeAlias

from microchoice_theory.extensions.trees import cuts_at, points_at, rows_at, size_of
from microchoice_theory.worlds.evaluator import Meanings

Rows: TypeAlias = frozenset[int]
Options: TypeAlias = Callable[[Rows], Iterable[tuple[Hashable, Rows, int]]]
"""The splits open to a node with these rows: for each a name, the rows that go left, and its count."""


@dataclass(frozen=True)
class Tree:
    """A tree, as far as its weight depends on it."""

    counts: tuple[int, ...]
    """For each split, what its weight depends on: n_v, N_v or k_v."""
    name: Hashable = None
    """What tells it from other trees with those counts."""

    def count_at(self, split: int | Fraction) -> int:
        """The count at a split, numbered from 1. Where there is no split it is 1."""
        return self.counts[floor(split) - 1] if 1 <= split <= len(self.counts) else 1


SHAPE: Meanings = {
    size_of: lambda tree: len(tree.counts),
    **dict.fromkeys((rows_at, points_at, cuts_at), Tree.count_at),
}


def every_tree(rows: Rows, options: Options, *, splits: int, classes: int) -> Iterator[Tree]:
    """The trees with so many splits: each shape, each option at each split, and each class at each leaf."""
    if not splits:
        yield from (Tree((), label) for label in range(classes))
    for on_left, (name, left, count) in product(range(splits), options(rows)):
        lefts = every_tree(left, options, splits=on_left, classes=classes)
        rights = every_tree(rows - left, options, splits=splits - 1 - on_left, classes=classes)
        for one, other in product(lefts, rights):
            yield Tree((count, *one.counts, *other.counts), (name, one.name, other.name))
