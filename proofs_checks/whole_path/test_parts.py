"""The core's counts, draws and threshold, each alone, on small inputs that whole runs seldom give them."""

import math
from collections import Counter
from fractions import Fraction
from itertools import islice, product
from unittest.mock import patch

import numpy as np
import pytest
from scipy.stats import beta

from microchoice import InputError, get_pub
from microchoice.core import methods
from microchoice.core import rows as core_rows
from microchoice.core.budget import Budget
from microchoice.core.counts import ERROR, count, losses_of
from microchoice.core.draws import Draws, resolve_seed
from microchoice.core.guarantees import Count, CountedRows, Loss, Rate, Slices
from microchoice.core.paths import ChoiceStep
from microchoice.core.threshold import at_recall
from proofs_checks.support.marks import EXAMPLES, checks
from proofs_checks.whole_path import by_hand

stored_counts, who_sees_what = checks("stored_counts", EXAMPLES), checks("who_sees_what", EXAMPLES)
BINOMIAL = get_pub("binomial")


def generators(how_many=20):
    return map(np.random.default_rng, range(how_many))


@stored_counts
@pytest.mark.parametrize("named", [1, 2, 3, 5])
def test_a_row_counts_in_its_own_slice_and_only_if_that_has_a_name(named):
    for random, has_times in product(generators(), (False, True)):
        codes, faults = random.integers(-1, random.integers(1, 8), 12), random.random(12) < 0.4
        times = random.integers(0, 9, 12) if has_times else None
        cases = Counter(np.repeat(codes * 2 + faults, times if has_times else 1).tolist())
        due = tuple(Count(cases[2 * k] + cases[2 * k + 1], cases[2 * k + 1]) for k in range(named))
        assert count(Slices(range(named), codes), faults, times) == due


@stored_counts
def test_every_slice_is_paid_for_whether_it_has_a_name_or_a_row_or_neither():
    for named, others, greatest in product(range(5), range(5), range(-1, 9)):
        slices = Slices(range(named), np.array([-1, greatest]), range(others))
        assert slices.size == len({*range(named + others), *range(greatest + 1)})


@stored_counts
@pytest.mark.parametrize(("low", "high"), [(0, 7), (-3, 9), (Fraction(1, 4), 12)])
def test_a_loss_is_moved_to_its_range_and_averaged_within_each_group(low, high):
    values = (0.5, 3, Fraction(10, 3), 7)
    for random, groups in product(generators(), (None, 1, 2, 5)):
        codes = random.integers(4, size=11)
        units = random.permutation(11) % (groups or 11)
        loss = Loss(quantity="q", values=lambda rows: rows.labels, low=Fraction(low), high=Fraction(high))
        rows = CountedRows(Slices(values, codes), codes > 1, None, groups=groups and units)
        means = [np.mean([float(values[k]) for k in codes[units == unit]]) for unit in set(units)]
        found = [float(x) for x, times in losses_of(loss, rows).items() for _ in range(times)]
        assert found == pytest.approx(sorted((mean - low) / (high - low) for mean in means), rel=1e-14)


@stored_counts
def test_an_error_is_a_loss_of_1():
    rows = CountedRows(None, np.array([True, False, False]), None, times=np.array([2, 0, 5]))
    assert (dict(losses_of(ERROR, rows)), rows.total) == ({0: 5, 1: 2}, Count(7, 2))


@stored_counts
@pytest.mark.parametrize("paid", [0, 999, 1001])
def test_a_bound_is_issued_only_for_the_errors_that_were_counted(paid):
    rows = CountedRows(None, np.arange(3000) < 1000, None)
    assert Budget(0.05).guarantees(ChoiceStep(1000, 3.0, 0.8), rows, BINOMIAL)[0].errors == 1000
    with pytest.raises(AssertionError, match=f"the bound is for {paid} errors"):
        Budget(0.05).guarantees(ChoiceStep(paid, 3.0, 0.8), rows, BINOMIAL)


@stored_counts
def test_by_default_a_rate_has_one_part_of_delta_and_a_loss_nine():
    rate, loss = Rate(quantity="q", among=None), Loss(quantity="q", values=None, low=0, high=1)
    assert (Budget(0.5, [rate]).overall, Budget(0.5, [loss]).overall) == (Fraction(1, 4), Fraction(1, 20))


