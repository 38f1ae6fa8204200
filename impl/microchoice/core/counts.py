"""The counts that the bounds rest on: the faults in each slice, and how often each loss occurs."""

import math
from collections import Counter
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from microchoice.core.guarantees import Count, CountedRows, Loss, Slices
from microchoice.numerics.rounding import fraction_up
from microchoice.pubs.losses import Losses

if TYPE_CHECKING:  # Loaded on first use, since --help reads the table of methods.
    from numpy.typing import NDArray

ERROR = Loss(
    quantity="error", values=lambda rows: Slices((0, 1), rows.wrong), low=Fraction(0), high=Fraction(1)
)


def count(slices: Slices, faults: "NDArray[Any]", times: "NDArray[Any] | None" = None) -> tuple[Count, ...]:
    """The rows of each slice that has a name, and the faults among them. Sums below 2⁵³ are exact in floats."""
    import numpy as np

    places = np.multiply(slices.codes, 2, dtype=np.int64)
    places += faults
    places += 2
    end = 2 * len(slices.names) + 2
    cells = np.bincount(places, times, minlength=end)[2:end].astype(np.int64)
    return tuple(Count(right + wrong, wrong) for right, wrong in cells.reshape(-1, 2).tolist())


def losses_of(loss: Loss, rows: CountedRows) -> Losses:
    """Each row's loss, or each group's mean, moved to the range from 0 to 1 and rounded up to a float."""
    values, found = loss.values(rows), Counter[float]()
    scaled = [(Fraction(value) - loss.low) / (loss.high - loss.low) for value in values.names]
    if rows.groups is None:
        units = [
            (x, each.rows) for x, each in zip(scaled, count(values, rows.wrong, rows.times), strict=True)
        ]
    else:
        units = _group_means(scaled, values.codes, rows.groups)
    for x, times in units:
        found[fraction_up(x)] += times
    return Losses(found)


def _group_means(
    scaled: list[Fraction], codes: "NDArray[Any]", groups: "NDArray[Any]"
) -> list[tuple[Fraction, int]]:
    """The sums are of Python's integers, over one denominator, so they are exact."""
    import numpy as np

    denominator = math.lcm(*(x.denominator for x in scaled))
    numerators = np.array([int(x * denominator) for x in scaled], dtype=object)
    totals = np.zeros(int(groups.max()) + 1, dtype=object)
    np.add.at(totals, groups, numerators[codes.astype(np.int64)])
    alike = Counter(zip(totals.tolist(), np.bincount(groups).tolist(), strict=True))
    return [(Fraction(total, denominator * size), times) for (total, size), times in alike.items()]
