"""The kinds of fixed-classifier PUB: the two G_c of §4, and those for a loss and for any stopping time."""

import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar, TypeAlias

from microchoice.errors import InputError, require_integer
from microchoice.limits import MAX_SAMPLE
from microchoice.numerics.rounding import fraction_up
from microchoice.pubs.losses import Losses


class IidPub(ABC):
    """A bound on the true error rate minus the training error rate, for independent rows.

    A subclass sets ``name`` and defines ``gap``. The gap must be exceeded with probability at most
    δ = exp(−log_inv_delta), and must not fall as ``log_inv_delta`` grows. It may also set
    ``formula`` to a sympy expression, with which `check_pub` then compares ``gap``, and ``source`` to a citation.

    >>> import math
    >>> class Chebyshev(IidPub):
    ...     name = "chebyshev"
    ...     def gap(self, *, errors, n, log_inv_delta):
    ...         return math.exp(min(log_inv_delta, 100) / 2) / math.sqrt(4 * n)
    """

    name: str
    sampling: ClassVar[str] = "IID"

    @abstractmethod
    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        """The bound after ``errors`` mistakes on ``n`` rows: a pure function, rounded up and not clipped."""


class WithoutReplacementPub(ABC):
    """A bound on the test error rate minus the training error rate, when a fixed set is split at random.

    The contract is that of `IidPub`; the set has ``n`` training rows and ``n_test`` test rows.
    """

    name: str
    sampling: ClassVar[str] = "without-replacement"

    @abstractmethod
    def gap(self, *, errors: int, n: int, n_test: int, log_inv_delta: float) -> float:
        """The bound after ``errors`` mistakes on ``n`` rows: a pure function, rounded up and not clipped."""


class LossPub(IidPub):
    """A bound on the mean of independent losses from 0 to 1. Errors are such losses, so it is an `IidPub` too.

    A subclass sets ``name`` and defines ``bound``. The true mean must exceed the bound with probability at most
    δ = exp(−log_inv_delta), and the bound must not fall as ``log_inv_delta`` grows.

    >>> class Chebyshev(LossPub):
    ...     name = "chebyshev"
    ...     def bound(self, *, losses, log_inv_delta):
    ...         return losses.mean + math.exp(min(log_inv_delta, 100) / 2) / math.sqrt(4 * losses.n)
    """

    @abstractmethod
    def bound(self, *, losses: Losses, log_inv_delta: float) -> float:
        """The bound on the true mean: a pure function, rounded up. It may be above 1."""

    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        bound = self.bound(losses=Losses({0: n - m, 1: m}), log_inv_delta=L)
        return fraction_up(exact_answer(bound) - Fraction(m, n)) if math.isfinite(bound) else bound


class AnytimePub(IidPub):
    """A PUB that holds at every n at once: the chance that it is ever too low, as rows are added, is at most δ.

    Subclass it alone and define ``gap`` for errors, or subclass `LossPub` too and define ``bound`` for losses.
    """


Pub = IidPub | WithoutReplacementPub
PubLike: TypeAlias = Pub | str | Any  # What `get_pub` takes. Any is a PUB class, or a sympy expression.


def checked_arguments(errors: int, n: int, log_inv_delta: float) -> tuple[int, int, float]:
    """The arguments that every ``gap`` takes, as plain Python numbers."""
    n = require_integer("n", n, 1, MAX_SAMPLE)
    if not isinstance(log_inv_delta, numbers.Real) or not 0 <= log_inv_delta < math.inf:
        raise InputError(f"log_inv_delta must be a finite number of at least 0, not {log_inv_delta!r}")
    return require_integer("errors", errors, 0, n), n, float(log_inv_delta)


def checked_n_test(n_test: int) -> int:
    return require_integer("n_test", n_test, 1, MAX_SAMPLE)


def checked_losses(losses: Mapping[Any, int], log_inv_delta: float) -> tuple[Losses, float]:
    """The arguments that every ``bound`` takes."""
    return losses if isinstance(losses, Losses) else Losses(losses), checked_arguments(0, 1, log_inv_delta)[2]


def exact_answer(value: Any) -> Fraction:
    """A PUB's finite answer. One of a type wider than float is rounded up to a float."""
    if isinstance(value, Fraction):
        return value
    nearest = float(value)
    return Fraction(math.nextafter(nearest, math.inf) if nearest < value else nearest)
