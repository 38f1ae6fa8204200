"""What Parquet and ARFF declare is believed, and what libsvm's indices mean is kept."""

import io
import uuid
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet
import pytest

from microchoice import InputError
from tests.io.common import apply, arff, delimited, parquet, rows_of, train, trained_on


def in_arff(words, labels, row="{},{}\n"):
    kinds = ["{" + ",".join(map(repr, filter(None, dict.fromkeys(cells)))) + "}" for cells in (words, labels)]
    rows = (row.format(repr(w) if w else "?", repr(y)) for w, y in zip(words, labels, strict=True))
    return arff([f"c {kinds[0]}", f"y {kinds[1]}"], "".join(rows))


@pytest.mark.parametrize(
    "write",
    [
        in_arff,
        lambda words, labels: in_arff(words, labels, "{{0 {},1 {}}}\n"),
        lambda words, labels: parquet({"c": words, "y": labels}),
        lambda words, labels: parquet({"c": pa.array(words).dictionary_encode(), "y": labels}),
    ],
    ids=["dense ARFF", "sparse ARFF", "Parquet", "dictionary"],
)
@pytest.mark.parametrize("labels", [["1.1", "1.10", "2.1"] * 2, ["NA", "EU"] * 3, ["1", "01"] * 3])
def test_declared_text_is_taken_as_written(write, labels):
    words = ["NA", None, "null", "?", "7", "7.0"]
    content, rows = write(words, labels), [list(row) for row in zip(words, labels, strict=True)]
    loaded = train(content)
    assert rows_of(loaded) == rows_of(apply(trained_on(content), content, classes=labels)) == rows
    assert "Missing cells: 1. Their rows are kept." in loaded.notes


def test_row_groups_with_their_own_dictionaries():
    chunks = [pa.DictionaryArray.from_arrays([0, None], words) for words in (["u", "unused"], ["v", "u"])]
    stream = io.BytesIO()
    pa.parquet.write_table(
        pa.table({"c": pa.chunked_array(chunks), "y": [0, 1] * 2}), stream, row_group_size=2
    )
    assert rows_of(train(stream.getvalue())) == [["u", 0], [None, 1], ["v", 0], [None, 1]]
    assert trained_on(stream.getvalue()).levels == {"c": ("u", "v", None)}


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.dictionary(pa.int8(), pa.string())])
@pytest.mark.parametrize("rows_in_a_group", [1500, 10**4])
def test_long_text_columns_of_few_values_are_read_as_a_csv_file_s_are(kind, rows_in_a_group):
    cells = ["c"] * 1500 + [None, "b", "c"] * 500 + ["a", "b"] * 750
    labels, ids = ["y", "x", "x"] * 1500, [f"p{row % 7 * 3 % 7}" for row in range(4500)]
    codes = pa.array(["unused", "a", "b", "c"])
    coded = pa.DictionaryArray.from_arrays(pyarrow.compute.index_in(pa.array(cells), codes), codes)
    table = pa.table({"c": coded.cast(kind), "g": ids, "y": pa.array(labels).cast(kind)})
    pyarrow.parquet.write_table(table, content := io.BytesIO(), row_group_size=rows_in_a_group)
    text = delimited([table.column_names, *zip((cell or "" for cell in cells), ids, labels, strict=True)])
    loaded, due = train(content.getvalue(), group="g"), train(text, group="g")
    assert rows_of(loaded) == rows_of(due)
    assert loaded.table.words["c"].distinct == due.table.words["c"].distinct == ("c", None, "b", "a")
    assert loaded.groups.codes.tolist() == due.groups.codes.tolist()


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_text_that_is_not_stored_as_codes(encoding):
    table, content = pa.table({"c": ["a"] * 2000, "y": [0, 1] * 1000}), io.BytesIO()
    pyarrow.parquet.write_table(table, content, use_dictionary=False, column_encoding={"c": encoding})
    assert rows_of(train(content.getvalue())) == [["a", 0], ["a", 1]] * 1000


