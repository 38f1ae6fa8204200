"""What a kind of classifier is given for a comparison, and the rows that it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from microchoice.core.draws import Draws
from microchoice.data.dataset import Dataset
from microchoice.data.labels import Label
from microchoice.data.matrix import Indices
from microchoice.framework.runs import weighted_bound
from microchoice.pubs.base import Pub
from microchoice.pubs.inverted import BinomialTail
from microchoice.pubs.registry import is_built_in
from microchoice.request import Request

_ONE_IN = 5


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One method's bound for the classifier that it keeps, or the ``reason`` why it has none.

    ``train_errors`` are out of ``n`` rows. ``pub`` is None for a bound that is built on no PUB.
    """

    name: str
    title: str
    kind: Literal["paper", "extension", "rival", "ordinary"]
    risk_bound: float | None = None
    reason: str | None = None
    train_errors: int | None = None
    n: int | None = None
    step: int | None = None
    pub: str | None = None
    pub_built_in: bool = True
    detail: str = ""

    @property
    def train_rate(self) -> float | None:
        return None if self.train_errors is None or not self.n else self.train_errors / self.n


@dataclass(frozen=True)
class Contest:
    """A request for each of our methods that is shown, and the ``pub`` and ``n_test`` that a rival may take."""

    requests: Sequence[Request]
    pub: Pub | None
    n_test: int | None


@dataclass(frozen=True)
class Entries:
    """A kind's rows in a comparison, with the options to record and the sentences to print under the table."""

    entries: Sequence[Entry]
    positive: Label | None
    settings: Mapping[str, object]
    notes: Sequence[str]


def our_entry(request: Request, **fields: Any) -> Entry:
    name, pub = request.method.name, request.pub
    kind: Any = "paper" if request.method.in_paper else "extension"
    return Entry(name=name, title=name, kind=kind, pub=pub.name, pub_built_in=is_built_in(pub), **fields)


@dataclass(frozen=True)
class Tested:
    """A classifier's errors on the ``n`` rows that trained it, and on the rows held out."""

    train_errors: int
    n: int
    test_errors: int
    step: int | None = None


def holdout_entry(
    data: Dataset, train_and_test: Callable[[Dataset, Indices], Tested], *, of: str, delta: float, seed: int
) -> Entry:
    """Train on a random 80% of the rows, and invert the binomial tail on the rest.

    ``train_and_test`` gets the training part, and the row numbers of the rest. ``of`` says what it trains.
    """
    entry = Entry(name="holdout", title=f"Holdout, {of}", kind="rival")
    held = Draws(seed).pilot(data.rows, data.rows // _ONE_IN)
    if not len(held):
        return replace(entry, reason=f"needs at least {_ONE_IN} rows")
    rest = np.delete(np.arange(data.rows), held)
    tested = train_and_test(replace(data, features=data.features[rest], codes=data.codes[rest]), held)
    return replace(
        entry,
        risk_bound=weighted_bound(
            errors=tested.test_errors, n=len(held), weight=1, pub=BinomialTail.name, delta=delta
        ),
        train_errors=tested.train_errors,
        n=tested.n,
        step=tested.step,
        pub=BinomialTail.name,
        detail=f"{tested.test_errors:,} wrong of {len(held):,} held out",
    )
