"""Fit any estimators on a part of the rows, count their errors on the rest, and pay for keeping the best.

That is §3 and Lemma 2 of Gat (2003). The proof is under "Candidates" in docs/proofs/fixed-proofs.md.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microchoice.core.fixed import best_candidate
from microchoice.core.rows import split
from microchoice.data.dataset import Dataset
from microchoice.data.groups import Groups, as_groups
from microchoice.data.labels import Label, encode_labels, label_array
from microchoice.data.matrix import Floats, Indices
from microchoice.data.predictions import Predictions, as_predictions, as_scores
from microchoice.doubts import Assumptions
from microchoice.errors import InputError, listing, warn_caller
from microchoice.kinds.candidates.contents import contents_of
from microchoice.kinds.candidates.copies import Candidate, copied_candidates
from microchoice.kinds.candidates.probes import may_drop_columns, row_by_row_doubts
from microchoice.kinds.candidates.routing import fit_with_groups
from microchoice.kinds.candidates.row_doubts import RowDoubts
from microchoice.kinds.candidates.rows import as_rows, copy_of
from microchoice.kinds.candidates.scores import MARGIN, scores_of
from microchoice.kinds.predictions.certificate import FixedCertificate
from microchoice.request import TRAINED_HERE, Request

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


def certify(X: Any, y: Any, request: Request) -> FixedCertificate:
    return certify_candidates(X, y, request)[0]


def certify_candidates(X: Any, y: Any, request: Request) -> tuple[FixedCertificate, Any]:
    """The certificate, and the fitted estimator that it is of."""
    seed, assumptions, groups = request.seed, request.assumptions, request["groups"]
    candidates, (classes, codes) = copied_candidates(request["estimators"], seed), encode_labels(y)
    request.find_columns(X, y)
    X, groups = as_rows(X, len(codes)), None if groups is None else as_groups(groups, len(codes))
    fitting, counted = split(
        len(codes), groups.codes if groups else None, request["fit_fraction"], request.draws
    )

    labels, contents = _as_labels(y, classes, codes), contents_of(X)
    whole = request.with_columns(Dataset(np.empty((len(codes), 0)), contents.columns, codes, classes))
    positive = _positive_class(whole, request)
    doubts = RowDoubts(X, y, contents, whole, groups, request.draws)
    fit_decides = doubts.suspects and all(may_drop_columns(each.estimator) for each in candidates)
    assumptions.settle(
        [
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
    data = whole.take(counted, groups)
    if positive is None:
        predictions = [run.predict(candidate, counted) for candidate in candidates]
        rows = [data.counted(said.codes != data.codes, partial(said.slices, classes)) for said in predictions]
        best = best_candidate(rows, request.budget, request.pub)
        kept, said = candidates[best.step], predictions[best.step]
        issue = partial(request.issue, FixedCertificate, data, best, rows[best.step])
        no_class = len(classes)  # Other labels are numbered anew in each batch.
        wavering = row_by_row_doubts(
            lambda places: run.predict(kept, counted[places]).codes.clip(max=no_class),
            said.codes.clip(max=no_class),
        )
    else:
        found = request.at_recall(data, [run.scores(each, counted, positive) for each in candidates], MARGIN)
        kept, said = candidates[found.run.step], Predictions(found.rows.predicted.codes)
        issue = partial(request.issue_at_recall, FixedCertificate, data, found)
        wavering = row_by_row_doubts(
            lambda places: (run.scores(kept, counted[places], positive) >= found.threshold).astype(np.int64),
            said.codes,
        )
    assumptions.settle(wavering, seed=seed)
    certificate = issue(
        assumptions=_ASSUMPTIONS,
        warnings=[*absent, *said.warnings()],
        candidates=tuple(each.description for each in candidates),
        predictions_fingerprint=said.fingerprint,
        fit_fraction=request["fit_fraction"],
        fitted_rows=len(fitting),
        fingerprint=contents.fingerprint(codes),
    )
    return certificate, kept.estimator


def _positive_class(whole: Dataset, request: Request) -> Label | None:
    """The class to find, if a threshold is asked for."""
    if request["min_recall"] is None:
        if request["positive"] is not None:
            raise InputError("positive is the class that min_recall is for, and has no use without it")
        return None
    if len(whole.classes) > 2:
        raise InputError(
            f"min_recall needs two classes, but the labels have {len(whole.classes):,}; fit on y == the class to find"
        )
    return whole.positive_class(request["positive"])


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

    def scores(self, candidate: Candidate, rows: Indices, positive: Label) -> Floats:
        try:
            return as_scores(scores_of(candidate.estimator, copy_of(self.X, rows), positive), len(rows))
        except Exception as error:
            raise self._failure(candidate, "to score the counted rows", error) from error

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
