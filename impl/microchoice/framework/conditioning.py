"""Alternatives sets by brute force: Eq. (1), and the conditioning of §5. They suit a handful of rows.

Use them to test a hand-derived ``alternatives`` or ``most_alternatives``.
"""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from microchoice.errors import require_integer
from microchoice.framework.algorithms import Array, FiniteAlgorithm, SelectingAlgorithm, State
from microchoice.framework.states import copied


def alternatives(
    algorithm: SelectingAlgorithm[State],
    state: State,
    samples: Iterable[tuple[Array, Array]],
    *,
    seeds: Sequence[int] = (0,),
) -> list[State]:
    """Eq. (1): the states selected on any of the training sets (X, y), with ω′ ranging over ``seeds``.

    States must be hashable. They are listed in the order in which they first come up.
    """
    selected = (
        algorithm.select(copied(state), X, y, np.random.default_rng(seed))
        for X, y in samples
        for seed in seeds
    )
    return list(dict.fromkeys(selected))


def condition(
    algorithm: SelectingAlgorithm[State], X: Any, y: Any, *, n: int, seeds: Sequence[int] = (0,)
) -> FiniteAlgorithm[State]:
    """L_z of §5: the algorithm, given that its ``n`` training rows come from the train-test set (X, y).

    Its alternatives depend on z, so `certify_finite` refuses it: a weight from its `measure` goes to
    `weighted_bound`, with ``n_test``.
    """
    return Conditioned(algorithm, np.asarray(X), np.asarray(y), require_integer("n", n, 1, len(y)), seeds)


class Conditioned(FiniteAlgorithm[State]):
    """What `condition` returns."""

    def __init__(
        self, algorithm: SelectingAlgorithm[State], X: Array, y: Array, n: int, seeds: Sequence[int]
    ):
        self.initial = copied(algorithm.initial)
        self._algorithm, self._X, self._y, self._n, self._seeds = algorithm, X, y, n, seeds

    def alternatives(self, state: State) -> list[State]:
        orders = map(list, itertools.permutations(range(len(self._y)), self._n))
        samples = ((self._X[rows], self._y[rows]) for rows in orders)
        return alternatives(self._algorithm, state, samples, seeds=self._seeds)

    def select(self, state: State, X: Array, y: Array, rng: np.random.Generator) -> State:
        return self._algorithm.select(copied(state), X, y, rng)

    def stop(self, step: int, state: State, X: Array, y: Array) -> bool:
        return self._algorithm.stop(step, copied(state), X, y)

    def predict(self, state: State, X: Array) -> Array:
        return self._algorithm.predict(copied(state), X)
