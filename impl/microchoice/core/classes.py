"""A bound on each class's miss rate, which holds together with the overall one. See docs/proofs/fixed-proofs.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from microchoice.core.ledger import Ledger
from microchoice.core.lift import direct_sampling
from microchoice.pubs.base import Pub


@dataclass(frozen=True)
class ClassCount:
    """Rows of one class, and a classifier's errors among them."""

    rows: int
    errors: int


def count_classes(
    codes: NDArray[np.integer], wrong: NDArray[np.bool_], classes: int
) -> tuple[ClassCount, ...]:
    """The count of each class, for rows of the classes ``codes``."""
    rows, errors = (np.bincount(part, minlength=classes).tolist() for part in (codes, codes[wrong]))
    return tuple(map(ClassCount, rows, errors))


def overall_delta(delta: float, per_class: bool) -> Fraction:
    """What the overall bound may spend. The classes, if they are bounded, share as much again."""
    return Fraction(delta) / 2 if per_class else Fraction(delta)


def class_bounds(
    counts: Sequence[ClassCount], pub: Pub, overall: float | None
) -> tuple[float | None, tuple[float, ...]]:
    """The L of every class, and each one's bound, for a classifier whose overall bound has the L ``overall``.

    That L has paid for the classifier's choice already, so each of the C classes gets 1/C of its δ.
    """
    if overall is None:
        return None, (1.0,) * len(counts)
    L = Ledger.at(overall).log_inv_delta(Fraction(1, len(counts)))
    return L, tuple(direct_sampling(pub, c.rows).risk_bound(c.errors, L) if c.rows else 1.0 for c in counts)
