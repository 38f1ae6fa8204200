"""The chance that a ledger with true counts and a false bound is accepted, in a world that needs no Coq."""

import math
from fractions import Fraction
from itertools import product

import pytest

from microchoice_theory.extensions.accepted import accepted, actual, kept, kept_bound, stored
from microchoice_theory.notation import R_P, delta
from microchoice_theory.terms import P
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.marks import ENUMERATED, checks
from proofs_checks.support.statements import inequality, stated, value

ROWS = 5
GRID = [Fraction(i, 20) for i in range(21)]


def chance_of(errors, rate):
    return math.comb(ROWS, errors) * rate**errors * (1 - rate) ** (ROWS - errors)


def tail(errors, rate):
    return sum(chance_of(i, rate) for i in range(errors + 1))


@checks("accepted_ledger", ENUMERATED)
@pytest.mark.parametrize("level", [Fraction(1, 20), Fraction(2, 5)])
def test_a_forger_who_may_write_any_bound_that_passes_seldom_succeeds(level):
    """A ledger of one fixed classifier is a count and a bound. It passes if the binomial tail is below δ."""
    passing = {(m, bound) for m, bound in product(range(ROWS + 1), GRID) if tail(m, bound) < level}
    world = {accepted: frozenset(passing), delta: level, kept: lambda _: "c"}
    world |= {stored: lambda ledger: ledger[0], kept_bound: lambda ledger: ledger[1]}
    chance, most = inequality(stated("accepted_ledger"))
    found = []
    for risk in GRID[1:-1]:
        law = Law((chance_of(m, risk), {actual: lambda _, m=m: m}) for m in range(ROWS + 1))
        found.append(value(chance, world | {P: law, R_P: {"c": risk}}))
        fooling = [m for m in range(ROWS + 1) if tail(m, risk - GRID[1]) < level]
        assert found[-1] == sum(chance_of(m, risk) for m in fooling)
        with_one_error = {accepted: frozenset(ledger for ledger in passing if ledger[0] == 1)}
        assert value(chance, world | with_one_error | {P: law, R_P: {"c": risk}}) == chance_of(1, risk) * (
            1 in fooling
        )
    assert 0 < max(found) <= value(most, world) == level
