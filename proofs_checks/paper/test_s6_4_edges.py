"""§6.4: the accounting where a run ends, a weight is 0, or a PUB gives an extreme or unusable answer."""

import math
from fractions import Fraction
from itertools import islice, product, repeat
from types import SimpleNamespace

import flint
import numpy as np
import pytest
from sympy import Rational

from microchoice import InputError, get_pub
from microchoice.core.ledger import Ledger
from microchoice.core.lift import GhostSampling, direct_sampling, ghost_sampling
from microchoice.core.paths import output
from microchoice.core.procedure import PrecedenceStep
from microchoice.core.ranks import geometric_rank
from microchoice.core.step_weights import checked_weights
from microchoice_theory.paper.s5_lift import RISK_BOUND
from microchoice_theory.paper.s6_procedure import ALTERNATIVES_BOUND
from proofs_checks.support.accounting import precedence_trace
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, checks
from proofs_checks.support.pubs import Fixed, assert_rounded_up

SIZES = {"n": 1000, "n_test": 500}


def trace(errors, **options):
    defaults = {"delta": 0.05, "pub": get_pub("gat-wor"), "uniforms": repeat(Fraction(1, 3)), **SIZES}
    return list(precedence_trace(errors, **(defaults | options)))


def closed(errors):
    return PrecedenceStep(errors, None, 1.0, None, None)


@checks("step_stop", ENUMERATED)
def test_the_first_count_of_zero_is_the_last_to_be_bounded():
    for errors in product([0, 1, 300], repeat=3):
        lines = trace(errors)
        last = errors.index(0) if 0 in errors else 2
        assert [line.is_final for line in lines] == [j >= last for j in range(3)]
        assert lines[last].risk_bound < 1
        assert lines[last + 1 :] == [closed(count) for count in errors[last + 1 :]]
        assert trace(errors, keep="best") == lines[: last + 1]


@checks("step_stop", ENUMERATED)
def test_the_best_iterate_has_the_least_bound_then_the_fewest_errors_then_comes_first():
    for pairs in product(product([0.25, 1.0], [3, 7]), repeat=3):
        lines = [SimpleNamespace(risk_bound=bound, errors=errors) for bound, errors in pairs]
        assert output(lines, "best").step == pairs.index(min(pairs))
        assert output(lines, "last").step == 2


@checks("step_stop", EXAMPLES)
def test_the_ledger_closes_only_when_no_count_could_get_a_bound():
    """With 1/n′ = 1/500, a gap of 0.997 leaves room at m = 0, and one of 0.999 leaves none."""
    assert [line.is_final for line in trace([9, 9, 0], pub=Fixed(0.997))] == [False, False, True]
    assert trace([9, 9, 0], pub=Fixed(0.999))[1:] == [closed(9), closed(0)]


@checks("step_alternatives", EXAMPLES)
@checks("step_output", EXAMPLES)
@pytest.mark.parametrize("gap", [Fraction(-1, 4), -0.25, -0.5, -1e300])
def test_a_rate_bound_of_zero_or_less_makes_l_bar_m_and_the_rank_1(gap):
    first, _ = trace([250, 1], pub=Fixed(gap), uniforms=repeat(Fraction(1, 2**64)))
    least = {"errors": 250, "gap": Fraction(-1, 4), **SIZES}
    assert (first.alternatives_bound, first.rank) == (ALTERNATIVES_BOUND.exactly(**least), 1)
    assert_rounded_up(first.risk_bound, RISK_BOUND(**least))


@checks("geometric_law", EXAMPLES)
def test_the_rank_at_the_ends_of_its_range():
    tiny, just_above = Fraction(1, 2**200), math.nextafter(1000, math.inf)
    assert geometric_rank(errors=1000, alternatives=1000.0, uniform=tiny) == 1
    assert geometric_rank(errors=1000, alternatives=999.0, uniform=tiny) == 1
    assert geometric_rank(errors=1000, alternatives=just_above, uniform=tiny) == 4
    assert geometric_rank(errors=1, alternatives=2.0, uniform=Fraction(1)) == 1
    for rank in range(1, 70):
        assert geometric_rank(errors=1, alternatives=2.0, uniform=Fraction(1, 2**rank)) == rank
    huge = geometric_rank(errors=1, alternatives=2.0**900, uniform=Fraction(1, 2))
    assert huge / 2**900 == pytest.approx(math.log(2), rel=1e-15)


@checks("step_alternatives", EXAMPLES)
@pytest.mark.parametrize("gap", [math.inf, 1e308])
def test_an_infinite_l_bar_closes_the_ledger(gap):
    first, second = trace([5, 0], pub=Fixed(gap), held_open=True, uniforms=iter(()))
    assert (first.risk_bound, first.alternatives_bound, first.rank, second) == (1, None, None, closed(0))
    assert first.log_inv_delta == pytest.approx(math.log(80))


