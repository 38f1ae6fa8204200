"""§7.1: the measure μ′, the coupling of R with the true rank, and the invariant of Theorem 1's induction."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from itertools import pairwise
from math import prod
from random import Random

from microchoice_theory.formula import Formula
from microchoice_theory.notation import n, n_test, r
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT, RANK_TAIL
from microchoice_theory.precision import MP, Real, real
from microchoice_theory.worlds.perceptron import Path, Vector, Visit, World

PRINTED_CHOICE_WEIGHT = Formula(
    name="q, as printed in the proof",
    place="§7.1",
    expression=n / (n + n_test) * (n_test / (n + n_test)) ** r,
    assumptions=("This is a misprint: the induction needs the exponent π − 1 of §6.3.",),
)

NEARLY_ONE = 1 - Fraction(1, 2**40)
"""The spare that makes R least, and so presses hardest on the invariant."""


@cache
def _choice_weight(q: Formula, n: int, n_test: int, rank: int) -> Fraction:
    return q.exactly(n=n, n_test=n_test, rank=rank)


@cache
def _rank_tail(errors: int, alternatives: int, rank: int) -> Fraction:
    return RANK_TAIL.exactly(errors=errors, alternatives=alternatives, rank=rank)


def path_weight(world: World, ranks: Sequence[int], *, q: Formula = CHOICE_WEIGHT) -> Fraction:
    """t_k ∏ q, for the path whose k choices have these true ranks."""
    return step_weight(len(ranks)) * prod(_choice_weight(q, world.n, world.n_test, rank) for rank in ranks)


def heaviest_paths(
    world: World, targets: Iterable[Vector], *, q: Formula = CHOICE_WEIGHT
) -> dict[Vector, list[Fraction]]:
    """The largest terms t_k ∏ q of μ at each weight vector, heaviest first, for paths through any points.

    Extending a path lowers its weight, so paths can be listed heaviest first. The list ends once it has
    reached every target. Each must be reachable, or the search may not end.
    """
    found: dict[Vector, list[Fraction]] = {a: [] for a in targets}
    heaviest: list[tuple[Fraction, Path, tuple[int, ...]]] = [(-path_weight(world, (), q=q), (), ())]
    while not all(found.values()):
        negated_weight, path, ranks = heappop(heaviest)
        if (a := world.weights(path)) in found:
            found[a].append(-negated_weight)
        for rank, index in enumerate(world.alternatives(path), start=1):
            longer = (*ranks, rank)
            heappush(heaviest, (-path_weight(world, longer, q=q), (*path, index), longer))
    return found


def mu_prime(
    world: World, targets: Iterable[Vector], *, q: Formula = CHOICE_WEIGHT
) -> dict[Vector, Fraction]:
    """μ′ of each weight vector: the largest t_k ∏ q over all paths to it, of any length."""
    return {a: weights[0] for a, weights in heaviest_paths(world, targets, q=q).items()}


def coupled_uniform(*, errors: int, alternatives: int, rank: int, spare: Fraction) -> Fraction:
    """The U that ties R to the true rank π: the point ``spare`` of the way from P(π > rank) to P(π ≥ rank).

    If ``spare`` is uniform on (0, 1), so is U. The least r with P(R > r) ≤ U then has the law that §6.4
    draws from, and is at least π whenever l̄ ≥ l. The paper asserts such an R without building it.
    """
    low, high = (_rank_tail(errors, alternatives, k) for k in (rank, rank - 1))
    return low + spare * (high - low)


def coupled_uniforms(visits: Sequence[Visit], spares: Iterable[Fraction]) -> list[Fraction]:
    """One U for each choice of a run."""
    return [
        coupled_uniform(errors=here.errors, alternatives=here.alternatives, rank=there.ranks[-1], spare=spare)
        for (here, there), spare in zip(pairwise(visits), spares, strict=False)
    ]


def draw_uniforms(visits: Sequence[Visit], random: Random, *, coupled: bool = True) -> list[Fraction]:
    """Uniforms for a run, about half from the hardest spare. Unless ``coupled``, they ignore the true ranks."""
    spares = [random.choice([NEARLY_ONE, Fraction(random.randrange(1, 2**20), 2**20)]) for _ in visits]
    return coupled_uniforms(visits, spares) if coupled else spares


def required_level(weight: Fraction, *, delta: float) -> Real:
    """The invariant δ_i ≤ weight·δ_o/2, as the least ln(1/δ_i) that meets it."""
    return -MP.log(real(weight * Fraction(delta) / 2))


def covered_visits(
    world: World, visits: Sequence[Visit], *, delta: float, gap: Callable[[int, Real], Real]
) -> Sequence[Visit]:
    """The visits c_i for which the induction's premise holds: no earlier c_j has broken its own PUB.

    ``gap`` maps (m, L) to the PUB. The premise is taken at the realised path's weight, which is at most μ.
    That makes it weaker than the paper's, so the invariant is claimed at no fewer steps.
    """
    for i, visit in enumerate(visits):
        level = required_level(path_weight(world, visit.ranks), delta=delta)
        if real(world.gap(visit)) > gap(visit.errors, level):
            return visits[: i + 1]
    return visits
