"""Worlds small enough to enumerate, and the production accounting steered through every rank in them."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from math import comb
from operator import attrgetter

from microchoice import WithoutReplacementPub, get_pub
from microchoice_theory.extensions.exact import exact_tail
from microchoice_theory.notation import R_P, R_S, R_test, c_L, delta_o, n, n_test
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s7_theorem_1 import G_WOR, delta_out
from microchoice_theory.terms import P_IID, P_z
from microchoice_theory.worlds.enumeration import geometric_tail, outputs_given_z, outputs_iid
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.accounting import precedence_trace
from proofs_checks.support.coupled_runs import Rates, level_of, pub_meaning

DELTA = 0.99


class Remembered(WithoutReplacementPub):
    """The production PUB, asked each question once. The steering repeats many."""

    name = "hypergeometric"
    gap = staticmethod(cache(get_pub(name).gap))


HYPERGEOMETRIC = Remembered()


class Production:
    """`precedence_trace`, steered to each rank by the middle of the uniforms that give it."""

    tail = staticmethod(geometric_tail)

    def __init__(self, *, n, n_test, pub=HYPERGEOMETRIC, step_weights=step_weight):
        self.options = {"n": n, "n_test": n_test, "delta": DELTA, "pub": pub, "step_weights": step_weights}
        self.line = cache(self.line)

    def line(self, errors, ranks):
        uniforms = [self.uniform(errors[: j + 1], ranks[:j], rank) for j, rank in enumerate(ranks)]
        trace = precedence_trace([*errors, 0], uniforms=iter([*uniforms, Fraction(1)]), **self.options)
        return trace[-2]

    def uniform(self, errors, ranks, rank):
        if self.line(errors, ranks).is_final:
            return Fraction(1)
        bound = self.alternatives_bound(errors, ranks)
        high, low = (geometric_tail(errors[-1], bound, k) for k in (rank - 1, rank))
        return (high + low) / 2 or Fraction(1)

    def risk_bound(self, errors, ranks):
        # At l̄ = m no uniform gives a rank above 1, so nothing there can fail.
        if ranks and ranks[-1] > 1 and self.line(errors[:-1], ranks[:-1]).alternatives_bound == errors[-2]:
            return Fraction(1)
        return Fraction(self.line(errors, ranks).risk_bound)

    def alternatives_bound(self, errors, ranks):
        return Fraction(self.line(errors, ranks).alternatives_bound)


class Exact(Production):
    """The same steering, under the rank's own law."""

    tail = staticmethod(exact_tail)

    def __init__(self, **options):
        super().__init__(**options)
        self.options["exact"] = True

    def uniform(self, errors, ranks, rank):
        if self.line(errors, ranks).is_final:
            return Fraction(1)
        return (
            sum(exact_tail(errors[-1], self.alternatives_bound(errors, ranks), k) for k in (rank - 1, rank))
            / 2
        )

    def risk_bound(self, errors, ranks):
        # No uniform gives a rank above l̄ − m + 1, so nothing there can fail.
        before = self.line(errors[:-1], ranks[:-1]) if ranks else None
        if before and (before.is_final or ranks[-1] > before.alternatives_bound - before.errors + 1):
            return Fraction(1)
        return Fraction(self.line(errors, ranks).risk_bound)


class Discounted(WithoutReplacementPub):
    """Not a PUB: it pays a small part of the L that it is asked for."""

    name = "discounted"

    def gap(self, *, log_inv_delta, **counts):
        return HYPERGEOMETRIC.gap(log_inv_delta=float(log_inv_delta) / 12, **counts)


def early(j):
    """Nearly all of δ for the first update, which makes failures likelier."""
    return Fraction(3, 4) if j == 1 else Fraction(1, 8) if j == 0 else Fraction(1, 2 ** (j + 2))


def line_world(positive, negative):
    return ((1,),) * positive + ((-1,),) * negative


