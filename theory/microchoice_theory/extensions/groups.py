"""Beyond the paper: rows that come in independent groups. See docs/proofs/fixed-proofs.md."""

from sympy import Eq, Product

from microchoice_theory.claim import Claim, Entry
from microchoice_theory.extensions.fixed import WRITTEN, i
from microchoice_theory.notation import n
from microchoice_theory.terms import ForAll, Mean, P, Sample, Span, primitive, symbol

group = symbol("group", r"\Gamma", Sample)
"""A new group."""
fitting, F = symbol("fitting", r"\mathbf{F}", Sample), Sample("F")
"""The fitting groups with all their rows, and any value that they can take."""
drawn = primitive("drawn_row", "X_{#1}", sort="item")
row = primitive("given_row", "x_{#1}", sort="item")
"""The row drawn from the i-th counted group, and any value for it."""
size = primitive("group_size", r"\mathrm{size}(#1)", integer=True, positive=True)
copies = primitive("copies", r"\mathrm{copies}(#2, #1)", integer=True, nonnegative=True)
"""How many of a group's rows equal a given one."""

_DRAWN = P(ForAll(Eq(drawn(i), row(i), evaluate=False), i, Span(1, n)), Eq(fitting, F, evaluate=False))
_IID = Product(Mean(copies(group, row(i)) / size(group)), (i, 1, n))

ENTRIES: tuple[Entry, ...] = (
    Claim(
        id="groups",
        kind="extension",
        title="One random row of each group is an IID sample of a random row of a new group",
        place="docs/proofs/fixed-proofs.md",
        statement=Eq(_DRAWN, _IID, evaluate=False),
        assumptions=(
            "The groups are independent draws from one distribution, and Γ is another. A group has one row or "
            "more, which may depend on each other in any way.",
            "A uniformly random n of the groups are counted. The others, if any, are the fitting groups.",
            "X_i is a uniformly random row of the i-th counted group. The x_i are any rows.",
            "So every theorem for IID rows holds of the X_i, and a candidate may use every row of the fitting groups.",
            WRITTEN,
        ),
        uses=("candidates",),
        code=(
            "microchoice.core.rows:one_of_each_group",
            "microchoice.data.dataset:Dataset.one_row_a_group",
            "microchoice.core.draws:Draws.group_order",
        ),
        coq=("random_row_exists", "groups", "groups_split", "groups_candidates"),
    ),
)
