"""An extension to §4: the exact PUB for IID sampling, the largest p with P(Bin(n, p) ≤ m) ≥ δ."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from sympy import And, Derivative, Eq, Expr, Sum, binomial

from microchoice_theory.claim import Claim
from microchoice_theory.extensions.hypergeometric import i
from microchoice_theory.extensions.kl import ROOT_NOT_PROVED, ROUNDED, p_bar, root_depth
from microchoice_theory.notation import delta, m, n
from microchoice_theory.paper.s4_pubs import ERRS_AT_P, G_IID, p
from microchoice_theory.precision import MP, Number, Real, real
from microchoice_theory.terms import P, named
from microchoice_theory.worlds.tails import Binomial, log_tail, tail_exceeds


def _mass(trials: Expr, errors: Expr, rate: Expr) -> Expr:
    return binomial(trials, errors) * rate**errors * (1 - rate) ** (trials - errors)


_CODE = ("microchoice.pubs.inverted:BinomialTail",)

ENTRIES = (
    Claim(
        id="binomial_monotone",
        title="The slope that makes the binomial PUB monotone",
        place="extends §4",
        statement=Eq(
            Derivative(named("b_n(i)", _mass(n, i, p)), p),
            n * (named("b_{n-1}(i-1)", _mass(n - 1, i - 1, p)) - named("b_{n-1}(i)", _mass(n - 1, i, p))),
            evaluate=False,
        ),
        assumptions=("0 < p < 1. Summed over i ≤ m, this makes the tail fall with p. It rises with m.",),
        code=_CODE,
        kind="extension",
    ),
    Claim(
        id="pub_binomial",
        title="The binomial PUB has its level",
        place="extends §4",
        statement=And(Eq(Sum(_mass(n, i, p_bar), (i, 0, m)), delta, evaluate=False), P(p_bar < p) <= delta),
        assumptions=(
            *G_IID.assumptions,
            ERRS_AT_P,
            "The risk bound p̄ is the root. At m = n it is 1.",
            ROUNDED,
        ),
        uses=("pub_definition", "binomial_monotone"),
        code=_CODE,
        kind="extension",
        source="Clopper and Pearson (1934)",
        coq=("pub_binomial", "rounding_keeps_level"),
        beyond_coq=ROOT_NOT_PROVED,
    ),
)

_INDISTINGUISHABLE_FROM_1 = 1 - Fraction(1, 10**80)
_LAST_STEP = MP.mpf(10) ** -29  # Newton's error is about √n times the square of its last step.


@dataclass(frozen=True)
class BinomialDefinition:
    """The p at which the tail is δ. It is 1 at m = n, and otherwise 0 at L = 0."""

    sampling: Literal["iid"] = "iid"

    def gap(self, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None) -> Real:
        """The gap, which can be negative. It is the risk bound that has 50 digits, not the difference."""
        rate = Fraction(errors, n)
        return real(largest_rate(errors, n, log_inv_delta) - rate)

    def admits(
        self, gap: Fraction, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None
    ) -> bool:
        """Whether the tail is down to δ at the end of this gap."""
        return _covers(Fraction(errors, n) + gap, errors, n, log_inv_delta)


def _covers(bound: Fraction, errors: int, n: int, level: Number) -> bool:
    if bound >= 1:
        return True
    return bound >= 0 and errors < n and not tail_exceeds(Binomial(n, bound), errors, log_inv_delta=level)


@lru_cache(maxsize=2**12)
def largest_rate(errors: int, n: int, level: Number) -> Fraction:
    """The risk bound. Above δ = 1/2 it comes from the other tail, which is then the smaller."""
    if not _covers(_INDISTINGUISHABLE_FROM_1, errors, n, level):
        return Fraction(1)
    if level == 0:
        return Fraction(0)
    if real(level) < MP.ln2:
        return 1 - _root(n - errors - 1, n, -MP.log(-MP.expm1(-real(level))))
    return _root(errors, n, real(level))


def _root(errors: int, n: int, level: Real) -> Fraction:
    """Newton's method from the kl bound, in the log odds, of which the log tail is a concave function."""
    depth = root_depth(errors, n, level)
    log_odds = MP.log((errors + n * MP.expm1(depth)) / (n - errors))
    step = MP.inf
    while abs(step) > _LAST_STEP:
        law = Binomial(n, _rate(log_odds))
        tail = log_tail(law, errors)
        step = (tail + level) / ((n - errors) * real(law.p) * MP.exp(real(law.log_mass(errors)) - tail))
        log_odds += step
    return _rate(log_odds)


def _rate(log_odds: Real) -> Fraction:
    mantissa, exponent = MP.exp(log_odds).man_exp
    odds = int(mantissa) * Fraction(2) ** int(exponent)
    return odds / (1 + odds)
