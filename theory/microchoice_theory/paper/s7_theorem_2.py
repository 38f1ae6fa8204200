"""§7.2: Eq. (3) and Theorem 2, with the constants that the paper leaves implicit.

The mean of R is at most 4 + 2 log(1/δ_j), so that of log(1/δ_j) grows by a bounded factor a step, whatever n and
the counts are. Markov's inequality gives Eq. (3), and √n·G ≤ 3 log(1/δ_out) + 2 gives the theorem. The tail
bounds hold for every n, which is more than the paper's lim sup asks.
"""

from sympy import And, Eq, Expr, Implies, Limit, Symbol, exp, log, oo, sqrt

from microchoice_theory.claim import Claim
from microchoice_theory.notation import delta_o, m, n, t, t_next
from microchoice_theory.paper.s5_lift import step_weight
from microchoice_theory.terms import P_IID, Mean, P_z, named, symbol

delta_j = symbol("delta_j", r"\delta_j", positive=True)
delta_next = symbol("delta_next", r"\delta_{j+1}", positive=True)
delta_out = symbol("delta_out", r"\delta_{\mathrm{out}}", positive=True)
cap = symbol("cap", r"\bar{k}", integer=True, nonnegative=True)
rate = Symbol("p", positive=True)
"""The training error rate m/n, held fixed as n grows."""
epsilon = Symbol("epsilon", positive=True)
C = Symbol("C", positive=True)


def _c(level: Expr) -> Expr:
    return named("c", sqrt(2 * log(1 / level)))


def _g_wor(level: Expr, errors: Expr = m) -> Expr:
    """G_WOR with n′ = n."""
    c = _c(level)
    return named(r"G_{\mathrm{WOR}}^{n,n}", (c**2 + c * sqrt(c**2 + 8 * errors)) / (2 * n))


def _scaled_output(errors: Expr = m) -> Expr:
    return sqrt(n) * named("G_{L_n}", _g_wor(delta_out, errors) + 1 / n)


_l_bar = _c(delta_j) ** 2 / 2 + _c(delta_j) / 2 * sqrt(_c(delta_j) ** 2 + 8 * m) + 2 * m
_mean_rank = 4 + 2 * log(1 / delta_j)
_mean_level = Mean(log(1 / delta_out))
_B = named("B", (1 + 2 * log(2)) ** cap * (log(2 / (step_weight(cap) * delta_o)) + 2) - 2)
_small_level, _level_tail = P_z(delta_out < epsilon), _B / log(1 / epsilon)
_large_gap, _gap_tail = P_IID(_scaled_output() > C), 3 * _B / (C - 2)

_BALANCED = "n′ = n, the PUB is G_WOR, and every level is at most 1."
_CAPPED = (
    _BALANCED,
    "There are at most k̄ steps, and 1 ≥ t_0 ≥ … ≥ t_k̄ > 0. If they do not fall, the least takes the place of t_k̄.",
)
_OUTPUT_ERRORS = "m is the count of the output's training errors."
_TRACE = "microchoice.core.procedure:procedure"
_CHARGE = "microchoice.core.ranks:charge_rank"
_ALTERNATIVES = "microchoice.core.ranks:real_alternatives"
_OUTPUT = "microchoice.core.lift:GhostSampling.risk_bound"
_G_WOR = "microchoice.pubs.paper:GatWithoutReplacement.gap"

