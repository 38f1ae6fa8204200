"""What ties a theorem of Coq to its claim: small worlds in which the two say the same.

A world gives values to the theorem's variables, and meanings to the leaves of the claim's statement. There the
premises hold, and each side of the conclusion has one value in Coq's definitions and in sympy's.
"""

import math
import types
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import sympy
from sympy.core.function import AppliedUndef

from microchoice_theory import terms
from microchoice_theory.precision import MP
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.coq.gallina import call_of, shown
from proofs_checks.coq.interpreter import RANGES, Interpreter, curried, least_upper_bound
from proofs_checks.coq.outline import conclusions
from proofs_checks.coq.premises import SYMBOLS, unread
from proofs_checks.support.statements import as_written, conjuncts, value

TIES = []
TERMS_OF_A_SERIES = 40


@dataclass(frozen=True)
class World:
    coq: dict
    """A value for each variable of the theorem. One that is only said to exist is written ∃G."""
    claim: dict = field(default_factory=dict)
    """A meaning for each leaf, by its name, but those that `SYMBOLS` pairs with a variable. A law is a list of
    chances and outcomes."""
    ranges: dict = field(default_factory=dict)
    """Where each variable ranges that is bound inside a premise or an event."""
    programs: dict = field(default_factory=dict)
    """A meaning for each function of the ledger's checker, which only Coq can run."""


@dataclass(frozen=True)
class Tie:
    claim: str
    theorem: str
    worlds: Callable
    types: str = ""
    """The types over which the theorem ranges."""
    also: tuple = ()
    """Other conclusions that the claim needs. Each must stand in the theorem just so, and hold in two worlds."""
    premise: str = ""
    """If the theorem draws one conclusion under several premises, a word from the one that is meant."""
    of: str = ""
    """Another claim, if the theorem carries that one's statement over to this one's setting."""
    form: Callable = lambda statement: statement
    """The statement as the theorem arranges it."""
    by_how_much: bool = True
    """Whether the two events measure a failure on one scale."""


def tie(claim, theorem=None, **options):
    """Register a function that yields worlds."""

    def register(worlds):
        TIES.append(Tie(claim, theorem or claim, worlds, **options))
        return worlds

    return register


# The side of Coq


def _total(law):
    return law(lambda _: 1.0)


def _has_level(chance_of_failing):
    return all(chance_of_failing(delta) <= delta + 1e-12 for delta in RANGES["R"] if 0 < delta <= 1)


def _is_iid_pub(n, gap):
    def failing(p, delta):
        fails = (m for m in range(n + 1) if gap(m)(delta) < p - m / n - 1e-12)
        return sum(math.comb(n, m) * p**m * (1 - p) ** (n - m) for m in fails)

    return _has_level(lambda delta: max(failing(p / 50, delta) for p in range(51)))


def _is_wor_pub(n, n_test, gap):
    def failing(k, gaps):
        fails = (m for m in range(n + 1) if gaps[m] < (k - m) / n_test - m / n - 1e-12)
        return sum(math.comb(k, m) * math.comb(n + n_test - k, n - m) for m in fails) / math.comb(
            n + n_test, n
        )

    def worst(delta):
        gaps = [gap(m)(delta) for m in range(n + 1)]
        return max(failing(k, gaps) for k in range(n + n_test + 1))

    return _has_level(worst)


def _ever_fails(bounds, values, n):
    """The greatest chance, over some laws on these values, that one of a sample's ``bounds`` is below the mean."""
    least = {sample: min(bounds(sample)) for sample in product(values, repeat=n)}
    laws = (
        dict(zip(values, (k / 10 for k in tenths), strict=True))
        for tenths in product(range(11), repeat=len(values))
        if sum(tenths) == 10
    )
    return max(
        sum(math.prod(map(law.get, z)) for z in least if least[z] < sum(x * law[x] for x in law) - 1e-12)
        for law in laws
    )


def _is_loss_pub(n, bound):
    return _has_level(lambda delta: _ever_fails(lambda z: [bound(z)(delta)], (0.0, 0.4, 1.0), n))


