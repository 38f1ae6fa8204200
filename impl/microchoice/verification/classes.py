"""Checking the count and the bound of each class."""

from collections.abc import Sequence
from fractions import Fraction

from microchoice.certificate.base import Certificate
from microchoice.core.classes import ClassCount
from microchoice.verification.findings import require_all_equal, require_equal
from microchoice.verification.witnesses import Bounds, require_level
from microchoice_theory.extensions.classes import CLASS_LEVEL, OVERALL_DELTA


def overall_delta(c: Certificate) -> Fraction:
    """The δ that the overall bound may spend."""
    return Fraction(c.delta) if c.class_bounds is None else OVERALL_DELTA.exactly(delta_o=Fraction(c.delta))


def check_classes(
    c: Certificate, bounds: Bounds, counts: Sequence[ClassCount], bounded: Sequence[ClassCount] | None = None
) -> None:
    """The recounted classes; and their bounds, which rest on ``bounded`` if that is not all the counted rows.

    The L of the step kept must have been checked.
    """
    if c.class_counts is not None:
        require_all_equal("class_counts", c.class_counts, counts)
    overall, level = c.trace[c.step].log_inv_delta, None
    if c.class_bounds is None or overall is None:
        require_equal("class_log_inv_delta", c.class_log_inv_delta, None)
    else:
        truth = CLASS_LEVEL(log_inv_delta=overall, classes=len(counts))
        level = require_level("class_log_inv_delta", c.class_log_inv_delta, truth)
    for place, (bound, count) in enumerate(zip(c.class_bounds or (), bounded or counts, strict=False)):
        known = level if count.rows else None
        bounds.require_risk(f"class_bounds[{place}]", bound, errors=count.errors, n=count.rows, level=known)
