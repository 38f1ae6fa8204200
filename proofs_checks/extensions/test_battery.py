"""The battery passes every built-in PUB, and each of its checks can refuse."""

import itertools
import math
import re
from fractions import Fraction

import pytest
import sympy
from scipy.special import ndtri_exp

from microchoice import IidPub, WithoutReplacementPub, check_pub, get_pub
from microchoice.battery import checks as battery
from microchoice.battery.level import worst_case
from microchoice.battery.subject import Refusal, Subject
from microchoice.core import procedure as precedence
from microchoice.core.ledger import Ledger
from microchoice.pubs.paper import Hoeffding
from proofs_checks.support.pubs import every_pub


@every_pub
def test_a_built_in_pub_passes(pub):
    report = check_pub(pub)
    assert report.passed, str(report)
    assert "definition" in report.checks["formula"].detail


def iid(function, formula=None):
    def gap(self, *, errors, n, log_inv_delta):
        return function(errors, n, log_inv_delta)

    return type("Trial", (IidPub,), {"name": "trial", "gap": gap, "formula": formula})()


def ghost(function, formula=None):
    def gap(self, *, errors, n, n_test, log_inv_delta):
        return function(errors, n, n_test, log_inv_delta)

    return type("Trial", (WithoutReplacementPub,), {"name": "trial", "gap": gap, "formula": formula})()


def refusal(name, pub):
    """What one check of the battery has against this PUB."""
    with pytest.raises(Refusal) as caught:
        battery._CHECKS[name](Subject(pub))
    return str(caught.value)


def figures(text):
    """The failure probability and δ, as printed."""
    return tuple(map(float, re.search(r"probability (\S+), but delta = (\S+)\.", text).groups()))


def hoeffding(m, n, L):
    return math.sqrt(L / (2 * n))


def serfling(m, n, n_test, L):
    return math.sqrt(L * (n + n_test) * (n_test + 1) / (2 * n)) / n_test


def wald(m, n, L):
    return -float(ndtri_exp(-L)) * math.sqrt(m / n * (1 - m / n) / n)


def wilson(m, n, L):
    z, rate = -float(ndtri_exp(-L)), m / n
    return (rate + z * z / (2 * n) + z * math.sqrt(rate * (1 - rate) / n + (z / (2 * n)) ** 2)) / (
        1 + z * z / n
    ) - rate


def shrunk(m, n, L):
    return 0.8 * hoeffding(m, n, L)


n_, n_test_, L_ = sympy.symbols("n n_test L")
HOEFFDING = sympy.sqrt(L_ / (2 * n_))
SERFLING = sympy.sqrt(L_ * (n_ + n_test_) * (n_test_ + 1) / (2 * n_)) / n_test_


@pytest.mark.parametrize(
    "pub",
    [
        iid(hoeffding, HOEFFDING),
        ghost(serfling, SERFLING),
        iid(lambda m, n, L: math.inf if L > 1000 else math.exp(L / 2) / math.sqrt(4 * n)),
        iid(lambda m, n, L: math.inf),
        ghost(lambda m, n, n_test, L: math.inf),
        sympy.Min(1, sympy.exp(L_ / 2) / sympy.sqrt(4 * n_)),
        sympy.exp(L_ / 2) / sympy.sqrt(4 * n_),
    ],
    ids=[
        "hoeffding",
        "serfling",
        "chebyshev",
        "infinite",
        "infinite ghost",
        "capped formula",
        "huge formula",
    ],
)
def test_an_ordinary_valid_pub_passes(pub):
    report = check_pub(pub)
    assert report, str(report)


@pytest.mark.parametrize("function", [wald, wilson, shrunk])
def test_a_familiar_interval_without_its_level_is_refused(function):
    report = check_pub(iid(function))
    assert not report
    assert not report.checks["level"].passed
    probability, delta = figures(str(report))
    assert probability > delta
    assert "round up" not in str(report)


