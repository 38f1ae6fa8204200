"""From a large CSV file to a certificate, against pandas and scikit-learn's perceptron.

Whole processes take turns, so imports count. Run: python -m tests.benchmarks.reading [--rows N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.common import print_table

ROUNDS = 5
# In a process of its own, since a child's peak memory starts from its parent's.
WRITE = """
import sys, numpy as np, pandas as pd
random = np.random.default_rng(0)
y = random.integers(2, size=int(sys.argv[2]))
X = random.normal(size=(len(y), 20)) + 0.3 * y[:, None]
table = pd.DataFrame(X.round(4), columns=[f"x{i}" for i in range(20)]).assign(label=y)
table.to_csv(sys.argv[1], index=False)
"""
RIVAL = """
import sys, pandas as pd
from sklearn.linear_model import Perceptron
table = pd.read_csv(sys.argv[1])
Perceptron().fit(table.iloc[:, :-1], table.iloc[:, -1])
"""


def cost(*arguments):
    """The seconds, the CPU seconds and the peak megabytes of one Python process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10**6)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data.csv")
        cost("-c", WRITE, data, rows)
        print(f"{rows:,} rows, 20 features, {data.stat().st_size / 1e6:.0f} MB; medians of {ROUNDS}\n")
        certify = ["-m", "microchoice", "certify", data, "--seed", 0, "--out"]
        rounds = [(cost(*certify, Path(folder, f"{i}.json")), cost("-c", RIVAL, data)) for i in range(ROUNDS)]
    ours, theirs = (np.median(runs, axis=0).tolist() for runs in zip(*rounds, strict=True))
    ratios = np.median([np.divide(*turns) for turns in rounds], axis=0).tolist()
    print_table(
        ["Process", "Seconds", "CPU seconds", "Peak MB"],
        [["microchoice certify", *ours], ["pandas and scikit-learn", *theirs], ["Ratio", *ratios]],
    )


if __name__ == "__main__":
    main()
