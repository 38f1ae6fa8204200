"""Recounting a fixed classifier's errors."""

import numpy as np

from microchoice.core.guarantees import CountedRows
from microchoice.data.dataset import Dataset
from microchoice.errors import InputError
from microchoice.kinds.predictions.certificate import FixedCertificate
from microchoice.kinds.predictions.counting import Predictions, predicted_rows
from microchoice.verification.findings import Unverified, require, require_equal
from microchoice.verification.reading import check_reading
from microchoice.verification.recount import Evidence, Recount


class FixedRecount(Recount[FixedCertificate]):
    """`rows` sets ``said``: what the candidate kept predicts for the counted rows. No other can be recounted."""

    said: Predictions
    other_predictions = "these are not the predictions that were counted"

    def check(self, data: Dataset) -> CountedRows:
        check_reading(self.c.columns)
        require_equal("n", self.c.n, data.rows)
        same = self.c.predictions_fingerprint == self.said.fingerprint
        require(same, "predictions_fingerprint", self.other_predictions)
        self.check_candidates()
        wrong = np.not_equal(self.said.codes, data.codes)
        return CountedRows(data.labels(), wrong, lambda: self.said.slices(data.classes))


class PredictionsRecount(FixedRecount):
    unknowable = (
        "whether the model was made and chosen without these rows",
        "whether these are its predictions, each made from its own row alone",
    )

    def rows(self, evidence: Evidence) -> Dataset:
        try:
            given = predicted_rows(evidence.y, evidence.X)
            self.require_same_data(given.whole)
        except (InputError, Unverified) as fault:
            if self._are_swapped(evidence):
                raise InputError(
                    "the labels and the predictions are swapped; name them, as in "
                    "verify(certificate, y=y, predicted=predicted)"
                ) from fault
            raise
        require_equal("the length of candidates", len(self.c.candidates), 1)
        require_equal("fitted_rows", self.c.fitted_rows, 0)
        counted = self.one_row_a_group(given.whole, evidence.groups)
        self.said, self.doubts = Predictions(counted.features[:, 0], given.unknown), given.doubts(counted)
        return counted

    def _are_swapped(self, evidence: Evidence) -> bool:
        try:
            self.require_same_data(predicted_rows(evidence.X, evidence.y).whole)
        except (InputError, Unverified):
            return False
        return True
