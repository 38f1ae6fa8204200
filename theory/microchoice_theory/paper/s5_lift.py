"""§5: from sampling without replacement to IID sampling. Lemma 3, each line of its proof, and Corollary 1."""

from sympy import Eq, Expr, Implies, Min, Product, Symbol

from microchoice_theory.claim import Claim
from microchoice_theory.formula import Formula
from microchoice_theory.notation import R_P, R_S, G, G_c, R_test, S, c_L, delta, j, m, n, n_test, z
from microchoice_theory.paper.s5_conditioning import M_z, p
from microchoice_theory.terms import P_IID, ForAll, Mean, P, P_z, Size, Space, Sup, named, primitive, symbol

LIFTED_GAP = Formula(
    name="lifted gap",
    place="§5, Lemma 3 and Corollary 1",
    expression=1 / n_test + G,
    assumptions=(
        "G is a level-δ PUB without replacement, for every train-test set that holds the training set.",
        "The points are IID. The result has level 2δ.",
    ),
)

RISK_BOUND = Formula(
    name="risk bound",
    place="§5, Lemma 3; §6.4, Output",
    expression=Min(1, m / n + LIFTED_GAP.expression),
    assumptions=LIFTED_GAP.assumptions,
)

epsilon = Symbol("epsilon", real=True)
test_errors = Symbol("B", integer=True, nonnegative=True)
every_set = symbol("every_set", r"\mathcal{Z}^{n+n'}", Space)
sets_holding = primitive("sets_holding", r"\{\mathbf{z} : #1 \subset \mathbf{z}\}", sort="set")
G_z = primitive("G_z", "G_{#1}(#2)", real=True)
"""G_z(z, S) is the PUB for the train-test set z, computed on the training set S."""
k = Symbol("k", integer=True, nonnegative=True)
"""The steps taken to reach c_L."""
step_weight = primitive("t_at", "t_{#1}", positive=True)
visited = primitive("c_at", "c_{#1}", sort="classifier")


def _lifted(gap: Expr) -> Expr:
    return named("G", LIFTED_GAP.expression.subs(G, Sup(gap, z, sets_holding(S))))


_true_gap = named(r"\mathbf{R}_{\mathrm{IID}-\mathcal{S}}(c_L)", R_P(c_L) - R_S(c_L))
_ghost_gap = named(r"\mathbf{R}_{\mathcal{S}'-\mathcal{S}}(c_L)", R_test(c_L) - R_S(c_L))
_bound = _lifted(G_z(z, S))
_each_is_a_pub = ForAll(P_z(G_z(z, S) < _ghost_gap) <= delta, z, every_set)

# The terms of the proof, in order.
_failure = P_IID(_bound < _true_gap)
_on_the_ghost = 2 * P_IID(_bound < _ghost_gap + 1 / n_test)
_of_the_supremum = 2 * P_IID(Sup(G_z(z, S), z, sets_holding(S)) < _ghost_gap)
_of_the_drawn_set = 2 * P_IID(G_z(z, S) < _ghost_gap)
_given_the_set = 2 * Mean(P_z(G_z(z, S) < _ghost_gap))

_path_weight = step_weight(k) * Product(1 / Size(M_z(z, visited(j))), (j, 0, k - 1))
_microchoice_gap = G_c(c_L, _path_weight * delta)

_IID = "The n training points and the n′ test points are IID."
_DRAWN = "Outside a supremum, z is the train-test set that was drawn: Z_1, …, Z_{n+n′}, in no order."
_SPLIT = (
    "Under P_z the training set is a uniformly random n of the points of z, and the test set is the rest."
)
_G_Z = "G_z is a function of z and the training set alone. It sees the test set only as the rest of z."
_LIFT = "microchoice.core.lift:GhostSampling.lift"
_LEVEL = "microchoice.core.lift:GhostSampling.level"
_RATE = "microchoice.core.lift:GhostSampling.rate_bound"
_UHLMANN = "Uhlmann (1963), as the paper cites it"

