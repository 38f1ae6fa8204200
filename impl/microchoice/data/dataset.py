"""Checked, encoded training data, and its fingerprint."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from microchoice.core.draws import Draws
from microchoice.core.guarantees import CountedRows, Slices
from microchoice.core.rows import one_of_each_group
from microchoice.data.arrays import as_table
from microchoice.data.encoding import describe, encode, require_usable
from microchoice.data.groups import Groups, as_groups
from microchoice.data.identifiers import id_columns, index_ids
from microchoice.data.labels import Label, among_classes, encode_labels, find_class
from microchoice.data.levels import unseen_levels
from microchoice.data.matrix import Indices, Mask, Matrix, is_sparse, stored_values
from microchoice.data.table import Columns, Ids, Origin, Table
from microchoice.errors import InputError, listing, warn_caller
from microchoice.numerics.threads import spare_time_map


@dataclass(frozen=True)
class Dataset:
    """Encoded features, and each row's class as a place in ``classes``.

    If these rows were drawn from more, ``drawn_from`` has them all, and ``groups`` any groups that those came in.
    The `whole` has the ``ids``: the columns that are named like an ID, whether or not they are features.
    """

    features: Matrix
    columns: Columns
    codes: NDArray[np.int32]
    classes: tuple[Label, ...]
    drawn_from: "Dataset | None" = None
    groups: Groups | None = None
    ids: dict[str, Ids] = field(default_factory=dict)
    beside: dict[str, Slices] = field(default_factory=dict)
    """The other columns that the guarantees read."""
    times: Indices | None = None
    """How many cases each row stands for, if not one."""

    @property
    def rows(self) -> int:
        return len(self.codes)

    @property
    def cases(self) -> int:
        """How many cases the rows stand for."""
        return self.rows if self.times is None else int(self.times.sum())

    @cached_property
    def class_sizes(self) -> list[int]:
        sizes: list[int] = np.bincount(self.codes, self.times, len(self.classes)).astype(np.int64).tolist()
        return sizes

    def fingerprint(self) -> str:
        return fingerprint(
            self.features if self.times is None else np.c_[self.features, self.times], self.codes
        )

    def with_beside(self, digest: str) -> str:
        """A fingerprint of these rows, extended to any columns ``beside`` them."""
        for name in sorted(self.beside):
            codes = np.ascontiguousarray(self.beside[name].codes, dtype="<i4")
            extended = hashlib.sha256(digest.encode())
            extended.update(codes.data)
            digest = f"sha256:{extended.hexdigest()}"
        return digest

    @property
    def whole(self) -> "Dataset":
        """All the rows that were read."""
        return self.drawn_from or self

    def take(self, rows: Indices, groups: Groups | None) -> "Dataset":
        """Some of the rows. They keep the classes and columns of all."""
        part = Dataset(self.features[rows], self.columns, self.codes[rows], self.classes, self, groups)
        return replace(part, beside=self._beside(rows))

    def counted(self, wrong: Mask, predict: Callable[[], Slices], rows: Any = slice(None)) -> CountedRows:
        """These rows as the core takes them, given which of them a classifier gets ``wrong`` and what it predicts."""
        times = None if self.times is None else self.times[rows]
        return CountedRows(self.labels(rows), wrong, predict, self._beside(rows), times)

    def _beside(self, rows: Any) -> dict[str, Slices]:
        return {name: replace(each, codes=each.codes[rows]) for name, each in self.beside.items()}

    def one_row_a_group(self, groups: Any, draws: Draws) -> "Dataset":
        """Independent rows: one from each of a caller's ``groups``, or all if there are none."""
        if groups is None:
            return self
        checked = as_groups(groups, self.rows)
        return self.take(one_of_each_group(checked.codes, draws), checked)

    def positive_class(self, positive: object) -> Label:
        """The class to tell from the rest: the one asked for, or else the later of two."""
        labels, classes = _the_labels(self.columns.origin), self.classes
        if positive is None and len(classes) > 2:
            raise InputError(
                f"{labels} have {len(classes):,} classes ({listing(classes)}), but this classifier separates two; "
                "name the one to tell from the rest with --positive (positive= in Python), or use a tree"
            )
        found = classes[-1] if positive is None else find_class(classes, positive)
        if found is None:
            raise InputError(f"the positive class {positive!r} is not among {labels}: {listing(classes)}")
        return found

    def labels(self, rows: Any = slice(None)) -> Slices:
        """The class of each of these rows, as the core takes it."""
        return Slices(self.classes, self.codes[rows])

    def is_class(self, label: Label) -> Mask:
        mask: Mask = self.codes == self.classes.index(label)
        return mask

    def outcomes(self, positive: Label | None) -> Indices:
        """What a classifier should say of each row: its class's place, or whether that is ``positive``."""
        return (self.codes if positive is None else self.is_class(positive)).astype(np.int64)

    def outcome_count(self, positive: Label | None) -> int:
        return max(len(self.classes), 2) if positive is None else 2

    def majority_errors(self, positive: Label | None) -> int:
        """The errors of always naming the commonest class, of all classes or of ``positive`` and the rest."""
        sizes, cases = self.class_sizes, self.cases
        if positive is not None:
            sizes = [found := sizes[self.classes.index(positive)], cases - found]
        return cases - max(sizes)


