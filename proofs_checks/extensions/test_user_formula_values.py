"""The evaluation of a user's formula or tail, beside mpmath's."""

import math

import pytest
import sympy
from sympy import Max, Piecewise, exp, log, oo, sqrt

import microchoice as mc
from microchoice.battery import search
from microchoice.battery.agreement import agreement
from microchoice.battery.subject import Note, Refusal, Subject
from microchoice.pubs import enclosure, formula, functions, tail
from microchoice_theory.user_formulas.values import Unsure, limits
from microchoice_theory.worlds.evaluator import Undefined
from proofs_checks.support import literature

m, n, n_test, L, delta, p, K = sympy.symbols("m n n_test L delta p K")
EXACT_TAIL = mc.hypergeometric_tail(m, n, n_test, K)


@pytest.fixture(autouse=True)
def fewer_cases(monkeypatch):
    every = {has_ghost: search.drawn(has_ghost) for has_ghost in (False, True)}
    monkeypatch.setattr(search, "drawn", lambda has_ghost: every[has_ghost][::13])
    monkeypatch.setattr("microchoice.battery.agreement._SIZES", (1, 10))


@pytest.mark.parametrize(
    "pub",
    [
        literature.maurer_pontil,
        literature.hush_scovel,
        literature.hoeffding_bentkus,
        literature.normal_mixture,
        mc.pub_from_tail(EXACT_TAIL, name="exact"),
        mc.pub_from_tail(exp(-m * log(m / (n * p)) - (n - m) * log((n - m) / (n - n * p))), name="chernoff"),
        mc.pub_from_formula(Piecewise((oo, n < 2), (delta**0.1, m <= 0.1 * n), (1 / n, L > 2)), name="cases"),
        mc.pub_from_formula(
            (m * log(n / m) + (n / m) ** (m / n) + log(sympy.binomial(n, m))) / n, name="0 ln 0"
        ),
    ],
    ids=lambda pub: pub.name,
)
def test_the_evaluation_agrees_with_mpmath(pub):
    detail = agreement(Subject(pub))
    assert not isinstance(detail, Note)
    assert "could not settle" not in detail


@pytest.mark.parametrize(
    ("owner", "name", "fault", "make", "cause"),
    [
        (formula, "ball_up", lambda ball: float(ball.mid()), lambda: sqrt(L / n), "is below its formula"),
        (formula._MEANINGS, "delta", exp(-1.001 * formula._L), lambda: -log(delta) / n, "its formula gives"),
        (enclosure, "NAN", functions.ZERO, lambda: L / (n - 1), "no real value"),
        (enclosure._FUNCTIONS, sympy.Max, functions.least, lambda: Max(L, m) / n, "its formula gives"),
        (
            enclosure._FUNCTIONS,
            mc.bernoulli_kl,
            lambda q, p: functions.bernoulli_kl(q, p) * 1.000001,
            lambda: mc.pub_from_tail(exp(-n * mc.bernoulli_kl(m / n, p))),
            "rules out p",
        ),
        (
            enclosure._TAILS,
            mc.binomial_tail,
            lambda series, m, n, p: functions.binomial_tail(series, m + (n > 10**4), n, p),
            lambda: mc.pub_from_tail(mc.binomial_tail(m, n, p)),
            "allows p",
        ),
        (
            tail,
            "fraction_up",
            lambda gap: math.nextafter(float(gap), -1),
            lambda: mc.pub_from_tail(EXACT_TAIL),
            "rules out K",
        ),
    ],
    ids=["rounding", "delta", "undefined", "max", "kl", "binomial at large n", "a count"],
)
def test_a_fault_in_the_evaluation_is_caught(monkeypatch, owner, name, fault, make, cause):
    (monkeypatch.setitem if isinstance(owner, dict) else monkeypatch.setattr)(owner, name, fault)
    with pytest.raises(Refusal, match=cause):
        agreement(Subject(mc.get_pub(make())))


def test_code_is_compared_with_a_formula_that_cannot_be_enclosed():
    class Mine(mc.IidPub):
        name, formula = "mine", sympy.atan(L / n)

        def gap(self, *, errors, n, log_inv_delta):
            return math.atan(log_inv_delta / n)

    assert not isinstance(agreement(Subject(Mine())), Note)
    Mine.formula = sympy.tanh(L / n)
    with pytest.raises(Refusal, match="its formula gives"):
        agreement(Subject(Mine()))


@pytest.mark.parametrize(
    ("term", "trouble"),
    [(1 / m, Undefined), (m * sqrt(m - 1), Undefined), (Max(0, log(m)), Unsure), (m * log(log(m)), Unsure)],
    ids=str,
)
def test_what_has_no_value_is_told_from_what_may_have_one(term, trouble):
    with pytest.raises(trouble):
        limits(term, {"errors": 0})


@pytest.mark.parametrize(("size", "ghosts"), [(3, 5000), (40, 900), (900, 40), (5000, 3)])
def test_the_exact_tail_inverts_to_the_built_in_pub_at_lopsided_sizes(size, ghosts):
    for errors in (0, size // 3, size - 1):
        case = {"errors": errors, "n": size, "n_test": ghosts, "log_inv_delta": 7.0}
        assert mc.pub_from_tail(EXACT_TAIL).gap(**case) == mc.get_pub("hypergeometric").gap(**case)
