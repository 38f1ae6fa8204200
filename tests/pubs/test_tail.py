"""PUBs from tail bounds, against the built-in inversions, closed forms and mpmath."""

import copy
import itertools
import math
import pickle
import random
from fractions import Fraction

import mpmath
import pytest
import sympy
from sympy import E, Min, Piecewise, exp, log

import microchoice as mc
from microchoice.pubs.enclosure import Enclosure

MP = mpmath.mp.clone()
MP.dps = 60
m, n, n_test, p, K = sympy.symbols("m n n_test p K")
q, N = m / n, n + n_test
CHERNOFF = exp(-n * mc.bernoulli_kl(q, p))
HOEFFDING = exp(-2 * n * (p - q) ** 2)
HOEFFDING_BENTKUS = Min(CHERNOFF, E * mc.binomial_tail(m, n, p))
MIXTURE = (n + 1) * sympy.binomial(n, m) * p**m * (1 - p) ** (n - m)
CHEBYSHEV = Min(1, p * (1 - p) / (n * (p - q) ** 2))
SHORTFALL = n * K / N - m
HUSH_SCOVEL = Piecewise(
    (exp(-2 * (1 / (n + 1) + 1 / (n_test + 1)) * (SHORTFALL**2 - 1)), SHORTFALL >= 2), (1, True)
)
TAILS = {
    "hoeffding-bentkus": HOEFFDING_BENTKUS,
    "mixture": MIXTURE,
    "chebyshev": CHEBYSHEV,
    "hush-scovel": HUSH_SCOVEL,
    "chernoff without replacement": CHERNOFF.subs(p, K / N),
}
LEVELS = (0.0, 5e-324, 1e-12, 0.1, 0.7, 3.0, math.nextafter(3, 4), 3 + 1e-10, 40.0, 746.0, 1e5, 1e100)


def cases(count, *, ghost=False):
    """Irregular arguments up to n = 10⁹ and L = 10⁵, with δ below 1/4."""
    draw = random.Random(0)
    for _ in range(count):
        size, other = (int(10 ** draw.uniform(0, 9)) for _ in range(2))
        errors = draw.choice([0, int(size ** draw.random()), draw.randint(0, size), size - 1])
        level = 1.4 * 10 ** (4.86 * draw.random() ** 2)
        yield {"errors": errors, "n": size, "log_inv_delta": level} | ({"n_test": other} if ghost else {})


def bound(pub, **case):
    return Fraction(case["errors"], case["n"]) + Fraction(pub.gap(**case))


def real(value):
    return MP.mpf(value.numerator) / value.denominator


@pytest.mark.parametrize(
    ("tail", "built_in"),
    [
        (mc.binomial_tail(m, n, p), "binomial"),
        (mc.hypergeometric_tail(m, n, n_test, K), "hypergeometric"),
        (CHERNOFF, "kl"),
        (exp(-n * (q * log(q / p) + (1 - q) * log((1 - q) / (1 - p)))), "kl"),
        (exp(m * log(n * p / m) + (n - m) * (log(1 - p) - log(1 - q))), "kl"),
        ((p / q) ** m * ((1 - p) / (1 - q)) ** (n - m), "kl"),
        ((n * p / m) ** m * ((n - n * p) / (n - m)) ** (n - m), "kl"),
    ],
)
def test_the_tail_of_a_built_in_gives_its_very_gaps(tail, built_in):
    ours, theirs = mc.pub_from_tail(tail), mc.get_pub(built_in)
    assert ours.sampling == theirs.sampling
    for case in cases(60, ghost=tail.has(K)):
        assert ours.gap(**case) == theirs.gap(**case), case


@pytest.mark.parametrize(
    ("tail", "log_tail"),
    [
        (HOEFFDING, lambda m, n, p: -2 * n * (p - MP.mpf(m) / n) ** 2),
        (exp(-0.5 * (n * p - m) ** 2 / (n * p)), lambda m, n, p: -((n * p - m) ** 2) / (2 * n * p)),
        (MIXTURE, lambda m, n, p: MP.log((n + 1) * MP.binomial(n, m) * p**m * (1 - p) ** (n - m))),
        (CHEBYSHEV, lambda m, n, p: MP.log(p * (1 - p) * n / (n * p - m) ** 2)),
    ],
)
def test_the_bound_is_at_or_just_above_the_root(tail, log_tail):
    pub = mc.pub_from_tail(tail)
    for case in cases(100):
        errors, size, level = case.values()
        found = real(bound(pub, **case))
        assert found >= 1 or log_tail(errors, size, found) <= -level, case
        lower = found * (1 - MP.mpf("2e-11"))
        assert lower * size <= errors or log_tail(errors, size, lower) > -level, case


def test_hoeffding_bentkus_is_the_better_of_its_two_halves():
    pub, kl, exact = mc.pub_from_tail(HOEFFDING_BENTKUS), mc.get_pub("kl"), mc.get_pub("binomial")
    for case in cases(40):
        level = round(case["log_inv_delta"])
        case["log_inv_delta"] = level
        assert pub.gap(**case) == min(kl.gap(**case), exact.gap(**case | {"log_inv_delta": level + 1}))


def test_without_replacement_the_bound_is_the_last_count_not_ruled_out():
    pub = mc.pub_from_tail(HUSH_SCOVEL)
    for case in cases(150, ghost=True):
        errors, size, level, other = case.values()
        alpha = MP.mpf(1) / (size + 1) + MP.mpf(1) / (other + 1)
        shortfall = max(2, MP.sqrt(level / (2 * alpha) + 1))
        first = int(MP.ceil((errors + shortfall) * MP.mpf(size + other) / size - MP.mpf("1e-40")))
        truth = Fraction(min(first - 1 - errors, other), other)
        assert 0 <= bound(pub, **case) - truth < 1e-15, case


