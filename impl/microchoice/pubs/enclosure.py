"""A sympy expression, compiled once into a function that encloses its value."""

import enum
import functools
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import sympy
from flint import arb, ctx, fmpq

from microchoice.errors import InputError
from microchoice.numerics.tails import Series, ball_series, float_series
from microchoice.pubs import functions, terms
from microchoice.pubs.functions import INFINITY, NAN, ONE, ZERO, Value, is_finite

_HIGH_PRECISION = 2400  # Enough to tell 1 from 1 plus the square of the least float.
_ANY_NUMBER = arb(0, INFINITY)

_CONSTANTS: dict[Any, Callable[[], arb]] = {
    sympy.pi: arb.pi,
    sympy.E: arb.const_e,
    sympy.oo: arb.pos_inf,
    -sympy.oo: arb.neg_inf,
}
_FUNCTIONS: dict[type, Callable[..., Value]] = {
    sympy.Add: functions.add,
    sympy.Mul: functions.multiply,
    sympy.exp: functions.exp,
    sympy.Abs: abs,
    sympy.Min: functions.least,
    sympy.Max: functions.greatest,
    sympy.floor: functions.floor,
    sympy.ceiling: functions.ceiling,
    sympy.binomial: functions.choose,
    sympy.factorial: functions.factorial,
    sympy.gamma: functions.gamma,
    sympy.loggamma: functions.log_gamma,
    sympy.beta: functions.beta,
    sympy.erf: functions.erf,
    sympy.erfc: functions.erfc,
    sympy.erfinv: functions.erfinv,
    sympy.erfcinv: functions.erfcinv,
    terms.bernoulli_kl: functions.bernoulli_kl,
}
_TAILS: dict[type, Callable[..., Value]] = {
    terms.binomial_tail: functions.binomial_tail,
    terms.hypergeometric_tail: functions.hypergeometric_tail,
}
_RELATIONS = {  # Each with its opposite, since an undecided comparison of balls is False both ways.
    sympy.Lt: (operator.lt, operator.ge),
    sympy.Le: (operator.le, operator.gt),
    sympy.Gt: (operator.gt, operator.le),
    sympy.Ge: (operator.ge, operator.lt),
    sympy.Eq: (operator.eq, operator.ne),
    sympy.Ne: (operator.ne, operator.eq),
}


class _Point(NamedTuple):
    arguments: dict[str, fmpq]
    series: Series


_Compiled = Callable[[_Point], Value]


class Enclosure:
    """Encloses an expression in symbols that are never negative. ``owner`` names it in an error."""

    def __init__(self, expression: Any, owner: str) -> None:
        self._given = expression, owner
        try:
            self._compiled = _compile(expression)
        except _Unsupported as error:
            names = ", ".join(function.__name__ for function in [*_FUNCTIONS, *_TAILS][2:])
            raise InputError(
                f"{owner} has {error}, which cannot be enclosed: use arithmetic, powers, Piecewise, Sum, log, "
                f"{names}, or write a class with a gap method"
            ) from None

    def __reduce__(self) -> tuple[Any, ...]:
        return Enclosure, self._given

    def at(self, arguments: dict[str, fmpq], is_enough: Callable[[Value], bool]) -> Value:
        """The value, or NaN where there is none. Call it inside `precise`.

        If the ball is not narrow enough, it is computed with more digits, and last with the slow series.
        """
        value = _defined(self._compiled, _Point(arguments, float_series))
        if is_enough(value):
            return value
        with ctx.workprec(_HIGH_PRECISION):
            value = _defined(self._compiled, _Point(arguments, float_series))
            if is_finite(value) and not is_enough(value):
                return _defined(self._compiled, _Point(arguments, ball_series))
        return value


class _Unsupported(Exception):
    pass


def _defined(compiled: _Compiled, point: _Point) -> Value:
    try:
        return compiled(point)
    except ZeroDivisionError:
        return NAN


def _compile(node: Any) -> _Compiled:
    if node.is_Symbol:
        name = node.name
        return lambda point: point.arguments[name]
    if node.is_Rational or node.is_Float:
        number = fmpq(*map(int, sympy.Rational(node).as_numer_denom()))
        return lambda point: number
    if node in _CONSTANTS:
        constant = _CONSTANTS[node]
        return lambda point: constant()
    if node.is_Pow:
        return _power(*node.args)
    if node.func is sympy.log:
        return _log(*node.args)
    if node.func is sympy.Piecewise:
        branches = [(_compile(value), _condition(condition)) for value, condition in node.args]
        return functools.partial(_choose_branch, branches)
    if node.func is sympy.Sum:
        return _sum(node)
    if node.func not in _FUNCTIONS and node.func not in _TAILS:
        raise _Unsupported(node)
    parts = [_compile(part) for part in node.args]
    if tail := _TAILS.get(node.func):
        return lambda point: tail(point.series, *[part(point) for part in parts])
    function = _FUNCTIONS[node.func]
    return lambda point: function(*[part(point) for part in parts])


