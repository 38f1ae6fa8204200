"""Format 1, which is frozen. Its fields are listed here, so nothing that a class gains can change it."""

import hashlib
import json
from typing import Any, Literal

from microchoice.certificate.records import record

_Label = bool | int | float | str

ORIGIN = record("Origin", {"header": tuple[str, ...], "label": str, "dropped": tuple[str, ...]})
COLUMNS = record(
    "Columns",
    {
        "names": tuple[str, ...],
        "levels": dict[str, tuple[str | None, ...]],
        "named": bool,
        "origin": ORIGIN | None,
    },
)
_STEP: dict[str, Any] = {"errors": int, "log_inv_delta": float | None, "risk_bound": float}
_PERCEPTRON_STEP = record(
    "PrecedenceStep", _STEP | {"alternatives_bound": int | float | None, "rank": int | None}
)
_PERCEPTRON_STEP |= record("UntouchedStep", _STEP | {"untouched_rows": int, "untouched_errors": int})
_TREE_STEP = record("TreeStep", {"splits": int} | _STEP)
_NODE = record(
    "Split", {"column": int, "threshold": float, "missing_left": bool, "left": int, "right": int, "rows": int}
)
_NODE |= record("Leaf", {"outcome": int, "rows": int, "errors": int})

_COMMON: dict[str, Any] = {
    "format_version": Literal[1],
    "procedure_version": Literal[1],
    "issued_by": str,
    "model": str,
    "method": str,
    "pub": str,
    "pub_built_in": bool,
    "delta": float,
    "risk_bound": float,
    "train_errors": int,
    "majority_errors": int,
    "rows": int,
    "n": int,
    "n_test": int | None,
    "seed": int | None,
    "assumptions": tuple[str, ...],
    "warnings": tuple[str, ...],
    "fingerprint": str,
    "classes": tuple[_Label, ...],
    "positive": _Label | None,
    "columns": COLUMNS,
    "checksum": str,
}
PERCEPTRON: dict[str, Any] = _COMMON | {
    "model": Literal["perceptron"],
    "method": Literal["paper", "exact", "untouched"],
    "seed": int,
    "positive": _Label,
    "max_steps": int,
    "keep": Literal["best", "last"],
    "bias": bool,
    "scale": bool,
    "restarts": int,
    "restart": int,
    "step_weights": tuple[str, ...] | None,
    "step": int,
    "intercept": float,
    "weights": tuple[float, ...],
    "fill": tuple[float, ...],
    "trace": tuple[_PERCEPTRON_STEP, ...],  # type: ignore[valid-type]
}
TREE: dict[str, Any] = _COMMON | {
    "model": Literal["tree"],
    "method": Literal["binned", "continuous"],
    "max_steps": int | None,
    "step": int,
    "tree": tuple[_NODE, ...],  # type: ignore[valid-type]
    "trace": tuple[_TREE_STEP, ...],  # type: ignore[valid-type]
}

MODELS = {"perceptron": record("PerceptronCertificate", PERCEPTRON), "tree": record("TreeCertificate", TREE)}


def checksum(fields: dict[str, Any]) -> str:
    """SHA-256 of the other fields, as compact JSON with sorted keys. It shows an edit, but is no signature."""
    others = {name: value for name, value in fields.items() if name != "checksum"}
    text = json.dumps(
        json.loads(json.dumps(others), parse_float=_number), sort_keys=True, separators=(",", ":")
    )
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _number(text: str) -> float:
    """Some JSON tools write 2.0 as 2, so whole numbers are hashed without a point."""
    value = float(text)
    return int(value) if value.is_integer() else value
