"""An extension to §4: two PUBs from inequalities for the mean of n points drawn from N = n + n′.

If μ is the error rate of all N points, the test rate less the training rate is (N/n′)(μ − m/n).
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from sympy import And, Derivative, Eq, Ge, Implies, Piecewise, Rational, Symbol, exp, log, sqrt

from microchoice_theory.extensions.hypergeometric import TEST_GAP, K, required
from microchoice_theory.formula import Formula
from microchoice_theory.notation import L, n, n_test
from microchoice_theory.paper.s4_pubs import G_WOR, mean
from microchoice_theory.precision import Number, Real, at_least, real
from microchoice_theory.terms import P

N = n + n_test
SCALING = Eq(TEST_GAP.expression, N / n_test * (K / N - mean), evaluate=False)

_SERFLING_FACTOR = (1 - (n - 1) / N).together()
shortfall = Symbol("s", nonnegative=True)
SERFLING_FOR_THE_MEAN = P(K / N - mean >= shortfall) <= exp(-2 * n * shortfall**2 / _SERFLING_FACTOR)

G_SERFLING = Formula(
    name="G_Serfling",
    place="extends §4",
    expression=N / n_test * sqrt(_SERFLING_FACTOR * L / (2 * n)),
    assumptions=G_WOR.assumptions,
)
_CHOSEN = G_SERFLING.expression * n_test / N
SERFLING_DERIVATION = And(
    Implies(G_SERFLING.expression < TEST_GAP.expression, K / N - mean > _CHOSEN),
    Eq(SERFLING_FOR_THE_MEAN.gts.subs(shortfall, _CHOSEN), exp(-L), evaluate=False),
)
SERFLING_LEVEL = P(G_SERFLING.expression < TEST_GAP.expression) <= exp(-L)

# Bardenet and Maillard write f_k = k/N and g_k = N/k − 1. Here 1/g_{n−1} is multiplied out, to be 0 at n = 1.
_f, _rest = n / N, n_test / N
RHO = Piecewise((_SERFLING_FACTOR, n <= n_test), (_rest * (1 + 1 / n), True))
KAPPA = Rational(4, 3) + Piecewise(
    (sqrt(_f * (n - 1) / (n_test + 1)), n <= n_test), (sqrt((n_test - 1) / (n + 1) * _rest), True)
)
_HALVED = L + log(2)
"""Their corollary fails with probability 2δ."""

SPREAD = Formula("a", "extends §4", sqrt(2 * RHO * _HALVED / n), G_WOR.assumptions)
OFFSET = Formula("b", "extends §4", KAPPA * _HALVED / n, G_WOR.assumptions)

a, b = Symbol("a", positive=True), Symbol("b", positive=True)
mu, rate = Symbol("mu", nonnegative=True), Symbol("rate", nonnegative=True)
PLAUSIBLE = mu - rate <= a * sqrt(mu * (1 - mu)) + b
"""Bardenet and Maillard's inequality, for points that are 0 or 1."""
BERNSTEIN_SERFLING = P(
    ~PLAUSIBLE.subs({mu: K / N, rate: mean, a: SPREAD.expression, b: OFFSET.expression})
) <= exp(-L)

_s = rate + b
EXCESS = Formula(
    name="the largest plausible μ, less the training error rate",
    place="extends §4",
    expression=b + a * (a * (1 - 2 * _s) + sqrt(a**2 + 4 * _s * (1 - _s))) / (2 * (1 + a**2)),
    assumptions=("rate + b < 1. Otherwise μ = 1 is plausible.",),
)
_ROOT = rate + EXCESS.expression
LARGEST_PLAUSIBLE = Implies(
    And(_s < 1, mu <= 1), And(Implies(PLAUSIBLE, mu <= _ROOT), Implies(And(_s <= mu, mu <= _ROOT), PLAUSIBLE))
)

_more = {symbol: symbol + Symbol(f"d_{symbol}", nonnegative=True) for symbol in (a, b, rate)}
STAYS_PLAUSIBLE = Implies(PLAUSIBLE, PLAUSIBLE.xreplace(_more))
"""So the largest plausible μ rises with the training error rate, and with a and b, which rise with L."""

_RATE_AT = mu - PLAUSIBLE.gts
_RISK_AT = _RATE_AT + N / n_test * (mu - _RATE_AT)
RISK_RISES = Implies(_RISK_AT < 1, Ge(Derivative(_RISK_AT, mu), 0, evaluate=False))
"""As a function of the largest plausible μ, the risk bound can fall only where it is at least 1."""


@dataclass(frozen=True)
class BardenetMaillardTwin:
    """The largest μ ≤ 1 that is `PLAUSIBLE`, scaled into a gap."""

    sampling: Literal["without-replacement"] = "without-replacement"

    def gap(self, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None) -> Real:
        """The gap at 50 digits, from the root of the quadratic."""
        n_test = required(n_test)
        spread, offset = _coefficients(n, n_test, log_inv_delta)
        room = real(Fraction(n - errors, n))
        excess = EXCESS(a=spread, b=offset, rate=Fraction(errors, n)) if offset < room else room
        return excess * (n + n_test) / n_test

    def admits(
        self, gap: Fraction, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None
    ) -> bool:
        """Whether the inequality itself, unsolved, leaves no μ beyond this gap."""
        n_test = required(n_test)
        excess = gap * Fraction(n_test, n + n_test)
        most = Fraction(errors, n) + excess
        if most >= 1 or excess <= 0:
            return most >= 1
        spread, offset = _coefficients(n, n_test, log_inv_delta)
        return at_least(excess, spread * real(most * (1 - most)) ** 0.5 + offset)


def _coefficients(n: int, n_test: int, level: Number) -> tuple[Real, Real]:
    return SPREAD(n=n, n_test=n_test, log_inv_delta=level), OFFSET(n=n, n_test=n_test, log_inv_delta=level)
