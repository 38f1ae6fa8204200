"""§4, Eq. (2): μ and μ′ equal their definitions on every small graph of alternatives, and for each kind of q."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest
import sympy

from microchoice import InputError
from microchoice.core.step_weights import telescoping
from microchoice.framework import (
    FiniteAlgorithm,
    best_path_measure,
    geometric_precedence,
    langford_blum,
    measure,
    uniform,
)
from microchoice_theory.notation import c, j, mu, mu_prime
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT
from microchoice_theory.worlds.evaluator import Truncated
from microchoice_theory.worlds.finite_classes import path_world
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, PROVED, checks
from proofs_checks.support.statements import definition, equation, inequality, stated, value

STATES = (1, 2, 3)
SUBSETS = [subset for size in range(4) for subset in combinations(STATES, size)]
RANKED = [CHOICE_WEIGHT.exactly(n=3, n_test=5, rank=rank) for rank in STATES]
FIRST_WEIGHTS = [step_weight(steps) for steps in range(4)]


class Graph(FiniteAlgorithm):
    initial = 1
    select = predict = None

    def __init__(self, *edges):
        self.edges = dict(zip(STATES, edges, strict=True))

    def alternatives(self, state):
        return self.edges[state]


def equal_among(options):
    return {option: Fraction(1, len(options)) for option in options}


KINDS = {
    "uniform": (uniform, lambda state, options: equal_among(options)),
    "langford-blum": (
        langford_blum(lambda state, option: option >= state),
        lambda state, options: equal_among([option for option in options if option >= state]),
    ),
    "geometric": (
        geometric_precedence(3, 5),
        lambda state, options: dict(zip(options, RANKED, strict=False)),
    ),
}


def world_of(graph, kind, t, **options):
    """The theory's paths and weights, with μ and μ′ as the code computes them."""
    q, defined = KINDS[kind]
    world = path_world(1, {state: defined(state, graph.edges[state]) for state in STATES}, t)
    for leaf, code in (mu, measure), (mu_prime, best_path_measure):
        world[leaf] = dict.fromkeys(STATES, 0) | code(graph, max_steps=len(t) - 1, q=q, **options)
    return world


@cache
def every_graph():
    """Up to two steps. Graphs that differ only at a classifier that cannot be reached count once."""

    def reachable_part(edges):
        reached = {1, *edges[0], *(state for first in edges[0] for state in edges[first - 1])}
        return tuple(options if state in reached else () for state, options in enumerate(edges, 1))

    graphs = sorted(set(map(reachable_part, product(SUBSETS, repeat=3))), reverse=True)
    return [world_of(Graph(*edges), "geometric", FIRST_WEIGHTS[:3]) for edges in graphs]


@cache
def every_kind():
    """Up to three steps, with each kind of q on each set of alternatives."""
    graphs = [Graph((2, 3), options, options) for options in SUBSETS]
    return [world_of(graph, kind, FIRST_WEIGHTS) for graph in graphs for kind in KINDS]


@cache
def nothing_lost():
    """Other t_k, which end, and no empty set of alternatives."""
    t = [Fraction(0), Fraction(1, 7), Fraction(6, 7)]
    return world_of(Graph((2, 3), (1, 3), (3,)), "uniform", t, step_weights=t.__getitem__)


def worlds():
    return nothing_lost(), *every_kind(), *every_graph()


def cases():
    return (world | {c: state} for world in worlds() for state in STATES)


@checks("step_weights", PROVED)
def test_the_codes_step_weights_are_the_terms_of_a_series_that_sums_to_one():
    series, total = equation(stated("step_weights"))
    for last in range(6):
        assert value(series, {sympy.oo: Truncated(last), j: 0}) == sum(map(telescoping, range(last + 1)))
    assert series.doit() == total == 1
    assert series.function.is_positive


@checks("eq_2", ENUMERATED)
def test_mu_is_the_codes_on_every_graph_of_three_classifiers():
    over_paths = definition(stated("eq_2"), mu(c))
    for case in cases():
        assert value(over_paths, case) == case[mu][case[c]]


@checks("mu_prime", ENUMERATED)
def test_mu_prime_is_the_codes_on_every_graph_of_three_classifiers():
    best_path = definition(stated("mu_prime"), mu_prime(c))
    for case in cases():
        assert value(best_path, case) == case[mu_prime][case[c]]


@checks("eq_2_total", ENUMERATED)
def test_mu_sums_to_at_most_one_and_can_reach_it():
    total, limit = inequality(statement := stated("eq_2_total"))
    assert value(total, nothing_lost()) == value(limit, nothing_lost())
    for world in worlds():
        assert value(statement, world)
        assert value(total, world) == sum(world[mu].values())


@checks("mu_prime_below", ENUMERATED)
def test_mu_prime_is_often_below_mu_and_often_equal_to_it_and_never_above():
    lesser, greater = inequality(stated("mu_prime_below"))
    room = [value(greater, case) - value(lesser, case) for case in cases() if case[mu][case[c]]]
    assert min(room) == 0
    assert 50 < room.count(0) < len(room) - 100


@checks("eq_2_total", EXAMPLES)
@pytest.mark.parametrize("steps", [0, 1, 2, 30])
def test_only_the_weight_of_longer_paths_is_missing_when_no_alternatives_set_is_empty(steps):
    total = sum(measure(Graph((2, 3), (1,), STATES), max_steps=steps).values())
    assert total == sum(map(step_weight, range(steps + 1))) == 1 - Fraction(1, steps + 2)


@checks("eq_2_total", EXAMPLES)
@pytest.mark.parametrize(
    "weights", [[0.5, 0.5 + 2**-53], [1, -1e-300], [0.5], [0.25] * 3, [0.1, float("nan")]]
)
def test_a_q_that_is_not_a_sub_probability_on_the_alternatives_is_refused(weights):
    with pytest.raises(InputError, match="q"):
        measure(Graph((2, 3), (), ()), max_steps=1, q=lambda state, options: weights)


@checks("eq_2", EXAMPLES)
def test_the_geometric_q_needs_one_point_on_each_side():
    assert geometric_precedence(1, 1)(None, "abc") == [Fraction(1, 2), Fraction(1, 4), Fraction(1, 8)]
    for sizes in (0, 1), (1, 0):
        with pytest.raises(InputError):
            geometric_precedence(*sizes)
