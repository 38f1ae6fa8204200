"""Reads TeX back as a person would, with no help from the printer.

A formula is read as one number. Each letter has an arbitrary value, arithmetic is carried out, and every other sign
is an arbitrary function of its parts. So two formulas get one number only if they differ by algebra alone.
"""

import cmath
import math
import random
import re
from contextlib import suppress
from functools import cache

import sympy
from sympy.core.function import AppliedUndef

from microchoice_theory import terms

_TOKEN = re.compile(r"\\text\{[a-z ]+\}|\\[a-zA-Z]+|\\.|#\d|\S")
_UNORDERED = {"And", "Or", "Equivalent", "Equality", "Unequality", "Min", "Max"}
_TURNED = {"GreaterThan": "LessThan", "StrictGreaterThan": "StrictLessThan"}
_SIGNS = {"=": "Equality", r"\neq": "Unequality", r"\leq": "LessThan", "<": "StrictLessThan"}
_SIGNS |= {r"\geq": "GreaterThan", ">": "StrictGreaterThan"}
_CONNECTIVES = {
    r"\text{ and }": "And",
    r"\text{ or }": "Or",
    r"\Rightarrow": "Implies",
    r"\Leftrightarrow": "Equivalent",
}
_OVER_A_SET = {r"\sum": "SumOver", r"\prod": "Product", r"\bigcup": "Union", r"\sup": "Sup"}
_OVER_A_SET |= {r"\max": "MaxOver", r"\min": "MinOver"}
_OF_SETS = {terms.Span: r"\{#1, \ldots, #2\}", terms.Size: "|#1|"}
_NOTATION = {
    **{r"\mathbf{P}_{\mathrm{IID}}": "P_IID", r"\mathbf{P}_{\mathbf{z}}": "P_z"},
    **{r"\mathbf{P}": "P", r"\mathbf{E}": "Mean"},
}


class Unreadable(AssertionError):
    pass


def sign(name, *parts):
    """The value of a sign that is not arithmetic, or with no parts, of a letter."""
    if name in _TURNED:
        return sign(_TURNED[name], *parts[::-1])
    if name == "And":  # So that it makes no difference how a conjunction is grouped.
        return sum(parts)
    rng, total = random.Random(name), 0
    for place, part in enumerate(parts):
        if not place or name not in _UNORDERED:
            weight, phase = rng.uniform(0.5, 1.5), rng.uniform(0, 6)
        total += math.sin(weight * math.asinh(part.real + abs(part.imag)) + phase)
    return 1.5 + math.sin(total + rng.uniform(0, 6)) / 2


def number(term):
    """The number for a term of sympy."""
    if isinstance(term, terms.Named):
        return number(term.args[0])
    if term.is_Symbol or term is sympy.oo:
        return sign(str(term))
    if term.is_Atom:
        return float(term)
    if isinstance(term, sympy.Sum | sympy.Product):
        total = number(term.function)
        for index, *ends in term.limits:
            name = "Product" if isinstance(term, sympy.Product) else "SumOver"
            total = sign(name, total, number(index), sign("Span", *map(number, ends)))
        return total
    if isinstance(term, sympy.Derivative):
        return sign("Derivative", number(term.expr), *map(number, term.variables))
    if isinstance(term, sympy.Limit):
        side = str(term.args[3]) * term.args[2].is_finite
        return sign(f"Limit{side}", *map(number, term.args[:3]))
    name, parts = type(term).__name__, [number(part) for part in term.args]
    arithmetic = {"Add": lambda: sum(parts), "Mul": lambda: math.prod(parts), "Tuple": lambda: sum(parts)}
    arithmetic |= {
        "Pow": lambda: _power(*parts),
        "log": lambda: _log(*parts),
        "exp": lambda: cmath.exp(*parts),
    }
    return arithmetic[name]() if name in arithmetic else sign(name, *parts)


def _power(base, exponent):
    return cmath.exp(exponent * _log(base)) if base else 0


