"""The shares of δ, and the count and the bound of every rate that a certificate states.

A method bounds the error rate of the classifier kept, at an L that has paid for choosing it. Any other rate of that
classifier is bounded on the same rows, at that L moved by its own share. docs/proofs/fixed-proofs.md has the proofs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from microchoice.core.guarantees import Count, CountedRows, Guarantee, Rate, Slices
from microchoice.core.ledger import Ledger
from microchoice.core.lift import direct_sampling
from microchoice.core.paths import Step
from microchoice.numerics.rounding import fraction_up
from microchoice.pubs.base import Pub

if TYPE_CHECKING:  # Loaded on first use, since --help reads the table of methods.
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Budget:
    """δ in equal parts: one for the error rate, and one for each of the other ``rates``."""

    delta: float
    rates: Sequence[Rate] = ()

    @property
    def overall(self) -> Fraction:
        """What a method may spend on the error rate."""
        return Fraction(self.delta) / (1 + len(self.rates))

    def guarantees(self, kept: Step, rows: CountedRows, pub: Pub) -> tuple[Guarantee, ...]:
        """The bound of the step ``kept``, which a method gave at `overall`, and then those of the other rates."""
        total = Count(len(rows.wrong), int(rows.wrong.sum()))
        if total.errors != (paid := getattr(kept, "untouched_errors", kept.errors)):
            raise RuntimeError(
                f"the bound is for {paid} errors, but the classifier kept makes {total.errors}"
            )
        found = [_guarantee("error", None, None, total, self.overall, kept.log_inv_delta, kept.risk_bound)]
        for rate in self.rates:
            slices = rate.among(rows)
            counts = count(slices, rate.fault(rows))
            L, bounds = slice_bounds(counts, pub, kept.log_inv_delta)
            found += (
                _guarantee(rate.quantity, rate.by, name, each, self.overall / len(counts), L, bound)
                for name, each, bound in zip(slices.names, counts, bounds, strict=True)
            )
        return tuple(found)


def count(slices: Slices, faults: "NDArray[Any]") -> tuple[Count, ...]:
    """The rows of each slice, and the faults among them."""
    import numpy as np

    cells = np.bincount(2 * (slices.codes.astype(np.int64) + 1) + faults, minlength=2 * len(slices.names) + 2)
    return tuple(Count(right + wrong, wrong) for right, wrong in cells.reshape(-1, 2)[1:].tolist())


def slice_bounds(
    counts: Sequence[Count], pub: Pub, overall: float | None
) -> tuple[float | None, tuple[float, ...]]:
    """The L of every slice, and each one's bound, for a classifier whose overall bound has the L ``overall``.

    Given the slice of every row, the faults in a slice are binomial. That L has paid for the classifier's choice
    already, so each of the C slices gets 1/C of its δ.
    """
    if overall is None:
        return None, tuple(1.0 for _ in counts)
    L = Ledger.at(overall).log_inv_delta(Fraction(1, len(counts)))
    return L, tuple(direct_sampling(pub, c.rows).risk_bound(c.errors, L) if c.rows else 1.0 for c in counts)


def _guarantee(
    quantity: str, by: str | None, given: Any, counted: Count, share: Fraction, L: float | None, bound: float
) -> Guarantee:
    """The share is rounded down, so that those of a certificate never add up to more than its δ."""
    delta = -fraction_up(-share)
    return Guarantee(quantity, by, given, counted.rows, counted.errors, delta, L, bound)
