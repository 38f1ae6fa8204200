"""The pilot: random rows that pay for the scaling by being left out of n."""

from sympy import Eq, Min, floor

from microchoice_theory.claim import Claim, Entry
from microchoice_theory.formula import Formula
from microchoice_theory.notation import n
from microchoice_theory.terms import symbol

rows = symbol("rows", r"\mathrm{rows}", integer=True, positive=True)
"""The rows given, the pilot among them."""

COUNTED_ROWS = Formula(
    name="n",
    place="extension",
    expression=rows - Min(256, floor(rows / 25)),
    assumptions=("The rows left out are a uniformly random set, drawn without looking at any row.",),
)

ENTRIES: tuple[Entry, ...] = (
    Claim(
        id="pilot",
        title="Scaling is fitted on a pilot of rows that are left out of n",
        place="docs/proofs/proof.md",
        kind="extension",
        statement=Eq(n, COUNTED_ROWS.expression),
        assumptions=(
            *COUNTED_ROWS.assumptions,
            "Given the pilot the scaling is a fixed map of single rows, and the other n rows are still IID.",
        ),
        uses=("theorem_1",),
        code=(
            "microchoice.core.rows:draw_pilot",
            "microchoice.data.scaling:fit_scaling",
            "microchoice.kinds.perceptron.path:PerceptronPath",
        ),
    ),
)
