"""The value of a term in a finite world.

A world gives a meaning to each leaf: a value to a symbol, a Python function or a table to a primitive, and a
`Law` to P or E. It may also map ``oo`` to the index after which every term of an infinite sum is 0.
The next few terms are checked. A world that wants only a partial sum says so with `Truncated`.

Arithmetic is in fractions until a root, a logarithm or an exponential calls for 50 digits. Such numbers count as
equal if they agree to 45. A vector is a tuple, and a set is a frozenset.
"""

import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, TypeAlias

import sympy
from sympy.core.function import AppliedUndef

from microchoice_theory import terms
from microchoice_theory.precision import MP, NOISE, real

Meanings: TypeAlias = Mapping[Any, Any]
_Compiled: TypeAlias = Callable[[dict[Any, Any]], Any]

_LARGEST_EXACT_POWER = 5000
_OMITTED_TERMS_CHECKED = 3


class Undefined(Exception):
    """A term has no value in this world: it divides by 0, say, or leaves the domain of a primitive."""


class Truncated(int):
    """As the meaning of ``oo``: the last index of a partial sum, whose later terms need not be 0."""


class Law:
    """Outcomes and their chances. An outcome gives the meanings of the leaves that are random.

    A law that depends on a bound variable is given as a function from the world to a `Law`.
    """

    def __init__(self, outcomes: Iterable[tuple[Fraction, Meanings]]) -> None:
        self.outcomes = [(Fraction(chance), dict(outcome)) for chance, outcome in outcomes if chance]
        chances = [chance for chance, _ in self.outcomes]
        if sum(chances) != 1 or min(chances) < 0:
            raise ValueError(f"a law's chances must be positive and sum to 1, not to {sum(chances)}")


def evaluate(term: sympy.Basic, world: Meanings) -> Any:
    """A statement's truth or a term's value. Raises `Undefined` if there is none."""
    if given := [key for key in world if isinstance(key, sympy.Basic) and key.args]:
        raise ValueError(f"a world gives meanings to leaves only, not to {given[0]}")
    return _compiled(term)(dict(world))


@lru_cache(maxsize=2**14)
def _compiled(term: sympy.Basic) -> _Compiled:
    if term.is_Symbol:
        return lambda world: _leaf(_meaning(term, world))
    if not term.args:
        constant = _constant(term)
        return lambda world: constant
    if isinstance(term, terms.Binder):
        return _bound(_BINDERS[term.func], *term.args)
    if isinstance(term, sympy.Sum | sympy.Product):
        return _indexed(term)
    if isinstance(term, sympy.Piecewise):
        cases = [(_compiled(case.expr), _compiled(case.cond)) for case in term.args]
        return lambda world: _defined(next, (value(world) for value, guard in cases if guard(world)))
    if isinstance(term, sympy.Derivative) and not term.has(AppliedUndef):
        return _compiled(term.doit())
    parts = [_compiled(argument) for argument in term.args]
    if isinstance(term, terms.Named):
        return parts[0]
    if isinstance(term, terms.Average):
        return lambda world: _average(term.func, world, *parts)
    if isinstance(term, AppliedUndef):
        return lambda world: _apply(term.func, world, [part(world) for part in parts])
    if term.func in _CONNECTIVES:
        return lambda world: _CONNECTIVES[term.func](world, parts)
    if term.func not in _OPERATIONS:
        raise NotImplementedError(f"no finite world can evaluate {term.func.__name__}")
    operation = _OPERATIONS[term.func]
    return lambda world: operation(*[part(world) for part in parts])


def _meaning(leaf: Any, world: dict[Any, Any]) -> Any:
    try:
        return world[leaf]
    except KeyError:
        raise NameError(f"this world gives no meaning to {leaf}") from None


def _leaf(value: Any) -> Any:
    """Any kind of exact number, floats among them, as an int or a Fraction."""
    if type(value) in (int, Fraction, bool, tuple, frozenset):
        return value
    if isinstance(value, float):
        return Fraction(value) if math.isfinite(value) else MP.mpf(value)
    if isinstance(value, numbers.Rational):
        return _whole(Fraction(int(value.numerator), int(value.denominator)))
    return frozenset(value) if isinstance(value, set) else value


def _constant(term: sympy.Basic) -> Any:
    if term in (sympy.true, sympy.false):
        return bool(term)
    if term.is_Rational:
        return _leaf(term)
    if not term.is_extended_real:
        raise Undefined(f"{term} is not a real number")
    return MP.mpf(term.evalf(MP.dps + 5))


