"""The monotone envelope of a PUB: the greatest of its values over fewer errors, or over a smaller L."""

import functools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Literal

from microchoice.errors import require_choice
from microchoice.numerics.rounding import fraction_up
from microchoice.pubs.base import IidPub, Pub, PubLike, WithoutReplacementPub, checked_arguments
from microchoice.pubs.rate_bound import rate_bound
from microchoice.pubs.registry import get_pub

_BITS = 6
_LEAST_LEVEL = Fraction(1, 2)


def monotone_envelope(pub: PubLike, *, over: Literal["errors", "log_inv_delta"] = "errors") -> Pub:
    """A PUB whose bound never falls as one argument grows, from one whose bound does, as at a side condition.

    The argument ``over`` is rounded up to six binary digits, which changes no count up to 64 and adds at most 3.2%.
    The bound is the greatest that ``pub`` gives there or at any such number below. An L is taken to be at least 1/2.

    >>> import sympy
    >>> m, n, L = sympy.symbols("m n L")
    >>> dips = sympy.sqrt(L / n) + sympy.Piecewise((sympy.Rational(1, 4), m < 2), (0, True))
    >>> monotone_envelope(dips).gap(errors=2, n=16, log_inv_delta=1.0)
    0.4375
    """
    inner = get_pub(pub)
    kind = _WithoutReplacementEnvelope if isinstance(inner, WithoutReplacementPub) else _IidEnvelope
    return kind(inner, require_choice("over", over, ["errors", "log_inv_delta"]))


class _Envelope:
    def __init__(self, pub: Pub, over: str) -> None:
        self.name, self.source, self._pub, self._over = (
            f"{pub.name}-envelope",
            getattr(pub, "source", None),
            pub,
            over,
        )

    def gap(self, *, errors: int, log_inv_delta: float, **sizes: int) -> Any:
        m, n, L = checked_arguments(errors, sizes["n"], log_inv_delta)
        if self._over == "errors":
            cases = ((min(int(x), n), L) for x in _grid_up_to(m, Fraction(0)))
        else:
            cases = ((m, float(x)) for x in _grid_up_to(L, _LEAST_LEVEL))
        greatest: Fraction | float = Fraction(0)
        for case in cases:
            if (greatest := max(greatest, rate_bound(self._pub, *case, **sizes))) >= 1:
                break
        return fraction_up(Fraction(min(greatest, 1)) - Fraction(m, n))


def _grid_up_to(end: float, start: Fraction) -> Iterator[Fraction]:
    """From ``start`` to the first point at or above ``end``. From 0, the points are whole."""
    yield (point := start)
    while point < end:
        yield (point := _next(point, whole=not start))


@functools.cache
def _next(point: Fraction, *, whole: bool) -> Fraction:
    step = Fraction(2) ** (math.frexp(point)[1] - _BITS)
    return point + (max(step, Fraction(1)) if whole else step)


class _IidEnvelope(_Envelope, IidPub):
    pass


class _WithoutReplacementEnvelope(_Envelope, WithoutReplacementPub):
    pass
