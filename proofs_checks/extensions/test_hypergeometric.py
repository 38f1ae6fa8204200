"""The hypergeometric PUB is its definition, to the last float on either side of each jump, and is monotone."""

import math
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

import pytest
import sympy
from hypothesis import given, settings

from microchoice import get_pub
from microchoice_theory import notation
from microchoice_theory.extensions.hypergeometric import K, i, largest_count
from microchoice_theory.paper.s4_pubs import k as true_count
from microchoice_theory.terms import P
from microchoice_theory.worlds.levels import within_level
from microchoice_theory.worlds.tails import Hypergeometric, log_tail
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, EXAMPLES, PROVED, checks
from proofs_checks.support.pub_worlds import errors_law, failure_of, level_of, point
from proofs_checks.support.pubs import float_above, levels, samples, split_law
from proofs_checks.support.statements import conjuncts, equation, inequality, only, stated, value

PUB = get_pub("hypergeometric")
LN_2 = math.log(2)
LEVELS = (0.0, 5e-324, 1e-17, 0.01, 0.3, LN_2, math.nextafter(LN_2, 1), math.log(3), 2.0, 3.0, 7.0, 1e5)
SMALL = list(product((1, 2, 3, 6, 11), (1, 2, 3, 6, 11)))

# n, n′, m, L and K, computed separately at 90 digits and confirmed with rationals or ball arithmetic.
KNOWN = [
    (1, 1000, 0, 3.0, 951),
    (1, 7, 0, 1e5, 7),
    (10, 10, 0, 3.0, 3),
    (10, 3, 10, 2.0, 13),
    (100, 1000, 50, 0.25, 515),
    (100, 10**9, 10, 20.0, 362_725_017),
    (1000, 1000, 100, 3.0, 224),
    (1000, 250, 999, 0.0625, 1248),
    (10**5, 10**5, 1, 12.5, 22),
    (10**5, 9 * 10**5, 30_000, 1e5, 863_130),
    (10**6, 10**6, 10**5, 3.0, 200_700),
    (10**6, 3 * 10**6, 500_000, 0.01, 1_995_969),
    (10**9, 10**9, 0, 0.01, 0),
    (10**9, 10**9, 7, 50.0, 106),
    (10**9, 10**9, 5 * 10**8, 0.01, 999_947_940),
    (10**9, 1000, 10**8, 10.0, 100_000_139),
    (10**9, 10**9, 10**9, 1e5, 2 * 10**9),
]


def computed_count(*, errors, n, n_test, log_inv_delta):
    """The K behind the computed gap, which must be K's rational gap rounded up to the next float."""
    gap = PUB.gap(errors=errors, n=n, n_test=n_test, log_inv_delta=log_inv_delta)
    unseen = math.floor(n_test * (Fraction(errors, n) + Fraction(gap)))
    assert gap == float_above(Fraction(unseen, n_test) - Fraction(errors, n))
    return errors + unseen


@cache
def tail(errors, n, n_test, count):
    ways = sum(math.comb(count, k) * math.comb(n + n_test - count, n - k) for k in range(errors + 1))
    return Fraction(ways, math.comb(n + n_test, n))


@checks("pub_hypergeometric", CROSS_CHECKED)
@pytest.mark.parametrize(("n", "n_test", "errors", "level", "count"), KNOWN)
def test_known_values(n, n_test, errors, level, count):
    case = {"errors": errors, "n": n, "n_test": n_test, "log_inv_delta": level}
    assert computed_count(**case) == largest_count(**case) == count


@checks("pub_hypergeometric", ENUMERATED)
def test_the_count_is_the_largest_that_exact_arithmetic_allows():
    for (n, n_test), level in product(SMALL, LEVELS):
        for errors in range(n + 1):
            allowed = (
                count
                for count in range(errors + n_test, errors, -1)
                if not within_level(tail(errors, n, n_test, count), log_inv_delta=Fraction(level))
            )
            case = {"errors": errors, "n": n, "n_test": n_test, "log_inv_delta": level}
            assert computed_count(**case) == largest_count(**case) == next(allowed, errors)


@checks("pub_hypergeometric", ENUMERATED)
def test_the_stated_count_is_the_computed_one():
    largest, bounded = failure_of("hypergeometric")
    for (n, n_test), level in product([(3, 5), (4, 2), (1, 1)], (0.5, 0.01, 2.0, 9.0)):
        for errors in range(n + 1):
            world = point(errors, n, n_test, level) | {true_count: errors + 1}
            count = computed_count(errors=errors, n=n, n_test=n_test, log_inv_delta=level)
            assert (value(largest, world), value(bounded, world)) == (count, errors + 1)


