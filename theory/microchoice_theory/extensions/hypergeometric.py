"""An extension to §4: the exact PUB for sampling without replacement.

K is the largest count of errors in the train-test set, at most m + n′, with P(Hyp(n + n′, K, n) ≤ m) > δ.
At δ = 1 no count qualifies, and K is m.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from statistics import NormalDist
from typing import Literal

from sympy import And, Eq, Expr, Sum, Symbol, binomial

from microchoice_theory.claim import Claim, Remark
from microchoice_theory.formula import Formula
from microchoice_theory.notation import delta, m, n, n_test
from microchoice_theory.paper.s4_pubs import ERRS_ON_K, G_WOR, TEST_LESS_TRAINING, k
from microchoice_theory.precision import Number, Real, real
from microchoice_theory.terms import MaxOver, P, Span, Where, named, unfolded
from microchoice_theory.worlds.tails import Hypergeometric, tail_exceeds

K = Symbol("K", integer=True, nonnegative=True)
"""A count of errors that the whole train-test set might have."""
i = Symbol("i", integer=True, nonnegative=True)

MASS = binomial(K, i) * binomial(n + n_test - K, n - i) / binomial(n + n_test, n)

TEST_GAP = Formula(
    name="test error rate less training error rate",
    place="§4, the without-replacement case",
    expression=unfolded(TEST_LESS_TRAINING).subs(k, K),
    assumptions=("m of the K errors are in the training set.",),
)

_mass = named("h_K(i)", MASS)
_LARGEST = named(r"\bar{K}", MaxOver(K, K, Where(delta < Sum(MASS, (i, 0, m)), K, Span(0, n + n_test))))


def _ways(wrong: Expr, right: Expr) -> Expr:
    """The chance of so many wrong and right training points, besides the point that K + 1 would mark."""
    return binomial(K, wrong) * binomial(n + n_test - K - 1, right) / binomial(n + n_test, n)


_crossing = named("w_i", _ways(i, n - i - 1))
"""The chance that one more marked point lifts the count from i to i + 1."""
_CODE = ("microchoice.pubs.inverted:HypergeometricTail",)

ENTRIES = (
    Claim(
        id="hypergeometric_tail_steps",
        title="How a hypergeometric term moves with K",
        place="extends §4",
        statement=And(
            Eq(
                _mass - named("h_{K+1}(i)", MASS.subs(K, K + 1)),
                _crossing - named("w_{i-1}", _ways(i - 1, n - i)),
                evaluate=False,
            ),
            Eq(_mass - _crossing, _ways(i, n - i), evaluate=False),
        ),
        assumptions=("0 ≤ K < n + n′.",),
        code=_CODE,
        kind="extension",
    ),
    Claim(
        id="pub_hypergeometric",
        title="The hypergeometric PUB has its level",
        place="extends §4",
        statement=P(k > _LARGEST) <= delta,
        assumptions=(*G_WOR.assumptions, ERRS_ON_K, "δ < 1. The gap is (K̄ − m)/n′ − m/n."),
        uses=("pub_definition", "hypergeometric_tail_steps"),
        code=_CODE,
        kind="extension",
        coq=("pub_hypergeometric",),
        beyond_coq="Coq's gap is the least that passes the test. It does not prove that this is the one that K̄ gives.",
    ),
    Remark(
        id="hypergeometric_monotone",
        title="The hypergeometric PUB rises as δ falls, and its risk bound with m",
        place="extends §4",
        text="A smaller δ rules out fewer counts. Summed over i ≤ m, the steps of a term make the tail fall as "
        "K grows, and make the tail at (K + 1, m + 1) at least that at (K, m). So each further training error "
        "raises the largest count by at least 1.",
        uses=("pub_hypergeometric", "hypergeometric_tail_steps"),
        code=_CODE,
        kind="extension",
    ),
)


@dataclass(frozen=True)
class HypergeometricDefinition:
    """The PUB `TEST_GAP` at the largest K that the level does not rule out."""

    sampling: Literal["without-replacement"] = "without-replacement"

    def exact_gap(self, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None) -> Fraction:
        """The gap, which is rational."""
        n_test = required(n_test)
        most = largest_count(errors=errors, n=n, n_test=n_test, log_inv_delta=log_inv_delta)
        return TEST_GAP.exactly(K=most, errors=errors, n=n, n_test=n_test)

    def gap(self, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None) -> Real:
        """The gap at 50 digits."""
        return real(self.exact_gap(errors=errors, n=n, n_test=n_test, log_inv_delta=log_inv_delta))

    def admits(
        self, gap: Fraction, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None
    ) -> bool:
        """Whether the first count that this gap does not cover is ruled out."""
        n_test = required(n_test)
        covered = errors + math.floor(n_test * (Fraction(errors, n) + gap))
        return covered >= errors and not _plausible(covered + 1, errors, n, n_test, log_inv_delta)


@lru_cache(maxsize=2**16)
def largest_count(*, errors: int, n: int, n_test: int, log_inv_delta: Number) -> int:
    """K: widen a bracket around a guess until it holds the answer, then bisect."""

    def ruled_out(count: int) -> bool:
        return count > errors and not _plausible(count, errors, n, n_test, log_inv_delta)

    low = _guess(errors, n, n_test, float(log_inv_delta))
    high, stride = low + 1, 1
    while ruled_out(low):
        low, high, stride = max(errors, low - stride), low, 4 * stride
    while not ruled_out(high):
        low, high, stride = high, high + stride, 4 * stride
    return low + bisect_left(range(low + 1, high), True, key=ruled_out)


def _plausible(count: int, errors: int, n: int, n_test: int, log_inv_delta: Number) -> bool:
    if count > errors + n_test:
        return False
    return tail_exceeds(Hypergeometric(n + n_test, count, n), errors, log_inv_delta=log_inv_delta)


def _guess(errors: int, n: int, n_test: int, level: float) -> int:
    """Where the signed root of the deviance meets the normal quantile. A guess only saves time."""
    if level == 0 or errors == n:
        return errors + (n_test if level else 0)
    if level < 1:
        quantile = NormalDist().inv_cdf(-math.expm1(-level))
    else:
        quantile = -NormalDist().inv_cdf(math.exp(-level)) if level < 700 else math.sqrt(2 * level)
    seen, total = errors + 0.5, n + n_test

    def signed_root(count: int) -> float:
        excess = count * n / total - seen
        cells = (seen, excess), (n - seen, -excess), (count - seen, -excess)
        fourth = n_test - count + seen, excess
        above_minus_one = math.nextafter(-1, 0)  # Rounding can empty a cell that is all but empty.
        deviance = -2 * sum(
            size * math.log1p(max(shift / size, above_minus_one)) for size, shift in (*cells, fourth)
        )
        return math.copysign(math.sqrt(abs(deviance)), excess)

    return errors + bisect_left(range(errors + 1, errors + n_test + 1), quantile, key=signed_root)


def required(n_test: int | None) -> int:
    """n′, which a definition for sampling without replacement cannot do without."""
    if n_test is None:
        raise TypeError("a PUB for sampling without replacement needs n_test")
    return n_test
