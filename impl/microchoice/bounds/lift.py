"""From a fixed-classifier PUB to a bound on the true risk: directly (§4), or through a ghost sample (§5)."""

import math
import numbers
from dataclasses import dataclass
from fractions import Fraction
from typing import cast

from microchoice.errors import InputError
from microchoice.numerics.rounding import fraction_up
from microchoice.pubs.base import IidPub, Pub, WithoutReplacementPub


@dataclass(frozen=True)
class DirectSampling:
    """Lemmas 1 and 2: an IID PUB on ``n`` rows bounds the true risk as it stands."""

    pub: IidPub
    n: int

    def level(self, delta: float | Fraction) -> Fraction:
        """What the classifiers share, for a final failure probability ``delta``."""
        return Fraction(delta)

    def rate_bound(self, errors: int, log_inv_delta: float) -> Fraction | float:
        """m/n + G_c, exactly, or infinity."""
        return _rate_bound(self.pub, errors, log_inv_delta, n=self.n)

    def risk_bound(self, errors: int, log_inv_delta: float) -> float:
        """The bound on the true risk, rounded up and clipped."""
        return _clipped(self.rate_bound(errors, log_inv_delta))


@dataclass(frozen=True)
class GhostSampling:
    """Lemma 3 and Corollary 1: a bound on ``n_test`` unseen rows, lifted for 1/n′ and a factor 2 in δ."""

    pub: WithoutReplacementPub
    n: int
    n_test: int

    def level(self, delta: float | Fraction) -> Fraction:
        """What the classifiers share, for a final failure probability ``delta``."""
        return Fraction(delta) / 2

    def rate_bound(self, errors: int, log_inv_delta: float) -> Fraction | float:
        """m/n + G_c, exactly, or infinity: a bound on the error rate of the ghost sample."""
        return _rate_bound(self.pub, errors, log_inv_delta, n=self.n, n_test=self.n_test)

    def lift(self, rate_bound: Fraction | float) -> float:
        """The bound on the true risk, rounded up and clipped, from one on the ghost sample's error rate."""
        return _clipped(rate_bound + Fraction(1, self.n_test))

    def risk_bound(self, errors: int, log_inv_delta: float) -> float:
        """The bound on the true risk, rounded up and clipped."""
        return self.lift(self.rate_bound(errors, log_inv_delta))


Sampling = DirectSampling | GhostSampling


def direct_sampling(pub: Pub, n: int) -> DirectSampling:
    if not isinstance(pub, IidPub):
        raise TypeError(f"a bound with no ghost sample cannot take the PUB {pub.name!r}")
    return DirectSampling(pub, n)


def ghost_sampling(pub: Pub, n: int, n_test: int | None) -> GhostSampling:
    if n_test is None or not isinstance(pub, WithoutReplacementPub):
        raise TypeError(f"a bound with a ghost sample cannot take the PUB {pub.name!r} with n_test={n_test}")
    return GhostSampling(pub, n, n_test)


def _rate_bound(pub: Pub, errors: int, log_inv_delta: float, **sizes: int) -> Fraction | float:
    """Ask a PUB, which may be anyone's code. No rate is negative, so a negative bound becomes 0."""
    if log_inv_delta == math.inf:
        return math.inf
    arguments = {"errors": errors, **sizes, "log_inv_delta": log_inv_delta}
    try:
        gap: object = pub.gap(errors=errors, log_inv_delta=log_inv_delta, **sizes)
    except Exception as error:
        raise InputError(f"the PUB {pub.name!r} raised {error!r} at {arguments}") from error
    if not isinstance(gap, numbers.Real) or not float(gap) > -math.inf:
        raise InputError(f"the PUB {pub.name!r} returned {gap!r}, which is not a gap, at {arguments}")
    if gap == math.inf:
        return math.inf
    nearest = float(gap)
    if isinstance(gap, Fraction):
        exact = gap
    else:  # A type wider than float may have been rounded down.
        exact = Fraction(math.nextafter(nearest, math.inf) if nearest < cast(float, gap) else nearest)
    return max(Fraction(errors, sizes["n"]) + exact, Fraction(0))


def _clipped(bound: Fraction | float) -> float:
    return 1.0 if bound >= 1 else fraction_up(Fraction(bound))
