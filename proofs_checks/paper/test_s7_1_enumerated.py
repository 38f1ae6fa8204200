"""§7.1: Theorem 1 under the exact law of the production accounting, over all samples, orders and ranks.

The PUB is the hypergeometric one and δ_o is large, since otherwise no bound could fail at these sizes. Each run
stops at its first false bound, so the chance that the output fails is the chance that any bound does.
"""

from collections import namedtuple
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
import pytest

import microchoice as mc
from microchoice_theory.notation import R_P, R_test, c_L, mu
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s7_theorem_1 import delta_out, reachable
from microchoice_theory.terms import P_IID, P_z
from microchoice_theory.worlds.coupling import path_weight
from microchoice_theory.worlds.enumeration import coupled_mass, independent_draws, outputs_given_z
from microchoice_theory.worlds.evaluator import Law
from microchoice_theory.worlds.perceptron import ShuffledOrders, World
from proofs_checks.support.coupled_runs import Rates, by_method, level_of
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, checks
from proofs_checks.support.pubs import two_procedure_pubs
from proofs_checks.support.small_worlds import (
    HYPERGEOMETRIC,
    METHODS,
    PLANE,
    WORLDS,
    Discounted,
    iid_world,
    output_meanings,
    split_outputs,
    split_world,
    world_of_splits,
)
from proofs_checks.support.statements import inequality, stated, value

SLOW = ("two updates needed", "forty points")
every_split_world = pytest.mark.parametrize(
    ("method", "world"),
    [("paper", world) for world in WORLDS]
    + [
        pytest.param("exact", world, marks=checks("exact_theorem", ENUMERATED))
        for world in WORLDS
        if world not in SLOW
    ],
)


def assert_true_but_not_empty(statement, world):
    chance, bound = (value(side, world) for side in inequality(statement))
    assert 0 < chance <= bound


Path = namedtuple("Path", "train test weight")


@cache
def paths_world():
    """All splits of ten points. The classifiers are the paths of up to one step, under fixed orders."""
    world = World((((1,), 1),) * 5 + (((1,), -1),) * 5, frozenset(range(5)), ShuffledOrders(0))
    weights = {(): path_weight(world, ())}
    weights |= {(index,): path_weight(world, (rank,)) for rank, index in enumerate(world.alternatives(()), 1)}
    wrong = {path: set(world.alternatives(path)) for path in weights}

    def outcome(train):
        rates = {
            path: Path(Fraction(len(rows & train), 5), Fraction(len(rows - train), 5), weights[path])
            for path, rows in wrong.items()
        }
        return {reachable: frozenset(rates.values())}

    splits = Law((Fraction(1, 252), outcome(set(train))) for train in combinations(range(10), 5))
    return output_meanings(HYPERGEOMETRIC, 5, 5) | {P_z: splits, mu: lambda path: path.weight}


@checks("induction_union", ENUMERATED)
def test_some_classifier_breaks_its_pub_on_some_splits_but_no_more_than_half_of_delta():
    assert_true_but_not_empty(stated("induction_union"), paths_world())


@checks("theorem_1_given_z", ENUMERATED)
@every_split_world
def test_some_splits_fail_but_no_more_than_half_of_delta(method, world):
    assert_true_but_not_empty(stated("theorem_1_given_z"), split_world(method, world))


@checks("coupling", ENUMERATED)
@every_split_world
def test_ranks_drawn_apart_from_the_point_give_the_output_the_law_of_coupled_ones(method, world):
    assert split_outputs(method, world, by_precedence=False)[0] == split_outputs(method, world)[0]


@checks("theorem_1_given_z", ENUMERATED)
@pytest.mark.parametrize("method", METHODS)
def test_a_small_world_fails_as_counted_by_hand(method):
    """Two of the 252 splits put one class in training. Then l̄ = 10, and only R = 1, at even odds, can fail."""
    chance, _ = inequality(stated("theorem_1_given_z"))
    assert value(chance, split_world(method, "ten points")) == Fraction(2, 252) * Fraction(1, 2)


