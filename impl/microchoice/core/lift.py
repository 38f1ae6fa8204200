"""From a fixed-classifier PUB to a bound on the true risk: directly (§4), or through a ghost sample (§5)."""

from dataclasses import dataclass
from fractions import Fraction

from microchoice.numerics.rounding import fraction_up
from microchoice.pubs.base import IidPub, Pub, WithoutReplacementPub
from microchoice.pubs.rate_bound import rate_bound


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
        return rate_bound(self.pub, errors, log_inv_delta, n=self.n)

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
        return rate_bound(self.pub, errors, log_inv_delta, n=self.n, n_test=self.n_test)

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


def _clipped(bound: Fraction | float) -> float:
    return 1.0 if bound >= 1 else fraction_up(Fraction(bound))
