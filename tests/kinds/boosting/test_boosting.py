"""Boosted trees: what is stored is what the library fitted, what is counted, and what predicts."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.ensemble import HistGradientBoostingClassifier

import microchoice as mc
from microchoice import progress
from microchoice.certificate.checksum import with_checksum
from microchoice.kinds.boosting import forest
from microchoice.kinds.boosting.fitting import boosted
from tests.guarantees.common import certified, of, refusal, saved, screening, verifies


def rows_of(classes, size=900):
    random = np.random.default_rng(0)
    y = random.integers(classes, size=size)
    X = random.normal(size=(size, 4)) + np.c_[y, y % 2, 0 * y, 0 * y]
    X[(random.random(size) < 0.1) | ((y == 1) & (random.random(size) < 0.5)), 2] = np.nan
    return X, y


def certify(X, y, **options):
    return mc.certify(X, y, model="boosting", **{"rounds": 8, "seed": 0} | options)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_stored_trees_give_the_library_s_scores(classes, monkeypatch):
    for name, size in [("_TREES_AT_ONCE", 7), ("_ROWS_AT_ONCE", 400), ("_CELLS_IN_CACHE", 300)]:
        monkeypatch.setattr(forest, name, size)
    X, y = rows_of(classes)
    scores = forest.outcome_scores(*boosted(X, y, classes, rounds=12, seed=0), X) / forest.UNIT
    model = HistGradientBoostingClassifier(max_iter=12, l2_regularization=1, early_stopping=False).fit(X, y)
    np.testing.assert_allclose(
        scores[:, 1] if classes == 2 else scores, model.decision_function(X), atol=1e-5
    )


def test_a_value_at_a_threshold_goes_left():
    tree = forest.BoostedTree(1, (0, 0), (1.0, 2.0), (False, True), (1, 1), (10, 20, 30))
    X = np.array([[1.0], [np.nextafter(1, 2)], [2.0], [3.0], [np.nan]])
    assert forest.outcome_scores([tree], [0, 0], X)[:, 1].tolist() == [10, 20, 20, 30, 20]


def test_text_missing_cells_groups_and_slices_from_a_file(cli, tmp_path):
    rows = screening().drop(columns=["said", "old"])
    rows = rows.assign(
        score=rows.score.mask(rows.index % 9 == 0), note=np.where(rows.index == 5, "secret", "plain")
    )
    flags = ("--label", "truth", "--model", "boosting", "--rounds", 10, "--group", "unit", "--seed", 1)
    c = certified(cli, file := saved(rows, tmp_path), *flags, "--by", "region", "--precision")
    assert (c.n, len(of(c, "error")), "secret" in c.to_json()) == (125, 4, False)
    assert verifies(cli, c, file)
    assert (
        cli("predict", tmp_path / "cert.json", file).out.split()[1:]
        == c.predict(rows.replace("NA", None)).tolist()
    )
    assert cli("show", tmp_path / "cert.json", "--steps", "--html", tmp_path / "page.html").status == 0
    assert "no meaning for 'boosting'" in refusal(cli, file, *flags, "--max-steps", 5)


def test_predict_and_verify_do_without_the_library(tmp_path):
    X, y = rows_of(3)
    np.save(tmp_path / "rows.npy", np.c_[X, y])
    (tmp_path / "cert.json").write_text(certify(X, y).to_json())
    program = "import sys; sys.modules['sklearn'] = None; from microchoice.cli import main; main()"
    for command in ("predict", "verify"):
        subprocess.run(
            [sys.executable, "-c", program, command, "cert.json", "rows.npy"], cwd=tmp_path, check=True
        )


def test_the_counted_rows_do_not_reach_the_trees():
    X, y = rows_of(3)
    frame = pd.DataFrame(X).add_prefix("x").assign(word=np.array(["m", "n", "o"])[y])
    counted = mc.extending.split(len(y), None, 0.5, mc.extending.Request("boosting", seed=0).draws)[1]
    other = frame.copy()
    other.loc[counted, "word"], other.loc[counted, "x0"] = np.array(["a", "n"])[counted % 2], counted / 7
    c, changed = certify(frame, y), certify(other, np.where(np.isin(np.arange(900), counted), 2 - y, y))
    assert (c.trees, c.baseline, c.columns.levels) == (
        changed.trees,
        changed.baseline,
        changed.columns.levels,
    )
    assert c.train_errors == (c.predict(frame)[counted] != y[counted]).sum() != changed.train_errors


def test_sparse_and_float32_rows_give_what_dense_ones_do():
    X, y = rows_of(2)
    X = np.where(np.abs(X) > 1, X, 0).astype(np.float32)
    dense, sparse = certify(X.astype(float), y), certify(scipy.sparse.csr_array(X), y)
    assert (dense.trees, dense.risk_bound) == (sparse.trees, sparse.risk_bound)
    assert (sparse.predict(scipy.sparse.csr_array(X)) == dense.predict(X)).all()
    assert mc.verify(sparse, scipy.sparse.csr_array(X), y)


def test_it_predicts_with_its_threshold():
    X, y = rows_of(3, 3000)
    c = certify(X, y, positive=2, min_recall=0.95)
    assert (c.predict(X)[y == 2] == 2).mean() > 0.95
    assert mc.verify(c, X, y)
    assert not mc.verify(with_checksum(replace(c, threshold=c.threshold + 0.5)), X, y)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (np.arange(6.0)[:, None] % 4, [0, 1] * 3),
        (np.full((60, 1), np.nan), [0, 1] * 30),
        (np.random.default_rng(0).normal(size=(200, 2)), [0] * 198 + [1, 2]),
    ],
)
def test_rows_that_teach_nothing_still_get_a_true_bound(X, y):
    c = certify(X, y, assume="repeats-are-chance")
    assert mc.verify(mc.Certificate.from_json(c.to_json()), X, y)


def test_each_round_is_reported():
    seen = []
    with progress.watched_by(lambda *report: seen.append(report)):
        certify(*rows_of(2))
    assert seen[-1] == ("Boosting", 8, 8)


def test_too_many_trees_are_refused_at_once():
    with pytest.raises(mc.InputError, match="limit of 200,000 trees"):
        certify(np.random.default_rng(0).normal(size=(900, 1)), np.arange(900) % 30, rounds=10_000)


@pytest.mark.parametrize(
    "edit", [{"outcome": 9}, {"left_leaves": [0]}, {"columns": [99]}, {"values": [1]}, {"values": [2**70, 0]}]
)
def test_a_damaged_tree_is_malformed(edit):
    fields = json.loads(certify(*rows_of(2)).to_json())
    stump = {
        "columns": [0],
        "thresholds": [0.5],
        "missing_left": [True],
        "left_leaves": [1],
        "values": [1, 2],
    }
    fields["trees"][0] |= stump | edit
    with pytest.raises(mc.InputError, match=r"malformed: trees\[0\]"):
        mc.Certificate.from_json(json.dumps(fields))
