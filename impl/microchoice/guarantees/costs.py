"""The expected cost of a prediction, from a table that prices each pair of a label and a prediction."""

import itertools
import math
import numbers
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, cast

from microchoice.core.guarantees import CountedRows, Loss, Slices
from microchoice.errors import InputError, listing
from microchoice.options import Option
from microchoice.registry import GuaranteeKind

_Table = Sequence[Sequence[Any]]
"""Rows of a label, a prediction and a cost."""


def checked_costs(name: str, given: object) -> list[list[Any]]:
    """The table as plain data, from a mapping of each pair to its cost, or from its rows."""
    from microchoice.data.cells import as_frame

    shape = f"{name} must map each pair (label, prediction) to its cost, as in {{('ill', 'well'): 20, …}}"
    if (frame := as_frame(given)) is not None and {"label", "prediction", "cost"} <= set(frame.columns):
        given = frame.select("label", "prediction", "cost").rows()
    elif isinstance(given, Mapping):
        given = [(*pair, cost) if isinstance(pair, tuple) else () for pair, cost in given.items()]
    if not (
        isinstance(given, list | tuple) and all(isinstance(r, list | tuple) and len(r) == 3 for r in given)
    ):
        raise InputError(shape)
    table = [[part.item() if getattr(part, "ndim", None) == 0 else part for part in row] for row in given]
    for label, prediction, cost in table:
        if not all(
            isinstance(x, str | int) or (isinstance(x, float) and math.isfinite(x))
            for x in (label, prediction)
        ):
            raise InputError(f"{shape}, but it has the pair {(label, prediction)!r}")
        if not (isinstance(cost, numbers.Real) and 0 <= cast(float, cost) < 1e300):
            raise InputError(
                f"the cost of predicting {prediction!r} for {label!r} must be a finite number of at least 0, not "
                f"{cost!r}; if some outcomes are gains, add one amount to every cost"
            )
    if not any(cost for *_, cost in table):
        raise InputError("no cost in the table is above 0, so there is nothing to bound")
    return [[label, prediction, float(cost)] for label, prediction, cost in table]


def _prices(table: _Table, labels: Sequence[Any], said: Slices) -> list[list[float]]:
    """The cost of each pair of a label and what was ``said``. A right answer that the table leaves out costs 0.

    A class that only the table names may come in new rows, so its pairs must be there too.
    """
    from microchoice.data.labels import find_class

    def places(among: list[Any], column: int) -> dict[Any, int]:
        """The place of each name in a column of the table. A new one is added ``among`` the others."""
        known = {name: i for i, name in enumerate(among)}
        for name in dict.fromkeys(row[column] for row in table):
            if name not in known and (meant := find_class(tuple(among), name)) is not None:
                known[name] = known[meant]
            elif name not in known:
                known[name] = len(among)
                among.append(name)
        return known

    rest = set(said.names).difference(labels)  # As "not ill", if the model tells one class from the others.
    rows, found = places(labels := list(labels), 0), {}
    predictions = list(dict.fromkeys([*said.names, *said.others, *([] if rest else labels)]))
    columns = places(predictions, 1)
    for label, prediction, cost in table:
        if (pair := (rows[label], columns[prediction])) in found:
            raise InputError(
                f"the costs have two entries for the label {label!r} and the prediction {prediction!r}"
            )
        found[pair] = cost
    pairs = itertools.product(enumerate(labels), enumerate(predictions))
    wrong = (((i, j), (a, b)) for (i, a), (j, b) in pairs if a != b and (b not in rest or a in said.names))
    absent = (names for pair, names in wrong if pair not in found)
    if some := list(itertools.islice(absent, 4)):
        raise InputError(
            f"the costs have no entry for (label, prediction) {listing(some)}; every wrong answer needs one"
        )
    return [[found.get((i, j), 0.0) for j in range(len(predictions))] for i in range(len(labels))]


def _expected_cost(stored: _Table) -> list[Loss]:
    """The range is that of the table, and never that of the costs that were seen."""
    table = checked_costs("costs", stored)

    def values(rows: CountedRows) -> Slices:
        import numpy as np

        said = rows.predicted
        prices = np.array(_prices(table, rows.labels.names, said))
        distinct, places = np.unique(prices, return_inverse=True)
        return Slices(distinct.tolist(), places.reshape(prices.shape)[rows.labels.codes, said.codes])

    return [
        Loss(quantity="cost", values=values, low=Fraction(0), high=Fraction(max(row[2] for row in table)))
    ]


COSTS = GuaranteeKind(
    option=Option(
        "costs",
        None,
        "Also bound the expected cost of a prediction, from the cost of each pair of label and prediction. A file of "
        "them has the columns label, prediction and cost.",
        checked_costs,
        metavar="FILE",
        file_reader="microchoice.io.costs:read_costs",
    ),
    rates=_expected_cost,
    words={"cost": "expected cost"},
    meaning="The expected cost is what one prediction costs on average, in the units of the table of costs.",
    facts=lambda table: [
        (f"Cost of predicting {said!r} for {label!r}", f"{cost:,.15g}") for label, said, cost in table
    ],
    gates={"cost": "max_cost"},
    limits=(0, math.inf),
    assumptions=(
        "The costs were fixed before the rows were seen, and no new row costs more than the greatest.",
    ),
)
