"""Each theorem says what may depend on what. So one input is changed, and an output must not move."""

import math
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

import microchoice as mc
from microchoice.core.draws import Draws
from proofs_checks.support.marks import EXAMPLES, checks
from proofs_checks.whole_path import by_hand
from proofs_checks.whole_path.runs import RUNS, SEED, WITH_ALL_OPTIONS, WITH_DEFAULTS, Rows, over, rows_of


def streams_of(run, rows):
    """The keys of the streams that a run opens, each with its first word."""
    opened, real = set(), Draws._stream

    def spy(draws, *key):
        opened.add((draws.seed, *key, int(real(draws, *key).random_raw())))
        return real(draws, *key)

    with patch.object(Draws, "_stream", spy):
        run.issue(rows)
    return opened


@checks("who_sees_what", EXAMPLES)
@checks("independent_draws", EXAMPLES)
@over([*WITH_DEFAULTS, *WITH_ALL_OPTIONS])
def test_the_random_words_do_not_change_with_the_cells_or_the_labels_and_no_two_streams_are_one(run):
    opened = streams_of(run, rows_of(700))
    assert opened == streams_of(run, rows_of(700, seed=1))
    assert {seed for seed, *_ in opened} <= {run.options.get("seed", SEED)}
    assert len({word for *_, word in opened}) == len(opened)


@checks("independent_draws", EXAMPLES)
@over([run for run in RUNS if run.options.keys() == {"groups"}])
def test_the_default_seed_is_fresh(run):
    seeds = {replace(run, options=run.options | {"seed": None}).issue(rows_of(700))[0].seed for _ in range(3)}
    assert len(seeds) == 3
    assert max(seeds) > 2**32


@checks("who_sees_what", EXAMPLES)
@over([run for run in WITH_ALL_OPTIONS if run.via == "function" and "fit_fraction" not in run.options])
def test_the_other_rows_of_a_group_play_no_part(run):
    rows, other, run = rows_of(700), rows_of(700, seed=1), replace(run, options=run.options | {"pub": None})
    is_drawn = np.isin(np.arange(700), by_hand.one_row_of_each(rows.groups, run.options["seed"]))
    mixed = Rows(
        np.where(is_drawn[:, None], rows.X, other.X), np.where(is_drawn, rows.y, other.y), rows.groups
    )
    first, second = (run.issue(each)[0] for each in (rows, mixed))
    unseen = {
        name: getattr(first, name) for name in ("fingerprint", "majority_errors", "warnings", "checksum")
    }
    assert replace(second, **unseen) == first


@checks("who_sees_what", EXAMPLES)
@over([run for run in WITH_DEFAULTS if run.method.name == "untouched"])
def test_an_iterate_does_not_change_with_the_rows_that_it_left_untouched(run):
    run, rows, other = replace(run, options={"keep": "last"}), rows_of(700), rows_of(700, seed=1)
    path = {"seed": SEED, "restart": 0, "steps": 4, "bias": True}
    untouched = by_hand.perceptron(rows.X, 2 * rows.y - 1, by_hand.pilot_of(700, SEED), **path)[0][-1][-1]
    mixed = Rows(
        np.where(untouched[:, None], 50 * other.X, rows.X), np.where(untouched, 1 - other.y, rows.y), None
    )
    first, second = (run.issue(each)[0] for each in (rows, mixed))
    assert (first.weights, first.intercept, first.fill) == (second.weights, second.intercept, second.fill)
    assert first.train_errors != second.train_errors


class Words:
    """A stream whose words are chosen."""

    def __init__(self, *batches):
        self.batches = iter(batches)

    def random_raw(self, size=None):
        return np.array(next(self.batches), dtype=np.uint64)


@checks("independent_draws", EXAMPLES)
def test_the_rare_words_are_handled_without_favour():
    """A tie is drawn again, a word above the last fair one is skipped, and a zero word makes a uniform longer."""
    with patch.object(Draws, "_stream", return_value=Words([5, 5, 9], [3, 1, 2])):
        assert Draws(0).split_order(3).tolist() == [1, 2, 0]
    with patch.object(Draws, "_stream", return_value=Words([2**64 - 1, 2**64 - 2, 4])):
        assert next(Draws(0).probes(3)).tolist() == [2, 1]
    with patch.object(Draws, "_stream", return_value=Words(0, 3, 1)):
        uniforms = Draws(0).uniforms()
        assert [next(uniforms), next(uniforms)] == [math.ldexp(3, -128), math.ldexp(1, -64)]


@checks("who_sees_what", EXAMPLES)
@over([run for run in RUNS if run.kind.takes == "estimators" and run.options.keys() <= {"groups"}])
def test_a_split_that_leaves_nothing_to_fit_on_is_refused(run):
    with pytest.raises(mc.InputError, match="leaves none to fit on"):
        replace(run, options=run.options | {"fit_fraction": 0.001}).issue(rows_of(700))
