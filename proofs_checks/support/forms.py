"""One table in every container and file format, and the world in which a certificate predicts its rows."""

import math
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.sparse

import microchoice as mc
from microchoice.core.draws import Draws
from microchoice.data.labels import label_array
from microchoice.io.read import read_for_classifier, read_training
from microchoice.io.sheet import Hints
from microchoice_theory.extensions import premises
from microchoice_theory.notation import S, m

# Alone, each row lacks what others show: the decimal mark, the column's type, a level or the last index.
SEEN = [
    (1500, "a"),
    (12.5, "a"),
    (None, "a"),
    (0, "b"),
    (12.5, None),
    (12.5, "007"),
    (12.5, "7"),
    (12.5, "NA"),
]
UNSEEN = [(2250, "new")]
WORDS = [word for word in dict.fromkeys(word for _, word in SEEN + UNSEEN) if word]


def _numeric(rows):
    return np.array([(a, w and WORDS.index(w)) for a, w in rows], dtype=float)


def _masked(rows):
    """What lies under the mask differs from one place to the next."""
    values = _numeric(rows)
    under = 1000.0 * np.arange(len(rows))[:, None]
    return np.ma.array(np.where(np.isnan(values), under, values), mask=np.isnan(values))


def _columns(rows):
    return {"amount": [None if a is None else float(a) for a, _ in rows], "word": [w for _, w in rows]}


def _pandas(rows, types):
    return pd.DataFrame(_columns(rows)).astype(dict(zip(("amount", "word"), types, strict=True)))


def _polars(rows, text):
    return pl.DataFrame(_columns(rows), schema={"amount": pl.Float64, "word": text})


def _arrow(rows, nulls=None):
    """A dictionary is in the order of the batch. Its nulls are among the indices or among the values."""
    amounts, words = _columns(rows).values()
    words = pa.array(words, pa.string())
    words = words.dictionary_encode(nulls) if nulls else words
    return pa.table({"amount": pa.array(amounts, pa.float64()), "word": words})


CONTAINERS = {
    "array": _numeric,
    "objects": lambda rows: np.array(rows, dtype=object),
    "lists": lambda rows: list(map(list, rows)),
    "masked": _masked,
    "sparse": lambda rows: scipy.sparse.csr_array(_numeric(rows)),
    "pandas": lambda rows: pd.DataFrame(_columns(rows)),
    "pandas-categorical": partial(_pandas, types=(float, "category")),
    "pandas-nullable": partial(_pandas, types=("Float64", "string")),
    "pandas-dictionary": lambda rows: _arrow(rows, "mask").to_pandas(types_mapper=pd.ArrowDtype),
    "polars": partial(_polars, text=pl.String),
    "polars-categorical": partial(_polars, text=pl.Categorical),
    "polars-enum": partial(_polars, text=pl.Enum(WORDS)),
    "arrow": _arrow,
    "arrow-dictionary": partial(_arrow, nulls="mask"),
    "arrow-null-value": partial(_arrow, nulls="encode"),
}


def _csv(path, rows, labels, marks):
    def amount(a):
        return "" if a is None else f"{a:,}".translate(str.maketrans(".,", marks))

    lines = [f"{amount(a)};{w or ''};{y}\n" for (a, w), y in zip(rows, labels, strict=True)]
    path.write_text("amount;word;label\n" + "".join(lines), encoding="utf-8")


def _xlsx(path, rows, labels):
    book = openpyxl.Workbook()
    book.active.append(["amount", "word", "label"])
    for row, label in zip(rows, labels, strict=True):
        book.active.append([*row, label])
    book.save(path)


def _parquet(path, rows, labels, nulls=None):
    pq.write_table(_arrow(rows, nulls).append_column("label", pa.array(labels)), path)


def _arff(path, rows, labels, *, sparse):
    lines = ["@relation r", "@attribute amount numeric", f"@attribute word {{{','.join(WORDS)}}}"]
    lines += ["@attribute label numeric", "@data"]
    for row, label in zip(rows, labels, strict=True):
        cells = ["?" if cell is None else str(cell) for cell in (*row, label)]
        written = [f"{i} {cell}" for i, cell in enumerate(cells) if cell not in ("0", WORDS[0])]
        lines.append(f"{{{','.join(written)}}}" if sparse else ",".join(cells))
    path.write_text("\n".join(lines), encoding="utf-8")


