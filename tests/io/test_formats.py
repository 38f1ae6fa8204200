"""xlsx, Parquet, npy, ARFF and libsvm, and that they agree with CSV."""

import datetime
import decimal
import gzip

import numpy as np
import pytest

from microchoice import InputError, certify_perceptron, certify_tree
from microchoice.io.read import read_training
from tests.io.common import arff, delimited, npy, parquet, rows_of, train, xlsx
from tests.samples import two_clouds


@pytest.mark.parametrize("certify", [certify_perceptron, certify_tree])
def test_every_format_gives_the_same_certificate(certify, tmp_path):
    X, y = two_clouds(rows=120, distance=5)
    X[np.abs(X) < 0.3] = 0
    names, rows = (
        ["1", "2", "3", "label"],
        [[*x, label] for x, label in zip(X.tolist(), y.tolist(), strict=True)],
    )
    attributes = ["1 real", "2 real", "3 real", "label {0,1}"]
    contents = [
        delimited([names, *rows]),
        gzip.compress(delimited(rows, ";").replace(".", ",").encode()),
        xlsx([names, *rows]),
        parquet(dict(zip(names, zip(*rows, strict=True), strict=True))),
        arff(attributes, delimited(rows)),
        arff(
            attributes,
            "".join("{" + ",".join(f"{i} {v}" for i, v in enumerate(r) if v) + "}\n" for r in rows),
        ),
        delimited(([r[3], *(f"{i}:{v}" for i, v in enumerate(r[:3], 1) if v)] for r in rows), " "),
        npy(rows),
    ]
    wanted = certify(X, y, seed=1)
    for content in contents:
        (path := tmp_path / f"{id(content)}").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        for loaded in (train(content), read_training(str(path))):
            assert rows_of(loaded) == rows
        found = certify(loaded.table, loaded.labels, seed=1)
        assert (found.risk_bound, found.classes) == (wanted.risk_bound, (0, 1))
        assert (found.predict(loaded.table) == wanted.predict(X)).all()


def test_dates_booleans_and_gaps_agree_across_formats():
    names = ["day", "paid", "size", "kind", "void", "label"]
    day = datetime.datetime(2024, 1, 2)
    rows = [[day, True, 1.234, "u", None, True], [day.replace(hour=9), None, None, None, None, False]]
    wanted = [["2024-01-02", 1, 1.234, "u", None, True], ["2024-01-02 09:00:00", *[None] * 4, False]]
    for content in (
        ",".join(names) + "\n2024-01-02,TRUE,1.234,u,,TRUE\n2024-01-02 09:00:00,,,,,FALSE\n",
        xlsx([names, *rows]),
        parquet(dict(zip(names, zip(*rows, strict=True), strict=True))),
    ):
        loaded = train(content)
        assert (rows_of(loaded), loaded.labels.dtype, set(loaded.table.words)) == (
            wanted,
            bool,
            {"day", "kind"},
        )


def test_parquet_types():
    arrow = pytest.importorskip("pyarrow")
    columns = {
        "kind": arrow.array(["u", None]).dictionary_encode(),
        "count": [None, 3],
        "price": [decimal.Decimal("1.10"), None],
        "code": ["007", "7"],
        "raw": [b"p", b"q"],
        "day": [datetime.date(2024, 1, 2), None],
        "label": arrow.array(["a", "b"]).dictionary_encode(),
    }
    rows = [["u", None, 1.1, "007", "p", "2024-01-02", "a"], [None, 3, None, "7", "q", None, "b"]]
    assert rows_of(train(parquet(columns))) == rows
    with pytest.raises(InputError, match="column 'x' holds list"):
        train(parquet({"x": [[1], [2]], "label": [0, 1]}))


@pytest.mark.parametrize(("name", "rows"), [(None, [[1.5, 0], [2.5, 1]]), ("id", [[9, 1.5, 0], [4, 2.5, 1]])])
def test_the_index_of_pandas_is_never_the_label(name, rows):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    frame = pandas.DataFrame({"x": [1.5, 2.5], "label": [0, 1]}, index=pandas.Index([9, 4], name=name))
    assert rows_of(train(frame.to_parquet(index=True))) == rows_of(train(frame.to_csv())) == rows


def test_a_workbook_with_titles_margins_and_other_sheets():
    def hide_one(book):
        hidden = book.create_sheet("Lists", 0)
        hidden.append(["not", "this"])
        hidden.append(["nor", "this"])
        hidden.sheet_state, book.active = "hidden", 1
        book.create_sheet("Notes", 0).append(["Read me"])

    rows = [["Survey"], [], [None, "x", "y", "label"], [None, 1.234, "2,5", "a"], [], [None, 3, "4,5", "b"]]
    loaded = train(xlsx(rows, hide_one))
    assert rows_of(loaded) == [[1.234, 2.5, "a"], [3, 4.5, "b"]]
    assert "Other sheets, not read: 'Notes', 'Lists'." in loaded.notes


