"""Beyond the paper: method ``untouched``, which bounds c_j on the rows never probed, and restarts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import comb, prod
from typing import TypeAlias

from sympy import Eq, Function, Min, Sum, Symbol, binomial, exp, log, oo

from microchoice_theory.formula import Formula
from microchoice_theory.notation import G, delta_o, j, m, n, t
from microchoice_theory.paper.s4_lemmas import iid_samples
from microchoice_theory.paper.s4_pubs import p
from microchoice_theory.precision import Number, Real, real
from microchoice_theory.terms import P
from microchoice_theory.twins import Twin
from microchoice_theory.worlds.enumeration import Points, mistakes, wins
from microchoice_theory.worlds.perceptron import Vector

u = Symbol("untouched_rows", integer=True, positive=True)
e = Symbol("untouched_errors", integer=True, nonnegative=True)
s = Symbol("restarts", integer=True, positive=True)
misses = Symbol("k", integer=True, nonnegative=True)
"""The probes that are rejected before one is accepted."""
risk, bound = Function("risk", real=True), Function("B", real=True)
"""The true risk of c_j, and its bound."""

LEVEL = Formula(
    name="L_j",
    place="extension",
    expression=-log(t * delta_o / s),
    assumptions=("t is t_j, and the run is one of s.",),
)

RISK_BOUND = Formula(
    name="B_j",
    place="extension",
    expression=Min(1, e / u + G),
    assumptions=("G is an IID PUB for e errors on u rows, at L_j.", "With no untouched row the bound is 1."),
)

REJECTION = Eq(Sum((1 - m / n) ** misses / n, (misses, 0, oo)), 1 / m)
"""The chance that a given mistake is the first one probed."""

_errors = Symbol("E_j", integer=True, nonnegative=True)
FRESH = Eq(Function("P_given_c_u")(Eq(_errors, e)), binomial(u, e) * p**e * (1 - p) ** (u - e))
"""Given c_j, of risk p, and the number of untouched rows, the errors on them are binomial."""

SOME_BOUND_FAILS = Function("max_j", real=True)(risk(j) - bound(j)) > 0
ALL_HOLD = P(SOME_BOUND_FAILS) <= delta_o

_run = Symbol("i", integer=True, positive=True)
SHARES = Eq(Sum(exp(-LEVEL.expression), (_run, 1, s)), t * delta_o, evaluate=False)
"""The s runs together spend on step j what a single run would."""


def untouched_bound(
    *, rows: int, errors: int, t: Fraction, delta: Number, pub: Twin, restarts: int = 1
) -> tuple[Real | None, Real]:
    """L_j and B_j. There is no L_j without a row or without weight."""
    if not rows or not t:
        return None, real(1)
    level = LEVEL(t=t, delta_o=delta, restarts=restarts)
    gap = pub.gap(errors=errors, n=rows, log_inv_delta=level)
    return level, RISK_BOUND(untouched_errors=errors, untouched_rows=rows, gap=gap)


@dataclass(frozen=True)
class Visit:
    """One iterate of a run. Points are stored as y·x."""

    a: Vector
    counts: tuple[int, int, int]
    """The training errors, the untouched rows, and the errors on those."""


Run: TypeAlias = tuple[Visit, ...]


def runs(train: Points, max_steps: int, *, mark_rejected: bool = True) -> Iterator[tuple[Run, Fraction]]:
    """Every run on one training set, with its chance. Without ``mark_rejected`` the method is unsound."""

    def onward(a: Vector, untouched: Counter[Vector], steps: int) -> Iterator[tuple[Run, Fraction]]:
        wrong = Counter(mistakes(a, train))
        here = Visit(a, (wrong.total(), untouched.total(), sum(untouched[point] for point in wrong)))
        if not wrong or not steps:
            yield (here,), Fraction(1)
            return
        right = Counter({point: k for point, k in untouched.items() if mark_rejected and point not in wrong})
        for (rejected, chance), point in product(_rejections(right, wrong.total()), wrong):
            moved = tuple(x + y for x, y in zip(a, point, strict=True))
            fresh = untouched[point]
            for ways, accepted in ((fresh, [point]), (wrong[point] - fresh, [])):
                left = untouched - rejected - Counter(accepted)
                for rest, later in onward(moved, left, steps - 1) if ways else ():
                    yield (here, *rest), ways * chance * later

    return onward((0,) * len(train[0]), Counter(train), max_steps)


def _rejections(right: Counter[Vector], errors: int) -> Iterator[tuple[Counter[Vector], Fraction]]:
    """Which untouched right rows are probed first, with the chance of that and then of one given mistake.

    Rows are first probed in a uniformly random order, so this is the rank law of §6.3 once more.
    """
    for taken in product(*(range(size + 1) for size in right.values())):
        share = Fraction(prod(map(comb, right.values(), taken)), comb(right.total(), sum(taken)))
        chance = share * wins(errors, errors + right.total())[sum(taken) + 1]
        yield Counter(dict(zip(right, taken, strict=True))), chance


def iid_runs(
    masses: Mapping[Vector, Fraction], *, n: int, max_steps: int, mark_rejected: bool = True
) -> dict[Run, Fraction]:
    """The law of a run on n independent draws from a few points."""
    law: dict[Run, Fraction] = {}
    for train, drawn in iid_samples(masses, n):
        for run, chance in runs(train, max_steps, mark_rejected=mark_rejected):
            law[run] = law.get(run, 0) + drawn * chance
    return law
