"""Gaps and hazards: the tempting reading fails on a witness, and the code does not follow it."""

import itertools
import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations, product

import numpy as np
import pytest
import sympy

from microchoice import certify_perceptron, get_pub
from microchoice.core.ledger import choice_trace
from microchoice.core.lift import DirectSampling
from microchoice.core.paths import output
from microchoice.core.ranks import exact_rank, geometric_rank
from microchoice.framework.algorithms import MistakeDrivenAlgorithm
from microchoice.framework.runs import certify_mistake_driven
from microchoice_theory.errata.hazards import alpha
from microchoice_theory.notation import L, delta, m, r
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s4_pubs import G_WOR
from microchoice_theory.paper.s5_lift import RISK_BOUND
from microchoice_theory.paper.s6_precedence import (
    GEOMETRIC_MASS,
    GEOMETRIC_TAIL,
    RANK_TAIL,
    geometric_quantile,
)
from microchoice_theory.paper.s6_procedure import ALTERNATIVES_BOUND
from microchoice_theory.precision import MP, at_least, real
from microchoice_theory.terms import unfolded
from microchoice_theory.worlds.coupling import coupled_uniform
from microchoice_theory.worlds.evaluator import Truncated
from microchoice_theory.worlds.levels import worst_without_replacement
from microchoice_theory.worlds.perceptron import World
from proofs_checks.errata.runs import (
    CYCLE,
    HALF,
    ONE_OF_EACH,
    by_index,
    cost_of,
    trace_of,
    unclosed_trace_of,
    weight_after,
)
from proofs_checks.support.marks import (
    CROSS_CHECKED,
    ENUMERATED,
    EXAMPLES,
    PROVED,
    SIMULATED,
    STEP_PROVED,
    checks,
)
from proofs_checks.support.pubs import assert_rounded_up
from proofs_checks.support.statements import conjuncts, equation, inequality, only, stated, value

GAT = get_pub("gat-wor")
SIZES = {"n": 1000, "n_test": 1000}


def first_bound(errors):
    """The paper's risk bound for c_0, at δ_o = 0.05."""
    gap = G_WOR(errors=errors, **SIZES, log_inv_delta=MP.log(4 / MP.mpf(0.05)))
    return RISK_BOUND(errors=errors, **SIZES, gap=gap)


# §3 to §6.1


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


@checks("erratum_argument", EXAMPLES)
def test_more_test_points_can_raise_g_wor():
    gaps = [G_WOR(errors=10, n=100, n_test=size, log_inv_delta=3) for size in (10, 100, 10_000)]
    assert gaps[0] > gaps[1] < gaps[2]


@checks("erratum_null", ENUMERATED)
def test_a_classifier_without_weight_needs_an_infinite_gap():
    def failure(bound):
        """One row, which a classifier of risk 1/2 gets right or wrong at even odds."""
        return sum(HALF for errors in (0, 1) if bound(errors) < HALF)

    def production(errors):
        options = {"sampling": DirectSampling(get_pub("hoeffding"), 1), "step_weights": step_weight}
        return next(choice_trace([(Fraction(0), errors)], delta=0.05, **options)).risk_bound

    assert failure(lambda errors: errors + 0) == HALF
    assert failure(production) == 0
    assert production(0) == 1


@checks("erratum_ties", EXAMPLES)
def test_the_zero_vector_is_flawless_only_if_ties_are_forgiven():
    """The labels are independent of the one feature, so no classifier has a risk below 1/2."""
    X, y = np.ones((1000, 1)), np.array([1, -1] * 500)
    strict_errors = int(np.sum(y * (X @ np.zeros(1)) < 0))
    assert round(float(first_bound(strict_errors)), 5) == 0.00976

    start = certify_perceptron(X, y, max_steps=0, scale=False, seed=0)
    assert (start.weights, start.train_errors, start.risk_bound) == ((0,), 1000, 1)
    assert certify_perceptron(X, y, max_steps=20, scale=False, seed=0).risk_bound >= 0.5


# §6.3


@checks("erratum_coupling", EXAMPLES)
def test_an_independent_rank_can_be_too_small():
    counts = {"errors": 1, "alternatives": 2, "rank": 1}
    assert GEOMETRIC_MASS.exactly(**counts) * RANK_TAIL.exactly(**counts) == Fraction(1, 4)


