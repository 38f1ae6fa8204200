"""Beyond the paper: a rate within each slice of the rows, and a loss, each at its share. See docs/proofs/slices.md."""

from functools import partial

from sympy import Expr, Symbol, log

from microchoice_theory.claim import Claim, Entry
from microchoice_theory.extensions.fixed import IID, PUB, counted_bound
from microchoice_theory.extensions.losses import N
from microchoice_theory.formula import Formula
from microchoice_theory.notation import L, c, classifiers, delta, mu, n
from microchoice_theory.terms import Exists, Item, P, Span, named, primitive, symbol

C = symbol("slices", "C", integer=True, positive=True)
share = Symbol("share", positive=True)

SLICE_SHARE = Formula(
    name="share",
    place="extension",
    expression=1 / C,
    assumptions=("C is at least the number of slices that have a counted row.",),
)
ANYTIME_SHARE = Formula(
    name="share",
    place="extension",
    expression=1 / (C * (C + 1)),
    assumptions=("C is at least the number of slices that have had a counted row so far.",),
)
MOVED_LEVEL = Formula(
    name="L′",
    place="extension",
    expression=L - log(share),
    assumptions=("L is that of the same classifier's overall bound, which has one part of δ.",),
)

y = Item("y")
seen = primitive("slices_seen", r"\mathcal{Y}(#1)", sort="set")
slice_count = primitive("slice_count", "C(#1)", integer=True, positive=True)
slice_rows = primitive("slice_rows", "n_{#2}(#1)", integer=True, positive=True)
slice_faults = primitive("slice_faults", "m_{#2}(#1)", integer=True, nonnegative=True)
"""Each is of a classifier, or of the look at so many rows."""
fault_rate = primitive("fault_rate", r"\mathbf{R}_{\mathbf{P}}(#1 \mid #2)", nonnegative=True)

a, b = (Symbol(name, real=True) for name in "ab")
parts = symbol("parts", "s", positive=True)
mean_value = primitive("mean_value", r"\mathbf{V}_{\mathbf{P}}(#1)", real=True)
loss_bound = primitive("loss_bound", "B(#1, #2)", real=True)

_OF_A_CLASSIFIER = named("L", -log(mu(c) * delta))


def _some_slice_fails(of: Expr, level: Expr, each: Formula) -> Exists:
    moved = MOVED_LEVEL.expression.xreplace({L: level, share: each.expression.xreplace({C: slice_count(of)})})
    bound = named("B_y", counted_bound(slice_faults(of, y), slice_rows(of, y), named("L_y", moved)))
    return Exists(fault_rate(c, y) > bound, y, seen(of))


_MOVED = named("L_s", MOVED_LEVEL.expression.xreplace({L: _OF_A_CLASSIFIER, share: parts}))
_SCALED_BACK = named("U", a + (b - a) * loss_bound(c, _MOVED))

_WEIGHTS = (
    "The classifiers and their μ(c) > 0 are made without the counted rows, and the weights sum to at most 1."
)
_SLICING = (
    "A row's slice, and whether it is a fault, are fixed functions of the row and of c. R(c | y) is the chance of a "
    "fault on a new row of the slice y. A slice with no row has the bound 1."
)
_COUNT = (
    "𝒴 has the slices that have a counted row. C is at least their number, and may depend on all the data."
)
_claim = partial(Claim, kind="extension", place="docs/proofs/slices.md")
_CODE = (
    "microchoice.core.budget:Budget",
    "microchoice.core.budget:slice_bounds",
    "microchoice.core.counts:count",
)

ENTRIES: tuple[Entry, ...] = (
    _claim(
        id="slices",
        title="The slices of any slicing share its part of δ equally",
        statement=P(Exists(_some_slice_fails(c, _OF_A_CLASSIFIER, SLICE_SHARE), c, classifiers)) <= delta,
        assumptions=(
            IID,
            _WEIGHTS,
            _SLICING,
            f"{_COUNT} The slice y has n_y rows, and m_y faults.",
            f"{PUB} It does not fall as L grows.",
            "δ is this slicing's part. By Lemma 2, all the parts hold together.",
        ),
        uses=("fixed_classifier", "lemma_2", "pub_monotone"),
        code=_CODE,
        coq=("slices",),
    ),
    _claim(
        id="slices_anytime",
        title="With 1/(C(C + 1)) each, the slices' bounds hold at every look",
        statement=P(Exists(_some_slice_fails(n, named("L", -log(delta)), ANYTIME_SHARE), n, Span(1, N)))
        <= delta,
        assumptions=(
            IID,
            f"c is fixed. {_SLICING}",
            f"{_COUNT} Among the first n rows, the slice y has n_y, and m_y faults.",
            f"{PUB} It holds at every n at once, and does not fall as L grows.",
            "δ is this slicing's part, and N is any horizon.",
        ),
        uses=("slices", "pub_anytime_betting", "pub_anytime_binomial"),
        code=_CODE,
        coq=("slices_anytime",),
    ),
    _claim(
        id="loss_share",
        title="A cost, an excess or a group's mean is bounded as a loss, at its s parts of δ",
        place="docs/proofs/losses.md",
        statement=P(Exists(mean_value(c) > _SCALED_BACK, c, classifiers)) <= parts * delta,
        assumptions=(
            "The n units, which are rows or whole groups, are independent draws from one distribution.",
            _WEIGHTS,
            "V(c) is the true mean of c's value on a unit. a ≤ b are fixed beforehand.",
            "The loss is a fixed function of the unit, in [0, 1], and the value is at most a + (b − a)·loss.",
            "B(c, L) is the bound of a PUB for a loss, on c's losses, at the level exp(−L).",
            "δ is one part, and 0 < s·δ ≤ 1.",
        ),
        uses=("lemma_2", "pub_betting", "loss_kl", "loss_hoeffding"),
        code=("microchoice.core.budget:Budget", "microchoice.core.counts:losses_of"),
        coq=("loss_share",),
    ),
)
