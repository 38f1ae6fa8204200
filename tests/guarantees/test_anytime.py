"""Bounds that hold however often the user looks."""

import math

import pytest

import microchoice as mc
from tests.guarantees.common import COSTS, SAID, certified, of, refusal, saved, screening, verifies

ROWS = screening()


@pytest.mark.parametrize(
    ("errors", "n", "exact", "known", "over_looks"),
    [
        (0, 200, 0.014867, 0.024498, 0.065727),
        (20, 2000, 0.014498, 0.019088, 0.028343),
        (1000, 10_000, 0.105071, 0.109904, 0.119386),
    ],
)
def test_the_bound_lies_between_the_exact_one_and_the_known_bet(errors, n, exact, known, over_looks):
    y = [0, 1] * (n // 2)
    said = [1 - label for label in y[:errors]] + y[errors:]
    assert exact < mc.certify_predictions(y, said, anytime=True).risk_bound < known - 1e-6
    lemma_2 = mc.certify_predictions(y, said, anytime=True, pub="anytime-binomial")
    assert lemma_2.risk_bound == pytest.approx(over_looks, abs=1e-6)
    assert mc.verify(lemma_2, y=y, predicted=said)


def test_the_sentence_says_so_and_every_guarantee_uses_an_anytime_pub(cli, tmp_path):
    flags = ("--anytime", "--pub", "betting", "--against", "old", "--by", "region")
    c = certified(cli, file := saved(ROWS, tmp_path), *SAID, *flags)
    assert "at this look and at every other" in c.summary()
    assert {each.pub for each in c.guarantees} == {"anytime-betting"}
    assert of(c, "error")[0].delta == pytest.approx(c.guarantees[0].delta / (4 * 5))
    assert verifies(cli, c, file)


def test_the_order_of_the_rows_plays_no_part():
    one, other = (
        mc.certify_predictions(
            rows.truth, rows.said, anytime=True, costs=COSTS, by=rows.region, precision=True
        )
        for rows in (ROWS, ROWS[::-1])
    )
    assert one.guarantees == other.guarantees


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--label", "truth", "--model", "tree"), "refit"),
        (("--label", "truth", "--scores", "score", "--positive", "ill", "--min-recall", 0.9), "threshold"),
        ((*SAID, "--group", "unit", "--per-class"), "drawn from each group"),
        ((*SAID, "--group", "unit", "--pub", "anytime-binomial"), "drawn from each group"),
        ((*SAID, "--pub", "binomial"), "one number of rows"),
        ((*SAID, "--pub", "kl"), "one number of rows"),
        ((*SAID, "--pub", "anytime-binomial", "--against", "old"), "no other loss"),
    ],
)
def test_what_it_cannot_cover_is_refused_by_name(cli, tmp_path, flags, cause):
    assert cause in refusal(cli, saved(ROWS, tmp_path), *flags, "--anytime")


class OneLook(mc.AnytimePub):
    name = "one-look"

    def __init__(self, cost=0.0):
        self.cost = cost

    def gap(self, *, errors, n, log_inv_delta):
        return mc.get_pub("binomial").gap(errors=errors, n=n, log_inv_delta=log_inv_delta + self.cost)


def test_an_outside_pub_is_held_to_the_anytime_bet():
    given = {"y": ROWS.truth, "predicted": ROWS.said}
    with pytest.raises(mc.DoubtError, match="anytime-betting"):
        mc.certify_predictions(**given, anytime=True, pub=OneLook())
    assert mc.verify(mc.certify_predictions(**given, anytime=True, pub=OneLook(2 * math.log(2001))), **given)
