"""Counting the mistakes of many iterates in float32, with exactly the result of `mistakes`.

For a chunk of rows, let S_j bound Σ|w_i x_i| + |b| for iterate j, and band_j = 1.25·(d + 4)·2⁻²⁴·S_j. One matrix
product gives M = margin/band + 1. Rounding the inputs and summing d + 2 terms leaves M off by less than 0.81,
and τ is a vanishing share of the band. So M ≤ 0 is certainly a mistake, M > 2 certainly is not, and the few cases
between are settled in float64 or exactly.
"""

import numpy as np
from numpy.typing import NDArray

from microchoice.data.matrix import Floats, Indices
from microchoice.kinds.perceptron.mistakes import Iterates, paired_mistakes

_MOST_COLUMNS = 4096
# Within these, float32 cannot overflow, and its underflow is far inside the band.
_MAGNITUDES = (2.0**-40, 2.0**40)
_LEAST_BAND = 2.0**-900
_TWO = np.float32(2).view(np.uint32)
_ROWS_IN_CACHE = 192
_MOST_ROWS = 255 * _ROWS_IN_CACHE  # A byte counts the mistakes in each place of the cache.
# OpenBLAS takes a product of up to a million multiplications without first copying its factors.
_TILE_ITERATES, _SMALL_PRODUCT = 64, 10**6
_MOST_UNDECIDED = 1 / 64


def screened_count(rows: Floats, signs: Floats, iterates: Iterates) -> Indices | None:
    """Each iterate's mistakes on these dense rows, or None if float32 is of no use for them."""
    tops = _column_tops(rows)
    in_range = (tops == 0) | ((_MAGNITUDES[0] < tops) & (tops < _MAGNITUDES[1]))
    if len(rows) > _MOST_ROWS or len(tops) > _MOST_COLUMNS or not in_range.all():
        return None
    signed = np.empty((len(rows), len(tops) + 2), dtype=np.float32)
    signed[:, :-2], signed[:, -2], signed[:, -1] = rows, 1, signs
    signed *= signs.astype(np.float32)[:, None]  # The columns are now y·x, y and 1.
    tiles = _in_bands(iterates, tops)

    padded = len(tiles) * tiles.shape[2]
    products = np.empty((_ROWS_IN_CACHE, padded), dtype=np.float32)
    by_tile = products.reshape(_ROWS_IN_CACHE, len(tiles), -1).swapaxes(0, 1)
    flags, certain = np.empty(products.shape, dtype=np.bool_), np.zeros(products.shape, dtype=np.uint8)
    row_starts = np.arange(0, products.size, padded)
    close_rows, close_products = [], []
    for start in range(0, len(rows), _ROWS_IN_CACHE):
        size = min(_ROWS_IN_CACHE, len(rows) - start)
        np.matmul(signed[start : start + size], tiles, out=by_tile[:, :size])
        M = products[:size]
        certain[:size] += np.less_equal(M, 0, out=flags[:size]).view(np.uint8)
        # As integers, floats from +0 to 2 keep their order, and those with the sign bit set lie outside.
        (close,) = (np.minimum.reduceat(M.view(np.uint32).ravel(), row_starts[:size]) <= _TWO).nonzero()
        close_rows.append(close + start)
        close_products.append(M.take(close, axis=0))

    M = np.concatenate(close_products)
    undecided = np.flatnonzero((M > 0) & (M <= 2))
    if len(undecided) > _MOST_UNDECIDED * len(rows) * padded:
        return None
    counts: Indices = certain.sum(axis=0, dtype=np.uint16).astype(np.int64)
    at_row, at_iterate = np.concatenate(close_rows)[undecided // padded], undecided % padded
    for start in range(0, len(at_row), len(rows)):
        i, j = at_row[start : start + len(rows)], at_iterate[start : start + len(rows)]
        counts += np.bincount(j[paired_mistakes(rows[i], signs[i], iterates, j)], minlength=padded)
    return counts[: len(iterates)]


def _column_tops(rows: Floats) -> Floats:
    """Each column's greatest magnitude. Halving is several times faster than numpy's walk down short rows."""
    tops = np.abs(rows)
    while (half := len(tops) // 2) and tops.flags.c_contiguous:
        np.maximum(tops[:half], tops[-half:], out=tops[:half])
        tops = tops[:-half]
    return np.asarray(tops.max(axis=0))


def _in_bands(iterates: Iterates, tops: Floats) -> NDArray[np.float32]:
    """The columns (w/band, b/band, 1), as a stack of tiles, filled up with columns that are never in doubt."""
    sizes = tops @ iterates.magnitudes + np.abs(iterates.intercepts)
    bands = 1.25 * (len(tops) + 4) * 2.0**-24 * sizes + _LEAST_BAND
    width = -(-len(iterates) // 8) * 8
    if _ROWS_IN_CACHE * (len(tops) + 2) * _TILE_ITERATES <= _SMALL_PRODUCT:
        width = min(width, _TILE_ITERATES)
    weights = np.zeros((len(tops) + 2, -(-len(iterates) // width) * width), dtype=np.float32)
    real = weights[:, : len(iterates)]
    np.divide(iterates.weights, bands, out=real[:-2], where=tops[:, None] > 0)
    real[-2] = iterates.intercepts / bands
    weights[-1] = -1
    real[-1] = np.where(sizes > 0, 1, -1)  # With S = 0, as for a = 0, every row is a tie.
    return np.ascontiguousarray(weights.reshape(len(weights), -1, width).swapaxes(0, 1))
