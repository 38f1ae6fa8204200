"""Private copies of a caller's scikit-learn estimators, which are checked and named before any sees a row."""

import itertools
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from sklearn.base import clone
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import get_tags

from microchoice.doubts import Doubt
from microchoice.errors import InputError
from microchoice.kinds.candidates.descriptions import descriptions
from microchoice.kinds.candidates.parts import all_parts, fitted_part


@dataclass(frozen=True)
class Candidate:
    """``estimator`` is our copy of the caller's ``original``. ``name`` is what messages call it."""

    estimator: Any
    original: Any
    description: str
    name: str

    def earlier_fit_doubts(self, estimator: Any) -> list[Doubt]:
        """Of the copy before its fit, or of the original if the copy turns out to lack something."""
        if (part := fitted_part(estimator)) is None:
            return []
        return [
            Doubt(
                "fitted-on-other-rows",
                f"In {self.name}, a {type(part).__name__} was fitted before this run. If it saw any of these "
                "rows, the bound is void.",
                "Make it an unfitted step of the candidate, so that it learns from the fitting rows alone.",
                "the parts that were fitted earlier saw none of these rows",
            )
        ]


def copied_candidates(estimators: Sequence[Any], seed: int) -> list[Candidate]:
    """Unfitted copies. Each ``random_state`` that is None in them gets its own number from the ``seed``."""
    if not len(estimators):
        raise InputError("the list of estimators is empty; give at least one")
    found, seeds = [], itertools.count(seed)
    for place, (estimator, description) in enumerate(zip(estimators, descriptions(estimators), strict=True)):
        which = "the estimator" if len(estimators) == 1 else f"the candidate at index {place}"
        _require_classifier(estimator, which)
        name = f"{which}, {description.removesuffix(f' at index {place}')}"
        try:
            copy = _copy(estimator)
        except Exception as error:
            raise InputError(f"{name}, cannot be copied: {type(error).__name__}: {error}") from error
        for part in all_parts(copy):
            if part.get_params(deep=False).get("random_state", 0) is None:
                part.set_params(random_state=next(seeds) % 2**32)
        found.append(Candidate(copy, estimator, description, name))
    return found


def _copy(estimator: Any) -> Any:
    """A clone forgets all that was learnt. What it would never learn again is put back."""
    copy = deepcopy(clone(estimator))  # A frozen part is its own clone, and its owner may refit it.
    for theirs, ours in list(zip(all_parts(estimator), all_parts(copy), strict=False)):
        settings = theirs.get_params(deep=False)
        is_prefit = settings.get("prefit") is True or (
            isinstance(cv := settings.get("cv"), str) and cv == "prefit"
        )
        if is_prefit or isinstance(theirs, FunctionTransformer):
            for name in settings.keys() & {"estimator", "estimators", "kw_args"}:
                setattr(ours, name, deepcopy(settings[name]))
    return copy


def _require_classifier(estimator: Any, which: str) -> None:
    if isinstance(estimator, type):
        raise InputError(
            f"{which} is the class {estimator.__name__}; give an instance, {estimator.__name__}()"
        )
    kind = type(estimator).__name__
    needed = (
        "fit",
        "predict",
        "get_params",
    )  # A search's class has a predict that it may gain only by fitting.
    if lacking := [
        name for name in needed if not (hasattr(estimator, name) or hasattr(type(estimator), name))
    ]:
        raise InputError(
            f"{which} must be a scikit-learn classifier, but this {kind} has no {lacking[0]} method"
        )
    if not hasattr(estimator, "__sklearn_tags__"):
        return
    tags = get_tags(estimator)
    if tags.estimator_type not in ("classifier", None):
        raise InputError(
            f"{which} must be a classifier, but this {kind} is of the type {tags.estimator_type!r}"
        )
    if tags.input_tags.pairwise:
        raise InputError(
            f"{which}, a {kind}, takes a precomputed kernel or distance (pairwise input), in which each row "
            "describes the counted rows too; pass the rows themselves, with a kernel or metric that it computes"
        )
