"""Asking a PUB, which may be anyone's code, and taking its answer at its exact value."""

import math
import numbers
from fractions import Fraction
from typing import cast

from microchoice.errors import InputError
from microchoice.pubs.base import Pub


class PubError(InputError):
    """A PUB gave no gap, or one that is too low."""


def rate_bound(pub: Pub, errors: int, log_inv_delta: float, **sizes: int) -> Fraction | float:
    """m/n + G_c, exactly, or infinity. No rate is negative, so a negative bound becomes 0."""
    if log_inv_delta == math.inf:
        return math.inf
    arguments = {"errors": errors, **sizes, "log_inv_delta": log_inv_delta}
    try:
        gap: object = pub.gap(errors=errors, log_inv_delta=log_inv_delta, **sizes)
    except PubError:
        raise
    except Exception as error:
        raise PubError(f"the PUB {pub.name!r} raised {error!r} at {arguments}") from error
    if not isinstance(gap, numbers.Real) or not float(gap) > -math.inf:
        raise PubError(
            f"the PUB {pub.name!r} returned {gap!r}, which is not a gap, at {arguments}; "
            "return a float, or math.inf where there is no bound"
        )
    if gap == math.inf:
        return math.inf
    nearest = float(gap)
    if isinstance(gap, Fraction):
        exact = gap
    else:  # A type wider than float may have been rounded down.
        exact = Fraction(math.nextafter(nearest, math.inf) if nearest < cast(float, gap) else nearest)
    return max(Fraction(errors, sizes["n"]) + exact, Fraction(0))