ENTRIES = (
    Claim(
        id="uhlmann_median",
        title="A binomial count exceeds its mean less 1 at least half the time",
        place="§5",
        statement=2 * P(test_errors > n_test * p - 1) >= 1,
        assumptions=("B is binomial, with n′ trials and chance p.",),
        code=(_LIFT,),
        source=_UHLMANN,
        coq=("uhlmann_median",),
    ),
    Claim(
        id="uhlmann",
        title="A ghost sample shows a large gap at least half the time",
        place="§5",
        statement=P_IID(_true_gap > epsilon) <= 2 * P_IID(_ghost_gap > epsilon - 1 / n_test),
        assumptions=(_IID, "ε may depend on the training set."),
        uses=("uhlmann_median",),
        code=(_LIFT,),
        source=_UHLMANN,
        coq=("uhlmann",),
    ),
    Claim(
        id="lemma_3_uhlmann",
        title="Uhlmann's inequality, at ε = G",
        place="§5, Lemma 3, line 1",
        statement=_failure <= _on_the_ghost,
        assumptions=(_IID, "G does not depend on the test set."),
        uses=("uhlmann",),
        code=(_LIFT,),
    ),
    Claim(
        id="lemma_3_supremum",
        title="The 1/n′ cancels, and leaves the supremum",
        place="§5, Lemma 3, line 2",
        statement=Eq(_on_the_ghost, _of_the_supremum, evaluate=False),
        code=(_LIFT,),
    ),
    Claim(
        id="lemma_3_drawn_set",
        title="The set that was drawn is one of those in the supremum",
        place="§5, Lemma 3, line 3",
        statement=_of_the_supremum <= _of_the_drawn_set,
        assumptions=(_DRAWN,),
        code=(_RATE,),
    ),
    Claim(
        id="lemma_3_conditioning",
        title="Given Σ, the training set is drawn from z without replacement",
        place="§5, Lemma 3, line 4",
        statement=Eq(_of_the_drawn_set, _given_the_set, evaluate=False),
        assumptions=(_IID, _DRAWN, _SPLIT, _G_Z, "E is over z."),
        uses=("conditioned_count",),
        code=(_RATE,),
    ),
    Claim(
        id="lemma_3_premise",
        title="A level that holds for each z holds on average",
        place="§5, Lemma 3, line 5",
        statement=Implies(_each_is_a_pub, _given_the_set <= 2 * delta),
        assumptions=(_SPLIT, "E is over z."),
        uses=("pub_definition",),
        code=(_LEVEL,),
    ),
    Claim(
        id="lemma_3",
        title="From sampling without replacement to IID sampling",
        place="§5, Lemma 3",
        statement=Implies(_each_is_a_pub, _failure <= 2 * delta),
        assumptions=(
            *(_IID, _SPLIT, _G_Z),
            "The learner and G_z ignore the order of the points, or else the premise holds for each order of z.",
        ),
        uses=(
            *("lemma_3_uhlmann", "lemma_3_supremum", "lemma_3_drawn_set"),
            *("lemma_3_conditioning", "lemma_3_premise"),
        ),
        code=(_LIFT, _LEVEL, "microchoice.framework.runs:weighted_bound"),
        coq=("lemma_3",),
    ),
    Claim(
        id="corollary_1",
        title="The bound for a continuous microchoice algorithm",
        place="§5, Corollary 1",
        statement=P_IID(_lifted(_microchoice_gap) < _true_gap) <= 2 * delta,
        assumptions=(
            _IID,
            "The run visits c_0, …, c_k = c_L. The step weights t are positive, and sum to at most 1.",
            "M_z(c) has every selection that the learner can make at c, from any n of the points of z.",
            "G_c(ε) is a level-ε PUB without replacement for the fixed classifier c, and falls as ε grows.",
            "For the given n and n′, G_c(ε) is a function of ε and of c's training errors m alone.",
            "The paper allows any level-δ PUB G_z of L_z. This is its microchoice bound, with the uniform q.",
        ),
        uses=("lemma_3", "finite_bound", "conditioning"),
        code=(
            "microchoice.framework.runs:certify_continuous",
            "microchoice.framework.walks:Walk.continuous",
        ),
        coq=("corollary_1",),
    ),
)