def test_the_counterexample_is_the_smallest_and_has_the_true_probability():
    """Wald gives no errors a bound of 0. Shrunk Hoeffding fails at n = 1 whenever the row is right."""
    assert "n = 1 " in refusal("level", iid(wald))
    assert figures(refusal("level", iid(wald))) == (1, 0.5)
    text = refusal("level", iid(shrunk))
    assert "n = 1 " in text
    assert figures(text) == (pytest.approx(1 - shrunk(0, 1, math.log(2)), abs=1e-4), 0.5)


@pytest.mark.parametrize("n", [25, 40, 100])
def test_shrunk_hoeffding_would_pass_at_one_in_twenty_alone(n):
    """On all but the smallest samples, only a small δ exposes it."""

    def failure(delta):
        return worst_case([Fraction(shrunk(0, n, -math.log(delta)))] * (n + 1), None).probability

    assert failure(0.05) <= 0.05
    assert failure(1e-9) > 1e-9


def test_bounds_that_do_not_rise_get_their_true_probability():
    """The bounds are 1, 1/2 and 1. Only one error in two fails, which just above 1/2 has probability 1/2."""
    assert worst_case([Fraction(1), Fraction(0), Fraction(0)], None).probability == Fraction(1, 2)


@pytest.mark.parametrize(
    ("pub", "where"),
    [
        (iid(lambda m, n, L: hoeffding(m, n, L) * (0.9 if n >= 10**6 else 1)), "n = 1,000,000 "),
        (iid(lambda m, n, L: hoeffding(m, n, min(L, 40))), "delta = 1.0e-30"),
        (iid(lambda m, n, L: hoeffding(m, n, min(L, 2000))), "n = 10,000 "),
        (iid(lambda m, n, L: hoeffding(m, n, L) if m or n < 100 else L / (2 * n)), "at most 0 training"),
        (ghost(lambda m, n, n_test, L: serfling(m, n, n, L)), "n_test = 1 "),
        (ghost(lambda m, n, n_test, L: serfling(m, n, n_test, L) * (0.1 if n_test > n else 1)), "n = 1,"),
        (
            ghost(lambda m, n, n_test, L: serfling(m, n, n_test, L) * (0.9 if n >= 10**5 else 1)),
            "n = 100,000,",
        ),
    ],
    ids=["large n", "tiny delta", "huge L", "no errors", "n' < n", "n' > n", "large ghost"],
)
def test_a_pub_that_cheats_in_one_corner_is_refused(pub, where):
    assert where in refusal("level", pub)


def test_an_exact_pub_in_plain_floats_is_told_to_round_up():
    def plain(m, n, n_test, L):
        if n > 8:
            return math.inf
        count = round(
            m
            + n_test * (m / n + get_pub("hypergeometric").gap(errors=m, n=n, n_test=n_test, log_inv_delta=L))
        )
        return (count - m) / n_test - m / n

    assert "round up" in refusal("level", ghost(plain))


def test_a_failure_by_one_bit_is_refused_and_shown_with_enough_digits():
    def one_bit_low(m, n, L):
        return math.nextafter(-math.expm1(-L), 0) if (m, n) == (0, 1) and L < 1 else 1.0

    text = refusal("level", iid(one_bit_low))
    assert "round up" in text
    assert figures(text) == (0.5000000000000001, 0.5)


def test_a_count_lost_to_a_float_comparison_is_put_down_to_rounding():
    def lost(m, n, n_test, L):
        if n > 8:
            return math.inf
        return get_pub("hypergeometric").gap(errors=m, n=n, n_test=n_test, log_inv_delta=L * (1 - 1e-15))

    text = refusal("level", ghost(lost))
    assert "round up" in text
    assert "Another fault" not in text


def test_a_gap_that_falls_with_the_level_is_refused_though_it_has_its_level():
    report = check_pub(iid(lambda m, n, L: hoeffding(m, n, L) + (L < 2)))
    assert [name for name, check in report.checks.items() if not check] == ["monotonicity"]
    assert "log_inv_delta grows" in str(report)


