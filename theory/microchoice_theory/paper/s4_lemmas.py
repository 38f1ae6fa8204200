"""§4: Lemmas 1 and 2 and the finite microchoice bound, and the exact law of a small IID sample."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import TypeVar

from sympy import Function, IndexedBase, Product, Symbol

from microchoice_theory.notation import delta, j
from microchoice_theory.paper.s4_measure import c, mu
from microchoice_theory.terms import P

G_c = Function("G", real=True)
"""G(c, ε) is a level-ε PUB for the fixed classifier c."""
gap = Function("R_{P-S}", real=True)
"""A classifier's true error rate less its training error rate."""
output = Symbol("c_L")

OUTPUT_BOUND = G_c(output, mu(output) * delta)
LEMMA_1 = P(gap(output) > OUTPUT_BOUND) <= delta

LARGEST_EXCESS = Function("max_c", real=True)(gap(c) - G_c(c, mu(c) * delta))
LEMMA_2 = P(LARGEST_EXCESS > 0) <= delta

_k, _path = Symbol("k", integer=True, nonnegative=True), IndexedBase("c")
_WEIGHT = IndexedBase("t")[_k] * Product(Function("q")(_path[j], _path[j + 1]), (j, 0, _k - 1))
PATH_BOUND = G_c(output, _WEIGHT * delta)
FINITE_BOUND = P(gap(output) > PATH_BOUND) <= delta


_Point = TypeVar("_Point", bound=tuple[int, ...])


def iid_samples(space: Mapping[_Point, Fraction], n: int) -> Iterator[tuple[tuple[_Point, ...], Fraction]]:
    """Every sorted sample of n points, with the chance of drawing it in any order."""
    for sample in combinations_with_replacement(sorted(space), n):
        orders = factorial(n) // prod(map(factorial, Counter(sample).values()))
        yield sample, prod((space[point] for point in sample), start=Fraction(orders))
