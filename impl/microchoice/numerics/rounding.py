"""Ball arithmetic, and the way back to floats in the safe direction.

A ball (python-flint's ``arb``) encloses a true value. A comparison of balls is True only when it is certain,
so the code always asserts the safe side of a comparison and never negates the unsafe one.
"""

import functools
import math
import threading
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, ParamSpec, TypeVar

if TYPE_CHECKING:  # Loaded on first use: --help reads the table of methods, which imports this.
    from flint import arb

_PRECISION = 192
_LOCK = threading.RLock()  # The precision is one setting for all threads.
_P = ParamSpec("_P")
_T = TypeVar("_T")


def precise(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Run ``function`` with narrow balls, and leave python-flint's global precision as it was."""

    @functools.wraps(function)
    def wrapper(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        from flint import ctx

        with _LOCK, ctx.workprec(_PRECISION):
            return function(*args, **kwargs)

    return wrapper


def ball(value: Fraction) -> "arb":
    """A ball around a rational number."""
    from flint import arb

    return arb(value.numerator) / value.denominator


def ball_up(value: "arb") -> float:
    """The least float that is certainly not below ``value``."""
    from flint import arb

    if not value.is_finite():
        return math.inf
    top = value.upper()
    nearest = float(top)
    return nearest if arb(nearest) >= top else math.nextafter(nearest, math.inf)


def fraction_up(value: Fraction) -> float:
    """The least float that is not below ``value``."""
    try:
        nearest = float(value)
    except OverflowError:
        return math.inf
    return nearest if nearest >= value else math.nextafter(nearest, math.inf)
