"""§7.1: δ_i ≤ μ′(c_i)·δ_o/2 and its lines, in sampled worlds where the test set and the true ranks are known.

μ′ comes from the world alone. The production procedure sees only error counts and coupled uniforms.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from sympy import Eq

from microchoice import get_pub
from microchoice.core.ranks import exact_rank, geometric_rank
from microchoice_theory.notation import R_S, R_test, n, n_test
from microchoice_theory.paper import s7_theorem_1 as proof
from microchoice_theory.worlds.coupling import (
    NEARLY_ONE,
    PRINTED_CHOICE_WEIGHT,
    coupled_uniform,
    mu_prime,
    path_weight,
)
from microchoice_theory.worlds.perceptron import ShuffledOrders, World
from proofs_checks.support.coupled_runs import LONG, NO_MARGIN, SHORT, by_method, cases
from proofs_checks.support.marks import ENUMERATED, PROPERTY_TESTED, checks
from proofs_checks.support.pubs import every_procedure_pub
from proofs_checks.support.statements import conjuncts, implication, only, stated, value

G_WOR, HYPERGEOMETRIC = get_pub("gat-wor"), get_pub("hypergeometric")
three_pubs = pytest.mark.parametrize("pub", [G_WOR, HYPERGEOMETRIC, NO_MARGIN], ids=lambda pub: pub.name)
both_invariants = by_method(PROPERTY_TESTED, "invariant", "exact_invariant")


def is_attained(relation, world):
    """Whether the two sides agree, but for the code's rounding."""
    return math.isclose(*(value(side, world) for side in relation.args), rel_tol=1e-12)


def count_false(statement, runs, meanings=lambda case: case.by_paths):
    """The number of runs at some step of which the statement is false."""
    return sum(not all(value(statement, at) for at in case.steps(meanings(case))) for case in runs)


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


@cache
def coupled_choices(draw):
    """Every choice among up to 6 alternatives, with l̄ on both sides of l, at the spare that makes R least."""
    found = []
    for errors, size, bound, rank in product(range(1, 7), repeat=4):
        if errors <= bound and rank <= size - errors + 1:
            uniform = coupled_uniform(errors=errors, alternatives=size, rank=rank, spare=NEARLY_ONE)
            drawn = draw(errors=errors, alternatives=bound, uniform=uniform)
            by_step = {
                proof.iterate: "c",
                proof.size_bound: bound,
                proof.drawn_rank: drawn,
                proof.true_rank: rank,
            }
            rates = {R_S: {"c": Fraction(errors, 7)}, R_test: {"c": Fraction(size - errors, 5)}}
            found.append(
                {proof.i: 1, n: 7, n_test: 5} | rates | {leaf: {1: v} for leaf, v in by_step.items()}
            )
    return found


@checks("induction_ranks", ENUMERATED)
@pytest.mark.parametrize("draw", [geometric_rank, exact_rank])
def test_the_codes_rank_is_at_least_the_true_one_if_l_bar_covers_l(draw):
    line = stated("induction_ranks")
    assert all(value(line, world) for world in coupled_choices(draw))
    assert not all(value(implication(line)[1], world) for world in coupled_choices(draw))


LINES = [
    f"induction_{name}"
    for name in ("base", "alternatives", "ranks", "weights", "level", "step", "conclusion")
]


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=checks(name, PROPERTY_TESTED)) for name in (*LINES, "exact_alternatives")],
)
def test_a_lines_equations_are_the_codes_and_its_conclusion_holds_and_is_attained(name):
    premises, conclusion = implication(stated(name))
    method, attained = "exact" if name.startswith("exact") else "paper", 0
    runs = [case for pub in (G_WOR, HYPERGEOMETRIC, NO_MARGIN) for case in cases(method, pub, 8, **LONG)]
    runs += cases(method, HYPERGEOMETRIC, 3, max_points=400, max_steps=2)  # Here l̄ is below its cap.
    for case in runs:
        for world in case.steps(case.by_paths, choices_only=True):
            assert all(is_attained(premise, world) for premise in premises if isinstance(premise, Eq))
            if all(value(premise, world) for premise in premises if not isinstance(premise, Eq)):
                # q_i is read from two rounded levels, so only it can be a little too large.
                is_tie = is_attained(conclusion, world)
                assert value(conclusion, world) or (is_tie and conclusion.has(proof.q_charged))
                attained += is_tie
    assert attained


