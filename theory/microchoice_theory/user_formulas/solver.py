"""z3 in a process of its own, since a hard problem can make it deaf to its own limits.

This file is also that process's program.
"""

import faulthandler
import json
import subprocess
import sys
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal

import z3

# Each attempt has a seed, and a limit in z3's own count of work. Its time depends wildly on the order of the variables,
# so short attempts come first. Seed 0 leaves the order to z3, and seed 1 takes its other solver.
_ATTEMPTS = ((0, 50_000), (1, 100_000), (2, 20_000), (3, 20_000), (0, 1_500_000), (4, 300_000), (5, 300_000))
_CUTS = 30

Answer = Literal["none", "unknown"] | dict[str, Fraction]


def solve(formulas: Sequence[Any], *, integers: Sequence[str], seconds: float) -> Answer:
    """Values that satisfy the formulas, with the named ones whole; or "none" if it is proved that there are none.

    The values may be approximate. The process has ended by the time this returns, and ends itself if orphaned.
    """
    if seconds <= 0:
        return "unknown"
    problem = z3.Solver()
    problem.add(*map(z3.simplify, formulas))
    question = json.dumps([problem.sexpr(), list(integers), seconds])
    try:
        process = subprocess.run(
            [sys.executable, "-P", __file__],
            input=question,
            capture_output=True,
            text=True,
            timeout=seconds,
            check=True,
        )
        answer = json.loads(process.stdout)
    except (subprocess.SubprocessError, OSError, ValueError):
        return "unknown"
    if isinstance(answer, dict):
        return {name: Fraction(value) for name, value in answer.items()}
    return "none" if answer == "none" else "unknown"


def _among_integers(formulas: list[Any], integers: list[str]) -> str | dict[str, str]:
    """Solve among the reals. Where that gives an integer 2.5, say that it is at most 2 or at least 3, and go on."""
    for _ in range(_CUTS):
        found = _among_reals(formulas)
        if isinstance(found, str):
            return found
        values = {name: str(value) for name, value in found.items()}
        cuts = [(z3.Real(name), found[name] // 1) for name in integers if found.get(name, 0) % 1]
        if not cuts:
            break
        formulas += [z3.Or(variable <= below, variable >= below + 1) for variable, below in cuts]
    return values


def _among_reals(formulas: list[Any]) -> Answer:
    for seed, effort in _ATTEMPTS:
        nlsat = z3.With("qfnra-nlsat", seed=seed, shuffle_vars=seed > 1, reorder=seed < 2)
        solver = z3.SimpleSolver() if seed == 1 else nlsat.solver()
        solver.set("rlimit", effort)
        solver.add(*formulas)
        verdict = solver.check()
        if verdict == z3.unsat:
            return "none"
        if verdict == z3.sat:
            model = solver.model()
            values = {name.name(): model[name] for name in model if name.arity() == 0}
            return {name: _fraction(value) for name, value in values.items() if z3.is_real(value)}
    return "unknown"


def _fraction(value: Any) -> Fraction:
    return Fraction((value.approx(30) if z3.is_algebraic_value(value) else value).as_fraction())


if __name__ == "__main__":
    text, whole, limit = json.load(sys.stdin)
    faulthandler.dump_traceback_later(limit, exit=True)
    print(json.dumps(_among_integers(list(z3.parse_smt2_string(text)), whole)))
