"""Beyond the paper: the weights and bounds of decision trees. The proofs are in docs/proofs/trees.md."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from sympy import Basic, Eq, Expr, Implies, Min, Product, Symbol, binomial, log

from microchoice_theory.claim import Claim, Entry, Remark
from microchoice_theory.extensions.untouched import g_iid
from microchoice_theory.formula import Formula
from microchoice_theory.notation import R_P, delta, delta_o, j, n, n_test
from microchoice_theory.paper.s4_measure import STEP_WEIGHT
from microchoice_theory.precision import MP, Number, Real
from microchoice_theory.terms import (
    Classifier,
    Exists,
    Item,
    P,
    Size,
    Space,
    SumOver,
    Union,
    Where,
    named,
    primitive,
    symbol,
)

s = symbol("splits", "s", integer=True, nonnegative=True)
C = symbol("classes", "C", integer=True, positive=True)
d = symbol("columns", "d", integer=True, positive=True)
n_v = symbol("node_rows", "n_v", integer=True, nonnegative=True)
"""The training rows that reach a split."""
N_v = symbol("node_points", "N_v", integer=True, nonnegative=True)
"""The points of the train-test set that reach it."""
cuts_v = symbol("cuts", "k_v", integer=True, positive=True)
"""The cuts that the pilot gives the column of a split."""
w = symbol("weight", "w", positive=True)

CATALAN = binomial(2 * s, s) / (s + 1)
"""The number of binary trees with s splits."""

FRAME_WEIGHT = Formula(
    name="the weight of a size, a shape and the leaves' labels",
    place="extension",
    expression=STEP_WEIGHT.expression.subs(j, s) / CATALAN / C ** (s + 1),
    assumptions=("The classes are fixed beforehand.",),
)

CONTINUOUS_SPLIT = Formula(
    name="the weight of a split, method continuous",
    place="extension",
    expression=1 / (2 * d * (n_v + n_test + 1)),
    assumptions=(
        "The d source columns are fixed beforehand. A text column is one, and is split by level == value.",
        "The 2 pays for the side to which missing values go.",
    ),
)

BINNED_SPLIT = Formula(
    name="the weight of a split, method binned",
    place="extension",
    expression=1 / (d * cuts_v),
    assumptions=(
        "d counts the encoded columns to which the pilot gives a cut.",
        "A cut is a threshold with a side for missing values, and depends on the pilot alone.",
    ),
)

CONTINUOUS_LEVEL = Formula(
    name="L, method continuous",
    place="extension",
    expression=log(2 / (w * delta_o)),
    assumptions=("The PUB is one for sampling without replacement. The 2 is Lemma 3's.",),
)

BINNED_LEVEL = Formula(
    name="L, method binned",
    place="extension",
    expression=log(1 / (w * delta_o)),
    assumptions=("The PUB is one for IID sampling, on the rows outside the pilot.",),
)


def continuous_level(
    *, node_rows: Sequence[int], columns: int, classes: int, n_test: int, delta: Number
) -> Real:
    """L for a tree whose splits hold ``node_rows`` training rows."""
    splits = MP.fprod(
        CONTINUOUS_SPLIT(node_rows=rows, columns=columns, n_test=n_test) ** times
        for rows, times in Counter(node_rows).items()
    )
    return CONTINUOUS_LEVEL(
        weight=FRAME_WEIGHT(splits=len(node_rows), classes=classes) * splits, delta_o=delta
    )


def binned_level(*, cuts: Sequence[int], columns: int, classes: int, delta: Number) -> Real:
    """L for a tree whose splits are on columns with these numbers of ``cuts``."""
    splits = MP.fprod(
        BINNED_SPLIT(cuts=count, columns=columns) ** times for count, times in Counter(cuts).items()
    )
    return BINNED_LEVEL(weight=FRAME_WEIGHT(splits=len(cuts), classes=classes) * splits, delta_o=delta)


# The statements

T = Classifier("T")
trees = symbol("trees", r"\mathcal{T}", Space)
frames = symbol("frames", r"\mathcal{F}_s", Space)
"""The shapes with s splits, with a class at each leaf."""
node = symbol("node", "A", Space)
"""Some rows."""
every_split = symbol("every_split", r"\Sigma", Space)
_frame, _split, _v = Item("f"), Item("sigma"), Symbol("v", integer=True, positive=True)

size_of = primitive("splits_of", "s(#1)", integer=True, nonnegative=True)
errors_of = primitive("errors_of", "m(#1)", integer=True, nonnegative=True)
rows_at = primitive("rows_at", "n_{#2}(#1)", integer=True, nonnegative=True)
points_at = primitive("points_at", "N_{#2}(#1)", integer=True, nonnegative=True)
cuts_at = primitive("cuts_at", "k_{#2}(#1)", integer=True, positive=True)
"""n_v, N_v and k_v, at the v-th split of a tree."""
sent_left = primitive("sent_left", r"\{\mathrm{left}_{#1}(#2)\}", sort="set")
"""A set with one member: those of some rows that a split sends left."""
g_ghost = primitive("g_ghost", "g(#1, #2, #3, #4)", real=True)
"""A PUB without replacement, for m errors on n rows with n′ ghost rows, at L."""

_T_S = named("t_{s}", STEP_WEIGHT.expression.subs(j, s))
_MOST_SPLITS = 2 * d * (N_v + 1)


def _frame_weight(size: Expr, tex: str) -> Expr:
    """`FRAME_WEIGHT`, in the abbreviations of Lemma A. ``tex`` is how the size is written."""
    share = named(f"t_{{{tex}}}", STEP_WEIGHT.expression.subs(j, size))
    shapes = named(rf"\mathrm{{Cat}}({tex})", CATALAN.subs(s, size))
    return share / shapes / C ** (size + 1)


def _weight(tex: str, split: Expr) -> Expr:
    """Lemma A's weight of the tree T, from that of its v-th split."""
    return named(tex, _frame_weight(size_of(T), "s(T)") * Product(split, (_v, 1, size_of(T))))


