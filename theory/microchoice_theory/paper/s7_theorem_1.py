"""§7.1: each line of Theorem 1's induction, as an implication between real numbers.

The induction is on w = t_i ∏ q, the weight of the path that the run took. The paper inducts on μ′ itself,
and its last line then fails. Every line is about one step, from c_i to c_{i+1}.
"""

from sympy import And, Eq, Function, Implies, Rational, Symbol, exp

from microchoice_theory.notation import G, L, delta_o, ell, ell_bar, m, n, n_test, q, r, t, t_next
from microchoice_theory.paper.s5_lift import LIFTED_GAP
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT
from microchoice_theory.paper.s6_procedure import ALTERNATIVES_BOUND, FIRST_LEVEL, NEXT_LEVEL
from microchoice_theory.paper.s6_statements import drawn_rank, true_rank

level = Symbol("delta_i", positive=True)
"""δ_i, the procedure's level."""
level_next = Symbol("delta_next", positive=True)
w = Symbol("w", positive=True)
"""t_i ∏ q over the path taken, at the true ranks."""
w_next = Symbol("w_next", positive=True)
q_true = Symbol("q_c", positive=True)
"""q_{c_i}(c_{i+1})."""
mu = Symbol("mu", positive=True)
mu_max = Symbol("muprime", positive=True)
heaviest_other = Symbol("w_max", nonnegative=True)
"""The largest weight of another path to the same classifier."""
all_others = Symbol("w_sum", nonnegative=True)
"""The total weight of those other paths."""
gap_at_weight = Symbol("G_w", real=True)
"""The PUB at the level w·δ_o/2. `G` is the PUB at the level δ_i."""

ghost_gap = (ell - m) / n_test - m / n
"""R_{S′−S}(c_i), when c_i errs on l of the n + n′ points."""

within_weight = level <= w * delta_o / 2
within_next_weight = level_next <= w_next * delta_o / 2
pub_is_monotone = Implies(within_weight, gap_at_weight <= G)
pub_holds = ghost_gap <= gap_at_weight

BASE = Implies(And(Eq(level, exp(-FIRST_LEVEL.expression)), Eq(w, t)), within_weight)

sets_alternatives = Eq(ell_bar, ALTERNATIVES_BOUND.expression)
ALTERNATIVES = Implies(And(within_weight, pub_is_monotone, pub_holds, sets_alternatives), ell_bar >= ell)

WEIGHTS = Implies(
    drawn_rank >= true_rank,
    CHOICE_WEIGHT.expression.subs(r, drawn_rank) <= CHOICE_WEIGHT.expression.subs(r, true_rank),
)

sets_level = Eq(level_next, level * exp(L - NEXT_LEVEL.expression))
extends_path = Eq(w_next, t_next / t * w * q_true)
LEVEL = Implies(And(within_weight, q <= q_true, sets_level, extends_path), within_next_weight)

STEP = Implies(
    And(
        within_weight,
        pub_is_monotone,
        pub_holds,
        sets_alternatives,
        Implies(ell_bar >= ell, drawn_rank >= true_rank),
        Implies(drawn_rank >= true_rank, q <= q_true),
        sets_level,
        extends_path,
    ),
    within_next_weight,
)

INVARIANT = level <= mu_max * delta_o / 2

MEASURES = Implies(
    And(
        within_weight,
        Implies(w >= heaviest_other, Eq(mu_max, w)),
        Implies(w < heaviest_other, Eq(mu_max, heaviest_other)),
        heaviest_other <= all_others,
        Eq(mu, w + all_others),
    ),
    And(INVARIANT, mu_max <= mu),
)

CONCLUSION = Implies(And(within_weight, pub_is_monotone, pub_holds), ghost_gap <= G)

failure_iid = Function("P_IID")(Symbol("risk", nonnegative=True) - m / n > LIFTED_GAP.expression)
failure_given_z = Function("P_z")(ghost_gap > G)
THEOREM_1_IID = failure_iid <= delta_o
THEOREM_1_GIVEN_Z = failure_given_z <= Rational(1, 2) * delta_o
THEOREM_1 = And(THEOREM_1_GIVEN_Z, THEOREM_1_IID)
