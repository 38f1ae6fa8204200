"""Costs, the excess over an old model, and the means of groups."""

import math
from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import microchoice as mc
from tests.guarantees.common import COSTS, SAID, certified, of, refusal, saved, screening, verifies

ROWS = screening()
GROUP_ERRORS = np.repeat(np.arange(8), [24, 54, 57, 38, 18, 6, 2, 1])
CASES = {
    "costs": ({0: 4480, 0.05: 500, 1: 20}, [0.02631, 0.01267, 0.01320, 0.01269]),
    "two models": ({0: 60, 0.5: 1910, 1: 30}, [0.51987, 0.51986, 0.50323, 0.50005]),
    "groups": (
        {k / 20: int((k == GROUP_ERRORS).sum()) for k in range(8)},
        [0.18729, 0.16065, 0.15711, 0.12514],
    ),
}
"""The bounds of Hoeffding, kl, Maurer–Pontil, and a bet with 22 equal stakes, at δ = 0.05."""


@pytest.mark.parametrize(("losses", "known"), CASES.values(), ids=list(CASES))
def test_the_known_values_are_met_and_betting_is_below_them_all(losses, known):
    names = ("hoeffding", "kl", "maurer-pontil", "betting", "anytime-betting")
    *usual, betting, anytime = (mc.get_pub(n).bound(losses=losses, log_inv_delta=math.log(20)) for n in names)
    assert usual == pytest.approx(known[:3], abs=6e-6)
    assert betting < anytime < min(known)


def test_a_cost_is_bounded_in_the_user_s_units_and_by_the_table_s_range():
    y, said = ["ill"] * 20 + ["well"] * 4980, ["well"] * 20 + ["ill"] * 500 + ["well"] * 4480
    [cost] = of(mc.certify_predictions(y, said, costs=COSTS), "cost")
    assert (cost.losses, cost.delta) == (((0.0, 4480), (0.05, 500), (1.0, 20)), pytest.approx(0.045))
    assert 20 * 0.009 < cost.bound < 20 * 0.01267
    [unseen] = of(mc.certify_predictions(y[20:] + y[:1], said[20:] + y[:1], costs=COSTS), "cost")
    assert unseen.losses[-1][0] == 0.05


@pytest.mark.parametrize(
    ("costs", "cause"),
    [
        ({("ill", "well"): 20}, r"no entry for .*\('well', 'ill'\)"),
        (COSTS | {("ill", "well"): -1}, "at least 0, not -1"),
        (COSTS | {("ill", "well"): math.nan}, "finite number"),
        (COSTS | {("ill", "well"): "high"}, "finite number"),
        (dict.fromkeys(COSTS, 0), "nothing to bound"),
        ({("Ill", "Well"): 20, ("Well", "Ill"): 1}, "no entry"),
        (COSTS | {("dead", "ill"): 3}, "no entry"),
        ({"ill": 20}, "must map each pair"),
        ("costs.csv", "must map each pair"),
    ],
)
def test_a_bad_table_of_costs_is_refused(costs, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.certify_predictions(ROWS.truth, ROWS.said, costs=costs)


def test_a_prediction_that_no_label_has_needs_its_own_costs():
    said = ROWS.said.mask(ROWS.score.between(1.3, 1.5), "refer")
    with pytest.raises(mc.InputError, match="refer"):
        mc.certify_predictions(ROWS.truth, said, costs=COSTS)
    c = mc.certify_predictions(ROWS.truth, said, costs=COSTS | {("ill", "refer"): 2, ("well", "refer"): 2})
    assert dict(of(c, "cost")[0].losses)[0.1] == (said == "refer").sum()


@pytest.mark.parametrize(
    "text",
    [
        "label,prediction,cost\n1,0,20\n0,1,1.5\n",
        "\ufeffCost;Label;Prediction\r\n20;1.0;0\r\n1,5;0; 1 \r\n0;1;1\r\n",
        "label,prediction,cost,why\n1,0,$20.00,a missed case\n0,1,$1.50,a needless test\n",
    ],
)
def test_a_file_of_costs_is_matched_to_numeric_classes(cli, tmp_path, text):
    rows = ROWS[["truth", "said"]].eq("ill").astype(int)
    (costs := tmp_path / "costs.csv").write_text(text, newline="")
    c = certified(cli, file := saved(rows, tmp_path), *SAID, "--costs", costs)
    same = mc.certify_predictions(rows.truth, rows.said, costs={(1, 0): 20, (0, 1): 1.5})
    assert c.guarantees == same.guarantees
    assert verifies(cli, c, file)
    assert "costs.csv" in refusal(cli, file, *SAID, "--costs", costs, "--out", costs)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,c\nill,well,20\nwell,ill,1\n", "needs the columns"),
        ("label,prediction,cost\nill,well,\nwell,ill,1\n", "missing or not finite on line 2"),
        ("label,prediction,cost\nill,well,20\nwell,ill,1\nill,well,2\n", "two entries"),
    ],
)
def test_a_bad_file_of_costs_is_refused(cli, tmp_path, text, cause):
    (costs := tmp_path / "costs.csv").write_text(text)
    assert cause in refusal(cli, saved(ROWS, tmp_path), *SAID, "--costs", costs)


