"""Certifying 10⁷ predictions in 100 subgroups, against pyarrow's reading and grouping them, as whole processes."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from tests.benchmarks.common import print_table, time_ratio, times

PEER = """
import sys, pyarrow.{0}
table = pyarrow.{0}.{1}(sys.argv[1])
print(len(table.group_by(["truth", "said", "region"]).aggregate([([], "count_all")])))
"""


def predictions(rows):
    random = np.random.default_rng(0)
    truth, classes = random.integers(2, size=rows), pa.array(["well", "ill"])
    return pa.table(
        {
            "truth": classes.take(truth),
            "said": classes.take(truth ^ (random.random(rows) < 0.05)),
            "region": pa.array([f"region {i}" for i in range(100)]).take(random.integers(100, size=rows)),
        }
    )


def run(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def main():
    table, rows = predictions(10**7), []
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        pyarrow.csv.write_csv(
            table, csv := Path(folder, "rows.csv"), pyarrow.csv.WriteOptions(quoting_style="none")
        )
        pyarrow.parquet.write_table(table, parquet := Path(folder, "rows.parquet"))
        for file, module, reader in [(csv, "csv", "read_csv"), (parquet, "parquet", "read_table")]:
            ours = partial(
                run, "-m", "microchoice", "certify", file, "--predictions", "said", "--by", "region"
            )
            rows.append(
                [module, time_ratio(*times(ours, partial(run, "-c", PEER.format(module, reader), file)))]
            )
    print_table(["format", "our time / pyarrow's"], rows)


if __name__ == "__main__":
    main()
