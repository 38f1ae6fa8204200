"""The code beside its definition or its formula, and beside the exact PUB."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy

from microchoice.battery.level import SPOT_LEVELS
from microchoice.battery.subject import Case, Note, Refusal, Subject, some_errors
from microchoice.errors import InputError
from microchoice.pubs.formula import with_argument_names
from microchoice.pubs.registry import BUILT_IN, is_built_in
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


_SAMPLES = ((100, 0), (1000, 10), (1000, 200), (100_000, 10_000))
_DELTAS = (0.05, 1e-9)


def slack(subject: Subject) -> str:
    """The ratio of the clipped risk bounds, with n′ = n."""
    exact = Subject(BUILT_IN["hypergeometric" if subject.has_ghost else "binomial"])

    def ratio(case: Case) -> float:
        ours, least = (min(case.rate + pub.gap(case), Fraction(1)) for pub in (subject, exact))
        return float(max(ours, Fraction(0)) / least)

    lines = [
        f"its risk bound over that of {exact.pub.name!r}{', with n_test = n' if subject.has_ghost else ''}:",
        f"{'n':>8}{'errors':>8}" + "".join(f"{f'delta = {delta}':>16}" for delta in _DELTAS),
    ]
    for n, m in _SAMPLES:
        cases = (Case(n, n if subject.has_ghost else None, -math.log(delta), m) for delta in _DELTAS)
        lines.append(f"{n:>8,}{m:>8,}" + "".join(f"{ratio(case):>16.2f}" for case in cases))
    return Note("\n".join(lines))
