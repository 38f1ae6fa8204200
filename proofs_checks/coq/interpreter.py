"""The value of a term of Coq in a small world. Coq cannot compute with its real numbers, so this does, in floats.

A list or a pair is a tuple, a record is a tuple that starts with its constructor's name, and every function takes
one argument at a time. Only the standard library has meanings here: all else is read from what Coq prints.

A proposition is a number, which is above 0 if it is true. That of a < b is b − a, up to 1. So one can ask how
often a bound fails, and also by how much, which shows a small change in it that moves no probability.
"""

import math
from collections import Counter, defaultdict
from functools import partial, reduce

from proofs_checks.coq.gallina import call_of, is_type, shown

RANGES = {"nat": range(6), "R": (-0.5, 0.0, 0.07, 0.31, 0.5, 0.83, 1.0, 1.5)}
"""Where a quantifier inside a premise or an event ranges, unless the world says otherwise."""


def curried(function, count=None):
    count = function.__code__.co_argcount if count is None else count
    if count <= 1:
        return function if count else function()
    return lambda argument: curried(partial(function, argument), count - 1)


class Open:
    """A bound variable with no range. The first condition that it meets says which values are worth trying."""


class Candidates(Exception):
    pass


class Members(list):
    """In the place of x in ``exists k, x = f k``, it collects every f k."""


class Extensional:
    """A function that equals any other with the same values on ``domain``."""

    def __init__(self, function, domain):
        self.function, self.domain = function, domain

    def __call__(self, argument):
        return self.function(argument)


def _close(a, b):
    return math.isclose(a, b, rel_tol=1e-11, abs_tol=1e-15)


def _equal(a, b):
    if isinstance(a, Extensional):
        return all(a(x) == b(x) for x in a.domain)
    if isinstance(a, Members):
        a.append(b)
        return False
    if isinstance(b, Open):
        raise Candidates(b, [a])
    if isinstance(a, Open):
        raise Candidates(a, [b])
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(_equal, a, b))
    return _close(a, b) if isinstance(a, float) or isinstance(b, float) else a == b


def _member(pattern, items):
    for place, part in enumerate([pattern, *pattern] if isinstance(pattern, tuple) else [pattern]):
        if isinstance(part, Open):
            raise Candidates(part, [item[place - 1] if place else item for item in items])
    return any(_equal(pattern, item) for item in items)


def _below(a, b):
    if isinstance(a, Open) or isinstance(b, Open):
        return 1
    return 0 if _close(a, b) else max(min(b - a, 1), -1)


def _at_most(a, b):
    if isinstance(a, Open) or isinstance(b, Open):
        return _equal(a, b)
    return 1 if a <= b or _close(a, b) else max(b - a, -1)


def _ranging(body, values):
    if values is None:
        variable = Open()
        try:
            body(variable)
            values = ()
        except Candidates as found:
            if found.args[0] is not variable:
                raise
            values = found.args[1]
    return map(body, values)


def least_upper_bound(is_member):
    is_member(members := Members())
    return max(members)


def _decided(truth):
    return ("left" if truth else "right", None)


