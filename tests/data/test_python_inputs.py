"""Unusual containers and types: each is read faithfully, or refused."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow
import pytest

import microchoice as mc
from tests.samples import two_clouds

X, y = two_clouds(distance=5)


@pytest.mark.parametrize("certify", [mc.certify_perceptron, mc.certify_tree])
@pytest.mark.parametrize(
    "pair", [(1, 2**63 + 1), (-1, 2**64 + 1), (0.5, 2**53 + 1), ("a", "a\0"), (False, True)]
)
def test_predictions_are_the_very_labels(certify, pair):
    cert = mc.Certificate.from_json(certify(X, [pair[k] for k in y], max_steps=9, seed=0).to_json())
    assert cert.predict(X).tolist() == [pair[k] for k in certify(X, y, max_steps=9, seed=0).predict(X)]


@pytest.mark.parametrize(
    ("categories", "later"),
    [([False, True], bool), ([0.1, 0.7], str), (["1", "2"], int), ([3, 4], np.float32)],
)
def test_categories_are_recognised_in_another_type(categories, later):
    frame = pd.DataFrame({"a": pd.Categorical([categories[k] for k in y])})
    cert = mc.certify_tree(frame, y, seed=0)
    assert np.array_equal(cert.predict(frame.to_numpy().astype(later)), y)


def test_an_arrow_tables_columns_are_matched_by_name():
    frame = pd.DataFrame(X, columns=list("abc")).assign(d=np.where(X[:, 0] > 1, "u", "v"))
    cert = mc.certify_perceptron(pyarrow.table(frame), y, seed=0)
    assert cert == mc.certify_perceptron(frame, y, seed=0)
    assert np.array_equal(cert.predict(pyarrow.table(frame[list("dcba")])), cert.predict(frame))


def test_masks_tuples_and_sparse_frames_mean_the_same_everywhere():
    expected = mc.certify_tree(np.where(X > 3, np.nan, X), y, seed=0).trace
    masked = np.ma.masked_greater(X, 3)
    assert mc.CertifiedTree(random_state=0).fit(masked, y).certificate_.trace == expected
    frame = pd.DataFrame(masked.filled(np.nan)).astype(pd.SparseDtype(float, np.nan))
    assert mc.certify_tree(frame, y, seed=0).trace == expected
    mixed = tuple((value, "u") for value in X[:, 0].tolist())
    assert mc.CertifiedTree().fit(mixed, y).certificate_.columns.unused_levels == {"x1": 1}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"y": np.ma.masked_equal(y, 1)}, "label is missing"),
        ({"y": np.array([-np.inf, 1] * 200, dtype=object)}, "not finite"),
        ({"y": y.astype("datetime64[ns]")}, "all numbers or all text"),
        ({"y": y.astype("timedelta64[ns]")}, "all numbers or all text"),
        ({"y": pd.Series(list(X))}, "all numbers or all text"),
        ({"y": [Fraction(1, 3), 1] * 200}, "stored exactly"),
        ({"y": ["caf\udce9", "tea"] * 200}, "stored exactly"),
        ({"X": [["caf\udce9"]] * 400}, "not valid Unicode"),
        ({"X": np.ma.masked_greater(X, 3) * 1j}, "complex"),
        ({"X": [[10**400]] * 400}, "too large"),
        ({"delta": 10**400}, "delta"),
        ({"bias": np.ones(2)}, "bias"),
        ({"positive": np.ones(2)}, "not among"),
        ({"positive": pd.NA}, "not among"),
    ],
)
def test_what_cannot_be_read_faithfully_is_refused(change, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.certify_perceptron(**{"X": X, "y": y, **change})


def test_the_estimators_refuse_a_missing_label():
    with pytest.raises(mc.InputError, match="label is missing"):
        mc.CertifiedTree().fit(X, ["a", np.nan, "b", "a"] * 100)


def test_from_json_says_that_it_takes_text():
    with pytest.raises(mc.InputError, match="read the file first"):
        mc.Certificate.from_json(Path("cert.json"))


@pytest.mark.filterwarnings("ignore:.*duplicates")
@pytest.mark.parametrize("container", ["pandas", "arrow", "polars"])
@pytest.mark.parametrize("coded", [False, True])
def test_columns_held_in_several_chunks_are_read_whole(container, coded):
    def column(*chunks):
        arrays = [pyarrow.array(chunk) for chunk in chunks]
        return pyarrow.chunked_array(
            [a.dictionary_encode(null_encoding="encode") if coded else a for a in arrays]
        )

    c, y = (["a", None, "b"] * 20, ["c", "a", None] * 20), (["u", "v", "v"] * 20, ["v", "u", "v"] * 20)
    table = pyarrow.table({"c": column(*c), "y": column(*y)})
    if container != "arrow":
        table = (
            pl.from_arrow(table, rechunk=False)
            if container == "polars"
            else table.to_pandas(types_mapper=pd.ArrowDtype)
        )
    X = table.select(["c"]) if container == "arrow" else table[["c"]]
    whole = mc.certify_tree(pd.DataFrame({"c": c[0] + c[1]}, dtype=object), y[0] + y[1], seed=0)
    certificate = mc.certify_tree(X, table["y"], seed=0)
    assert (certificate.risk_bound, certificate.predict(X).tolist()) == (whole.risk_bound, y[0] + y[1])
