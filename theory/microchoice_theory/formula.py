"""A number that the code also computes, with the evaluators generated from its formula."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import mpmath
import sympy

from microchoice_theory.precision import MP, Number, Real, real


@dataclass(frozen=True)
class Formula:
    """A named formula, its place in the paper, and what it assumes.

    Calling it evaluates `expression` at 50 digits. The keywords are the names of its symbols.
    """

    name: str
    place: str
    expression: sympy.Expr
    assumptions: tuple[str, ...]

    @cached_property
    def symbols(self) -> dict[str, sympy.Symbol]:
        """The formula's free symbols, by name."""
        return {symbol.name: symbol for symbol in sorted(self.expression.free_symbols, key=str)}

    @cached_property
    def _evaluator(self) -> Callable[..., Real]:
        functions = {name: getattr(MP, name) for name in dir(mpmath) if name[0] != "_" and hasattr(MP, name)}
        evaluator: Callable[..., Real] = sympy.lambdify(
            list(self.symbols.values()), self.expression, modules=[functions, "mpmath"], docstring_limit=0
        )
        return evaluator

    def __call__(self, **values: Number) -> Real:
        self._require_symbols(set(values))
        return real(self._evaluator(*(real(values[name]) for name in self.symbols)))

    def exactly(self, **values: int | Fraction) -> Fraction:
        """Evaluate a formula whose value is rational, with no rounding."""
        self._require_symbols(set(values))
        value = self.expression.xreplace({self.symbols[k]: sympy.Rational(v) for k, v in values.items()})
        if not value.is_Rational:
            raise ValueError(f"{self.name} is not rational at {values}: {value}")
        return Fraction(int(value.p), int(value.q))

    def _require_symbols(self, names: set[str]) -> None:
        if names != set(self.symbols):
            raise TypeError(f"{self.name} takes {sorted(self.symbols)}, not {sorted(names)}")
