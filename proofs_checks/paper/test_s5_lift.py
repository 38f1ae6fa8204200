"""§5: Uhlmann's inequality and Lemma 3. Each line is proved for its events, and enumerated beside the code.

The prover is not told that P rises with its event, or that E rises with its argument: that is left to the reader.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb, log

import pytest
from sympy import Eq, Equivalent, Implies

from microchoice import get_pub
from microchoice.core.lift import GhostSampling
from microchoice.framework import weighted_bound
from microchoice_theory.notation import R_P, R_test, S, c_L, delta, n_test, z
from microchoice_theory.paper.s5_conditioning import p
from microchoice_theory.paper.s5_lift import G_z, epsilon, every_set, sets_holding
from microchoice_theory.paper.s5_lift import test_errors as B
from microchoice_theory.precision import real
from microchoice_theory.prover import proved
from microchoice_theory.terms import P_IID, ForAll, Mean, P, Sup
from microchoice_theory.worlds.evaluator import Law
from microchoice_theory.worlds.ghosts import GhostWorld, errors, exact_gap
from microchoice_theory.worlds.levels import binomial_tail, worst_iid
from proofs_checks.support.events import event, weighted_event
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, PREMISE, STEP_PROVED, checks
from proofs_checks.support.pubs import assert_rounded_up
from proofs_checks.support.statements import chain, equation, implication, inequality, only, stated, value

N, N_TEST, DELTA = 3, 4, Fraction(31, 32)
"""DELTA is the level that the code is asked for, and so is Lemma 3's 2δ."""
POINTS = [(0, 1), (1, 0), (2, 1)]
TWENTIETHS = [(2, 2, 16), (3, 2, 15)]
"""The chances of the points. In the first case the bound can fail, and in the second it can equal the risk."""
every_world = pytest.mark.parametrize("twentieths", TWENTIETHS, ids=str)


def lift(rate, size):
    """The code's bound on the true risk, from one on the ghost sample's error rate."""
    return GhostSampling(get_pub("gat-wor"), 7, size).lift(rate)


# Uhlmann's inequality


@cache
def binomial_world(size, rate):
    masses = (comb(size, b) * rate**b * (1 - rate) ** (size - b) for b in range(size + 1))
    return {n_test: size, p: rate, P: Law((mass, {B: b}) for b, mass in enumerate(masses))}


@checks("uhlmann_median", ENUMERATED)
def test_the_lifted_ghost_rate_reaches_the_true_rate_half_the_time():
    """For p from k/n′ up to (k + 1)/n′ the event is B ≥ k, whose chance rises with p. So this covers all p."""
    for size in range(1, 61):
        for k in range(size):
            assert lift(Fraction(k, size), size) >= Fraction(k + 1, size)
            assert 1 - binomial_tail(k - 1, size, Fraction(k, size)) >= Fraction(1, 2)


@checks("uhlmann_median", ENUMERATED)
def test_the_median_step_is_about_the_codes_lift_and_has_little_to_spare():
    one, doubled = inequality(stated("uhlmann_median"))
    _, reached = weighted_event(doubled, P)
    for rate in (Fraction(k, 16) for k in range(16)):
        world = binomial_world(8, rate)
        assert value(one, world) <= value(doubled, world)
        for b in range(9):
            assert value(reached, world | {B: b}) == (lift(Fraction(b, 8), 8) > rate)
    assert 1 < value(doubled / one, binomial_world(400, Fraction(1, 2))) < 1.05


@checks("uhlmann", STEP_PROVED)
@checks("uhlmann_median", PREMISE)
def test_a_large_true_gap_and_a_median_count_give_a_large_ghost_gap():
    """Given the training set, c_L is fixed and its test errors are binomial. No slack is left in the step."""
    one, doubled = inequality(stated("uhlmann_median"))
    factor, reached = weighted_event(doubled, P)
    reached = reached.subs({B: n_test * R_test(c_L), p: R_P(c_L)})
    left, right = inequality(stated("uhlmann"))
    large, (stated_factor, shown) = event(left, P_IID), weighted_event(right, P_IID)
    assert stated_factor * one == factor
    assert proved(shown, large, reached)
    *edges, edge = (Eq(*inequality(part, strict=True), evaluate=False) for part in (large, reached, shown))
    assert proved(edge, *edges)


@checks("uhlmann", ENUMERATED)
@every_world
def test_uhlmanns_inequality_at_every_epsilon(twentieths):
    """The left side steps down at each true gap, and the right side falls, so just below each is worst."""
    ghosts, sides = ghost_world(twentieths), inequality(stated("uhlmann"))
    for gap in {ghosts.risk(learn(s)) - Fraction(errors(learn(s), s), N) for s in ghosts.samples}:
        left, right = (value(side, ghosts.meanings | {epsilon: gap - Fraction(1, 10**9)}) for side in sides)
        assert 0 < left <= right


