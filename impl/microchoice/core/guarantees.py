"""What a guarantee is: a rate of the certified classifier, the rows that it is among, and its bound."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:  # Loaded on first use, since --help reads the guarantees' options.
    from numpy.typing import NDArray

Name: TypeAlias = bool | int | float | str


@dataclass(frozen=True)
class Slices:
    """Row i is in the slice ``names[codes[i]]``, or in none if its code is negative."""

    names: Sequence[Name | None]
    codes: "NDArray[Any]"


@dataclass(frozen=True)
class CountedRows:
    """What one classifier did on the rows that its bounds rest on."""

    labels: Slices
    wrong: "NDArray[Any]"
    predict: Callable[[], Slices]
    """Called only if a rate asks for `predicted`."""

    @cached_property
    def predicted(self) -> Slices:
        return self.predict()


@dataclass(frozen=True, kw_only=True)
class Rate:
    """A rate to bound in each slice of the rows: what counts as a fault, and among which rows.

    Both must be fixed functions of a single row's label and prediction. The slices' names must be fixed too, or
    follow from which slice each row is in.
    """

    quantity: str
    by: str | None = None
    """What the slices are of."""
    among: Callable[[CountedRows], Slices]
    fault: Callable[[CountedRows], "NDArray[Any]"] = lambda rows: rows.wrong


@dataclass(frozen=True)
class Count:
    """Some rows, and a classifier's errors among them."""

    rows: int
    errors: int


@dataclass(frozen=True)
class Guarantee:
    """One upper bound. All those of a certificate hold together.

    Attributes
    ----------
    quantity : str
        What is bounded, such as "error" or "miss".
    by, given : str or None, label or None
        The rows that it is among: those whose ``by``, such as their class, is ``given``. None for all rows.
    rows, errors : int
        The count that it rests on.
    delta : float
        Its share of the certificate's δ.
    log_inv_delta : float or None
        ln(1/δ) for what is left of that share, once the choice of the classifier is paid for.
    bound : float
        The bound, rounded up.
    """

    quantity: str
    by: str | None
    given: Name | None
    rows: int
    errors: int
    delta: float
    log_inv_delta: float | None
    bound: float
