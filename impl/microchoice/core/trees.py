"""The weight of a decision tree, an extension of the paper (docs/proofs/trees.md).

A tree is a path of microchoices: its number of splits s, its shape, each split, and each leaf's class.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from microchoice.core.ledger import Ledger, choice_step, telescoping
from microchoice.core.lift import Sampling

_FACTORS_IN_A_PRODUCT = 256


@dataclass(frozen=True)
class TreeStep:
    """One subtree's bound."""

    splits: int
    errors: int
    log_inv_delta: float | None
    risk_bound: float


@dataclass(frozen=True, kw_only=True)
class Site:
    """What a split's price may depend on."""

    columns: int
    """Those that the method may split on."""
    rows_at_node: int = 0
    n_test: int = 0
    cuts: int = 0
    """The cuts that the pilot gives this split's column."""


def continuous_choices(site: Site) -> int:
    """A bound on the distinct splits of a node, given the train-test set.

    The node holds at most n_v + n′ of its points. They leave one more cut than that in each column, and missing
    values may go either way.
    """
    return 2 * site.columns * (site.rows_at_node + site.n_test + 1)


def binned_choices(site: Site) -> int:
    """1/q of a split: first one of the columns that have cuts, then one of that column's cuts."""
    return site.columns * site.cuts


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
