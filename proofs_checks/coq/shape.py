"""What no small world can show of the statements: a cap or a threshold, and what their premises mean."""

import tomllib
from pathlib import Path

from microchoice_theory.claims import CLAIMS
from proofs_checks.coq.gallina import call_of, shown, subterms
from proofs_checks.coq.interpreter import CLIPS, CONDITIONS, STANDARD
from proofs_checks.coq.outline import conclusions

LARGEST = 8
"""No constant of a theorem is larger, or closer to 0 than its inverse."""
READ = Path(__file__).with_name("read.toml")
_ARITHMETIC = {"Rplus", "Rminus", "Rmult", "Rdiv", "Rinv", "Ropp", "pow", "exp", "INR", "fact", "S"}
_ARITHMETIC |= {"Nat.add", "Nat.mul"}


def graded():
    return list(dict.fromkeys(name for claim in CLAIMS for name in claim.coq))


def _constant(library, term):
    """The value of a term that is a fixed number."""
    name, arguments = call_of(term)
    if term[0] == "num":
        return term[1]
    if term[0] == "ref" and library.defines(name):
        return _constant(library, library.body(name))
    values = [_constant(library, each) for each in arguments] if name in _ARITHMETIC else []
    return STANDARD[name](*values) if values and None not in values else None


def thresholds(library, names):
    """The constants in these definitions that could bite only at sizes that no witness has."""
    for name in names:
        for part in (each for term in library.terms_of(name) for each in subterms(term)):
            if (number := _constant(library, part)) and not 1 / LARGEST <= abs(number) <= LARGEST:
                yield f"{name} has the constant {shown(part)}"
            relation, sides = call_of(part)
            if relation in CONDITIONS | CLIPS and {_constant(library, each) for each in sides} - {
                None,
                0,
                1,
                2,
            }:
                yield f"{name} has the threshold {shown(part)}"


def beyond_witnesses(library):
    """The text of each definition that a witness can meet, but cannot pin down.

    Those are the records, whatever a premise is made of, and the theorems that no claim names.
    """
    parts = [each for name in graded() for each in conclusions(library, name)]
    compared = library.under(*(each.term for each in parts if call_of(each.term)[0] in STANDARD))
    assumed = library.under(*(premise for each in parts for premise in each.premises))
    others = [name for name in library.statements if name not in graded() and not name.endswith("_instance")]
    names = {name for name in assumed if library.sorts[name] == "Prop"}
    names |= {*assumed, *library.under(*(("ref", name) for name in others))} - {*compared}
    names |= {*library.under(*(each.term for each in parts))} - {*compared}
    names |= {name for name in compared if library.is_inductive(name)}
    return {name: " | ".join(map(shown, library.terms_of(name))) for name in sorted(names)}


def not_compared(library, used):
    """The conclusions of each graded theorem that no tie holds to a claim. ``used`` has those of each tie."""
    found = {}
    for name in graded():
        taken = {each for tie in used if tie.theorem == name for each in used[tie]}
        for each in conclusions(library, name):
            if each not in taken:
                line = " -> ".join(map(shown, (*each.premises, each.term)))
                found.setdefault(name, []).append(f"{' '.join(each.variables)}: {line}")
    return found


def on_record():
    return tomllib.loads(READ.read_text(encoding="utf-8"))


def one_sided(reader):
    """The conditions, clips and cases in the conclusions read so far that have not gone each of their ways."""
    seen = reader.by_how_much
    return {key for key, ways in seen.ways.items() if len(seen.outcomes[key]) < ways}