@checks("pub_hypergeometric", EXAMPLES)
def test_the_stated_level_is_attained_when_delta_is_a_tail():
    chance, allowed = inequality(level_of("hypergeometric"))
    for errors, count in (0, 2), (1, 4), (2, 5):
        level = tail(errors, 3, 4, count)
        world = {notation.n: 3, notation.n_test: 4, notation.m: errors, notation.delta: level}
        world |= {true_count: count, P: errors_law(3, 4, count)}
        assert value(chance, world) == value(allowed, world) == level


@checks("pub_hypergeometric", EXAMPLES)
@pytest.mark.parametrize(("n", "errors"), [(1, 0), (5, 2), (1000, 3), (1000, 499), (10**6, 10**5)])
def test_a_tail_of_exactly_one_half_against_the_floats_around_ln_2(n, errors):
    """With n′ = n and K = 2m + 1 the tail is 1/2 by symmetry. The float nearest ln 2 is below it."""
    case = {"errors": errors, "n": n, "n_test": n}
    for count in computed_count, largest_count:
        assert count(**case, log_inv_delta=LN_2) == 2 * errors
        assert count(**case, log_inv_delta=math.nextafter(LN_2, 1)) == 2 * errors + 1


@checks("pub_hypergeometric", CROSS_CHECKED)
@settings(max_examples=60)
@given(sample=samples().filter(lambda s: min(s["errors"], s["n_test"]) <= 10**7), level=levels)
def test_the_count_jumps_between_the_two_floats_around_its_tail(sample, level):
    errors, n, n_test = sample["errors"], sample["n"], sample["n_test"]
    count = max(errors + 1, largest_count(**sample, log_inv_delta=level))
    above = float_above(-log_tail(Hypergeometric(n + n_test, count, n), errors)) or 5e-324
    assert computed_count(**sample, log_inv_delta=above) >= count
    assert computed_count(**sample, log_inv_delta=math.nextafter(above, 0)) < count


@checks("pub_hypergeometric", CROSS_CHECKED)
@pytest.mark.parametrize("level", [5e-324, 1e-300, 1e-30, 1e-16, 1e-9])
@pytest.mark.parametrize(
    ("n", "n_test", "errors"), [(3000, 5000, 1500), (10**6, 10**5, 10**4), (50, 10**9, 49)]
)
def test_delta_near_one(n, n_test, errors, level):
    case = {"errors": errors, "n": n, "n_test": n_test, "log_inv_delta": level}
    assert computed_count(**case) == largest_count(**case)


def tail_steps():
    """The step from K to K + 1, and the other."""
    steps, moved = conjuncts(stated("hypergeometric_tail_steps")), sympy.binomial(K + 1, i)
    return [equation(only(step for step in steps if step.has(moved) == has)) for has in (True, False)]


@checks("hypergeometric_tail_steps", ENUMERATED)
def test_the_steps_say_how_far_the_tail_moves():
    along, diagonal = tail_steps()
    for (n, n_test), count, errors in product([(4, 3), (2, 5)], range(7), range(3)):
        world = {notation.n: n, notation.n_test: n_test, K: count, i: errors}
        before, after = (split_law(n, n_test, marked).get((errors,), 0) for marked in (count, count + 1))
        rise = tail(errors, n, n_test, count + 1) - tail(errors - 1, n, n_test, count)
        assert [value(side, world) for side in along] == [before - after] * 2
        assert [value(side, world) for side in diagonal] == [rise] * 2


@checks("hypergeometric_tail_steps", PROVED)
def test_the_steps_of_the_tail_follow_from_pascals_rule():
    """Pascal's rule holds at every integer lower index, so the ends of the support need no separate case."""
    rest, drawn = notation.n + notation.n_test - K, notation.n - i
    pascal = {
        sympy.binomial(top, low): sympy.binomial(top - 1, low) + sympy.binomial(top - 1, low - 1)
        for top, low in ((K + 1, i), (rest, drawn))
    }
    for left, right in tail_steps():
        assert sympy.expand((left - right).xreplace(pascal)) == 0


@checks("hypergeometric_monotone", ENUMERATED)
def test_the_count_rises_with_the_level_and_by_at_least_one_with_each_error():
    for n, n_test in [*SMALL, (30, 7), (7, 100)]:
        table = [
            [computed_count(errors=m, n=n, n_test=n_test, log_inv_delta=level) for m in range(n + 1)]
            for level in LEVELS
        ]
        assert all(fewer + 1 <= more for row in table for fewer, more in pairwise(row))
        assert all(list(column) == sorted(column) for column in zip(*table, strict=True))
        assert table[0] != table[-1]
