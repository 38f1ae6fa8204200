"""The bytes of a file or of standard input: unpacked, within the limit, and as text."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import stat
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, Any

from microchoice.errors import InputError
from microchoice.limits import MAX_FILE_BYTES

_PACKINGS: list[tuple[str, bytes, Callable[[IO[bytes]], Any]]] = [
    ("gzip", rb"\x1f\x8b", gzip.open),
    ("bzip2", rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", bz2.open),
    ("xz", rb"\xfd7zXZ\0", lzma.open),
]
_PIECE = 2**24
# How expat, zlib and Arrow's C++ say it, in errors that are not a MemoryError.
_NO_MEMORY = re.compile(r"^out of memory|^Error -4 while|std::bad_alloc|Allocation error")


@contextmanager
def stream_of(file: str) -> Iterator[IO[bytes]]:
    """The file ``-`` is standard input."""
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from error


def size_on_disk(stream: IO[bytes]) -> int:
    """0 for standard input, a pipe or the like, which can be read only once."""
    if stream is getattr(sys.stdin, "buffer", None):
        return 0
    status = os.fstat(stream.fileno())
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


def read_content(file: str, limit: int) -> bytes:
    with stream_of(file) as stream:
        return content_of(stream, limit)


def content_of(stream: IO[bytes], limit: int) -> bytes:
    """Up to ``limit`` bytes, before and after unpacking."""
    require_size(size := size_on_disk(stream), limit)
    content = stream.read(size) if size else _read_within(stream, limit)
    for name, start, unpacking in _PACKINGS:
        if re.match(start, content):
            with reporting_damage(f"{name} file"):
                return _read_within(unpacking(io.BytesIO(content)), limit)
    return content


def _read_within(stream: IO[bytes], limit: int) -> bytes:
    content = io.BytesIO()
    while piece := stream.read(_PIECE):
        require_size(content.tell() + len(piece), limit)
        content.write(piece)
    return content.getvalue()


def require_size(size: int, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_FILE_BYTES):
        raise InputError(f"the file holds more than the limit of {limit // 2**20:,} MiB")


def as_utf8(content: bytes, encoding: str) -> bytes:
    """The text in UTF-8, with newlines for line ends. Nothing is guessed: a wrong guess would change labels."""
    advice = (
        "name its encoding, as in --encoding cp1252 for CSV from Excel in Western Europe and the Americas, "
        "or --encoding utf-16 for Excel's Unicode Text; or save it as CSV UTF-8"
    )
    try:
        if encoding != "utf-8" or not content.isascii():
            content = content.decode(encoding).encode().replace(codecs.BOM_UTF8, b"")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"this is not text in {encoding} ({error}); {advice}") from error
    if b"\0" in content:
        raise InputError(f"this is not text in {encoding}, since it holds a zero byte; {advice}")
    if b"\r" in content:
        content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content.removesuffix(b"\x1a")


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    """Libraries raise errors of many types on a damaged file. They also wrap the system's faults, which pass."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        cause: BaseException | None = error
        while cause is not None:
            if isinstance(cause, MemoryError | ImportError) or (isinstance(cause, OSError) and cause.errno):
                raise cause from None
            if _NO_MEMORY.search(str(cause)):
                raise MemoryError(str(cause)) from None
            cause = cause.__cause__ or cause.__context__
        raise InputError(f"this is damaged, cut off, or not a readable {kind}: {error}") from error
