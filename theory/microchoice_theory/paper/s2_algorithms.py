"""§2 and §5: the alternatives of a selection function, over all training sets or those drawn from z."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import permutations, product
from typing import Any, TypeAlias

from sympy import Eq, Function, Symbol

Point: TypeAlias = tuple[int, int]
Selection: TypeAlias = Callable[[Any, Sequence[Point], Any], Hashable]
"""s(c, S, ω′)."""

_c, _z, _omega, _sigma = (Symbol(name) for name in ("c", "z", r"\omega'", "sigma"))
_s, _union = Function("s"), Function("union")
"""union(a, b, x) is the set of the values of x as a and b range over their spaces."""

EQ_1 = Eq(Function("M^s")(_c), _union(_z, _omega, _s(_c, _z, _omega)))
CONDITIONED = Eq(Function("M_z^s")(_c), _union(_sigma, _omega, _s(_c, Function("z")(_sigma), _omega)))
"""z(σ) is the first n points of z after the permutation σ."""


def alternatives(
    select: Selection, state: Hashable, *, space: Sequence[Point], n: int, omegas: Iterable[Any]
) -> set[Hashable]:
    """M^s(c) of Eq. (1): the union over all of Zⁿ and Ω′."""
    return {select(state, sample, omega) for omega in omegas for sample in product(space, repeat=n)}


def conditioned_alternatives(
    select: Selection, state: Hashable, *, z: Sequence[Point], n: int, omegas: Iterable[Any]
) -> set[Hashable]:
    """M_z^s(c) of §5: the union over Ω′ and the first n points of every permutation of z."""
    return {select(state, order[:n], omega) for omega in omegas for order in set(permutations(z))}
