"""What the commands write: files whole or not at all, predictions, the gate, progress, and harmless text."""

import csv
import errno
import io
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import microchoice as mc
from microchoice.cli import output
from tests.samples import two_clouds, write_csv

X, y = two_clouds()
FRAME = pd.DataFrame(X, columns=["f0", "f1", "f2"]).assign(label=y)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path, X, y)


def stored(file="cert.json"):
    with open(file, "rb") as stream:
        return mc.Certificate.from_json(stream.read())


@pytest.mark.parametrize("model", ["perceptron", "tree"])
def test_predict_matches_columns_by_name_with_or_without_the_label(cli, model):
    cli("certify", "data.csv", "--model", model, "--out", "cert.json")
    expected = ["prediction", *map(str, stored().predict(X))]
    FRAME[["f2", "f0", "f1"]].assign(note="x").to_csv("new.csv", index=False)
    assert cli("predict", "cert.json", "data.csv").out.split() == expected
    assert cli("predict", "cert.json", "new.csv").out.split() == expected
    assert cli("predict", "cert.json", "new.csv", "--out", "out.csv").out == ""
    assert pd.read_csv("out.csv")["prediction"].tolist() == stored().predict(X).tolist()
    FRAME.drop(columns="f1").to_csv("new.csv", index=False)
    refused = cli("predict", "cert.json", "new.csv")
    assert (refused.status, refused.out, "'f1'" in refused.err) == (2, "", True)


def test_max_risk_is_a_gate_that_still_gives_the_certificate(cli):
    run = ["certify", "data.csv", "--seed", 0, "--out", "cert.json"]
    failed = cli(*run, "--max-risk", 0.01)
    bound = stored().risk_bound
    assert (failed.status, "above --max-risk" in failed.err, "With 95%" in failed.out) == (1, True, True)
    assert [cli(*run, "--max-risk", r).status for r in (bound, np.nextafter(bound, 0), 5, "nan")] == [
        0,
        1,
        2,
        2,
    ]


@pytest.mark.parametrize(
    ("interruption", "status"),
    [(OSError(errno.ENOSPC, "No space left on device"), 2), (KeyboardInterrupt(), 130)],
)
@pytest.mark.parametrize("flag", ["--out", "--plot"])
def test_a_full_disk_or_ctrl_c_leaves_the_old_file(cli, tmp_path, monkeypatch, interruption, status, flag):
    def fail(_):
        raise interruption

    (tmp_path / "old.svg").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    result = cli("certify", "data.csv", flag, "old.svg")
    assert (result.status, "Seed" in result.out) == (status, True)
    assert sorted(os.listdir()) == ["data.csv", "old.svg"]
    assert (tmp_path / "old.svg").read_text() == "old"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--out", "./data.csv"], "would be lost"),
        (["--out", "a.png", "--plot", "a.png"], "would be lost"),
        (["--out", "nowhere/cert.json"], "no folder"),
        (["--out", "."], "a folder"),
        (["--plot", "picture.doc"], ".png"),
    ],
)
def test_a_bad_destination_is_refused_before_the_run(cli, flags, cause):
    result = cli("certify", "data.csv", *flags)
    assert (result.status, result.out, cause in result.err) == (2, "", True)


@pytest.mark.parametrize("model", ["perceptron", "tree"])
def test_names_and_labels_stay_text(cli, model):
    names = ["\x1b[2J[red]a", r"$\frac{b$", "c\nWith 95% confidence"]
    hostile = pd.DataFrame(X, columns=names).assign(**{"\x1b]0;x\x07": np.where(y, "=1+1", '@a,"b"\x1b[31m')})
    hostile.to_csv("data.csv", index=False)
    runs = [
        cli("certify", "data.csv", "--model", model, "--out", "cert.json", "--plot", "plot.svg", "--seed", 0),
        cli("compare", "data.csv", "--model", model, "--max-steps", 5),
        cli("verify", "cert.json", "data.csv"),
        cli("certify", "data.csv", "--label", "none"),
        predicted := cli("predict", "cert.json", "data.csv"),
    ]
    assert [run.status for run in runs] == [0, 0, 0, 2, 0]
    assert all((run.out + run.err).replace("\n", "").isprintable() for run in runs)
    assert sum(line.startswith("With 95%") for line in runs[0].out.splitlines()) == 1
    assert {tuple(row) for row in csv.reader(io.StringIO(predicted.out))} == {
        ("prediction",),
        ("'=1+1",),
        ('\'@a,"b"\\x1b[31m',),
    }


def test_signs_as_labels_are_predicted_as_they_are(cli):
    for labels in (["+", "-"], [-1, 1]):
        FRAME.assign(label=np.take(labels, y)).to_csv("data.csv", index=False)
        cli("certify", "data.csv", "--out", "cert.json", "--seed", 0)
        assert set(cli("predict", "cert.json", "data.csv").out.split()[1:]) == set(map(str, labels))


@pytest.mark.parametrize("terminal", [True, False])
def test_a_progress_bar_shows_on_a_terminal_only(cli, monkeypatch, terminal):
    monkeypatch.setattr(output, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("FORCE_COLOR", "1")
    result = cli("certify", "data.csv", "--seed", 0)
    assert ("Counting errors" in result.err) == terminal == bool(result.err)
    assert "\x1b" not in result.out


def test_predict_refuses_an_edited_certificate(cli, tmp_path):
    cli("certify", "data.csv", "--out", "cert.json")
    file = tmp_path / "cert.json"
    file.write_text(file.read_text().replace('"delta": 0.05', '"delta": 0.01'))
    result = cli("predict", "cert.json", "data.csv")
    assert (result.status, result.out, "checksum" in result.err) == (2, "", True)


def test_predictions_are_utf_8_in_any_locale(cli):
    FRAME.assign(label=np.where(y, "猫", "süß\u00a0x")).to_csv("data.csv", index=False)
    cli("certify", "data.csv", "--out", "cert.json", "--seed", 0)
    command = [sys.executable, "-m", "microchoice", "predict", "cert.json", "data.csv"]
    run = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert set(run.stdout.decode().splitlines()) == {"prediction", "猫", "süß\u00a0x"}


def test_a_closed_pipe_is_not_taken_for_a_failed_check():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([sys.executable, "-m", "microchoice", "pubs"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


def test_what_a_pub_prints_stays_out_of_the_json(cli, tmp_path):
    (tmp_path / "loud.py").write_text("import sympy\nprint('hello')\nloose = sympy.sympify('sqrt(L / n)')\n")
    result = cli("certify", "data.csv", "--model", "tree", "--pub", "loud.py:loose", "--json")
    assert (mc.Certificate.from_json(result.out).pub, "hello" in result.err) == ("loose", True)
