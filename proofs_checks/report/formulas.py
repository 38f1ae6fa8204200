"""A statement laid out over lines, in the order in which one reads it, and set as MathML."""

from dataclasses import dataclass
from functools import cache
from html import unescape
from itertools import permutations
from xml.etree import ElementTree

import sympy
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from microchoice_theory.terms import Average, Exists, ForAll, Named, unfolded
from proofs_checks.report.tex import SIGNS, tex

SHORT_CHAIN = 60
"""A chain with no more characters of TeX than this keeps to one line."""


@dataclass(frozen=True)
class Block:
    """Either rows, each a word and a block, or one line of TeX, which may break between its pieces."""

    rows: tuple = ()
    pieces: tuple = ()
    steps: tuple = ()
    """The rest of a long chain. They follow the pieces, each under the one before."""


@cache
def mathml(text):
    """The library's own text of the element would leave a < in it unescaped."""
    element = convert_to_element(text)
    for part in element.iter():
        part.text = part.text and unescape(part.text)
    element.attrib = {"displaystyle": "true", "aria-label": text}
    return Markup(ElementTree.tostring(element, encoding="unicode"))


def block(term):
    if isinstance(term, sympy.Implies):
        return Block((*_parts("if", term.args[0]), *_parts("then", term.args[1])))
    if isinstance(term, sympy.Equivalent):
        return Block(_rows("", "iff", map(block, term.args)))
    if isinstance(term, sympy.Or):
        return Block(_rows("either", "or", map(block, term.args)))
    if isinstance(term, sympy.And | sympy.Tuple):
        return Block(_parts("", term))
    if isinstance(term, ForAll | Exists):
        body, variable, domain = term.args
        member = Block(pieces=(rf"{tex(variable)} \in {tex(domain)}:",))
        return Block(_rows("for all" if isinstance(term, ForAll) else "for some", "", [member, block(body)]))
    return _chain([term]) if term.is_Relational else Block(pieces=(tex(term),))


def where(statement):
    """What each abbreviation in it stands for."""
    meanings = (Block(pieces=(f"{name.tex} =", tex(name.args[0]))) for name in abbreviations(statement))
    return Block(_rows("where", "and", meanings))


def _rows(first, later, blocks):
    return tuple((later if place else first, each) for place, each in enumerate(blocks))


def _parts(word, term):
    """A row for each part of a conjunction, and one for each chain among them."""
    parts = term.args if isinstance(term, sympy.And | sympy.Tuple) else [term]
    groups = chains(parts) if isinstance(term, sympy.Tuple) else in_reading_order(chains(parts))
    return _rows(word, "and", (_chain(group) if len(group) > 1 else block(group[0]) for group in groups))


def _chain(lines):
    lines = upright(lines)
    start, steps = tex(lines[0].lhs), tuple(f"{SIGNS[line.rel_op]} {tex(line.rhs)}" for line in lines)
    if len(steps) == 1 or len("".join(steps)) <= SHORT_CHAIN:
        return Block(pieces=(start, *steps))
    return Block(pieces=(start,), steps=steps)


def abbreviations(statement):
    """The named terms in the order in which they are met, but each before those that its definition uses."""
    waiting = list(dict.fromkeys(p for p in sympy.preorder_traversal(statement) if isinstance(p, Named)))
    ordered, text = [], tex(statement)
    while waiting:
        ready = [name for name in waiting if not any(other.args[0].has(name) for other in waiting)]
        ordered.append(min(ready, key=lambda name: text.find(name.tex)))
        waiting.remove(ordered[-1])
        text += tex(ordered[-1].args[0])
    return ordered


def turned(lines):
    """The same chain, read from its other end."""
    return [line.reversed for line in reversed(lines)]


def upright(lines):
    """Python may turn P(…) ≤ δ into δ ≥ P(…). The probability is put back in front."""
    return (
        turned(lines)
        if lines[-1].rhs.has(Average) and not lines[0].lhs.has(Average) and _falls(lines)
        else lines
    )


def _falls(lines):
    return any(line.rel_op[0] == ">" for line in lines)


def chains(parts):
    """Group the parts so that in each group a relation starts where the one before it ends."""
    groups = [[part] for part in parts]
    while link := next(_links(groups), None):
        first, second, joined = link
        groups[groups.index(first)] = joined
        groups.remove(second)
    return groups


def _links(groups):
    """The pairs of groups that join. Those that join as they stand come first, then those with a ≥ to turn."""
    pairs = [(a, b) for a, b in permutations(groups, 2) if all(line.is_Relational for line in a + b)]
    yield from ((a, b, a + b) for a, b in pairs if _continues(a, b))
    for a, b in pairs:
        first, second = (turned(lines) if _falls(lines) else lines for lines in (a, b))
        if _continues(first, second):
            yield a, b, first + second


def _continues(first, second):
    """A chain runs one way. Two relations that only share a number, or a defined symbol, are not one."""
    joint, signs = first[-1].rhs, {line.rel_op[0] for line in first + second} - {"="}
    if joint.is_number or (isinstance(second[0], sympy.Eq) and joint.is_Symbol):
        return False
    return unfolded(joint) == unfolded(second[0].lhs) and signs in (set(), {"<"}, {">"})


def in_reading_order(groups):
    """sympy forgets the order of a conjunction. A part comes after those that define or conclude what it uses."""
    waiting, ordered = sorted(groups, key=_rank), []
    while waiting:
        ready = (b for b in waiting if not any(a is not b and _leads_to(a[0], b) for a in waiting))
        ordered.append(next(ready, waiting[0]))
        waiting.remove(ordered[-1])
    return ordered


def _rank(group):
    """Where nothing else decides, a probability comes first and an implication last."""
    return group[0].has(sympy.Implies), not group[0].has(Average)


def _leads_to(part, group):
    if isinstance(part, sympy.Eq | sympy.Implies):
        outcome = part.lhs if isinstance(part, sympy.Eq) else part.args[1]
        return any(outcome in sympy.preorder_traversal(line) for line in group)
    return False
