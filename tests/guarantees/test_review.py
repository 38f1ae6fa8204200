"""What a reviewer is handed: the plan, the gates, the notes and the model's file."""

import hashlib
import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

import microchoice as mc
from microchoice.certificate.checksum import with_checksum
from tests.guarantees.common import SAID, certified, refusal, saved, screening, verifies

ROWS = screening()


@pytest.mark.parametrize(
    ("max_risk", "expected", "power", "delta"),
    [
        (0.02, 0.01, 0.8, 0.05),
        (0.3, 0.27, 0.5, 0.1),
        (0.9, 0.8, 0.95, 0.01),
        (0.05, 0.0001, 0.8, 0.05),
        (0.1, 0.08, 0.2, 0.3),
    ],
)
def test_the_plan_is_the_least_number_from_which_the_chance_stays_high(max_risk, expected, power, delta):
    found = mc.plan(max_risk, expected=expected, power=power, delta=delta)
    n = np.arange(1, 4 * found.rows + 500)
    allowed = binom.ppf(delta, n, max_risk)
    allowed -= binom.cdf(allowed, n, max_risk) > delta
    assert found.rows == n[binom.cdf(allowed, n, expected) < power].max() + 1
    assert found.errors == allowed[found.rows - 1]


@pytest.mark.parametrize(("max_risk", "delta"), [(0.02, 0.05), (0.5, 0.25), (0.001, 1e-6)])
def test_the_planned_rows_pass_and_one_fewer_does_not(max_risk, delta):
    def bound(rows):
        return mc.certify_predictions([0, 1], [0, 1], delta, counts=[rows - 1, 1]).risk_bound

    rows = mc.plan(max_risk, delta=delta).rows
    assert bound(rows) <= max_risk < bound(rows - 1)


def test_the_command_plans(cli):
    assert json.loads(cli("plan", "--max-risk", 0.02, "--json").out)["rows"] == 149
    assert "count 1,091 rows" in cli("plan", "--max-risk", 0.02, "--expected", 0.01).out
    for flags, cause in [
        ((2,), "between 0 and 1"),
        ((0.02, "--expected", 0.02), "below the target"),
        ((0.02, "--power", 80), "between 0 and 1"),
        ((0.02, "--delta", 0.95), "looks like a confidence"),
        ((1e-13,), "limit"),
        ((0.02, "--expected", 0.0199999999), "limit"),
    ]:
        result = cli("plan", "--max-risk", *flags)
        assert (result.status, cause in result.err) == (2, True)


def test_a_failed_gate_prints_the_plan(cli, tmp_path):
    rate = (ROWS.truth != ROWS.said).mean()
    result = cli("certify", file := saved(ROWS, tmp_path), *SAID, "--max-risk", 0.11)
    assert (result.status, f"it takes {mc.plan(0.11, expected=rate).rows:,} for an 80%" in result.err) == (
        1,
        True,
    )
    assert "more rows are unlikely to help" in cli("certify", file, *SAID, "--max-risk", 0.01).err


def test_each_gate_is_recorded_with_a_verdict_that_verify_checks():
    c = mc.certify_predictions(ROWS.truth, ROWS.said, max_risk=0.2, max_false_discovery=0.1)
    assert c.gates == (mc.Gate("max_risk", 0.2, True), mc.Gate("max_false_discovery", 0.1, False))
    assert "--max-false-discovery 0.1: FAILED" in c.summary()
    assert mc.verify(c, y=ROWS.truth, predicted=ROWS.said)
    for gate in (mc.Gate("max_false_discovery", 0.1, True), mc.Gate("max_cost", 0.1, True)):
        forged = with_checksum(replace(c, gates=(gate,)))
        assert mc.verify(forged, y=ROWS.truth, predicted=ROWS.said).mismatch.startswith("gates")


def test_the_notes_and_the_model_s_hash_reach_the_page_and_verify(cli, tmp_path):
    (model := tmp_path / "model.bin").write_bytes(b"weights")
    flags = (
        "--about",
        "model=triage 3",
        "--about",
        "filter=age>=18",
        "--model-file",
        model,
        "--max-risk",
        0.5,
    )
    c = certified(cli, file := saved(ROWS, tmp_path), *SAID, *flags)
    assert c.about == {"model": "triage 3", "filter": "age>=18"}
    assert c.model_fingerprint == f"sha256:{hashlib.sha256(b'weights').hexdigest()}"
    assert "model.bin" not in c.to_json()
    assert verifies(cli, c, file, "--model-file", model)
    cli("show", tmp_path / "cert.json", "--html", page := tmp_path / "page.html")
    assert all(text in page.read_text() for text in ("age&gt;=18", c.model_fingerprint, "--max-risk 0.5"))
    assert "model.bin" in refusal(cli, file, *SAID, *flags, "--out", model)
    model.write_bytes(b"other weights")
    assert not verifies(cli, c, file, "--model-file", model)
    assert not verifies(cli, certified(cli, file, *SAID), file, "--model-file", model)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--about", "triage"), "KEY=TEXT"),
        (("--about", "=x"), "KEY=TEXT"),
        (("--about", "a=1", "--about", "a=2"), "twice"),
        (("--model-file", "absent.bin"), "cannot read the model's file"),
    ],
)
def test_bad_notes_are_refused(cli, tmp_path, flags, cause):
    assert cause in refusal(cli, saved(ROWS, tmp_path), *SAID, *flags)


@pytest.mark.parametrize("asked", [{"by": "region"}, {"costs": [[1]]}, {"min_recall": 0.9}, {"anytime": 7}])
def test_a_certificate_that_asks_for_nonsense_is_malformed(asked):
    fields = json.loads(mc.certify_predictions(ROWS.truth, ROWS.said).to_json()) | {"asked": asked}
    with pytest.raises(mc.InputError, match="malformed"):
        mc.Certificate.from_json(json.dumps(fields))
