"""What the core is handed, at its most general: any PUB, any learner, any step weights; and the claims' own terms."""

import math
from fractions import Fraction

import pytest
import sympy

from microchoice.core.ledger import Ledger
from microchoice.pubs.base import IidPub, WithoutReplacementPub
from microchoice_theory.terms import Named, unfolded
from proofs_checks.code.symbols import BALL, WIDE, Branch, Number, term_of
from proofs_checks.support.statements import as_written, only

both_ways = pytest.mark.parametrize("rounds", [False, True], ids=["unrounded", "rounded"])
"""Unrounded, each result must be the claim's term. Rounded, it must lie on the safe side of it."""


class AnyPub(IidPub, WithoutReplacementPub):
    """It gives any gap, in one of the ``kinds`` of number, or infinity. ``asked`` has each question and its answer."""

    name = "any"

    def __init__(self, kinds=(float,)):
        self.kinds, self.asked = kinds, []

    def gap(self, **question):
        branch = Branch.current
        kind = branch.either(*self.kinds, *([None] if branch.rounds else []))
        answer = math.inf if kind is None else branch.number("G", kind)
        if (
            not branch.rounds
        ):  # The code raises a negative rate to 0, which is safe but is not the claim's term.
            branch.assume(term_of(question["errors"]) / term_of(question["n"]) + answer.term >= 0)
        self.asked.append((question, answer))
        return answer


EVERY_NUMBER = (float, Fraction, WIDE)


def prove_bound(branch, pub, L, bound, *, level, risk, **counts):
    """L is the claim's ``level``, and the bound its ``risk(G)``, for the first gap G that was asked of the PUB.

    That question must be for this L and these ``counts``. With no finite L or G, the bound must be 1.
    """
    if L is None:
        assert branch.rounds, "a finite L was left out"
        return branch.prove_equal(bound, 1, "with no L, the bound is 1")
    branch.prove_safe(L, level, "L")
    question, gap = pub.asked[0]
    assert question.keys() == {*counts, "log_inv_delta"}
    for name, value in (counts | {"log_inv_delta": L}).items():
        branch.prove_equal(question[name], term_of(value), f"the PUB's {name}")
    if isinstance(gap, float):
        return branch.prove_equal(bound, 1, "with no gap, the bound is 1")
    return branch.prove_safe(bound, risk(gap.term), "the bound")


class AnyPath:
    """A learner at any step. It has other counts once it is updated."""

    def __init__(self, branch):
        self._branch, self.updates = branch, 0
        self.n = branch.number("n", int, positive=True)
        self._count()

    def _count(self):
        self.m, *untouched = (self._branch.number(name, int, nonnegative=True) for name in "mue")
        self.untouched = tuple(untouched)
        self._branch.assume(self.m.term <= self.n.term)

    def stops(self):
        return self._branch.either(False, True)

    def update(self):
        self.updates += 1
        self._count()


class Stream:
    """An endless iterator, of which ``taken`` has what was read."""

    def __init__(self, make):
        self._make, self.taken = make, []

    def __next__(self):
        self.taken.append(self._make())
        return self.taken[-1]


def any_weights(branch):
    """What `checked_weights` yields: any t_j, which may be 0."""
    zero = [0] if branch.rounds else []
    return Stream(lambda: Number(branch.either(branch.number("t", positive=True).term, *zero), Fraction))


class AnyTrace:
    """The steps so far, which cannot be read, and those ``added``."""

    def __init__(self):
        self.added = []
        self.append = self.added.append

    def __getitem__(self, place):
        assert place == -1
        return self.added[-1]

    __iter__ = None


def any_ledger(branch):
    """A ledger that has any level left, and that level."""
    left = branch.number("left", positive=True).term
    return Ledger(Number(-sympy.log(left), BALL)), left


def abbreviation(claim, tex):
    """What a claim's statement calls ``tex``, written out."""
    return unfolded(only({part for part in as_written(claim).atoms(Named) if part.tex == tex}))


def with_gap(term, pub):
    """The term as a function of the value of the theory's ``pub``, and that PUB's arguments there."""
    call = only(term.atoms(pub))
    return (lambda gap: term.xreplace({call: gap})), call.args


def at(term, values):
    return term.xreplace(
        {leaf: term_of(v) if isinstance(v, Number) else sympy.sympify(v) for leaf, v in values.items()}
    )
