"""How a verification stops at its first mismatch."""

import math
from collections.abc import Sequence

from microchoice.render.text import clipped

_LONGEST_VALUE = 200


class Unverified(Exception):
    """A field of the certificate is not borne out."""

    def __init__(self, field: str, detail: str) -> None:
        super().__init__(f"{field}: {detail}")
        self.field, self.detail = field, detail


def require(holds: object, field: str, detail: str) -> None:
    """Fail the verification at this ``field``, unless the condition holds."""
    if not holds:
        raise Unverified(field, detail)


def require_equal(field: str, stored: object, found: object) -> None:
    """Fail the verification at this ``field``, unless what was stored is what was found."""
    if stored != found:
        has, finds = (clipped(repr(each), _LONGEST_VALUE) for each in (stored, found))
        raise Unverified(field, f"the certificate has {has}, but the check finds {finds}")


def require_all_equal(field: str, stored: Sequence[object], found: Sequence[object]) -> None:
    require_equal(f"the length of {field}", len(stored), len(found))
    if tuple(stored) != tuple(found):
        place = next(place for place, one in enumerate(stored) if one != found[place])
        require_equal(f"{field}[{place}]", stored[place], found[place])


def require_within(field: str, value: int | None, low: int, high: float = math.inf) -> int:
    if value is None or not low <= value <= high:
        raise Unverified(field, f"{value} is not from {low} to {high}")
    return value
