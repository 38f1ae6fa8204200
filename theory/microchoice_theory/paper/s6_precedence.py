"""§6.3: the law of the winning rank, its geometric bound R, and the weight q of a rank."""

from fractions import Fraction

from sympy import And, E, Eq, Implies, Limit, Product, Sum, Symbol, binomial, log, oo

from microchoice_theory.claim import Claim, Entry
from microchoice_theory.formula import Formula
from microchoice_theory.notation import ell, ell_bar, m, n, n_test, r
from microchoice_theory.paper.s6_perceptron import (
    RANDOM_ORDER,
    alternative,
    alternatives,
    precedence,
    winning_rank,
)
from microchoice_theory.precision import MP, Number
from microchoice_theory.terms import P_z, Size, SumOver, named, primitive, symbol

true_rank = Symbol("pi", integer=True, positive=True)
"""π, the precedence of the alternative chosen, as a number."""
drawn_rank = Symbol("R", integer=True, positive=True)
"""R, the rank that the procedure draws."""
rank_drawn_at = primitive("rank_drawn_at", "R(#1, #2)", positive=True)
"""R(l̄, U): the least r ≥ 1 whose geometric tail under l̄ is at most U."""
spare = Symbol("V", positive=True)
"""A uniform variable on (0, 1), independent of the order."""
threshold = Symbol("u", nonnegative=True)
alpha = Symbol("alpha", positive=True)
"""α = n/(n + n′)."""
weight_of = primitive("weight_of", "q_c(#1)", positive=True)
sizes_in_order = And(m >= 1, m <= ell, ell <= ell_bar)

RANK_TAIL = Formula(
    name="P(π > r)",
    place="§6.3",
    expression=binomial(ell - r, m) / binomial(ell, m),
    assumptions=("The l alternatives are in uniformly random order.", "1 ≤ m ≤ l and r ≤ l."),
)

WIN_MASS = Formula(
    name="P(point i wins with π = r)",
    place="§6.2",
    expression=(RANK_TAIL.expression.subs(r, r - 1) - RANK_TAIL.expression) / m,
    assumptions=("i is one of the m misclassified training points.", "1 ≤ r ≤ l."),
)

GEOMETRIC_TAIL = Formula(
    name="P(R > r)",
    place="§6.3",
    expression=((ell - m) / ell) ** r,
    assumptions=("1 ≤ m ≤ l̄.",),
)

GEOMETRIC_MASS = Formula(
    name="P(R = r)",
    place="§6.3; §6.4, Precedence order",
    expression=m / ell * ((ell - m) / ell) ** (r - 1),
    assumptions=("1 ≤ m ≤ l̄ and r ≥ 1.",),
)

CHOICE_WEIGHT = Formula(
    name="q",
    place="§6.3; §6.4, Precedence order",
    expression=n / (n + n_test) * (n_test / (n + n_test)) ** (r - 1),
    assumptions=("The order of precedence does not depend on the split.", "r ≥ 1."),
)

TYPICAL_FACTOR = Formula(
    name="exp E ln q",
    place="§6.3",
    expression=alpha * (1 - alpha) ** ((1 - alpha) / alpha),
    assumptions=("R is geometric with P(R > r) = (1 − α)^r.", "0 < α < 1."),
)

UNIFORM_WEIGHT = Formula(
    name="the uniform q",
    place="§6.3, after Gat (2001)",
    expression=1 / ell,
    assumptions=("With l̄ ≥ l in place of l, this is a lower bound on the weight.",),
)

_LOG_RATIO = Formula(
    name="ln P(R > 1)",
    place=GEOMETRIC_TAIL.place,
    expression=log(GEOMETRIC_TAIL.expression.subs(r, 1)),
    assumptions=("1 ≤ m < l̄.",),
)


def geometric_quantile(*, errors: int, alternatives: Number, uniform: Fraction) -> int:
    """The least r ≥ 1 with P(R > r) ≤ uniform, at 50 digits. Exact ties need `GEOMETRIC_TAIL.exactly`."""
    if alternatives == errors:
        return 1
    log_uniform = MP.log(MP.mpf(uniform.numerator) / uniform.denominator)
    return max(1, int(MP.ceil(log_uniform / _LOG_RATIO(errors=errors, alternatives=alternatives))))


_i = symbol("place", "i", integer=True, nonnegative=True)
_tail = GEOMETRIC_TAIL.expression.subs(ell, ell_bar)
_tail_drop = _tail.subs(r, r - 1) - _tail
_low, _high = (RANK_TAIL.expression.subs(r, rank) for rank in (winning_rank, winning_rank - 1))
_coupled = named("U", spare * _high + (1 - spare) * _low)
_weight = named("q_c(c')", CHOICE_WEIGHT.expression.subs(r, precedence(alternative)))
_limit_weight = named("q(r)", alpha * (1 - alpha) ** (r - 1))
_typical = named(r"q_{\mathrm{typical}}", TYPICAL_FACTOR.expression)

