"""§4: the two PUBs for a fixed classifier, and their monotonicity."""

import sympy
from sympy import Implies, Mul, Symbol, exp, log, sqrt

from microchoice_theory.claim import Claim
from microchoice_theory.formula import Formula
from microchoice_theory.notation import G_c, L, c, delta, m, n, n_test
from microchoice_theory.terms import P, named, primitive, rewritten, symbol, unfolded


def in_terms_of_L(term: sympy.Basic) -> sympy.Basic:
    """A term as the code has it: with no abbreviations, and with L for log 1/δ."""
    return rewritten(unfolded(term), lambda part: exp(-L) if part == delta else part)


p = Symbol("p", nonnegative=True)
"""The true error rate."""
k = Symbol("k", integer=True, nonnegative=True)
"""Errors in the whole train-test set."""

B_bar = named(r"\bar{B}", m / n)
"""The training error rate."""
TEST_LESS_TRAINING = (k - n * B_bar) / n_test - B_bar

# Left to itself, sympy would take √2 out of each root.
G_iid = named(r"G_{\mathrm{IID}}^{n}(\delta)", sqrt(log(1 / delta) / (2 * n), evaluate=False))
_c = named("c", Mul(n + n_test, 1 / n, sqrt(log(1 / delta) / 2, evaluate=False), evaluate=False))
G_wor = named(
    r"G_{\mathrm{WOR}}^{n,n'}(\delta)", (_c**2 + _c * sqrt(_c**2 + 4 * B_bar * (n + n_test))) / (2 * n_test)
)
G_WOR_FAILS = P(G_wor < TEST_LESS_TRAINING)

_FIXED = "The classifier does not depend on the training set, on which it makes m errors."

G_IID = Formula(
    name="G_IID",
    place="§4, the IID case (Hoeffding)",
    expression=in_terms_of_L(G_iid),
    assumptions=(_FIXED, "The n points are independent draws from one distribution."),
)
G_WOR = Formula(
    name="G_WOR",
    place="§4, the without-replacement case (after Serfling)",
    expression=in_terms_of_L(G_wor),
    assumptions=(_FIXED, "The n training points are a uniformly random subset of n + n′ fixed points."),
)
ERRS_AT_P = "The classifier's true error rate is p."
ERRS_ON_K = "The classifier errs on k of the n + n′ points."

delta_1, delta_2 = Symbol("delta_1", positive=True), Symbol("delta_2", positive=True)
m_1, m_2 = symbol("errors_1", "m_1", nonnegative=True), symbol("errors_2", "m_2", nonnegative=True)
G_at = primitive("G_at", r"G(#1, #2)", real=True)
"""G_at(m, δ) is the value of a level-δ PUB at m training errors."""

_IID_CODE = "microchoice.pubs.paper:Hoeffding.gap"
WOR_CODE = "microchoice.pubs.paper:GatWithoutReplacement.gap"
_EITHER = "G is G_IID or G_WOR, at levels of at most 1. Any other PUB must be shown monotone in its turn."

ENTRIES = (
    Claim(
        id="g_iid",
        title="G_IID has its level",
        place=G_IID.place,
        statement=P(G_iid < p - B_bar) <= delta,
        assumptions=(*G_IID.assumptions, ERRS_AT_P),
        uses=("pub_definition",),
        code=(_IID_CODE,),
        source="Hoeffding (1963), as §4 quotes it",
        coq=("g_iid",),
    ),
    Claim(
        id="g_wor",
        title="G_WOR has its level",
        place=G_WOR.place,
        statement=delta >= G_WOR_FAILS,
        assumptions=(*G_WOR.assumptions, ERRS_ON_K),
        uses=("pub_definition", "g_wor_derivation"),
        code=(WOR_CODE,),
        source="Serfling (1974)",
        coq=("g_wor",),
    ),
    Claim(
        id="pub_monotone",
        title="G_IID and G_WOR rise as δ falls",
        place="§4",
        statement=Implies(delta_1 <= delta_2, G_c(c, delta_1) >= G_c(c, delta_2)),
        assumptions=(_EITHER,),
        uses=("pub_definition",),
        code=(_IID_CODE, WOR_CODE),
        coq=("pub_monotone",),
    ),
    Claim(
        id="risk_bound_monotone",
        title="The risk bounds of G_IID and G_WOR rise with the errors",
        place="extends §4",
        statement=Implies(m_1 <= m_2, m_1 / n + G_at(m_1, delta) <= m_2 / n + G_at(m_2, delta)),
        assumptions=(_EITHER, "G(m, δ) is the PUB's value at m training errors."),
        uses=("pub_definition",),
        code=(_IID_CODE, WOR_CODE),
        kind="extension",
        coq=("risk_bound_monotone",),
    ),
)
