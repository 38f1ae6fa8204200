"""--predictions, --per-class, --max-class-risk and --group, and verify of what they issue."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from sklearn.dummy import DummyClassifier

import microchoice as mc
from tests.samples import two_clouds

ROWS = np.arange(240)
Y = np.array(["a", "b", "c"])[ROWS % 3]
SAID = np.where(ROWS % 12 == 2, "a", Y)  # A quarter of class c is missed.
IDS = pd.Series([f"P{i}" for i in ROWS // 4], name="patient_id")
SCORED = pd.DataFrame({"patient_id": IDS, "note": "free, text", "y": Y, "said": SAID})
X, LABELS = two_clouds(240, 2)
TABLE = pd.DataFrame(X, columns=["u", "v"]).assign(y=LABELS, patient_id=IDS)
DIFFER = ["--assume", "groups-differ"]
METHODS = [
    *(["--method", name] for name in ("paper", "exact", "untouched")),
    *(["--model", "tree", "--method", name] for name in ("binned", "continuous")),
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SCORED.to_csv("scored.csv", index=False)
    SCORED.drop(columns="patient_id").to_csv("plain.csv", index=False)
    TABLE.to_csv("table.csv", index=False)


def stored():
    return mc.Certificate.from_json(Path("c.json").read_bytes())


def store(certificate):
    Path("c.json").write_text(certificate.to_json())


def test_verify_refuses_a_repeating_id_that_the_certificate_does_not_mention(cli):
    store(mc.certify_predictions(Y, SAID))
    result = cli("verify", "c.json", "scored.csv", "--predictions", "said", "--label", "y")
    assert (result.status, result.out.count("'patient_id' is named like an ID")) == (1, 1)


def test_predictions_get_the_exact_bound_and_verify_without_flags(cli):
    result = cli("certify", "plain.csv", "--label", "y", "--predictions", "said", "--out", "c.json")
    cert = stored()
    assert (result.status, cert.train_errors, cert.n, cert.classes) == (0, 20, 240, ("a", "b", "c"))
    assert cert.risk_bound == pytest.approx(beta.ppf(0.95, 21, 220), rel=1e-6)
    assert mc.verify(cert, SAID, Y)
    SCORED[["said", "y"]].to_parquet("again.parquet")
    assert [cli("verify", "c.json", file).status for file in ("plain.csv", "again.parquet")] == [0, 0]
    for changed in (SCORED[["y"]].assign(said=Y), SCORED.drop(columns="said")):
        changed.to_csv("changed.csv", index=False)
        result = cli("verify", "c.json", "changed.csv")
        assert (result.status, "NOT VERIFIED" in result.out) == (1, True)
    result = cli("predict", "c.json", "scored.csv")
    assert (result.status, "holds no model" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("text", "flags", "errors"),
    [
        ("cat,dog\ndog,cat\ncat,cat\n", ["--predictions", 1, "--no-header"], 2),
        ("0,1\n0,0\n1,0\n", ["--predictions", 1, "--header"], 1),
        ("y,p\n1.1,1.10\n1.10,1.10\n", ["--predictions", "p", "--text", "y"], 1),
        ("y,p\n1,1.0\nother,2\n", ["--predictions", "p"], 1),
        ("y;p\n1,500;1,500\n2;1,500\n", ["--predictions", "p", "--decimal", ","], 1),
        ("y,p\nда,да\nнет,да\n", ["--predictions", "p", "--encoding", "cp1251"], 1),
        ("g,y,p\nNA,0,0\nNa,1,1\n", ["--predictions", "p", "--group", "g", "--text", "g", *DIFFER], 0),
        ("007,0,0\n7,1,1\n7,1,1\n", ["--predictions", 3, "--group", 1, "--no-header", *DIFFER], 0),
    ],
)
def test_the_certificate_says_how_the_file_was_read(cli, text, flags, errors):
    Path("odd.csv").write_text(text, encoding="cp1251")
    assert cli("certify", "odd.csv", *flags, "--out", "c.json").status == 0
    assert stored().train_errors == errors
    assert cli("verify", "c.json", "odd.csv").status == 0


def test_predictions_certified_in_python_verify_from_a_file(cli):
    store(mc.certify_predictions(Y, SAID, groups=IDS.tolist()))
    SCORED.assign(later=0).to_csv("more.csv", index=False)
    flags = ["--predictions", "said", "--group", "patient_id", "--label", "y"]
    assert "name it with --predictions" in cli("verify", "c.json", "scored.csv").err
    assert "name it with --group" in cli("verify", "c.json", "scored.csv", *flags[:2]).err
    assert "--label" in cli("verify", "c.json", "scored.csv", *flags[:4]).err
    assert cli("verify", "c.json", "more.csv", *flags).status == 0
    assert cli("verify", "c.json", "scored.csv", *flags[:3], "note", *flags[4:]).status == 1


@pytest.mark.parametrize(
    "flag",
    ["--model=perceptron", "--method=paper", "--max-steps=1000", "--positive=a", "--no-scale", "--n-test=9"],
)
def test_a_flag_of_training_is_refused_with_predictions(cli, flag):
    result = cli("certify", "absent.csv", "--predictions", "said", flag)
    assert (result.status, flag.partition("=")[0] in result.err, "no use" in result.err) == (2, True, True)


def test_the_gate_names_each_class_above_it_and_still_writes(cli):
    def gate(limit):
        return cli(
            "certify",
            "plain.csv",
            "--label",
            "y",
            "--predictions",
            "said",
            "--out",
            "c.json",
            "--max-class-risk",
            limit,
        )

    result = gate(0.1)
    bounds = stored().class_bounds
    assert bounds[2] == pytest.approx(beta.ppf(1 - 0.05 / 6, 21, 60), rel=1e-6)
    assert (result.status, [f"class '{c}'" in result.err for c in "abc"]) == (1, [False, False, True])
    assert gate(0.01).err.count("is above --max-class-risk") == 3
    assert [gate(limit).status for limit in (bounds[2], 5, "nan")] == [0, 2, 2]


@pytest.mark.parametrize("method", METHODS, ids=lambda flags: flags[-1])
def test_each_method_bounds_the_classes_or_refuses_before_reading(cli, method):
    if method[-1] in ("untouched", "binned"):
        result = cli("certify", "table.csv", "--group", 4, *method, "--per-class", "--max-steps", 5, "--json")
        assert len(json.loads(result.out)["class_bounds"]) == 2
    else:
        result = cli("certify", "absent.csv", *method, "--seed", 0, "--max-class-risk", 0.5)
        assert (result.status, f"method '{method[-1]}' cannot bound each class" in result.err) == (2, True)


@pytest.mark.parametrize("method", METHODS, ids=lambda flags: flags[-1])
def test_each_method_takes_groups_and_verify_finds_them(cli, method):
    result = cli(
        "certify", "table.csv", "--group", "patient_id", *method, "--max-steps", 3, "--out", "c.json"
    )
    cert = stored()
    assert (cert.groups.column, cert.groups.count, cert.columns.names) == ("patient_id", 60, ("u", "v"))
    assert cert.n <= 60
    assert "named like an ID" not in result.err
    assert cli("verify", "c.json", "table.csv").status == 0
    assert mc.verify(cert, X, LABELS, groups=IDS)


def test_the_column_of_groups_is_needed_by_verify_and_not_by_predict(cli):
    cli("certify", "table.csv", "--group", "patient_id", "--model", "tree", "--out", "c.json")
    TABLE[["v", "u", "y"]].to_csv("bare.csv", index=False)
    TABLE.to_csv("unnamed.csv", index=False, header=False)
    TABLE.rename(columns={"patient_id": "who"}).to_csv("renamed.csv", index=False)
    TABLE.assign(patient_id=ROWS % 60).to_csv("regrouped.csv", index=False)
    wanted = ["prediction", *map(str, stored().predict(X))]
    assert [cli("predict", "c.json", file).out.split() for file in ("table.csv", "bare.csv")] == [wanted] * 2
    assert "no column 'patient_id', which held the group" in cli("verify", "c.json", "bare.csv").out
    assert "groups.fingerprint" in cli("verify", "c.json", "regrouped.csv").out
    assert cli("verify", "c.json", "unnamed.csv").status == 0
    assert cli("verify", "c.json", "renamed.csv", "--group", "who").status == 0
    assert "no use for --predictions" in cli("verify", "c.json", "table.csv", "--predictions", "y").err


@pytest.mark.parametrize("features", [X, TABLE[["u", "v"]]], ids=["array", "frame"])
def test_groups_certified_in_python_verify_from_a_file(cli, features):
    store(mc.certify_tree(features, LABELS, groups=IDS))
    TABLE[["y", "u", "patient_id", "v"]].to_csv("first.csv", index=False)
    assert cli("verify", "c.json", "table.csv").status == 0
    assert cli("verify", "c.json", "first.csv", "--label", "y").status == 0


def test_a_certificate_of_a_fitted_model_is_sent_to_python(cli):
    store(mc.CertifiedClassifier(DummyClassifier()).fit(X, LABELS).certificate_)
    result = cli("verify", "c.json", "table.csv")
    assert (result.status, "verify it in Python" in result.err) == (2, True)


def test_compare_takes_groups(cli):
    result = cli("compare", "table.csv", "--group", "patient_id", "--max-steps", 3, "--method", "untouched")
    assert (result.status, "60 groups in 240 rows, by 'patient_id'" in result.out) == (0, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("compare --per-class", "--per-class is an option of certify, not of compare"),
        ("certify --html=page.html", "--html is an option of show, not of certify"),
        ("predict cert.json --predictions said", "of certify and verify, not of predict"),
        ("certify --colour", "No such option"),
        ("certify --label", "requires an argument"),
        ("show cert.json --html page.PDF", "a browser can print it as PDF"),
        (
            "verify rows.csv cert.json",
            "rows.csv: this is not a certificate, which is JSON text: it starts with 'y,said'",
        ),
    ],
)
def test_a_word_in_the_wrong_place_is_named(cli, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.csv").write_text("y,said\n0,0\n1,1\n")
    result = cli(*words.split())
    assert result.status == 2
    assert message in result.err


@pytest.mark.parametrize(("delta", "flagged"), [(0.95, True), (0.5, False)])
def test_a_low_confidence_is_pointed_out_even_if_it_is_meant(delta, flagged):
    summary = mc.certify_predictions(
        [0, 1] * 50, [0, 1] * 49 + [1, 0], delta, assume="low-confidence"
    ).summary()
    assert ("For 95% confidence, delta is 0.05" in summary) == flagged


def test_a_certificate_from_python_needs_its_labels_named(cli, tmp_path):
    y, said, file, stored = [0, 1] * 50, [0, 1] * 49 + [1, 0], tmp_path / "rows.csv", tmp_path / "cert.json"
    file.write_text("y,said,score\n" + "".join(f"{y[row]},{said[row]},{row / 101}\n" for row in range(100)))
    stored.write_text(mc.certify_predictions(y, said).to_json())
    result = cli("verify", stored, file, "--predictions", "said")
    assert (result.status, "--label" in result.err) == (2, True)
    assert cli("verify", stored, file, "--predictions", "said", "--label", "y").status == 0
