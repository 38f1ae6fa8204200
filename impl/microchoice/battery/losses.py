"""The checks of a PUB for a loss: its level on laws of two and three points, its monotonicity, and its definition."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

import numpy as np
import sympy
from scipy.stats import multinomial

from microchoice.battery.subject import ROUNDING, Note, Refusal, Subject
from microchoice.pubs.base import LossPub
from microchoice.pubs.losses import Losses
from microchoice.pubs.rate_bound import PubError, mean_bound
from microchoice.pubs.registry import is_built_in
from microchoice_theory.loss_definitions import LOSS_DEFINITIONS
from microchoice_theory.precision import real
from microchoice_theory.user_formulas.values import Unsure, limits
from microchoice_theory.worlds.evaluator import Undefined

Points = tuple[float, ...]

_PAIRS = ((0, 1), (0, 0.5), (0.5, 1), (0, 0.1), (0.9, 1), (0.25, 0.75), (0.1, 1), (0, 0.9))
_TRIPLES = ((0, 0.5, 1), (0, 0.05, 1), (0.4, 0.5, 1))
_SAMPLES = (
    *((points, n, delta) for n in (1, 2, 5, 12, 40) for points in _PAIRS for delta in (0.05, 0.5, 1e-4)),
    *((points, n, 0.05) for n in (4, 14) for points in _TRIPLES),
    *((points, 300, 0.05) for points in _PAIRS[:4]),
)
_SHARES = (0.003, 0.02, 0.1, 0.3, 0.6)
"""Of three points, the chances that are tried for the lowest."""
_HAIR = 1e-7


def bound_of(subject: Subject, counts: dict[float, int], L: float) -> float:
    """The PUB's bound, clipped."""
    assert isinstance(subject.pub, LossPub)
    try:
        return mean_bound(subject.pub, Losses(counts), L)
    except PubError as error:
        raise Refusal(str(error)) from error


def loss_level(subject: Subject) -> str:
    """Every sample of a law is listed. The chance of failing is greatest where the mean is just above one's bound."""
    for points, n, delta in _SAMPLES:
        samples = [
            (*head, n - sum(head))
            for head in itertools.product(range(n + 1), repeat=len(points) - 1)
            if sum(head) <= n
        ]
        bounds = np.array(
            [bound_of(subject, dict(zip(points, s, strict=True)), -math.log(delta)) for s in samples]
        )
        if not (laws := list(_laws(points, np.unique(bounds) * (1 + _HAIR) + 1e-12))):
            continue
        chances = multinomial.pmf(np.array(samples), n, np.array(laws)[:, None, :])
        failures = (chances * (bounds < np.dot(laws, points)[:, None])).sum(axis=1)
        if failures.max() > delta * (1 + _HAIR):
            law = laws[int(failures.argmax())]
            described = ", ".join(f"{x:g} with chance {p:.6g}" for x, p in zip(points, law, strict=True))
            raise Refusal(
                f"With n = {n} and a loss of {described},\n"
                f"the bound is below the mean with probability {failures.max():.4g}, but delta = {delta}."
            )
    return (
        f"at most delta for the worst laws on {len(_PAIRS)} pairs of losses\nand on {len(_TRIPLES)} triples"
    )


def _laws(points: Points, means: Sequence[float]) -> Iterator[tuple[float, ...]]:
    """Laws on these points with these means."""
    low, high = points[-2:]
    for mean, lowest in itertools.product(means, _SHARES if len(points) == 3 else [0.0]):
        top = (mean - lowest * points[0] - (1 - lowest) * low) / (high - low)
        if 0 <= top <= 1 - lowest:
            yield (lowest, 1 - lowest - top, top)[-len(points) :]


def _histograms() -> Iterator[dict[float, int]]:
    for points, n in itertools.product((*_PAIRS[1:4], *_TRIPLES), (1, 7, 1000, 10**9)):
        for shares in ((1, 0, 0), (0.9, 0.1, 0), (0.5, 0.49, 0.01), (0.01, 0.3, 0.69)):
            yield {x: math.ceil(n * share) for x, share in zip(points, shares, strict=False)}


def loss_shape(subject: Subject) -> str:
    """The bound does not fall as L grows, is the same when asked again, and agrees with its definition."""
    matches, levels = _definition(subject), (0.1, 1.0, 3.0, 3.001, 20.0, 1e4)
    for counts in _histograms():
        bounds = [bound_of(subject, counts, L) for L in levels]
        for (L, bound), (later, other) in itertools.pairwise(zip(levels, bounds, strict=True)):
            if other < bound * (1 - 2**-50):
                raise Refusal(
                    f"For {Losses(counts)} the bound falls from {bound!r}\nat L = {L} to {other!r} at L = {later}."
                )
        if bound_of(subject, counts, 3.0) != bounds[2]:
            raise Refusal(f"For {Losses(counts)} the same question gets two answers.")
        if matches and not matches(Losses(counts), 3.0, Fraction(bounds[2])):
            raise Refusal(
                f"For {Losses(counts)} at L = 3 it gives {bounds[2]!r},\nwhich is not its definition's value."
            )
    return (
        "on samples of losses it is pure, never falls as log_inv_delta grows"
        + ",\nand is within 1e-9 of its definition" * bool(matches)
    )


def _definition(subject: Subject) -> Callable[[Losses, float, Fraction], bool] | None:
    formula = getattr(subject.pub, "of_losses", getattr(subject.pub, "formula", None))

    def is_least(losses: Losses, L: float, bound: Fraction) -> bool:
        admits = functools.partial(
            LOSS_DEFINITIONS[subject.pub.name].admits_mean, losses=losses, log_inv_delta=L
        )
        return admits(bound) and not admits(bound * (1 - ROUNDING))

    def is_its_value(losses: Losses, L: float, bound: Fraction) -> bool:
        point: dict[str, Fraction | int | float] = {
            "mean": losses.mean,
            "variance": losses.variance,
            "errors": losses.mean * losses.n,
            "n": losses.n,
        }
        try:
            low, high = (
                min(end + real(losses.mean), 1) for end in limits(formula, point | {"log_inv_delta": L})
            )
        except Undefined:
            return bound == 1
        except Unsure:
            return True
        return bool(low <= real(bound * (1 + ROUNDING)) and real(bound * (1 - ROUNDING)) <= max(high, 0))

    return is_least if is_built_in(subject.pub) else is_its_value if isinstance(formula, sympy.Expr) else None


_TABLE = {
    "rare, costly errors": {0: 4480, 0.05: 500, 1: 20},
    "two close models": {0: 60, 0.5: 1910, 1: 30},
    "200 groups": {k / 20: count for k, count in enumerate([24, 54, 57, 38, 18, 6, 2, 1])},
}


def loss_slack(subject: Subject, rivals: Sequence[Subject]) -> str:
    """There is no least PUB for a loss, so it is set beside built-in ones."""
    pubs = [subject, *rivals]
    lines = [
        "its bound on the mean at delta = 0.05:",
        f"{'':<20}" + "".join(f"{each.pub.name[:15]:>16}" for each in pubs),
    ]
    for name, counts in _TABLE.items():
        lines.append(
            f"{name:<20}" + "".join(f"{bound_of(each, counts, math.log(20)):>16.5f}" for each in pubs)
        )
    return Note("\n".join(lines))
