"""What a candidate is made of: the estimators among its parameters, and any fitted model that its code can reach."""

import dis
import functools
import gc
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from types import CellType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from sklearn.base import TransformerMixin, clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import get_tags

from microchoice.certificate.base import Certificate

# Their own code names no model of the user's.
_LIBRARIES = sys.stdlib_module_names | {
    "microchoice",
    "sklearn",
    "numpy",
    "scipy",
    "pandas",
    "polars",
    "pyarrow",
}
_HOLDERS = (Mapping, list, tuple, set, frozenset, deque, SimpleNamespace, CellType)
_METHOD_WRAPPERS = (property, classmethod, functools.cached_property, functools.partialmethod)
_PLAIN = {str, bytes, int, float, bool, type(None)}
_SHAPE_ONLY = ("n_features_in_", "feature_names_in_")
_MOST_FUNCTIONS = 2_000


def is_estimator(value: object) -> bool:
    return hasattr(type(value), "get_params")


def outermost_parts(value: Any) -> Iterator[Any]:
    """The estimators in a parameter's value, such as a pipeline's steps or a search's grid."""
    if is_estimator(value):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from outermost_parts(item)


def all_parts(value: Any) -> Iterator[Any]:
    """Those, and the estimators in them, in a fixed order. Frozen ones are not entered."""
    for part in outermost_parts(value):
        yield part
        if not isinstance(part, FrozenEstimator):
            yield from all_parts(part.get_params(deep=False))


def fitted_part(candidate: Any) -> Any | None:
    """A fitted model that the candidate holds or its functions name, if there is one. The nearest are tried first."""
    waiting, seen, functions = deque([candidate]), {id(candidate): candidate}, 0
    while waiting:
        value = waiting.popleft()
        if _is_fitted(value):
            return value
        functions += isinstance(value, FunctionType)
        if isinstance(value, FunctionType) and functions > _MOST_FUNCTIONS:
            continue
        for held in _held_by(value):
            if type(held) not in _PLAIN and id(held) not in seen:
                seen[id(held)] = held
                waiting.append(held)
    return None


def _is_fitted(value: Any) -> bool:
    """Whether it has learnt from rows. To know how many columns they had is not that."""
    if isinstance(value, FrozenEstimator):
        return learns(value.estimator)
    if isinstance(value, Certificate):
        return True
    if not hasattr(type(value), "fit") or not learns(value):
        return False
    state = getattr(value, "__dict__", {})
    learnt = (held for name, held in state.items() if name[-1] == "_" != name[0] and name not in _SHAPE_ONLY)
    if any(held is not None and not (isinstance(held, list | dict) and not held) for held in learnt):
        return True
    if not is_estimator(value):
        return not _of_a_library(type(value)) and any(isinstance(held, np.ndarray) for held in state.values())
    if _of_a_library(type(value)) or not hasattr(value, "__sklearn_is_fitted__"):
        return False
    return bool(value.__sklearn_is_fitted__() and not clone(value).__sklearn_is_fitted__())


def learns(value: Any) -> bool:
    """Only scikit-learn's own transformers are believed when they say that they need no fit."""
    believed = isinstance(value, TransformerMixin) and _of_a_library(type(value))
    return not believed or bool(get_tags(value).requires_fit)


def _held_by(value: Any) -> Iterable[Any]:
    if isinstance(value, FunctionType):
        own = (value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value))
        module = value.__globals__.get("__name__")
        named = [] if _is_library(module) else _globals_named(value)
        if _is_installed(module):  # Further on lie such things as all the variables of a notebook.
            named = [each for each in named if _is_model(each) or getattr(each, "__module__", "") == module]
        return (*own, *named)
    if isinstance(value, type):
        return () if _of_a_library(value) else (*vars(value).values(), *value.__bases__)
    if isinstance(value, np.ndarray):
        return value.flat if value.dtype == object else ()
    if isinstance(value, ModuleType):
        return ()
    may_hold = isinstance(value, _HOLDERS + _METHOD_WRAPPERS) or callable(value) or _is_model(value)
    is_users = not (_of_a_library(type(value)) or _is_installed(type(value).__module__))
    return gc.get_referents(value) if may_hold or is_users else ()


def _is_model(value: object) -> bool:
    return any(hasattr(type(value), method) for method in ("get_params", "fit", "predict", "transform"))


def _globals_named(function: FunctionType) -> list[Any]:
    """The globals that it reads, and what it may read in the modules that it names or imports."""
    steps = [step for code in _with_inner_code(function.__code__) for step in dis.get_instructions(code)]
    found = [function.__globals__.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"]
    found += [sys.modules.get(step.argval) for step in steps if step.opname == "IMPORT_NAME"]
    attributes = [step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")]
    entered = set()
    for module in found:  # It grows, for a module in a package.
        if isinstance(module, ModuleType) and module not in entered and not _is_library(module.__name__):
            entered.add(module)
            found += map(vars(module).get, attributes)
    return found


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)


def _of_a_library(kind: type) -> bool:
    return _is_library(kind.__module__)


def _is_installed(module: object) -> bool:
    path = getattr(sys.modules.get(str(module)), "__file__", None) or ""
    return "site-packages" in path or "dist-packages" in path


def _is_library(module: object) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES
