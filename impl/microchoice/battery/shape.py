"""What the procedure needs of a PUB besides its level: monotone, defined everywhere, and a pure function."""

from fractions import Fraction
from itertools import pairwise

from microchoice.battery.level import LARGE, LEVELS, SMALL, SPOT_LEVELS
from microchoice.battery.subject import LARGEST_L, Case, Refusal, Subject, some_errors
from microchoice.limits import MAX_SAMPLE

_EXTREME_LEVELS = (0.0, 1e-12, 1e-3, 710.0, 746.0, 1500.0, 1e5, 1e10, LARGEST_L)  # exp overflows from 710.
_FINE_LEVELS = sorted({*_EXTREME_LEVELS, *(1.25**k for k in range(-6, 31))})
_FEW_ULPS = Fraction(1, 2**50)
_REPEATS = 300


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
    return "the gap rises with log_inv_delta, and the risk bound with errors"


def _rises_with_level(subject: Subject, cases: list[Case]) -> None:
    for low, high in pairwise(cases):
        before, after = subject.gap(low), subject.gap(high)
        if after < before:
            raise Refusal(
                f"The gap falls as log_inv_delta grows:\n{low} = {float(before)!r}\n{high} = {float(after)!r}"
            )


def _rises_with_errors(subject: Subject, cases: list[Case]) -> None:
    """A flat bound, less m/n in floats, wobbles in its last bits. No theorem minds that."""
    for low, high in pairwise(cases):
        before, after = (min(case.rate + subject.gap(case), 1) for case in (low, high))
        if after < before - _FEW_ULPS:
            raise Refusal(
                f"The risk bound falls as errors grows:\n{float(before)!r} from {low}\n{float(after)!r} from {high}"
            )


def edge_cases(subject: Subject) -> str:
    """There is an answer at every corner of the domain."""
    for n, n_test in subject.sizes((1, 2, 1000, MAX_SAMPLE), others=(1, MAX_SAMPLE)):
        if n_test is None or n_test <= MAX_SAMPLE:
            for L in _EXTREME_LEVELS:
                for m in sorted({0, 1, n - 1, n}):
                    subject.gap(Case(n, n_test, L, m))
    return f"no errors and all errors; n from 1 to {MAX_SAMPLE:.0e}; log_inv_delta from 0 to {LARGEST_L:.0e}"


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
    return "the same arguments give the same gap"
