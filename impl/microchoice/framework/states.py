"""Keeping a learner from changing its states: it could leave the data in ``initial``, for the next run to use."""

import copy
import gc
from contextlib import suppress
from typing import Any, TypeVar

State = TypeVar("State")


def copied(state: State) -> State:
    """A copy that can stand for ``state``. Parts that are equal only to themselves are therefore shared."""
    with suppress(Exception):  # A state may be any value, and some refuse to be copied.
        return copy.deepcopy(state, {id(part): part for part in _shared_parts(state)})
    return state


class Backup:
    """The attributes of those parts of a state that ``copied`` shares."""

    def __init__(self, state: Any) -> None:
        self.parts = [part for part in _shared_parts(state) if not isinstance(part, type)]
        self._attributes = []
        for part in self.parts:
            with suppress(Exception):  # It has no attributes, or they cannot be copied.
                self._attributes.append((vars(part), copy.deepcopy(vars(part))))

    def restore(self) -> None:
        for attributes, saved in self._attributes:
            attributes.clear()
            attributes.update(saved)


def _shared_parts(state: Any) -> list[Any]:
    shared, seen, waiting = [], set(), [state]
    while waiting:
        part = waiting.pop()
        if id(part) not in seen:
            seen.add(id(part))
            if getattr(type(part), "__eq__", None) is object.__eq__:
                shared.append(part)
            else:
                waiting += gc.get_referents(part)
    return shared