def _is_anytime_pub(gap, horizon=5):
    def bounds(delta):
        return lambda z: [sum(z[:n]) / n + gap(n)(sum(z[:n]))(delta) for n in range(1, horizon + 1)]

    return _has_level(lambda delta: _ever_fails(bounds(delta), (0, 1), horizon))


_OF_PREMISES = {
    # These range over all functions or all samples. A world's law is a finite sum, so only its mass is in doubt.
    "IsLaw": curried(lambda _, law: math.isclose(_total(law), 1)),
    "IsPartialLaw": curried(lambda _, law: _total(law) <= 1 + 1e-12),
    "finitely_supported": curried(lambda _, law: True),
    "is_iid_pub": curried(_is_iid_pub),
    "is_wor_pub": curried(_is_wor_pub),
    "is_loss_pub": curried(_is_loss_pub),
    "is_anytime_pub": _is_anytime_pub,
}
_RELATIONS = {"Rle": "≤", "le": "≤", "Rlt": "<", "lt": "<", "eq": "=", "is_lub": "=", "infinite_sum": "="}


def in_coq(given):
    """A world's value, with each function in it made to take one argument at a time."""
    if isinstance(plain := getattr(given, "__wrapped__", given), types.FunctionType):
        count = plain.__code__.co_argcount - len(plain.__defaults__ or ())
        return curried(lambda *arguments: in_coq(given(*arguments)), count)
    return tuple(map(in_coq, given)) if isinstance(given, tuple) else given


class Reader:
    """Reads the statements of one library in any number of worlds."""

    def __init__(self, library):
        self.library = library
        self.exact = Interpreter(library, _OF_PREMISES)
        self.by_how_much = Interpreter(library, {"indicator": lambda truth: max(truth, 0)})
        """With this one, a probability becomes the mean amount by which its event holds."""
        self.used = {}
        """For each tie that has been confirmed, the conclusions that it holds to the claim."""

    def confirm(self, tie):
        if tie not in self.used:
            self.used[tie] = confirm(tie, self)

    def value(self, term, world, owner, *, by_how_much=False):
        interpreter = self.by_how_much if by_how_much else self.exact
        interpreter.ranges = {name: in_coq(tuple(values)) for name, values in world.ranges.items()}
        interpreter.update(world.programs)
        variables = {name.lstrip("∃"): in_coq(given) for name, given in world.coq.items()}
        return interpreter.value(term, variables, owner)

    def sides(self, term, world, owner, **how):
        name, arguments = call_of(term)
        if name == "iff":
            assert {call_of(part)[0] for part in arguments} == {"Rle"}, f"not two ≤: {shown(term)}"
            return sorted(side for part in arguments for side in self.sides(part, world, owner, **how))
        left, right = (self.value(side, world, owner, **how) for side in arguments)
        if name == "infinite_sum":
            return [sum(map(left, range(TERMS_OF_A_SERIES))), right]
        return [least_upper_bound(left) if name == "is_lub" else left, right]


# The side of sympy

_excess, _truth, _least, _greatest = (
    terms.primitive(name, "") for name in ("excess", "truth", "least", "most")
)
_AMOUNTS = {
    _excess: lambda a, b: min(max(MP.mpf(1) * b - a, 0), 1),
    _truth: int,
    _least: min,
    _greatest: max,
}


def _amount(event):
    """By how much an event holds, as the interpreter measures it."""
    if isinstance(event, sympy.Lt | sympy.Gt) and 0 not in event.args:
        return _excess(event.lts, event.gts)
    if isinstance(event, terms.Exists):
        return _excess(0, terms.MaxOver(_amount(event.args[0]), *event.args[1:]))
    if isinstance(event, sympy.And | sympy.Or):
        return (_least if isinstance(event, sympy.And) else _greatest)(*map(_amount, event.args))
    return _truth(event)


def _by_how_much(term):
    def rule(part):
        return (
            part.func(_amount(part.args[0]), *part.args[1:]) if isinstance(part, terms.Probability) else part
        )

    return terms.rewritten(term, rule)