def _whole(value: int | Fraction) -> int | Fraction:
    return value.numerator if value.denominator == 1 else value


def _apply(function: Any, world: dict[Any, Any], arguments: list[Any]) -> Any:
    meaning = _meaning(function, world)
    if isinstance(meaning, Mapping):
        return _leaf(_defined(meaning.__getitem__, arguments[0] if len(arguments) == 1 else tuple(arguments)))
    return _leaf(_defined(meaning, *arguments))


def _defined(function: Callable[..., Any], *arguments: Any) -> Any:
    """A partial function says by one of these errors that it has no value there."""
    try:
        return function(*arguments)
    except (LookupError, ValueError, ZeroDivisionError, StopIteration) as error:
        raise Undefined(f"an argument is out of range: {error!r}") from error


# Probability, sums and sets


def _average(name: Any, world: dict[Any, Any], value: _Compiled, condition: _Compiled | None = None) -> Any:
    law = _meaning(name, world)
    cases = [(p, world | outcome) for p, outcome in (law if isinstance(law, Law) else law(world)).outcomes]
    if condition:
        cases = [(p, case) for p, case in cases if condition(case)]
    total = _add(*[p if (found := value(case)) is True else _multiply(p, found) for p, case in cases])
    return _multiply(total, _power(sum(p for p, _ in cases), -1)) if condition else total


def _bound(
    combine: Callable[..., Any], body: sympy.Basic, variable: sympy.Symbol, domain: sympy.Basic
) -> _Compiled:
    value, members = _compiled(body), _compiled(domain)
    return lambda world: combine((member, value(world | {variable: member})) for member in members(world))


def _indexed(term: sympy.Sum | sympy.Product) -> _Compiled:
    *inner, (index, first, last) = term.limits
    value, start = _compiled(term.func(term.function, *inner) if inner else term.function), _compiled(first)
    combine = _add if isinstance(term, sympy.Sum) else _multiply

    def cut_off(world: dict[Any, Any]) -> Any:
        """The index that stands for ∞. The terms just after it must change nothing, where they have a value."""
        final = _meaning(sympy.oo, world)
        if not isinstance(final, Truncated):
            after, omitted = max(final + 1, _integer(start(world))), []
            for k in range(after, after + _OMITTED_TERMS_CHECKED):
                with suppress(Undefined):
                    omitted.append(value(world | {index: k}))
            if not all(_equal(each, combine()) for each in omitted):
                raise Undefined(f"the terms do not end at {index} = {final}")
        return int(final)

    end = cut_off if last == sympy.oo else _compiled(last)
    return lambda world: combine(*[value(world | {index: k}) for k in _span(start(world), end(world))])


def _span(first: Any, last: Any) -> range:
    return range(_integer(first), _integer(last) + 1)


def _integer(value: Any) -> int:
    if abs(_number(value)) == MP.inf or _compare(value, whole := _floor(value)):
        raise Undefined(f"{value} is not an integer")
    return int(whole)


def _extreme(sign: int, values: Iterable[Any]) -> Any:
    """The greatest value, or with ``sign`` −1 the least. That of none is infinite."""
    return reduce(lambda a, b: b if _compare(b, a) == sign else a, values, -sign * MP.inf)


_BINDERS: dict[type, Callable[..., Any]] = {
    terms.SumOver: lambda pairs: _add(*[value for _, value in pairs]),
    terms.MaxOver: lambda pairs: _extreme(1, (value for _, value in pairs)),
    terms.Sup: lambda pairs: _extreme(1, (value for _, value in pairs)),
    terms.MinOver: lambda pairs: _extreme(-1, (value for _, value in pairs)),
    terms.Exists: lambda pairs: any(value for _, value in pairs),
    terms.ForAll: lambda pairs: all(value for _, value in pairs),
    terms.Where: lambda pairs: frozenset(member for member, value in pairs if value),
    terms.Union: lambda pairs: frozenset().union(*(v if isinstance(v, frozenset) else {v} for _, v in pairs)),
}


# Truth


def _all(world: dict[Any, Any], parts: list[_Compiled], *, settled_by: bool = False) -> bool:
    """One false part settles a conjunction even if another has no value, so a premise can guard a term."""
    undefined = None
    for part in parts:
        try:
            if bool(part(world)) == settled_by:
                return settled_by
        except Undefined as error:
            undefined = error
    if undefined:
        raise undefined
    return not settled_by


