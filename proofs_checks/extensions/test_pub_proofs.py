"""The steps behind the PUBs that extend §4, and the inequalities that they quote, in small worlds."""

from fractions import Fraction
from itertools import product
from math import comb

import pytest
import sympy

from microchoice import get_pub
from microchoice_theory.extensions import binomial as s4_binomial
from microchoice_theory.extensions import concentration as steps
from microchoice_theory.extensions import kl as s4_kl
from microchoice_theory.extensions.concentration import b, mu, rate
from microchoice_theory.extensions.hypergeometric import K, i
from microchoice_theory.extensions.kl import p, r
from microchoice_theory.notation import L, m, n, n_test
from microchoice_theory.paper.s3_probability import sides
from microchoice_theory.twins import TWINS
from microchoice_theory.worlds.levels import worst_iid
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, PROVED, STEP_PROVED, checks
from proofs_checks.support.prover import proved, refuted
from proofs_checks.support.pubs import split_law


def is_identity(equation):
    return sympy.simplify(equation.lhs.doit() - equation.rhs) == 0


@checks("kl_monotone", STEP_PROVED)
def test_the_divergence_rises_with_p_and_falls_with_the_training_error():
    (in_p,), (in_r,) = ([s for s in s4_kl.SLOPES.args if s.lhs.has(sympy.exp) == x] for x in (False, True))
    assert is_identity(in_p)
    assert is_identity(in_r)
    assert proved((in_p.rhs > 0) & (in_r.rhs < 1), r < p, p < 1)
    assert refuted(in_p.rhs > 0, p < 1)


def test_the_divergence_is_at_least_hoeffdings_exponent():
    """Both are 0 at p = r, and from there the divergence is the steeper. So kl is at most G_IID."""
    assert s4_kl.DIVERGENCE.subs(p, r) == 0
    assert proved(sympy.simplify((s4_kl.DIVERGENCE - 2 * (p - r) ** 2).diff(p)) >= 0, r < p, p < 1)


@checks("binomial_monotone", STEP_PROVED)
def test_the_slope_of_a_binomial_term_telescopes():
    (slope,) = s4_binomial.TAIL_STEPS.atoms(sympy.Eq)
    rest = sympy.Dummy("rest", positive=True)
    both = (side.doit().subs(1 - p, rest) for side in slope.args)
    left, right = (sympy.gammasimp(side / s4_binomial.MASS.subs(1 - p, rest)) for side in both)
    assert sympy.simplify(left - right) == 0
    assert s4_binomial.MASS.subs(1 - p, rest).is_nonnegative is True


@checks("binomial_monotone", ENUMERATED)
def test_the_slope_telescopes_at_the_ends_of_the_support_too():
    (slope,) = s4_binomial.TAIL_STEPS.atoms(sympy.Eq)
    for size in 1, 2, 5:
        for count in range(size + 1):
            assert sympy.expand((slope.lhs.doit() - slope.rhs).subs({n: size, i: count}).together()) == 0


@pytest.mark.parametrize(
    ("name", "module"),
    [
        pytest.param(name, module, id=name, marks=checks(f"pub_{name}", CROSS_CHECKED))
        for name, module in (("kl", s4_kl), ("binomial", s4_binomial))
    ],
)
def test_the_twin_solves_the_stated_equation_and_has_the_stated_level(name, module):
    size, level, bound = 6, Fraction(3, 2), module.p_bar(m, L)
    roots = [
        Fraction(k, size) + Fraction(str(TWINS[name].gap(errors=k, n=size, log_inv_delta=level)))
        for k in range(size + 1)
    ]
    for k in range(1, size):
        point = {
            bound: sympy.Rational(roots[k]),
            m: sympy.Integer(k),
            n: sympy.Integer(size),
            L: sympy.Rational(level),
        }
        assert abs((module.DEFINITION.lhs - module.DEFINITION.rhs).xreplace(point).doit().evalf(60)) < 1e-45
    true = Fraction(3, 5)
    law = {(root,): comb(size, k) * true**k * (1 - true) ** (size - k) for k, root in enumerate(roots)}
    failure, allowed = sides(module.LEVEL, (bound,), law, {p: true, L: level})
    assert 0 < failure <= allowed


