"""Recounting a fixed classifier's errors, and checking that the choice of it was paid for."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from microchoice.certificate.base import Certificate
from microchoice.core.classes import count_classes
from microchoice.data.dataset import Dataset
from microchoice.data.groups import Groups
from microchoice.data.labels import encode_labels
from microchoice.data.matrix import Indices
from microchoice.data.suspicions import label_doubts
from microchoice.doubts import Doubt
from microchoice.errors import InputError
from microchoice.kinds.fixed.certificate import FixedCertificate
from microchoice.kinds.fixed.contents import contents_of
from microchoice.kinds.fixed.counting import Predictions, as_predictions
from microchoice.kinds.fixed.predictions import predicted_rows
from microchoice.kinds.fixed.row_doubts import RowDoubts
from microchoice.kinds.fixed.rows import as_rows, copy_of
from microchoice.verification.classes import check_classes, overall_delta
from microchoice.verification.data import (
    OTHER_DATA,
    draws_of,
    one_row_a_group,
    require_same_data,
    same_groups,
)
from microchoice.verification.findings import require, require_all_equal, require_equal, require_within
from microchoice.verification.reading import check_reading
from microchoice.verification.witnesses import Bounds, require_level
from microchoice_theory.extensions.fixed import CANDIDATE_LEVEL


def given_predictions(
    c: FixedCertificate, predicted: Any, y: Any, groups: Any
) -> tuple[Dataset, list[Doubt]]:
    """The counted rows of method "predictions", and the data's doubts."""
    data = predicted if isinstance(predicted, Dataset) else predicted_rows(y, predicted)[0]
    require_same_data(c, data)
    require_equal("the length of candidates", len(c.candidates), 1)
    require_equal("fitted_rows", c.fitted_rows, 0)
    counted = one_row_a_group(c, data, groups)
    return counted, label_doubts(counted)


def model_predictions(
    c: FixedCertificate, X: Any, y: Any, groups: Any, model: Any
) -> tuple[Dataset, list[Doubt]]:
    """The same for method "candidates". The rows are drawn again, and get what the ``model`` predicts for them."""
    classes, codes = encode_labels(y)
    X = as_rows(X, len(codes))
    require_equal("rows", c.rows, len(codes))
    require_equal("classes", c.classes, classes)
    contents = contents_of(X)
    require(c.fingerprint == contents.fingerprint(codes), "fingerprint", OTHER_DATA)
    if c.columns.named and contents.columns.named:
        require_all_equal("columns.names", c.columns.names, contents.columns.names)
    found = same_groups(c, groups)
    fitting, counted = _split(c, found)
    try:
        said = as_predictions(model.predict(copy_of(X, counted)), classes, len(counted))
    except Exception as error:
        raise InputError(
            f"the model failed to predict the counted rows: {type(error).__name__}: {error}"
        ) from error
    whole = Dataset(np.empty((c.rows, 0)), c.columns, codes, classes)
    doubts = RowDoubts(X, y, contents, whole, found, draws_of(c))
    assumed = {each.what for each in c.assumed or ()}  # Such a column may have reached another candidate.
    unused = [name for name in doubts.unused([model], fitting) if doubts.suspects[name].what not in assumed]
    data = replace(whole.take(counted, found), features=said.codes[:, None])
    return data, [*doubts.certain, *doubts.of_features(unused)]


def _split(c: FixedCertificate, groups: Groups | None) -> tuple[Indices, Indices]:
    """The fitting rows and the counted, from the seed alone. Each unit after the first few drawn gives one row."""
    share, draws = c.fit_fraction or 0.0, draws_of(c)
    require(0 < share < 1, "fit_fraction", f"{share} is not between 0 and 1")
    sizes = np.ones(c.rows, dtype=np.int64) if groups is None else np.bincount(groups.codes)
    top, bottom = Decimal(repr(share)).as_integer_ratio()
    fitting, others = np.split(draws.split_order(len(sizes)), [len(sizes) * top // bottom])
    require_equal("fitted_rows", c.fitted_rows, int(sizes[fitting].sum()))
    if groups is None:
        return fitting, others
    return np.flatnonzero(np.isin(groups.codes, fitting)), groups.drawn(draws)[others]


def require_model(c: Certificate, model: Any) -> None:
    """Only method "candidates" takes a model, and it needs one."""
    if c.method != "candidates":
        if model is not None:
            raise InputError(
                f"model= is for a certificate of CertifiedClassifier, not of method {c.method!r}"
            )
    elif model is None:
        raise InputError(
            "this certificate holds no model; give the fitted one, as in verify(certificate, X, y, model=fitted)"
        )
    elif not hasattr(model, "predict"):
        raise InputError(
            f"model must be the fitted classifier, but this {type(model).__name__} cannot predict"
        )


def check_fixed(c: FixedCertificate, data: Dataset, bounds: Bounds) -> None:
    """``data`` is the counted rows, with one feature: what the candidate kept predicts. No other can be recounted."""
    predictions = Predictions(data.features[:, 0], ())
    wrong = predictions.codes != data.codes
    check_reading(c.columns)
    require_equal("n", c.n, data.rows)
    same = c.predictions_fingerprint == predictions.fingerprint
    cause = "" if c.fit_fraction is None else "; this is another model, or it was fitted again"
    require(same, "predictions_fingerprint", f"these are not the predictions that were counted{cause}")
    require_equal("train_errors", c.train_errors, int(wrong.sum()))
    truth = CANDIDATE_LEVEL(candidates=len(c.candidates), delta_o=overall_delta(c))
    for j, step in enumerate(c.trace):
        level = require_level(f"trace[{j}].log_inv_delta", step.log_inv_delta, truth)
        errors = require_within(f"trace[{j}].errors", step.errors, 0, c.n)
        bounds.require_risk(f"trace[{j}].risk_bound", step.risk_bound, errors=errors, n=c.n, level=level)
    best = min(step.risk_bound for step in c.trace)
    require(c.trace[c.step].risk_bound == best, "step", f"another candidate has a lower bound, {best}")
    check_classes(c, bounds, count_classes(data.codes, wrong, len(data.classes)))
