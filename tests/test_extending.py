"""A kind of classifier and a kind of guarantee from outside the package reach all that a built-in one does."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import beta

import microchoice as mc
from microchoice import registry
from microchoice.certificate.checksum import with_checksum
from tests.samples import two_clouds, write_csv
from tests.stump import FALSE_CALLS, STUMP

X, y = two_clouds()


@pytest.fixture(autouse=True)
def _registered(monkeypatch, tmp_path):
    monkeypatch.setattr(registry, "KINDS", dict(registry.KINDS))
    monkeypatch.setattr(registry, "GUARANTEES", dict(registry.GUARANTEES))
    mc.extending.register(STUMP)
    mc.extending.register(FALSE_CALLS)
    monkeypatch.chdir(tmp_path)


def test_a_kind_reaches_the_summary_the_page_the_json_and_verify(cli, tmp_path):
    table = write_csv(tmp_path, X, y)
    run = cli(
        "certify", table, "--model", "stump", "--column", 1, "--seed", 0, "--out", "c.json", "--plot", "c.svg"
    )
    assert (run.status, "on column 1" in run.out) == (0, True), run.err
    assert json.loads(Path("c.json").read_text())["column"] == 1
    assert cli("show", "c.json", "--steps", "--html", "page.html").status == 0
    assert "compares one column with a threshold" in Path("page.html").read_text()
    assert "Verified" in cli("verify", "c.json", table).out
    assert len(cli("predict", "c.json", table).out.splitlines()) == len(y) + 1
    assert "no meaning for 'tree'" in cli("certify", table, "--model", "tree", "--column", 1).err

    stored = mc.Certificate.from_json(Path("c.json").read_text())
    assert stored.risk_bound == pytest.approx(
        beta.isf(0.05, stored.train_errors + 1, stored.n - stored.train_errors)
    )
    Path("c.json").write_text(with_checksum(replace(stored, cut=9.0)).to_json())
    assert "mismatch is in cut" in cli("verify", "c.json", table).out


@pytest.mark.parametrize(
    "flags",
    [
        ["--model", "stump"],
        ["--model", "tree"],
        ["--method", "untouched"],
        ["--predictions", 1, "--label", 2],
    ],
    ids=lambda flags: str(flags[1]),
)
def test_a_guarantee_reaches_them_for_every_kind(flags, cli, tmp_path):
    table = write_csv(tmp_path, np.where(X[:, :1] > 0, *np.unique(y)[::-1]) if "--label" in flags else X, y)
    run = cli(
        "certify", table, *flags, "--per-class", "--max-false-calls", 0.001, "--seed", 0, "--out", "c.json"
    )
    assert (run.status, run.err.count("The bound of answer")) == (1, 2), run.err
    assert "each answer's false-call rate is at most its own bound" in run.out
    assert "False-call rate at most" in run.out
    guarantees = json.loads(Path("c.json").read_text())["guarantees"]
    assert [each["quantity"] for each in guarantees] == ["error", "false_call", "false_call", "miss", "miss"]
    assert [each["delta"] for each in guarantees] == pytest.approx([0.05 / 3] + [0.05 / 6] * 4)
    assert cli("show", "c.json", "--steps", "--html", "page.html").status == 0
    assert "which do not deserve it" in Path("page.html").read_text()
    assert "Verified" in cli("verify", "c.json", table).out


def test_its_bounds_are_the_exact_ones_at_its_share_and_verify_holds_each_field():
    said = np.where(X[:, 0] > 0, *np.unique(y)[::-1])
    cert = mc.certify_predictions(y, said, false_calls=True)
    for each in cert.guarantees[1:]:
        wrong = y[said == each.given] != each.given
        assert (each.rows, each.errors) == (len(wrong), wrong.sum())
        assert each.bound == pytest.approx(beta.isf(0.05 / 4, each.errors + 1, each.rows - each.errors))
    first, second, third = cert.guarantees
    for name, value in {
        "rows": 1,
        "errors": -1,
        "delta": 0.01,
        "log_inv_delta": -0.01,
        "bound": -1e-9,
    }.items():
        lowered = replace(second, **{name: getattr(second, name) + value})
        forged = with_checksum(replace(cert, guarantees=(first, lowered, third)))
        assert mc.verify(forged, y=y, predicted=said).mismatch.startswith(f"guarantees[1].{name}")
    for forged in (replace(cert, guarantees=(first, second)), replace(cert, asked={})):
        assert not mc.verify(with_checksum(forged), y=y, predicted=said)


def test_without_its_package_a_guarantee_is_shown_but_not_verified():
    text = mc.certify_tree(X, y, false_calls=True, seed=0).to_json()
    del registry.GUARANTEES["false_calls"]
    assert "each answer's false_call" in mc.Certificate.from_json(text).summary()
    with pytest.raises(mc.InputError, match="install the package"):
        mc.verify(mc.Certificate.from_json(text), X, y)


def test_an_unknown_kind_is_refused_and_a_name_is_taken_once():
    text = mc.certify(X, y, model="stump").to_json()
    with pytest.raises(mc.InputError, match="taken"):
        mc.extending.register(replace(STUMP, name="tree"))
    del registry.KINDS["stump"]
    with pytest.raises(mc.InputError, match="'stump', is not built in"):
        mc.Certificate.from_json(text)


def test_swapped_labels_and_predictions_are_named_as_the_cause():
    said = np.where(X[:, 0] > 0, *np.unique(y)[::-1])
    cert = mc.certify_predictions(y, said)
    assert mc.verify(cert, said, y)
    with pytest.raises(mc.InputError, match="swapped"):
        mc.verify(cert, y, said)
