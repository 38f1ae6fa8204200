"""Writing a file whole or not at all."""

import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from microchoice.errors import InputError

_MOST_LINKS = 40


def require_writable(file: str, *, inputs: tuple[str | None, ...] = ()) -> None:
    """Refuse a destination before the work is done, rather than after. The input ``-`` is standard input."""
    with _writing(file):
        path = Path(file)
        if path.is_dir():
            raise InputError(f"cannot write {file}: it is a folder")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {file}: there is no folder {path.parent}")
        special = _is_special(file)
        if not special and any(other and _is_same(file, other) for other in inputs):
            raise InputError(f"cannot write {file}: this run also uses that file, which would be lost")
        if (descriptor := _descriptor(file)) is not None:
            os.write(descriptor, b"")
        elif not special:
            draft = _draft_for(Path(os.path.realpath(file)))
            draft.touch(exist_ok=False)
            draft.unlink()
        elif not os.access(file, os.W_OK):
            raise InputError(f"cannot write {file}: Permission denied")


def would_replace(file: str) -> bool:
    """Whether to write here would lose what a file holds."""
    return _descriptor(file) is None and os.path.isfile(file) and os.path.getsize(file) > 0


def write_atomically(file: str, content: bytes) -> None:
    """After an interrupt or a full disk, the file is as it was before. A stream is written where it stands."""
    with _writing(file):
        if (descriptor := _descriptor(file)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(content)
        elif _is_special(file):
            Path(file).write_bytes(content)
        else:
            _replace(Path(os.path.realpath(file)), content)


@contextmanager
def _writing(file: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from error


def _is_special(file: str) -> bool:
    """Whether it is a pipe, a device or the like, which must not be replaced."""
    try:
        return not stat.S_ISREG(os.stat(file).st_mode)
    except FileNotFoundError:
        return False


def _is_same(file: str, other: str) -> bool:
    """By any link or spelling. Files that are not there yet can only be compared by name."""
    with suppress(OSError):
        if os.path.samestat(os.stat(file), os.stat(sys.stdin.fileno() if other == "-" else other)):
            return True
    return os.path.realpath(other) == os.path.realpath(file)


def _descriptor(file: str) -> int | None:
    """The open stream that a name such as /dev/stdout or /dev/fd/3 stands for. Opening it anew would erase it."""
    path = Path(file)
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name) if os.path.lexists(path) else None
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _draft_for(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(8)}.tmp")


def _replace(path: Path, content: bytes) -> None:
    draft = _draft_for(path)
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