@cache
def underpaid_world(method):
    accounting = METHODS[method](n=5, n_test=5, pub=Discounted())
    return world_of_splits(
        outputs_given_z(PLANE, accounting, n=5, max_steps=1, tail=accounting.tail), accounting
    )


@checks("theorem_1_given_z", ENUMERATED)
@pytest.mark.parametrize("method", METHODS)
def test_the_statement_is_false_of_an_accounting_that_underpays(method):
    assert not value(stated("theorem_1_given_z"), underpaid_world(method))


@by_method(ENUMERATED, "theorem_1", "exact_theorem")
def test_some_iid_samples_fail_but_no_more_than_delta(method, name):
    for world in ("noisy line", "noisy plane") if method == "paper" else ("noisy line",):
        assert_true_but_not_empty(stated(name), iid_world(method, world))


@checks("theorem_1_lift", ENUMERATED)
def test_the_true_risk_fails_at_most_twice_as_often_as_the_test_set():
    assert_true_but_not_empty(
        stated("theorem_1_lift"), iid_world("paper", "noisy line", max_steps=1, with_test_set=True)
    )


@cache
def certified(method, pub):
    """A certificate, and the meanings that it gives to Theorem 1's leaves."""
    random = np.random.default_rng(0)
    y = random.choice([-1, 1], size=600)
    X = 1.5 * y[:, None] + random.normal(size=(600, 2))
    made = mc.certify_perceptron(X, y, delta=0.07, n_test=450, pub=pub, method=method, max_steps=4, seed=0)
    assert made.train_errors > 0
    assert made.risk_bound < 1
    output = {
        c_L: Rates(Fraction(made.train_errors, made.n)),
        delta_out: level_of(made.trace[made.step].log_inv_delta),
    }
    return made, output_meanings(pub, made.n, made.n_test, made.delta) | output


def assert_fails_just_above(rate, threshold, chance, world):
    """With the output fixed, the chance is 0 if the rate is a hair below the threshold, and 1 if a hair above."""
    certain = dict.fromkeys((P_IID, P_z), Law([(1, {})]))
    for side in (0, 1):
        near = Fraction(threshold) + Fraction(2 * side - 1, 10**12)
        assert value(chance, world | certain | {rate: lambda _, near=near: near}) == side


@by_method(CROSS_CHECKED, "theorem_1", "exact_theorem")
@two_procedure_pubs
def test_the_theorem_is_about_the_certificates_bound_and_its_delta(method, name, pub):
    (chance, bound), (certificate, world) = inequality(stated(name)), certified(method, pub)
    assert_fails_just_above(R_P, certificate.risk_bound, chance, world)
    assert value(bound, world) == certificate.delta


@checks("theorem_1_given_z", CROSS_CHECKED)
@two_procedure_pubs
def test_the_half_given_z_is_about_the_codes_l_bar_and_the_level_that_it_shares_out(pub):
    (chance, bound), (certificate, world) = inequality(stated("theorem_1_given_z")), certified("paper", pub)
    for step in certificate.trace[1:-1]:
        output = {c_L: Rates(Fraction(step.errors, certificate.n)), delta_out: level_of(step.log_inv_delta)}
        test_rate = (Fraction(step.alternatives_bound) - step.errors) / certificate.n_test
        assert_fails_just_above(R_test, test_rate, chance, world | output)
    first_level = float(level_of(certificate.trace[0].log_inv_delta))
    assert float(step_weight(0) * value(bound, world)) == pytest.approx(first_level, rel=1e-12)


@checks("coupling", ENUMERATED)
@pytest.mark.parametrize("size", range(1, 8))
def test_the_coupled_pair_has_the_law_of_independent_draws_whatever_l_bar_is(size):
    for errors in range(1, size + 1):
        for bound in (Fraction(errors), errors + Fraction(1, 3), Fraction(size), Fraction(3 * size)):
            for rank in range(1, 6):
                assert coupled_mass(errors, size, bound, rank) == independent_draws((), errors, bound, rank)
