"""A fitted candidate's scores, for a threshold."""

from typing import Any

import numpy as np

from microchoice.data.labels import Label
from microchoice.data.matrix import Floats
from microchoice.data.predictions import as_scores
from microchoice.errors import InputError

MARGIN = 2.0**-20
"""A score's last digits may depend on the batch, so the threshold is lowered by this share of its size."""


def scores_of(estimator: Any, X: Any, positive: Label) -> Floats:
    """Higher where the ``positive`` one of two classes is likelier: the decision function, or else the probability."""
    classes = np.asarray(getattr(estimator, "classes_", ())).tolist()
    if len(classes) != 2 or positive not in classes:
        raise InputError(
            f"a threshold needs a model of two classes, {positive!r} among them, but it has {classes}"
        )
    if hasattr(estimator, "decision_function"):
        scores = np.asarray(estimator.decision_function(X)) * (1 if classes[1] == positive else -1)
    elif hasattr(estimator, "predict_proba"):
        scores = np.asarray(estimator.predict_proba(X))[:, classes.index(positive)]
    else:
        raise InputError("a threshold needs a model with decision_function or predict_proba")
    return as_scores(scores, len(scores))
