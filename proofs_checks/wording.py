"""The words of each claim, which no check can judge: its title, its assumptions, and its letters with their ranges.

wording.toml has a digest of them as they were last read against the formula. That is no evidence that they are
right. It makes a change to them fail the audit, until someone has read them and run this module.
"""

import hashlib
import tomllib
from pathlib import Path

import sympy
from sympy.core.function import AppliedUndef

from microchoice_theory import terms
from microchoice_theory.claims import CLAIMS

RECORD = Path(__file__).with_suffix(".toml")


def _letter(part):
    written = terms.TEX.get(part, "") if part.is_Symbol else part.tex
    return getattr(part, "name", ""), written, part.is_positive, part.is_nonnegative, part.is_integer


def digests():
    found = {}
    for claim in CLAIMS:
        letters = {repr(_letter(part)) for part in claim.statement.atoms(sympy.Symbol, AppliedUndef)}
        letters |= {name.tex for name in claim.statement.atoms(terms.Named)}
        words = [claim.title, claim.assumptions, claim.beyond_coq, claim.source, sorted(letters)]
        found[claim.id] = hashlib.sha256(repr(words).encode()).hexdigest()[:12]
    return found


def on_record():
    return tomllib.loads(RECORD.read_text(encoding="utf-8"))


if __name__ == "__main__":
    RECORD.write_text(
        "".join(f'{name} = "{digest}"\n' for name, digest in digests().items()), encoding="utf-8"
    )
