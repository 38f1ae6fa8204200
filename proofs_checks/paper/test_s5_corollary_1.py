"""§5, Corollary 1: a case of Lemma 3, whose bound is that of `certify_continuous` on every small sample."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from microchoice.framework import ContinuousAlgorithm, certify_continuous, condition
from microchoice_theory.notation import G_c, S, c_L, delta, z
from microchoice_theory.paper import s4_measure as s4
from microchoice_theory.paper.s5_conditioning import M_z
from microchoice_theory.paper.s5_lift import G_z, k, step_weight, visited
from microchoice_theory.precision import real
from microchoice_theory.terms import P_IID, P, Size, Sup, rewritten
from microchoice_theory.worlds.evaluator import Law
from microchoice_theory.worlds.ghosts import GhostWorld, errors, exact_gap
from proofs_checks.support.events import event
from proofs_checks.support.marks import ENUMERATED, PREMISE, STEP_PROVED, checks
from proofs_checks.support.pubs import assert_rounded_up
from proofs_checks.support.statements import implication, inequality, only, stated, value

N, N_TEST, DELTA = 4, 6, Fraction(31, 32)
T = (Fraction(1, 20), Fraction(12, 20), Fraction(7, 20))
POINTS = [(0, 1), (1, 0), (2, 1)]
FAILING, TIED = (6, 3, 21), (7, 3, 20)
"""The chances of the points, in thirtieths: with these the bound can fail, or can equal the risk."""
START = (-1,)


def select(state, xs):
    """First the largest x, up to which it predicts 1. Then things that it pays for and does not use."""
    if state == START:
        return max(xs), None
    return state[0], (sum(xs) % 2 if state[1] is None else min(xs))


def stops(step, xs):
    return step == (0 if min(xs) == 1 else 2 if max(xs) else 1)


class Reach(ContinuousAlgorithm):
    initial = START

    def select(self, state, X, y, rng):
        return select(state, X.tolist())

    def stop(self, step, state, X, y):
        return stops(step, X.tolist())

    def most_alternatives(self, state, X, y, n_test):
        return len(POINTS) if state == START else 2

    def predict(self, state, X):
        return (state[0] >= X).astype(int)


def path(sample):
    states, xs = [START], [x for x, _ in sample]
    while not stops(len(states) - 1, xs):
        states.append(select(states[-1], xs))
    return states


@cache
def alternatives(points, state):
    return frozenset(select(state, [x for x, _ in sample]) for sample in combinations(points, N))


def decided_by(sample):
    states = path(sample)
    return {
        S: sample,
        c_L: states[-1],
        k: len(states) - 1,
        visited: dict(enumerate(states)),
        G_c: lambda state, level: exact_gap(errors(state, sample), level, n=N, n_test=N_TEST),
    }


@cache
def ghost_world(thirtieths):
    chances = {point: Fraction(share, 30) for point, share in zip(POINTS, thirtieths, strict=True)}
    return GhostWorld(chances, lambda sample: path(sample)[-1], n=N, n_test=N_TEST, more=decided_by)


def meanings(thirtieths):
    given = {delta: DELTA / 2, M_z: alternatives, step_weight: dict(enumerate(T))}
    return ghost_world(thirtieths).meanings | given


@cache
def law_of_the_training_set(thirtieths):
    """P_IID for events that ignore the ghost sample."""
    ghosts = ghost_world(thirtieths)
    outcomes = {outcome[S]: outcome for _, outcome in ghosts.iid.outcomes}
    return Law((chance, outcomes[sample]) for sample, chance in ghosts.samples.items())


@cache
def run(sample):
    options = {"delta": float(DELTA), "n_test": N_TEST, "step_weights": T.__getitem__, "keep": "last"}
    return certify_continuous(Reach(), *np.transpose(sample), seed=0, **options)


def stated_bound():
    failure, _ = inequality(stated("corollary_1"))
    return inequality(event(failure, P_IID), strict=True)[0]


def finite_bound_given_z():
    """The bound of §4 for the conditioned algorithm, with the uniform q on its alternatives."""
    bound, _ = inequality(event(inequality(stated("finite_bound"))[0], P), strict=True)
    leaves = {
        s4.t_k: step_weight,
        s4.visited: lambda _, step: visited(step),
        s4.q_c: lambda state, _: 1 / Size(M_z(z, state)),
    }
    return rewritten(bound, lambda part: leaves[part.func](*part.args) if part.func in leaves else part)


def lemma_3_for_the_microchoice_bound():
    """The premise and the conclusion of Lemma 3, with that bound for G_z."""
    choice = {G_z(z, S): finite_bound_given_z()}
    premises, conclusion = implication(stated("lemma_3"))
    return only(premises).xreplace(choice), conclusion.xreplace(choice)


@checks("corollary_1", STEP_PROVED)
@checks("lemma_3", PREMISE)
@checks("finite_bound", PREMISE)
def test_the_corollary_is_lemma_3s_conclusion_for_the_finite_bound():
    _, conclusion = lemma_3_for_the_microchoice_bound()
    assert inequality(conclusion) == inequality(stated("corollary_1"))


@checks("corollary_1", ENUMERATED)
def test_that_choice_meets_the_premise_of_lemma_3():
    premise, _ = lemma_3_for_the_microchoice_bound()
    assert value(premise, meanings(FAILING))
    assert not value(premise, meanings(FAILING) | {step_weight: lambda step: 6})


@checks("corollary_1", ENUMERATED)
def test_the_bound_and_its_level_are_the_codes_on_every_sample():
    bound, samples = stated_bound(), ghost_world(FAILING).samples
    supremum = only(bound.atoms(Sup))
    for sample in samples:
        world, found = meanings(FAILING) | decided_by(sample), run(sample)
        assert (found.state, found.step) == (world[c_L], world[k])
        truth = min(1, Fraction(found.train_errors, N) + value(bound, world))
        assert_rounded_up(found.risk_bound, real(truth))
        least_level = -value(supremum, world | {G_c: lambda state, level: -level})
        assert math.exp(-found.trace[-1].log_inv_delta) == pytest.approx(float(least_level), rel=1e-12)
    assert {run(sample).step for sample in samples} == {0, 1, 2}


@checks("corollary_1", ENUMERATED)
@pytest.mark.parametrize("thirtieths", [FAILING, TIED], ids=["failing", "tied"])
def test_a_continuous_run_fails_with_probability_at_most_delta(thirtieths):
    ghosts, world = (
        ghost_world(thirtieths),
        meanings(thirtieths) | {P_IID: law_of_the_training_set(thirtieths)},
    )
    failure, level = (value(side, world) for side in inequality(stated("corollary_1")))
    failed = sum(p for s, p in ghosts.samples.items() if run(s).risk_bound < ghosts.risk(run(s).state))
    assert 0 < failed == failure <= level == DELTA
    zeros = run((POINTS[0],) * N)
    assert (zeros.risk_bound == pytest.approx(ghosts.risk(zeros.state))) == (thirtieths == TIED)


@checks("corollary_1", ENUMERATED)
def test_the_learners_count_of_alternatives_is_attained_and_not_exceeded():
    ghosts = ghost_world(FAILING)
    for sample, sets in ghosts.holding.items():
        for state in path(sample)[:-1]:
            most = max(len(alternatives(points, state)) for points in sets)
            assert most == Reach().most_alternatives(state, *np.transpose(sample), N_TEST)
    points = (*POINTS, *POINTS[:2])
    assert set(condition(Reach(), *np.transpose(points), n=N).alternatives(START)) == alternatives(
        points, START
    )
