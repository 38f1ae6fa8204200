"""Checking the count, the share of δ and the bound of each guarantee."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Any

import numpy as np

from microchoice.certificate.base import Certificate
from microchoice.core.guarantees import Count, CountedRows, Guarantee, Loss, Rate, Slices
from microchoice.verification.bound_checks import BoundChecks, require_level
from microchoice.verification.findings import require, require_equal
from microchoice_theory.extensions.slices import ANYTIME_SHARE, MOVED_LEVEL, SLICE_SHARE

_Stored = Iterator[tuple[str, Guarantee]]


def recounted(slices: Slices, faults: Any, times: Any = None) -> tuple[Count, ...]:
    """The rows of each slice, and the faults among them."""
    within = (slices.codes >= 0) & (slices.codes < len(slices.names))
    rows, errors = (
        np.bincount(slices.codes[mask], None if times is None else times[mask], len(slices.names)).astype(int)
        for mask in (within, within & faults)
    )
    return tuple(map(Count, rows.tolist(), errors.tolist()))


def total_of(rows: CountedRows) -> Count:
    return recounted(Slices([None], np.zeros(len(rows.wrong), dtype=np.int8)), rows.wrong, rows.times)[0]


def errors_as_losses(rows: CountedRows) -> dict[float, int]:
    return _losses(Slices((0, 1), rows.wrong.astype(np.int8)), rows, Fraction(0), Fraction(1))


def check_guarantees(
    c: Certificate, rates: Sequence[Rate | Loss], rows: CountedRows, bounds: BoundChecks, part: Fraction
) -> None:
    """The error rate has one ``part`` of δ, and the other ``rates`` theirs. The step kept must have been checked."""
    kept, stored = (
        c.trace[c.step],
        ((f"guarantees[{place}]", each) for place, each in enumerate(c.guarantees)),
    )
    at, first = _next(stored)
    is_a_mean = first.losses is not None and rows.groups is not None
    losses = tuple(errors_as_losses(rows).items()) if is_a_mean else None
    total = asdict(total_of(rows if is_a_mean else rows.independent))
    require_fields(
        at, first, part, quantity="error", by=None, given=None, option=None, losses=losses, **total
    )
    require_fields(at, first, part, pub=c.pub, log_inv_delta=kept.log_inv_delta, bound=kept.risk_bound)
    for rate in rates:
        if isinstance(rate, Loss):
            _check_loss(c, rate, rows, bounds, part, stored)
        else:
            _check_slices(c, rate, rows.independent, bounds, part, stored)
    require(next(stored, None) is None, "the length of guarantees", "there are more than its options ask for")


def _next(stored: _Stored) -> tuple[str, Guarantee]:
    found = next(stored, None)
    require(found, "the length of guarantees", "there are fewer than its options ask for")
    assert found
    return found


def _check_slices(
    c: Certificate, rate: Rate, rows: CountedRows, bounds: BoundChecks, part: Fraction, stored: _Stored
) -> None:
    slices = rate.among(rows)
    size = max(len(slices.names) + len(slices.others), int(slices.codes.max()) + 1)
    share = rate.parts * (ANYTIME_SHARE if c.asked.get("anytime") else SLICE_SHARE).exactly(slices=size)
    for name, count in zip(slices.names, recounted(slices, rate.fault(rows), rows.times), strict=True):
        at, each = _next(stored)
        what = {
            "quantity": rate.quantity,
            "by": rate.by,
            "given": name,
            "option": rate.option,
            "losses": None,
        }
        require_fields(at, each, part * share, **what, pub=c.pub, **asdict(count))
        level = _level(c, at, each, share)
        known = level if count.rows else None
        bounds.require_risk(f"{at}.bound", each.bound, errors=count.errors, n=count.rows, level=known)


def _check_loss(
    c: Certificate, loss: Loss, rows: CountedRows, bounds: BoundChecks, part: Fraction, stored: _Stored
) -> None:
    (at, each), losses = _next(stored), _losses(loss.values(rows), rows, loss.low, loss.high)
    what = {"quantity": loss.quantity, "by": None, "given": None, "option": loss.option}
    require_fields(
        at, each, part * loss.parts, **what, losses=tuple(losses.items()), **asdict(total_of(rows))
    )
    mean, level = (Fraction(each.bound) - loss.low) / (loss.high - loss.low), _level(c, at, each, loss.parts)
    bounds.require_mean(f"{at}.bound", mean, pub=each.pub, losses=losses, level=level)


def _losses(values: Slices, rows: CountedRows, low: Fraction, high: Fraction) -> dict[float, int]:
    """How many rows, or groups, have each loss, once that is scaled and rounded up."""
    units: Counter[Fraction] = Counter()
    if rows.groups is None:
        for value, count in zip(values.names, recounted(values, rows.wrong, rows.times), strict=True):
            units[Fraction(value)] += count.rows
    else:
        members: dict[int, list[int]] = {}
        for group, code in zip(rows.groups.tolist(), values.codes.tolist(), strict=True):
            members.setdefault(group, []).append(code)
        for codes, times in Counter(tuple(sorted(codes)) for codes in members.values()).items():
            total = sum(Fraction(values.names[code]) * k for code, k in Counter(codes).items())
            units[Fraction(total) / len(codes)] += times
    losses: Counter[float] = Counter()
    for value, times in sorted(units.items()):
        nearest = float(scaled := (value - low) / (high - low))
        losses[nearest if nearest >= scaled else math.nextafter(nearest, 2)] += times
    return dict(+losses)


def _level(c: Certificate, at: str, each: Guarantee, share: Fraction | int) -> float | None:
    if (overall := c.trace[c.step].log_inv_delta) is None:
        require_equal(f"{at}.log_inv_delta", each.log_inv_delta, None)
        return None
    return require_level(
        f"{at}.log_inv_delta", each.log_inv_delta, MOVED_LEVEL(log_inv_delta=overall, share=share)
    )


def require_fields(at: str, stored: Guarantee, share: Fraction, **found: object) -> None:
    for name, value in found.items():
        require_equal(f"{at}.{name}", getattr(stored, name), value)
    is_rounded_down = stored.delta <= share < np.nextafter(stored.delta, 1).item()
    require(
        is_rounded_down, f"{at}.delta", f"the certificate has {stored.delta}, but its share is {float(share)}"
    )
