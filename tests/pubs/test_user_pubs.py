"""Every way of supplying a PUB that is not built in."""

import json
import math
import sys
from pathlib import Path

import numpy as np
import pytest
import sympy

import microchoice as mc
from microchoice.pubs.paper import Hoeffding

SOURCE = """
import math
from dataclasses import dataclass

import sympy

import microchoice as mc


@dataclass
class Mine(mc.IidPub):
    name: "str" = "mine"
    factor: float = 1.0

    def gap(self, *, errors, n, log_inv_delta):
        return self.factor * math.sqrt(log_inv_delta / (2 * n))


class Ghost(mc.WithoutReplacementPub):
    name = "ghost"

    def gap(self, *, errors, n, n_test, log_inv_delta):
        return math.sqrt(log_inv_delta * (n + n_test) * (n_test + 1) / (2 * n)) / n_test


instance = Mine()
shrunk = Mine("shrunk", 0.8)
impostor = Mine("binomial")
nameless = Mine("")
n, n_test, L = sympy.symbols("n n_test L")
root = sympy.sqrt(L / (2 * n))
ghost_root = sympy.sqrt(L * (n + n_test) * (n_test + 1) / (2 * n)) / n_test
kl = root
"""
ENTRY_POINTS = """
[microchoice.pubs]
mine = their_pubs:Mine
root = their_pubs:root
broken = their_pubs:absent
hoeffding = their_pubs:shrunk
"""
QUICK = ("--seed", 0, "--max-steps", 20)
m, n, L = sympy.symbols("m n L")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("their_pubs.py").write_text(SOURCE)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    info = tmp_path / "their_pubs-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: their-pubs\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("their_pubs", None)


class Plain(mc.IidPub):
    name = "plain"

    def gap(self, *, errors, n, log_inv_delta):
        return math.sqrt(log_inv_delta / (2 * n))


def certify(pub, method="untouched"):
    X = np.random.default_rng(0).normal(size=(600, 2))
    return mc.certify_perceptron(X, X[:, 0] > 0, method=method, pub=pub, max_steps=10, seed=0)


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    ("spec", "name", "method", "same_as"),
    [
        ("their_pubs.py:Mine", "mine", "untouched", "hoeffding"),
        ("their_pubs.py:instance", "mine", "untouched", "hoeffding"),
        ("their_pubs.py:root", "root", "untouched", "hoeffding"),
        ("their_pubs.py:Ghost", "ghost", "paper", "serfling"),
        ("their_pubs.py:ghost_root", "ghost_root", "exact", "serfling"),
        ("mine", "mine", "untouched", "hoeffding"),
        ("root", "root", "untouched", "hoeffding"),
    ],
)
def test_the_command_line_takes_a_file_or_an_entry_point(cli, spec, name, method, same_as):
    theirs, ours = (
        json.loads(cli("certify", *QUICK, "--method", method, "--pub", pub, "--json").out)
        for pub in (spec, same_as)
    )
    assert (theirs["pub"], theirs["pub_built_in"], ours["pub_built_in"]) == (name, False, True)
    assert theirs["risk_bound"] == pytest.approx(ours["risk_bound"], rel=1e-12)
    assert theirs["risk_bound"] < 1


@pytest.mark.parametrize(
    ("pub", "name"),
    [
        (Plain, "plain"),
        (Plain(), "plain"),
        (sympy.sqrt(L / (2 * n)), "formula"),
        (mc.pub_from_formula(sympy.sqrt(L / (2 * n)), name="named"), "named"),
        ("their_pubs.py:Mine", "mine"),
    ],
)
def test_python_takes_a_class_an_object_a_formula_or_a_file(pub, name):
    certificate = mc.Certificate.from_json(certify(pub).to_json())
    assert (certificate.pub, certificate.pub_built_in) == (name, False)
    assert certificate.risk_bound == pytest.approx(certify("hoeffding").risk_bound, rel=1e-12)
    assert certificate.risk_bound != certify("binomial").risk_bound


def test_the_text_says_when_the_pub_is_not_built_in(cli):
    assert "ghost (not built in)" in cli("certify", *QUICK, "--pub", "their_pubs.py:Ghost").out
    assert "not built in" not in cli("certify", *QUICK, "--pub", "serfling").out


