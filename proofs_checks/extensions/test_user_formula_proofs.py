"""What is true of a user's formula may be proved. What is false is refuted or left undecided, and never proved."""

import math
import subprocess
from fractions import Fraction
from itertools import product

import pytest
import sympy
from sympy import Max, Min, Piecewise, Rational, exp, floor, log, oo, sqrt

import microchoice as mc
from microchoice.battery import proofs as proving
from microchoice.battery.checks import Check, PubReport
from microchoice.battery.proofs import IN_DELTA, IN_ERRORS, LEVEL, Proof, proofs
from microchoice.battery.shape import monotonicity
from microchoice.battery.subject import Refusal, Subject
from microchoice_theory.prover import proved, refuted
from microchoice_theory.user_formulas import goals, solver
from microchoice_theory.user_formulas.values import limits
from microchoice_theory.worlds.levels import worst_without_replacement
from proofs_checks.support import literature

m, n, n_test, L, delta = sympy.symbols("m n n_test L delta")
HOEFFDING = sqrt(L / (2 * n))
SERFLING = sqrt((n + n_test) * (n_test + 1) * L / (2 * n)) / n_test
AMPLE = 600  # Seconds, so that the prover's count of work decides and the clock does not.


def attempt(name, formula):
    """One of the three proofs alone."""
    subject = Subject(mc.get_pub(formula))
    arguments = subject, subject.pub.formula, proving.time.monotonic() + AMPLE
    if name == LEVEL:
        return proving._level(*arguments, rises=False)
    return (proving._monotone_in_delta if name == IN_DELTA else proving._monotone_in_errors)(*arguments)


def outcomes(pub, **options):
    return [proof.outcome for proof in proofs(Subject(pub), **options).values()]


def coded(formula, function):
    def gap(self, *, errors, n, log_inv_delta):
        return function(errors, n, log_inv_delta)

    return type("Coded", (mc.IidPub,), {"name": "coded", "gap": gap, "formula": formula})()


def test_all_is_proved_of_the_mixture_bound():
    assert outcomes(literature.normal_mixture, seconds=AMPLE) == ["proved"] * 3


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        (LEVEL, Piecewise((oo, n < 5), (sqrt(0.51 * log(2 / delta) / n), True))),
        (LEVEL, Min(1 - m / n, HOEFFDING)),
        (LEVEL, SERFLING + 1 / n),
        (IN_DELTA, literature.maurer_pontil.formula),
        (IN_ERRORS, Max(1 - 2 * m / n, 0) + 1),  # It falls only where it is clipped.
    ],
    ids=str,
)
def test_what_is_true_is_proved(name, formula):
    assert attempt(name, formula).outcome == "proved"


@pytest.mark.parametrize(
    ("name", "formula", "witness"),
    [
        (LEVEL, HOEFFDING / 2, "it fails with probability"),
        (LEVEL, SERFLING / 3, "errors in the two together"),
        (LEVEL, Piecewise((0, sympy.Eq(n, 7777) & (m < 1)), (HOEFFDING, True)), "n = 7,777"),
        (IN_DELTA, Piecewise((1, L < 12345), (HOEFFDING, True)), "The gap falls"),
        (IN_DELTA, sqrt(L - 1), "= inf"),
        (IN_ERRORS, Piecewise((HOEFFDING, sympy.Eq(m, 4321)), (2 * HOEFFDING, True)), "errors=4321"),
        (IN_ERRORS, L / (m * n), "errors=0"),
    ],
    ids=str,
)
def test_what_is_false_is_refuted_with_a_witness(name, formula, witness):
    proof = attempt(name, formula)
    assert proof.outcome == "refuted"
    assert witness in proof.detail


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        # The first five have a value, and too low a one, where a part is infinite or undefined.
        (LEVEL, HOEFFDING * Min(1, Max(0, 9 + log(m)))),
        (LEVEL, HOEFFDING * exp(-Piecewise((0, m > 0), (oo, True)))),
        (LEVEL, Piecewise((0, (m < 1) | (1 / m < 0)), (HOEFFDING, True))),
        (LEVEL, HOEFFDING * (Min(m, 1) + m * log(n / m))),
        (LEVEL, HOEFFDING * Min(0.1, Piecewise((oo, m > 0), (1 / m, True)))),
        (LEVEL, sqrt(L / n / 2 * sympy.Float(1 - 2**-52))),
        (LEVEL, sqrt(log(1 / delta, 3) / (2 * n))),
        (IN_DELTA, Min(1, Piecewise((oo, L > 1), (2, True))) - Min(1, Piecewise((oo, L > 2), (0, True)))),
        (IN_DELTA, L - floor(L)),
        (IN_DELTA, L * delta),
    ],
    ids=str,
)
def test_what_does_not_follow_is_never_proved(name, formula, monkeypatch):
    monkeypatch.setattr(proving, "_first_suspects", lambda subject: [])
    monkeypatch.setattr(goals, "IID_REFERENCES", dict([next(iter(goals.IID_REFERENCES.items()))]))
    assert attempt(name, formula).outcome != "proved"


def test_a_fall_between_two_integers_refutes_nothing():
    dip = Piecewise((0, (n > 2) & (n < 3) & (L > 1)), (HOEFFDING, True))
    assert attempt(IN_DELTA, dip).outcome == "proved"