def _libsvm(path, rows, labels, base):
    lines = [
        f"{y} " + " ".join(f"{i}:{-1 if math.isnan(v) else v}" for i, v in enumerate(row, base) if v) + "\n"
        for row, y in zip(_numeric(rows).tolist(), labels, strict=True)
    ]
    path.write_text("".join(lines), encoding="utf-8")


def _npy(path, rows, labels):
    with path.open("wb") as file:
        np.save(file, np.c_[_numeric(rows), labels])


FILES = {
    "csv-points": partial(_csv, marks=".,"),
    "csv-commas": partial(_csv, marks=",."),
    "xlsx": _xlsx,
    "parquet": _parquet,
    "parquet-dictionary": partial(_parquet, nulls="mask"),
    "arff": partial(_arff, sparse=False),
    "arff-sparse": partial(_arff, sparse=True),
    "libsvm-0": partial(_libsvm, base=0),
    "libsvm-1": partial(_libsvm, base=1),
    "npy": _npy,
}
FORMS = [*CONTAINERS, *FILES]


def _presented(form, rows, labels, columns=None):
    """The rows as a caller passes them, or as the commands read them from a file."""
    if form in CONTAINERS:
        return CONTAINERS[form](rows)
    with tempfile.TemporaryDirectory() as folder:
        FILES[form](path := Path(folder, "data"), rows, labels)
        loaded = (
            read_for_classifier(str(path), Hints(expected=columns)) if columns else read_training(str(path))
        )
    return loaded.table


def _certified(method, X, labels, seed):
    if method in ("binned", "continuous"):
        return mc.certify_tree(X, labels, method=method, max_steps=len(SEEN), seed=seed)
    return mc.certify_perceptron(X, labels, method=method, max_steps=20, positive=seed % len(SEEN), seed=seed)


def world(form, method, seed, *, size=240):
    """Each kind of row has a class of its own, but for some noise, so a misread cell changes a prediction.

    Rows are numbered, with the training rows first. The certificate predicts after a trip through JSON.
    """
    random = np.random.default_rng(seed)
    kinds = random.permutation(size) % len(SEEN)
    labels = np.where(random.random(size) < 0.03, (kinds + 1) % len(SEEN), kinds).tolist()
    rows = [SEEN[kind] for kind in kinds] + UNSEEN
    training = tuple(range(size))
    shuffled = random.permutation(len(rows)).tolist()
    batches = (training, tuple(shuffled), tuple(shuffled[:2]), (size, *sorted(set(shuffled[2:5]) - {size})))

    def predict(batch):
        try:
            X = _presented(form, batch, [0] * len(batch), certificate.columns)
            return certificate.predict(X).tolist()
        except mc.InputError as error:
            raise AssertionError(f"{batch[:5]} gets no class: {error}") from error

    with warnings.catch_warnings(action="ignore", category=mc.DataWarning):
        issued = _certified(method, _presented(form, rows[:size], labels), labels, seed)
        certificate = mc.Certificate.from_json(issued.to_json())
        alone = {row: predict([row])[0] for row in SEEN + UNSEEN}
        predicted = {
            (batch, i): label
            for batch in batches
            for i, label in zip(batch, predict([rows[i] for i in batch]), strict=True)
        }
    if certificate.positive is not None:
        outcomes = label_array(certificate.outcomes).tolist()
        labels = [outcomes[label == certificate.positive] for label in labels]
    pilot = Draws(seed).pilot(size, size - certificate.n).tolist()
    return {
        premises.batches: batches,
        premises.counted: frozenset(training).difference(pilot),
        premises.predicted: predicted,
        premises.alone: dict(enumerate(alone[row] for row in rows)),
        premises.label: dict(enumerate(labels)),
        S: training,
        m: certificate.train_errors,
    }
