"""The audit's table and page report what really happened. Each case runs pytest on a toy registry."""

import re
import shutil
from pathlib import Path

import pytest

from microchoice_theory.claims import CLAIMS
from proofs_checks.report.formulas import rendered

CHECKS = Path(__file__).parents[1] / "proofs_checks"

CONFTEST = """
import sympy
import microchoice_theory.claims as registry
from microchoice_theory.claim import Claim

pytest_plugins = ["proofs_checks.report.plugin"]
x = sympy.Symbol("x")
registry.CLAIMS = (
    Claim(id="first", title="a <b>", place="s1", statement=x >= 0, code=("microchoice.search:least_true",)),
    Claim(id="second", title="c", place="s2", statement=x > 1, code=("microchoice.search:{code}",), uses=("first",)),
)
"""
TESTS = """
import pytest
from proofs_checks.support.marks import *

@checks("first", PROVED)
def test_a():
    assert 1 + 1 == 2

@checks("{claim}", SIMULATED)
def test_b():
    {body}
"""


@pytest.fixture
def audit(pytester):
    def run(*flags, code="least_true", claim="second", body="assert 2 > 1"):
        toy = pytester.mkpydir("proofs_checks")
        for folder in ("report", "support"):
            shutil.copytree(CHECKS / folder, toy / folder)
        shutil.copy(CHECKS / "test_registry.py", toy)
        pytester.makeconftest(CONFTEST.format(code=code))
        (toy / "test_toy.py").write_text(TESTS.format(claim=claim, body=body))
        return pytester.runpytest_subprocess("proofs_checks", *flags)

    return run


def test_a_failed_check_shows_as_failed_and_gives_no_evidence(audit, pytester):
    result = audit("--audit-html", "audit.html", body="assert 1 > 2")
    result.stdout.re_match_lines(
        [r"first +s1 +proved symbolically +passed 1 of 1", r"second +s2 +FAILED 1 of 1"]
    )
    page = (pytester.path / "audit.html").read_text()
    assert all(
        part in page for part in ("FAILED 1 of 1", '<img alt="x &gt; 1"', "<svg", "least_true", "a &lt;b&gt;")
    )
    assert not re.search(r'<script|<link|src="(?!data:)', page)


def test_every_real_formula_can_be_set():
    statements = [s for claim in CLAIMS for s in (claim.statement, claim.printed) if s is not None]
    assert all("<img" in rendered(statement) for statement in statements)


@pytest.mark.parametrize("selection", [("-k", "second"), ("-m", "claim(id='second')")])
def test_one_claim_can_be_selected(audit, selection):
    result = audit(*selection)
    assert result.ret == 0
    result.stdout.fnmatch_lines(["second*simulated*passed 1 of 1", "2 claims: 1 not run, 1 passed."])


@pytest.mark.parametrize("fault", [{"claim": "first"}, {"code": "gone"}, {"body": "pytest.skip()"}], ids=str)
def test_an_unchecked_claim_or_a_dead_link_fails_the_run(audit, fault):
    assert audit(**fault).ret == 1
