"""The value of a user's formula or tail at one point, between two limits.

Arithmetic is in fractions for as long as it can be, and then in mpmath's intervals. A term has no value if a part of it
has none, but a `Piecewise` reads only as far as the branch that it takes, 0·ln 0 and 0·ln(x/0) are 0, and (x/0)⁰ is 1.
Any other arithmetic on an infinity is left unsure.
"""

import contextlib
import functools
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

import mpmath
import sympy

from microchoice_theory.precision import DIGITS, MP, NOISE, Real, real
from microchoice_theory.worlds.evaluator import Undefined
from microchoice_theory.worlds.tails import Binomial, Hypergeometric, Law, log_tail

_IV = mpmath.ctx_iv.MPIntervalContext()
_IV.dps = DIGITS

_LARGEST_EXACT_POWER = 64
_LARGEST_EXPONENT = 10**200
_TYPED_DIGITS = 12
_LONGEST_SUM = 1000
_LEAST_RATE = Fraction(1, 2**2000)

Value: TypeAlias = Fraction | Any  # Any is an interval.
Point: TypeAlias = Mapping[str, int | float | Fraction]

_COUNTS = ("errors", "m", "n", "n_test", "K")
_ALIASES = {"m": "errors", "L": "log_inv_delta"}


class Unsure(Exception):
    """Intervals cannot tell: a comparison is too close, say, or a part is infinite."""


class _DivisionByZero(Undefined):
    pass


class _InfiniteLogarithm(Unsure):
    pass


def limits(term: sympy.Expr, point: Point) -> tuple[Real, Real]:
    """Two numbers that hold the term's value between them. ``point`` gives its symbols by name, and δ by L.

    Raises `Undefined` if it surely has no finite value, and `Unsure` if that cannot be told. Unless the term
    `is_enclosed`, the limits rest on sympy's own estimate.
    """
    while isinstance(term, sympy.Piecewise):
        term = _branch(term, point)
    if term == sympy.oo:
        raise Undefined("it is infinite")
    return _ends(_value(term, point))


def is_enclosed(term: sympy.Expr) -> bool:
    """Whether intervals are known for every function in it."""
    parts = (part for part in sympy.preorder_traversal(term) if isinstance(part, sympy.Expr))
    return all(
        part.is_Symbol or part.is_Number or part in _CONSTANTS or type(part).__name__ in _KNOWN
        for part in parts
    )


def _value(term: sympy.Basic, point: Point) -> Value:
    if term.is_Symbol:
        if term.name in ("delta", "δ"):
            return _exp(-Fraction(point["log_inv_delta"]))
        return Fraction(point[_ALIASES.get(term.name, term.name)])
    if term.is_Rational or term.is_Float:
        return _number(term)
    if term in _CONSTANTS:
        return +_CONSTANTS[term]
    if term in (sympy.zoo, sympy.nan, sympy.I):
        raise Undefined(f"{term} is not a real number")
    if term in (sympy.oo, -sympy.oo):
        raise Unsure("a part is infinite")
    if isinstance(term, sympy.Piecewise):
        return _value(_branch(term, point), point)
    if isinstance(term, sympy.Sum):
        return _sum(term, point)
    if term.is_Mul:
        return _product(term.args, point)
    if (name := type(term).__name__) not in _OPERATIONS:
        return _estimate(term, point)
    try:
        parts = [_value(part, point) for part in term.args]
    except _InfiniteLogarithm as error:
        raise Unsure("a part is infinite") from error
    except _DivisionByZero as error:
        if name == "log":
            raise _InfiniteLogarithm from error
        if name == "Pow" and _sign(_value(term.exp, point)) == 0:
            return Fraction(1)
        raise
    return _OPERATIONS[name](*parts)


def _number(term: sympy.Number) -> Fraction:
    """A short decimal means what was typed."""
    exact = Fraction(*map(int, sympy.Rational(term).as_numer_denom()))
    typed = MP.nstr(real(exact), _TYPED_DIGITS)
    return Fraction(typed) if term.is_Float and float(typed) == exact else exact


def _estimate(term: sympy.Basic, point: Point) -> Value:
    given = {symbol: sympy.Float(_ends(_value(symbol, point))[0], DIGITS) for symbol in term.free_symbols}
    whole = {symbol: sympy.Integer(x) for symbol, x in given.items() if symbol.name in _COUNTS}
    try:
        value = term.subs(given | whole).evalf(DIGITS)
    except (ArithmeticError, TypeError, ValueError) as error:
        raise Unsure(f"sympy cannot evaluate {term}") from error
    if not value.is_Number or not value.is_finite:
        raise Unsure(f"sympy has no real value for {term}")
    return _IV.mpf(MP.mpf(value)) * _IV.mpf([1 - NOISE, 1 + NOISE])