_CONNECTIVES: dict[type, Callable[[dict[Any, Any], list[_Compiled]], bool]] = {
    sympy.And: _all,
    sympy.Or: lambda world, parts: _all(world, parts, settled_by=True),
    sympy.Not: lambda world, parts: not parts[0](world),
    sympy.Implies: lambda world, parts: not parts[0](world) or bool(parts[1](world)),
    sympy.Equivalent: lambda world, parts: len({bool(part(world)) for part in parts}) == 1,
}


# Arithmetic


def _is_exact(value: Any) -> bool:
    return type(value) in (int, Fraction, bool)


def _number(value: Any) -> Any:
    if not (_is_exact(value) or (isinstance(value, MP.mpf) and not MP.isnan(value))):
        raise Undefined(f"{value!r} is not a real number")
    return value if _is_exact(value) else +value


def _compare(a: Any, b: Any) -> int:
    """The sign of a − b."""
    if not (_is_exact(a) and _is_exact(b)):
        a, b = real(_number(a)), real(_number(b))
        if a == b or abs(a - b) <= NOISE * min(abs(a), abs(b)):
            return 0
    return int(a > b) - int(a < b)


def _equal(a: Any, b: Any) -> bool:
    return _compare(a, b) == 0 if isinstance(a, MP.mpf) or isinstance(b, MP.mpf) else bool(a == b)


def _add(*values: Any) -> Any:
    if all(map(_is_exact, values)):
        return _whole(sum(values))
    if all(isinstance(value, tuple) for value in values):
        return tuple(map(_add, *values))
    reals = [real(_number(value)) for value in values]
    total = _number(MP.fsum(reals))
    return 0 if abs(total) < NOISE * max(map(abs, reals)) else total


def _multiply(*values: Any) -> Any:
    if all(map(_is_exact, values)):
        return _whole(math.prod(values))
    if vectors := [value for value in values if isinstance(value, tuple)]:
        others = [value for value in values if value is not vectors[0]]
        return tuple(_multiply(entry, *map(_number, others)) for entry in vectors[0])
    return _number(MP.fprod(real(_number(value)) for value in values))


def _power(base: Any, exponent: Any) -> Any:
    if _number(base) == 0 and _number(exponent) < 0:
        raise Undefined("a division by 0")
    if (
        _is_exact(base)
        and _is_exact(exponent)
        and exponent % 1 == 0
        and abs(exponent) <= _LARGEST_EXACT_POWER
    ):
        return _whole(Fraction(base) ** int(exponent))
    return _number(MP.power(real(base), real(_number(exponent))))


def _log(value: Any) -> Any:
    return _number(MP.log(real(_number(value))))


def _floor(value: Any) -> Any:
    if _is_exact(value):
        return math.floor(value)
    if MP.isinf(_number(value)):
        return value
    nearest = int(MP.nint(value))
    return nearest if _compare(value, nearest) >= 0 else nearest - 1


def _binomial(top: Any, chosen: Any) -> int | Fraction:
    """As sympy has it, for any upper index."""
    if (k := _integer(chosen)) < 0:
        return 0
    if type(top) is int and top >= 0:
        return math.comb(top, k)
    return _multiply(*[_add(top, -i) for i in range(k)], Fraction(1, math.factorial(k)))  # type: ignore[no-any-return]


_OPERATIONS: dict[type, Any] = {
    sympy.Eq: _equal,
    sympy.Ne: lambda a, b: not _equal(a, b),
    sympy.Lt: lambda a, b: _compare(a, b) < 0,
    sympy.Le: lambda a, b: _compare(a, b) <= 0,
    sympy.Gt: lambda a, b: _compare(a, b) > 0,
    sympy.Ge: lambda a, b: _compare(a, b) >= 0,
    sympy.Add: _add,
    sympy.Mul: _multiply,
    sympy.Pow: _power,
    sympy.exp: lambda value: MP.exp(real(_number(value))),
    sympy.log: _log,
    sympy.Abs: lambda value: abs(_number(value)),
    sympy.floor: _floor,
    sympy.ceiling: lambda value: -_floor(-_number(value)),
    sympy.binomial: _binomial,
    sympy.factorial: lambda value: _defined(math.factorial, _integer(value)),
    sympy.Max: lambda *values: _extreme(1, values),
    sympy.Min: lambda *values: _extreme(-1, values),
    terms.Span: lambda first, last: frozenset(_span(first, last)),
    terms.Size: len,
}
