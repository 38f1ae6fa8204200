"""Beyond the paper: PUBs for the mean of a loss, and for any stopping time. See docs/proofs/losses.md."""

from functools import partial

from sympy import And, Expr, Product, Sum, Symbol, log, sqrt

from microchoice_theory.claim import Claim, Entry, Remark
from microchoice_theory.formula import Formula
from microchoice_theory.notation import R_P, L, c, delta, n
from microchoice_theory.paper.s4_pubs import G_iid
from microchoice_theory.terms import Exists, P, Span, named, primitive, symbol

x, p, stake, r = (Symbol(name, nonnegative=True) for name in ("x", "p", "stake", "r"))
V = symbol("variance", "V", nonnegative=True)

FACTOR = Formula(
    name="factor",
    place="extension",
    expression=1 - stake + stake * (1 - x) / (1 - p),
    assumptions=("The loss x multiplies by this the wealth of a bet against the mean p < 1.",),
)
DIVERGENCE = Formula(
    name="kl",
    place="extension",
    expression=log((r / p) ** r * ((1 - r) / (1 - p)) ** (1 - r)),
    assumptions=("0 < p < 1, and 0⁰ is 1.",),
)
MAURER_PONTIL = Formula(
    name="G_MP",
    place="extension",
    expression=sqrt(2 * V * (L + log(2)) / n, evaluate=False) + 7 * (L + log(2)) / (3 * (n - 1)),
    assumptions=("V is the sample variance of n ≥ 2 losses.",),
)
LOOK_LEVEL = Formula(
    name="L_n",
    place="extension",
    expression=L + log(n * (n + 1)),
    assumptions=("The look at n rows has 1/(n(n + 1)) of δ.",),
)

i, k = (Symbol(name, integer=True, positive=True) for name in "ik")
N = symbol("horizon", "N", integer=True, positive=True)
K = symbol("bets", "K", integer=True, positive=True)
true_mean = symbol("true_mean", r"\mu", nonnegative=True)
B = symbol("bound", "B", nonnegative=True)
bound_at = primitive("bound_at", "B_{#1}", nonnegative=True)
loss = primitive("loss", "x_{#1}", nonnegative=True)
weight_of = primitive("bet_weight", "w_{#1}", nonnegative=True)
stake_of = primitive("bet_stake", "c_{#1}", nonnegative=True)
errors_by = primitive("errors_by", "m_{#1}", integer=True, nonnegative=True)
rate_bound = primitive("rate_bound", "B(#1, #2, #3)", nonnegative=True)
"""The bound of an IID PUB for so many errors on so many rows, at L. With no row it is 1."""

_MEAN = named(r"\bar{x}", Sum(loss(i), (i, 1, n)) / n)
_VARIANCE = named("V", Sum((loss(i) - _MEAN) ** 2, (i, 1, n)) / (n - 1))
_LEVEL = log(1 / delta)
_G_MP = named("G", MAURER_PONTIL.expression.xreplace({V: _VARIANCE, L: _LEVEL}))
_KL = named(r"\mathrm{kl}", DIVERGENCE.expression.xreplace({r: _MEAN, p: B}))
_AT_A_LOOK = named("L_n", LOOK_LEVEL.expression.xreplace({L: _LEVEL}))


def _rejected_though_low(bound: Expr) -> And:
    factor = FACTOR.expression.xreplace({stake: stake_of(k), x: loss(i), p: bound})
    wealth = named("W_n", Sum(weight_of(k) * Product(factor, (i, 1, n)), (k, 1, K)))
    return And(bound < true_mean, wealth >= 1 / delta)


LOSSES = "The losses are independent draws from one distribution on [0, 1]."
_MU = f"{LOSSES} Its mean is μ."
_BETS = "The K stakes c_k lie in [0, 1], and their weights w_k sum to at most 1."
_ANY_BOUND = "The bound is any function of the losses so far. The code's passes the test, or is 1."
_claim = partial(Claim, kind="extension", place="docs/proofs/losses.md")

ENTRIES: tuple[Entry, ...] = (
    _claim(
        id="loss_hoeffding",
        title="G_IID has its level for any loss",
        statement=P(true_mean > _MEAN + G_iid) <= delta,
        assumptions=(_MU,),
        uses=("g_iid",),
        code=("microchoice.pubs.paper:Hoeffding.bound",),
        coq=("loss_hoeffding",),
    ),
    _claim(
        id="loss_kl",
        title="The kl PUB has its level for any loss",
        statement=P(And(true_mean > B, _MEAN <= B, n * _KL >= _LEVEL)) <= delta,
        assumptions=(_MU, _ANY_BOUND),
        uses=("pub_kl",),
        code=("microchoice.pubs.concentration:KullbackLeibler.bound",),
        coq=("loss_kl",),
    ),
    _claim(
        id="pub_maurer_pontil",
        title="The empirical Bernstein bound of Maurer and Pontil has its level",
        statement=P(true_mean > _MEAN + _G_MP) <= delta,
        assumptions=(_MU, "n ≥ 2. With one loss the bound is 1."),
        code=("microchoice.pubs.concentration:MaurerPontil",),
        source="Maurer and Pontil (2009), Empirical Bernstein Bounds and Sample Variance Penalization, arXiv:0907.3740",
        coq=("pub_maurer_pontil",),
    ),
    _claim(
        id="pub_betting",
        title="A bet against a mean that is too low seldom reaches 1/δ",
        statement=P(_rejected_though_low(B)) <= delta,
        assumptions=(_MU, f"{_BETS} They may depend on n, and not on the losses.", _ANY_BOUND),
        uses=("pub_definition",),
        code=("microchoice.pubs.betting:Betting",),
        coq=("pub_betting",),
    ),
    _claim(
        id="pub_anytime_betting",
        title="Ville's inequality: with fixed stakes it seldom does so at any n",
        statement=P(Exists(_rejected_though_low(bound_at(n)), n, Span(1, N))) <= delta,
        assumptions=(_MU, f"{_BETS} They are fixed beforehand.", _ANY_BOUND, "N is any horizon."),
        uses=("pub_betting",),
        code=("microchoice.pubs.betting:AnytimeBetting",),
        coq=("pub_anytime_betting",),
    ),
    _claim(
        id="pub_anytime_binomial",
        title="Lemma 2 over the looks makes any IID PUB hold at every n",
        statement=P(Exists(R_P(c) > rate_bound(errors_by(n), n, _AT_A_LOOK), n, Span(1, N))) <= delta,
        assumptions=(
            "The rows are independent draws from one distribution. The fixed c errs on m_n of the first n.",
            "B(m, n, L) is the bound of an IID PUB at the level exp(−L). The code's is the exact one.",
            "N is any horizon.",
        ),
        uses=("lemma_2", "pub_binomial"),
        code=("microchoice.pubs.inverted:BinomialOverLooks",),
        coq=("pub_anytime_binomial",),
    ),
    Remark(
        id="loss_monotone",
        kind="extension",
        title="The PUBs for a loss, and for any time, are monotone",
        place="docs/proofs/losses.md",
        text="No bound falls as L grows, or as the errors do. None but maurer-pontil's falls as a loss rises, and no "
        "theorem needs that.",
        code=("microchoice.pubs.betting:Betting", "microchoice.pubs.concentration:MaurerPontil"),
    ),
)
