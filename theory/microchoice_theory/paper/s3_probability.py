"""§3: what a probabilistic upper bound is."""

import sympy

from microchoice_theory.claim import Claim
from microchoice_theory.notation import delta
from microchoice_theory.terms import P

U, V = sympy.symbols("U V", real=True)

ENTRIES = (
    Claim(
        id="pub_definition",
        title="V is a level-δ PUB of U",
        place="§3",
        statement=P(V < U) <= delta,
        assumptions=("A definition. It must hold for every distribution of the family.",),
        code=("microchoice.pubs.base:IidPub", "microchoice.pubs.base:WithoutReplacementPub"),
    ),
)
