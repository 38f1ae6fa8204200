"""A certificate as JSON text."""

import functools
import json
from collections import Counter
from typing import TYPE_CHECKING, Any

from microchoice.certificate.migration import FORMAT_VERSION, migrated
from microchoice.errors import InputError, listing
from microchoice.limits import MAX_CERTIFICATE_BYTES
from microchoice.registry import kind_of

if TYPE_CHECKING:  # Only reading needs it.
    from pydantic import TypeAdapter, ValidationError

PROCEDURE_VERSION = 1  # Changes with the draws, the pilot or the tie rule.

_NEWEST = {"format_version": FORMAT_VERSION, "procedure_version": PROCEDURE_VERSION}


def dumps(fields: dict[str, Any]) -> str:
    """One line for each field, and for each step or node."""

    def text(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n  " + ",\n  ".join(map(text, value)) + "\n ]"
        return json.dumps(value, allow_nan=False)

    result = "{\n" + ",\n".join(f' "{name}": {text(value)}' for name, value in fields.items()) + "\n}\n"
    _require_size(result)
    return result


def loads(text: str | bytes) -> Any:
    """The certificate, in today's format, if its fields are exactly those of the format that they name."""
    fields = _parsed(text)
    return _built(fields) if fields["format_version"] == FORMAT_VERSION else migrated(fields, _built)


def _parsed(text: str | bytes) -> dict[str, Any]:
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
    return fields


def _built(fields: dict[str, Any]) -> Any:
    from pydantic import ValidationError

    try:
        kind = kind_of(fields.get("model"), fields.get("method"))
    except InputError as error:
        raise InputError(f"the certificate is malformed: {error}") from error
    text = json.dumps(fields)
    fields.clear()  # With millions of columns, it is most of the memory in use.
    try:
        return adapter(kind.part("certificate")).validate_json(text, strict=True)
    except ValidationError as error:
        raise InputError(f"the certificate is malformed at {_first_fault(error)}") from error


def _first_fault(error: "ValidationError") -> str:
    """Where an object may be of several kinds, each reports its faults. The kind with the fewest was meant."""
    faults = error.errors()
    counts = Counter(fault["loc"][:-1] for fault in faults)
    first = min(faults, key=lambda fault: counts[fault["loc"][:-1]])
    place = ".".join(str(part) for part in first["loc"]) or "its top level"
    found = f", not {listing([first['input']])}" if first["type"] == "literal_error" else ""
    return f"{place}: {first['msg']}{found}"


@functools.cache
def adapter(certificate: type) -> "TypeAdapter[Any]":
    """What checks the types of a kind of certificate, and gives its JSON Schema."""
    from pydantic import TypeAdapter

    return TypeAdapter(certificate)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A field given twice could show a reader one value and the program another."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a field is given twice")
    return fields


def _require_size(text: str | bytes) -> None:
    if len(text) > MAX_CERTIFICATE_BYTES:
        raise InputError(f"the certificate is larger than the limit of {MAX_CERTIFICATE_BYTES // 2**20} MiB")
