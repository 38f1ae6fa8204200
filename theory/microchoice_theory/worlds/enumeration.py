"""§7.1: the exact law of a run's output, in worlds small enough to list.

A point is stored as y·x, so it is a mistake of a when a·point ≤ 0, and an update adds it to a.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import count, product
from math import comb, factorial, perm, prod
from typing import Protocol, TypeAlias

from microchoice_theory.paper.s4_lemmas import iid_samples
from microchoice_theory.paper.s6_precedence import GEOMETRIC_TAIL
from microchoice_theory.worlds.coupling import coupled_uniform
from microchoice_theory.worlds.perceptron import Vector

Counts: TypeAlias = tuple[int, ...]
Points: TypeAlias = tuple[Vector, ...]
RankLaw: TypeAlias = Callable[[Vector, int, Fraction, int], Fraction]
"""Given a, m, l̄ and r: the chance that a given training mistake is chosen and that R = r."""
Tail: TypeAlias = Callable[[int, Fraction, int], Fraction]
"""Given m, l̄ and r: P(R > r)."""
_Weighted: TypeAlias = list[tuple[Points, Fraction]]

_ZERO, _ONE = Fraction(0), Fraction(1)


@dataclass(frozen=True)
class Output:
    """The iterate at which a run stops: the counts m_0, …, m_j, the ranks before it, and its error elsewhere."""

    errors: Counts
    ranks: Counts
    risk: Fraction
    """On the test set if z is given, and else under the distribution."""


class Accounting(Protocol):
    """The procedure under test, at the last of the counts m_0, …, m_j, after the ranks R_0, …, R_{j−1}.

    Once its bound is 1 even for no errors, it must be 1 for any count, larger rank and later step. That
    makes the sum over ranks finite.
    """

    def risk_bound(self, errors: Counts, ranks: Counts) -> Fraction:
        """The bound on the true risk."""

    def alternatives_bound(self, errors: Counts, ranks: Counts) -> Fraction:
        """l̄."""


def mistakes(a: Vector, points: Sequence[Vector]) -> list[Vector]:
    """The misclassified points, with their repeats. A tie is a mistake."""
    return [point for point in points if sum(u * v for u, v in zip(a, point, strict=True)) <= 0]


def true_risk(masses: Mapping[Vector, Fraction], a: Vector) -> Fraction:
    """The mass of the points that a gets wrong."""
    return sum((masses[point] for point in mistakes(a, list(masses))), _ZERO)


@cache
def geometric_tail(errors: int, bound: Fraction, rank: int) -> Fraction:
    """P(R > rank) under l̄ = ``bound``."""
    return GEOMETRIC_TAIL.exactly(errors=errors, alternatives=bound, rank=rank)


@cache
def wins(errors: int, alternatives: int) -> dict[int, Fraction]:
    """The chance that a given training mistake wins at each true rank, by counting orders.

    Such an order lists some test points, then that mistake, and then the rest.
    """
    tests = alternatives - errors
    return {
        ahead + 1: Fraction(perm(tests, ahead) * factorial(alternatives - ahead - 1), factorial(alternatives))
        for ahead in range(tests + 1)
    }


def independent_draws(
    a: Vector, errors: int, bound: Fraction, rank: int, tail: Tail = geometric_tail
) -> Fraction:
    """§6.4: the point is uniform, and R is drawn apart from it."""
    return (tail(errors, bound, rank - 1) - tail(errors, bound, rank)) / errors


@cache
def coupled_mass(
    errors: int, alternatives: int, bound: Fraction, rank: int, tail: Tail = geometric_tail
) -> Fraction:
    """§6.2 and §6.3: an order of precedence picks the point and its true rank, and R is coupled to that."""
    low, high = (tail(errors, bound, k) for k in (rank, rank - 1))
    total = _ZERO
    for true_rank, chance in wins(errors, alternatives).items():
        start, end = (
            coupled_uniform(errors=errors, alternatives=alternatives, rank=true_rank, spare=Fraction(spare))
            for spare in (0, 1)
        )
        total += chance * max(_ZERO, min(high, end) - max(low, start)) / (end - start)
    return total


def _by_errors(samples: _Weighted, a: Vector) -> dict[int, tuple[Fraction, dict[Vector, _Weighted]]]:
    """For each m: the weight of the samples on which a errs m times, and those with each mistake, by its repeats."""
    totals: dict[int, Fraction] = defaultdict(Fraction)
    moves: dict[int, dict[Vector, _Weighted]] = defaultdict(lambda: defaultdict(list))
    for train, weight in samples:
        wrong = mistakes(a, train)
        totals[len(wrong)] += weight
        for point, repeats in Counter(wrong).items():
            moves[len(wrong)][point].append((train, weight * repeats))
    return {errors: (total, moves[errors]) for errors, total in totals.items()}


def _outputs(
    samples: _Weighted,
    accounting: Accounting,
    max_steps: int,
    risk: Callable[[Vector, int], Fraction],
    margin: Fraction,
    law: RankLaw,
) -> dict[Output, Fraction]:
    """The law of the output under the least favourable stopping rule. ``risk`` takes a and its m.

    A run stops as soon as a bound is below the risk plus ``margin``, capped at 1. It also stops at the cap on
    the steps, at m = 0, and when the rank that it has drawn would leave no bound below 1.
    """
    found: dict[Output, Fraction] = defaultdict(Fraction)

    def onward(weighted: _Weighted, a: Vector, earlier: Counts, reached: dict[Counts, Fraction]) -> None:
        """Samples with equal counts share their ranks, so the two parts of a chance are carried apart."""
        for wrong, (total, moves) in _by_errors(weighted, a).items():
            errors, rate = (*earlier, wrong), risk(a, wrong)
            further: dict[Counts, Fraction] = {}
            for ranks, chance in reached.items():
                holds, stays = accounting.risk_bound(errors, ranks) >= min(_ONE, rate + margin), _ONE
                for rank in count(1) if holds and wrong and len(ranks) < max_steps else ():
                    if accounting.risk_bound((*errors, 0), (*ranks, rank)) == 1:
                        break
                    each = law(a, wrong, accounting.alternatives_bound(errors, ranks), rank)
                    further[(*ranks, rank)] = chance * each
                    stays -= each * wrong
                found[Output(errors, ranks, rate)] += total * chance * stays
            for point, movers in moves.items() if further else ():
                onward(movers, tuple(u + v for u, v in zip(a, point, strict=True)), errors, further)

    onward(samples, (0,) * len(samples[0][0][0]), (), {(): _ONE})
    return {output: chance for output, chance in found.items() if chance}


def _splits(z: Points, n: int) -> dict[Points, int]:
    """Every training set, with the number of splits that give it. Equal points make several alike."""
    kinds = Counter(z)
    return {
        tuple(Counter(dict(zip(kinds, taken, strict=True))).elements()): prod(
            map(comb, kinds.values(), taken)
        )
        for taken in product(*(range(size + 1) for size in kinds.values()))
        if sum(taken) == n
    }


def outputs_given_z(
    z: Points,
    accounting: Accounting,
    *,
    n: int,
    max_steps: int,
    by_precedence: bool = True,
    tail: Tail = geometric_tail,
) -> dict[Output, Fraction]:
    """The law of the output over all splits of z, all orders of precedence and all ranks."""
    n_test = len(z) - n

    @cache
    def alternatives(a: Vector) -> int:
        return len(mistakes(a, z))

    def test_rate(a: Vector, errors: int) -> Fraction:
        return Fraction(alternatives(a) - errors, n_test)

    def coupled(a: Vector, errors: int, bound: Fraction, rank: int) -> Fraction:
        return coupled_mass(errors, alternatives(a), bound, rank, tail)

    law = coupled if by_precedence else partial(independent_draws, tail=tail)
    splits = [(train, Fraction(repeats, comb(len(z), n))) for train, repeats in _splits(z, n).items()]
    return _outputs(splits, accounting, max_steps, test_rate, Fraction(1, n_test), law)


def outputs_iid(
    masses: Mapping[Vector, Fraction],
    accounting: Accounting,
    *,
    n: int,
    max_steps: int,
    tail: Tail = geometric_tail,
) -> dict[Output, Fraction]:
    """The law of the output over all samples from a distribution on a few points, and all draws."""
    risk, law = cache(partial(true_risk, masses)), partial(independent_draws, tail=tail)
    return _outputs(list(iid_samples(masses, n)), accounting, max_steps, lambda a, _: risk(a), _ZERO, law)
