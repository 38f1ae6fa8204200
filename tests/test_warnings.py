"""What may void a bound is raised in Python, once and at the caller's line, and only printed by the commands."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice.data.readers.read import read_training
from microchoice.errors import no_data_warnings

y = np.arange(100) % 2
X = pd.DataFrame({"id": np.arange(100), "a": y})
WORDS = pd.DataFrame({"k": np.where(y, "p", "q")})


def verified(X, y):
    with no_data_warnings():
        certificate = mc.certify_tree(X, y)
    assert mc.verify(certificate, X, y)


@pytest.mark.parametrize(("X", "text"), [(X, "looks like an ID"), (X[["a"]], "duplicates")])
@pytest.mark.parametrize(
    "call",
    [
        mc.certify_perceptron,
        mc.certify_tree,
        lambda X, y: mc.certify_fitted_tree(DecisionTreeClassifier().fit(X, y), X, y),
        mc.CertifiedPerceptron().fit,
        make_pipeline(mc.CertifiedTree()).fit,
        lambda X, y: mc.compare(X, y, max_steps=3),
        lambda X, y: mc.compare(X, y, model="tree"),
        verified,
    ],
)
def test_a_doubt_is_raised(call, X, text):
    with pytest.warns(mc.DataWarning, match=text) as caught:
        call(X, y)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error")
def test_a_weak_bound_is_not_raised():
    assert mc.certify_tree(np.random.default_rng(0).random((100, 1)), y, seed=0).warnings


def test_an_unseen_level_is_raised():
    with no_data_warnings():
        model = mc.CertifiedPerceptron().fit(WORDS, y)
    new = pd.DataFrame({"k": ["p", "r", "r", None]})
    for call in (model.predict, model.decision_function, lambda X: model.certificate_.predict(X.to_numpy())):
        with pytest.warns(mc.DataWarning, match=r"'k' .* in 3 rows: '\(missing\)', 'r'") as caught:
            call(new)
        assert [warning.filename for warning in caught] == [__file__]


def test_the_commands_print_each_once(tmp_path):
    WORDS.assign(y=y).to_csv(tmp_path / "d.csv", index=False)
    (tmp_path / "new.csv").write_text("k\np\nr\n")
    for words, text in [
        ("certify d.csv --out c.json", "duplicates"),
        ("predict c.json new.csv", "no known level"),
    ]:
        command = [sys.executable, "-m", "microchoice", *words.split()]
        errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
        assert (errors.count(text), errors.count("DataWarning")) == (1, 0)


@pytest.mark.filterwarnings("error")
def test_a_files_certificate_knows_its_cells_in_a_frame(tmp_path):
    frame, labels = pd.DataFrame({"k": ["NA", "e\u0301", " x", "?"] * 25}), [0, 1, 2, 0] * 25
    frame.assign(y=labels).to_csv(tmp_path / "d.csv", index=False)
    loaded = read_training(str(tmp_path / "d.csv"))
    with no_data_warnings():
        certificate = mc.certify_tree(loaded.table, loaded.labels, method="continuous", seed=0)
        assert mc.verify(certificate, frame, labels)
    assert certificate.predict(frame).tolist() == labels
