"""§3: what a probabilistic upper bound is."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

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

Exact: TypeAlias = int | Fraction
Law: TypeAlias = Mapping[tuple[Exact, ...], Fraction]
"""The probability of each tuple of values of some random terms."""


def sides(
    statement: sympy.Rel, terms: Sequence[sympy.Expr], law: Law, constants: Mapping[sympy.Expr, Exact]
) -> tuple[sympy.Expr, sympy.Expr]:
    """What an inequality says is the lesser and the greater, when ``terms`` have the joint ``law``."""
    if sum(law.values()) != 1:
        raise ValueError(f"the law has total mass {sum(law.values())}")
    fixed = {symbol: sympy.Rational(value) for symbol, value in constants.items()}
    outcomes = [
        (fixed | dict(zip(terms, map(sympy.Rational, values), strict=True)), chance)
        for values, chance in law.items()
    ]
    chances = {
        term: sympy.Rational(sum(chance for values, chance in outcomes if term.args[0].xreplace(values)))
        for term in statement.atoms(P)
    }
    return statement.lts.xreplace(chances | fixed), statement.gts.xreplace(chances | fixed)
