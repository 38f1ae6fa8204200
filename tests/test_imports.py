"""What the source imports is declared, and the audit stands without the tests."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.samples import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
OURS = {"microchoice", "microchoice_theory", "proofs_checks"}


def imported(folder):
    """The top-level packages, wherever in a file the import stands."""
    names = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names}


def distribution(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


@pytest.mark.parametrize(
    ("folder", "extras"), [("impl", ["files"]), ("theory", []), ("proofs_checks", ["files", "test"])]
)
def test_every_package_that_is_imported_is_declared(folder, extras):
    optional = [each for extra in extras for each in PROJECT["optional-dependencies"][extra]]
    declared, providers = set(map(distribution, PROJECT["dependencies"] + optional)), packages_distributions()
    packages = imported(folder) - OURS - sys.stdlib_module_names
    assert "sympy" in packages
    assert [
        name for name in packages if declared.isdisjoint(map(distribution, providers.get(name, ())))
    ] == []


def test_the_audit_imports_nothing_from_the_tests():
    assert imported("proofs_checks").isdisjoint({"tests", "conftest"})
