"""The claims of §2 to §5: the general framework."""

from microchoice_theory.claim import Claim
from microchoice_theory.paper import s2_algorithms, s4_measure
from microchoice_theory.paper import s4_lemmas as s4_union

_FIXED_MU = "μ is a sub-probability over countably many classifiers, fixed before the data are seen."
_EACH_PUB = "G(c, ε) is a level-ε PUB for each fixed classifier c, and is infinite at ε = 0."
_GHOST = "microchoice.accounting.sampling:GhostSampling"
_HYPERGEOMETRIC = ("microchoice.pubs.exact:HypergeometricTail",)
_G_IID, _G_WOR = "microchoice.pubs.paper:Hoeffding.gap", "microchoice.pubs.paper:GatWithoutReplacement.gap"

ENTRIES: tuple[Claim, ...] = (
    Claim(
        id="eq_1",
        title="The alternatives function",
        place="§2, Eq. (1)",
        statement=s2_algorithms.EQ_1,
        assumptions=("A definition. The union is over all training sets z and all ω′.",),
        code=("microchoice.framework.conditioning:alternatives", "microchoice.framework.walks:Walk.finite"),
    ),
    Claim(
        id="lemma_1",
        title="A PUB for a learner's output",
        place="§4, Lemma 1",
        statement=s4_union.LEMMA_1,
        assumptions=(_FIXED_MU, _EACH_PUB),
        uses=("pub_definition",),
        code=("microchoice.framework.bounds:weighted_bound", "microchoice.accounting.choices:choice_step"),
    ),
    Claim(
        id="lemma_2",
        title="A PUB for all classifiers at once",
        place="§4, Lemma 2",
        statement=s4_union.LEMMA_2,
        assumptions=(_FIXED_MU, _EACH_PUB),
        uses=("pub_definition",),
        code=("microchoice.framework.bounds:weighted_bound", "microchoice.accounting.keeping:kept_step"),
    ),
    Claim(
        id="step_weights",
        title="The factors t_j sum to 1",
        place=s4_measure.STEP_WEIGHT.place,
        statement=s4_measure.STEP_WEIGHTS_SUM,
        assumptions=s4_measure.STEP_WEIGHT.assumptions,
        code=(
            "microchoice.accounting.step_weights:telescoping",
            "microchoice.accounting.step_weights:checked_weights",
        ),
    ),
    Claim(
        id="eq_2",
        title="μ is a sub-probability, and μ′ is at most μ",
        place="§4, Eq. (2); μ′ is from §7.1",
        statement=s4_measure.MEASURE,
        assumptions=(
            "w numbers the W(k, c) paths of k steps from c_o to c; μ′ keeps only the largest term.",
            "Each q_c sums to at most 1 and does not depend on the training set.",
        ),
        uses=("eq_1", "step_weights"),
        code=(
            "microchoice.framework.measures:_over_paths",
            "microchoice.framework.choices:uniform",
            "microchoice.framework.choices:langford_blum",
            "microchoice.framework.choices:geometric_precedence",
            "microchoice.framework.choices:weigh",
        ),
    ),
    Claim(
        id="finite_bound",
        title="The microchoice bound for finite alternatives",
        place="§4",
        statement=s4_union.FINITE_BOUND,
        assumptions=(_EACH_PUB, "c_0, …, c_k = c_L is the path taken, whose weight is at most μ(c_L)."),
        uses=("lemma_2", "eq_2", "pub_monotone"),
        code=(
            "microchoice.framework.bounds:certify_finite",
            "microchoice.accounting.choices:choice_trace",
            "microchoice.accounting.ledger:Ledger",
        ),
    ),
)
