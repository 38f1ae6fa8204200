"""Every small change to a sympy statement, at every depth, that leaves it well formed."""

from functools import cache
from itertools import combinations

import sympy
from sympy import And, Eq, Equivalent, Ge, Gt, Implies, Le, Lt, Max, Min, Ne, Not, Or, Rational
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.printing.str import StrPrinter

from microchoice_theory import terms
from microchoice_theory.terms import Binder, Named, rebuilt, sort_of, unfolded

TURNS = {
    Le: (Ge, Lt, Eq),
    Lt: (Gt, Le),
    Ge: (Le, Gt, Eq),
    Gt: (Lt, Ge),
    Eq: (Le, Ge),
    And: (Or,),
    Or: (And,),
    Min: (Max,),
    Max: (Min,),
    sympy.floor: (sympy.ceiling,),
    sympy.ceiling: (sympy.floor,),
    terms.Exists: (terms.ForAll,),
    terms.ForAll: (terms.Exists,),
    terms.Sup: (terms.MinOver,),
    terms.MaxOver: (terms.MinOver, terms.SumOver),
    terms.MinOver: (terms.MaxOver,),
    terms.SumOver: (terms.MaxOver,),
}
CAP, FLOOR = 1000, Rational(1, 10**9)
ILL_FORMED = (TypeError, ValueError, ZeroDivisionError)
"""What sympy raises when it is asked to build, say, an order between complex numbers."""


def mutants(statement, *, clipped=False):
    """Each distinct mutant, under a label that says what changed. sympy has already dropped the obvious no-ops.

    With ``clipped`` come caps and floors, which change nothing in a small world.
    """
    found, seen = {}, {unfolded(statement)}
    for label, build in _candidates(statement, (_changes, _clips) if clipped else (_changes,)):
        try:
            mutant = build()
            meaning = unfolded(mutant)
        except ILL_FORMED:
            continue
        if meaning not in seen and not meaning.has(sympy.zoo, sympy.nan, sympy.I):
            seen.add(meaning)
            repeats = sum(other.split(" #")[0] == label for other in found)
            found[f"{label} #{repeats + 1}" if repeats else label] = mutant
    return found


def _candidates(statement, kinds):
    free = frozenset(statement.free_symbols)
    scope = free | statement.atoms(AppliedUndef)
    yield from _within(statement, lambda new: new, scope, kinds, within="")
    # An abbreviation is shown once, so it changes everywhere at once.
    for name in sorted(statement.atoms(Named), key=str):

        def put(new, name=name):
            return _swapped(statement, {name: name.func(new)})

        inner = scope | name.free_symbols
        yield from _within(name.args[0], put, inner, kinds, within=_brief(name), is_slot=True)
    for a, b in combinations(sorted(free, key=str), 2):
        if sort_of(a) == sort_of(b):
            yield f"swap {a} and {b}", lambda a=a, b=b: _swapped(statement, {a: b, b: a})


def _swapped(statement, table):
    """As ``xreplace``, which would decide relations."""
    if statement in table:
        return table[statement]
    arguments = tuple(_swapped(argument, table) for argument in statement.args)
    return statement if arguments == statement.args else rebuilt(statement, *arguments)


def _within(term, put, scope, kinds, *, within, is_slot=False):
    """``put`` gives the whole statement with something else in the term's place.

    ``scope`` has the leaves that may stand there. A slot is a whole side, argument, limit or exponent.
    """
    place = f" in {within}" if within else ""
    for kind in kinds:
        for what, build in kind(term, scope, is_slot, turn=len(within)):
            yield f"{_brief(term)}: {what}{place}", lambda build=build: put(build())
    if isinstance(term, Named):
        return
    bound = _bound_by(term)
    for index, part in enumerate(term.args):

        def put_part(new, index=index):
            return put(rebuilt(term, *term.args[:index], new, *term.args[index + 1 :]))

        if _is_open(term, index):
            inner = scope | bound if index == 0 else scope
            is_slot = not (term.is_Add or term.is_Mul or term.is_Pow) or (term.is_Pow and index == 1)
            where = within if isinstance(term, sympy.Tuple) else _brief(term)
            yield from _within(
                part, put_part, inner, kinds, within=where, is_slot=is_slot and not part.is_Number
            )


