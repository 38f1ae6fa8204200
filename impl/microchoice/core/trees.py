"""The weight of a decision tree, an extension of the paper (docs/proofs/trees.md).

A tree is a path of microchoices: its number of splits s, its shape, each split, and each leaf's class.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from microchoice.core.budget import Budget
from microchoice.core.counts import count
from microchoice.core.guarantees import Count, Slices
from microchoice.core.ledger import Ledger, choice_step
from microchoice.core.lift import GhostSampling, Sampling
from microchoice.core.step_weights import telescoping

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FACTORS_IN_A_PRODUCT = 256


@dataclass(frozen=True)
class TreeStep:
    """One subtree's bound."""

    splits: int
    errors: int
    log_inv_delta: float | None
    risk_bound: float


@dataclass(frozen=True, kw_only=True)
class SplitOptions:
    """What the number of possible splits at a node may depend on."""

    columns: int
    """Those that the method may split on."""
    rows_at_node: int = 0
    n_test: int = 0
    cuts: int = 0
    """The cuts that the pilot gives this split's column."""


def continuous_choices(split: SplitOptions) -> int:
    """A bound on the distinct splits of a node, given the train-test set.

    The node holds at most n_v + n′ of its points. They leave one more cut than that in each column, and missing
    values may go either way.
    """
    return 2 * split.columns * (split.rows_at_node + split.n_test + 1)


def binned_choices(split: SplitOptions) -> int:
    """1/q of a split: first one of the columns that have cuts, then one of that column's cuts."""
    return split.columns * split.cuts


def tree_step(
    errors: int, choices: Sequence[int], *, classes: int, sampling: Sampling, delta: float | Fraction
) -> TreeStep:
    """Bound a tree of weight t_s / Catalan(s) / C^(s + 1) / ∏ choices, where s = len(choices)."""
    s = len(choices)
    ledger = Ledger.open(sampling.level(delta))
    ledger = ledger.charge(Fraction(s + 1, math.comb(2 * s, s)))
    ledger = ledger.charge(Fraction(1, classes), times=s + 1)
    for start in range(0, s, _FACTORS_IN_A_PRODUCT):
        ledger = ledger.charge(Fraction(1, math.prod(choices[start : start + _FACTORS_IN_A_PRODUCT])))
    line = choice_step(errors, ledger, telescoping(s), sampling)
    return TreeStep(s, errors, line.log_inv_delta, line.risk_bound)


@dataclass(frozen=True)
class TreePrices:
    """What the trees of one run cost. All of it is fixed before a tree is grown."""

    choices_of: Callable[[SplitOptions], int]
    sampling: Sampling
    budget: Budget
    classes: int
    """What a leaf may say."""
    columns: int
    cuts: Mapping[int, int]
    """How many cuts the pilot gives each encoded column, if the method has a pilot."""

    def choices(self, column: int, rows: int) -> int:
        """1/q of a split on this encoded column, at a node that so many counted rows reach."""
        n_test = self.sampling.n_test if isinstance(self.sampling, GhostSampling) else 0
        cuts = self.cuts[column] if self.cuts else 0
        return self.choices_of(
            SplitOptions(columns=self.columns, rows_at_node=rows, n_test=n_test, cuts=cuts)
        )

    def step(self, errors: int, choices: Sequence[int]) -> TreeStep:
        """The bound that a tree would get. Pruning may ask for any, since all trees' bounds hold together."""
        return tree_step(
            errors, choices, classes=self.classes, sampling=self.sampling, delta=self.budget.overall
        )

    def certified(
        self, splits: Mapping[int, tuple[int, int, int]], leaves: Slices, wrong: "NDArray[Any]"
    ) -> tuple[TreeStep, list[Count]]:
        """Count the tree that is kept at each of its nodes, and bound it.

        ``splits`` gives the column and the two children of each node that splits, and children follow their parent.
        ``leaves`` has the node at which each counted row ends.
        """
        counts = list(count(leaves, wrong))
        for node in sorted(splits, reverse=True):
            left, right = (counts[child] for child in splits[node][1:])
            counts[node] = Count(left.rows + right.rows, left.errors + right.errors)
        choices = [self.choices(column, counts[node].rows) for node, (column, _, _) in splits.items()]
        return self.step(counts[0].errors, choices), counts
