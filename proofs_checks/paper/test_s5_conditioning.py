"""§5: given the train-test set, the code's alternatives are the paper's union, and the split is uniform."""

from fractions import Fraction
from itertools import combinations, permutations, product

import numpy as np
import pytest
import sympy

from microchoice import InputError
from microchoice.framework import FiniteAlgorithm, alternatives, condition
from microchoice_theory.notation import c, n, n_test, z
from microchoice_theory.paper import s5_conditioning as s5
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, PROVED, checks
from proofs_checks.support.statements import equation, stated, value

SEEDS = range(6)
SPACE = [(1, 1), (3, -1), (9, 1)]
ORDERS = list(permutations(range(4)))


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


@checks("conditioning", ENUMERATED)
@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_the_conditioned_alternatives_are_the_union_over_permutations(size):
    def listed(points, state):
        return condition(Mixer(), *np.transpose(points), n=size, seeds=SEEDS).alternatives(state)

    world = {
        c: 5,
        n: size,
        z: (*SPACE, SPACE[0]),
        s5.permutations: set(range(len(ORDERS))),
        s5.omegas: {0, 1},
        s5.select: select,
        s5.first: lambda points, sigma, count: tuple(points[row] for row in ORDERS[sigma][: int(count)]),
        s5.M_z: lambda points, state: set(listed(points, state)),
    }
    defined, union = (value(side, world) for side in equation(stated("conditioning")))
    assert sorted(defined) == sorted(union) == sorted(listed(world[z], 5))
    every_sample = map(np.transpose, product(SPACE, repeat=size))
    assert size == 1 or union < set(alternatives(Mixer(), 5, every_sample, seeds=SEEDS))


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
@pytest.mark.parametrize("size", [0, 4])
def test_a_training_set_must_fit_in_the_train_test_set(size):
    with pytest.raises(InputError):
        condition(Mixer(), *np.transpose(SPACE), n=size)


@checks("conditioned_count", PROVED)
def test_given_the_set_the_training_count_is_hypergeometric_whatever_p():
    given_the_count, hypergeometric = equation(stated("conditioned_count"))
    assert sympy.combsimp(sympy.powsimp(given_the_count / hypergeometric)) == 1


@checks("conditioned_count", ENUMERATED)
def test_both_sides_are_the_share_of_the_splits_with_that_count():
    sides = equation(stated("conditioned_count"))
    splits = list(combinations(range(7), 3))
    for total, seen in product(range(8), range(4)):
        world = {n: 3, n_test: 4, s5.K: total, s5.i: seen, s5.p: Fraction(2, 7)}
        share = Fraction(sum(sum(row < total for row in split) == seen for split in splits), len(splits))
        assert [value(side, world) for side in sides] == [share, share]
