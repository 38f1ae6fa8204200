"""The errata, in the paper's order. docs/errata.md tells each in words. Theorems 1 and 2 survive them all."""

from functools import partial

from sympy import Eq, Function, Ge, Gt, Implies, Le, Limit, Lt, Ne, Product, Sum, Symbol, oo, symbols

from microchoice_theory.claim import Claim
from microchoice_theory.errata.printed import PRINTED_ALTERNATIVES_BOUND, PRINTED_TYPICAL_FACTOR, alpha
from microchoice_theory.notation import L, delta_o, ell, j, m, n, n_test, q, r, t, t_next
from microchoice_theory.paper.s4_pubs import G_WOR
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT, GEOMETRIC_TAIL
from microchoice_theory.paper.s6_procedure import ALTERNATIVES_BOUND
from microchoice_theory.worlds.coupling import PRINTED_CHOICE_WEIGHT

_erratum = partial(Claim, kind="erratum")

P, G, F, a, c, pi, factor = symbols("P G_WOR F a c pi t", cls=Function)
mu_prime, mistake, path, size, level = symbols("muprime mistake path size delta", cls=Function)
R, U, i, k, margin, typical = symbols("R U i k margin q_typical")
output, hypotheses, cap, ghost = symbols("output hypotheses kbar ghost")
microchoice, compression, covered, outputs, paths = symbols("microchoice compression C_z outputs paths")
rank, epsilon = Symbol("pi"), Symbol("epsilon", positive=True)
fixed_pub = Function("G_c")

_ALTERNATIVES = ALTERNATIVES_BOUND.expression.subs(ALTERNATIVES_BOUND.symbols["gap"], G_WOR.expression)
_RANK_TAIL = GEOMETRIC_TAIL.expression.subs(ell, _ALTERNATIVES).subs(n_test, n * (1 - alpha) / alpha)

_TRACE = "microchoice.accounting.precedence:precedence_trace"
_PATH = "microchoice.learners.perceptron.path:PerceptronPath"
_CHARGE = "microchoice.accounting.precedence:charge_rank"
_LEDGER = "microchoice.accounting.ledger:Ledger"
_CYCLE = "z = {(1, +), (1, +), (1, −), (1, −)}, n = n′ = 2, one row of each label in training"

