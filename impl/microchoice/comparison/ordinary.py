"""The baseline that a user would otherwise take: an ordinary scikit-learn model with a holdout."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from threadpoolctl import threadpool_limits

from microchoice.comparison.entries import Entry
from microchoice.core.draws import Draws
from microchoice.core.rows import split
from microchoice.data.dataset import Dataset
from microchoice.data.labels import Label
from microchoice.data.matrix import Indices, Matrix, filled, is_sparse
from microchoice.doubts import SETTLED
from microchoice.errors import InputError
from microchoice.options import FIT_FRACTION
from microchoice.render.text import count_of
from microchoice.request import certify

_LOGISTIC, _BOOSTING = "logistic regression", "gradient boosting"
_MOST_CELLS = 50_000_000
_MOST_WEIGHTS = 1_000_000
_MOST_HISTOGRAMS = 2_000
_MOST_BOOSTED_CLASSES = 30


def ordinary_entry(data: Dataset, positive: Label | None, *, delta: float, seed: int) -> Entry:
    """What `CertifiedClassifier` gives for the ordinary models, on all the rows that ``data`` was drawn from."""
    entry = Entry(name="ordinary", title="Holdout, ordinary model", kind="ordinary")
    features, outcomes, classes = (
        data.whole.features,
        data.whole.outcomes(positive),
        data.outcome_count(positive),
    )
    rows, columns = features.shape
    names = affordable(rows, columns, classes, sparse=is_sparse(features))
    if not names:
        size = f"{rows:,} rows, {count_of(columns, 'column')}, {classes:,} classes"
        return replace(entry, reason=f"too large to fit: {size}")
    if data.rows < 2:
        return replace(entry, reason="needs at least 2 groups")
    fitting, _ = split(rows, data.groups.codes if data.groups else None, FIT_FRACTION.default, Draws(seed))
    learnt = len(np.unique(outcomes[fitting]))
    if learnt < 2:
        return replace(entry, reason="the half drawn for fitting has only one class")

    # Sums depend on the number of threads, and boosting's threads wait badly on a busy machine.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        try:
            models = [_model(name, dense=_BOOSTING in names or not is_sparse(features)) for name in names]
            options = {"delta": delta, "groups": data.groups, "seed": seed, "assume": SETTLED}
            certificate = certify(features, outcomes, model="candidates", estimators=models, **options)
        except InputError as error:
            if error.__cause__ is None:
                raise
            return replace(entry, reason=f"scikit-learn failed: {type(error.__cause__).__name__}")
    remarks = [
        f"{certificate.train_errors:,} wrong of {certificate.n:,} held out, by {names[certificate.step]}",
        "" if _BOOSTING in names else f"too large for {_BOOSTING}",
        "" if learnt == classes else f"the fitted half has only {learnt:,} of the {classes:,} classes",
    ]
    return replace(
        entry, risk_bound=certificate.risk_bound, pub=certificate.pub, detail="; ".join(filter(None, remarks))
    )


def affordable(rows: int, columns: int, classes: int, *, sparse: bool) -> list[str]:
    """The models that fit in modest time and memory. The choice sees only the data's shape, so it is free."""
    scores = 1 if classes == 2 else classes  # Each has its own weight, or histogram, for every column.
    if columns * scores > _MOST_WEIGHTS or rows * max(scores, 1 if sparse else columns) > _MOST_CELLS:
        return []
    boosted = (
        classes <= _MOST_BOOSTED_CLASSES
        and columns * scores <= _MOST_HISTOGRAMS
        and rows * columns * scores <= _MOST_CELLS
    )
    return [_LOGISTIC, _BOOSTING] if boosted else [_LOGISTIC]


class _Boosting(HistGradientBoostingClassifier):  # type: ignore[misc]
    def fit(self, X: Matrix, y: Indices) -> Any:
        """scikit-learn cannot bin a column that has no values. A constant one is never split on either."""
        X[:, np.isnan(X).all(axis=0)] = 0
        return super().fit(X, y)


def _model(name: str, *, dense: bool) -> Any:
    floats = FunctionTransformer(_as_floats, kw_args={"dense": dense})
    if name == _BOOSTING:
        return make_pipeline(floats, _Boosting(l2_regularization=1, early_stopping=False))
    filling = [SimpleImputer(keep_empty_features=True, copy=False)] if dense else []
    return make_pipeline(floats, *filling, StandardScaler(with_mean=dense, copy=False), LogisticRegression())


def _as_floats(rows: Matrix, *, dense: bool) -> Matrix:
    """Rows that stay sparse get 0 for a missing value, since the imputer would visit their columns one by one."""
    rows = rows.astype(np.float64, copy=False)
    if not dense:
        return filled(rows, np.zeros(rows.shape[1]))
    return rows.toarray() if is_sparse(rows) else rows
