"""A PUB's own proof in Coq earns the grade, and a wrong or an empty one earns nothing."""

import subprocess
import sys
from pathlib import Path

import pytest
from sympy import Rational, exp, floor, log, sqrt, symbols

import microchoice as mc
from microchoice.battery.checks import Check, PubReport
from proofs_checks.coq.build import ABSENT, Development, is_installed
from proofs_checks.coq.own_proofs import check_of_the_proof, level_of
from proofs_checks.report.given import COQ_PROOF, GivenPub

pytestmark = pytest.mark.skipif(not is_installed(), reason=ABSENT)

ROOT = Path(__file__).parents[1]
m, n, n_test, L, delta, variance = symbols("m n n_test L delta variance")
LINE = Rational(1, 16) + 2 * L / n
OPENING = "From Given Require Import Level.\n"


@pytest.fixture(scope="module")
def development(tmp_path_factory):
    return Development(tmp_path_factory.mktemp("coq"))


def checked(development, formula, proof):
    pub = mc.pub_from_formula(formula, losses=True, anytime=True)
    pub.coq_proof = proof
    return check_of_the_proof(development, pub)


def test_the_example_earns_the_grade():
    command = ["proofs_checks/test_given_pubs.py", "--require-coq", "--pub", "examples/line.py:line"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *command],
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stdout
    graded = [
        line.split("  ")[0].strip()
        for line in map(str.strip, done.stdout.split("\n"))
        if "proved in Coq" in line
    ]
    assert sorted(graded) == ["any time", "level", "loss level"]


def test_the_proof_of_one_formula_is_none_of_a_lower_one(development):
    check = checked(development, LINE - L / n, ROOT / "examples/line.v")
    assert not check.passed
    assert "is_anytime_loss_pub" in check.detail


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "its_level_holds was not found"),
        (f"{OPENING}Theorem its_level_holds : its_level. Admitted.", "assumes Proof.its_level_holds"),
        (
            f"{OPENING}Module Classical_Prop. Axiom classic : its_level. End Classical_Prop.\n"
            "Definition its_level_holds := Classical_Prop.classic.",
            "assumes Proof.Classical_Prop.classic",
        ),
        (
            "Definition its_level := True. Theorem its_level_holds : its_level. exact I. Qed.",
            "expected to have type",
        ),
        (f"{OPENING}Theorem its_level_holds : False -> its_level. easy. Qed.", "expected to have type"),
        (
            f"{OPENING}Unset Guard Checking. Fixpoint loop (k : nat) : its_level := loop k.\n"
            "Definition its_level_holds := loop O.",
            "assumes Proof.loop",
        ),
    ],
    ids=["empty", "admitted", "an axiom", "its own statement", "a false premise", "a loop"],
)
def test_what_is_no_proof_is_refused(development, tmp_path, text, reason):
    (path := tmp_path / "proof.v").write_text(text, encoding="utf-8")
    check = checked(development, LINE, path)
    assert not check.passed
    assert reason in " ".join(check.detail.split())


@pytest.mark.parametrize(
    ("formula", "proof", "reason"),
    [
        (LINE, "absent.v", "No such file"),
        (floor(L), "", "no term for floor"),
        (1 / (1 - log(variance)), "", "which may be 0"),
    ],
)
def test_what_cannot_be_stated_or_read_is_refused(formula, proof, reason):
    check = checked(None, formula, proof)
    assert not check.passed
    assert reason in check.detail


def test_a_class_cannot_have_a_proof():
    with pytest.raises(AssertionError, match="only a PUB from pub_from_formula"):
        level_of(mc.get_pub("hoeffding"))


def test_each_kind_has_its_own_statement(development):
    gap = m / sqrt(n) + exp(L) * log(2 / delta)
    kinds = {
        "is_iid_pub": mc.pub_from_formula(gap),
        "is_wor_pub": mc.pub_from_formula(gap / n_test),
        "is_anytime_pub": mc.pub_from_formula(gap, anytime=True),
        "is_loss_pub": mc.pub_from_formula(gap + variance),
    }
    assert all(kind in level_of(pub) for kind, pub in kinds.items())
    definitions = (f"Definition of_{kind} : Prop := {level_of(pub)}." for kind, pub in kinds.items())
    development.run("\n".join(["Require Import Extension_Losses.", *definitions]))


def test_a_failed_proof_gives_no_grade_and_refuses_the_pub():
    checks = {"level": Check(passed=True, detail=""), COQ_PROOF: Check(passed=False, detail="wrong")}
    given = GivenPub("typed", mc.pub_from_formula(LINE), PubReport("line", checks, {}))
    assert given.result == "REFUSED"
    assert [(claim.name, claim.evidence[:1]) for claim in given.claims] == [
        ("level", ["enumerated exactly"]),
        (COQ_PROOF, []),
    ]
