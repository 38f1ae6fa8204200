"""§2: the alternatives of a selection function, over all training sets."""

from sympy import Eq, Function, Symbol

from microchoice_theory.claim import Claim
from microchoice_theory.notation import c, z
from microchoice_theory.terms import Item, Space, Union, primitive, symbol

omega = symbol("omega", r"\omega'", Item)
"""The learner's own randomness."""
omegas = symbol("omegas", r"\Omega'", Space)
training_sets = symbol("training_sets", r"\mathcal{Z}^n", Space)
s = primitive("s", "s(#1, #2, #3)", sort="classifier")
"""The selection function."""
M = primitive("M", "M^s(#1)", sort="set")
"""A classifier's alternatives."""

_c, _z, _omega, _sigma = (Symbol(name) for name in ("c", "z", r"\omega'", "sigma"))
_s, _union = Function("s"), Function("union")
CONDITIONED = Eq(Function("M_z^s")(_c), _union(_sigma, _omega, _s(_c, Function("z")(_sigma), _omega)))
"""z(σ) is the first n points of z after the permutation σ."""

ENTRIES = (
    Claim(
        id="eq_1",
        title="The alternatives function",
        place="§2, Eq. (1)",
        statement=Eq(M(c), Union(Union(s(c, z, omega), omega, omegas), z, training_sets), evaluate=False),
        assumptions=("A definition.",),
        code=("microchoice.framework.conditioning:alternatives", "microchoice.framework.walks:Walk.finite"),
    ),
)
