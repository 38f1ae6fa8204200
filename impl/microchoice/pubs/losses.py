"""A sample of losses, as a PUB for a loss is given it."""

import numbers
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from microchoice.errors import InputError, require_integer
from microchoice.limits import MAX_SAMPLE


class Losses(Mapping[Fraction, int]):
    """How many times each loss from 0 to 1 occurred. The losses are exact, in rising order, and each occurred.

    >>> losses = Losses({0: 2, 0.5: 1, 1: 1})
    >>> losses.n, losses.mean, losses.variance
    (4, Fraction(3, 8), Fraction(11, 48))
    """

    def __init__(self, counts: Mapping[Any, int]) -> None:
        for loss, times in counts.items():
            if not (isinstance(loss, numbers.Real) and 0 <= float(loss) <= 1):
                raise InputError(f"a loss must be a number from 0 to 1, not {loss!r}")
            require_integer("the count of a loss", times, 0)
        self._counts: dict[Fraction, int] = {
            Fraction(loss): int(counts[loss]) for loss in sorted(counts) if counts[loss]
        }
        self.n: int = require_integer("the number of losses", sum(self._counts.values()), 1, MAX_SAMPLE)

    @cached_property
    def mean(self) -> Fraction:
        return sum((loss * times for loss, times in self.items()), Fraction(0)) / self.n

    @cached_property
    def variance(self) -> Fraction:
        """The sample variance, which divides by n − 1. That of a single loss is 0."""
        squares = sum(loss * loss * times for loss, times in self.items())
        return (squares - self.n * self.mean**2) / max(self.n - 1, 1)

    def __getitem__(self, loss: Fraction) -> int:
        return self._counts[loss]

    def __iter__(self) -> Iterator[Fraction]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __repr__(self) -> str:
        return f"Losses({ {float(loss): times for loss, times in self.items()} })"
