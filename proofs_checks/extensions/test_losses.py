"""The PUBs for a loss and for any stopping time: their claims against the code, their values, and their level."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import flint
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

from microchoice import DoubtError, InputError, LossPub, get_pub
from microchoice.doubts import Assumptions
from microchoice.pubs.losses import Losses
from microchoice.pubs.rate_bound import mean_bound
from microchoice.pubs.referenced import referenced
from microchoice_theory.loss_definitions import ANYTIME_BETS, LOSS_DEFINITIONS, bets_for
from microchoice_theory.precision import MP, real
from proofs_checks.support.marks import (
    CROSS_CHECKED,
    ENUMERATED,
    EXAMPLES,
    PROPERTY_TESTED,
    SIMULATED,
    checks,
)
from proofs_checks.support.outcomes import HAIR, from_1, happens, sides
from proofs_checks.support.pubs import counts, levels, these_pubs_check

CLAIM_OF = {
    "hoeffding": "loss_hoeffding",
    "kl": "loss_kl",
    "maurer-pontil": "pub_maurer_pontil",
    "betting": "pub_betting",
    "anytime-betting": "pub_anytime_betting",
}
DELTA = Fraction(3, 5)
SAMPLES = [(0.125, 0.5, 0.0, 0.25, 0.0, 0.75, 0.0625), (0.25, 0.0, 0.125) * 3]


def pubs_check(evidence, *names):
    return these_pubs_check(evidence, *(names or CLAIM_OF), claim_of=CLAIM_OF.get)


@cache
def bound_of(name, sample, delta=DELTA):
    return Fraction(get_pub(name).bound(losses=Losses(Counter(sample)), log_inv_delta=-math.log(delta)))


def leaves(sample, bets=None, delta=DELTA):
    found = {"loss": from_1(sample), "n": len(sample), "horizon": len(sample), "delta": delta}
    bets = bets or bets_for(len(sample))
    return found | {"bets": len(bets), "bet_stake": from_1(bets), "bet_weight": from_1(bets.values())}


@pubs_check(CROSS_CHECKED, "hoeffding", "maurer-pontil")
@pytest.mark.parametrize("sample", SAMPLES)
def test_the_stated_bound_fails_just_where_the_codes_does(pub, sample):
    claim, bound, given = CLAIM_OF[pub.name], bound_of(pub.name, sample), leaves(sample)
    assert bound < 1
    assert happens(claim, **given, true_mean=bound + HAIR)
    assert not happens(claim, **given, true_mean=bound - HAIR)
    exact = LOSS_DEFINITIONS[pub.name].bound(losses=Counter(sample), log_inv_delta=-MP.log(real(DELTA)))
    assert not happens(claim, **given, true_mean=exact * (1 + MP.mpf(10) ** -46)), "a tie is no failure"
    assert sides(claim, [(1, {})], **given, true_mean=0) == (0, DELTA)


@pubs_check(CROSS_CHECKED, "kl", "betting")
@pytest.mark.parametrize("sample", SAMPLES)
def test_the_codes_bound_is_the_least_that_passes_the_stated_test(pub, sample):
    claim, bound, given = CLAIM_OF[pub.name], bound_of(pub.name, sample), leaves(sample)
    assert happens(claim, **given, bound=bound, true_mean=bound + HAIR)
    assert not happens(claim, **given, bound=bound, true_mean=bound)
    assert not happens(claim, **given, bound=bound, true_mean=bound - HAIR)
    assert not happens(claim, **given, bound=bound - HAIR, true_mean=1)
    assert sides(claim, [(1, {})], **given, bound=HAIR, true_mean=1) == (0, DELTA)


@checks("loss_kl", EXAMPLES)
def test_the_test_of_kl_is_passed_at_the_mean_and_not_below_it():
    given = leaves((0.25, 0.5), delta=1) | {"true_mean": 1}
    assert happens("loss_kl", **given, bound=Fraction(3, 8))
    assert not happens("loss_kl", **given, bound=Fraction(3, 8) - HAIR)


@checks("pub_betting", EXAMPLES)
@checks("pub_anytime_betting", EXAMPLES)
@pytest.mark.parametrize("claim", ["pub_betting", "pub_anytime_betting"])
def test_a_wealth_of_just_1_over_delta_rejects(claim):
    given = leaves((0,), {Fraction(1): 1}) | {"bound": 1 - DELTA, "bound_at": {1: 1 - DELTA}}
    assert happens(claim, **given, true_mean=Fraction(1, 2))


@checks("pub_anytime_betting", EXAMPLES)
def test_the_first_look_is_after_the_first_loss():
    given = leaves((0,), {Fraction(1): 1}, delta=1)
    assert not happens("pub_anytime_betting", **given, bound_at={0: 0, 1: 1}, true_mean=1)


@checks("pub_anytime_betting", CROSS_CHECKED)
def test_at_each_look_the_codes_bound_is_the_least_that_passes_the_stated_test():
    sample, claim = SAMPLES[1][:3], "pub_anytime_betting"
    given = leaves(sample, ANYTIME_BETS)
    for look in (1, 2, 3):
        bound, others = bound_of("anytime-betting", sample[:look]), from_1([1, 1, 1])
        assert happens(claim, **given, bound_at=others | {look: bound}, true_mean=bound + HAIR)
        assert not happens(claim, **given, bound_at=others | {look: bound}, true_mean=bound)
        assert not happens(claim, **given, bound_at=others | {look: bound - HAIR}, true_mean=1)
    assert sides(claim, [(1, {})], **given, bound_at=others, true_mean=1) == (0, DELTA)


@pubs_check(ENUMERATED, "hoeffding", "kl", "betting", "anytime-betting")
def test_the_stated_level_holds_and_the_code_fails_as_often_as_stated(pub):
    chances, size = {0: Fraction(1, 4), 0.875: Fraction(3, 4)}, 3
    mean, anytime = sum(Fraction(x) * chance for x, chance in chances.items()), pub.name.startswith("anytime")
    outcomes, failure = [], 0
    for sample in product(chances, repeat=size):
        chance = math.prod(map(chances.get, sample))
        bounds = [bound_of(pub.name, sample[:look]) for look in range(1 if anytime else size, size + 1)]
        given = leaves(sample, ANYTIME_BETS if anytime else None)
        outcomes.append((chance, given | {"bound": bounds[-1], "bound_at": from_1(bounds)}))
        failure += chance * (min(bounds) < mean)
    assert sides(CLAIM_OF[pub.name], outcomes, true_mean=mean, delta=DELTA) == (failure, DELTA)
    assert 0 < failure <= DELTA


@checks("pub_anytime_binomial", CROSS_CHECKED)
def test_each_look_has_the_exact_bound_at_its_share():
    def bound(name, m, n, L):
        return Fraction(m, n) + Fraction(get_pub(name).gap(errors=m, n=n, log_inv_delta=float(L)))

    errors, claim = from_1([0, 1, 1, 2]), "pub_anytime_binomial"
    given = {"errors_by": errors, "horizon": 4, "delta": DELTA, "c": "c"}
    for look in errors:
        given["rate_bound"] = lambda m, n, L, look=look: bound("binomial", m, n, L) if n == look else 1
        codes = bound("anytime-binomial", errors[look], look, -math.log(DELTA))
        assert happens(claim, **given, R_P={"c": codes + HAIR})
        assert not happens(claim, **given, R_P={"c": codes - HAIR})
    assert sides(claim, [(1, {})], **given | {"rate_bound": lambda *_: 1}, R_P={"c": 1}) == (0, DELTA)


losses = st.dictionaries(
    st.one_of(st.sampled_from([0.0, 1.0]), st.floats(1e-30, 1)), counts(1, 10**8), min_size=1, max_size=4
)


@pubs_check(CROSS_CHECKED)
@settings(max_examples=30)
@given(losses=losses, level=levels.filter(bool))
def test_the_bound_is_its_definition_rounded_up(pub, losses, level):
    bound = min(Fraction(pub.bound(losses=Losses(losses), log_inv_delta=level)), 1)
    case, definition = {"losses": losses, "log_inv_delta": level}, LOSS_DEFINITIONS[pub.name]
    assert definition.admits_mean(bound, **case)
    assert not definition.admits_mean(bound * (1 - HAIR), **case)


@pubs_check(CROSS_CHECKED, "maurer-pontil", "betting")
@pytest.mark.parametrize("n", [1, 2, 3, 50, 51, 89, 90])
def test_on_the_fewest_rows_and_where_a_stake_is_added(pub, n):
    case = {"losses": Losses({0.5: 1, 0.125: n - 1}), "log_inv_delta": 0.25}
    bound, definition = Fraction(pub.bound(**case)), LOSS_DEFINITIONS[pub.name]
    assert bound <= 1
    assert definition.admits_mean(bound, **case)
    assert not definition.admits_mean(bound * (1 - HAIR), **case)


@pubs_check(EXAMPLES)
def test_the_callers_precision_plays_no_part(pub):
    case = {"losses": Losses({0: 700, 0.3: 90, 1: 7}), "log_inv_delta": 3.0}
    with flint.ctx.workprec(10):
        coarse = pub.bound(**case)
    assert coarse == pub.bound(**case)


class Constant(LossPub):
    name = "constant"

    def __init__(self, value):
        self.value = value

    def bound(self, *, losses, log_inv_delta):
        return self.value


@checks("loss_share", EXAMPLES)
def test_a_bound_on_a_loss_is_clipped_to_its_range():
    bounds = [mean_bound(Constant(value), Losses({0: 1}), 3.0) for value in (-0.5, 0.25, 1.5, math.inf)]
    assert bounds == [0, 0.25, 1, 1]


@checks("verified_bounds", EXAMPLES)
@pytest.mark.parametrize(
    ("anytime", "name", "kind"), [(False, "betting", "LossPub"), (True, "anytime-betting", "AnytimePub")]
)
def test_an_outside_value_is_confirmed_just_if_it_reaches_the_reference_of_its_kind(anytime, name, kind):
    def confirmed(value):
        return referenced(Constant(value), Assumptions(()), anytime=anytime).bound(**case)

    case = {"losses": Losses({0: 700, 0.3: 90, 1: 7}), "log_inv_delta": 3.0}
    least = get_pub(name).bound(**case)
    assert confirmed(least) == least
    with pytest.raises(DoubtError, match=f"'{name}' gives .* No {kind} is the least"):
        confirmed(math.nextafter(least, 0))


@checks("pub_maurer_pontil", EXAMPLES)
def test_the_sample_variance_of_one_loss_and_of_two():
    assert (Losses({0.5: 1}).variance, Losses({0.5: 1, 1: 1}).variance) == (0, Fraction(1, 8))


@checks("loss_hoeffding", EXAMPLES)
@pytest.mark.parametrize("counted", [{-0.5: 1}, {1.5: 1}, {"1": 1}, {0: 2, 1: -1}, {0: 0}])
def test_a_pub_is_given_nothing_but_some_losses_from_0_to_1(counted):
    with pytest.raises(InputError, match="loss"):
        Losses(counted)


@these_pubs_check(PROPERTY_TESTED, *CLAIM_OF, claim_of=lambda _: "loss_monotone")
@settings(max_examples=30)
@given(losses=losses, level=levels, other=levels, worse=st.floats(0, 1))
def test_the_bound_rises_with_the_level_and_with_a_loss(pub, losses, level, other, worse):
    def bound(counted, L):
        return pub.bound(losses=Losses(counted), log_inv_delta=L)

    bounds = [bound(losses, L) for L in sorted([level, math.nextafter(level, math.inf), other])]
    assert bounds == sorted(bounds)
    if pub.name != "maurer-pontil":
        raised = Counter(losses) - Counter([least := min(losses)]) + Counter([max(least, worse)])
        assert bound(losses, level) <= bound(raised, level)


def ever_too_low(name, p, horizon, delta):
    """The chance for errors, exactly, when the user stops at the first look whose bound is below p."""
    alive, most, pub = np.ones(1), -1, get_pub(name)
    for n in range(1, horizon + 1):
        alive = np.convolve(alive, [1 - p, p])
        while (most + 1) / n + pub.gap(errors=most + 1, n=n, log_inv_delta=-math.log(delta)) < p:
            most += 1
        alive[: most + 1] = 0
    return 1 - alive.sum()


@these_pubs_check(ENUMERATED, "anytime-betting", "anytime-binomial")
def test_the_worst_stopping_rule_for_errors(pub):
    assert 1e-6 < ever_too_low(pub.name, 0.4, 100, 0.2) <= 0.2 < ever_too_low("binomial", 0.4, 100, 0.2)


@checks("pub_anytime_betting", SIMULATED)
def test_the_worst_stopping_rule_for_a_loss():
    """Each stream stops where its mean is lowest, in standard errors. A false alarm has a chance below 10⁻⁶."""
    streams, delta, values = 250, 0.2, [0, 0.25, 1]
    drawn = np.random.default_rng(0).choice(values, (streams, 3000), p=[0.4, 0.4, 0.2])
    stops = ((drawn - 0.3).cumsum(axis=1) / np.sqrt(np.arange(1, 3001) + 5)).argmin(axis=1) + 1
    seen = [Losses(Counter(row[:stop].tolist())) for row, stop in zip(drawn, stops, strict=True)]
    level, most = -math.log(delta), binom.isf(1e-6, streams, delta)
    failures = sum(get_pub("anytime-betting").bound(losses=each, log_inv_delta=level) < 0.3 for each in seen)
    of_one_look = sum(each.mean + 0.842 * math.sqrt(0.135 / each.n) < 0.3 for each in seen)
    assert 0 < failures <= most < of_one_look
