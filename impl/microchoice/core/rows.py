"""Which rows are counted. Each draw sees only the number of rows and their groups, never a feature or a label."""

import math
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from microchoice.core.draws import Draws
from microchoice.errors import InputError

Indices: TypeAlias = NDArray[np.int64]


def draw_pilot(rows: int, draws: Draws, *, wanted: bool) -> Indices:
    """The rows that pay for preprocessing by being left out of n: one in 25, and at most 256."""
    return draws.pilot(rows, min(256, rows // 25) if wanted else 0)


def one_of_each_group(groups: Indices, draws: Draws) -> Indices:
    """For each group in turn, one of its rows, uniformly at random. ``groups`` numbers each row's group from 0."""
    order = draws.group_order(len(groups))
    return order[np.unique(groups[order], return_index=True)[1]]


def split(rows: int, groups: Indices | None, fit_fraction: float, draws: Draws) -> tuple[Indices, Indices]:
    """The rows to fit on, and the rows to count.

    Both come in the order drawn, so that a sorted file tells a learner nothing. A group's rows stay together, and
    one row of each counted group is counted.
    """
    units = rows if groups is None else int(groups.max()) + 1
    fitted = math.floor(Fraction(str(fit_fraction)) * units)  # In floats, 0.29 × 100 is below 29.
    if fitted == 0:
        unit = "sample" if groups is None else "group"
        raise InputError(
            f"too few {'rows' if groups is None else 'groups'}: with {units:,} {unit}{'s' * (units != 1)}, "
            f"fit_fraction={fit_fraction} leaves none to fit on"
        )
    order = draws.split_order(units)
    if groups is None:
        return order[:fitted], order[fitted:]
    turns = order.argsort()[groups]
    fitting = turns.argsort(kind="stable")[: np.count_nonzero(turns < fitted)]
    return fitting, one_of_each_group(groups, draws)[order[fitted:]]
