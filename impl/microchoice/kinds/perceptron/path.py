"""The perceptron's path c_0, c_1, …, and the training errors along it."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from microchoice import progress
from microchoice.core.draws import Draws
from microchoice.core.rows import draw_pilot
from microchoice.data.dataset import Dataset
from microchoice.data.labels import Label
from microchoice.data.matrix import Indices, Mask, dense_row, without_empty_columns
from microchoice.data.scaling import Scaling, fit_scaling
from microchoice.errors import InputError
from microchoice.kinds.perceptron.counting import SignedRows
from microchoice.kinds.perceptron.mistakes import Iterate, Iterates
from microchoice.limits import MAX_WEIGHT

_BLOCK_ITERATES = 1024
_BLOCK_WEIGHTS = 2**22
_FIRST_PROBES = 16
_NEVER = np.iinfo(np.int32).max


@dataclass
class _Block:
    """The iterates from c_first on, and what has been counted of them."""

    first: int
    iterates: Iterates | None
    errors: list[int]
    untouched: list[tuple[int, int]] | None = None


class PerceptronPath:
    """One run. It stands at c_j, but finds and counts a whole block of iterates at a time.

    The row to update on is found by rejection: uniformly random counted rows are probed until one is a
    mistake. That row is uniform among the mistakes, as §6.1 asks, and finding it needs no count.

    An empty column of a sparse matrix keeps the weight 0 and adds nothing to a margin or to τ, so ``rows`` and
    `blocks` leave such columns out. ``whole_rows``, ``scaling`` and `iterate` have all the columns.
    """

    def __init__(
        self, data: Dataset, positive: Label, draws: Draws, *, max_steps: int, bias: bool, scale: bool
    ) -> None:
        self.pilot = draw_pilot(data.rows, draws, wanted=scale)
        self.n = data.rows - len(self.pilot)
        self.scaling = fit_scaling(data.features, self.pilot, centred=bias)
        self.whole_rows = SignedRows(data.features, data.is_class(positive), self.scaling.fill)
        features, self._columns = without_empty_columns(data.features)
        self._scaling = self.scaling.on(self._columns)
        self.rows = SignedRows(features, self.whole_rows.positive, self._scaling.fill)
        self.updates: list[int] = []
        self._max_steps, self._bias = max_steps, bias
        self._probes = draws.probes(self.n)
        self._waiting: Indices = np.empty(0, dtype=np.int64)
        self._touched_since = np.full(data.rows, _NEVER, dtype=np.int32)
        self._j, self._block = 0, _Block(0, None, [])
        self._blocks = self.blocks()

    @property
    def m(self) -> int:
        """The counted rows that c_j gets wrong."""
        block = self._current_block()
        return block.errors[self._j - block.first]

    @property
    def untouched(self) -> tuple[int, int]:
        """The rows never probed on the way to c_j, and its errors on those."""
        block = self._current_block()
        block.untouched = block.untouched or self._untouched(block)
        return block.untouched[self._j - block.first]

    def stops(self) -> bool:
        return self._j == self._max_steps or self.m == 0

    def update(self) -> None:
        self._j += 1

    def errors(self) -> Iterator[int]:
        """m_j, m_{j+1}, …, going on to the end."""
        yield self.m
        while not self.stops():
            self.update()
            yield self.m

    def untouched_counts(self) -> Iterator[tuple[int, int, int]]:
        """The same, each with its `untouched`."""
        return ((m, *self.untouched) for m in self.errors())

    def iterate(self, step: int) -> Iterate:
        """The classifier c_step, of a step that has been read."""
        vector = WeightVector(self.rows, self._scaling, bias=self._bias)
        for row in self.updates[:step]:
            vector.update(row)
        narrow, weights = vector.folded(), np.zeros(len(self.scaling.spread))
        weights[self._columns] = narrow.weights
        return Iterate(weights, narrow.intercept)

    def outcome(self, step: int, iterate: Iterate) -> tuple[Mask, Mask, Mask]:
        """For each row: whether it is counted, whether also untouched at ``step``, and whether its iterate errs."""
        counted = np.ones(len(self._touched_since), dtype=bool)
        counted[self.pilot] = False
        narrow = Iterates([Iterate(iterate.weights[self._columns], iterate.intercept)])
        return counted, counted & (self._touched_since > step), self.rows.wrong(narrow)

    def blocks(self) -> Iterator[tuple[int, Iterates]]:
        """The iterates, as many at a time as one sweep counts, each block with its first step."""
        size = max(1, min(_BLOCK_ITERATES, _BLOCK_WEIGHTS // len(self._scaling.spread)))
        walk = self._walk()
        for first in itertools.count(0, size):
            block = list(itertools.islice(walk, size))
            if not block:
                return
            yield first, Iterates(block)

    def _current_block(self) -> _Block:
        while self._j >= self._block.first + len(self._block.errors):
            first, iterates = next(self._blocks)
            self._block = _Block(first, iterates, self._count(iterates).tolist())
        return self._block

    def _untouched(self, block: _Block) -> list[tuple[int, int]]:
        assert block.iterates is not None
        size = len(block.errors)
        touched = np.flatnonzero(self._touched_since < block.first + size)
        since = self._touched_since[touched].astype(np.int64) - block.first
        rows = self.n - np.searchsorted(np.sort(since), np.arange(size), side="right")
        errors = np.array(block.errors) - self.rows.count_among(touched, block.iterates, since)
        return list(zip(rows.tolist(), errors.tolist(), strict=True))

    def _walk(self) -> Iterator[Iterate]:
        vector = WeightVector(self.rows, self._scaling, bias=self._bias)
        while True:
            iterate = vector.folded()
            yield iterate
            if len(self.updates) == self._max_steps:
                return
            row = self._find_mistake(Iterates([iterate]))
            if row is None:
                return
            self.updates.append(row)
            progress.report("Taking steps", len(self.updates), self._max_steps)
            vector.update(row)

    def _find_mistake(self, iterate: Iterates) -> int | None:
        """The first mistake in the stream of probes, or None if the iterate makes none."""
        size, misses, has_mistakes = _FIRST_PROBES, 0, False
        while True:
            probed = self._peek(size)
            wrong = self.rows.mistakes(probed, iterate)[:, 0]
            first = int(wrong.argmax())
            if wrong[first]:
                self._touch(first + 1)
                return int(probed[first])
            self._touch(len(probed))
            misses, size = misses + len(probed), min(4 * size, 1024)
            if not has_mistakes and misses > self.n:  # Probing alone would never end at m = 0.
                has_mistakes = bool(self._count(iterate)[0])
                if not has_mistakes:
                    return None

    def _peek(self, size: int) -> Indices:
        """The row numbers of the next probes, which stay in the stream until they are touched."""
        if not len(self._waiting):
            positions = next(self._probes)
            counted_before_pilot = self.pilot - np.arange(len(self.pilot))
            self._waiting = positions + np.searchsorted(counted_before_pilot, positions, side="right")
        return self._waiting[:size]

    def _touch(self, count: int) -> None:
        """Use up probes. The next iterate depends on all of them, the rejected ones too."""
        used, self._waiting = self._waiting[:count], self._waiting[count:]
        self._touched_since[used] = np.minimum(self._touched_since[used], len(self.updates) + 1)

    def _count(self, iterates: Iterates) -> Indices:
        return self.rows.count(iterates) - self.rows.count_among(self.pilot, iterates)


class WeightVector:
    """The vector a of §6.1, on scaled rows.

    Each operation rounds once, in a fixed order, so a path replays on any machine.
    """

    def __init__(self, rows: SignedRows, scaling: Scaling, *, bias: bool) -> None:
        self._rows, self._scaling, self._bias = rows, scaling, bias
        self._centred = np.flatnonzero(scaling.centre)
        self._a = np.zeros(len(scaling.spread))
        self._a_bias = 0.0

    def update(self, row: int) -> None:
        features, signs = self._rows.read(slice(row, row + 1))
        self._a += signs[0] * ((dense_row(features, 0) - self._scaling.centre) / self._scaling.spread)
        self._a_bias += float(signs[0]) * self._bias

    def folded(self) -> Iterate:
        """The classifier on unscaled columns. These floats, not a, define it."""
        with np.errstate(over="ignore"):
            weights = self._a / self._scaling.spread
        if np.abs(weights).max() > MAX_WEIGHT:
            raise InputError("the weights overflow: the values in one column differ too much in magnitude")
        shifts = weights[self._centred] * self._scaling.centre[self._centred]
        return Iterate(weights, self._a_bias - math.fsum(shifts.tolist()))
