"""Beyond the paper: method ``untouched``, which bounds c_j on the rows never probed. See docs/proofs/extensions.md."""

from fractions import Fraction
from functools import partial

from sympy import And, Eq, Min, Sum, Symbol, binomial, log, oo

from microchoice_theory.claim import Claim, Entry
from microchoice_theory.formula import Formula
from microchoice_theory.notation import R_P, G, c, delta, delta_o, j, m, n, t
from microchoice_theory.precision import Number, Real, real
from microchoice_theory.pub_definitions import PubDefinition
from microchoice_theory.terms import Classifier, Exists, P, Span, Where, named, primitive, symbol

u = symbol("untouched_rows", "u", integer=True, positive=True)
e = symbol("untouched_errors", "e", integer=True, nonnegative=True)
s = symbol("restarts", "s", integer=True, positive=True)

LEVEL = Formula(
    name="L_j",
    place="extension",
    expression=-log(t * delta_o / s),
    assumptions=("t is t_j, and the run is one of s.",),
)

RISK_BOUND = Formula(
    name="B_j",
    place="extension",
    expression=Min(1, e / u + G),
    assumptions=("G is an IID PUB for e errors on u rows, at L_j.", "With no untouched row the bound is 1."),
)


def untouched_bound(
    *, rows: int, errors: int, t: Fraction, delta: Number, pub: PubDefinition, restarts: int = 1
) -> tuple[Real | None, Real]:
    """L_j and B_j. There is no L_j without a row or without weight."""
    if not rows or not t:
        return None, real(1)
    level = LEVEL(t=t, delta_o=delta, restarts=restarts)
    gap = pub.gap(errors=errors, n=rows, log_inv_delta=level)
    return level, RISK_BOUND(untouched_errors=errors, untouched_rows=rows, gap=gap)


_rejected = Symbol("k", integer=True, nonnegative=True)
_FIRST_MISTAKE = Eq(Sum((1 - m / n) ** _rejected / n, (_rejected, 0, oo)), 1 / m, evaluate=False)

c_j = Classifier("c_j")
u_j, e_j = (Symbol(name, integer=True, nonnegative=True) for name in ("u_j", "e_j"))
"""At one step j: the number of untouched rows, and the errors of c_j on them."""
_FRESH = Eq(
    P(Eq(e_j, e), And(Eq(c_j, c), Eq(u_j, u))),
    binomial(u, e) * R_P(c) ** e * (1 - R_P(c)) ** (u - e),
    evaluate=False,
)

c_at = primitive("iterate", "c_{#1}", sort="classifier")
u_at = primitive("untouched", "u_{#1}", integer=True, nonnegative=True)
e_at = primitive("untouched_wrong", "e_{#1}", integer=True, nonnegative=True)
t_at = primitive("step_weight", "t_{#1}", nonnegative=True)
"""c_j, u_j, e_j and t_j, as functions of the step."""
last = symbol("last_step", "k", integer=True, nonnegative=True)
g_iid = primitive("g_iid", "g(#1, #2, #3)", real=True)
"""An IID PUB, for so many errors on so many rows, at L."""

_L_J = named("L_j", LEVEL.expression.xreplace({t: t_at(j), delta_o: delta, s: 1}))
_B_J = named(
    "B_j", RISK_BOUND.expression.xreplace({e: e_at(j), u: u_at(j), G: g_iid(e_at(j), u_at(j), _L_J)})
)
TESTED_STEPS = named(r"\mathcal{J}", Where(And(u_at(j) > 0, t_at(j) > 0), j, Span(0, last)))
_THEOREM = P(Exists(R_P(c_at(j)) > _B_J, j, TESTED_STEPS)) <= delta

_claim = partial(Claim, kind="extension", place="docs/proofs/extensions.md, Method untouched")
_PATH = "microchoice.kinds.perceptron.path:PerceptronPath"
_IID = "The rows are independent draws from one distribution."
_WRITTEN = "The general case rests on the written proof in docs/proofs/extensions.md."

ENTRIES: tuple[Entry, ...] = (
    _claim(
        id="untouched_path",
        title="Probing until a mistake is found gives the path of §6.1, under every method",
        statement=_FIRST_MISTAKE,
        assumptions=(
            "The iterate errs on m of the n rows, and m ≥ 1.",
            "Term k is the chance that the search ends on a given mistake after k rejected probes.",
        ),
        uses=("step_update",),
        code=(f"{_PATH}._find_mistake",),
        coq=("untouched_path",),
    ),
    _claim(
        id="untouched_rows",
        title="The rows never probed are a fresh sample for c_j",
        statement=_FRESH,
        assumptions=(
            _IID,
            "Every probe touches its row, accepted or not.",
            "The run reaches step j. There u_j rows are untouched, and c_j errs on e_j of them.",
            _WRITTEN,
        ),
        uses=("untouched_path", "pilot"),
        code=(f"{_PATH}.untouched_counts", f"{_PATH}._touch"),
        coq=("untouched_rows",),
    ),
    _claim(
        id="untouched_theorem",
        title="An IID PUB on those rows, at level t_j·δ, holds for all j at once",
        statement=_THEOREM,
        assumptions=(
            _IID,
            "g(e, u, L) is an IID PUB for e errors on u rows, at the level exp(−L).",
            "The t_j are fixed beforehand, and sum to at most 1.",
            "The run ends at step k. At the steps left out the bound is 1, which cannot fail.",
            _WRITTEN,
        ),
        uses=("untouched_rows", "lemma_2", "step_weights"),
        code=(
            "microchoice.core.untouched:untouched",
            "microchoice.kinds.perceptron.training:certify_perceptron",
        ),
        coq=("untouched_theorem", "untouched_with_pilot"),
    ),
)
