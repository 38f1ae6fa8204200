"""Labels and predictions are read in one vocabulary."""

import pyarrow as pa
import pytest

from microchoice.errors import InputError
from microchoice.io.predictions import read_predictions
from microchoice.io.selection import Roles
from microchoice.io.sheet import Hints
from tests.io.common import as_stdin, delimited, parquet, xlsx

LONG = 1234567890123456789


def read(content, label=None, group=None, predictions="said", decimal=None, **flags):
    with as_stdin(content):
        return read_predictions("-", Roles(label, group, predictions), Hints(decimal=decimal), **flags)


def pair(labels, said):
    return delimited([["y", "said"], *zip(labels.split("|"), said.split("|"), strict=True)], ";")


def classes(content, **flags):
    found = read(content, **flags)
    return repr((found.labels.tolist(), found.table.predicted.tolist()))


@pytest.mark.parametrize(
    ("labels", "said", "true", "predicted"),
    [
        ("1|0|2", "1.0|-0.0|+2", [1, 0, 2], [1, 0, 2]),
        ("1|1.0|0", "1,0|0,0|1", [1, 1, 0], [1, 0, 1]),
        ("TRUE|FALSE", "True|true", [True, False], [True, True]),
        ("TRUE|FALSE", "0|1.0", [True, False], [False, True]),
        ("1|0", "False|True", [1, 0], [0, 1]),
        (" cat|dog ", "cat | cat", ["cat", "dog"], ["cat", "cat"]),
        ("caf\u00e9|tea", "cafe\u0301|tea", ["caf\u00e9", "tea"], ["caf\u00e9", "tea"]),
        ("0,5|1,5", "0.5|0.5", [0.5, 1.5], [0.5, 0.5]),
        ("1.500|2,5", "1.500|1.500", [1500, 2.5], [1500, 1500]),
        ("1|2|2.5", "1|2|2", [1, 2, 2.5], [1, 2, 2]),
        ("01|02|other", "01|02.0|02", ["01", "02", "other"], ["01", "02", "02"]),
        ("1|0", "1.000000e+00|0.000000e+00", [1, 0], [1, 0]),
        ("1|2|2", "1.0|2.0|unsure", ["1", "2", "2"], ["1", "2", "unsure"]),
        ("TRUE|FALSE|maybe", "True|False|False", ["TRUE", "FALSE", "maybe"], ["TRUE", "FALSE", "FALSE"]),
        (f"{LONG}|{LONG + 1}", f"{LONG}|{LONG}.0", [LONG, LONG + 1], [LONG, LONG]),
    ],
)
def test_a_class_is_the_same_in_both_columns(labels, said, true, predicted):
    assert classes(pair(labels, said)) == repr((true, predicted))


@pytest.mark.parametrize(
    ("labels", "said", "message"),
    [
        ("Yes|No", "No|yes", "'Yes', 'yes' are nearly identical .see 'yes' on line 3, in column 'said'"),
        ("1.1|1.10", "1.1|1.1", "may be two codes"),
        ("1000|2", "1e3|1000", "may be two codes"),
        ("7|8", "007|7", "may be two codes"),
        ("1,000|2", "2|2", "could be 1000 or 1.*--decimal"),
        ("TRUE|FALSE", "1|2", "mix true and false"),
        ("cat|dog", "0|1", "share no class"),
        ("0|1", "0|0.93", "look like scores.*'0.93' on line 3"),
        ("cat|dog", "7%|93%", "look like scores"),
        ("0|1|1", "0||NA", r"the prediction, in column 'said', is missing on line 3 \(2 in all\)"),
        ("0|1|" * 5 + "5", "1|1|" * 5 + "10", "line 12 holds the totals"),
        ("0|?", "0|1", "the label, in column 'y', is missing on line 3"),
        ("|".join(f"0.{i}1" for i in range(30)), "|".join("1" * 30), "scores or measurements.*--label"),
        ("3.10|3.2", "3.1|3.2", "may be two codes"),
        ("007|8", "7|8", "may be two codes"),
    ],
)
def test_doubtful_classes_are_refused(labels, said, message):
    with pytest.raises(InputError, match=message):
        read(pair(labels, said))


