"""§5: Uhlmann's inequality, Lemma 3 and Corollary 1, over every sample of a small world, in exact rationals.

The learner predicts 1 up to the largest x that it has seen, so its classifiers are real numbers from the data.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, prod

import numpy as np
import pytest

from microchoice import get_pub
from microchoice.accounting.sampling import GhostSampling
from microchoice.framework import ContinuousAlgorithm, certify_continuous, condition, weighted_bound
from microchoice_theory import notation
from microchoice_theory.notation import delta
from microchoice_theory.paper.s3_probability import sides
from microchoice_theory.paper.s4_lemmas import iid_samples
from microchoice_theory.paper.s4_pubs import p
from microchoice_theory.paper.s5_lift import (
    LEMMA_3,
    LIFTED_SUP,
    MEDIAN,
    UHLMANN,
    epsilon,
    risk,
    test_errors,
    test_risk,
    train_risk,
)
from microchoice_theory.worlds.levels import binomial_tail, worst_iid
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, checks

N, N_TEST, DELTA = 5, 6, 0.96875
SPACE = {(0, 0): Fraction(1, 20), (0, 1): Fraction(9, 20), (1, 1): Fraction(3, 10), (2, 1): Fraction(4, 20)}
TRAIN, GHOST = list(iid_samples(SPACE, N)), list(iid_samples(SPACE, N_TEST))


class Reach(ContinuousAlgorithm):
    initial = -1

    def select(self, state, X, y, rng):
        return int(X.max())

    def most_alternatives(self, state, X, y, n_test):
        """The largest of n points is among the n′ + 1 largest of z."""
        return n_test + 1

    def predict(self, state, X):
        return (state >= X).astype(int)


def learn(sample):
    return max(x for x, _ in sample)


@cache
def errors(reach, points):
    return sum((x <= reach) != y for x, y in points)


def rates(reach, sample):
    """The true and the training error rate."""
    true = sum(chance for point, chance in SPACE.items() if errors(reach, (point,)))
    return true, Fraction(errors(reach, sample), len(sample))


@cache
def splits_by_set():
    """For each train-test set z, its splits and their joint chances under IID sampling."""
    splits = defaultdict(list)
    for (sample, first), (ghost, second) in product(TRAIN, GHOST):
        splits[tuple(sorted(sample + ghost))].append((sample, ghost, first * second))
    return splits


@cache
def lifted(count, outputs):
    """m/n + G_z + 1/n′, where z lets the learner give this many outputs and μ_z is uniform on them."""
    options = {"n": N, "n_test": N_TEST, "pub": "hypergeometric", "delta": DELTA}
    return Fraction(weighted_bound(errors=count, weight=Fraction(1, outputs), **options))


def bounds_given(splits):
    outputs = len({learn(sample) for sample, _, _ in splits})
    return [lifted(errors(learn(sample), sample), outputs) for sample, _, _ in splits]


def failure_of_the_lift(outcomes):
    """Evaluate Lemma 3's statement, given each training set's chance, output and risk bound."""
    law = Counter()
    for sample, chance, reach, bound in outcomes:
        true, train = rates(reach, sample)
        law[bound - train, true, train] += chance
    return sides(LEMMA_3, (LIFTED_SUP, risk, train_risk), law, {delta: Fraction(DELTA) / 2})


@checks("conditioning", ENUMERATED)
def test_given_the_set_every_split_is_equally_likely():
    for z, splits in splits_by_set().items():
        total = sum(chance for _, _, chance in splits)
        for sample, _, chance in splits:
            ways = prod(comb(z.count(point), sample.count(point)) for point in SPACE)
            assert chance == total * Fraction(ways, comb(N + N_TEST, N))


@checks("uhlmann", ENUMERATED)
def test_uhlmanns_inequality_at_every_epsilon():
    """The left side steps down at each true gap, and the right side falls, so just below each is worst."""
    law = Counter()
    for sample, ghost, chance in (split for splits in splits_by_set().values() for split in splits):
        law[*rates(learn(sample), sample), Fraction(errors(learn(sample), ghost), N_TEST)] += chance
    for gap in {true - train for true, train, _ in law}:
        constants = {epsilon: gap - Fraction(1, 10**9), notation.n_test: N_TEST}
        true_side, ghost_side = sides(UHLMANN, (risk, train_risk, test_risk), law, constants)
        assert 0 < true_side <= ghost_side


@checks("uhlmann", ENUMERATED)
def test_the_lifted_ghost_rate_reaches_the_true_rate_half_the_time():
    """For p from k/n′ up to (k + 1)/n′ the event is B ≥ k, whose chance rises with p. So this covers all p."""
    for size in range(1, 61):
        sampling = GhostSampling(get_pub("gat-wor"), 7, size)
        for k in range(size):
            assert sampling.lift(Fraction(k, size)) >= Fraction(k + 1, size)
            assert 1 - binomial_tail(k - 1, size, Fraction(k, size)) >= Fraction(1, 2)


@checks("uhlmann", ENUMERATED)
def test_the_statement_about_the_median_holds_with_little_to_spare():
    size, rate = 400, Fraction(1, 2)
    law = {(b,): Fraction(comb(size, b), 2**size) for b in range(size + 1)}
    one, doubled = sides(MEDIAN, (test_errors,), law, {notation.n_test: size, p: rate})
    assert one <= doubled < 1.05


@checks("lemma_3", ENUMERATED)
def test_lemma_3_with_its_premise_and_its_supremum():
    supremum, worst_given_z = defaultdict(Fraction), 0
    for splits in splits_by_set().values():
        failing = 0
        for (sample, ghost, chance), bound in zip(splits, bounds_given(splits), strict=True):
            supremum[sample] = max(supremum[sample], bound)
            if bound < 1 and bound < Fraction(errors(learn(sample), ghost) + 1, N_TEST):
                failing += chance
        worst_given_z = max(worst_given_z, failing / sum(chance for _, _, chance in splits))
    assert 0 < worst_given_z <= DELTA / 2
    failure, allowed = failure_of_the_lift((s, chance, learn(s), supremum[s]) for s, chance in TRAIN)
    assert 0 < failure <= allowed


@checks("lemma_3", ENUMERATED)
@pytest.mark.parametrize("level", [0.05, 0.5])
@pytest.mark.parametrize(("n", "n_test"), [(8, 8), (12, 60), (40, 3)])
def test_lemma_3_for_a_fixed_classifier_at_every_true_risk(n, n_test, level):
    options = {"n": n, "n_test": n_test, "weight": 1, "pub": "hypergeometric", "delta": level}
    gaps = [Fraction(weighted_bound(errors=m, **options)) - Fraction(m, n) for m in range(n + 1)]
    assert 0 < worst_iid(gaps).probability <= level


def test_without_its_one_over_n_test_lemma_3_fails():
    sampling = GhostSampling(get_pub("hypergeometric"), 100, 1)
    gaps = [sampling.rate_bound(m, 3.7) - Fraction(m, 100) for m in range(101)]
    assert worst_iid(gaps).probability > 0.9


@checks("corollary_1", EXAMPLES)
def test_the_learners_count_of_alternatives_is_attained_and_not_exceeded():
    sizes = {
        len(condition(Reach(), z, [1] * 4, n=2).alternatives(-1))
        for z in product(range(4), range(4), [0], [3])
    }
    assert max(sizes) == Reach().most_alternatives(-1, None, None, n_test=2)


@checks("corollary_1", ENUMERATED)
def test_a_continuous_run_fails_with_probability_at_most_delta():
    t = [Fraction(1, 10), Fraction(9, 10)].__getitem__

    def outcome(sample, chance):
        options = {"delta": DELTA, "n_test": N_TEST, "step_weights": t, "max_steps": 1, "seed": 0}
        run = certify_continuous(Reach(), *np.transpose(sample), **options)
        return sample, chance, run.state, Fraction(run.risk_bound)

    failure, allowed = failure_of_the_lift(outcome(*case) for case in iid_samples(SPACE, 8))
    assert 0 < failure <= allowed
