"""§2, Eq. (1), and the conditioning of §5: the code's alternatives are the unions that the paper defines."""

from itertools import product

import numpy as np
import pytest
import sympy

from microchoice import InputError
from microchoice.framework import FiniteAlgorithm, alternatives, certify_finite, condition
from microchoice_theory.paper import s2_algorithms
from microchoice_theory.paper.s5_lift import GIVEN_THE_SET
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, PROVED, checks

SEEDS = range(6)
SPACE = [(1, 1), (3, -1), (9, 1)]


def select(state, sample, coin):
    """It depends on the state, on each point, on their order and on ω′."""
    return state + sum((place + 1) * x * y for place, (x, y) in enumerate(sample)) + 1000 * coin


class Mixer(FiniteAlgorithm):
    initial = 7

    def select(self, state, X, y, rng):
        return select(state, list(zip(X.tolist(), y.tolist(), strict=True)), int(rng.integers(2)))

    def alternatives(self, state):
        return [state + 1]

    def predict(self, state, X):
        return np.where(state > X, 1, -1)

    def stop(self, step, state, X, y):
        return step + state == X[0] + y[0]


@checks("eq_1", ENUMERATED)
@pytest.mark.parametrize("n", [1, 2, 3])
def test_the_alternatives_are_the_union_over_samples_and_omega(n):
    samples = (np.transpose(sample) for sample in product(SPACE, repeat=n))
    found = alternatives(Mixer(), 5, samples, seeds=SEEDS)
    assert sorted(found) == sorted(s2_algorithms.alternatives(select, 5, space=SPACE, n=n, omegas=(0, 1)))


@checks("eq_1", EXAMPLES)
def test_a_selection_outside_the_declared_alternatives_is_refused():
    with pytest.raises(InputError, match="not among the alternatives"):
        certify_finite(Mixer(), [1, 3], [1, -1], seed=0)


@checks("conditioning", ENUMERATED)
@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_the_conditioned_alternatives_are_the_union_over_permutations(n):
    z = [*SPACE, SPACE[0]]
    found = condition(Mixer(), *np.transpose(z), n=n, seeds=SEEDS).alternatives(5)
    expected = s2_algorithms.conditioned_alternatives(select, 5, z=z, n=n, omegas=(0, 1))
    assert sorted(found) == sorted(expected)
    assert n == 1 or expected < s2_algorithms.alternatives(select, 5, space=SPACE, n=n, omegas=(0, 1))


@checks("conditioning", EXAMPLES)
def test_conditioning_leaves_the_algorithm_as_it_was():
    original, conditioned = Mixer(), condition(Mixer(), *np.transpose(SPACE), n=2)
    assert conditioned.initial == original.initial
    for sample, state, seed in product(product(SPACE, repeat=2), range(4), range(3)):
        X, y = np.transpose(sample)
        first, second = (
            (
                a.select(state, X, y, np.random.default_rng(seed)),
                a.stop(seed, state, X, y),
                *a.predict(state, X),
            )
            for a in (original, conditioned)
        )
        assert first == second


@checks("conditioning", EXAMPLES)
@pytest.mark.parametrize("n", [0, 4])
def test_a_training_set_must_fit_in_the_train_test_set(n):
    with pytest.raises(InputError):
        condition(Mixer(), *np.transpose(SPACE), n=n)


@checks("conditioned_count", PROVED)
def test_given_the_set_the_training_count_is_hypergeometric_whatever_p():
    assert sympy.combsimp(sympy.powsimp(GIVEN_THE_SET.lhs / GIVEN_THE_SET.rhs)) == 1
