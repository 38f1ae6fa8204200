"""Speed and memory on two noisy Gaussian classes with 50 columns, as ratios within this one process."""

import resource
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from sklearn.linear_model import Perceptron

import microchoice as mc
from microchoice.data.dataset import as_dataset
from microchoice.models.perceptron.path import PerceptronPath
from microchoice.numerics.draws import Draws
from tests.benchmarks.common import best_times, print_table

METHODS = ("paper", "exact", "untouched")
ROWS, COLUMNS = 10**6, 50


def gaussians(rows, seed=0):
    """The means are 2.5 standard deviations apart, so about a tenth of the rows cannot be got right."""
    rng = np.random.default_rng(seed)
    y, X = rng.integers(2, size=rows), rng.standard_normal((rows, COLUMNS))
    X += (y[:, None] - 0.5) * (2.5 / np.sqrt(COLUMNS))
    return X, y


def against_scikit_learn(X, y):
    for method in METHODS:
        cert = mc.certify_perceptron(X, y, method=method, seed=0)
        assert len(cert.trace) == 1001
        assert mc.verify(cert, X, y)
        theirs, ours, check, small = best_times(
            lambda: Perceptron().fit(X, y),
            lambda method=method: mc.certify_perceptron(X, y, method=method, seed=0),
            lambda cert=cert: mc.verify(cert, X, y),
            lambda method=method: mc.certify_perceptron(
                X[: ROWS // 10], y[: ROWS // 10], method=method, seed=0
            ),
            repeats=3,
        )
        yield [f"`{method}`: certify / `Perceptron().fit`", ours / theirs, "at most 1"]
        yield [f"`{method}`: n = 10⁶ / n = 10⁵", ours / small, "at most 12"]
        yield [f"`{method}`: verify / certify", check / ours, "at most 5"]


def counting(X, y):
    path = PerceptronPath(as_dataset(X, y), 1, Draws(0), max_steps=511, bias=True, scale=True)
    (_, block), signs = next(path.blocks()), 2.0 * y - 1

    def pass_by_pass():
        pairs = zip(block.weights.T.copy(), block.intercepts, strict=True)
        return [np.count_nonzero(signs * (X @ w + b) <= 0) for w, b in pairs]

    assert path.rows.count(block).tolist() == pass_by_pass()
    sweep, passes = best_times(lambda: path.rows.count(block), pass_by_pass, repeats=2)
    yield ["512 passes of `X @ w` / one sweep", passes / sweep, "at least 5"]


def memory(X, y):
    peaks = []
    for method in METHODS:
        tracemalloc.start()
        mc.certify_perceptron(X, y, method=method, seed=0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    yield ["Peak allocation / size of X, worst method", max(peaks) / X.nbytes, "below 0.25"]


def memory_map(X, y, copies=4):
    """Linux counts private memory against RLIMIT_DATA, and not a file mapped for reading."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.npy")
        stored = np.lib.format.open_memmap(file, "w+", X.dtype, (copies * ROWS, COLUMNS))
        stored.reshape(copies, ROWS, COLUMNS)[:] = X
        del stored
        mapped, labels = np.load(file, mmap_mode="r"), np.tile(y, copies)
        in_use = int(Path("/proc/self/status").read_text().partition("VmData:")[2].split()[0]) * 1024
        allowed, before = mapped.nbytes // 4, resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (in_use + allowed, before[1]))
        try:
            assert mc.certify_perceptron(mapped, labels, seed=0).rows == copies * ROWS
        finally:
            resource.setrlimit(resource.RLIMIT_DATA, before)
    yield ["Size of a mapped `.npy` that ran / extra memory allowed", mapped.nbytes / allowed, "above 1"]


def main():
    X, y = gaussians(ROWS)
    parts = (against_scikit_learn, counting, memory, memory_map)
    print_table(["ratio", "measured", "target"], [row for part in parts for row in part(X, y)])


if __name__ == "__main__":
    main()
