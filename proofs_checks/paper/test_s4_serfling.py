"""§4: Serfling's inequality, and each step from it to G_WOR. The prover is itself checked first."""

from fractions import Fraction
from itertools import product

import pytest
import sympy

from microchoice_theory.extensions.hypergeometric import K
from microchoice_theory.notation import L, m, n, n_test
from microchoice_theory.paper import s4_serfling as steps
from microchoice_theory.paper.s3_probability import sides
from microchoice_theory.paper.s4_pubs import G_WOR
from proofs_checks.support.marks import ENUMERATED, PROVED, checks
from proofs_checks.support.prover import proved, refuted
from proofs_checks.support.pubs import split_law

x, y = sympy.symbols("x y", real=True)


def test_the_prover_tells_true_from_false():
    assert proved(sympy.sqrt(x * y) <= (x + y) / 2, x >= 0, y >= 0)
    assert proved(sympy.Min(x, y) + sympy.Max(x, y) <= x + y)
    assert not proved(sympy.sqrt(x * y) < (x + y) / 2, x >= 0, y >= 0)
    assert refuted(x**3 >= x, x >= 0)


def test_the_prover_assumes_neither_a_domain_nor_a_contradiction():
    assert not proved(sympy.Ge(sympy.sqrt(x), 0, evaluate=False))
    assert not proved(sympy.Ge(1 / x**2, 0, evaluate=False))
    with pytest.raises(AssertionError, match="consistent"):
        proved(x > 1, x > y, y > x)


@checks("g_wor_derivation", PROVED)
def test_errors_and_training_points_can_swap_roles():
    assert sympy.combsimp(steps.SYMMETRY.lhs / steps.SYMMETRY.rhs) == 1


@checks("g_wor_derivation", PROVED)
def test_with_no_errors_there_is_no_failure():
    assert (steps.NO_FAILURE_WITHOUT_ERRORS.gts - steps.NO_FAILURE_WITHOUT_ERRORS.lts).is_nonnegative is True


@checks("g_wor_derivation", PROVED)
def test_a_failure_is_a_shortfall_that_serfling_makes_rare_enough():
    assert proved(steps.FAILURE_IS_A_SHORTFALL, K >= 1)
    assert proved(steps.EXPONENT_REACHES_LEVEL, steps.RANGE)


def test_a_slightly_smaller_g_wor_breaks_the_derivation():
    failure, shortfall = steps.FAILURE_IS_A_SHORTFALL.args
    weakened = sympy.Implies(G_WOR.expression * sympy.Rational(99, 100) < failure.gts, shortfall)
    assert refuted(weakened.subs({n: 10, n_test: 5, m: 1, K: 5}), L > 0)


@checks("serfling", ENUMERATED)
def test_serflings_inequality_at_every_shortfall_that_can_occur():
    closest = 0
    for size, ghost in product((1, 2, 6), (1, 3, 6)):
        total = size + ghost
        for count in range(1, total + 1):
            law = split_law(size, ghost, count)
            for shortfall in (Fraction(size, total) - Fraction(i, count) for (i,) in law):
                if shortfall > 0:
                    constants = {n: size, n_test: ghost, K: count, steps.shortfall: shortfall}
                    chance, allowed = sides(steps.SERFLING, (m,), law, constants)
                    assert 0 < chance <= allowed
                    closest = max(closest, float(chance / allowed))
    assert closest > 0.8
