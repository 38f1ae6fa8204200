"""§4: how G_WOR follows from Serfling (1974), which the paper leaves to the reader.

The m training errors are also the training points among the K errors. So m/K is the mean of K draws without
replacement from a set whose mean is n/(n + n′), and Serfling's inequality applies with K as the sample size.
"""

from sympy import And, Eq, Implies, Le, Symbol, binomial, exp, sqrt

from microchoice_theory.extensions.hypergeometric import MASS, TEST_GAP, K, i
from microchoice_theory.notation import L, m, n, n_test
from microchoice_theory.paper.s4_pubs import G_WOR
from microchoice_theory.terms import P

_N = n + n_test
shortfall = Symbol("s", nonnegative=True)
_EXPONENT = 2 * K * shortfall**2 / (1 - (K - 1) / _N)
_CHOSEN = sqrt(L / (2 * K))

SERFLING = P(n / _N - m / K >= shortfall) <= exp(-_EXPONENT)

SYMMETRY = Eq(MASS, binomial(n, i) * binomial(n_test, K - i) / binomial(_N, K), evaluate=False)
NO_FAILURE_WITHOUT_ERRORS = Le(TEST_GAP.expression.subs(K, 0), G_WOR.expression, evaluate=False)
FAILURE_IS_A_SHORTFALL = Implies(G_WOR.expression < TEST_GAP.expression, n / _N - m / K > _CHOSEN)
EXPONENT_REACHES_LEVEL = _EXPONENT.subs(shortfall, _CHOSEN) >= L
RANGE = And(K >= 1, K <= _N)
"""Where the last two steps apply."""

DERIVATION = And(SYMMETRY, NO_FAILURE_WITHOUT_ERRORS, FAILURE_IS_A_SHORTFALL, EXPONENT_REACHES_LEVEL)
