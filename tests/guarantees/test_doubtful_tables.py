"""Tables on which a gate would pass that should not, if their other columns were taken at face value."""

import numpy as np
import pandas as pd
import pytest

import microchoice as mc
from tests.guarantees.common import COSTS, SAID, certified, of, refusal, saved, screening, verifies

P = ("--label", "y", "--predictions", "p")
RIGHT = {"a,a": 500, "b,b": 500}


@pytest.fixture
def table(tmp_path):
    def write(header, rows, name="rows.csv"):
        rows = rows if isinstance(rows, dict) else dict.fromkeys(rows, 1)
        (tmp_path / name).write_text("".join(f"{row}\n" * k for row, k in {header: 1, **rows}.items()))
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("rows", "flags"),
    [
        ({"a,fox": 200}, ["--max-false-discovery", 0.05]),
        ({"a,unsure": 5, "a,no idea": 200}, ["--abstain", "unsure"]),
    ],
)
def test_a_prediction_that_is_no_label_escapes_no_gate(cli, table, rows, flags):
    file = table("y,p", RIGHT | rows)
    assert "--assume other-answers-are-errors" in refusal(cli, file, *P, *flags)
    c = certified(cli, file, *P, *flags, "--assume", "other-answers-are-errors")
    assert "is no abstention" in c.summary()
    assert verifies(cli, c, file)


@pytest.mark.parametrize(
    "names", [("1.1", "1.10"), ("123456789012345.11", "123456789012345.111"), ("7", "007")]
)
def test_subgroups_that_may_differ_are_kept_apart(cli, table, names):
    good, bad = names
    file = table("y,p,v", {f"a,a,{good}": 900, f"b,b,{good}": 900, f"a,b,{bad}": 40})
    found = of(certified(cli, file, *P, "--by", "v"), "error")
    assert {each.given: each.errors for each in found} == {good: 0, bad: 40}


@pytest.mark.parametrize("separator", ";\t|")
@pytest.mark.parametrize("mark", ".,")
def test_an_amount_that_may_be_out_by_a_thousand_needs_its_decimal_mark(cli, table, separator, mark):
    def written(*rows, name="rows.csv"):
        header, *rows = (separator.join(row.split()) for row in rows)
        return table(header, rows, name)

    counts = written("y p n", f"a a 50{mark}000", f"b b 45{mark}000", f"a b 2{mark}000")
    assert "--decimal" in refusal(cli, counts, *P, "--count", "n")
    assert certified(cli, counts, *P, "--count", "n", "--decimal", mark).n == 97
    costs = written("label prediction cost", f"a b 1{mark}500", "b a 1", name="costs.csv")
    assert "--decimal" in refusal(cli, table("y,p", RIGHT), *P, "--costs", costs)


def test_two_columns_of_costs_are_refused(cli, table):
    costs = table("label,prediction,cost,Cost", ["a,b,1,9", "b,a,1,9"], "costs.csv")
    assert "once each" in refusal(cli, table("y,p", RIGHT), *P, "--costs", costs)


@pytest.mark.parametrize("flags", [["--by", "region"], []])
@pytest.mark.parametrize("total", ["", "NULL", "Total", "All", "Grand total"])
def test_subtotals_are_refused(cli, table, total, flags):
    rows = [
        f"{pair},{region},{n * k}"
        for pair, n in [("a,a", 200), ("b,b", 150), ("a,b", 4)]
        for region, k in [("N", 1), ("S", 2), (total, 3)]
    ]
    assert "--assume no-subtotals" in refusal(cli, table("y,p,region,n", rows), *P, "--count", "n", *flags)
    honest = table("y,p,region,n", [*rows[:-1], f"a,b,{total},13"])
    assert certified(cli, honest, *P, "--count", "n", *flags).n == 6 * 354 + 1


def test_totals_in_several_rows_are_refused():
    y = ["a", "b", "Total", "Total"]
    with pytest.raises(mc.DoubtError, match="subtotals"):
        mc.certify_predictions(y, ["a", "a", "Total", "Total"], counts=[90, 10, 60, 40])


