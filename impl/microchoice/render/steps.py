"""A run as a table of its variables, under the paper's symbols."""

import json
import math
from collections.abc import Callable, Sequence
from decimal import MIN_EMIN, ROUND_CEILING, Context, Decimal
from fractions import Fraction
from typing import Any

from microchoice.render.text import aligned

_Columns = dict[str, tuple[str, Callable[[Any], str]]]

_UP = Context(prec=6, rounding=ROUND_CEILING)
_NEAREST = Context(prec=6, Emin=MIN_EMIN)
_IN_ASCII = {"δ_j": "delta_j", "l̄_j": "lbar_j", "δ_y": "delta_y"}


def steps_json(steps: Sequence[dict[str, Any]]) -> list[str]:
    """A list with one object a step, and a line for each."""
    objects = [f" {json.dumps(step, default=float)}" for step in steps]
    return ["[", *(f"{line}," for line in objects[:-1]), objects[-1], "]"]


def steps_table(steps: Sequence[dict[str, Any]], kept: int, encoding: str) -> list[str]:
    lines = _table(steps, _COLUMNS, encoding)
    lines[kept + 1] += "  kept"
    return lines


def slices_table(slices: Sequence[dict[str, Any]], encoding: str) -> list[str]:
    """The variables of the bound of each slice y, such as a class."""
    return _table(slices, _SLICE_COLUMNS, encoding)


def _table(records: Sequence[dict[str, Any]], columns: _Columns, encoding: str) -> list[str]:
    """A dash stands for a value that was not computed. A symbol that ``encoding`` lacks is given by name."""
    header = [columns[key][0] for key in records[0]]
    header = [
        name if name.encode(encoding, "ignore").decode(encoding) == name else _IN_ASCII[name]
        for name in header
    ]
    rows = [
        ["-" if value is None else columns[key][1](value) for key, value in one.items()] for one in records
    ]
    return aligned([header, *rows], right=range(len(header)))


def _up(value: float) -> str:
    """A bound stays a bound when it is cut to six digits."""
    return str(value) if isinstance(value, int) or math.isinf(value) else f"{_UP.normalize(Decimal(value)):g}"


def _weight(value: Fraction | Decimal) -> str:
    if isinstance(value, Fraction):
        if len(str(value)) <= 12:
            return str(value)
        value = _NEAREST.divide(value.numerator, value.denominator)
    shown = _NEAREST.normalize(value)
    return f"{shown:g}" if shown else "<1e-999999"  # Only an underflow gives a Decimal of 0.


def _level(log_inv_delta: float) -> str:
    """δ_j soon falls below the least float, but a Decimal can go on."""
    level = _NEAREST.exp(Decimal(-log_inv_delta))
    return _weight(level) if level else f"exp(-{log_inv_delta:.6g})"


_COLUMNS: _Columns = {
    "j": ("j", str),
    "splits": ("s", str),
    "t": ("t_j", _weight),
    "log_inv_delta": ("δ_j", _level),
    "errors": ("m_j", str),
    "untouched_rows": ("u_j", str),
    "untouched_errors": ("e_j", str),
    "gap": ("G", _up),
    "alternatives_bound": ("l̄_j", _up),
    "rank": ("R_j", str),
    "q": ("q_j", _weight),
    "risk_bound": ("bound", _up),
}
_SLICE_COLUMNS: _Columns = _COLUMNS | {
    "slice": ("y", str),
    "log_inv_delta": ("δ_y", _level),
    "rows": ("n_y", str),
    "errors": ("m_y", str),
    "untouched_rows": ("u_y", str),
    "untouched_errors": ("e_y", str),
}
