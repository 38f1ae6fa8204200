"""Questions put to a fitted candidate: which columns reach its learner, and whether it labels each row alone.

The answers only decide whether a bound is issued. They are trials, and prove nothing.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline

from microchoice.data.matrix import Indices
from microchoice.doubts import Doubt
from microchoice.errors import InputError
from microchoice.kinds.candidates.contents import contents_of
from microchoice.kinds.candidates.parts import all_parts
from microchoice.kinds.candidates.rows import copy_of, with_column_shifted

_LARGE_BATCH, _SMALL_BATCH = 2048, 64
_MOST_CLASSES, _SINGLE_ROWS = 4, 8


def may_drop_columns(estimator: Any) -> bool:
    """Whether `reaches_a_learner` could say no, once the estimator is fitted."""
    return any(isinstance(part, Pipeline | FrozenEstimator) for part in all_parts(estimator))


def reaches_a_learner(model: Any, X: Any, rows: Indices, column: int) -> bool:
    """Whether any learner's input changes when each of these rows takes its neighbour's value in the column."""
    try:
        return _inputs_differ(model, lambda: copy_of(X, rows), lambda: with_column_shifted(X, rows, column))
    except Exception:  # A step that minds the change reads the column.
        return True


def _inputs_differ(model: Any, one: Callable[[], Any], other: Callable[[], Any]) -> bool:
    """The rows are made anew for each use, since a step may change them in place."""
    if not isinstance(model, Pipeline):
        members = _members(model)
        return not members or any(_inputs_differ(member, one, other) for member in members)
    if len(model) == 1:
        return _inputs_differ(model[-1], one, other)
    steps = model[:-1]
    after: list[Callable[[], Any]] = [lambda: steps.transform(one()), lambda: steps.transform(other())]
    first, second = (contents_of(rows()).fingerprint(np.empty(0, np.int32)) for rows in after)
    return first != second and _inputs_differ(model[-1], *after)


def _members(model: Any) -> list[Any]:
    """The models to which a wrapper hands its rows, if it does not read them itself."""
    if isinstance(model, FrozenEstimator):
        return [model.estimator]
    if hasattr(model, "best_estimator_"):
        return [model.best_estimator_]
    if isinstance(model, CalibratedClassifierCV):
        return [each.estimator for each in model.calibrated_classifiers_]
    if isinstance(model, VotingClassifier | StackingClassifier | OneVsRestClassifier):
        return [] if getattr(model, "passthrough", False) else list(model.estimators_)
    is_ours = type(model).__module__ == "microchoice.any_classifier"
    if is_ours or isinstance(model, FixedThresholdClassifier | TunedThresholdClassifierCV):
        return [model.estimator_]
    return []


def row_by_row_doubts(ask: Callable[[Indices], Any], said: Any) -> list[Doubt]:
    """``said`` has the classes that the counted rows got. ``ask`` predicts again for some of them, by their places."""
    try:
        if all(np.array_equal(ask(places), said[places]) for places in _batches(said)):
            return []
        outcome = "did not give the same labels"
    except InputError as error:
        outcome = f"failed with a {type(error.__cause__).__name__}"
    return [
        Doubt(
            "predicts-row-by-row",
            f"Asked again for some of the counted rows, in other batches, the model {outcome}. Its predict is "
            "random, or depends on the other rows in the batch.",
            "Let each step learn in fit, as StandardScaler does and scale does not, and draw nothing in predict.",
            "the model labels each row from that row alone, though it gave other answers when asked again",
        )
    ]


def _batches(said: Any) -> Iterator[Indices]:
    """Another order shows chance and neighbours. Rows of one label, or alone, show a batch's mean or ranks."""
    order = np.random.default_rng(0).permutation(len(said))
    yield order[:_LARGE_BATCH]
    alike = [order[said[order] == label] for label in np.unique(said)[:_MOST_CLASSES]]
    for places in alike:
        yield places[:_SMALL_BATCH]
        yield from places[: _SINGLE_ROWS // len(alike), None]
