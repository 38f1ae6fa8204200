"""The audit accepts a Coq theorem only if it is really proved. The developments here are toys."""

import os
import shutil

import pytest

from proofs_checks.coq.__main__ import recheck
from proofs_checks.coq.build import SOURCES, CoqError, Development
from proofs_checks.coq.theorems import faults

STATEMENTS = "Definition easy : Prop := True.\n(** A comment. *)\nDefinition hard : Prop := 1 = 1.\n"
PROOF = "Theorem hard_holds : hard. Proof. reflexivity. Qed."


@pytest.fixture
def toy(coq, tmp_path, tmp_path_factory):
    """Each call is a new run, with the one cache. The files always have the same date."""

    def develop(proof=PROOF, statements=STATEMENTS):
        shutil.copy(SOURCES / "_CoqProject", tmp_path)
        proofs = f"Require Import Toy.\nTheorem easy_holds : easy. Proof. exact I. Qed.\n{proof}\n"
        for file, text in {"statements/Toy.v": statements, "proofs/ToyProofs.v": proofs}.items():
            (tmp_path / file).parent.mkdir(exist_ok=True)
            (tmp_path / file).write_text(text)
            os.utime(tmp_path / file, (0, 0))
        return Development(tmp_path_factory.mktemp("run"), tmp_path, tmp_path / "cache")

    return develop


@pytest.mark.parametrize(
    ("proof", "fault"),
    [
        ("", "no `Theorem hard_holds`"),
        ("Theorem hard_holds : hard. Admitted.", "assumes ToyProofs.hard_holds"),
        ("Axiom given : hard.\nTheorem hard_holds : hard. exact given. Qed.", "assumes ToyProofs.given"),
        ("Definition hard := True.\nTheorem hard_holds : hard. exact I. Qed.", "expected to have type"),
        ("Theorem hard_holds : False -> hard. easy. Qed.", "expected to have type"),
        (
            "Unset Guard Checking.\nFixpoint loop (n : nat) : hard := loop n.\n"
            "Theorem hard_holds : hard. exact (loop 0). Qed.",
            "ToyProofs.loop",
        ),
    ],
    ids=["missing", "admitted", "axiom", "hidden", "premise", "circular"],
)
def test_only_the_statement_that_is_not_proved_has_a_fault(toy, proof, fault):
    found = faults(toy(proof), ["easy", "hard"])
    assert "hard" in found
    assert fault in " ".join(found["hard"].split())
    assert "easy" not in found or "Guard" in proof


def test_a_compiled_proof_does_not_outlive_its_statement(toy):
    assert faults(toy(), ["easy", "hard"]) == {}
    assert "hard" in faults(toy(statements=STATEMENTS.replace("1 = 1", "1 = 2")), ["hard"])


def test_a_second_run_compiles_nothing(toy):
    first = toy()
    first.build(first.files)
    dates = {path: path.stat().st_mtime_ns for path in first.cache.glob("*.vo")}
    assert "hard" in toy().run("Require Import ToyProofs. Check hard_holds.")
    assert {path: path.stat().st_mtime_ns for path in first.cache.glob("*.vo")} == dates


def test_the_recheck_finds_an_axiom_that_no_theorem_uses(toy):
    development = toy("Axiom given : False.")
    development.build(development.files)
    with pytest.raises(CoqError, match=r"standard library: Microchoice\.Proofs\.ToyProofs\.given"):
        recheck(development)
