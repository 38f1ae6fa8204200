"""CertifiedClassifier's bound beside an 80% holdout's, and its time against plain fitting and scoring."""

import statistics
import time
import warnings

import numpy as np
import pandas as pd
import scipy.stats
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import microchoice as mc
from microchoice.core.draws import Draws
from microchoice.core.rows import split
from tests.benchmarks.common import BINARY_SETS, data_folder, mean_ratio, print_table, time_ratio

SEEDS = range(3)
DELTA = 0.05


def models():
    return [
        make_pipeline(StandardScaler(), LogisticRegression()),
        HistGradientBoostingClassifier(l2_regularization=1, early_stopping=False),
    ]


def fewest_errors(X_fit, y_fit, X_held, y_held):
    return min(int((model.fit(X_fit, y_fit).predict(X_held) != y_held).sum()) for model in models())


def holdout_bound(X, y, seed):
    """Clopper and Pearson's bound on a fifth of the rows, at δ/2 for the choice. It uses none of our code."""
    fitted, held = np.split(np.random.default_rng(seed).permutation(len(y)), [len(y) * 4 // 5])
    errors = fewest_errors(X[fitted], y[fitted], X[held], y[held])
    return float(scipy.stats.beta.ppf(1 - DELTA / 2, errors + 1, len(held) - errors))


def timed(call, *arguments):
    start = time.process_time()
    return call(*arguments), time.process_time() - start


def one_seed(X, y, seed):
    """Our bound, our time, and the time to fit and score the same models on the same rows, taken out beforehand."""
    fitted, counted = split(len(y), None, 0.5, Draws(seed))
    _, plain = timed(fewest_errors, X[fitted], y[fitted], X[counted], y[counted])
    model, ours = timed(mc.CertifiedClassifier(models(), DELTA, random_state=seed).fit, X, y)
    return model.certificate_.risk_bound, ours, plain


def main():
    folder, rows = data_folder(__doc__), []
    warnings.simplefilter("ignore", mc.DataWarning)  # They are still worked out, and timed.
    one_seed(np.arange(200.0)[:, None], np.arange(200) % 2, 0)  # Imports are not timed.
    for name in [*BINARY_SETS, "pendigits"]:
        frame = pd.read_csv(folder / f"{name}.csv.gz")
        X, y = frame.drop(columns="label").to_numpy(dtype=float), frame["label"].to_numpy()
        bounds, ours, plain = zip(*(one_seed(X, y, seed) for seed in SEEDS), strict=True)
        bound = statistics.median(bounds)
        holdout = statistics.median(holdout_bound(X, y, seed) for seed in SEEDS)
        rows.append([name, bound, holdout, bound / holdout, time_ratio(ours, plain)])
    ratio = mean_ratio([row[1] for row in rows], [row[2] for row in rows])
    header = ["data", "CertifiedClassifier", "fit on 80%", "ratio", "CPU time / plain, one thread"]
    print_table(header, [*rows, ["geometric mean", "", "", ratio, ""]])


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
