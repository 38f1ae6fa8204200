"""A proof in Coq that a PUB's author supplies. The statement is written here, from the PUB's formula and its kind."""

import subprocess
from pathlib import Path

import sympy

from microchoice import AnytimePub, LossPub, WithoutReplacementPub
from microchoice.battery.checks import Check
from microchoice.pubs.formula import FormulaPub, in_plain_symbols, split_logarithm
from proofs_checks.coq.printer import real
from proofs_checks.coq.theorems import require_standard_axioms

SECONDS = 600
_OF_ERRORS = {"errors": "INR m", "n": "INR n", "n_test": "INR n'", "log_inv_delta": "ln (1 / δ)"}
_OF_LOSSES = _OF_ERRORS | {"errors": "sum xs (fun x => x)", "n": "INR (length xs)"}
_OF_LOSSES |= {"mean": "sample_mean xs", "variance": "sample_variance xs"}
_CONFIRMATION = """Require Given.Level Given.Proof.
Definition confirmed : Given.Level.its_level := Given.Proof.its_level_holds.
Print Assumptions confirmed."""
"""Neither file is imported, so no notation or name in the proof's file can change what this says."""


def level_of(pub):
    """That the PUB has its level, as Coq text."""
    assert type(pub).__module__ == FormulaPub.__module__, "only a PUB from pub_from_formula can have a proof"
    anytime = isinstance(pub, AnytimePub)
    if isinstance(pub, LossPub):
        plain = in_plain_symbols("formula", pub.of_losses, [each.name for each in pub.of_losses.free_symbols])
        gap = plain.replace(lambda part: isinstance(part, sympy.log), split_logarithm)
        bound = f"(fun xs δ => sample_mean xs + {_printed(gap, _OF_LOSSES)})"
        return (
            f"is_anytime_loss_pub {bound}" if anytime else f"forall n, (0 < n)%nat -> is_loss_pub n {bound}"
        )
    gap = _printed(pub.formula, _OF_ERRORS)
    if anytime:
        return f"is_anytime_pub (fun n m δ => {gap})"
    if isinstance(pub, WithoutReplacementPub):
        return f"forall n n', (0 < n)%nat -> (0 < n')%nat -> is_wor_pub n n' (fun m δ => {gap})"
    return f"forall n, (0 < n)%nat -> is_iid_pub n (fun m δ => {gap})"


def _printed(gap, leaves):
    """Where Coq gives x/0 or √−1 a value, the code's gap is infinite, which is safe. But the code's ln 0 is −∞."""
    signs = {"n": "positive", "n_test": "positive"}
    signed = {each: sympy.Dummy(**{signs.get(each.name, "nonnegative"): True}) for each in gap.free_symbols}
    for inside in (logarithm.args[0] for logarithm in gap.atoms(sympy.log)):
        assert inside.xreplace(signed).is_positive, (
            f"its formula has the logarithm of {inside}, which may be 0"
        )
    return real(gap, {each: leaves[each.name] for each in gap.free_symbols})


def check_of_the_proof(coq, pub):
    """Whether the file ``pub.coq_proof`` proves the level, from the standard axioms alone."""
    try:
        statement = f"Definition its_level : Prop := {level_of(pub)}."
        proof = Path(pub.coq_proof).read_text(encoding="utf-8")
    except (AssertionError, OSError, TypeError, UnicodeError) as error:
        return Check(passed=False, detail=f"its coq_proof cannot be used: {error}")
    texts = {
        "Level": f"Require Export Extension_Losses.\n{statement}",
        "Proof": proof,
        "Confirmation": _CONFIRMATION,
    }
    try:
        require_standard_axioms(coq.run_in_turn(texts, timeout=SECONDS))
    except (AssertionError, subprocess.TimeoutExpired) as error:
        wanted = f"{pub.coq_proof} must prove `Theorem its_level_holds : its_level`, where Given.Level has"
        return Check(passed=False, detail=f"{wanted}\n{statement}\nBut: {error}")
    return Check(passed=True, detail=statement)
