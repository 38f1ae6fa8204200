"""Beyond the paper: a fixed classifier, and the best of k. See docs/proofs/fixed-proofs.md."""

from functools import partial

from sympy import Expr, Symbol, log

from microchoice_theory.claim import Claim, Entry
from microchoice_theory.extensions.untouched import RISK_BOUND, e, g_iid, u
from microchoice_theory.formula import Formula
from microchoice_theory.notation import R_P, G, c, delta, delta_o, m, n
from microchoice_theory.terms import Exists, P, Span, named, primitive, symbol

k = symbol("candidates", "k", integer=True, positive=True)

CANDIDATE_LEVEL = Formula(
    name="L",
    place="extension",
    expression=-log(delta_o / k),
    assumptions=("The k candidates were made without the counted rows.",),
)


def counted_bound(errors: Expr, rows: Expr, level: Expr) -> Expr:
    """The bound of an IID PUB, for so many errors on so many rows, at the L ``level``."""
    return RISK_BOUND.expression.xreplace({e: errors, u: rows, G: g_iid(errors, rows, level)})


i = Symbol("i", integer=True, positive=True)
candidate = primitive("candidate", "c_{#1}", sort="classifier")
errors_of = primitive("counted_errors", "m(#1)", integer=True, nonnegative=True)
"""A classifier's errors on the counted rows."""

_B = named("B", counted_bound(m, n, CANDIDATE_LEVEL.expression.xreplace({delta_o: delta, k: 1})))
_L = named("L", CANDIDATE_LEVEL.expression.xreplace({delta_o: delta}))
_B_I = named("B_i", counted_bound(errors_of(candidate(i)), n, _L))

IID = "The rows are independent draws from one distribution."
PUB = "g(m, n, L) is an IID PUB for m errors on n rows, at the level exp(−L)."
WRITTEN = "The general case rests on the written proof in docs/proofs/fixed-proofs.md."

_claim = partial(Claim, kind="extension", place="docs/proofs/fixed-proofs.md")
_CODE = ("microchoice.core.fixed:fixed_choice", "microchoice.core.fixed:best_candidate")

ENTRIES: tuple[Entry, ...] = (
    _claim(
        id="fixed_classifier",
        title="A classifier made without the rows needs only an IID PUB at δ",
        statement=P(R_P(c) > _B) <= delta,
        assumptions=(IID, "c is fixed, and errs on m of the n rows.", PUB, WRITTEN),
        uses=("g_iid",),
        code=(*_CODE, "microchoice.kinds.predictions.counting:certify_predictions"),
        coq=("fixed_classifier",),
    ),
    _claim(
        id="candidates",
        title="The bounds of k candidates, each at δ/k on rows that none was fitted on, hold together",
        statement=P(Exists(R_P(candidate(i)) > _B_I, i, Span(1, k))) <= delta,
        assumptions=(
            IID,
            "A uniformly random n of them are counted. The others are the fitting part.",
            "k is fixed beforehand. c_i is any function of the fitting part, and errs on m(c_i) counted rows.",
            PUB,
            WRITTEN,
        ),
        uses=("fixed_classifier", "lemma_2"),
        code=(
            *_CODE,
            "microchoice.kinds.candidates.training:certify_candidates",
            "microchoice.core.rows:split",
        ),
        coq=("candidates",),
    ),
)
