"""Beyond the paper: restarts, which are paid for, and the choices that are free. See docs/proofs/extensions.md."""

from functools import partial

from sympy import Symbol

from microchoice_theory.claim import Claim, Entry, Remark
from microchoice_theory.extensions.untouched import s
from microchoice_theory.notation import R_P, delta, j
from microchoice_theory.terms import Exists, P, Span, primitive

i = Symbol("i", integer=True, positive=True)
c_of_run = primitive("iterate_of_run", "c_{#1,#2}", sort="classifier")
last_of_run = primitive("last_of_run", "k_{#1}", integer=True, nonnegative=True)
bound_of_run = primitive("bound_of_run", "B_{#1,#2}(#3)", real=True)
"""The bound of run i at step j, when that run is given some level."""

_RUN_FAILS = Exists(R_P(c_of_run(i, j)) > bound_of_run(i, j, delta / s), j, Span(0, last_of_run(i)))

_free = partial(Remark, kind="extension", place="docs/guide/guarantee.md, What is free")

ENTRIES: tuple[Entry, ...] = (
    Claim(
        id="restarts",
        kind="extension",
        title="All the bounds of s runs, each at δ/s, hold together at δ",
        place="docs/proofs/extensions.md, Restarts",
        statement=P(Exists(_RUN_FAILS, i, Span(1, s))) <= delta,
        assumptions=(
            "s is fixed beforehand. Run i ends at step k_i. The runs need not be independent.",
            "B(ε) is a bound by any method at the level ε: one run has a false one with probability at most ε.",
            "The general case rests on the written proof in docs/proofs/extensions.md.",
        ),
        uses=("theorem_1", "exact_theorem", "untouched_theorem"),
        code=(
            "microchoice.kinds.perceptron.training:certify_perceptron",
            "microchoice.core.draws:Draws",
        ),
        coq=("restarts",),
    ),
    _free(
        id="free_choice",
        title="Stopping, and the choice of iterate, are free",
        text="All the bounds of a run hold together, so that of the iterate kept holds however it is chosen. "
        "Neither the path nor a bound depends on the choice.",
        uses=("theorem_1", "untouched_theorem"),
        code=("microchoice.core.procedure:procedure", "microchoice.core.paths:output"),
    ),
    _free(
        id="free_coding",
        title="A bias, and one-hot levels read from all rows, are free",
        text="Each gives the path and the bounds of a map of single rows that is fixed beforehand: "
        "a constant column, or a column for every possible level.",
        uses=("untouched_path", "pilot"),
        code=("microchoice.data.encoding:describe", "microchoice.kinds.perceptron.path:WeightVector"),
    ),
)
