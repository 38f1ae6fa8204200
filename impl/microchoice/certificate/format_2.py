"""Format 2: format 1, with the way that the training data's cells were read. It takes any method's name."""

from typing import Any, Literal

from microchoice.certificate import format_1
from microchoice.certificate.format_1 import checksum as checksum
from microchoice.certificate.records import record

READING = record(
    "Reading",
    {
        "encoding": str | None,
        "decimal": Literal[".", ","] | None,
        "other_decimal": tuple[str, ...],
        "missing": tuple[str, ...],
        "declared": tuple[str, ...],
        "index_base": Literal[0, 1] | None,
    },
)
_CHANGES: dict[str, Any] = {
    "format_version": Literal[2],
    "method": str,
    "columns": record("Columns", format_1.COLUMNS.__annotations__ | {"reading": READING}),
}

MODELS = {
    "perceptron": record("PerceptronCertificate", format_1.PERCEPTRON | _CHANGES),
    "tree": record("TreeCertificate", format_1.TREE | _CHANGES),
}
