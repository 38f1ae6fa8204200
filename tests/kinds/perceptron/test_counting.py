"""How the work is cut up does not show in a certificate, and X is not copied."""

import tracemalloc

import numpy as np
import pytest
import scipy.sparse
from threadpoolctl import threadpool_limits

import microchoice as mc
from microchoice.core.draws import Draws
from microchoice.data import dataset, matrix
from microchoice.kinds.perceptron import counting, path, screening
from microchoice.kinds.perceptron.mistakes import Iterate, Iterates
from tests.samples import two_clouds


@pytest.mark.parametrize("method", ["paper", "exact", "untouched"])
def test_block_sizes_and_threads_do_not_show_in_a_certificate(method, monkeypatch):
    X, y = two_clouds(rows=5000, columns=7)

    def certify():
        return mc.certify_perceptron(X, y, method=method, max_steps=150, seed=0).to_json()

    with threadpool_limits(1):
        expected = certify()
    for module, name, value in [
        (counting, "_LARGE", 0),
        (dataset, "_LARGE", 0),
        (counting, "_SWEEP_ROWS", 333),
        (screening, "_ROWS_IN_CACHE", 255),
        (path, "_BLOCK_ITERATES", 37),
        (path, "_FIRST_PROBES", 1),
        (matrix, "_CHUNK_CELLS", 1000),
        (screening, "_MOST_COLUMNS", 0),
    ]:
        monkeypatch.setattr(module, name, value)
        with threadpool_limits(3):
            assert certify() == expected, name


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("rows", "columns", "count"), [(1, 1, 1), (193, 3, 65), (999, 90, 130), (screening._MOST_ROWS, 4, 9)]
)
def test_the_screen_counts_as_whole_numbers_do(rows, columns, count, order, monkeypatch):
    """Margins of 0 and ±1 among terms near 2²⁷, which float32 cannot tell apart. The zero iterate errs on all."""
    monkeypatch.setattr(screening, "_MOST_UNDECIDED", 1)
    random = np.random.default_rng(0)
    X, signs = random.integers(-9, 10, (rows, columns)), random.choice([-1, 1], rows)
    weights, intercepts = random.integers(-2, 3, (count, columns)), random.integers(-1, 2, count)
    X[-1 - rows // 2 :, 0] += 2**27
    intercepts -= 2**27 * weights[:, 0]
    weights[0], intercepts[0] = 0, 0
    iterates = Iterates([Iterate(w * 1.0, float(b)) for w, b in zip(weights, intercepts, strict=True)])
    found = screening.screened_count(np.array(X, np.float64, order=order), signs * 1.0, iterates)
    assert found.tolist() == (signs[:, None] * (X @ weights.T + intercepts) <= 0).sum(axis=0).tolist()


def test_a_memory_map_is_read_in_place(tmp_path):
    X, y = two_clouds(rows=100_000, columns=60)
    np.save(tmp_path / "X.npy", X)
    mapped, expected = (
        np.load(tmp_path / "X.npy", mmap_mode="r"),
        mc.certify_perceptron(X, y, max_steps=20, seed=0),
    )
    tracemalloc.start()
    with threadpool_limits(1):
        assert mc.certify_perceptron(mapped, y, max_steps=20, seed=0) == expected
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4


@pytest.mark.parametrize("method", ["paper", "exact", "untouched"])
@pytest.mark.parametrize("bias", [True, False])
def test_empty_columns_are_not_walked_and_do_not_show(method, bias):
    X, y = two_clouds(rows=400, columns=6)
    wide = np.zeros((400, 1500))
    wide[:, [3, 4, 90, 700, 701, 1400]] = np.where(abs(X) < 0.4, 0, X)
    wide[::7, 90], wide[5, 1000] = np.nan, np.nan
    sparse = scipy.sparse.csr_array(wide)
    options = {"max_steps": 60, "bias": bias, "seed": 0}
    expected = mc.certify_perceptron(wide, y, method=method, **options)
    assert mc.certify_perceptron(sparse, y, method=method, **options).to_json() == expected.to_json()
    run = path.PerceptronPath(dataset.as_dataset(sparse, y), 1, Draws(0), max_steps=60, bias=bias, scale=True)
    assert len(next(run.blocks())[1].weights) == 7
