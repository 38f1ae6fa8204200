"""The kit for a PUB of your own: for a loss, for any stopping time, and the formulas that papers use."""

import math

import pytest
import sympy
from scipy.stats import binom

import microchoice as mc
from microchoice.battery.anytime import any_time, ever_too_low
from microchoice.battery.losses import loss_level, loss_shape
from microchoice.battery.shape import monotonicity
from microchoice.battery.subject import Refusal, Subject

m, n, p, k, L, delta, mean, variance = sympy.symbols("m n p k L delta mean variance")
LEVEL = sympy.log(2 / delta)
FIRST_TERM = sympy.sqrt(2 * variance * LEVEL / n)
NORMAL = sympy.sqrt(2) * sympy.erfinv(1 - 2 * delta) * sympy.sqrt(variance / n)


def subject(pub):
    return Subject(mc.get_pub(pub))


class RoundedBinomial(mc.LossPub):
    """The exact tail for errors, at the whole part of the sum of the losses."""

    name = "rounded"

    def bound(self, *, losses, log_inv_delta):
        errors = math.floor(losses.mean * losses.n)
        return (
            errors / losses.n
            + mc.get_pub("binomial").gap(errors=errors, n=losses.n, log_inv_delta=log_inv_delta)
            + 1e-15
        )


@pytest.mark.parametrize(
    "pub",
    [NORMAL, FIRST_TERM, FIRST_TERM + LEVEL / (3 * n), RoundedBinomial],
    ids=["normal", "no second term", "small second term", "binomial"],
)
def test_a_false_pub_for_a_loss_is_refused_with_a_law(pub):
    with pytest.raises(Refusal, match=r"With n = \d+ and a loss of .*\nthe bound is below the mean"):
        loss_level(subject(pub))


def test_a_formula_for_a_loss_is_the_built_in_one_and_is_checked_against_its_code():
    formula = FIRST_TERM + 7 * LEVEL / (3 * (n - 1))
    own, losses = mc.get_pub(formula), {0: 60, 0.5: 1910, 1: 30}
    built_in = mc.get_pub("maurer-pontil").bound(losses=losses, log_inv_delta=3.0)
    assert own.bound(losses=losses, log_inv_delta=3.0) == pytest.approx(built_in, rel=1e-15)
    assert "its definition" in loss_shape(Subject(own))
    other = type("Other", (RoundedBinomial,), {"formula": formula})
    with pytest.raises(Refusal, match="not its definition's value"):
        loss_shape(subject(other))
    with pytest.raises(Refusal, match="the bound falls"):
        loss_shape(subject(variance + 1 / (1 + L)))


def test_the_kinds_of_formula():
    gap = sympy.sqrt(L / n)
    assert not isinstance(mc.pub_from_formula(gap), mc.LossPub | mc.AnytimePub)
    both = mc.pub_from_formula(gap, losses=True, anytime=True)
    assert (isinstance(both, mc.AnytimePub), both.bound(losses={0.5: 16}, log_inv_delta=1.0)) == (True, 0.75)
    with pytest.raises(mc.InputError, match="cannot have n_test"):
        mc.pub_from_formula(mean / sympy.Symbol("n_test"))


def test_the_chance_of_ever_crossing_is_the_known_one():
    crossed = ever_too_low(lambda errors, rows: binom.cdf(errors, rows, 0.05) < 0.05, 0.05, 1000)
    assert crossed[-1] == pytest.approx(0.2307, abs=5e-5)


def test_a_bound_for_one_look_is_refused_as_anytime():
    with pytest.raises(Refusal, match="looking after each row"):
        any_time(Subject(mc.pub_from_formula(sympy.sqrt(L / (2 * n)), anytime=True)))


def test_the_prover_claims_no_more_than_errors_at_one_n():
    report = mc.check_pub(mc.pub_from_formula(sympy.sqrt(L / (2 * n)), losses=True))
    assert (report.passed, report.proofs["level"].outcome) == (True, "undecided")


def test_zubkov_and_serov_s_bound_lies_between_the_exact_ones_for_m_and_m_plus_1():
    root = sympy.sqrt(n * mc.bernoulli_kl((m + 1) / n, p))
    pub = mc.pub_from_tail(sympy.Piecewise(((1 - sympy.erf(root)) / 2, p > (m + 1) / n), (1, True)))
    exact = [c / 1000 + mc.get_pub("binomial").gap(errors=c, n=1000, log_inv_delta=20.0) for c in (30, 31)]
    assert exact[0] < 0.03 + pub.gap(errors=30, n=1000, log_inv_delta=20.0) < exact[1]


def test_a_sum_gives_the_binomial_tail():
    pub = mc.pub_from_tail(sympy.Sum(sympy.binomial(n, k) * p**k * (1 - p) ** (n - k), (k, 0, m)))
    case = {"errors": 7, "n": 200, "log_inv_delta": 3.0}
    assert pub.gap(**case) == pytest.approx(mc.get_pub("binomial").gap(**case))
    assert pub.gap(errors=1000, n=10**4, log_inv_delta=3.0) == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("gap", "value"),
    [
        (sympy.Sum(k * m, (k, 1, p), (p, 1, n)), 20),
        (sympy.erfinv(L / (2 * n)), 0.47693628),
        (sympy.Sum(k, (k, 3, m)), 0),
    ],
)
def test_the_new_terms_agree_with_the_theory_s_evaluator(gap, value):
    from microchoice_theory.user_formulas.values import limits

    case = {"errors": 2, "n": 3, "log_inv_delta": 3.0}
    assert mc.pub_from_formula(gap).gap(**case) == pytest.approx(value) == float(limits(gap, case)[0])


@pytest.mark.parametrize(
    "pub", [sympy.sqrt(sympy.log(delta) / n), mc.pub_from_tail(sympy.exp(2 * n * (p - m / n) ** 2))]
)
def test_a_wrong_sign_is_named(pub):
    with pytest.raises(mc.InputError, match="wrong sign"):
        mc.certify_predictions([0, 1] * 50, [0, 1] * 50, pub=pub)


@pytest.mark.parametrize(("over", "condition"), [("errors", m < 3), ("log_inv_delta", L < 2)])
def test_the_envelope_of_a_bound_with_a_side_condition_is_monotone_and_no_lower(over, condition):
    dips = mc.get_pub(sympy.sqrt(L / (2 * n)) * sympy.Piecewise((2, condition), (1, True)))
    with pytest.raises(Refusal, match="falls"):
        monotonicity(Subject(dips))
    envelope, cases = (
        mc.monotone_envelope(dips, over=over),
        [(e, level) for e in range(90) for level in (1, 2.5, 7, 9)],
    )
    bounds = {(e, level): e / 500 + envelope.gap(errors=e, n=500, log_inv_delta=level) for e, level in cases}
    for (e, level), bound in bounds.items():
        assert bound >= e / 500 + dips.gap(errors=e, n=500, log_inv_delta=level) - 1e-15
        earlier = [(e - 1, level)] if over == "errors" else [(e, x) for x in (1, 2.5, 7) if x < level]
        assert all(bound >= bounds.get(case, 0) - 1e-15 for case in earlier)
    assert bounds[64, 9] == pytest.approx(64 / 500 + dips.gap(errors=64, n=500, log_inv_delta=9))
    c = mc.certify_predictions([0, 1] * 50, [0, 1] * 50, pub=envelope)
    assert c.pub == "formula-envelope"
