"""Beyond the paper, method ``exact``: §6.4 with an integer l̄, and R drawn from the rank's own law."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import count

from sympy import And, Eq, Implies, Min, floor

from microchoice_theory.extensions.hypergeometric import TEST_GAP, K
from microchoice_theory.formula import Formula
from microchoice_theory.notation import G, ell, ell_bar, m, n_test, r
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_precedence import RANK_TAIL
from microchoice_theory.paper.s6_procedure import ALTERNATIVES_BOUND, Step, procedure
from microchoice_theory.paper.s6_statements import sizes_in_order
from microchoice_theory.precision import NOISE, Number
from microchoice_theory.twins import Twin

INTEGER_BOUND = Formula(
    name="the integer l̄",
    place="extension",
    expression=Min(floor(ell), m + n_test),
    assumptions=("The argument is the real l̄ of §6.4, which is at least m.",),
)

STILL_COVERS = Implies(
    And(ell >= K, m + n_test >= K),
    INTEGER_BOUND.expression >= K,
)
"""K, the true number of alternatives, is an integer."""

IS_THE_COUNT = Eq(ALTERNATIVES_BOUND.expression.subs(G, TEST_GAP.expression), K, evaluate=False)
"""With the hypergeometric PUB, l̄ is that PUB's K."""

bounding_tail = RANK_TAIL.expression.subs(ell, ell_bar)
"""P(R > r) under an integer l̄."""

DOMINATES = Implies(And(sizes_in_order, r <= ell - m), RANK_TAIL.expression <= bounding_tail)


@cache
def exact_tail(errors: int, bound: Fraction, rank: int) -> Fraction:
    """P(R > rank) under the integer l̄ = ``bound``."""
    if rank > bound:
        return Fraction(0)
    return RANK_TAIL.exactly(errors=errors, alternatives=bound, rank=rank)


def exact_quantile(*, errors: int, alternatives: int, uniform: Fraction) -> int:
    """The least r ≥ 1 with P(R > r) ≤ uniform, by trying each r in turn."""
    return next(rank for rank in count(1) if exact_tail(errors, Fraction(alternatives), rank) <= uniform)


def exact_procedure(
    errors: Iterable[int],
    *,
    n: int,
    n_test: int,
    delta: Number,
    pub: Twin,
    draw_rank: Callable[[Step], int],
    step_weights: Callable[[int], Fraction] = step_weight,
) -> Iterator[Step]:
    """`procedure`, with each l̄ made an integer before its rank is drawn."""

    def whole(step: Step) -> Step:
        nudged = step.alternatives_bound * (1 + NOISE)  # An integer may have been evaluated a little short.
        bound = INTEGER_BOUND(errors=step.errors, n_test=n_test, alternatives=nudged)
        return replace(step, alternatives_bound=int(bound))

    steps = procedure(
        errors,
        n=n,
        n_test=n_test,
        delta=delta,
        pub=pub,
        draw_rank=lambda step: draw_rank(whole(step)),
        step_weights=step_weights,
    )
    return map(whole, steps)