def test_a_risk_bound_that_falls_with_the_errors_is_refused():
    assert "errors grows" in refusal("monotonicity", iid(lambda m, n, L: hoeffding(m, n, L) + (m == 0)))


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda m, n, L: math.exp(L / 2), "Return math.inf"),
        (lambda m, n, L: 1 + 1 / (n - m), "ZeroDivisionError"),
        (lambda m, n, L: math.nan, "returned nan"),
        (lambda m, n, L: -math.inf, "returned -inf"),
        (lambda m, n, L: None, "returned None"),
        (lambda m, n, L: "1", "returned '1'"),
        (lambda m, n, L: 1j, "returned 1j"),
        (lambda m, n, L: 10**400, "too large"),
        (lambda m, n, L: exit(3), "SystemExit"),
    ],
)
def test_a_pub_without_an_answer_gets_a_failed_check(function, cause):
    assert cause in refusal("edges", iid(function))


def test_a_pub_that_never_answers_still_gets_a_report():
    report = check_pub(iid(lambda m, n, L: exit(3)))
    assert [name for name, check in report.checks.items() if check] == ["formula"]


def test_a_pub_with_a_memory_is_refused():
    calls = itertools.count()
    assert not check_pub(iid(lambda m, n, L: 2 + 1e-9 * next(calls))).checks["purity"].passed


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        (HOEFFDING * (1 + sympy.Rational(1, 10**7)), "its formula gives"),
        (HOEFFDING * (1 - sympy.Rational(1, 10**7)), "its formula gives"),
        (sympy.sqrt(-L_), "no real value"),
        (SERFLING, "has n_test"),
        (sympy.Symbol("x"), "'x'"),
        ("sqrt(L / (2 * n))", "sympy expression"),
    ],
)
def test_code_that_is_not_its_formula_is_refused(formula, cause):
    assert cause in refusal("formula", iid(hoeffding, formula))


@pytest.mark.parametrize(
    ("factor", "cause"), [(1 - 1e-15, "below its definition"), (1 + 1e-7, "too far above")]
)
def test_a_built_in_pub_is_held_to_its_definition(monkeypatch, factor, cause):
    right = Hoeffding.gap
    monkeypatch.setattr(Hoeffding, "gap", lambda self, **arguments: factor * right(self, **arguments))
    assert cause in refusal("formula", get_pub("hoeffding"))


def test_the_invariant_refuses_a_pub_that_is_not_monotone():
    assert "but needs" in refusal("invariant", ghost(lambda m, n, n_test, L: 1.0 if L < 6 else -1.0))


def test_the_invariant_notices_a_fault_in_the_accounting(monkeypatch):
    right = precedence.charge_rank
    monkeypatch.setattr(precedence, "charge_rank", lambda ledger, rank, **sizes: right(ledger, 1, **sizes))
    assert "but needs" in refusal("invariant", ghost(serfling))


def test_the_iid_invariant_notices_a_fault_in_the_pub_or_the_accounting(monkeypatch):
    assert "share of delta" in refusal("invariant", iid(lambda m, n, L: hoeffding(m, n, L) / 2))
    right = Ledger.log_inv_delta
    monkeypatch.setattr(Ledger, "log_inv_delta", lambda self, t: right(self, Fraction(1, 2)))
    assert "share of delta" in refusal("invariant", get_pub("binomial"))


def test_what_compared_nothing_is_not_shown_as_ok():
    report = check_pub(iid(hoeffding))
    assert [name for name, check in report.checks.items() if not check.compared] == ["formula", "slack"]
    assert re.findall(r"^ok +(\w+)", str(report), re.M) == [
        "level",
        "monotonicity",
        "edges",
        "invariant",
        "purity",
    ]


def test_slack_is_the_ratio_to_the_exact_bound():
    exact = 1 - 0.05 ** (1 / 100)
    row = battery.slack(Subject(iid(hoeffding))).split("\n")[2].split()
    assert row[:3] == ["100", "0", f"{hoeffding(0, 100, math.log(20)) / exact:.2f}"]
