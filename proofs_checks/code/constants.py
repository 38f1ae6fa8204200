"""The numbers in the trusted code. ``python -m proofs_checks.code.constants`` prints them, for ``constants.toml``.

Tests run at some sizes only, and the proofs on symbols do not reach numpy. A fault that starts past some size needs a
number that says where. So every number but 0, 1 and 2 is on record, with the reason why it can hide none. So is every
type that is narrower than 64 bits or has no sign.
"""

import ast
import re
from pathlib import Path

import microchoice

PACKAGE = Path(microchoice.__file__).parent
TRUSTED = (
    *(
        "core/*",
        "numerics/*",
        "pubs/*",
        "guarantees/*",
        "verification/*",
        "kinds/*/*",
        "framework/*",
        "request",
    ),
    *(f"data/{name}" for name in ("beside", "dataset", "groups", "matrix", "predictions", "scaling")),
)
_NO_PART_IN_A_BOUND = (
    "comparison",
    "descriptions",
    "parts",
    "probes",
    "counterexample",
    "findings",
    "guesses",
)
_NARROW_TYPE = re.compile(r"u?int(?:8|16|32)|uint64|float(?:16|32)")
_NAMED_NUMBER = re.compile(r"MAX_[A-Z_]+")


def numbers_in(source):
    """Each literal, and each use of a limit or of a name that this module gives to a number."""
    tree = ast.parse(source)
    named = {
        target.id
        for line in tree.body
        if isinstance(line, ast.Assign) and _literals(line.value)
        for target in ast.walk(line)
        if isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store) and target.id.isupper()
    }
    loads = (
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    )
    uses = [name for name in loads if name in named or _NAMED_NUMBER.fullmatch(name)]
    return " ".join([*map(repr, sorted(_literals(tree))), *sorted(uses), *sorted(_narrow_types(tree))])


def _narrow_types(tree):
    """Those that are called or handed to a call. An annotation changes nothing."""
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    parts = (part for call in calls for part in (call.func, *call.args, *(k.value for k in call.keywords)))
    names = (getattr(part, "attr", getattr(part, "value", None)) for part in parts)
    return [name for name in names if isinstance(name, str) and _NARROW_TYPE.fullmatch(name)]


def _literals(tree):
    values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [value for value in values if type(value) in (int, float) and value not in (0, 1, 2)]


def found():
    paths = sorted(path for pattern in TRUSTED for path in PACKAGE.glob(f"{pattern}.py"))
    return {
        path.relative_to(PACKAGE).as_posix(): numbers
        for path in paths
        if path.stem not in _NO_PART_IN_A_BOUND and (numbers := numbers_in(path.read_text(encoding="utf-8")))
    }


if __name__ == "__main__":
    for module, numbers in found().items():
        print(f'["{module}"]\nnumbers = "{numbers}"\n')
