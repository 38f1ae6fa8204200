"""The definitions of statements/ as Coq prints them with every notation and implicit argument spelled out.

A term is a tuple whose first member says what it is:

    ("var", name)   ("ref", name)   ("num", value)   ("type", name)   ("app", head, arguments)
    ("fun", name, type, body)   ("all", name, type, body)   ("let", name, value, body)   ("fix", name, body)
    ("match", subject, branches), where a branch is (constructor, names, body)

A "ref" is defined in statements/ or in the standard library. "all" with the name _ is an implication.
"""

import re
from dataclasses import dataclass
from functools import cache

from proofs_checks.coq.statements import module, texts

SORTS = {"Type", "Set", "Prop"}
STANDARD_TYPES = {
    "nat",
    "R",
    "QArith_base.Q",
    "bool",
    "list",
    "prod",
    "option",
    "unit",
    "BinNums.Z",
    "Z",
    "sumbool",
    *SORTS,
}
_TOKEN = re.compile(r":=|=>|[(){},:|]|[^\s(){},:|@]+")
_ENDS_A_TERM = {")", "}", ",", ":", ":=", "=>", "|", "in", "with", "end", "return", "as", ""}
_NUMERALS = {"O": 0, "Z0": 0, "xH": 1}
_ON_NUMERALS = {
    **{"S": lambda k: k + 1, "xO": lambda k: 2 * k, "xI": lambda k: 2 * k + 1},
    **{"Zpos": int, "Zneg": lambda k: -k, "IZR": float},
}
INFIX = {
    **{"and": "/\\", "or": "\\/", "iff": "<->", "eq": "=", "cons": "::", "app": "++", "pow": "^"},
    **{"Rle": "<=", "le": "<=", "Rlt": "<", "lt": "<", "Rge": ">=", "ge": ">=", "Rgt": ">", "gt": ">"},
    **{
        "Rplus": "+",
        "Rminus": "-",
        "Rmult": "*",
        "Rdiv": "/",
        "Nat.add": "+",
        "Nat.sub": "-",
        "Nat.mul": "*",
    },
}
BUILT_IN = {"ex", "infinite_sum", *STANDARD_TYPES, *INFIX, *_NUMERALS, *_ON_NUMERALS}
"""The names that are taken for the standard library's."""


def printed_text(coq):
    """The ledger's checker is a program that Coq itself runs, and is left out."""
    modules = " ".join(
        module(file) for file in texts("statements", coq.folder) if "Ledger_Checker" not in file
    )
    opening = f"Require Import {modules}.\nSet Printing All. Set Printing Depth 100000. Set Printing Width 100000.\n"
    listed = coq.answer(f"{opening}Search _ inside {modules}.", "listing the definitions")
    names = re.findall(r"^(\S+):", listed, re.MULTILINE)
    assert not [name for name in names if "." in name], "two definitions in statements/ have one name"
    return coq.answer(opening + "".join(f"Print {name}.\n" for name in names), "printing them")


@dataclass(frozen=True)
class Inductive:
    parameters: int
    constructors: dict
    """The type of each."""


class Library:
    """What ``Print`` gives for each name. A definition is parsed when it is first asked for."""

    def __init__(self, printed):
        found = re.findall(r"^(\S+) = (.*?)\n +: (.*?)$", printed, re.MULTILINE | re.DOTALL)
        self._bodies = {name: body for name, body, _ in found}
        self.sorts = {name: kind.split()[-1] for name, _, kind in found}
        self.statements = [name for name, _, kind in found if kind == "Prop"]
        found = re.findall(
            r"^(?:Variant|Inductive) (\S+) (.*?) :=\s+(.*?)\.$", printed, re.MULTILINE | re.DOTALL
        )
        self._inductives = {name: (header, body) for name, header, body in found}
        self.sorts |= {name: header.split()[-1] for name, header, _ in found}
        self.owners = {c: name for name, _, body in found for c in re.findall(r"(?:^|\| )(\S+) :", body)}
        self._types = STANDARD_TYPES | {name for name, sort in self.sorts.items() if sort in ("Type", "Set")}
        self.body, self.inductive = cache(self._body), cache(self._inductive)

    def defines(self, name):
        return name in self._bodies

    def is_inductive(self, name):
        return name in self._inductives

    def _body(self, name):
        parser = _Parser(self._bodies[name], self._types)
        term = parser.term({})
        parser.take("")
        return term

    def _inductive(self, name):
        header, body = self._inductives[name]
        parameters, scope = _Parser(header, self._types).binders({})
        parser, constructors = _Parser(f"| {body}", self._types), {}
        while parser.skips("|"):
            constructor, _ = parser.take(), parser.take(":")
            constructors[constructor] = parser.term(scope)
        return Inductive(len(parameters), constructors)

    def terms_of(self, name):
        return (
            list(self.inductive(name).constructors.values()) if self.is_inductive(name) else [self.body(name)]
        )

    def under(self, *terms):
        """The names in statements/ that these terms use, directly or not."""
        found, waiting = {}, list(terms)
        while waiting:
            for part in subterms(waiting.pop()):
                name = self.owners.get(part[1], part[1]) if part[0] in ("ref", "type") else None
                if name in self.sorts and name not in found:
                    found[name] = None
                    waiting += self.terms_of(name)
        return list(found)


