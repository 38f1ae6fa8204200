"""Beyond the paper: a PUB from outside, each of whose values is put to one exact tail.

A value is b = m/n + G, a bound on the true error rate or on that of the test set.
"""

from functools import partial

from sympy import And, Expr, Implies, Max, Not, Or, Sum, Symbol, binomial, floor

from microchoice_theory.claim import Claim
from microchoice_theory.extensions.hypergeometric import i
from microchoice_theory.extensions.kl import p_bar
from microchoice_theory.notation import R_P, c, classifiers, delta, delta_o, j, m, mu, n, n_test
from microchoice_theory.paper.s4_pubs import p
from microchoice_theory.paper.s7_theorem_1 import IID, STEP_WEIGHTS, iterate, level
from microchoice_theory.terms import P_IID, Exists, ForAll, P, Space, Span, named, primitive, symbol

b = Symbol("b", real=True)
K_bar = symbol("K_bar", r"\bar{K}", integer=True, nonnegative=True)
M = Symbol("M", integer=True, nonnegative=True)
"""The training errors, as a random count."""
last = symbol("last", "J", integer=True, nonnegative=True)
rates = symbol("rates", "[0, 1]", Space)
"""A world offers finitely many of them."""
errors_of = primitive("m", "m_{#1}", integer=True, nonnegative=True)
value_of = primitive("b", "b_{#1}", real=True)
"""The training errors of a classifier or of a step, and the value that it was given."""
U = primitive("U", "U(#1)", real=True)
"""A PUB's value after so many training errors, at the level δ."""


def _passes_iid(errors: Expr, value: Expr, share: Expr) -> Expr:
    rate = Max(value, 0)
    tail = Sum(binomial(n, i) * rate**i * (1 - rate) ** (n - i), (i, 0, errors))
    return Or(value >= 1, named(r"T_{\mathrm{Bin}}", tail) <= share)


def _first_excluded(errors: Expr, value: Expr) -> Expr:
    return named("K", errors + floor(n_test * Max(value, 0)) + 1)


def _passes_wor(errors: Expr, value: Expr, share: Expr) -> Expr:
    K = _first_excluded(errors, value)
    tail = Sum(binomial(K, i) * binomial(n + n_test - K, n - i), (i, 0, errors)) / binomial(n + n_test, n)
    return Or(value >= 1, named(r"T_{\mathrm{Hyp}}", tail) <= share)


_RISES = ForAll(U(i) <= U(m), i, Span(0, m))
_FALSE_BOUND = And(_passes_iid(errors_of(c), value_of(c), mu(c) * delta), R_P(c) > Max(value_of(c), 0))
_ISSUED = ForAll(_passes_wor(errors_of(j), value_of(j), level(j)), j, Span(0, last))
_FALSE_REPORT = Exists(R_P(iterate(j)) > Max(value_of(j), 0) + 1 / n_test, j, Span(0, last))

_confirmed = partial(Claim, kind="extension", place="docs/proofs/extensions.md, A PUB from outside")
_CODE = ("microchoice.pubs.confirmed:confirmed", "microchoice.pubs.rate_bound:rate_bound")
_VERIFY = "microchoice.verification.bound_checks:bound_checks"
_ANY_VALUE = "b is any number that is offered as m/n + G, after m training errors. δ < 1."
_ANY_PUB = "U(m) is m/n + G, for any function G at the level δ ≤ 1."

ENTRIES = (
    _confirmed(
        id="confirmed_binomial",
        title="A value that passes the binomial tail is at least the exact PUB's",
        statement=Implies(_passes_iid(m, b, delta), p_bar <= Max(b, 0)),
        assumptions=(_ANY_VALUE, "p̄ is the risk bound of the binomial PUB."),
        uses=("pub_binomial",),
        code=(*_CODE, _VERIFY),
        coq=("confirmed_binomial",),
    ),
    _confirmed(
        id="confirmed_hypergeometric",
        title="A value that passes the hypergeometric tail is at least the exact PUB's",
        statement=Implies(_passes_wor(m, b, delta), (K_bar - m) / n_test <= Max(b, 0)),
        assumptions=(_ANY_VALUE, "K̄ is the largest count that the hypergeometric PUB allows."),
        uses=("pub_hypergeometric",),
        code=(*_CODE, _VERIFY),
        coq=("confirmed_hypergeometric",),
    ),
    _confirmed(
        id="confirmed_lemma_2",
        title="Lemma 2 holds for the values that pass, wherever they come from",
        statement=P_IID(Exists(_FALSE_BOUND, c, classifiers)) <= delta,
        assumptions=(
            IID,
            "μ is a sub-probability that is fixed before the data are seen, and is positive on these classifiers.",
            "c makes m_c training errors. Its value b_c may depend on the data in any way.",
        ),
        uses=("confirmed_binomial", "lemma_2"),
        code=(*_CODE, "microchoice.framework.runs:weighted_bound"),
        coq=("confirmed_lemma_2",),
    ),
    _confirmed(
        id="confirmed_theorem",
        title="Theorem 1 holds for a run whose values all pass, wherever they come from",
        statement=P_IID(And(_ISSUED, _FALSE_REPORT)) <= delta_o,
        assumptions=(
            IID,
            "The run is that of method paper or exact, with max(b_j, 0) for m_j/n + G. It ends at step J.",
            STEP_WEIGHTS,
            "b_j may be any function of the training set and of the ranks and updates so far.",
            "A run with a value that fails issues nothing. The probability is not conditional on issuing.",
        ),
        uses=("confirmed_hypergeometric", "theorem_1", "exact_theorem"),
        code=(*_CODE, "microchoice.pubs.registry:pub_of_kind", "microchoice.core.procedure:procedure"),
        coq=("confirmed_theorem",),
    ),
    _confirmed(
        id="refuted_binomial",
        title="A value that fails the binomial tail is a counterexample",
        statement=Implies(
            And(_RISES, Not(_passes_iid(m, U(m), delta))), Exists(P(U(M) < p) > delta, p, rates)
        ),
        assumptions=(_ANY_PUB, "M is binomial, with n trials and the rate p."),
        uses=("pub_definition",),
        code=_CODE,
        coq=("refuted_binomial",),
    ),
    _confirmed(
        id="refuted_hypergeometric",
        title="A value that fails the hypergeometric tail is a counterexample",
        statement=Implies(
            And(_RISES, Not(_passes_wor(m, U(m), delta))),
            P(U(M) < (_first_excluded(m, U(m)) - M) / n_test) > delta,
        ),
        assumptions=(_ANY_PUB, "K of n + n′ points are errors, and M of those fall among a random n."),
        uses=("pub_definition",),
        code=_CODE,
        coq=("refuted_hypergeometric",),
    ),
)
