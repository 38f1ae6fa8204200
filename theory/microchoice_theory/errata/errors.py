"""Errors of the paper, in its order. Theorems 1 and 2 survive them all, and none is in a formula of §6.4."""

from functools import partial

from sympy import And, Eq, Expr, Le, Product, Symbol, log, sqrt

from microchoice_theory.claim import Claim, Entry, Remark
from microchoice_theory.notation import c, delta, delta_o, ell_bar, j, m, mu_prime, n, n_test
from microchoice_theory.terms import Classifier, named, primitive, symbol

i = Symbol("i", integer=True, nonnegative=True)
c_next = symbol("c_next", "c'", Classifier)
c_at = primitive("c_at", "c_{#1}", sort="classifier")
"""The working hypothesis after so many steps."""
t_at = primitive("t_at", "t_{#1}", positive=True)
delta_at = primitive("delta_at", r"\delta_{#1}", positive=True)
q_c = primitive("q_c", "q_{#1}(#2)", nonnegative=True)
precedence = primitive("precedence", r"\pi(#1, \omega')(#2)", integer=True, positive=True)

_PATH_WEIGHT = named("w_i", t_at(i) * Product(q_c(c_at(j), c_at(j + 1)), (j, 0, i - 1)))
_c = named("c", sqrt(2 * log(1 / delta)))


def _choice_weight(exponent: Expr) -> Eq:
    return Eq(q_c(c, c_next), n / (n + n_test) * (n_test / (n + n_test)) ** exponent, evaluate=False)


def _alternatives_bound(first_term: Expr) -> Eq:
    return Eq(ell_bar, first_term + _c**2 / 2 + _c / 2 * sqrt(_c**2 + 8 * m), evaluate=False)


_claim, _remark = partial(Claim, kind="erratum"), partial(Remark, kind="erratum")

_TRACE = "microchoice.core.procedure:procedure"
_CERTIFY = "microchoice.kinds.perceptron.training:certify_perceptron"
_BEST_PATH = "microchoice.framework.measures:best_path_measure"
_CYCLE = "z = {(1, +), (1, +), (1, −), (1, −)}, n = n′ = 2, one row of each label in training"