def _sum(node: Any) -> _Compiled:
    """The last variable is the outermost."""
    *inner, (variable, low, high) = node.limits
    term, ends = (
        _compile(sympy.Sum(node.function, *inner) if inner else node.function),
        (_compile(low), _compile(high)),
    )

    def total(point: _Point) -> Value:
        if (span := functions.span(*(end(point) for end in ends))) is None:
            return NAN
        points = (point._replace(arguments=point.arguments | {variable.name: fmpq(k)}) for k in span)
        return functions.add(ZERO, *map(term, points))

    return total


def _log(argument: Any, base: Any = None) -> _Compiled:
    if base is not None:
        return _compile(sympy.log(argument) / sympy.log(base))
    inner = _compile(argument)

    def log(point: _Point) -> Value:
        try:
            return functions.log(inner(point))
        except ZeroDivisionError:  # Only a factor of 0 makes anything of this: m·ln(n/m) is 0 at m = 0.
            return _ANY_NUMBER

    return log


def _power(base: Any, exponent: Any) -> _Compiled:
    base_at, exponent_at = _compile(base), _compile(exponent)
    if exponent == -1:
        return lambda point: ONE / _divisor(base_at(point))

    @functools.cache
    def is_never_negative() -> bool:
        signed = {symbol: sympy.Dummy(nonnegative=True) for symbol in base.free_symbols}
        factors = sympy.Mul.make_args(base.xreplace(signed))
        return all((factor.base if factor.is_Pow else factor).is_extended_nonnegative for factor in factors)

    def power(point: _Point) -> Value:
        raised_to = exponent_at(point)
        try:
            value = base_at(point)
        except ZeroDivisionError:
            if raised_to == ZERO:  # (n/m)^m is 1 at m = 0.
                return ONE
            raise
        # A ball around 0 may hide a negative number. Only the form, as in Max(0, x), can rule that out.
        if isinstance(value, arb) and value.is_finite() and value.contains(0) and is_never_negative():
            value = value.nonnegative_part()
        return functions.power(value, raised_to)

    return power


def _divisor(value: Value) -> Value:
    if value == ZERO:
        raise ZeroDivisionError
    return value


class _Truth(enum.Enum):
    YES = enum.auto()
    NO = enum.auto()
    UNDECIDED = enum.auto()
    UNDEFINED = enum.auto()


_Condition = Callable[[_Point], _Truth]
_CONNECTIVES = {  # The first of these that any part has is the truth of the whole.
    sympy.And: (_Truth.NO, _Truth.UNDEFINED, _Truth.UNDECIDED, _Truth.YES),
    sympy.Or: (_Truth.YES, _Truth.UNDEFINED, _Truth.UNDECIDED, _Truth.NO),
}


def _condition(node: Any) -> _Condition:
    if node in (sympy.true, sympy.false):
        return lambda point: _Truth.YES if node else _Truth.NO
    if node.func in (sympy.Not, sympy.ITE, sympy.Xor, sympy.Implies) and node != node.to_nnf():
        return _condition(node.to_nnf())
    if node.func in _CONNECTIVES:
        parts, order = [_condition(part) for part in node.args], _CONNECTIVES[node.func]
        return lambda point: min((part(point) for part in parts), key=order.index)
    if node.func not in _RELATIONS:
        raise _Unsupported(f"the condition {node}")
    sides, (holds, fails) = [_compile(side) for side in node.args], _RELATIONS[node.func]

    def compare(point: _Point) -> _Truth:
        left, right = (_defined(side, point) for side in sides)
        if holds(left, right):
            return _Truth.YES
        if fails(left, right):
            return _Truth.NO
        return _Truth.UNDECIDED if is_finite(left) and is_finite(right) else _Truth.UNDEFINED

    return compare


def _choose_branch(branches: list[tuple[_Compiled, _Condition]], point: _Point) -> Value:
    """Where balls cannot decide a condition, the result encloses the values on both of its sides."""
    for taken, (value, condition) in enumerate(branches, 1):
        match condition(point):
            case _Truth.YES:
                return value(point)
            case _Truth.UNDECIDED:
                rest = functools.partial(_choose_branch, branches[taken:])
                return functions.hull(_defined(value, point), _defined(rest, point))
            case _Truth.UNDEFINED:
                break
    return NAN
