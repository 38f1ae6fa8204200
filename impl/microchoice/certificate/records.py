"""How a format lists its fields, and picks just those from an object."""

from functools import cache
from typing import Any, cast, get_args

from typing_extensions import TypedDict, is_typeddict


def record(name: str, fields: dict[str, Any]) -> Any:
    """The type of a JSON object with exactly these fields, in this order."""
    return cast(Any, TypedDict)(name, fields)


def picked(value: Any, shape: Any) -> Any:
    """The value as JSON data, with the fields that ``shape`` lists at each depth and no others."""
    if value is None or not _records(shape):
        return value
    if isinstance(value, tuple):
        return [picked(item, shape) for item in value]
    fields = next(fields for fields in _records(shape) if fields.keys() <= vars(value).keys())
    return {name: picked(getattr(value, name), kind) for name, kind in fields.items()}


@cache
def _records(shape: Any) -> list[dict[str, Any]]:
    """The fields of each kind of object that can stand in this place."""
    if is_typeddict(shape):
        return [shape.__annotations__]
    return [fields for part in get_args(shape) for fields in _records(part)]
