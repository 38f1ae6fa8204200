"""§7.2: the steps of Theorem 2, proved, and the production accounting from n = 10³ to 10⁹."""

import math
from functools import cache

import numpy as np
import pytest
import sympy
from scipy.stats import binom

from microchoice import get_pub
from microchoice.accounting.precedence import precedence_trace, uniform_trace
from microchoice.draws import Draws
from microchoice_theory.formula import Formula
from microchoice_theory.notation import L, ell, m, n, n_test, q, r
from microchoice_theory.paper import s7_theorem_2 as s7
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT, GEOMETRIC_TAIL
from microchoice_theory.paper.s6_procedure import NEXT_LEVEL
from microchoice_theory.paper.s6_statements import TYPICAL_FACTOR
from proofs_checks.support.marks import CROSS_CHECKED, PROVED, SIMULATED, checks
from proofs_checks.support.prover import proved, refuted
from proofs_checks.support.pubs import assert_rounded_up

SIZES = [10**power for power in range(3, 10)]
DELTA, STEPS, RATE, SEEDS = 0.05, 4, 0.1, 100
FALSE_ALARM = 1e-6
OPTIONS = {"delta": DELTA, "pub": get_pub("gat-wor")}


def steady(size):
    return [size] + [round(RATE * size)] * STEPS


@cache
def outputs(size, counts=steady):
    """The last line of a run, for each seed. Sizes share their seeds, so they differ by n alone."""
    options = {"n": size, "n_test": size, "close_early": False, **OPTIONS}
    runs = (precedence_trace(counts(size), uniforms=Draws(s).uniforms(), **options) for s in range(SEEDS))
    return [list(run)[-1] for run in runs]


def scaled_gap(line, size):
    return math.sqrt(size) * (line.risk_bound - line.errors / size)


@checks("theorem_2_alternatives", PROVED)
def test_l_bar_has_its_closed_form_when_the_sets_are_equal():
    assert proved(s7.BALANCED_ALTERNATIVES)


@checks("theorem_2_alternatives", CROSS_CHECKED)
@pytest.mark.parametrize("size", SIZES)
def test_the_production_l_bar_has_that_form(size):
    closed_form = Formula("l̄", "§7.2", s7.BALANCED_ALTERNATIVES.rhs, ())
    trace = precedence_trace([size, 100, 3, 0], n=size, n_test=size, uniforms=Draws(0).uniforms(), **OPTIONS)
    for line in list(trace)[:-1]:
        truth = closed_form(errors=line.errors, log_inv_delta=line.log_inv_delta)
        assert_rounded_up(line.alternatives_bound, truth)


@checks("theorem_2_mean_rank", PROVED)
def test_the_mean_rank_is_bounded_by_the_level():
    """The mean of R is the sum of its tails, a geometric series."""
    ratio = GEOMETRIC_TAIL.expression.subs(r, 1)
    premise, conclusion = s7.MEAN_RANK_BOUND.args
    assert sympy.simplify(1 / (1 - ratio) - conclusion.lhs) == 0
    assert proved(conclusion, premise)
    assert refuted(ell / m <= 2 + 2 * L, premise)


@checks("theorem_2_mean_rank", PROVED)
def test_the_next_level_is_linear_in_the_rank_so_its_mean_is_bounded():
    weight = sympy.simplify(CHOICE_WEIGHT.expression.subs(n_test, n))
    level = sympy.expand_log(NEXT_LEVEL.expression.subs(q, weight))
    assert level.diff(r) == sympy.log(2)
    at_the_bound = level.subs(r, s7.MEAN_RANK_BOUND.args[1].rhs)
    assert sympy.expand(at_the_bound - s7.NEXT_MEAN_LEVEL.expression) == 0


@checks("theorem_2_scaled_gap", PROVED)
def test_the_scaled_gap_is_bounded_by_the_level():
    """With n = s² and L = 2v², which leaves z3 one square root."""
    s, v = sympy.Dummy(positive=True), sympy.Dummy(nonnegative=True)
    premise, conclusion = s7.SCALED_GAP_BOUND.subs({n: s**2, L: 2 * v**2}).args
    assert proved(conclusion, premise, s >= 1)
    assert refuted(conclusion, s >= 1)


@checks("theorem_2_limit", PROVED)
def test_the_scaled_gap_has_its_limit():
    limit, value = s7.GAP_LIMIT.args
    positive = sympy.Dummy(positive=True)
    for level in (positive, 0):
        assert sympy.simplify(limit.subs(L, level).doit() - value.subs(L, level)) == 0


@checks("theorem_2_limit", CROSS_CHECKED)
def test_the_production_gap_approaches_the_limit_from_above():
    def excess(size):
        line = outputs(size)[0]
        return scaled_gap(line, size) / s7.SCALED_GAP_LIMIT(p=RATE, log_inv_delta=line.log_inv_delta) - 1

    excesses = [excess(size) for size in SIZES]
    assert excesses == sorted(excesses, reverse=True)
    assert 0 < excesses[-1] < 1e-3


def one_error(size):
    """The hardest counts: the fewer the errors, the larger l̄/m."""
    return [1] * (STEPS + 1)


@checks("eq_3", SIMULATED)
@checks("theorem_2", SIMULATED)
@pytest.mark.parametrize("counts", [steady, one_error])
def test_the_tails_are_within_bounds_that_do_not_depend_on_n(counts):
    """At the ε and C where the bounds are 1/4. Each count would be too high once in a million."""
    limits = s7.EQ_3.atoms(sympy.Limit) | s7.THEOREM_2.atoms(sympy.Limit)
    assert [limit.doit() for limit in limits] == [0, 0]
    mean = s7.mean_level_bound(steps=STEPS, delta=DELTA)
    level, gap = 4 * mean, 12 * mean + 2
    most_levels = binom.isf(FALSE_ALARM, SEEDS, float(s7.LEVEL_TAIL(B=mean, epsilon=sympy.exp(-level))))
    most_gaps = binom.isf(FALSE_ALARM, SEEDS, float(s7.GAP_TAIL(B=mean, C=gap)))
    for size in SIZES:
        assert sum(line.log_inv_delta > level for line in outputs(size, counts)) <= most_levels
        assert sum(scaled_gap(line, size) > gap for line in outputs(size, counts)) <= most_gaps
    if counts is one_error:
        assert max(line.log_inv_delta for line in outputs(SIZES[-1], counts)) > mean, "B is not far too high"


@checks("eq_3", SIMULATED)
@checks("theorem_2", SIMULATED)
def test_no_run_gets_a_larger_level_or_scaled_gap_as_n_grows():
    levels = np.array([[line.log_inv_delta for line in outputs(size)] for size in SIZES])
    gaps = np.array([[scaled_gap(line, size) for line in outputs(size)] for size in SIZES])
    assert (np.diff(levels, axis=0) <= 0).all()
    assert (np.diff(gaps, axis=0) < 0).all()
    assert gaps[-1] == pytest.approx(gaps[-2], rel=0.05)


@checks("theorem_2", CROSS_CHECKED)
@checks("uniform_weight", CROSS_CHECKED)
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
