"""The framework's handling of a learner that breaks its contract."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

import microchoice as mc
from microchoice import framework

X, y = np.arange(200)[:, None] % 4, np.arange(200) % 4 >= 2


class Threshold(framework.FiniteAlgorithm):
    initial = 0

    def alternatives(self, state):
        return [1, 2, 3]

    def select(self, state, X, y, rng):
        return 2

    def predict(self, state, X):
        return X[:, 0] >= state


def variant(**methods):
    return type("Variant", (Threshold,), methods)()


def test_the_run_stops_at_no_errors_and_pays_for_its_choice():
    run = framework.certify_finite(Threshold(), X, y, pub="hoeffding")
    assert (run.state, run.step, run.train_errors, len(run.trace)) == (2, 1, 0, 2)
    assert run.risk_bound == pytest.approx(np.sqrt(np.log(6 * 3 / 0.05) / 400))


def test_a_choice_of_weight_zero_gets_the_bound_one():
    q = framework.langford_blum(lambda state, option: option == 1)
    run = framework.certify_finite(Threshold(), X, y, q=q, keep="last")
    assert (run.risk_bound, run.trace[-1].log_inv_delta) == (1, None)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"algorithm": variant(select=lambda *_: 2.5)}, "not among the alternatives"),
        ({"algorithm": variant(predict=lambda self, state, X: state <= X)}, "one label a row"),
        ({"q": lambda state, options: [Fraction(1, 2)] * 3}, "sum to more than 1"),
        ({"q": lambda state, options: [-1, 1, 1]}, "from 0 to 1"),
        ({"q": lambda state, options: [1]}, "1 weights for 3 alternatives"),
        ({"algorithm": framework.condition(Threshold(), X[:3], y[:3], n=2)}, "depend on the data"),
        ({"y": y[1:]}, "shapes"),
        ({"pub": "gat-wor"}, "'gat-wor' is for without-replacement sampling"),
        ({"delta": 1}, "delta"),
    ],
)
def test_a_broken_contract_is_named(change, cause):
    with pytest.raises(mc.InputError, match=cause):
        framework.certify_finite(**{"algorithm": Threshold(), "X": X, "y": y, **change})


@dataclass(unsafe_hash=True)
class Box:
    value: int


class Node:
    """A state that is equal only to itself."""

    def __init__(self, value):
        self.value = value


class Scribbler(framework.FiniteAlgorithm, framework.ContinuousAlgorithm, framework.MistakeDrivenAlgorithm):
    """Raises a threshold by 1 at each step, and spoils every state that it is given."""

    def __init__(self):
        self.initial, self.reused = Box(0), Box(0)
        self.options = [Box(value) for value in range(5)]

    def spoil(self, state):
        value, state.value = state.value, 99
        return value

    def alternatives(self, state):
        self.next = self.spoil(state) + 1
        return self.options

    def most_alternatives(self, state, X, y, n_test):
        self.alternatives(state)
        return 5

    def select(self, state, X, y, rng):
        self.spoil(state)
        return self.options[self.next]

    def update(self, state, x, label):
        self.reused.value = self.spoil(state) + 1
        return self.reused

    def stop(self, step, state, X, y):
        return self.spoil(state) == 4

    def predict(self, state, X):
        return X[:, 0] >= self.spoil(state)


@pytest.mark.parametrize(
    "certify", [framework.certify_finite, framework.certify_continuous, framework.certify_mistake_driven]
)
def test_a_learner_can_alter_neither_initial_nor_an_earlier_state(certify):
    learner, labels = Scribbler(), y ^ (np.arange(200) == 0)
    run = certify(learner, X, labels, seed=0)
    assert (learner.initial.value, run.state.value, run.train_errors, len(run.trace)) == (0, 2, 1, 5)


def test_the_parts_leave_initial_alone_too():
    learner = Scribbler()

    def q(state, options):
        for box in (state, *options):
            learner.spoil(box)
        return framework.uniform(state, options)

    framework.measure(learner, max_steps=2, q=q)
    framework.best_path_measure(learner, max_steps=2, q=q)
    learner.next = 1
    framework.alternatives(learner, learner.initial, [(X, y)])
    conditioned = framework.condition(learner, X[:2], y[:2], n=1)
    conditioned.select(conditioned.initial, X, y, None)
    conditioned.predict(conditioned.initial, X)
    conditioned.stop(0, conditioned.initial, X, y)
    assert (learner.initial.value, conditioned.initial.value) == (0, 0)
    assert [box.value for box in learner.options] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("make", [Node, lambda value: (Node(value),), lambda value: (step for step in ())])
def test_states_known_by_their_identity_keep_it(make):
    nodes = [make(value) for value in range(4)]
    learner = variant(
        initial=nodes[0],
        alternatives=lambda self, state: nodes[nodes.index(state) + 1 :],
        select=lambda self, state, X, y, rng: nodes[nodes.index(state) + 1],
        predict=lambda self, state, X: X[:, 0] >= nodes.index(state),
        stop=lambda self, step, state, X, y: False,
    )
    run = framework.certify_finite(learner, X, y)
    assert (run.state, run.train_errors) == (nodes[2], 0)


def test_an_initial_that_is_shared_and_changed_is_put_back():
    class InPlace(framework.MistakeDrivenAlgorithm):
        initial = Node(Node([0]))

        def predict(self, state, X):
            return X[:, 0] >= state.value.value[0]

        def update(self, state, x, label):
            state.value.value[0] += 1
            return state

    with pytest.raises(mc.InputError, match="in place"):
        framework.certify_mistake_driven(InPlace(), X, y, keep="last", seed=0)
    assert InPlace.initial.value.value == [0]


def test_a_prediction_that_changes_later_is_noticed():
    calls = iter(range(99))
    drifting = variant(predict=lambda self, state, X: X[:, 0] >= next(calls))
    with pytest.raises(mc.InputError, match="no longer predicts"):
        framework.certify_finite(drifting, X, y, max_steps=0)
