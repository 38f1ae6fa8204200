"""A PUB given as a sympy formula for its gap, evaluated in ball arithmetic and rounded up."""

from collections.abc import Collection
from typing import Any

import sympy
from flint import arb, fmpq

from microchoice.errors import InputError, listing
from microchoice.numerics.rounding import ball_up, fraction_up, precise
from microchoice.pubs.base import (
    AnytimePub,
    IidPub,
    LossPub,
    Pub,
    WithoutReplacementPub,
    checked_arguments,
    checked_losses,
    checked_n_test,
)
from microchoice.pubs.enclosure import Enclosure
from microchoice.pubs.functions import Value, as_fraction
from microchoice.pubs.losses import Losses

_L = sympy.Symbol("log_inv_delta")
_MEANINGS = {"m": sympy.Symbol("errors"), "L": _L, "delta": sympy.exp(-_L), "δ": sympy.exp(-_L)}
_SYMBOLS = ("errors", "m", "n", "n_test", "log_inv_delta", "L", "delta", "δ", "mean", "variance")
_ENOUGH_BITS = 64


def pub_from_formula(
    formula: Any,
    *,
    name: str = "formula",
    source: str | None = None,
    losses: bool = False,
    anytime: bool = False,
) -> Pub:
    """A PUB whose gap is a sympy expression in ``m``, ``n``, and ``L`` or ``delta``.

    The symbols may also take the names of the arguments of ``gap``. It is for sampling without replacement if
    the expression also has ``n_test``, and else for IID sampling. Where the expression is undefined, the gap
    is infinite. ``source`` is a citation, for the audit.

    It is a `LossPub` if ``losses`` is true, or if it has the sample's ``mean`` or ``variance``. The gap is then added
    to the mean. ``anytime`` claims that it holds at every n at once.

    >>> import sympy
    >>> n, delta = sympy.symbols("n delta")
    >>> pub_from_formula(sympy.sqrt(sympy.log(1 / delta) / n), name="loose").gap(errors=0, n=4, log_inv_delta=1.0)
    0.5
    """
    require_parts("formula", formula, name, source)
    has_ghost = sympy.Symbol("n_test") in with_argument_names(formula).free_symbols
    losses = losses or any(symbol.name in ("mean", "variance") for symbol in formula.free_symbols)
    if has_ghost and (losses or anytime):
        raise InputError(
            "a PUB for a loss, or for any time, is for IID sampling, so its formula cannot have n_test"
        )
    if losses:
        return (_AnytimeLossFormula if anytime else _LossFormula)(formula, name, source)
    return (_WithoutReplacementFormula if has_ghost else _AnytimeFormula if anytime else _IidFormula)(
        formula, name, source
    )


def for_errors(formula: Any) -> Any:
    """A formula for losses, where each loss is 0 or 1."""
    m, n = sympy.symbols("errors n")
    moments = {"mean": m / n, "variance": m * (n - m) / (n * sympy.Max(n - 1, 1))}
    return formula.xreplace(
        {each: moments[each.name] for each in formula.free_symbols if each.name in moments}
    )


def require_parts(what: str, expression: Any, name: str, source: str | None) -> None:
    if not isinstance(expression, sympy.Expr) or expression.is_Matrix:
        raise InputError(f"a PUB's {what} must be a sympy expression, not {expression!r}")
    if not isinstance(name, str) or not name:
        raise InputError(f"a PUB's name must be some text, not {name!r}")
    if not isinstance(source, str | None):
        raise InputError(f"a PUB's source must be text or None, not {source!r}")


def with_argument_names(formula: Any) -> Any:
    """The formula in plain symbols named after the arguments of ``gap``. So ln(2/δ) is ln 2 + log_inv_delta."""
    if unknowns := sorted({str(symbol) for symbol in formula.free_symbols} & {"p", "K"}):
        raise InputError(
            f"the formula has {listing(unknowns)}, but a gap cannot depend on the unknown error rate or count; "
            "if it bounds a tail, make the PUB with microchoice.pub_from_tail(tail, name=...)"
        )
    return _with_split_logarithms(for_errors(in_plain_symbols("formula", formula, _SYMBOLS)))


