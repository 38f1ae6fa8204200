"""How many rows a bound needs, before any is labelled. This is advice: no certificate rests on it."""

import math
import numbers
from dataclasses import dataclass
from typing import Any

from microchoice.doubts import delta_doubts
from microchoice.errors import InputError, require_delta
from microchoice.limits import MAX_SAMPLE
from microchoice.numerics.search import least_true
from microchoice.options import DELTA, require_fraction
from microchoice.render.text import confidence, count_of, percent

POWER = 0.8
_WIDEST_WINDOW = 10_000


@dataclass(frozen=True)
class Plan:
    """With ``rows`` counted rows, or any more, the bound is within ``max_risk`` with a chance of at least ``power``.

    That is for a fixed classifier whose true error rate is ``expected``. Just so many rows pass with up to ``errors``
    errors. With none at all, ``rows_with_no_errors`` are enough.
    """

    rows: int
    errors: int
    rows_with_no_errors: int
    max_risk: float
    expected: float
    power: float
    delta: float

    def summary(self) -> str:
        lines = [
            f"To show an error rate of at most {percent(self.max_risk)} with {confidence(self.delta)} confidence takes "
            f"{count_of(self.rows_with_no_errors, 'row')}, if the model errs on none."
        ]
        if self.expected:
            lines.append(
                f"If its true error rate is {percent(self.expected)}, count {self.rows:,} rows or more. The chance of "
                f"passing is then at least {100 * self.power:.12g}%; just so many pass with up to "
                f"{self.errors:,} errors."
            )
        return "\n".join(lines)


def plan(
    max_risk: float, *, expected: float = 0.0, power: float = POWER, delta: float = DELTA.default
) -> Plan:
    """How many rows it takes to bound a fixed classifier's error rate by ``max_risk``.

    Parameters
    ----------
    expected : float
        The true error rate that you expect. By default the classifier makes no error.
    power : float
        The chance of passing that you want. It is a saw-tooth in the number of rows, and the plan gives the least
        number from which it stays this high.
    delta : float
        That of the bound. For one of several guarantees, give its share.

    Examples
    --------
    >>> plan(0.02).rows, plan(0.02, expected=0.01).rows
    (149, 1091)
    """
    max_risk, power = require_fraction("max_risk", max_risk), require_fraction("power", power)
    for doubt in delta_doubts(delta := require_delta(delta)):
        raise InputError(f"{doubt.cause} {doubt.cure}")
    if not (isinstance(expected, numbers.Real) and 0 <= expected < max_risk):
        raise InputError(
            f"the expected rate must be from 0 to below the target, {max_risk}, not {expected}; no number of rows "
            "shows that a model is better than it is"
        )
    errors = _errors_to_allow(max_risk, expected, power, delta) if expected else 0
    rows = least = rows_with_no_errors(max_risk, -math.log(delta))
    if errors:
        rows = int(_rows_that_allow(errors, max_risk, delta))
    if rows > MAX_SAMPLE:
        raise InputError(f"that would take more than the limit of {MAX_SAMPLE:,} rows")
    return Plan(rows, errors, least, max_risk, float(expected), power, delta)


def rows_with_no_errors(max_risk: float, log_inv_delta: float) -> int:
    """The least n with (1 − R)^n below δ. At equality, the bound's rounding would put it above R."""
    return math.floor(min(log_inv_delta / -math.log1p(-max_risk) * (1 + 1e-10), 1e300)) + 1


def _rows_that_allow(errors: Any, max_risk: float, delta: float) -> Any:
    """The least n with P(Bin(n, R) ≤ errors) ≤ δ, which is a quantile of the wait for one more error."""
    from scipy.stats import nbinom

    return errors + 1 + nbinom.isf(delta, errors + 1, max_risk)


def _errors_to_allow(max_risk: float, expected: float, power: float, delta: float) -> int:
    """The chance of passing is lowest just before one more error is allowed. Find the last such dip below ``power``.

    The dips rise but for the rounding of n, which can undo the rise of about 1/(1 − expected/R) of them.
    """
    import numpy as np
    from scipy.stats import binom

    def too_low(errors: Any) -> Any:
        return binom.cdf(errors, _rows_that_allow(errors + 1, max_risk, delta) - 1, expected) < power

    most = math.ceil(MAX_SAMPLE * max_risk)
    errors = least_true(lambda k: not too_low(k), low=0, high=most, guess=0)
    window = min(64 + math.ceil(8 / (1 - expected / max_risk)), _WIDEST_WINDOW)
    while errors < most and len(dips := np.flatnonzero(too_low(errors + np.arange(window)))):
        errors += int(dips[-1]) + 1
    return errors
