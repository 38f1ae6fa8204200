"""The code beside its definition, its formula or its tail, and beside the exact PUB."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

import sympy

from microchoice.battery.level import SPOT_LEVELS
from microchoice.battery.search import search
from microchoice.battery.subject import ROUNDING, Case, Note, Refusal, Subject, some_errors
from microchoice.errors import InputError
from microchoice.pubs.formula import FormulaPub, for_errors, with_argument_names
from microchoice.pubs.registry import BUILT_IN, is_built_in, require_some_bound
from microchoice.pubs.tail import TailPub
from microchoice.pubs.terms import binomial_tail, hypergeometric_tail
from microchoice_theory.precision import MP, NOISE, Real, real
from microchoice_theory.pub_definitions import PUB_DEFINITIONS, PubDefinition
from microchoice_theory.user_formulas.values import Unsure, limits
from microchoice_theory.worlds.evaluator import Undefined

_SIZES = (1, 3, 10, 1000, 10**9)


def agreement(subject: Subject) -> str:
    if is_built_in(subject.pub):
        _match_definition(subject, PUB_DEFINITIONS[subject.pub.name])
        return "never below its definition in the theory, and within 1e-9 of it"
    try:
        require_some_bound(subject.pub)
    except InputError as error:
        raise Refusal(str(error)) from error
    if isinstance(subject.pub, TailPub):
        agreed = "within 1e-9 of where its tail, at 50 digits, reaches delta, and never below"
        return _compare(subject, subject.pub.tail, _match_tail, agreed)
    if (formula := getattr(subject.pub, "formula", None)) is None:
        return Note("it has none, so nothing was compared")
    plain_formula(subject)
    agreed = "within 1e-9 of its formula at 50 digits"
    if isinstance(subject.pub, FormulaPub):
        return _compare(subject, subject.pub.written, _match_formula, f"{agreed}, and never below it")
    return _compare(subject, for_errors(formula), _match_formula, agreed)


def plain_formula(subject: Subject) -> sympy.Expr:
    """The PUB's formula in the names of the arguments of ``gap``, or a `Refusal` if it is no such thing."""
    formula = getattr(subject.pub, "formula", None)
    if not isinstance(formula, sympy.Expr):
        raise Refusal(f"Its formula must be a sympy expression, not {formula!r}.")
    try:
        plain = with_argument_names(formula)
    except InputError as error:
        raise Refusal(str(error)) from error
    if plain.has(sympy.Symbol("n_test")) and not subject.has_ghost:
        raise Refusal("Its formula has n_test, which an IID PUB is not given.")
    return plain


def _cases(subject: Subject) -> Iterator[Case]:
    for n, n_test in subject.sizes(_SIZES, others=()):
        yield from (Case(n, n_test, L, m) for L in SPOT_LEVELS[::2] for m in some_errors(n))


def _match_definition(subject: Subject, definition: PubDefinition) -> None:
    for case in _cases(subject):
        gap = subject.gap(case)
        if gap == math.inf or definition.admits(
            Fraction(gap - case.rounding(gap)) - Fraction(1, 10**40), **case.arguments
        ):
            raise Refusal(f"{case} = {float(gap)!r}\nis too far above its definition.")
        if not definition.admits(Fraction(gap), **case.arguments):
            raise Refusal(f"{case} = {float(gap)!r}\nis below its definition.")


def _compare(
    subject: Subject, term: sympy.Expr, match: Callable[[Subject, sympy.Expr, Case], None], agreed: str
) -> str:
    """On a grid, at δ = 1 and at drawn cases. A case that mpmath cannot settle is counted apart."""
    has_sums = term.has(binomial_tail, hypergeometric_tail)
    settled: dict[Case, bool] = {}

    def compare(case: Case) -> None:
        if case.is_quick or not has_sums:
            try:
                match(subject, term, case)
                settled[case] = True
            except Unsure:
                settled[case] = False

    for case in _cases(subject):
        compare(case)
        if case.log_inv_delta == SPOT_LEVELS[0]:
            compare(case._replace(log_inv_delta=0.0))
    search(subject.has_ghost, lambda pair: compare(pair.case), every=2 if has_sums else 1)
    count = sum(settled.values())
    if not count:
        return Note("mpmath could settle no case, so nothing was compared")
    rest = f"; mpmath could not settle {len(settled) - count:,} more" if count < len(settled) else ""
    return f"{agreed}\nat {count:,} cases, from a grid and drawn{rest}"


def _match_formula(subject: Subject, formula: sympy.Expr, case: Case) -> None:
    """Two risk bounds of 1 or more agree, so that code may cap what would overflow."""
    gap, room = subject.gap(case), 1 - case.rate
    try:
        low, high = limits(formula, case.arguments)
    except Undefined as error:
        if gap < room:
            raise Refusal(f"{case} = {float(gap)!r},\nbut its formula has no real value: {error}.") from error
        return
    ours, least, most = (min(value, real(room)) for value in (real(gap), low, high))
    allowed = real(case.rounding(min(gap, 1))) + NOISE
    if not least - allowed <= ours <= most + allowed:
        raise Refusal(f"{case} = {float(gap)!r},\nbut its formula gives {MP.nstr(low, 17)}.")
    if isinstance(subject.pub, FormulaPub) and real(gap) < low:
        raise Refusal(f"{case} = {float(gap)!r}\nis below its formula, which gives {MP.nstr(low, 25)}.")
    if most - least > allowed:
        raise Unsure


def _match_tail(subject: Subject, tail: sympy.Expr, case: Case) -> None:
    """The tail is at most δ at the first unknown that the bound leaves out, and is not yet so just before it."""
    n, n_test, L, m = case
    gap = subject.gap(case)
    bound = Fraction(min(case.rate + gap, 1))
    left_out: Fraction | int
    kept: Fraction | int
    if n_test is None:
        name, left_out, kept = "p", bound, bound * (1 - ROUNDING)
        is_in_range = kept > case.rate
    else:
        name, kept = "K", m + math.floor(bound * n_test)
        left_out, is_in_range = kept + 1, kept > m and kept >= case.rate * (n + n_test)

    def ratio(unknown: Fraction | int) -> tuple[Real, Real]:
        try:
            low, high = limits(tail, case.arguments | {name: unknown})
        except Undefined:
            return MP.inf, MP.inf
        return low * MP.exp(L) * (1 - NOISE), high * MP.exp(L) * (1 + NOISE)

    if bound < 1 and (least := ratio(left_out)[0]) > 1:
        raise Refusal(
            f"{case} = {float(gap)!r}\nrules out {name} = {float(left_out):.17g}, "
            f"where its tail is {MP.nstr(least, 17)} times delta."
        )
    if is_in_range and ratio(kept)[1] < 1:
        raise Refusal(
            f"{case} = {float(gap)!r}\nallows {name} = {float(kept):.17g}, where its tail is already below delta."
        )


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
