"""Speed and memory on two noisy Gaussian classes with 50 columns, as ratios within this one process."""

import argparse
import resource
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import Perceptron

import microchoice as mc
from microchoice.core.draws import Draws
from microchoice.data.dataset import as_dataset
from microchoice.kinds.perceptron.path import PerceptronPath
from microchoice.registry import get_kind
from tests.benchmarks.common import print_table, time_ratio, times

METHODS = [method.name for method in get_kind("perceptron").methods]
COLUMNS = 50
SHIFT = 0.22


def gaussians(rows):
    """Each column is shifted by ±SHIFT, so the best error is 6.0%."""
    rng = np.random.default_rng(0)
    y, X = rng.integers(2, size=rows), rng.standard_normal((rows, COLUMNS))
    X += SHIFT * (2 * y[:, None] - 1)
    return X, y


def seconds(call):
    """By the clock, and on all the cores together."""
    wall, cpu = time.perf_counter(), time.process_time()
    call()
    return time.perf_counter() - wall, time.process_time() - cpu


def against_scikit_learn(X, y):
    """Each method's time over scikit-learn's. They take turns."""
    model = Perceptron()
    calls = [
        partial(model.fit, X, y),
        *(partial(mc.certify_perceptron, X, y, method=m, seed=0) for m in METHODS),
    ]
    by_clock = np.array([[seconds(call) for call in calls] for _ in range(5)]).T
    for name, (theirs, *ours) in zip(["Seconds", "CPU seconds"], by_clock, strict=True):
        peer = f"{np.median(theirs):.2f} for {model.n_iter_} epochs"
        yield [name, peer, *(time_ratio(one, theirs) for one in ours)]


def against_itself(X, y, method):
    """The time to certify over that for a tenth of the rows, and the time to verify over that to certify."""
    certify, tenth = partial(mc.certify_perceptron, method=method, seed=0), len(X) // 10
    cert = certify(X, y)
    assert len(cert.trace) == 1001
    assert mc.verify(cert, X, y)
    whole, small, check = times(
        lambda: certify(X, y), lambda: certify(X[:tenth], y[:tenth]), lambda: mc.verify(cert, X, y)
    )
    return time_ratio(whole, small), time_ratio(check, whole)


def counting(X, y):
    path = PerceptronPath(as_dataset(X, y), 1, Draws(0), max_steps=511, bias=True, scale=True)
    (_, block), signs = next(path.blocks()), 2.0 * y - 1

    def pass_by_pass():
        pairs = zip(block.weights.T.copy(), block.intercepts, strict=True)
        return [np.count_nonzero(signs * (X @ w + b) <= 0) for w, b in pairs]

    assert path.rows.count(block).tolist() == pass_by_pass()
    sweep, passes = times(lambda: path.rows.count(block), pass_by_pass, repeats=3)
    return ["512 passes of `X @ w` / one sweep that counts the same errors", time_ratio(passes, sweep)]


def memory(X, y):
    peaks = []
    for method in METHODS:
        tracemalloc.start()
        mc.certify_perceptron(X, y, method=method, seed=0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    return ["Peak allocation / size of X, for the worst method", max(peaks) / X.nbytes]


def memory_map(X, y, copies=4):
    """Linux counts private memory against RLIMIT_DATA, and not a file mapped for reading."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.npy")
        stored = np.lib.format.open_memmap(file, "w+", X.dtype, (copies * len(X), COLUMNS))
        for i, part in enumerate(np.split(stored, copies)):
            part[:] = np.roll(X, i, axis=1)  # Exact copies would be refused.
        del stored, part
        mapped, labels = np.load(file, mmap_mode="r"), np.tile(y, copies)
        in_use = int(Path("/proc/self/status").read_text().partition("VmData:")[2].split()[0]) * 1024
        allowed, before = max(mapped.nbytes // 4, 400_000_000), resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (in_use + allowed, before[1]))
        try:
            assert mc.certify_perceptron(mapped, labels, seed=0).rows == copies * len(X)
        finally:
            resource.setrlimit(resource.RLIMIT_DATA, before)
    return [
        "Size of a memory-mapped `.npy` that ran / the extra memory that it was allowed",
        mapped.nbytes / allowed,
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10**6)
    parser.add_argument(
        "--peer-only", action="store_true", help="stop after the comparison with scikit-learn"
    )
    arguments, methods = parser.parse_args(), [f"`{method}`" for method in METHODS]
    X, y = gaussians(arguments.rows)
    print_table(["Ratio of", "scikit-learn", *methods], against_scikit_learn(X, y))
    if arguments.peer_only:
        return
    growth, checking = zip(*(against_itself(X, y, method) for method in METHODS), strict=True)
    print_table(
        ["Ratio", *methods],
        [["Time for all rows / time for a tenth", *growth], ["`verify` / `certify_perceptron`", *checking]],
    )
    print_table(["Ratio", "Measured"], [part(X, y) for part in (counting, memory, memory_map)])


if __name__ == "__main__":
    main()
