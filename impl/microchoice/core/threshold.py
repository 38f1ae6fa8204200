"""A threshold on a score, for a recall that is given. It is an order statistic, so no grid is paid for.

Call a row positive if its score is at least the (k + 1)-th lowest of the positives'. Then the miss rate is above α with
probability at most P(Bin(n₊, α) ≤ k), so a PUB for k errors bounds it. The threshold has not seen the negatives, so
their false alarms are binomial. docs/proofs/slices.md has the proof.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microchoice.core.budget import Budget, guarantee
from microchoice.core.counts import ERROR, count
from microchoice.core.guarantees import Count, CountedRows, Guarantee, Rate, Slices
from microchoice.core.ledger import Ledger, choice_step
from microchoice.core.lift import direct_sampling
from microchoice.core.paths import ChoiceStep, Run
from microchoice.errors import InputError
from microchoice.numerics.search import least_true
from microchoice.pubs.base import Pub

RECALL_SHARE = Fraction(49, 50)
"""Of δ. It decides the threshold, while the rest only bounds the false alarms."""
_MISS = Rate(quantity="miss", by="class", among=lambda rows: rows.labels, option="min_recall")


@dataclass(frozen=True)
class Thresholded:
    """The threshold on the scores of the candidate that ``run`` kept, what it does, and its guarantees."""

    threshold: float
    run: Run[ChoiceStep]
    rows: CountedRows
    guarantees: tuple[Guarantee, ...]


def allowed_misses(positives: int, L: float, pub: Pub, miss_rate: Fraction) -> int:
    """The most misses among so many positives whose bound is within ``miss_rate``, or −1 if not even none is."""
    sampling = direct_sampling(pub, positives)
    guess = math.floor(positives * miss_rate)
    return least_true(lambda k: sampling.risk_bound(k, L) > miss_rate, low=0, high=positives, guess=guess) - 1


def at_recall(
    candidates: Sequence[NDArray[np.float64]],
    sides: Slices,
    times: NDArray[Any] | None,
    *,
    min_recall: Fraction,
    margin: float,
    budget: Budget,
    pub: Pub,
) -> Thresholded:
    """Set each candidate's threshold at δ/k, and keep the one with the least bound on its false alarms.

    ``sides`` has the code 1 for a positive row, and 0 for any other. A threshold is lowered by ``margin`` of its size,
    for scores whose last digits depend on the batch. That can only raise the recall.
    """
    share, is_positive = budget.overall, sides.codes == 1
    ledger, [negatives, positives] = Ledger.open(share / len(candidates)), count(sides, is_positive, times)
    L = ledger.log_inv_delta(RECALL_SHARE)
    if (k := allowed_misses(positives.rows, L, pub, 1 - min_recall) if positives.rows else -1) < 0:
        raise InputError(
            f"{positives.rows:,} counted rows are positive, too few to show a recall of {float(min_recall)} even with "
            f"none missed; that takes at least {math.ceil(L / -math.log(min_recall)):,}"
        )
    if not negatives.rows:
        raise InputError("no counted row is negative, so the false alarms cannot be bounded")
    missed = direct_sampling(pub, positives.rows).risk_bound(k, L)
    recall = guarantee(
        _MISS,
        Count(positives.rows, k),
        pub,
        share * RECALL_SHARE,
        L,
        missed,
        by="class",
        given=sides.names[1],
    )

    def with_threshold(scores: NDArray[np.float64]) -> tuple[float, CountedRows, tuple[Guarantee, ...]]:
        lowest = _order_statistic(scores[is_positive], None if times is None else times[is_positive], k)
        said = scores >= (threshold := lowest - margin * abs(lowest))
        rows = CountedRows(
            sides, said != is_positive, lambda: Slices(sides.names, said.astype(np.int64)), times=times
        )
        alarms, rest = count(sides, rows.wrong, times)[0], 1 - RECALL_SHARE
        step = choice_step(alarms.errors, ledger, rest, direct_sampling(pub, alarms.rows))
        false_alarms = guarantee(
            _MISS,
            alarms,
            pub,
            share * rest,
            step.log_inv_delta,
            step.risk_bound,
            by="class",
            given=sides.names[0],
        )
        # The error rate is a mixture of the two, so it is at most the greater, at no cost in δ.
        error = guarantee(ERROR, rows.total, None, Fraction(0), None, max(missed, step.risk_bound))
        return threshold, rows, (error, recall, false_alarms)

    thresholds, counted, found = zip(*map(with_threshold, candidates), strict=True)
    kept = min(range(len(found)), key=lambda j: found[j][2].bound)
    trace = tuple(ChoiceStep(error.errors, None, error.bound) for error, _, _ in found)
    return Thresholded(thresholds[kept], Run(trace, kept), counted[kept], found[kept])


def _order_statistic(scores: NDArray[np.float64], times: NDArray[Any] | None, k: int) -> float:
    """The (k + 1)-th lowest."""
    if times is None:
        return float(np.partition(scores, k)[k])
    order = scores.argsort()
    return float(scores[order[times[order].cumsum().searchsorted(k, side="right")]])
