"""§3: every PUB has its level, by exact enumeration. The enumeration is itself checked first."""

import math
from fractions import Fraction
from itertools import combinations

import pytest
import sympy

from microchoice import WithoutReplacementPub, get_pub
from microchoice_theory import notation
from microchoice_theory.extensions.hypergeometric import MASS, K, i
from microchoice_theory.notation import delta
from microchoice_theory.paper.s3_probability import PUB_DEFINITION, U, V, sides
from microchoice_theory.paper.s4_pubs import G_IID_LEVEL, G_WOR_LEVEL, p
from microchoice_theory.worlds.levels import within_level, worst_iid, worst_without_replacement
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, checks
from proofs_checks.support.pubs import every_pub, every_pub_checks, gap_of

DELTAS = (0.99, 0.5, 0.05, 1e-3, 1e-9)
SIZES = (1, 2, 3, 5, 8, 13, 25, 50)


def worst_cases(pub, *, shrink=Fraction(1)):
    """Yield the case, its worst failure probability, and whether that is within the level."""
    paired = isinstance(pub, WithoutReplacementPub)
    for level in (-math.log(chance) for chance in DELTAS):
        for n in SIZES:
            for n_test in (1, 4, n, 3 * n) if paired else (None,):
                case = {"n": n, "n_test": n_test, "log_inv_delta": level}
                gaps = [shrink * Fraction(gap_of(pub, errors=m, **case)) for m in range(n + 1)]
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
@checks("pub_definition", ENUMERATED)
def test_the_pub_fails_with_probability_at_most_delta(pub):
    cases = list(worst_cases(pub))
    assert [(case, worst) for case, worst, holds in cases if not holds] == []
    assert sum(worst.probability > 0 for _, worst, _ in cases) >= 20, "a PUB that cannot fail checks nothing"


@every_pub
def test_a_third_of_the_pub_misses_its_level(pub):
    assert not all(holds for _, _, holds in worst_cases(pub, shrink=Fraction(1, 3)))


@checks("pub_definition", ENUMERATED)
def test_a_tie_is_not_a_failure():
    """For a fair die U, the constant 5 fails one time in six; 5 less a hair fails two times in six."""
    die = {(face,): Fraction(1, 6) for face in range(1, 7)}
    for bound, failing in (5, 1), (5 - Fraction(1, 10**30), 2):
        found = sides(PUB_DEFINITION, (U,), die, {V: bound, delta: Fraction(1, 6)})
        assert found == (Fraction(failing, 6), Fraction(1, 6))


@checks("g_iid", ENUMERATED)
def test_the_statement_of_g_iid_holds_and_the_code_fails_on_the_same_samples():
    n, rate, level = 14, Fraction(3, 5), Fraction(1, 2)
    law = {(m,): math.comb(n, m) * rate**m * (1 - rate) ** (n - m) for m in range(n + 1)}
    constants = {notation.n: n, p: rate, notation.L: level}
    failure, allowed = sides(G_IID_LEVEL, (notation.m,), law, constants)
    gap = get_pub("hoeffding").gap(errors=0, n=n, log_inv_delta=0.5)
    assert 0 < failure <= allowed
    assert failure == sum(chance for (m,), chance in law.items() if gap < rate - Fraction(m, n))


@checks("g_wor", ENUMERATED)
def test_the_statement_of_g_wor_holds_and_the_code_fails_on_the_same_splits():
    n, n_test, count = 14, 9, 10
    constants = {notation.n: n, notation.n_test: n_test, K: count, notation.L: sympy.S.Half}
    law = {(m,): Fraction(str(MASS.subs(constants | {i: m}))) for m in range(1, count + 1)}
    failure, allowed = sides(G_WOR_LEVEL, (notation.m,), law, constants)
    gaps = {m: get_pub("gat-wor").gap(errors=m, n=n, n_test=n_test, log_inv_delta=0.5) for (m,) in law}
    assert 0 < failure <= allowed
    assert failure == sum(law[m,] for m in gaps if gaps[m] < Fraction(count - m, n_test) - Fraction(m, n))
