"""Beyond the paper: a bound on each class's miss rate, together with the overall one.

See docs/proofs/fixed-proofs.md.
"""

from functools import partial

from sympy import Expr, Or, log

from microchoice_theory.claim import Claim, Entry
from microchoice_theory.extensions.fixed import IID, PUB, WRITTEN, counted_bound, errors_of
from microchoice_theory.extensions.untouched import LEVEL, TESTED_STEPS, c_at, e_at, s, t_at, u_at
from microchoice_theory.formula import Formula
from microchoice_theory.notation import R_P, L, c, classifiers, delta, delta_o, j, mu, n, t
from microchoice_theory.terms import Exists, Item, P, Size, Space, Where, named, primitive, symbol

C = symbol("classes", "C", integer=True, positive=True)

OVERALL_DELTA = Formula(
    name="δ",
    place="extension",
    expression=delta_o / 2,
    assumptions=("It takes the place of δ_o in the method's overall bound.",),
)

CLASS_LEVEL = Formula(
    name="L_c",
    place="extension",
    expression=L + log(C),
    assumptions=("L is that of the same classifier's overall bound.",),
)

y = Item("y")
labels = symbol("labels", r"\mathcal{Y}", Space)
"""The classes that the certificate lists."""
miss_rate = primitive("miss_rate", r"\mathbf{R}_{\mathbf{P}}(#1 \mid #2)", nonnegative=True)
"""The chance that a classifier errs on a new row, given that row's class."""
class_rows = primitive("class_rows", "n_{#1}", integer=True, nonnegative=True)
class_errors = primitive("class_errors", "m_{#2}(#1)", integer=True, nonnegative=True)
"""The counted rows of a class, and a classifier's errors on those."""
class_rows_at = primitive("class_untouched", "u_{#1,#2}", integer=True, nonnegative=True)
class_errors_at = primitive("class_untouched_wrong", "e_{#1,#2}", integer=True, nonnegative=True)
"""The same for the rows that are untouched at a step."""


def _some_bound_fails(
    classifier: Expr, level: Expr, overall: tuple[Expr, Expr], of_class: tuple[Expr, Expr]
) -> Or:
    """Each pair is a count of errors and one of rows."""
    class_level = named("L_y", CLASS_LEVEL.expression.xreplace({L: level, C: Size(labels)}))
    missed = miss_rate(classifier, y) > named("B_y", counted_bound(*of_class, class_level))
    return Or(
        R_P(classifier) > named("B", counted_bound(*overall, level)),
        Exists(missed, y, Where(of_class[1] > 0, y, labels)),
    )


_HALF = OVERALL_DELTA.expression.xreplace({delta_o: delta})
_FIXED_FAILS = _some_bound_fails(
    c, named("L", -log(mu(c) * _HALF)), (errors_of(c), n), (class_errors(c, y), class_rows(y))
)
_STEP_FAILS = _some_bound_fails(
    c_at(j),
    named("L", LEVEL.expression.xreplace({t: t_at(j), delta_o: _HALF})),
    (e_at(j), u_at(j)),
    (class_errors_at(j, y), class_rows_at(j, y)),
)

_claim = partial(Claim, kind="extension", place="docs/proofs/fixed-proofs.md")
_SHARED = (
    "𝒴 is any set of classes that includes those of the counted rows. It may depend on all the data.",
    "R(c | y) is the chance that c errs on a new row of class y. A class with no row has the bound 1.",
    f"{PUB} It does not fall as L grows.",
    WRITTEN,
)
_CODE = ("microchoice.core.budget:Budget", "microchoice.core.budget:slice_bounds")

ENTRIES: tuple[Entry, ...] = (
    _claim(
        id="classes",
        title="Half of a classifier's δ bounds its risk, and its classes share the other half",
        statement=P(Exists(_FIXED_FAILS, c, classifiers)) <= delta,
        assumptions=(
            IID,
            "The classifiers and their weights μ(c) > 0 are made without the n counted rows, and the weights "
            "sum to at most 1: they are 1/k for candidates, and w(T) for binned.",
            "c errs on m(c) of the counted rows, and on m_y(c) of the n_y that have class y.",
            *_SHARED,
        ),
        uses=("candidates", "tree_binned_weights", "lemma_2", "pub_monotone"),
        code=(
            *_CODE,
            "microchoice.core.fixed:best_candidate",
            "microchoice.core.trees:TreePrices",
        ),
        coq=("classes", "classes_candidates", "classes_binned"),
    ),
    _claim(
        id="classes_untouched",
        title="The same holds on the untouched rows, for all j at once, in each of s runs at δ/s",
        statement=P(Exists(_STEP_FAILS, j, TESTED_STEPS)) <= delta / s,
        assumptions=(
            IID,
            "s and the t_j are fixed beforehand, and the t_j sum to at most 1.",
            "The run ends at step k. At the steps left out every bound is 1.",
            "c_j errs on e_j of the u_j untouched rows, and on e_{j,y} of the u_{j,y} that have class y.",
            *_SHARED,
        ),
        uses=("classes", "untouched_rows", "restarts"),
        code=(*_CODE, "microchoice.kinds.perceptron.training:what_it_did"),
        coq=("classes_untouched",),
    ),
)
