"""Drawing the split again, and recounting the errors of the fitted model that the caller gives."""

import numpy as np

from microchoice.data.dataset import Dataset
from microchoice.data.labels import encode_labels
from microchoice.data.predictions import as_predictions, as_scores
from microchoice.errors import InputError
from microchoice.kinds.candidates.contents import contents_of
from microchoice.kinds.candidates.row_doubts import RowDoubts
from microchoice.kinds.candidates.rows import as_rows, copy_of
from microchoice.kinds.candidates.scores import MARGIN, scores_of
from microchoice.kinds.predictions.recount import FixedRecount
from microchoice.verification.findings import require, require_all_equal, require_equal
from microchoice.verification.recount import OTHER_DATA, Evidence


class CandidatesRecount(FixedRecount):
    unknowable = (
        "whether the columns, the estimators or their settings were chosen by looking at these rows",
        "whether the model was fitted only on the fitting rows, and labels each row from that row alone",
        "whether the model is the one described",
        "whether there were no other candidates than those listed",
        "the counts of the candidates that were not kept",
    )
    margin = MARGIN
    other_predictions = f"{FixedRecount.other_predictions}; this is another model, or it was fitted again"

    def rows(self, evidence: Evidence) -> Dataset:
        c, (classes, codes) = self.c, encode_labels(evidence.y)
        X = as_rows(evidence.X, len(codes))
        require_equal("rows", c.rows, len(codes))
        require_equal("classes", c.classes, classes)
        contents = contents_of(X)
        whole = self.with_columns(Dataset(np.empty((c.rows, 0)), c.columns, codes, classes), evidence)
        require(c.fingerprint == whole.with_beside(contents.fingerprint(codes)), "fingerprint", OTHER_DATA)
        if c.columns.named and contents.columns.named:
            require_all_equal("columns.names", c.columns.names, contents.columns.names)
        groups = self.same_groups(evidence.groups)
        fitting, counted = self.split(c.fit_fraction or 0.0, c.fitted_rows, groups)
        try:
            if c.positive is None:
                self.said = as_predictions(evidence.model.predict(copy_of(X, counted)), classes, len(counted))
            else:
                self.scores = as_scores(
                    scores_of(evidence.model, copy_of(X, counted), c.positive), len(counted)
                )
        except Exception as error:
            raise InputError(
                f"the model failed to predict the counted rows: {type(error).__name__}: {error}"
            ) from error
        doubts = RowDoubts(X, evidence.y, contents, whole, groups, self.draws())
        assumed = {each.what for each in c.assumed or ()}  # Such a column may have reached another candidate.
        unused = doubts.unused([evidence.model], fitting)
        unused = [name for name in unused if doubts.suspects[name].what not in assumed]
        self.doubts = [*self.doubts, *doubts.certain, *doubts.of_features(unused)]
        return whole.take(counted, groups)
