"""The statements of the kl, binomial and bardenet-maillard PUBs are what the code solves, and their steps hold."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest
import sympy

from microchoice import get_pub
from microchoice_theory.extensions.concentration import OFFSET, SPREAD, a, mu, x
from microchoice_theory.extensions.hypergeometric import i
from microchoice_theory.extensions.kl import p_bar, r
from microchoice_theory.notation import L, n, n_test
from microchoice_theory.paper.s4_pubs import k, p
from microchoice_theory.precision import real
from microchoice_theory.prover import proved, refuted
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from microchoice_theory.worlds.levels import worst_iid
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, EXAMPLES, PROVED, STEP_PROVED, checks
from proofs_checks.support.pub_worlds import (
    LEVELS,
    assert_close,
    binomial_law,
    computed_gap,
    equation_of,
    failure_of,
    point,
)
from proofs_checks.support.pubs import these_pubs_check
from proofs_checks.support.statements import conjuncts, equation, implication, inequality, only, stated, value

# kl and binomial


@cache
def root(name, errors, size, level):
    return real(Fraction(errors, size)) + PUB_DEFINITIONS[name].gap(
        errors=errors, n=size, log_inv_delta=level
    )


@these_pubs_check(CROSS_CHECKED, "kl", "binomial")
def test_the_code_finds_the_root_of_the_stated_equation(pub):
    defining = equation_of(pub.name)
    for errors, level in product((2, 1, 5), LEVELS):
        world, found = point(errors, 7, None, level) | {p: Fraction(1, 3)}, root(pub.name, errors, 7, level)
        assert value(defining, world | {p_bar: found})
        assert not any(value(defining, world | {p_bar: found * miss}) for miss in (0.9999, 1.0001))
        assert 0 <= real(Fraction(errors, 7) + computed_gap(pub.name, errors, 7, None, level)) - found < 1e-10


@these_pubs_check(EXAMPLES, "kl", "binomial")
def test_the_root_is_stated_to_bound_the_true_rate(pub):
    world = point(2, 7, None, 1.0) | {p_bar: Fraction(3, 5), p: Fraction(1, 3)}
    assert [value(side, world) for side in failure_of(pub.name)] == [world[p_bar], world[p]]


def slope(claim, variable):
    """The function that a claim differentiates in this variable, and what it says the derivative is."""
    sides = [equation(part) for part in conjuncts(stated(claim))]
    slopes = [(left, right) for left, right in sides if isinstance(left, sympy.Derivative)]
    return only((left.expr, right) for left, right in slopes if left.variables == (variable,))


@checks("kl_monotone", CROSS_CHECKED)
def test_the_slopes_are_those_of_the_divergence_that_the_code_inverts():
    for variable, (errors, level) in product((p, r), [(2, 0.5), (5, 3.0)]):
        world = {r: Fraction(errors, 7), p: Fraction(errors, 7) + computed_gap("kl", errors, 7, None, level)}
        assert_close(slope("kl_monotone", variable)[0], world, level / 7, within=1e-8)
        assert value(stated("kl_monotone"), world)


@checks("kl_monotone", PROVED)
def test_the_divergence_rises_with_p_and_falls_with_the_training_error():
    (divergence, in_p), (same, in_r) = slope("kl_monotone", p), slope("kl_monotone", r)
    odds = sympy.exp(in_r)
    assert sympy.cancel(divergence.diff(p) - in_p) == 0
    assert sympy.cancel(sympy.exp(sympy.cancel(same.diff(r))) - odds) == 0
    assert proved((in_p > 0) & (odds < 1), r < p, p < 1)
    assert refuted(in_p > 0, p > 0, p < 1)


def test_the_divergence_is_at_least_hoeffdings_exponent():
    """Both are 0 at p = r, and from there the divergence is the steeper. So kl is at most G_IID."""
    divergence, in_p = slope("kl_monotone", p)
    assert divergence.subs(p, r) == 0
    assert proved(in_p >= (2 * (p - r) ** 2).diff(p), r < p, p < 1)


@checks("binomial_monotone", EXAMPLES)
def test_the_slope_is_that_of_a_binomial_term():
    mass, _ = slope("binomial_monotone", p)
    for size, rate in product((5, 1), (Fraction(2, 7), Fraction(3, 4))):
        for count, chance in binomial_law(size, rate).items():
            world = {n: size, i: count, p: rate}
            assert value(mass, world) == chance
            assert value(stated("binomial_monotone"), world)


@checks("binomial_monotone", STEP_PROVED)
def test_the_slope_of_a_binomial_term_telescopes():
    """Dividing by the term leaves out the ends of the support, which the next check has."""
    mass, claimed = slope("binomial_monotone", p)
    rest = sympy.Dummy("rest", positive=True)
    left, right = (sympy.gammasimp((side / mass).subs(1 - p, rest)) for side in (mass.diff(p), claimed))
    assert sympy.simplify(left - right) == 0


@checks("binomial_monotone", ENUMERATED)
def test_the_slope_telescopes_at_the_ends_of_the_support_too():
    mass, claimed = slope("binomial_monotone", p)
    for size in 1, 2, 5:
        for count in range(size + 1):
            case = {n: size, i: count}
            assert sympy.cancel(mass.subs(case).diff(p) - claimed.subs(case)) == 0


@checks("pub_binomial", ENUMERATED)
@pytest.mark.parametrize("level", [0.01, 0.7, 3.0, 20.0])
def test_the_binomial_pub_spends_all_of_delta(level):
    gaps = [Fraction(get_pub("binomial").gap(errors=m, n=20, log_inv_delta=level)) for m in range(21)]
    assert 1 - 1e-8 < worst_iid(gaps).probability * sympy.exp(sympy.Rational(level)) <= 1


# bardenet-maillard


@cache
def largest_rates():
    """The code's arguments and its largest μ, with n′ on both sides of n and at it."""
    found = []
    for (errors, size), ghost, level in product([(7, 40), (0, 90)], (13, 39, 40, 41, 200), (0.5, 3.0)):
        gap = computed_gap("bardenet-maillard", errors, size, ghost, level)
        found.append(
            (errors, size, ghost, level, Fraction(errors, size) + gap * Fraction(ghost, size + ghost))
        )
    return found


