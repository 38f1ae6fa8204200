"""§4, Eq. (2): the measure μ, and the factors t_j that share it among paths of different lengths."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from math import prod
from typing import TypeAlias

from sympy import And, Eq, Function, IndexedBase, Product, Sum, Symbol, oo

from microchoice_theory.formula import Formula
from microchoice_theory.notation import j

STEP_WEIGHT = Formula(
    name="t_j",
    place="§4, Eq. (2); this choice is from §6.4",
    expression=1 / ((j + 1) * (j + 2)),
    assumptions=("The sequence is fixed before the data are seen.",),
)


@cache
def step_weight(step: int) -> Fraction:
    """t_j, exactly."""
    return STEP_WEIGHT.exactly(j=step)


STEP_WEIGHTS_SUM = Eq(Sum(STEP_WEIGHT.expression, (j, 0, oo)), 1, evaluate=False)

mu, mu_prime = Function("mu"), Function("muprime")
c = Symbol("c", integer=True, positive=True)
"""A classifier, by its number."""
classifiers = Symbol("|C|", integer=True, positive=True)
_k, _path = Symbol("k", integer=True, nonnegative=True), Symbol("w", integer=True, positive=True)
_visited = IndexedBase("c")
_choices = Product(Function("q")(_visited[_path, j], _visited[_path, j + 1]), (j, 0, _k - 1))

EQ_2 = Eq(mu(c), Sum(IndexedBase("t")[_k] * Sum(_choices, (_path, 1, Function("W")(_k, c))), (_k, 0, oo)))
"""w numbers the W(k, c) paths of k steps from c_o to c, and c[w, j] is the j-th classifier of one."""
SUB_PROBABILITY = Sum(mu(c), (c, 1, classifiers)) <= 1
BEST_PATH_BELOW = mu_prime(c) <= mu(c)
MEASURE = And(EQ_2, SUB_PROBABILITY, BEST_PATH_BELOW)

Choices: TypeAlias = Mapping[Hashable, Mapping[Hashable, Fraction]]
"""q_c(c′), as ``choices[c][c′]``, for every classifier c and its alternatives c′."""


def path_weight(
    path: Sequence[Hashable], choices: Choices, t: Callable[[int], Fraction] = step_weight
) -> Fraction:
    """One term of Eq. (2): t_k·∏q. It is 0 for a sequence that leaves the alternatives."""
    factors = (choices[here].get(there, Fraction(0)) for here, there in pairwise(path))
    return prod(factors, start=t(len(path) - 1))


def terms(
    start: Hashable, choices: Choices, max_steps: int, t: Callable[[int], Fraction] = step_weight
) -> dict[Hashable, list[Fraction]]:
    """For each classifier, the weight of every sequence that ends in it. μ sums these; μ′ takes the largest."""
    found: dict[Hashable, list[Fraction]] = {}
    for steps in range(max_steps + 1):
        for rest in product(choices, repeat=steps):
            path = (start, *rest)
            if weight := path_weight(path, choices, t):
                found.setdefault(path[-1], []).append(weight)
    return found
