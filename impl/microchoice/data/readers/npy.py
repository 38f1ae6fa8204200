"""numpy's npy format."""

import io

import numpy as np

from microchoice.data.encoding import require_width
from microchoice.data.readers.damage import reporting_damage
from microchoice.data.readers.sheet import Sheet, numbered_names
from microchoice.errors import InputError


def read_npy(source: str | bytes) -> Sheet:
    """A file on disk is mapped into memory, not loaded."""
    with reporting_damage("npy file"):
        array = np.load(source, mmap_mode="r") if isinstance(source, str) else np.load(io.BytesIO(source))
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(
            f"an npy file must hold a matrix of numbers, not shape {array.shape} of {array.dtype}"
        )
    require_width(array.shape[1] - 1)
    return Sheet(numbered_names(array.shape[1]), False, array, {}, ["Format: npy."])