def _log(value):
    return cmath.log(complex(value.real, abs(value.imag) if value.real < 0 else value.imag))


def _tokens(text):
    return tuple(token for token in _TOKEN.findall(text) if token not in (r"\left", r"\right", "\\ "))


def letters(statement):
    """How each symbol, primitive and abbreviation of a statement is written, with its value from its arguments."""
    found = {(text, kind.__name__): None for kind, text in _OF_SETS.items() if statement.has(kind)}
    for part in sympy.preorder_traversal(statement):
        if isinstance(part, terms.Named):
            found[part.tex, part.tex] = number(part)
        elif isinstance(part, AppliedUndef):
            found[part.tex, type(part).__name__] = None
        elif part.is_Symbol and part.name not in "+-":
            found[terms.TEX.get(part) or sympy.latex(part), part.name] = None
    return [(_tokens(text), name, value) for (text, name), value in found.items()]


def read(text, known):
    """The number for a line of TeX. ``known`` is what `letters` gives."""
    reader = _Reader(_tokens(text), known)
    value = reader.formula()
    reader.expect("")
    return value


def read_block(block, known):
    """The number for a formula that is laid out over rows."""
    if not block.rows:
        return read(" ".join((*block.pieces, *block.steps)), known)
    words = [word for word, _ in block.rows]
    if words[0] in ("for all", "for some"):
        (_, member), (_, body) = block.rows
        reader = _Reader(_tokens(member.pieces[0]), known)
        return sign(
            "ForAll" if words[0] == "for all" else "Exists", read_block(body, known), *reader.member()
        )
    parts = [read_block(each, known) for _, each in block.rows]
    if words[0] == "if":
        then = words.index("then")
        assert {*words[1:then], *words[then + 1 :]} <= {"and"}, words
        return sign("Implies", sum(parts[:then]), sum(parts[then:]))
    (joint,) = set(words[1:]) or {"and"}
    return sign({"and": "And", "or": "Or", "iff": "Equivalent"}[joint], *parts)