def _branch(term: sympy.Piecewise, point: Point) -> sympy.Expr:
    for branch, condition in term.args:
        if _holds(condition, point):
            return branch
    raise Undefined("no branch applies")


def _holds(condition: sympy.Basic, point: Point) -> bool:
    """One false part decides an And, and one true part an Or, though another has no value."""
    if condition in (sympy.true, sympy.false):
        return bool(condition)
    if condition.is_Relational:
        try:
            difference = _fold(operator.sub, *(_value(side, point) for side in condition.args))
        except Undefined as error:
            raise Undefined("a condition has no value") from error
        return bool(condition.func(_sign(difference), 0))
    if not isinstance(condition, sympy.And | sympy.Or):
        if condition == condition.to_nnf():
            raise Unsure(f"the condition {condition} is unknown")
        return _holds(condition.to_nnf(), point)
    decisive, troubles = isinstance(condition, sympy.Or), []
    for part in condition.args:
        try:
            if _holds(part, point) == decisive:
                return decisive
        except (Undefined, Unsure) as trouble:
            troubles.append(trouble)
    if troubles:
        raise max(troubles, key=lambda trouble: isinstance(trouble, Unsure))
    return not decisive


def _sum(term: sympy.Sum, point: Point) -> Value:
    variable, *ends = term.limits[-1]
    low, high = (_value(end, point) for end in ends)
    if not all(isinstance(end, Fraction) for end in (low, high)):
        raise Unsure("a sum's limits are not known exactly")
    if low.denominator != 1 or high.denominator != 1 or low < 0 or not -1 <= high - low < _LONGEST_SUM:
        raise Undefined("a sum needs whole limits from 0 up, and at most 1,000 terms")
    inner = sympy.Sum(term.function, *term.limits[:-1]) if term.limits[1:] else term.function
    parts = (_value(inner, {**point, variable.name: k}) for k in range(int(low), int(high) + 1))
    return _fold(operator.add, Fraction(0), *parts)


def _product(factors: tuple[sympy.Basic, ...], point: Point) -> Value:
    values = []
    for factor in factors:
        with contextlib.suppress(_InfiniteLogarithm):
            values.append(_value(factor, point))
    if any(isinstance(value, Fraction) and value == 0 for value in values):
        return Fraction(0)
    if len(values) < len(factors):
        raise Unsure("a part is infinite")
    return _fold(operator.mul, *values)


# Fractions and intervals


def _interval(value: Value) -> Any:
    return _IV.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def _ends(value: Value) -> tuple[Real, Real]:
    low, high = map(MP.make_mpf, _interval(value)._mpi_)
    return low, high


def _sign(value: Value) -> int:
    low, high = (value, value) if isinstance(value, Fraction) else _ends(value)
    if low > 0 or high < 0 or low == high:
        return int(low > 0) - int(high < 0)
    raise Unsure("a number is too near 0 to have a known sign")


def _fold(operation: Callable[[Any, Any], Any], *values: Value) -> Value:
    exact = all(isinstance(value, Fraction) for value in values)
    return functools.reduce(operation, values if exact else map(_interval, values))


def _least(*values: Value) -> Value:
    """It stays a fraction if one is surely the least."""
    exact = [value for value in values if isinstance(value, Fraction)]
    lows = [_ends(value)[0] for value in values if not isinstance(value, Fraction)]
    if exact and all(_ends(min(exact))[1] <= low for low in lows):
        return min(exact)
    return _IV.mpf([min(ends) for ends in zip(*map(_ends, values), strict=True)])


def _exp(value: Value) -> Value:
    if max(map(abs, _ends(value))) > _LARGEST_EXPONENT:
        raise Unsure("an exponent is too large")
    return Fraction(1) if _ends(value) == (0, 0) else _IV.exp(_interval(value))


def _log(value: Value, base: Value | None = None) -> Value:
    if base is not None:
        return _fold(operator.mul, _log(value), _power(_log(base), Fraction(-1)))
    if _sign(value) == 0:
        raise _InfiniteLogarithm
    if _sign(value) < 0:
        raise Undefined("a negative number has no logarithm")
    return Fraction(0) if _ends(value) == (1, 1) else _IV.ln(_interval(value))


