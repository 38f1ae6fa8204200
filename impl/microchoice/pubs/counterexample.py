"""What a run says when it stops at a value that is too low."""

from fractions import Fraction

from flint import arb

from microchoice.pubs.inverted import BinomialTail, HypergeometricTail
from microchoice.pubs.rate_bound import PubError, rate_bound

_ROUNDING = 1e-9  # The share of a bound that is put down to floats.


def too_low(
    name: str, bound: Fraction, m: int, L: float, log_tail: arb, world: str, **sizes: int
) -> PubError:
    """``log_tail`` is for at most m errors in ``world``, which the bound excludes. Call it inside `precise`."""
    least = rate_bound(HypergeometricTail() if "n_test" in sizes else BinomialTail(), m, L, **sizes)
    asked = ", ".join(f"{argument}={value!r}" for argument, value in {"errors": m, **sizes}.items())
    found, delta = _told_apart(log_tail.exp(), arb(-L).exp())
    short = float(least - bound)
    cause = f" It is short by only {short:.2g}, so round the gap up." if short < _ROUNDING * least else ""
    return PubError(
        f"the PUB {name!r} is too low, so the run has stopped. At {asked}, log_inv_delta={L!r} it bounds "
        f"the rate by {float(bound)!r}, and the least valid bound is {float(least)!r}.{cause} With {world}, "
        f"so few errors have probability {found}, but delta = {delta}. This try has spent its delta: another "
        "PUB or seed on the same rows is a second try"
    )


def _told_apart(*values: arb) -> list[str]:
    """The values, to as many digits as it takes to see that they differ."""
    texts = ([value.mid().str(digits, radius=False) for value in values] for digits in range(4, 45))
    return next((shown for shown in texts if len(set(shown)) > 1), [str(value) for value in values])