@checks("pub_binomial", ENUMERATED)
@pytest.mark.parametrize("level", [0.01, 0.7, 3.0, 20.0])
def test_the_binomial_pub_spends_all_of_delta(level):
    gaps = [Fraction(get_pub("binomial").gap(errors=k, n=20, log_inv_delta=level)) for k in range(21)]
    assert 1 - 1e-8 < worst_iid(gaps).probability * sympy.exp(sympy.Rational(level)) <= 1


@checks("serfling_derivation", PROVED)
def test_a_failure_of_the_serfling_pub_is_a_shortfall_of_probability_delta():
    (failure,), (reaches,) = (steps.SERFLING_DERIVATION.atoms(kind) for kind in (sympy.Implies, sympy.Eq))
    assert is_identity(steps.SCALING)
    assert proved(failure)
    assert is_identity(reaches)


@checks("bardenet_maillard_root", PROVED)
def test_the_root_of_the_quadratic_is_the_largest_plausible_rate():
    """Only the sum of the rate and b matters, so the rate is taken into b."""
    assert (
        sympy.expand(
            (rate + steps.EXCESS.expression) - steps.EXCESS.expression.subs(rate, 0).subs(b, rate + b)
        )
        == 0
    )
    assert proved(steps.LARGEST_PLAUSIBLE.subs(rate, 0), b < 1, mu <= 1)


@checks("bardenet_maillard_monotone", STEP_PROVED)
def test_a_plausible_rate_stays_so_as_the_level_or_the_errors_grow():
    assert proved(steps.STAYS_PLAUSIBLE, mu <= 1)
    more = sympy.Dummy("more", nonnegative=True)
    for coefficient, branch in product((steps.SPREAD.expression, steps.OFFSET.expression), (0, 1)):
        chosen = coefficient.xreplace(
            {
                part: part.args[branch].expr
                for part in (*steps.RHO.atoms(sympy.Piecewise), *steps.KAPPA.atoms(sympy.Piecewise))
            }
        )
        assert proved(chosen.subs(L, L + more) >= chosen)


@checks("bardenet_maillard_monotone", STEP_PROVED)
def test_the_risk_bound_rises_with_the_errors_until_it_is_one():
    assert proved(steps.RISK_RISES.doit(), mu > 0, mu < 1)
    assert refuted(steps.RISK_RISES.args[1].doit(), mu > 0, mu < 1)


@checks("pub_serfling", ENUMERATED)
def test_serflings_inequality_for_the_mean_at_every_shortfall_that_can_occur():
    closest = 0
    for size, ghost in product((1, 2, 5), (1, 4)):
        for count in range(size + ghost + 1):
            law = split_law(size, ghost, count)
            for shortfall in (Fraction(count, size + ghost) - Fraction(k, size) for (k,) in law):
                if shortfall > 0:
                    constants = {n: size, n_test: ghost, K: count, steps.shortfall: shortfall}
                    chance, allowed = sides(steps.SERFLING_FOR_THE_MEAN, (m,), law, constants)
                    assert 0 < chance <= allowed
                    closest = max(closest, float(chance / allowed))
    assert closest > 0.8


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        pytest.param("serfling", steps.SERFLING_LEVEL, marks=checks("pub_serfling", ENUMERATED)),
        pytest.param(
            "bardenet-maillard", steps.BERNSTEIN_SERFLING, marks=checks("pub_bardenet_maillard", ENUMERATED)
        ),
    ],
    ids=["serfling", "bardenet-maillard"],
)
@pytest.mark.parametrize(("size", "ghost"), [(20, 30), (30, 20)])
def test_the_statement_holds_and_the_code_fails_on_the_same_splits(name, statement, size, ghost):
    count, law = 22, split_law(size, ghost, 22)
    failure, allowed = sides(statement, (m,), law, {n: size, n_test: ghost, K: count, L: Fraction(1, 2)})
    gaps = {k: get_pub(name).gap(errors=k, n=size, n_test=ghost, log_inv_delta=0.5) for (k,) in law}
    assert 0 < failure <= allowed
    assert failure == sum(law[k,] for k in gaps if gaps[k] < Fraction(count - k, ghost) - Fraction(k, size))
