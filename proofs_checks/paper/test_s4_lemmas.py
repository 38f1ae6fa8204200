"""§4: Lemmas 1 and 2 and the finite bound, over every IID sample of a small world, in exact rationals.

There are two cells and two labels, so four classifiers. The labels are nearly noise, which rewards overfitting.
"""

from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from microchoice import IidPub
from microchoice.framework import FiniteAlgorithm, certify_finite, measure, weighted_bound
from microchoice_theory.paper import s3_probability
from microchoice_theory.paper.s3_probability import sides
from microchoice_theory.paper.s4_lemmas import (
    FINITE_BOUND,
    LARGEST_EXCESS,
    LEMMA_1,
    LEMMA_2,
    OUTPUT_BOUND,
    PATH_BOUND,
    gap,
    iid_samples,
    output,
)
from microchoice_theory.worlds.levels import binomial_tail, within_level
from proofs_checks.support.marks import ENUMERATED, checks

N, DELTA = 10, 0.5
SPACE = {
    (0, 0): Fraction(12, 50),
    (0, 1): Fraction(13, 50),
    (1, 0): Fraction(11, 50),
    (1, 1): Fraction(14, 50),
}
SAMPLES = list(iid_samples(SPACE, N))


class GridBinomial(IidPub):
    """The first p on a grid that the binomial tail rules out. It leaves the lemmas little slack."""

    name = "grid-binomial"

    @staticmethod
    @cache
    def gap(*, errors, n, log_inv_delta):
        grid = (Fraction(k, 50) for k in range(50))
        level = Fraction(log_inv_delta)
        ruled_out = (p for p in grid if within_level(binomial_tail(errors, n, p), log_inv_delta=level))
        return next(ruled_out, 1) - Fraction(errors, n)


class Flipper(FiniteAlgorithm):
    """A state is a label for each cell. Each step flips the label that helps most."""

    initial = (0, 0)

    def alternatives(self, state):
        return [(1 - state[0], state[1]), (state[0], 1 - state[1])]

    def select(self, state, X, y, rng):
        return min(self.alternatives(state), key=lambda option: np.sum(self.predict(option, X) != y))

    def predict(self, state, X):
        return np.array(state)[X]


MU = measure(Flipper(), max_steps=6)
both_pubs = pytest.mark.parametrize("pub", ["hoeffding", GridBinomial()], ids=["hoeffding", "binomial"])


def errors(state, sample):
    return sum(state[x] != y for x, y in sample)


def true_gap(state, sample):
    return sum(p for (x, y), p in SPACE.items() if state[x] != y) - Fraction(errors(state, sample), N)


@cache
def bound(count, weight, pub):
    return Fraction(weighted_bound(errors=count, n=N, weight=weight, pub=pub, delta=DELTA)) - Fraction(
        count, N
    )


def failure(statement, terms, values):
    """The chance of failure, when ``values`` gives the statement's random terms for a sample."""
    law = Counter()
    for sample, chance in SAMPLES:
        law[values(sample)] += chance
    chance, allowed = sides(statement, terms, law, {s3_probability.delta: Fraction(DELTA)})
    assert allowed == Fraction(DELTA)
    return chance


def failure_of_the_best_fit(weights, pub):
    def values(sample):
        state = min(weights, key=lambda state: errors(state, sample))
        return bound(errors(state, sample), weights[state], pub), true_gap(state, sample)

    return failure(LEMMA_1, (OUTPUT_BOUND, gap(output)), values)


def failure_of_any(weights, pub):
    def values(sample):
        return (max(true_gap(c, sample) - bound(errors(c, sample), weights[c], pub) for c in weights),)

    return failure(LEMMA_2, (LARGEST_EXCESS,), values)


@checks("lemma_1", ENUMERATED)
@checks("lemma_2", ENUMERATED)
@both_pubs
@pytest.mark.parametrize("weights", [MU, dict.fromkeys(MU, Fraction(1, 4))], ids=["eq_2", "equal"])
def test_the_bound_holds_for_the_output_and_for_all_classifiers_at_once(weights, pub):
    assert 0 < failure_of_the_best_fit(weights, pub) <= failure_of_any(weights, pub) <= DELTA


def test_without_mu_both_lemmas_fail():
    unpaid, pub = dict.fromkeys(MU, 1), GridBinomial()
    assert DELTA < failure_of_the_best_fit(unpaid, pub) <= failure_of_any(unpaid, pub)


@checks("finite_bound", ENUMERATED)
@both_pubs
def test_a_certified_run_fails_no_more_often_than_lemma_2_allows(pub):
    def values(sample):
        run = certify_finite(Flipper(), *np.transpose(sample), delta=DELTA, pub=pub, max_steps=2, seed=0)
        assert run.train_errors == errors(run.state, sample)
        certified = Fraction(run.risk_bound) - Fraction(run.train_errors, N)
        assert certified >= bound(run.train_errors, MU[run.state], pub)
        return certified, true_gap(run.state, sample)

    assert 0 < failure(FINITE_BOUND, (PATH_BOUND, gap(output)), values) <= failure_of_any(MU, pub) <= DELTA
