"""Every random draw of a run, derived from the seed.

Only PCG64's raw words are used. numpy keeps those stable across releases, which it does not promise for the
methods of ``Generator``, so a certificate replays for good. Any change here is a new procedure version.
"""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from microchoice.errors import require_integer
from microchoice.limits import MAX_SEED

_PILOT, _PROBES, _RANKS, _GROUPS, _SPLIT = range(5)
_WORD = 2**64
_BATCH = 4096


def resolve_seed(seed: int | None) -> int:
    """The seed given, or a fresh one."""
    return secrets.randbelow(MAX_SEED + 1) if seed is None else require_integer("seed", seed, 0, MAX_SEED)


@dataclass(frozen=True)
class Draws:
    """The independent streams of one run. Each method starts its stream afresh."""

    seed: int
    restart: int = 0

    def pilot(self, rows: int, size: int) -> NDArray[np.int64]:
        """A uniformly random set of ``size`` of the ``rows`` row numbers, sorted. Restarts share it."""
        chosen: set[int] = set()
        indices = (index for batch in _indices(self._stream(_PILOT, 0), rows) for index in batch.tolist())
        while len(chosen) < size:
            chosen.add(next(indices))
        return np.array(sorted(chosen), dtype=np.int64)

    def probes(self, n: int) -> Iterator[NDArray[np.int64]]:
        """Endless batches of independent uniform positions among the ``n`` counted rows."""
        return _indices(self._stream(_PROBES, self.restart), n)

    def uniforms(self) -> Iterator[Fraction]:
        """Independent uniforms, cut off after their first non-zero word.

        Cutting rounds a uniform down, which can only raise the rank drawn from it.
        """
        stream = self._stream(_RANKS, self.restart)
        denominator = _WORD
        while True:
            word = int(stream.random_raw())
            if word:
                yield Fraction(word, denominator)
            denominator = _WORD if word else denominator * _WORD

    def group_order(self, rows: int) -> NDArray[np.int64]:
        """A uniformly random order of the rows, in which each group's first row is the one counted."""
        return _order(self._stream(_GROUPS, 0), rows)

    def split_order(self, units: int) -> NDArray[np.int64]:
        """A uniformly random order of the rows or groups, of which the first are for fitting."""
        return _order(self._stream(_SPLIT, 0), units)

    def _stream(self, purpose: int, restart: int) -> np.random.PCG64:
        return np.random.PCG64(np.random.SeedSequence(self.seed, spawn_key=(purpose, restart)))


def _order(stream: np.random.PCG64, n: int) -> NDArray[np.int64]:
    """The order of n words. A tie would favour one order, so the words are then drawn again."""
    while True:
        words = stream.random_raw(n)
        order = np.argsort(words).astype(np.int64, copy=False)
        if np.diff(words[order]).all():
            return order


def _indices(stream: np.random.PCG64, n: int) -> Iterator[NDArray[np.int64]]:
    """Words modulo ``n``, without the top few words, which would favour small indices."""
    last_fair_word = np.uint64(_WORD - _WORD % n - 1)
    while True:
        words = stream.random_raw(_BATCH)
        yield (words[words <= last_fair_word] % np.uint64(n)).astype(np.int64)
