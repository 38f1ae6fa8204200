"""What the theorems take for granted of a program. These are about the code, so they are said in words."""

from microchoice_theory.claim import Remark

ENTRIES = (
    Remark(
        id="counted_classifier",
        kind="extension",
        title="The classifier that predicts is the one whose errors were counted",
        place="docs/proof.md, Part 2",
        text="A certificate's fields define one function from a row to a class. Its errors are counted on every "
        "row outside the pilot, and predict applies it to new rows, with missing values and unseen levels too.",
        code=(
            "microchoice.certificate.base:Certificate.predict",
            "microchoice.models.tree.nodes:Branches.leaves",
            "microchoice.data.matrix:filled",
        ),
    ),
    Remark(
        id="independent_draws",
        kind="extension",
        title="The pilot, and each run's probes and ranks, come from streams of their own",
        place="docs/proof.md, Part 4",
        text="The coupling needs the uniform behind R to be independent of the row updated on, and the pilot must "
        "be independent of both.",
        code=("microchoice.numerics.draws:Draws",),
    ),
    Remark(
        id="verified_bounds",
        kind="extension",
        title="verify accepts no bound that the theory does not give",
        place="docs/certificate.md",
        text="A certificate with a lowered bound is refused at any step, open or closed, even if its checksum "
        "has been made to fit.",
        code=("microchoice.verification.checks:verify",),
    ),
)
