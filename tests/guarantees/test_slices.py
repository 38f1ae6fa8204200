"""Precision, subgroups, abstentions, and tables that are grouped already."""

import html

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from sklearn.linear_model import LogisticRegression

import microchoice as mc
from tests.guarantees.common import COSTS, SAID, certified, of, refusal, saved, screening, verifies

ROWS = screening()
WRONG = ROWS.truth != ROWS.said
GROUPED = ROWS.groupby(["truth", "said", "region"]).size().rename("n").reset_index()


def test_each_slice_has_the_exact_bound_at_its_share():
    c = mc.certify_predictions(ROWS.truth, ROWS.said, precision=True, by=ROWS.region, per_class=True)
    assert sum(each.delta for each in c.guarantees) == pytest.approx(0.05)
    for quantity, column in [("miss", ROWS.truth), ("false_discovery", ROWS.said), ("error", ROWS.region)]:
        assert [each.given for each in of(c, quantity)] == sorted(set(column))
        for each in of(c, quantity):
            rows, errors = (column == each.given).sum(), WRONG[column == each.given].sum()
            assert each.delta == pytest.approx(0.05 / 4 / column.nunique())
            assert each.bound == pytest.approx(beta.isf(each.delta, errors + 1, rows - errors))
    assert "0.00313 for the error rate of each region" in c.summary()


def test_predictions_that_are_no_label_take_their_share_too():
    """Otherwise the few guesses that happen to be right would be bounded as if they had been the only ones."""
    c = mc.certify_predictions([0] * 999 + [7], range(1, 1001), precision=True)
    assert [each.delta for each in of(c, "false_discovery")] == pytest.approx([0.025 / 1001] * 2)


def test_a_slice_with_too_few_rows_says_how_many_it_needs(cli, tmp_path):
    result = cli("certify", saved(ROWS, tmp_path), *SAID, "--by", "region", "--max-subgroup-risk", 0.2)
    assert "Too few rows for 'isle': even with no error, a bound of 20.0% takes 23." in result.out
    assert (result.status, "The bound of region 'isle'" in result.err, "'north'" in result.err) == (
        1,
        True,
        False,
    )


def test_subgroups_of_several_columns_of_numbers_and_of_missing_cells(cli, tmp_path):
    rows = ROWS.assign(band=(ROWS.unit % 12).mask(ROWS.unit < 9), region=ROWS.region.mask(ROWS.unit < 5))
    c = certified(cli, file := saved(rows, tmp_path), *SAID, "--by", "band", "--by", "REGION")
    assert [each.given for each in of(c, "error")] == [
        *range(12),
        "(missing)",
        "NA",
        "isle",
        "north",
        "south",
        "(missing)",
    ]
    assert (
        c.guarantees == mc.certify_predictions(rows.truth, rows.said, by=rows[["band", "region"]]).guarantees
    )
    assert verifies(cli, c, file)
    assert not verifies(cli, c, saved(rows.assign(band=ROWS.unit % 5), tmp_path))
    renamed = saved(rows.rename(columns={"band": "age"}), tmp_path)
    assert verifies(cli, c, renamed, "--by", "age", "--by", "region")


