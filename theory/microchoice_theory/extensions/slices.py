"""Beyond the paper: a rate within each slice of the rows. See docs/proofs/slices.md."""

from sympy import Symbol, log

from microchoice_theory.formula import Formula
from microchoice_theory.notation import L
from microchoice_theory.terms import symbol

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
