"""What must be impossible for a user's formula to be monotone, and to have its level.

Each function returns formulas for z3, whose solutions include every counterexample. Where the formula has no value,
the gap is infinite.
"""

import sympy
import z3

from microchoice_theory.extensions.concentration import G_SERFLING, OFFSET, SPREAD
from microchoice_theory.notation import L, m, n, n_test
from microchoice_theory.paper.s4_pubs import G_IID, G_WOR
from microchoice_theory.prover import Z3
from microchoice_theory.user_formulas.translation import FormulaTranslation

INTEGERS = ("errors", "n", "n_test")
LATER = "later"
"""The name of the second, greater L."""

G = sympy.Symbol("gap")
q, d = sympy.symbols("q d", nonnegative=True)
KL_AT_LEAST = d**2 / (2 * (q + 2 * d / 3) * (1 - q - 2 * d / 3))
"""At most kl(q, q + d), for q + d < 1. Both tend to 0 with d, and the divergence is the steeper."""

_ABOVE, _BELOW = sympy.fraction(KL_AT_LEAST)
_MU = m / n + G * n_test / (n + n_test)
EXCHANGED = G_SERFLING.expression.xreplace({n: n_test, n_test: n})
"""Exchange the two samples, and errors with right answers: the gap is the same, and this bound does not depend on m."""

# Each says that G is at least the gap of a PUB whose level is proved. It is asked only where m/n + G < 1 and L > 0.
IID_REFERENCES = {
    "'hoeffding'": G_IID.expression <= G,
    "a closed form that is above 'kl'": (G > 0) & (n * _ABOVE >= L * _BELOW).xreplace({q: m / n, d: G}),
}
GHOST_REFERENCES = {
    "'serfling'": G_SERFLING.expression <= G,
    "'serfling', with n and n_test exchanged where n_test < n": ((n <= n_test) & (G_SERFLING.expression <= G))
    | ((n > n_test) & (EXCHANGED <= G)),
    "'gat-wor'": G_WOR.expression <= G,
    "'bardenet-maillard'": (G > 0)
    & (_MU - m / n >= OFFSET.expression + SPREAD.expression * sympy.sqrt(_MU * (1 - _MU))),
}


def _start(deadline: float) -> tuple[FormulaTranslation, dict[str, Z3], list[Z3]]:
    point = {name: z3.Real(name) for name in (*INTEGERS, "log_inv_delta")}
    errors, size, ghost, level = point.values()
    domain = [errors >= 0, errors <= size, size >= 1, ghost >= 1, level >= 0]
    return FormulaTranslation(deadline), point, domain


def falls_with_level(formula: sympy.Expr, deadline: float) -> list[Z3]:
    """A greater L lowers the gap, which is not clipped. No run asks for L = 0, where a formula may have no value."""
    translate, point, domain = _start(deadline)
    later = z3.Real(LATER)
    before, after = translate.at(formula, point), translate.at(formula, point | {"log_inv_delta": later})
    falls = z3.And(after.has_value, z3.Or(z3.Not(before.has_value), after.value < before.value))
    domain += [point["log_inv_delta"] > 0, later > point["log_inv_delta"]]
    return [*domain, *translate.facts, z3.Or(falls, before.in_doubt, after.in_doubt)]


def falls_with_errors(formula: sympy.Expr, deadline: float) -> list[Z3]:
    """One more error lowers the clipped risk bound."""
    translate, point, domain = _start(deadline)
    errors, size = point["errors"], point["n"]
    before, after = translate.at(formula, point), translate.at(formula, point | {"errors": errors + 1})
    risk = (errors + 1) / size + after.value
    is_lower = z3.Or(z3.Not(before.has_value), risk < errors / size + before.value)
    falls = z3.And(after.has_value, risk < 1, is_lower)
    return [*domain, errors + 1 <= size, *translate.facts, z3.Or(falls, before.in_doubt, after.in_doubt)]


def is_below(formula: sympy.Expr, deadline: float, *, reference: sympy.Basic) -> list[Z3]:
    """The reference does not accept the gap, though it could fail: δ and the risk bound are below 1."""
    translate, point, domain = _start(deadline)
    gap = translate.at(formula, point)
    accepts = translate.at(reference, point | {G.name: gap.value})
    refused = z3.Or(z3.Not(accepts.value), z3.Not(accepts.has_value), accepts.in_doubt)
    below = z3.And(gap.has_value, point["errors"] / point["n"] + gap.value < 1, refused)
    return [*domain, point["log_inv_delta"] > 0, *translate.facts, z3.Or(below, gap.in_doubt)]
