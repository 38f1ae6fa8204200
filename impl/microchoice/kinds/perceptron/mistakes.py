"""What counts as a mistake of a linear classifier.

A row is a mistake when y(w·x + b) ≤ τ in exact arithmetic, where

    τ = (k + 2)·2⁻⁵¹·S + 2⁻¹⁰⁰⁰,   S = Σ|w_i x_i| + |b|,   k = the number of non-zero weights.

A float64 evaluation of w·x + b, in any order, is off by little more than (k + 1)·2⁻⁵³·S plus underflow: under
τ/3. So a row that is not a mistake is predicted correctly under any BLAS and any tie-break. And τ depends on
the row and the iterate alone, so "mistake" is one fixed loss, to which the theory applies.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from microchoice.data.matrix import Floats, Indices, Mask, Matrix, dense_row

_RELATIVE = 2.0**-51
_ABSOLUTE = 2.0**-1000


@dataclass(frozen=True)
class Iterate:
    """The classifier sign(w·x + b), on encoded, unscaled columns."""

    weights: Floats
    intercept: float


class Iterates:
    """Several classifiers side by side, one in each column of ``weights``."""

    def __init__(self, iterates: Sequence[Iterate]) -> None:
        self.weights = np.column_stack([iterate.weights for iterate in iterates])
        self.intercepts = np.array([iterate.intercept for iterate in iterates])
        self.magnitudes = np.abs(self.weights)
        self.tolerances = ((self.weights != 0).sum(axis=0) + 2) * _RELATIVE

    def __len__(self) -> int:
        return len(self.intercepts)


def mistakes(rows: Matrix, signs: Floats, iterates: Iterates) -> Mask:
    """For float64 rows with labels ±1: whether row i is a mistake of iterate j."""
    margins = signs[:, None] * (rows @ iterates.weights + iterates.intercepts)
    sizes = abs(rows) @ iterates.magnitudes + np.abs(iterates.intercepts)
    wrong, undecided = _filter_in_floats(margins, sizes, iterates.tolerances)
    for i, j in zip(*undecided.nonzero(), strict=True) if undecided.any() else ():
        wrong[i, j] = is_mistake(dense_row(rows, i), signs[i], iterates.weights[:, j], iterates.intercepts[j])
    return wrong


def paired_mistakes(rows: Floats, signs: Floats, iterates: Iterates, which: Indices) -> Mask:
    """Whether dense row i is a mistake of iterate ``which[i]``."""
    weights, intercepts = iterates.weights.T[which], iterates.intercepts[which]
    terms = rows * weights
    margins, sizes = signs * (terms.sum(axis=1) + intercepts), np.abs(terms).sum(axis=1) + np.abs(intercepts)
    wrong, undecided = _filter_in_floats(margins, sizes, iterates.tolerances[which])
    for i in np.flatnonzero(undecided):
        wrong[i] = is_mistake(rows[i], signs[i], weights[i], intercepts[i])
    return wrong


def _filter_in_floats(margins: Floats, sizes: Floats, tolerances: Floats) -> tuple[Mask, Mask]:
    """The certain mistakes and the undecided cases, given float64 values of the margin and of S."""
    tau = tolerances * sizes + _ABSOLUTE
    wrong = margins <= tau / 2
    return wrong, (margins <= 2 * tau) & ~wrong


def is_mistake(row: Floats, sign: float, weights: Floats, intercept: float) -> bool:
    """The definition, in rational arithmetic."""
    used = np.flatnonzero(weights)
    terms = [Fraction(intercept), *(Fraction(weights[i]) * Fraction(row[i]) for i in used if row[i])]
    tau = (len(used) + 2) * Fraction(_RELATIVE) * sum(map(abs, terms)) + Fraction(_ABSOLUTE)
    return int(sign) * sum(terms) <= tau
