"""A certificate's fields as plain data, and their checksum. The rule is the same in every format."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import fields as fields_of_class
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar

_ITEMS_AT_ONCE = 2**14
_Certificate = TypeVar("_Certificate", bound=Any)


def plain(value: Any) -> Any:
    """Records as dictionaries, and several of them as a list. A tuple of numbers or names stays as it is."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields_of_class(value)}
    return list(map(plain, value)) if isinstance(value, tuple) and value and is_dataclass(value[0]) else value


def with_checksum(certificate: _Certificate) -> _Certificate:
    stamped: _Certificate = replace(certificate, checksum=checksum(plain(certificate)))
    return stamped


def is_unedited(certificate: Any) -> bool:
    return bool(certificate.checksum == checksum(plain(certificate)))


def checksum(fields: dict[str, Any]) -> str:
    """SHA-256 of the other fields, as compact JSON with sorted keys. It shows an edit, but is no signature."""
    digest = hashlib.sha256()
    for piece in _pieces({name: value for name, value in fields.items() if name != "checksum"}):
        digest.update(piece.encode())
    return f"sha256:{digest.hexdigest()}"


def _pieces(value: Any) -> Iterator[str]:
    """`_compact` of the value, a little at a time: a list may have millions of names or zeros."""
    if isinstance(value, dict) and value:
        for place, name in enumerate(sorted(value)):
            yield f"{',' if place else '{'}{json.dumps(name)}:"
            yield from _pieces(value[name])
        yield "}"
    elif isinstance(value, tuple | list) and value:
        for start in range(0, len(value), _ITEMS_AT_ONCE):
            yield ("," if start else "[") + _items(value[start : start + _ITEMS_AT_ONCE])
        yield "]"
    else:
        yield _compact(value)


def _items(values: Sequence[Any]) -> str:
    kinds = set(map(type, values))
    if kinds == {str}:
        if "".join(values).encode(errors="replace").isalnum():  # Nothing needs an escape.
            return '"' + '","'.join(values) + '"'
        return json.dumps(values, separators=(",", ":"))[1:-1]
    if kinds == {float} and not any(values):
        return "0" + ",0" * (len(values) - 1)
    if kinds == {float}:
        return json.dumps([int(x) if x.is_integer() else x for x in values], separators=(",", ":"))[1:-1]
    return _compact(values)[1:-1]


def _compact(value: Any) -> str:
    plain = json.loads(json.dumps(value), parse_float=_number)
    return json.dumps(plain, sort_keys=True, separators=(",", ":"))


def _number(text: str) -> float:
    """Some JSON tools write 2.0 as 2, so whole numbers are hashed without a point."""
    value = float(text)
    return int(value) if value.is_integer() else value
