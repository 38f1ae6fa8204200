"""§4: how G_WOR follows from Serfling (1974), which the paper leaves to the reader.

The m training errors are also the training points among the k errors. So m/k is the mean of k draws without
replacement from a set whose mean is n/N, and Serfling's inequality applies with k as the sample size.
"""

from sympy import And, Expr, Symbol, exp, log, sqrt

from microchoice_theory.claim import Claim
from microchoice_theory.notation import delta, m, n, n_test
from microchoice_theory.paper.s4_pubs import ERRS_ON_K, G_WOR, G_WOR_FAILS, WOR_CODE, B_bar, k
from microchoice_theory.terms import P, named

N = named("N", n + n_test)
shortfall = Symbol("s", nonnegative=True)


def _tail(draws: Expr, short_by: Expr) -> Expr:
    return exp(-2 * draws * short_by**2 / (1 - (draws - 1) / N))


_chosen = named("s_k", sqrt(log(1 / delta) / (2 * k), evaluate=False))
_FALLS_SHORT = P(n / N - m / k >= _chosen)

ENTRIES = (
    Claim(
        id="serfling",
        title="Serfling's inequality",
        place=G_WOR.place,
        statement=P(k / N - B_bar >= shortfall) <= _tail(n, shortfall),
        assumptions=(*G_WOR.assumptions, ERRS_ON_K, "s ≥ 0."),
        code=(WOR_CODE, "microchoice.pubs.concentration:Serfling"),
        source="Serfling (1974)",
        coq=("serfling",),
    ),
    Claim(
        id="g_wor_derivation",
        title="Serfling's inequality, with the k errors as the sample, gives G_WOR",
        place=G_WOR.place,
        statement=And(
            G_WOR_FAILS <= _FALLS_SHORT, _tail(k, _chosen) >= _FALLS_SHORT, _tail(k, _chosen) <= delta
        ),
        assumptions=("1 ≤ k ≤ N and δ ≤ 1. At k = 0, G_WOR cannot fail.",),
        uses=("serfling",),
        code=(WOR_CODE,),
    ),
)
