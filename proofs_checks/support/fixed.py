"""A certificate for the best of three fixed candidates, made from their predictions with no fitting."""

import numpy as np

from microchoice.core.fixed import best_candidate
from microchoice.data.dataset import as_dataset
from microchoice.data.predictions import Predictions
from microchoice.kinds.predictions.certificate import FixedCertificate
from microchoice.request import Request


def of_candidates(*, per_class, pub="binomial"):
    """The second is kept. Of the four classes, the third has a single counted row and the last has none."""
    data = as_dataset(np.zeros((61, 1)), [0] * 40 + [1] * 19 + [2, 3]).take(np.arange(60), None)
    said = [np.where(np.arange(60) % every, data.codes, 3) for every in (2, 7, 3)]
    rows = [data.counted(codes != data.codes, None) for codes in said]
    request = Request("candidates", pub=pub, delta=0.3, per_class=per_class, seed=0)
    run = best_candidate(rows, request.budget, request.pub)
    stored = {
        "candidates": ("candidate",) * 3,
        "predictions_fingerprint": Predictions(said[run.step]).fingerprint,
    }
    return request.issue(
        FixedCertificate, data, run, rows[run.step], **stored, fit_fraction=0.01, fitted_rows=1
    )
