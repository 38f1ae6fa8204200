"""A line of text for each candidate. A certificate is handed on, so the line holds nothing that could be private.

It has the names of classes, functions and parameters, short numbers, and the words that a parameter declares as its
options. Any other value is shown by its kind alone: even a hash would let a reader test guesses at it.
"""

import inspect
import numbers
import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from microchoice.kinds.candidates.parts import is_estimator, outermost_parts

_LONGEST = 200
_MOST_DIGITS = 5
_NAMED_LIKE_A_SECRET = re.compile(
    r"(?i)(key|token|secret|passw(or)?d|passcode|(^|_)(pin|otp|id|account))(_|$)"
)


def descriptions(estimators: Sequence[Any]) -> list[str]:
    """They are the same in every process. Those that would read alike gain their place in the list."""
    texts = [_shortened(_described(estimator)) for estimator in estimators]
    uses = Counter(texts)
    return [text if uses[text] == 1 else f"{text} at index {place}" for place, text in enumerate(texts)]


def _described(value: Any, options: Collection[object] = ()) -> str:
    if isinstance(value, Pipeline):
        return f"Pipeline({', '.join(_described(step[-1], ['passthrough']) for step in value.steps)})"
    if is_estimator(value):
        return f"{type(value).__name__}({', '.join(_changed_settings(value))})"
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool):
        return repr(value)
    if isinstance(value, str):
        return repr(str.__str__(value)) if value in options else "<text>"
    if isinstance(value, int | float):
        return _number(value)
    if inspect.isroutine(value) or isinstance(value, type | np.ufunc):
        name = getattr(value, "__name__", "")
        return name if name.isidentifier() or name == "<lambda>" else "<function>"
    if parts := list(outermost_parts(value)):
        return f"[{', '.join(map(_described, parts))}]"
    return f"<{type(value).__name__}>"


def _changed_settings(estimator: Any) -> list[str]:
    defaults = inspect.signature(type(estimator).__init__).parameters
    return [
        f"{name}=<number>"
        if _NAMED_LIKE_A_SECRET.search(name) and isinstance(value, numbers.Real)
        else f"{name}={_described(value, _declared_options(estimator, name))}"
        for name, value in sorted(estimator.get_params(deep=False).items())
        if name.isidentifier() and not (name in defaults and _is_default(value, defaults[name].default))
    ]


def _is_default(value: Any, default: Any) -> bool:
    return value is default or (type(value) is type(default) and repr(value) == repr(default))


def _declared_options(estimator: Any, name: str) -> set[object]:
    """The words against which scikit-learn checks the parameter."""
    constraints = getattr(estimator, "_parameter_constraints", {}).get(name, ())
    return {word for constraint in constraints for word in getattr(constraint, "options", ())}


def _number(value: float) -> str:
    """A long whole number may be a key or an account. A fraction is rounded."""
    if isinstance(value, float) and not value.is_integer():
        return f"{value:.{_MOST_DIGITS}g}"
    if abs(value) > 1e300 or float(f"{value:.{_MOST_DIGITS}g}") != float(value):
        return "<number>"
    return repr(float(value) if isinstance(value, float) or abs(value) > 2**53 else int(value))


def _shortened(text: str) -> str:
    """The end is kept too, since a pipeline's classifier stands there."""
    half = _LONGEST // 2
    return text if len(text) <= _LONGEST else f"{text[: half - 3]} ... {text[2 - half :]}"
