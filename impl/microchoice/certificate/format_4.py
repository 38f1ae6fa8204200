"""Format 4: format 3, with what its maker assumed, and with only the levels that the classifier uses."""

from typing import Any, Literal

from microchoice.certificate import format_2, format_3
from microchoice.certificate.format_1 import checksum as checksum
from microchoice.certificate.records import record

_CHANGES: dict[str, Any] = {
    "format_version": Literal[4],
    "assumed": tuple[record("Assumed", {"what": str, "clause": str}), ...],  # type: ignore[misc]
    "columns": record(
        "Columns4", format_2.CHANGES["columns"].__annotations__ | {"unused_levels": dict[str, int]}
    ),
}

MODELS = {
    model: record(f"{model.capitalize()}Certificate4", fields.__annotations__ | _CHANGES)
    for model, fields in format_3.MODELS.items()
}
