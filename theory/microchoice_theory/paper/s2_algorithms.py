"""§2: the alternatives of a selection function, over all training sets."""

from sympy import Eq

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