class _Reader:
    def __init__(self, tokens, known):
        self.tokens, self.known, self.at = (*tokens, ""), known, 0
        self._longest = cache(self._longest_atom)

    def skips(self, *tokens):
        if found := self.tokens[self.at : self.at + len(tokens)] == tokens:
            self.at += len(tokens)
        return found

    def expect(self, *tokens):
        if not self.skips(*tokens):
            raise Unreadable(f"expected {' '.join(tokens)!r} before {' '.join(self.tokens[self.at :])!r}")

    def one_of(self, table):
        return next((table[token] for token in table if self.skips(token)), None)

    def within(self, left="{", right="}"):
        self.expect(left)
        value = self.formula()
        self.expect(right)
        return value

    def formula(self):
        parts, joints = [self.clause()], set()
        while joint := self.one_of(_CONNECTIVES):
            joints.add(joint)
            parts.append(self.clause())
        if len(joints) > 1:
            raise Unreadable("two connectives with no brackets")
        return sign(*joints, *parts) if joints else parts[0]

    def member(self):
        variable = self.atom()
        self.expect(r"\in")
        return variable, self.sum()

    def clause(self):
        if name := self.one_of({r"\exists": "Exists", r"\forall": "ForAll"}):
            _, member, _ = self.expect(r"\,"), self.member(), self.expect(":")
            return sign(name, self.formula(), *member)
        if self.skips(r"\text{not }"):
            return sign("Not", self.within("[", "]"))
        left, relations = self.sum(), []
        while name := self.one_of(_SIGNS):
            relations.append(sign(name, left, left := self.sum()))
        return sum(relations) if relations else left

    def sum(self):
        total = -self.product() if self.skips("-") else self.product()
        while direction := self.one_of({"+": 1, "-": -1}):
            total += direction * self.product()
        return total

    def product(self):
        total = self.power()
        while self.skips(r"\,"):
            self.skips(r"\cdot")
            total *= self.power()
        return total / self.power() if self.skips("/") else total

    def power(self):
        base = self.atom()
        return _power(base, self.within()) if self.skips("^") else base

    def atom(self):
        if not (found := self._longest(self.at)):
            raise Unreadable(f"cannot read {' '.join(self.tokens[self.at :])!r}")
        self.at, value = found
        return value

    def _longest_atom(self, start):
        found = []
        for letter in [*self.known, None]:
            self.at = start
            with suppress(Unreadable):
                value = self._letter(*letter) if letter else self._standard()
                found.append((self.at, value))
        self.at = start
        return max(found, key=lambda each: each[0], default=None)

    def _letter(self, template, name, value):
        arguments = {}
        for token in template:
            if token[0] == "#":
                arguments[token] = self.within()
            else:
                self.expect(token)
        return sign(name, *map(arguments.get, sorted(arguments))) if value is None else value

    def _arguments(self, between):
        self.expect("(")
        parts = [self.formula()]
        while self.skips(between):
            parts.append(self.formula())
        self.expect(")")
        return parts

    def _standard(self):
        if digits := re.match(r"\d+", "".join(self.tokens[self.at :])):
            self.at += len(digits[0])
            return float(digits[0])
        for text, name in _NOTATION.items():
            if self.skips(*_tokens(text)):
                return sign(name, *self._arguments(r"\mid"))
        if self.tokens[self.at : self.at + 2] in ((r"\min", "("), (r"\max", "(")):
            return sign(self.one_of({r"\min": "Min", r"\max": "Max"}), *self._arguments(","))
        if name := self.one_of(_OVER_A_SET):
            return self._operator(name)
        for left, right in ("()", "{}", "[]"):
            if self.tokens[self.at] == left:
                return self.within(left, right)
        readings = {
            r"\infty": lambda: sign("oo"),
            r"\dfrac": lambda: self.within() / self.within(),
            r"\binom": lambda: sign("binomial", self.within(), self.within()),
            r"\sqrt": lambda: _power(self.within(), 0.5),
            r"\log": lambda: (self.skips(r"\,"), _log(self.atom()))[1],
            r"\exp": lambda: cmath.exp(self.atom()),
            "e": lambda: math.e,
            r"\lfloor": lambda: (sign("floor", self.sum()), self.expect(r"\rfloor"))[0],
            r"\lceil": lambda: (sign("ceiling", self.sum()), self.expect(r"\rceil"))[0],
            **{r"\{": self._set, r"\lim": self._limit, r"\frac": self._derivative},
        }
        if reading := self.one_of(readings):
            return reading()
        raise Unreadable

    def _set(self):
        member, _, body, _ = self.member(), self.expect(":"), self.formula(), self.expect(r"\}")
        return sign("Where", body, *member)

    def _operator(self, name):
        """It reaches to the end of the product in which it stands."""
        if self.skips(r"\,", r"\{"):
            start, variable = self.at, self.atom()
            self.at = start
            return sign(name, variable, variable, self._set())
        self.expect("_", "{")
        variable = self.atom()
        if self.skips("="):
            first, _ = self.sum(), self.expect("}", "^")
            domain = sign("Span", first, self.within())
        else:
            _, domain = self.expect(r"\in"), self.sum()
            domain = sign("Where", self.formula(), variable, domain) if self.skips(":") else domain
            self.expect("}")
        self.expect(r"\,")
        return sign(name, self.product(), variable, domain)

    def _limit(self):
        _, variable, _, end = self.expect("_", "{"), self.atom(), self.expect(r"\to"), self.atom()
        side = self.one_of({"+": "+", "-": "-"}) if self.skips("^") else ""
        self.expect("}")
        return sign(f"Limit{side}", self.product(), variable, end)

    def _derivative(self):
        mark = r"\partial" if self.tokens[self.at + 1] == r"\partial" else "d"
        _, variable, _ = self.expect("{", mark, "}", "{", mark), self.atom(), self.expect("}")
        return sign("Derivative", self.product(), variable)
