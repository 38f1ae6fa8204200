"""Build the whole Coq development, and have coqchk, Coq's separate checker, go over the compiled files."""

import re
import sys
import tempfile
from functools import partial
from pathlib import Path

from proofs_checks.coq.build import ABSENT, CoqError, Development, is_installed
from proofs_checks.coq.statements import module


def recheck(coq):
    """coqchk goes over the libraries too. It ends with a list of what they assume, under their full names."""
    report = coq.call("coqchk", "-silent", "-o", *coq.flags, *map(module, coq.files))
    summary = report.partition("* Axioms:")[2]
    if not summary:
        raise CoqError(report)
    if foreign := [name for name in re.findall(r"^ +(\S+)$", summary, re.MULTILINE) if name[:4] != "Coq."]:
        raise CoqError(f"Assumed, and not by the standard library: {', '.join(foreign)}")


def main():
    if not is_installed():
        sys.exit(ABSENT)
    with tempfile.TemporaryDirectory() as folder:
        try:
            coq = Development(Path(folder), progress=partial(print, flush=True))
            print(f"Building {len(coq.files)} Coq files.", flush=True)
            coq.build(coq.files)
            print("Checking them again with coqchk.", flush=True)
            recheck(coq)
        except CoqError as error:
            sys.exit(str(error))
    print("coqchk accepts them, and finds no axiom but the standard library's.")


if __name__ == "__main__":
    main()