_DECLARATIONS = {
    "positive": lambda x: x > 0,
    "nonnegative": lambda x: x >= 0,
    "integer": lambda x: x % 1 == 0,
}


@cache
def _declared(leaf):
    term = leaf if isinstance(leaf, sympy.Symbol) else leaf()
    return [what for what in _DECLARATIONS if getattr(term, f"is_{what}")]


def _admitted(leaf, given):
    """What a leaf is declared to be is an assumption of its claim, and a world must meet it."""
    for what in _declared(leaf) if isinstance(given, int | float) else ():
        assert _DECLARATIONS[what](given), f"{leaf} is declared {what}, and is {given}"
    return given


def _meaning(leaf, given, leaves):
    if isinstance(leaf, type) and issubclass(leaf, terms.Average):
        if callable(given):
            return lambda world: _meaning(leaf, given({str(key): world[key] for key in world}), leaves)
        total = sum(Fraction(chance) for chance, _ in given)
        assert math.isclose(total, 1), f"the chances sum to {float(total)}"
        return Law((Fraction(chance) / total, _meanings(outcome, leaves)) for chance, outcome in given)
    if isinstance(leaf, type):
        function = given if callable(given) else lambda key: given[key]
        return lambda *at: _admitted(
            leaf, function(*(float(x) if isinstance(x, MP.mpf | Fraction) else x for x in at))
        )
    return given if leaf is sympy.oo else _admitted(leaf, given)


def _meanings(named, leaves):
    return {
        leaves[name]: _meaning(leaves[name], given, leaves) for name, given in named.items() if name in leaves
    }


def meanings(statement, named):
    """The evaluator's world for a statement, from meanings that are given by name."""
    leaves = {part.func.__name__: part.func for part in statement.atoms(AppliedUndef, terms.Average)}
    leaves |= {symbol.name: symbol for symbol in statement.free_symbols} | {"oo": sympy.oo}
    return _AMOUNTS | _meanings(named, leaves)


def _sides(relation):
    if isinstance(relation, terms.Exists):
        return _sides(relation.args[0])
    if isinstance(relation, sympy.Equivalent):
        return "iff", [side for part in relation.args for side in _sides(part)[1]]
    assert isinstance(relation, sympy.Eq | sympy.Le | sympy.Ge | sympy.Lt | sympy.Gt), (
        f"no relation: {relation}"
    )
    if isinstance(relation, sympy.Eq):
        return "=", list(relation.args)
    return "<" if isinstance(relation, sympy.Lt | sympy.Gt) else "≤", [relation.lts, relation.gts]


# The two together


@dataclass(frozen=True)
class Expected:
    """What one relation of the claim comes to in each world."""

    sign: str
    sides: list
    amounts: list
    """The same, with each probability made a mean amount. None in a world outside the claim's premises."""


def expected(tie, worlds):
    statement = tie.form(as_written(tie.of or tie.claim))
    premise, conclusion = statement.args if isinstance(statement, sympy.Implies) else (sympy.true, statement)
    given = [{name: w.coq[key] for key in w.coq for name in SYMBOLS.get(key, ())} | w.claim for w in worlds]
    inside = [value(premise, meanings(premise, named)) for named in given]
    assert sum(inside) >= 2, "a tie needs two worlds that meet the claim's premises"
    for part in conjuncts(premise) if premise is not sympy.true else ():
        assert not all(value(part, meanings(part, named)) for named in given), f"no world is outside {part}"
    for relation in conjuncts(conclusion) if conclusion is not sympy.true else ():
        if relation.has(sympy.Limit):
            assert tie.also, f"no conclusion of {tie.theorem} is named for {relation}"
            continue
        sign, sides = _sides(terms.unfolded(relation))
        together = sympy.Tuple(*sides)
        found = [
            meanings(together, named) if meets else None for named, meets in zip(given, inside, strict=True)
        ]
        exact = [world and [float(value(side, world)) for side in sides] for world in found]
        amounts = exact
        if together.has(terms.Probability):
            place = next(place for place, side in enumerate(sides) if side.has(terms.Probability))
            assert sum(each[place] > 0 for each in exact if each) >= 2, "its event must happen in two worlds"
            softened = list(map(_by_how_much, sides))
            amounts = [world and [float(value(side, world)) for side in softened] for world in found]
        yield relation, Expected(sign, exact, amounts)


