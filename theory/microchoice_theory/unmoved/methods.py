"""Claims that go beyond the paper: two tighter methods, restarts, and shortcuts. See docs/extensions.md."""

from functools import partial

from sympy import And, Eq, Function, Implies, Symbol, floor

from microchoice_theory.claim import Claim
from microchoice_theory.extensions import exact, untouched
from microchoice_theory.extensions.hypergeometric import K
from microchoice_theory.notation import delta_o, j
from microchoice_theory.terms import P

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
    _untouched(
        id="untouched_path",
        title="Probing until a mistake is found gives the path of §6.1, under every method",
        statement=untouched.REJECTION,
        assumptions=("1 ≤ m ≤ n.",),
        uses=("step_update",),
        code=(f"{_PATH}._find_mistake",),
    ),
    _untouched(
        id="untouched_rows",
        title="The rows never probed are a fresh sample for c_j",
        statement=untouched.FRESH,
        assumptions=(
            _IID,
            "Every probe touches its row, accepted or not.",
            "p is the risk of c_j.",
            _WRITTEN,
        ),
        uses=("untouched_path", "pilot"),
        code=(f"{_PATH}.untouched_counts", f"{_PATH}._touch"),
    ),
    _untouched(
        id="untouched_theorem",
        title="An IID PUB on those rows, at level t_j·δ, holds for all j at once",
        statement=Implies(Eq(untouched.bound(j), untouched.RISK_BOUND.expression), untouched.ALL_HOLD),
        assumptions=(_IID, *untouched.RISK_BOUND.assumptions, _WRITTEN),
        uses=("untouched_rows", "lemma_2", "step_weights"),
        code=(_CERTIFY, _UNTOUCHED),
    ),
    _extension(
        id="restarts",
        title="The best of s runs, each at δ/s, holds at δ",
        place="docs/extensions.md, Restarts",
        statement=And(untouched.SHARES, untouched.ALL_HOLD),
        assumptions=("s is fixed beforehand.", "j ranges over the iterates of all the runs.", _WRITTEN),
        uses=("theorem_1", "exact_theorem", "untouched_theorem"),
        code=(_CERTIFY, "microchoice.draws:Draws"),
    ),
    _extension(
        id="free_choice",
        title="Stopping, and the choice of iterate, are free",
        place="docs/extensions.md, What is free",
        statement=P(untouched.risk(_kept) > untouched.bound(_kept)) <= P(untouched.SOME_BOUND_FAILS),
        assumptions=("J is any step of the run. Neither the path nor a bound depends on how J is chosen.",),
        uses=("theorem_1", "untouched_theorem"),
        code=("microchoice.accounting.keeping:follow", "microchoice.accounting.keeping:kept_step"),
    ),
    _extension(
        id="free_coding",
        title="A bias, and one-hot levels read from all rows, give the path of a fixed map of single rows",
        place="docs/extensions.md, What is free",
        statement=Eq(_c(j, Symbol("coded_from_rows")), _c(j, Symbol("coded_beforehand"))),
        uses=("untouched_path", "pilot"),
        code=("microchoice.data.encoding:describe", "microchoice.learners.perceptron.updates:WeightVector"),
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


_SHORTCUTS = (
    _shortcut(
        "lift",
        "The 1/n′ cannot be dropped",
        against="exact_theorem",
        code="microchoice.accounting.sampling:GhostSampling.lift",
    ),
    _extension(
        id="shortcut_floats",
        title="Floored in floats, l̄ can fall below K",
        place="docs/extensions.md, Shortcuts that fail",
        statement=floor(Function("float64")(exact.IS_THE_COUNT.lhs)) < K,
        assumptions=("For some m, n and n′. Then R can be below the true rank.",),
        uses=("exact_alternatives",),
        code=(_ALTERNATIVES,),
    ),
    _shortcut("probes", "Rejected probes must be marked", against="untouched_rows", code=f"{_PATH}._touch"),
    _shortcut("seeds", "The best of many seeds must be paid for", against="restarts", code=_CERTIFY),
    _shortcut(
        "scaling",
        "Scaling must not use the counted rows",
        against="pilot",
        code="microchoice.data.pilot:fit_scaling",
    ),
    _shortcut(
        "split",
        "q must not depend on the split",
        against="exact_theorem",
        code="microchoice.accounting.precedence:charge_rank",
    ),
)

ENTRIES: tuple[Claim, ...] = (*_METHODS, *_SHORTCUTS)
