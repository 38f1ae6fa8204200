"""What can be proved of a PUB's formula: its level, and both kinds of monotonicity."""

import functools
import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

import sympy

from microchoice.battery.agreement import plain_formula
from microchoice.battery.level import SPOT_LEVELS, tail_failure
from microchoice.battery.subject import LARGEST_L, Case, Gap, Refusal, Subject
from microchoice.limits import MAX_SAMPLE
from microchoice.pubs.base import AnytimePub, LossPub
from microchoice.pubs.formula import FormulaPub
from microchoice.pubs.tail import TailPub
from microchoice_theory.precision import MP, NOISE, Real, real
from microchoice_theory.user_formulas import goals
from microchoice_theory.user_formulas.solver import Answer, solve
from microchoice_theory.user_formulas.translation import Unreadable
from microchoice_theory.user_formulas.values import Unsure, limits
from microchoice_theory.worlds.evaluator import Undefined

LEVEL, IN_DELTA, IN_ERRORS = "level", "monotone in delta", "monotone in errors"

_SECONDS = 12.0  # For the three together.
_LAST_BITS = Fraction(1, 2**50)
_TAIL_REASONS = {
    LEVEL: "it holds if the tail is a true bound, which the prover does not try to show",
    IN_DELTA: "it holds if the tail falls as the unknown grows, which the prover does not try to show",
    IN_ERRORS: "the prover needs a formula for the gap, and a tail gives none",
}
_NO_ANSWER = "the prover found no answer within its limits"


@dataclass(frozen=True)
class Proof:
    """How an attempt at a proof ended, with the argument, the witness, or what stood in the way."""

    outcome: Literal["proved", "refuted", "undecided"]
    detail: str


def proofs(subject: Subject, *, agrees: bool = True, seconds: float = _SECONDS) -> dict[str, Proof]:
    """``agrees`` says that the code was not seen to differ from its formula."""
    if isinstance(subject.pub, TailPub):
        return {name: Proof("undecided", reason) for name, reason in _TAIL_REASONS.items()}
    if getattr(subject.pub, "formula", None) is None:
        return {}
    if not agrees:
        return _all_undecided("no proof was tried, since the formula check failed")
    start = time.monotonic()
    try:
        formula = plain_formula(subject)
        in_delta = _monotone_in_delta(subject, formula, start + seconds / 4)
        in_errors = _monotone_in_errors(subject, formula, start + seconds / 2)
        level = _level(subject, formula, start + seconds, rises=in_errors.outcome == "proved")
    except Unreadable as term:
        return _all_undecided(f"the prover cannot read {term}")
    except Refusal as refusal:
        return _all_undecided(str(refusal))
    if level.outcome == "proved" and isinstance(subject.pub, LossPub | AnytimePub):
        level = Proof("undecided", "it is proved for errors at one n, which is less than this PUB claims")
    found = {LEVEL: level, IN_DELTA: in_delta, IN_ERRORS: in_errors}
    return (
        found if isinstance(subject.pub, FormulaPub) else {name: _of_formula(found[name]) for name in found}
    )


def _all_undecided(reason: str) -> dict[str, Proof]:
    return dict.fromkeys((LEVEL, IN_DELTA, IN_ERRORS), Proof("undecided", reason))


def _of_formula(proof: Proof) -> Proof:
    note = "\nThat is of the formula. The code was only compared with it."
    return replace(proof, detail=proof.detail + note) if proof.outcome == "proved" else proof


# Monotonicity


def _monotone_in_delta(subject: Subject, formula: sympy.Expr, deadline: float) -> Proof:
    answer = _ask(goals.falls_with_level, formula, deadline)
    if answer == "none":
        return Proof("proved", "the gap never falls as log_inv_delta grows, for delta < 1")
    if isinstance(answer, str):
        return Proof("undecided", _NO_ANSWER)
    low = _case(subject, answer)
    high = low._replace(log_inv_delta=_as_level(answer.get(goals.LATER, Fraction(0))))
    if 0 < low.log_inv_delta < high.log_inv_delta and _limits(formula, high)[1] < _limits(formula, low)[0]:
        before, after = subject.gap(low), subject.gap(high)
        if after < before:
            witness = f"{low} = {float(before)!r}\n{high} = {float(after)!r}"
            return Proof("refuted", f"The gap falls as log_inv_delta grows:\n{witness}")
    return _unconfirmed(low)


