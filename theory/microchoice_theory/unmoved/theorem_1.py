"""The claims of §7: the two theorems, and the lines of their proofs."""

from microchoice_theory.claim import Claim
from microchoice_theory.paper import s7_theorem_1 as lines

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

_THEOREM_1 = (
    Claim(
        id="induction_base",
        title="The first level is within the empty path's weight",
        place="§7.1, Induction base",
        statement=lines.BASE,
        assumptions=(_PATH_WEIGHT, "t is t_0."),
        uses=("step_initialization",),
        code=(f"{_LEDGER}.open",),
    ),
    Claim(
        id="induction_alternatives",
        title="If the PUB of c_i holds, l̄ ≥ l",
        place="§7.1, Induction step",
        statement=lines.ALTERNATIVES,
        assumptions=(_PATH_WEIGHT, _GAPS),
        uses=("pub_monotone", "step_alternatives"),
        code=(_ALTERNATIVES,),
    ),
    Claim(
        id="induction_weights",
        title="If R ≥ π, the q that is charged is at most the true one",
        place="§7.1, Induction step",
        statement=lines.WEIGHTS,
        uses=("choice_weight",),
        code=(_CHARGE,),
    ),
    Claim(
        id="induction_level",
        title="Then the next level is within the longer path's weight",
        place="§7.1, Induction step",
        statement=lines.LEVEL,
        assumptions=(_PATH_WEIGHT,),
        uses=("step_precedence",),
        code=(f"{_LEDGER}.charge", f"{_LEDGER}.log_inv_delta"),
    ),
    Claim(
        id="induction_step",
        title="The lines together carry the hypothesis from i to i + 1",
        place="§7.1, Induction step",
        statement=lines.STEP,
        assumptions=(_PATH_WEIGHT, _GAPS),
        uses=("induction_alternatives", "coupling", "induction_weights", "induction_level"),
        code=(_TRACE,),
    ),
    Claim(
        id="induction_measures",
        title="A level within the path's weight is within μ′, which is at most μ",
        place="§7.1",
        statement=lines.MEASURES,
        assumptions=(
            _PATH_WEIGHT,
            "w_max and w_sum are the largest and the total weight of the other paths.",
        ),
        uses=("eq_2",),
        code=(_LEDGER,),
    ),
    Claim(
        id="invariant",
        title="The procedure never spends more than μ′ allows",
        place="§7.1",
        statement=lines.INVARIANT,
        assumptions=(
            "No earlier iterate has broken its own PUB.",
            "R is coupled to the true rank.",
            _WRITTEN,
        ),
        uses=("induction_base", "induction_step", "induction_measures"),
        code=(_TRACE,),
    ),
    Claim(
        id="induction_conclusion",
        title="So the PUB at the procedure's level holds",
        place="§7.1",
        statement=lines.CONCLUSION,
        assumptions=(_PATH_WEIGHT, _GAPS),
        uses=("pub_monotone", "invariant"),
        code=(_OUTPUT,),
    ),
    Claim(
        id="theorem_1",
        title="The procedure's output is a level-δ_o PUB",
        place="§7.1, Theorem 1",
        statement=lines.THEOREM_1,
        assumptions=(
            "Under P_IID the rows are independent draws from one distribution; under P_z, z is split at random.",
            "The gap is a PUB without replacement at δ_out, and does not fall as the level falls.",
            "Each event may be read as: for some iterate of the run.",
            _WRITTEN,
        ),
        uses=("lemma_2", "corollary_1", "choice_weight", "invariant", "induction_conclusion", "step_output"),
        code=("microchoice.certify.perceptron:certify_perceptron", _TRACE),
    ),
)

_THEOREM_2 = ()

ENTRIES: tuple[Claim, ...] = (*_THEOREM_1, *_THEOREM_2)