def _with_split_logarithms(plain: Any) -> Any:
    return plain.replace(lambda node: node.func is sympy.log and len(node.args) == 1, split_logarithm)


def in_plain_symbols(what: str, expression: Any, allowed: Collection[str]) -> Any:
    """One symbol for each meaning, with no assumptions; and each short decimal as it was typed: 0.1 is 1/10."""
    if unknown := sorted({symbol.name for symbol in expression.free_symbols}.difference(allowed)):
        raise InputError(f"the {what} has the symbols {listing(unknown)}; it may use {listing(allowed)}")
    plain = {
        symbol: _MEANINGS.get(symbol.name, sympy.Symbol(symbol.name)) for symbol in expression.free_symbols
    }
    for number in expression.atoms(sympy.Float):
        typed = f"{float(number):.12g}"
        if sympy.Float(float(typed)) == number:
            plain[number] = sympy.Rational(typed)
    # sympy turns |e^x| into e^re(x), but here every part is real or undefined.
    return expression.xreplace(plain).replace(sympy.re, lambda part: part)


def split_logarithm(logarithm: Any) -> Any:
    """sympy leaves ln(a·e^x) alone, since x might not be real."""
    factors = sympy.Mul.make_args(logarithm.args[0])
    powers, rest = sympy.sift(factors, lambda factor: factor.func is sympy.exp, binary=True)
    if not powers:
        return logarithm
    return sympy.Add(*(power.exp for power in powers), sympy.log(sympy.Mul(*rest)))


class FormulaPub:
    def __init__(self, written: Any, name: str, source: str | None) -> None:
        self.written, self.formula = written, with_argument_names(written)
        self.name, self.source = name, source
        self._enclosure = Enclosure(self.formula, f"the formula of {name!r}")

    @precise
    def _at(self, errors: int, n: int, log_inv_delta: float, n_test: int = 1) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        arguments = {
            "errors": fmpq(m),
            "n": fmpq(n),
            "n_test": fmpq(checked_n_test(n_test)),
            "log_inv_delta": fmpq(*L.as_integer_ratio()),
        }
        return _rounded_up(self._enclosure.at(arguments, _is_narrow))


def _rounded_up(value: Value) -> float:
    return ball_up(value) if isinstance(value, arb) else fraction_up(as_fraction(value))


def _is_narrow(value: Value) -> bool:
    return not isinstance(value, arb) or value.rel_accuracy_bits() >= _ENOUGH_BITS


class _IidFormula(FormulaPub, IidPub):
    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        return self._at(errors, n, log_inv_delta)


class _WithoutReplacementFormula(FormulaPub, WithoutReplacementPub):
    def gap(self, *, errors: int, n: int, n_test: int, log_inv_delta: float) -> float:
        return self._at(errors, n, log_inv_delta, n_test)


class _AnytimeFormula(_IidFormula, AnytimePub):
    pass


class _LossFormula(_IidFormula, LossPub):
    """``of_losses`` is the formula as it was given. In it, ``m`` is the sum of the losses."""

    def __init__(self, written: Any, name: str, source: str | None) -> None:
        super().__init__(for_errors(written), name, source)
        plain = _with_split_logarithms(in_plain_symbols("formula", written, _SYMBOLS))
        self.of_losses, self._bound = (
            written,
            Enclosure(sympy.Symbol("mean") + plain, f"the formula of {name!r}"),
        )

    @precise
    def bound(self, *, losses: Losses, log_inv_delta: float) -> float:
        losses, L = checked_losses(losses, log_inv_delta)
        given: dict[str, Any] = {
            "mean": losses.mean,
            "variance": losses.variance,
            "errors": losses.mean * losses.n,
            "n": losses.n,
        }
        exact = {
            name: fmpq(*value.as_integer_ratio()) for name, value in (given | {"log_inv_delta": L}).items()
        }
        return _rounded_up(self._bound.at(exact, _is_narrow))


class _AnytimeLossFormula(_LossFormula, AnytimePub):
    pass