@checks("step_precedence", EXAMPLES)
@pytest.mark.parametrize("zero", range(3))
def test_a_step_of_weight_zero_gets_no_bound(zero):
    lines = trace([9, 8, 7], step_weights=lambda j: 0 if j == zero else 0.25)
    assert all(line.risk_bound < 1 for line in lines[:zero])
    assert lines[zero:] == [closed(count) for count in [9, 8, 7][zero:]]


@checks("step_precedence", EXAMPLES)
def test_a_level_of_zero_is_an_infinite_l_about_which_no_pub_is_asked():
    ledger = Ledger.open(Fraction(1, 2))
    assert (
        ledger.log_inv_delta(Fraction(0)) == ledger.charge(Fraction(0)).log_inv_delta(Fraction(1)) == math.inf
    )
    assert GhostSampling(Fixed(ValueError()), **SIZES).risk_bound(0, float("inf")) == 1


@pytest.mark.parametrize(("opened", "start"), [(Ledger.open, Fraction(1, 20)), (Ledger.at, 3.3)])
def test_a_ledger_ignores_the_precision_that_a_caller_has_set(opened, start):
    def L():
        return opened(start).charge(Fraction(1, 3)).log_inv_delta(Fraction(1, 7))

    usual = L()
    with flint.ctx.workprec(10):
        assert L() == usual


@checks("step_precedence", EXAMPLES)
def test_step_weights_may_sum_to_one_and_no_more():
    weights = checked_weights([Fraction(1, 3), Fraction(2, 3), 0, 5e-324].__getitem__)
    assert list(islice(weights, 3)) == [Fraction(1, 3), Fraction(2, 3), 0]
    with pytest.raises(InputError, match="t_0 to t_3 sum to more than 1"):
        next(weights)
    assert next(checked_weights(lambda j: 1)) == 1
    with pytest.raises(InputError, match="sum to more than 1"):
        trace([9, 8, 7], step_weights=lambda j: 0.5)
    with pytest.raises(InputError, match="must be a function"):
        trace([9], step_weights=[0.5])


@checks("step_precedence", EXAMPLES)
@pytest.mark.parametrize("weight", [-5e-324, -1, 1 + 2**-52, math.inf, math.nan, "0.5", None])
def test_a_step_weight_outside_the_unit_interval_is_refused(weight):
    with pytest.raises(InputError, match="t_0 must be a number from 0 to 1"):
        trace([9], step_weights=lambda j: weight)


@checks("step_output", EXAMPLES)
@pytest.mark.parametrize("answer", [math.nan, -math.inf, None, "0.1", 1j, ZeroDivisionError()], ids=repr)
def test_a_pub_that_gives_no_gap_is_refused(answer):
    with pytest.raises(InputError, match=r"the PUB 'fixed' (raised|returned)"):
        trace([9], pub=Fixed(answer))


@checks("step_output", EXAMPLES)
@pytest.mark.parametrize("gap", [Fraction(1, 3), 0.1, np.float32(0.1), Rational(1, 3), 0], ids=repr)
def test_a_gap_of_any_type_is_never_rounded_down(gap):
    exact = Fraction(1, 3) if isinstance(gap, Rational) else Fraction(*gap.as_integer_ratio())
    bound = GhostSampling(Fixed(gap), **SIZES).rate_bound(0, 1.0)
    assert bound == exact or (isinstance(gap, Rational) and 0 < bound - exact < 2**-53)


@checks("step_output", ENUMERATED)
def test_the_output_is_the_least_float_that_is_not_below_the_bound():
    for errors, n_test in product(range(8), range(1, 12)):
        case = {"errors": errors, "n": 7, "n_test": n_test, "gap": Fraction(1, 13)}
        bound = GhostSampling(Fixed(case["gap"]), 7, n_test).risk_bound(errors, 1.0)
        assert math.nextafter(bound, 0) < RISK_BOUND.exactly(**case) <= bound


@checks("step_weights", EXAMPLES)
def test_only_a_weight_longer_than_any_float_is_rounded_and_then_down():
    unit = Fraction(1, 2**1074)
    given = [Fraction(1, 3), Fraction(1, 2**1074 - 1), Fraction(1, 2**1074 + 1), unit * Fraction(11, 3), unit]
    taken = checked_weights(given.__getitem__)
    assert [next(taken) for _ in given] == [*given[:2], 0, 3 * unit, unit]


@checks("step_alternatives", EXAMPLES)
def test_a_pub_serves_only_its_own_kind_of_sampling():
    iid, without_replacement = get_pub("hoeffding"), get_pub("gat-wor")
    assert direct_sampling(iid, 9).pub is iid
    with pytest.raises(TypeError, match="gat-wor"):
        direct_sampling(without_replacement, 9)
    with pytest.raises(TypeError, match="hoeffding"):
        ghost_sampling(iid, 9, 9)
