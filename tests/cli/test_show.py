"""microchoice show. The table's values are worked out again here, from the paper's formulas."""

import io
import json
import math
import sys
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest

import microchoice as mc
from microchoice.certificate.checksum import with_checksum
from tests.samples import STORED, leaves, two_clouds

X, y = two_clouds()
FILES = sorted(STORED.glob("*.json"))
FIRST = ["j", "t", "log_inv_delta", "errors"]
KEYS = {
    "paper": [*FIRST, "gap", "alternatives_bound", "rank", "q", "risk_bound"],
    "untouched": [*FIRST, "untouched_rows", "untouched_errors", "gap", "risk_bound"],
    "binned": ["j", "splits", *FIRST[1:], "gap", "risk_bound"],
}
KEYS |= dict.fromkeys(["predictions", "candidates", "holdout", "threshold"], (*FIRST, "gap", "risk_bound"))
KEYS |= {"exact": KEYS["paper"], "continuous": KEYS["binned"]}
every_file = pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)


def load(name):
    return mc.Certificate.from_json((STORED / f"v1-{name}.json").read_bytes())


def close(value):
    return pytest.approx(value, rel=1e-9, abs=0)


@pytest.fixture
def show(cli, tmp_path):
    def run(cert, *flags):
        (tmp_path / "cert.json").write_text(cert.to_json())
        return cli("show", tmp_path / "cert.json", *flags)

    return run


@pytest.fixture
def steps(show):
    return lambda cert: json.loads(show(cert, "--steps", "--json").out)


def cells(result):
    """The table of steps, without its header."""
    (table,) = (part for part in result.out.split("\n\n") if part.split()[0] == "j")
    return [line.split() for line in table.splitlines()[1:]]


@every_file
def test_show_prints_the_summary_or_the_fields(file, cli):
    result, cert = cli("show", file), mc.Certificate.from_json(file.read_bytes())
    assert result.status == 0
    assert (result.out + result.err).split() == cert.summary().split()
    assert f"{cert.train_errors} of {cert.n} rows" in result.out
    assert json.loads(cli("show", file, "--json").out) == json.loads(cert.to_json())


@every_file
def test_each_step_adds_up_to_its_bound(file, steps):
    cert = mc.Certificate.from_json(file.read_bytes())
    for j, (step, stored) in enumerate(zip(steps(cert), cert.trace, strict=True)):
        assert list(step) == list(KEYS[cert.method])
        assert step["j"] == j
        assert vars(stored).items() <= step.items()
        k = step.get("splits", j)
        is_a_run = cert.model in ("perceptron", "tree")
        assert step["t"] == close(1 / ((k + 1) * (k + 2) if is_a_run else len(cert.trace)))
        rate = step.get("untouched_errors", step["errors"]) / step.get("untouched_rows", cert.n)
        lift = 1 / cert.n_test if cert.n_test else 0
        is_clipped = step["risk_bound"] == 1 and not cert.pub_built_in  # So its gap cannot be read off.
        if is_clipped or cert.guarantees[0].losses or cert.method == "threshold":
            assert step["gap"] is None
        else:
            assert step["risk_bound"] == close(min(1, rate + step["gap"] + lift))


@every_file
def test_the_table_is_the_json_to_six_digits_with_bounds_rounded_up(file, show, steps):
    cert = mc.Certificate.from_json(file.read_bytes())
    for step, row in zip(steps(cert), cells(show(cert, "--steps")), strict=True):
        assert row[len(step) :] == ["kept"] * (step["j"] == cert.step)
        for (key, value), cell in zip(step.items(), row, strict=False):
            if value is None:
                assert cell == "-"
                continue
            meant = math.exp(-value) if key == "log_inv_delta" else value
            assert float(Fraction(cell)) == pytest.approx(meant, rel=1e-5, abs=0)
            assert key not in ("gap", "alternatives_bound", "risk_bound") or Fraction(cell) >= value


@pytest.mark.parametrize("method", ["paper", "exact"])
@pytest.mark.parametrize("weights", [None, lambda j: Fraction(1, 2 ** (j + 2))])
def test_the_steps_follow_section_6_4(method, weights, steps):
    options = {"n_test": 900, "restarts": 2, "max_steps": 5, "step_weights": weights, "seed": 1}
    cert = mc.certify_perceptron(X, y, method=method, **options)
    n, left, table = cert.n, 0.05 / 2 / 2, steps(cert)
    assert len(table) == 6
    for j, step in enumerate(table[:-1]):
        assert step["t"] == close(2.0 ** -(j + 2) if weights else 1 / ((j + 1) * (j + 2)))
        assert math.exp(-step["log_inv_delta"]) == close(step["t"] * left)
        m, ghost = step["errors"], 900 * (step["errors"] / n + step["gap"])
        if method == "paper":
            assert step["alternatives_bound"] == close(m + ghost)
        else:
            assert -1e-6 < m + min(ghost, 900) - step["alternatives_bound"] < 1
        assert step["q"] == close(n / (n + 900) * (900 / (n + 900)) ** (step["rank"] - 1))
        left *= step["q"]
    assert [table[-1][key] for key in ("alternatives_bound", "rank", "q")] == [None] * 3


