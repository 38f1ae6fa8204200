"""The package's public names, as Python and a type checker see them."""

import re
import subprocess
import sys

import pytest

import microchoice as mc
from microchoice.pubs.registry import BUILT_IN
from tests.samples import ROOT


def test_every_public_name_loads_and_is_listed():
    starred = {}
    exec("from microchoice import *", starred)
    assert starred.keys() - {"__builtins__"} == set(mc.__all__) <= set(dir(mc))
    assert all(getattr(mc, name).__name__.removeprefix("microchoice.") == name for name in mc.__all__)
    assert not hasattr(mc, "no_such_name")


def test_the_version_is_the_command_s(cli):
    assert cli("--version").out == f"microchoice {mc.__version__}\n"
    assert "__version__" in dir(mc)


def test_importing_is_light_and_the_framework_needs_no_import_of_its_own():
    program = "import sys, microchoice as mc; print('numpy' in sys.modules, mc.framework.uniform(0, 'a'))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False [Fraction(1, 1)]\n"


def test_mypy_knows_each_built_in_pub_s_kind(tmp_path, monkeypatch):
    api = pytest.importorskip("mypy.api")
    lines = ["import microchoice as mc"]
    for name, pub in BUILT_IN.items():
        ghost = "" if isinstance(pub, mc.IidPub) else ", n_test=9"
        lines.append(f"reveal_type(mc.get_pub({name!r}).gap(errors=1, n=9, log_inv_delta=2.0{ghost}))")
    lines += [
        "if isinstance(pub := mc.get_pub(input()), mc.IidPub):",
        "    reveal_type(pub.gap(errors=1, n=9, log_inv_delta=2.0))",
        "reveal_type(mc.get_pub(input()))",
    ]
    (tmp_path / "program.py").write_text("\n".join(lines))
    monkeypatch.chdir(ROOT)
    out, _, status = api.run(["--follow-imports=silent", str(tmp_path / "program.py")])
    assert status == 0, out
    *gaps, either = re.findall(r'Revealed type is "(?:builtins\.)?(.*)"', out)
    assert gaps == ["float"] * (len(BUILT_IN) + 1)
    assert re.findall(r"\w*(?:Pub|Any)\b", either) == ["IidPub", "WithoutReplacementPub"]
