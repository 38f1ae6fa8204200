"""A PUB given as a sympy formula alone, evaluated in ball arithmetic and rounded up."""

import functools
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from flint import arb

from microchoice.errors import InputError, listing
from microchoice.numerics.rounding import ball, ball_up, fraction_up, precise
from microchoice.pubs.base import IidPub, Pub, WithoutReplacementPub, checked_arguments, checked_n_test

Value = Fraction | arb  # Rational for as long as possible, so that 1 − m/n is exactly 0 at m = n.

_SHORT_NAMES = {"m": "errors", "L": "log_inv_delta"}
_ARGUMENTS = ("errors", "n", "n_test", "log_inv_delta")
_LARGEST_EXACT_POWER = 64
_ON_BALLS: dict[type, Callable[[arb], arb]] = {sympy.log: arb.log, sympy.exp: arb.exp, sympy.Abs: abs}
_FOLDS: dict[type, tuple[Callable[..., Fraction], Callable[..., arb]]] = {
    sympy.Add: (operator.add, operator.add),
    sympy.Mul: (operator.mul, operator.mul),
    sympy.Min: (min, arb.min),
    sympy.Max: (max, arb.max),
}
_CONSTANTS: dict[Any, Callable[[], arb]] = {sympy.pi: arb.pi, sympy.E: arb.const_e}


def pub_from_formula(formula: Any, *, name: str = "formula") -> Pub:
    """A PUB whose gap is a sympy expression in ``errors`` (or ``m``), ``n`` and ``log_inv_delta`` (or ``L``).

    It is for sampling without replacement if the expression also has ``n_test``, and else for IID sampling.

    >>> import sympy
    >>> n, L = sympy.symbols("n L")
    >>> pub_from_formula(sympy.sqrt(L / n), name="loose").gap(errors=0, n=4, log_inv_delta=1.0)
    0.5
    """
    if not isinstance(formula, sympy.Expr):
        raise InputError(f"a PUB's formula must be a sympy expression, not {formula!r}")
    formula = with_argument_names(formula)
    for node in sympy.preorder_traversal(formula):
        known = node.is_Symbol or node.is_Rational or node.is_Float or node.is_Pow or node in _CONSTANTS
        if not (known or node.func in _ON_BALLS or node.func in _FOLDS):
            raise InputError(
                f"the formula of {name!r} has {node}, which cannot be enclosed: use arithmetic, powers, "
                "log, exp, Abs, Min and Max, or write a class with a gap method"
            )
    kind = _WithoutReplacementFormula if sympy.Symbol("n_test") in formula.free_symbols else _IidFormula
    return kind(formula, name)


def with_argument_names(formula: Any) -> Any:
    """The formula in plain symbols named after the arguments of ``gap``."""
    names = {symbol: _SHORT_NAMES.get(symbol.name, symbol.name) for symbol in formula.free_symbols}
    unknown = sorted(set(names.values()).difference(_ARGUMENTS))
    if unknown:
        raise InputError(
            f"the formula has the symbols {listing(unknown)}; it may use {listing([*_ARGUMENTS, *_SHORT_NAMES])}"
        )
    return formula.xreplace({symbol: sympy.Symbol(name) for symbol, name in names.items()})


class _Formula:
    def __init__(self, formula: Any, name: str) -> None:
        self.formula, self.name = formula, name

    @precise
    def _at(self, errors: int, n: int, log_inv_delta: float, n_test: int = 1) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        arguments = dict(zip(_ARGUMENTS, map(Fraction, (m, n, checked_n_test(n_test), L)), strict=True))
        value = _enclose(self.formula, arguments)
        if isinstance(value, Fraction):
            return fraction_up(value)
        return math.nan if value.is_nan() else ball_up(value)


class _IidFormula(_Formula, IidPub):
    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        return self._at(errors, n, log_inv_delta)


class _WithoutReplacementFormula(_Formula, WithoutReplacementPub):
    def gap(self, *, errors: int, n: int, n_test: int, log_inv_delta: float) -> float:
        return self._at(errors, n, log_inv_delta, n_test)


def _enclose(node: Any, arguments: dict[str, Fraction]) -> Value:
    if node.is_Symbol:
        return arguments[node.name]
    if node.is_Number:
        exact = sympy.Rational(node)
        return Fraction(int(exact.p), int(exact.q))
    if node in _CONSTANTS:
        return _CONSTANTS[node]()
    parts = [_enclose(part, arguments) for part in node.args]
    if node.is_Pow:
        return _power(*parts)
    if node.func in _ON_BALLS:
        return _ON_BALLS[node.func](_as_ball(parts[0]))
    on_fractions, on_balls = _FOLDS[node.func]
    if all(isinstance(part, Fraction) for part in parts):
        return functools.reduce(on_fractions, parts)
    return functools.reduce(on_balls, map(_as_ball, parts))


def _power(base: Value, exponent: Value) -> Value:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        if base == 0:
            return Fraction(exponent == 0) if exponent >= 0 else arb.nan()
        if exponent.denominator == 1 and abs(exponent) <= _LARGEST_EXACT_POWER:
            return base ** int(exponent)
    base = _as_ball(base)
    if isinstance(exponent, Fraction) and exponent == Fraction(1, 2):
        return (base.nonnegative_part() if base.contains(0) else base).sqrt()
    return base ** _as_ball(exponent)


def _as_ball(value: Value) -> arb:
    return ball(value) if isinstance(value, Fraction) else value
