"""§5: from sampling without replacement to IID sampling."""

from sympy import Eq, Expr, Function, Min, Symbol, binomial

from microchoice_theory.extensions.hypergeometric import MASS, K, i
from microchoice_theory.formula import Formula
from microchoice_theory.notation import G, delta, m, n, n_test
from microchoice_theory.paper.s4_pubs import p
from microchoice_theory.terms import P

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

risk, train_risk, test_risk = (Symbol(name, nonnegative=True) for name in ("R_IID", "R_S", "R_S'"))
"""The error rates of the learner's output c_L."""
epsilon = Symbol("epsilon", real=True)
test_errors = Symbol("B", integer=True, nonnegative=True)
"""Binomial, with n′ trials and chance p."""

MEDIAN = 2 * P(test_errors > n_test * p - 1) >= 1
UHLMANN = P(risk - train_risk > epsilon) <= 2 * P(test_risk - train_risk > epsilon - 1 / n_test)

SUP_GAP = Function("sup_z")(Symbol("G_z", real=True))
"""The supremum, over the train-test sets z that hold the training set, of the level-δ PUB for z."""
LIFTED_SUP = LIFTED_GAP.expression.subs(G, SUP_GAP)
LEMMA_3 = P(risk - train_risk > LIFTED_SUP) <= 2 * delta


def _mass(size: Expr, count: Expr) -> Expr:
    return binomial(size, count) * p**count * (1 - p) ** (size - count)


GIVEN_THE_SET = Eq(_mass(n, i) * _mass(n_test, K - i) / _mass(n + n_test, K), MASS, evaluate=False)
"""Of IID points, given that K of all n + n′ lie in some set, the number i in training is hypergeometric."""
