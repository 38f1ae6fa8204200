"""The check of a PUB for any stopping time: the chance that it is ever too low, by a recursion over n and m."""

import math
from collections.abc import Callable

import numpy as np

from microchoice.battery.losses import bound_of
from microchoice.battery.subject import Case, Refusal, Subject
from microchoice.pubs.base import LossPub

_STREAMS = ((0.05, 0.05, 1000), (0.5, 0.05, 300), (0.3, 0.4, 300), (0.9, 0.2, 100))
"""The chance of an error, δ, and the number of looks."""
_OTHER_LOSSES = ((0.0, 0.5), (0.4, 1.0))


def ever_too_low(is_too_low: Callable[[int, int], bool], p: float, looks: int) -> list[float]:
    """For each n, the chance that by then the count m of a coin with the chance p has been one that ``is_too_low``.

    The user who stops at that moment is the worst. Only the lowest counts that remain are asked about, so for a bound
    that is not monotone in m the true chance may be higher still.
    """
    alive, lowest, crossed = np.ones(1), 0, [0.0]
    for n in range(1, looks + 1):
        alive = np.append(alive * (1 - p), 0) + np.append(0, alive * p)
        stopped = lowest
        while lowest <= n and is_too_low(lowest, n):
            lowest += 1
        crossed.append(crossed[-1] + float(alive[stopped:lowest].sum()))
        alive[:lowest] = 0
    return crossed


def any_time(subject: Subject) -> str:
    for p, delta, looks in _STREAMS:
        _require_level(subject, p, delta, looks, None)
    for points in _OTHER_LOSSES if isinstance(subject.pub, LossPub) else ():
        _require_level(subject, 0.3, 0.2, 200, points)
    return f"the chance of ever being too low is at most delta,\nlooking after each of up to {_STREAMS[0][2]:,} rows"


def _require_level(
    subject: Subject, p: float, delta: float, looks: int, points: tuple[float, float] | None
) -> None:
    L, (low, high) = -math.log(delta), points or (0, 1)

    def is_too_low(m: int, n: int) -> bool:
        if points is None:
            return (case := Case(n, None, L, m)).rate + subject.ask(case) < p
        return bound_of(subject, {low: n - m, high: m}, L) < low + p * (high - low) - 1e-12

    crossed = ever_too_low(is_too_low, p, looks)
    if crossed[-1] > delta * (1 + 1e-9):
        first = next(n for n, chance in enumerate(crossed) if chance > delta * (1 + 1e-9))
        law = (
            f"a true error rate of {p}"
            if points is None
            else f"a loss of {high} with chance {p}, and else {low}"
        )
        raise Refusal(
            f"With {law}, looking after each row, it is too low\nat some time with probability {crossed[first]:.4g} "
            f"by n = {first}, and {crossed[-1]:.4g} by n = {looks:,}, but delta = {delta}."
        )
