"""A function's own source, cut at its loops, so that one pass can be run from an arbitrary state.

That pass is the step of an induction, and the statements before the loop are its base. Nothing is copied: each part
is compiled from the file that runs, and sees that module's globals.
"""

import ast
import inspect
import textwrap
from dataclasses import dataclass, field


@dataclass
class Outcome:
    """How a part ended: "went on", "left the loop" or "returned", with that ``value``; and what it ``yielded``."""

    how: str = "went on"
    value: object = None
    yielded: list = field(default_factory=list)


class _Returned(BaseException):
    pass


class _Exits(ast.NodeTransformer):
    def visit_Return(self, node):
        return ast.Raise(ast.Call(ast.Name("_Returned", ast.Load()), [node.value], []))

    def visit_Yield(self, node):
        return ast.Call(ast.Name("_yield", ast.Load()), [node.value], [])


class Parts:
    """The statements before the first loop are part 0, one pass of that loop is part 1, and so on in turn."""

    def __init__(self, function, *, loops):
        assert inspect.unwrap(function) is function, "a decorator would be left out of the proof"
        [definition] = ast.parse(textwrap.dedent(inspect.getsource(function))).body
        assert not definition.decorator_list, "a decorator would be left out of the proof"
        self._function, self._parts = function, [[]]
        for statement in _Exits().visit(definition).body:
            if isinstance(statement, ast.While | ast.For):
                assert not statement.orelse
                self._parts += [statement, []]
            else:
                self._parts[-1].append(statement)
        assert len(self._parts) == 2 * loops + 1, f"{function.__name__} does not have {loops} loops"

    def run(self, part, variables):
        """Run a part on the local ``variables``, which it changes. A ``for`` loop's own must be among them."""
        body, outcome = self._parts[part], Outcome()
        if part % 2:
            once = ast.parse("for _once in [0]: ...\nelse: _outcome.how = 'went on'").body[0]
            leave = (
                [ast.If(ast.UnaryOp(ast.Not(), body.test), [ast.Break()], [])]
                if hasattr(body, "test")
                else []
            )
            once.body, outcome.how = [*leave, *body.body], "left the loop"
            body = [once]
        own = {"_Returned": _Returned, "_yield": outcome.yielded.append, "_outcome": outcome, "_once": 0}
        around = self._function.__globals__ | own
        names = around | variables
        try:
            exec(compile(ast.fix_missing_locations(ast.Module(body, [])), "<part>", "exec"), names)
        except _Returned as returned:
            outcome.how, outcome.value = "returned", returned.args[0]
        variables |= {name: value for name, value in names.items() if name in variables or name not in around}
        return outcome

    def items(self, part, variables):
        """What a ``for`` loop goes over."""
        code = compile(ast.Expression(self._parts[part].iter), "<part>", "eval")
        return eval(code, self._function.__globals__ | variables)


def assert_only_changed(before, after, *names):
    """A variable that lives from pass to pass must be one that the induction knows."""
    changed = {name for name in before if after[name] is not before[name]}
    assert changed <= set(names), f"the pass also changes {changed - set(names)}"
