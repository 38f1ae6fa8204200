"""The evaluator of statements, on which the checks stand, against sympy and against counts made by hand."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import And, Eq, Implies, Product, Rational, Sum, log, oo, sqrt

from microchoice_theory import terms
from microchoice_theory.notation import c, classifiers, j, mu, n
from microchoice_theory.precision import real
from microchoice_theory.terms import Mean, P, named
from microchoice_theory.worlds.evaluator import Law, Truncated, Undefined, evaluate
from proofs_checks.support.statements import chain, definition

x, y = sympy.symbols("x y", real=True)
DIE = Law((Fraction(1, 6), {x: face}) for face in range(1, 7))
WORLD = {P: DIE, Mean: DIE, n: 4, oo: 3, classifiers: {"a", "b"}, mu: {"a": Fraction(1, 3), "b": 0.5}}
fractions = st.fractions(Fraction(1, 50), 20, max_denominator=50)


@given(a=fractions, b=fractions)
def test_arithmetic_is_sympys(a, b):
    for term in (
        x / y - 3 * y**2,
        sqrt(x) * log(1 + y) + sympy.exp(-x) + x**y,
        sympy.Min(x, y) + 7 * sympy.Max(x, 2) + sympy.floor(x) - 3 * sympy.ceiling(y) + abs(x - y),
        sympy.binomial(x, 3) + sympy.binomial(sympy.floor(y), 2) + sympy.factorial(sympy.floor(x)),
        sympy.Piecewise((x, x < y), (-y, True)) + sympy.Derivative(x**2 * y, x),
    ):
        truth = term.doit().subs({x: Rational(a), y: Rational(b)}).evalf(60)
        assert abs(real(evaluate(term, {x: a, y: b})) - real(str(truth))) <= 1e-40 * max(1, abs(float(truth)))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (P(x > 4), Fraction(1, 3)),
        (P(x >= 4), Fraction(1, 2)),
        (P(x > 4, x > 2), Fraction(1, 2)),
        (P((x < 2) | (x > 4)), Fraction(1, 2)),
        (Mean(x**2), Fraction(91, 6)),
        (Mean(x, x <= 2), Fraction(3, 2)),
        (Sum(j, (j, 1, n)) + Product(j, (j, 2, n)), 34),
        (Sum(j, (j, 5, n)) + Product(j, (j, 5, n)), 1),
        (Sum(sympy.Max(n - j, 0), (j, 1, oo)), 6),
        (terms.SumOver(mu(c), c, classifiers), Fraction(5, 6)),
        (terms.Sup(mu(c), c, classifiers), Fraction(1, 2)),
        (terms.MaxOver(P(x > j), j, terms.Span(2, n)), Fraction(2, 3)),
        (terms.MinOver(mu(c), c, classifiers), Fraction(1, 3)),
        (terms.Where(3 * mu(c) > 1, c, classifiers), {"b"}),
        (terms.Size(terms.Union(terms.Span(j, j + 1), j, terms.Span(1, n))), 5),
        (terms.Union(sympy.floor(j / 2), j, terms.Span(1, n)), {0, 1, 2}),
        (terms.Exists(3 * mu(c) > 1, c, classifiers), True),
        (terms.ForAll(3 * mu(c) > 1, c, classifiers), False),
        (named("w", n + 1) ** 2, 25),
    ],
    ids=str,
)
def test_probability_sums_and_sets(term, expected):
    assert evaluate(term, WORLD) == expected


def test_fractions_are_compared_exactly_and_roots_to_45_digits():
    hair = Fraction(1, 10**80)
    assert evaluate(x < y, {x: 1, y: 1 + hair})
    assert evaluate(Eq(sqrt(x) * sqrt(y), n), {x: 2, y: 8, n: 4})
    assert not evaluate(sqrt(x) * sqrt(y) < n, {x: 2, y: 8, n: 4})
    assert evaluate(sqrt(x) * sqrt(y) < n, {x: 2, y: 8, n: 4 + Fraction(1, 10**40)})
    assert evaluate(sympy.floor(sqrt(x) * sqrt(y)), {x: 3, y: 27}) == 9


def test_vectors_add_and_scale():
    assert evaluate(x + n * y, {x: (1, 2), y: (3, -1), n: 2}) == (7, 0)


@pytest.mark.parametrize(
    "term", [1 / x, sqrt(x - 1), log(x - 1), mu(x), Sum(j, (j, 0, y)), P(y > 0, y > 1)], ids=str
)
def test_a_term_with_no_value_is_neither_true_nor_false(term):
    for statement in (Eq(term, 7, evaluate=False), sympy.Ne(term, 7, evaluate=False)):
        with pytest.raises(Undefined):
            evaluate(statement, WORLD | {x: 0, y: Fraction(1, 2)})


@pytest.mark.parametrize(
    "series",
    [
        Sum(1, (j, 0, oo)),
        Sum(j - 3, (j, 0, oo)),
        Sum(1 / (j - 3), (j, 0, oo)),
        Sum(1, (j, 9, oo)),
        Product(2, (j, 0, oo)),
    ],
    ids=str,
)
def test_a_series_cannot_be_cut_off_before_its_terms_end(series):
    with pytest.raises(Undefined, match="do not end"):
        evaluate(series, {oo: 2})


def test_a_series_may_stop_where_its_terms_have_no_value_or_a_partial_sum_is_asked_for():
    assert evaluate(Sum(mu(j), (j, 0, oo)), {oo: 1, mu: {0: 2, 1: 3}}) == 5
    assert evaluate(Sum(1, (j, 0, oo)), {oo: Truncated(2)}) == 3


def test_a_premise_guards_what_follows_it():
    assert evaluate(Implies(And(x > 0, 1 / x > 1), 1 / x > 5), {x: 0})


def test_a_world_must_give_every_leaf_and_nothing_but_leaves():
    with pytest.raises(NameError, match="no meaning to y"):
        evaluate(x + y, {x: 1})
    with pytest.raises(ValueError, match="leaves only"):
        evaluate(mu(c), {mu(c): 1})
    with pytest.raises(ValueError, match="sum to 1"):
        Law([(Fraction(1, 2), {x: 1})])


def test_a_chain_must_be_unbroken_and_a_definition_an_equation():
    assert chain([Eq(x, y), y <= n, 2 * j >= n]) == (x <= 2 * j)
    assert definition(And(Eq(x, y + 1), Eq(n, 2)), x) == y + 1
    with pytest.raises(AssertionError, match="breaks"):
        chain([x <= y, n <= j])
    with pytest.raises(AssertionError):
        definition(x <= y + 1, x)
