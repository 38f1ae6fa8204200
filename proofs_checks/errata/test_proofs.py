"""Errata to the definitions and the proofs: each printed form fails on a witness, and its repair holds."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product

import pytest
import sympy

from microchoice import certify_perceptron, get_pub
from microchoice.accounting.ledger import Ledger
from microchoice.accounting.precedence import charge_rank, precedence_trace
from microchoice.accounting.ranks import exact_rank, geometric_rank
from microchoice.framework.choices import geometric_precedence
from microchoice.framework.measures import best_path_measure, measure
from microchoice_theory import notation
from microchoice_theory.errata.printed import PRINTED_ALTERNATIVES_BOUND, PRINTED_TYPICAL_FACTOR, alpha
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s4_pubs import G_WOR
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT, GEOMETRIC_MASS, GEOMETRIC_TAIL, RANK_TAIL
from microchoice_theory.paper.s6_procedure import ALTERNATIVES_BOUND
from microchoice_theory.precision import MP, at_least, real
from microchoice_theory.worlds.coupling import (
    PRINTED_CHOICE_WEIGHT,
    coupled_uniform,
    coupled_uniforms,
    mu_prime,
    path_weight,
    required_level,
)
from microchoice_theory.worlds.levels import worst_without_replacement
from microchoice_theory.worlds.perceptron import World
from proofs_checks.support.marks import (
    CROSS_CHECKED,
    ENUMERATED,
    EXAMPLES,
    PROVED,
    SIMULATED,
    STEP_PROVED,
    checks,
)
from proofs_checks.support.prover import proved, refuted
from proofs_checks.support.pubs import assert_rounded_up

HALF = Fraction(1, 2)
GAT = get_pub("gat-wor")
CYCLE = (((1,), 1), ((1,), 1), ((1,), -1), ((1,), -1))
ONE_OF_EACH = frozenset({0, 2})


def by_index(path, misclassified):
    return sorted(misclassified)


class Line:
    """The perceptron on known points of the real line, as a finite algorithm whose state is its weight."""

    initial = 0

    def __init__(self, points):
        self.points = points

    def alternatives(self, a):
        return [a + y * x for (x,), y in self.points if y * a * x <= 0]


def weight_after(steps, X, y, seed):
    plain = {"bias": False, "scale": False, "keep": "last", "positive": 1}
    return certify_perceptron(X, y, max_steps=steps, seed=seed, **plain).weights[0]


@checks("erratum_duplicates", ENUMERATED)
def test_equal_rows_vanish_from_sets_but_not_from_positions():
    assert [point for point in CYCLE if point not in [CYCLE[i] for i in ONE_OF_EACH]] == []
    assert World(CYCLE, ONE_OF_EACH, by_index).n_test == 2

    points = (((1,), 1), ((1,), 1), ((1,), -1), ((5,), 1))
    as_a_set = [order[0] for order in permutations(set(points[:3]))]
    assert Fraction(as_a_set.count(points[0]), len(as_a_set)) == HALF
    worlds = [World(points, frozenset({0, 1, 2}), lambda *_, o=o: o) for o in permutations(range(4))]
    by_position = [points[world.run(1)[1].path[0]] for world in worlds]
    assert Fraction(by_position.count(points[0]), len(worlds)) == Fraction(2, 3)


@checks("erratum_duplicates", SIMULATED)
def test_the_perceptron_counts_equal_rows_separately():
    """Nine equal rows and one other. A right program fails this with probability below 10⁻⁴."""
    firsts = [weight_after(1, [[1.0]] * 10, [1] * 9 + [-1], seed) for seed in range(60)]
    assert firsts.count(1) >= 43


@checks("erratum_argument", ENUMERATED)
def test_g_wor_has_its_level_only_as_a_function_of_the_errors():
    gaps = [Fraction(GAT.gap(errors=m, n=100, n_test=100, log_inv_delta=math.log(20))) for m in range(101)]
    assert (round(float(gaps[0]), 3), round(float(gaps[50]), 3)) == (0.060, 0.277)
    assert worst_without_replacement([gaps[0]] * 101, n_test=100).probability > Fraction(1, 20)
    assert 0 < worst_without_replacement(gaps, n_test=100).probability <= Fraction(1, 20)


@checks("erratum_argument", CROSS_CHECKED)
def test_more_test_points_can_raise_g_wor():
    gaps = [G_WOR(errors=10, n=100, n_test=size, log_inv_delta=3) for size in (10, 100, 10_000)]
    assert gaps[0] > gaps[1] < gaps[2]


@checks("erratum_states", ENUMERATED)
def test_an_order_for_each_classifier_repeats_its_choice():
    def returns(first, second):
        """Whether a_3 = a_1, given the orders at the two visits to a = 0."""
        world = World(CYCLE, ONE_OF_EACH, lambda path, wrong: {0: first, 2: second}.get(len(path), wrong))
        a = [world.weights(visit.path) for visit in world.run(3)]
        assert a[2] == a[0]
        return a[3] == a[1]

    orders = list(permutations(range(4)))
    assert all(returns(order, order) for order in orders)
    assert Fraction(sum(returns(*pair) for pair in product(orders, orders)), len(orders) ** 2) == HALF


@checks("erratum_states", SIMULATED)
def test_the_perceptron_draws_afresh_at_a_revisited_classifier():
    """A right program fails this with probability below 10⁻⁴."""
    data = [[1.0], [1.0]], [1, -1]
    assert 7 <= sum(weight_after(1, *data, seed) == weight_after(3, *data, seed) for seed in range(40)) <= 33


@checks("erratum_mass", ENUMERATED)
def test_the_precedence_weights_fall_short_of_one():
    assert sum(CHOICE_WEIGHT.exactly(n=5, n_test=5, rank=rank) for rank in (1, 2)) == Fraction(3, 4)
    for n, n_test, size in product(range(1, 6), repeat=3):
        total = sum(geometric_precedence(n, n_test)(None, range(size)))
        assert total == 1 - Fraction(n_test, n + n_test) ** size < 1


@checks("erratum_coupling", ENUMERATED)
def test_an_independent_rank_can_be_too_small():
    counts = {"errors": 1, "alternatives": 2, "rank": 1}
    assert GEOMETRIC_MASS.exactly(**counts) * RANK_TAIL.exactly(**counts) == Fraction(1, 4)


@checks("erratum_coupling", ENUMERATED)
@pytest.mark.parametrize("size", range(1, 7))
def test_the_coupled_rank_is_never_too_small_and_is_independent_of_the_winner(size):
    """Each (winner, rank) spreads its mass evenly over an interval of U; each winner's intervals tile (0, 1)."""
    for m in range(1, size + 1):
        orders = list(permutations(range(size)))
        outcomes = Counter(next((i, rank) for rank, i in enumerate(order, 1) if i < m) for order in orders)
        for winner in range(m):
            top = 1
            for rank in range(1, size - m + 2):
                counts = {"errors": m, "alternatives": size, "rank": rank}
                low, high = (coupled_uniform(**counts, spare=Fraction(end)) for end in (0, 1))
                assert high == top
                assert Fraction(outcomes[winner, rank], len(orders)) == (high - low) / m
                top = low
                for draw, extra in product((geometric_rank, exact_rank), range(3)):
                    assert draw(errors=m, alternatives=size + extra, uniform=high - HALF**64) >= rank
            assert top == 0


