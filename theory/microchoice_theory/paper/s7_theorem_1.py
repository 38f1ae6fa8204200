"""§7.1: Theorem 1, as the last line of its proof.

The induction is on w_i = t_i ∏ q, the weight of the path that the run took. The paper inducts on μ′ itself,
and its last line then fails. An equation among a line's premises is a definition, which holds in every run.
"""

from sympy import And, Eq, Expr, Implies, S, Symbol

from microchoice_theory.claim import Claim
from microchoice_theory.notation import (
    R_P,
    R_S,
    R_test,
    c,
    c_L,
    delta_o,
    j,
    mu,
    mu_prime,
    n,
    n_test,
    r,
)
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT
from microchoice_theory.terms import P_IID, Exists, ForAll, P_z, Space, Span, named, primitive, symbol

i = Symbol("i", integer=True, nonnegative=True)
iterate = primitive("c", "c_{#1}", sort="classifier")
level = primitive("delta", r"\delta_{#1}", positive=True)
step_share = primitive("t", "t_{#1}", positive=True)
path_share = primitive("w", "w_{#1}", positive=True)
"""t_i ∏ q over the path taken, at the true ranks."""
size_bound = primitive("lbar", r"\bar{l}_{#1}", real=True)
drawn_rank = primitive("R", "R_{#1}", integer=True, positive=True)
true_rank = primitive("pi", r"\pi_{#1}", integer=True, positive=True)
"""The place of c_{i+1} in the order of precedence at c_i."""
q_charged = primitive("q", "q_{#1}", positive=True)
q_true = primitive("q_c", "q_{#1}(#2)", positive=True)
G_WOR = primitive("G_WOR", r"G_{\mathrm{WOR}}^{n,n'}(#2;\, #1)", real=True)
"""The PUB at a level, for the training errors of a classifier. The paper leaves the classifier understood."""
delta_out = symbol("delta_out", r"\delta_{\mathrm{out}}", positive=True)
reachable = symbol("C_z", r"\mathcal{C}_{\mathbf{z}}", Space)

c_i, c_next = iterate(i), iterate(i + 1)
m_i = named("m_i", n * R_S(c_i))
l_i = named("l_i", n * R_S(c_i) + n_test * R_test(c_i))
_TEX = {c: "c", c_L: "c_L", c_i: "c_i", iterate(j): "c_j"}


def ghost_gap(classifier: Expr) -> Expr:
    """The paper's R_{S′−S}."""
    name = _TEX[classifier]
    return named(
        rf"\mathbf{{R}}_{{\mathcal{{S}}'-\mathcal{{S}}}}({name})", R_test(classifier) - R_S(classifier)
    )


def within_pub(classifier: Expr) -> Expr:
    """The classifier keeps to the PUB that Lemma 2 gives it."""
    return ghost_gap(classifier) <= G_WOR(classifier, mu(classifier) * delta_o / 2)


def within_path(step: Expr) -> Expr:
    """The hypothesis of the induction."""
    return level(step) <= path_share(step) * delta_o / 2


within_mu = level(i) <= mu(c_i) * delta_o / 2
_growth = step_share(i + 1) / step_share(i)

INVARIANT = Implies(
    ForAll(within_pub(iterate(j)), j, Span(0, i - 1)), level(i) <= mu_prime(c_i) * delta_o / 2
)

_ghost_fails = ghost_gap(c_L) > G_WOR(c_L, delta_out)
_true_gap = named(r"\mathbf{R}_{\mathrm{IID}-\mathcal{S}}(c_L)", R_P(c_L) - R_S(c_L))
_output_fails = _true_gap > G_WOR(c_L, delta_out) + 1 / n_test
THEOREM_1 = P_IID(_output_fails) <= delta_o

_TRACE = "microchoice.core.procedure:procedure"
_LEDGER = "microchoice.core.ledger:Ledger"
_SAMPLING = "microchoice.core.lift:GhostSampling"

ANY_PUB = (
    "G_WOR(δ; c) may be any PUB without replacement that does not fall as δ falls and, for the given n and n′, "
    "is a function of δ and of c's training errors m alone."
)
COUPLED = "R_i is coupled to π_i, the place of c_{i+1} in the order of precedence at c_i."
ANY_OUTPUT = "c_L may be any iterate of the run, however chosen, and δ_out is its level."
IID = "The rows are independent draws from one distribution."
STEP_WEIGHTS = "The t_j are fixed beforehand, and sum to at most 1."
_RUN = (
    "The run is that of §6.4, for any learner that steps on a random mistake. It may round to the safe side."
)
_PATH = "w_i is t_i·∏q over the path taken, at the true ranks."
_SPLIT = "z is fixed, and is split at random."
_WRITTEN = "The general case rests on the written proof in docs/proofs/proof.md."

