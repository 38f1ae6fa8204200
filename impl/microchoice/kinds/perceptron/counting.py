"""The training errors of many iterates, counted in one sweep over the rows."""

from dataclasses import dataclass

import numpy as np

from microchoice import progress
from microchoice.data.matrix import (
    Floats,
    Indices,
    Mask,
    Matrix,
    filled,
    is_sparse,
    row_chunks,
    stored_values,
)
from microchoice.kinds.perceptron.mistakes import Iterates, mistakes
from microchoice.kinds.perceptron.screening import screened_count
from microchoice.numerics.threads import in_order, ordered_map

_CHUNK_ROWS = 128
_SWEEP_ROWS = 4096
_LARGE = 2**24


@dataclass(frozen=True)
class SignedRows:
    """Features with their classes; ``fill`` stands in for missing values."""

    features: Matrix
    positive: Mask
    fill: Floats

    def read(self, which: slice | Indices) -> tuple[Matrix, Floats]:
        """A few rows as float64, with their labels as ±1."""
        return filled(self.features[which], self.fill), np.where(self.positive[which], 1.0, -1.0)

    def mistakes(self, which: slice | Indices, iterates: Iterates) -> Mask:
        return mistakes(*self.read(which), iterates)

    def count(self, iterates: Iterates) -> Indices:
        """Each iterate's mistakes on all the rows."""
        errors, rows = np.zeros(len(iterates), dtype=np.int64), self.features.shape[0]

        def add(counted: tuple[Indices, int]) -> None:
            errors[:] += counted[0]
            progress.report("Counting errors", counted[1], rows)

        spans, large = row_chunks(self.features, _SWEEP_ROWS), rows * len(iterates) > _LARGE
        in_order(lambda span: (self._count_chunk(span, iterates), span.stop), spans, add, large=large)
        return errors

    def wrong(self, iterate: Iterates) -> Mask:
        """Whether each row is a mistake of one iterate."""
        spans, large = row_chunks(self.features), stored_values(self.features).size > _LARGE
        return np.concatenate(ordered_map(lambda at: self.mistakes(at, iterate)[:, 0], spans, large=large))

    def count_among(self, which: Indices, iterates: Iterates, since: Indices | None = None) -> Indices:
        """Each iterate's mistakes on some rows. Row ``which[i]`` counts from iterate ``since[i]`` on."""

        def count_from(start: int) -> Indices:
            span = slice(start, start + _CHUNK_ROWS)
            wrong = self.mistakes(which[span], iterates)
            if since is not None:
                wrong &= since[span, None] <= np.arange(len(iterates))
            return np.asarray(wrong.sum(axis=0))

        errors, starts = np.zeros(len(iterates), dtype=np.int64), range(0, len(which), _CHUNK_ROWS)
        in_order(count_from, starts, errors.__iadd__, large=len(which) * len(iterates) > _LARGE // 8)
        return errors

    def _count_chunk(self, span: slice, iterates: Iterates) -> Indices:
        rows, signs = self.read(span)
        if not is_sparse(rows) and (count := screened_count(rows, signs, iterates)) is not None:
            return count
        parts = row_chunks(rows, _CHUNK_ROWS)
        total: Indices = np.sum([mistakes(rows[p], signs[p], iterates).sum(axis=0) for p in parts], axis=0)
        return total
