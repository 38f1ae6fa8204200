"""The part of the code that the page sets beside a claim: its arithmetic."""

import ast
import inspect
import pkgutil
import re
import textwrap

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
