"""microchoice compare, and the pictures."""

import json
import re
from dataclasses import replace

import pytest

import microchoice as mc
from tests.samples import two_clouds, write_csv

pytestmark = pytest.mark.usefixtures("no_boosting")
X, y = two_clouds()
RIVALS = ["holdout", "gat-2001", "compression", "campi-garatti", "vc", "margin"]


@pytest.fixture
def compare(cli, tmp_path):
    return lambda *flags: cli("compare", write_csv(tmp_path, X, y), "--max-steps", 20, *flags)


def entries(result):
    return {entry["name"]: entry for entry in json.loads(result.out)["entries"]}


def test_the_table_shows_each_bound_rounded_up(compare):
    result, listed = compare("--seed", 1), entries(compare("--seed", 1, "--json"))
    assert result.status == 0
    assert list(listed) == ["paper", "exact", "untouched", *RIVALS, "ordinary"]
    for entry in listed.values():
        mark, shown = re.search(rf"^  {re.escape(entry['title'])}( \*)? +(\S+)", result.out, re.M).groups()
        assert bool(mark) == (entry["name"] in ("exact", "untouched"))
        if entry["name"] == "margin":
            assert (shown, entry["risk_bound"]) == ("-", None)
            assert entry["reason"] in result.out
        else:
            assert 0 <= float(shown.rstrip("%")) / 100 - entry["risk_bound"] < 0.001
    assert re.search(rf"Majority class +- +{100 * min(y.mean(), 1 - y.mean()):.3g}%", result.out)
    for words in ["400 rows", "Seed 1", "* An extension", "Each row holds by itself", "costs delta"]:
        assert words in result.out


def test_a_fresh_seed_replays(compare):
    first = compare("--json")
    assert "400 rows" in first.err
    assert compare("--json", "--seed", json.loads(first.out)["seed"]).out == first.out


def test_the_flags_reach_the_comparison(compare):
    flags = "--delta 0.2 --keep last --n-test 90 --no-bias --no-scale --restarts 2 --positive 0 --drop f2"
    options = {"keep": "last", "n_test": 90, "bias": False, "scale": False, "restarts": 2, "positive": 0}
    expected = mc.compare(X[:, :2], y, delta=0.2, max_steps=20, seed=5, **options)
    result = compare(*flags.split(), "--seed", 5, "--json")
    assert json.loads(result.out)["entries"] == json.loads(expected.to_json())["entries"]
    assert str(json.loads(result.out)["positive"]) == "0"


@pytest.mark.parametrize(
    ("flags", "changed"),
    [
        (["--pub", "kl"], {"untouched"}),
        (["--pub", "serfling"], {"paper", "exact", "gat-2001"}),
        (["--n-test", 2000], {"paper", "exact", "gat-2001"}),
    ],
)
def test_an_option_goes_only_to_the_methods_that_can_take_it(compare, flags, changed):
    before, after = (entries(compare("--seed", 0, "--json", *more)) for more in ([], flags))
    assert {name for name in before if before[name]["risk_bound"] != after[name]["risk_bound"]} == changed


def test_a_method_leaves_out_our_others(compare):
    assert list(entries(compare("--method", "exact", "--json"))) == ["exact", *RIVALS, "ordinary"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--method", "best"], "method must be one of"),
        (["--method", "paper", "--pub", "kl"], "is for IID sampling"),
        (["--delta", 1], "delta"),
        (["--n-test", 0], "n_test"),
        (["--plot", "picture.gif"], ".png, .svg or .pdf"),
        (["--plot", "no/such/folder.png"], "no folder"),
    ],
)
def test_bad_options_are_refused_before_any_output(compare, flags, cause):
    result = compare(*flags)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_the_suffix_picks_the_format(compare, tmp_path, name, start):
    assert compare("--plot", tmp_path / name).status == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_the_bars_are_the_bounds():
    comparison = mc.compare(X, y, max_steps=20, seed=0)
    (axes,) = comparison.plot().axes
    bounds = [bar.get_width() for bar in axes.patches if bar.get_height() > 0.5]
    assert bounds == [entry.risk_bound for entry in comparison.entries if entry.name != "margin"]
    assert f"{comparison['margin'].reason}; no bound" in [text.get_text() for text in axes.texts]


def test_a_model_without_steps_has_no_column_for_them():
    comparison = mc.compare(X, y, max_steps=5, seed=0)
    stepless = replace(comparison, entries=tuple(replace(e, step=None) for e in comparison.entries))
    assert ["Step" in c.summary() for c in (comparison, stepless)] == [True, False]


def test_a_certificate_s_picture_shows_its_trace_and_thins_a_long_one():
    cert = mc.certify_perceptron(X, y, max_steps=20, keep="last", seed=0)
    bound, errors, _, kept = cert.plot().axes[0].lines
    assert bound.get_ydata().tolist() == [line.risk_bound for line in cert.trace]
    assert errors.get_ydata().tolist() == [line.errors / cert.n for line in cert.trace]
    assert kept.get_xydata()[0].tolist() == [cert.step, cert.risk_bound]

    dip = replace(cert.trace[0], risk_bound=0.01)
    long = replace(cert, trace=cert.trace[:1] * 77_777 + (dip,) + cert.trace[:1] * 22_222)
    heights = long.plot().axes[0].lines[0].get_ydata()
    assert len(heights) <= 500
    assert heights.min() == 0.01


def test_a_name_in_a_picture_stays_literal(tmp_path):
    cert = replace(mc.certify_perceptron(X, y, max_steps=0, seed=0), pub="$\\nosuch$\x1b界")
    cert.plot(tmp_path / "a.svg")
    assert "$\\nosuch$\\x1b界" in (tmp_path / "a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("model", ["perceptron", "tree"])
def test_the_function_gives_what_the_command_prints(compare, model):
    result = replace(mc.compare(X, y, model=model, max_steps=20, seed=3), label="label")
    assert json.loads(compare("--model", model, "--seed", 3, "--json").out) == json.loads(result.to_json())
    assert compare("--model", model, "--seed", 3).out.endswith(result.summary() + "\n")
