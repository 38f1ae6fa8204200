"""Telling a damaged file from a fault of the system, when a library fails to read it."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from microchoice.errors import InputError

# How expat, zlib and Arrow's C++ say it, in errors that are not a MemoryError.
_NO_MEMORY = re.compile(r"^out of memory|^Error -4 while|std::bad_alloc|Allocation error")


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    """The libraries raise errors of many types on a damaged file, and wrap the system's in their own."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        if fault := _system_fault(error):
            raise fault from None
        raise InputError(f"this is damaged, cut off, or not a readable {kind}: {error}") from error


def _system_fault(error: BaseException | None) -> BaseException | None:
    while error is not None:
        if isinstance(error, MemoryError | ImportError) or (isinstance(error, OSError) and error.errno):
            return error
        if _NO_MEMORY.search(str(error)):
            return MemoryError(str(error))
        error = error.__cause__ or error.__context__
    return None