def as_dataset(
    X: Any, y: Any, columns: Columns | None = None, *, known_classes: tuple[Label, ...] = ()
) -> Dataset:
    """Check and encode a caller's data. An existing classifier brings its own columns and classes."""
    table = as_table(X, columns)
    classes, codes = encode_labels(y)
    if len(codes) != table.rows:
        raise InputError(f"X has {table.rows:,} rows but y has {len(codes):,} labels; the lengths must match")
    if known_classes:
        classes, codes = among_classes(classes, codes, known_classes)
    elif len(classes) < 2:
        labels = _the_labels(table.origin)
        raise InputError(f"{labels} have only one class, {classes[0]!r}; a classifier needs at least two")
    columns = columns or describe(table)
    return Dataset(_encoded(table, columns), columns, codes, classes, ids=index_ids(y) | id_columns(table))


def as_features(X: Any, columns: Columns) -> Matrix:
    """Check and encode new rows for a classifier that expects ``columns``, and warn of unseen levels."""
    table = as_table(X, columns)
    features = _encoded(table, columns)
    warn_caller(unseen_levels(table, columns))
    return features


def _encoded(table: Table, columns: Columns) -> Matrix:
    features = encode(table, columns)
    require_usable(features, columns)
    return features


def _the_labels(origin: Origin | None) -> str:
    return f"the labels in column {origin.label!r}" if origin else "the labels"


# Wider data is hashed by its non-zero entries, so that a sparse matrix need not be made dense.
_MOST_DENSE_COLUMNS = 1024
_BLOCK_ROWS = 1024
_LARGE, _WIDE = 2**22, 8  # A narrower block is hashed sooner than it is handed to a thread.


def fingerprint(features: Matrix, codes: NDArray[np.int32]) -> str:
    """SHA-256 over the shape, the class numbers and a digest of each block of rows."""
    with fingerprinting(features, codes) as finish:
        return finish()


@contextmanager
def fingerprinting(features: Matrix, codes: NDArray[np.int32]) -> Iterator[Callable[[], str]]:
    """Begin the `fingerprint` while the ``with`` block runs. The function that this gives finishes it."""
    rows, width = features.shape
    starts, large = range(0, rows, _BLOCK_ROWS), stored_values(features).size > _LARGE and width >= _WIDE

    def finish() -> str:
        digest = hashlib.sha256(f"{rows}x{width}".encode())
        digest.update(np.ascontiguousarray(codes, dtype="<i4").data)
        digest.update(b"".join(digests()))
        return f"sha256:{digest.hexdigest()}"

    with spare_time_map(
        lambda at: _block_digest(features[at : at + _BLOCK_ROWS]), starts, large=large
    ) as digests:
        yield finish


def _block_digest(block: Matrix) -> bytes:
    digest = hashlib.sha256()
    if block.shape[1] > _MOST_DENSE_COLUMNS:
        block = scipy.sparse.csr_array(block.astype(np.float64))
        block.eliminate_zeros()
        digest.update(block.indptr.astype("<i8").data)
        digest.update(block.indices.astype("<i8").data)
        block = block.data
    elif is_sparse(block):
        block = block.toarray()
    values = np.add(block, 0.0, dtype=np.float64, order="C")  # Adding 0 turns −0 into 0.
    values[np.isnan(values)] = np.nan  # NaN has many bit patterns.
    digest.update(values.astype("<f8", copy=False).data)
    return digest.digest()
