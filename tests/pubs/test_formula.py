"""Formulas as papers print them, against values from mpmath and from fractions."""

import copy
import itertools
import math
import pickle
from fractions import Fraction

import flint
import mpmath
import pytest
import sympy
from sympy import Eq, Max, Min, Piecewise, Rational, exp, log, sqrt

import microchoice as mc
from microchoice.pubs.formula import with_argument_names

MP = mpmath.mp.clone()
MP.dps = 80
m, n, n_test, L, delta = sympy.symbols("m n n_test L delta")
q = m / n
VARIANCE = q * (1 - q) * n / (n - 1)
MAURER_PONTIL = sqrt(2 * VARIANCE * log(2 / delta) / n) + 7 * log(2 / delta) / (3 * (n - 1))
HIDDEN_ZERO = log(2 * n) - log(n) - log(2)  # No ball can show that this is 0.


def gap(formula, m=3, n=3, L=1.0, **ghost):
    return mc.pub_from_formula(formula).gap(errors=m, n=n, log_inv_delta=L, **ghost)


def is_rounded_up(value, truth):
    return math.nextafter(value, -math.inf) < truth <= value


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (1 / n, math.nextafter(1 / 3, 1)),
        (sqrt(1 - q), 0.0),
        (Max(L, n) + Min(m, sympy.pi), 6.0),
        (exp(10**6 * L), math.inf),
        (sqrt(m / (3 * n) / 3) * 3, 1.0),
        (sympy.floor(n / 2) + 10 * sympy.ceiling(n / 2), 21.0),
        (sympy.floor(log(n)) + 10 * sympy.ceiling(log(n)), 21.0),
        (sympy.Abs(L - n), 2.0),
        ((L - n) ** 3, -8.0),
        (exp(-n * mc.bernoulli_kl(1 / n, q)), 0.0),
        (Min(1, Piecewise((L, n > 3), (sympy.oo, True))), 1.0),
    ],
)
def test_a_formula_is_rounded_up_and_exact_where_it_can_be(formula, expected):
    assert gap(formula) == expected


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        (sympy.binomial(n, m) * sympy.pi, 120 * MP.pi),
        (sympy.factorial(m) * sympy.gamma(n / 4), 6 * MP.gamma(2.5)),
        (sympy.loggamma(n), MP.log(362880)),
        (sympy.beta(m, n / 4), MP.beta(3, 2.5)),
        (log(n, 2, evaluate=False), MP.log(10, 2)),
        (n ** (1 / m), MP.cbrt(10)),
        (abs(delta / n), MP.exp(-1) / 10),
        (mc.bernoulli_kl(q, 0.5), (3 * MP.log(MP.mpf(3) / 5) + 7 * MP.log(MP.mpf(7) / 5)) / 10),
        (mc.bernoulli_kl(0, delta), -MP.log(1 - MP.exp(-1))),
        (mc.bernoulli_kl(1, q), -MP.log(MP.mpf(3) / 10)),
        (mc.binomial_tail(m, n, delta), MP.betainc(7, 4, 0, 1 - MP.exp(-1), regularized=True)),
    ],
)
def test_each_function_has_its_value(formula, truth):
    assert is_rounded_up(gap(formula, m=3, n=10), truth)


def test_the_tails_are_those_of_fractions_at_every_count_and_past_the_ends():
    size, other = 5, 3
    for k, K in itertools.product(range(-1, size + 2), range(size + other + 1)):
        p = Fraction(K, size + other)
        counts = range(min(k, size) + 1)
        binomial = sum(math.comb(size, i) * p**i * (1 - p) ** (size - i) for i in counts)
        ways = sum(math.comb(size, i) * math.comb(other, K - i) for i in counts if i <= K)
        for term, truth in (
            (mc.binomial_tail(k, n, K / (n + n_test)), binomial),
            (mc.hypergeometric_tail(k, n, n_test, K), Fraction(ways, math.comb(size + other, K))),
        ):
            assert truth <= gap(term + n_test - other, n=size, n_test=other) <= truth * (1 + 1e-15) + 1e-40


@pytest.mark.parametrize("level", [0.0, 5e-324, 1e-70, 3.0, 746.0, 1e5, 1e100, 1e308])
@pytest.mark.parametrize("symbol", [delta, sympy.Symbol("δ", positive=True)])
def test_delta_is_exact_where_floats_underflow(symbol, level):
    truth = MP.sqrt(MP.mpf(level) / 14)
    assert is_rounded_up(gap(sqrt(log(1 / symbol) / (2 * n)), n=7, L=level), truth)
    assert is_rounded_up(gap(sqrt(-log(symbol) / (2 * n)), n=7, L=level), truth)


def test_digits_that_cancel_are_made_up():
    assert is_rounded_up(gap(sqrt(1 - delta ** (1 / n)), L=1e-200), MP.sqrt(-MP.expm1(-MP.mpf(1e-200) / 3)))


def test_the_formula_that_others_read_has_the_names_of_the_arguments():
    errors, level = sympy.symbols("errors log_inv_delta")
    given = sympy.Symbol("m", integer=True) * 0.1 + log(2 / delta) * delta + L**0.5
    assert with_argument_names(given) == errors / 10 + (log(2) + level) * exp(-level) + sqrt(level)


def test_a_short_decimal_is_as_typed_and_any_other_float_is_its_own_value():
    assert [gap(Piecewise((1, q <= 0.3), (2, True)), m=errors, n=10) for errors in (3, 4)] == [1, 2]
    assert gap(1e-3 * n, n=1000) == 1
    assert gap(n * (1 / 3) - 1) == -(2.0**-54)


