"""§4: Lemmas 1 and 2 with their proofs line by line, and the exact law of a small IID sample."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import TypeVar

from sympy import And, Eq, Expr, Gt, Le, Lt

from microchoice_theory.claim import Claim
from microchoice_theory.notation import R_S, G_c, c, c_L, classifiers, delta, mu
from microchoice_theory.terms import Exists, P, SumOver, named, primitive

R_given_S = primitive("R_given_S", r"\mathbf{R}_{[\mathbf{P}|\mathcal{S}]}(#1)", nonnegative=True)
"""A classifier's error rate on a test point, given the training set. Under IID sampling it is the true rate."""


def generalization_error(classifier: Expr) -> Expr:
    """R_{[P|S]−S} of §3."""
    return R_given_S(classifier) - R_S(classifier)


_OUTPUT_BOUND = named(r"G_{L,\mu}(\delta)", G_c(c_L, mu(c_L) * delta))
_BOUND = G_c(c, mu(c) * delta)
_FAILS = Lt(_BOUND, generalization_error(c))

_OUTPUT_FAILS = P(Lt(_OUTPUT_BOUND, generalization_error(c_L)))
_BY_OUTPUT = SumOver(P(And(Eq(c_L, c), _FAILS)), c, classifiers)
_BY_CLASSIFIER = SumOver(P(_FAILS), c, classifiers)
_LEVELS = SumOver(mu(c) * delta, c, classifiers)
SOME_FAILS = P(Exists(Gt(generalization_error(c), _BOUND), c, classifiers))

EACH_PUB = "G_c(ε) is a level-ε PUB for the generalization error of each fixed c, and is infinite at ε = 0."
_FIXED_MU = "μ is a sub-probability over countably many classifiers, fixed before the data are seen."
_COUNTABLE = "There are countably many classifiers."
_WEIGHTED_BOUND = "microchoice.framework.runs:weighted_bound"

ENTRIES = (
    Claim(
        id="lemma_1_cases",
        title="The output's failure, split by which classifier it is",
        place="§4, proof of Lemma 1",
        statement=Eq(_OUTPUT_FAILS, _BY_OUTPUT, evaluate=False),
        assumptions=(_COUNTABLE,),
        code=(_WEIGHTED_BOUND,),
    ),
    Claim(
        id="lemma_1_inclusion",
        title="A classifier fails at least as often as it is output and fails",
        place="§4, proof of Lemma 1",
        statement=Le(_BY_OUTPUT, _BY_CLASSIFIER, evaluate=False),
        code=(_WEIGHTED_BOUND,),
    ),
    Claim(
        id="lemma_1_levels",
        title="Each fixed classifier's PUB has its level",
        place="§4, proof of Lemma 1",
        statement=Le(_BY_CLASSIFIER, _LEVELS, evaluate=False),
        assumptions=(EACH_PUB, "μ is fixed before the data are seen."),
        uses=("pub_definition",),
        code=(_WEIGHTED_BOUND,),
    ),
    Claim(
        id="lemma_1_total",
        title="The levels sum to at most δ",
        place="§4, proof of Lemma 1",
        statement=Le(_LEVELS, delta, evaluate=False),
        assumptions=(_FIXED_MU,),
        code=("microchoice.framework.measures:measure",),
    ),
    Claim(
        id="lemma_1",
        title="A PUB for a learner's output",
        place="§4, Lemma 1",
        statement=Le(_OUTPUT_FAILS, delta, evaluate=False),
        assumptions=(_FIXED_MU, EACH_PUB),
        uses=("lemma_1_cases", "lemma_1_inclusion", "lemma_1_levels", "lemma_1_total"),
        code=(_WEIGHTED_BOUND, "microchoice.core.ledger:choice_step"),
        coq=("lemma_1",),
    ),
    Claim(
        id="lemma_2_union",
        title="The union bound over the classifiers",
        place="§4, proof of Lemma 2",
        statement=Le(SOME_FAILS, _BY_CLASSIFIER, evaluate=False),
        assumptions=(_COUNTABLE,),
        code=(_WEIGHTED_BOUND,),
    ),
    Claim(
        id="lemma_2",
        title="A PUB for all classifiers at once",
        place="§4, Lemma 2",
        statement=Le(SOME_FAILS, delta, evaluate=False),
        assumptions=(_FIXED_MU, EACH_PUB),
        uses=("lemma_2_union", "lemma_1_levels", "lemma_1_total"),
        code=(_WEIGHTED_BOUND, "microchoice.core.paths:output"),
        coq=("lemma_2",),
    ),
)

_Point = TypeVar("_Point", bound=tuple[int, ...])


def iid_samples(space: Mapping[_Point, Fraction], n: int) -> Iterator[tuple[tuple[_Point, ...], Fraction]]:
    """Every sorted sample of n points, with the chance of drawing it in any order."""
    for sample in combinations_with_replacement(sorted(space), n):
        orders = factorial(n) // prod(map(factorial, Counter(sample).values()))
        yield sample, prod((space[point] for point in sample), start=Fraction(orders))
