"""A certificate from labels and predictions alone."""

from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import beta

import microchoice as mc
from microchoice.certificate.checksum import with_checksum

y = np.repeat(["cat", "dog", "owl"], [300, 200, 100])
predicted = y.copy()
predicted[[0, 1, 2, 300, 500, 501]] = ["dog", "dog", "owl", "cat", "cat", "dog"]


def clopper_pearson(errors, rows, delta):
    return pytest.approx(beta.isf(delta, errors + 1, rows - errors), rel=1e-9)


def test_the_bound_is_the_exact_one_at_all_of_delta():
    cert = mc.certify_predictions(y, predicted, delta=0.1)
    assert (cert.risk_bound, cert.class_bounds) == (clopper_pearson(6, 600, 0.1), None)
    assert (cert.train_errors, cert.n, cert.classes, cert.seed) == (6, 600, ("cat", "dog", "owl"), None)
    assert "made and chosen without these rows" in " ".join(cert.assumptions)
    assert "counts, not bounds" in cert.summary()


def test_the_classes_share_half_of_delta():
    cert = mc.certify_predictions(y, predicted, delta=0.1, per_class=True)
    assert cert.risk_bound == clopper_pearson(6, 600, 0.05)
    assert cert.class_bounds == tuple(clopper_pearson(*c, 0.05 / 3) for c in [(3, 300), (1, 200), (2, 100)])
    assert "not bounds" not in cert.summary()


@pytest.mark.parametrize("container", [list, pd.Series, pd.Categorical, pl.Series, lambda v: v[:, None]])
def test_the_container_plays_no_part(container):
    assert mc.certify_predictions(container(y), container(predicted)) == mc.certify_predictions(y, predicted)


@pytest.mark.parametrize("kind", [float, bool, np.uint8])
def test_equal_numbers_are_one_class(kind):
    assert mc.certify_predictions([0, 1, 1, 0], np.array([0, 1, 0, 0], dtype=kind)).train_errors == 1


def test_one_class_can_be_assumed_and_a_prediction_of_no_class_is_an_error():
    cert = mc.certify_predictions(
        ["ok"] * 50, ["ok"] * 48 + ["OK", "unsure"], per_class=True, assume="one-class"
    )
    assert (cert.train_errors, cert.classes) == (2, ("ok",))
    assert cert.class_bounds == (pytest.approx(cert.risk_bound),)
    assert any("2 values" in warning and "counts as an error" in warning for warning in cert.warnings)


@pytest.mark.parametrize(
    ("labels", "said", "options", "cause"),
    [
        ([], [], {}, "no rows"),
        ([0, 1], [0], {}, "lengths must match"),
        ([0, 1], [0, None], {}, "prediction is missing"),
        ([0, np.nan], [0, 1], {}, "label is missing"),
        ([0, 1], ["0", "1"], {}, "both text or both numbers"),
        ([0, 1], [0.2, 0.9], {}, "scores"),
        ([0, 1], [[0.8, 0.2], [0.1, 0.9]], {}, "one prediction a row"),
        ([0, 1], [0, 1], {"pub": "gat-wor"}, "gat-wor"),
        ([0, 1], [0, 1], {"delta": 1}, "delta"),
        ([0, 1], [0, 1], {"per_class": "no"}, "per_class"),
    ],
)
def test_bad_input_names_its_cause(labels, said, options, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.certify_predictions(labels, said, **options)


def test_verify_recounts_and_says_what_it_cannot_know():
    cert = mc.Certificate.from_json(mc.certify_predictions(y, predicted, per_class=True).to_json())
    result = mc.verify(cert, predicted, y)
    assert result.passed
    assert any("made and chosen without these rows" in doubt for doubt in result.cannot_know)
    assert "fingerprint" in mc.verify(cert, y, y).mismatch


def test_an_assumption_that_was_struck_out_comes_back_from_the_data():
    groups = [f"{row // 2:0{1 + 3 * (row % 2)}}" for row in range(len(y))]
    cert = mc.certify_predictions(y, predicted, groups=groups, assume="groups-differ")
    assert mc.verify(cert, predicted, y, groups=groups)
    silent = with_checksum(replace(cert, assumed=()))
    assert "leading zeros" in mc.verify(silent, predicted, y, groups=groups).mismatch


@pytest.mark.parametrize("field", ["train_errors", "n", "delta", "risk_bound", "class_log_inv_delta"])
def test_verify_refuses_a_forged_number(field):
    cert = mc.certify_predictions(y, predicted, per_class=True)
    old = getattr(cert, field)
    forged = replace(cert, **{field: old - 1 if isinstance(old, int) else old * 0.999})
    assert not mc.verify(with_checksum(forged), predicted, y)
