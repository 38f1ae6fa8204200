"""The steps before our estimator in a pipeline. Once one has learnt from the rows, they are no longer independent."""

import inspect
from collections.abc import Iterator
from typing import Any

from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import PolynomialFeatures

from microchoice.doubts import Doubt
from microchoice.kinds.candidates.parts import fitted_part, learns

_CURE = "Put the whole pipeline inside CertifiedClassifier, which fits it on rows that are not counted."


def outer_step_doubts() -> list[Doubt]:
    """The doubts about each pipeline that is being fitted around the caller. Only the stack tells of one."""
    doubts: list[Doubt] = []
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_code.co_name.startswith("fit") and isinstance(
            outer := frame.f_locals.get("self"), Pipeline
        ):
            doubts += (doubt for _, step in outer.steps[:-1] for doubt in _doubts_of(step))
    return list(dict.fromkeys(doubts))


def _doubts_of(step: Any) -> Iterator[Doubt]:
    if step is None or isinstance(step, str):  # "passthrough" or "drop"
        return
    if (inner := _joined_by(step)) is not None:
        yield from (doubt for each in inner for doubt in _doubts_of(each))
    elif learns(step) and type(step) not in (FrozenEstimator, PolynomialFeatures):
        yield Doubt(
            "steps-learn-nothing",
            f"{type(step).__name__}, an earlier step of the pipeline, was just fitted on the rows that are counted.",
            _CURE,
            "the earlier steps of the pipeline learn nothing from these rows",
        )
    elif type(step) is not PolynomialFeatures and fitted_part(step) is not None:
        yield Doubt(
            "fitted-on-other-rows",
            f"{type(step).__name__}, an earlier step of the pipeline, holds a model that was fitted before, "
            "perhaps on the rows that are counted.",
            f"Leave that model unfitted. {_CURE}",
            "the earlier steps of the pipeline were fitted on other rows",
        )


def _joined_by(step: Any) -> list[Any] | None:
    """The parts of a step that only joins them. A function that picks columns may do so by their values."""
    if type(step) is Pipeline:
        return [part for _, part in step.steps]
    if type(step) is FeatureUnion:
        return [part for _, part in step.transformer_list]
    if type(step) is ColumnTransformer and all(
        not callable(columns) or type(columns) is make_column_selector for *_, columns in step.transformers
    ):
        return [part for _, part, _ in step.transformers] + [step.remainder]
    return None
