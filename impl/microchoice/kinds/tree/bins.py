"""The finite set of splits of method ``binned``. It depends on the pilot alone.

Any change here is a new procedure version.
"""

from dataclasses import dataclass

import numpy as np

from microchoice.data.matrix import Floats, Indices, Matrix
from microchoice.data.scaling import pilot_columns
from microchoice.kinds.tree.nodes import EVERY_VALUE, Split, as_float32

_MOST_THRESHOLDS = 32


@dataclass(frozen=True)
class Cuts:
    """The splits allowed on one column. Missing values go left, unless the pilot had some: then either way."""

    thresholds: Floats
    routes_missing: bool

    def __len__(self) -> int:
        return len(self.thresholds) * (1 + self.routes_missing)

    def allows(self, split: Split) -> bool:
        return split.threshold in self.thresholds and (split.missing_left or self.routes_missing)


def pilot_cuts(features: Matrix, pilot: Indices) -> dict[int, Cuts]:
    """The cuts of each encoded column that varies in the pilot. Other columns cannot be split on."""
    cuts = {column: _cuts(values) for column, values in pilot_columns(features, pilot).items()}
    return {column: allowed for column, allowed in cuts.items() if len(allowed)}


def _cuts(values: Floats) -> Cuts:
    """Midpoints between neighbouring values: all of them, or those just above evenly spaced quantiles."""
    present = np.sort(as_float32(values[~np.isnan(values)])).astype(np.float64)
    distinct = np.unique(present)
    below = np.arange(len(distinct))
    if len(distinct) > _MOST_THRESHOLDS + 1:
        quantiles = present[np.arange(1, _MOST_THRESHOLDS + 1) * len(present) // (_MOST_THRESHOLDS + 1)]
        below = np.unique(np.searchsorted(distinct, quantiles))
    below = below[below < len(distinct) - 1]
    midpoints = (distinct[below] + distinct[below + 1]) / 2
    has_missing = len(present) < len(values)
    return Cuts(np.append(midpoints, EVERY_VALUE) if has_missing else midpoints, has_missing)
