"""§6.4: the accounting of the computational procedure, on the error counts m_0, m_1, …

Two things differ from the printed text. Levels are carried as L = ln(1/δ). And each classifier is bounded
before the update, so the last one draws no rank.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from sympy import log

from microchoice_theory.formula import Formula
from microchoice_theory.notation import G, L, delta_o, m, n, n_test, q, t, t_next
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s5_lift import RISK_BOUND
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT
from microchoice_theory.paper.s6_statements import UNIFORM_WEIGHT
from microchoice_theory.precision import Number, Real
from microchoice_theory.twins import Twin

FIRST_LEVEL = Formula(
    name="ln 1/δ_0",
    place="§6.4, Initialization",
    expression=-log(t * delta_o / 2),
    assumptions=("t is t_0.", "0 < δ_o < 1."),
)

ALTERNATIVES_BOUND = Formula(
    name="l̄_j",
    place="§6.4, Alternatives set size",
    expression=m + n_test * (m / n + G),
    assumptions=("G is a PUB for sampling without replacement, at level δ_j.",),
)

NEXT_LEVEL = Formula(
    name="ln 1/δ_{j+1}",
    place="§6.4, Precedence order",
    expression=L - log(t_next / t * q),
    assumptions=("q is the weight of the rank R_j.",),
)


@dataclass(frozen=True)
class Step:
    """The procedure's variables for one classifier c_j."""

    errors: int
    log_inv_delta: Real
    risk_bound: Real
    alternatives_bound: Real
    closes: bool
    """Whether the risk bound at this level would be 1 even with no errors."""


def procedure(
    errors: Iterable[int],
    *,
    n: int,
    n_test: int,
    delta: Number,
    pub: Twin,
    draw_rank: Callable[[Step], int],
    step_weights: Callable[[int], Fraction] = step_weight,
) -> Iterator[Step]:
    """Yield one step for each count. ``draw_rank`` gives R_j, and is asked only when a step follows."""

    def weigh(step: Step) -> Real:
        return CHOICE_WEIGHT(n=n, n_test=n_test, rank=draw_rank(step))

    return _steps(errors, n, n_test, delta, pub, weigh, step_weights)


def uniform_procedure(
    errors: Iterable[int], *, n: int, n_test: int, delta: Number, pub: Twin
) -> Iterator[Step]:
    """The same with q = 1/l̄, which §6.3 gives as the bound of Gat (2001)."""

    def weigh(step: Step) -> Real:
        return UNIFORM_WEIGHT(alternatives=step.alternatives_bound)

    return _steps(errors, n, n_test, delta, pub, weigh, step_weight)


def _steps(
    errors: Iterable[int],
    n: int,
    n_test: int,
    delta: Number,
    pub: Twin,
    weigh: Callable[[Step], Real],
    step_weights: Callable[[int], Fraction],
) -> Iterator[Step]:
    level = FIRST_LEVEL(t=step_weights(0), delta_o=delta)
    step = None
    for j, count in enumerate(errors):
        if step is not None:
            weight = weigh(step)
            level = NEXT_LEVEL(log_inv_delta=level, t=step_weights(j - 1), t_next=step_weights(j), q=weight)
        gap = pub.gap(errors=count, n=n, n_test=n_test, log_inv_delta=level)
        flawless_gap = pub.gap(errors=0, n=n, n_test=n_test, log_inv_delta=level)
        step = Step(
            errors=count,
            log_inv_delta=level,
            risk_bound=RISK_BOUND(errors=count, n=n, n_test=n_test, gap=gap),
            alternatives_bound=ALTERNATIVES_BOUND(errors=count, n=n, n_test=n_test, gap=gap),
            closes=RISK_BOUND(errors=0, n=n, n_test=n_test, gap=flawless_gap) == 1,
        )
        yield step
