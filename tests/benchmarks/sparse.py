"""What sparse files cost to certify: ratios of time and peak memory, between whole processes run in turn.

python -m tests.benchmarks.sparse [--baseline CHECKOUT]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.common import print_table

CHECKOUT = Path(__file__).parents[2]


def sparse_arff(file, kind, size=10_000):
    """A square table, with eleven ones in a row. The first two columns tell the class."""
    draw = random.Random(0)
    lines = [
        "@relation words",
        *(f"@attribute w{i} {kind}" for i in range(size)),
        "@attribute y {n,p}",
        "@data",
    ]
    for row in range(size):
        cells = [f"{i} 1" for i in (row % 2, *sorted(draw.sample(range(2, size), 10)))]
        lines.append("{" + ",".join(cells + [f"{size} p"] * (row % 2)) + "}")
    file.write_text("\n".join(lines) + "\n")
    return file


def wide_libsvm(file):
    """Sixty rows that use three of five million columns."""
    file.write_text("".join(f"{row % 2} {row % 2 + 1}:1 4999999:1\n" for row in range(60)))
    return file


def cost(checkout, file, model):
    """The seconds, CPU seconds and peak memory of one process."""
    command = [sys.executable, "-m", "microchoice", "certify", file, "--model", model, "--seed", "0"]
    path = os.pathsep.join(str(checkout / folder) for folder in ("impl", "theory"))
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"PYTHONPATH": path})
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{file.name} ended with status {process.returncode} in {checkout}:\n{log.read()}")
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def ratios(above, below):
    return [a / b for a, b in zip(cost(*above), cost(*below), strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, help="another checkout, to run the libsvm file in too")
    baseline = parser.parse_args().baseline
    if baseline and not (baseline / "impl" / "microchoice").is_dir():
        parser.error(f"{baseline} is not a checkout")
    with tempfile.TemporaryDirectory() as folder:
        nominal = sparse_arff(Path(folder, "nominal.arff"), "{0,1}")
        numeric = sparse_arff(Path(folder, "numeric.arff"), "numeric")
        rows = []
        for model in ("tree", "perceptron"):
            found = ratios((CHECKOUT, nominal, model), (CHECKOUT, numeric, model))
            rows.append(["ARFF, {0,1} over numeric", model, *found])
        if baseline:
            run = wide_libsvm(Path(folder, "wide.svm")), "perceptron"
            found = ratios((CHECKOUT, *run), (baseline.resolve(), *run))
            rows.append(["libsvm, here over the baseline", "perceptron", *found])
    print_table(["File", "Model", "Time", "CPU time", "Peak memory"], rows)


if __name__ == "__main__":
    main()
