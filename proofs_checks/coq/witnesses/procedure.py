"""The theorems about whole runs of §6.4. The claims' side follows a run by the theory's own formulas."""

import math
from dataclasses import dataclass
from functools import cache, partial
from itertools import product

import sympy

from microchoice_theory.extensions.exact import INTEGER_BOUND, exact_tail
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT, GEOMETRIC_MASS
from microchoice_theory.paper.s6_procedure import ALTERNATIVES_BOUND, FIRST_LEVEL, NEXT_LEVEL
from proofs_checks.coq.tie import World, tie
from proofs_checks.coq.witnesses.sampling import (
    completed,
    count,
    distribution,
    gap,
    ghost_gap,
    law,
    learner,
    rate,
    risk,
    samples,
    splits,
    two_samples,
    weights,
)

TWO, THREE = {0: 0.02, 1: 0.98}, {0: 0.02, 1: 0.03, 2: 0.95}


def paper_weight(j):
    return float(step_weight(j))


@dataclass(frozen=True)
class Procedure:
    n: int
    n_test: int
    delta: float
    steps: int
    t: object = paper_weight
    pub: str = "gat-wor"
    ranks: int | None = 2
    """How many ranks of the geometric law are followed. With None, the law is that of method exact."""

    def gap(self, m, level):
        if self.pub == "gat-wor":
            return gap(self.pub, m, self.n, level, self.n_test)
        too_low = self.pub == "outside" and m == 1
        return ghost_gap(self.n, self.n_test, m, level) - 0.4 * too_low

    @cache  # noqa: B019
    def level(self, ranks):
        log_inv_delta = FIRST_LEVEL(t=self.t(0), delta_o=self.delta)
        for j, rank in enumerate(ranks):
            q = CHOICE_WEIGHT(n=self.n, n_test=self.n_test, rank=rank)
            log_inv_delta = NEXT_LEVEL(log_inv_delta=log_inv_delta, t=self.t(j), t_next=self.t(j + 1), q=q)
        return math.exp(-log_inv_delta)

    @cache  # noqa: B019
    def rank_law(self, m, level):
        size = ALTERNATIVES_BOUND(errors=m, n=self.n, n_test=self.n_test, gap=self.gap(m, level))
        size = max(size, m)
        if self.ranks:
            return [
                (float(GEOMETRIC_MASS(errors=m, alternatives=size, rank=r)), r)
                for r in range(1, self.ranks + 1)
            ]
        size = int(INTEGER_BOUND(errors=m, n_test=self.n_test, alternatives=size))
        return [
            (float(exact_tail(m, size, r - 1) - exact_tail(m, size, r)), r)
            for r in range(1, min(size, 2) + 1)
        ]

    def runs(self, train, wrong, ranks=()):
        """Each run, after its chance. An iterate is the set of its mistakes, with its level."""
        here, m = (wrong, self.level(ranks)), count(wrong, train)
        if len(ranks) == self.steps or not m:
            return [(1.0, (here,))]
        return [
            (chance * train.count(x) / m * later, (here, *run))
            for (chance, rank), x in product(self.rank_law(m, here[1]), wrong & set(train))
            for later, run in self.runs(train, wrong - {x}, (*ranks, rank))
        ]

    def bound(self, train, wrong, level):
        """b_j."""
        return rate(wrong, train) + self.gap(count(wrong, train), level)

    def outcome(self, train, iterate, test=(0,), masses=THREE):
        wrong, level = iterate
        rates = {"R_S": rate(wrong, train), "R_test": rate(wrong, test), "R_P": risk(wrong, masses)}
        pub = {"G_WOR": lambda c, share: self.gap(count(c, train), share), "errors": count(wrong, train)}
        return (
            {"c_L": wrong, "delta_out": level} | pub | {name: {wrong: found} for name, found in rates.items()}
        )

    def as_in_the_paper(self, points, known):
        given = {"L": learner(points, known), "n": self.n, "n'": self.n_test, "δ_o": self.delta}
        return given | {"max_steps": self.steps, "K": self.ranks}

    def as_a_program(self, points, known):
        """With nothing rounded, so that each premise is met with equality."""

        def state(trail):
            return frozenset(points) - {*known, *(x for _, x in trail)}, self.level(
                tuple(r for r, _ in trail)[::-1]
            )

        def test_bound(train, trail):
            return self.bound(train, *state(trail))

        def law_of_rank(train, trail):
            wrong, level = state(trail)
            return law(self.rank_law(count(wrong, train), level) if count(wrong, train) else [])

        def reported(train, trail):
            return max(test_bound(train, trail), 0) + 1 / self.n_test

        def accepts(train, trail):
            return count(state(trail)[0], train) != 1

        given = self.as_in_the_paper(points, known) | {
            "t": self.t,
            "max_steps": 3 if self.steps == 1 else self.steps,
        }
        del given["K"]
        stops = 1 if self.steps == 1 else None
        given["P"] = (
            "Build_Program",
            test_bound,
            reported,
            law_of_rank,
            lambda _, trail: len(trail) == stops,
        )
        given |= {"accepts": accepts} if self.pub == "outside" else {"G": lambda m, level: self.gap(m, level)}
        trains = [(0,) * self.n, (1, *(0,) * (self.n - 1)), (1, 1, *(0,) * (self.n - 2))]
        trails = [(), ((2, 0),), ((1, 1), (3, 0))]
        return given, {"train": trains, "trail": trails, "k": range(self.n_test + 2), "m": range(self.n + 1)}


