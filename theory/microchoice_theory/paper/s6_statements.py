"""§6.1 to §6.3 as equations and implications, built from the formulas that the evaluators use."""

from sympy import And, E, Eq, Function, Implies, Limit, Min, Product, Sum, Symbol, floor, log, oo

from microchoice_theory.formula import Formula
from microchoice_theory.notation import ell, ell_bar, j, m, n, n_test, r
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT, GEOMETRIC_MASS, GEOMETRIC_TAIL, RANK_TAIL

true_rank = Symbol("pi", integer=True, positive=True)
"""π, the precedence of the alternative chosen."""
drawn_rank = Symbol("R", integer=True, positive=True)
"""R, the rank that the procedure draws."""
U = Symbol("U", positive=True)
"""The uniform variable from which R is drawn."""
i = Symbol("i", integer=True, nonnegative=True)
alpha = Symbol("alpha", positive=True)
"""α = n/(n + n′)."""
rows = Symbol("rows", integer=True, positive=True)
"""The rows given, the pilot among them."""
margin = Symbol("margin", real=True)
"""y·a·x."""
tau = Symbol("tau", nonnegative=True)
"""The allowance for rounding in a margin."""
rounding = Symbol("e", real=True)
"""The error of a margin computed in floats."""

TIE_RULE = Implies(And(margin > tau, -tau <= rounding, rounding <= tau), margin + rounding > 0)
"""A row not counted as a mistake is on its own side of the boundary, even after rounding."""

WIN_MASS = Formula(
    name="P(point i wins with π = r)",
    place="§6.2",
    expression=(RANK_TAIL.expression.subs(r, r - 1) - RANK_TAIL.expression) / m,
    assumptions=("i is one of the m misclassified training points.", "1 ≤ r ≤ l."),
)
UNIFORM_CHOICE = Eq(Sum(WIN_MASS.expression, (r, 1, ell - m + 1)), 1 / m)

RANK_LAW = Eq(RANK_TAIL.expression, Product((ell - m - i) / (ell - i), (i, 0, r - 1)))

bounding_tail = GEOMETRIC_TAIL.expression.subs(ell, ell_bar)
"""P(R > r) under l̄."""
sizes_in_order = And(m >= 1, m <= ell, ell <= ell_bar)

GEOMETRIC_BOUND = Implies(And(sizes_in_order, r <= ell - m), RANK_TAIL.expression <= bounding_tail)
"""For larger r the left side is 0."""

GEOMETRIC_LAW = Eq(
    GEOMETRIC_TAIL.expression.subs(r, r - 1) - GEOMETRIC_TAIL.expression, GEOMETRIC_MASS.expression
)

COUPLING = Implies(
    And(
        sizes_in_order,
        RANK_TAIL.expression.subs(r, true_rank - 1) > U,
        bounding_tail.subs(r, drawn_rank) <= U,
    ),
    drawn_rank >= true_rank,
)

CHOICE_WEIGHT_TOTAL = Eq(Sum(CHOICE_WEIGHT.expression, (r, 1, ell)), 1 - (n_test / (n + n_test)) ** ell)

TYPICAL_FACTOR = Formula(
    name="exp E ln q",
    place="§6.3",
    expression=alpha * (1 - alpha) ** ((1 - alpha) / alpha),
    assumptions=("R is geometric with P(R > r) = (1 − α)^r.", "0 < α < 1."),
)
_limit_mass = alpha * (1 - alpha) ** (r - 1)
MEAN_LOG_WEIGHT = Eq(Sum(_limit_mass * log(_limit_mass), (r, 1, oo)), log(TYPICAL_FACTOR.expression))
ALPHA_OVER_E = Eq(Limit(TYPICAL_FACTOR.expression / (alpha / E), alpha, 0), 1)

UNIFORM_WEIGHT = Formula(
    name="the uniform q",
    place="§6.3, after Gat (2001)",
    expression=1 / ell,
    assumptions=("With l̄ ≥ l in place of l, this is a lower bound on the weight.",),
)

COUNTED_ROWS = Formula(
    name="n",
    place="extension",
    expression=rows - Min(256, floor(rows / 25)),
    assumptions=("The rows left out are a uniformly random set, drawn without looking at any row.",),
)

_a, _x, _y = Function("a"), Function("x"), Function("y")
_chosen = Function("i")(j)
UPDATE = Eq(_a(j + 1), _a(j) + _y(_chosen) * _x(_chosen))

STOP = Implies(Eq(m, 0), Eq(Symbol("k", integer=True, nonnegative=True), j))
"""An iterate without training errors is the last."""
