"""Worlds small enough to enumerate, and the production accounting steered through every rank in them."""

from fractions import Fraction
from functools import cache

from microchoice import WithoutReplacementPub, get_pub
from microchoice.accounting.precedence import precedence_trace
from microchoice_theory.extensions.exact import exact_tail
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s7_theorem_1 import delta_o
from microchoice_theory.worlds.enumeration import (
    geometric_tail,
)

DELTA = 0.99
HYPERGEOMETRIC = get_pub("hypergeometric")


class Production:
    """`precedence_trace`, steered to each rank by the middle of the uniforms that give it."""

    def __init__(self, *, n, n_test, pub=HYPERGEOMETRIC, step_weights=step_weight):
        self.options = {"n": n, "n_test": n_test, "delta": DELTA, "pub": pub, "step_weights": step_weights}
        self.line = cache(self.line)

    def line(self, errors, ranks):
        uniforms = [self.uniform(errors[: j + 1], ranks[:j], rank) for j, rank in enumerate(ranks)]
        trace = precedence_trace([*errors, 0], uniforms=iter([*uniforms, Fraction(1)]), **self.options)
        return [next(trace) for _ in errors][-1]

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
        return HYPERGEOMETRIC.gap(log_inv_delta=log_inv_delta / 12, **counts)


def early(j):
    """Nearly all of δ for the first update, which makes failures likelier."""
    return Fraction(3, 4) if j == 1 else Fraction(1, 8) if j == 0 else Fraction(1, 2 ** (j + 2))


def holds(theorem, failure):
    return bool(theorem.subs({theorem.lhs: failure, delta_o: Fraction(DELTA)}))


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