class _Parser:
    """A scope says of each bound name whether it stands for a type."""

    def __init__(self, text, types):
        text, folded = re.sub(r"\(S O\)", "1", text), True
        while folded:  # Otherwise the numeral 1000 is a thousand brackets deep.
            text, folded = re.subn(r"\(S (\d+)\)", lambda found: str(int(found[1]) + 1), text)
        self.tokens, self.types = ["", *reversed(_TOKEN.findall(text))], types

    def take(self, expected=None):
        token = self.tokens.pop()
        assert expected in (None, token), f"Coq printed {token!r} where {expected!r} was expected"
        return token

    def skips(self, token):
        return self.tokens[-1] == token and bool(self.tokens.pop())

    def binders(self, scope):
        found, bracketed = [], self.tokens[-1] == "("
        while self.skips("(") or (not bracketed and not found and self.tokens[-1] != ":"):
            names = list(iter(self.take, ":"))
            kind = self.term(scope)
            found += [(name, kind) for name in names]
            scope = scope | dict.fromkeys(names, kind in (("type", "Type"), ("type", "Set")))
            if bracketed:
                self.take(")")
        return found, scope

    def term(self, scope):
        for word, tag, sign in (("forall", "all", ","), ("fun", "fun", "=>")):
            if self.skips(word):
                binders, inner = self.binders(scope)
                self.take(sign)
                return _bound(tag, binders, self.term(inner))
        if self.skips("let"):
            name, _, _, _ = self.take(), self.take(":"), self.term(scope), self.take(":=")
            value, _ = self.term(scope), self.take("in")
            return ("let", name, value, self.term(scope | {name: False}))
        if self.skips("fix"):
            name = self.take()
            binders, inner = self.binders(scope | {name: False})
            if self.skips("{"):
                self.take("struct"), self.take(), self.take("}")
            self.take(":"), self.term(inner), self.take(":=")
            return ("fix", name, _bound("fun", binders, self.term(inner)))
        head, arguments = self._atom(scope), []
        while self.tokens[-1] not in _ENDS_A_TERM:
            arguments.append(self._atom(scope))
        if head[0] == "ref" and head[1] in _ON_NUMERALS and [each[0] for each in arguments] == ["num"]:
            return ("num", _ON_NUMERALS[head[1]](arguments[0][1]))
        return applied(head, arguments)

    def _atom(self, scope):
        token = self.take()
        if token == "(":
            term = self.term(scope)
            if self.skips(":"):
                self.term(scope)
            self.take(")")
            return term
        if token == "match":
            return self._match(scope)
        if token in scope:
            return ("type" if scope[token] else "var", token)
        if token.isdigit() or token in _NUMERALS:
            return ("num", int(_NUMERALS.get(token, token)))
        return ("type" if token in self.types else "ref", re.sub(r"^(Init|RinvImpl)\.", "", token))

    def _match(self, scope):
        subject, branches = self.term(scope), []
        while self.take() != "return":
            pass
        self.term(scope), self.take("with")
        while self.skips("|"):
            constructor, *names = iter(self.take, "=>")
            branches.append((constructor, tuple(names), self.term(scope | dict.fromkeys(names, False))))
        self.take("end")
        return ("match", subject, tuple(branches))


def _bound(tag, binders, body):
    for name, kind in reversed(binders):
        body = (tag, name, kind, body)
    return body


def applied(head, arguments):
    if head[0] == "app":
        return ("app", head[1], (*head[2], *arguments))
    return ("app", head, tuple(arguments)) if arguments else head


