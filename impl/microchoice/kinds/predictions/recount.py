"""Recounting a fixed classifier's errors."""

from dataclasses import replace

import numpy as np

from microchoice.core.guarantees import CountedRows
from microchoice.data.dataset import Dataset
from microchoice.data.predictions import Predictions
from microchoice.errors import InputError
from microchoice.kinds.predictions.certificate import FixedCertificate
from microchoice.kinds.predictions.counting import PredictedRows, predicted_rows
from microchoice.verification.findings import Unverified, require, require_equal
from microchoice.verification.reading import check_reading
from microchoice.verification.recount import Evidence, Recount


class FixedRecount(Recount[FixedCertificate]):
    """`rows` sets ``said``, or the ``scores``: those of the candidate kept. No other can be recounted."""

    said: Predictions
    other_predictions = "these are not the predictions that were counted"

    def check(self, data: Dataset) -> CountedRows:
        check_reading(self.c.columns)
        if self.c.threshold is None:
            counted = data.counted(
                np.not_equal(self.said.codes, data.codes), lambda: self.said.slices(data.classes)
            )
            self.check_candidates(self.bounded(counted))
        else:
            counted = self.at_threshold(data)
            self.said = Predictions(counted.predicted.codes)
        same = self.c.predictions_fingerprint == self.said.fingerprint
        require(same, "predictions_fingerprint", self.other_predictions)
        return counted


class PredictionsRecount(FixedRecount):
    unknowable = (
        "whether the model was made and chosen without these rows",
        "whether these are its predictions, each made from its own row alone",
    )

    def rows(self, evidence: Evidence) -> Dataset:
        c = self.c
        try:
            given = self._given(evidence.y, evidence.X, evidence)
        except (InputError, Unverified) as fault:
            if self._are_swapped(evidence):
                raise InputError(
                    "the labels and the predictions are swapped; name them, as in "
                    "verify(certificate, y=y, predicted=predicted)"
                ) from fault
            raise
        require_equal("the length of candidates", len(c.candidates), 1)
        require_equal("fitted_rows", c.fitted_rows, 0)
        groups, is_a_mean = self.same_groups(evidence.groups), c.guarantees[0].losses is not None
        counts_a_row = groups and any(each.losses is None for each in c.guarantees)
        require(
            not (counts_a_row and c.asked.get("anytime")),
            "groups",
            "a row that is drawn may change between looks",
        )
        drawn = given.whole.one_row_a_group(groups, self.draws()) if counts_a_row else None
        data = drawn if drawn and not is_a_mean else given.in_groups(groups)
        self.said, self.scores = given.said(data), data.features[:, 0]
        self.doubts = [*self.doubts, *given.doubts(data, [gate.name for gate in c.gates])]
        self._all = given.all_counted(groups, drawn) if groups and c.threshold is None else None
        return data

    def bounded(self, counted: CountedRows) -> CountedRows:
        return self._all or counted

    def _given(self, y: object, said: object, evidence: Evidence) -> PredictedRows:
        given = predicted_rows(
            y, said, abstain=self.c.asked.get("abstain"), are_scores=self.c.threshold is not None
        )
        whole = self.with_columns(given.whole, evidence)
        self.require_same_data(whole)
        return replace(given, whole=whole)

    def _are_swapped(self, evidence: Evidence) -> bool:
        try:
            self._given(evidence.X, evidence.y, evidence)
        except (InputError, Unverified):
            return False
        return True