ENTRIES: tuple[Claim, ...] = (
    _erratum(
        id="erratum_duplicates",
        title="Equal rows are told apart by position",
        place="§3, note 1; §6.2",
        printed=Eq(size(ghost), size(Symbol("{x in z : x not in S}"))),
        statement=Eq(size(ghost), n_test),
        witness="z = (A, A, B, B) and S = (A, B) leave no test point. Of training mistakes A, A, B, a set of "
        "alternatives picks A with probability 1/2, and §6.1 with probability 2/3.",
        code=(_PATH,),
    ),
    _erratum(
        id="erratum_argument",
        title="G_WOR depends on the training errors",
        place="§4; §6.4",
        printed=Eq(G(L), G_WOR.expression),
        statement=Eq(G(m, L), G_WOR.expression),
        witness="n = n′ = 100, δ = 0.05: the value is 0.060 at m = 0 and 0.277 at m = 50. Used for every m, "
        "the first fails with probability above 0.05.",
        uses=("g_wor",),
        code=("microchoice.pubs.paper:GatWithoutReplacement.gap",),
    ),
    _erratum(
        id="erratum_null",
        title="A classifier of measure 0 gets no bound",
        place="§4, Lemmas 1 and 2",
        printed=Lt(fixed_pub(0), oo, evaluate=False),
        statement=Eq(fixed_pub(0), oo, evaluate=False),
        assumptions=("The paper defines G_c(ε) for ε > 0 only; the printed form is one way to read it.",),
        witness="With G_c(0) = 0, a classifier of measure 0 and risk 1/2 fails on one row with probability "
        "1/2, whatever δ is.",
        uses=("lemma_1", "lemma_2"),
        code=("microchoice.accounting.choices:choice_step",),
    ),
    _erratum(
        id="erratum_ties",
        title="A tie is a mistake",
        place="§6.1",
        printed=Eq(mistake(margin), Symbol("[margin < 0]")),
        statement=Eq(mistake(margin), Symbol("[margin ≤ 0]")),
        assumptions=("sign(0) is not defined in the paper; the printed form is one way to read it.",),
        witness="Counting only y·a·x < 0 certifies a = 0 at 0.00976 for n = n′ = 1000, on coin-flip labels.",
        code=("microchoice.learners.perceptron.mistakes:is_mistake",),
    ),
    _erratum(
        id="erratum_states",
        title="A state is a path of indices, not a classifier",
        place="§6.2",
        printed=Eq(pi(j), pi(c(j))),
        statement=Eq(pi(j), pi(path(j))),
        witness=f"{_CYCLE}: P(a_3 = a_1) is 1 under §6.2, and 1/2 under §6.1 and §6.4.",
        uses=("eq_1",),
        code=(_PATH,),
    ),
    _erratum(
        id="erratum_mass",
        title="q_c is a sub-probability",
        place="§4; §6.3; §7.1",
        printed=Eq(Sum(CHOICE_WEIGHT.expression, (r, 1, ell)), 1, evaluate=False),
        statement=Eq(
            Sum(CHOICE_WEIGHT.expression, (r, 1, ell)), 1 - (n_test / (n + n_test)) ** ell, evaluate=False
        ),
        witness="n = n′ and two alternatives: the weights sum to 3/4.",
        uses=("choice_weight", "eq_2"),
        code=("microchoice.framework.choices:geometric_precedence",),
    ),
    _erratum(
        id="erratum_coupling",
        title="R bounds the true rank only under a coupling",
        place="§6.3; §7.1",
        printed=Implies(Ge(Symbol("lbar"), ell), Ge(R, rank)),
        statement=Implies(Ge(Symbol("lbar"), ell) & Eq(R, F(U)), Ge(R, rank)),
        assumptions=(
            "U is the randomised probability transform of the true rank π, and F is R's quantile function.",
        ),
        witness="m = 1, l = l̄ = 2: the independent R that §6.4 draws is below π with probability 1/4.",
        uses=("coupling", "rank_law", "geometric_bound"),
        code=("microchoice.accounting.ranks:geometric_rank",),
    ),
    _erratum(
        id="erratum_limit",
        title="P(R > r) approaches (1 − α)^r only as the errors grow",
        place="§6.3",
        printed=Eq(Limit(_RANK_TAIL, n, oo), (1 - alpha) ** r, evaluate=False),
        statement=Eq(Limit(_RANK_TAIL, m, oo), (1 - alpha) ** r, evaluate=False),
        assumptions=("The PUB is G_WOR at a fixed level, and n′ = n(1 − α)/α. Then l̄ is free of n.",),
        witness="m = 1, α = 1/2, δ_j = 0.05: l̄/(n + n′) − m/n tends to 0, yet P(R > 1) is 0.896 for every n.",
        uses=("g_wor", "geometric_law"),
        code=(_TRACE,),
    ),
    _erratum(
        id="erratum_factor",
        title="The typical cost of a step is α/e only for small α",
        place="§6.3",
        printed=Eq(typical, PRINTED_TYPICAL_FACTOR.expression),
        statement=Eq(typical, alpha * (1 - alpha) ** ((1 - alpha) / alpha)),
        assumptions=("Typical means exp E[ln q], for R geometric with mean 1/α.", "0 < α < 1."),
        witness="α = 1/2, the choice of Theorem 2: 1/4, not 0.184.",
        uses=("choice_weight",),
        code=(_CHARGE,),
    ),
    _erratum(
        id="erratum_order",
        title="Test for stopping before the draw and the update",
        place="§6.4",
        printed=Eq(output, a(j + 1)),
        statement=Eq(output, a(j)),
        assumptions=("The paper names c_j as its output, but its last weights are a_{j+1}.",),
        witness="At m = 0 the law of R has no mass and no row can be drawn. With sign(0) = +1, ten rows "
        "(1000, −) among 990 rows (1, +), and a stop at 5% error, the bound is 0.029 and a_1 errs on 99%.",
        code=(_TRACE, "microchoice.framework.bounds:certify_mistake_driven"),
    ),
    _erratum(
        id="erratum_underflow",
        title="δ_j collapses when few errors remain",
        place="§6.4",
        printed=Eq(level(j + 1), t_next / t * q * level(j)),
        statement=Eq(Function("L")(j + 1), Function("L")(j) - Function("ln")(t_next / t * q)),
        assumptions=("The printed form is true of real numbers. It fails in floating point.",),
        witness="m = 1 throughout, n = n′ = 1000, median ranks: δ_j is 0 in float64 at j = 7.",
        code=(_LEDGER, _TRACE, "microchoice.accounting.keeping:kept_step"),
    ),
    _erratum(
        id="erratum_hypotheses",
        title="The union bound must cover working hypotheses, not just outputs",
        place="§7.1",
        printed=Eq(covered, outputs),
        statement=Eq(covered, paths),
        witness="z is four copies of (1, +): every run outputs a = 1, yet the induction starts at a = 0.",
        uses=("lemma_2",),
        code=("microchoice.framework.measures:measure",),
    ),
    _erratum(
        id="erratum_exponent",
        title="The exponent of q is π − 1",
        place="§7.1",
        printed=Eq(q, PRINTED_CHOICE_WEIGHT.expression),
        statement=Eq(q, CHOICE_WEIGHT.expression),
        witness="n = n′ and R = π = 1: the proof needs 1/2 ≤ 1/4.",
        uses=("choice_weight",),
        code=(_CHARGE,),
    ),
    _erratum(
        id="erratum_base",
        title="The base of the induction is an inequality",
        place="§7.1",
        printed=Eq(factor(0), mu_prime(c(0))),
        statement=Le(factor(0), mu_prime(c(0))),
        witness=f"{_CYCLE}, t = (1/10, 1/10, 4/5): the way back to a = 0 has weight 1/5, above t_0.",
        uses=("step_weights",),
        code=("microchoice.framework.measures:best_path_measure",),
    ),
    _erratum(
        id="erratum_induction",
        title="Induct on the weight of the realised path",
        place="§7.1",
        printed=Le(factor(i + 1) / factor(i) * mu_prime(c(i)) * q, mu_prime(c(i + 1))),
        statement=Le(level(i), delta_o / 2 * factor(i) * Product(Function("q")(k), (k, 0, i - 1)))
        & Le(factor(i) * Product(Function("q")(k), (k, 0, i - 1)), mu_prime(c(i))),
        assumptions=("No earlier working hypothesis has broken its PUB.",),
        witness=f"{_CYCLE}, a = 0 → 1 → 0 → 1: the last line claims 3/20 ≤ 1/12.",
        uses=("invariant", "erratum_exponent", "erratum_states"),
        code=(_LEDGER, _TRACE),
    ),
    _erratum(
        id="erratum_cap",
        title="k̄ steps visit k̄ + 1 working hypotheses",
        place="§7.2, Theorem 2",
        printed=Le(hypotheses, cap),
        statement=Le(hypotheses, cap + 1),
        witness="The proof, which writes k̃ for k̄, starts from k̄ = 0, where c_0 is considered.",
        uses=("theorem_2",),
        code=("microchoice.certify.perceptron:certify_perceptron",),
    ),
    _erratum(
        id="erratum_weights",
        title="Theorem 2 needs positive step weights up to the cap",
        place="§4; §7.2, Theorem 2",
        printed=Implies(Le(j, cap), Ge(factor(j), 0)),
        statement=Implies(Le(j, cap), Gt(factor(j), 0)),
        witness="t = (1, 0, 0, …) and one step: δ_out = 0, and the bound is infinite for every n.",
        uses=("theorem_2", "step_weights"),
        code=(_LEDGER,),
    ),
    _erratum(
        id="erratum_alternatives",
        title="l̄ starts with 2m",
        place="§7.2",
        printed=Eq(ell, PRINTED_ALTERNATIVES_BOUND.expression),
        statement=Eq(ell, m + PRINTED_ALTERNATIVES_BOUND.expression),
        assumptions=("n′ = n.",),
        witness="n = n′ = 1000, m = 100, δ_j = 0.01: 147.77 against 247.77.",
        uses=("g_wor",),
        code=(_TRACE,),
    ),
    _erratum(
        id="erratum_floor",
        title="δ_out is bounded away from 0 in probability only",
        place="§7.2",
        printed=Gt(level(output), epsilon),
        statement=Eq(Limit(P(Lt(level(output), epsilon)), epsilon, 0), 0, evaluate=False),
        assumptions=("Eq. (3) is stated rightly; the words of the proof claim more.",),
        witness="R has no upper limit, so for any ε one step takes δ_1 below ε with positive probability.",
        uses=("theorem_2", "geometric_bound"),
        code=(_TRACE,),
    ),
    _erratum(
        id="erratum_tighter",
        title="The lead over compression is assured only with a step cap and enough rows",
        place="§8; the abstract",
        printed=Lt(microchoice, compression),
        statement=Implies(Ne(cap, oo, evaluate=False), Lt(Limit(microchoice / compression, n, oo), 1)),
        assumptions=(
            "The cap is fixed and at least 1, and the training error rate stays inside (0, 1).",
            "Both sides are gaps above the training error rate.",
        ),
        witness="Separable data in 20 dimensions: for the converged classifier, compression wins at "
        "n = 10³, 10⁴ and 10⁵.",
        uses=("theorem_2",),
        code=("microchoice.certify.perceptron:certify_perceptron",),
    ),
)
