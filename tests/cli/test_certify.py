"""microchoice certify."""

import gzip
import json
import re
import subprocess
import sys

import numpy as np
import pytest

import microchoice as mc
from microchoice.render.text import confidence, percent_up
from tests.samples import csv_text, two_clouds, write_csv

X, y = two_clouds()


def test_the_text_states_the_guarantee_and_its_context(cli):
    result = cli("certify", "--seed", 0)
    cert = json.loads(cli("certify", "--seed", 0, "--json").out)
    assert (result.status, result.err) == (0, "")
    assert "569 rows and 30 feature columns" in result.out
    sentence = (
        r"With 95% confidence the true error rate is at most ([\d.]+)%, if the rows are independent draws"
        r" from one distribution, with the classes and columns taken as fixed\."
    )
    assert 0 <= float(re.search(sentence, result.out)[1]) / 100 - cert["risk_bound"] < 0.001
    assert re.search(rf"Step kept +{cert['step']},", result.out)
    assert re.search(r"Majority class +37.3%", result.out)
    assert re.search(r"Seed +0", result.out)
    assert f"{cert['train_errors']} of 547 rows" in result.out


def test_csv_gzip_and_python_agree(cli, tmp_path):
    packed = tmp_path / "data.csv.gz"
    packed.write_bytes(gzip.compress(csv_text(X, y).encode()))
    flags = [
        "--seed",
        3,
        "--json",
        "--no-bias",
        "--no-scale",
        "--keep",
        "last",
        "--max-steps",
        9,
        "--n-test",
        50,
    ]
    expected = mc.certify_perceptron(
        X, y, seed=3, bias=False, scale=False, keep="last", max_steps=9, n_test=50
    )
    for path in (write_csv(tmp_path, X, y), packed):
        cert = mc.Certificate.from_json(cli("certify", path, *flags).out)
        assert (cert.trace, cert.weights) == (expected.trace, expected.weights)


def test_a_useless_bound_is_called_so(cli, tmp_path):
    assert "vacuous" in cli("certify", write_csv(tmp_path, X[:6], y[:6]), "--seed", 0).out
    rare = np.arange(400) % 20 == 0
    assert "no better than the majority" in cli("certify", write_csv(tmp_path, X, rare), "--seed", 0).out


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (None, [], "cannot read"),
        ("", [], "no rows"),
        ("a,label\n", [], "no rows"),
        ("a,label\n1,0\ninf,1\n", [], "infinite"),
        ("a,label\n1,0\n2,0\n", [], "only one class"),
        ("a,label\n1,0\n2,1\n3,2\n", [], "--positive"),
        ("a,label\n1,0\n2,1\n", ["--delta", "1.5"], "delta must lie"),
        ("a,label\n1,0\n2,1\n", ["--label", "b"], "no column 'b'"),
    ],
)
def test_bad_input_gets_one_message_and_no_number(cli, tmp_path, content, flags, cause):
    path = tmp_path / "data.csv"
    if content is not None:
        path.write_text(content)
    result = cli("certify", path, *flags)
    assert (result.status, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert cause in result.err


def test_help_loads_no_numerical_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "microchoice", "certify", "--help"],
        capture_output=True,
        text=True,
    )
    assert "--delta" in run.stdout
    assert not re.search("numpy|scipy|sympy|sklearn|flint", run.stderr)


def test_predictions_are_certified_without_the_libraries_that_are_slow_to_load(tmp_path):
    (file := tmp_path / "rows.csv").write_text("y,said\n" + "a,a\nb,b\nb,a\n" * 50)
    command = ["-m", "microchoice", "certify", file, "--predictions", "said"]
    run = subprocess.run([sys.executable, "-X", "importtime", *command], capture_output=True, text=True)
    assert "50 of 150" in run.stdout
    assert not re.search(r"scipy\.s|sympy|sklearn|pandas", run.stderr)


def test_the_version_is_shown(cli):
    assert re.fullmatch(r"microchoice \d+\.\d+\.\d+\n", cli("--version").out)


def test_rounding_in_text_never_strengthens_the_claim():
    assert [percent_up(rate) for rate in (0.12301, 0.5, 1.0, 1.2341e-7)] == [
        "12.4%",
        "50.0%",
        "100%",
        "0.0000124%",
    ]
    assert [confidence(delta) for delta in (0.05, 0.5, 1e-20)] == ["95%", "50%", "99.999999999999999999%"]
