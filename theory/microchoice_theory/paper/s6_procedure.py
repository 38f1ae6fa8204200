"""§6.4: the six steps of the computational procedure, and its accounting on the error counts m_0, m_1, …

The claims follow the printed text. The accounting differs from it in two ways. Levels are carried as
L = ln(1/δ). And each classifier is bounded before the update, so the last one draws no rank.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from sympy import And, Eq, Expr, Min, Ne, Or, evaluate, log

from microchoice_theory.claim import Claim, Entry
from microchoice_theory.formula import Formula
from microchoice_theory.notation import G, L, c_L, delta, delta_o, ell, j, m, n, n_test, q, r, t, t_next
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s4_pubs import G_wor
from microchoice_theory.paper.s5_lift import RISK_BOUND
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT, GEOMETRIC_MASS, UNIFORM_WEIGHT
from microchoice_theory.precision import Number, Real
from microchoice_theory.pub_definitions import PubDefinition
from microchoice_theory.terms import Item, MinOver, P, Size, Space, Span, Where, named, primitive, symbol

# The procedure's variables, each a function of the step.
t_at = primitive("t_at", "t_{#1}", positive=True)
delta_at = primitive("delta_at", r"\delta_{#1}", positive=True)
a_at = primitive("a_at", "a_{#1}", sort="item")
m_at = primitive("m_at", "m_{#1}", nonnegative=True)
ell_bar_at = primitive("ell_bar_at", r"\bar{l}_{#1}", positive=True)
R_at = primitive("R_at", "R_{#1}", positive=True)
q_at = primitive("q_at", "q_{#1}", positive=True)
i_at = primitive("i_at", "i_{#1}", positive=True)
stop_at = primitive("stop_at", r"\mathrm{stop}_{#1}", nonnegative=True)
"""1 if the caller's own stopping criterion is met, and otherwise 0."""

X = primitive("X", "X_{#1}", sort="item")
Y = primitive("Y", "Y_{#1}", real=True)
linear = primitive("linear", "c_{#1}", sort="classifier")
"""c_a, the linear classifier through the origin with weights a."""
label = primitive("label", "#1(#2)", real=True)
"""What a classifier says of a point: c_a(x) = sign(a·x)."""
origin = symbol("origin", r"\mathbf{0}", Item)
naturals = symbol("naturals", r"\mathbb{N}", Space)
last_step = symbol("last_step", "k", integer=True, nonnegative=True)
delta_out = symbol("delta_out", r"\delta_{\mathrm{out}}", positive=True)
gap_bound = symbol("gap_bound", r"\mathrm{bound}", real=True)
"""What the paper outputs: a bound on the true error rate less the training error rate."""
risk_bound = symbol("risk_bound", r"\mathrm{risk\ bound}", real=True)

FIRST_LEVEL = Formula(
    name="ln 1/δ_0",
    place="§6.4, Initialization",
    expression=-log(t * delta_o / 2),
    assumptions=("t is t_0.", "0 < δ_o < 1."),
)

ALTERNATIVES_BOUND = Formula(
    name="l̄_j",
    place="§6.4, Alternatives set size",
    expression=m + n_test * (m / n + G),
    assumptions=("G is a PUB for sampling without replacement, at level δ_j.",),
)

NEXT_LEVEL = Formula(
    name="ln 1/δ_{j+1}",
    place="§6.4, Precedence order",
    expression=L - log(t_next / t * q),
    assumptions=("q is the weight of the rank R_j.",),
)


@dataclass(frozen=True)
class Step:
    """The procedure's variables for one classifier c_j."""

    errors: int
    log_inv_delta: Real
    risk_bound: Real
    alternatives_bound: Real
    closes: bool
    """Whether the risk bound at this level would be 1 even with no errors."""


def procedure(
    errors: Iterable[int],
    *,
    n: int,
    n_test: int,
    delta: Number,
    pub: PubDefinition,
    draw_rank: Callable[[Step], int],
    step_weights: Callable[[int], Fraction] = step_weight,
) -> Iterator[Step]:
    """Yield one step for each count. ``draw_rank`` gives R_j, and is asked only when a step follows."""

    def weigh(step: Step) -> Real:
        return CHOICE_WEIGHT(n=n, n_test=n_test, rank=draw_rank(step))

    return _steps(errors, n, n_test, delta, pub, weigh, step_weights)


def uniform_procedure(
    errors: Iterable[int], *, n: int, n_test: int, delta: Number, pub: PubDefinition
) -> Iterator[Step]:
    """The same with q = 1/l̄, which §6.3 gives as the bound of Gat (2001)."""

    def weigh(step: Step) -> Real:
        return UNIFORM_WEIGHT(alternatives=step.alternatives_bound)

    return _steps(errors, n, n_test, delta, pub, weigh, step_weight)


def _steps(
    errors: Iterable[int],
    n: int,
    n_test: int,
    delta: Number,
    pub: PubDefinition,
    weigh: Callable[[Step], Real],
    step_weights: Callable[[int], Fraction],
) -> Iterator[Step]:
    level = FIRST_LEVEL(t=step_weights(0), delta_o=delta)
    step = None
    for k, count in enumerate(errors):
        if step is not None:
            weight = weigh(step)
            level = NEXT_LEVEL(log_inv_delta=level, t=step_weights(k - 1), t_next=step_weights(k), q=weight)
        gap = pub.gap(errors=count, n=n, n_test=n_test, log_inv_delta=level)
        flawless_gap = pub.gap(errors=0, n=n, n_test=n_test, log_inv_delta=level)
        step = Step(
            errors=count,
            log_inv_delta=level,
            risk_bound=RISK_BOUND(errors=count, n=n, n_test=n_test, gap=gap),
            alternatives_bound=ALTERNATIVES_BOUND(errors=count, n=n, n_test=n_test, gap=gap),
            closes=RISK_BOUND(errors=0, n=n, n_test=n_test, gap=flawless_gap) == 1,
        )
        yield step