@checks("erratum_factor", CROSS_CHECKED)
@pytest.mark.parametrize(("n", "n_test"), [(1, 1), (1, 3), (4, 1)])
def test_the_typical_factor_is_above_the_printed_one(n, n_test):
    share = real(Fraction(n, n + n_test))
    start = Ledger.open(Fraction(1))
    costs = (
        charge_rank(start, rank, n=n, n_test=n_test).log_inv_delta(Fraction(1)) for rank in range(1, 150)
    )
    typical = MP.exp(-sum(share * (1 - share) ** misses * cost for misses, cost in enumerate(costs)))
    assert abs(typical - share * (1 - share) ** ((1 - share) / share)) < 1e-14
    assert typical > 1.1 * PRINTED_TYPICAL_FACTOR(alpha=share)


@checks("erratum_factor", STEP_PROVED)
def test_the_printed_factor_is_the_limit_for_a_small_training_share():
    ratio = alpha * (1 - alpha) ** ((1 - alpha) / alpha) / PRINTED_TYPICAL_FACTOR.expression
    assert sympy.limit(ratio, alpha, 0) == 1
    assert ratio.subs(alpha, sympy.S.Half) == sympy.E / 2


@checks("erratum_hypotheses", ENUMERATED)
def test_the_first_hypothesis_is_never_an_output_but_has_weight():
    points = (((1,), 1),) * 4
    worlds = [World(points, frozenset(train), by_index) for train in combinations(range(4), 2)]
    runs = [[world.weights(visit.path)[0] for visit in world.run(9)] for world in worlds]
    visited = {a for run in runs for a in run}
    assert visited - {run[-1] for run in runs} == {0}
    mu = measure(Line(points), max_steps=9, q=geometric_precedence(2, 2))
    assert all(mu[a] > 0 for a in visited)
    assert sum(mu.values()) <= 1


