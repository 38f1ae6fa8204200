"""§4: the measure μ of Eq. (2), its factors t_j, its largest term μ′, and the bound that a path's weight gives."""

from fractions import Fraction
from functools import cache

from sympy import Eq, Le, Lt, Max, Product, Sum, Symbol, oo

from microchoice_theory.claim import Claim
from microchoice_theory.formula import Formula
from microchoice_theory.notation import G_c, c, c_L, classifiers, delta, j, mu, mu_prime
from microchoice_theory.paper.s4_lemmas import EACH_PUB, SOME_FAILS, generalization_error
from microchoice_theory.terms import Item, MaxOver, P, Space, SumOver, primitive, symbol

STEP_WEIGHT = Formula(
    name="t_j",
    place="§4, Eq. (2); this choice is from §6.4",
    expression=1 / ((j + 1) * (j + 2)),
    assumptions=("The sequence is fixed before the data are seen.",),
)
STEP_WEIGHTS_SUM = Eq(Sum(STEP_WEIGHT.expression, (j, 0, oo)), 1, evaluate=False)


@cache
def step_weight(step: int) -> Fraction:
    """t_j, exactly."""
    return STEP_WEIGHT.exactly(j=step)


k = Symbol("k", integer=True, nonnegative=True)
"""The number of steps in a path."""
lengths = symbol("lengths", r"\mathcal{N}", Space)
path = symbol("path", r"\mathbf{c}", Item)
"""A sequence of classifiers c_0, …, c_k."""
paths = primitive("paths", "W_{#1}(#2)", sort="set")
"""paths(k, c) has the sequences from c_0 = c_o to c_k = c in which each is an alternative of the one before."""
visited = primitive("visited", "#1_{#2}", sort="classifier")
"""visited(path, j) is c_j."""
t_k = primitive("t_k", "t_{#1}", nonnegative=True)
q_c = primitive("q_c", "q_{#1}(#2)", nonnegative=True)

_CHOICES = Product(q_c(visited(path, j), visited(path, j + 1)), (j, 0, k - 1))
_RUN_FAILS = P(Lt(G_c(c_L, t_k(k) * _CHOICES * delta), generalization_error(c_L)))

_PATHS = (
    "W_k(c) has the sequences from c_0 = c_o to c_k = c in which each is an alternative of the one before."
)
_WEIGHTS = "The t_k sum to at most 1, and so does each q_c. Neither depends on the training set."
_PATH_TAKEN = "c_0, …, c_k = c_L is the path taken, so its weight is one term of Eq. (2) for c_L."
_MONOTONE = "G_c(ε) does not rise with ε."
_OVER_PATHS = "microchoice.framework.measures:_over_paths"
_CERTIFY = "microchoice.framework.runs:certify_finite"

ENTRIES = (
    Claim(
        id="step_weights",
        title="The factors t_j sum to 1",
        place=STEP_WEIGHT.place,
        statement=STEP_WEIGHTS_SUM,
        assumptions=STEP_WEIGHT.assumptions,
        code=(
            "microchoice.core.step_weights:telescoping",
            "microchoice.core.step_weights:checked_weights",
        ),
        coq=("step_weights",),
    ),
    Claim(
        id="eq_2",
        title="The microchoice measure μ",
        place="§4, Eq. (2)",
        statement=Eq(mu(c), Sum(t_k(k) * SumOver(_CHOICES, path, paths(k, c)), (k, 0, oo)), evaluate=False),
        assumptions=("A definition.", _PATHS, _WEIGHTS),
        uses=("eq_1", "step_weights"),
        code=(
            _OVER_PATHS,
            "microchoice.framework.measures:uniform",
            "microchoice.framework.measures:langford_blum",
            "microchoice.framework.measures:geometric_precedence",
        ),
    ),
    Claim(
        id="eq_2_total",
        title="μ is a sub-probability",
        place="§4, after Eq. (2)",
        statement=Le(SumOver(mu(c), c, classifiers), 1, evaluate=False),
        assumptions=(_WEIGHTS,),
        uses=("eq_2",),
        code=(_OVER_PATHS, "microchoice.framework.measures:weigh"),
        coq=("eq_2_total",),
    ),
    Claim(
        id="mu_prime",
        title="μ′ keeps the largest term of μ",
        place="§7.1",
        statement=Eq(
            mu_prime(c),
            MaxOver(t_k(k) * Max(0, MaxOver(_CHOICES, path, paths(k, c))), k, lengths),
            evaluate=False,
        ),
        assumptions=(
            "A definition. The paper omits the 0, which counts only where no path of k steps leads to c.",
            _PATHS,
        ),
        uses=("eq_1", "step_weights"),
        code=(_OVER_PATHS, "microchoice.framework.measures:best_path_measure"),
    ),
    Claim(
        id="mu_prime_below",
        title="μ′ is at most μ",
        place="§7.1",
        statement=Le(mu_prime(c), mu(c), evaluate=False),
        assumptions=(_WEIGHTS,),
        uses=("eq_2", "mu_prime"),
        code=(_OVER_PATHS,),
        coq=("mu_prime_below",),
    ),
    Claim(
        id="finite_bound_inclusion",
        title="If the bound from a path's weight fails, so does the bound from μ",
        place="§4",
        statement=Le(_RUN_FAILS, SOME_FAILS, evaluate=False),
        assumptions=(_PATH_TAKEN, _MONOTONE),
        uses=("eq_2", "pub_monotone"),
        code=(_CERTIFY,),
    ),
    Claim(
        id="finite_bound",
        title="The microchoice bound for finite alternatives",
        place="§4",
        statement=Le(_RUN_FAILS, delta, evaluate=False),
        assumptions=(
            EACH_PUB,
            _MONOTONE,
            _WEIGHTS,
            _PATH_TAKEN,
            "The paper's bound has all of μ(c_L) in that term's place, which is Lemma 1 and is no larger.",
        ),
        uses=("finite_bound_inclusion", "lemma_2", "eq_2_total"),
        code=(
            _CERTIFY,
            "microchoice.core.ledger:choice_trace",
            "microchoice.core.ledger:Ledger",
        ),
        coq=("finite_bound",),
    ),
)
