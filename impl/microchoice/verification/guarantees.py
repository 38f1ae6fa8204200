"""Checking the count, the share of δ and the bound of each guarantee."""

from collections.abc import Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Any

import numpy as np

from microchoice.certificate.base import Certificate, headlines
from microchoice.core.guarantees import Count, CountedRows, Guarantee, Rate, Slices
from microchoice.verification.bound_checks import BoundChecks, require_level
from microchoice.verification.findings import require, require_equal
from microchoice_theory.extensions.classes import CLASS_LEVEL


def recounted(slices: Slices, faults: Any) -> tuple[Count, ...]:
    """The rows of each slice, and the faults among them."""
    within = slices.codes >= 0
    rows, errors = (
        np.bincount(slices.codes[mask], minlength=len(slices.names)) for mask in (within, within & faults)
    )
    return tuple(map(Count, rows.tolist(), errors.tolist()))


def check_guarantees(
    c: Certificate, rates: Sequence[Rate], rows: CountedRows, bounds: BoundChecks, share: Fraction
) -> None:
    """The error rate and each of the other ``rates`` have one ``share``. The step kept must have been checked."""
    kept, total = c.trace[c.step], Count(len(rows.wrong), int(np.count_nonzero(rows.wrong)))
    sliced = [
        (rate, slices, recounted(slices, rate.fault(rows))) for rate in rates for slices in [rate.among(rows)]
    ]
    require_equal(
        "the length of guarantees", len(c.guarantees), 1 + sum(len(counts) for *_, counts in sliced)
    )
    stored = ((f"guarantees[{place}]", each) for place, each in enumerate(c.guarantees))
    at, first = next(stored)
    _require_fields(at, first, share, quantity="error", by=None, given=None, **asdict(total))
    _require_fields(at, first, share, log_inv_delta=kept.log_inv_delta, bound=kept.risk_bound)
    for rate, slices, counts in sliced:
        truth = None
        if kept.log_inv_delta is not None and counts:
            truth = CLASS_LEVEL(log_inv_delta=kept.log_inv_delta, classes=len(counts))
        for name, count, (at, each) in zip(slices.names, counts, stored, strict=False):
            part = share / len(counts)
            _require_fields(at, each, part, quantity=rate.quantity, by=rate.by, given=name, **asdict(count))
            if truth is None:
                require_equal(f"{at}.log_inv_delta", each.log_inv_delta, None)
            level = None if truth is None else require_level(f"{at}.log_inv_delta", each.log_inv_delta, truth)
            known = level if count.rows else None
            bounds.require_risk(f"{at}.bound", each.bound, errors=count.errors, n=count.rows, level=known)
    for name, value in headlines(c.guarantees).items():
        require_equal(name, getattr(c, name), value)


def _require_fields(at: str, stored: Guarantee, share: Fraction, **found: object) -> None:
    for name, value in found.items():
        require_equal(f"{at}.{name}", getattr(stored, name), value)
    is_rounded_down = stored.delta <= share < np.nextafter(stored.delta, 1).item()
    require(
        is_rounded_down, f"{at}.delta", f"the certificate has {stored.delta}, but its share is {float(share)}"
    )