@checks("erratum_coupling", ENUMERATED)
@pytest.mark.parametrize("size", range(1, 7))
def test_the_coupled_rank_is_never_too_small_and_is_independent_of_the_winner(size):
    """Each (winner, rank) spreads its mass evenly over an interval of U; each winner's intervals tile (0, 1)."""
    for errors in range(1, size + 1):
        orders = list(permutations(range(size)))
        outcomes = Counter(
            next((i, rank) for rank, i in enumerate(order, 1) if i < errors) for order in orders
        )
        for winner in range(errors):
            top = 1
            for rank in range(1, size - errors + 2):
                counts = {"errors": errors, "alternatives": size, "rank": rank}
                low, high = (coupled_uniform(**counts, spare=Fraction(end)) for end in (0, 1))
                assert high == top
                assert Fraction(outcomes[winner, rank], len(orders)) == (high - low) / errors
                top = low
                for draw, extra in product((geometric_rank, exact_rank), range(3)):
                    assert draw(errors=errors, alternatives=size + extra, uniform=high - HALF**64) >= rank
            assert top == 0


def tail_and_limit():
    left, limit = equation(stated("erratum_limit"))
    assert isinstance(left, sympy.Limit)
    return *left.args[:3], limit


@checks("erratum_limit", PROVED)
def test_the_tail_has_its_limit_in_m():
    """With α = 1/(1 + odds) and δ = e^−level, sympy knows that both lie between 0 and 1."""
    tail, variable, point, limit = tail_and_limit()
    odds, level = sympy.symbols("odds level", positive=True)
    tail, limit = (side.subs({alpha: 1 / (1 + odds), delta: sympy.exp(-level)}) for side in (tail, limit))
    (ratio, power), (its_limit, its_power) = tail.as_base_exp(), limit.as_base_exp()
    assert power == its_power
    assert not power.has(variable)
    assert sympy.simplify(sympy.limit(ratio, variable, point) - its_limit) == 0


@checks("erratum_limit", CROSS_CHECKED)
def test_the_tail_is_that_of_the_procedure_whatever_n_is():
    tail, _, _, limit = tail_and_limit()
    for size, odds, errors in product((10**6, 10**9), (1, 3), (1, 500)):
        first, _ = trace_of([errors] * 2, n=size, n_test=odds * size, delta=0.2)
        world = {alpha: Fraction(1, 1 + odds), delta: 0.05, m: errors, r: 3}
        computed = GEOMETRIC_TAIL(errors=errors, alternatives=first.alternatives_bound, rank=3)
        assert_rounded_up(computed, real(value(tail, world)))
        assert abs(real(value(tail, world | {m: 10**30})) - real(value(limit, world))) < 1e-12
    assert round(float(value(tail, {alpha: HALF, delta: 0.05, m: 1, r: 1})), 3) == 0.896


