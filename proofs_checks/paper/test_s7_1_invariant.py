"""§7.1: δ_i ≤ μ′(c_i)·δ_o/2, in sampled worlds where the test set and the true ranks are known.

μ′ comes from the world alone. The production procedure sees only error counts and coupled uniforms.
"""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from microchoice.accounting.ranks import geometric_rank
from microchoice_theory.worlds.coupling import (
    NEARLY_ONE,
    PRINTED_CHOICE_WEIGHT,
    coupled_uniform,
    mu_prime,
    path_weight,
)
from microchoice_theory.worlds.perceptron import ShuffledOrders, World
from proofs_checks.support.coupled_runs import NO_MARGIN, Case, make_case
from proofs_checks.support.marks import ENUMERATED, PROPERTY_TESTED, checks
from proofs_checks.support.pubs import every_procedure_pub, two_procedure_pubs

SHORT = {"worlds": 200, "max_points": 8, "max_steps": 3}
"""The search for μ′ grows exponentially with the path, so its runs are short."""
LONG = {"worlds": 500, "max_points": 12, "max_steps": 7}


@cache
def cases(pub, *, worlds, coupled=True, **limits):
    return [make_case(pub, seed, coupled=coupled, **limits) for seed in range(worlds)]


@checks("coupling", ENUMERATED)
@pytest.mark.parametrize("size", range(1, 9))
def test_the_coupling_is_uniform_and_puts_r_at_or_above_the_true_rank(size):
    """The ranks' intervals tile (0, 1), and R ≥ π even at the top of each, for l̄ = l."""
    for errors in range(1, size + 1):
        top = Fraction(1)
        for rank in range(1, size - errors + 2):
            case = {"errors": errors, "alternatives": size, "rank": rank}
            assert coupled_uniform(**case, spare=Fraction(1)) == top
            top = coupled_uniform(**case, spare=Fraction(0))
            uniform = coupled_uniform(**case, spare=NEARLY_ONE)
            assert geometric_rank(errors=errors, alternatives=float(size), uniform=uniform) >= rank
        assert top == 0


@checks("induction_measures", ENUMERATED)
def test_mu_prime_is_the_maximum_over_listed_paths():
    """Here q ≤ 1/2, so a path of over 5 steps weighs at most t_6/2⁶ = 1/3584, and the list is complete."""
    points = (((1,), 1), ((1,), 1), ((1,), -1), ((2,), -1))
    world, listed = World(points, frozenset({0, 2}), ShuffledOrders(0)), {}
    for ranks in (ranks for length in range(6) for ranks in product(range(1, 5), repeat=length)):
        path = ()
        for rank in ranks:
            path += tuple(world.alternatives(path)[rank - 1 : rank])
        if len(path) == len(ranks):
            a = world.weights(path)
            listed[a] = max(listed.get(a, 0), path_weight(world, ranks))
    settled = {a: weight for a, weight in listed.items() if weight >= Fraction(1, 3584)}
    assert len(settled) >= 4
    assert mu_prime(world, settled) == settled


@checks("invariant", PROPERTY_TESTED)
@every_procedure_pub
def test_the_invariant_holds_for_mu_prime(pub):
    assert [case for case in cases(pub, **SHORT) if not case.meets_mu_prime_form()] == []


@checks("invariant", PROPERTY_TESTED)
@two_procedure_pubs
def test_the_invariant_holds_for_the_realised_path(pub):
    """The stronger form, and the one on which the induction goes through when weights are revisited."""
    for case in cases(pub, **LONG):
        assert case.meets_realised_form(), case
        assert all(excess >= 0 for excess in case.rank_excesses()), case


@checks("invariant", PROPERTY_TESTED)
def test_the_invariant_holds_with_no_margin_and_needs_its_premise():
    tight = cases(NO_MARGIN, **LONG)
    assert [case for case in tight if not case.meets_realised_form()] == []
    unconditional = [Case(c.world, c.delta, c.visits, c.visits, c.trace) for c in tight]
    assert sum(not case.meets_realised_form() for case in unconditional) >= 10


@checks("invariant", PROPERTY_TESTED)
@two_procedure_pubs
@pytest.mark.parametrize("family", [SHORT, LONG], ids=["short", "long"])
def test_the_worlds_are_not_trivial(pub, family):
    def share(holds):
        return sum(map(holds, cases(pub, **family))) / family["worlds"]

    def revisits(case):
        return len({case.world.weights(visit.path) for visit in case.covered}) < len(case.covered)

    assert share(lambda case: len(case.trace) == len(case.visits) >= 2) == 1
    assert share(lambda case: len(case.covered) > 3) >= 0.3
    assert share(lambda case: max(case.rank_excesses()) > 0) >= 0.3
    assert share(lambda case: 0 in case.rank_excesses()) >= 0.3
    assert share(lambda case: max(case.covered[-1].ranks) > 1) >= 0.3
    assert share(lambda case: case.world.n != case.world.n_test) >= 0.5
    assert share(lambda case: len(set(case.world.points)) < len(case.world.points)) >= 0.2
    assert share(revisits) >= 0.2


@checks("invariant", PROPERTY_TESTED)
@every_procedure_pub
def test_the_printed_exponent_breaks_the_invariant(pub):
    assert sum(not case.meets_mu_prime_form(PRINTED_CHOICE_WEIGHT) for case in cases(pub, **SHORT)) >= 20


@checks("coupling", PROPERTY_TESTED)
@two_procedure_pubs
def test_ranks_drawn_apart_from_the_world_break_the_invariant(pub):
    assert sum(not case.meets_realised_form() for case in cases(pub, **SHORT, coupled=False)) >= 10
