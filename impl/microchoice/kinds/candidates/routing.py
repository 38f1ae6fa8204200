"""Getting the groups to where they are needed: from a search around our estimators, and to one in a candidate."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any

from sklearn import config_context, get_config
from sklearn.feature_selection import RFECV
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from microchoice.data.matrix import Indices
from microchoice.errors import InputError
from microchoice.kinds.candidates.parts import all_parts

NO_WEIGHTS = (
    "sample_weight is not supported: the bound is on the share of rows that are wrong, and counts each row once. "
    "Leave it out. To weight the classes in training, give CertifiedClassifier a candidate with class_weight; "
    "to bound each class, use per_class=True"
)


def check_outer_calls(ours: Any) -> None:
    """Refuse a search or cross-validation, now running, that would keep its groups from ``ours`` or give it weights.

    Our ``fit`` is never told of such groups, and its errors become scores. But each of these calls first clones its
    estimator, in the caller's process. So this is asked then, and reads the arguments of the calls on the stack.
    """
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith("microchoice.kinds."):
            return  # It is part of a candidate, and the calls beyond were checked for that candidate's owner.
        if module.startswith(("sklearn.model_selection.", "sklearn.feature_selection.")):
            _check_call(ours, frame.f_code.co_qualname, frame.f_locals)


def _check_call(ours: Any, call: str, variables: Mapping[str, Any]) -> None:
    estimator = variables.get("estimator", getattr(variables.get("self"), "estimator", None))
    if estimator is None or "params" not in variables:
        return
    given = {key for key, value in (variables["params"] or {}).items() if value is not None}
    for_splitter = variables.get("routed_params", {}).get("splitter", {}).get("split", {})
    has_groups = "groups" in given or any(
        each.get("groups") is not None for each in (variables, for_splitter)
    )
    if "self" in variables and not _is_routing():
        given.discard("groups")  # A search keeps this one for its splitter.
    if _arrives("sample_weight", given, estimator, ours):
        raise InputError(NO_WEIGHTS)
    if has_groups and not _arrives("groups", given, estimator, ours):
        name = type(variables["self"]).__name__ if "self" in variables else call
        raise InputError(
            f"{name} was given groups, but would not hand them to {type(ours).__name__}, whose bound would then "
            "be void. Call sklearn.set_config(enable_metadata_routing=True), and pass them as "
            "search.fit(X, y, groups=groups) or cross_validate(..., params={'groups': groups}). "
            f"{type(ours).__name__} asks for them by default; it must be in the estimator itself, not only in a grid"
        )


def _is_routing() -> bool:
    return bool(get_config()["enable_metadata_routing"])


def _arrives(name: str, given: set[str], estimator: Any, ours: Any) -> bool:
    """Whether one of the keywords ``given`` to the fit of ``estimator`` comes to ``ours`` as ``name``."""
    if not given or not _is_routing():
        return _keyword_for(name, estimator) in given
    request = get_routing_for_object(ours).fit.requests.get(name)
    keyword = name if request is True else request
    return keyword in given and _consumes(estimator, keyword)


def _keyword_for(name: str, estimator: Any) -> str | None:
    """Without routing, the keyword that comes to the final classifier as ``name``."""
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        return (inner := _keyword_for(name, last)) and f"{step}__{inner}"
    if _is_search(estimator):
        return None if (inner := _keyword_for(name, estimator.estimator)) == "groups" else inner
    return name


def _is_search(estimator: Any) -> bool:
    return hasattr(type(estimator), "_run_search")


def _consumes(estimator: Any, keyword: str) -> bool:
    try:
        return bool(get_routing_for_object(estimator).consumes("fit", [keyword]))
    except NotImplementedError:  # Some estimators, such as AdaBoost, know no routing.
        return False


def fit_with_groups(estimator: Any, X: Any, y: Any, groups: Indices) -> None:
    """Fit our own copy of a candidate, and give the ``groups`` to each part that takes them.

    Only routing reaches a calibrator's splitter, and only keywords one that asks for nothing.
    """
    with config_context(enable_metadata_routing=True):
        for part in all_parts(estimator):
            if _takes_groups(part) and hasattr(part, "set_fit_request"):
                part.set_fit_request(groups=True)
        if _consumes(estimator, "groups"):
            estimator.fit(X, y, groups=groups)
            return
    with config_context(enable_metadata_routing=False):
        estimator.fit(X, y, **dict.fromkeys(_group_keywords(estimator), groups))


def _takes_groups(estimator: Any) -> bool:
    return (
        hasattr(estimator, "fit")
        and not isinstance(estimator, RFECV)
        and has_fit_parameter(estimator, "groups")
    )


def _group_keywords(estimator: Any) -> Iterator[str]:
    if isinstance(estimator, Pipeline):
        yield from (f"{name}__{inner}" for name, step in estimator.steps for inner in _group_keywords(step))
    elif _is_search(estimator) or isinstance(estimator, RFECV):
        if _may_use_groups(estimator.cv):
            yield "groups"
        if _is_search(estimator):
            yield from (inner for inner in _group_keywords(estimator.estimator) if inner != "groups")
    elif _takes_groups(estimator):
        yield "groups"


def _may_use_groups(cv: Any) -> bool:
    """scikit-learn's splitters ask for groups if they use them, and otherwise warn when they get them."""
    if type(cv).__module__.startswith("sklearn."):
        return bool(get_routing_for_object(cv).consumes("split", ["groups"]))
    return hasattr(cv, "split")
