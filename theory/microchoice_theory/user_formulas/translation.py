"""A user's formula for z3: its value, whether it has one, and whether either is in doubt.

A logarithm or an exponential is an unknown, of which z3 is told only what is true. So what z3 proves holds, but what
it offers as a counterexample may be none. Real arithmetic cannot follow an infinity, as in Max(0, ln 0), so wherever
one may arise the whole is in doubt, and nothing is proved of it.
"""

import functools
import operator
import time
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import sympy
import z3

from microchoice_theory.prover import Z3, Translation
from microchoice_theory.user_formulas.values import Unsure, is_enclosed, limits
from microchoice_theory.worlds.evaluator import Undefined

_HIGHEST_ROOT, _HIGHEST_POWER = 6, 12
_GRID = 2**20  # A constant is placed between two multiples of its inverse.
_INHERITED = (sympy.Add, sympy.Min, sympy.Max, sympy.Rel, sympy.And, sympy.Or, sympy.Not, sympy.ITE)


class Unreadable(Exception):
    """The prover knows nothing of this term."""


class Reading(NamedTuple):
    """``value`` means nothing unless ``has_value``, and neither means anything if ``in_doubt``."""

    value: Z3
    has_value: Z3
    in_doubt: Z3


class FormulaTranslation(Translation):
    """The prover's translation, at any number of points, with floats, branches, logarithms and exponentials.

    It raises `TimeoutError` once `time.monotonic` has passed the deadline.
    """

    def __init__(self, deadline: float) -> None:
        super().__init__()
        self.deadline = deadline
        self.point: Mapping[str, Z3] = {}
        self.doubts: list[Z3] = []
        self.applied: dict[str, list[tuple[Z3, Z3]]] = {}

    def at(self, term: sympy.Basic, point: Mapping[str, Z3]) -> Reading:
        """The point is not substituted in sympy, whose simplifications can give a term a value that it lacks."""
        self.point = point
        return self._read(term, is_whole=True)

    def _read(self, term: sympy.Basic, *, is_whole: bool = False) -> Reading:
        """An infinity that is the whole formula is as good as no value."""
        if is_whole and term == sympy.oo:
            return Reading(z3.RealVal(0), z3.BoolVal(False), z3.BoolVal(False))
        if isinstance(term, sympy.Piecewise):
            return self._branches(term, is_whole=is_whole)
        outer = self.needs, self.doubts
        self.needs, self.doubts = [], []
        reading = Reading(self(term), z3.And(True, *self.needs), z3.Or(False, *self.doubts))
        self.needs, self.doubts = outer
        return reading

    def _use(self, reading: Reading) -> Z3:
        self.needs.append(reading.has_value)
        self.doubts.append(reading.in_doubt)
        return reading.value

    def __call__(self, term: sympy.Basic) -> Z3:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        if term.is_Symbol:
            return self.point[term.name]
        if term.is_Float:
            return self(sympy.Rational(term))
        if term.is_Rational or term in (sympy.true, sympy.false) or isinstance(term, _INHERITED):
            return super().__call__(term)
        if term.is_Mul:
            return self._product(term.args)
        if term.is_Pow:
            return self._any_power(*term.args)
        if isinstance(term, sympy.Piecewise):
            return self._use(self._read(term))
        if term.is_number:
            return self._constant(term)
        if _is_logarithm(term):
            return self._product((term,))
        if isinstance(term, sympy.exp):
            return self._exp(self(term.args[0]))
        if isinstance(term, sympy.Abs):
            return z3.Abs(self(term.args[0]))
        if isinstance(term, sympy.floor):
            return self._floor(self(term.args[0]))
        if isinstance(term, sympy.ceiling):
            return -self._floor(-self(term.args[0]))
        raise Unreadable(type(term).__name__)

    def _constant(self, term: sympy.Expr) -> Z3:
        if term in (sympy.oo, -sympy.oo):
            self.doubts.append(z3.BoolVal(True))
            return z3.RealVal(0)
        try:
            low, high = limits(term, {})
        except (Undefined, Unsure) as error:
            raise Unreadable(str(term)) from error
        if max(-low, high) > 1e300 or not is_enclosed(term):
            raise Unreadable(str(term))
        if term not in self.variables:
            value = self.variables[term] = z3.Real(f"constant{len(self.variables)}")
            below, above = Fraction(int(low * _GRID) - 1, _GRID), Fraction(int(high * _GRID) + 1, _GRID)
            self.facts += [value > z3.RealVal(below), value < z3.RealVal(above)]
        return self.variables[term]

    def _branches(self, term: sympy.Piecewise, *, is_whole: bool) -> Reading:
        rest = Reading(z3.RealVal(0), z3.BoolVal(False), z3.BoolVal(False))
        for branch, condition in reversed(term.args):
            taken, own = self._read(condition), self._read(branch, is_whole=is_whole)
            value, has_value, in_doubt = (z3.If(taken.value, a, b) for a, b in zip(own, rest, strict=True))
            rest = Reading(value, has_value, z3.Or(in_doubt, taken.in_doubt, z3.Not(taken.has_value)))
        return rest

    def _product(self, factors: tuple[sympy.Expr, ...]) -> Z3:
        """0·ln 0 is 0. The logarithm is then some real number, so the product comes out right."""
        logs, others = sympy.sift(factors, _is_logarithm, binary=True)
        roots, others = sympy.sift(others, _is_square_root, binary=True)
        values = [self(factor) for factor in others] + ([self._one_root(roots)] if roots else [])
        vanishes = z3.Or(False, *(value == 0 for value in values))
        for argument in (logarithm.args[0] for logarithm in logs):
            reading = self._read(argument)
            x = self._use(reading)
            self.needs.append(x >= 0)
            self.doubts += [z3.Not(reading.has_value), z3.And(x == 0, z3.Not(vanishes))]
            values.append(self._log_of(argument))
        return functools.reduce(operator.mul, values)

    def _one_root(self, roots: list[sympy.Pow]) -> Z3:
        """sympy splits a root into many, and each further unknown slows z3 greatly."""
        self.needs += [self(root.base) >= 0 for root in roots]
        square = functools.reduce(operator.mul, [self.power(root.base, 2 * root.exp) for root in roots])
        value = self._unknown("root2", square)
        self.facts.append(z3.Implies(square >= 0, z3.And(value >= 0, value * value == square)))
        return value

    def _any_power(self, base: sympy.Expr, exponent: sympy.Expr) -> Z3:
        if exponent.is_Rational or exponent.is_Float:
            exact = sympy.Rational(exponent)
            if exact.q <= _HIGHEST_ROOT and 0 < abs(exact.p) <= _HIGHEST_POWER:
                return self.power(base, exact)
        reading, y = self._read(base), self(exponent)
        x = self._use(reading)
        # A negative base has a power at whole exponents, and (x/0)⁰ is 1.
        self.doubts += [x < 0, z3.And(y == 0, z3.Not(reading.has_value))]
        self.needs.append(z3.Or(x > 0, y >= 0))
        return z3.If(x > 0, self._exp(y * self._log_of(base)), z3.If(y == 0, z3.RealVal(1), z3.RealVal(0)))

    def root(self, base: sympy.Expr, degree: int) -> Z3:
        return self._unknown(f"root{degree}", self(base))

    def _log_of(self, term: sympy.Expr) -> Z3:
        """ln(c·eˣ) is ln c + x, so that a formula in δ becomes one in L."""
        factors = sympy.Mul.make_args(term)
        exponents = [self(factor.args[0]) for factor in factors if isinstance(factor, sympy.exp)]
        rest = [factor for factor in factors if not isinstance(factor, sympy.exp)]
        if not rest:
            return z3.Sum(exponents)
        if len(rest) == 1 and rest[0].is_Rational and rest[0] > 0:
            return z3.Sum([self(sympy.log(rest[0])), *exponents])
        x = z3.Product([self(factor) for factor in rest])
        y = self._unknown("log", x)
        self.facts.append(z3.Implies(x > 0, z3.And(y <= x - 1, x * y >= x - 1)))
        return z3.Sum([y, *exponents])

    def _exp(self, x: Z3) -> Z3:
        y = self._unknown("exp", x)
        self.facts += [y > 0, y >= 1 + x, y * (1 - x) <= 1, z3.Implies(x >= 0, y >= 1 + x + x * x / 2)]
        return y

    def _floor(self, x: Z3) -> Z3:
        y = self._unknown("floor", x)
        self.facts += [y <= x, y > x - 1]
        return y

    def _unknown(self, function: str, x: Z3) -> Z3:
        """The value at x of a function that never falls. Outside its domain, take it to be constant."""
        known = self.applied.setdefault(function, [])
        for other, value in known:
            if other.eq(x):
                return value
        y = z3.Real(f"{function}_{len(known)}")
        for other, value in known:
            inside = z3.And(x > 0, other > 0) if function == "log" else z3.BoolVal(True)
            self.facts.append(
                z3.Implies(
                    inside, z3.And(z3.Implies(other <= x, value <= y), z3.Implies(x <= other, y <= value))
                )
            )
        known.append((x, y))
        return y


def _is_square_root(term: sympy.Basic) -> bool:
    return bool(term.is_Pow and term.exp in (sympy.S.Half, -sympy.S.Half))


def _is_logarithm(term: sympy.Basic) -> bool:
    """A natural one, and no constant."""
    return isinstance(term, sympy.log) and len(term.args) == 1 and not term.is_number
