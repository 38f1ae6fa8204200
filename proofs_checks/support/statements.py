"""How a check gets a claim's statement, takes it apart, and evaluates it.

A statement of the wrong shape, or one with no value in a world, fails the check. Never keep a statement, or
anything computed from it, between calls: worlds may be cached, but a check reads its claim when it runs.
"""

from itertools import pairwise

import sympy

from microchoice_theory import claims
from microchoice_theory.terms import unfolded
from microchoice_theory.worlds.evaluator import Undefined, evaluate

READ = set()
"""The (id, field) of each formula handed out, for the report to see which checks read their claim."""


class NoValue(AssertionError):
    """A statement is neither true nor false in a world that it should cover."""


def stated(name):
    """The statement of the claim with this id, with its abbreviations written out."""
    return unfolded(as_written(name))


def as_written(name):
    """The same with its abbreviations kept, so that sympy does not rearrange it."""
    return _read(name, "statement")


def printed(name):
    """What the paper prints, for the erratum with this id."""
    return unfolded(_read(name, "printed"))


def _read(name, field):
    (claim,) = (claim for claim in claims.CLAIMS if claim.id == name)
    READ.add((name, field))
    return getattr(claim, field)


def value(term, world):
    """A statement's truth or a term's value, when ``world`` gives the meanings of the leaves."""
    try:
        return evaluate(term, world)
    except Undefined as error:
        raise NoValue(f"{error}, so this has no value: {term}") from error


def equation(statement):
    """The left and the right side of an equation."""
    assert isinstance(statement, sympy.Eq), f"not an equation: {statement}"
    return statement.args


def inequality(statement, *, strict=False):
    """The lesser and the greater side of an inequality."""
    kinds = (sympy.Lt, sympy.Gt) if strict else (sympy.Le, sympy.Ge)
    assert isinstance(statement, kinds), f"not an inequality with {'<' if strict else '≤'}: {statement}"
    return statement.lts, statement.gts


def implication(statement):
    """The premises and the conclusion of an implication."""
    assert isinstance(statement, sympy.Implies), f"not an implication: {statement}"
    return conjuncts(statement.args[0]), statement.args[1]


def conjuncts(statement):
    """The parts of a conjunction, in no particular order. Any other statement is its own one part."""
    return statement.args if isinstance(statement, sympy.And) else (statement,)


def only(parts):
    """The one part that a check is looking for."""
    parts = list(parts)
    assert len(parts) == 1, f"expected one such part, not {parts}"
    return parts[0]


def definition(statement, leaf):
    """What the statement, or one of its conjuncts, sets ``leaf`` equal to."""
    return only(part.rhs for part in conjuncts(statement) if isinstance(part, sympy.Eq) and part.lhs == leaf)


def chain(lines):
    """What relations a ≤ b, b = c, c ≤ d, … establish: a ≤ d. Each line must start where the last one ended."""
    sides = [equation(line) if isinstance(line, sympy.Eq) else inequality(line) for line in lines]
    for (_, end), (start, _) in pairwise(sides):
        assert end == start, f"the chain breaks between {end} and {start}"
    relation = sympy.Eq if all(isinstance(line, sympy.Eq) for line in lines) else sympy.Le
    return relation(sides[0][0], sides[-1][1], evaluate=False)
