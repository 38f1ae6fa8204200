"""Nothing is counted as a right answer that the file does not show to be one, and no row is lost."""

import io
import os
import re
import sys
import threading
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import xlsxwriter

import microchoice as mc
from microchoice.data.labels import class_doubts
from microchoice.io.read import read_training
from tests.io.common import apply, arff, delimited, npy, parquet, rows_of, train, trained_on, xlsx
from tests.io.test_predictions import LONG, classes, read
from tests.samples import STORED

SAID = ["--label", "truth", "--predictions", "said"]
MARKS = r"\N . #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #NV #¡VALOR! Err:502 None nil - NaT (null) NA nan"


def in_each_format(**columns):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    quoted = [[repr(cell) for cell in row] for row in rows[1:]]
    declared = arff([f"{name} string" for name in columns], delimited(quoted))
    return [delimited(rows).encode(), xlsx(rows), parquet(columns), declared.encode()]


@pytest.mark.parametrize("mark", MARKS.split())
def test_a_mark_of_a_missing_value_is_no_class(mark, cli, tmp_path):
    labels, file = ["cat", "dog", mark] * 10, tmp_path / "d"
    for content in in_each_format(said=labels, truth=labels):
        file.write_bytes(content)
        for flags in (SAID, ["--model", "tree", "--label", "truth"]):
            result = cli("certify", file, *flags)
            assert (result.status, "missing" in result.err) == (2, True)
        going_on = ["--text", "truth", "--assume", "marks-are-classes"]
        assert cli("certify", file, *SAID, *going_on).status == 0
    with pytest.raises(mc.InputError, match=r"10 labels are missing.*marks-are-classes"):
        mc.certify_predictions(labels, labels)


@pytest.mark.parametrize(
    "honest",
    ["+ -", "none soft hard", "None Mild Severe", "unknown known", "#1 #2", "#yes! #no!", "N S", ".c .h"],
)
def test_honest_classes_are_no_marks(honest):
    assert class_doubts(tuple(honest.split())) == []


@pytest.mark.parametrize("codes", [("3.1", "3.10"), ("007", "7"), ("1e3", "1000")])
def test_two_codes_are_never_one_class(codes):
    labels = [*codes, "5"]
    text, workbook, *declared = in_each_format(x=["1", "2", "3"], y=labels)
    for content in (text, workbook, "".join(f"{label} 1:2\n" for label in labels)):
        with pytest.raises(mc.InputError, match="may be two codes"):
            train(content)
    for content in (text, workbook):
        assert train(content, text=["y"]).labels.tolist() == labels
    for content in declared:
        assert train(content).labels.tolist() == labels


def test_a_stored_number_is_not_merged_with_a_code_or_its_neighbour():
    for content in (
        parquet({"y": ["3.10", "2"], "said": [3.1, 2]}),
        xlsx([["y", "said"], ["007", 7], [2, 2]]),
    ):
        with pytest.raises(mc.InputError, match="may be two codes"):
            read(content)
    long = parquet({"x": [0, 1], "y": [LONG, LONG + 1]})
    assert train(long, text=["y"]).labels.tolist() == [str(LONG), str(LONG + 1)]
    rounded = arff(["said real", "y real"], f"{LONG},{LONG + 1}\n1,1\n")
    for reading in (lambda: read(rounded), lambda: train(rounded, text=["y"])):
        with pytest.raises(mc.InputError, match="too large"):
            reading()


@pytest.mark.parametrize(("number", "shown"), [(3.1, "0.00"), (7, "000")])
def test_codes_that_only_a_number_format_tells_apart_are_refused(number, shown):
    def formatted(book):
        book.active["B3"].number_format = shown

    content = xlsx([["said", "y"], [number, number], [number, number], [1, 1]], formatted)
    for reading in (read, train):
        with pytest.raises(mc.InputError, match="may be two codes, but stores one number"):
            reading(content)
    assert train(content, label="said").table.rows == 3
    assert train(
        xlsx(
            [["x", "y"], [0, 1], [0, 1], [1, 0]],
            lambda book: setattr(book.active["B3"], "number_format", "0.00"),
        )
    ).labels.tolist() == [1, 1, 0]


def test_one_number_is_one_class_among_words_too():
    labels = ["1", "1.0", "-1", *["other"] * 4]
    for content in in_each_format(x=list("1234567"), y=labels):
        found = train(content).labels.tolist()
        assert found == ["1", "1", "-1", *["other"] * 4]
        assert apply(trained_on(content), content, ["-1", "1", "other"]).labels.tolist() == found
        assert apply(trained_on(content), content, sorted(set(labels))).labels.tolist() == labels


def written(fill):
    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        page = book.add_worksheet()
        for row, cells in enumerate([["y", "said", "other"], [1, 1, 5], [0, 1, 6], [1, 0, 7]], start=1):
            page.write_row(row, 1, cells)
        fill(page)
    return stream.getvalue()