ENTRIES = (
    Claim(
        id="induction_union",
        title="Lemma 2 gives all the classifiers their PUBs at once",
        place="§7.1",
        statement=P_z(Exists(ghost_gap(c) > G_WOR(c, mu(c) * delta_o / 2), c, reachable)) <= delta_o / 2,
        assumptions=(_SPLIT, "μ depends on z and the orders of precedence, but not on the split."),
        uses=("lemma_2", "eq_2", "choice_weight"),
        code=(f"{_SAMPLING}.level",),
    ),
    Claim(
        id="induction_measures",
        title="The path taken weighs at most μ′, which is at most μ",
        place="§7.1",
        statement=And(path_share(i) <= mu_prime(c_i), mu_prime(c_i) <= mu(c_i)),
        assumptions=(_PATH, "μ′(c) is the largest weight of a path to c, and μ(c) is their total."),
        uses=("eq_2",),
        code=(_LEDGER,),
    ),
    Claim(
        id="induction_base",
        title="The first level is within the empty path's weight",
        place="§7.1, Induction base",
        statement=Implies(
            And(Eq(level(0), step_share(0) * delta_o / 2), Eq(path_share(0), step_share(0))),
            within_path(S.Zero),
        ),
        assumptions=(_PATH,),
        uses=("step_initialization",),
        code=(f"{_LEDGER}.open",),
    ),
    Claim(
        id="induction_alternatives",
        title="If the PUB of c_i holds, l̄ ≥ l",
        place="§7.1, Induction step",
        statement=Implies(
            And(
                within_mu, within_pub(c_i), Eq(size_bound(i), m_i + n_test * (m_i / n + G_WOR(c_i, level(i))))
            ),
            size_bound(i) >= l_i,
        ),
        assumptions=(ANY_PUB,),
        uses=("pub_monotone", "step_alternatives"),
        code=("microchoice.core.ranks:real_alternatives",),
    ),
    Claim(
        id="induction_ranks",
        title="If l̄ ≥ l, the rank drawn is at least the true one",
        place="§7.1, Induction step",
        statement=Implies(size_bound(i) >= l_i, drawn_rank(i) >= true_rank(i)),
        assumptions=(COUPLED,),
        uses=("coupling",),
        code=("microchoice.core.ranks:geometric_rank",),
    ),
    Claim(
        id="induction_weights",
        title="If R ≥ π, the q that is charged is at most the true one",
        place="§7.1, Induction step",
        statement=Implies(
            And(
                drawn_rank(i) >= true_rank(i),
                Eq(q_charged(i), CHOICE_WEIGHT.expression.subs(r, drawn_rank(i))),
                Eq(q_true(c_i, c_next), CHOICE_WEIGHT.expression.subs(r, true_rank(i))),
            ),
            q_charged(i) <= q_true(c_i, c_next),
        ),
        uses=("choice_weight",),
        code=("microchoice.core.ranks:charge_rank",),
    ),
    Claim(
        id="induction_level",
        title="Then the next level is within the longer path's weight",
        place="§7.1, Induction step",
        statement=Implies(
            And(
                within_path(i),
                q_charged(i) <= q_true(c_i, c_next),
                Eq(level(i + 1), _growth * level(i) * q_charged(i)),
                Eq(path_share(i + 1), _growth * path_share(i) * q_true(c_i, c_next)),
            ),
            within_path(i + 1),
        ),
        assumptions=(_PATH,),
        uses=("step_precedence",),
        code=(f"{_LEDGER}.charge", f"{_LEDGER}.log_inv_delta"),
    ),
    Claim(
        id="induction_step",
        title="The lines together carry the hypothesis from i to i + 1",
        place="§7.1, Induction step",
        statement=Implies(And(within_path(i), within_pub(c_i)), within_path(i + 1)),
        assumptions=(_PATH, ANY_PUB, COUPLED),
        uses=(
            "induction_measures",
            "induction_alternatives",
            "induction_ranks",
            "induction_weights",
            "induction_level",
        ),
        code=(_TRACE,),
    ),
    Claim(
        id="invariant",
        title="The procedure never spends more than μ′ allows",
        place="§7.1",
        statement=INVARIANT,
        assumptions=(
            ANY_PUB,
            COUPLED,
            "The levels, μ and μ′ are taken with the paper's t_j and q.",
            _WRITTEN,
        ),
        uses=("induction_base", "induction_step", "induction_measures"),
        code=(_TRACE,),
        coq=("invariant",),
    ),
    Claim(
        id="induction_conclusion",
        title="So the PUB at the procedure's level holds",
        place="§7.1",
        statement=Implies(And(within_mu, within_pub(c_i)), ghost_gap(c_i) <= G_WOR(c_i, level(i))),
        assumptions=(ANY_PUB,),
        uses=("pub_monotone",),
        code=(f"{_SAMPLING}.rate_bound",),
    ),
    Claim(
        id="theorem_1_given_z",
        title="Given z, the PUB at δ_out has the level δ_o/2",
        place="§7.1",
        statement=P_z(_ghost_fails) <= delta_o / 2,
        assumptions=(_SPLIT, _RUN, STEP_WEIGHTS, ANY_PUB, ANY_OUTPUT, _WRITTEN),
        uses=("induction_union", "induction_measures", "invariant", "induction_conclusion"),
        code=(_TRACE, f"{_SAMPLING}.level"),
        coq=("theorem_1_given_z", "rounded_given_z"),
    ),
    Claim(
        id="theorem_1_lift",
        title="The true risk costs a factor 2 and 1/n′ more than the test set",
        place="§7.1",
        statement=P_IID(_output_fails) <= 2 * P_IID(_ghost_fails),
        assumptions=(IID, "The test set is independent of the training set and of the procedure's draws."),
        uses=("lemma_3", "corollary_1"),
        code=(f"{_SAMPLING}.lift",),
        coq=("theorem_1_lift",),
    ),
    Claim(
        id="theorem_1",
        title="The procedure's output is a level-δ_o PUB",
        place="§7.1, Theorem 1",
        statement=THEOREM_1,
        assumptions=(IID, _RUN, STEP_WEIGHTS, ANY_PUB, ANY_OUTPUT, _WRITTEN),
        uses=(
            *("theorem_1_given_z", "theorem_1_lift", "corollary_1"),
            *("step_initialization", "step_alternatives", "step_precedence"),
            *("step_update", "step_stop", "step_output"),
        ),
        code=(_TRACE, f"{_SAMPLING}.lift", "microchoice.kinds.perceptron.training:certify_perceptron"),
        coq=("theorem_1", "paper_theorem"),
    ),
)
