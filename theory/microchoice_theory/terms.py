"""The language of statements: sympy's own, plus probability, binders over finite sets, and abbreviations.

A leaf is a symbol or a primitive, and a world gives it its meaning. Everything else has one meaning, that of
`worlds/evaluator.py`. Each leaf has a sort, so that a classifier is never taken for a number.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

import sympy
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanFunction

TEX: dict[sympy.Symbol, str] = {}
"""How the paper writes each symbol whose name is not already that."""


class Classifier(sympy.Symbol):  # type: ignore[misc]
    """A classifier, or the state of a learner."""

    sort = "classifier"


class Sample(sympy.Symbol):  # type: ignore[misc]
    """A training, test or train-test set."""

    sort = "sample"


class Space(sympy.Symbol):  # type: ignore[misc]
    """A finite set, over which a binder can range."""

    sort = "set"


class Item(sympy.Symbol):  # type: ignore[misc]
    """Anything else that is not a number, such as a path, a permutation or a draw."""

    sort = "item"


def symbol(name: str, tex: str, kind: type[sympy.Symbol] = sympy.Symbol, **assumptions: bool) -> sympy.Symbol:
    """A symbol that is printed as ``tex``."""
    made = kind(name, **assumptions)
    TEX[made] = tex
    return made


def primitive(name: str, tex: str, *, sort: str = "number", **assumptions: bool) -> Any:
    """A function whose meaning a world gives. In ``tex``, #1, #2, … stand for its arguments."""
    return sympy.Function(name, tex=tex, sort=sort, **assumptions)


def sort_of(term: sympy.Basic) -> str:
    """What kind of value a term has: "truth", "number", or the sort of a leaf."""
    if isinstance(term, Boolean) and not isinstance(term, sympy.Symbol):
        return "truth"
    if isinstance(term, Named):
        return sort_of(term.args[0])
    if term.is_Add or term.is_Mul:
        return next((sort for sort in map(sort_of, term.args) if sort != "number"), "number")
    return str(getattr(term, "sort", "number"))


class Average(sympy.Function):  # type: ignore[misc]
    """A probability or an expectation under the law that a world gives it. A second argument is a condition."""

    nargs = (1, 2)
    is_real = True
    tex: ClassVar[str]


class Probability(Average):
    is_nonnegative = True


class P(Probability):
    tex = r"\mathbf{P}"


class P_IID(Probability):
    tex = r"\mathbf{P}_{\mathrm{IID}}"


class P_z(Probability):
    tex = r"\mathbf{P}_{\mathbf{z}}"


class Mean(Average):
    tex = r"\mathbf{E}"


class Binder(sympy.Basic):  # type: ignore[misc]
    """Its arguments are a body, a variable, and the set over which the variable ranges."""

    tex: ClassVar[str]

    @property
    def free_symbols(self) -> set[sympy.Symbol]:
        body, variable, domain = self.args
        return {*(body.free_symbols - {variable}), *domain.free_symbols}


class _Term(Binder, sympy.Expr):  # type: ignore[misc]
    is_commutative = True


class SumOver(_Term):
    tex = r"\sum"


class MaxOver(_Term):
    tex = r"\max"


class MinOver(_Term):
    tex = r"\min"


class Sup(_Term):
    tex = r"\sup"


class Union(_Term):
    """As in Eq. (1), a body that is not a set stands for the set of that one value."""

    tex, sort = r"\bigcup", "set"


class Where(_Term):
    """The members of the set for which the body is true."""

    sort = "set"


class Exists(Binder, Boolean):  # type: ignore[misc]
    tex = r"\exists"


class ForAll(Binder, Boolean):  # type: ignore[misc]
    tex = r"\forall"


class Span(sympy.Function):  # type: ignore[misc]
    """The set of the integers from the first argument to the second."""

    nargs, sort, tex = 2, "set", r"\{#1, \ldots, #2\}"


class Size(sympy.Function):  # type: ignore[misc]
    """The number of members of a set."""

    nargs, tex = 1, "|#1|"
    is_integer = is_nonnegative = True


class Named(sympy.Function):  # type: ignore[misc]
    """An abbreviation. It means its argument, and is shown as ``tex`` with its definition underneath."""

    nargs = 1
    tex: ClassVar[str]


def named(tex: str, definition: sympy.Expr) -> sympy.Expr:
    """``definition``, under a name that the paper gives it."""
    return _abbreviation(tex)(definition)


@cache
def _abbreviation(tex: str) -> type[Named]:
    return type(f"[{tex}]", (Named,), {"tex": tex})


def rebuilt(term: sympy.Basic, *arguments: sympy.Basic) -> sympy.Basic:
    """The same operation on other arguments. No relation is decided and no derivative is taken."""
    if isinstance(term, sympy.Not):
        return sympy.Not(*arguments, evaluate=False)
    if isinstance(term, Relational | BooleanFunction):
        return term.func(*arguments, evaluate=False)
    return term.func(*arguments)


def rewritten(term: sympy.Basic, rule: Callable[[sympy.Basic], sympy.Basic]) -> sympy.Basic:
    """Apply ``rule`` to every part of a term, from the leaves up."""
    arguments = tuple(rewritten(argument, rule) for argument in term.args)
    return rule(term if arguments == term.args else rebuilt(term, *arguments))


@cache
def unfolded(term: sympy.Basic) -> sympy.Basic:
    """The term with each abbreviation written out."""
    return rewritten(term, lambda part: part.args[0] if isinstance(part, Named) else part)