@checks("erratum_exponent", CROSS_CHECKED)
def test_the_procedure_pays_less_than_the_printed_exponent_asks():
    first = {"n": 7, "n_test": 7, "rank": 1}
    assert (CHOICE_WEIGHT.exactly(**first), PRINTED_CHOICE_WEIGHT.exactly(**first)) == (HALF, HALF / 2)
    for n, n_test, rank in product((1, 7), (2, 7), (1, 2, 9)):
        paid = charge_rank(Ledger.open(Fraction(1)), rank, n=n, n_test=n_test).log_inv_delta(Fraction(1))
        assert paid < -MP.log(PRINTED_CHOICE_WEIGHT(n=n, n_test=n_test, rank=rank))
        assert_rounded_up(paid, -MP.log(CHOICE_WEIGHT(n=n, n_test=n_test, rank=rank)))


@checks("erratum_base", ENUMERATED)
def test_a_way_back_to_the_start_can_outweigh_the_empty_path():
    t = [Fraction(1, 10), Fraction(1, 10), Fraction(4, 5)]
    best = best_path_measure(
        Line(CYCLE), max_steps=2, q=geometric_precedence(2, 2), step_weights=t.__getitem__
    )
    assert best[0] == Fraction(1, 5) > t[0]


@checks("erratum_induction", ENUMERATED)
def test_the_last_line_fails_on_a_revisit_and_the_realised_path_does_not():
    world = World(CYCLE, ONE_OF_EACH, by_index)
    visits = world.run(3)
    a = [world.weights(visit.path) for visit in visits]
    assert (a, visits[-1].ranks) == ([(0,), (1,), (0,), (1,)], (1, 1, 1))
    best = mu_prime(world, a)
    assert step_weight(3) / step_weight(2) * best[a[2]] * HALF == Fraction(3, 20)
    assert best[a[3]] == Fraction(1, 12)

    uniforms = iter(coupled_uniforms(visits, [1 - HALF**64] * 3))
    errors = [visit.errors for visit in visits]
    trace = precedence_trace(errors, n=2, n_test=2, delta=0.5, pub=GAT, uniforms=uniforms, close_early=False)
    for visit, weights, step in zip(visits, a, trace, strict=True):
        realised = path_weight(world, visit.ranks)
        assert realised <= best[weights]
        assert at_least(step.log_inv_delta, required_level(realised, delta=0.5))


@checks("erratum_cap", EXAMPLES)
@pytest.mark.parametrize("cap", range(4))
def test_a_cap_on_steps_allows_one_more_hypothesis(cap):
    assert len(World(CYCLE, ONE_OF_EACH, by_index).run(cap)) == cap + 1
    assert len(certify_perceptron([[1.0]] * 2, [1, -1], max_steps=cap, keep="last", seed=0).trace) == cap + 1


@checks("erratum_alternatives", PROVED)
def test_the_printed_alternatives_bound_is_short_by_m():
    true = ALTERNATIVES_BOUND.expression.subs(notation.G, G_WOR.expression).subs(notation.n_test, notation.n)
    printed = PRINTED_ALTERNATIVES_BOUND.expression
    assert refuted(sympy.Eq(true, printed, evaluate=False))
    assert proved(sympy.Eq(true, printed + notation.m, evaluate=False))


@checks("erratum_alternatives", CROSS_CHECKED)
def test_the_procedure_uses_twice_m():
    printed = PRINTED_ALTERNATIVES_BOUND(errors=100, log_inv_delta=-MP.log(real(0.04) / 4))
    first = next(precedence_trace([100, 0], n=1000, n_test=1000, delta=0.04, pub=GAT, uniforms=iter([HALF])))
    assert round(float(printed), 2) == 147.77
    assert_rounded_up(first.alternatives_bound, printed + 100)


@checks("erratum_floor", CROSS_CHECKED)
@pytest.mark.parametrize("n", [10**3, 10**6, 10**9])
def test_one_step_can_cost_any_amount_but_rarely_does(n):
    """L_1 falls as the uniform u grows, so with probability 1 − u it is at most its value at u."""
    for bits in (1, 10, 1000):
        sizes = {"n": n, "n_test": n, "delta": 0.05}
        first, second = precedence_trace([n // 2] * 2, **sizes, pub=GAT, uniforms=iter([HALF**bits]))
        counts = {"errors": n // 2, "alternatives": first.alternatives_bound}
        assert at_least(GEOMETRIC_TAIL(**counts, rank=first.rank - 1), HALF**bits)
        assert bits * math.log(2) < second.log_inv_delta < 7 + bits