def _power(base: Value, exponent: Value) -> Value:
    is_whole = isinstance(exponent, Fraction) and exponent.denominator == 1
    if _ends(base) == (0, 0):
        if _sign(exponent) < 0:
            raise _DivisionByZero("a division by 0")
        return Fraction(_sign(exponent) == 0)
    if is_whole and abs(exponent) <= _LARGEST_EXACT_POWER and (exponent > 0 or _sign(base)):
        return base ** int(exponent)
    if _sign(base) < 0:
        if is_whole:
            return _power(-base, exponent) * (-1 if exponent % 2 else 1)
        raise (Undefined if isinstance(exponent, Fraction) else Unsure)("a power of a negative number")
    if isinstance(exponent, Fraction) and exponent == Fraction(1, 2):
        return _IV.sqrt(_interval(base))
    return _exp(_fold(operator.mul, exponent, _log(base)))


def _floor(value: Value) -> Fraction:
    if isinstance(value, Fraction):
        return Fraction(value // 1)
    low, high = map(MP.floor, _ends(value))
    if low != high or abs(low) > _LARGEST_EXPONENT:
        raise Unsure("a number is too near an integer")
    return Fraction(int(low))


def _log_gamma(value: Value) -> Value:
    if _sign(value) <= 0:
        raise Unsure("the gamma function is known only above 0")
    return _IV.loggamma(_interval(value))


def _beta(a: Value, b: Value) -> Value:
    return _exp(_log_gamma(a) + _log_gamma(b) - _log_gamma(_fold(operator.add, a, b)))


def _choose(size: Value, chosen: Value) -> Value:
    rest = _fold(operator.sub, size, chosen)
    return _exp(_log_gamma(size + 1) - _log_gamma(chosen + 1) - _log_gamma(rest + 1))


# The named terms


def _rate(value: Value) -> Value:
    if _sign(value) < 0 or _sign(1 - value) < 0:
        raise Undefined("a rate lies between 0 and 1")
    return value


def _count(value: Value) -> int:
    if _sign(_fold(operator.sub, value, whole := _floor(value))) or whole < 0:
        raise Undefined("a count is a whole number")
    return int(whole)


def _bernoulli_kl(q: Value, p: Value) -> Value:
    parts = [
        _fold(operator.mul, ours, _fold(operator.sub, _log(ours), _log(theirs)))
        for ours, theirs in ((_rate(q), _rate(p)), (1 - q, 1 - p))
        if _sign(ours)
    ]
    return _fold(operator.add, *parts)


def _tail(law: Law, errors: Value) -> Value:
    logarithm = log_tail(law, int(_floor(errors)))
    if logarithm == -mpmath.inf:
        return Fraction(0)
    return _exp(_IV.mpf([logarithm * (1 + NOISE), logarithm * (1 - NOISE)]))


def _binomial_tail(errors: Value, n: Value, p: Value) -> Value:
    """The tail falls as p grows."""
    if isinstance(_rate(p), Fraction):
        return _tail(Binomial(_count(n), p), errors)
    if _ends(p)[0] < real(_LEAST_RATE):
        raise Unsure("a rate is too small")
    most, least = (
        _binomial_tail(errors, n, Fraction(*mpmath.libmp.to_rational(end))) for end in _interval(p)._mpi_
    )
    return _IV.mpf([_ends(least)[0], _ends(most)[1]])


def _hypergeometric_tail(errors: Value, n: Value, n_test: Value, marked: Value) -> Value:
    total = _count(n) + _count(n_test)
    if _count(marked) > total:
        raise Undefined("more rows are marked than there are")
    return _tail(Hypergeometric(total, _count(marked), _count(n)), errors)


_CONSTANTS = {sympy.pi: _IV.pi, sympy.E: _IV.e}
_OPERATIONS: dict[str, Callable[..., Value]] = {
    "Add": functools.partial(_fold, operator.add),
    "Pow": _power,
    "exp": _exp,
    "log": _log,
    "Abs": abs,
    "re": lambda value: value,
    "Min": _least,
    "Max": lambda *values: -_least(*(-value for value in values)),
    "loggamma": _log_gamma,
    "gamma": lambda value: _exp(_log_gamma(value)),
    "factorial": lambda value: _exp(_log_gamma(value + 1)),
    "beta": _beta,
    "binomial": _choose,
    "floor": _floor,
    "ceiling": lambda value: -_floor(-value),
    "bernoulli_kl": _bernoulli_kl,
    "binomial_tail": _binomial_tail,
    "hypergeometric_tail": _hypergeometric_tail,
}
_KNOWN = {*_OPERATIONS, "Mul", "Piecewise"}
