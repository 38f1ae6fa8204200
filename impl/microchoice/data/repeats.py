"""Whether rows repeat as independent draws can, or as copies do. docs/reference/refusal-rules.md derives the test."""

import math

import numpy as np
import scipy
from numpy.typing import NDArray

from microchoice.data.matrix import Floats, Indices, Matrix, dense_column, is_sparse, row_chunks
from microchoice.doubts import Doubt

_CHANCE = 1e-5
"""About how often the test may refuse independent rows."""
_LEAST_REPEATS = 10  # Fewer can never be as unlikely as that.
_HEAD_ROWS, _SAMPLE_ROWS = 128, 2000
# Resampling: this share of one class's distinct rows repeat, and a share this many times smaller of another's.
_RESAMPLED_SHARE, _LOPSIDED, _LEAST_DISTINCT, _ROOM = 0.15, 20, 30, 100


def repeat_doubts(features: Matrix, codes: NDArray[np.integer]) -> list[Doubt]:
    """The doubt that these rows, of the classes ``codes``, are not all fresh draws."""
    if _cannot_repeat(features):
        return []
    _, first, times = np.unique(_hashes(features, codes), return_index=True, return_counts=True)
    repeats = len(codes) - len(times)
    if repeats < _LEAST_REPEATS:
        return []
    order = np.argsort(codes[first], kind="stable")
    classes = np.split(order, np.flatnonzero(np.diff(codes[first][order])) + 1)
    if are_copies([times, *(times[rows] for rows in classes if times[rows].max() > 1)]):
        cause = "too many for chance, so some rows were copied"
    elif _is_resampled(features, [(first[rows], times[rows]) for rows in classes]):
        cause = "and they crowd into some classes, which seem to have been resampled"
    else:
        return []
    return [
        Doubt(
            "repeats-are-chance",
            f"Of {len(codes):,} rows, {repeats:,} are duplicates of others, {cause}. Copies are no fresh evidence.",
            "Certify the rows as they were before any copying or resampling, or give --group (groups= in Python) a "
            "column that says which rows are one case.",
            "the duplicate rows arose by chance",
        )
    ]


def are_copies(tables: list[Indices]) -> bool:
    """Each table has how many times each distinct row occurs. All their tests share `_CHANCE`."""
    surprises = np.concatenate([np.append(_spikes(times), _common_factor(times)) for times in tables])
    return bool(surprises.max() > math.log(len(surprises) / _CHANCE))


def _spikes(times: Indices) -> Floats:
    """For each k ≥ 2, the log-likelihood ratio against f_k being as low as its neighbours allow.

    f_k counts the distinct rows that occur k times. For independent rows their means obey
    f_k² ≤ c·f_(k−1)·f_(k+1), with c = (k + 1)/k. The likeliest Poisson means that obey it take 2t from f_k and
    give t to each neighbour, where t is the lesser root of (f_k − 2t)² = c(f_(k−1) + t)(f_(k+1) + t).
    """
    f = np.append(np.bincount(times), 0).astype(np.float64)
    k = np.flatnonzero(f[2:] >= _LEAST_REPEATS) + 2
    below, at, above, c = f[k - 1], f[k], f[k + 1], (k + 1) / k
    excess, slope = np.maximum(at**2 - c * below * above, 0), 4 * at + c * (below + above)
    t = 2 * excess / (slope + np.sqrt(slope**2 - 4 * (4 - c) * excess))
    pairs = ((below, below + t), (at, at - 2 * t), (above, above + t))
    xlogy = scipy.special.xlogy
    ratios: Floats = np.sum([xlogy(seen, seen) - xlogy(seen, mean) for seen, mean in pairs], axis=0)
    return ratios


def _common_factor(times: Indices) -> float:
    """A table of few categories, copied whole, has no spike. But by chance at most half of its counts are even."""
    return len(times) * math.log(2) if np.gcd.reduce(times) > 1 else 0.0


def _is_resampled(features: Matrix, classes: list[tuple[Indices, Indices]]) -> bool:
    """Drawing with replacement is chance within a class, so its sign is that the other classes do not repeat."""
    large = [(rows, times) for rows, times in classes if len(rows) >= _LEAST_DISTINCT]
    shares = [float((times > 1).mean()) for _, times in large]
    return any(
        share >= max(_RESAMPLED_SHARE, _LEAST_REPEATS / len(rows), _LOPSIDED * min(shares))
        and _has_room(features[rows[:: 1 + len(rows) // _SAMPLE_ROWS]], len(rows))
        for (rows, _), share in zip(large, shares, strict=True)
    )


def _has_room(rows: Matrix, distinct: int) -> bool:
    """Whether the columns' values could make far more rows than the ``distinct`` ones. If not, repeats are due."""
    if is_sparse(rows):
        rows = rows[:, np.argsort(-np.bincount(rows.indices, minlength=1))[:_HEAD_ROWS]].toarray()
    # Each column counts as the number of equally likely values that would tie as often as its own do.
    ties = (np.square(np.unique(column, return_counts=True)[1] / len(column)).sum() for column in rows.T)
    return -sum(map(math.log, ties)) > math.log(_ROOM * distinct)


def _cannot_repeat(features: Matrix) -> bool:
    """The quick way for measurements: rows cannot repeat more often than a few of their columns do."""
    if is_sparse(features) or features.shape[1] < 2:
        return False
    head = np.sort(features[:_HEAD_ROWS].astype(np.float64), axis=0)
    words = np.zeros(features.shape[0], dtype=np.uint64)
    for column in np.flatnonzero((np.diff(head, axis=0) > 0).mean(axis=0) > 0.9)[:3] if len(head) > 1 else ():
        words = _mixed(words + _bits(dense_column(features, column)))
        if np.count_nonzero(np.diff(np.sort(words)) == 0) < _LEAST_REPEATS:
            return True
    return False


def _hashes(features: Matrix, codes: NDArray[np.integer]) -> NDArray[np.uint64]:
    """A word for each row and its class, the same for equal rows whether they are stored densely or sparsely."""
    factors = np.random.PCG64(0).random_raw(features.shape[1] + 1) | np.uint64(1)
    hashes: NDArray[np.uint64] = codes.astype(np.uint64) * factors[-1]
    for span in row_chunks(features):
        chunk = features[span].astype(np.float64)
        if is_sparse(chunk):
            chunk = type(chunk)((_bits(chunk.data), chunk.indices, chunk.indptr), shape=chunk.shape)
        hashes[span] += (chunk if is_sparse(chunk) else _bits(chunk)) @ factors[:-1]
    return hashes


def _bits(values: Floats) -> NDArray[np.uint64]:
    """Equal values give equal words, and zero gives zero."""
    return _mixed(np.where(np.isnan(values), np.nan, values + 0.0).view(np.uint64))


def _mixed(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One to one. It spreads a short mantissa's bits, so that sums of different words do not agree."""
    words = (words ^ (words >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return words ^ (words >> np.uint64(29))