# The proof of Lemma 3


def same_events(first, second):
    (factor, one), (other_factor, other) = weighted_event(first, P_IID), weighted_event(second, P_IID)
    return factor == other_factor and proved(Equivalent(one, other, evaluate=False))


def premise_and_conclusion(name):
    premises, conclusion = implication(stated(name))
    return only(premises), conclusion


@checks("lemma_3_uhlmann", STEP_PROVED)
@checks("uhlmann", PREMISE)
def test_line_1_is_uhlmanns_inequality_at_a_bound_that_sees_no_test_point():
    line = inequality(stated("lemma_3_uhlmann"))
    bound, _ = inequality(event(line[0], P_IID), strict=True)
    assert not bound.has(R_test)
    assert z not in bound.free_symbols
    for side, general in zip(line, inequality(stated("uhlmann")), strict=True):
        assert same_events(side, general.xreplace({epsilon: bound}))


@checks("lemma_3_supremum", STEP_PROVED)
def test_line_2_has_one_event_on_both_sides():
    assert same_events(*equation(stated("lemma_3_supremum")))


@checks("lemma_3_drawn_set", STEP_PROVED)
def test_line_3_passes_to_a_larger_event():
    """The set that was drawn holds the training set, so the supremum is at least its own body."""
    sides = inequality(stated("lemma_3_drawn_set"))
    (factor, smaller), (other_factor, larger) = (weighted_event(side, P_IID) for side in sides)
    supremum = only(smaller.atoms(Sup))
    body, *over = supremum.args
    assert (factor, *over) == (other_factor, z, sets_holding(S))
    assert proved(Implies(smaller, larger), body <= supremum)


@checks("lemma_3_premise", STEP_PROVED)
def test_line_5_follows_since_no_mean_exceeds_the_largest_value():
    """Take z to be the set at which the term under E is largest."""
    premise, conclusion = premise_and_conclusion("lemma_3_premise")
    assert isinstance(premise, ForAll)
    at_z, *over = premise.args
    assert over == [z, every_set]
    mean = only(conclusion.atoms(Mean))
    assert proved(conclusion, at_z, mean <= mean.args[0])


@checks("lemma_3", STEP_PROVED)
@checks("lemma_3_uhlmann", PREMISE)
@checks("lemma_3_supremum", PREMISE)
@checks("lemma_3_drawn_set", PREMISE)
@checks("lemma_3_conditioning", PREMISE)
@checks("lemma_3_premise", PREMISE)
def test_lemma_3_is_the_end_of_its_chain():
    lines = [stated(f"lemma_3_{line}") for line in ("uhlmann", "supremum", "drawn_set", "conditioning")]
    premise, last = premise_and_conclusion("lemma_3_premise")
    assumed, conclusion = premise_and_conclusion("lemma_3")
    assert (assumed, inequality(conclusion)) == (premise, inequality(chain([*lines, last])))
    assert proved(stated("lemma_3"), *lines, stated("lemma_3_premise"))


# The same lines in small worlds. The learner predicts 1 up to the largest x that it has seen.


def learn(sample):
    return (max(x for x, _ in sample),)


@cache
def ghost_world(twentieths):
    chances = {point: Fraction(share, 20) for point, share in zip(POINTS, twentieths, strict=True)}
    return GhostWorld(chances, learn, n=N, n_test=N_TEST)


@cache
def weight(points):
    """μ_z is uniform on the outputs that z allows."""
    return Fraction(1, len(set(map(learn, combinations(points, N)))))


@cache
def gap_given(points, sample):
    return exact_gap(errors(learn(sample), sample), weight(points) * DELTA / 2, n=N, n_test=N_TEST)


def meanings(twentieths):
    return ghost_world(twentieths).meanings | {G_z: gap_given, delta: DELTA / 2}


@cache
def codes_bound(sample, *sets):
    """The code's risk bound, for the least weight that any of these sets gives."""
    options = {"n": N, "n_test": N_TEST, "pub": "hypergeometric", "delta": float(DELTA)}
    return weighted_bound(errors=errors(learn(sample), sample), weight=min(map(weight, sets)), **options)


@cache
def codes_ghost_bound(count, least_weight):
    sampling = GhostSampling(get_pub("hypergeometric"), N, N_TEST)
    return sampling.rate_bound(count, -log(least_weight * sampling.level(float(DELTA))))


def misses_the_ghost(outcome, *sets):
    bound = codes_ghost_bound(errors(outcome[c_L], outcome[S]), min(map(weight, sets)))
    return bound < outcome[R_test](outcome[c_L])


