"""An extension to §4: the largest p with n·kl(m/n ‖ p) ≤ L, which inverts Chernoff's bound on a binomial tail."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from sympy import And, Derivative, Eq, Function, Symbol, exp, log

from microchoice_theory.notation import L, m, n
from microchoice_theory.precision import DIGITS, MP, Number, Real, at_least, real
from microchoice_theory.terms import P

r, p = Symbol("r", positive=True), Symbol("p", positive=True)
"""The training error rate and the true one."""

DIVERGENCE = r * log(r / p) + (1 - r) * log((1 - r) / (1 - p))

p_bar = Function("p_kl")
DEFINITION = Eq(n * DIVERGENCE.subs({r: m / n, p: p_bar(m, L)}), L)
LEVEL = P(p_bar(m, L) < p) <= exp(-L)

_odds = (r / p) / ((1 - r) / (1 - p))
SLOPES = And(
    Eq(Derivative(DIVERGENCE, p), (p - r) / (p * (1 - p)), evaluate=False),
    Eq(exp(Derivative(DIVERGENCE, r)), _odds, evaluate=False),
)
"""For r < p < 1 the divergence rises with p and falls with r, so its root in p rises with L and with r."""

_SETTLED = MP.mpf(10) ** -DIGITS


@dataclass(frozen=True)
class KlTwin:
    """The root of `DEFINITION` at or above m/n. It is 1 at m = n."""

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
