"""Fit any estimators on a part of the rows, count their errors on the rest, and pay for keeping the best.

That is §3 and Lemma 2 of Gat (2003). The proof is under "Candidates" in docs/proofs/fixed-proofs.md.
"""

import math
import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microchoice.certificate.issuing import TRAINED_HERE, label_warnings
from microchoice.data.dataset import Dataset
from microchoice.data.groups import Groups, as_groups
from microchoice.data.labels import Label, encode_labels, label_array
from microchoice.data.matrix import Indices
from microchoice.doubts import Assumptions, Doubt, delta_doubts
from microchoice.errors import InputError, listing, require_delta, warn_caller
from microchoice.kinds.fixed.certificate import FixedCertificate
from microchoice.kinds.fixed.contents import contents_of
from microchoice.kinds.fixed.copies import Candidate, copied_candidates
from microchoice.kinds.fixed.counting import Predictions, as_predictions, fixed_certificate
from microchoice.kinds.fixed.probes import may_drop_columns, row_by_row_doubts
from microchoice.kinds.fixed.routing import fit_with_groups
from microchoice.kinds.fixed.row_doubts import RowDoubts
from microchoice.kinds.fixed.rows import as_rows, copy_of
from microchoice.methods import get_method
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
_FREEZE = (
    "A copy forgets what was learnt. To keep a part that was fitted earlier, wrap it in a FrozenEstimator."
)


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
    assume: str | Sequence[str],
) -> tuple[FixedCertificate, Any]:
    """The certificate, and the fitted estimator that it is of. `CertifiedClassifier` describes the options."""
    delta, fit_fraction, seed = require_delta(delta), _checked_fraction(fit_fraction), resolve_seed(seed)
    method = get_method("fixed", "candidates")
    pub, per_class = method.checked_pub(pub), method.checked_per_class(per_class)
    assumptions = Assumptions(assume)
    candidates, (classes, codes) = copied_candidates(estimators, seed), encode_labels(y)
    X, groups = as_rows(X, len(codes)), None if groups is None else as_groups(groups, len(codes))

    fitting, counted = split(len(codes), groups, fit_fraction, Draws(seed))

    labels, contents = _as_labels(y, classes, codes), contents_of(X)
    whole = Dataset(np.empty((len(codes), 0)), contents.columns, codes, classes)
    doubts = RowDoubts(X, y, contents, whole, groups, Draws(seed))
    fit_decides = doubts.suspects and all(may_drop_columns(each.estimator) for each in candidates)
    assumptions.settle(
        [
            *delta_doubts(delta),
            *doubts.certain,
            *(() if fit_decides else doubts.of_features()),
            *(doubt for each in candidates for doubt in each.earlier_fit_doubts(each.estimator)),
        ],
        seed=seed if groups else None,
    )
    absent = _absent_classes(whole, fitting, seed)
    warn_caller(absent)

    # Each gets its own copy of the rows, and all are fixed before any sees a counted row.
    run = _Run(X, classes, assumptions, seed)
    for candidate in candidates:
        run.fit(candidate, fitting, labels, groups, absent)
    if fit_decides:
        unused = doubts.unused([each.estimator for each in candidates], fitting)
        assumptions.settle(doubts.of_features(unused), seed=seed)
    predictions = [run.predict(candidate, counted) for candidate in candidates]

    def issued() -> FixedCertificate:
        return fixed_certificate(
            whole.take(counted, groups),
            [(each.description, said) for each, said in zip(candidates, predictions, strict=True)],
            method=method,
            pub=pub,
            delta=delta,
            per_class=per_class,
            seed=seed,
            assumptions=_ASSUMPTIONS,
            assumed=assumptions.made,
            warnings=[*label_warnings(whole), *absent],
            fit_fraction=fit_fraction,
            fitted_rows=len(fitting),
            fingerprint=contents.fingerprint(codes),
        )

    certificate = issued()
    kept = candidates[certificate.step]
    if wavering := run.ask_again(kept, counted, predictions[certificate.step]):
        assumptions.settle(wavering, seed=seed)
        certificate = issued()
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


@dataclass(frozen=True)
class _Run:
    """Calls on the candidates. Whatever one of them raises becomes an error that names it."""

    X: Any
    classes: tuple[Label, ...]
    assumptions: Assumptions
    seed: int

    def fit(
        self,
        candidate: Candidate,
        rows: Indices,
        labels: NDArray[Any],
        groups: Groups | None,
        absent: list[str],
    ) -> None:
        try:
            if groups is None:
                candidate.estimator.fit(copy_of(self.X, rows), labels[rows])
            else:  # Numbered afresh, since gaps would tell of the counted groups.
                numbers = np.r_[0, np.cumsum(np.diff(groups.codes[rows]) != 0)]
                fit_with_groups(candidate.estimator, copy_of(self.X, rows), labels[rows], numbers)
        except Exception as error:
            notes = absent or [_SAME_SEED.format(self.seed)]
            raise self._failure(candidate, f"to fit on {len(rows):,} rows", error, *notes) from error

    def predict(self, candidate: Candidate, rows: Indices) -> Predictions:
        try:
            return as_predictions(candidate.estimator.predict(copy_of(self.X, rows)), self.classes, len(rows))
        except Exception as error:
            raise self._failure(candidate, "to predict the counted rows", error) from error

    def ask_again(self, kept: Candidate, counted: Indices, said: Predictions) -> list[Doubt]:
        no_class = len(self.classes)  # Other labels are numbered anew in each batch.
        return row_by_row_doubts(
            lambda places: self.predict(kept, counted[places]).codes.clip(max=no_class),
            said.codes.clip(max=no_class),
        )

    def _failure(self, candidate: Candidate, task: str, error: Exception, *notes: str) -> InputError:
        cause = f"{type(error).__name__}: {error}"
        misses_a_fit = "NotFittedError" in cause or (
            isinstance(error, AttributeError) and cause.endswith("_'")
        )
        if misses_a_fit and (doubts := candidate.earlier_fit_doubts(candidate.original)):
            self.assumptions.settle(doubts, seed=self.seed)
            notes = (_FREEZE, *notes)
        kind = _WrongTypeError if isinstance(error, TypeError) else InputError
        return kind("\n".join([f"{candidate.name}, failed {task}: {cause}", *notes]))
