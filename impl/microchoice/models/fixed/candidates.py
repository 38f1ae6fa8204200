"""Fit any estimators on a part of the rows, count their errors on the rest, and pay for keeping the best.

That is §3 and Lemma 2 of Gat (2003). The proof is under "Candidates" in docs/fixed-proofs.md.
"""

import math
import numbers
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microchoice.certificate.issuing import TRAINED_HERE, with_checksum
from microchoice.data.dataset import Dataset
from microchoice.data.groups import Groups, as_groups
from microchoice.data.labels import Label, encode_labels, label_array
from microchoice.data.matrix import Indices
from microchoice.errors import InputError, listing, require_delta, warn_caller
from microchoice.methods import get_method
from microchoice.models.fixed.certificate import FixedCertificate
from microchoice.models.fixed.contents import contents_of
from microchoice.models.fixed.counting import Predictions, as_predictions, fixed_certificate
from microchoice.models.fixed.entrants import Entrant, entrants
from microchoice.models.fixed.rows import as_rows, copy_of
from microchoice.numerics.draws import Draws, resolve_seed
from microchoice.pubs.base import PubLike

_ASSUMPTIONS = (
    *TRAINED_HERE,
    "The estimators, their settings and any part of them that was fitted earlier were made without these rows.",
    "The model labels each row from that row alone, and is not fitted again.",
)
_SAME_SEED = (
    "Mend it and keep the seed, random_state={}: a new split would be a second try, which is not paid for."
)
_ASKED_AGAIN = 32


class _WrongTypeError(InputError, TypeError):
    """scikit-learn's callers expect a TypeError to stay one."""


def certify_candidates(
    estimators: Sequence[Any],
    X: Any,
    y: Any,
    *,
    delta: float,
    pub: PubLike | None,
    fit_fraction: float,
    per_class: bool,
    groups: Any,
    seed: int | None,
) -> tuple[FixedCertificate, Any]:
    """The certificate, and the fitted estimator that it is of. `CertifiedClassifier` describes the options."""
    delta, fit_fraction, seed = require_delta(delta), _checked_fraction(fit_fraction), resolve_seed(seed)
    method = get_method("fixed", "candidates")
    pub, per_class = method.checked_pub(pub), method.checked_per_class(per_class)
    candidates, (classes, codes) = entrants(estimators, seed), encode_labels(y)
    X, groups = as_rows(X, len(codes)), None if groups is None else as_groups(groups, len(codes))

    fitting, counted = split(len(codes), groups, fit_fraction, Draws(seed))

    labels, contents = _as_labels(y, classes, codes), contents_of(X)
    whole = Dataset(np.empty((len(codes), 0)), contents.columns, codes, classes)
    absent = _absent_classes(whole, fitting, seed)
    doubts = [*absent, *(warning for candidate in candidates for warning in candidate.warnings())]
    warnings = [*contents.warnings(whole, groups, Draws(seed)), *doubts]
    warn_caller(doubts)

    # Each gets its own copy of the rows, and all are fixed before any sees a counted row.
    for candidate in candidates:
        _fit(candidate, copy_of(X, fitting), labels[fitting], absent)
    predictions = [_predict(candidate, X, counted, classes) for candidate in candidates]
    certificate = fixed_certificate(
        whole.take(counted, groups),
        [(each.description, said) for each, said in zip(candidates, predictions, strict=True)],
        method=method,
        pub=pub,
        delta=delta,
        per_class=per_class,
        seed=seed,
        assumptions=_ASSUMPTIONS,
        assumed=(),
        warnings=warnings,
        fit_fraction=fit_fraction,
        fitted_rows=len(fitting),
        fingerprint=contents.fingerprint(codes),
    )
    kept = candidates[certificate.step]
    if wavering := _wavering(kept, X, counted, predictions[certificate.step], classes):
        warn_caller(wavering)
        certificate = with_checksum(replace(certificate, warnings=(*certificate.warnings, *wavering)))
    return certificate, kept.estimator


