"""A threshold for a recall."""

import numpy as np
import pytest
from scipy.stats import beta, binom
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

import microchoice as mc
from tests.guarantees.common import certified, refusal, saved, screening, verifies

ROWS = screening(4000)
SCORES = ("--label", "truth", "--scores", "score", "--positive", "ill", "--min-recall", 0.9)


def test_the_threshold_is_the_highest_order_statistic_that_the_recall_allows():
    c = mc.certify_threshold(ROWS.truth, ROWS.score, positive="ill", min_recall=0.9)
    ill, well = (np.sort(ROWS.score[ROWS.truth == label]) for label in ("ill", "well"))
    _, missed, alarms = c.guarantees
    assert binom.cdf(missed.errors, len(ill), 0.1) <= 0.049 < binom.cdf(missed.errors + 1, len(ill), 0.1)
    assert c.threshold == ill[missed.errors]
    assert (alarms.given, alarms.errors) == ("well", (well >= c.threshold).sum())
    assert alarms.bound == pytest.approx(beta.isf(0.001, alarms.errors + 1, len(well) - alarms.errors))
    assert mc.verify(c, y=ROWS.truth, scores=ROWS.score)
    assert "the recall of 'ill' is at least 90.0%" in c.summary()


def test_ties_are_called_positive():
    scores = (ROWS.score > 1).astype(int)
    c = mc.certify_threshold(ROWS.truth, scores, "ill", 0.99)
    assert (c.threshold, c.class_counts[0].errors, c.guarantees[2].bound) == (0, 0, 1)
    assert mc.verify(c, y=ROWS.truth, scores=scores)


def test_all_other_classes_are_negative_and_counts_may_stand_for_rows():
    y = ROWS.truth.mask((ROWS.truth == "well") & (ROWS.unit < 99), "tired")
    whole = mc.certify_threshold(y, scores := ROWS.score.round(1), "ill", 0.9)
    table = y.to_frame().assign(score=scores).value_counts().reset_index()
    grouped = mc.certify_threshold(table.truth, table.score, "ill", 0.9, counts=table["count"])
    assert (whole.threshold, whole.guarantees) == (grouped.threshold, grouped.guarantees)
    assert whole.guarantees[2].given == "not ill"
    assert mc.verify(grouped, y=table.truth, scores=table.score, counts=table["count"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"min_recall": 0.999}, "too few to show a recall of 0.999 .* at least 3,015"),
        ({"min_recall": 90}, "strictly between 0 and 1"),
        ({"min_recall": 1}, "strictly between 0 and 1"),
        ({"positive": "sick"}, "not among"),
        ({"positive": None}, "--positive"),
        ({"scores": ROWS.score.mask(ROWS.index == 7)}, "score is missing .* data row 8"),
        ({"scores": ROWS.score.mask(ROWS.index == 7, np.inf)}, "not finite"),
        ({"scores": ROWS.said}, "must be numbers"),
        ({"scores": np.c_[ROWS.score, ROWS.score]}, "one score a row"),
        ({"scores": ROWS.score[:5]}, "lengths must match"),
        ({"scores": 2**60 + np.arange(4000)}, "more digits"),
        ({"by": ROWS.region}, "depends on the counted rows"),
        ({"precision": True}, "depends on the counted rows"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.certify_threshold(
            **{"y": ROWS.truth, "scores": ROWS.score, "positive": "ill", "min_recall": 0.9} | change
        )


@pytest.mark.parametrize("how", [{}, {"sep": ";", "decimal": ","}])
def test_the_command_finds_the_same_threshold_and_gates_its_false_alarms(cli, tmp_path, how):
    c = certified(cli, file := saved(ROWS, tmp_path, **how), *SCORES, "--max-false-alarms", 0.5)
    assert c.guarantees == mc.certify_threshold(ROWS.truth, ROWS.score, "ill", 0.9).guarantees
    assert verifies(cli, c, file)
    assert cli("show", file.with_name("cert.json"), "--steps", "--html", tmp_path / "page.html").status == 0
    assert cli("certify", file, *SCORES, "--max-false-alarms", 0.11, "--plot", tmp_path / "a.svg").status == 1
    assert "not both" in refusal(cli, file, *SCORES, "--predictions", "said")
    assert "--min-recall" in refusal(cli, file, *SCORES[:-2])
    assert "on line 9" in refusal(
        cli, saved(ROWS.assign(score=ROWS.score.mask(ROWS.index == 7)), tmp_path), *SCORES
    )


@pytest.mark.parametrize(
    "candidate", [LogisticRegression(), GaussianNB(), [GaussianNB(), LogisticRegression()]]
)
def test_the_estimator_predicts_with_its_threshold(candidate):
    X, fresh = ROWS[["score"]], screening(50_000, seed=1)
    model = mc.CertifiedClassifier(candidate, min_recall=0.9, positive="ill", random_state=0).fit(
        X, ROWS.truth
    )
    said = model.predict(fresh[["score"]]) == "ill"
    assert 0.9 < said[fresh.truth == "ill"].mean() < 0.96
    assert said[fresh.truth == "well"].mean() < model.certificate_.guarantees[2].bound < 0.3
    for given in (model, model.estimator_):
        assert mc.verify(model.certificate_, X, ROWS.truth, model=given)


def test_the_estimator_refuses_what_a_threshold_cannot_do():
    for options, y, cause in [
        ({"min_recall": 0.9}, ROWS.region, "needs two classes"),
        ({"positive": "ill"}, ROWS.truth, "no use without it"),
        ({"min_recall": 0.9, "per_class": True}, ROWS.truth, "cannot go with --min-recall"),
    ]:
        with pytest.raises(mc.InputError, match=cause):
            mc.CertifiedClassifier(GaussianNB(), **options).fit(ROWS[["score"]], y)
