"""Small data sets that the tests make for themselves."""

from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
STORED = ROOT / "tests" / "stored"


def two_clouds(rows=400, columns=3, distance=3.0, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=rows)
    X = rng.normal(size=(rows, columns)) + distance / np.sqrt(columns) * y[:, None]
    return X.round(4), y


def csv_text(X, y, separator=","):
    header = [*(f"f{i}" for i in range(len(X[0]))), "label"]
    rows = [header, *([*row, label] for row, label in zip(np.asarray(X).tolist(), y, strict=True))]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def write_csv(folder, X, y, name="data.csv"):
    path = folder / name
    path.write_text(csv_text(X, y), encoding="utf-8")
    return path


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        yield path, value
        return
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(part, (*path, key))