@checks("erratum_limit", EXAMPLES)
@pytest.mark.parametrize("size", [10**6, 10**9])
def test_one_error_keeps_the_rank_large_however_many_rows_there_are(size):
    few, many = (trace_of([errors] * 2, n=size, delta=0.2)[0] for errors in (1, size // 10))
    assert few.alternatives_bound / (2 * size) - 1 / size < 4 / size
    assert round(1 - 1 / few.alternatives_bound, 3) == 0.896
    assert 1 - many.errors / many.alternatives_bound == pytest.approx(0.5, abs=0.005)


def factor_and_estimate():
    """The equation for the typical factor, and the inequality that sets the paper's estimate below it."""
    statement = stated("erratum_factor")
    assert isinstance(statement, sympy.And)
    factor = only(part for part in conjuncts(statement) if part.has(sympy.Sum))
    return equation(factor), inequality(only(set(conjuncts(statement)) - {factor}), strict=True)


RANKS = 150
"""Later ranks add less than 10⁻¹⁶ to the mean cost, for the shares used here."""


@cache
def typical_weight(n, n_test):
    """exp E[ln q], from what the ledger charges for each rank."""
    share = real(Fraction(n, n + n_test))
    costs = (cost_of([rank], n=n, n_test=n_test) for rank in range(1, RANKS + 1))
    return MP.exp(-sum(share * (1 - share) ** misses * cost for misses, cost in enumerate(costs)))


@checks("erratum_factor", CROSS_CHECKED)
def test_the_typical_factor_is_what_the_ledger_pays():
    (series, closed), (estimate, above) = factor_and_estimate()
    assert [round(float(value(side, {alpha: HALF})), 3) for side in (closed, estimate)] == [0.25, 0.184]
    for sizes in (4, 1), (1, 1), (1, 3):
        world, typical = (
            {alpha: Fraction(sizes[0], sum(sizes)), sympy.oo: Truncated(RANKS)},
            typical_weight(*sizes),
        )
        for side in closed, above, series:
            assert abs(real(value(side, world)) - typical) < 1e-14
        assert typical > 1.1 * real(value(estimate, world))


@checks("erratum_factor", STEP_PROVED)
def test_the_estimate_is_the_limit_for_a_small_training_share():
    _, (estimate, typical) = factor_and_estimate()
    assert sympy.limit(typical / estimate, alpha, 0) == 1


# §6.4


class EarlyStopper(MistakeDrivenAlgorithm):
    """A perceptron on the real line with sign(0) = +1, which stops at 5% training error."""

    initial = 0

    def predict(self, state, X):
        return np.where(state * X >= 0, 1, -1)

    def update(self, state, x, label):
        return state + label * x

    def stop(self, step, state, X, y):
        return np.mean(self.predict(state, X) != y) <= 0.05


@checks("erratum_order", CROSS_CHECKED)
def test_the_weights_after_the_last_update_are_not_the_certified_ones():
    """The rows are in the population's own proportions, so an error rate on them is a true risk."""
    X, y = np.array([1] * 990 + [1000] * 10), np.array([1] * 990 + [-1] * 10)
    learner = EarlyStopper()
    run = certify_mistake_driven(learner, X, y, keep="last", seed=0)
    assert_rounded_up(run.risk_bound, first_bound(10))
    assert round(run.risk_bound, 3) == 0.029

    updated = learner.update(learner.initial, X[-1], y[-1])
    assert np.mean(learner.predict(updated, X) != y) == 0.99
    assert np.mean(learner.predict(run.state, X) != y) == 0.01


@checks("erratum_order", CROSS_CHECKED)
def test_nothing_is_drawn_when_no_errors_remain():
    assert all(GEOMETRIC_MASS.exactly(errors=0, alternatives=9, rank=rank) == 0 for rank in range(1, 20))
    (step,) = trace_of([0], uniforms=[])
    assert step.rank is None
    assert_rounded_up(step.risk_bound, first_bound(0))


def steps_until_delta_underflows():
    """§6.4 to the letter, in float64, with one error at every step and the median rank."""
    delta = 0.05 / 4
    for j in itertools.count():
        if delta == 0:
            return j
        gap = G_WOR(errors=1, **SIZES, log_inv_delta=-math.log(delta))
        alternatives = ALTERNATIVES_BOUND(errors=1, **SIZES, gap=gap)
        rank = geometric_quantile(errors=1, alternatives=alternatives, uniform=HALF)
        delta *= float(step_weight(j + 1) / step_weight(j)) * 0.5**rank
    raise AssertionError


@checks("erratum_underflow", EXAMPLES)
def test_delta_underflows_but_the_ledger_closes_and_the_best_bound_survives():
    assert steps_until_delta_underflows() == 7
    unclosed = unclosed_trace_of([1] * 40)
    assert unclosed[6].log_inv_delta < 745 < unclosed[7].log_inv_delta
    assert unclosed[10].alternatives_bound > 2000
    assert unclosed[39].log_inv_delta / unclosed[38].log_inv_delta == pytest.approx(1 + 2 * math.log(2) ** 2)

    trace = trace_of([1] * 2000)
    assert all(step.risk_bound == 1 and step.log_inv_delta is None for step in trace[10:])
    assert_rounded_up(trace[output(trace, "best").step].risk_bound, first_bound(1))


# §7.2


@checks("erratum_weights", EXAMPLES)
@pytest.mark.parametrize("size", [10**4, 10**6, 10**8])
def test_a_step_without_weight_has_no_rate(size):
    assert sympy.limit(unfolded(G_WOR.expression).subs(m, 0), L, sympy.oo) == sympy.oo
    weightless = trace_of([size // 4] * 2, n=size, delta=0.2, step_weights=lambda j: int(j == 0))[1]
    assert (weightless.log_inv_delta, weightless.risk_bound) == (None, 1)
    assert math.sqrt(size) * (trace_of([size // 4] * 2, n=size, delta=0.2)[1].risk_bound - 1 / 4) < 3


@checks("erratum_floor", EXAMPLES)
@pytest.mark.parametrize("n", [10**3, 10**6, 10**9])
def test_one_step_can_cost_any_amount_but_rarely_does(n):
    """L_1 falls as the uniform u grows, so with probability 1 − u it is at most its value at u."""
    for bits in (1, 10, 1000):
        first, second = trace_of([n // 2] * 2, [HALF**bits], n=n)
        counts = {"errors": n // 2, "alternatives": first.alternatives_bound}
        assert at_least(GEOMETRIC_TAIL(**counts, rank=first.rank - 1), HALF**bits)
        assert bits * math.log(2) < second.log_inv_delta < 7 + bits
