"""Errata that are missing conditions: each statement fails without its condition, and holds with it."""

import math
from fractions import Fraction

import pytest
import sympy

from microchoice import get_pub
from microchoice.accounting.choices import choice_trace
from microchoice.accounting.precedence import precedence_trace
from microchoice.accounting.sampling import DirectSampling
from microchoice_theory.claims import CLAIMS
from microchoice_theory.errata.printed import alpha
from microchoice_theory.notation import L, m, n, r
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s4_pubs import G_WOR
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, PROVED, checks

HALF = Fraction(1, 2)


def one_step(errors, size, **options):
    sizes = {"n": size, "n_test": size, "pub": get_pub("gat-wor")}
    return list(precedence_trace([errors] * 2, **sizes, delta=0.2, uniforms=iter([HALF]), **options))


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


@checks("erratum_limit", PROVED)
def test_the_tail_is_free_of_n_and_has_its_limit_in_m():
    """For r = 1, of which the other tails are powers. With α = 1/(1 + odds), sympy knows that 0 < α < 1."""
    statement = next(claim for claim in CLAIMS if claim.id == "erratum_limit").statement
    for side in statement.lhs.args[0], statement.rhs:
        assert side == side.subs(r, 1) ** r
    odds, errors, level = sympy.symbols("odds errors level", positive=True)
    values = {r: 1, alpha: 1 / (1 + odds), m: errors, L: level}
    tail, limit = (sympy.simplify(side.subs(values)) for side in (statement.lhs.args[0], statement.rhs))
    assert sympy.simplify(tail.diff(n)) == 0
    assert sympy.simplify(sympy.limit(tail.subs(n, 1), errors, sympy.oo) - limit) == 0
    assert round(float(tail.subs({n: 1, odds: 1, errors: 1, level: sympy.log(20)})), 3) == 0.896


@checks("erratum_limit", CROSS_CHECKED)
@pytest.mark.parametrize("size", [10**6, 10**9])
def test_one_error_keeps_the_rank_large_however_many_rows_there_are(size):
    few, many = (one_step(errors, size)[0] for errors in (1, size // 10))
    assert few.alternatives_bound / (2 * size) - 1 / size < 4 / size
    assert round(1 - 1 / few.alternatives_bound, 3) == 0.896
    assert 1 - many.errors / many.alternatives_bound == pytest.approx(0.5, abs=0.005)


@checks("erratum_weights", CROSS_CHECKED)
@pytest.mark.parametrize("size", [10**4, 10**6, 10**8])
def test_a_step_without_weight_has_no_rate(size):
    assert sympy.limit(G_WOR.expression.subs(m, 0), L, sympy.oo) == sympy.oo
    weightless = one_step(size // 4, size, step_weights=lambda j: int(j == 0))[1]
    assert (weightless.log_inv_delta, weightless.risk_bound) == (None, 1)
    assert math.sqrt(size) * (one_step(size // 4, size)[1].risk_bound - 1 / 4) < 3
