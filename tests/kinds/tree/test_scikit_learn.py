"""Where scikit-learn's trees are not quite ours."""

import numpy as np
import pytest
import scipy.sparse
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc


@pytest.mark.parametrize("container", [np.array, scipy.sparse.csr_array])
@pytest.mark.parametrize(
    "values", [(0, 1e-7), (-2e-30, -1e-30, 0, 1e-30, 1e30), (1e-3, 1.00005e-3, 1), (np.nan, -1e-9, 0, 1e-9)]
)
def test_close_values_are_told_apart(container, values):
    X = container(np.tile(values, 500)[:, None].astype(np.float32))
    y, before = np.tile(np.arange(len(values)) % 2, 500), X.copy()
    certificate = mc.certify_tree(X, y, method="continuous", seed=0)
    assert np.array_equal(certificate.predict(before), y)
    assert mc.verify(certificate, X, y)


@pytest.mark.skipif("categorical_features" not in DecisionTreeClassifier().get_params(), reason="from 1.10")
@pytest.mark.parametrize("rows", [150, 600])
def test_categorical_splits_are_refused(rows):
    X = np.tile([0.0, 1, 2], 200)[:, None]
    y = (X[:, 0] == 1) & (np.arange(600) < rows)
    with pytest.raises(mc.InputError, match="categorical splits"):
        mc.certify_fitted_tree(DecisionTreeClassifier(categorical_features=[0], max_depth=1).fit(X, y), X, y)
