"""The part of a new certificate that does not depend on the model: its assumptions, warnings and data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from microchoice import __version__
from microchoice.certificate.base import Certificate
from microchoice.certificate.storage import FORMAT_VERSION, PROCEDURE_VERSION, checksum
from microchoice.core.classes import ClassCount, class_bounds
from microchoice.core.paths import Step
from microchoice.data.dataset import Dataset, fingerprint
from microchoice.data.labels import Label, near_identical
from microchoice.data.table import Columns
from microchoice.doubts import Assumed
from microchoice.errors import listing
from microchoice.pubs.base import Pub
from microchoice.pubs.registry import is_built_in
from microchoice.render.text import percent

NOT_PICKED = "This run was not picked from among several seeds or settings."
TRAINED_HERE: tuple[str, ...] = (
    "The classes, the columns and their types were read from the data, and are taken as given beforehand.",
    "No column was chosen, scaled or filled in by looking at these rows before this run.",
    NOT_PICKED,
)
"""What is assumed of a classifier that is counted on its own training rows."""
_INDEPENDENT = "The {0} are independent draws from one distribution, and new {0} will come from it too."

_Kind = TypeVar("_Kind", bound=Certificate)


def with_checksum(certificate: _Kind) -> _Kind:
    return replace(certificate, checksum=checksum(certificate))


def common_fields(
    data: Dataset,
    *,
    columns: Columns,
    positive: Label | None,
    pub: Pub,
    risk_bound: float,
    assumptions: Sequence[str],
    assumed: tuple[Assumed, ...],
    warnings: Sequence[str],
) -> dict[str, Any]:
    """Keyword arguments for any kind of certificate, given the model's own assumptions and the data's warnings."""
    whole, independent = data.whole, _INDEPENDENT.format("groups" if data.groups else "rows")
    majority_errors = whole.majority_errors(positive)
    return {
        "format_version": FORMAT_VERSION,
        "procedure_version": PROCEDURE_VERSION,
        "issued_by": f"microchoice {__version__}",
        "pub": pub.name,
        "pub_built_in": is_built_in(pub),
        "risk_bound": risk_bound,
        "majority_errors": majority_errors,
        "rows": whole.rows,
        "groups": data.groups.recorded() if data.groups else None,
        "assumptions": (
            independent,
            *assumptions,
            *(x.sentence for x in assumed),
        ),
        "assumed": assumed,
        "warnings": (*warnings, *bound_warnings(risk_bound, majority_errors / whole.rows)),
        "fingerprint": fingerprint(whole.features, whole.codes),
        "classes": data.classes,
        "positive": positive,
        "columns": columns,
        "checksum": "",
    }


def class_fields(
    counts: Sequence[ClassCount],
    pub: Pub,
    kept: Step,
    *,
    per_class: bool,
    bounded: Sequence[ClassCount] | None = None,
) -> dict[str, Any]:
    """The count of each class; and its bound, which rests on ``bounded`` if that is not all the counted rows."""
    L, bounds = class_bounds(bounded or counts, pub, kept.log_inv_delta) if per_class else (None, None)
    return {"class_counts": tuple(counts), "class_log_inv_delta": L, "class_bounds": bounds}


def label_warnings(data: Dataset) -> list[str]:
    """To keep two classes apart can only add errors, so this is no doubt about the bound."""
    if alike := near_identical(data.classes):
        return [f"The labels {listing(alike)} are nearly identical, but count as different classes."]
    return []


def bound_warnings(risk_bound: float, majority_error: float) -> list[str]:
    if risk_bound >= 1:
        return ["The bound is vacuous: every classifier's error rate is at most 100%."]
    if risk_bound >= majority_error:
        return [
            "The bound is no better than the majority class: always naming the commonest class "
            f"gets {percent(majority_error)} of these rows wrong."
        ]
    return []