ENTRIES: tuple[Entry, ...] = (
    _remark(
        id="erratum_states",
        title="A state is a path of indices, not a classifier",
        place="§6.2",
        text="§6.2 gives each classifier one order of precedence, so a classifier met twice repeats its choice, "
        "where §6.1 and §6.4 draw afresh. Let a state be the sequence of row indices updated on, and give each "
        "state its own order.",
        witness=f"{_CYCLE}: P(a_3 = a_1) is 1 under §6.2, and 1/2 under §6.1 and §6.4.",
        uses=("eq_1",),
        code=("microchoice.kinds.perceptron.path:PerceptronPath",),
    ),
    _remark(
        id="erratum_mass",
        title="q_c is a sub-probability",
        place="§4; §6.3; §7.1",
        text="The paper calls q_c a probability distribution on the l alternatives, but its weights sum to "
        "1 − (n′/(n + n′))^l. No harm follows, since Lemma 2 needs only a sub-probability.",
        witness="n = n′ and two alternatives: the weights sum to 3/4.",
        uses=("choice_weight", "eq_2"),
        code=("microchoice.framework.measures:geometric_precedence",),
    ),
    _remark(
        id="erratum_hypotheses",
        title="The union bound must cover working hypotheses, not just outputs",
        place="§7.1",
        text="§7.1 defines C_z as the possible outputs, yet its induction uses the PUB of every working "
        "hypothesis. Take the union bound over all paths.",
        witness="z is four copies of (1, +): every run to convergence outputs a = 1, yet the induction starts "
        "at a = 0.",
        uses=("lemma_2",),
        code=("microchoice.framework.measures:measure",),
    ),
    _claim(
        id="erratum_exponent",
        title="The exponent of q is π − 1",
        place="§7.1",
        printed=_choice_weight(precedence(c, c_next)),
        statement=_choice_weight(precedence(c, c_next) - 1),
        assumptions=("§6.3 and §6.4 have it right.",),
        witness="n = n′ and R = π = 1: the proof needs 1/2 ≤ 1/4.",
        uses=("choice_weight",),
        code=(
            "microchoice.core.ranks:charge_rank",
            "microchoice.framework.measures:geometric_precedence",
        ),
    ),
    _claim(
        id="erratum_base",
        title="The base of the induction is an inequality",
        place="§7.1",
        printed=Eq(t_at(0) * delta_o / 2, mu_prime(c_at(0)) * delta_o / 2, evaluate=False),
        statement=Le(t_at(0) * delta_o / 2, mu_prime(c_at(0)) * delta_o / 2, evaluate=False),
        assumptions=("Equality does hold for decreasing t, such as the example of §6.4.",),
        witness=f"{_CYCLE}, t = (1/10, 1/10, 4/5): the way back to a = 0 has weight 1/5, above t_0.",
        uses=("step_weights",),
        code=(_BEST_PATH, _TRACE),
    ),
    _claim(
        id="erratum_induction",
        title="Induct on the weight of the realised path",
        place="§7.1",
        printed=Le(
            t_at(i + 1) / t_at(i) * mu_prime(c_at(i)) * delta_o / 2 * q_c(c_at(i), c_at(i + 1)),
            mu_prime(c_at(i + 1)) * delta_o / 2,
            evaluate=False,
        ),
        statement=And(
            Le(delta_at(i), _PATH_WEIGHT * delta_o / 2, evaluate=False),
            Le(_PATH_WEIGHT, mu_prime(c_at(i)), evaluate=False),
        ),
        assumptions=(
            "No earlier working hypothesis has broken its PUB, so each R_j is at least the true rank.",
            "The paper writes i′ for i.",
        ),
        witness=f"{_CYCLE}, a = 0 → 1 → 0 → 1: divided by δ_o/2, the last line claims 3/20 ≤ 1/12.",
        uses=("invariant", "erratum_exponent", "erratum_states"),
        code=("microchoice.core.ledger:Ledger", _TRACE, _BEST_PATH),
    ),
    _remark(
        id="erratum_cap",
        title="k̄ steps visit k̄ + 1 working hypotheses",
        place="§7.2, Theorem 2",
        text="Theorem 2 takes k̄ steps to be the same as k̄ working hypotheses. They are k̄ + 1, and the theorem "
        "holds on either reading.",
        witness="The proof, which writes k̃ for k̄, starts from k̄ = 0, where c_0 is considered.",
        uses=("theorem_2",),
        code=(_CERTIFY,),
    ),
    _claim(
        id="erratum_alternatives",
        title="l̄ starts with 2m",
        place="§7.2",
        printed=_alternatives_bound(m),
        statement=_alternatives_bound(2 * m),
        assumptions=("n′ = n.", "l̄, m and δ are those of one step, whose index the paper writes as k̃′."),
        witness="n = n′ = 1000, m = 100, δ = 0.01: 147.77, where §6.4 gives 247.77.",
        uses=("g_wor",),
        code=(_TRACE,),
    ),
    _remark(
        id="erratum_tighter",
        title="The lead over compression is assured only with a step cap and enough rows",
        place="§8; the abstract",
        text="§8 calls the bound tighter than those of other methods, and the abstract gives its rate, without "
        "the condition of Theorem 2: the steps are capped while n grows. Without it either bound can win. With "
        "a cap of at least 1, and a training error rate that stays inside (0, 1), the gap is in the end below "
        "that of sample compression.",
        witness="Separable data in 20 dimensions: for the converged classifier, compression wins at "
        "n = 10³, 10⁴ and 10⁵.",
        uses=("theorem_2",),
        code=(_CERTIFY,),
    ),
)