@pytest.mark.parametrize(
    ("spec", "method", "message"),
    [
        ("their_pubs.py:Mine", "paper", "'mine' is for IID sampling"),
        ("their_pubs.py:root", "exact", "'root' is for IID sampling"),
        ("their_pubs.py:Ghost", "untouched", "'ghost' is for without-replacement sampling"),
    ],
)
def test_the_wrong_kind_is_refused_by_name(cli, spec, method, message):
    result = cli("certify", *QUICK, "--method", method, "--pub", spec)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize("pub", ["their_pubs.py:impostor", "their_pubs.py:kl", type("Sub", (Hoeffding,), {})])
def test_a_built_in_name_is_refused(pub):
    with pytest.raises(mc.InputError, match="cannot take the built-in name"):
        mc.get_pub(pub)


@pytest.mark.parametrize(
    ("source", "spec", "cause"),
    [
        ("", "absent.py:Mine", "no such Python file"),
        ("", "their_pubs.py", "their_pubs.py:OBJECT"),
        ("", "their_pubs.py:", "defines no ''"),
        ("", "their_pubs.py:Absent", "defines no 'Absent'"),
        ("", "their_pubs.py:math", "is not an IidPub"),
        ("", "their_pubs.py:nameless", "needs a name"),
        ("", "hofding", "choose from 'hoeffding'"),
        ("def (", "bad.py:x", "SyntaxError"),
        ("\0", "bad.py:x", "null bytes"),
        ("import no_such_module", "bad.py:x", "no_such_module"),
        ("raise SystemExit(0)", "bad.py:x", "SystemExit"),
        ("import microchoice as mc\nclass x(mc.IidPub): name = 'x'", "bad.py:x", "abstract"),
        ("import sympy\nx = sympy.Symbol('alpha')", "bad.py:x", "it may use"),
        ("import sympy\nx = 1 - sympy.Symbol('p')", "bad.py:x", "pub_from_tail"),
        ("import sympy\nx = sympy.sin(sympy.Symbol('n'))", "bad.py:x", "cannot be enclosed"),
        ("import sympy\nx = sympy.Symbol('n') > 0", "bad.py:x", "must be a sympy expression"),
    ],
)
def test_what_cannot_be_loaded_is_one_message_and_status_2(cli, source, spec, cause):
    Path("bad.py").write_text(source)
    result = cli("check-pub", spec)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_an_edited_file_is_read_again():
    Path("edited.py").write_text("import sympy\nx = sympy.Integer(1)")
    assert mc.get_pub("edited.py:x").gap(errors=0, n=1, log_inv_delta=1.0) == 1
    Path("edited.py").write_text("import sympy\nx = sympy.Integer(2)")
    assert mc.get_pub("edited.py:x").gap(errors=0, n=1, log_inv_delta=1.0) == 2


def test_check_pub_exits_with_0_or_1(cli):
    good, bad = cli("check-pub", "their_pubs.py:Mine"), cli("check-pub", "their_pubs.py:shrunk")
    assert (good.status, bad.status) == (0, 1)
    assert "The PUB 'mine' passed" in good.out
    assert "fails with probability 0.529, but delta = 0.5" in bad.out


@pytest.mark.usefixtures("installed")
def test_pubs_lists_entry_points_without_running_them(cli):
    rows = cli("pubs").out.splitlines()
    assert any(row.startswith("mine ") and "Not built in: their_pubs:Mine" in row for row in rows)
    assert any(row.startswith("hoeffding ") and "ignored" in row for row in rows)
    assert any(row.split()[:2] == ["serfling", "without-replacement"] for row in rows)
    assert "their_pubs" not in sys.modules


@pytest.mark.usefixtures("installed")
def test_an_entry_point_can_be_broken_but_cannot_replace_a_built_in():
    assert type(mc.get_pub("hoeffding")) is Hoeffding
    with pytest.raises(mc.InputError, match="'broken' from their_pubs:absent"):
        mc.get_pub("broken")


def test_a_bad_pub_is_a_usage_error_for_pytest(pytester):
    result = pytester.runpytest("-p", "proofs_checks.report.plugin", "--pub", "absent.py:Mine")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*--pub: cannot read*absent.py*"])