def test_maurer_pontil_is_infinite_only_at_one_row():
    assert [gap(MAURER_PONTIL, m=errors, n=1) for errors in (0, 1)] == [math.inf] * 2
    level = 3 + MP.log(2)
    truth = MP.sqrt(2 * MP.mpf(21) / 90 * level / 10) + 7 * level / 27
    assert is_rounded_up(gap(MAURER_PONTIL, m=3, n=10, L=3.0), truth)


@pytest.mark.parametrize(
    "formula",
    [
        sqrt(L - n),
        (L - n) ** Rational(1, 3),
        1 / (n - m),
        1 / sqrt(n - m),
        log(n - m),
        log(L - n),
        Min(1, 1 / (n - m)),
        Min(1, log(1 / (n - m))),
        Max(1, sqrt(L - n)),
        (n - m) * log(L - n),
        (n - m) / (L - 1),
        (1 + sqrt(L - n)) ** (n - m),
        Piecewise((1, n > 3)),
        Piecewise((1, sqrt(L - n) > 0), (2, True)),
        mc.binomial_tail(1, n, 2 * L),
        mc.binomial_tail(1, n / 2, q / 2),
        mc.hypergeometric_tail(1, n, 2, 6),
        mc.bernoulli_kl(q, 2),
        mc.bernoulli_kl(q / 2, 0),
        sqrt(HIDDEN_ZERO - exp(-5000 * L)),
    ],
    ids=str,
)
def test_where_a_formula_is_undefined_the_gap_is_infinite(formula):
    assert gap(formula) == math.inf


def test_a_root_is_taken_of_what_is_tiny_or_cannot_be_negative():
    assert is_rounded_up(gap(sqrt(HIDDEN_ZERO + exp(-500 * L))), MP.exp(-250))
    assert 0 <= gap(sqrt(2 * Max(0, HIDDEN_ZERO) / n)) < 1e-300


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (m * log(m), 0),
        (q * log(q / L), 0),
        (m * log(n / m), 0),
        (m * (log(m) - log(n)), 0),
        (m * log(m / delta), 0),
        (m**m, 1),
        ((n / m) ** m, 1),
        ((sympy.E * n / m) ** (m / 2), 1),
        (m**L, 0),
    ],
    ids=str,
)
def test_zero_times_the_logarithm_of_zero_is_zero(formula, expected):
    assert gap(formula, m=0) == expected


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        (m < n, False),
        (m <= n, True),
        (m > n, False),
        (m >= n, True),
        (Eq(m, n), True),
        (sympy.Ne(m, n), False),
        (delta < 0.37, True),
        (delta < 0.36, False),
        (HIDDEN_ZERO + exp(-500 * L) > 0, True),
        ((m > 1) & (n > 3), False),
        ((m > 1) | (n > 3), True),
        (~((m > 1) & (n > 3)), True),
        ((n > m) & (1 / (n - m) > 0), False),
        (Piecewise((L, m > 1), (n, True)) > 2, False),
    ],
    ids=str,
)
def test_a_condition_picks_its_branch_and_the_other_may_be_undefined(condition, holds):
    good, bad = L, 1 / (n - m)
    first, second = (good, bad) if holds else (bad, good)
    assert gap(Piecewise((first, condition), (second, True))) == 1


@pytest.mark.parametrize("condition", [HIDDEN_ZERO > 0, HIDDEN_ZERO >= 0, Eq(HIDDEN_ZERO, 0)], ids=str)
def test_a_condition_that_balls_cannot_decide_takes_the_safe_side(condition):
    for a, b in (1, 2), (2, 1):
        either = Piecewise((a, condition), (b, True))
        assert 2 <= gap(either) < 2.001
        assert 1 <= gap(1 / either) < 1.001
    assert gap(Piecewise((1, condition))) == math.inf


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        (sympy.Symbol("N") * L, {}, "the symbols 'N'; it may use 'errors', 'm', .*'δ'"),
        (sympy.Symbol("K") * L, {}, "has 'K'.*pub_from_tail"),
        (sympy.zeta(L), {}, r"has zeta\(log_inv_delta\), which cannot be enclosed.*binomial_tail"),
        (sympy.Function("bernoulli_kl")(q, L), {}, "cannot be enclosed"),
        (sympy.I * L, {}, "has I"),
        (L / 0, {}, "has zoo"),
        (Piecewise((1, sympy.Contains(n, sympy.Integers)), (2, True)), {}, "has the condition"),
        ("sqrt(L / n)", {}, "must be a sympy expression"),
        (sympy.ImmutableMatrix([L]), {}, "must be a sympy expression"),
        (L, {"name": ""}, "name must be some text"),
        (L, {"source": 2009}, "source must be text"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(formula, options, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.pub_from_formula(formula, **options)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda pub: pickle.loads(pickle.dumps(pub))])
def test_a_formula_can_be_copied(duplicate):
    pub = mc.pub_from_formula(Piecewise((MAURER_PONTIL, n > 1), (1, True)), name="mp", source="2009")
    other = duplicate(pub)
    assert (other.name, other.source, other.formula) == ("mp", "2009", pub.formula)
    assert other.gap(errors=3, n=10, log_inv_delta=3.0) == gap(MAURER_PONTIL, m=3, n=10, L=3.0)


def test_the_precision_of_the_caller_neither_counts_nor_changes():
    with flint.ctx.workprec(10):
        assert is_rounded_up(gap(sympy.pi * L), +MP.pi)
        assert gap(sqrt(L - n)) == math.inf
        assert flint.ctx.prec == 10