ENTRIES = (
    Claim(
        id="theorem_2_alternatives",
        title="l̄ when n′ = n",
        place="§7.2, Alternatives set size",
        statement=Eq(m + n * (m / n + _g_wor(delta_j)), _l_bar, evaluate=False),
        assumptions=(_BALANCED,),
        uses=("step_alternatives", "g_wor"),
        code=(_ALTERNATIVES, _G_WOR),
        coq=("theorem_2_alternatives",),
    ),
    Claim(
        id="theorem_2_mean_rank",
        title="The mean of R, which is l̄/m, is bounded whatever n and m are",
        place="§7.2, Precedence order",
        statement=Implies(m >= 1, named(r"\bar{l}", _l_bar) / m <= _mean_rank),
        assumptions=(_BALANCED,),
        uses=("theorem_2_alternatives", "geometric_law"),
        code=("microchoice.core.ranks:geometric_rank",),
        coq=("theorem_2_mean_rank",),
    ),
    Claim(
        id="theorem_2_mean_step",
        title="What one step adds to the mean of log(1/δ)",
        place="§7.2, Precedence order",
        statement=Mean(log(1 / delta_next)) <= log(1 / delta_j) + log(t / t_next) + _mean_rank * log(2),
        assumptions=(
            _BALANCED,
            "E is over R_j, given the run so far, and c_j has a training error.",
            "δ_{j+1} ≤ 1 even at the rank 1, as it is if the t_j do not rise.",
        ),
        uses=("theorem_2_mean_rank", "step_precedence"),
        code=(_CHARGE,),
        coq=("theorem_2_mean_step",),
    ),
    Claim(
        id="theorem_2_mean_level",
        title="The mean of log(1/δ_out) has a bound that depends on neither n nor the data",
        place="§7.2, the induction on k̄",
        statement=_mean_level <= _B,
        assumptions=(*_CAPPED, "E is under P_z, for any z."),
        uses=("theorem_2_mean_step", "step_initialization"),
        code=(_TRACE,),
        coq=("theorem_2_mean_level",),
    ),
    Claim(
        id="eq_3_markov",
        title="Markov's inequality, for log(1/δ_out)",
        place="§7.2",
        statement=_small_level <= _mean_level / log(1 / epsilon),
        assumptions=("δ_out ≤ 1 and ε < 1.", "E is under P_z."),
        code=(_TRACE,),
    ),
    Claim(
        id="eq_3",
        title="δ_out is bounded away from 0 in probability, uniformly in n",
        place="§7.2, Eq. (3)",
        statement=And(_small_level <= _level_tail, Eq(Limit(_level_tail, epsilon, 0), 0, evaluate=False)),
        assumptions=(*_CAPPED, "ε < 1."),
        uses=("eq_3_markov", "theorem_2_mean_level"),
        code=(_TRACE,),
        coq=("eq_3",),
    ),
    Claim(
        id="theorem_2_scaled_gap",
        title="√n·G is bounded in terms of the level alone",
        place="§7.2",
        statement=Implies(m <= n, _scaled_output() <= 3 * log(1 / delta_out) + 2),
        assumptions=(_BALANCED, _OUTPUT_ERRORS),
        uses=("g_wor", "step_output"),
        code=(_OUTPUT, _G_WOR),
        coq=("theorem_2_scaled_gap",),
    ),
    Claim(
        id="theorem_2_reduction",
        title="A large √n·G needs a small δ_out",
        place="§7.2, the reduction to Eq. (3)",
        statement=_large_gap <= P_IID(delta_out < exp((2 - C) / 3)),
        assumptions=(_BALANCED, _OUTPUT_ERRORS),
        uses=("theorem_2_scaled_gap",),
        code=(_OUTPUT, _G_WOR),
        coq=("theorem_2_reduction",),
    ),
    Claim(
        id="theorem_2",
        title="With a fixed cap on the steps, √n·G is bounded in probability",
        place="§7.2, Theorem 2",
        statement=And(_large_gap <= _gap_tail, Eq(Limit(_gap_tail, C, oo), 0, evaluate=False)),
        assumptions=(*_CAPPED, _OUTPUT_ERRORS, "C > 2."),
        uses=("eq_3", "theorem_2_reduction"),
        code=(_TRACE,),
        coq=("theorem_2",),
    ),
    Claim(
        id="theorem_2_limit",
        title="The limit of √n·G at a fixed level and training error rate",
        place="§7.2",
        statement=Eq(
            Limit(_scaled_output(rate * n), n, oo), 2 * sqrt(rate * log(1 / delta_out)), evaluate=False
        ),
        assumptions=(_BALANCED, "m = p·n, and δ_out is fixed."),
        uses=("g_wor", "step_output"),
        code=(_OUTPUT, _G_WOR),
    ),
)