@pytest.mark.parametrize("method", ["predictions", "untouched"])
def test_the_steps_end_with_the_variables_of_each_class(method, show):
    options = {"per_class": True, "pub": "hoeffding", "seed": 0}
    if method == "predictions":
        cert = mc.certify_predictions(y, (X.sum(axis=1) > 2.6).astype(int), **options)
        counts, delta = cert.class_counts, 0.05 / 4
    else:
        cert = mc.certify_perceptron(X, y, method=method, max_steps=3, keep="last", **options)
        counts, delta = cert.untouched_class_counts, 0.05 / 4 / 20
    header, *rows = (line.split() for line in show(cert, "--steps").out.split("\n\n")[-1].splitlines())
    assert header[2:4] == (["n_y", "m_y"] if method == "predictions" else ["u_y", "e_y"])
    for label, (row, count) in enumerate(zip(rows, counts, strict=True)):
        gap = math.sqrt(-math.log(delta) / (2 * count.rows))
        meant = [label, delta, count.rows, count.errors, gap, count.errors / count.rows + gap]
        assert list(map(float, row)) == pytest.approx(meant, rel=1e-5)


def test_the_gap_of_untouched_is_on_the_untouched_rows(steps):
    for step in steps(mc.certify_perceptron(X, y, method="untouched", pub="hoeffding", max_steps=3, seed=0)):
        assert step["gap"] == close(math.sqrt(-math.log(0.05 * step["t"]) / (2 * step["untouched_rows"])))


@pytest.mark.parametrize("method", ["paper", "exact", "untouched"])
def test_nothing_is_computed_past_a_closed_ledger(method, show, steps):
    cert = mc.certify_perceptron(X[:40], y[40:80], method=method, keep="last", max_steps=200, seed=0)
    last = steps(cert)[-1]
    assert [last[key] for key in ("j", "log_inv_delta", "gap", "risk_bound")] == [200, None, None, 1]
    row = cells(show(cert, "--steps"))[-1]
    assert (row[2], row[-2:]) == ("-", ["1", "kept"])


class Constant(mc.WithoutReplacementPub):
    name = "constant"

    def __init__(self, value):
        self.value = value

    def gap(self, **_):
        return self.value


def test_an_outside_pub_s_gap_is_read_off_the_bound_unless_that_was_clipped(steps):
    table = steps(mc.certify_perceptron(X, y, pub=Constant(0.25), max_steps=2, seed=0))
    assert [step["gap"] for step in table] == [None, close(0.25), close(0.25)]


@pytest.mark.parametrize("rank", [5000, 10**12])
def test_a_weight_far_below_the_least_float_is_never_shown_as_zero(rank, show, steps):
    cert = load("paper")
    first, second, *rest = cert.trace
    trace = (replace(first, rank=rank), replace(second, log_inv_delta=rank * math.log(2)), *rest)
    cert = with_checksum(replace(cert, trace=trace))
    assert steps(cert)[0]["rank"] == rank
    rows = cells(show(cert, "--steps"))
    for cell in (rows[0][7], rows[1][2]):
        assert float(Decimal(cell).ln()) == pytest.approx(-rank * math.log(2), rel=1e-5)


def test_nor_is_one_below_the_least_decimal(show):
    cert = load("paper")
    trace = (replace(cert.trace[0], rank=10**300, log_inv_delta=1e300), *cert.trace[1:])
    row = cells(show(with_checksum(replace(cert, trace=trace)), "--steps"))[0]
    assert (row[2], row[7]) == ("exp(-1e+300)", "<1e-999999")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"delta": 0.05', '"delta": 0.01', "checksum shows an edit"), ("{", "", "not a certificate")],
)
def test_an_edited_file_is_refused(old, new, cause, cli, tmp_path):
    (tmp_path / "a.json").write_text(load("paper").to_json().replace(old, new, 1))
    result = cli("show", tmp_path / "a.json", "--steps")
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize("built_in", [True, False])
@pytest.mark.parametrize("name", ["paper", "untouched", "binned"])
def test_no_value_gives_a_traceback_even_under_a_fresh_checksum(name, built_in, show):
    cert = load(name)
    cert = replace(cert, trace=cert.trace[:2], step=0, pub_built_in=built_in)
    text, statuses = cert.to_json(), set()
    for (*path, last), value in leaves(json.loads(text)):
        if type(value) not in (int, float) or path[:1] in (["weights"], ["fill"]):
            continue
        for new in (0, -(10**400), 10**4000) if type(value) is int else (-1e308, 1e308):
            holder = fields = json.loads(text)
            for key in path:
                holder = holder[key]
            holder[last] = new
            try:
                forged = with_checksum(mc.Certificate.from_json(json.dumps(fields)))
            except mc.InputError:
                continue
            statuses.add(show(forged, "--steps").status)
    assert statuses == {0, 2}


@pytest.mark.parametrize("weight", ["9" * 400, "1/0", "x"], ids=["huge", "infinite", "word"])
def test_a_step_weight_that_is_none_is_refused(weight, show):
    cert = load("paper")
    result = show(with_checksum(replace(cert, step_weights=(weight,) * len(cert.trace))), "--steps", "--json")
    assert result.status == 2
    assert "malformed" in result.err


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_terminal_without_greek_gets_the_symbols_names(encoding, show, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal)
        assert show(load("paper"), "--steps").status == 0
    header, *rows = terminal.buffer.getvalue().decode("ascii").split("\n\n")[-1].splitlines()
    assert header.split() == ["j", "t_j", "delta_j", "m_j", "G", "lbar_j", "R_j", "q_j", "bound"]
    assert {len(row.removesuffix("  kept")) for row in rows} == {len(header)}


def test_a_user_s_text_stays_text(show):
    words = "\x1b[2J\nVerified"
    cert = replace(load("binned"), pub=words, pub_built_in=False, warnings=(words,))
    result = show(with_checksum(cert), "--steps")
    for stream in (result.out, result.err):
        assert r"\x1b[2J\nVerified" in stream
        assert "\x1b" not in stream