@pytest.mark.parametrize(
    "fill",
    [
        lambda page: page.write_formula("C4", "=B4"),
        lambda page: page.write_formula("B5", "=C5", value=False),
        lambda page: page.write_array_formula("C3:C5", "{=B3:B5}"),
        lambda page: [page.write_formula(row, 2, "=1", value=1) for row in (2, 3, 4)],
    ],
)
def test_placeholders_are_refused(fill):
    for reading in (read, train):
        with pytest.raises(mc.InputError, match="never computed"):
            reading(written(fill), label="y")


@pytest.mark.parametrize(
    "fill",
    [
        lambda page: None,
        lambda page: page.write_formula("D3", "=B3"),
        lambda page: page.write_formula("B1", "=TODAY()", value="A title"),
    ],
)
def test_formulas_that_are_not_used_do_no_harm(fill):
    assert classes(written(fill), label="y") == repr(([1, 0, 1], [1, 1, 0]))


def test_a_declared_totals_row_is_skipped(cli):
    file = STORED / "misread" / "totals.xlsx"
    assert re.search(
        r"(?s)Read 400 rows.*totals row, on line 402, was skipped.*23\.1%", cli("certify", file, *SAID).out
    )
    assert train(file.read_bytes()).table.rows == 400


def test_a_totals_row_without_values_is_skipped():
    from openpyxl.worksheet.table import Table

    rows = [["x", "y"], [1, "a"], [2, "b"], ["=SUM(A2:A3)", "Total"]]
    content = xlsx(
        rows, lambda book: book.active.add_table(Table(displayName="t", ref="A1:B4", totalsRowCount=1))
    )
    assert rows_of(train(content)) == rows[1:3]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("1,2\n1,2\n,\n3,4\n", 3),
        ("1,2\n,\n3,4\n", 2),
        ("1,2\n1,2\n\n3,4\n", 3),
        ("1,2\n1,2\n  \n3,4\n", 3),
        (xlsx([["1", "2"], [1, 2], [], [3, 4]]), 3),
        ("0 1:1\n\n1 2:1\n", 2),
        (arff(["1 real", "2 real"], "1,2\n\n3,4\n"), 6),
    ],
    ids=range(7),
)
def test_predict_refuses_a_gap_between_rows(content, line):
    with pytest.raises(mc.InputError, match=f"line {line} is empty"):
        apply(trained_on("0 1:1 2:1\n1 1:2\n"), content, header=True)


def test_predict_keeps_every_row():
    columns = trained_on("a,b,y\n1,2,0\n3,4,1\n")
    for content in (
        "A title\n\na,b\nNA,NA\n3,4\n\n",
        parquet({"a": [None, 3], "b": [None, 4]}),
        arff(["a real", "b real"], "\n?,?\n% A comment\n3,4\n\n"),
    ):
        assert rows_of(apply(columns, content)) == [[None, None], [3, 4]]
    with pytest.raises(mc.InputError, match="line 1 is empty"):
        apply(columns, ",\n1,2\n3,4\n")


@pytest.mark.parametrize("content", [b"1,2\n3,4\n", npy([[1, 2], [3, 4]]), npy(np.array([[1, 3], [2, 4]]).T)])
@pytest.mark.parametrize("is_pipe", [False, True])
def test_an_input_is_opened_once(content, is_pipe, tmp_path):
    file, opened = str(tmp_path / "d"), []
    if is_pipe:
        os.mkfifo(file)
        threading.Thread(target=Path(file).write_bytes, args=[content], daemon=True).start()
    else:
        Path(file).write_bytes(content)
    sys.addaudithook(lambda event, args: event == "open" and args[:2] == (file, "r") and opened.append(event))
    assert (rows_of(read_training(file)), opened) == ([[1, 2], [3, 4]], ["open"])


def test_a_parquet_column_that_is_not_used_is_not_converted():
    forever = pa.array([2**63 - 1] * 2, pa.timestamp("us"))
    content = parquet({"until": forever, "user_id": forever, "said": [1, 1], "y": [0, 1]})
    assert classes(content, label="y") == repr(([0, 1], [1, 1]))
    assert rows_of(train(content, drop=["until", "user_id"])) == [[1, 0], [1, 1]]
    with pytest.raises(mc.InputError, match=r"column 'until' holds timestamp.*drop it"):
        train(content)


def test_an_arff_comment_may_touch_its_row(cli, tmp_path):
    assert rows_of(train(arff(["x real", "y {a,b}"], "0,a%it's, first\n1,'b'%second\n"))) == [
        [0, "a"],
        [1, "b"],
    ]
    assert rows_of(train(arff(["x {5%,9%}", "y {a,b}"], "5%,a%first\n9%,b\n"))) == [["5%", "a"], ["9%", "b"]]
    (tmp_path / "d").write_text(arff(["x real", "y {a,b}"], "0,'c%s%s'\n"))
    assert cli("certify", tmp_path / "d").status == 2


def test_many_quoted_cells_are_read():
    assert (
        train('"x","y"\n' + '"1","a ""b"""\n"2","c\nd"\n' * 2000).labels.tolist() == ['a "b"', "c\nd"] * 2000
    )