def test_a_formula_with_no_value_at_delta_1_does_not_fall():
    """Chernoff's bound with its best λ, capped. It is 0/0 at L = 0, which no run asks for."""
    tuned = Min(Rational(1, 2), sqrt(8 * L / n))
    formula = L / (n * tuned) + tuned / 8
    assert attempt(IN_DELTA, formula).outcome != "refuted"
    assert "rises" in monotonicity(Subject(coded(None, lambda m, n, L: math.sqrt(L / n) or math.inf)))
    with pytest.raises(Refusal, match="falls"):
        monotonicity(Subject(coded(None, lambda m, n, L: math.sqrt(L / n) if L > 1e-9 else math.inf)))


def test_to_be_below_hoeffding_refutes_nothing(monkeypatch):
    """With no errors, (1 − p)ⁿ ≤ δ from p = L/n on."""
    monkeypatch.setattr(goals, "IID_REFERENCES", dict([next(iter(goals.IID_REFERENCES.items()))]))
    proof = attempt(LEVEL, Piecewise((L / n, m < 1), (HOEFFDING, True)))
    assert proof.outcome == "undecided"
    assert "'hoeffding': it may be below" in proof.detail


def test_a_proof_beside_code_says_that_it_is_of_the_formula_and_refutes_only_the_code():
    falls_above_one = Piecewise((3, L < 1), (2, True))
    found = proofs(Subject(coded(falls_above_one, lambda m, n, L: 1.0)), seconds=AMPLE)
    assert [proof.outcome for proof in found.values()] == ["proved", "undecided", "proved"]
    assert "That is of the formula" in found[LEVEL].detail


def test_nothing_is_proved_of_code_that_is_not_its_formula():
    report = mc.check_pub(coded(HOEFFDING, lambda m, n, L: math.nan))
    assert [proof.outcome for proof in report.proofs.values()] == ["undecided"] * 3


def test_a_tail_or_an_unknown_function_is_undecided():
    assert outcomes(literature.hoeffding_bentkus) == ["undecided"] * 3
    assert proofs(Subject(mc.get_pub(sympy.gamma(L + 2))))[LEVEL] == Proof(
        "undecided", "the prover cannot read gamma"
    )


def test_with_no_time_nothing_is_decided():
    assert outcomes(literature.normal_mixture, seconds=0) == ["undecided"] * 3


def test_a_prover_that_never_answers_is_stopped(monkeypatch, tmp_path):
    (deaf := tmp_path / "deaf.py").write_text("import time\ntime.sleep(600)\nprint('\"none\"')")
    monkeypatch.setattr(solver, "__file__", str(deaf))
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    assert solver.solve([], integers=(), seconds=0.2) == "unknown"
    assert started[0].poll() is not None


@pytest.mark.parametrize(
    ("outcome", "line", "verdict"),
    [
        (
            "proved",
            "proved     level",
            "passed. That is evidence, not a proof.\nBut these are proved of its formula: level",
        ),
        ("undecided", "undecided  level", "passed. That is evidence, not a proof"),
        ("refuted", "REFUTED    level", "is refused: level"),
    ],
)
def test_the_report_prints_each_outcome_as_what_it_is(outcome, line, verdict):
    report = PubReport("x", {"edges": Check(True, "fine")}, {LEVEL: Proof(outcome, "why")})
    assert str(report).split("\n", 4)[2:] == [f"{line:<31}why", "", f"The PUB 'x' {verdict}."]
    assert report.passed == (outcome != "refuted")


# The references that are not the closed form of a built-in PUB


def test_the_closed_form_is_at_most_the_divergence():
    q, d = goals.q, goals.d
    divergence = q * log(q / (q + d)) + (1 - q) * log((1 - q) / (1 - q - d))
    assert (
        divergence.subs(d, 0)
        == 0
        == goals.KL_AT_LEAST.subs(d, 0)
        == sympy.limit(goals.KL_AT_LEAST.subs(q, 0), d, 0)
    )
    steeper, slope = sympy.factor(divergence.diff(d)), sympy.factor(goals.KL_AT_LEAST.diff(d))
    assert proved(steeper >= slope, d > 0, q + d < 1)
    assert refuted(steeper >= slope * Rational(101, 100), d > 0, q + d < 1)


@pytest.mark.parametrize("name", ["kl", "bardenet-maillard", "serfling", "gat-wor", "hoeffding"])
def test_a_reference_refuses_a_gap_just_below_its_pub(name):
    pub = mc.get_pub(name)
    references = goals.IID_REFERENCES if isinstance(pub, mc.IidPub) else goals.GHOST_REFERENCES
    reference = next(value for key, value in references.items() if key.endswith(f"'{name}'"))
    for errors, size, ghost in (0, 300, 900), (40, 500, 200), (500, 1000, 1000):
        case = {"errors": errors, "n": size, "log_inv_delta": 3.0}
        case |= {} if isinstance(pub, mc.IidPub) else {"n_test": ghost}
        accepts = Piecewise((1, reference), (0, True))
        found = [limits(accepts, case | {"gap": pub.gap(**case) * factor})[0] for factor in (0.999999, 1.6)]
        assert found == [0, 1]


def test_serflings_bound_has_its_level_with_the_samples_exchanged():
    for size, ghost, level in product((2, 9, 30), (1, 4, 25), (0.1, 0.7, 3)):
        least = limits(goals.EXCHANGED, {"n": size, "n_test": ghost, "log_inv_delta": level})[0]
        gaps = [Fraction(min(float(least), 1))] * (size + 1)
        assert worst_without_replacement(gaps, n_test=ghost).probability <= math.exp(-level)