NO_FAILURE = {
    "c_L": 0,
    "delta_out": 1,
    "R_S": [0],
    "R_test": [0],
    "R_P": [0],
    "G_WOR": lambda *_: 1,
    "errors": 0,
}
HEAVY = weights(0.2, 0.4, 0.39)


def _worst(procedure, draws, start, masses):
    """The output is the iterate whose bound is the worst. ``draws`` has a test set if the gap is taken on one."""
    outcomes = []
    for chance, train, *test in draws:

        def shortfall(iterate, train=train, test=test):
            true = rate(iterate[0], *test) if test else risk(iterate[0], masses)
            return true - procedure.bound(train, *iterate)

        for later, run in procedure.runs(train, start):
            if shortfall(worst := max(run, key=shortfall)) > 0:
                outcomes.append((chance * later, procedure.outcome(train, worst, *test, masses=masses)))
    return completed(outcomes, NO_FAILURE)


def _iid(cases, *, as_a_program):
    for procedure, masses, known in cases:
        given, ranges = (procedure.as_in_the_paper(masses, known), {})
        if as_a_program:
            given, ranges = procedure.as_a_program(masses, known)
        outcomes = _worst(procedure, samples(masses, procedure.n), given["L"][1], masses)
        yield World(given | {"D": distribution(masses)}, {"P_IID": outcomes}, ranges)


def _given_z(cases, *, as_a_program):
    for procedure, z, known in cases:
        given, ranges = (procedure.as_in_the_paper(THREE, known), {})
        if as_a_program:
            given, ranges = procedure.as_a_program(THREE, known)
        yield World(
            given | {"z": z}, {"P_z": _worst(procedure, splits(z, procedure.n), given["L"][1], THREE)}, ranges
        )


def _with_any_pub(ranks, pub="hypergeometric"):
    return [
        (Procedure(4, 13, 0.93, 2, HEAVY, pub, ranks), THREE, ()),
        (Procedure(3, 4, 1.0, 1, weights(0.3, 0.69), pub, ranks), THREE, (0,)),
    ]


_AS_IN_THE_PAPER = [
    (Procedure(5, 4, 1.0, 0), THREE, (0, 1)),
    (Procedure(7, 6, 1.0, 0), TWO, (0,)),
    (Procedure(8, 7, 0.97, 1, ranks=1), TWO, ()),
    (Procedure(8, 7, 0.97, 0, ranks=1), TWO, ()),
]
tie("theorem_1", types="Z C")(partial(_iid, _AS_IN_THE_PAPER, as_a_program=False))
tie("theorem_1", "paper_theorem", types="Z C")(partial(_iid, _with_any_pub(2), as_a_program=True))
tie("exact_theorem", types="Z C")(partial(_iid, _with_any_pub(None), as_a_program=True))

