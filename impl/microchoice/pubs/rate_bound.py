"""Asking a PUB, which may be anyone's code, and taking its answer at its exact value."""

import math
import numbers
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from microchoice.doubts import DoubtError
from microchoice.errors import InputError
from microchoice.numerics.rounding import fraction_up
from microchoice.pubs.base import LossPub, Pub, exact_answer
from microchoice.pubs.losses import Losses


class PubError(InputError):
    """A PUB gave no gap, or one that is too low."""


def rate_bound(pub: Pub, errors: int, log_inv_delta: float, **sizes: int) -> Fraction | float:
    """m/n + G_c, exactly, or infinity. No rate is negative, so a negative bound becomes 0."""
    gap = _answer(pub, pub.gap, "gap", errors=errors, **sizes, log_inv_delta=log_inv_delta)
    return math.inf if gap is None else max(Fraction(errors, sizes["n"]) + gap, Fraction(0))


def mean_bound(pub: LossPub, losses: Losses, log_inv_delta: float) -> float:
    """The bound on a mean loss, rounded up and clipped."""
    bound = _answer(pub, pub.bound, "bound", losses=losses, log_inv_delta=log_inv_delta)
    return 1.0 if bound is None or bound >= 1 else fraction_up(max(bound, Fraction(0)))


def _answer(pub: Pub, ask: Callable[..., object], what: str, **arguments: Any) -> Fraction | None:
    """None stands for infinity."""
    if arguments["log_inv_delta"] == math.inf:
        return None
    try:
        answer = ask(**arguments)
    except (PubError, DoubtError):
        raise
    except Exception as error:
        raise PubError(f"the PUB {pub.name!r} raised {error!r} at {arguments}") from error
    if not isinstance(answer, numbers.Real) or not float(answer) > -math.inf:
        raise PubError(
            f"the PUB {pub.name!r} returned {answer!r}, which is not a {what}, at {arguments}; "
            "return a float, or math.inf where there is no bound"
        )
    return None if answer == math.inf else exact_answer(answer)
