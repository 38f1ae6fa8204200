"""The claims of §6: the perceptron as an MCA, the weight of a choice, and the procedure."""

from sympy import Eq, Symbol

from microchoice_theory.claim import Claim
from microchoice_theory.notation import L, ell_bar, n, q
from microchoice_theory.paper import s6_statements as s6
from microchoice_theory.paper.s5_lift import RISK_BOUND
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT, GEOMETRIC_TAIL, RANK_TAIL
from microchoice_theory.paper.s6_procedure import ALTERNATIVES_BOUND, FIRST_LEVEL, NEXT_LEVEL

_TRACE = "microchoice.accounting.precedence:precedence_trace"
_CHARGE = "microchoice.accounting.precedence:charge_rank"
_RANK = "microchoice.accounting.ranks:geometric_rank"
_PATH = "microchoice.learners.perceptron.path:PerceptronPath"
_LEDGER = "microchoice.accounting.ledger:Ledger"
_GHOST = "microchoice.accounting.sampling:GhostSampling"

_AS_AN_MCA = (
    Claim(
        id="perceptron_ties",
        title="With ties counted as mistakes, every other row is classified correctly",
        place="§6.1",
        statement=s6.TIE_RULE,
        assumptions=(
            "A row is counted as a mistake when its margin y·a·x is at most τ.",
            "τ depends on the row and the classifier alone, and exceeds the rounding error e of the margin.",
        ),
        code=(
            "microchoice.learners.perceptron.mistakes:is_mistake",
            "microchoice.learners.perceptron.mistakes:_filter_in_floats",
            "microchoice.learners.perceptron.screening:screened_count",
        ),
    ),
    Claim(
        id="perceptron_mca",
        title="The first training point in a random order of precedence is a uniform mistake",
        place="§6.1, §6.2",
        statement=s6.UNIFORM_CHOICE,
        assumptions=(
            "Each path of indices has its own uniformly random order of its l misclassified points.",
            "The term at r is the chance that a given one of the m training mistakes wins, with rank r.",
        ),
        uses=("eq_1", "perceptron_ties", "rank_law"),
        code=(_PATH, "microchoice.draws:Draws.probes"),
    ),
)

_WEIGHT_OF_A_CHOICE = (
    Claim(
        id="rank_law",
        title="The chance that the winning rank exceeds r",
        place="§6.3",
        statement=s6.RANK_LAW,
        assumptions=RANK_TAIL.assumptions,
        code=("microchoice.accounting.ranks:exact_rank",),
    ),
    Claim(
        id="geometric_bound",
        title="A geometric tail under l̄ bounds the rank's tail",
        place="§6.3",
        statement=s6.GEOMETRIC_BOUND,
        assumptions=("For r > l − m the rank's tail is 0.",),
        uses=("rank_law",),
        code=(_RANK,),
    ),
    Claim(
        id="geometric_law",
        title="The law from which R is drawn",
        place="§6.3; §6.4, Precedence order",
        statement=s6.GEOMETRIC_LAW,
        assumptions=(*GEOMETRIC_TAIL.assumptions, "Each step has a fresh uniform variable."),
        code=(_RANK, "microchoice.draws:Draws.uniforms"),
    ),
    Claim(
        id="coupling",
        title="R can be coupled to the true rank π so that R ≥ π whenever l̄ ≥ l",
        place="§6.3",
        statement=s6.COUPLING,
        assumptions=(
            "Given π, U is uniform between the rank's tails at π and at π − 1. So U is uniform on (0, 1).",
            "R is the least r whose geometric tail is at most U.",
        ),
        uses=("rank_law", "geometric_bound", "geometric_law", "perceptron_mca"),
        code=(_RANK,),
    ),
    Claim(
        id="choice_weight",
        title="The weights q_c of l alternatives sum to less than 1",
        place="§6.3",
        statement=s6.CHOICE_WEIGHT_TOTAL,
        assumptions=CHOICE_WEIGHT.assumptions,
        uses=("eq_2", "geometric_law"),
        code=(_CHARGE,),
    ),
    Claim(
        id="typical_weight",
        title="The mean of ln q, when errors are many",
        place="§6.3",
        statement=s6.MEAN_LOG_WEIGHT,
        assumptions=(*s6.TYPICAL_FACTOR.assumptions, "α = n/(n + n′), and m grows without limit."),
        uses=("choice_weight", "geometric_law"),
        code=(_CHARGE,),
    ),
    Claim(
        id="alpha_over_e",
        title="The estimate μ ≈ (α/e)^k: the typical factor of a step tends to α/e for small α",
        place="§6.3",
        statement=s6.ALPHA_OVER_E,
        assumptions=("The estimate is of ln μ divided by k, and leaves t_k out.",),
        uses=("typical_weight",),
        code=(_CHARGE,),
    ),
    Claim(
        id="uniform_weight",
        title="The uniform q of Gat (2001)",
        place="§6.3",
        statement=Eq(q, s6.UNIFORM_WEIGHT.expression),
        assumptions=s6.UNIFORM_WEIGHT.assumptions,
        uses=("eq_2", "step_alternatives"),
        code=("microchoice.accounting.precedence:uniform_trace",),
    ),
)

