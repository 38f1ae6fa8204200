"""An extension to §4: two PUBs from inequalities for the mean of n points drawn from N = n + n′.

If μ is the error rate of all N points, the test rate less the training rate is (N/n′)(μ − m/n).
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from sympy import And, Equivalent, Expr, Implies, Min, Mul, Rational, Symbol, log, sqrt

from microchoice_theory.claim import Claim, Remark
from microchoice_theory.extensions.hypergeometric import required
from microchoice_theory.formula import Formula
from microchoice_theory.notation import delta, n, n_test
from microchoice_theory.paper.s4_pubs import ERRS_ON_K, G_WOR, TEST_LESS_TRAINING, B_bar, in_terms_of_L, k
from microchoice_theory.paper.s4_serfling import N
from microchoice_theory.precision import Number, Real, at_least, real
from microchoice_theory.terms import P, named

_PLACE = "extends §4"

_G_serfling = named(
    r"G_{\mathrm{Serfling}}(\delta)",
    Mul(N, 1 / n_test, sqrt((n_test + 1) * log(1 / delta) / (2 * n * N), evaluate=False), evaluate=False),
)
G_SERFLING = Formula("G_Serfling", _PLACE, in_terms_of_L(_G_serfling), G_WOR.assumptions)

# Bardenet and Maillard give ρ and κ by cases. The first form is theirs for n ≤ n′, where it is the lesser.
_rho = named(r"\rho", Min(n_test + 1, n_test + n_test / n) / N)
_kappa = named(
    r"\kappa", Rational(4, 3) + sqrt(Min(n * (n - 1) / (n_test + 1), n_test * (n_test - 1) / (n + 1)) / N)
)
_halved = named(r"\Lambda", log(1 / delta) + log(2))
"""Their corollary fails with probability 2δ."""
_spread = named("a", sqrt(2 * _rho * _halved / n, evaluate=False))
_offset = named("b", _kappa * _halved / n)
_whole_rate = named(r"\mu", k / N)

SPREAD = Formula("a", _PLACE, in_terms_of_L(_spread), G_WOR.assumptions)
OFFSET = Formula("b", _PLACE, in_terms_of_L(_offset), G_WOR.assumptions)

a, b = Symbol("a", positive=True), Symbol("b", positive=True)
mu, rate, x = (Symbol(name, nonnegative=True) for name in ("mu", "rate", "x"))


def _beyond(start: Expr) -> Expr:
    """How far μ can exceed ``start``, if it does so by at most a·√(μ(1 − μ))."""
    return a * (a * (1 - 2 * start) + sqrt(a**2 + 4 * start * (1 - start))) / (1 + a**2) / 2


EXCESS = Formula(
    name="the largest plausible μ, less the training error rate",
    place=_PLACE,
    expression=b + _beyond(rate + b),
    assumptions=("rate + b < 1. Otherwise μ = 1 is plausible.",),
)

_SERFLING = ("microchoice.pubs.concentration:Serfling",)
_BARDENET_MAILLARD = ("microchoice.pubs.concentration:BardenetMaillard",)

ENTRIES = (
    Remark(
        id="serfling_derivation",
        title="Serfling's inequality gives the serfling PUB",
        place=_PLACE,
        text="The test rate less the training rate is N/n′ times the shortfall of the training rate from k/N. "
        "So the PUB fails only at a shortfall to which Serfling's inequality gives probability δ.",
        uses=("serfling",),
        code=_SERFLING,
        kind="extension",
    ),
    Claim(
        id="pub_serfling",
        title="The serfling PUB has its level",
        place=_PLACE,
        statement=P(_G_serfling < TEST_LESS_TRAINING) <= delta,
        assumptions=(*G_WOR.assumptions, ERRS_ON_K),
        uses=("pub_definition", "serfling_derivation"),
        code=_SERFLING,
        kind="extension",
        source="Serfling (1974)",
        coq=("pub_serfling",),
    ),
    Remark(
        id="serfling_monotone",
        title="The serfling PUB rises as δ falls, and its risk bound with m",
        place=_PLACE,
        text="Its gap is a multiple of √(log 1/δ), and does not depend on m.",
        uses=("pub_serfling",),
        code=_SERFLING,
        kind="extension",
    ),
    Claim(
        id="bardenet_maillard_root",
        title="The largest error rate that the Bernstein–Serfling inequality allows",
        place=_PLACE,
        statement=Implies(
            And(x <= 1, mu <= 1), Equivalent(mu <= x + a * sqrt(mu * (1 - mu)), mu <= x + _beyond(x))
        ),
        assumptions=("a > 0 and b are the inequality's two coefficients, x is m/n + b, and μ ≥ 0.",),
        code=_BARDENET_MAILLARD,
        kind="extension",
        coq=("bardenet_maillard_root",),
    ),
    Claim(
        id="pub_bardenet_maillard",
        title="The bardenet-maillard PUB has its level",
        place=_PLACE,
        statement=P(B_bar + _offset + _spread * sqrt(_whole_rate * (1 - _whole_rate)) < _whole_rate) <= delta,
        assumptions=(
            *G_WOR.assumptions,
            ERRS_ON_K,
            "The gap is (N/n′)(μ − m/n), at the largest μ ≤ 1 allowed.",
        ),
        uses=("pub_definition", "bardenet_maillard_root"),
        code=_BARDENET_MAILLARD,
        kind="extension",
        source="Bardenet and Maillard (2015), as others restate it",
        coq=("pub_bardenet_maillard",),
    ),
    Remark(
        id="bardenet_maillard_monotone",
        title="The bardenet-maillard PUB rises as δ falls, and its risk bound with m",
        place=_PLACE,
        text="The coefficients a and b rise as δ falls, and a rate μ that is allowed stays so as they or m "
        "grow. As a function of the largest μ allowed, the risk bound can fall only where it is at least 1.",
        uses=("bardenet_maillard_root",),
        code=_BARDENET_MAILLARD,
        kind="extension",
    ),
)


@dataclass(frozen=True)
class BardenetMaillardDefinition:
    """The largest μ ≤ 1 that their inequality allows, scaled into a gap."""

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
