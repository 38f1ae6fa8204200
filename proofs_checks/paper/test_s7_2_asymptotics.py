"""§7.2: each line of Theorem 2 beside the production accounting, from n = 10³ to 10⁹.

A world here is a finite law of the code's own runs. The counts are scripted, and each uniform is rounded up to a
grid. That can only lower a rank, so the upper bounds of §7.2 hold in such a world too.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest
from sympy import Limit, oo

from microchoice import get_pub
from microchoice.comparison.rivals import uniform_trace
from microchoice.core.draws import Draws
from microchoice_theory.notation import delta_o, m, n, t, t_next
from microchoice_theory.paper import s7_theorem_2 as s7
from microchoice_theory.paper.s5_lift import step_weight
from microchoice_theory.paper.s6_precedence import TYPICAL_FACTOR
from microchoice_theory.precision import MP, real
from microchoice_theory.terms import P_IID, Mean, P_z
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.accounting import precedence_trace
from proofs_checks.support.events import event
from proofs_checks.support.marks import CROSS_CHECKED, EXAMPLES, SIMULATED, checks
from proofs_checks.support.pubs import assert_rounded_up
from proofs_checks.support.statements import conjuncts, equation, implication, inequality, only, stated, value

SIZES = [10**power for power in range(3, 10)]
DELTA, STEPS, RATE, SEEDS = 0.05, 4, 0.1, 20
OPTIONS = {"delta": DELTA, "pub": get_pub("gat-wor")}
COARSE = tuple(Fraction(1, 2**power) for power in (0, 1, 2, 4, 7))
FINE = tuple(Fraction(i, 128) for i in range(128, 0, -1))
two_sizes = pytest.mark.parametrize("size", [10**4, 10**9])


def telescoping(j):
    return Fraction(1, (j + 1) * (j + 2))


def run(counts, size, uniforms):
    """The code's line for each count, with n′ = n."""
    options = {"n": size, "n_test": size, "held_open": True, **OPTIONS}
    return list(precedence_trace(counts, uniforms=iter(uniforms), **options))


def steady(size):
    return [size] + [round(RATE * size)] * STEPS


@cache
def outputs(size):
    """The last line of a run, for each seed. Sizes share their seeds, so they differ by n alone."""
    return [run(steady(size), size, Draws(seed).uniforms())[-1] for seed in range(SEEDS)]


def scaled_gap(line, size):
    return math.sqrt(size) * (line.risk_bound - line.errors / size)


def leaves(line, size):
    """The code's line, as whichever iterate a statement is about."""
    level = MP.exp(-real(line.log_inv_delta))
    return {n: size, m: line.errors, s7.delta_j: level, s7.delta_out: level}


@cache
def last_lines(size, paths, grid=COARSE):
    """The chance of each last line. The paths of counts are equally likely."""
    cells = [(top - bottom, top) for top, bottom in pairwise([*grid, 0])]
    return [
        (
            Fraction(math.prod(mass for mass, _ in draws), len(paths)),
            run(counts, size, (u for _, u in draws))[-1],
        )
        for counts in paths
        for draws in product(cells, repeat=len(counts) - 1)
    ]


