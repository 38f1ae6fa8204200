"""§4: the weights t_j, by which the steps of a path share δ."""

import itertools
import numbers
from collections.abc import Callable, Iterator
from fractions import Fraction

from microchoice.errors import InputError

StepWeights = Callable[[int], Fraction | float]

_LONGEST_DENOMINATOR = 2**1074  # That of the least float, so no float is rounded.


def telescoping(j: int) -> Fraction:
    """t_j = 1/((j + 1)(j + 2)), the paper's example in §6.4."""
    return Fraction(1, (j + 1) * (j + 2))


def exact_weight(name: str, value: object) -> Fraction:
    """A weight from 0 to 1, at its exact value."""
    weight = value if isinstance(value, Fraction) else float(value) if isinstance(value, numbers.Real) else -1
    if not 0 <= weight <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
    return Fraction(weight)


def checked_weights(step_weights: StepWeights) -> Iterator[Fraction]:
    """t_0, t_1, … as exact numbers, refused as soon as they sum to more than 1."""
    if not callable(step_weights):
        raise InputError(f"step_weights must be a function from j to t_j, not {step_weights!r}")
    total = Fraction(0)
    for j in itertools.count():  # pragma: no branch, since it has no end
        t = exact_weight(f"step weight t_{j}", step_weights(j))
        if t.denominator > _LONGEST_DENOMINATOR:  # Rounded down, so that a certificate can write it out.
            t = Fraction(int(t * _LONGEST_DENOMINATOR), _LONGEST_DENOMINATOR)
        total += t
        if total > 1:
            raise InputError(
                f"the step weights t_0 to t_{j} sum to more than 1 (floats count at their exact value; "
                "return a Fraction to avoid their rounding)"
            )
        yield t
