"""Beyond the paper: the weights and levels of decision trees. The proofs are in docs/trees.md."""

from collections import Counter
from collections.abc import Sequence

from sympy import Eq, Implies, Symbol, binomial, log

from microchoice_theory.formula import Formula
from microchoice_theory.notation import delta_o, j, n_test
from microchoice_theory.paper.s4_measure import STEP_WEIGHT
from microchoice_theory.precision import MP, Number, Real

s = Symbol("splits", integer=True, nonnegative=True)
C = Symbol("classes", integer=True, positive=True)
d = Symbol("columns", integer=True, positive=True)
n_v = Symbol("node_rows", integer=True, nonnegative=True)
"""The training rows that reach a split."""
cuts_v = Symbol("cuts", integer=True, positive=True)
"""The cuts that the pilot gives the column of a split."""
w = Symbol("weight", positive=True)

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

N_v = Symbol("node_points", integer=True, nonnegative=True)
"""The points of the train-test set that reach a split."""
MOST_SPLITS = 2 * d * (N_v + 1)
"""A bound on the number of ways to split those points."""

GHOSTS_COVERED = Implies(N_v <= n_v + n_test, CONTINUOUS_SPLIT.expression * MOST_SPLITS <= 1)
"""A split is charged at least what the unseen train-test set requires."""

FRAMES_SUM = Eq(
    CATALAN * C ** (s + 1) * FRAME_WEIGHT.expression, STEP_WEIGHT.expression.subs(j, s), evaluate=False
)
"""The shapes and labels of one size share its t_s."""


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
