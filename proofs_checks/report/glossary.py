"""What the names in a statement mean: the theory's own words on each symbol, and the definitions in Coq."""

import ast
import inspect
import re
import sys
from functools import cache
from itertools import pairwise

import sympy

from microchoice_theory import notation

DEFINITION = re.compile(r"^ *(?:def|Definition|Fixpoint|Inductive|Record) ([\w']+)", re.MULTILINE)
_COQ_COMMENT = re.compile(r"\(\*.*?\*\)", re.DOTALL)


def symbols(claim):
    """Each symbol or function of a statement that its own module, or the shared notation, has a docstring for."""
    modules = [module for name, module in sys.modules.items() if name.startswith("microchoice_theory.")]
    homes = [module for module in modules if any(each is claim for each in getattr(module, "ENTRIES", ()))]
    meanings = {name: text for module in (notation, *homes) for name, text in _docstrings(module).items()}
    found = {}
    for part in sympy.preorder_traversal(claim.statement):
        if (name := part if part.is_Symbol else type(part)) in meanings:
            found.setdefault(name, (part, meanings[name]))
    return list(found.values())


@cache
def _docstrings(module):
    found = {}
    for lines in pairwise(ast.parse(inspect.getsource(module)).body):
        match lines:
            case ast.Assign(targets=[ast.Name(id=name)]), ast.Expr(value=ast.Constant(value=str(text))):
                if isinstance(value := getattr(module, name), sympy.Symbol | sympy.FunctionClass):
                    found[value] = text
    return found


def coq_definitions(files):
    """By name, the files that define it."""
    found = {}
    for file, text in files.items():
        for name in dict.fromkeys(DEFINITION.findall(text)):
            found.setdefault(name, []).append(file)
    return found


def coq_names(text):
    return list(dict.fromkeys(re.findall(r"[\w']+", _COQ_COMMENT.sub("", text))))