_PROCEDURE = (
    Claim(
        id="step_initialization",
        title="The first level is t_0·δ_o/2",
        place=FIRST_LEVEL.place,
        statement=Eq(L, FIRST_LEVEL.expression),
        assumptions=FIRST_LEVEL.assumptions,
        uses=("step_weights", "corollary_1"),
        code=(f"{_GHOST}.level", f"{_LEDGER}.open", f"{_LEDGER}.log_inv_delta"),
    ),
    Claim(
        id="step_alternatives",
        title="The bound l̄ on the number of alternatives",
        place=ALTERNATIVES_BOUND.place,
        statement=Eq(ell_bar, ALTERNATIVES_BOUND.expression),
        assumptions=ALTERNATIVES_BOUND.assumptions,
        uses=("g_wor", "pub_hypergeometric"),
        code=("microchoice.accounting.precedence:_alternatives_bound", f"{_GHOST}.rate_bound"),
    ),
    Claim(
        id="step_precedence",
        title="Each step multiplies the level by q·t_{j+1}/t_j",
        place=NEXT_LEVEL.place,
        statement=Eq(Symbol("L_next"), NEXT_LEVEL.expression.subs(q, CHOICE_WEIGHT.expression)),
        assumptions=("The rank is R_j, drawn under l̄_j.",),
        uses=("step_weights", "step_alternatives", "geometric_law", "choice_weight"),
        code=(_TRACE, _CHARGE, f"{_LEDGER}.charge"),
    ),
    Claim(
        id="step_update",
        title="The update adds a misclassified point, signed by its label",
        place="§6.4, Update",
        statement=s6.UPDATE,
        assumptions=("a(0) = 0.", "i(j) is uniform among the training mistakes of a(j)."),
        uses=("perceptron_mca",),
        code=("microchoice.learners.perceptron.updates:WeightVector.update", _PATH),
    ),
    Claim(
        id="step_stop",
        title="A run stops when no mistake is left, and may stop or keep an iterate by any rule",
        place="§6.2; §6.4, Stop or iterate",
        statement=s6.STOP,
        assumptions=("k is the last step.", "The test for stopping comes before the update."),
        uses=("lemma_2",),
        code=(
            "microchoice.accounting.precedence:_trace",
            "microchoice.accounting.keeping:follow",
            "microchoice.accounting.keeping:kept_step",
        ),
    ),
    Claim(
        id="step_output",
        title="The bound on the risk of the iterate that is kept",
        place="§6.4, Output",
        statement=Eq(Symbol("bound"), RISK_BOUND.expression),
        assumptions=("The gap is the PUB at δ_out, the level of that same iterate.",),
        uses=("corollary_1", "step_initialization", "step_precedence", "step_stop"),
        code=(f"{_GHOST}.lift", "microchoice.certify.perceptron:certify_perceptron"),
    ),
    Claim(
        id="pilot",
        title="Scaling is fitted on a pilot of rows that are left out of n",
        place="docs/proof.md",
        kind="extension",
        statement=Eq(n, s6.COUNTED_ROWS.expression),
        assumptions=(
            *s6.COUNTED_ROWS.assumptions,
            "Given the pilot the scaling is a fixed map of single rows, and the other n rows are still IID.",
        ),
        uses=("theorem_1",),
        code=("microchoice.data.pilot:draw_pilot", "microchoice.data.pilot:fit_scaling", _PATH),
    ),
)

ENTRIES: tuple[Claim, ...] = (*_AS_AN_MCA, *_WEIGHT_OF_A_CHOICE, *_PROCEDURE)
