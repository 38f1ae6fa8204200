"""The shares of δ, and the bound of every rate and every loss that a certificate states.

A method bounds the error rate of the classifier kept, at an L that has paid for choosing it. Any other quantity of that
classifier is bounded on the same rows, at that L moved by its own share. docs/proofs/fixed-proofs.md has the proofs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from microchoice.core.counts import ERROR, count, losses_of
from microchoice.core.guarantees import Count, CountedRows, Guarantee, Loss, Rate
from microchoice.core.ledger import Ledger
from microchoice.core.lift import direct_sampling
from microchoice.core.paths import Step
from microchoice.numerics.rounding import fraction_up
from microchoice.pubs.base import LossPub, Pub
from microchoice.pubs.losses import Losses
from microchoice.pubs.rate_bound import mean_bound


@dataclass(frozen=True)
class Budget:
    """δ in equal parts: one for the error rate, and for each of the other ``rates`` as many as it asks.

    ``anytime`` says that the user may add rows and look again. Every PUB must then hold at every n.
    """

    delta: float
    rates: Sequence[Rate | Loss] = ()
    loss_pub: LossPub | None = None
    anytime: bool = False

    @property
    def overall(self) -> Fraction:
        """One part, which is what a method may spend on the error rate."""
        return Fraction(self.delta) / (1 + sum(rate.parts for rate in self.rates))

    def guarantees(self, kept: Step, rows: CountedRows, pub: Pub) -> tuple[Guarantee, ...]:
        """The bound of the step ``kept``, which a method gave at `overall`, and then those of the other rates."""
        by_means = rests_on_means(rows, pub)
        total, L = (rows if by_means else rows.independent).total, kept.log_inv_delta
        if total.errors != (paid := getattr(kept, "untouched_errors", kept.errors)):
            raise AssertionError(
                f"the bound is for {paid} errors, but the classifier kept makes {total.errors}"
            )
        losses = losses_of(ERROR, rows) if by_means else None
        found = [guarantee(ERROR, total, pub, self.overall, L, kept.risk_bound, losses)]
        for rate in self.rates:
            if isinstance(rate, Loss):
                found.append(self._of_a_loss(rate, rows, L))
            else:
                found += self._of_each_slice(rate, rows.independent, pub, L)
        return tuple(found)

    def _of_each_slice(
        self, rate: Rate, rows: CountedRows, pub: Pub, overall: float | None
    ) -> Iterator[Guarantee]:
        """Given the slice of every row, the faults in a slice are binomial, and each of the C slices has 1/C.

        At any time, C may yet grow. The k-th slice to appear may then have 1/(k(k + 1)), and no k is above C.
        """
        slices = rate.among(rows)
        share = Fraction(rate.parts, slices.size * (slices.size + 1) if self.anytime else slices.size)
        counts = count(slices, rate.fault(rows), rows.times)
        L, bounds = slice_bounds(counts, pub, overall, share)
        for name, each, bound in zip(slices.names, counts, bounds, strict=True):
            yield guarantee(rate, each, pub, self.overall * share, L, bound, by=rate.by, given=name)

    def _of_a_loss(self, loss: Loss, rows: CountedRows, overall: float | None) -> Guarantee:
        assert self.loss_pub is not None
        losses, L = losses_of(loss, rows), _moved(overall, Fraction(loss.parts))
        mean = 1.0 if L is None else mean_bound(self.loss_pub, losses, L)
        bound = fraction_up(loss.low + (loss.high - loss.low) * Fraction(mean))
        return guarantee(loss, rows.total, self.loss_pub, self.overall * loss.parts, L, bound, losses)


def rests_on_means(rows: CountedRows, pub: Pub) -> bool:
    """Whether the error rate is bounded by each group's mean error, and not by one row of each."""
    return rows.groups is not None and isinstance(pub, LossPub)


def slice_bounds(
    counts: Sequence[Count], pub: Pub, overall: float | None, share: Fraction
) -> tuple[float | None, tuple[float, ...]]:
    """The L of every slice, and each one's bound, if each has this ``share`` of one part of δ."""
    if (L := _moved(overall, share)) is None:
        return None, tuple(1.0 for _ in counts)
    return L, tuple(direct_sampling(pub, c.rows).risk_bound(c.errors, L) if c.rows else 1.0 for c in counts)


def _moved(overall: float | None, share: Fraction) -> float | None:
    """The L of so many parts of δ, for a classifier whose one part has the L ``overall``."""
    return None if overall is None else Ledger.at(overall).log_inv_delta(share)


def guarantee(
    rate: Rate | Loss,
    counted: Count,
    pub: Pub | None,
    share: Fraction,
    L: float | None,
    bound: float,
    losses: Losses | None = None,
    **slice_of: Any,
) -> Guarantee:
    """The share is rounded down, so that those of a certificate never add up to more than its δ."""
    return Guarantee(
        quantity=rate.quantity,
        option=rate.option,
        rows=counted.rows,
        errors=counted.errors,
        losses=None if losses is None else tuple((float(x), times) for x, times in losses.items()),
        pub=None if pub is None else pub.name,
        delta=-fraction_up(-share) if share else 0.0,
        log_inv_delta=L,
        bound=bound,
        **slice_of,
    )
