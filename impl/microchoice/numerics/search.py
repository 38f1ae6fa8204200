"""Where a monotone condition starts to hold: on the integers, or on a fixed grid of rates.

An inversion over p takes the least point of the grid that it can confirm. The answer then does not depend on how the
search went, so it is exactly monotone in L. The points are the floats with 36 fraction bits, numbered in order:
neighbours differ by at most 1.5·10⁻¹¹, relatively.
"""

import struct
from collections.abc import Callable
from fractions import Fraction

_DROPPED_BITS = 16


def grid_index(rate: float) -> int:
    """The number of the last point at or below ``rate`` ≥ 0."""
    return int.from_bytes(struct.pack(">d", rate)) >> _DROPPED_BITS


def grid_rate(index: int) -> Fraction:
    return Fraction(struct.unpack(">d", (index << _DROPPED_BITS).to_bytes(8))[0])


GRID_ONE = grid_index(1.0)


def least_true(holds: Callable[[int], bool], *, low: int, high: int, guess: int) -> int:
    """The least integer in [low, high] at which ``holds``; ``high`` is taken to qualify, unasked.

    The answer is ``high`` or a point where ``holds`` returned True, however bad the guess: a guess costs
    time, never soundness. A right guess takes two calls.
    """
    point, stride = guess, 1
    while low < high:
        point = min(max(point, low), high - 1)
        if holds(point):
            high = point
            point = max(high - stride, (low + high) // 2)
        else:
            low = point + 1
            point = min(point + stride, (low + high) // 2)
        stride *= 2
    return high
