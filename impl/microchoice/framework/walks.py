"""Running a user's algorithm on a training set."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Generic

import numpy as np

from microchoice.core.draws import Draws
from microchoice.core.rows import one_of_each_group
from microchoice.data.groups import as_groups
from microchoice.errors import InputError, require_integer
from microchoice.framework.algorithms import (
    Array,
    ContinuousAlgorithm,
    FiniteAlgorithm,
    Learner,
    MistakeDrivenAlgorithm,
    State,
)
from microchoice.framework.measures import ChoiceWeights, weigh
from microchoice.framework.states import Backup, copied
from microchoice.limits import MAX_STEPS


class Walk(Generic[State]):
    """The states c_0, c_1, … of one run. Each generator takes the run, and yields what its bound needs."""

    def __init__(
        self, learner: Learner[State], X: Any, y: Any, max_steps: int, draws: Draws, groups: Any = None
    ) -> None:
        self._X, self._y = _read_only(X), _read_only(y)
        if self._y.ndim != 1 or self._X.shape[:1] != self._y.shape or not len(self._y):
            raise InputError(
                f"X and y must have one entry for each of at least one row, but their shapes are "
                f"{self._X.shape} and {self._y.shape}"
            )
        if groups is not None:
            drawn = one_of_each_group(as_groups(groups, len(self._y)).codes, draws)
            self._X, self._y = _read_only(self._X[drawn]), _read_only(self._y[drawn])
        self.n = len(self._y)
        self.states = [copied(learner.initial)]
        self._learner, self._draws = learner, draws
        self._max_steps = require_integer("max_steps", max_steps, 0, MAX_STEPS)
        self._backup = Backup(learner.initial)
        self._first_mistakes = self._mistakes(0) if self._backup.parts else None

    def finite(self, algorithm: FiniteAlgorithm[State], q: ChoiceWeights) -> Iterator[tuple[Fraction, int]]:
        rng = np.random.default_rng(self._draws.seed)
        yield Fraction(1), self._errors()
        while self._goes_on() and len(listed := algorithm.alternatives(self._latest())):
            state, options = self.states[-1], copied(listed)  # As they are before select sees the data.
            weights = weigh(q, state, options)
            selected = algorithm.select(self._latest(), self._X, self._y, rng)
            if selected not in listed:
                raise InputError(
                    f"select returned {selected!r}, which is not among the alternatives of {state!r}"
                )
            place = listed.index(selected)
            self._append(options[place])  # An equal state from select might carry more of the data.
            yield weights[place], self._errors()

    def continuous(
        self, algorithm: ContinuousAlgorithm[State], n_test: int
    ) -> Iterator[tuple[Fraction, int]]:
        rng = np.random.default_rng(self._draws.seed)
        yield Fraction(1), self._errors()
        while self._goes_on():
            most = algorithm.most_alternatives(self._latest(), self._X, self._y, n_test)
            self._append(algorithm.select(self._latest(), self._X, self._y, rng))
            yield Fraction(1, require_integer("most_alternatives", most, 1)), self._errors()

    def checked_state(self, step: int, errors: int) -> State:
        """c_step, if it is still the classifier that was counted."""
        if self._mistakes(step).sum() != errors:
            raise _changed(step)
        return self.states[step]

    def _append(self, state: State) -> None:
        self.states.append(copied(state))
        if self._first_mistakes is not None and (self._mistakes(0) != self._first_mistakes).any():
            self._backup.restore()
            raise _changed(0)

    def _latest(self) -> State:
        return copied(self.states[-1])

    def _goes_on(self) -> bool:
        step = len(self.states) - 1
        return step < self._max_steps and not self._learner.stop(step, self._latest(), self._X, self._y)

    def _errors(self) -> int:
        return int(self._mistakes().sum())

    def _mistakes(self, step: int = -1) -> Array:
        predicted = np.asarray(self._learner.predict(copied(self.states[step]), self._X))
        if predicted.shape != self._y.shape:
            raise InputError(
                f"predict must return shape {self._y.shape}, one label a row, not {predicted.shape}"
            )
        wrong: Array = predicted != self._y
        return wrong


class MistakeDrivenWalk(Walk[State]):
    """A user's learner as the path that §6.4 follows."""

    def __init__(
        self,
        learner: MistakeDrivenAlgorithm[State],
        X: Any,
        y: Any,
        max_steps: int,
        draws: Draws,
        groups: Any = None,
    ) -> None:
        super().__init__(learner, X, y, max_steps, draws, groups)
        self._update = learner.update
        self._probes = (row for batch in draws.probes(self.n) for row in batch.tolist())
        self._wrong = self._mistakes()

    @property
    def m(self) -> int:
        return int(self._wrong.sum())

    def stops(self) -> bool:
        return not (self._wrong.any() and self._goes_on())

    def update(self) -> None:
        row = next(row for row in self._probes if self._wrong[row])
        self._append(self._update(self._latest(), self._X[row], self._y[row]))
        self._wrong = self._mistakes()


def _changed(step: int) -> InputError:
    return InputError(
        f"the state of step {step} no longer predicts as it did; do not change a state in place, "
        "and let predict use only the state and the row"
    )


def _read_only(values: Any) -> Array:
    view: Array = np.asarray(values).view()
    view.flags.writeable = False
    return view