@pytest.mark.parametrize(
    ("by", "cause"),
    [(ROWS.region[:9], "lengths must match"), ("region", "there is no column 'region'"), ({}, "one column")],
)
def test_bad_subgroups_are_refused(by, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.certify_predictions(ROWS.truth, ROWS.said, by=by)


def test_too_many_subgroups_are_refused():
    with pytest.raises(mc.InputError, match="limit is 10,000 subgroups"):
        mc.certify_predictions([0, 1] * 6000, [0, 1] * 6000, by=np.arange(12_000))


def test_a_learner_takes_its_subgroups_from_x_or_from_a_dropped_column(cli, tmp_path):
    X = ROWS[["score"]].assign(band=ROWS.unit % 3)
    model = mc.CertifiedClassifier(LogisticRegression(), by="band", random_state=0).fit(X, ROWS.truth)
    assert sum(each.rows for each in of(model.certificate_, "error")) == 1000
    assert mc.verify(model.certificate_, X, ROWS.truth, model=model)
    assert mc.verify(mc.certify_tree(X, ROWS.truth, by="band", precision=True), X, ROWS.truth)
    file = saved(ROWS[["score", "region", "truth"]], tmp_path)
    c = certified(cli, file, "--method", "untouched", "--by", "region", "--drop", "region")
    assert (c.columns.names, len(of(c, "error")), verifies(cli, c, file)) == (("score",), 4, True)
    assert "cannot bound each region" in refusal(cli, file, "--by", "region")


@pytest.mark.parametrize("value", ["?", "", "unsure", "-1", "NA"])
@pytest.mark.parametrize("classes", [("ill", "well"), ("1", "0")])
def test_abstentions_are_errors_except_among_the_answers(cli, tmp_path, value, classes):
    gave_up = ROWS.score.between(1.2, 1.6)
    rows = ROWS[["truth", "said"]].replace(dict(zip(["ill", "well"], classes, strict=True)))
    file = saved(rows.assign(said=rows.said.mask(gave_up, value)), tmp_path)
    c = certified(cli, file, *SAID, "--abstain", value)
    assert [(each.quantity, each.given, each.rows, each.errors) for each in c.guarantees] == [
        ("error", None, 2000, (WRONG | gave_up).sum()),
        ("abstention", None, 2000, gave_up.sum()),
        ("error", "answered", (~gave_up).sum(), (WRONG & ~gave_up).sum()),
    ]
    assert (c.warnings, verifies(cli, c, file)) == ((), True)


def test_in_python_any_value_may_be_the_abstention():
    y, mixed = [0, 1] * 50, [0, 1] * 45
    for value, abstain in [("?", "?"), (None, ""), (np.nan, ""), (-1, -1)]:
        c = mc.certify_predictions(y, [*mixed, *[value] * 10], abstain=abstain)
        assert of(c, "abstention")[0].errors == 10
    assert of(mc.certify_predictions(y, ["?"] * 100, abstain="?"), "error")[0].bound == 1
    for said, abstain, cause in [(y, 1, "is a class"), ([*mixed, *[-1] * 10], 9, "no prediction is 9")]:
        with pytest.raises(mc.InputError, match=cause):
            mc.certify_predictions(y, said, abstain=abstain)


def test_a_grouped_table_gives_the_bounds_of_its_rows(cli, tmp_path):
    (costs := tmp_path / "costs.csv").write_text("label,prediction,cost\nill,well,20\nwell,ill,1\n")
    flags = ("--by", "region", "--precision", "--costs", costs)
    c = certified(cli, file := saved(GROUPED, tmp_path), *SAID, *flags, "--count", "n")
    rows = mc.certify_predictions(ROWS.truth, ROWS.said, by=ROWS.region, precision=True, costs=COSTS)
    for name in ("guarantees", "rows", "n", "majority_errors", "class_counts"):
        assert getattr(c, name) == getattr(rows, name)
    assert verifies(cli, c, file)
    assert not verifies(cli, c, saved(GROUPED.assign(n=GROUPED.n + 1), tmp_path))


def test_a_billion_predictions_and_counts_with_thousands_marks(cli, tmp_path):
    (file := tmp_path / "rows.csv").write_text(
        'truth,said,n\na,a,"899,999,000"\nb,b,"99,000,000"\nb,a,"1,001,000"\n'
    )
    c = certified(cli, file, "--predictions", "said", "--count", "n")
    assert (c.n, c.train_errors) == (10**9, 1_001_000)
    assert 0.001001 < c.risk_bound < 0.001003


def test_a_row_of_totals_and_a_doubtful_point_are_not_counted(cli, tmp_path):
    flags, file = ("--predictions", "said", "--count", "n"), tmp_path / "rows.csv"
    file.write_text("truth,said,n\na,a,70\nb,b,10\nb,a,20\nTotal,Total,100\n")
    assert "holds the total" in refusal(cli, file, *flags)
    file.write_text("truth;said;n\na;a;700\nb;b;100\nb;a;2.000\n")
    assert "--decimal" in refusal(cli, file, *flags)
    c = certified(cli, file, *flags, "--decimal", ",")
    assert (c.train_errors, verifies(cli, c, file)) == (2000, True)


@pytest.mark.parametrize("name", ["n", "count_star()", "COUNT(*)", "f0_", "num_rows"])
def test_a_grouped_table_is_not_counted_as_a_few_rows(cli, tmp_path, name):
    table = GROUPED.rename(columns={"n": name}).assign(mean_score=np.linspace(0.1, 0.9, len(GROUPED)))
    assert "--count" in refusal(cli, saved(table, tmp_path), *SAID)


def test_a_count_with_any_name_shows_if_it_is_the_only_other_column(cli, tmp_path):
    file = saved(GROUPED.rename(columns={"n": "patients"}), tmp_path)
    assert "patients-is-no-count" in refusal(cli, file, *SAID, "--by", "region")
    assert certified(cli, file, *SAID, "--by", "region", "--assume", "patients-is-no-count").n == len(GROUPED)


def test_rows_with_a_feature_named_like_a_count_are_certified(cli, tmp_path):
    rows = ROWS.assign(size=ROWS.unit + 2, key=[f"k{i}" for i in range(2000)])
    for columns in (["size"], ["size", "key"], ["size", "score", "region"]):
        assert certified(cli, saved(rows[["truth", "said", *columns]], tmp_path), *SAID).n == 2000


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ([1, 2.5], "weights are not counts"),
        ([1, -1], "at least 0"),
        ([1, None], "data row 2"),
        ([1, "2"], "whole numbers"),
        ([0, 0], "sum to 0"),
        ([10**12, 1], "not from 1 to"),
        ([1], "lengths must match"),
        ([5, 0], "only one class"),
    ],
)
def test_bad_counts_are_refused(counts, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.certify_predictions(["a", "b"], ["a", "b"], counts=counts)


def test_counts_go_with_neither_groups_nor_training(cli, tmp_path):
    file = saved(GROUPED, tmp_path)
    assert "cannot have groups" in refusal(
        cli, file, *SAID, "--count", "n", "--group", "region", "--text", "region"
    )
    assert "needs the rows themselves" in refusal(cli, file, "--label", "truth", "--count", "n")


def test_a_subgroup_s_name_stays_text(cli, tmp_path):
    name = "<script>\x1b[2J"
    by = pd.Series(np.where(ROWS.unit % 2, name, "plain"), name=name)
    c = mc.certify_predictions(ROWS.truth, ROWS.said, by=by, about={name: name})
    (stored := tmp_path / "cert.json").write_text(c.to_json())
    assert cli("show", stored, "--html", page := tmp_path / "page.html").status == 0
    assert "\x1b" not in c.summary() + page.read_text() + cli("show", stored, "--steps").out
    assert "<script>" not in page.read_text() + c._repr_html_()
    assert "<script>" in html.unescape(page.read_text())
    c.plot(tmp_path / "plot.svg")
