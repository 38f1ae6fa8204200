"""Tree bounds beside a holdout, and the time to certify a fitted tree against the time to fit it."""

import statistics

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice import compare
from tests.benchmarks.common import BINARY_SETS, data_folder, print_table, time_ratio, times

SEEDS = range(3)
ROWS = ("continuous", "binned", "holdout")


def main():
    folder, bounds, speeds = data_folder(__doc__), [], []
    for name in [*BINARY_SETS, "pendigits"]:
        frame = pd.read_csv(folder / f"{name}.csv.gz")
        X, y = frame.drop(columns="label").to_numpy(dtype=float), frame["label"].to_numpy()
        runs = [compare(X, y, model="tree", seed=seed) for seed in SEEDS]
        bounds.append([name, *(statistics.median(run[row].risk_bound for run in runs) for row in ROWS)])
        if name in ("adult", "skin"):
            speeds += [[name, str(leaves), certify_over_fit(X, y, leaves)] for leaves in (None, 100)]
    print_table(["data", *ROWS], bounds)
    print_table(["data", "max_leaf_nodes", "certify / fit"], speeds)


def certify_over_fit(X, y, leaves):
    tree = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0)
    fit, certify = times(lambda: tree.fit(X, y), lambda: mc.certify_fitted_tree(tree, X, y))
    return time_ratio(certify, fit)


if __name__ == "__main__":
    main()
