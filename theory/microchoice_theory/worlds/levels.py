"""§3: V is a level-δ PUB of U if P(V < U) ≤ δ for the whole family. This computes the worst P(V < U).

A PUB at one sample size and level is a table: ``gaps[m]`` for m = 0, …, n training errors.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import comb, floor


@dataclass(frozen=True)
class WorstCase:
    """The largest failure probability, and the p (IID) or the count k (without replacement) behind it."""

    probability: Fraction
    unknown: Fraction | int


def worst_iid(gaps: Sequence[Fraction]) -> WorstCase:
    """The supremum over p of P(gap < p − m/n), for m binomial.

    With risk bounds that rise in m, the PUB fails on a lower tail. The tail shrinks as p grows and gains
    a term as p passes a bound, so the supremum is approached just above one of the bounds. A table that
    does not rise is first lowered until it does, which can only overstate the result.
    """
    n = len(gaps) - 1
    bounds = [Fraction(m, n) + gap for m, gap in enumerate(gaps)]
    rising = list(accumulate(reversed(bounds), min))[::-1]
    cases = [WorstCase(Fraction(0), Fraction(1))]
    for m, bound in enumerate(rising):
        if bound < 1:
            p = max(bound, Fraction(0))
            cases.append(WorstCase(binomial_tail(m, n, p), p))
    return max(cases, key=lambda case: case.probability)


def binomial_tail(m: int, n: int, p: Fraction) -> Fraction:
    """P(Bin(n, p) ≤ m)."""
    yes, no = p.numerator, p.denominator - p.numerator
    last, ways, power = min(m, n), 0, 1
    for i in range(last + 1):  # Horner's rule: each term still lacks no^(n − last).
        ways, power = ways * no + comb(n, i) * power, power * yes
    return Fraction(ways * no ** (n - last), p.denominator**n)


def worst_without_replacement(gaps: Sequence[Fraction], *, n_test: int) -> WorstCase:
    """The maximum over k of P(gap < (k − m)/n′ − m/n), when m of k errors fall among the n of n + n′."""
    n = len(gaps) - 1
    most_covered = [m + floor(n_test * (Fraction(m, n) + gap)) for m, gap in enumerate(gaps)]

    def failing_splits(k: int) -> int:
        possible = range(max(0, k - n_test), min(n, k) + 1)
        return sum(comb(k, m) * comb(n + n_test - k, n - m) for m in possible if most_covered[m] < k)

    worst = max(range(n + n_test + 1), key=failing_splits)
    return WorstCase(Fraction(failing_splits(worst), comb(n + n_test, n)), worst)


def within_level(probability: Fraction, *, log_inv_delta: Fraction) -> bool:
    """Decide probability ≤ e^−L exactly, for L ≥ 0, by enclosing e^L with its Taylor series.

    This ends because e^L is irrational for every rational L > 0.
    """
    if log_inv_delta < 0:
        raise ValueError(f"log_inv_delta must be at least 0, not {log_inv_delta}")
    if probability == 0:
        return True
    limit = 1 / probability
    total, term, k = Fraction(1), Fraction(1), 0
    while total <= limit:
        k += 1
        term *= log_inv_delta / k
        # From here on each term is at most half the one before, so all that remain sum to at most 2·term.
        if k >= 2 * log_inv_delta and total + 2 * term <= limit:
            return True
        total += term
    return False
