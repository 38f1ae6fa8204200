"""The code agrees with its definition: a built-in PUB's twin in the theory, or an outside PUB's formula."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy

from microchoice.audit.battery.level import SPOT_LEVELS
from microchoice.audit.battery.subject import Case, Note, Refusal, Subject, some_errors
from microchoice.errors import InputError
from microchoice.pubs.formula import with_argument_names
from microchoice.pubs.registry import is_built_in
from microchoice_theory.formula import Formula
from microchoice_theory.precision import MP, NOISE, real
from microchoice_theory.twins import TWINS, FormulaTwin, Twin

_SIZES = (1, 3, 10, 1000, 10**9)


def agreement(subject: Subject) -> str:
    if is_built_in(subject.pub):
        _match_twin(subject, TWINS[subject.pub.name])
        return "never below its twin in the theory, and within 1e-9 of it"
    formula = getattr(subject.pub, "formula", None)
    if formula is None:
        return Note("it has none, so nothing was compared")
    _match_formula(subject, _as_twin(formula, subject))
    return "within 1e-9 of its formula at 50 digits"


def _cases(subject: Subject) -> Iterator[Case]:
    for n, n_test in subject.sizes(_SIZES, others=()):
        yield from (Case(n, n_test, L, m) for L in SPOT_LEVELS[::2] for m in some_errors(n))


def _match_twin(subject: Subject, twin: Twin) -> None:
    for case in _cases(subject):
        gap = subject.gap(case)
        if gap == math.inf or twin.admits(
            Fraction(gap - case.rounding(gap)) - Fraction(1, 10**40), **case.arguments
        ):
            raise Refusal(f"{case} = {float(gap)!r}\nis too far above its twin.")
        if not twin.admits(Fraction(gap), **case.arguments):
            raise Refusal(f"{case} = {float(gap)!r}\nis below its twin.")


def _as_twin(formula: Any, subject: Subject) -> Twin:
    if not isinstance(formula, sympy.Expr):
        raise Refusal(f"Its formula must be a sympy expression, not {formula!r}.")
    try:
        statement = Formula(subject.pub.name, "", with_argument_names(formula), ())
    except InputError as error:
        raise Refusal(str(error)) from error
    if "n_test" in statement.symbols and not subject.has_ghost:
        raise Refusal("Its formula has n_test, which an IID PUB is not given.")
    return FormulaTwin(statement, "without-replacement" if subject.has_ghost else "iid")


def _match_formula(subject: Subject, twin: Twin) -> None:
    """Two risk bounds of 1 or more agree, so that code may cap what would overflow."""
    for case in _cases(subject):
        gap = subject.gap(case)
        try:
            truth = twin.gap(**case.arguments)
        except Exception as error:
            raise Refusal(f"Its formula has no real value for\n{case}: {error!r}") from error
        ours, theirs = (min(value, real(1 - case.rate)) for value in (real(gap), truth))
        if MP.isnan(truth) or abs(ours - theirs) > real(case.rounding(min(gap, 1))) + NOISE:
            raise Refusal(f"{case} = {float(gap)!r},\nbut its formula gives {MP.nstr(truth, 17)}.")
