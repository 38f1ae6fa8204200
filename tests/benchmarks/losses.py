"""The PUBs for a loss: their values and times, beside those of the package confseq if that is installed."""

import importlib.util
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


def running_stakes(x, *, anytime):
    """Waudby-Smith and Ramdas's own bet, whose stake follows the running variance, found by bisection in floats."""
    t = np.arange(1, len(x) + 1)
    variances = (0.25 + np.cumsum((x - (0.5 + np.cumsum(x)) / (t + 1)) ** 2)) / (t + 1)
    horizon = t * np.log1p(t) if anytime else len(x)
    stakes, low, high = np.sqrt(-2 * math.log(DELTA) / (horizon * np.r_[0.25, variances[:-1]])), 0.0, 1.0
    for _ in range(30):
        p = (low + high) / 2
        wealth = np.cumsum(np.log1p(np.minimum(stakes, 0.5 / (1 - p)) * (p - x))).max()
        low, high = (low, p) if wealth >= -math.log(DELTA) else (p, high)
    return high


def rivals():
    found = {
        "running stakes": partial(running_stakes, anytime=False),
        "running stakes, any time": partial(running_stakes, anytime=True),
    }
    if importlib.util.find_spec("confseq"):
        from confseq.betting import betting_ci, betting_cs

        found["confseq"] = lambda x: betting_ci(x, alpha=DELTA, theta=0)[1]
        found["confseq, any time"] = lambda x: betting_cs(x, alpha=DELTA, theta=0, running_intersection=True)[
            1
        ][-1]
    return found


def main():
    others, rows, ratios = rivals(), [], []
    for case, losses in CASES.items():
        orders = [
            np.random.default_rng(s).permutation(np.repeat(*zip(*losses.items(), strict=True)))
            for s in range(9)
        ]
        medians = (statistics.median(map(rival, orders)) for rival in others.values())
        rows.append([case, *(f"{bound:.5f}" for bound in (*(ours(name, losses) for name in OURS), *medians))])
        own, *theirs = map(
            min, times(partial(ours, "betting", losses), *(partial(r, orders[0]) for r in others.values()))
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
