"""Counting the mistakes of many iterates in float32, with exactly the result of `mistakes`.

For a chunk of rows, let S_j bound Σ|w_i x_i| + |b| for iterate j, and band_j = 1.25·(d + 4)·2⁻²⁴·S_j. One matrix
product gives M = margin/band + 1. Rounding the inputs and summing d + 2 terms leaves M off by less than 0.81,
and τ is a vanishing share of the band. So M < 0 is certainly a mistake, M > 2 certainly is not, and the few cases
between are settled in float64 or exactly.
"""

import numpy as np
from numpy.typing import NDArray

from microchoice.data.matrix import Floats, Indices
from microchoice.kinds.perceptron.mistakes import Iterates, mistakes, paired_mistakes

_MOST_COLUMNS = 4096
# Within these, float32 cannot overflow, and its underflow is far inside the band.
_MAGNITUDES = (2.0**-40, 2.0**40)
_LEAST_BAND = 2.0**-900
_TWO = np.float32(2).view(np.uint32)
_ROWS_IN_CACHE = 240  # Below 256, so that a byte can hold a count of them.
_MOST_UNDECIDED = 1 / 64


def screened_count(rows: Floats, signs: Floats, iterates: Iterates) -> Indices | None:
    """Each iterate's mistakes on these dense rows, or None if float32 is of no use for them."""
    tops = np.maximum(rows.max(axis=0), -rows.min(axis=0))
    in_range = (tops == 0) | ((_MAGNITUDES[0] < tops) & (tops < _MAGNITUDES[1]))
    if len(tops) > _MOST_COLUMNS or not in_range.all():
        return None
    signed = np.empty((len(rows), len(tops) + 2), dtype=np.float32)
    signed[:, :-2], signed[:, -2], signed[:, -1] = rows, 1, signs
    signed *= signs.astype(np.float32)[:, None]  # The columns are now y·x, y and 1.
    weights = _in_bands(iterates, tops)

    padded = weights.shape[1]
    counts = np.zeros(padded, dtype=np.int64)
    products = np.empty((_ROWS_IN_CACHE, padded), dtype=np.float32)
    flags = np.empty((_ROWS_IN_CACHE, padded), dtype=np.bool_)
    undecided = [np.empty(0, dtype=np.int64)]
    for start in range(0, len(rows), _ROWS_IN_CACHE):
        span = slice(start, start + _ROWS_IN_CACHE)
        size = len(signed[span])
        M = np.matmul(signed[span], weights, out=products[:size])
        # As integers, floats from +0 to 2 keep their order, and those with the sign bit set lie outside.
        doubtful = np.flatnonzero(np.less_equal(M.view(np.uint32), _TWO, out=flags[:size]))
        if len(doubtful) > _MOST_UNDECIDED * M.size:
            counts[: len(iterates)] += mistakes(rows[span], signs[span], iterates).sum(axis=0)
            continue
        undecided.append(doubtful + start * padded)
        wrong = np.less(M.view(np.int32), 0, out=flags[:size])
        counts += np.add.reduce(wrong.view(np.uint64), axis=0).view(np.uint8)  # Eight counts to a word.

    at_row, at_iterate = np.divmod(np.concatenate(undecided), padded)
    for start in range(0, len(at_row), len(rows)):
        i, j = at_row[start : start + len(rows)], at_iterate[start : start + len(rows)]
        counts += np.bincount(j[paired_mistakes(rows[i], signs[i], iterates, j)], minlength=padded)
    return counts[: len(iterates)]


def _in_bands(iterates: Iterates, tops: Floats) -> NDArray[np.float32]:
    """The columns (w/band, b/band, 1), padded to a multiple of eight with columns that are never in doubt."""
    sizes = tops @ iterates.magnitudes + np.abs(iterates.intercepts)
    bands = 1.25 * (len(tops) + 4) * 2.0**-24 * sizes + _LEAST_BAND
    weights = np.zeros((len(tops) + 2, -(-len(iterates) // 8) * 8), dtype=np.float32)
    real = weights[:, : len(iterates)]
    np.divide(iterates.weights, bands, out=real[:-2], where=tops[:, None] > 0)
    real[-2] = iterates.intercepts / bands
    weights[-1] = -1
    real[-1] = np.where(sizes > 0, 1, -1)  # With S = 0, as for a = 0, every row is a tie.
    return weights