def test_the_excess_may_be_negative_and_has_a_gate(cli, tmp_path):
    file = saved(ROWS, tmp_path)
    c = certified(cli, file, *SAID, "--against", "old", "--max-excess", 0)
    counted = (ROWS.said != ROWS.truth).mean() - (ROWS.old != ROWS.truth).mean()
    assert counted < of(c, "excess")[0].bound < 0
    assert c.guarantees == mc.certify_predictions(ROWS.truth, ROWS.said, against=ROWS.old).guarantees
    assert verifies(cli, c, file)
    assert not verifies(cli, c, saved(ROWS.assign(old=ROWS.said), tmp_path))
    worse = ("--label", "truth", "--predictions", "old", "--against", "said", "--max-excess", 0)
    assert cli("certify", saved(ROWS, tmp_path), *worse).status == 1
    assert "--max-excess needs --against" in refusal(cli, file, *SAID, "--max-excess", 0)
    assert "cannot be both" in refusal(cli, file, *SAID, "--against", "said")


def test_a_misspelt_old_model_does_not_flatter_the_new(cli, tmp_path):
    with pytest.raises(mc.DoubtError, match="old-answers-are-errors"):
        mc.certify_predictions(ROWS.truth, ROWS.said, against=ROWS.old.replace("ill", "sick"))
    for old, cause in [(ROWS.old.str.title(), "nearly identical"), (ROWS.score, "scores")]:
        assert cause in refusal(cli, saved(ROWS.assign(old=old), tmp_path), *SAID, "--against", "old")


def test_every_row_of_a_group_counts_through_its_mean_and_nothing_is_drawn():
    wrong = (np.arange(20) < GROUP_ERRORS[:, None]).ravel()
    y, groups = np.arange(4000) % 2, np.arange(4000) // 20
    c = mc.certify_predictions(y, y ^ wrong, groups=groups, pub="betting", max_risk=0.125)
    assert (c.seed, c.n, c.gates[0].passed) == (None, 4000, True)
    assert [times for _, times in c.guarantees[0].losses] == [24, 54, 57, 38, 18, 6, 2, 1]
    assert mc.verify(c, y=y, predicted=y ^ wrong, groups=groups)


def test_each_group_weighs_the_same_whatever_its_size():
    """One large group is always right, and the small ones are wrong half of the time."""
    groups = np.r_[np.zeros(5000, dtype=int), 1 + np.arange(400) // 2]
    y = np.arange(5400) % 2
    assert mc.certify_predictions(y, np.where(groups, 0, y), groups=groups, pub="betting").risk_bound > 0.5


def test_a_rate_beside_a_loss_still_counts_one_row_of_each_group():
    options = {"groups": ROWS.unit, "costs": COSTS, "per_class": True}
    c = mc.certify_predictions(ROWS.truth, ROWS.said, **options, seed=1)
    assert sum(each.rows for each in of(c, "miss")) == c.n == ROWS.unit.nunique()
    assert of(c, "cost")[0].rows == len(ROWS)
    with pytest.raises(mc.InputError, match="needs a fixed seed"):
        mc.certify_predictions(ROWS.truth, ROWS.said, **options, max_cost=1)


def test_a_trained_classifier_gets_a_cost_too():
    X = ROWS[["score"]]
    model = mc.CertifiedClassifier(LogisticRegression(), costs=COSTS, random_state=0).fit(X, ROWS.truth)
    assert mc.verify(model.certificate_, X, ROWS.truth, model=model)
    assert 0.5 < of(model.certificate_, "cost")[0].bound < 2
    with pytest.raises(mc.InputError, match="cannot bound the cost"):
        mc.certify_perceptron(X, ROWS.truth, costs=COSTS)


def test_the_binomial_tail_is_no_pub_for_a_loss():
    with pytest.raises(mc.InputError, match="holds for errors, and for no other loss"):
        mc.certify_predictions(ROWS.truth, ROWS.said, costs=COSTS, pub="binomial")


class Scaled(mc.LossPub):
    """Betting's distance from the mean, times a factor."""

    name = "scaled"

    def __init__(self, factor):
        self.factor = Fraction(factor)

    def bound(self, *, losses, log_inv_delta):
        own = Fraction(mc.get_pub("betting").bound(losses=losses, log_inv_delta=log_inv_delta))
        return losses.mean + self.factor * (own - losses.mean)


def test_an_outside_value_below_betting_rests_on_the_user_s_word():
    given = {"y": ROWS.truth, "predicted": ROWS.said}
    c = mc.certify_predictions(**given, costs=COSTS, pub=Scaled(1.01))
    assert (c.assumed, bool(mc.verify(c, **given))) == ((), True)
    with pytest.raises(mc.DoubtError, match="--assume pub-has-its-level"):
        mc.certify_predictions(**given, costs=COSTS, pub=Scaled(0.99))
    c = mc.certify_predictions(**given, costs=COSTS, pub=Scaled(0.99), assume="pub-has-its-level")
    assert "has its level" in c.summary().split("\n")[2]
    assert mc.verify(c, **given, pub=Scaled(0.99))
    assert not mc.verify(c, **given, pub=Scaled(1))
    with pytest.raises(mc.InputError, match="is too low"):
        mc.certify_predictions(**given, costs=COSTS, pub=Scaled(0.3), assume="pub-has-its-level")