def test_a_code_that_is_not_in_its_dictionary_is_refused():
    table, content = pa.table({"c": ["a", "b", "c", "a"] * 200, "y": [0, 1] * 400}), io.BytesIO()
    pyarrow.parquet.write_table(table, content, row_group_size=400, compression="none")
    four_codes = bytes([0b00_10_01_00])
    damaged = content.getvalue().replace(four_codes * 100, four_codes * 99 + b"\xff", 1)
    assert damaged != content.getvalue()
    with pytest.raises(InputError, match=r"bounds"):
        train(damaged)


def test_a_long_column_that_is_not_unicode_matters_only_if_it_is_used():
    content = parquet(
        {"c": pa.array([b"\xff", b"a"] * 999).view(pa.string()), "x": range(1998), "y": [0, 1] * 999}
    )
    assert train(content, drop=["c"]).table.names == ("x",)
    with pytest.raises(InputError, match="column 'c' holds"):
        train(content)


def test_a_uuid_is_text():
    key = uuid.UUID(int=2**127)
    assert rows_of(train(parquet({"c": pa.array([key.bytes], pa.uuid()), "y": [0]}))) == [[str(key), 0]]


@pytest.mark.parametrize("cells", [[[1], [2]], [{"k": 1}, None], [b"\xff", b"\xfe"]])
def test_a_column_that_cannot_be_read_matters_only_if_it_is_used(cells):
    content = parquet({"x": [1, 2], "c": cells, "y": [0, 1]})
    assert rows_of(train(content, drop=["c"])) == [[1, 0], [2, 1]]
    assert rows_of(apply(trained_on("x,y\n1,0\n"), content)) == [[1], [2]]
    for label in ("y", "c"):
        with pytest.raises(InputError, match=r"column 'c' holds .* neither numbers nor text"):
            train(content, label=label)


ATTRIBUTES = ["x real", "c {u, 'v, w'}", "y {a,b,}"]


@pytest.mark.parametrize(
    "data",
    [
        "1\tu\ta\n?\t'v, w'\tb\n",
        '1  u "a"\n? "v, w" b\n',
        "1,u,a\n,'v, w',b \n",
        "{0 1}\n?,'v, w',b\n",
    ],
)
def test_the_separators_of_arff(data):
    assert rows_of(train(arff(ATTRIBUTES, data))) == [[1, "u", "a"], [None, "v, w", "b"]]


def test_a_last_comma_that_a_row_needs_is_a_missing_cell():
    assert rows_of(train(arff(["y {a}", "x real"], "a,\n"), label="y")) == [[None, "a"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (arff(ATTRIBUTES, "1,u,a,{2}\n"), "line 6 .* instance weight"),
        (arff(ATTRIBUTES, "1,u,a\n1,u,a,\n1,u,a"), "line 7 .* save the table as CSV"),
        (arff(ATTRIBUTES, "1 u a {0.5}\n"), "instance weight"),
        (arff(ATTRIBUTES, "{0 1}, {2}\n"), "instance weight"),
        (arff(ATTRIBUTES, "1\t\ta\n"), "line 6"),
        ("1 cost:2 1:3\n0 qid:1 cost:0.5 1:4\n", "line 1 .* no cost"),
    ],
)
def test_a_refusal_names_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        train(content)


FILES = {0: "1 0:5 1:6\n", 1: "1 1:5 2:6\n"}


@pytest.mark.parametrize("stored", [True, False], ids=["format 2", "format 1"])
@pytest.mark.parametrize("base", FILES)
def test_libsvm_keeps_the_base_of_training(base, stored):
    columns = trained_on(FILES[base])
    assert columns.reading.index_base == base
    columns = columns if stored else replace(columns, reading=None)
    assert rows_of(apply(columns, "1:7\n")) == [[[0, 7], [7, 0]][base]]
    with pytest.raises(InputError, match=f"the training file counted from {base}"):
        apply(columns, FILES[1 - base])


def test_an_edited_base_is_a_mismatch():
    columns = trained_on(FILES[1])
    with pytest.raises(InputError, match="index base"):
        apply(replace(columns, reading=replace(columns.reading, index_base=0)), FILES[1])