_TYPES_FIRST = {
    # The number of types that each takes before its other arguments.
    **dict.fromkeys(["eq", "In", "NoDup", "Permutation", "nil", "cons", "app", "length", "filter"], 1),
    **dict.fromkeys(["nth", "nth_error", "nodup", "in_dec", "Some", "None", "firstn", "skipn", "rev"], 1),
    **dict.fromkeys(["pair", "fst", "snd", "map", "flat_map", "fold_left", "fold_right", "option_map"], 2),
}
STANDARD = {
    **{"true": lambda: True, "false": lambda: False, "True": lambda: 1, "False": lambda: 0},
    **{"Rplus": lambda a, b: a + b, "Rminus": lambda a, b: a - b, "Rmult": lambda a, b: a * b},
    **{"Rdiv": lambda a, b: a / b if b else 0.0, "Rinv": lambda a: 1 / a if a else 0.0, "Ropp": lambda a: -a},
    **{"Rmin": lambda a, b: min(a, b), "Rmax": lambda a, b: max(a, b), "pow": lambda a, k: a**k},
    **{"sqrt": lambda a: math.sqrt(max(a, 0)), "ln": lambda a: math.log(a) if a > 0 else 0.0},
    **{"exp": lambda a: math.exp(a), "INR": lambda k: float(k), "fact": lambda k: math.factorial(k)},
    **{
        "Int_part": lambda a: round(a) if _close(a, round(a)) else math.floor(a),
        "Z.to_nat": lambda k: max(k, 0),
        "S": lambda k: k + 1,
        "Q2R": lambda a: float(a),
    },
    **{"Nat.add": lambda a, b: a + b, "Nat.sub": lambda a, b: max(a - b, 0), "Nat.mul": lambda a, b: a * b},
    **{"Nat.pred": lambda k: max(k - 1, 0), "Nat.eqb": lambda a, b: a == b, "Bool.eqb": lambda a, b: a == b},
    **{"negb": lambda a: not a, "Nat.eq_dec": lambda a, b: _decided(a == b)},
    "Rle_dec": lambda a, b: _decided(_at_most(a, b) > 0),
    "ClassicalDedekindReals.sig_not_dec": lambda truth: _decided(truth > 0),
    **{"Rlt": _below, "Rgt": lambda a, b: _below(b, a), "Rle": _at_most, "Rge": lambda a, b: _at_most(b, a)},
    **{
        "lt": lambda a, b: a < b,
        "le": lambda a, b: a <= b,
        "gt": lambda a, b: a > b,
        "ge": lambda a, b: a >= b,
    },
    **{"not": lambda a: 0 if a > 0 else (-a or 1), "iff": lambda a, b: (a > 0) == (b > 0)},
    **{"eq": _equal, "In": _member, "NoDup": lambda items: len(set(items)) == len(items)},
    "Permutation": lambda a, b: Counter(a) == Counter(b),
    "is_lub": lambda is_member, bound: _equal(least_upper_bound(is_member), bound),
    **{"nil": lambda: (), "cons": lambda a, rest: (a, *rest), "app": lambda a, b: a + b},
    **{"pair": lambda a, b: (a, b), "fst": lambda pair: pair[0], "snd": lambda pair: pair[1]},
    **{"length": lambda items: len(items), "seq": lambda first, k: tuple(range(first, first + k))},
    **{"map": lambda f, items: tuple(map(f, items)), "filter": lambda f, items: tuple(filter(f, items))},
    "flat_map": lambda f, items: tuple(each for item in items for each in f(item)),
    "fold_left": lambda f, items, first: reduce(lambda a, b: f(a)(b), items, first),
    "fold_right": lambda f, last, items: reduce(lambda b, a: f(a)(b), reversed(items), last),
    "firstn": lambda k, items: items[:k],
    "nth_error": lambda items, i: ("Some", items[i]) if i < len(items) else ("None",),
    "nodup": lambda _, items: tuple(item for i, item in enumerate(items) if item not in items[i + 1 :]),
    "in_dec": lambda _, item, items: _decided(item in items),
    **{"Some": lambda a: ("Some", a), "None": lambda: ("None",)},
    "option_map": lambda f, option: (option[0], *map(f, option[1:])),
}
CONDITIONS = {"Rlt", "Rgt", "Rle", "Rge", "lt", "le", "gt", "ge", "eq", "In", "Nat.eqb", "Bool.eqb"}
CLIPS = {"Rmin", "Rmax"}
_PATTERNS = {
    # When x has this constructor, and its fields.
    **{"O": ("{0} == 0", ""), "S": ("{0} > 0", "{0} - 1,"), "true": ("{0}", ""), "false": ("not {0}", "")},
    **{"nil": ("not {0}", ""), "cons": ("{0}", "{0}[0], {0}[1:]"), "pair": ("True", "*{0}")},
}


def _python(name):
    return f"v{name.encode().hex()}"