def _share_their_step_weight(weight: Expr) -> Basic:
    return SumOver(weight, T, Where(Eq(size_of(T), s), T, trees)) <= _T_S


def _all_hold(bound: Expr) -> Basic:
    return P(Exists(R_P(T) > named("B(T)", Min(1, bound)), T, trees)) <= delta


_W_BINNED = _weight("w(T)", BINNED_SPLIT.expression.xreplace({cuts_v: cuts_at(T, _v)}))
_W_CONTINUOUS = _weight("w(T)", CONTINUOUS_SPLIT.expression.xreplace({n_v: rows_at(T, _v)}))
_W_GIVEN_Z = _weight(r"w_{\mathbf{z}}(T)", 1 / _MOST_SPLITS.xreplace({N_v: points_at(T, _v)}))
_L_BINNED = named("L(T)", BINNED_LEVEL.expression.xreplace({w: _W_BINNED, delta_o: delta}))
_L_CONTINUOUS = named("L(T)", CONTINUOUS_LEVEL.expression.xreplace({w: _W_CONTINUOUS, delta_o: delta}))

_claim = partial(Claim, kind="extension", place="docs/proofs/trees.md")
_remark = partial(Remark, kind="extension", place="docs/proofs/trees.md")

_CERTIFY = "microchoice.kinds.tree.training:certify_tree"
_FITTED = "microchoice.kinds.tree.training:certify_fitted_tree"
_STEP = "microchoice.core.trees:tree_step"
_CONTINUOUS = "microchoice.core.trees:continuous_choices"
_BINNED = "microchoice.core.trees:binned_choices"
_IID = "The rows are independent draws from one distribution."
_GIVEN = "The C classes, the columns and their types are fixed beforehand."
_COUNTS = "T has s(T) splits, and errs on m(T) of the n counted rows."
_CUTS = "The column of T's v-th split has k_v(T) cuts, and every split is one of them."
_IN_ALL = "The t_s sum to 1, so the weights of all sizes sum to at most 1."
_WRITTEN = "The general case rests on the written proof in docs/proofs/trees.md."

