"""What the exact PUBs stand on: tail enclosures that hold the truth, a search that finds the least point, and
rounding that goes up by the least amount."""

import math
from fractions import Fraction
from itertools import product

import pytest
from flint import arb, ctx

from microchoice.numerics import tails
from microchoice.numerics import tails as laws
from microchoice.numerics.rounding import ball, ball_up, fraction_up, precise
from microchoice.numerics.search import least_true
from microchoice_theory.precision import NOISE, real
from microchoice_theory.worlds import tails as s4_tails
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, EXAMPLES, checks


def binomial(n, p):
    return laws.Binomial(n, Fraction(p)), s4_tails.Binomial(n, Fraction(p))


def hypergeometric(n, wrong, right):
    return laws.Hypergeometric(n, wrong, right), s4_tails.Hypergeometric(wrong + right, wrong, n)


SMALL = [
    *(binomial(n, p) for n in (1, 2, 7, 12) for p in (0.5, 0.3, 0.9, 1e-30, 5e-324)),
    *(
        hypergeometric(*sizes)
        for sizes in [(1, 1, 1), (5, 3, 9), (7, 9, 3), (8, 6, 6), (13, 11, 17), (20, 25, 4)]
    ),
]
CASES = [
    *((*pair, m) for pair in SMALL for m in pair[1].support()[:-1]),
    *((*binomial(1000, 0.5), m) for m in (0, 3, 400, 499, 500, 700, 999)),
    *((*binomial(10**6, 0.3), m) for m in (1000, 299_000, 299_999, 300_500)),
    *((*hypergeometric(10**6, 700_000, 2_300_000), m) for m in (10, 232_000, 233_333, 234_000)),
    (*binomial(10**9, 1e-7), 80),
    (*hypergeometric(10**9, 300, 3 * 10**9), 90),
]


def exact(point):
    mantissa, exponent = point.man_exp()
    return real(int(mantissa)) * real(2) ** int(exponent)


@checks("pub_binomial", CROSS_CHECKED)
@checks("pub_hypergeometric", CROSS_CHECKED)
@pytest.mark.parametrize(("series", "width"), [(tails.float_series, 1e-10), (tails.ball_series, 1e-40)])
def test_a_tail_is_enclosed_narrowly(series, width):
    for law, definition, m in CASES:
        enclosure, truth = precise(tails.log_tail)(law, m, series), s4_tails.log_tail(definition, m)
        radius = exact(enclosure.rad())
        assert abs(exact(enclosure.mid()) - truth) <= radius + abs(truth) * NOISE, (law, m)
        assert radius <= width * abs(truth), (law, m)


@checks("pub_binomial", EXAMPLES)
@checks("pub_hypergeometric", EXAMPLES)
def test_the_float_sum_allows_for_seven_roundings_in_every_term():
    """Real errors are far below the worst case, so enclosing the truth would not show this allowance missing."""
    for m in (0, 1, 2, 30, 400):
        total = precise(tails.float_series)(laws.Binomial(1000, Fraction(1, 2)), m)
        assert 7 * (m + 1) <= float(total.rad() / total.mid()) * 2**53 <= 8.1 * (m + 1)


@checks("pub_hypergeometric", EXAMPLES)
def test_only_falling_terms_are_summed():
    """The bound on what a sum leaves out holds on that side of the mode alone."""

    def series(law, m):
        above, below = law.ratio(m)
        assert above * law.odds <= below
        return arb(1)

    for law, _, m in [*CASES, *((*binomial(100, 0.1), m) for m in range(100))]:
        assert precise(tails.log_tail)(law, m, series).is_finite()


@checks("pub_hypergeometric", EXAMPLES)
def test_a_law_starts_at_its_least_possible_count():
    assert all(law.least == definition.support()[0] for law, definition, _ in CASES)


@checks("pub_hypergeometric", ENUMERATED)
def test_the_search_finds_the_least_point_from_any_guess():
    for low, answer, high, guess in product(range(-2, 9), range(-2, 12), range(-2, 12), range(-4, 14, 3)):
        if low <= answer <= high:
            found, asked = search(answer, low=low, high=high, guess=guess)
            assert found == answer
            assert all(low <= point < high for point in asked)
            assert len(set(asked)) == len(asked)


def test_the_search_gallops_from_its_guess():
    low, answer, high = 10**9, 3 * 10**9, 10**10
    for miss in (0, 1, 2, 5, 100, 10**4, 10**9):
        for guess in (answer + miss, answer - 1 - miss):
            found, asked = search(answer, low=low, high=high, guess=guess)
            assert (found, asked[0]) == (answer, guess)
            assert len(asked) <= 2 * (miss + 1).bit_length()
    for end in (low, high):
        assert len(search(end, low=low, high=high, guess=answer)[1]) <= 2 * high.bit_length()


def search(answer, **span):
    asked = []

    def holds(point):
        asked.append(point)
        assert len(asked) < 200
        return point >= answer

    return least_true(holds, **span), asked


@checks("step_output", EXAMPLES)
@pytest.mark.parametrize("value", [0.0, 0.1, -0.1, 1.0, 3e-320, 1e300])
def test_rounding_goes_to_the_least_float_that_is_not_below(value):
    hair, above = Fraction(math.ulp(value)) / 1000, math.nextafter(value, math.inf)
    for offset, expected in [(-hair, value), (0, value), (hair, above), (999 * hair, above)]:
        number = Fraction(value) + offset
        assert fraction_up(number) == expected
        assert precise(lambda number=number: ball_up(ball(number)))() == expected


@checks("step_output", EXAMPLES)
def test_what_no_float_can_bound_rounds_to_infinity():
    assert fraction_up(Fraction(10**400)) == ball_up(arb.nan()) == ball_up(arb(10**400)) == math.inf


def test_precision_is_raised_for_a_call_and_put_back():
    before = ctx.prec
    assert precise(lambda: ctx.prec)() >= 160
    assert ctx.prec == before
