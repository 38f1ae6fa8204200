"""The precision at a certified recall of 90%, beside MAPIE's on the same scores. It needs the package mapie."""

import statistics
import warnings

import numpy as np
import pandas as pd
from mapie.risk_control import BinaryClassificationController
from threadpoolctl import threadpool_limits

import microchoice as mc
from tests.benchmarks.common import data_folder, print_table
from tests.benchmarks.fixed import models

RECALL, SEEDS = 0.9, range(9)


def mapie_threshold(y, scores, **options):
    """With no valid threshold on its grid, every row is called positive."""
    controller = BinaryClassificationController(lambda s: np.c_[1 - s, s], "recall", RECALL, 0.95, **options)
    return controller.calibrate(scores[:, None], y).best_predict_param or 0.0


def one_seed(model, X, y, seed):
    """Fit on a third of the rows, set each threshold on another, and measure its precision and recall on the last."""
    fitted, counted, fresh = np.array_split(np.random.default_rng(seed).permutation(len(y)), 3)
    model.fit(X[fitted], y[fitted])
    scores, later = (model.predict_proba(X[rows])[:, 1] for rows in (counted, fresh))
    thresholds = [
        mc.certify_threshold(y[counted], scores, 1, RECALL).threshold,
        mapie_threshold(y[counted], scores),
        mapie_threshold(y[counted], scores, fwer_method="fixed_sequence"),
    ]
    return [(y[fresh][later >= t].mean(), (later >= t)[y[fresh] == 1].mean()) for t in thresholds]


def main():
    folder, rows = data_folder(__doc__), []
    warnings.simplefilter("ignore")
    for name in ("htru2", "spambase"):
        frame = pd.read_csv(folder / f"{name}.csv.gz")
        X, y = frame.drop(columns="label").to_numpy(dtype=float), (frame["label"] > 0).to_numpy(dtype=int)
        for kind, model in zip(("logistic regression", "boosting"), models(), strict=True):
            runs = zip(*(one_seed(model, X, y, seed) for seed in SEEDS), strict=True)
            medians = (map(statistics.median, zip(*run, strict=True)) for run in runs)
            rows.append([name, kind, *(f"{precision:.3f} ({recall:.3f})" for precision, recall in medians)])
    print_table(["precision (recall)", "scores", "ours", "MAPIE", "MAPIE, fixed sequence"], rows)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
