"""CertifiedClassifier on X of every kind: how it is handed on, its fingerprint, and its doubts."""

import copy
import datetime
import os
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import microchoice as mc
from tests.samples import ROOT

pytestmark = pytest.mark.filterwarnings("error::microchoice.DataWarning")

_rng = np.random.default_rng(0)
y = _rng.integers(2, size=60)
VALUES = y + _rng.random(60) / 2 + 0.1
ODD_INDEX = [f"r{i % 7}" for i in range(60)]


@dataclass
class Record:
    value: float
    tags: frozenset = frozenset("abcdef")


class Plain:
    def __init__(self, value):
        self.value = value


def pair(v):
    return np.c_[v, np.full(len(v), np.nan)]


def texts(v):
    return [f"{each} is the value é" for each in v]


def from_text(cells):
    return [float(str(cell).split()[0]) for cell in cells]


def mixed(v):
    return {"v": v, "sparse": ["yes", None] * 30, "note": texts(v), "tags": [["a"], []] * 30}


def sparse(name):
    return lambda v: getattr(scipy.sparse, name)(np.c_[v, 0 * v]), lambda X: X.toarray()[:, 0]


KINDS = {
    "array with NaN": (pair, lambda X: X[:, 0]),
    "array with infinity": (lambda v: np.c_[v, np.where(y, np.inf, -v)], lambda X: X[:, 0]),
    "masked array": (lambda v: np.ma.masked_invalid(pair(v)), lambda X: X.data[:, 0]),
    "1-d array": (np.array, lambda X: X),
    "3-d array": (lambda v: v[:, None, None] * np.ones((2, 2)), lambda X: X[:, 0, 0]),
    "array of objects": (lambda v: np.array([[x, "a"] for x in v], dtype=object), lambda X: X[:, 0]),
    "array of text": (lambda v: np.array(texts(v)), from_text),
    "list of text": (texts, from_text),
    "list of bytes": (
        lambda v: [text.encode() for text in texts(v)],
        lambda X: from_text(map(bytes.decode, X)),
    ),
    "list of lists": (lambda v: pair(v).tolist(), lambda X: [row[0] for row in X]),
    "ragged lists": (lambda v: [[x] * (1 + i % 3) for i, x in enumerate(v)], lambda X: [row[0] for row in X]),
    "list of images": (lambda v: [np.full((2, 2), x) for x in v], lambda X: [row[0, 0] for row in X]),
    "list of dicts": (lambda v: [{"v": x, "s": set("abcdef")} for x in v], lambda X: [row["v"] for row in X]),
    "list of records": (lambda v: list(map(Record, v)), lambda X: [row.value for row in X]),
    "list of objects": (lambda v: list(map(Plain, v)), lambda X: [row.value for row in X]),
    "pandas text": (lambda v: pd.Series(texts(v), index=ODD_INDEX), from_text),
    "polars text": (lambda v: pl.Series(texts(v)), from_text),
    "arrow text": (lambda v: pa.array(texts(v)), from_text),
    "pandas": (lambda v: pd.DataFrame(mixed(v), index=ODD_INDEX), lambda X: X["v"]),
    "pandas, one name twice": (
        lambda v: pd.DataFrame(mixed(v)).set_axis(list("aabb"), axis=1),
        lambda X: X.iloc[:, 0],
    ),
    "pandas, sparse": (lambda v: pd.DataFrame(pair(v)).astype(pd.SparseDtype(float)), lambda X: X[0]),
    "polars": (lambda v: pl.DataFrame(mixed(v)), lambda X: X["v"]),
    "arrow": (lambda v: pa.table(mixed(v)), lambda X: X["v"]),
    "arrow batch": (lambda v: pa.record_batch(mixed(v)), lambda X: X["v"]),
    **{name: sparse(name) for name in ("csr_matrix", "csc_array", "coo_matrix", "lil_array", "dok_matrix")},
}


class Reader(ClassifierMixin, BaseEstimator):
    """It makes no error if ``read`` finds each row's value."""

    def __init__(self, read=None):
        self.read = read

    def fit(self, X, y):
        assert np.array_equal(self.predict(X), y)
        self.kind_ = type(X)
        return self

    def predict(self, X):
        return (np.asarray(self.read(X), dtype=float) > 1).astype(int)


def fitted(X, read, groups=None):
    return mc.CertifiedClassifier(Reader(read), random_state=0).fit(X, y, groups=groups)


def fingerprint(kind):
    make, read = KINDS[kind]
    return fitted(make(VALUES), read).certificate_.fingerprint


@pytest.mark.parametrize("kind", KINDS)
def test_rows_arrive_as_they_came_and_one_changed_value_shows(kind):
    make, read = KINDS[kind]
    model = fitted(X := make(VALUES), read)
    assert (model.estimator_.kind_, model.certificate_.train_errors) == (type(X), 0)
    stored = mc.Certificate.from_json(model.certificate_.to_json())
    assert mc.verify(stored, make(VALUES), y, model=model)
    changed = make(VALUES + 1e-9 * (np.arange(60) == 31))
    assert mc.verify(stored, changed, y, model=model).mismatch.startswith("fingerprint")