@stored_counts
def test_slices_share_their_part_equally_unless_any_time_is_asked_for():
    rows = CountedRows(Slices("ab", np.array([0, 1])), np.array([False, False]), None)
    budget = Budget(0.5, [Rate(quantity="q", among=lambda rows: rows.labels)])
    assert [each.delta for each in budget.guarantees(ChoiceStep(0, 3.0, 0.8), rows, BINOMIAL)] == [
        1 / 4,
        1 / 8,
        1 / 8,
    ]


@stored_counts
def test_a_step_with_no_share_of_delta_bounds_a_loss_by_its_greatest_value():
    rows = CountedRows(Slices((2, 3), np.array([0, 1])), np.array([False, False]), None)
    loss = Loss(quantity="q", values=lambda rows: rows.labels, low=Fraction(1), high=Fraction(5))
    budget = Budget(0.5, [loss], get_pub("betting"))
    assert budget.guarantees(ChoiceStep(0, None, 1.0), rows, BINOMIAL)[1].bound == 5


@stored_counts
def test_only_the_methods_of_the_paper_are_credited_to_it():
    table = [each for each in vars(methods).values() if isinstance(each, methods.Method)]
    assert {each.name for each in table if each.in_paper} == {"paper", "predictions", "holdout", "candidates"}


@who_sees_what
@pytest.mark.parametrize("size", [1, 3, 7, 1000, 3 * 2**61 + 1, 2**63 - 1])
def test_the_probes_are_the_fair_words_of_their_stream(size):
    for seed, restart in product(range(3), repeat=2):
        due = list(islice(by_hand.places(seed, by_hand.PROBES, restart, size), 50))
        assert next(Draws(seed, restart).probes(size))[:50].tolist() == due
        assert next(Draws(seed, restart).uniforms()) == next(by_hand.uniforms(seed, restart))
    assert Draws(0) == Draws(0, 0)


@who_sees_what
def test_a_pilot_of_any_size_is_the_first_different_places():
    first = list(dict.fromkeys(islice(by_hand.places(1, by_hand.PILOT, 0, 500), 2000)))
    assert Draws(1).pilot(500, 300).tolist() == sorted(first[:300])


@who_sees_what
def test_a_seed_is_given_or_is_any_that_json_keeps():
    with patch("secrets.randbelow", lambda end: end - 1):
        assert [resolve_seed(seed) for seed in (None, 0, 2**53 - 1)] == [2**53 - 1, 0, 2**53 - 1]
    for seed in (-1, 2**53):
        with pytest.raises(InputError, match="seed"):
            resolve_seed(seed)


@who_sees_what
@pytest.mark.parametrize("size", [24, 25, 49, 50, 700, 6399, 6400, 6425])
def test_the_pilot_is_the_same_for_every_restart(size):
    assert core_rows.draw_pilot(size, Draws(5, 2), wanted=True).tolist() == by_hand.pilot_of(size, 5).tolist()
    assert not len(core_rows.draw_pilot(size, Draws(5), wanted=False))


@who_sees_what
@pytest.mark.parametrize("share", [0.29, 0.5, 0.9])
@pytest.mark.parametrize("units", [4, 5, 100])
def test_a_split_keeps_the_order_drawn_and_each_group_whole(units, share):
    groups = np.arange(3 * units + 1) % units
    for seed in range(3):
        first, rest = by_hand.split_of(units, seed, share)
        fitting, counted = core_rows.split(units, None, share, Draws(seed))
        assert (fitting.tolist(), counted.tolist()) == (first.tolist(), rest.tolist())
        fitting, counted = core_rows.split(len(groups), groups, share, Draws(seed))
        assert fitting.tolist() == [row for group in first for row in np.flatnonzero(groups == group)]
        assert counted.tolist() == by_hand.one_row_of_each(groups, seed)[rest].tolist()


