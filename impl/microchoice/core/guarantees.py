"""What a guarantee is: a rate or a mean loss of the certified classifier, the rows that it is among, and its bound."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:  # Loaded on first use, since --help reads the guarantees' options.
    from numpy.typing import NDArray

Name: TypeAlias = bool | int | float | str


@dataclass(frozen=True)
class Count:
    """Some rows, and a classifier's errors among them."""

    rows: int
    errors: int


@dataclass(frozen=True)
class Slices:
    """Row i is in the slice ``names[codes[i]]``, or in none if its code is negative.

    The ``others`` follow the names, and get no bound. They still take their share of δ, since whether a slice has a
    name may depend on the labels.
    """

    names: Sequence[Any]
    codes: "NDArray[Any]"
    others: Sequence[Any] = ()

    @cached_property
    def size(self) -> int:
        """How many slices there are, with a name or without."""
        return max(len(self.names) + len(self.others), int(self.codes.max()) + 1)


@dataclass(frozen=True)
class CountedRows:
    """What one classifier did on the rows that its bounds rest on."""

    labels: Slices
    wrong: "NDArray[Any]"
    predict: Callable[[], Slices]
    """Called only if a rate asks for `predicted`."""
    beside: Mapping[str, Slices] = field(default_factory=dict)
    """The other columns that the guarantees read, such as the subgroups."""
    times: "NDArray[Any] | None" = None
    """How many cases each row stands for, if not one."""
    groups: "NDArray[Any] | None" = None
    """Each row's group, from 0, if these are all the rows of groups. A loss is then averaged within each group."""
    one_of_each: "CountedRows | None" = None
    """With ``groups``, a row drawn from each, if any bound rests on a count."""

    @cached_property
    def predicted(self) -> Slices:
        return self.predict()

    @property
    def independent(self) -> "CountedRows":
        """Rows whose faults are binomial."""
        rows = self if self.groups is None else self.one_of_each
        assert rows is not None
        return rows

    @cached_property
    def total(self) -> Count:
        if self.times is None:
            return Count(len(self.wrong), int(self.wrong.sum()))
        return Count(int(self.times.sum()), int(self.times[self.wrong].sum()))


@dataclass(frozen=True, kw_only=True)
class Rate:
    """A rate to bound in each slice of the rows: what counts as a fault, and among which rows.

    Both must be fixed functions of a single row's label, prediction and other columns.
    """

    quantity: str
    by: str | None = None
    """What the slices are of."""
    among: Callable[[CountedRows], Slices]
    fault: Callable[[CountedRows], "NDArray[Any]"] = lambda rows: rows.wrong
    parts: int = 1
    """Its parts of δ. The error rate has one."""
    option: str | None = None
    """The option that asked for it, which the registry fills in."""


@dataclass(frozen=True, kw_only=True)
class Loss:
    """A mean to bound. ``values`` gives slices whose names are numbers: a fixed function of a single row.

    ``low`` and ``high`` must hold every value that a new row could have, and be fixed before the rows are seen.
    """

    quantity: str
    values: Callable[[CountedRows], Slices]
    low: Fraction
    high: Fraction
    parts: int = 9
    """Whoever asks for a loss decides by it, so it gets most of δ."""
    option: str | None = None


@dataclass(frozen=True, kw_only=True)
class Guarantee:
    """One upper bound. All those of a certificate hold together.

    Attributes
    ----------
    quantity : str
        What is bounded, such as "error", "miss" or "cost".
    by, given : str or None, label or None
        The rows that it is among: those whose ``by``, such as their class, is ``given``. None for all rows.
    option : str or None
        The option that asked for it. None for the error rate.
    rows, errors : int
        The rows that it rests on, and the faults among them.
    losses : tuple of (float, int), or None
        If it rests on losses, each loss from 0 to 1, with how many rows or groups had it.
    pub : str or None
        The PUB that gave it. None if it follows from the other guarantees.
    delta : float
        Its share of the certificate's δ.
    log_inv_delta : float or None
        ln(1/δ) for what is left of that share, once the choice of the classifier is paid for.
    bound : float
        The bound, rounded up.
    """

    quantity: str
    by: str | None = None
    given: Name | None = None
    option: str | None = None
    rows: int
    errors: int
    losses: tuple[tuple[float, int], ...] | None = None
    pub: str | None
    delta: float
    log_inv_delta: float | None
    bound: float
