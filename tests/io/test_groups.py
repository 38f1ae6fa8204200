"""IDs are neither merged nor silently split."""

import datetime
import hashlib
import uuid

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from microchoice.data.groups import as_groups
from microchoice.errors import InputError
from tests.io.common import arff, delimited, npy, parquet, train, xlsx

LONG = 1234567890123456789


def rows(ids):
    return [["x", "y", "who"], *([i, i % 2, each] for i, each in enumerate(ids))]


def groups(content, group="who", **flags):
    found = train(content, group=group, **flags).groups
    return found.codes.tolist(), len(found.doubts)


@pytest.mark.parametrize(
    ("ids", "codes", "doubts"),
    [
        ([LONG, LONG + 1, LONG], [0, 1, 0], 0),
        (["P1", " P1 ", "P2"], [0, 0, 1], 0),
        (["Ren\u00e9", "Rene\u0301", "Rene"], [0, 0, 1], 0),
        (["1.1", "1.10", "1-12", "11-2", "-1", "1", "1e5", "100000"], list(range(8)), 0),
        (["007", "008", "007"], [0, 1, 0], 0),
        (["007", "7", "007"], [0, 1, 0], 1),
        (["P-07", "P7", "Q7"], [0, 1, 2], 1),
    ],
)
def test_ids_are_text_without_padding(ids, codes, doubts):
    assert groups(delimited(rows(ids))) == (codes, doubts)


@pytest.mark.parametrize(
    "ids",
    [
        ("P7", "p7"),
        ("S1-P007", "S1-P7"),
        ("S01-P7-V2", "s1_p07 v02"),
        ("01-23", "1/23"),
        ("Ann Lee", "AnnLee"),
        ("123-45-6789", "123456789"),
        ("P1", "\\N"),
        ("P1", "."),
        ("P1", "None"),
        ("P1", "#REF!"),
        ("P7", "P 7"),
        ("7", "7.0"),
        ("7", "'7"),
        ("1,234", "1234"),
        ("1e+05", "100000"),
        ("P7", "P7\u200b"),
        ("P-7", "P\u20137"),
    ],
)
def test_an_id_that_may_be_another_is_doubted_in_files_and_in_python(ids):
    assert groups(delimited(rows(ids), ";")) == ([0, 1], 1)
    assert groups(parquet({"x": [0, 1], "y": [0, 1], "who": ids})) == ([0, 1], 1)
    (doubt,) = as_groups(list(ids), 2).doubts
    assert (doubt.what, repr(ids[1]) in doubt.cause) == ("groups-differ", True)


DIGESTS = [hashlib.sha256(bytes(str(i), "ascii")).hexdigest() for i in range(20_000)]


@pytest.mark.parametrize(
    "ids",
    [
        [digest[:5] for digest in DIGESTS],
        [str(uuid.UUID(digest[:32])) for digest in DIGESTS],
        [
            f"{a}{gap}{b}"
            for gap, start in [("-", 1), (" ", 200)]
            for a in range(start, start + 130)
            for b in range(40)
        ],
        [f"2020-{month}-{day}" for month in range(1, 13) for day in range(1, 29)],
        [f"S{a}P{b}" for a in range(30) for b in range(130)],
        [str(i / 100) for i in range(-2000, 2000)],
        ["A+", "A-", "A"],
    ],
    ids=["short hashes", "UUIDs", "pairs", "dates", "two numbers", "fractions", "signs"],
)
def test_honest_ids_are_not_doubted(ids):
    assert as_groups(ids, len(ids)).doubts == ()


def as_pandas(ids):
    return pd.Series(ids)


def in_arrow(ids):
    return pd.Series(pd.arrays.ArrowExtensionArray(pa.array(ids)))


MOMENT = datetime.datetime(2024, 1, 2, 3)


@pytest.mark.parametrize("hold", [list, np.array, as_pandas, pl.Series, pa.array, in_arrow])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        (uuid.UUID(int=2), uuid.UUID(int=1)),
        (MOMENT.date(), datetime.date(2020, 1, 1)),
        (MOMENT, MOMENT.replace(microsecond=1)),
        (MOMENT.replace(tzinfo=datetime.UTC), MOMENT.replace(hour=1, tzinfo=datetime.UTC)),
        (datetime.timedelta(1), datetime.timedelta(2)),
        (b"b", b"a"),
    ],
    ids=["UUID", "date", "time stamp", "with a zone", "span", "bytes"],
)
def test_uuids_and_times_are_groups(one, other, hold):
    assert as_groups(hold([one, other, one]), 3).codes.tolist() == [0, 1, 0]
    with pytest.raises(InputError, match="missing"):
        as_groups(hold([one, other, None]), 3)


def test_numpy_times_and_periods_are_groups_but_a_mixture_is_not():
    days = np.array(["2024-03", "2024-01", "2024-03"], dtype="M8[ns]")
    for ids in (
        days,
        pd.DatetimeIndex(days),
        pd.Series(days).dt.to_period("M"),
        pd.Series(days, dtype="category"),
    ):
        assert as_groups(ids, 3).codes.tolist() == [0, 1, 0]
    for mixed in ([uuid.UUID(int=1), str(uuid.UUID(int=1))], [MOMENT, MOMENT.date()]):
        with pytest.raises(InputError, match="holds"):
            as_groups(mixed, 2)


def test_long_numbers_keep_their_digits_in_every_format():
    ids = [LONG, LONG + 1, LONG]
    for content in (parquet({"x": [0, 1, 2], "y": [0, 1, 0], "who": ids}), xlsx(rows(map(str, ids)))):
        assert groups(content) == ([0, 1, 0], 0)
    assert groups(npy(rows(ids)[1:]), group="3") == ([0, 1, 0], 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (delimited(rows(["a", "", "NA"])), r"the group, in column 'who', is missing on line 3 \(2 in all\)"),
        (parquet({"x": [0, 1], "y": [0, 1], "who": [1, None]}), "is missing on row 2"),
        (parquet({"x": [0, 1], "y": [0, 1], "who": ["a", " "]}), "is missing on row 2"),
        (parquet({"x": [0, 1], "y": [0, 1], "who": [[1], [2]]}), "neither numbers nor text"),
        (delimited(rows(["1.23457E+18", "2"])), "has been rounded"),
        (arff(["x real", "y real", "who real"], delimited(rows([LONG, LONG + 1])[1:])), "has been rounded"),
    ],
    ids=range(6),
)
def test_a_lost_id_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        groups(content)


def test_the_group_is_no_feature_and_no_label():
    for flags in ({}, {"drop": ["who"]}):
        table = train(delimited(rows("aab")), group="who", **flags).table
        assert (table.names, table.origin.label, table.origin.dropped) == (("x",), "y", ("who",))
    with pytest.raises(InputError, match="both the label and the group"):
        groups(delimited(rows("aab")), label="who")
