"""Beyond the paper, method ``exact``: §6.4 with an integer l̄, and R drawn from the rank's own law."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import count

from sympy import And, Eq, Implies, Min, floor

from microchoice_theory.claim import Claim
from microchoice_theory.formula import Formula
from microchoice_theory.notation import ell, ell_bar, m, n, n_test
from microchoice_theory.paper import s7_theorem_1 as proof
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_precedence import RANK_TAIL
from microchoice_theory.paper.s6_procedure import Step, procedure
from microchoice_theory.paper.s7_theorem_1 import G_WOR, c_i, i, l_i, level, m_i, size_bound
from microchoice_theory.precision import NOISE, Number
from microchoice_theory.pub_definitions import PubDefinition

INTEGER_BOUND = Formula(
    name="the integer l̄",
    place="extension",
    expression=Min(floor(ell), m + n_test),
    assumptions=("The argument is the real l̄ of §6.4, which is at least m.",),
)

_exact = partial(Claim, kind="extension", place="docs/proofs/extensions.md, Method exact")
_TRACE = "microchoice.core.procedure:procedure"
_WRITTEN = "The general case rests on the written proof in docs/proofs/extensions.md."
_METHOD = (
    "The formula is that of §7.1, but the levels δ_i come from another procedure: l̄_i is floored and capped at "
    "m_i + n′, and R_i is drawn from the rank's own law under it, where §6.4 uses a geometric law."
)

ENTRIES = (
    _exact(
        id="exact_alternatives",
        title="Floored and capped, l̄ still covers l",
        statement=Implies(
            And(
                proof.within_mu,
                proof.within_pub(c_i),
                Eq(size_bound(i), m_i + floor(n_test * Min(1, m_i / n + G_WOR(c_i, level(i))))),
            ),
            size_bound(i) >= l_i,
        ),
        assumptions=(proof.ANY_PUB, "The code first raises a negative m_i/n + G_WOR to 0."),
        uses=("step_alternatives", "pub_monotone"),
        code=("microchoice.core.ranks:real_alternatives",),
    ),
    _exact(
        id="exact_rank",
        title="R has the rank's own law under l̄, whose tail grows with l̄",
        statement=Implies(ell <= ell_bar, RANK_TAIL.expression <= RANK_TAIL.expression.subs(ell, ell_bar)),
        assumptions=("l and l̄ are integers, m ≥ 1, and r ≤ l − m. For larger r the left side is 0.",),
        uses=("rank_law",),
        code=("microchoice.core.ranks:exact_rank",),
    ),
    _exact(
        id="exact_invariant",
        title="The invariant still holds with an integer l̄ and the rank's own law",
        statement=proof.INVARIANT,
        assumptions=(_METHOD, proof.ANY_PUB, proof.COUPLED, _WRITTEN),
        uses=("exact_alternatives", "exact_rank", "induction_base", "induction_step"),
        code=(_TRACE,),
    ),
    _exact(
        id="exact_theorem",
        title="Theorem 1 still holds with an integer l̄ and the rank's own law",
        statement=proof.THEOREM_1,
        assumptions=(_METHOD, proof.IID, proof.STEP_WEIGHTS, proof.ANY_PUB, proof.ANY_OUTPUT, _WRITTEN),
        uses=("exact_invariant", "theorem_1"),
        code=(_TRACE, "microchoice.kinds.perceptron.training:certify_perceptron"),
        coq=("exact_theorem",),
    ),
)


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
    pub: PubDefinition,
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