def split(rows: int, groups: Groups | None, fit_fraction: float, draws: Draws) -> tuple[Indices, Indices]:
    """The rows to fit on, and the rows to count. It sees no feature and no label.

    Both come in the order drawn, so that a sorted file tells an estimator nothing. A group's rows stay together.
    """
    units = rows if groups is None else groups.count
    fitted = math.floor(Fraction(str(fit_fraction)) * units)  # In floats, 0.29 × 100 is below 29.
    if fitted == 0:
        unit = "sample" if groups is None else "group"
        raise InputError(
            f"too few {'rows' if groups is None else 'groups'}: with {units:,} {unit}{'s' * (units != 1)}, "
            f"fit_fraction={fit_fraction} leaves none to fit on"
        )
    order = draws.split_order(units)
    if groups is None:
        return order[:fitted], order[fitted:]
    turns = order.argsort()[groups.codes]
    fitting = turns.argsort(kind="stable")[: np.count_nonzero(turns < fitted)]
    return fitting, groups.drawn(draws)[order[fitted:]]


def _checked_fraction(value: Any) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < 1:
        raise InputError(f"fit_fraction must lie strictly between 0 and 1, not {value!r}")
    return float(value)


def _as_labels(y: Any, classes: tuple[Label, ...], codes: NDArray[np.int32]) -> NDArray[Any]:
    """The labels as a bare array of their own type. A categorical one would list the counted rows' classes too."""
    if len(classes) < 2:
        raise InputError(f"the labels have only one class, {classes[0]!r}; a classifier needs at least two")
    if fractions := [label for label in classes if isinstance(label, float) and not label.is_integer()]:
        raise InputError(
            f"Unknown label type: continuous. The labels must be classes, not {listing(fractions)}"
        )
    labels = np.asarray(y).ravel()
    return (
        label_array(classes)[codes] if labels.dtype == object and not isinstance(classes[0], str) else labels
    )


def _absent_classes(whole: Dataset, fitting: Indices, seed: int) -> list[str]:
    seen = np.bincount(whole.codes[fitting], minlength=len(whole.classes))
    if not (absent := [label for label, rows in zip(whole.classes, seen, strict=True) if not rows]):
        return []
    return [
        f"None of the {len(fitting):,} rows drawn for fitting has the class {listing(absent)}, so the model cannot "
        f"learn it. Gather more rows of that class. Do not try seeds other than this one, {seed}, until the split "
        "suits: the bound does not pay for that choice."
    ]


def _fit(candidate: Entrant, X: Any, y: NDArray[Any], absent: list[str]) -> None:
    try:
        candidate.estimator.fit(X, y)
    except Exception as error:
        notes = absent or [_SAME_SEED.format(candidate.seed)]
        raise _failure(candidate, f"to fit on {len(y):,} rows", error, *notes) from error


def _predict(candidate: Entrant, X: Any, rows: Indices, classes: tuple[Label, ...]) -> Predictions:
    try:
        return as_predictions(candidate.estimator.predict(copy_of(X, rows)), classes, len(rows))
    except Exception as error:
        raise _failure(candidate, "to predict the counted rows", error) from error


def _failure(candidate: Entrant, task: str, error: Exception, *notes: str) -> InputError:
    kind = _WrongTypeError if isinstance(error, TypeError) else InputError
    return kind("\n".join([f"{candidate.name}, failed {task}: {type(error).__name__}: {error}", *notes]))


def _wavering(
    kept: Entrant, X: Any, counted: Indices, said: Predictions, classes: tuple[Label, ...]
) -> list[str]:
    """Ask again for a few counted rows: a small batch, and alone two that got different labels. It proves nothing."""
    batch = np.arange(min(len(counted), _ASKED_AGAIN))[::-1]
    for places in (batch, *np.array([[said.codes.argmin()], [said.codes.argmax()]])):
        try:
            again = _predict(kept, X, counted[places], classes).codes
            same = np.array_equal(again.clip(max=len(classes)), said.codes[places].clip(max=len(classes)))
        except InputError:
            same = False
        if not same:
            return [
                "Asked again for a few of the counted rows, the model did not give the same labels. Its predict is "
                "random, or depends on the other rows in the batch, so the bound may not hold for it."
            ]
    return []
