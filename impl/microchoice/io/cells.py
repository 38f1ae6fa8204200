"""A column of text cells, worked on whole in Arrow. Python sees only the distinct cells that are odd."""

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from microchoice.data.matrix import Floats
from microchoice.io.numerals import Mark, decimal_marks, is_doubtful, is_number, number
from microchoice.io.sheet import Cells

_SAMPLE_ROWS = 500
_SIMPLE = r"^-?[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?$"
_DOUBTFUL = r"^-?[1-9][0-9]{0,2}[.,][0-9]{3}([eE]|$)"

Mask = NDArray[np.bool_]


def as_strings(cells: Cells) -> Any:
    if not isinstance(cells, pa.Array | pa.ChunkedArray):
        return pa.array(list(cells), pa.large_string())
    return cells if cells.type in (pa.string(), pa.large_string()) else cells.cast(pa.large_string())


def _as_numpy(values: Any) -> NDArray[Any]:
    """Numbers without nulls. Arrow's own conversion would import pandas, which takes as long as parsing."""
    chunks = values.chunks if isinstance(values, pa.ChunkedArray) else [values]
    return np.concatenate([np.from_dlpack(chunk) for chunk in chunks if len(chunk)] or [np.empty(0, int)])


def _matches(cells: Any, pattern: str) -> Mask:
    return _as_numpy(pc.match_substring_regex(cells, pattern).cast(pa.uint8())).astype(bool)


def filled(cells: Cells) -> Mask:
    """Which cells hold more than padding."""
    return _as_numpy(pc.binary_length(pc.utf8_trim_whitespace(cells))) > 0


def plain_numbers(cells: Cells) -> tuple[Floats, bool] | None:
    """The quick way, if every cell is a finite number and none is in doubt; and whether they have points."""
    cells = as_strings(cells)
    if cells.null_count:
        return None
    try:
        if len(cells) > _SAMPLE_ROWS:  # A cast is slow to fail.
            cells[:_SAMPLE_ROWS].cast(pa.float64())
        values = _as_numpy(cells.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    if not np.isfinite(values).all():
        return None
    if any(number(cell.as_py(), ",") is None for cell in cells[:_SAMPLE_ROWS]):
        return values, True
    return None if pc.any(pc.match_substring(cells, ".")).as_py() else (values, False)


def marks_shown(cells: Cells) -> set[Mark]:
    """The decimal marks that a column shows in its first cells with a point or a comma, if those are numbers."""
    cells = as_strings(cells)
    marked = cells.filter(pc.match_substring_regex(cells, "[.,]"))[:_SAMPLE_ROWS]
    sample = {cell.strip() for cell in marked.to_pylist()}
    return decimal_marks(sample) if all(map(is_number, sample)) else set()


class Column:
    """The distinct cells of a column in order of appearance, and ``codes``, each row's place among them."""

    def __init__(self, cells: Cells) -> None:
        coded = as_strings(cells).dictionary_encode(null_encoding="encode")
        coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
        self._written = coded.dictionary
        self.codes: NDArray[np.integer] = _as_numpy(coded.indices)

    @property
    def spellings(self) -> list[str | None]:
        return list(self._written.to_pylist())

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes)

    @cached_property
    def simple(self) -> Mask:
        """Which distinct cells are digits with at most a minus, one mark and an exponent."""
        return _matches(self._bare, _SIMPLE)

    @cached_property
    def odd(self) -> dict[int, str]:
        """The other distinct cells, by their codes."""
        return self._chosen(~self.simple)

    def at(self, row: int) -> str:
        return str(self._bare[int(self.codes[row])].as_py())

    def mark(self) -> Mark | None:
        """The decimal mark that the cells show. If they show both, one is a slip, and the commoner is taken."""
        rows = {mark: self.counts[has & ~self._doubtful].sum() for mark, has in self._has.items()}
        for code, cell in self.odd.items():
            for mark in decimal_marks([cell]):
                rows[mark] += self.counts[code]
        return max(rows, key=rows.__getitem__) if any(rows.values()) else None

    def first_doubtful(self, holding: Mark | None = None) -> int | None:
        """The first row with a number such as 1.234, whose value depends on the decimal mark."""
        return self._first(self._doubtful & self._has[holding] if holding else self._doubtful)

    def numbers(self, mark: Mark) -> tuple[Floats, int | None]:
        """Each row's value, and the first row that has none."""
        bulk = self.simple & ~self._has["." if mark == "," else ","]
        values, wrong = np.empty(len(bulk)), np.zeros_like(bulk)
        values[bulk] = _as_numpy(pc.replace_substring(self._among(bulk), ",", ".").cast(pa.float64()))
        for code, cell in self._chosen(~bulk).items():
            value = number(cell, mark)
            values[code], wrong[code] = (np.nan, True) if value is None else (value, False)
        return values[self.codes], self._first(wrong)

    @cached_property
    def _bare(self) -> Any:
        written = self._written
        return pc.utf8_trim_whitespace(written.fill_null("") if written.null_count else written)

    @cached_property
    def _has(self) -> dict[Mark, Mask]:
        """Which distinct cells are simple or doubtful, and hold each mark."""
        numeric = self.simple | self._doubtful
        marks: tuple[Mark, Mark] = (".", ",")
        return {mark: numeric & _matches(self._bare, f"[{mark}]") for mark in marks}

    @cached_property
    def _doubtful(self) -> Mask:
        doubtful: Mask = self.simple & _matches(self._bare, _DOUBTFUL)
        doubtful[list(self.odd)] = list(map(is_doubtful, self.odd.values()))
        return doubtful

    def _among(self, distinct: Mask) -> Any:
        bits = pa.py_buffer(np.packbits(distinct, bitorder="little"))
        return self._bare.filter(pa.Array.from_buffers(pa.bool_(), len(distinct), [None, bits]))

    def _chosen(self, distinct: Mask) -> dict[int, str]:
        cells = self._among(distinct).to_pylist()
        return dict(zip(np.flatnonzero(distinct).tolist(), cells, strict=True))

    def _first(self, distinct: Mask) -> int | None:
        return int(distinct[self.codes].argmax()) if distinct.any() else None