_SPLIT = [
    (Procedure(4, 5, 0.93, 1), (0, 0, 0, 0, 1, 1, 2, 2, 2), (0,)),
    (Procedure(7, 4, 1.0, 2, ranks=1), (0,) * 7 + (1,) * 4, (0,)),
    (Procedure(12, 2, 1.0, 1, ranks=1), (0,) * 12 + (1,) * 2, ()),
    (Procedure(10, 3, 1.0, 0), (0,) * 10 + (1,) * 3, (0,)),
]
tie("theorem_1_given_z", types="Z C")(partial(_given_z, _SPLIT, as_a_program=False))
_ROUNDED_SPLIT = [
    (Procedure(3, 5, 0.93, 1, HEAVY, "hypergeometric"), (0, 0, 0, 1, 1, 2, 2, 2), ()),
    (Procedure(4, 3, 1.0, 2, weights(0.5, 0.4), "hypergeometric", None), (0, 0, 0, 0, 1, 2, 2), (0,)),
]
tie("theorem_1_given_z", "rounded_given_z", types="Z C")(partial(_given_z, _ROUNDED_SPLIT, as_a_program=True))


def _confirmed(ranks):
    """The value offered at one error is too low, and is refused."""
    for procedure, masses, known in _with_any_pub(ranks, "outside"):
        (given, ranges), outcomes = procedure.as_a_program(masses, known), []
        for chance, train in samples(masses, procedure.n):
            for later, run in procedure.runs(train, given["L"][1]):
                steps = {"c": [c for c, _ in run], "delta": [level for _, level in run], "last": len(run) - 1}
                steps |= {
                    "m": [count(c, train) for c, _ in run],
                    "b": [procedure.bound(train, *each) for each in run],
                }
                if any(risk(c, masses) > b for c, b in zip(steps["c"], steps["b"], strict=True)):
                    outcomes.append((chance * later, steps))
        claim = {"P_IID": completed(outcomes, {"last": 0, "c": [()], "delta": [1], "m": [0], "b": [1]})}
        claim["R_P"] = partial(risk, masses=masses)
        yield World(given | {"D": distribution(masses)}, claim, ranges)


tie("confirmed_theorem", types="Z C", premise="geometric_ranks")(partial(_confirmed, 2))
tie("confirmed_theorem", types="Z C", premise="exact_ranks")(partial(_confirmed, None))


@tie("theorem_1_lift", types="Z")
def _lift():
    def world(procedure):
        def method(train):
            wrong = frozenset(THREE) - {train[0]}
            return law(
                [(1.0, ((wrong.__contains__, procedure.bound(train, wrong, 0.6) + 1 / procedure.n_test),))]
            )

        outcomes = [
            (chance, procedure.outcome(train, (frozenset(THREE) - {train[0]}, 0.6), test))
            for chance, train, test in two_samples(THREE, procedure.n, procedure.n_test)
        ]
        given = {"D": distribution(THREE), "n": procedure.n, "n'": procedure.n_test, "method": method}
        return World(given, {"P_IID": outcomes}, {"train": [(0,) * procedure.n]})

    return [world(Procedure(n, n_test, 1.0, 0, pub="hypergeometric")) for n, n_test in [(1, 3), (2, 2)]]


@tie("restarts", types="Outcome")
def _restarts():
    """Run i fails at its last step, on the outcome i."""
    for s, level in [(2, 0.5), (3, 0.75)]:
        chances = [(0.25, 0), (0.2, 1), (0.15, 2), (0.4, 3)]
        outcomes = [(chance, {"R_P": lambda c, o=o: int(c == (o + 1, 1))}) for chance, o in chances]
        claim = {"P": outcomes, "iterate_of_run": lambda i, j: (i, j), "last_of_run": lambda i: 1}
        claim["bound_of_run"] = lambda i, j, share: int(share != 0.25)
        yield World({"law": law(chances), "run_fails": lambda i, o: o == i, "s": s, "δ": level}, claim)


