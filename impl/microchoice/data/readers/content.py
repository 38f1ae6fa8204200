"""The bytes of a file or of standard input, unpacked, and as text."""

import codecs
import gzip
import io
import sys
import zlib
from pathlib import Path
from typing import IO

from microchoice.errors import InputError
from microchoice.limits import MAX_FILE_BYTES

_MARKS = [  # UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_PIECE = 2**24


def read_content(file: str, limit: int) -> bytes:
    """Up to ``limit`` bytes, before and after gzip. The file ``-`` is standard input."""
    try:
        if file == "-":
            content = _read_within(sys.stdin.buffer, limit)
        elif Path(file).is_file() and Path(file).stat().st_size > limit:
            raise _too_large(limit)
        else:
            with open(file, "rb") as stream:
                content = _read_within(stream, limit)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from error
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        return _read_within(gzip.GzipFile(fileobj=io.BytesIO(content)), limit)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip data is damaged or cut off ({error})") from error


def require_size(unpacked_bytes: int) -> None:
    if unpacked_bytes > MAX_FILE_BYTES:
        raise _too_large(MAX_FILE_BYTES)


def decode(content: bytes) -> tuple[str, str]:
    """The text, with every kind of line end as a newline, and the name of its encoding."""
    marked = (name for mark, name in _MARKS if content.startswith(mark))
    declared = next(marked, None) or _unmarked_utf16(content)
    for encoding in [declared] if declared else ["utf-8", "cp1252", "latin-1"]:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError as error:
            if declared or (
                error.reason == "unexpected end of data" and not content[: error.start].isascii()
            ):
                raise InputError(
                    f"the {encoding} text is damaged or cut off at byte {error.start:,}"
                ) from error
            continue
        break
    if "\0" in text:
        raise InputError("this is not text, and not a format that can be read (xlsx, Parquet, npy or gzip)")
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text, encoding.removesuffix("-sig")


def _unmarked_utf16(content: bytes) -> str | None:
    """Tables are mostly ASCII, so in UTF-16 every other byte is mostly zero."""
    even, odd = content[0:400:2], content[1:400:2]
    if 0 not in even and odd.count(0) > len(odd) / 2:
        return "utf-16-le"
    return "utf-16-be" if 0 not in odd and even.count(0) > len(even) / 2 else None


def _read_within(stream: IO[bytes] | gzip.GzipFile, limit: int) -> bytes:
    content = io.BytesIO()
    while piece := stream.read(_PIECE):
        if content.tell() + len(piece) > limit:
            raise _too_large(limit)
        content.write(piece)
    return content.getvalue()


def _too_large(limit: int) -> InputError:
    return InputError(f"the file holds more than the limit of {limit // 2**20:,} MiB")
