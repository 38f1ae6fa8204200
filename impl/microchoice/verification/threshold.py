"""Checking a threshold, and the two bounds that go with it."""

from dataclasses import asdict
from fractions import Fraction
from typing import Any

import numpy as np

from microchoice.certificate.base import Certificate
from microchoice.core.guarantees import CountedRows, Slices
from microchoice.data.dataset import Dataset
from microchoice.verification.bound_checks import BoundChecks, require_level
from microchoice.verification.findings import require, require_equal, require_within
from microchoice.verification.guarantees import recounted, require_fields, total_of
from microchoice_theory.extensions.fixed import CANDIDATE_LEVEL
from microchoice_theory.extensions.threshold import RECALL_SHARE


def check_threshold(
    c: Certificate, data: Dataset, scores: Any, margin: float, bounds: BoundChecks
) -> CountedRows:
    """What the threshold does on the counted rows. It must be the order statistic that the positives' number picks."""
    assert c.threshold is not None
    require_equal("the length of guarantees", len(c.guarantees), 3)
    (error, missed, alarms), delta = c.guarantees, Fraction(c.delta)
    is_positive, said = data.codes == data.classes.index(c.positive), scores >= c.threshold
    rows = data.counted(said != is_positive, lambda: Slices(c.outcomes, said.astype(np.int64)))
    negatives, positives = recounted(Slices(c.outcomes, is_positive.astype(np.int64)), rows.wrong, rows.times)

    k, levels = require_within("guarantees[1].errors", missed.errors, 0, positives.rows - 1), []
    of_a_class = {"quantity": "miss", "by": "class", "option": "min_recall", "losses": None, "pub": c.pub}
    for at, each, share, name, count in (
        ("guarantees[1]", missed, RECALL_SHARE, c.positive, {"rows": positives.rows, "errors": k}),
        ("guarantees[2]", alarms, 1 - RECALL_SHARE, c.outcomes[0], asdict(negatives)),
    ):
        require_fields(at, each, delta * share, **of_a_class, given=name, **count)
        truth = CANDIDATE_LEVEL(candidates=len(c.trace), delta_o=delta * share)
        levels.append(require_level(f"{at}.log_inv_delta", each.log_inv_delta, truth))
        bounds.require_risk(f"{at}.bound", each.bound, errors=each.errors, n=each.rows, level=levels[-1])

    allowed = 1 - Fraction(str(c.asked["min_recall"]))
    require(missed.bound <= allowed, "asked.min_recall", f"the miss rate may be {missed.bound}")
    one_more = c.pub_built_in and bounds.admits(
        allowed * Fraction(1 - 1e-9), k + 1, positives.rows, levels[0]
    )
    require(
        not one_more, "guarantees[1].errors", "the recall allows one more miss, so this number was picked"
    )
    order = np.argsort(scores[is_positive])
    times = np.ones(len(order), dtype=np.int64) if rows.times is None else rows.times[is_positive][order]
    lowest = float(scores[is_positive][order][np.argmax(np.cumsum(times) > k)])
    due = lowest - margin * abs(lowest)
    require(
        abs(c.threshold - due) <= margin * abs(lowest) / 2, "threshold", f"the positives' scores give {due}"
    )

    overall = {"quantity": "error", "by": None, "given": None, "option": None, "losses": None, "pub": None}
    greater = max(missed.bound, alarms.bound)
    require_fields("guarantees[0]", error, Fraction(0), **overall, **asdict(total_of(rows)), bound=greater)
    require_equal(
        "guarantees[0].log_inv_delta", (error.log_inv_delta, c.trace[c.step].log_inv_delta), (None, None)
    )
    return rows