def test_an_old_model_s_empty_cells_are_not_taken_for_abstentions(cli, table):
    file = table("y,p,old", {"a,a,a": 300, "b,b,b": 300, "a,b,a": 100, "a,a,": 300})
    assert "old-answers-are-errors" in refusal(cli, file, *P, "--against", "old", "--abstain", "")


@pytest.mark.parametrize(
    "name", ["num_predictions", "n_patients", "number of calls", "volume", "visit_count"]
)
def test_counts_are_known_by_other_names(cli, table, name):
    rows = [f"{pair},r{i},{10 + i}" for i in range(40) for pair in ("a,a", "b,b")]
    assert "--count" in refusal(cli, table(f"y,p,region,{name}", [*rows, "a,b,r0,5000"]), *P)


@pytest.mark.parametrize(("option", "column"), [("against", "old"), ("by", "region"), ("groups", "unit")])
def test_a_series_in_another_order_is_refused(option, column):
    rows = screening()
    shuffled = rows[column].sample(frac=1, random_state=0)
    with pytest.raises(mc.InputError, match="index of y in another order"):
        mc.certify_predictions(rows.truth, rows.said, **{option: shuffled})
    assert mc.certify_predictions(rows.truth, rows.said, **{option: shuffled.loc[rows.index]})


def test_verify_notices_other_columns_with_the_same_counts(cli, table):
    file = table("y,p,region", {"a,a,N": 300, "b,b,S": 300, "a,b,N": 20})
    c = certified(cli, file, *P, "--by", "region")
    assert verifies(cli, c, file)
    assert not verifies(cli, c, table("y,p,region", {"a,a,S": 300, "b,b,N": 300, "a,b,N": 20}))


def test_verify_and_the_page_show_what_was_asked(cli, tmp_path):
    rows = screening()
    c = mc.certify_predictions(rows.truth, rows.said, costs=COSTS, against=rows.old, max_risk=0.01)
    (stored := tmp_path / "cert.json").write_text(c.to_json())
    assert "The gate --max-risk 0.01 FAILED." in cli("verify", stored, saved(rows, tmp_path), *SAID).out
    cli("show", stored, "--html", page := tmp_path / "page.html")
    assert "Cost of predicting" in page.read_text()


def test_one_class_against_the_rest_needs_only_the_costs_of_its_own_mistakes():
    random = np.random.default_rng(0)
    y = random.choice(["a", "b", "c"], 900)
    X = (y == "a")[:, None] + random.normal(size=(900, 2)) / 2
    costs = pd.DataFrame(
        [("a", "not a", 5), ("b", "a", 1), ("c", "a", 2)], columns=["label", "prediction", "cost"]
    )
    options = {"method": "untouched", "positive": "a", "max_steps": 9, "seed": 0}
    assert mc.verify(mc.certify_perceptron(X, y, costs=costs, **options), X, y)
    with pytest.raises(mc.InputError, match=r"no entry .* \('c', 'a'\);"):
        mc.certify_perceptron(X, y, costs=costs[:2], **options)


def test_a_score_that_no_float_holds_is_refused(cli, table):
    file = table("y,s", {f"a,{2**53 + 3}": 99, "b,5": 99})
    flags = ["--label", "y", "--scores", "s", "--positive", "a", "--min-recall", 0.9]
    assert "too many digits" in refusal(cli, file, *flags)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"costs": {("a", "b"): np.array([1, 2]), ("b", "a"): 1}}, "finite number"),
        ({"model_file": "a\0"}, "cannot be the name of a file"),
        ({"by": ["region", "sex"]}, "a frame or a dict"),
        ({"counts": ["1", "2", "3"]}, "not the text"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.certify_predictions(["a", "b", "a"], ["a", "b", "b"], **options)


def test_advice_says_when_it_is_for_another_bound(cli, table):
    result = cli("certify", table("y,p", {"a,a": 160, "b,b": 160}), *P, "--anytime", "--max-risk", 0.01)
    assert "this run's takes more" in " ".join(result.err.split())
