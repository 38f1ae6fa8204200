"""From the formats of earlier releases to today's. No other module knows of them.

Each format only added fields, so a migration gives each new field the value that says what the old release did.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any

from microchoice.certificate.checksum import checksum, with_checksum
from microchoice.core.guarantees import Count, Guarantee
from microchoice.errors import InputError
from microchoice.numerics.rounding import fraction_up

FORMAT_VERSION = 4

_ADDED: dict[int, dict[str, dict[str, Any]]] = {
    2: {"columns": {"reading": None}},
    3: {
        "all": dict.fromkeys(["groups", "class_counts", "class_log_inv_delta", "class_bounds"]),
        "perceptron": {"untouched_class_counts": None},
    },
    4: {
        "all": {"asked": {}, "guarantees": [], "gates": [], "about": {}}
        | dict.fromkeys(["assumed", "threshold", "model_fingerprint", "migrated_from"]),
        "columns": {"unused_levels": {}},
        "reading": {"as_shown": True},
        "tree": {"cut_counts": None},
    },
}
"""What each format added: to all certificates, to those of one model, to ``columns`` and to its ``reading``."""


@dataclass(frozen=True)
class Original:
    """The format in which a certificate was issued, and the checksum that it had there."""

    format_version: int
    checksum: str


def migrated(fields: dict[str, Any], build: Callable[[dict[str, Any]], Any]) -> Any:
    """The certificate of these older ``fields``. It gets a new checksum only if their own holds."""
    if type(version := fields["format_version"]) is not int or version < 1:
        raise InputError(f"the certificate is malformed at format_version: there is no format {version!r}")
    is_unedited = _has_its_checksum(fields)
    columns = fields.get("columns")
    parts = {str(fields.get("model")): fields, "all": fields, "columns": columns}
    parts["reading"] = columns.get("reading") if isinstance(columns, dict) else None
    for later in range(version + 1, FORMAT_VERSION + 1):
        for name, added in _ADDED[later].items():
            if isinstance(part := parts.get(name), dict):
                if early := sorted(added.keys() & part.keys()):
                    raise InputError(
                        f"the certificate is malformed at {early[0]}: format {version} has no such field"
                    )
                part |= added
    old = build(fields | {"format_version": FORMAT_VERSION})
    new = replace(
        old,
        asked={"per_class": True} if old.class_bounds else {},
        guarantees=_guarantees(old),
        migrated_from=Original(version, old.checksum),
    )
    return with_checksum(new) if is_unedited else new


def _has_its_checksum(fields: dict[str, Any]) -> bool:
    try:
        return bool(fields.get("checksum") == checksum(fields))
    except RecursionError:
        return False


def _guarantees(c: Any) -> tuple[Guarantee, ...]:
    """The error rate had all of δ, or half of it if the classes shared the other half."""
    kept = c.trace[c.step] if 0 <= c.step < len(c.trace) else None
    rows, errors = getattr(kept, "untouched_rows", c.n), getattr(kept, "untouched_errors", c.train_errors)
    share = Fraction(c.delta) / (2 if c.class_bounds else 1)
    L = kept.log_inv_delta if kept else None
    error = Guarantee(
        quantity="error",
        rows=rows,
        errors=errors,
        pub=c.pub,
        delta=-fraction_up(-share),
        log_inv_delta=L,
        bound=c.risk_bound,
    )
    counts: tuple[Count, ...] = getattr(c, "untouched_class_counts", None) or c.class_counts or ()
    miss = replace(
        error, quantity="miss", by="class", option="per_class", log_inv_delta=c.class_log_inv_delta
    )
    return error, *(
        replace(miss, given=y, **asdict(each), delta=-fraction_up(-share / len(c.classes)), bound=bound)
        for y, each, bound in zip(c.classes, counts, c.class_bounds or (), strict=False)
    )
