"""An outside PUB of a kind that has no least member: one for a loss, or for any stopping time.

No exact tail can confirm its values, so they are held to one built-in PUB of the same kind, fixed beforehand. A value
at or above that one's is valid. A lower one may be valid too, but then the certificate rests on the user's word.
"""

from fractions import Fraction
from typing import Any

from microchoice.doubts import PUB_HAS_ITS_LEVEL, Assumptions, Doubt
from microchoice.pubs.base import AnytimePub, IidPub, LossPub
from microchoice.pubs.betting import AnytimeBetting, Betting
from microchoice.pubs.confirmed import confirmed
from microchoice.pubs.losses import Losses
from microchoice.pubs.rate_bound import mean_bound


def referenced(pub: IidPub, assumptions: Assumptions, *, anytime: bool) -> IidPub:
    """The same PUB, but a value below that of the reference is a doubt, which the ``assumptions`` must settle."""
    kind = _ForLosses if isinstance(pub, LossPub) else _ForErrors
    return kind(pub, assumptions, anytime)


def reference(*, anytime: bool) -> LossPub:
    return AnytimeBetting() if anytime else Betting()


class _ForErrors(IidPub):
    def __init__(self, pub: Any, assumptions: Assumptions, anytime: bool) -> None:
        self.pub, self.name, self._assumptions, self._anytime = pub, pub.name, assumptions, anytime

    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        """For errors at one n there is an exact tail. What holds at every n must pass that too."""
        gap = confirmed(self.pub, IidPub).gap(errors=errors, n=n, log_inv_delta=log_inv_delta)
        if self._anytime:
            self._hold(Fraction(errors, n) + gap, Losses({0: n - errors, 1: errors}), log_inv_delta)
        return gap

    def _hold(self, bound: Fraction | float, losses: Losses, L: float) -> None:
        built_in = reference(anytime=self._anytime)
        if bound >= (least := built_in.bound(losses=losses, log_inv_delta=L)):
            return
        kind = AnytimePub if self._anytime else LossPub
        doubt = Doubt(
            PUB_HAS_ITS_LEVEL,
            f"The PUB {self.name!r} gives {float(bound):.6g} here, and {built_in.name!r} gives {least:.6g}. No "
            f"{kind.__name__} is the least, so only a value at or above that one's can be confirmed.",
            "Prove its level before you rely on it. Another PUB on the same rows would be a second try.",
            "the PUB, which is not built in, has its level",
        )
        self._assumptions.settle([doubt])


class _ForLosses(_ForErrors, LossPub):
    def bound(self, *, losses: Losses, log_inv_delta: float) -> float:
        self._hold(bound := mean_bound(self.pub, losses, log_inv_delta), losses, log_inv_delta)
        return bound