def _g_wor(level: Expr, tex: str) -> Expr:
    """G_WOR for the m_j errors of c_j, at a level that is written ``tex``."""
    with evaluate(False):  # Keep the paper's arrangement of the roots.
        gap = G_wor.args[0].xreplace({m: m_at(j), delta: level})
    return named(rf"G_{{\mathrm{{WOR}}}}^{{n,n'}}({tex})", gap)


_i = symbol("row", "i", integer=True, positive=True)
_c_j = named("c_j", linear(a_at(j)))
_at_j = {m: m_at(j), ell: ell_bar_at(j)}

_TRACE = "microchoice.core.procedure:procedure"
_PATH = "microchoice.kinds.perceptron.path:PerceptronPath"
_LEDGER = "microchoice.core.ledger:Ledger"
_GHOST = "microchoice.core.lift:GhostSampling"

ENTRIES: tuple[Entry, ...] = (
    Claim(
        id="step_initialization",
        title="The first level is t_0·δ_o/2, and the first weights are 0",
        place=FIRST_LEVEL.place,
        statement=And(Eq(delta_at(0), t_at(0) * delta_o / 2), Eq(a_at(0), origin)),
        assumptions=("0 < δ_o < 1.", "The code carries each level as L = ln(1/δ), rounded up."),
        uses=("step_weights", "corollary_1"),
        code=(f"{_GHOST}.level", f"{_LEDGER}.open", f"{_LEDGER}.log_inv_delta"),
    ),
    Claim(
        id="step_alternatives",
        title="The training errors m_j, and the bound l̄_j on the number of alternatives",
        place=ALTERNATIVES_BOUND.place,
        statement=And(
            Eq(m_at(j), Size(Where(Ne(Y(_i), label(_c_j, X(_i))), _i, Span(1, n)))),
            Eq(
                ell_bar_at(j),
                ALTERNATIVES_BOUND.expression.xreplace({m: m_at(j), G: _g_wor(delta_at(j), r"\delta_j")}),
            ),
        ),
        assumptions=(
            "c_a(x) = sign(a·x), which at a tie is neither label.",
            "The code lets any PUB for sampling without replacement take the place of G_WOR.",
        ),
        uses=("g_wor", "pub_hypergeometric", "perceptron_ties"),
        code=("microchoice.core.ranks:real_alternatives", f"{_GHOST}.rate_bound", _PATH),
    ),
    Claim(
        id="step_precedence",
        title="A rank R_j is drawn, and its weight q_j lowers the level",
        place=NEXT_LEVEL.place,
        statement=And(
            Eq(P(Eq(R_at(j), r)), GEOMETRIC_MASS.expression.xreplace(_at_j)),
            Eq(q_at(j), CHOICE_WEIGHT.expression.subs(r, R_at(j))),
            Eq(delta_at(j + 1), t_at(j + 1) / t_at(j) * q_at(j) * delta_at(j)),
        ),
        assumptions=("r = 1, 2, …", "Each step has a fresh uniform variable."),
        uses=("step_weights", "step_alternatives", "geometric_law", "choice_weight"),
        code=(_TRACE, "microchoice.core.ranks:charge_rank", f"{_LEDGER}.charge"),
    ),
    Claim(
        id="step_update",
        title="The update adds a misclassified point, signed by its label",
        place="§6.4, Update",
        statement=And(
            Ne(Y(i_at(j)), label(_c_j, X(i_at(j)))), Eq(a_at(j + 1), a_at(j) + Y(i_at(j)) * X(i_at(j)))
        ),
        assumptions=(
            "i_j is uniform among the training mistakes of c_j.",
            "With a bias or with scaling, X is the row after those fixed maps.",
        ),
        uses=("perceptron_mca",),
        code=("microchoice.kinds.perceptron.path:WeightVector.update", _PATH),
    ),
    Claim(
        id="step_stop",
        title="A run ends at the first step that leaves no mistake or meets the stopping criterion",
        place="§6.2; §6.4, Stop or iterate",
        statement=Eq(last_step, MinOver(j, j, Where(Or(Eq(m_at(j), 0), Eq(stop_at(j), 1)), j, naturals))),
        assumptions=(
            "k is the last step, and stop_j is 1 when the criterion is met. Any criterion is allowed.",
            "The code's is a cap on j and, if the best iterate is wanted, a level at which every bound is 1.",
            "The test for stopping comes before the draw and the update.",
        ),
        uses=("lemma_2",),
        code=(
            "microchoice.core.procedure:procedure",
            "microchoice.core.procedure:procedure",
            "microchoice.core.paths:output",
        ),
    ),
    Claim(
        id="step_output",
        title="The classifier that is output, and its bound",
        place="§6.4, Output",
        statement=And(
            Eq(delta_out, delta_at(j)),
            Eq(c_L, _c_j),
            Eq(gap_bound, _g_wor(delta_out, r"\delta_{\mathrm{out}}") + 1 / n_test),
            Eq(risk_bound, Min(1, m_at(j) / n + gap_bound)),
        ),
        assumptions=(
            "j is the last step or, as §6.2 allows, any earlier one.",
            "The paper's bound is on the true less the training error rate. The code reports the risk bound.",
        ),
        uses=("corollary_1", "step_initialization", "step_precedence", "step_stop"),
        code=(f"{_GHOST}.lift", "microchoice.kinds.perceptron.training:certify_perceptron"),
    ),
)
