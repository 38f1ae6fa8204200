"""The bound of `--model boosting` beside an 80% holdout's, and its time against scikit-learn's own."""

import statistics

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

import microchoice as mc
from microchoice.core.draws import Draws
from microchoice.core.rows import split
from tests.benchmarks.common import BINARY_SETS, data_folder, mean_ratio, print_table, time_ratio
from tests.benchmarks.fixed import SEEDS, holdout_bound, timed


def one_seed(X, y, seed):
    """Our bound, our time, and the library's to fit and predict the same rows, which are taken out beforehand."""
    fitted, counted = split(len(y), None, 0.5, Draws(seed))
    model = HistGradientBoostingClassifier(l2_regularization=1, early_stopping=False)
    _, plain = timed(lambda *rows: model.fit(*rows[:2]).predict(rows[2]), X[fitted], y[fitted], X[counted])
    certificate, ours = timed(lambda: mc.certify(X, y, model="boosting", seed=seed))
    return certificate.risk_bound, ours, plain


def main():
    folder, rows = data_folder(__doc__), []
    for name in ["banknote", *BINARY_SETS, "pendigits"]:  # The first pays for the imports, and is left out.
        frame = pd.read_csv(folder / f"{name}.csv.gz")
        X, y = frame.drop(columns="label").to_numpy(dtype=float), frame["label"].to_numpy()
        bounds, ours, plain = zip(*(one_seed(X, y, seed) for seed in SEEDS), strict=True)
        holdout = statistics.median(holdout_bound(X, y, seed) for seed in SEEDS)
        rows.append(
            [name, bound := statistics.median(bounds), holdout, bound / holdout, time_ratio(ours, plain)]
        )
    ratio = mean_ratio([row[1] for row in rows[1:]], [row[2] for row in rows[1:]])
    header = ["data", "boosting", "fit on 80%", "ratio", "CPU time / the library's, one thread"]
    print_table(header, [*rows[1:], ["geometric mean", "", "", ratio, ""]])


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
