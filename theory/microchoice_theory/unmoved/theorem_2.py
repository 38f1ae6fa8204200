"""The claims of §7: the two theorems, and the lines of their proofs."""

from microchoice_theory.claim import Claim
from microchoice_theory.paper import s7_theorem_2 as growth

_TRACE = "microchoice.accounting.precedence:precedence_trace"
_CHARGE = "microchoice.accounting.precedence:charge_rank"
_ALTERNATIVES = "microchoice.accounting.precedence:_alternatives_bound"
_LEDGER = "microchoice.accounting.ledger:Ledger"
_OUTPUT = "microchoice.accounting.sampling:GhostSampling.risk_bound"
_G_WOR = "microchoice.pubs.paper:GatWithoutReplacement.gap"

_PATH_WEIGHT = "w is t_i·∏q over the path taken, at the true ranks."
_GAPS = "The gap is the PUB at δ_i, and G_w is the PUB at w·δ_o/2."
_WRITTEN = "The general case rests on the written proof in docs/proof.md."
_BALANCED = "n′ = n, and the PUB is G_WOR."
_CAPPED = (
    _BALANCED,
    "There are at most k̄ steps, and t_0 to t_k̄ are positive.",
    "B bounds the mean of ln(1/δ_out). It depends on δ_o, t and k̄, but not on n or the data.",
    "Taking expectations, and Markov's inequality, are left to the reader.",
)

_THEOREM_1 = ()

_THEOREM_2 = (
    Claim(
        id="theorem_2_alternatives",
        title="l̄ when n′ = n",
        place="§7.2, Alternatives set size",
        statement=growth.BALANCED_ALTERNATIVES,
        assumptions=(_BALANCED,),
        uses=("step_alternatives", "g_wor"),
        code=(_ALTERNATIVES, _G_WOR),
    ),
    Claim(
        id="theorem_2_mean_rank",
        title="The mean of R, which is l̄/m, is bounded whatever n and m are",
        place="§7.2, Precedence order",
        statement=growth.MEAN_RANK_BOUND,
        assumptions=(_BALANCED,),
        uses=("theorem_2_alternatives", "geometric_law"),
        code=("microchoice.accounting.ranks:geometric_rank",),
    ),
    Claim(
        id="eq_3",
        title="δ_out is bounded away from 0 in probability, uniformly in n",
        place="§7.2, Eq. (3)",
        statement=growth.EQ_3,
        assumptions=(*_CAPPED, *growth.LEVEL_TAIL.assumptions),
        uses=("theorem_2_mean_rank", "step_precedence"),
        code=(_TRACE,),
    ),
    Claim(
        id="theorem_2_scaled_gap",
        title="√n·G is bounded in terms of the level alone",
        place="§7.2",
        statement=growth.SCALED_GAP_BOUND,
        assumptions=(_BALANCED,),
        uses=("g_wor", "step_output"),
        code=(_OUTPUT, _G_WOR),
    ),
    Claim(
        id="theorem_2_limit",
        title="The limit of √n·G at a fixed level and training error rate",
        place="§7.2",
        statement=growth.GAP_LIMIT,
        assumptions=(_BALANCED, *growth.SCALED_GAP_LIMIT.assumptions[1:]),
        uses=("g_wor", "step_output"),
        code=(_OUTPUT, _G_WOR),
    ),
    Claim(
        id="theorem_2",
        title="With a fixed cap on the steps, √n·G is bounded in probability",
        place="§7.2, Theorem 2",
        statement=growth.THEOREM_2,
        assumptions=(*_CAPPED, *growth.GAP_TAIL.assumptions, "Here the gap includes the 1/n′."),
        uses=("eq_3", "theorem_2_scaled_gap"),
        code=(_TRACE,),
    ),
)

ENTRIES: tuple[Claim, ...] = (*_THEOREM_1, *_THEOREM_2)
