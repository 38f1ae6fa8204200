"""§6.1: the quick count, in float32 and float64, equals the exact definition of a mistake."""

import numpy as np
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from microchoice.kinds.perceptron.counting import SignedRows
from microchoice.kinds.perceptron.mistakes import Iterate, Iterates
from proofs_checks.support.marks import PROPERTY_TESTED, checks
from proofs_checks.support.naive_perceptron import is_mistake


@checks("perceptron_ties", PROPERTY_TESTED)
@given(
    seed=st.integers(0, 2**32),
    columns=st.integers(1, 4),
    offset=st.sampled_from([0, 0, 1e3, 1e9]),
    unit=st.sampled_from([1, 1, 1e-9, 1e9, 1e-45, 1e45, 1e-160]),
    sparse=st.booleans(),
)
def test_rows_at_every_distance_from_a_boundary(seed, columns, offset, unit, sparse):
    """Each boundary is laid through one row, then moved off it by a share of S from 0 to 1e-5."""
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(64, columns)) + offset) * unit * (rng.random(columns) < 0.9)
    positive, iterates = rng.random(64) < 0.5, [Iterate(np.zeros(columns), 0.0)]
    for share in (0, 1e-16, (columns + 2) * 2.0**-51, 1e-14, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5):
        w, row = rng.normal(size=columns) * 10.0 ** rng.integers(-3, 3), X[rng.integers(64)]
        iterates.append(Iterate(w, -(w @ row) + rng.choice([-2, 2]) * share * (abs(w) @ abs(row))))
    labelled = list(zip(X.tolist(), np.where(positive, 1, -1).tolist(), strict=True))
    expected = [
        sum(is_mistake(one.weights.tolist(), one.intercept, *row) for row in labelled) for one in iterates
    ]
    rows = SignedRows(scipy.sparse.csr_array(X) if sparse else X, positive, np.zeros(columns))
    assert rows.count(Iterates(iterates)).tolist() == expected