def mixed(size):
    """Runs of up to two steps. One error is the hardest count: the fewer the errors, the larger l̄/m."""
    return ((1, 1, 1), (size, size // 10, size // 20), (5, 0), (size // 2,))


@cache
def world_of(size, paths, grid=COARSE):
    law = Law((chance, leaves(line, size)) for chance, line in last_lines(size, paths, grid))
    given = {n: size, delta_o: DELTA, s7.cap: max(map(len, paths)) - 1, step_weight: telescoping}
    return given | dict.fromkeys((P_IID, P_z, Mean), law)


def codes_mean(of, *case):
    return sum(chance * Fraction(of(line)) for chance, line in last_lines(*case))


def some_outputs(size):
    """A few last lines, from the least level to the greatest."""
    lines = sorted((line for _, line in last_lines(size, mixed(size))), key=lambda line: line.log_inv_delta)
    return [*lines[::24], lines[-2]]


@cache
def paying_lines(size):
    return run([size, 100, 3, 1, 0], size, COARSE[1:])[:-1]


def tail_of(name):
    return inequality(only(part for part in conjuncts(stated(name)) if not part.has(Limit)))


@checks("theorem_2_alternatives", CROSS_CHECKED)
@pytest.mark.parametrize("size", SIZES)
def test_the_production_l_bar_has_its_closed_form(size):
    for side, line in product(equation(stated("theorem_2_alternatives")), paying_lines(size)):
        assert_rounded_up(line.alternatives_bound, real(value(side, leaves(line, size))))


@checks("theorem_2_mean_rank", CROSS_CHECKED)
def test_the_mean_rank_is_the_codes_and_nears_its_bound_at_one_error():
    premises, conclusion = implication(stated("theorem_2_mean_rank"))
    mean, most = inequality(conclusion)
    for line in paying_lines(SIZES[0]):
        world = leaves(line, SIZES[0])
        assert value(only(premises), world)
        assert_rounded_up(line.alternatives_bound, line.errors * real(value(mean, world)))
    assert 0 < value(most - mean, {m: 1, s7.delta_j: MP.exp(-(10**6))}) < 1e-5


@checks("theorem_2_mean_step", EXAMPLES)
def test_a_step_from_one_error_nears_the_bound_on_its_mean():
    case = (10**4, ((1, 1),), FINE)
    law = Law((chance, {s7.delta_next: o[s7.delta_out]}) for chance, o in world_of(*case)[Mean].outcomes)
    world = {Mean: law, t: telescoping(0), t_next: telescoping(1), s7.delta_j: telescoping(0) * DELTA / 2}
    mean, most = (value(side, world) for side in inequality(stated("theorem_2_mean_step")))
    assert float(mean) == pytest.approx(float(codes_mean(lambda line: line.log_inv_delta, *case)))
    assert 0.96 * most < mean <= most


@checks("theorem_2_mean_level", EXAMPLES)
@pytest.mark.parametrize(
    ("paths", "grid", "share"),
    [(((1,),), COARSE, 0.999), (((1, 1),), FINE, 0.85), (((1, 1, 1),), COARSE, 0.35)],
)
def test_the_codes_mean_level_is_within_its_bound_and_not_far_below(paths, grid, share):
    case = (10**4, paths, grid)
    mean, most = (value(side, world_of(*case)) for side in inequality(stated("theorem_2_mean_level")))
    assert float(mean) == pytest.approx(float(codes_mean(lambda line: line.log_inv_delta, *case)))
    assert share * most < mean <= most * (1 + 1e-15)


@checks("eq_3_markov", EXAMPLES)
def test_markovs_inequality_is_all_but_attained():
    sides, level = inequality(stated("eq_3_markov")), Fraction(1, 7)
    law = Law([(Fraction(1, 3), {s7.delta_out: level}), (Fraction(2, 3), {s7.delta_out: 1})])
    world = {P_z: law, Mean: law}
    chance, bound = (value(side, world | {s7.epsilon: level + Fraction(1, 10**9)}) for side in sides)
    assert real(chance) <= bound < real(chance) + 1e-6
    assert value(sides[0], world | {s7.epsilon: level}) == 0


@checks("eq_3", EXAMPLES)
@two_sizes
def test_eq_3_bounds_the_chance_that_the_codes_level_is_small(size):
    """Each ε is a level that occurs, so there are ties."""
    sides, world = tail_of("eq_3"), world_of(size, mixed(size))
    for edge in some_outputs(size):
        chance, bound = (
            value(side, world | {s7.epsilon: leaves(edge, size)[s7.delta_out]}) for side in sides
        )
        assert chance == codes_mean(
            lambda line, e=edge: line.log_inv_delta > e.log_inv_delta, size, mixed(size)
        )
        assert 0 < real(chance) <= bound
    assert bound < 0.25


@checks("theorem_2_scaled_gap", CROSS_CHECKED)
@two_sizes
def test_the_scaled_gap_is_the_codes(size):
    gap, most = inequality(implication(stated("theorem_2_scaled_gap"))[1])
    for line in some_outputs(size):
        world = leaves(line, size)
        assert_rounded_up(line.risk_bound, real(line.errors) / size + value(gap, world) / MP.sqrt(size))
        assert value(gap, world) <= value(most, world)


@checks("theorem_2_scaled_gap", EXAMPLES)
def test_the_scaled_gap_is_bounded_at_the_least_sizes_where_it_is_largest():
    statement = stated("theorem_2_scaled_gap")
    for size, count, level in product((1, 2), range(5), (1, Fraction(1, 2), Fraction(1, 100))):
        assert value(statement, {n: size, m: count, s7.delta_out: level})


def assert_chance_of_a_large_gap(large, bound, size):
    """``large`` is the chance that the code's √n·G exceeds C, at each C that occurs, and ``bound`` bounds it."""
    world = world_of(size, mixed(size))
    _, gap = inequality(event(large, P_IID), strict=True)
    for edge in some_outputs(size):
        tie = world | {s7.C: value(gap, leaves(edge, size) | {s7.C: 1})}
        assert float(tie[s7.C]) == pytest.approx(scaled_gap(edge, size))
        larger = codes_mean(
            lambda line, e=edge: scaled_gap(line, size) > scaled_gap(e, size), size, mixed(size)
        )
        assert value(large, tie) == larger
        assert tie[s7.C] <= 2 or real(larger) <= real(value(bound, tie))


@checks("theorem_2_reduction", EXAMPLES)
def test_the_codes_large_gaps_are_no_likelier_than_its_small_levels():
    assert_chance_of_a_large_gap(*inequality(stated("theorem_2_reduction")), 10**4)


@checks("theorem_2", EXAMPLES)
@two_sizes
def test_theorem_2_bounds_the_chance_that_the_codes_gap_is_large(size):
    large, bound = tail_of("theorem_2")
    assert_chance_of_a_large_gap(large, bound, size)
    far = world_of(size, mixed(size)) | {s7.C: 1000}
    assert value(large, far) <= value(bound, far) < 0.25


@checks("theorem_2_limit", CROSS_CHECKED)
def test_the_production_gap_approaches_the_limit_from_above():
    limit, found = equation(stated("theorem_2_limit"))
    assert isinstance(limit, Limit)
    assert limit.args[1:3] == (n, oo)

    def excess(size):
        line = outputs(size)[0]
        world = leaves(line, size) | {s7.rate: Fraction(line.errors, size)}
        assert_rounded_up(line.risk_bound, real(world[s7.rate]) + value(limit.args[0], world) / MP.sqrt(size))
        return scaled_gap(line, size) - value(found, world)

    excesses = [excess(size) for size in SIZES]
    assert excesses == sorted(excesses, reverse=True)
    assert 0 < excesses[-1] < 1e-3 * scaled_gap(outputs(SIZES[-1])[0], SIZES[-1])


@checks("eq_3", SIMULATED)
@checks("theorem_2", SIMULATED)
def test_no_run_gets_a_larger_level_or_scaled_gap_as_n_grows():
    levels = np.array([[line.log_inv_delta for line in outputs(size)] for size in SIZES])
    gaps = np.array([[scaled_gap(line, size) for line in outputs(size)] for size in SIZES])
    assert (np.diff(levels, axis=0) <= 0).all()
    assert (np.diff(gaps, axis=0) < 0).all()
    assert gaps[-1] == pytest.approx(gaps[-2], rel=0.05)


@checks("uniform_weight", EXAMPLES)
def test_the_uniform_q_grows_like_the_root_of_log_n():
    """Its L gains ln n a step, so (√n·G)² gains 4·p·k for each unit of ln n."""
    lines = [list(uniform_trace(steady(size), n=size, n_test=size, **OPTIONS))[-1] for size in SIZES]
    gaps = np.array([scaled_gap(line, size) for line, size in zip(lines, SIZES, strict=True)])
    slopes = np.diff(gaps**2) / math.log(10)
    assert slopes[-1] == pytest.approx(4 * RATE * STEPS, rel=0.05)
    assert (slopes[2:] > 0).all()
    assert gaps[-1] > 2 * max(scaled_gap(line, SIZES[-1]) for line in outputs(SIZES[-1]))


@checks("typical_weight", SIMULATED)
@checks("alpha_over_e", SIMULATED)
@pytest.mark.parametrize("alpha", [0.5, 0.05])
def test_a_long_run_pays_the_typical_factor_at_each_step(alpha):
    """Within five standard errors, which a normal mean exceeds less than once in a million."""
    size, steps = 10**10, 1500
    sizes = {"n": size, "n_test": round(size * (1 - alpha) / alpha)}
    *_, last = precedence_trace([size // 4] * (steps + 1), uniforms=Draws(0).uniforms(), **sizes, **OPTIONS)
    paid = (last.log_inv_delta - math.log(2 * (steps + 1) * (steps + 2) / DELTA)) / steps
    margin = 5 * -math.log(1 - alpha) * math.sqrt((1 - alpha) / steps) / alpha
    assert paid == pytest.approx(-math.log(TYPICAL_FACTOR(alpha=alpha)), abs=margin)
    assert (abs(paid + math.log(alpha / math.e)) < margin) == (alpha < 0.1)