PLANE = ((1, 0), (1, 0), (1, 1), (0, 1), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1), (2, 1))
AXES = ((1, 0),) * 5 + ((0, 1),) * 5 + ((-1, -1),) * 6
WORLDS = {
    "ten points": (line_world(5, 5), 5, 3, step_weight),
    "more training points": (line_world(9, 5), 9, 3, step_weight),
    "more test points": (line_world(8, 8), 6, 2, early),
    "a plane with ties and duplicates": (PLANE, 5, 3, early),
    "two updates needed": (AXES, 8, 2, step_weight),
    "forty points": (line_world(25, 15), 20, 1, early),
}
"""z, n, the cap on the steps, and t."""
DISTRIBUTIONS = {
    "noisy line": ({(1,): Fraction(3, 5), (-1,): Fraction(2, 5)}, 10, 12),
    "noisy plane": ({(1, 0): Fraction(2, 5), (0, 1): Fraction(2, 5), (-1, -1): Fraction(1, 5)}, 7, 12),
}
"""The masses, n and n′."""
METHODS = {"paper": Production, "exact": Exact}


def output_meanings(pub, size, ghosts, delta=DELTA):
    """The leaves of Theorem 1 that are not random. A classifier is known by its error rates."""
    rates = {R_S: attrgetter("train"), R_test: attrgetter("test"), R_P: attrgetter("true")}
    return rates | {n: size, n_test: ghosts, delta_o: delta, G_WOR: pub_meaning(pub, size, ghosts)}


def _law(cases):
    """From chances, error rates and values of L, with equal outcomes merged."""
    merged = defaultdict(Fraction)
    for chance, *outcome in cases:
        merged[tuple(outcome)] += chance
    return Law((chance, {c_L: rates, delta_out: level_of(L)}) for (rates, L), chance in merged.items())


def _with_levels(outputs, accounting):
    for output, chance in outputs.items():
        train = Fraction(output.errors[-1], accounting.options["n"])
        yield chance, train, output.risk, accounting.line(output.errors, output.ranks).log_inv_delta


@cache
def steered(method, size, ghosts, step_weights=step_weight, pub=HYPERGEOMETRIC):
    return METHODS[method](n=size, n_test=ghosts, pub=pub, step_weights=step_weights)


@cache
def split_outputs(method, name, *, by_precedence=True):
    z, size, max_steps, step_weights = WORLDS[name]
    accounting = steered(method, size, len(z) - size, step_weights)
    options = {"max_steps": max_steps, "by_precedence": by_precedence, "tail": accounting.tail}
    return outputs_given_z(z, accounting, n=size, **options), accounting


def world_of_splits(outputs, accounting):
    """P_z is the law of the production accounting's output."""
    cases = ((p, Rates(train, test), L) for p, train, test, L in _with_levels(outputs, accounting))
    return output_meanings(*(accounting.options[key] for key in ("pub", "n", "n_test"))) | {P_z: _law(cases)}


@cache
def split_world(method, name):
    return world_of_splits(*split_outputs(method, name))


@cache
def iid_world(method, name, *, max_steps=2, with_test_set=False):
    """P_IID is the law of that output, and if asked for, of its errors on n′ fresh points."""
    masses, size, ghosts = DISTRIBUTIONS[name]
    accounting = steered(method, size, ghosts)
    outputs = outputs_iid(masses, accounting, n=size, max_steps=max_steps, tail=accounting.tail)

    def tests(p):
        if not with_test_set:
            return [(None, 1)]
        return [
            (Fraction(k, ghosts), comb(ghosts, k) * p**k * (1 - p) ** (ghosts - k)) for k in range(ghosts + 1)
        ]

    cases = (
        (chance * mass, Rates(train, test, true), L)
        for chance, train, true, L in _with_levels(outputs, accounting)
        for test, mass in tests(true)
    )
    return output_meanings(HYPERGEOMETRIC, size, ghosts) | {P_IID: _law(cases)}