@checks("induction_measures", PROPERTY_TESTED)
def test_the_measures_are_in_order_and_each_pair_may_be_equal_or_not():
    worlds = [at for case in cases("paper", G_WOR, 60, **SHORT) for at in case.steps(case.by_classifiers)]
    for part in conjuncts(stated("induction_measures")):
        assert all(value(part, world) for world in worlds)
        assert {is_attained(part, world) for world in worlds} == {True, False}


@both_invariants
@every_procedure_pub
def test_the_invariant_holds_for_mu_prime_and_is_attained(method, name, pub):
    """Always at i = 0, and later too where each R so far is the true rank."""
    invariant, later = stated(name), 0
    _, conclusion = implication(invariant)
    for case in cases(method, pub, 60 if method == "paper" else 20, **SHORT):
        first, *rest = case.steps(case.by_classifiers)
        assert all(value(invariant, world) for world in (first, *rest)), case
        assert is_attained(conclusion, first)
        later += any(is_attained(conclusion, world) for world in rest)
    assert later >= 3


@both_invariants
@three_pubs
def test_the_invariant_holds_for_the_path_taken(method, name, pub):
    """The stronger form. Its premise holds at just the steps at which `check_pub` asks for the invariant."""
    premises, conclusion = implication(stated(name))
    for case in cases(method, pub, 60 if method == "paper" else 40, **LONG):
        for step, world in enumerate(case.steps(case.by_paths)):
            assert value(only(premises), world) == (step < len(case.covered)), case
            assert step >= len(case.covered) or value(conclusion, world), case
        assert all(excess >= 0 for excess in case.rank_excesses()), case


@both_invariants
def test_the_invariant_needs_its_premise(method, name):
    assert count_false(implication(stated(name))[1], cases(method, NO_MARGIN, 40, **LONG)) >= 5


@checks("coupling", PROPERTY_TESTED)
@both_invariants
def test_ranks_drawn_apart_from_the_world_break_the_invariant(method, name):
    assert count_false(stated(name), cases(method, G_WOR, 60, **LONG, coupled=False)) >= 3


@checks("invariant", PROPERTY_TESTED)
def test_the_printed_exponent_breaks_the_invariant():
    runs = cases("paper", G_WOR, 30, **SHORT)
    assert (
        count_false(stated("invariant"), runs, lambda case: case.by_classifiers_with(PRINTED_CHOICE_WEIGHT))
        >= 3
    )


@pytest.mark.parametrize(
    ("method", "worlds", "limits"), [("paper", 60, SHORT), ("paper", 60, LONG), ("exact", 40, LONG)]
)
@pytest.mark.parametrize("pub", [G_WOR, HYPERGEOMETRIC], ids=lambda pub: pub.name)
def test_the_worlds_are_not_trivial(pub, method, worlds, limits):
    def share(holds):
        return sum(map(holds, cases(method, pub, worlds, **limits))) / worlds

    def revisits(case):
        return len({case.world.weights(visit.path) for visit in case.covered}) < len(case.covered)

    assert share(lambda case: len(case.trace) == len(case.visits) >= 2) == 1
    assert share(lambda case: len(case.covered) > 3) >= 0.3
    assert share(lambda case: max(case.rank_excesses()) > 0) >= (0.3 if method == "paper" else 0.2)
    assert share(lambda case: 0 in case.rank_excesses()) >= 0.3
    assert share(lambda case: max(case.covered[-1].ranks) > 1) >= 0.3
    assert share(lambda case: case.world.n != case.world.n_test) >= 0.5
    assert share(lambda case: len(set(case.world.points)) < len(case.world.points)) >= 0.2
    assert share(revisits) >= 0.2