@pytest.mark.parametrize("tail", TAILS.values(), ids=TAILS)
@pytest.mark.parametrize(("size", "other"), [(1, 1), (7, 2), (7, 30), (10**12, 1), (10**12, 10**12)])
def test_the_bound_rises_with_the_level_and_the_errors_to_the_very_edges(tail, size, other):
    pub, ghost = mc.pub_from_tail(tail), {"n_test": other} if tail.has(K) else {}
    counts = sorted({min(size, 7), *range(min(size, 6)), size - 1, size})
    table = [[bound(pub, errors=k, n=size, log_inv_delta=L, **ghost) for L in LEVELS] for k in counts]
    assert all(row == sorted(row) for row in table)
    for fewer, more in itertools.pairwise(table):
        assert all(a <= b + Fraction(1, 2**52) for a, b in zip(fewer, more, strict=True))
    assert all(row[0] >= 0 and row[-1] >= 1 for row in table)


def test_a_tail_equal_to_delta_rules_out_and_one_a_hair_above_does_not():
    tail = exp(-2 * n * (K / N - q) ** 2)
    case = {"errors": 0, "n": 8, "n_test": 8, "log_inv_delta": 1.0}  # The tail is δ at K = 4.
    assert mc.pub_from_tail(tail).gap(**case) == 3 / 8
    assert mc.pub_from_tail(tail * (1 + exp(-500))).gap(**case) == 4 / 8
    assert mc.pub_from_tail(tail * (1 + exp(-5000))).gap(**case) == 4 / 8


def test_the_tail_is_not_consulted_below_the_observed_rate():
    case = {"errors": 1, "n": 3, "log_inv_delta": 1.0}
    assert 0 <= mc.pub_from_tail(Piecewise((0, p < 1), (1, True))).gap(**case) < 1e-11
    assert bound(mc.pub_from_tail(Piecewise((0, K > 0), (1, True))), **case, n_test=8) == pytest.approx(2 / 8)


@pytest.mark.parametrize("tail", [1 + p, -p, sympy.sqrt(-p), Piecewise((0, p > 2)), p / (m - 3)], ids=str)
def test_a_tail_that_is_large_or_undefined_rules_nothing_out(tail):
    assert mc.pub_from_tail(tail).gap(errors=3, n=4, log_inv_delta=1.0) == 1 / 4


def test_a_division_by_zero_at_the_last_count_hides_no_other():
    tail = exp(-((K - m) ** 3) / 500)
    holed = Piecewise((tail, m + n_test > K))
    for level in (0.5, 1.0, 1.4, 1.5, 5.0):
        case = {"errors": 0, "n": 1, "n_test": 10, "log_inv_delta": level}
        whole = mc.pub_from_tail(tail).gap(**case)
        assert mc.pub_from_tail(holed).gap(**case) == (whole if level < 1.45 else 1)


@pytest.mark.parametrize("tail", [HOEFFDING_BENTKUS, MIXTURE, HUSH_SCOVEL])
def test_a_gap_takes_few_values_of_the_tail(tail, monkeypatch):
    asked, at = [], Enclosure.at
    monkeypatch.setattr(Enclosure, "at", lambda *arguments: asked.append(1) or at(*arguments))
    pub = mc.pub_from_tail(tail)
    for case in cases(40, ghost=tail.has(K)):
        pub.gap(**case)
    assert 40 < len(asked) < 40 * 8


@pytest.mark.parametrize(
    ("tail", "cause"),
    [
        (p * K, "has both p and K"),
        (p * n_test, "has both p and n_test"),
        (q, "has neither p nor K"),
        (p * sympy.Symbol("L"), "the symbols 'L'; it may use"),
        (p * sympy.Symbol("delta"), "the symbols 'delta'; it may use"),
        (sympy.Product(p**K, (K, 0, m)), "the tail of 'mine' has Product.*binomial_tail"),
        (sympy.zeta(p), r"has zeta\(p\), which cannot be enclosed"),
        (lambda m, n, p: 1, "must be a sympy expression"),
    ],
)
def test_a_bad_tail_is_refused_with_its_cause(tail, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.pub_from_tail(tail, name="mine")


@pytest.mark.parametrize("bad", [{"errors": 4}, {"n_test": 0}, {"log_inv_delta": math.nan}])
def test_bad_arguments_are_refused(bad):
    case = {"errors": 3, "n": 3, "n_test": 3, "log_inv_delta": 1.0}
    with pytest.raises(mc.InputError, match=next(iter(bad))):
        mc.pub_from_tail(HUSH_SCOVEL).gap(**case | bad)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda pub: pickle.loads(pickle.dumps(pub))])
@pytest.mark.parametrize("tail", [HOEFFDING_BENTKUS, mc.hypergeometric_tail(m, n, n_test, K)])
def test_a_copy_has_the_same_tail_source_and_gaps(duplicate, tail):
    pub = mc.pub_from_tail(tail, name="mine", source="Bentkus (2004)")
    other = duplicate(pub)
    assert (other.name, other.source) == ("mine", "Bentkus (2004)")
    assert other.tail == tail.subs(m, sympy.Symbol("errors"))
    assert all(other.gap(**case) == pub.gap(**case) for case in cases(5, ghost=tail.has(K)))
