"""What the theorems take for granted of a program. These are about the code, so most are said in words."""

from sympy import And, Eq, Ne

from microchoice_theory.claim import Claim, Entry, Remark
from microchoice_theory.notation import S, m
from microchoice_theory.terms import ForAll, Item, Size, Space, Where, primitive, symbol


class Family(Space):
    """A set of sets, which is never to be taken for a set of rows."""

    sort = "family"


row = symbol("row", "x", Item)
batch = symbol("batch", "B", Space)
"""Rows that are predicted together, in some order."""
batches = symbol("batches", r"\mathcal{B}", Family)
counted = symbol("counted", r"\mathrm{counted}", Space)
"""The training rows outside the pilot."""
predicted = primitive("predicted", r"\mathrm{predict}(#1)_{#2}", sort="class")
"""The class that a row gets as one of a batch, from its cells as they are written."""
alone = primitive("alone", "c(#1)", sort="class")
"""The class that it gets by itself."""
label = primitive("label", "y(#1)", sort="class")

ENTRIES: tuple[Entry, ...] = (
    Claim(
        id="fixed_function",
        kind="extension",
        title="A row gets one class in any batch, and predict makes no more errors than were certified",
        place="docs/proofs/proof.md",
        statement=And(
            ForAll(ForAll(Eq(predicted(batch, row), alone(row)), row, batch), batch, batches),
            Size(Where(Ne(predicted(S, row), label(row)), row, counted)) <= m,
        ),
        assumptions=("A batch that is refused gets no classes, and is not among the batches.",),
        code=(
            "microchoice.certificate.base:Certificate.predict",
            "microchoice.io.read:read_for_classifier",
            "microchoice.data.arrays:as_table",
            "microchoice.data.encoding:encode",
        ),
    ),
    Remark(
        id="counted_classifier",
        kind="extension",
        title="The classifier that predicts is the one whose errors were counted",
        place="docs/proofs/proof.md, Part 2",
        text="A certificate's fields define one function from a row to a class. Its errors are counted on every "
        "row outside the pilot, and predict applies it to new rows, with missing values and unseen levels too.",
        code=(
            "microchoice.certificate.base:Certificate.predict",
            "microchoice.kinds.tree.nodes:Branches.leaves",
            "microchoice.data.matrix:filled",
        ),
    ),
    Remark(
        id="independent_draws",
        kind="extension",
        title="The pilot, and each run's probes and ranks, come from streams of their own",
        place="docs/proofs/proof.md, Part 4",
        text="The proof needs the uniform behind R to be independent of the row updated on, and the pilot must "
        "be independent of both.",
        code=("microchoice.core.draws:Draws",),
    ),
    Remark(
        id="who_sees_what",
        kind="extension",
        title="The seed and the groups alone decide which rows are counted",
        place="docs/proofs/proof.md, Part 4",
        text="The pilot, the split, the row of each group and the random words see no cell and no label. A candidate "
        "is fitted on just the fitting rows, and no group is on both sides.",
        code=("microchoice.core.rows:split", "microchoice.core.rows:one_of_each_group"),
    ),
    Remark(
        id="stored_counts",
        kind="extension",
        title="Every count, share and bound that is stored is that of the data",
        place="docs/reference/certificate.md",
        text="For every kind, method and option, a separate program finds them again from the rows and the seed.",
        code=("microchoice.request:Request.issue", "microchoice.core.budget:Budget"),
    ),
    Remark(
        id="verified_bounds",
        kind="extension",
        title="verify accepts no bound that the theory does not give",
        place="docs/reference/certificate.md",
        text="A certificate with a lowered bound is refused at any step, open or closed, even if its checksum "
        "has been made to fit.",
        code=("microchoice.verification.checks:verify",),
    ),
)
