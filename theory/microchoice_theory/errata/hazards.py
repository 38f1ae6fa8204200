"""What the paper leaves open, or says rightly in a way that can mislead whoever implements it. In its order."""

from functools import partial

from sympy import And, Eq, Gt, Limit, Sum, Symbol, exp, log, oo, sqrt

from microchoice_theory.claim import Claim, Entry, Remark
from microchoice_theory.notation import delta, m, r
from microchoice_theory.terms import named

alpha = Symbol("alpha", positive=True)
"""α = n/(n + n′), the training share."""

_c = named("c", sqrt(log(1 / delta) / 2) / alpha)
_ELL_BAR = named(r"\bar{l}", m / alpha + (_c**2 + _c * sqrt(_c**2 + 4 * m / alpha)) / 2)
"""The l̄ of §6.4, which depends on n and n′ only through α."""
_q = named("q_r", alpha * (1 - alpha) ** (r - 1))
_TYPICAL = alpha * (1 - alpha) ** ((1 - alpha) / alpha)

_claim, _remark = partial(Claim, kind="hazard"), partial(Remark, kind="hazard")

_TRACE = "microchoice.core.procedure:procedure"
_LEDGER = "microchoice.core.ledger:Ledger"

ENTRIES: tuple[Entry, ...] = (
    _remark(
        id="erratum_duplicates",
        title="Equal rows are told apart by position",
        place="§3, note 1; §6.2",
        text="The paper does not discuss repeated rows. Tell rows apart by position, and remove none.",
        witness="If note 1 is read by value, z = (A, A, B, B) and S = (A, B) leave no test point. Of training "
        "mistakes A, A, B, the set of alternatives of §6.2 picks A with probability 1/2, and §6.1 with "
        "probability 2/3.",
        code=("microchoice.kinds.perceptron.path:PerceptronPath",),
    ),
    _remark(
        id="erratum_argument",
        title="G_WOR depends on the training errors",
        place="§4; §6.4",
        text="G_WOR is written with δ as its only argument, but its formula holds B̄, the training error rate "
        "of the classifier at hand. Compute it afresh for each classifier.",
        witness="n = n′ = 100, δ = 0.05: the value is 0.060 at m = 0 and 0.277 at m = 50. Used for every m, "
        "the first fails with probability above 0.05.",
        uses=("g_wor",),
        code=("microchoice.pubs.paper:GatWithoutReplacement.gap",),
    ),
    _remark(
        id="erratum_null",
        title="A classifier of measure 0 gets no bound",
        place="§4, Lemmas 1 and 2",
        text="§4 defines G_c(ε) for ε > 0 only, and μ(c)δ may be 0. Take G_c(0) = ∞, so that the risk bound "
        "is 1.",
        witness="If G_c(0) is read as 0, a classifier of measure 0 and risk 1/2 fails on one row with "
        "probability 1/2, whatever δ is.",
        uses=("lemma_1", "lemma_2"),
        code=("microchoice.core.ledger:choice_step",),
    ),
    _remark(
        id="erratum_ties",
        title="A tie is a mistake",
        place="§6.1",
        text="§6.1 starts at a = 0 and does not define sign(0). Any convention is sound if counting and "
        "prediction share it. Counting every tie as a mistake is safe under all of them.",
        witness="The natural test y·a·x < 0 calls a tie right for both labels. On coin-flip labels with "
        "n = n′ = 1000, it certifies a = 0 at 0.00976.",
        code=("microchoice.kinds.perceptron.mistakes:is_mistake",),
    ),
    _remark(
        id="erratum_coupling",
        title="R bounds the true rank only under a coupling",
        place="§6.3; §7.1",
        text="§6.3 rightly says that some R is at least the true rank π whenever l̄ ≥ l, but does not build it, "
        "or show that the run of §6.4 has the same law with it. Draw R by inversion from the randomised "
        "probability transform of π, which is independent of the row that wins.",
        witness="If the R of §7.1 is read as an independent draw, then for m = 1 and l = l̄ = 2 it is below π "
        "with probability 1/4.",
        uses=("coupling", "rank_law", "geometric_bound"),
        code=("microchoice.core.ranks:geometric_rank",),
    ),
    _claim(
        id="erratum_limit",
        title="P(R > r) approaches (1 − α)^r only as the errors grow",
        place="§6.3",
        statement=Eq(Limit(((_ELL_BAR - m) / _ELL_BAR) ** r, m, oo), (1 - alpha) ** r, evaluate=False),
        assumptions=(
            "The PUB is G_WOR at a fixed level δ < 1, and α = n/(n + n′) < 1.",
            "§6.3 lets n grow for a fixed classifier. If its risk is positive, m grows too, and §6.3 is right.",
        ),
        witness="It is tempting to expect the limit of any working hypothesis once n is large. With m = 1, "
        "α = 1/2 and δ = 0.05, l̄/(n + n′) − m/n tends to 0, yet P(R > 1) is 0.896 for every n.",
        uses=("g_wor", "geometric_law"),
        code=(_TRACE,),
    ),
    _claim(
        id="erratum_factor",
        title="The typical weight of a step is above α/e",
        place="§6.3",
        statement=And(
            Eq(exp(Sum(_q * log(_q), (r, 1, oo))), _TYPICAL, evaluate=False),
            Gt(_TYPICAL, alpha * exp(-1), evaluate=False),
        ),
        assumptions=(
            "Typical means exp E[ln q], for R geometric with mean 1/α. Then q_r is also the chance that R = r.",
            "0 < α < 1.",
        ),
        witness="§6.3 gives μ(c_k) ≈ (α/e)^k as a rough guide, and it is close only for small α. At α = 1/2, "
        "the choice of Theorem 2, the factor is 1/4, not 0.184.",
        uses=("choice_weight",),
        code=("microchoice.core.ranks:charge_rank",),
    ),
    _remark(
        id="erratum_order",
        title="Test for stopping before the draw and the update",
        place="§6.4",
        text="§6.4 draws R_j and updates before it asks whether to stop. It rightly names c_j as the output, "
        "but the latest weights are then a_{j+1}. Count, bound, test for stopping, and only then draw and update.",
        witness="At m = 0 the law of R has no mass and no row can be drawn. And it is tempting to return the "
        "latest weights: with sign(0) = +1, ten rows (1000, −) among 990 rows (1, +), and a stop at 5% error, "
        "the bound is 0.029 and a_1 errs on 99%.",
        code=(_TRACE, "microchoice.framework.runs:certify_mistake_driven"),
    ),
    _remark(
        id="erratum_underflow",
        title="δ_j collapses when few errors remain",
        place="§6.4",
        text="The recursion for δ_j is right in real numbers, but soon leaves the range of a float. Carry "
        "ln(1/δ_j), close the ledger once no bound below 1 is left, and keep the best iterate.",
        witness="If δ_j is held in float64, with m = 1 throughout, n = n′ = 1000 and median ranks, δ_7 is 0.",
        code=(_LEDGER, _TRACE, "microchoice.core.paths:output"),
    ),
    _remark(
        id="erratum_weights",
        title="Theorem 2 needs positive step weights up to the cap",
        place="§4; §7.2, Theorem 2",
        text="Theorem 2 takes t_0 to t_k̄ to be positive without saying so. They are in the example of §6.4, "
        "but §4 allows zeros.",
        witness="t = (1, 0, 0, …) and one step: δ_out = 0, and the bound is infinite for every n.",
        uses=("theorem_2", "step_weights"),
        code=(_LEDGER,),
    ),
    _remark(
        id="erratum_floor",
        title="δ_out is bounded away from 0 in probability only",
        place="§7.2",
        text="Where the proof of Theorem 2 has δ_out bounded away from 0, it means in probability, as Eq. (3) "
        "rightly states.",
        witness="The words suggest a floor that every run keeps. But R has no upper limit, so for any ε one "
        "step takes δ_1 below ε with positive probability.",
        uses=("theorem_2", "geometric_bound"),
        code=(_TRACE,),
    ),
)
