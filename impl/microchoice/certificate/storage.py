"""A certificate's fields as JSON, in whichever format they were issued, and the schema of that JSON."""

import functools
import json
import operator
from collections import Counter
from typing import Annotated, Any

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from microchoice.certificate import format_1, format_2, format_3, format_4
from microchoice.certificate.records import picked
from microchoice.errors import InputError, listing
from microchoice.limits import MAX_CERTIFICATE_BYTES

FORMAT_VERSION = 4
PROCEDURE_VERSION = 1  # Changes with the draws, the pilot or the tie rule.

_CODECS = {1: format_1, 2: format_2, 3: format_3, 4: format_4}
_EXACTLY = ConfigDict(extra="forbid", allow_inf_nan=False)
_NEWEST = {"format_version": FORMAT_VERSION, "procedure_version": PROCEDURE_VERSION}


def fields_of(certificate: Any) -> dict[str, Any]:
    """What the certificate's own format stores of it."""
    fields: dict[str, Any] = picked(
        certificate, _CODECS[certificate.format_version].MODELS[certificate.model]
    )
    return fields


def checksum(certificate: Any) -> str:
    """What its ``checksum`` must be, by the rule of its own format."""
    digest: str = _CODECS[certificate.format_version].checksum(fields_of(certificate))
    return digest


def dumps(fields: dict[str, Any]) -> str:
    """One line for each field, and for each step or node."""

    def text(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n  " + ",\n  ".join(map(text, value)) + "\n ]"
        return json.dumps(value, allow_nan=False)

    result = "{\n" + ",\n".join(f' "{name}": {text(value)}' for name, value in fields.items()) + "\n}\n"
    _require_size(result)
    return result


def loads(text: str | bytes) -> dict[str, Any]:
    """The fields, if they are exactly those of the format that they name."""
    if not isinstance(text, str | bytes):
        raise InputError(f"from_json takes JSON text, not a {type(text).__name__}; read the file first")
    _require_size(text)
    try:
        fields = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and error.pos == 0 and error.doc:
            start = error.doc[:40].partition("\n")[0]
            raise InputError(
                f"this is not a certificate, which is JSON text: it starts with {start!r}"
            ) from error
        raise InputError(f"this is not a certificate: its JSON is malformed or cut off ({error})") from error
    if not isinstance(fields, dict) or "format_version" not in fields:
        raise InputError("this is not a certificate: it has no format_version")
    for name, newest in _NEWEST.items():
        if isinstance(fields.get(name), int) and fields[name] > newest:
            raise InputError(
                f"the certificate has {name} {fields[name]}; reading it needs a later microchoice"
            )
    version = fields["format_version"] if fields["format_version"] in list(_CODECS) else FORMAT_VERSION
    text = json.dumps(fields)
    del fields  # With millions of columns, it is most of the memory in use.
    try:
        checked: dict[str, Any] = _adapter(version).validate_json(text, strict=True)
    except ValidationError as error:
        raise InputError(f"the certificate is malformed at {_first_fault(error)}") from error
    return checked


def _first_fault(error: ValidationError) -> str:
    """Where an object may be of several kinds, each reports its faults. The kind with the fewest was meant."""
    faults = error.errors()
    counts = Counter(fault["loc"][:-1] for fault in faults)
    first = min(faults, key=lambda fault: counts[fault["loc"][:-1]])
    place = ".".join(str(part) for part in first["loc"][1:]) or "its top level"
    found = f", not {listing([first['input']])}" if first["type"] == "literal_error" else ""
    return f"{place}: {first['msg']}{found}"


def schema() -> dict[str, Any]:
    """The JSON Schema that docs/certificate.schema.json publishes. It covers every format."""
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "microchoice certificate"}
    kinds = (kind for codec in _CODECS.values() for kind in codec.MODELS.values())
    return head | TypeAdapter(functools.reduce(operator.or_, kinds), config=_EXACTLY).json_schema()


@functools.cache
def _adapter(version: int) -> TypeAdapter[Any]:
    models = functools.reduce(operator.or_, _CODECS[version].MODELS.values())
    either: Any = Annotated[models, Field(discriminator="model")]
    return TypeAdapter(either, config=_EXACTLY)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A field given twice could show a reader one value and the program another."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a field is given twice")
    return fields


def _require_size(text: str | bytes) -> None:
    if len(text) > MAX_CERTIFICATE_BYTES:
        raise InputError(f"the certificate is larger than the limit of {MAX_CERTIFICATE_BYTES // 2**20} MiB")