@who_sees_what
@pytest.mark.parametrize(
    ("groups", "cause"),
    [(None, "rows: with 3 samples,"), ([0, 0, 0], "groups: with 1 group,"), ([0, 1, 0], "with 2 groups,")],
)
def test_a_split_with_nothing_to_fit_on_says_what_it_lacks(groups, cause):
    with pytest.raises(InputError, match=cause):
        core_rows.split(3, groups and np.array(groups), 0.3, Draws(0))


def exact_bound(errors, rows, delta):
    return beta.isf(delta, errors + 1, rows - errors) if errors < rows else 1.0


def thresholded(candidates, is_positive, times, recall, margin=0.0):
    sides = Slices(("no", "yes"), is_positive.astype(int))
    return at_recall(
        candidates, sides, times, min_recall=Fraction(recall), margin=margin, budget=Budget(0.1), pub=BINOMIAL
    )


@stored_counts
@pytest.mark.parametrize("has_times", [False, True])
@pytest.mark.parametrize("recall", ["0.001", "0.3", "0.5", "0.85"])
@pytest.mark.parametrize(("tried", "margin"), [(1, 0.0), (3, 0.125)])
def test_the_threshold_is_the_order_statistic_and_the_fewest_false_alarms_win(
    recall, has_times, tried, margin
):
    for random in generators(4):
        is_positive, times = random.random(90) < 0.6, random.integers(0, 4, 90) if has_times else None
        candidates = list((random.normal(size=(tried, 90)) + is_positive).round(1))
        found = thresholded(candidates, is_positive, times, recall, margin)

        cases = np.repeat(np.arange(90), times if has_times else 1)
        truth, candidates = is_positive[cases], [scores[cases] for scores in candidates]
        positives, negatives = truth.sum(), (~truth).sum()
        within = [exact_bound(k, positives, 0.098 / tried) <= 1 - float(recall) for k in range(positives)]
        misses = sum(within) - 1
        lowest = [np.sort(scores[truth])[misses] for scores in candidates]
        thresholds = [low * (1 - math.copysign(margin, low)) for low in lowest]
        said = [scores >= threshold for scores, threshold in zip(candidates, thresholds, strict=True)]
        alarms = [each[~truth].sum() for each in said]
        kept = np.argmin(alarms)
        bounds = [
            (exact_bound(misses, positives, 0.098 / tried), exact_bound(each, negatives, 0.002 / tried))
            for each in alarms
        ]

        assert (found.run.step, found.threshold) == (kept, pytest.approx(thresholds[kept]))
        assert [step.errors for step in found.run.trace] == [(each != truth).sum() for each in said]
        assert [step.risk_bound for step in found.run.trace] == pytest.approx(list(map(max, bounds)))
        assert found.rows.predicted.codes[cases].tolist() == said[kept].tolist()
        assert [
            (each.given, each.rows, each.errors, each.delta, each.bound) for each in found.guarantees
        ] == [
            (None, len(cases), (said[kept] != truth).sum(), 0, pytest.approx(max(bounds[kept]))),
            ("yes", positives, misses, pytest.approx(0.098), pytest.approx(bounds[kept][0])),
            ("no", negatives, alarms[kept], pytest.approx(0.002), pytest.approx(bounds[kept][1])),
        ]


@stored_counts
@pytest.mark.parametrize("recall", ["0.05", "0.5", "0.9", "0.99"])
def test_the_fewest_positives_that_show_a_recall_are_those_that_the_refusal_names(recall):
    def with_positives(number):
        return thresholded([np.arange(2.0)], np.array([False, True]), np.array([1, number]), recall)

    least = next(n for n in range(1, 999) if float(recall) ** n <= 0.098)
    assert with_positives(least).guarantees[1].errors == 0
    for fewer in (0, least - 1):
        with pytest.raises(InputError, match=f"^{fewer} counted rows are positive.*at least {least}$"):
            with_positives(fewer)


@stored_counts
def test_a_recall_that_the_bound_just_reaches_is_shown():
    def missed(recall):
        return thresholded([np.arange(2.0)], np.array([False, True]), np.array([1, 99]), recall).guarantees[1]

    first = missed("0.9")
    reached = 1 - Fraction(first.bound)
    assert (missed(reached).errors, missed(reached + Fraction(1, 10**30)).errors) == (
        first.errors,
        first.errors - 1,
    )
