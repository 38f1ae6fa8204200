"""Claims that go beyond the paper: two tighter methods, restarts, and shortcuts. See docs/extensions.md."""

from functools import partial

from sympy import And, Function, Symbol

from microchoice_theory.claim import Claim
from microchoice_theory.extensions import exact, untouched
from microchoice_theory.notation import delta_o
from microchoice_theory.paper import s7_theorem_1 as lines

_extension = partial(Claim, kind="extension")
_exact = partial(_extension, place="docs/extensions.md, Method exact")
_untouched = partial(_extension, place="docs/extensions.md, Method untouched")

_CERTIFY = "microchoice.certify.perceptron:certify_perceptron"
_TRACE = "microchoice.accounting.precedence:precedence_trace"
_ALTERNATIVES = "microchoice.accounting.precedence:_alternatives_bound"
_UNTOUCHED = "microchoice.accounting.untouched:untouched_trace"
_PATH = "microchoice.learners.perceptron.path:PerceptronPath"
_IID = "The rows are independent draws from one distribution."
_WRITTEN = "The general case rests on the written proof in docs/extensions.md."

_c, _kept = Function("c"), Symbol("J", integer=True, nonnegative=True)

_METHODS = (
    _exact(
        id="exact_alternatives",
        title="Floored and capped, l̄ still covers l; with the hypergeometric PUB it is K",
        statement=And(exact.STILL_COVERS, exact.IS_THE_COUNT),
        assumptions=("K is an integer.",),
        uses=("step_alternatives", "pub_hypergeometric"),
        code=(_ALTERNATIVES,),
    ),
    _exact(
        id="exact_rank",
        title="R has the rank's own law under l̄, whose tail grows with l̄",
        statement=exact.DOMINATES,
        assumptions=("l and l̄ are integers.",),
        uses=("rank_law",),
        code=("microchoice.accounting.ranks:exact_rank",),
    ),
    _exact(
        id="exact_invariant",
        title="The method never spends more than the path's weight allows",
        statement=lines.within_weight,
        assumptions=("No earlier iterate has broken its own PUB.", "R is coupled to the true rank."),
        uses=("exact_alternatives", "exact_rank", "induction_step"),
        code=(_TRACE,),
    ),
    _exact(
        id="exact_theorem",
        title="Theorem 1 holds for this method",
        statement=lines.THEOREM_1,
        assumptions=(_IID, "Each event may be read as: for some iterate of the run.", _WRITTEN),
        uses=("exact_invariant", "theorem_1"),
        code=(_CERTIFY, _TRACE),
    ),
)


def _shortcut(name: str, title: str, *, against: str, code: str) -> Claim:
    return _extension(
        id=f"shortcut_{name}",
        title=title,
        place="docs/extensions.md, Shortcuts that fail",
        statement=And(Function("P_shortcut")(untouched.SOME_BOUND_FAILS) > delta_o, untouched.ALL_HOLD),
        assumptions=("For one distribution, which docs/extensions.md gives.",),
        uses=(against,),
        code=(code,),
    )


_SHORTCUTS = ()

ENTRIES: tuple[Claim, ...] = (*_METHODS, *_SHORTCUTS)