ENTRIES: tuple[Entry, ...] = (
    _claim(
        id="tree_frames",
        title="The shapes and leaf labels of the trees with s splits share t_s",
        statement=Eq(SumOver(_frame_weight(s, "s"), _frame, frames), _T_S, evaluate=False),
        assumptions=("f is a shape of binary tree with s splits, and one of C classes for each leaf.",),
        uses=("step_weights",),
        code=(_STEP,),
    ),
    _claim(
        id="tree_cuts",
        title="The splits send few different subsets of some rows left",
        statement=Size(Union(sent_left(_split, node), _split, every_split))
        <= _MOST_SPLITS.xreplace({N_v: Size(node)}),
        assumptions=("A is any set of rows, and σ any split.", *CONTINUOUS_SPLIT.assumptions, _WRITTEN),
        code=(_CONTINUOUS, "microchoice.kinds.tree.nodes:Branches.leaves"),
        coq=("tree_cuts",),
    ),
    _claim(
        id="tree_ghosts",
        title="Charging a split for n_v + n′ points covers the N_v that reach it",
        statement=Implies(N_v <= n_v + n_test, CONTINUOUS_SPLIT.expression <= 1 / _MOST_SPLITS),
        assumptions=(
            "Of the train-test set, N_v points reach the split, and n_v of those are counted rows.",
        ),
        uses=("tree_cuts",),
        code=(_CONTINUOUS,),
        coq=("tree_ghosts",),
    ),
    _claim(
        id="tree_continuous_weights",
        title="Given the train-test set, the trees with s splits weigh at most t_s in method continuous",
        statement=_share_their_step_weight(_W_GIVEN_Z),
        assumptions=(
            "Trees of one shape that send each point of z to the same nodes, and label the leaves alike, are one.",
            "T has s(T) splits, and N_v(T) points of z reach the v-th.",
            _IN_ALL,
            _WRITTEN,
        ),
        uses=("tree_frames", "tree_cuts"),
        code=(_STEP, _CONTINUOUS),
        coq=("tree_continuous_weights",),
    ),
    _claim(
        id="tree_binned_weights",
        title="Given the pilot, the trees with s splits weigh at most t_s in method binned",
        statement=_share_their_step_weight(_W_BINNED),
        assumptions=(*BINNED_SPLIT.assumptions, _CUTS, _IN_ALL, _WRITTEN),
        uses=("tree_frames", "pilot"),
        code=(_STEP, _BINNED, "microchoice.kinds.tree.bins:pilot_cuts"),
        coq=("tree_binned_weights",),
    ),
    _claim(
        id="tree_continuous",
        title="Method continuous bounds all trees at once, however they were fitted",
        statement=_all_hold(errors_of(T) / n + g_ghost(errors_of(T), n, n_test, _L_CONTINUOUS) + 1 / n_test),
        assumptions=(
            _IID,
            _GIVEN,
            _COUNTS,
            "n_v(T) of them reach its v-th split, and there are d columns.",
            "g(m, n, n′, L) is a PUB without replacement at the level exp(−L), and does not fall as L grows.",
            _WRITTEN,
        ),
        uses=("tree_continuous_weights", "tree_ghosts", "lemma_2", "corollary_1", "pub_monotone"),
        code=(_STEP, _CERTIFY, _FITTED),
        coq=("tree_continuous",),
    ),
    _claim(
        id="tree_binned",
        title="Method binned bounds all trees on the pilot's cuts at once",
        statement=_all_hold(errors_of(T) / n + g_iid(errors_of(T), n, _L_BINNED)),
        assumptions=(
            _IID,
            _GIVEN,
            _COUNTS,
            *BINNED_SPLIT.assumptions,
            _CUTS,
            "g(m, n, L) is an IID PUB at the level exp(−L). The pilot's rows are not counted.",
            _WRITTEN,
        ),
        uses=("tree_binned_weights", "lemma_2"),
        code=(_STEP, _CERTIFY),
        coq=("tree_binned",),
    ),
    _remark(
        id="tree_pruning",
        title="Pruning keeps the least bound among the weakest-link subtrees",
        text="That need not be the least over all subtrees. Each theorem holds for all its trees at once, "
        "so a miss costs tightness, and never soundness.",
        uses=("tree_continuous", "tree_binned"),
        code=("microchoice.kinds.tree.growing:weakest_links", _CERTIFY),
    ),
    _remark(
        id="shortcut_splits",
        title="A tree's splits must be paid for",
        text="If only its size, shape and labels are paid for, a tree grown on coin flips gets a bound below 1/2.",
        uses=("tree_continuous", "tree_binned"),
        code=(_CONTINUOUS, _BINNED),
    ),
)
