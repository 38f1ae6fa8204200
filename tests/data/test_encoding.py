"""One-hot coding of sparse text columns."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from microchoice import Certificate, InputError, certify_perceptron, certify_tree, verify
from microchoice.data.encoding import describe, encode, require_own_levels
from tests.io.common import apply, arff, delimited, train

ATTRIBUTES = ["c {no,yes,maybe}", "x real", "d {1,0}", "never {u,v}", "y {a,b}"]
ROWS = [["no", 2, "1", "u", "a"], ["yes", 0, "0", "u", "b"], ["?", 0, "1", "u", "a"]]
DENSE = arff(ATTRIBUTES, delimited(ROWS) * 40)
SPARSE = arff(ATTRIBUTES, "{0 no,1 2}\n{0 yes,2 0,4 b}\n{0 ?}\n" * 40)


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr("microchoice.data.encoding._MOST_ONE_HOT_ENTRIES", 3 * 120 - 1)


def test_up_to_the_limit_sparse_is_coded_as_dense_is(monkeypatch):
    monkeypatch.setattr("microchoice.data.encoding._MOST_ONE_HOT_ENTRIES", 3 * 120)
    sparse, dense = (encode(table := train(content).table, describe(table)) for content in (SPARSE, DENSE))
    assert np.array_equal(sparse, dense)


@pytest.mark.usefixtures("large")
def test_past_the_limit_the_omitted_level_is_zeros_except_in_format_1():
    columns = describe(table := train(SPARSE).table)
    assert columns.uncoded == {"c": "no", "d": "1", "never": "u"}
    rows = [[0, 0, 0, 2, 0, 0, 0], [0, 1, 0, 0, 1, 0, 0], [0, 0, 1, 0, 0, 0, 0]]
    assert encode(table, columns)[:3].toarray().tolist() == rows
    old, dense = replace(columns, reading=None), train(DENSE).table
    assert np.array_equal(encode(apply(old, SPARSE).table, old), encode(dense, describe(dense)))


@pytest.mark.usefixtures("large")
@pytest.mark.parametrize("certify", [certify_perceptron, certify_tree])
@pytest.mark.filterwarnings("ignore:.*duplicates")
def test_the_stored_coding_holds_for_every_file(certify):
    loaded = train(SPARSE)
    certificate = Certificate.from_json(certify(loaded.table, loaded.labels, seed=0).to_json())
    columns = certificate.columns
    for content in (SPARSE, DENSE):
        again = apply(columns, content, classes="ab")
        assert verify(certificate, again.table, again.labels).mismatch is None
    reordered = ["c {yes,no}", "x real", "d {0,1}", "never {u}", "y {a,b}"]
    for small in (arff(reordered, "{0 no,1 2,2 1}\n{}\n"), arff(ATTRIBUTES, delimited(ROWS[:2]))):
        table = apply(columns, small).table
        assert (encode(table, columns) != encode(loaded.table, columns)[:2]).nnz == 0
        assert certificate.predict(table).tolist() == ["a", "b"]


@pytest.mark.usefixtures("large")
@pytest.mark.parametrize(
    ("content", "uncoded"), [(SPARSE, {"c": "yes", "d": "1", "never": "u"}), (DENSE, {"c": "no"})]
)
def test_a_choice_of_uncoded_levels_is_a_mismatch(content, uncoded):
    columns = describe(table := train(content).table)
    with pytest.raises(InputError, match="uncoded"):
        require_own_levels(table, replace(columns, reading=replace(columns.reading, uncoded=uncoded)))


def test_sparse_arff_is_never_held_cell_by_cell():
    rows, width = 20_000, 1000
    attributes = [*(f"w{i} {{no,yes}}" for i in range(width)), "y {a,b}"]
    content = arff(attributes, "".join(f"{{{i % width} yes}}\n" for i in range(rows)))
    train(SPARSE)  # Imports are not to be counted.
    tracemalloc.start()
    try:
        matrix = encode(table := train(content).table, describe(table))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert matrix.nnz == rows
    assert peak < rows * width
