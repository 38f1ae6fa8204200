"""The exception that bad input raises, the warning that doubtful data raises, and checks of single arguments."""

import inspect
import math
import numbers
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_WARNS = ContextVar("warns", default=True)
_GO_BETWEENS = ("microchoice", "sklearn", "joblib")


class InputError(ValueError):
    """The data, an option or a file cannot be used. The message names the cause."""


class MismatchError(InputError):
    """The data can be read, but does not have the columns or classes that a classifier was trained on."""


class DataWarning(UserWarning):
    """New rows have a level that training never saw, or a class has no row to learn it from."""


def warn_caller(messages: Iterable[str]) -> None:
    """Raise each as a `DataWarning` at the user's own line, even if that called us by way of scikit-learn."""
    frame, level = inspect.currentframe(), 1
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] in _GO_BETWEENS:
        frame, level = frame.f_back, level + 1
    for message in messages if _WARNS.get() else ():
        warnings.warn(message, DataWarning, stacklevel=level)


@contextmanager
def no_data_warnings() -> Iterator[None]:
    """For a caller that reports them itself. Unlike a filter, this leaves other threads alone."""
    token = _WARNS.set(False)
    try:
        yield
    finally:
        _WARNS.reset(token)


def listing(values: Iterable[object], most: int = 8) -> str:
    """Quote the first few values for a message."""
    shown = [repr(value) for value in values]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def require_integer(name: str, value: object, low: int, high: float = math.inf) -> int:
    """Return ``value`` as an int, if it is a whole number from ``low`` to ``high``."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise InputError(f"{name} must be a whole number {span}, not {value!r}")
    return int(value)


def require_delta(value: object) -> float:
    """Return the failure probability δ as a float, if it lies in (0, 1)."""
    if not isinstance(value, numbers.Real) or not (0 < value < 1 and 0 < float(value) < 1):  # type: ignore[operator]
        raise InputError(
            f"delta must lie strictly between 0 and 1, not {value!r}; for 95% confidence, give 0.05"
        )
    return float(value)


def require_choice(name: str, value: object, allowed: Collection[str]) -> str:
    """Return ``value``, if it is one of the allowed words."""
    if not isinstance(value, str) or value not in allowed:
        raise InputError(f"{name} must be one of {listing(allowed)}, not {value!r}")
    return value


def require_flag(name: str, value: object) -> bool:
    """Return ``value`` as a bool, refusing stand-ins such as the string ``"false"``."""
    if isinstance(value, str) or str(value) not in ("True", "False", "1", "0"):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)
