"""§4, Eq. (2): μ and μ′ equal their definitions on every small graph of alternatives, for each kind of q."""

from fractions import Fraction
from itertools import combinations, product

import pytest
import sympy

from microchoice import InputError
from microchoice.framework import (
    FiniteAlgorithm,
    best_path_measure,
    geometric_precedence,
    langford_blum,
    measure,
    uniform,
)
from microchoice_theory.paper import s4_measure
from microchoice_theory.paper.s4_measure import (
    BEST_PATH_BELOW,
    SUB_PROBABILITY,
    mu,
    mu_prime,
    step_weight,
    terms,
)
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, checks

STATES = (1, 2, 3)
SUBSETS = [subset for size in range(4) for subset in combinations(STATES, size)]
RANKED = [CHOICE_WEIGHT.exactly(n=3, n_test=5, rank=rank) for rank in STATES]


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


def positive(masses):
    return {state: mass for state, mass in masses.items() if mass}


@checks("eq_2", ENUMERATED)
@pytest.mark.parametrize(("q", "defined"), KINDS.values(), ids=list(KINDS))
def test_the_measures_on_every_graph_of_three_classifiers(q, defined):
    total = SUB_PROBABILITY.subs(s4_measure.classifiers, len(STATES)).doit()
    is_sub_probability = sympy.lambdify([mu(state) for state in STATES], total, "math")
    is_below = sympy.lambdify([mu_prime(s4_measure.c), mu(s4_measure.c)], BEST_PATH_BELOW, "math")
    strictly_below = 0
    for graph in (Graph(*edges) for edges in product(SUBSETS, repeat=3)):
        listed = terms(1, {state: defined(state, graph.edges[state]) for state in STATES}, 3)
        summed, best = measure(graph, max_steps=3, q=q), best_path_measure(graph, max_steps=3, q=q)
        assert positive(summed) == {state: sum(weights) for state, weights in listed.items()}
        assert positive(best) == {state: max(weights) for state, weights in listed.items()}
        assert is_sub_probability(*(summed.get(state, 0) for state in STATES))
        assert all(is_below(best[state], summed[state]) for state in summed)
        strictly_below += best != summed
    assert strictly_below > 100


@checks("eq_2", ENUMERATED)
@pytest.mark.parametrize("steps", [0, 1, 2, 30])
def test_only_the_weight_of_longer_paths_is_missing_when_no_alternatives_set_is_empty(steps):
    total = sum(measure(Graph((2, 3), (1,), STATES), max_steps=steps).values())
    assert total == sum(map(step_weight, range(steps + 1))) == 1 - Fraction(1, steps + 2)


@checks("eq_2", ENUMERATED)
def test_other_step_weights_are_followed():
    graph, t = Graph((2, 3), (1, 3), (3,)), [Fraction(0), Fraction(1, 7), Fraction(6, 7)].__getitem__
    listed = terms(1, {state: equal_among(graph.edges[state]) for state in STATES}, 2, t)
    assert measure(graph, max_steps=2, step_weights=t) == {k: sum(v) for k, v in listed.items()}
    assert best_path_measure(graph, max_steps=2, step_weights=t) == {k: max(v) for k, v in listed.items()}


@checks("eq_2", EXAMPLES)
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