_RANK = "microchoice.core.ranks:geometric_rank"
_CHARGE = "microchoice.core.ranks:charge_rank"

ENTRIES: tuple[Entry, ...] = (
    Claim(
        id="rank_law",
        title="The chance that the winning rank exceeds r",
        place="§6.3",
        statement=And(
            Eq(P_z(winning_rank > r), RANK_TAIL.expression),
            Eq(RANK_TAIL.expression, Product((ell - m - _i) / (ell - _i), (_i, 0, r - 1))),
        ),
        assumptions=(RANDOM_ORDER, "0 ≤ r ≤ l."),
        code=("microchoice.core.ranks:exact_rank",),
        coq=("rank_law",),
    ),
    Claim(
        id="geometric_bound",
        title="A geometric tail under l̄ bounds the rank's tail",
        place="§6.3",
        statement=Implies(ell <= ell_bar, P_z(winning_rank > r) <= _tail),
        assumptions=(RANDOM_ORDER,),
        uses=("rank_law",),
        code=(_RANK,),
        coq=("geometric_bound",),
    ),
    Claim(
        id="geometric_law",
        title="The law from which R is drawn",
        place="§6.3",
        statement=And(
            Eq(P_z(Eq(drawn_rank, r)), _tail_drop),
            Eq(_tail_drop, GEOMETRIC_MASS.expression.subs(ell, ell_bar)),
        ),
        assumptions=(
            *GEOMETRIC_MASS.assumptions,
            "The training set is given. R is the least r whose tail is at most a fresh uniform variable.",
        ),
        code=(_RANK, "microchoice.core.draws:Draws.uniforms"),
    ),
    Claim(
        id="coupling",
        title="R can be drawn from a uniform U in such a way that R ≥ π whenever l̄ ≥ l",
        place="§6.3",
        statement=And(
            Eq(P_z(_coupled <= threshold), threshold),
            Implies(ell <= ell_bar, Eq(P_z(rank_drawn_at(ell_bar, _coupled) < winning_rank), 0)),
        ),
        assumptions=(
            RANDOM_ORDER,
            "V is uniform on (0, 1) and independent of the order, and 0 ≤ u ≤ 1.",
            "R(l̄, U) is the least r ≥ 1 with ((l̄ − m)/l̄)^r ≤ U. The paper asserts such an R without building it.",
        ),
        uses=("rank_law", "geometric_bound", "geometric_law", "perceptron_mca"),
        code=(_RANK,),
    ),
    Claim(
        id="choice_weight",
        title="The weights q_c of l alternatives sum to less than 1",
        place="§6.3",
        statement=Eq(SumOver(_weight, alternative, alternatives), 1 - (n_test / (n + n_test)) ** ell),
        assumptions=("There are l alternatives.", "The order of precedence does not depend on the split."),
        uses=("eq_2", "geometric_law"),
        code=(_CHARGE,),
        coq=("choice_weight",),
    ),
    Claim(
        id="typical_weight",
        title="The mean of ln q, when errors are many",
        place="§6.3",
        statement=Eq(Sum(_limit_weight * log(_limit_weight), (r, 1, oo)), log(TYPICAL_FACTOR.expression)),
        assumptions=(
            "α = n/(n + n′), so q(r) is the weight of rank r.",
            "m grows without limit, so q(r) is also the chance that R = r.",
        ),
        uses=("choice_weight", "geometric_law"),
        code=(_CHARGE,),
    ),
    Claim(
        id="alpha_over_e",
        title="The estimate μ ≈ (α/e)^k: the typical factor of a step tends to α/e for small α",
        place="§6.3",
        statement=Eq(Limit(_typical / (alpha / E), alpha, 0), 1),
        assumptions=("The estimate is of ln μ divided by k, and leaves t_k out.",),
        uses=("typical_weight",),
        code=(_CHARGE,),
    ),
    Claim(
        id="uniform_weight",
        title="The uniform q of Gat (2001)",
        place="§6.3",
        statement=Eq(weight_of(alternative), UNIFORM_WEIGHT.expression.subs(ell, Size(alternatives))),
        assumptions=("The code has l̄ in place of the size of the set, and so a lower bound on the weight.",),
        uses=("eq_2", "step_alternatives"),
        code=("microchoice.comparison.rivals:uniform_trace",),
    ),
)
