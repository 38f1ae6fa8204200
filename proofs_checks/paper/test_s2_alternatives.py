"""§2, Eq. (1): the code's alternatives are the union that the paper defines."""

from itertools import product

import numpy as np
import pytest

from microchoice import InputError
from microchoice.framework import FiniteAlgorithm, alternatives, certify_finite
from microchoice_theory.notation import c
from microchoice_theory.paper.s2_algorithms import M, omegas, s, training_sets
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, checks
from proofs_checks.support.statements import definition, stated, value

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


@checks("eq_1", ENUMERATED)
@pytest.mark.parametrize("n", [1, 2, 3])
def test_the_alternatives_are_the_union_over_samples_and_omega(n):
    samples, states, coins = set(product(SPACE, repeat=n)), (5, 6), {0, 1}
    selections = {case: select(*case) for case in product(states, samples, coins)}
    union = definition(stated("eq_1"), M(c))
    for state in states:
        found = alternatives(Mixer(), state, map(np.transpose, samples), seeds=SEEDS)
        world = {c: state, s: selections, training_sets: samples, omegas: coins}
        assert set(found) == value(union, world)
        assert len(found) == len(set(found))


@checks("eq_1", EXAMPLES)
def test_a_selection_outside_the_declared_alternatives_is_refused():
    with pytest.raises(InputError, match="not among the alternatives"):
        certify_finite(Mixer(), [1, 3], [1, -1], seed=0)
