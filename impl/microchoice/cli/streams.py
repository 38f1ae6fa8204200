"""The standard streams, made safe to use when they are closed or full."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO


class Outlet(io.BufferedIOBase):
    """An output stream that keeps its first ``fault`` and drops what follows, so the other outputs still get theirs."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self._encoding = (stream and stream.encoding) or "utf-8"
        self.fault: OSError | None = None

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def fileno(self) -> int:
        return super().fileno() if self._stream is None else self._stream.fileno()

    def write(self, content: Any) -> int:
        rest = memoryview(content)
        try:
            while rest and not self.fault:  # An unbuffered stream may take only a part.
                if self._stream is None:
                    raise _closed()
                if not hasattr(self._stream, "buffer"):  # A notebook's stream takes only text.
                    self._stream.write(str(rest, self._encoding, "backslashreplace"))
                    break
                rest = rest[self._stream.buffer.write(rest) :]
                self._stream.flush()
        except OSError as error:
            self.fault = error
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())  # Or Python would try again on exit.
        return len(content)

    def as_text(self) -> TextIO:
        return io.TextIOWrapper(self, self._encoding, "backslashreplace", write_through=True)  # type: ignore[type-var]


class _ClosedInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, _: Any) -> int:
        raise _closed()


@contextmanager
def guarded_streams() -> Iterator[tuple[Outlet, Outlet]]:
    """Put all that is printed, by any library too, through the outlets of standard output and standard error."""
    before = sys.stdin, sys.stdout, sys.stderr
    _hold_closed_descriptors()
    out, err = Outlet(sys.stdout), Outlet(sys.stderr)
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BufferedReader(_ClosedInput()), "utf-8")
    sys.stdout, sys.stderr = texts = out.as_text(), err.as_text()
    try:
        yield out, err
    finally:
        sys.stdin, sys.stdout, sys.stderr = before
        for text in texts:
            text.flush()


def _hold_closed_descriptors() -> None:
    """Or the next file to be opened would get the number of a standard stream, and what is meant for it."""
    while (descriptor := os.open(os.devnull, os.O_RDONLY)) <= 2:
        pass
    os.close(descriptor)


def _closed() -> OSError:
    return OSError(errno.EBADF, "it is closed")
