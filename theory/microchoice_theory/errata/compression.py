"""The rival that §8 names: sample compression."""

import math
from fractions import Fraction

from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.precision import MP, Real, real


def compression_bound(*, n: int, steps: int, used: int, errors: int, delta: float) -> Real:
    """The sample-compression risk bound, after Floyd and Warmuth, of a perceptron that took ``steps`` steps.

    Its weights are a sum of that many rows, ``used`` of them distinct, so they are one of C(n + j − 1, j)
    multisets. It makes ``errors`` mistakes on the other rows, which are a test set for it.
    """
    level = step_weight(steps) * Fraction(delta) / math.comb(n + steps - 1, steps)
    return _binomial_inverse(n - used, errors, real(level))


def _binomial_inverse(n: int, errors: int, level: Real) -> Real:
    """The largest p with P(Bin(n, p) ≤ errors) ≥ level, to within 2⁻⁵⁰, for a level of at most 1/2."""
    low, high = real(Fraction(errors, n)), real(1)
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _lower_tail(n, errors, middle) >= level else (low, middle)
    return high


def _lower_tail(n: int, errors: int, p: Real) -> Real:
    """P(Bin(n, p) ≤ errors), to about 14 digits. For p above errors/n the terms fall from the top one."""
    odds, total, term = float((1 - p) / p), 1.0, 1.0
    for i in range(errors, 0, -1):
        term *= odds * i / (n - i + 1)
        total += term
        if term < 1e-20:
            break
    return MP.binomial(n, errors) * p**errors * (1 - p) ** (n - errors) * total