def is_type(term):
    return term[0] == "type" or (term[0] in ("app", "all") and is_type(term[1 if term[0] == "app" else 3]))


def call_of(term):
    """The name that a term applies, if it has one, and its arguments that are not types."""
    head, arguments = term[1:] if term[0] == "app" else (term, ())
    return head[1] if head[0] == "ref" else None, [each for each in arguments if not is_type(each)]


def with_parts(term, change):
    """The term with ``change(part, names)`` for each part. The names are those bound round that part."""
    match term:
        case ("app", head, arguments):
            return applied(change(head, ()), [change(each, ()) for each in arguments])
        case ("fun" | "all" | "let" as tag, name, first, body):
            return (tag, name, change(first, ()), change(body, (name,)))
        case ("fix", name, body):
            return ("fix", name, change(body, (name,)))
        case ("match", subject, branches):
            return ("match", change(subject, ()), tuple((c, v, change(body, v)) for c, v, body in branches))
    return term


def parts_of(term):
    found = []
    with_parts(term, lambda part, names: found.append((part, names)) or part)
    return found


def subterms(term):
    yield term
    for part, _ in parts_of(term):
        yield from subterms(part)


def free_in(term):
    if term[0] == "var":
        return {term[1]}
    return {name for part, bound in parts_of(term) for name in free_in(part) - set(bound)}


def substituted(term, name, value):
    """A binder that would capture a variable of ``value`` gets a prime."""
    if term[0] in ("var", "type"):
        return value if term[1] == name else term
    for clash in {each for _, bound in parts_of(term) for each in bound} & free_in(value) - {name}:
        if name in free_in(term):
            term = _renamed(term, clash, f"{clash}′")
    return with_parts(term, lambda part, bound: part if name in bound else substituted(part, name, value))


def _renamed(term, old, new):
    term = with_parts(
        term, lambda part, bound: substituted(part, old, ("var", new)) if old in bound else part
    )
    if term[0] == "match":
        return (*term[:2], tuple((c, tuple(new if v == old else v for v in vs), b) for c, vs, b in term[2]))
    return (term[0], new, *term[2:])


def reduced(term):
    """With a ``let`` or an applied ``fun`` at its head written out."""
    match term:
        case ("let", name, value, body):
            return reduced(substituted(body, name, value))
        case ("app", ("fun", name, _, body), (first, *rest)):
            return reduced(applied(substituted(body, name, first), rest))
        case ("app", ("let", *_) as head, arguments):
            return reduced(applied(reduced(head), arguments))
    return term


def shown(term, *, inner=False):
    """Much as one would write it, with no types."""
    name, arguments = call_of(term)
    match term:
        case ("num", value):
            return str(int(value))
        case ("var" | "ref" | "type", text):
            return text
        case ("app", *_) if name == "ex" and arguments[0][0] == "fun":
            text = f"exists {arguments[0][1]}, {shown(arguments[0][3])}"
        case ("app", *_) if name in INFIX and len(arguments) == 2:
            loose = name in ("and", "or", "iff")
            sides = (shown(each, inner=_is_open(each, among_truths=loose)) for each in arguments)
            text = f" {INFIX[name]} ".join(sides)
        case ("app", head, given):
            words = [shown(each, inner=True) for each in (head, *(given if is_type(head) else arguments))]
            text, inner = " ".join(words), inner and len(words) > 1
        case ("all", "_", premise, body):
            text = f"{shown(premise, inner=premise[0] == 'all')} -> {shown(body)}"
        case ("all", variable, _, body):
            text = f"forall {variable}, {shown(body)}"
        case ("fun", _, ("type", "Type"), body):
            return shown(body, inner=inner)
        case ("fun", variable, _, body) | ("fix", variable, body):
            text = f"{term[0]} {variable} => {shown(body)}".replace(" => fun ", " ", body[0] == "fun")
        case ("let", variable, value, body):
            text = f"let {variable} := {shown(value)} in {shown(body)}"
        case ("match", subject, branches):
            cases = " | ".join(f"{' '.join((c, *names))} => {shown(body)}" for c, names, body in branches)
            return f"match {shown(subject)} with {cases} end"
    return f"({text})" if inner else text


def _is_open(term, *, among_truths):
    """Whether it needs brackets beside an infix sign."""
    name, _ = call_of(term)
    return term[0] != "app" or name in (("and", "or", "iff", "ex") if among_truths else INFIX)
