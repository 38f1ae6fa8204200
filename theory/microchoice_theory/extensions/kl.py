"""An extension to §4: the largest p with n·kl(m/n ‖ p) ≤ L, which inverts Chernoff's bound on a binomial tail."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from sympy import And, Derivative, Eq, Expr, Symbol, log

from microchoice_theory.claim import Claim
from microchoice_theory.notation import delta, n
from microchoice_theory.paper.s4_pubs import ERRS_AT_P, G_IID, B_bar, p
from microchoice_theory.precision import DIGITS, MP, Number, Real, at_least, real
from microchoice_theory.terms import P, named, symbol

r = Symbol("r", positive=True)
"""A training error rate."""
p_bar = symbol("p_bar", r"\bar{p}", nonnegative=True)
"""A bound on the true error rate. It depends on the training errors, and so is random."""


def _kl(seen: Expr, true: Expr) -> Expr:
    return seen * log(seen / true) + (1 - seen) * log((1 - seen) / (1 - true))


_DIVERGENCE = named(r"\mathrm{kl}(r, p)", _kl(r, p))
ROUNDED = "The level holds of the root, or any greater bound."
ROOT_NOT_PROVED = (
    "Coq's p̄ is the least bound that passes the test. It does not prove that this solves the equation."
)
_CODE = ("microchoice.pubs.concentration:KullbackLeibler",)

ENTRIES = (
    Claim(
        id="kl_monotone",
        title="The two slopes that make the kl PUB monotone",
        place="extends §4",
        statement=And(
            Eq(Derivative(_DIVERGENCE, p), (p - r) / (p * (1 - p)), evaluate=False),
            Eq(Derivative(_DIVERGENCE, r), log(r * (1 - p) / (p * (1 - r))), evaluate=False),
        ),
        assumptions=("0 < r < p < 1, where r = m/n. The root in p moves as these two slopes dictate.",),
        code=_CODE,
        kind="extension",
    ),
    Claim(
        id="pub_kl",
        title="The kl PUB has its level",
        place="extends §4",
        statement=And(
            Eq(n * named(r"\mathrm{kl}(\bar{B}, \bar{p})", _kl(B_bar, p_bar)), log(1 / delta)),
            P(p_bar < p) <= delta,
        ),
        assumptions=(
            *G_IID.assumptions,
            ERRS_AT_P,
            "The risk bound p̄ is the root at or above m/n, with 0·log 0 = 0. At m = n it is 1.",
            ROUNDED,
        ),
        uses=("pub_definition", "kl_monotone"),
        code=_CODE,
        kind="extension",
        source="Hoeffding (1963)",
        coq=("pub_kl", "rounding_keeps_level"),
        beyond_coq=ROOT_NOT_PROVED,
    ),
)

_SETTLED = MP.mpf(10) ** -DIGITS


@dataclass(frozen=True)
class KlDefinition:
    """The root of n·kl = L at or above m/n. It is 1 at m = n."""

    sampling: Literal["iid"] = "iid"

    def gap(self, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None) -> Real:
        """The gap at 50 digits."""
        if errors == n:
            return MP.zero
        return real(Fraction(n - errors, n)) * -MP.expm1(-root_depth(errors, n, real(log_inv_delta)))

    def admits(
        self, gap: Fraction, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None
    ) -> bool:
        """Whether the divergence has reached L/n by the end of this gap."""
        room = Fraction(n - errors, n)
        if gap >= room or gap <= 0:
            return gap >= room or (gap == 0 and log_inv_delta == 0)
        with MP.extraprec(_guard_bits(real(gap))):
            divergence = _divergence(errors, n, MP.log1p(real(gap / (room - gap))))
        return at_least(n * divergence, log_inv_delta)


def root_depth(errors: int, n: int, level: Real) -> Real:
    """The root as u = ln((1 − r)/(1 − p)), for m < n. The divergence is convex in u, so Newton converges."""
    if level == 0:
        return MP.zero
    depth = MP.sqrt(2 * level * errors / (n * (n - errors))) + level / (n - errors)
    with MP.extraprec(_guard_bits(depth / n)):
        while True:
            gap = (n - errors) * -MP.expm1(-depth) / n
            slope = gap / (real(Fraction(errors, n)) + gap)
            step = (_divergence(errors, n, depth) - level / n) / slope
            depth -= step
            if abs(step) <= depth * _SETTLED:
                return depth


def _divergence(errors: int, n: int, depth: Real) -> Real:
    gained = errors * MP.log1p((n - errors) * -MP.expm1(-depth) / errors) if errors else 0
    return ((n - errors) * depth - gained) / n


def _guard_bits(gap: Real) -> int:
    """The two terms of the divergence are of the order of the gap, and their sum of its square."""
    return 40 + max(0, -int(MP.mag(gap)))