@checks("pub_bardenet_maillard", CROSS_CHECKED)
def test_the_stated_inequality_is_tight_at_the_largest_rate_that_the_code_allows():
    sides = failure_of("bardenet-maillard")
    for (errors, size, ghost, level, rate), side in product(largest_rates(), sides):
        assert_close(side, point(errors, size, ghost, level) | {k: rate * (size + ghost)}, rate)


def allowed_and_solved():
    """The inequality in μ, and its solution."""
    _, conclusion = implication(stated("bardenet_maillard_root"))
    assert isinstance(conclusion, sympy.Equivalent), f"not an equivalence: {conclusion}"
    return [only(side for side in conclusion.args if inequality(side)[1].has(mu) == has) for has in (1, 0)]


@checks("bardenet_maillard_root", CROSS_CHECKED)
def test_the_stated_root_is_the_largest_rate_that_the_code_allows():
    sides = [side for part in allowed_and_solved() for side in inequality(part)]
    for errors, size, ghost, level, rate in largest_rates()[::3]:
        case = {"n": size, "n_test": ghost, "log_inv_delta": level}
        world = {a: SPREAD(**case), x: real(Fraction(errors, size)) + OFFSET(**case), mu: rate}
        for side in sides:
            assert_close(side, world, rate)


@checks("bardenet_maillard_root", EXAMPLES)
def test_the_root_is_stated_for_all_rates_and_nothing_else():
    premises, _ = implication(stated("bardenet_maillard_root"))
    for start, rate in product((0, Fraction(1, 3), 1, Fraction(101, 100)), repeat=2):
        world = {a: Fraction(2, 7), x: start, mu: rate}
        assert all(value(premise, world) for premise in premises) == (max(start, rate) <= 1)


@checks("bardenet_maillard_root", PROVED)
def test_the_root_of_the_quadratic_is_the_largest_rate_allowed():
    premises, conclusion = implication(stated("bardenet_maillard_root"))
    assert proved(conclusion, *premises)


@checks("bardenet_maillard_monotone", STEP_PROVED)
def test_a_rate_stays_allowed_as_the_level_falls_or_the_errors_grow():
    allowed, _ = allowed_and_solved()
    more = {symbol: symbol + sympy.Dummy(nonnegative=True) for symbol in (a, x, L)}
    assert proved(sympy.Implies(allowed, allowed.xreplace(more)), mu <= 1)
    for coefficient in SPREAD.expression, OFFSET.expression:
        least = only(coefficient.atoms(sympy.Min))
        assert not least.has(L)
        assert proved(sympy.Ge(least, 0, evaluate=False))
        coefficient = coefficient.xreplace({least: sympy.Dummy(nonnegative=True)})
        assert proved(coefficient.xreplace(more) >= coefficient)


@checks("bardenet_maillard_monotone", STEP_PROVED)
def test_the_risk_bound_rises_with_the_errors_until_it_is_one():
    """The training rate, and with it the risk bound, is written as a function of the largest μ allowed."""
    b = sympy.Symbol("b", positive=True)
    seen = mu - inequality(allowed_and_solved()[0])[1].subs(x, b)
    risk = seen + (n + n_test) / n_test * (mu - seen)
    assert proved(sympy.Implies(risk < 1, risk.diff(mu) >= 0), mu > 0, mu < 1)
    assert refuted(risk.diff(mu) >= 0, mu > 0, mu < 1)
