"""How a command ends: what a user can put right becomes one message and an exit status."""

import errno
import re
from collections.abc import Callable, Iterator

from microchoice.cli.output import warn
from microchoice.cli.streams import guarded_streams
from microchoice.errors import InputError

_REFUSED = 2
_READER_GONE = 141  # What a shell reports for a program stopped by a closed pipe.
# How the loader, Python and Arrow say that there was no room for a library, a thread or an object.
_NO_ROOM = re.compile(
    r"failed to map segment|cannot map zero-fill|can't start new thread|Failed to launch worker thread|bad_alloc"
)


def exit_status(command: Callable[[], object]) -> str | int | None:
    """Run the command. An output that was lost outranks its own status, since that speaks of the output."""
    with guarded_streams() as (out, err):
        status = _run(command)
        if out.fault and not isinstance(out.fault, BrokenPipeError):
            warn(f"error: cannot write to standard output: {out.fault.strerror}")
    if fault := out.fault or err.fault:
        return _READER_GONE if isinstance(fault, BrokenPipeError) else _REFUSED
    return status


def _run(command: Callable[[], object]) -> str | int | None:
    try:
        command()
    except SystemExit as stop:
        return stop.code
    except Exception as error:
        if any(map(_is_lack_of_memory, _causes(error))):
            message = "there is not enough memory for this run"
        elif isinstance(error.__cause__, BrokenPipeError):
            return _READER_GONE
        elif isinstance(error, InputError | OSError):
            message = str(error)
        else:
            raise
    else:
        return 0
    warn(f"error: {message}")  # Only here has the error let go of the run's memory.
    return _REFUSED


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _is_lack_of_memory(error: BaseException) -> bool:
    """numpy's and pyarrow's own errors for it are MemoryErrors. A ValueError may quote the user's text."""
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return True
    return not isinstance(error, ValueError | OSError) and bool(_NO_ROOM.search(str(error)))
