"""Damaged files give a table or an InputError, and random dialects read back exactly."""

import csv
import functools
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from microchoice import InputError
from tests.io.common import apply, arff, npy, parquet, rows_of, train, trained_on, xlsx

TEXT = 'Survey\nx,kind,label\n1.5,"u, v",a\n?,w,b\n"1,234.5",w,a\n'
ATTRIBUTES = ["x real % size", "'kind' {'u v', w}", "label {a,b}"]
VALID = {
    "csv": TEXT.encode,
    "spaces": lambda: b"1,5  2 a\n3,5  4 b\n",
    "gzip": lambda: gzip.compress(TEXT.encode(), mtime=0),
    "arff": arff(ATTRIBUTES, "1.5,'u v',a\n?,w,b\n").encode,
    "sparse arff": arff(ATTRIBUTES, "{0 1.5, 1 w}\n{2 b}\n").encode,
    "libsvm": lambda: b"1 qid:1 1:0.5 2:2 # note\n-1 2:1e3\n",
    "xlsx": lambda: xlsx([["x", "kind", "label"], [1.5, "u", "a"], [None, "w", "b"]]),
    "parquet": lambda: parquet({"x": [1.5, None], "kind": ["u", "w"], "label": ["a", "b"]}),
    "npy": lambda: npy([[1.5, 2, 0], [3.5, 4, 1]]),
}
INSERTS = st.binary(max_size=2) | st.sampled_from([bytes([byte]) for byte in b"\n\"',;:{}%#?\\ \t0"])
EDITS = st.lists(
    st.tuples(st.integers(0, 9999), st.sampled_from([0, 1, 2, 5, 9999]), INSERTS), min_size=1, max_size=3
)
repeatable = functools.partial(settings, deadline=None, derandomize=True, database=None)


@pytest.mark.parametrize("kind", VALID)
def test_damage_gives_a_table_or_a_clear_error(kind):
    valid = VALID[kind]()
    columns = trained_on(valid)

    @repeatable(max_examples=60)
    @given(EDITS)
    def check(edits):
        content = valid
        for place, removed, inserted in edits:
            place %= len(content) + 1
            content = content[:place] + inserted + content[place + removed :]
        for read in (train, functools.partial(apply, columns)):
            try:
                loaded = read(content)
            except InputError:
                continue
            assert len(rows_of(loaded)) == loaded.table.rows > 0

    check()


NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-9999, 9999)
WORDS = st.text("abé ,;|\"'", max_size=5).map(lambda inner: f"w{inner}z")


@st.composite
def tables(draw):
    kinds = [NUMBERS | st.none(), WORDS | st.none()]
    columns = [NUMBERS, *draw(st.lists(st.sampled_from(kinds), max_size=3)), st.sampled_from(["yes", "no"])]
    return [list(row) for row in draw(st.lists(st.tuples(*columns), min_size=2, max_size=6))]


@repeatable(max_examples=200)
@given(
    rows=tables(),
    separator=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    missing=st.sampled_from(["", "?", "NA"]),
    title=st.sampled_from(["", "Survey\n"]),
)
def test_a_random_dialect_reads_back_exactly(
    rows, separator, decimal, quoting, end, encoding, missing, title
):
    def cell(value):
        if value is None:
            return missing or ("?" if separator == " " else "")
        return value if isinstance(value, str) else repr(value).replace(".", decimal)

    names, stream = tuple(f"c{i}" for i in range(len(rows[0]))), io.StringIO()
    writer = csv.writer(stream, delimiter=separator, quoting=quoting, lineterminator=end)
    writer.writerows([names, *(map(cell, row) for row in rows)])
    loaded = train((title + stream.getvalue()).encode(encoding), decimal=decimal, encoding=encoding)
    assert (loaded.table.origin.header, rows_of(loaded)) == (names, rows)
