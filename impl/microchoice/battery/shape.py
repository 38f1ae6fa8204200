"""What the procedure needs of a PUB besides its level: monotone, defined everywhere, and a pure function."""

import copy
import math
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

from microchoice.battery.level import LARGE, LEVELS, SMALL, SPOT_LEVELS
from microchoice.battery.search import Pair, search
from microchoice.battery.subject import LARGEST_L, Case, Gap, Refusal, Subject, some_errors
from microchoice.limits import MAX_SAMPLE

_EXTREME_LEVELS = (0.0, 1e-12, 1e-3, 710.0, 746.0, 1500.0, 1e5, 1e10, LARGEST_L)  # exp overflows from 710.
_FINE_LEVELS = sorted({*_EXTREME_LEVELS, *(1.25**k for k in range(-6, 31))})
_FEW_ULPS = Fraction(1, 2**50)
_REPEATS = 300
_PARTS = 5  # Of a stretch that is searched for a fall.


def monotonicity(subject: Subject) -> str:
    """The gap never falls as L grows, as Theorem 1 needs; the clipped risk bound never falls as m grows."""
    for sizes, levels in (SMALL, LEVELS), (LARGE, SPOT_LEVELS):
        for n, n_test in subject.sizes(sizes):
            counts = range(n + 1) if n in SMALL else some_errors(n)
            for m in counts:
                _rises_with_level(subject, [Case(n, n_test, L, m) for L in levels])
            for L in levels:
                _rises_with_errors(subject, [Case(n, n_test, L, m) for m in counts])
    for n, n_test in subject.sizes((1, 30, 1000)):
        for m in sorted({0, n // 10, n}):
            _rises_with_level(subject, [Case(n, n_test, L, m) for L in _FINE_LEVELS])
    for n, n_test in subject.sizes((200,), others=()):
        _rises_with_errors(subject, [Case(n, n_test, 3.0, m) for m in range(n + 1)])
    search(subject.has_ghost, lambda pair: _rises_across(subject, pair))
    search(subject.has_ghost, lambda pair: _close_in(subject, pair.case), every=12)
    return "the gap rises with log_inv_delta, and the risk bound with errors, on grids and at drawn cases"


def _rises_with_level(subject: Subject, cases: list[Case], *, is_close: bool = False) -> list[Gap]:
    """The gaps. Between cases that may be very close, a fall within rounding does not count."""
    for low, high in pairwise(cases):
        before, after = subject.gap(low), subject.gap(high)
        if low.log_inv_delta == 0 and before == math.inf:
            continue  # A formula may have no value at δ = 1, which no run asks for.
        if after < before and not (is_close and before <= after + high.rounding(after)):
            raise Refusal(
                f"The gap falls as log_inv_delta grows:\n{low} = {float(before)!r}\n{high} = {float(after)!r}"
            )
    return [subject.gap(case) for case in cases]


def _rises_with_errors(subject: Subject, cases: list[Case], *, is_close: bool = False) -> list[Gap]:
    """The risk bounds. A flat one, less m/n in floats, wobbles in its last bits. No theorem minds that."""
    bounds = [min(case.rate + subject.gap(case), Fraction(1)) for case in cases]
    for (low, before), (high, after) in pairwise(zip(cases, bounds, strict=True)):
        if after < before and before - after > _FEW_ULPS + is_close * high.rounding(subject.gap(high)):
            raise Refusal(
                f"The risk bound falls as errors grows:\n{float(before)!r} from {low}\n{float(after)!r} from {high}"
            )
    return bounds


def _rises_across(subject: Subject, pair: Pair) -> None:
    if pair.moved == "log_inv_delta":
        _rises_with_level(subject, list(pair.cases), is_close=True)
    if pair.moved == "errors":
        _rises_with_errors(subject, list(pair.cases), is_close=True)


def _close_in(subject: Subject, case: Case) -> None:
    """Where a PUB changes formula it may drop at one point, which two drawn neighbours would seldom straddle."""

    def gaps(steps: range) -> list[Gap]:
        cases = [case._replace(log_inv_delta=case.log_inv_delta * 1.001**step) for step in steps]
        return _rises_with_level(subject, cases, is_close=True)

    def bounds(steps: range) -> list[Gap]:
        cases = [case._replace(errors=min(max(case.errors + step, 0), case.n)) for step in steps]
        return _rises_with_errors(subject, cases, is_close=True)

    if case.is_quick:
        _follow_dip(gaps, 3000)
        _follow_dip(bounds, min(case.errors, case.n - case.errors) + 20)


def _follow_dip(values: Callable[[range], list[Gap]], span: int) -> None:
    """Cut a stretch around 0 into parts, and go on in the one that rises least beside its two neighbours."""
    width = _PARTS ** math.ceil(math.log(span, _PARTS))
    low = -width // 2
    while width := width // _PARTS:
        steps = range(low - width, low + (_PARTS + 2) * width, width)
        rises = [float(min(b, 1) - min(a, 1)) for a, b in pairwise(values(steps))]
        low = steps[min(range(1, _PARTS + 1), key=lambda k: 2 * rises[k] - rises[k - 1] - rises[k + 1])]


def edge_cases(subject: Subject) -> str:
    """There is an answer at every corner of the domain."""
    for n, n_test in subject.sizes((1, 2, 1000, MAX_SAMPLE), others=(1, MAX_SAMPLE)):
        if n_test is None or n_test <= MAX_SAMPLE:
            for L in _EXTREME_LEVELS:
                for m in sorted({0, 1, n - 1, n}):
                    subject.gap(Case(n, n_test, L, m))
    tried = f"no errors and all errors; n from 1 to {MAX_SAMPLE:.0e}; log_inv_delta from 0 to {LARGEST_L:.0e}"
    if infinite := [case for case, gap in subject.answers.items() if gap == math.inf]:
        share = f"{len(infinite):,} of the {len(subject.answers):,} cases tried"
        return f"{tried}\nthe gap is infinite at {share}, the least of which is\n{min(infinite)}"
    return tried


def purity(subject: Subject) -> str:
    """Questions already put get the same answers, in another order and twice running."""
    asked = sorted(case for case in subject.answers if case.n <= 10**4)
    again = asked[:: len(asked) // _REPEATS + 1]
    if not again:
        raise Refusal("It gave no answer that could be asked for again.")
    for case in again:
        for answer in subject.ask(case), subject.ask(case):
            if answer != (first := subject.gap(case)):
                raise Refusal(f"{case}\nwas {float(first)!r}, and later {float(answer)!r}.")
    try:
        other = Subject(copy.deepcopy(subject.pub))
    except Exception:  # It holds something like a lock or a file.
        other = Subject(subject.pub)
    search(subject.has_ghost, lambda pair: _either_order(subject, other, pair), every=4)
    return "the same arguments give the same gap, in whatever order they were asked"


def _either_order(subject: Subject, other: Subject, pair: Pair) -> None:
    """A cache with too coarse a key never changes its answer. But a copy can be asked the other way round."""
    # The other checks have asked about this pair, so move it to where no cache has been.
    cases = [case._replace(log_inv_delta=case.log_inv_delta * 1.37) for case in pair.cases if case.is_quick]
    forward = [subject.ask(case) for case in cases]
    backward = [other.ask(case) for case in reversed(cases)][::-1]
    for case, neighbour, one, two in zip(cases, reversed(cases), forward, backward, strict=True):
        if one != two:
            raise Refusal(
                f"{case}\nwas {float(one)!r} or {float(two)!r}, as it was asked before or after\n{neighbour}."
            )
