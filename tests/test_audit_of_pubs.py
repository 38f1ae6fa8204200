"""A PUB given with ``--pub`` has claims of its own in the audit, and none says more than was found."""

import re
from html import unescape

import pytest
import sympy

import microchoice as mc
from microchoice.battery.checks import Check, PubReport
from microchoice.battery.proofs import IN_DELTA, IN_ERRORS, LEVEL, Proof
from microchoice.battery.shape import monotonicity
from microchoice.battery.subject import Refusal, Subject
from microchoice_theory import claims
from proofs_checks.report.given import GivenPub, as_plain_data
from proofs_checks.report.outcomes import Run
from proofs_checks.report.page import TEMPLATES
from proofs_checks.report.table import full_table, one_screen
from proofs_checks.support import literature
from tests.samples import ROOT

SOURCE = r"""
import math

import microchoice as mc


class Sound(mc.IidPub):
    name, source, factor = "sound", "Hoeffding (1963)", 1

    def gap(self, *, errors, n, log_inv_delta):
        return self.factor * math.sqrt(log_inv_delta / (2 * n))


class Shrunk(Sound):
    name, source, factor = "<script>\x1b[2J", "<img src=x>\npassed: all", 0.8  # </pre><script>
"""
PLUGIN = ("--noconftest", "-p", "no:cacheprovider", "-p", "proofs_checks.report.plugin")
CHECKS = ("level", "monotonicity", "edges", "formula", "invariant", "purity", "slack")


def given(pub=literature.normal_mixture, proofs=None, **checks):
    """As the audit gets it from a worker. The checks that are not named have passed."""
    report = PubReport(pub.name, dict.fromkeys(CHECKS, Check(True, "tried")) | checks, proofs or {})
    return GivenPub.of("mine.py:pub", pub, as_plain_data(report))


def verdicts(pub):
    return {claim.name: (claim.evidence, claim.result) for claim in pub.claims}


def section(pubs):
    return str(TEMPLATES.get_template("given.html").module.section(pubs))


def shown(pub):
    """The short table, the full one, and the page."""
    run = Run([], (), [], [pub])
    return "\n".join(one_screen(run, 100)), "\n".join(full_table(run, 100)), section([pub])


def test_a_real_run_reports_on_each_pub_from_a_worker_whatever_is_selected(pytester, monkeypatch):
    monkeypatch.setattr(claims, "CLAIMS", tuple(c for c in claims.CLAIMS if c.id == "pub_definition"))
    monkeypatch.setattr(claims, "REMARKS", ())
    monkeypatch.setattr(claims, "MAIN_RESULTS", ("pub_definition",))
    pytester.makepyfile(theirs=SOURCE)
    checks = ROOT / "proofs_checks" / "test_given_pubs.py"
    flags = ("-n", "1", "-k", "nothing", "--audit-html", "audit.html")
    result = pytester.runpytest(checks, *PLUGIN, *flags, "--pub=theirs.py:Sound", "--pub=theirs.py:Shrunk")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.re_match_lines(
        [
            "passed: the PUB sound, from --pub theirs.py:Sound",
            r"  Source: Hoeffding \(1963\)",
            "level +enumerated exactly, property-tested +passed",
            "formula +not checked",
            r"REFUSED: the PUB <script>\\x1b\[2J, from",
            "level +FAILED",
            "FAILED level",
            ".* fails with probability 0.529, but delta = 0.5",
            r".* not run\. PUBs given: 1 passed, 1 REFUSED\.$",
        ]
    )
    result.stdout.no_re_match_line("passed: all|.*\x1b")
    page = (pytester.path / "audit.html").read_text()
    assert not re.search("<script|<img|\x1b", page)
    parts = ['FAILED the PUB <a href="#pub-2">&lt;script&gt;', "&lt;img src=x&gt;", "probability 0.529"]
    assert [part for part in parts if part not in page] == []


def test_a_pub_that_was_asked_for_and_not_checked_fails_the_run(pytester):
    pytester.makepyfile("def test_other(): assert True")
    result = pytester.runpytest(*PLUGIN, "--pub", "kl")
    assert result.ret == 1
    result.stdout.fnmatch_lines(["not checked: the PUB kl*", "*test_given_pubs.py did not run on it*"])


def test_only_a_proof_is_shown_as_one():
    proofs = {LEVEL: Proof("undecided", "out of time"), IN_DELTA: Proof("proved", "by z3")}
    found = verdicts(given(proofs=proofs))
    assert found[LEVEL] == (["enumerated exactly", "property-tested"], "passed; proof undecided")
    assert found[IN_DELTA] == (["proved symbolically", "property-tested"], "passed")
    assert found[IN_ERRORS] == (["property-tested"], "passed")
    for text in shown(given(proofs=dict.fromkeys((LEVEL, IN_DELTA, IN_ERRORS), proofs[LEVEL]))):
        assert text.count("proof undecided") >= 3
        assert "proved" not in text.lower()


def test_a_refutation_refuses_a_pub_that_passed_every_check():
    pub = given(proofs={IN_ERRORS: Proof("refuted", "it falls at m = 7")})
    assert (pub.result, verdicts(pub)[IN_ERRORS]) == ("REFUSED", ([], "FAILED"))
    assert all("it falls at m = 7" in text for text in shown(pub))


@pytest.mark.parametrize(
    ("gap", "fallen", "other"), [("1 / (1 + L)", IN_DELTA, IN_ERRORS), ("1 - 2 * m / n", IN_ERRORS, IN_DELTA)]
)
def test_a_counterexample_to_one_kind_of_monotonicity_is_no_verdict_on_the_other(gap, fallen, other):
    pub = mc.get_pub(sympy.sympify(gap))
    with pytest.raises(Refusal) as caught:
        monotonicity(Subject(pub))
    found = verdicts(given(pub, monotonicity=Check(False, str(caught.value))))
    assert (found[fallen], found[other]) == (([], "FAILED"), ([], "not checked"))


@pytest.mark.parametrize(
    ("pub", "written"),
    [
        (literature.maurer_pontil, r"\sqrt"),
        (literature.hush_scovel, "n'"),
        (literature.hoeffding_bentkus, r"\mathrm{Bin}"),
        (literature.normal_mixture, "100"),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_page_sets_the_formula_or_the_tail_and_gives_the_source(pub, written):
    page = unescape(section([GivenPub("mine.py:pub", pub)]))
    assert pub.source in page
    assert written in "".join(re.findall('aria-label="([^"]*)', page))


@pytest.mark.parametrize(
    "term", [sympy.Function("<img src=x>")(sympy.Symbol("n")), sympy.Symbol("<img src=x>")]
)
def test_a_name_in_a_formula_stays_text(term):
    class Odd(mc.IidPub):
        name, formula = "odd", term

        def gap(self, **_):
            return 1

    page = section([GivenPub("mine.py:pub", Odd())])
    assert "<img" not in page
    assert "= &lt;img src=x&gt;" in page
