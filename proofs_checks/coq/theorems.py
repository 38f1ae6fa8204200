"""What it takes for a statement to count as proved: a theorem of just that type, from the standard axioms alone."""

import re

from proofs_checks.coq.statements import module, proofs, statements

AXIOMS = {
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
}
"""Those on which the standard library builds the real numbers."""
MACHINE_INTEGERS = ("PrimInt63.", "Uint63.")
"""The standard library's files that declare them, and say what their operations do."""


def faults(coq, names):
    """Why a statement is not proved, for each of these that is not.

    Coq takes about as long over all as over one, so they are parted only if there is a fault among them.
    """
    try:
        _confirm(coq, names)
    except AssertionError as error:
        if len(names) == 1:
            return {names[0]: str(error)}
        return faults(coq, names[: len(names) // 2]) | faults(coq, names[len(names) // 2 :])
    return {}


def _confirm(coq, names):
    stated, proved = statements(coq.folder), proofs(coq.folder)
    lines, theorems = [], []
    for name in names:
        assert name in stated, f"statements/ has no `Definition {name} : Prop`"
        assert name in proved, f"proofs/ has no `Theorem {name}_holds`"
        statement, proof = module(stated[name].file), module(proved[name])
        lines.append(f"Require {statement} {proof}.")
        theorems.append(f"({proof}.{name}_holds : {statement}.{name})")
    lines = [*dict.fromkeys(lines), f"Definition theorems := ({', '.join(['I', *theorems])})."]
    require_standard_axioms(
        coq.answer("\n".join([*lines, "Print Assumptions theorems."]), "listing the axioms used")
    )


def require_standard_axioms(printed):
    foreign = [
        name for name in assumptions(printed) if name not in AXIOMS and not name.startswith(MACHINE_INTEGERS)
    ]
    assert not foreign, f"the proof assumes {', '.join(foreign)}"


def assumptions(printed):
    """The names in the answer to ``Print Assumptions``. It lists what is admitted, and what Coq did not check."""
    if printed.strip() == "Closed under the global context":
        return []
    heading, *names = re.findall(r"^\S+", printed, re.MULTILINE)
    assert heading == "Axioms:", printed
    return names


def used_by_the_proof(coq, names):
    """The other statements whose theorems the proofs of these use, directly or not, as Coq's kernel has them."""
    proved = proofs(coq.folder)
    modules = " ".join(dict.fromkeys(module(proved[name]) for name in names))
    theorems = ", ".join(f"{module(proved[name])}.{name}_holds" for name in names)
    text = f"Require {modules}.\nDefinition theorems := (I, {theorems}).\nPrint Opaque Dependencies theorems."
    printed = coq.answer(text, f"listing what the proof of {names[0]} uses")
    found = set(re.findall(r"^(?:\S+\.)?(\w+)_holds\b", printed, re.MULTILINE))
    assert found >= set(names), printed
    return (found & statements(coq.folder).keys()) - set(names)
