"""What is learnt from the pilot: a few random rows, which pay for that by being left out of n."""

import math
from dataclasses import dataclass

import numpy as np

from microchoice.data.matrix import Floats, Indices, Matrix, is_sparse

_LEAST_SPREAD = 1e-100


def pilot_columns(features: Matrix, pilot: Indices) -> dict[int, Floats]:
    """The pilot's values by column, leaving out the columns in which all of them are zero."""
    block = features[pilot].astype(np.float64)
    if not is_sparse(block):
        return {place: block[:, place] for place in np.flatnonzero((block != 0).any(axis=0)).tolist()}
    used = np.unique(block.indices[block.data != 0])
    return dict(zip(used.tolist(), block[:, used].toarray().T, strict=True))


@dataclass(frozen=True)
class Scaling:
    """The map x ↦ (x − centre)/spread, with ``fill`` in place of a missing value."""

    centre: Floats
    spread: Floats
    fill: Floats

    def on(self, columns: Indices | slice) -> "Scaling":
        return Scaling(self.centre[columns], self.spread[columns], self.fill[columns])


def fit_scaling(features: Matrix, pilot: Indices, *, centred: bool) -> Scaling:
    """Means and root mean squares of the pilot; an empty pilot gives the identity.

    The sums are exact (``math.fsum``), since numpy's depend on memory order in their last bits.
    """
    width = features.shape[1]
    scaling = Scaling(np.zeros(width), np.ones(width), np.zeros(width))
    for place, values in pilot_columns(features, pilot).items():
        present = values[~np.isnan(values)]
        if not len(present):
            continue
        constant = present.min() == present.max()
        mean = present[0] if constant else math.fsum(present.tolist()) / len(present)
        centre = mean if centred else 0.0
        spread = math.sqrt(math.fsum(np.square(present - centre).tolist()) / len(present))
        scaling.fill[place], scaling.centre[place] = mean, centre
        scaling.spread[place] = spread if spread >= _LEAST_SPREAD else 1.0
    return scaling
