"""From fixed classifiers' predictions on the counted rows to a certificate."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from microchoice.certificate.issuing import class_fields, common_fields, with_checksum
from microchoice.core.classes import count_classes, overall_delta
from microchoice.core.lift import direct_sampling
from microchoice.data.dataset import Dataset
from microchoice.data.labels import Label, encode_labels
from microchoice.data.matrix import Indices
from microchoice.doubts import Assumed
from microchoice.errors import InputError, listing
from microchoice.kinds.fixed.certificate import FixedCertificate
from microchoice.methods import FixedBound, Method
from microchoice.pubs.base import Pub
from microchoice.render.text import count_of


@dataclass(frozen=True)
class Predictions:
    """Each row's predicted class, as a place among the classes. The ``strangers``, which are none, follow them."""

    codes: Indices
    strangers: tuple[Label, ...]

    @property
    def fingerprint(self) -> str:
        return f"sha256:{hashlib.sha256(np.ascontiguousarray(self.codes, dtype='<i8').data).hexdigest()}"

    def warnings(self) -> list[str]:
        """It quotes none of them, since they may be a model's free text."""
        if not (count := len(self.strangers)):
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
    strangers = tuple(label for label in said if label not in place)
    if isinstance(said[0], str) != isinstance(classes[0], str):
        raise InputError(
            f"the predictions ({listing(said)}) and the labels ({listing(classes)}) must be both text or both numbers"
        )
    if scores := [label for label in strangers if isinstance(label, float) and not label.is_integer()]:
        raise InputError(
            f"the predictions ({listing(scores)}) look like scores, not classes; turn them into classes, by a "
            "threshold that was chosen without these rows"
        )
    place |= {label: i for i, label in enumerate(strangers, start=len(classes))}
    return Predictions(np.array([place[label] for label in said], dtype=np.int64)[codes], strangers)


def fixed_certificate(
    data: Dataset,
    candidates: Sequence[tuple[str, Predictions]],
    *,
    method: Method[FixedBound],
    pub: Pub,
    delta: float,
    per_class: bool,
    seed: int | None,
    assumptions: Sequence[str],
    assumed: tuple[Assumed, ...],
    warnings: Sequence[str],
    fit_fraction: float | None = None,
    fitted_rows: int = 0,
    fingerprint: str | None = None,
) -> FixedCertificate:
    """Count each candidate's errors on ``data``, which is the counted rows, and keep the one with the least bound.

    A ``fingerprint`` is of an X that ``data`` does not hold.
    """
    wrong = [predictions.codes != data.codes for _, predictions in candidates]
    errors, sampling = [int(mistakes.sum()) for mistakes in wrong], direct_sampling(pub, data.rows)
    run = method.bound(errors, sampling, overall_delta(delta, per_class))
    kept = candidates[run.step][1]
    certificate = FixedCertificate(
        **common_fields(
            data,
            columns=data.columns,
            positive=None,
            pub=pub,
            risk_bound=run.kept.risk_bound,
            assumptions=assumptions,
            assumed=assumed,
            warnings=[*warnings, *kept.warnings()],
        ),
        **class_fields(
            count_classes(data.codes, wrong[run.step], len(data.classes)), pub, run.kept, per_class=per_class
        ),
        model="fixed",
        method=method.name,
        delta=delta,
        train_errors=run.kept.errors,
        n=data.rows,
        n_test=None,
        seed=seed,
        candidates=tuple(name for name, _ in candidates),
        fit_fraction=fit_fraction,
        fitted_rows=fitted_rows,
        predictions_fingerprint=kept.fingerprint,
        step=run.step,
        trace=run.trace,
    )
    return with_checksum(replace(certificate, fingerprint=fingerprint or certificate.fingerprint))