@pytest.mark.parametrize("name", ["dia_matrix", "bsr_array"])
def test_diagonals_and_blocks_arrive_as_csr(name):
    make, read = sparse(name)
    assert fitted(make(VALUES), read).estimator_.kind_.__name__ == f"csr{name[3:]}"


@pytest.mark.parametrize(
    "kinds",
    [
        ("array with NaN", "masked array", "list of lists", "pandas, sparse"),
        ("array of text", "list of text", "pandas text", "polars text", "arrow text"),
        ("pandas", "polars", "arrow", "arrow batch"),
        ("csr_matrix", "coo_matrix", "dok_matrix"),
    ],
)
def test_the_fingerprint_is_of_the_values_and_not_their_container(kinds):
    assert len(set(map(fingerprint, kinds))) == 1


def test_renamed_columns_do_not_verify():
    model = fitted(frame := pd.DataFrame(mixed(VALUES)), lambda X: X["v"])
    renamed = frame.rename(columns={"sparse": "thin"})
    assert mc.verify(model.certificate_, renamed, y, model=model).mismatch.startswith("columns.names[1]")


def of_a_pipeline():
    words = TfidfVectorizer(stop_words=list("abc"), preprocessor=lambda text: text.lower(), dtype=np.float32)
    candidates = [make_pipeline(words, MultinomialNB()), Reader(from_text)]
    return mc.CertifiedClassifier(candidates, random_state=0).fit(texts(VALUES), y).certificate_


def same_everywhere():
    return [
        of_a_pipeline().checksum,
        *map(fingerprint, ["list of dicts", "list of records", "list of objects"]),
    ]


def test_another_process_issues_the_same_certificates():
    program = f"from {__name__} import same_everywhere; print(same_everywhere())"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    found = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=ROOT, env=environment)
    assert found == f"{same_everywhere()}\n"


def test_the_certificate_describes_the_candidates_and_holds_no_row():
    certificate = of_a_pipeline()
    assert certificate.candidates == (
        "Pipeline(TfidfVectorizer(dtype=float32, preprocessor=<lambda>, stop_words=<list>), MultinomialNB())",
        "Reader(read=from_text)",
    )
    assert "is the value" not in certificate.to_json()


def cells(rows):
    return rows if isinstance(rows, list) else np.asarray(rows).ravel()


@pytest.mark.parametrize(
    "X",
    [
        [[x] for x in VALUES],
        np.fromiter(([x] for x in VALUES), dtype=object),
        pd.Series([[x] for x in VALUES], index=ODD_INDEX),
        pd.DataFrame({"v": [[x] for x in VALUES]}, index=ODD_INDEX),
    ],
    ids=type,
)
def test_a_candidate_that_changes_its_rows_changes_nobody_elses(X):
    before, emptying = (
        copy.deepcopy(list(cells(X))),
        Reader(lambda rows: [cell.pop() for cell in cells(rows)]),
    )
    model = mc.CertifiedClassifier([emptying, emptying], random_state=0).fit(X, y)
    assert [step.errors for step in model.certificate_.trace] == [0, 0]
    assert mc.verify(model.certificate_, X, y, model=model)
    assert list(cells(X)) == before


DAYS = [datetime.datetime(2020, 1, 1) + datetime.timedelta(days=day) for day in range(60)]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    ("column", "message"),
    [
        ({"number": list(range(60))}, "'number' looks like an ID .* count the rows"),
        ({"key": [f"k{i}" for i in range(60)]}, "'key' looks like an ID .* its own value"),
        ({"when": DAYS}, "'when' looks like an ID .* dates or times"),
        ({"patient_id": [f"p{i % 12}" for i in range(60)]}, "'patient_id' is named like an ID, and repeats"),
    ],
)
def test_a_column_like_an_id_is_refused(frame, column, message):
    with pytest.raises(mc.InputError, match=message):
        fitted(frame(mixed(VALUES) | column), lambda X: X["v"])


@pytest.mark.parametrize(
    "kind",
    ["array with NaN", "1-d array", "3-d array", "list of text", "list of dicts", "pandas", "csr_matrix"],
)
def test_duplicates_are_refused_unless_they_are_grouped(kind):
    make, read = KINDS[kind]
    X, labels, groups = make(np.tile(VALUES[:20], 3)), np.tile(y[:20], 3), np.arange(60) % 20
    model = mc.CertifiedClassifier(Reader(read), random_state=0)
    with pytest.raises(mc.InputError, match="40 are duplicates"):
        model.fit(X, labels)
    assert model.fit(X, labels, groups).certificate_.assumed == ()
