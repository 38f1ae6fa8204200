"""The PUBs that extend §4 equal their definitions, and every PUB equals values computed separately.

`pub_values.json` holds gaps computed at 90 digits, confirmed with rationals or ball arithmetic, and rounded up to
30 digits.
"""

import json
import math
import tracemalloc
from fractions import Fraction
from itertools import product
from pathlib import Path

import flint
import pytest
from hypothesis import given, settings

from microchoice import IidPub, InputError, get_pub
from microchoice_theory.precision import NOISE, at_least, real
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.marks import CROSS_CHECKED, EXAMPLES, PROPERTY_TESTED, checks
from proofs_checks.support.pubs import (
    SEARCHED,
    allowance,
    assert_least_admitted,
    assert_rounded_up,
    every_pub,
    gap_of,
    levels,
    samples,
    these_pubs_check,
)

KNOWN = json.loads(Path(__file__).with_name("pub_values.json").read_text())
GRID_SPACING = Fraction(15, 10**12)
INVERTED = ("kl", "binomial")
EXTENSIONS = (*INVERTED, "serfling", "bardenet-maillard")


def small_cases(pub, levels):
    """n′ lies on both sides of n, and at it, where Bardenet and Maillard change formula."""
    for n, level in product((1, 2, 7, 300), levels):
        ghosts = [None] if pub.name in SEARCHED else sorted({1, max(1, n - 1), n, n + 1, 1000})
        for errors, n_test in product(sorted({0, 1, n // 3, n - 1, n}), ghosts):
            yield {"errors": errors, "n": n, "n_test": n_test, "log_inv_delta": level}


@these_pubs_check(CROSS_CHECKED, *EXTENSIONS)
def test_the_gap_is_its_definition_on_a_small_grid(pub):
    for case in small_cases(pub, (0.0, 0.3, 1.0, 4.5, 60.0)):
        gap, truth = gap_of(pub, **case), PUB_DEFINITIONS[pub.name].gap(**case)
        slack = allowance(pub.name, gap, errors=case["errors"], n=case["n"], searched=GRID_SPACING)
        assert_rounded_up(gap, truth, slack=slack)


@these_pubs_check(CROSS_CHECKED, *EXTENSIONS)
def test_tiny_and_huge_levels(pub):
    for case in small_cases(pub, (5e-324, 1e-200, 1e-17, 750.0, 1e5, 1e300)):
        assert_least_admitted(pub, **case, searched=GRID_SPACING)


@these_pubs_check(EXAMPLES, *INVERTED)
def test_the_ends_of_an_inversion_are_exact(pub):
    assert (
        pub.gap(errors=int("1000"), n=1000, log_inv_delta=3.0)
        == pub.gap(errors=1, n=1, log_inv_delta=0.0)
        == 0
    )
    assert pub.gap(errors=1, n=4, log_inv_delta=1e5) == 0.75
    assert pub.gap(errors=1, n=4, log_inv_delta=0.0) == {"kl": 0, "binomial": -0.25}[pub.name]
    assert pub.gap(errors=0, n=4, log_inv_delta=0.0) == 0


@every_pub
def test_the_gap_ignores_the_precision_that_a_caller_has_set(pub):
    case = {"errors": 30, "n": 1000, "n_test": 700, "log_inv_delta": 3.3}
    usual = gap_of(pub, **case)
    with flint.ctx.workprec(10):
        assert gap_of(pub, **case) == usual


@every_pub
def test_the_arguments_cannot_be_given_by_position_and_so_swapped(pub):
    with pytest.raises(TypeError, match="positional"):
        pub.gap(*(1, 5, 3.0) if isinstance(pub, IidPub) else (1, 5, 5, 3.0))


@pytest.mark.parametrize("name", ["binomial", "hypergeometric"])
def test_an_exact_gap_is_zero_when_every_row_is_wrong(name):
    """The two counts are equal, but not one object."""
    assert gap_of(get_pub(name), errors=int("1000"), n=1000, n_test=700, log_inv_delta=3.0) == 0


def test_the_least_binomial_bound_is_the_first_point_of_the_grid():
    assert get_pub("binomial").gap(errors=0, n=1, log_inv_delta=5e-324) == 2.0**-1058


@these_pubs_check(EXAMPLES, *EXTENSIONS)
@pytest.mark.parametrize("wrong", [{"errors": -1}, {"errors": 6}, {"n": 0}, {"log_inv_delta": -1e-300}])
def test_impossible_arguments_are_refused(pub, wrong):
    with pytest.raises(InputError):
        gap_of(pub, **{"errors": 0, "n": 5, "n_test": 5, "log_inv_delta": 1.0} | wrong)


@these_pubs_check(CROSS_CHECKED, *dict.fromkeys(row["pub"] for row in KNOWN))
def test_the_gap_and_its_definition_have_the_known_values(pub):
    for row in (row for row in KNOWN if row["pub"] == pub.name):
        case = {key: row.get(key) for key in ("errors", "n", "n_test", "log_inv_delta")}
        known, gap, definition = (
            Fraction(row["gap"]),
            gap_of(pub, **case),
            PUB_DEFINITIONS[pub.name].gap(**case),
        )
        last_digit = abs(known) / 10**29
        assert at_least(known, definition), row
        assert real(known) - definition <= real(last_digit), row
        assert (
            -last_digit <= Fraction(gap) - known <= allowance(pub.name, gap, errors=row["errors"], n=row["n"])
        )


@checks("pub_binomial", EXAMPLES)
@pytest.mark.parametrize(
    ("errors", "n", "delta", "bound", "within"),
    [
        (0, 1000, 5e-8, 0.01667072243152, 1e-12),  # statsmodels issue 9141
        (18, 18, 0.005, 1, 0),  # statsmodels issue 2609
        (0, 18, 0.005, 0.25498502848, 1e-11),
        (192, 600, 0.025, 0.358976828, 1e-9),  # Langford's program `bound`
    ],
)
def test_binomial_bounds_that_others_have_published_or_got_wrong(errors, n, delta, bound, within):
    gap = get_pub("binomial").gap(errors=errors, n=n, log_inv_delta=-math.log(delta))
    assert abs(errors / n + gap - bound) <= within


@pytest.mark.parametrize("pub", [get_pub(name) for name in EXTENSIONS], ids=EXTENSIONS)
def test_a_definitions_gap_is_where_it_starts_to_admit(pub):
    """The two share no solver: `admits` puts the gap back into the definition."""
    definition = PUB_DEFINITIONS[pub.name]
    for case in small_cases(pub, (1e-30, 0.3, 4.5)):
        gap = definition.gap(**case)
        hair = (
            NOISE * 10**5 * (abs(gap) + (real(case["errors"]) / case["n"] if pub.name == "binomial" else 0))
        )
        above, below = Fraction(str(gap + hair)), Fraction(str(gap - hair)) - Fraction(1, 10**300)
        assert definition.admits(above, **case), case
        assert not definition.admits(below, **case), case


@checks("pub_binomial", PROPERTY_TESTED)
@checks("pub_kl", PROPERTY_TESTED)
@settings(max_examples=60)
@given(sample=samples(), level=levels)
def test_binomial_is_below_kl_which_is_below_hoeffding(sample, level):
    """The second order holds to the spacing of the grid on which kl searches."""
    exact, kl, loose = (
        gap_of(get_pub(x), **sample, log_inv_delta=level) for x in ("binomial", "kl", "hoeffding")
    )
    slack = allowance("kl", kl, errors=sample["errors"], n=sample["n"], searched=GRID_SPACING)
    assert exact <= kl <= Fraction(loose) + slack


@checks("pub_hypergeometric", PROPERTY_TESTED)
@settings(max_examples=60)
@given(sample=samples(), level=levels)
def test_hypergeometric_is_below_the_other_pubs_of_its_kind(sample, level):
    exact = get_pub("hypergeometric").gap(**sample, log_inv_delta=level)
    for name in "gat-wor", "serfling", "bardenet-maillard":
        assert exact <= get_pub(name).gap(**sample, log_inv_delta=level), name


def peak_bytes(pub, n):
    tracemalloc.start()
    try:
        gap_of(pub, errors=n // 10, n=n, n_test=n, log_inv_delta=3.0)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@every_pub
def test_memory_does_not_grow_with_n(pub):
    """A tail is summed in blocks, which reach their full size by n = 10¹⁰.

    About √n terms matter, so holding them all would take ten times as much at 10¹².
    """
    assert peak_bytes(pub, 10**12) <= 1.1 * peak_bytes(pub, 10**10) + 10_000
    assert max(peak_bytes(pub, 10**power) for power in range(1, 11)) <= 3 * 10**6
