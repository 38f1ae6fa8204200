"""§6.1 and §6.2: the perceptron, and its choice of a mistake as the first training point in a random order."""

from sympy import And, Eq

from microchoice_theory.claim import Claim, Entry, Remark
from microchoice_theory.notation import m, r
from microchoice_theory.terms import Classifier, MinOver, P_z, Space, named, primitive, symbol

alternatives = symbol("M_z", r"M_{\mathbf{z}}^s(c)", Space)
"""The l updates that the misclassified points of the train-test set offer."""
training_alternatives = symbol("M_zS", r"M_{\mathbf{z},\mathcal{S}}^s(c)", Space)
"""The m of them that come from training points."""
alternative = symbol("c_prime", "c'", Classifier)
precedence = primitive("precedence", r"\pi(c, \omega')(#1)", positive=True)
"""The place of an alternative in the random order."""

_any = symbol("c_second", "c''", Classifier)
winning_rank = named(r"\pi", MinOver(precedence(_any), _any, training_alternatives))
"""The precedence of the alternative that s_z selects."""

RANDOM_ORDER = "The l alternatives are in uniformly random order, and m ≥ 1 of them are from training points."

ENTRIES: tuple[Entry, ...] = (
    Remark(
        id="perceptron_ties",
        title="With ties counted as mistakes, every other row is classified correctly",
        place="§6.1",
        text=(
            "A row is counted as a mistake when its exact margin y·a·x is at most τ. This allowance depends on "
            "the row and the classifier alone, and exceeds the rounding error of the margin. So a row that is "
            "not counted is on its own side of the boundary, however the margin is summed."
        ),
        code=(
            "microchoice.kinds.perceptron.mistakes:is_mistake",
            "microchoice.kinds.perceptron.mistakes:_filter_in_floats",
            "microchoice.kinds.perceptron.screening:screened_count",
        ),
    ),
    Claim(
        id="perceptron_mca",
        title="The first training point in a random order is a uniform mistake, whatever its rank",
        place="§6.1, §6.2",
        statement=Eq(
            P_z(And(Eq(precedence(alternative), r), Eq(winning_rank, r))), P_z(Eq(winning_rank, r)) / m
        ),
        assumptions=(
            RANDOM_ORDER,
            "c′ is any one of those m. Summed over r, it is selected with chance 1/m, as in §6.1.",
            "Each path of indices has an order of its own.",
        ),
        uses=("eq_1", "perceptron_ties", "rank_law"),
        code=("microchoice.kinds.perceptron.path:PerceptronPath", "microchoice.core.draws:Draws.probes"),
    ),
)
