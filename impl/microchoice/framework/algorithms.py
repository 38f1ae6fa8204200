"""Microchoice algorithms (c_o, s, h) of §2, in the three forms that can be certified.

A state is any value that determines a classifier. It is not to be changed in place.
Only ``select``, ``stop`` and ``most_alternatives`` may look at the training set: an object that keeps the data,
or anything computed from it, for use in another method voids the guarantee.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

State = TypeVar("State")
Array = NDArray[Any]


class Learner(ABC, Generic[State]):
    """What the three forms share."""

    initial: State
    """c_o, the first working hypothesis."""

    @abstractmethod
    def predict(self, state: State, X: Array) -> Array:
        """One label for each row, computed from that row and the state alone."""

    def stop(self, step: int, state: State, X: Array, y: Array) -> bool:
        """h, the stopping rule. Any rule is free. By default the run ends when no errors remain."""
        return bool(np.array_equal(self.predict(state, X), y))


class SelectingAlgorithm(Learner[State]):
    """A learner with a selection function of its own."""

    @abstractmethod
    def select(self, state: State, X: Array, y: Array, rng: np.random.Generator) -> State:
        """s, the next working hypothesis. ``rng`` is the paper's ω′."""


class FiniteAlgorithm(SelectingAlgorithm[State]):
    """An algorithm whose alternatives are known without the data (§4)."""

    @abstractmethod
    def alternatives(self, state: State) -> Sequence[State]:
        """M^s of Eq. (1), or more: all that ``select`` can return from this state, on any data."""


class ContinuousAlgorithm(SelectingAlgorithm[State]):
    """An algorithm whose alternatives are finite once the train-test set z is given (§5)."""

    @abstractmethod
    def most_alternatives(self, state: State, X: Array, y: Array, n_test: int) -> int:
        """A bound on ``|M_z^s(state)|`` for every z made of these rows and ``n_test`` others.

        It counts the states that ``select`` can return over all ω′ and all training sets drawn from z.
        """


class MistakeDrivenAlgorithm(Learner[State]):
    """An algorithm that steps on a uniformly random training mistake, as the perceptron does (§6)."""

    @abstractmethod
    def update(self, state: State, x: Array, label: Any) -> State:
        """The next working hypothesis, from the state and one misclassified row alone."""
