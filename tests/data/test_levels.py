"""A Python cell gets its level from itself and the certificate, whatever holds it."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import microchoice as mc
from microchoice.data.arrays import as_table
from microchoice.data.labels import encode_labels
from microchoice.data.table import Columns, Origin, Reading


def nulls_among_the_entries(cells):
    entries = ["unused", *cells]
    return pa.DictionaryArray.from_arrays(list(range(1, len(entries))), entries)


COLUMNS = {
    "object": lambda cells: pd.Series(cells, dtype=object),
    "python string": lambda cells: pd.Series(cells, dtype="string[python]"),
    "arrow string": lambda cells: pd.Series(cells, dtype="string[pyarrow]"),
    "category": lambda cells: pd.Series(cells, dtype="category").cat.add_categories("unused"),
    "arrow in pandas": lambda cells: pd.Series(
        pd.arrays.ArrowExtensionArray(pa.array(cells).dictionary_encode())
    ),
    "polars": lambda cells: pl.Series(cells),
    "polars category": lambda cells: pl.Series(cells, dtype=pl.Categorical),
    "polars enum": lambda cells: pl.Series(cells, dtype=pl.Enum(["unused", "q", "p", "NA", ""])),
    "polars object": lambda cells: pl.Series(cells, dtype=pl.Object),
    "arrow": pa.array,
    "view": lambda cells: pa.array(cells, pa.string_view()),
    "dictionary": lambda cells: pa.array(cells).dictionary_encode(),
    "null entries": nulls_among_the_entries,
    "chunks": lambda cells: pa.chunked_array(
        [pa.array([cell], pa.string()).dictionary_encode() for cell in cells]
    ),
}
each_column = pytest.mark.parametrize("make", COLUMNS.values(), ids=COLUMNS)


def frame(column):
    kind = {pd.Series: pd.DataFrame, pl.Series: pl.DataFrame}.get(type(column), pa.table)
    return kind({"k": column})


def expecting(*levels, reading=Reading(declared=("k",)), origin=None):  # noqa: B008
    return Columns(("k",), {"k": levels}, True, origin, reading)


def levels_of(X, expected=None):
    (words,) = as_table(X, expected).words.values()
    assert len(words.distinct) == len(set(words))
    return list(words)


@each_column
@pytest.mark.parametrize("cells", [["p", "q", None, "NA", "", "p"], [None, "q", "p"]])
def test_text_is_taken_as_written_and_nulls_stay_missing(make, cells):
    assert levels_of(frame(make(cells))) == levels_of(frame(make(cells)), expecting("p")) == cells
    assert as_table(frame(make(cells))).reading.declared == ("k",)


@each_column
def test_labels_are_the_same_in_any_container(make):
    for y in (make(["q", "NA", "q"]), frame(make(["q", "NA", "q"]))):
        classes, codes = encode_labels(y)
        assert (classes, codes.tolist()) == (("NA", "q"), [1, 0, 1])
    for fit in (mc.certify_tree, mc.CertifiedTree().fit):
        with pytest.raises(mc.InputError, match="missing or not finite in 1 rows, first in data row 3"):
            fit([[0], [1], [2]], make(["p", "q", None]))


@pytest.mark.parametrize(
    ("X", "levels"),
    [
        ([[7], [7.0], [True], [1], [0.5]], ["7", "7", "True", "1", "0.5"]),
        (np.array([[1], [True], [np.float32(7)], ["07"]], dtype=object), ["1", "True", "7", "07"]),
        (frame(pa.array([2**53 + 1, None])), [str(2**53 + 1), None]),
        (frame(pd.Series([2**53 + 1, None], dtype="Int64")), [str(2**53 + 1), None]),
        (np.ma.masked_equal([[2**53 + 1], [0]], 0), [str(2**53 + 1), None]),
        (frame(pl.Series([True, None])), ["True", None]),
        (frame(pl.Series([7, np.nan, None], dtype=pl.Float32)), ["7", None, None]),
        (pa.record_batch({"k": [None]}), [None]),
    ],
)
def test_a_number_has_one_spelling_whatever_the_known_levels(X, levels):
    assert levels_of(X, expecting("00007", "True", "1.0")) == levels_of(X, expecting("a")) == levels


def test_a_files_reading_applies_to_a_frame():
    cells, origin = [" na", "e\u0301 ", "null", None], Origin(("k", "y"), "y", ())
    X, csv = frame(pl.Series(cells)), Reading(missing=("", "na"))
    assert levels_of(X, expecting("é", reading=csv)) == [None, "é", "null", None]
    assert levels_of([[cell] for cell in cells], expecting("é", reading=csv)) == [None, "é", "null", None]
    assert levels_of(X, expecting("é", reading=replace(csv, declared=("k",)))) == cells
    assert levels_of(X, expecting("é", reading=None, origin=origin)) == [None, "é", None, None]
    assert levels_of(X, expecting("é", reading=None)) == cells


@pytest.mark.parametrize(
    "column",
    [
        pa.array([1, None, 0]).dictionary_encode(),
        pa.array([Decimal(1), None, Decimal(0)]),
        pl.Series([True, None, False]),
        pd.Series([1, None, 0], dtype="Float32"),
        pd.Series([1, pd.NA, False], dtype=object),
    ],
)
def test_numbers_with_nulls_are_numbers(column):
    assert np.array_equal(as_table(frame(column)).numbers, [[1], [np.nan], [0]], equal_nan=True)


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        (pl.LazyFrame({"k": [1]}), "collect"),
        (pa.table([[1], [2]], names=["k", "k"]), "more than one column"),
        (frame(pl.Series([[1], [2]])), "column 'k' holds .*list"),
        (frame(pa.array([1], pa.date32())), "column 'k' holds date"),
        (frame(pd.Series(pd.date_range("2020", periods=2, tz="UTC"))), "column 'k' holds"),
        (frame(pd.Series([1, 1, "a"])), "'a' in row 2"),
    ],
)
def test_other_columns_are_refused_by_name(X, cause):
    with pytest.raises(mc.InputError, match=cause):
        as_table(X)
