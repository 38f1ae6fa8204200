"""Writing a file whole or not at all."""

import os
import secrets
from pathlib import Path

from microchoice.errors import InputError


def require_writable(file: str, *, inputs: tuple[str | None, ...] = ()) -> None:
    """Refuse a destination before the work is done, rather than after."""
    path = Path(file)
    if path.is_dir():
        raise InputError(f"cannot write {file}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {file}: there is no folder {path.parent}")
    if any(other and os.path.realpath(other) == os.path.realpath(file) for other in inputs):
        raise InputError(f"cannot write {file}: this run also uses that file, which would be lost")


def write_atomically(file: str, content: bytes) -> None:
    """After an interrupt or a full disk, the file is as it was before."""
    try:
        if os.path.exists(file) and not os.path.isfile(file):  # A pipe or a device must not be replaced.
            Path(file).write_bytes(content)
        else:
            _replace(Path(os.path.realpath(file)), content)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from error


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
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
