"""The bytes of a file or of standard input, unpacked, and as text."""

import bz2
import codecs
import gzip
import io
import lzma
import math
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import IO

from microchoice.errors import InputError
from microchoice.limits import MAX_FILE_BYTES

_PACKINGS = {"gzip": rb"\x1f\x8b", "bzip2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", "xz": rb"\xfd7zXZ\0"}
_NARROW, _WIDE = ["utf_8", "cp1252"], ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_PIECE = 2**24
_NOT_TEXT = (
    "this is not text in UTF-8, UTF-16, UTF-32 or Windows-1252, nor xlsx, Parquet or npy; "
    "if it is text, name its encoding with --encoding"
)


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
    if (size := size_on_disk(stream)) > limit:
        raise _too_large(limit)
    content = stream.read(size) if size else _read_within(stream, limit)
    packing = next((name for name, start in _PACKINGS.items() if re.match(start, content)), None)
    if packing is None:
        return content
    packed = io.BytesIO(content)
    try:
        if packing == "gzip":
            return _read_within(gzip.GzipFile(fileobj=packed), limit)
        return _read_within(bz2.BZ2File(packed) if packing == "bzip2" else lzma.LZMAFile(packed), limit)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"the {packing} data is damaged or cut off ({error})") from error


def require_size(unpacked_bytes: int) -> None:
    if unpacked_bytes > MAX_FILE_BYTES:
        raise _too_large(MAX_FILE_BYTES)


def as_utf8(content: bytes, named: str | None, trained: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, with every kind of line end as a newline, and the name of its own encoding.

    That is the one ``named``, or else the one found. New rows keep an encoding that had to be named in training.
    """
    try:
        encoding = codecs.lookup(named or _encoding_of(content, trained)).name
        if encoding != "utf-8" or (named and not content.isascii()):
            content = content.decode(encoding).encode()
    except LookupError as error:
        raise InputError(
            f"there is no text encoding {named or trained!r}; name one with --encoding"
        ) from error
    except UnicodeError as error:
        raise InputError(f"the text is damaged, cut off, or needs another --encoding ({error})") from error
    if b"\0" in content:
        raise InputError(_NOT_TEXT)
    if not content.isascii():
        content = content.replace(codecs.BOM_UTF8, b"")
    if b"\r" in content:
        content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content.removesuffix(b"\x1a"), encoding


def _encoding_of(content: bytes, trained: str | None) -> str:
    from charset_normalizer import from_bytes

    # The library ranks by how much the text looks like prose, which a table does not: it takes "−3" in UTF-8
    # for Windows-1252. So it ranks only the wide encodings, which have zero bytes, and no text is too messy.
    among = _WIDE if content.count(0, 0, _PIECE) > 1 else _NARROW
    fitting = from_bytes(content, cp_isolation=among, threshold=math.inf, preemptive_behaviour=False)
    found = next((match for match in fitting if match.encoding == "utf_8"), fitting.best())
    listed = {codecs.lookup(name).name for name in [*_NARROW, *_WIDE, "utf-8-sig"]}
    if trained and trained not in listed and not (found and found.bom):
        if found and found.encoding == "utf_8" and not content.isascii():
            raise InputError(f"this looks like UTF-8, but training had {trained}; say which with --encoding")
        return trained
    if found is None:
        raise InputError(_NOT_TEXT)
    return found.encoding


def _read_within(stream: IO[bytes] | gzip.GzipFile, limit: int) -> bytes:
    content = io.BytesIO()
    while piece := stream.read(_PIECE):
        if content.tell() + len(piece) > limit:
            raise _too_large(limit)
        content.write(piece)
    return content.getvalue()


def _too_large(limit: int) -> InputError:
    return InputError(f"the file holds more than the limit of {limit // 2**20:,} MiB")