def chance(law, happens):
    return sum(mass for mass, outcome in law.outcomes if happens(outcome))


@cache
def codes_failures(twentieths):
    """How often the code's bound misses: the risk; the ghost sample; and that again, if told the set drawn."""
    ghosts = ghost_world(twentieths)
    return (
        chance(ghosts.iid, lambda o: codes_bound(o[S], *ghosts.holding[o[S]]) < ghosts.risk(o[c_L])),
        chance(ghosts.iid, lambda o: misses_the_ghost(o, *ghosts.holding[o[S]])),
        chance(ghosts.iid, lambda o: misses_the_ghost(o, o[z])),
    )


def test_the_worlds_tell_the_lines_apart():
    of_the_risk, of_the_ghost, told = codes_failures(TWENTIETHS[0])
    assert 0 < of_the_ghost < told
    assert 0 < of_the_risk != of_the_ghost
    tied, sample = ghost_world(TWENTIETHS[1]), (POINTS[0],) * N
    assert codes_bound(sample, *tied.holding[sample]) == tied.risk(learn(sample))


def line_case(name, sides, *terms):
    return pytest.param(name, sides, terms, id=name, marks=checks(name, ENUMERATED))


@every_world
@pytest.mark.parametrize(
    ("name", "sides", "terms"),
    [
        line_case("lemma_3_uhlmann", inequality, 0, 1),
        line_case("lemma_3_supremum", equation, 1, 1),
        line_case("lemma_3_drawn_set", inequality, 1, 2),
        line_case("lemma_3_conditioning", equation, 2, 2),
    ],
)
def test_a_line_holds_and_its_sides_are_chances_that_the_code_fails(name, sides, terms, twentieths):
    of_the_risk, of_the_ghost, told = codes_failures(twentieths)
    expected = [(of_the_risk, 2 * of_the_ghost, 2 * told)[term] for term in terms]
    left, right = (value(side, meanings(twentieths)) for side in sides(stated(name)))
    assert [left, right] == expected
    assert left <= right


@checks("lemma_3_premise", ENUMERATED)
@checks("lemma_3", ENUMERATED)
@pytest.mark.parametrize("name", ["lemma_3_premise", "lemma_3"])
def test_the_premise_holds_down_to_the_codes_worst_level_given_z(name):
    premise, _ = premise_and_conclusion(name)
    world, splits = meanings(TWENTIETHS[0]), ghost_world(TWENTIETHS[0]).splits
    worst = max(chance(law, lambda o: misses_the_ghost(o, o[z])) for law in splits.values())
    assert 0 < worst <= DELTA / 2
    assert value(premise, world | {delta: worst})
    assert not value(premise, world | {delta: worst - Fraction(1, 10**9)})


@checks("lemma_3_premise", ENUMERATED)
@every_world
def test_line_5_ends_at_the_level_that_the_code_was_asked_for(twentieths):
    sides = inequality(premise_and_conclusion("lemma_3_premise")[1])
    average, level = (value(side, meanings(twentieths)) for side in sides)
    assert 2 * codes_failures(twentieths)[2] == average <= level == DELTA


@checks("lemma_3", ENUMERATED)
@every_world
def test_lemma_3_bounds_the_chance_that_the_codes_bound_fails(twentieths):
    ghosts, world = ghost_world(twentieths), meanings(twentieths)
    failure, level = inequality(premise_and_conclusion("lemma_3")[1])
    assert codes_failures(twentieths)[0] == value(failure, world) <= value(level, world) == DELTA
    bound, _ = inequality(event(failure, P_IID), strict=True)
    for sample, sets in ghosts.holding.items():
        rate = Fraction(errors(learn(sample), sample), N)
        assert_rounded_up(codes_bound(sample, *sets), real(min(1, rate + value(bound, world | {S: sample}))))


@checks("lemma_3", ENUMERATED)
@pytest.mark.parametrize("level", [0.05, 0.5])
@pytest.mark.parametrize(("n", "size"), [(8, 8), (12, 60), (40, 3)])
def test_lemma_3_for_a_fixed_classifier_at_every_true_risk(n, size, level):
    options = {"n": n, "n_test": size, "weight": 1, "pub": "hypergeometric", "delta": level}
    gaps = [Fraction(weighted_bound(errors=m, **options)) - Fraction(m, n) for m in range(n + 1)]
    assert 0 < worst_iid(gaps).probability <= level


@checks("lemma_3", EXAMPLES)
def test_without_its_one_over_n_test_lemma_3_fails():
    sampling = GhostSampling(get_pub("hypergeometric"), 100, 1)
    gaps = [sampling.rate_bound(m, 3.7) - Fraction(m, 100) for m in range(101)]
    assert worst_iid(gaps).probability > 0.9
