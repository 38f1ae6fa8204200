"""A new cell's value depends on that cell and the certificate. Other rows can only get it refused."""

import bz2
import dataclasses
import lzma

import pytest

from microchoice import InputError
from tests.io.common import apply, delimited, parquet, rows_of, train, trained_on

COMMAS = "amount;label\n1.500;high\n12,5;low\n"
POINTS = "amount;label\n1,500;high\n12.5;low\n"
WHOLE = "amount;label\n1500;high\n12;low\n"


@pytest.mark.parametrize(("training", "values"), [(COMMAS, [1500, 1.5]), (POINTS, [1.5, 1500])])
@pytest.mark.parametrize("layout", ["amount\n{}\n", "{};high\n", "amount\n{}\n7\n"])
def test_the_decimal_mark_is_that_of_training(training, values, layout):
    columns = trained_on(training)
    assert [rows_of(apply(columns, layout.format(cell)))[0][0] for cell in ("1.500", "1,500")] == values


def test_a_lone_number_is_not_split_at_its_comma():
    assert rows_of(apply(trained_on(COMMAS), "1,500\n")) == [[1.5]]
    with pytest.raises(InputError, match="one number or two cells"):
        apply(trained_on(POINTS), "1,500\n")


def test_known_levels_show_a_short_batch_s_separator_and_first_row():
    columns = trained_on("p,q,r,label\na;b,c,c,yes\nd,e,e,no\n", header=True)
    assert rows_of(apply(columns, "a;b,c,c\n")) == [["a;b", "c", "c"]]
    assert rows_of(apply(columns, "d,,\na;b,c,c\n"))[0] == ["d", None, None]


def test_each_column_keeps_its_own_mark():
    columns = trained_on("x;y;label\n0,5;0.5;a\n1,5;1.5;b\n")
    assert rows_of(apply(columns, "1.500;1.500\n")) == [[1500, 1.5]]


def test_a_batch_that_shows_the_other_mark_needs_the_flag():
    columns, batch = trained_on(COMMAS), "amount\n1.500\n0.25\n"
    with pytest.raises(InputError, match=r"'1\.500' on line 2.*training had.*--decimal"):
        apply(columns, batch)
    assert rows_of(apply(columns, batch, decimal=".")) == [[1.5], [0.25]]
    assert rows_of(apply(columns, "amount\n0.25\n")) == [[0.25]]


@pytest.mark.parametrize("batch", ["amount\n1.500\n", "amount;label\n1.500;low\n0,5;low\n"])
def test_a_mark_that_was_not_stored_is_asked_for(batch):
    for columns in (trained_on(WHOLE), dataclasses.replace(trained_on(COMMAS), reading=None)):
        with pytest.raises(InputError, match=r"'1\.500' on line 2.*--decimal"):
            apply(columns, batch)
        assert rows_of(apply(columns, batch, decimal=","))[0] == [1500]


def test_format_1_reads_its_training_file_as_it_did():
    columns = dataclasses.replace(trained_on(COMMAS), reading=None)
    assert rows_of(apply(columns, COMMAS, ("high", "low"))) == rows_of(train(COMMAS))


def test_a_declared_level_stays_a_level_in_a_text_file():
    columns = trained_on(parquet({"x": [1, 2, 3], "area": ["NA", "EU", None], "label": [0, 1, 0]}))
    assert rows_of(apply(columns, "x,area\n1,NA\n2,\n")) == [[1, "NA"], [2, None]]


def test_a_column_of_a_text_file_keeps_its_rules_in_parquet():
    columns = trained_on("x,area,label\n1,NA,a\n2,EU,b\n")
    assert rows_of(apply(columns, parquet({"x": [1, 2], "area": ["NA", " EU"]}))) == [[1, None], [2, "EU"]]


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        (["0", "1"], [0, 1]),
        (["1.1", "1.10"], None),
        (["NA", "1"], None),
        (["true", "TRUE", "false"], [True, True, False]),
        (["1", "1.0", "0"], [1, 1, 0]),
        (["007", "7"], None),
        (["yes", "Yes"], "alike"),
    ],
)
def test_declared_labels_are_numbers_only_if_none_merge(written, labels):
    content = parquet({"x": range(len(written)), "label": written})
    if labels == "alike":
        with pytest.raises(InputError, match="nearly identical"):
            train(content)
    else:
        assert train(content).labels.tolist() == (labels or written)


def test_the_certified_file_keeps_its_encoding_and_new_rows_do_not_inherit_it():
    certified = "x,kind,label\n1,да,a\n2,нет,b\n".encode("cp1251")
    columns, new = trained_on(certified, encoding="cp1251"), "x,kind\n1,да\n"
    assert rows_of(apply(columns, certified, classes="ab"))[0] == [1, "да", "a"]
    assert rows_of(apply(columns, new)) == [[1, "да"]]
    assert rows_of(apply(columns, new.encode("cp1251"), encoding="cp1251")) == [[1, "да"]]
    with pytest.raises(InputError, match="--encoding"):
        apply(columns, new.encode("cp1251"))


@pytest.mark.parametrize("encoding", ["nonsense", "hex", "ascii"])
def test_an_encoding_that_does_not_fit_is_refused(encoding):
    with pytest.raises(InputError, match="--encoding"):
        train("x,label\n1,é\n", encoding=encoding)


@pytest.mark.parametrize(
    "cell", ["(3.5)", "( 3.5 )", "3.5-", "- 3.5", "–3.5", "($3.5)", "$(3.5)", "(3,5 €)", "(350%)"]
)
def test_negatives_as_accounts_write_them(cell):
    assert rows_of(train(f"x;label\n{cell};a\n2;b\n")) == [[-3.5, "a"], [2, "b"]]


def test_numbers_in_single_quotes():
    assert rows_of(train("0.13,6,'1'\n-0.13,5,'0'\n")) == [[0.13, 6, 1], [-0.13, 5, 0]]


def test_a_name_in_another_case_is_found_if_only_one_fits():
    assert train("KIND,x\na,1\nb,2\n", label="kind").labels.tolist() == ["a", "b"]
    with pytest.raises(InputError, match="no column 'kind'"):
        train("KIND,Kind,x\na,a,1\nb,b,2\n", label="kind")


@pytest.mark.parametrize("packing", [bz2, lzma])
def test_packed_files(packing):
    packed = packing.compress(WHOLE.encode())
    assert rows_of(train(packed)) == rows_of(train(WHOLE))
    with pytest.raises(InputError, match=r"damaged.* (bzip2|xz) file"):
        train(packed[:-9])


@pytest.mark.parametrize(("last", "message"), [("oops,u,a", "has 'oops'"), ("1,u", "has 2 cells")])
def test_a_line_is_named_far_down_a_file(monkeypatch, last, message):
    monkeypatch.setattr("microchoice.io.delimited._BLOCK", 2**12)
    start = 'Title\n\nx,kind,label\n1,"two\n\nlines",a\n  \n2,u,b,,\n' + delimited([[3, "u", "a"], []] * 5000)
    assert rows_of(train(start))[:3] == [[1, "two\n\nlines", "a"], [2, "u", "b"], [3, "u", "a"]]
    with pytest.raises(InputError, match=f"line 10009 {message}"):
        train(start + last)
