"""The production accounting, run with this PUB, keeps the invariant on which its guarantee rests."""

import math
from collections.abc import Iterable
from fractions import Fraction
from random import Random
from typing import Any

from microchoice.battery.level import worst_case
from microchoice.battery.subject import LARGEST_L, Case, Refusal, Subject
from microchoice.core.paths import RecordedPath, RunSettings
from microchoice.core.step_weights import telescoping
from microchoice.core.untouched import untouched
from microchoice.errors import InputError
from microchoice.pubs.base import IidPub, WithoutReplacementPub
from microchoice.registry import get_kind
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.precision import MP, Real, at_least, real
from microchoice_theory.worlds.coupling import covered_visits, draw_uniforms, path_weight, required_level
from microchoice_theory.worlds.perceptron import World, random_world

_WORLDS, _MAX_POINTS, _MAX_STEPS = 150, 12, 5
_DELTAS = (0.99, 0.5, 0.05)
_UNTOUCHED_ROWS = (24, 17, 12, 8, 5, 3, 1)


class _Guarded(IidPub, WithoutReplacementPub):
    """The subject, as a PUB of either kind. It is not asked beyond the L that the battery covers."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.name = subject, subject.pub.name

    def gap(self, *, errors: int, n: int, log_inv_delta: float, n_test: int | None = None) -> Any:
        if log_inv_delta > LARGEST_L:
            return math.inf
        return self.subject.gap(Case(n, n_test, log_inv_delta, errors))


class _HeldOpen(WithoutReplacementPub):
    """The PUB, but with no gap at no errors.

    In a small world every bound is 1, so the ledger would close at once and leave the invariant nothing to say.
    A count of 0 ends a run, so no level depends on that gap.
    """

    def __init__(self, pub: Any) -> None:
        self.pub, self.name = pub, pub.name

    def gap(self, *, errors: int, n: int, n_test: int, log_inv_delta: float) -> Any:
        return self.pub.gap(errors=errors, n=n, n_test=n_test, log_inv_delta=log_inv_delta) if errors else 0.0


def invariant(subject: Subject) -> str:
    try:
        if subject.has_ghost:
            worlds = [random_world(seed, max_points=_MAX_POINTS) for seed in range(_WORLDS)]
            for index, world in enumerate(sorted(worlds, key=lambda world: len(world.points))):
                _run_coupled(_Guarded(subject), world, Random(index))
            return f"Theorem 1's induction holds for methods paper and exact in {_WORLDS} coupled worlds"
        for delta in _DELTAS:
            _enumerate_untouched(_Guarded(subject), delta)
        return (
            "Theorem 1 takes no IID PUB; instead, each step of method untouched keeps to its share of delta"
        )
    except InputError as error:  # The accounting wraps whatever a PUB raises.
        raise Refusal(str(error.__cause__ or error)) from error


def _run_coupled(pub: Any, world: World, random: Random) -> None:
    """§7.1: δ_i ≤ t_i·∏q·δ/2 at the true ranks, for as long as no earlier iterate has broken its PUB."""
    n, n_test = world.n, world.n_test
    visits, delta = world.run(_MAX_STEPS), random.choice(_DELTAS)
    uniforms = draw_uniforms(visits, random)

    def gap(errors: int, L: Real) -> Real:
        return real(pub.gap(errors=errors, n=n, n_test=n_test, log_inv_delta=float(L)))

    covered = covered_visits(world, visits, delta=delta, gap=gap)
    for method in get_kind("perceptron").methods:
        if not method.has_ghost:
            continue
        path = RecordedPath(n, [visit.errors for visit in visits])
        trace = method.bound(path, _settings(_HeldOpen(pub), delta, n_test, uniforms)).trace
        for j, (visit, step) in enumerate(zip(covered, trace, strict=False)):
            needed = required_level(path_weight(world, visit.ranks), delta=delta)
            if step.log_inv_delta is not None and not at_least(step.log_inv_delta, needed):
                raise Refusal(
                    f"With n = {n}, n_test = {n_test}, delta = {delta} and true ranks {list(visit.ranks)},\n"
                    f"step {j} of method {method.name} has log_inv_delta = {step.log_inv_delta:.6g}, "
                    f"but needs {MP.nstr(needed, 6)}."
                )


def _settings(
    pub: Any, delta: float, n_test: int | None = None, uniforms: Iterable[Fraction] = ()
) -> RunSettings:
    return RunSettings(
        delta=Fraction(delta),
        pub=pub,
        n_test=n_test,
        step_weights=telescoping,
        keep="last",
        uniforms=iter(uniforms),
    )


def _with_errors(m: int) -> RecordedPath:
    return RecordedPath(
        max(_UNTOUCHED_ROWS), [m] * len(_UNTOUCHED_ROWS), [(n, min(m, n)) for n in _UNTOUCHED_ROWS]
    )


def _enumerate_untouched(pub: Any, delta: float) -> None:
    """Whatever its true risk, iterate j's bound fails with probability at most t_j·δ."""
    traces = [
        untouched(_with_errors(m), _settings(pub, delta)).trace for m in range(max(_UNTOUCHED_ROWS) + 1)
    ]
    for j, n in enumerate(_UNTOUCHED_ROWS):
        worst = worst_case([Fraction(traces[m][j].risk_bound) - Fraction(m, n) for m in range(n + 1)], None)
        share = step_weight(j) * Fraction(delta)
        if worst.probability > share:
            raise Refusal(
                f"With {n} untouched rows and a true error rate just above {float(worst.unknown):.6g}, step {j}\n"
                f"fails with probability {float(worst.probability)!r}, but its share of delta is {float(share)!r}."
            )
