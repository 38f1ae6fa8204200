"""§7.2: Theorem 2, with n′ = n and G_WOR, and with constants that the paper leaves implicit.

The argument: l̄/m ≤ 4 + 2L, so the mean of L grows by a bounded factor a step, whatever n and the counts are.
Markov's inequality gives Eq. (3), and √n·G ≤ 3L + 2 gives the theorem.
"""

from sympy import And, Eq, Function, Implies, Limit, Symbol, log, oo, sqrt

from microchoice_theory.formula import Formula
from microchoice_theory.notation import G, L, ell, m, n, n_test, t, t_next
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s4_pubs import G_WOR
from microchoice_theory.paper.s5_lift import LIFTED_GAP
from microchoice_theory.paper.s6_procedure import ALTERNATIVES_BOUND, FIRST_LEVEL
from microchoice_theory.precision import Number, Real

rate = Symbol("p", positive=True)
"""The training error rate m/n, held fixed as n grows."""
epsilon = Symbol("epsilon", positive=True)
C = Symbol("C", positive=True)
mean_bound = Symbol("B", positive=True)
"""A bound on the mean of ln(1/δ_out) that does not depend on n."""

_c = sqrt(2 * L)
output_gap = LIFTED_GAP.expression.subs(G, G_WOR.expression).subs(n_test, n)
"""G_{L_n}, the procedure's output."""

BALANCED_ALTERNATIVES = Eq(
    ALTERNATIVES_BOUND.expression.subs(G, G_WOR.expression).subs(n_test, n),
    2 * m + _c**2 / 2 + _c / 2 * sqrt(_c**2 + 8 * m),
    evaluate=False,
)

MEAN_RANK_BOUND = Implies(And(m >= 1, Eq(ell, BALANCED_ALTERNATIVES.rhs)), ell / m <= 4 + 2 * L)
"""l̄/m is the mean of R."""

NEXT_MEAN_LEVEL = Formula(
    name="a bound on E ln 1/δ_{j+1}",
    place="§7.2, Precedence order",
    expression=L + log(t / t_next) + (4 + 2 * L) * log(2),
    assumptions=("n′ = n.", "L bounds the mean of ln 1/δ_j."),
)

SCALED_GAP_BOUND = Implies(m <= n, sqrt(n) * output_gap <= 3 * L + 2)

SCALED_GAP_LIMIT = Formula(
    name="lim √n·G",
    place="§7.2",
    expression=2 * sqrt(rate * L),
    assumptions=("n′ = n and m = p·n.", "L is fixed."),
)
GAP_LIMIT = Eq(Limit(sqrt(n) * output_gap.subs(m, rate * n), n, oo), SCALED_GAP_LIMIT.expression)

LEVEL_TAIL = Formula(
    name="a bound on P(δ_out < ε)",
    place="§7.2, Eq. (3)",
    expression=mean_bound / log(1 / epsilon),
    assumptions=("ε < 1.",),
)
EQ_3 = And(
    Function("P_z")(Symbol("delta_out", positive=True) < epsilon) <= LEVEL_TAIL.expression,
    Eq(Limit(LEVEL_TAIL.expression, epsilon, 0), 0),
)

GAP_TAIL = Formula(
    name="a bound on P(√n·G > C)",
    place="§7.2, Theorem 2",
    expression=3 * mean_bound / (C - 2),
    assumptions=("C > 2.",),
)
THEOREM_2 = And(
    Function("P_IID")(sqrt(n) * G > C) <= GAP_TAIL.expression, Eq(Limit(GAP_TAIL.expression, C, oo), 0)
)


def mean_level_bound(*, steps: int, delta: Number) -> Real:
    """B, for runs of at most this many steps with the paper's t_j."""
    level = FIRST_LEVEL(t=step_weight(0), delta_o=delta)
    for j in range(steps):
        level = NEXT_MEAN_LEVEL(log_inv_delta=level, t=step_weight(j), t_next=step_weight(j + 1))
    return level