class Interpreter(dict):
    """Translates terms into Python. As a dictionary, it has the value of each name that is defined."""

    def __init__(self, library, instead=()):
        """``instead`` has meanings that take the place of some definitions."""
        super().__init__(instead)
        self.library, self.ranges, self._code, self._serial = library, {}, {}, 0
        self.outcomes = defaultdict(set)
        """For each condition, clip and ``match`` translated so far, the ways that it has gone."""
        self.ways = {}
        """How many it has."""

    def __missing__(self, name):
        if self.library.defines(name):
            self[name] = self.value(self.library.body(name), {}, owner=name)
        elif name in self.library.owners:
            inductive = self.library.inductive(self.library.owners[name])
            kind, count = inductive.constructors[name], inductive.parameters
            while kind[0] == "all":
                kind, count = kind[3], count + 1
            self[name] = curried(lambda *given: (name, *given[inductive.parameters :]), count)
        else:
            assert name in STANDARD, f"{name} has no meaning in a small world"
            types, meaning = _TYPES_FIRST.get(name, 0), STANDARD[name]
            self[name] = curried(lambda *given: meaning(*given[types:]), types + meaning.__code__.co_argcount)
        return self[name]

    def value(self, term, variables, owner=""):
        """``owner`` is the definition or the theorem in which the term stands."""
        if (term, owner) not in self._code:
            self._code[term, owner] = compile(self._text(term, owner), owner, "eval")
        helpers = {"defined": self, "standard": STANDARD, "some": self._some, "every": self._every}
        helpers |= {"went": self._went, "test": self._test, "clip": self._clip, "fix": _fixed_point}
        return eval(self._code[term, owner], helpers | {_python(k): v for k, v in variables.items()})

    def _some(self, name, kind, body):
        return max(_ranging(body, self.ranges.get(name, RANGES["nat"] if kind == "nat" else None)), default=0)

    def _every(self, name, kind, body):
        return min(_ranging(body, self.ranges.get(name, RANGES.get(kind))), default=1)

    def _went(self, key, way, result):
        self.outcomes[key].add(way)
        return result

    def _test(self, key, name, a, b):
        if isinstance(a, Open | Members) or isinstance(b, Open):  # The condition picks the value.
            self.outcomes[key] |= {True, False}
        truth = STANDARD[name](a, b)
        return self._went(key, truth > 0, truth)

    def _clip(self, key, name, a, b):
        if a != b:
            self.outcomes[key].add(a < b)
        return STANDARD[name](a, b)

    def _fresh(self):
        self._serial += 1
        return f"x{self._serial}"

    def _key(self, owner, text, ways=2):
        self.ways[f"{owner}: {text}"] = ways
        return repr(f"{owner}: {text}")

    def _text(self, term, owner):
        def text(part):
            return self._text(part, owner)

        match term:
            case _ if is_type(term):
                return "None"
            case ("num", value):
                return f"({value!r})"
            case ("var", name):
                return _python(name)
            case ("ref", name):
                return f"defined[{name!r}]"
            case ("fun", name, _, body):
                return f"(lambda {_python(name)}: {text(body)})"
            case ("let", name, value, body):
                return f"(lambda {_python(name)}: {text(body)})({text(value)})"
            case ("fix", name, body):
                return f"fix(lambda {_python(name)}: {text(body)})"
            case ("all", "_", premise, body):
                return f"({text(body)} if {text(premise)} > 0 else 1)"
            case ("all", name, kind, body):
                return f"every({name!r}, {shown(kind)!r}, lambda {_python(name)}: {text(body)})"
            case ("match", subject, branches):
                key, x = self._key(owner, f"match {shown(subject)}", len(branches)), self._fresh()
                cases = "".join(self._branch(key, x, *branch, owner) for branch in branches)
                return f"(lambda {x}: {cases}defined['a case that is missing'])({text(subject)})"
        return self._call(term, owner)

    def _branch(self, key, x, constructor, names, body, owner):
        test, fields = _PATTERNS.get(constructor, (f"{{0}}[0] == {constructor!r}", "*{0}[1:]"))
        if constructor in self.library.owners:
            kind, count = (
                self.library.inductive(self.library.owners[constructor]).constructors[constructor],
                0,
            )
            while kind[0] == "all":
                kind, count = kind[3], count + 1
            names = names[len(names) - count :]
        variables = ", ".join(self._fresh() if name == "_" else _python(name) for name in names)
        value = f"(lambda {variables}: {self._text(body, owner)})({fields.format(x)})"
        return f"went({key}, {constructor!r}, {value}) if {test.format(x)} else "

    def _call(self, term, owner):
        name, arguments = call_of(term)
        is_standard = not self.library.defines(name)
        if name == "ex" and arguments[0][0] == "fun":
            _, variable, kind, _ = arguments[0]
            return f"some({variable!r}, {shown(kind)!r}, {self._text(arguments[0], owner)})"
        if is_standard and name in ("and", "or", "Rmult") and len(arguments) == 2:
            (a, b), x = (self._text(each, owner) for each in arguments), self._fresh()
            return {
                "and": f"(min({x}, {b}) if ({x} := {a}) > 0 else 0)",
                "or": f"max({a}, {b})",
                "Rmult": f"(({x} := {a}) and {x} * {b})",  # What has no chance is not computed.
            }[name]
        if not (is_standard and name in STANDARD and len(arguments) == STANDARD[name].__code__.co_argcount):
            return self._text(term[1], owner) + "".join(f"({self._text(each, owner)})" for each in term[2])
        given = ", ".join(self._text(each, owner) for each in arguments)
        if name in CLIPS:
            return f"clip({self._key(owner, shown(term))}, {name!r}, {given})"
        if name not in CONDITIONS:
            return f"standard[{name!r}]({given})"
        call = f"test({self._key(owner, shown(term))}, {name!r}, {given})"
        is_a_sign = name in ("Rlt", "Rgt") and ("num", 0) in arguments  # It is no bound, and has no amount.
        return f"({call} > 0)" if is_a_sign else call


def _fixed_point(step):
    function = step(lambda argument: function(argument))
    return function
