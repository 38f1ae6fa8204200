"""§6.3: l̄, which bounds the number of alternatives; R, which bounds the rank of the one chosen; and its weight q."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from microchoice.core.ledger import Ledger
from microchoice.numerics.rounding import ball, fraction_up, precise
from microchoice.numerics.search import least_true


@precise
def geometric_rank(*, errors: int, alternatives: float, uniform: Fraction) -> int:
    """The least r ≥ 1 with ((l̄ − m)/l̄)^r ≤ ``uniform``: the law that §6.4 draws from.

    Past 10⁴⁵ or so, the ball's width can make it a little larger than that, which is the safe side.
    """
    miss = 1 - errors / Fraction(alternatives)
    if miss <= 0 or uniform == 1:
        return 1
    rank = int((ball(uniform).log() / ball(miss - 1).log1p()).upper().fmpq().ceil())
    # No ball can decide an exact tie. A tie needs miss^r and the uniform to have one denominator.
    if rank <= uniform.denominator.bit_length() and miss ** (rank - 1) == uniform:
        return rank - 1
    return rank


def exact_rank(*, errors: int, alternatives: float, uniform: Fraction) -> int:
    """The least r ≥ 1 with C(l̄ − r, m)/C(l̄, m) ≤ ``uniform``: the rank's own law, in integers."""

    size = int(alternatives)

    def reached(r: int) -> bool:
        few, many = sorted((r, errors))  # The ratio is symmetric in r and m.
        return math.perm(size - many, few) <= uniform * math.perm(size, few)

    return least_true(reached, low=1, high=size - errors + 1, guess=1)


def real_alternatives(m: int, ghost_rate: Fraction | float, n_test: int) -> float:
    """l̄ = m + n′(m/n + G): a bound on the mistakes in the training and ghost samples together."""
    return math.inf if ghost_rate == math.inf else fraction_up(m + n_test * Fraction(ghost_rate))


def whole_alternatives(m: int, ghost_rate: Fraction | float, n_test: int) -> int:
    """The same, floored and capped: the ghost sample has a whole number of mistakes, and at most n′."""
    return m + math.floor(n_test * min(ghost_rate, 1))


@dataclass(frozen=True)
class RankLaw:
    """An l̄, and the law of R under it, which is drawn by inversion."""

    alternatives_bound: Callable[[int, Fraction | float, int], float]
    draw: Callable[..., int]


GEOMETRIC = RankLaw(real_alternatives, geometric_rank)
EXACT = RankLaw(whole_alternatives, exact_rank)


def charge_rank(ledger: Ledger, rank: int, *, n: int, n_test: int) -> Ledger:
    """Pay q = n/(n + n′)·(n′/(n + n′))^(R − 1)."""
    return ledger.charge(Fraction(n, n + n_test)).charge(Fraction(n_test, n + n_test), times=rank - 1)
