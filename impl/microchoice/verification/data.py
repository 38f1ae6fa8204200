"""Checking that the caller's data is what was certified, and drawing the counted rows from it again."""

from typing import Any

from microchoice.certificate.base import Certificate
from microchoice.data.dataset import Dataset, as_dataset, fingerprint
from microchoice.data.encoding import require_own_levels, with_all_levels
from microchoice.data.groups import Groups, as_groups
from microchoice.data.table import Table
from microchoice.errors import InputError, MismatchError
from microchoice.limits import MAX_SEED
from microchoice.numerics.draws import Draws
from microchoice.verification.findings import Unverified, require, require_equal, require_within
from microchoice.verification.reading import check_reading

OTHER_DATA = "the data differs from what was certified, in a value or in the order of its rows"


def training_rows(c: Certificate, table: Table, y: Any, groups: Any) -> Dataset:
    """The rows on which a perceptron or a tree was trained, its pilot among them."""
    try:
        data = as_dataset(table, y, with_all_levels(table, c.columns), known_classes=c.classes)
        require_own_levels(table, data.columns)
        require_same_data(c, data)
    except MismatchError as error:
        raise Unverified("data", str(error)) from error
    check_reading(c.columns)
    return one_row_a_group(c, data, groups)


def require_same_data(c: Certificate, data: Dataset) -> None:
    require_equal("rows", c.rows, data.rows)
    require_equal("classes", c.classes, data.classes)
    require(c.fingerprint == fingerprint(data.features, data.codes), "fingerprint", OTHER_DATA)


def one_row_a_group(c: Certificate, data: Dataset, groups: Any) -> Dataset:
    found = same_groups(c, groups)
    return data if found is None else data.one_row_a_group(found, draws_of(c))


def same_groups(c: Certificate, groups: Any) -> Groups | None:
    """The caller's groups, if they are the certificate's. Their names may differ."""
    if c.groups is None:
        require(
            groups is None, "groups", "the certificate takes every row to be independent, and has no groups"
        )
        return None
    if groups is None:
        raise InputError("this certificate is of rows in groups; give them with --group (groups= in Python)")
    found = as_groups(groups, c.rows)
    require_equal("groups.count", c.groups.count, found.count)
    same = c.groups.fingerprint == found.recorded().fingerprint
    require(same, "groups.fingerprint", "the rows are not grouped as they were when certified")
    return found


def draws_of(c: Certificate) -> Draws:
    return Draws(require_within("seed", c.seed, 0, MAX_SEED))
