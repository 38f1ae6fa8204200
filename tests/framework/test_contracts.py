"""The framework's handling of a learner that breaks its contract."""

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


def test_a_state_changed_in_place_is_noticed():
    class InPlace(framework.MistakeDrivenAlgorithm):
        initial = np.zeros(1)

        def predict(self, state, X):
            return X[:, 0] >= state[0]

        def update(self, state, x, label):
            state += 1
            return state

    with pytest.raises(mc.InputError, match="in place"):
        framework.certify_mistake_driven(InPlace(), X, X[:, 0] % 3 > 0, max_steps=4, seed=0)
