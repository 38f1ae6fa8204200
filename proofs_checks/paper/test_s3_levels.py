"""§3: every PUB has its level, by exact enumeration. The enumeration is itself checked first."""

import math
from fractions import Fraction
from itertools import combinations

import pytest

from microchoice import WithoutReplacementPub
from microchoice_theory.notation import delta
from microchoice_theory.paper.s3_probability import U, V
from microchoice_theory.terms import P
from microchoice_theory.worlds.evaluator import Law
from microchoice_theory.worlds.levels import within_level, worst_iid, worst_without_replacement
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, checks
from proofs_checks.support.pub_worlds import computed_gap, level_of, worlds
from proofs_checks.support.pubs import (
    BUILT_IN,
    OF_OTHER_KINDS,
    every_pub,
    every_pub_checks,
    split_law,
    these_pubs_check,
)
from proofs_checks.support.statements import inequality, stated, value

DELTAS = (0.99, 0.5, 0.05, 1e-3, 1e-9)
SIZES = (1, 2, 3, 5, 8, 13, 25, 50)


def worst_cases(pub, *, shrink=Fraction(1)):
    """Yield the case, its worst failure probability, and whether that is within the level."""
    paired = isinstance(pub, WithoutReplacementPub)
    for level in (-math.log(chance) for chance in DELTAS):
        for n in (*SIZES, 70, 100) if pub.name == "maurer-pontil" else SIZES:  # Its bound is 1 on few rows.
            for n_test in sorted({1, 4, n, 3 * n}) if paired else (None,):
                case = {"n": n, "n_test": n_test, "log_inv_delta": level}
                gaps = [shrink * computed_gap(pub.name, m, n, n_test, level) for m in range(n + 1)]
                worst = worst_without_replacement(gaps, n_test=n_test) if paired else worst_iid(gaps)
                yield case, worst, within_level(worst.probability, log_inv_delta=Fraction(level))


@pytest.mark.parametrize("level", [Fraction(1, 1000), Fraction(1), Fraction(3), Fraction(40)])
def test_the_comparison_with_the_level_separates_near_neighbours(level):
    delta, hair = Fraction(math.exp(-level)), Fraction(1, 10**14)
    assert within_level(delta * (1 - hair), log_inv_delta=level)
    assert not within_level(delta * (1 + hair), log_inv_delta=level)


def test_the_comparison_with_the_level_at_its_ends():
    assert within_level(Fraction(1), log_inv_delta=Fraction(0))
    assert within_level(Fraction(0), log_inv_delta=Fraction(10**5))
    assert not within_level(Fraction(1, 10**9), log_inv_delta=Fraction(10**5))


@checks("pub_definition", EXAMPLES)
def test_the_worst_p_is_the_supremum_over_a_fine_grid():
    n, gaps = 4, [Fraction(k, 20) for k in (7, 5, 6, 3, 0)]

    def failure(p):
        failing = [m for m in range(n + 1) if gaps[m] < p - Fraction(m, n)]
        return sum(math.comb(n, m) * p**m * (1 - p) ** (n - m) for m in failing)

    on_grid = max(failure(Fraction(k, 200) + Fraction(1, 10**12)) for k in range(200))
    assert 0 <= worst_iid(gaps).probability - on_grid < 1e-10


@checks("pub_definition", ENUMERATED)
def test_the_worst_count_agrees_with_listing_every_split():
    n, n_test, gaps = 3, 5, [Fraction(k, 15) for k in (6, 1, 2, 0)]
    splits = list(combinations(range(n + n_test), n))

    def failures(k):
        errors = (sum(i < k for i in split) for split in splits)
        return sum(gaps[m] < Fraction(k - m, n_test) - Fraction(m, n) for m in errors)

    listed = Fraction(max(map(failures, range(n + n_test + 1))), len(splits))
    assert 0 < listed == worst_without_replacement(gaps, n_test=n_test).probability


@every_pub_checks(ENUMERATED)
def test_the_pub_fails_with_probability_at_most_delta(pub):
    cases = list(worst_cases(pub))
    assert [(case, worst) for case, worst, holds in cases if not holds] == []
    assert sum(worst.probability > 0 for _, worst, _ in cases) >= 20, "a PUB that cannot fail checks nothing"


@every_pub
def test_a_third_of_the_pub_misses_its_level(pub):
    assert not all(holds for _, _, holds in worst_cases(pub, shrink=Fraction(1, 3)))


@checks("pub_definition", EXAMPLES)
def test_a_tie_is_not_a_failure():
    """For a fair die U, the constant 5 is a PUB at level 1/6 and no lower. Anything less than 5 is not."""
    die, hair = Law((Fraction(1, 6), {U: face}) for face in range(1, 7)), Fraction(1, 10**30)
    world, statement = {P: die, U: 1, V: 5, delta: Fraction(1, 6)}, stated("pub_definition")
    assert value(statement, world)
    assert value(statement, world | {delta: Fraction(1, 2)})
    assert not value(statement, world | {delta: Fraction(1, 6) - hair})
    assert not value(statement, world | {V: 5 - hair})


@checks("pub_definition", ENUMERATED)
def test_the_least_level_that_the_definition_allows_is_the_worst_case():
    n, n_test, statement = 6, 5, stated("pub_definition")
    gaps = [computed_gap("gat-wor", m, n, n_test, 0.25) for m in range(n + 1)]

    def is_pub(level):
        for k in range(n + n_test + 1):
            law = Law(
                (chance, {V: gaps[m], U: Fraction(k - m, n_test) - Fraction(m, n)})
                for (m,), chance in split_law(n, n_test, k).items()
            )
            if not value(statement, {P: law, U: 0, V: 0, delta: level}):
                return False
        return True

    least = worst_without_replacement(gaps, n_test=n_test).probability
    assert is_pub(least)
    assert not is_pub(least * Fraction(999, 1000))


@these_pubs_check(ENUMERATED, *(name for name in BUILT_IN if name not in OF_OTHER_KINDS))
def test_the_stated_level_holds_and_the_code_fails_as_often_as_stated(pub):
    statement = level_of(pub.name)
    chance, allowed = inequality(statement)
    for world, failure in worlds(pub.name):
        assert value(allowed, world) == world[delta], "the code was asked for another level"
        assert value(chance, world) == failure
        assert value(statement, world)
    assert any(failure for _, failure in worlds(pub.name)), "a PUB that cannot fail checks nothing"
