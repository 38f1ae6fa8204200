"""The rivals' bounds, from counts: Gat (2001), compression, Campi and Garatti, VC and margins.

See docs/reference/rivals.md.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from flint import arb
from scipy.special import betainc

from microchoice.core.ledger import Ledger
from microchoice.core.lift import DirectSampling, GhostSampling
from microchoice.core.paths import ChoiceStep
from microchoice.core.ranks import real_alternatives
from microchoice.core.step_weights import telescoping
from microchoice.numerics.rounding import ball, ball_up, fraction_up, precise
from microchoice.numerics.search import GRID_ONE, grid_index, grid_rate, least_true
from microchoice.numerics.tails import Binomial, log_tail
from microchoice.pubs.base import WithoutReplacementPub
from microchoice.pubs.inverted import BinomialTail


def uniform_trace(
    errors: Sequence[int], *, n: int, n_test: int, delta: float, pub: WithoutReplacementPub
) -> list[ChoiceStep]:
    """The bound of Gat (2001), as §6.3 describes it: §6.4 with q = 1/l̄, and so with no ranks to draw."""
    sampling = GhostSampling(pub, n, n_test)
    ledger, trace = Ledger.open(sampling.level(delta)), []
    for j, m in enumerate(errors):
        L = ledger.log_inv_delta(telescoping(j))
        ghost_rate = sampling.rate_bound(m, L)
        l_bar, bound = real_alternatives(m, ghost_rate, n_test), sampling.lift(ghost_rate)
        trace.append(ChoiceStep(m, L, bound))
        if m == 0 or math.isinf(l_bar) or (bound == 1 and sampling.risk_bound(0, L) == 1):
            break
        ledger = ledger.charge(1 / Fraction(l_bar))
    return trace + [ChoiceStep(m, None, 1.0) for m in errors[len(trace) :]]


@precise
def floyd_warmuth_bound(*, n: int, steps: int, used: int, other_errors: int, level: Fraction) -> float:
    """Bin⁻¹(n − k, e, level/C(n + j − 1, j)), for a sum of j = ``steps`` rows, k = ``used`` of them distinct."""
    if used == n:
        return 1.0
    log_multisets = arb(n + steps).lgamma() - arb(steps + 1).lgamma() - arb(n).lgamma()
    L = Ledger(Ledger.open(level).spent + log_multisets).log_inv_delta(Fraction(1))
    return DirectSampling(BinomialTail(), n - used).risk_bound(other_errors, L)


@precise
def campi_garatti_bound(*, n: int, k: int, level: Fraction) -> float:
    """The root of Ψ(ε) = (level/n)·Σ_{i=k}^{n−1} [C(i, k)/C(n, k)]·(1 − ε)^−(n−i) = 1, rounded up.

    The sum is a negative binomial's, so Ψ(ε) = level·P(X > k)/(nε·P(X = k)) for X ~ Bin(n, ε). It rises with ε.
    """
    if k == n:
        return 1.0
    log_share = ball(level / n).log()

    def past_root(index: int) -> bool:
        law = Binomial(n, grid_rate(index))
        log_above = log_tail(law.mirrored(), n - k - 1)
        return bool(log_share + log_above - ball(law.p).log() - law.log_mass(k) >= 0)

    low = max(1, grid_index(k / n))
    guess = _root_guess(n, k, float(log_share), low)
    return fraction_up(grid_rate(least_true(past_root, low=low, high=GRID_ONE, guess=guess)))


def _root_guess(n: int, k: int, log_share: float, low: int) -> int:
    """The same search in floats."""
    constant = log_share - math.lgamma(n + 1) + math.lgamma(k + 1) + math.lgamma(n - k + 1)

    def past_root(index: int) -> bool:
        p = float(grid_rate(index))
        above = float(betainc(k + 1, n - k, p))
        return above > 0 and constant + math.log(above) >= (k + 1) * math.log(p) + (n - k) * math.log1p(-p)

    return least_true(past_root, low=low, high=GRID_ONE, guess=grid_index((k + 1) / n))


@precise
def vapnik_bound(*, errors: int, n: int, dimension: int, delta: float) -> float:
    """r + 2E(1 + √(1 + r/E)), with r = m/n and E = ln(4τ(2n)/δ)/n, for a class of this VC dimension."""
    r = arb(errors) / n
    E = (_log_growth(2 * n, dimension) + (4 / arb(delta)).log()) / n
    return min(1.0, ball_up(r + 2 * E * (1 + (1 + r / E).sqrt())))


def _log_growth(points: int, dimension: int) -> arb:
    """Sauer's bound on the growth function: τ(N) ≤ Σ_{i ≤ h} C(N, i) = 2^N·P(Bin(N, ½) ≤ h)."""
    log_share = log_tail(Binomial(points, Fraction(1, 2)), dimension) if dimension < points else arb(0)
    return points * arb(2).log() + log_share


@precise
def margin_bound(*, n: int, margin: float, delta: float) -> float:
    """(2/n)(k·log₂(8en/k)·log₂(32n) + log₂(8n/δ)), with k = ⌊577/γ²⌋.

    All ``n`` rows must be classified correctly with margin γ ≤ 1, and every possible row lie in the unit ball.
    """
    k = 577 // Fraction(margin) ** 2 if margin > 0 else n
    if k >= n:
        return 1.0
    capacity = k * _log2(8 * arb.const_e() * n / k) * _log2(arb(32 * n))
    return min(1.0, ball_up(2 * (capacity + _log2(8 * n / arb(delta))) / n))


def _log2(value: arb) -> arb:
    return value.log() / arb(2).log()
