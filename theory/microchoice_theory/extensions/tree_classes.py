"""Beyond the paper: a tree's classes, when they are read from the rows. See docs/proofs/trees.md."""

from sympy import And, Eq, Or, binomial

from microchoice_theory.claim import Claim, Entry, Remark
from microchoice_theory.notation import n
from microchoice_theory.terms import Exists, Item, P, Space, primitive, symbol

y = Item("y")
labels = symbol("labels", r"\mathcal{Y}", Space)
common = symbol("common", r"\mu", positive=True)
many = symbol("many", r"\theta", integer=True, positive=True)
class_chance = primitive("class_chance", "p_{#1}", nonnegative=True)
class_rows = primitive("class_rows", "n_{#1}", integer=True, nonnegative=True)

_UNSEEN = And(class_chance(y) >= common, Eq(class_rows(y), 0))
_CROWDED = And(class_chance(y) < common, class_rows(y) >= many)
_PLACE = "docs/proofs/trees.md, Classes that are read from the rows"
_CODE = ("microchoice.core.trees:tree_step", "microchoice.kinds.tree.training:certify_tree")

ENTRIES: tuple[Entry, ...] = (
    Claim(
        id="tree_classes",
        kind="extension",
        title="The rows show every common class, and a class with many rows is common",
        place=_PLACE,
        statement=P(Exists(Or(_UNSEEN, _CROWDED), y, labels))
        <= (1 - common) ** n / common + binomial(n, many) * common ** (many - 1),
        assumptions=(
            "The n rows are independent draws from one distribution. n_y of them have the class y, of chance p_y.",
            "0 < μ ≤ 1 and θ ≥ 1 are fixed beforehand.",
            "So the bound of a tree whose classes have θ rows each fails with probability at most δ plus this.",
        ),
        uses=("lemma_2",),
        code=_CODE,
        coq=("tree_classes",),
    ),
    Remark(
        id="shortcut_classes",
        kind="extension",
        title="A tree's bound can fail if the rows do not show all the classes",
        place=_PLACE,
        text="Of a million equally likely classes, 20 rows almost surely show 20. A leaf that names one is right on "
        "one row, and pays for a choice among 20. Its bound is 0.99994, and its risk is 0.999999.",
        uses=("tree_binned", "tree_continuous"),
        code=_CODE,
    ),
)