def confirm(tie, reader, worlds=None, relations=None):
    """Fail unless the theorem says what the claim says, under no premise that the claim lacks."""
    worlds = worlds or list(tie.worlds())
    assert not (same := _coincidences(worlds)), f"in every world of {tie.theorem}, {same}"
    offered, used = conclusions(reader.library, tie.theorem), []
    offered = [each for each in offered if tie.premise in " ".join(map(shown, each.premises))]
    for relation, values in expected(tie, worlds) if relations is None else relations:
        reasons = []
        for conclusion in offered:
            reason = (
                "It is taken." if conclusion in used else _difference(tie, reader, conclusion, worlds, values)
            )
            if not reason:
                used.append(conclusion)
                break
            reasons.append(f"{conclusion}\n    {reason}")
        else:
            raise AssertionError("\n  ".join([f"No conclusion of {tie.theorem} says {relation}.", *reasons]))
    for text in tie.also:
        found = [conclusion for conclusion in offered if str(conclusion) == text]
        assert found, f"{tie.theorem} does not conclude {text}, but {list(map(str, offered))}"
        used.append(found[0])
        for world in (worlds[0], worlds[-1]):
            reason = _unmet(tie, reader, found[0], world)
            assert not reason, reason
            assert reader.value(found[0].term, world, tie.theorem) > 0, f"in a world, it is false that {text}"
    variables = {name for conclusion in used for name in conclusion.variables}
    assert all(world.coq.keys() == variables for world in worlds), f"its variables are {sorted(variables)}"
    assert {name for conclusion in used for name in conclusion.types} == set(tie.types.split()), (
        "its types differ"
    )
    premises = {shown(premise) for conclusion in used for premise in conclusion.premises}
    lacking = unread(premises, [tie.claim, tie.of or tie.claim])
    assert not lacking, f"{tie.theorem} has premises that {tie.claim} lacks: {lacking}"
    return used


def _coincidences(worlds):
    """A count that never moves, or that moves with another, could be replaced by that one unnoticed."""
    counts = {
        name: [w.coq[name] for w in worlds] for name, given in worlds[0].coq.items() if type(given) is int
    }
    fixed = [f"{name} = {values[0]}" for name, values in counts.items() if len(set(values)) == 1]
    return fixed + [f"{a} = {b}" for a, b in combinations(counts, 2) if counts[a] == counts[b]]


def _unmet(tie, reader, conclusion, world):
    if missing := set(conclusion.variables) - world.coq.keys():
        return f"The world has no value for {sorted(missing)}."
    false = (premise for premise in conclusion.premises if not reader.value(premise, world, tie.theorem) > 0)
    return next((f"A world does not meet the premise {shown(premise)}." for premise in false), "")


def _difference(tie, reader, conclusion, worlds, values):
    name, _ = call_of(conclusion.term)
    if _RELATIONS.get(name, name) != values.sign:
        return f"Its sign is not {values.sign}."
    for place, (world, sides, amounts) in enumerate(
        zip(worlds, values.sides, values.amounts, strict=True), 1
    ):
        unmet = _unmet(tie, reader, conclusion, world)
        if not sides and not unmet:
            return f"World {place} meets its premises, and not the claim's."
        if sides and unmet:
            return unmet
        for by_how_much, wanted in ((False, sides), (True, amounts)) if sides else ():
            found = reader.sides(conclusion.term, world, tie.theorem, by_how_much=by_how_much)
            same = all(map(math.isclose, found, sorted(wanted) if name == "iff" else wanted))
            if not same and (tie.by_how_much or not by_how_much):
                what = "the mean amounts" if by_how_much else "the sides"
                return f"In world {place} {what} are {found} in Coq, and {wanted} in sympy."
    return ""
