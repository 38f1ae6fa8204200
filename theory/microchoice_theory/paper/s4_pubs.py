"""§4: the two PUBs for a fixed classifier, with log 1/δ written as L."""

from sympy import And, Derivative, Function, Ge, Symbol, exp, sqrt

from microchoice_theory.extensions.hypergeometric import TEST_GAP
from microchoice_theory.formula import Formula
from microchoice_theory.notation import L, m, n, n_test
from microchoice_theory.terms import P

_FIXED = "The classifier does not depend on the training set."

G_IID = Formula(
    name="G_IID",
    place="§4, the IID case (Hoeffding)",
    expression=sqrt(L / (2 * n)),
    assumptions=(_FIXED, "The n points are independent draws from one distribution."),
)

mean = m / n
"""B̄, the training error rate."""
c = (n + n_test) / n * sqrt(L / 2)

G_WOR = Formula(
    name="G_WOR",
    place="§4, the without-replacement case (after Serfling)",
    expression=(c**2 + c * sqrt(c**2 + 4 * (n + n_test) * mean)) / (2 * n_test),
    assumptions=(_FIXED, "The n training points are a uniformly random subset of n + n′ fixed points."),
)

p = Symbol("p", nonnegative=True)
"""The true error rate."""

G_IID_LEVEL = P(G_IID.expression < p - mean) <= exp(-L)
G_WOR_LEVEL = P(G_WOR.expression < TEST_GAP.expression) <= exp(-L)

ANY_GAP = Function("G")(m, L)
RISES_WITH_LEVEL = Ge(Derivative(ANY_GAP, L), 0, evaluate=False)
RISES_WITH_ERRORS = Ge(Derivative(mean + ANY_GAP, m), 0, evaluate=False)
MONOTONE = And(RISES_WITH_LEVEL, RISES_WITH_ERRORS)
