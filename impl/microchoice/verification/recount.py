"""What `verify` asks of each kind of classifier, and the checks of the data that all kinds share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, Generic, TypeVar

import numpy as np

from microchoice.certificate.base import Certificate
from microchoice.core.draws import Draws
from microchoice.core.guarantees import CountedRows
from microchoice.core.rows import one_of_each_group
from microchoice.data.arrays import as_table
from microchoice.data.beside import Column, found_in, with_columns
from microchoice.data.dataset import Dataset, as_dataset
from microchoice.data.encoding import require_own_levels, with_all_levels
from microchoice.data.groups import Groups, as_groups
from microchoice.data.matrix import Indices
from microchoice.data.suspicions import data_doubts
from microchoice.doubts import Doubt
from microchoice.errors import InputError, MismatchError
from microchoice.limits import MAX_SEED
from microchoice.verification.bound_checks import BoundChecks, require_level
from microchoice.verification.findings import Unverified, require, require_equal, require_within
from microchoice.verification.guarantees import errors_as_losses
from microchoice.verification.reading import check_reading, reading_warnings
from microchoice.verification.threshold import check_threshold
from microchoice_theory.extensions.fixed import CANDIDATE_LEVEL

OTHER_DATA = "the data differs from what was certified, in a value or in the order of its rows"

_Certificate = TypeVar("_Certificate", bound=Certificate)


@dataclass(frozen=True)
class Evidence:
    """What the caller gave `verify`. For a kind that takes predictions, they are ``X``."""

    X: Any
    y: Any
    groups: Any
    model: Any
    columns: Sequence[Column] = ()


class Recount(ABC, Generic[_Certificate]):
    """The second opinion on one certificate ``c``. It counts with its own code, and never with the core's.

    ``bounds`` holds a stored bound to the theory's PUB, and ``delta`` is the share of the error rate.
    """

    unknowable: Sequence[str] = ("whether the columns were chosen or transformed by looking at these rows",)
    scores: Any
    """If the certificate has a threshold, `rows` sets these for the counted rows."""
    margin = 0.0
    """The share of its size by which this kind lowers a threshold."""

    def __init__(self, certificate: _Certificate, bounds: BoundChecks, delta: Fraction) -> None:
        self.c, self.bounds, self.delta = certificate, bounds, delta
        self.doubts: Sequence[Doubt] = ()
        self.warnings: Sequence[str] = ()
        self.has_checked_threshold = False

    @abstractmethod
    def check(self, data: Dataset) -> CountedRows:
        """Check the classifier and the trace against what `rows` gave. Return what it does on the counted rows."""

    def bounded(self, counted: CountedRows) -> CountedRows:
        """Those of the counted rows on which the bounds rest."""
        return counted

    @classmethod
    def cannot_know(cls, certificate: _Certificate) -> Sequence[str]:
        return cls.unknowable

    def rows(self, evidence: Evidence) -> Dataset:
        """The rows that the run was given, or one of each group, if they are the certified ones."""
        c, table = self.c, as_table(evidence.X, self.c.columns)
        try:
            whole = as_dataset(table, evidence.y, with_all_levels(table, c.columns), known_classes=c.classes)
            require_own_levels(table, whole.columns)
            self.require_same_data(whole := self.with_columns(whole, evidence))
        except MismatchError as error:
            raise Unverified("data", str(error)) from error
        check_reading(c.columns)
        data = self.one_row_a_group(whole, evidence.groups)
        self.doubts, self.warnings = [*self.doubts, *data_doubts(data)], reading_warnings(c.columns, table)
        return data

    def with_columns(self, whole: Dataset, evidence: Evidence) -> Dataset:
        """The rows, with the columns that the guarantees read."""
        data, self.doubts = with_columns(
            whole, found_in(evidence.X, evidence.columns), self.c.asked.get("abstain")
        )
        return data

    def at_threshold(self, data: Dataset) -> CountedRows:
        """Check the threshold and its guarantees against the ``scores`` of these counted rows."""
        self.has_checked_threshold = True
        return check_threshold(self.c, data, self.scores, self.margin, self.bounds)

    def check_candidates(self, kept: CountedRows | None = None) -> None:
        """The trace of classifiers that were fixed before the counted rows were seen: each of k has δ/k.

        Give what the one ``kept`` did, if its bound may rest on the means of groups.
        """
        c = self.c
        truth = CANDIDATE_LEVEL(candidates=len(c.trace), delta_o=self.delta)
        for j, step in enumerate(c.trace):
            at, level = f"trace[{j}]", require_level(f"trace[{j}].log_inv_delta", step.log_inv_delta, truth)
            errors = require_within(f"{at}.errors", step.errors, 0, c.n)
            if kept and kept.groups is not None and c.guarantees[0].losses is not None:
                bound, means = Fraction(step.risk_bound), errors_as_losses(kept)
                self.bounds.require_mean(f"{at}.risk_bound", bound, pub=c.pub, losses=means, level=level)
            else:
                self.bounds.require_risk(
                    f"{at}.risk_bound", step.risk_bound, errors=errors, n=c.n, level=level
                )
        best = min(step.risk_bound for step in c.trace)
        require(c.trace[c.step].risk_bound == best, "step", f"another candidate has a lower bound, {best}")

    def split(self, share: float, fitted_rows: int, groups: Groups | None) -> tuple[Indices, Indices]:
        """The fitting rows and the counted, from the seed alone. Each unit after the first few drawn gives one row."""
        require(0 < share < 1, "fit_fraction", f"{share} is not between 0 and 1")
        sizes = np.ones(self.c.rows, dtype=np.int64) if groups is None else np.bincount(groups.codes)
        (top, bottom), draws = Decimal(repr(share)).as_integer_ratio(), self.draws()
        fitting, others = np.split(draws.split_order(len(sizes)), [len(sizes) * top // bottom])
        require_equal("fitted_rows", fitted_rows, int(sizes[fitting].sum()))
        if groups is None:
            return fitting, others
        return np.flatnonzero(np.isin(groups.codes, fitting)), one_of_each_group(groups.codes, draws)[others]

    def draws(self, restart: int = 0) -> Draws:
        return Draws(require_within("seed", self.c.seed, 0, MAX_SEED), restart)

    def require_same_data(self, data: Dataset) -> None:
        require_equal("rows", self.c.rows, data.cases)
        require_equal("classes", self.c.classes, data.classes)
        require(self.c.fingerprint == data.with_beside(data.fingerprint()), "fingerprint", OTHER_DATA)

    def one_row_a_group(self, data: Dataset, groups: Any) -> Dataset:
        found = self.same_groups(groups)
        return data if found is None else data.one_row_a_group(found, self.draws())

    def same_groups(self, groups: Any) -> Groups | None:
        """The caller's groups, if they are the certificate's. Their names may differ."""
        if (stored := self.c.groups) is None:
            require(
                groups is None,
                "groups",
                "the certificate takes every row to be independent, and has no groups",
            )
            return None
        require(not self.c.asked.get("counts"), "groups", "a table of counts cannot have groups")
        if groups is None:
            raise InputError(
                "this certificate is of rows in groups; give them with --group (groups= in Python)"
            )
        found = as_groups(groups, self.c.rows)
        require_equal("groups.count", stored.count, found.count)
        same = stored.fingerprint == found.recorded().fingerprint
        require(same, "groups.fingerprint", "the rows are not grouped as they were when certified")
        return found
