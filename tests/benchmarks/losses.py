"""The PUBs for a loss: their values and times, beside those of the package confseq, which this needs."""

import importlib
import math
import statistics
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow.csv

import microchoice as mc
from microchoice.io.predictions import read_predictions
from microchoice.io.selection import Roles
from microchoice.io.sheet import Hints
from tests.benchmarks.common import print_table, times
from tests.benchmarks.subgroups import predictions

np.float_ = np.float64  # confseq 0.0.11 uses this name, which numpy 2 lacks.
betting = importlib.import_module("confseq.betting")

DELTA = 0.05
CASES = {
    "costs": {0: 4480, 0.05: 500, 1: 20},
    "two models": {0: 60, 0.5: 1910, 1: 30},
    "200 groups": {k / 20: count for k, count in enumerate([24, 54, 57, 38, 18, 6, 2, 1])},
    "0 of 200": {0: 200},
    "20 of 2,000": {0: 1980, 1: 20},
    "1,000 of 10,000": {0: 9000, 1: 1000},
}
OURS = ("hoeffding", "kl", "maurer-pontil", "betting", "anytime-betting")


def ours(name, losses):
    return mc.get_pub(name).bound(losses=losses, log_inv_delta=-math.log(DELTA))


def their_fixed(x):
    """One-sided, on their default grid of 1,000 means, so it is rounded up to 0.001."""
    return 1 - betting.betting_ci(1 - x, alpha=DELTA, theta=1)[0]


def their_anytime(x):
    return 1 - betting.betting_cs(1 - x, alpha=DELTA, theta=1, running_intersection=True)[0][-1]


def main():
    others, rows, ratios = {"confseq": their_fixed, "confseq, any time": their_anytime}, [], []
    for case, losses in CASES.items():
        orders = [
            np.random.default_rng(s).permutation(np.repeat(*zip(*losses.items(), strict=True)))
            for s in range(5)
        ]
        medians = (statistics.median(map(rival, orders)) for rival in others.values())
        rows.append([case, *(f"{bound:.5f}" for bound in (*(ours(name, losses) for name in OURS), *medians))])
        own, *theirs = map(
            min,
            times(
                partial(ours, "betting", losses), *(partial(r, orders[0]) for r in others.values()), repeats=1
            ),
        )
        ratios.append([case, *(own / each for each in theirs)])
    print_table(["bound", *OURS, *others], rows)
    print_table(["the time of betting over", *others], ratios)

    with tempfile.TemporaryDirectory() as folder:
        pyarrow.csv.write_csv(predictions(10**6).drop_columns("region"), file := Path(folder, "rows.csv"))
        read = partial(read_predictions, str(file), Roles(predictions="said"), Hints())
        rows = []
        for size, distinct in [(10**3, 3), (10**6, 3), (10**12, 3), (10**6, 30), (10**6, 300)]:
            losses = dict.fromkeys(np.linspace(0, 1, distinct).tolist(), size // distinct)
            reading, *own = map(min, times(read, *(partial(ours, name, losses) for name in OURS[3:])))
            rows.append([f"{size:.0e}", distinct, *(each / reading for each in own)])
    print_table(
        ["rows", "distinct losses", *(f"{name} / reading 10⁶ predictions" for name in OURS[3:])], rows
    )


if __name__ == "__main__":
    main()