def _monotone_in_errors(subject: Subject, formula: sympy.Expr, deadline: float) -> Proof:
    answer = _ask(goals.falls_with_errors, formula, deadline)
    if answer == "none":
        return Proof("proved", "min(1, errors/n + gap) never falls as errors grows")
    if isinstance(answer, str):
        return Proof("undecided", _NO_ANSWER)
    low = _case(subject, answer)
    high = low._replace(errors=min(low.errors + 1, low.n))
    least, most = real(low.rate) + _limits(formula, low)[0], real(high.rate) + _limits(formula, high)[1]
    if most + NOISE < min(least, 1):
        before, after = (min(case.rate + subject.gap(case), Fraction(1)) for case in (low, high))
        if before - after > _LAST_BITS:
            witness = f"{float(before)!r} from {low}\n{float(after)!r} from {high}"
            return Proof("refuted", f"The risk bound falls as errors grows:\n{witness}")
    return _unconfirmed(low)


def _unconfirmed(case: Case) -> Proof:
    return Proof("undecided", f"the prover could not rule out a fall, but none was confirmed at\n{case}")


# The level


def _level(subject: Subject, formula: sympy.Expr, deadline: float, *, rises: bool) -> Proof:
    """To be below a proved PUB refutes nothing. It only suggests where to sum the exact tail."""
    references = goals.GHOST_REFERENCES if subject.has_ghost else goals.IID_REFERENCES
    if refutation := _refute_level(subject, formula, _first_suspects(subject), deadline, rises=rises):
        return refutation
    reasons = []
    for tried, (name, reference) in enumerate(references.items()):
        now = time.monotonic()
        share = now + (deadline - now) / min(2, len(references) - tried)
        answer = _ask(functools.partial(goals.is_below, reference=reference), formula, share)
        if answer == "none":
            return Proof("proved", f"where the risk bound is under 1, the gap is never below that of\n{name}")
        if isinstance(answer, str):
            reasons.append(f"{name}: no answer within the prover's limits")
            continue
        if refutation := _refute_level(subject, formula, [_case(subject, answer)], deadline, rises=rises):
            return refutation
        reasons.append(f"{name}: it may be below")
    return Proof(
        "undecided", "\n".join(["it was not shown to be above a proved PUB, which is no fault", *reasons])
    )


def _first_suspects(subject: Subject) -> Iterator[Case]:
    for n, n_test in subject.sizes((1, 10, 1000), others=()):
        yield from (Case(n, n_test, L, m) for L in SPOT_LEVELS[1:4] for m in sorted({0, n // 10, n // 2}))


def _refute_level(
    subject: Subject, formula: sympy.Expr, suspects: Iterable[Case], deadline: float, *, rises: bool
) -> Proof | None:
    """All counts up to m fail together if m is 0, or if the risk bound is proved to rise with them."""
    for case in suspects:
        if time.monotonic() < deadline and case.is_quick and (rises or case.errors == 0):
            most = _limits(formula, case)[1]
            if most < 1:
                gap: Gap = max(subject.gap(case), Fraction(math.nextafter(max(float(most), -1), 1)))
                failure = tail_failure(case, gap)
                if failure and MP.log(failure.probability) > -case.log_inv_delta * (1 - NOISE) + NOISE:
                    return Proof("refuted", str(replace(failure, gap=subject.gap(case))))
    return None


# The prover and its witnesses


def _ask(goal: Callable[[sympy.Expr, float], list[Any]], formula: sympy.Expr, deadline: float) -> Answer:
    try:
        formulas = goal(formula, deadline)
    except TimeoutError:
        return "unknown"
    return solve(formulas, integers=goals.INTEGERS, seconds=deadline - time.monotonic())


def _case(subject: Subject, values: dict[str, Fraction]) -> Case:
    """The legal arguments nearest to the prover's."""
    errors, n, n_test = (min(round(values.get(name, 0)), MAX_SAMPLE) for name in goals.INTEGERS)
    n, L = max(n, 1), _as_level(values.get("log_inv_delta", Fraction(0)))
    return Case(n, max(n_test, 1) if subject.has_ghost else None, L, min(max(errors, 0), n))


def _as_level(value: Fraction) -> float:
    return float(min(max(value, Fraction(0)), Fraction(LARGEST_L)))


def _limits(formula: sympy.Expr, case: Case) -> tuple[Real, Real]:
    """Two numbers that surely hold the gap between them."""
    try:
        return limits(formula, case.arguments)
    except Undefined:
        return MP.inf, MP.inf
    except Unsure:
        return -MP.inf, MP.inf
