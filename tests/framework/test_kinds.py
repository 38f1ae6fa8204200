"""A learner of each form, registered as a kind."""

from dataclasses import replace

import numpy as np
import pytest

import microchoice as mc
from microchoice import framework, registry
from microchoice.certificate.checksum import with_checksum

X = np.random.default_rng(0).normal(size=(600, 2))
y = np.where(X[:, 0] + 0.3 * X[:, 1] > 0.5, "high", "low")


class Cut:
    """The state is a threshold on the first column, above which the class is the first."""

    def __init__(self, columns):
        self.initial = -2.0

    def predict(self, state, X):
        return (X[:, 0] <= state).astype(int)

    def best(self, states, X, y):
        return min(states, key=lambda state: (self.predict(state, X) != y).sum())


class Finite(Cut, framework.FiniteAlgorithm):
    def alternatives(self, state):
        return [state - 0.5, state + 0.5, state + 1]

    def select(self, state, X, y, rng):
        return self.best(self.alternatives(state), X, y)


class Continuous(Cut, framework.ContinuousAlgorithm):
    def most_alternatives(self, state, X, y, n_test):
        return len(y) + n_test

    def select(self, state, X, y, rng):
        return self.best(rng.choice(X[:, 0], 9).tolist(), X, y)


class MistakeDriven(Cut, framework.MistakeDrivenAlgorithm):
    def update(self, state, x, label):
        return float(state + x[0]) / 2


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "KINDS", dict(registry.KINDS))


def certified(learner, storage=(), **options):
    mc.extending.register(mc.extending.learner_kind("mine", learner, **dict(storage)))
    return mc.Certificate.from_json(mc.certify(X, y, model="mine", max_steps=6, seed=3, **options).to_json())


@pytest.mark.parametrize(
    ("learner", "numbers"),
    [
        (Finite, framework.certify_finite),
        (Continuous, framework.certify_continuous),
        (MistakeDriven, framework.certify_mistake_driven),
    ],
)
def test_it_has_the_framework_s_bound_and_verify_refuses_a_better_one(learner, numbers, cli, tmp_path):
    c, run = certified(learner), numbers(learner(2), X, (y == "low").astype(int), max_steps=6, seed=3)
    assert (c.risk_bound, c.state, c.train_errors) == (run.risk_bound, run.state, (c.predict(X) != y).sum())
    assert mc.verify(c, X, y)
    (file := tmp_path / "cert.json").write_text(c.to_json())
    assert cli("show", file, "--steps", "--html", tmp_path / "page.html").status == 0
    assert not mc.verify(with_checksum(replace(c, state=c.state + 1e-9)), X, y)
    for name, factor in [("log_inv_delta", 0.999), ("risk_bound", 0.9), ("errors", 0)]:
        step = replace(c.trace[1], **{name: getattr(c.trace[1], name) * factor})
        forged = with_checksum(replace(c, trace=(c.trace[0], step, *c.trace[2:])))
        assert mc.verify(forged, X, y).mismatch.startswith(f"trace[1].{name}")


def test_a_finite_learner_gets_the_other_guarantees_and_groups():
    groups = np.arange(600) // 2
    c = certified(Finite, per_class=True, precision=True, groups=groups)
    assert (len(c.guarantees), c.n, bool(mc.verify(c, X, y, groups=groups))) == (5, 300, True)


@pytest.mark.parametrize(
    ("learner", "storage", "cause"),
    [
        (Cut, {}, "three forms"),
        (Finite, {"store": lambda state: {state}}, "JSON cannot hold"),
        (Finite, {"store": lambda state: state + 1}, "predicts otherwise"),
        (
            type("Signed", (Finite,), {"predict": lambda _, state, X: np.sign(state - X[:, 0])}),
            {},
            "from 0 to 1",
        ),
    ],
)
def test_a_learner_that_cannot_be_stored_is_refused(learner, storage, cause):
    with pytest.raises(mc.InputError, match=cause):
        certified(learner, storage)