@pytest.mark.parametrize(
    ("cell", "message"),
    [("=A2+1", "formula in cell A3 was never computed"), ("#DIV/0!", "line 3 has '#DIV/0!'")],
)
def test_a_formula_without_a_value_is_not_a_missing_cell(cell, message):
    with pytest.raises(InputError, match=message):
        train(xlsx([["x", "label"], [1, "a"], [cell, "b"]]))


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr("microchoice.io.content.MAX_FILE_BYTES", 100)
    for content in (xlsx([[1, 2], [3, 4]]), parquet({"x": [0] * 7, "label": [0] * 7})):
        with pytest.raises(InputError, match="more than the limit"):
            train(content)


@pytest.mark.parametrize("array", [[1.0, 2.0], [["a", "b"]], [[None, 1]], np.empty((0, 3))])
def test_npy_must_be_a_matrix_of_numbers(array):
    with pytest.raises(InputError, match=r"npy|no rows"):
        train(npy(array))


@pytest.mark.parametrize(
    ("attributes", "data", "rows"),
    [
        (["x real", "c { a, b }"], "1, a\n? ,b\n", [[1, "a"], [None, "b"]]),
        (["'x y' real", "'c' {'yes', 'no' }"], "1,'yes'\n2,\"no\"\n", [[1, "yes"], [2, "no"]]),
        (
            ["x\tINTEGER [1,10] % size", "c{'a b' , '5%'}"],
            "1.5,'a b' % odd\n2,'5%'",
            [[1.5, "a b"], [2, "5%"]],
        ),
        (["x {0,1}", "c {0,1}"], "1,0\n0,1\n", [["1", 0], ["0", 1]]),
        (
            ['d date "yyyy-MM-dd"', "s string", "c {a}"],
            "2024-01-02,'it\\'s',a",
            [["2024-01-02", "it's", "a"]],
        ),
        (["x real", "c {no,yes}"], "{0 2}\n{}\n{0 ?, 1 yes}\n", [[2, "no"], [0, "no"], [None, "yes"]]),
        (["x real", "c {1,0}"], "{0 2}\n3,0\n", [[2, 1], [3, 0]]),
    ],
)
def test_arff(attributes, data, rows):
    assert rows_of(train("% A comment's text\n\n" + arff(attributes, data))) == rows


@pytest.mark.parametrize(
    ("content", "rows", "first"),
    [
        ("1 0:1 2:1\n-1 1:5 \n", [[1, 0, 1, 1], [0, 5, 0, -1]], "0"),
        ("# by hand\n+1\n-1 2:1e-1 # note\n\n1\t1:NaN\n", [[0, 0, 1], [0, 0.1, -1], [None, 0, 1]], "1"),
        ("1 qid:7 1:2\n0 qid:8\n", [[2, 1], [0, 0]], "1"),
        ("spam 1:2\nham 2:3\n", [[2, 0, "spam"], [0, 3, "ham"]], "1"),
    ],
)
def test_libsvm(content, rows, first):
    loaded = train(content)
    assert (rows_of(loaded), loaded.table.names[0]) == (rows, first)
    assert ("qid" in content) == ("qid" in "".join(loaded.notes))


def test_a_time_of_day_is_no_pair_of_libsvm():
    assert rows_of(train("1,2020-01-01 12:30\n0,2020-01-01 12:30\n", label="1"))[0] == ["2020-01-01 12:30", 1]


def test_wide_libsvm_stays_sparse():
    numbers = train("1 100000:1\n0 1:1\n" * 50).table.numbers
    assert (numbers.shape, numbers.nnz) == ((100, 100_000), 100)


LONG_LINE = "1 " + " ".join(f"{i}:12345" for i in range(1, 60))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (arff(["x real", "c {a,b}"], "1,a\n2,z\n"), "line 6 .* '2,z'"),
        (arff(["x real", "c {a,b}"], "1,a\n2"), "line 6"),
        (arff(["x real", "c {a,b}"], "1,a\noops,b\n"), "line 6"),
        (arff(["x real", "c {a,b}"], "1,a\n2,?\n"), "missing on line 6"),
        (arff(["x real", "c {a,b}"], ""), "no rows"),
        (arff(["x real", "c {" + "a," * 60], ""), "line 3"),
        ("1,2 1:3\n3,4 1:1\n", "line 1 is not one label and"),
        ("1:2 2:3\n1:4\n", "no labels"),
        ("1 1:2\n1:4\n", "missing on line 2"),
        ("1 1:oops\n0 1:2\n1 1:3\n", "line 1 is not one label and"),
        (f"{LONG_LINE}\n{LONG_LINE} 61:", "line 2 is not one label and"),
        ("1 1:2\n0 2:1 1:1\n", "line 2 must rise"),
        ("1 1:2\n0 999999999:1\n", "the limit is 5,000,000"),
        ("1 99999999999999999999:2\n0 1:1\n", "line 1 .* none above 5,000,000"),
    ],
)
def test_a_refusal_names_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        train(content)
