"""No statement, formula or helper of the theory holds a cap or a threshold, which no small world would notice."""

import ast
import sys
from pathlib import Path

import pytest
import sympy

import microchoice_theory
from microchoice_theory.claims import CLAIMS
from microchoice_theory.formula import Formula
from microchoice_theory.terms import Span, unfolded
from proofs_checks.coq.shape import LARGEST

THEORY = Path(microchoice_theory.__file__).parent
CLIPS = {
    "Min(256, floor(rows/25))": "The size of the pilot. Any size is sound.",
    "Min(errors + n_test, floor(alternatives))": "No more than n′ test points can be wrong.",
    "Min(n_test + 1, n_test + n_test/n)": "The two cases of Bardenet and Maillard's ρ.",
    "Min(n*(n - 1)/(n_test + 1), n_test*(n_test - 1)/(n + 1))": "Those of their κ.",
}
"""The clips that are meant, besides those at 0 and at 1."""
CONSTANTS = {
    "errata/compression.py": "50, 1e-20",
    "extensions/binomial.py": "10 ** 80, 10, -29, 2 ** 12",
    "extensions/hypergeometric.py": "2 ** 16, 700",
    "extensions/kl.py": "10, 40",
    "extensions/pilot.py": "256, 25",
    "extensions/threshold.py": "49, 50",
    "loss_definitions.py": "20, 16, 9, 10, 10, 64",
    "precision.py": "50, 10",
    "prover.py": "20000000",
    "worlds/coupling.py": "2 ** 40, 2 ** 20, 2 ** 20",
    "worlds/evaluator.py": "5000, 2 ** 14",
    "worlds/finite_classes.py": "50, 12, 13, 11, 14, 12, 12, 12",
    "worlds/tails.py": "20, 90, 220, 32, 4096",
}
"""The large and tiny constants that are meant: precisions, sizes of caches and worlds, the pilot, shares, stakes."""


def caps(term):
    walk = sympy.preorder_traversal(unfolded(term))
    for part in walk:
        if isinstance(part, sympy.Min) and str(part) in CLIPS:
            walk.skip()
        elif _is_cap(part):
            yield part


def _is_cap(part):
    if isinstance(part, sympy.Expr) and part.is_number and part.is_finite and not part.atoms(sympy.Symbol):
        return part != 0 and not 1 / LARGEST <= abs(part) <= LARGEST
    if isinstance(part, sympy.Min | sympy.Max):
        return len(part.args) != 2 or int(isinstance(part, sympy.Min)) not in part.args
    if isinstance(part, sympy.Sum | sympy.Product | Span):
        return any(ends[-1].is_Integer for ends in getattr(part, "limits", [part.args]))
    if part.is_Relational:
        return any(side.is_Number and side not in (0, 1) for side in part.args)
    return isinstance(part, sympy.Piecewise | sympy.Heaviside | sympy.Mod)


def test_no_statement_or_formula_holds_a_cap():
    modules = [module for name, module in sys.modules.items() if name.startswith("microchoice_theory.")]
    found = {
        each.name: each.expression for m in modules for each in vars(m).values() if isinstance(each, Formula)
    }
    found |= {claim.id: claim.statement for claim in CLAIMS}
    assert {name: list(caps(term)) for name, term in found.items() if list(caps(term))} == {}


def constants(node):
    """The numbers in some source that are neither small whole ones nor their inverses."""
    if isinstance(node, ast.Constant | ast.BinOp | ast.UnaryOp) and all(map(_is_arithmetic, ast.walk(node))):
        value = abs(eval(ast.unparse(node)))
        return [ast.unparse(node)] if value and not 1 / LARGEST <= value <= LARGEST else []
    return [found for child in ast.iter_child_nodes(node) for found in constants(child)]


def _is_arithmetic(node):
    if isinstance(node, ast.Constant):
        return type(node.value) in (int, float)
    return isinstance(node, ast.BinOp | ast.UnaryOp | ast.operator | ast.unaryop)


def test_no_helper_holds_a_large_constant():
    files = [file for file in THEORY.rglob("*.py") if file.parent.name != "user_formulas"]
    found = {file.relative_to(THEORY).as_posix(): constants(ast.parse(file.read_bytes())) for file in files}
    assert {file: ", ".join(numbers) for file, numbers in found.items() if numbers} == CONSTANTS


n, k = sympy.symbols("n k", positive=True)


@pytest.mark.parametrize(
    "term",
    [sympy.Min(n, 5), sympy.Min(n, k**2), sympy.Max(n, 1), n < 4, n * sympy.exp(7), sympy.Sum(k, (k, 0, 3))],
)
def test_a_cap_is_found(term):
    assert list(caps(term))


def test_a_constant_is_found_however_it_is_spelled():
    assert constants(ast.parse("min(level, 2**8) + 1e-9 - 3")) == ["2 ** 8", "1e-09"]