def _bound_by(term):
    if isinstance(term, Binder | sympy.Limit):
        return {term.args[1]}
    return set(term.variables) if isinstance(term, sympy.Sum | sympy.Product) else set()


def _is_open(term, index):
    """Whether this argument is a term, and not a bound variable or a limit's direction."""
    if isinstance(term, Binder | sympy.Limit):
        return index in (0, 2)
    if isinstance(term, sympy.Derivative):
        return index == 0
    return index > 0 or type(term) is not sympy.Tuple


def _changes(term, scope, is_slot, *, turn):
    if isinstance(term, sympy.Tuple) or term is sympy.true:
        return
    sort, parts = sort_of(term), term.args
    if sort == "truth":
        yield "negated", lambda: term.negated if isinstance(term, Relational) else Not(term, evaluate=False)
    if sort == "truth" and not isinstance(term, Relational | Binder) and len(parts) == 2:
        if isinstance(term, Implies):
            yield "converse", lambda: Implies(*parts[::-1], evaluate=False)
            yield "no premise", lambda: parts[1]
        if isinstance(term, Equivalent):
            yield "only if", lambda: Implies(*parts, evaluate=False)
            yield "if", lambda: Implies(*parts[::-1], evaluate=False)
    if not isinstance(term, Eq | Ne) or sort_of(parts[0]) == "number":
        for other in TURNS.get(term.func, ()):
            keywords = {"evaluate": False} if issubclass(other, Relational) else {}
            yield f"as {other.__name__}", lambda other=other, keywords=keywords: other(*parts, **keywords)
    if term.func in (sympy.Add, sympy.Mul, And, Or, Min, Max):
        for part in parts:
            rest = [other for other in parts if other is not part]
            if any(sort_of(other) == sort for other in rest):
                yield f"without {_brief(part)}", lambda rest=rest: term.func(*rest)
    if term.is_Add:
        for part in parts:
            yield f"{_brief(part)} negated", lambda part=part: term - 2 * part
    if term.func in (sympy.floor, sympy.ceiling, sympy.log, sympy.exp, sympy.Abs):
        yield f"without {term.func.__name__}", lambda: parts[0]
    if isinstance(term, terms.Average) and len(parts) == 2:
        yield "without its condition", lambda: term.func(parts[0])
    if term.is_Rational:
        for other in (term + 1, term - 1, 2 * term):
            yield f"made {other}", lambda other=other: other
    elif term is sympy.oo:
        yield "made 1", lambda: sympy.S.One
    elif term.is_Symbol:
        # One rival for each occurrence, taken in turn; and every pair is also swapped throughout.
        if rivals := sorted((s for s in scope if s.is_Symbol and s != term and sort_of(s) == sort), key=str):
            yield f"made {rivals[turn % len(rivals)]}", lambda: rivals[turn % len(rivals)]
    elif isinstance(term, AppliedUndef):
        for rival in sorted(
            (s for s in scope if s != term and s.args == parts and sort_of(s) == sort), key=str
        ):
            yield f"made {rival.func}", lambda rival=rival: rival
    if is_slot and sort == "number" and term is not sympy.oo:
        yield "doubled", lambda: 2 * term
        yield "halved", lambda: Rational(1, 2) * term
        yield "plus 1", lambda: term + 1
        yield "less 1", lambda: term - 1


def _clips(term, _scope, is_slot, **_):
    if (is_slot or term is sympy.oo) and sort_of(term) == "number" and not isinstance(term, sympy.Tuple):
        if not isinstance(term, terms.Probability):
            yield "capped", lambda: Min(term, CAP)
        yield "floored", lambda: Max(term, FLOOR)


class _Brief(StrPrinter):
    def _print_Function(self, term):
        return term.tex if isinstance(term, Named) else super()._print_Function(term)


@cache
def _brief(term):
    text = _Brief().doprint(term)
    return text if len(text) <= 60 else f"{text[:35]}…{text[-24:]}"