# §7.2


@tie("theorem_2_alternatives")
@tie("theorem_2_mean_rank")
def _one_step():
    for n, m, level in product((1, 7), (0, 1, 5), (0.07, 1.0)):
        yield World({"n": n, "m": m, "δ_j": level})


@tie("theorem_2_mean_step")
def _mean_step():
    for n, m, ranks, t, level in [(3, 2, 4, (0.5, 0.2), 0.3), (6, 1, 3, (0.1, 0.2), 1.0)]:
        procedure = Procedure(n, n, 2 * level / t[0], 1, t.__getitem__, ranks=ranks)
        outcomes = [
            (chance, {"delta_next": procedure.level((r,))}) for chance, r in procedure.rank_law(m, level)
        ]
        given = {"n": n, "m": m, "K": ranks, "t_j": t[0], "t_next": t[1], "δ_j": level}
        yield World(given, {"Mean": completed(outcomes, {"delta_next": 1})})


@tie("theorem_2_scaled_gap")
def _scaled_gap():
    for n, m, level in product((1, 7), (0, 1, 5), (0.07, 1.0)):
        yield World({"n": n, "m": m, "δ_out": level})


def _pointwise(statement):
    """From P(A) ≤ P(B), that A implies B, which says more."""
    return sympy.Implies(statement.lts.args[0], statement.gts.args[0])


@tie("theorem_2_reduction", form=_pointwise)
def _reduction():
    for (n, m), level, large in product([(1, 0), (7, 5)], (0.001, 0.3), (1.5, 4.0, 12.0)):
        yield World({"n": n, "m": m, "δ_out": level, "C": large})


_CAPPED = [
    (Procedure(3, 3, 0.93, 3, weights(0.4, 0.3, 0.2)), (0, 1, 2, 2, 1, 0)),
    (Procedure(2, 2, 0.4, 1, weights(1.0, 0.05), ranks=3), (0, 0, 1, 2)),
]


def _capped(procedure):
    given = {
        "ts": procedure.t,
        "cap": procedure.steps,
        "τ": procedure.t(procedure.steps),
        "δ_o": procedure.delta,
    }
    return given | {"L": learner(THREE), "n": procedure.n, "K": procedure.ranks}


def _least_level(more):
    for procedure, z in _CAPPED:
        outcomes = [
            (chance * later, {"delta_out": min(level for _, level in run)})
            for chance, train, _ in splits(z, procedure.n)
            for later, run in procedure.runs(train, frozenset(THREE))
        ]
        claim = dict.fromkeys(["Mean", "P_z"], completed(outcomes, {"delta_out": 1})) | {"t_at": procedure.t}
        yield World(_capped(procedure) | {"z": z} | more, claim)


tie("theorem_2_mean_level", types="Z C")(partial(_least_level, {}))
tie("eq_3", types="Z C", also=("(mean_log_bound cap τ δ_o / ln (1 / ε)) < η",))(
    partial(_least_level, {"ε": 0.0041, "η": 100.0, "∃ε₀": 0.01})
)


@tie("theorem_2", types="Z State", also=("((3 * mean_log_bound cap τ δ_o) / (C - 2)) < η",))
def _theorem_2():
    for (procedure, _), large in zip(_CAPPED, (7.7, 8.9), strict=True):
        outcomes = []
        for chance, train in samples(THREE, procedure.n):
            for later, run in procedure.runs(train, frozenset(THREE)):
                _, m, level = max(
                    (procedure.gap(count(c, train), level), count(c, train), level) for c, level in run
                )
                outcomes.append((chance * later, {"errors": m, "delta_out": level}))
        given = _capped(procedure) | {"D": distribution(THREE), "C": large, "η": 100.0, "∃C₀": 3.0}
        yield World(given, {"P_IID": completed(outcomes, {"errors": 0, "delta_out": 1}), "t_at": procedure.t})
