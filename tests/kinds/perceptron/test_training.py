"""certify_perceptron as a caller sees it."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import microchoice as mc
from tests.samples import two_clouds

X, y = two_clouds()


def test_the_kept_step_has_the_least_bound_and_predicts_as_counted():
    cert = mc.certify_perceptron(X, y, scale=False, seed=0)
    assert cert.risk_bound == min(step.risk_bound for step in cert.trace) < 0.4
    assert cert.n == cert.rows == 400
    assert (cert.predict(X) != y).sum() == cert.train_errors
    assert np.array_equal(cert.predict(X), X @ cert.weights + cert.intercept > 0)


def test_the_pilot_is_left_out_of_n():
    cert = mc.certify_perceptron(X, y, seed=0)
    assert (cert.rows, cert.n, cert.n_test, cert.trace[0].errors) == (400, 384, 384, 384)


def test_a_fresh_seed_is_recorded_and_replays():
    first, second = mc.certify_perceptron(X, y), mc.certify_perceptron(X, y)
    assert first.seed != second.seed
    assert mc.certify_perceptron(X, y, seed=first.seed) == first


@pytest.mark.parametrize(
    "convert", [np.asfortranarray, np.ndarray.tolist, scipy.sparse.coo_matrix, pd.DataFrame]
)
def test_the_container_does_not_show_in_the_certificate(convert):
    holed = np.where(np.abs(X) < 0.3, 0, np.where(X > 3.5, np.nan, X))
    assert mc.certify_perceptron(convert(holed), y, seed=1) == mc.certify_perceptron(holed, y, seed=1)


def test_scaling_makes_units_irrelevant():
    plain = mc.certify_perceptron(X, y, seed=2)
    assert mc.certify_perceptron(X * [2.0**40, 1, 2.0**-40], y, seed=2).trace == plain.trace


def test_without_bias_the_boundary_passes_through_the_origin():
    assert mc.certify_perceptron(X, y, bias=False, seed=0).intercept == 0


def test_missing_values_are_filled_from_the_pilot_or_with_zero():
    holed = np.where(X > 3, np.nan, X)
    cert = mc.certify_perceptron(holed, y, seed=0)
    assert np.array_equal(cert.predict(holed), cert.predict(np.where(X > 3, cert.fill, X)))
    unscaled = mc.certify_perceptron(holed, y, scale=False, seed=0)
    assert unscaled.trace == mc.certify_perceptron(np.nan_to_num(holed), y, scale=False, seed=0).trace


def test_a_positive_class_is_told_from_the_rest():
    labels = np.where(y == 1, "cat", np.where(X[:, 0] > 0, "dog", "eel"))
    cert = mc.certify_perceptron(X, labels, positive="cat", seed=0)
    assert set(cert.predict(X)) == {"cat", "not cat"}
    assert cert.trace == mc.certify_perceptron(X, y, seed=0).trace


def test_separable_data_stops_at_no_errors():
    cert = mc.certify_perceptron(*two_clouds(distance=20), keep="last", seed=0)
    assert cert.train_errors == 0
    assert cert.step == len(cert.trace) - 1 < 1000


def test_rows_of_zeros_are_always_mistakes_without_bias():
    cert = mc.certify_perceptron(np.zeros((50, 2)), y[:50], bias=False, keep="last", max_steps=200, seed=0)
    assert {step.errors for step in cert.trace} == {48}
    assert cert.risk_bound == 1
    assert "vacuous" in cert.warnings[-1]


def test_a_long_run_outlives_its_ledger():
    cert = mc.certify_perceptron(X[:60], y[60:120], keep="last", max_steps=100_000, seed=0)
    assert (cert.step, cert.risk_bound, cert.trace[-1].log_inv_delta) == (100_000, 1, None)


def test_step_weights_are_replaceable_and_recorded():
    cert = mc.certify_perceptron(X, y, max_steps=2, seed=0, step_weights=lambda j: Fraction(1, 3))
    assert cert.step_weights == ("1/3",) * 3
    assert cert.trace[0].log_inv_delta == pytest.approx(np.log(3 * 2 / 0.05))


def test_json_round_trip():
    cert = mc.certify_perceptron(X, np.where(y, "yes", "no"), seed=0)
    assert mc.Certificate.from_json(cert.to_json()) == cert


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        *(({"delta": delta}, "delta must lie") for delta in (0, 1, -0.1, np.nan, "0.05")),
        ({"X": np.empty((0, 3)), "y": []}, "no rows"),
        ({"X": np.empty((400, 0))}, "no feature columns"),
        ({"X": X[:, 0]}, "two dimensions"),
        ({"X": [[1, 2], [3]], "y": [0, 1]}, "different lengths"),
        ({"X": np.where(X[7, 1] == X, np.inf, X)}, "'x1' holds inf in data row 8"),
        ({"X": scipy.sparse.csr_array(np.where(X[7, 1] == X, -np.inf, X))}, "'x1' holds -inf in data row 8"),
        ({"X": np.where(X[7, 1] == X, np.inf, X).astype(np.float32)}, "holds inf"),
        ({"X": X * 1e300}, "beyond"),
        ({"X": X + 1j}, "complex"),
        ({"X": [[1], ["a"]], "y": [0, 1]}, "mixes numbers with text"),
        ({"y": y[1:]}, "400 rows but y has 399"),
        ({"y": np.ones(400)}, "only one class"),
        ({"y": np.arange(400) % 3}, "3 classes.*--positive"),
        ({"y": np.where(y, 1, np.nan)}, "label is missing"),
        ({"y": ["a", np.nan, "b", "a"] * 100}, "label is missing"),
        ({"y": ["a", 1] * 200}, "all numbers or all text"),
        ({"y": np.c_[y, y]}, "several outputs"),
        ({"positive": 7}, "not among the labels"),
        ({"method": "magic"}, "method must be one of 'paper'"),
        ({"keep": "first"}, "keep must be one of"),
        ({"max_steps": -1}, "max_steps"),
        ({"max_steps": 10**7}, "max_steps"),
        ({"n_test": 0}, "n_test"),
        ({"seed": 2**53}, "seed"),
        ({"bias": "false"}, "bias must be True or False"),
        ({"pub": "nope"}, "no PUB named 'nope'"),
        ({"pub": "hoeffding"}, "'hoeffding' is for IID sampling"),
        ({"step_weights": lambda j: 0.6}, "sum to more than 1"),
        ({"step_weights": lambda j: -1}, "t_0"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.certify_perceptron(**{"X": X, "y": y, **change})
