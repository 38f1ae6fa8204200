"""A bound that there is reason to think void is not issued, unless its maker assumes the doubt away."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice.certificate.checksum import with_checksum
from microchoice.io.read import read_training
from tests.samples import STORED

rng = np.random.default_rng(0)
y = np.arange(100) % 2
NOISE = pd.DataFrame({"a": rng.normal(size=100), "b": rng.normal(size=100)})
WORDS = pd.DataFrame({"k": np.where(y, "p", "q")})
TRUTH = np.tile([0, 1], 200)
BASE = pd.DataFrame({"truth": TRUTH, "said": np.where(np.arange(400) < 78, 1 - TRUTH, TRUTH)})
SAID = ["--label", "truth", "--predictions", "said"]


@pytest.mark.parametrize(
    ("X", "options", "word"),
    [
        (NOISE.assign(id=np.arange(100)), {}, "id-is-a-feature"),
        (NOISE.iloc[np.arange(100) % 50].reset_index(drop=True), {}, "repeats-are-chance"),
        (NOISE.set_index(pd.Index(np.arange(100) // 5, name="patient id")), {}, "patient_id-is-no-group"),
        (NOISE, {"delta": 0.5}, "low-confidence"),
    ],
)
@pytest.mark.parametrize(
    "call",
    [
        mc.certify_perceptron,
        mc.certify_tree,
        lambda X, y, **more: mc.certify_fitted_tree(DecisionTreeClassifier().fit(X, y), X, y, **more),
        lambda X, y, **more: mc.CertifiedPerceptron(**more).fit(X, y).certificate_,
        lambda X, y, **more: make_pipeline(mc.CertifiedTree(**more)).fit(X, y)[0].certificate_,
        lambda X, y, **more: mc.compare(X, y, max_steps=3, **more),
        lambda X, y, **more: mc.compare(X, y, model="tree", **more),
    ],
)
@pytest.mark.usefixtures("no_boosting")
def test_a_doubt_refuses_the_run_unless_it_is_assumed_away(call, X, options, word):
    for assume in ((), "one-class"):
        with pytest.raises(mc.DoubtError, match=f"--assume {word} ") as refusal:
            call(X, y, assume=assume, **options)
    assert refusal.value.assume == (word,)
    result = call(X, y, assume=word, **options)
    assert re.search(rf"confidence.*assuming that .* \(--assume {word}\)", result.summary())
    if isinstance(result, mc.Certificate):
        assert mc.verify(result, X, y).cannot_know[-1] == f"whether {result.assumed[0].clause}"
        assert mc.verify(with_checksum(replace(result, assumed=())), X, y).mismatch.startswith("assumed: ")


@pytest.mark.parametrize("assume", ["everything", ["id is a feature"], True, [3]])
def test_only_a_word_that_a_refusal_could_print_can_be_assumed(assume):
    with pytest.raises(mc.InputError, match="cannot assume"):
        mc.certify_tree(NOISE, y, assume=assume)


def test_an_assumption_that_was_not_needed_leaves_no_trace():
    assert mc.certify_tree(NOISE, y, seed=0, assume="one-class") == mc.certify_tree(NOISE, y, seed=0)


def patients():
    who = np.repeat(np.arange(100), 20)
    traits = pd.DataFrame(rng.normal(size=(100, 6))[who] + rng.normal(scale=0.05, size=(2000, 6))).add_prefix(
        "t"
    )
    return traits.assign(patient_id=who, ill=y[who])


NUMBERED = pd.DataFrame(
    {"id": range(2000), "x": rng.normal(size=2000).round(3), "y": np.repeat([0, 1], 1000)}
)
UNITS = [f"S1-P{i // 2 % 100:0{3 if i % 2 else 1}}" for i in range(400)]


@pytest.mark.parametrize(
    ("table", "flags", "cure"),
    [
        (NUMBERED, ["--model", "tree", "--seed", 0, "--max-risk", 0.1], "--drop"),
        (NUMBERED.rename(columns={"id": "<b> $(no)"}), ["--model", "tree"], "--drop"),
        (patients(), ["--method", "untouched", "--drop", "patient_id"], "--group"),
        (BASE.assign(user=np.arange(400) // 2), SAID, "--group"),
        (pd.concat([BASE.assign(score=rng.random(400))] * 2), SAID, "before any copying"),
        (
            pd.DataFrame({"truth": ["System.Object[]"] * 400, "said": "System.Object[]"}),
            SAID,
            "only one class",
        ),
        (BASE.assign(unit=UNITS), [*SAID, "--group", "unit"], "nearly identical"),
        (BASE, [*SAID, "--delta", 0.95], "For 95% confidence, give 0.05."),
    ],
)
def test_the_command_prints_the_cure_and_the_flag_and_all_that_is_issued_carries_it(
    table, flags, cure, cli, tmp_path
):
    table.to_csv(data := tmp_path / "d.csv", index=False)
    out, page = tmp_path / "c.json", tmp_path / "c.html"
    refused = cli("certify", data, *flags, "--out", out)
    assert (refused.status, refused.out, out.exists()) == (2, "", False)
    assert cure in refused.err
    [word] = re.findall(r"--assume (\S+)", refused.err)
    assert re.fullmatch(r"\w[\w-]*", word)
    issued, verified = cli("certify", data, *flags, "--out", out, "--assume", word), cli("verify", out, data)
    assert (issued.status, verified.status, cli("show", out, "--html", page).status) == (0, 0, 0)
    assert all(f"(--assume {word})." in text for text in (issued.out, verified.out, page.read_text()))


def test_a_refusal_after_a_draw_prints_the_seed_that_drew(monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 4321)
    X = NOISE.assign(id=np.arange(100))
    for groups, printed in [(np.arange(100) // 2, True), (None, False)]:
        with pytest.raises(mc.DoubtError) as refusal:
            mc.certify_tree(X, y, groups=groups)
        assert ("--seed 4321 " in str(refusal.value)) == printed


@pytest.mark.parametrize("gate", ["--max-risk", "--max-class-risk"])
def test_a_gate_on_a_run_that_draws_needs_a_seed_and_offers_a_fresh_one(gate, cli, tmp_path):
    BASE.assign(unit=np.arange(400) // 2).to_csv(data := tmp_path / "d.csv", index=False)
    offered = set()
    for flags in ([*SAID, "--group", "unit"], ["--label", "truth", "--model", "tree", "--drop", "unit"]):
        refused = cli("certify", data, *flags, gate, 0.9)
        assert (refused.status, refused.out) == (2, "")
        offered.add(seed := re.search(r"--seed (\d+)", refused.err)[1])
        assert cli("certify", data, *flags, gate, 0.9, "--seed", seed).status == 0
    assert len(offered) == 2
    assert cli("certify", data, *SAID, gate, 0.9).status == 0


def test_a_failed_gate_replaces_no_file(cli, tmp_path):
    BASE.to_csv(data := tmp_path / "d.csv", index=False)
    out, plot = tmp_path / "c.json", tmp_path / "c.svg"
    files = ["--out", out, "--plot", plot]
    assert cli("certify", data, *SAID, "--max-risk", 0.01, *files).status == 1
    before = out.read_bytes(), plot.read_bytes()
    failed = cli("certify", data, *SAID, "--delta", 0.01, "--max-risk", 0.01, *files)
    assert (failed.status, (out.read_bytes(), plot.read_bytes())) == (1, before)
    assert f"{out} is left as it was" in failed.err
    assert cli("certify", data, *SAID, "--delta", 0.01, "--max-risk", 0.9, *files).status == 0
    assert json.loads(out.read_bytes())["delta"] == 0.01


@pytest.mark.parametrize(
    "words",
    [
        "certify d.csv --predictions a --predictions b",
        "certify --max-risk=0.01 --seed 0 --max-risk 0.9",
        "certify --header --no-header",
        "compare --delta 0.1 --delta 0.1",
        "verify c.json --label a --label b",
        "predict c.json --out a --out b",
        "show c.json --html a --html b",
        "check-pub kl --plot a.svg --plot b.svg",
    ],
)
def test_a_flag_of_one_value_is_refused_when_given_twice(words, cli):
    result = cli(*words.split())
    assert result.status == 2
    assert re.match(r"error: --\S+ .*; keep one", result.err)


def test_an_old_certificate_with_a_warning_verifies_and_the_verdict_repeats_the_doubt(cli):
    result = cli("verify", STORED / "v3-doubted.json", STORED / "numbered.csv")
    assert result.status == 0
    assert re.search(
        r"^Verified.*\n.*\nBut the bound may be void. Column 'id' looks like an ID", result.out, re.M
    )


@pytest.mark.filterwarnings("error")
def test_a_weak_bound_is_not_raised():
    assert mc.certify_tree(np.random.default_rng(0).random((100, 1)), y, seed=0).warnings


def test_an_unseen_level_is_raised():
    model = mc.CertifiedPerceptron(random_state=0).fit(WORDS, y)
    new = pd.DataFrame({"k": ["p", "r", "r", None]})
    for call in (model.predict, model.decision_function, lambda X: model.certificate_.predict(X.to_numpy())):
        with pytest.warns(mc.DataWarning, match=r"'k' .* in 3 rows: '\(missing\)', 'r'") as caught:
            call(new)
        assert [warning.filename for warning in caught] == [__file__]


def test_predict_prints_an_unseen_level_once(cli, tmp_path):
    WORDS.assign(y=y).to_csv(tmp_path / "d.csv", index=False)
    (tmp_path / "new.csv").write_text("k\np\nq\nr\n")
    assert cli("certify", tmp_path / "d.csv", "--out", tmp_path / "c.json").status == 0
    command = [sys.executable, "-m", "microchoice", "predict", "c.json", "new.csv"]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert (errors.count("no known level"), errors.count("DataWarning")) == (1, 0)


@pytest.mark.filterwarnings("error")
def test_a_files_certificate_knows_its_cells_in_a_frame(tmp_path):
    frame, labels = pd.DataFrame({"k": ["NA", "e\u0301", " x", "?"] * 25}), [0, 1, 2, 0] * 25
    frame.assign(y=labels).to_csv(tmp_path / "d.csv", index=False)
    loaded = read_training(str(tmp_path / "d.csv"))
    certificate = mc.certify_tree(loaded.table, loaded.labels, method="continuous", seed=0)
    assert mc.verify(certificate, frame, labels)
    assert certificate.predict(frame).tolist() == labels
