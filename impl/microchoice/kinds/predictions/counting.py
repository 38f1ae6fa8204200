"""From a fixed classifier's predictions on the counted rows to a certificate."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from microchoice.core.fixed import best_candidate
from microchoice.core.guarantees import CountedRows, Slices
from microchoice.data.arrays import made_up_names
from microchoice.data.dataset import Dataset
from microchoice.data.identifiers import index_ids
from microchoice.data.labels import Label, class_doubts, encode_labels
from microchoice.data.matrix import Indices, Matrix
from microchoice.data.repeats import repeat_doubts
from microchoice.data.suspicions import label_doubts
from microchoice.data.table import Columns, PredictedFile, Reading
from microchoice.doubts import Doubt
from microchoice.errors import InputError, listing
from microchoice.kinds.predictions import KIND
from microchoice.kinds.predictions.certificate import FixedCertificate
from microchoice.options import DELTA, documented
from microchoice.pubs.base import PubLike
from microchoice.render.text import count_of
from microchoice.request import NOT_PICKED, Request

_ASSUMPTIONS = (
    "The model was made and chosen without these rows. Nobody can check that from the predictions.",
    "The model labels each row from that row alone.",
    NOT_PICKED,
)


@documented(KIND.every_option)
def certify_predictions(
    y: Any,
    predicted: Any,
    delta: float = DELTA.default,
    pub: PubLike | None = None,
    per_class: bool = False,
    groups: Any = None,
    seed: int | None = None,
    **options: Any,
) -> FixedCertificate:
    """Bound the true error rate of any classifier, from its predictions on rows that played no part in making it.

    Parameters
    ----------
    y, predicted : arrays of shape (rows,)
        The true and the predicted classes, of which there may be any number.
    (options)

    Returns
    -------
    Certificate
        ``verify(certificate, y=y, predicted=predicted)`` checks it.

    References
    ----------
    Gat (2003), §3. docs/proofs/fixed-proofs.md has the proofs.

    Examples
    --------
    >>> round(certify_predictions(["a", "b"] * 500, ["a", "b"] * 495 + ["a", "a"] * 5).risk_bound, 4)
    0.0105
    """
    request = Request(
        KIND.name, delta=delta, pub=pub, per_class=per_class, groups=groups, seed=seed, **options
    )
    return certify(predicted, y, request)


def certify(predicted: Any, y: Any, request: Request) -> FixedCertificate:
    given = predicted_rows(y, predicted)
    data = given.whole.one_row_a_group(request["groups"], request.draws)
    seed = request.seed if data.groups else None
    request.assumptions.settle(given.doubts(data), seed=seed)
    only = ("known only by its predictions", Predictions(data.features[:, 0], given.unknown))
    return fixed_certificate(
        data, [only], request, assumptions=_ASSUMPTIONS, seed=seed, fit_fraction=None, fitted_rows=0
    )


@dataclass(frozen=True)
class Predictions:
    """Each row's predicted class, as a place among the classes. The ``unknown`` ones, which no row has, come last."""

    codes: Indices
    unknown: tuple[Label, ...]

    @property
    def fingerprint(self) -> str:
        return f"sha256:{hashlib.sha256(np.ascontiguousarray(self.codes, dtype='<i8').data).hexdigest()}"

    def slices(self, classes: tuple[Label, ...]) -> Slices:
        """The rows by their predicted class. An unknown prediction is in no slice, since it may be free text."""
        return Slices(classes, np.where(self.codes < len(classes), self.codes, -1))

    def warnings(self) -> list[str]:
        """It quotes none of them, since they may be a model's free text."""
        if not (count := len(self.unknown)):
            return []
        return [
            f"The predictions take {count_of(count, 'value')} that no row has as its label. "
            "Each such prediction counts as an error."
        ]


def as_predictions(predicted: Any, classes: tuple[Label, ...], rows: int) -> Predictions:
    """Check one predicted class for each of the ``rows``."""
    said, codes = encode_labels(predicted, "prediction", "predicted")
    if len(codes) != rows:
        raise InputError(f"there are {rows:,} labels but {len(codes):,} predictions; the lengths must match")
    place = {label: i for i, label in enumerate(classes)}
    unknown = tuple(label for label in said if label not in place)
    if isinstance(said[0], str) != isinstance(classes[0], str):
        raise InputError(
            f"the predictions ({listing(said)}) and the labels ({listing(classes)}) must be both text or both numbers"
        )
    if scores := [label for label in unknown if isinstance(label, float) and not label.is_integer()]:
        raise InputError(
            f"the predictions ({listing(scores)}) look like scores, not classes; turn them into classes, by a "
            "threshold that was chosen without these rows"
        )
    place |= {label: i for i, label in enumerate(unknown, start=len(classes))}
    return Predictions(np.array([place[label] for label in said], dtype=np.int64)[codes], unknown)


@dataclass(frozen=True)
class PredictedRows:
    """Rows whose one feature is the code of the prediction, and what else their file holds of them, if anything."""

    whole: Dataset
    unknown: tuple[Label, ...]
    other_cells: Matrix | None = None

    def doubts(self, counted: Dataset) -> list[Doubt]:
        doubts = [*label_doubts(counted), *class_doubts(self.unknown)]
        if self.other_cells is not None and not counted.groups:
            doubts += repeat_doubts(np.c_[self.whole.features, self.other_cells], self.whole.codes)
        return doubts


def predicted_rows(y: Any, predicted: Any) -> PredictedRows:
    """Check a caller's labels and predictions. ``predicted`` may be what was read from a file."""
    from_file = predicted if isinstance(predicted, PredictedFile) else None
    classes, codes = encode_labels(y)
    if not len(codes):
        raise InputError("y has no rows")
    said = as_predictions(from_file.predicted if from_file else predicted, classes, len(codes))
    columns = from_file.columns if from_file else Columns(made_up_names(1), {}, False, None, Reading())
    ids = from_file.ids if from_file else index_ids(y) | index_ids(predicted)
    whole = Dataset(said.codes[:, None], columns, codes, classes, ids=ids)
    return PredictedRows(whole, said.unknown, from_file.other_cells if from_file else None)


def fixed_certificate(
    data: Dataset,
    candidates: Sequence[tuple[str, Predictions]],
    request: Request,
    *,
    warnings: Sequence[str] = (),
    **fields: Any,
) -> FixedCertificate:
    """Count each candidate's errors on ``data``, which is the counted rows, and keep the one with the least bound."""
    counted = [
        CountedRows(data.labels(), said.codes != data.codes, partial(said.slices, data.classes))
        for _, said in candidates
    ]
    run = best_candidate(counted, request.budget, request.pub)
    kept = candidates[run.step][1]
    return request.issue(
        FixedCertificate,
        data,
        run,
        counted[run.step],
        warnings=[*warnings, *kept.warnings()],
        candidates=tuple(name for name, _ in candidates),
        predictions_fingerprint=kept.fingerprint,
        **fields,
    )
