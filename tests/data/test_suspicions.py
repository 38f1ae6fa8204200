"""IDs and time stamps are refused, and honest columns that resemble them are not."""

import numpy as np
import pandas as pd
import pytest

from microchoice.core.draws import Draws
from microchoice.data.dataset import as_dataset
from microchoice.data.suspicions import data_doubts
from tests.io.common import delimited, train

ROWS = 200
LABELS = np.arange(ROWS) // 100
_rng = np.random.default_rng(0)
NOISE, SHUFFLED = _rng.normal(size=ROWS), _rng.permutation(ROWS)
LARGE = _rng.integers(10**6, size=ROWS)
DAYS = np.datetime64("1950-01-01") + LARGE % 20_000


def with_column(name, values):
    loaded = train(delimited([[name, "noise", "label"], *zip(values, NOISE, LABELS, strict=True)]))
    return as_dataset(loaded.table, loaded.labels)


def words(X, y=LABELS, groups=None):
    return [doubt.what for doubt in data_doubts(as_dataset(X, y).one_row_a_group(groups, Draws(0)))]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", np.arange(ROWS), "count the rows"),
        ("n", np.arange(ROWS) % 100, "count the rows"),
        ("n", 9000 - 10 * np.arange(ROWS), "count the rows"),
        ("n", SHUFFLED, "its own number"),
        ("PassengerId", LARGE, "named so"),
        ("user_id", LARGE, "named so"),
        ("invoice_no", np.sort(LARGE), "named so"),
        ("timestamp", LARGE / 7, "named so"),
        ("time", np.sort(LARGE) / 7, "in its order"),
        ("t", 1.7e9 + np.sort(LARGE) / 7, "since 1970"),
        ("t", 1.7e9 + 60 * (np.arange(ROWS) // 4), "since 1970"),
        ("created_at", 1_700_000_000_000 + LARGE, "since 1970"),
        ("date", [f"2024-01-{i % 9 + 1:02}" for i in SHUFFLED], "dates"),
        ("t", np.sort(DAYS), "in their order"),
        ("t", [f"{i % 9 + 1}/1/2024 10:00" for i in SHUFFLED], "time of day"),
        ("t", [f"{i // 10 + 1}-Jan-24" for i in range(ROWS)], "in their order"),
        ("who", [f"u{i}" for i in SHUFFLED], "codes"),
    ],
)
def test_an_identifier_is_doubted(name, values, reason):
    [doubt] = data_doubts(with_column(name, values))
    assert doubt.what == f"{name}-is-a-feature"
    assert reason in doubt.cause
    assert "--drop" in doubt.cure


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", LARGE),
        ("paid", LARGE),
        ("price", np.sort(LARGE)),
        ("n", np.sort(LARGE)[::-1]),
        ("revenue", 1.5e9 + 100 * LARGE),
        ("revenue", 1.5e9 + 100 * np.sort(LARGE)),
        ("turnover", 1.5e9 + LARGE / 7),
        ("birth_date", DAYS),
        ("dob", np.sort(DAYS)),
        ("hired", DAYS),
        ("time", LARGE / 7),
        ("age", np.sort(LARGE % 70)),
        ("size", np.sort(NOISE)),
        ("body mass index", 25 + NOISE),
        ("product_id", LARGE % 12),
        ("product_id", np.sort(LARGE % 12)),
        ("store_id", LARGE % 60),
        ("subject", np.array(["maths", "art", "law", "music"])[LARGE % 4]),
        ("patient", SHUFFLED % 2),
        ("subject", SHUFFLED % 10 + 0.5),
        ("patient_age", SHUFFLED % 30),
        ("uric_acid", SHUFFLED % 30),
        ("admission_type_id", SHUFFLED % 30),
        ("kind", [f"k{i % 30}" for i in SHUFFLED]),
        ("void", [None] * ROWS),
    ],
)
def test_honest_data_sorted_by_label_is_not(name, values):
    assert data_doubts(with_column(name, values)) == []


@pytest.mark.parametrize("name", ["patient_id", "PatientID", "subject", "user_id", "id", "USERID", "client"])
@pytest.mark.parametrize("spell", [int, "P{}".format])
def test_an_id_that_repeats_points_to_the_groups_wherever_it_stands(name, spell):
    ids = [spell(i % 10) for i in SHUFFLED]
    frame = pd.DataFrame({"kind": "k", name: ids, "noise": NOISE})
    dropped = train(delimited([[name, "noise", "y"], *zip(ids, NOISE, LABELS, strict=True)]), drop=[name])
    for X in (frame, dropped.table, frame.set_index(name), frame.set_index(["kind", name])):
        [doubt] = data_doubts(as_dataset(X, LABELS))
        assert f"{name!r} is named like an ID, and repeats: 10 values in 200 rows" in doubt.cause
        assert "--group" in doubt.cure
        assert words(X, np.arange(ROWS) % 2, groups=ids) == []
    assert words(NOISE[:, None], pd.Series(LABELS, index=pd.Index(ids, name=name))) == [f"{name}-is-no-group"]


def test_one_person_twice_is_enough_and_a_missing_id_is_no_repeat():
    def indexed(ids):
        return words(pd.DataFrame({"noise": NOISE}, index=pd.Index(ids, name="patient id")))

    assert indexed(np.maximum(SHUFFLED, 1)) == ["patient_id-is-no-group"]
    assert indexed(SHUFFLED) == indexed(np.where(SHUFFLED < 50, SHUFFLED, np.nan)) == []


@pytest.mark.parametrize(
    "ids",
    [np.sort(LARGE % 60), SHUFFLED // 4, 30 * LABELS + LARGE % 30],
    ids=["rows together", "equal sizes", "one label each"],
)
def test_the_id_of_a_thing_is_doubted_if_it_binds_rows(ids):
    assert words(pd.DataFrame({"image_id": ids, "noise": NOISE})) == ["image_id-is-no-group"]


def test_an_id_is_doubted_only_if_it_spans_the_groups():
    frame = pd.DataFrame({"visit_id": SHUFFLED // 2, "patient_id": SHUFFLED // 10, "noise": NOISE})
    frame = frame.set_index(["visit_id", "patient_id"])
    assert words(frame, groups=SHUFFLED // 10) == []
    assert words(frame, groups=SHUFFLED // 2) == ["patient_id-is-no-group"]


def test_with_groups_a_feature_may_number_neither_them_nor_the_rows():
    groups = SHUFFLED % 50
    for values in (groups, np.arange(ROWS)):
        assert words(pd.DataFrame({"code": values, "noise": NOISE}), groups=groups) == ["code-is-a-feature"]
