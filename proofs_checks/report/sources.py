"""The parts of the source that the page shows: the arithmetic of the code, and the text of a check."""

import ast
import inspect
import pkgutil
import re
import textwrap
from functools import cache

from proofs_checks.report.links import linked_source

LINES_OF_PREAMBLE = 6
"""A body is shown from its start if its arithmetic begins within this many lines."""


def opening(link):
    """The arithmetic of the code behind a link, then that of the private functions to which it hands its work."""
    text = arithmetic(linked_source(link))
    module = inspect.getmodule(pkgutil.resolve_name(link))
    for name in dict.fromkeys(re.findall(r"(?<![\w.])(_\w+)\(", text)):
        if inspect.isfunction(helper := getattr(module, name, None)):
            text += f"\n\n# {name}\n{arithmetic(inspect.getsource(helper))}"
    return text


def arithmetic(source):
    """A function's body from where it starts to compute. For a class, that of each method that computes."""
    source = textwrap.dedent(source)
    lines, (definition,) = source.splitlines(), ast.parse(source).body
    if not isinstance(definition, ast.ClassDef):
        return _body(definition, lines)
    methods = [node for node in definition.body if isinstance(node, ast.FunctionDef) and _statements(node)]
    shown = [method for method in methods if any(map(_computes, _statements(method)))] or methods
    return "\n\n".join(f"# {m.name}\n{_body(m, lines)}" for m in shown) or _body(definition, lines)


def _body(definition, lines):
    statements = _statements(definition)
    if not statements:
        return "..."
    start = statements[0].lineno
    first = next(filter(_computes, statements), statements[0]).lineno
    skip = first - start > LINES_OF_PREAMBLE
    return "# …\n" * skip + textwrap.dedent(
        "\n".join(lines[(first if skip else start) - 1 : definition.end_lineno])
    )


def _statements(definition):
    """Those after the docstring and the opening checks of the arguments."""
    statements = list(definition.body)
    while statements and _is_preamble(statements[0]):
        del statements[0]
    return statements


def _is_preamble(statement):
    match statement:
        case ast.Expr(value=ast.Constant()) | ast.If(body=[ast.Raise()], orelse=[]):
            return True
    return False


def _computes(node):
    """Arithmetic that only fills in a keyword argument, or an error message, does not count."""
    if isinstance(node, ast.keyword | ast.Raise):
        return False
    if isinstance(node, ast.BinOp | ast.AugAssign) and not isinstance(node.op, ast.BitOr):
        return True
    return any(map(_computes, ast.iter_child_nodes(node)))


def check_source(path, name):
    """A test's own text, and that of the functions and constants of its file on which it draws."""
    definitions = _definitions(path)
    reached = [name] if name in definitions else []
    for found in reached:
        reached += [used for used in definitions[found][1] if used in definitions and used not in reached]
    own, *others = dict.fromkeys(definitions[found][0] for found in reached) or [""]
    return own, "\n\n".join(others)


@cache
def _definitions(path):
    """For each name that a file defines, its text and the names in it."""
    text = path.read_text(encoding="utf-8")
    lines, found = text.splitlines(), {}
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names, start = [node.name], min(part.lineno for part in (node, *node.decorator_list))
        elif isinstance(node, ast.Assign):
            names, start = [name for target in node.targets for name in _names(target)], node.lineno
        else:
            continue
        found |= dict.fromkeys(names, ("\n".join(lines[start - 1 : node.end_lineno]), _names(node)))
    return found


def _names(node):
    parts = (part for part in ast.walk(node) if isinstance(part, ast.Name | ast.arg))
    return list(dict.fromkeys(part.id if isinstance(part, ast.Name) else part.arg for part in parts))
