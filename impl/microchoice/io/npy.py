"""numpy's npy format."""

import io
from typing import IO, Any

import numpy as np

from microchoice.data.encoding import require_width
from microchoice.errors import InputError
from microchoice.io.damage import reporting_damage
from microchoice.io.sheet import Sheet, numbered_names


def read_npy(source: IO[bytes] | bytes) -> Sheet:
    """A file on disk is mapped into memory, not loaded."""
    with reporting_damage("npy file"):
        array = np.load(io.BytesIO(source)) if isinstance(source, bytes) else _mapped(source)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(
            f"an npy file must hold a matrix of numbers, not shape {array.shape} of {array.dtype}"
        )
    require_width(array.shape[1] - 1)
    return Sheet(numbered_names(array.shape[1]), False, array, {}, ["Format: npy."])


def _mapped(stream: Any) -> Any:
    """numpy's own ``mmap_mode`` takes only a name, and would open the file again."""
    npy: Any = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, by_columns, dtype = read_header(stream)
    if dtype.hasobject:
        raise ValueError("it holds Python objects")
    return np.memmap(stream, dtype, "r", stream.tell(), shape, "F" if by_columns else "C")
