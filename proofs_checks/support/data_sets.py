"""Small data sets, and the options with which whole runs are checked on them."""

from fractions import Fraction

import numpy as np

AS_PRINTED = {"bias": False, "scale": False, "keep": "last"}


def clouds(rows, *, apart=2.0):
    """Two Gaussian classes, off centre and unevenly scaled, with a constant column."""
    random = np.random.default_rng(rows)
    y = random.integers(2, size=rows)
    X = (random.normal(size=(rows, 2)) + apart * (y[:, None] - 0.5)) * [1, 30] + [0.5, -4]
    return np.column_stack([X, np.full(rows, 0.1)]), y


def lattice(rows):
    """Small integers, so that duplicates, zero rows and exact ties abound. The labels are words."""
    X = np.random.default_rng(rows).integers(-2, 3, size=(rows, 2)).astype(float)
    return X, np.where(X @ [2, 1] > 0, "yes", "no")


CASES = {
    "defaults": (clouds(400), {}),
    "more test points": (clouds(300), {"n_test": 1100, "delta": 0.3}),
    "fewer test points": (clouds(500), {"n_test": 170, "keep": "last"}),
    "no bias": (clouds(300), {"bias": False}),
    "no scaling": (clouds(300), {"scale": False}),
    "other step weights": (clouds(250), {"step_weights": lambda j: Fraction(1, 2 ** (j + 1))}),
    "largest pilot": (clouds(6500), {"max_steps": 1}),
    "pilot of one": (clouds(30), {"keep": "last"}),
    "too few rows for a pilot": (clouds(20), {"keep": "last"}),
    "no updates": (clouds(100), {"max_steps": 0}),
    "separable": (clouds(300, apart=12), {}),
    "best stops at the close": (clouds(80), {"max_steps": 60}),
    "last goes past the close": (clouds(80), {"max_steps": 40, "keep": "last"}),
    "as printed, with ties": (lattice(300), AS_PRINTED),
    "ties and a bias": (lattice(300), {"scale": False, "n_test": 450}),
}
