"""§4: the code equals the paper's G_IID, G_WOR and t_j."""

import math
from fractions import Fraction
from itertools import combinations, islice, product

import mpmath
import pytest
import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from microchoice import InputError, WithoutReplacementPub
from microchoice.core.step_weights import checked_weights, telescoping
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s4_pubs import G_IID, G_WOR, k, p
from microchoice_theory.precision import NOISE, real
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, EXAMPLES, PROPERTY_TESTED, checks
from proofs_checks.support.pub_worlds import LEVELS, assert_close, computed_gap, failure_of, point
from proofs_checks.support.pubs import (
    SEARCHED,
    allowance,
    assert_least_admitted,
    assert_rounded_up,
    counts,
    every_pub,
    every_pub_checks,
    gap_of,
    levels,
    samples,
    these_pubs_check,
)
from proofs_checks.support.statements import value


@these_pubs_check(CROSS_CHECKED, "hoeffding", "gat-wor", "serfling")
def test_the_stated_pub_is_the_definition_and_the_code_rounds_it_up(pub):
    bound, _ = failure_of(pub.name)
    for (errors, n, n_test), level in product([(3, 7, 11), (0, 1, 1), (90, 1000, 37)], (*LEVELS, 0.0, 800.0)):
        world = point(errors, n, n_test, level) | {k: errors + 1, p: Fraction(1, 3)}
        assert_rounded_up(computed_gap(pub.name, errors, n, n_test, level), real(value(bound, world)))
        definition = PUB_DEFINITIONS[pub.name].gap(errors=errors, n=n, n_test=n_test, log_inv_delta=level)
        assert_close(bound, world, definition, within=NOISE)


@checks("g_iid", ENUMERATED)
def test_g_iid_bounds_the_true_rate_less_the_training_rate():
    _, bounded = failure_of("hoeffding")
    for rate, sample in product((Fraction(1, 7), Fraction(4, 5)), product((0, 1), repeat=3)):
        world = point(sum(sample), 3, None, 1.0) | {p: rate}
        assert value(bounded, world) == sum(rate - wrong for wrong in sample) / 3


@these_pubs_check(ENUMERATED, "gat-wor", "serfling")
def test_the_pub_bounds_the_test_rate_less_the_training_rate(pub):
    _, bounded = failure_of(pub.name)
    for count, training in product(range(6), combinations(range(5), 3)):
        test = set(range(5)) - set(training)
        seen, unseen = (sum(row < count for row in rows) for rows in (training, test))
        world = point(seen, 3, 2, 1.0) | {k: count}
        assert value(bounded, world) == Fraction(unseen, 2) - Fraction(seen, 3)


@every_pub
def test_the_pub_has_a_definition_of_its_own_kind(pub):
    kind = "without-replacement" if isinstance(pub, WithoutReplacementPub) else "iid"
    assert PUB_DEFINITIONS[pub.name].sampling == kind


@pytest.mark.parametrize("statement", [G_IID, G_WOR], ids=lambda s: s.name)
def test_an_evaluator_has_50_digits_whatever_the_global_precision(statement):
    case = {"errors": 7, "n": 101, "n_test": 37, "log_inv_delta": Fraction(10, 3)}
    exact = statement.expression.subs({s: sympy.Rational(case[key]) for key, s in statement.symbols.items()})
    with mpmath.workdps(5):
        found = statement(**{key: case[key] for key in statement.symbols})
        assert mpmath.mp.dps == 5
    assert abs(found / real(str(exact.evalf(60))) - 1) < NOISE


@every_pub_checks(CROSS_CHECKED)
@given(sample=samples(), level=levels, tiny=st.floats(0, 1e-290))
@example(sample={"errors": 0, "n": 10**9, "n_test": 1}, level=1e5, tiny=5e-324)
@example(sample={"errors": 10**9 - 59, "n": 10**9, "n_test": 1}, level=1.0, tiny=5e-324)
@example(sample={"errors": 1, "n": 1, "n_test": 10**9}, level=1e5, tiny=5e-324)
@example(sample={"errors": 10**9, "n": 10**9, "n_test": 10**9}, level=1e-12, tiny=5e-324)
def test_the_gap_is_its_definition_rounded_up(pub, sample, level, tiny):
    """The definition of a search is only asked what it admits: solving so many large cases would be slow."""
    assert_least_admitted(pub, **sample, log_inv_delta=level)
    if pub.name not in SEARCHED:
        truth = PUB_DEFINITIONS[pub.name].gap(**sample, log_inv_delta=level)
        gap = gap_of(pub, **sample, log_inv_delta=level)
        assert_rounded_up(gap, truth, slack=allowance(pub.name, gap, errors=sample["errors"], n=sample["n"]))
    gap = Fraction(gap_of(pub, **sample, log_inv_delta=tiny))
    assert PUB_DEFINITIONS[pub.name].admits(gap, **sample, log_inv_delta=tiny), (
        "underflow has lowered the gap"
    )


@checks("step_weights", PROPERTY_TESTED)
@given(step=counts(0, 10**9))
def test_the_step_weights_are_the_papers(step):
    assert telescoping(step) == step_weight(step)


@checks("step_weights", EXAMPLES)
def test_weights_that_sum_to_exactly_one_pass_unchanged():
    weights = [Fraction(1, 3), 0, 0.5, Fraction(1, 6), 0]
    assert list(islice(checked_weights(weights.__getitem__), 5)) == weights
    assert next(checked_weights(lambda j: 1)) == 1


@checks("step_weights", EXAMPLES)
@pytest.mark.parametrize("last", [Fraction(2, 3) + Fraction(1, 10**40), -1e-300, math.nan, math.inf, "0"])
def test_a_weight_is_refused_at_the_step_where_it_breaks_the_sum(last):
    weights = checked_weights([Fraction(1, 3), last].__getitem__)
    assert next(weights) == Fraction(1, 3)
    with pytest.raises(InputError, match="t_1"):
        next(weights)