def test_the_flags_settle_a_doubt():
    assert classes(pair("1.1|1.10", "1.1|1.1"), text=["said"]) == repr((["1.1", "1.10"], ["1.1", "1.1"]))
    assert classes(pair("1,000|2", "1|2"), decimal=",") == repr(([1, 2], [1, 2]))
    assert classes(pair("NA|EU", "NA|NA"), text=["y"]) == repr((["NA", "EU"], ["NA", "NA"]))


def test_types_that_a_file_declares_share_the_vocabulary():
    assert classes(parquet({"y": ["1 ", "0"], "said": [1.0, 1.0]})) == repr(([1, 0], [1, 1]))
    assert classes(parquet({"y": [LONG, LONG + 1], "said": [LONG] * 2})) == repr(
        ([LONG, LONG + 1], [LONG] * 2)
    )
    assert classes(parquet({"y": [1.125, 2], "said": ["1,125", "2,0"]})) == repr(([1.125, 2], [1.125, 2]))
    assert classes(xlsx([["y", "said"], [True, "TRUE"], [False, 1]])) == repr(([True, False], [True, True]))
    with pytest.raises(InputError, match="is missing on row 2"):
        read(parquet({"y": [1, 0], "said": [1.0, None]}))


def test_other_columns_play_no_part():
    prose = ['"one, two, three, four, five, six\nseven"', '"a\nb"', '"c\n""d"""']
    rows = [
        [text, "1.500", odd, "2024-01-02", "a", "b"] for text, odd in zip(prose, ["inf", "x", 3], strict=True)
    ]
    content = delimited([["note", "x", "x", "when", "y", "said"], *rows, ["", "", "", "", "b", "b"]])
    assert classes(content, label="y") == repr((["a", "a", "a", "b"], ["b"] * 4))
    lists = parquet({"id": pa.array([[1], [2]]), "y": [0, 1], "said": [1, 1]})
    assert classes(lists, label="y") == repr(([0, 1], [1, 1]))


def test_the_label_must_be_named_unless_one_column_remains():
    content = "y_true,g,said,Label\n1,5,1,1\n0,6,1,1\n"
    with pytest.raises(InputError, match=r"any of 'y_true', 'Label'.*--label"):
        read(content, group="g")
    assert read(content, group="g", drop=["Label"]).labels.tolist() == [1, 0]
    assert read(content, label="y_true").labels.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"label": "2"}, "'said' cannot be both the label and the predictions"),
        ({"group": "SAID"}, "cannot be both the group and the predictions"),
        ({"drop": ["said"]}, "cannot be both the predictions and dropped"),
        ({"group": "y"}, "no column is left for the labels"),
        ({"predictions": "p"}, "there is no column 'p'"),
    ],
)
def test_a_column_has_one_use(flags, message):
    with pytest.raises(InputError, match=message):
        read("y,said\n1,1\n0,1\n", **flags)


def test_two_columns_of_predictions_with_one_name_are_refused():
    with pytest.raises(InputError, match="more than one column is named 'said'"):
        read("y,said,said\n1,1,0\n0,1,1\n", label="y")


def table(**columns):
    return delimited([list(columns), *zip(*columns.values(), strict=True)])


@pytest.mark.parametrize("write", [lambda columns: table(**columns), parquet])
@pytest.mark.parametrize(("scores", "advice"), [("said", "threshold"), ("y", "--label")])
def test_a_long_column_of_scores_is_refused_from_a_sample(write, scores, advice):
    columns = {"y": [0, 1] * 2500, "said": [0, 1] * 2500, scores: [row / 4999 for row in range(5000)]}
    with pytest.raises(InputError, match=f"column '{scores}' .such as .* look like scores.*{advice}"):
        read(write(columns))
