"""The audit's table and page report what really happened. Whole runs are of pytest on a toy registry."""

import re
import shutil
from html import unescape
from itertools import combinations
from pathlib import Path

import pytest
import sympy
from sympy import And, Eq, Implies, Sum, log, sqrt

from microchoice_theory.claim import Claim, Evidence
from microchoice_theory.claims import CLAIMS, MAIN_RESULTS, REMARKS
from microchoice_theory.notation import G_c, L, c, classifiers, delta, delta_o, j, m, mu, n, n_test, t, t_next
from microchoice_theory.terms import P_z, SumOver, named, primitive
from proofs_checks.report.formulas import abbreviations
from proofs_checks.report.graph import arrows, drawing
from proofs_checks.report.outcomes import Check, Finding, Run
from proofs_checks.report.page import TEMPLATES, page
from proofs_checks.report.sources import arithmetic, opening
from proofs_checks.report.table import one_screen
from proofs_checks.report.tex import tex

CHECKS = Path(__file__).parents[1] / "proofs_checks"

CONFTEST = """
import sympy
import microchoice_theory.claims as registry
from microchoice_theory.claim import Claim, Remark

pytest_plugins = ["proofs_checks.report.plugin", "proofs_checks.coq.plugin"]
x, code = sympy.Symbol("x"), ("microchoice.numerics.search:least_true",)
registry.CLAIMS = (
    Claim(id="first", title="a <b>", place="s1", statement=x >= 0, code=code, coq={coq}),
    Claim(id="second", title="c", place="s2", statement=x > 1, uses=("first",),
          code=("microchoice.numerics.search:{code}",)),
)
registry.REMARKS = (Remark(id="aside", title="d", place="s3", text="In words.", code=code, kind="hazard"),)
registry.MAIN_RESULTS = ("first",)
"""
TESTS = """
import pytest
from proofs_checks.support.marks import *
from proofs_checks.support.statements import stated

@checks("first", PROVED)
@pytest.mark.parametrize("case", [1, 2])
def test_a_sum_is_right(case):
    assert stated("first").rhs == 0 and stated("second").rhs == 1

@checks("{claim}", SIMULATED)
def test_b():
    {body}

@checks("aside", EXAMPLES)
def test_c():
    {aside}
"""
IN_COQ = """
from proofs_checks.support.marks import *

@checks("first", PROVED_IN_COQ)
def test_d(coq):
    pass
"""


@pytest.fixture
def audit(pytester):
    def run(*flags, code="least_true", claim="second", body="stated('second')", aside="pass", coq=()):
        toy = pytester.mkpydir("proofs_checks")
        for folder in ("report", "support"):
            shutil.copytree(CHECKS / folder, toy / folder)
        shutil.copytree(CHECKS / "coq", toy / "coq", ignore=shutil.ignore_patterns("test_*"))
        shutil.copy(CHECKS / "test_registry.py", toy)
        pytester.makeconftest(CONFTEST.format(code=code, coq=coq))
        (toy / "test_toy.py").write_text(TESTS.format(claim=claim, body=body, aside=aside))
        if coq:
            shutil.copytree(CHECKS.parent / "theory/coq/statements", pytester.path / "theory/coq/statements")
            (toy / "test_in_coq.py").write_text(IN_COQ)
        return pytester.runpytest_subprocess("proofs_checks", *flags)

    return run


def test_a_run_ends_with_the_main_results_and_counts_no_remark(audit):
    result = audit("-n", "1")
    assert result.ret == 0
    result.stdout.re_match_lines([r"first +s1 +proved symbolically +passed 2 of 2", "2 claims: 2 passed.$"])
    result.stdout.no_re_match_line("second|aside")


def test_a_failed_check_shows_as_failed_and_gives_no_evidence(audit, pytester):
    result = audit("-v", "--audit-html", "audit.html", body="assert 1 > 2")
    result.stdout.re_match_lines([r"second +s2 +FAILED 1 of 1", "Hazards", "aside", "FAILED second: test_b"])
    html = (pytester.path / "audit.html").read_text()
    parts = ["FAILED 1 of 1", 'aria-label="&gt; 1"', "least_true", "a &lt;b&gt;", "In words."]
    parts += [
        "passed 2 of 2 cases",
        "<b>read the statement",
        "did not read the statement",
        "assert</span> 1 &gt; 2",
    ]
    assert [part for part in parts if part not in html] == []
    assert html.count("A sum is right") == 1
    assert set(re.findall(r'href="#([^"]*)"', html)) <= set(re.findall(r' id="([^"]*)"', html))
    assert not re.search(r'<script|<link|src=|href="(?!#)', html)


def test_a_failed_remark_fails_the_run(audit):
    result = audit(aside="assert 1 > 2")
    assert result.ret == 1
    result.stdout.fnmatch_lines(["FAILED remark aside: test_c", "2 claims: 2 passed. Remarks FAILED: 1."])


@pytest.mark.parametrize("selection", [("-k", "second or aside"), ("-m", "claim(id='second') or remark")])
def test_claims_and_remarks_can_be_selected(audit, selection):
    result = audit(*selection)
    assert result.ret == 0
    result.stdout.fnmatch_lines(
        ["second*simulated*passed 1 of 1", "aside*passed 1 of 1", "2 claims: 1 not run, 1 passed."]
    )


@pytest.mark.parametrize("fault", [{"claim": "first"}, {"code": "gone"}, {"body": "pytest.skip()"}], ids=str)
def test_an_unchecked_claim_or_a_dead_link_fails_the_run(audit, fault):
    assert audit(**fault).ret == 1


def test_a_claim_fails_if_only_the_checks_of_another_read_it(audit):
    result = audit("-n", "1", body="pass")
    assert result.ret == 1
    result.stdout.fnmatch_lines(
        ["FAILED second: no check * read its statement", "2 claims: 1 passed, 1 failed."]
    )


@pytest.mark.parametrize(("flags", "status"), [((), 0), (("--require-coq",), 1)])
def test_without_coq_no_claim_has_its_grade_and_the_report_says_why(
    audit, pytester, monkeypatch, flags, status
):
    monkeypatch.setenv("PATH", "")
    result = audit("--audit-html", "audit.html", *flags, coq=("g_iid",))
    assert result.ret == status
    result.stdout.no_re_match_line("first .* proved in Coq")
    if status:
        result.stdout.fnmatch_lines(["Coq is not installed. *apt-get install*"])
    else:
        warning = "The Coq proofs were not checked in this run: Coq is not installed."
        result.stdout.fnmatch_lines(["first*proved symbolically*", warning])
        html = (pytester.path / "audit.html").read_text()
        assert [
            part for part in (warning, ">not checked in this run<", ">is_iid_pub<") if part not in html
        ] == []


def finding(*checks, expected=None, **fields):
    """A finding whose checks, each a grade and the formulas that it read, all passed."""
    found = Finding(Claim(id="x", title="", place="", code=(), statement=n > 1, **fields), expected=expected)
    for place, (grade, *read) in enumerate(checks):
        found.record(Check(f"test_{place}", frozenset([grade]), "passed", frozenset(read)))
    return found


def test_a_proof_counts_only_if_it_read_the_statement():
    assert finding([Evidence.PROVED, "statement"]).strongest == "proved symbolically"
    assert finding([Evidence.PROVED], [Evidence.EXAMPLES, "statement"]).evidence == ["checked on examples"]


def test_a_premise_and_a_citation_are_no_evidence_by_themselves():
    assert finding([Evidence.PREMISE, "statement"], source="A book").evidence == []


def test_once_all_its_checks_have_run_each_formula_of_a_claim_must_have_been_read():
    blind, premise = [Evidence.EXAMPLES], [Evidence.PREMISE, "statement"]
    assert finding(blind, expected=2).status == "passed"
    assert finding(blind, premise, expected=2).status == "failed"
    assert finding(premise, expected=1).status == "failed"
    assert finding([Evidence.PROVED, "statement"], expected=1, printed=n > 2).status == "failed"
    assert finding([Evidence.PROVED, "statement", "printed"], expected=1, printed=n > 2).status == "passed"


@pytest.mark.parametrize("outcome", ["passed", "failed"])
def test_the_real_registry_ends_on_one_screen(outcome):
    check = Check("test_" + "long" * 30, frozenset([Evidence.CROSS_CHECKED]), outcome, frozenset())
    findings = [Finding(entry, {str(i): check for i in range(100)}) for entry in CLAIMS + REMARKS]
    lines = one_screen(Run(findings, MAIN_RESULTS, []), 80)
    assert len(lines) <= 33
    assert max(map(len, lines)) <= 80
    assert [line.split()[0] for line in lines[1 : len(MAIN_RESULTS) + 1]] == list(MAIN_RESULTS)


def typeset(statement):
    return str(TEMPLATES.get_template("parts.html").module.formula(statement))


def test_every_real_formula_can_be_set_and_no_name_in_it_has_two_meanings():
    for claim in CLAIMS:
        for formula in (claim.statement, claim.printed):
            if formula is not None:
                shown = re.sub("<[^>]*>", "", typeset(formula))
                assert shown.strip(), claim.id
                assert not re.search(r"\\|#\d", shown), f"{claim.id} has TeX that was not understood"
                names = [name.tex for name in abbreviations(formula)]
                assert len(names) == len(set(names)), claim.id


@pytest.mark.parametrize(
    ("term", "written"),
    [
        (G_c(c, mu(c) * delta_o / 2), r"G_{{c}}({\mu({c})\delta_{o}/2})"),
        (sqrt(log(1 / delta) / (2 * n)), r"\sqrt{\dfrac{\log(1/\delta)}{2n}}"),
        (sqrt(2 * L / n), r"\sqrt{\dfrac{2L}{n}}"),
        ((n + n_test) / n * sqrt(L / 2), r"\dfrac{n+n'}{n}\sqrt{L/2}"),
        (t_next / t * delta_o / 2, r"\dfrac{t_{j+1}}{t_j}\delta_{o}/2"),
        (4 * (n + n_test) * m, r"4m(n+n')"),
        (1 - m / n - L, r"1-L-\dfrac{m}{n}"),
        ((1 - delta) ** (m / (2 * n)), r"{(1-\delta)}^{m/(2n)}"),
        (P_z(m >= 1, m <= n), r"\mathbf{P}_{\mathbf{z}}(m\geq1\midm\leqn)"),
        (SumOver(mu(c) + 1, c, classifiers), r"\sum_{c\in\mathcal{C}}(\mu({c})+1)"),
        (Sum(j, (j, 1, n)) ** 2, r"{\left(\sum_{j=1}^{n}j\right)}^{2}"),
        (primitive("times", r"#1 \cdot #2")(m + 1, n), r"{(m+1)}\cdot{n}"),
    ],
    ids=str,
)
def test_a_term_is_written_as_in_the_paper(term, written):
    assert re.sub(r"\\[, ]| ", "", tex(term)) == written


def reading(statement):
    """The words and the TeX that are shown, in order."""
    found = re.findall(r'<i>([^<]+)|aria-label="([^"]*)', typeset(statement))
    return " ".join(word or unescape(text) for word, text in found)


def test_a_chain_reads_in_order_and_an_abbreviation_is_spelled_out():
    a, b, d, x = sympy.symbols("a b d x")
    z = named("z", a + 1)
    assert reading(Implies(x >= 0, And(b <= a, Eq(z, d), d <= b))) == (
        r"if x \geq 0 then z = d \leq b \leq a where z = a + 1"
    )
    assert reading(And(x >= b, a <= b, x <= d)) == r"a \leq b \leq x \leq d"


def test_code_opens_at_its_arithmetic():
    source = (
        'def f(\n    x,\n):\n    """Doubles."""\n    if x < 0:\n        raise ValueError\n    return 2 * x\n'
    )
    assert arithmetic(source) == "return 2 * x"
    for link in {link for entry in CLAIMS + REMARKS for link in entry.code}:
        assert not opening(link).startswith(("class ", "@", '"""')), link


def test_in_the_graph_a_claim_is_right_of_what_it_uses_and_no_boxes_overlap():
    below = arrows({entry.id: entry.uses for entry in CLAIMS + REMARKS}, [claim.id for claim in CLAIMS])
    boxes = drawing(below).boxes
    assert boxes.keys() == below.keys()
    assert all(boxes[used][0] < boxes[name][0] for name in below for used in below[name])
    for (x0, y0, width), (x1, y1, _) in combinations(sorted(boxes.values()), 2):
        assert x0 + width < x1 or abs(y0 - y1) > 22


def test_every_link_of_the_real_page_leads_to_one_place_and_definitions_are_a_click_away():
    html = page(Run([Finding(entry) for entry in CLAIMS + REMARKS], MAIN_RESULTS, []), CHECKS.parent)
    anchors = re.findall(r' id="([^"]*)"', html)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'href="#([^"]*)"', html)) <= set(anchors)
    claim = re.search(r'<section id="g_iid">.*?</section>', html, re.DOTALL)[0]
    line = re.search(r'href="#([^"]*)">is_iid_pub<', claim)[1]
    assert re.search(rf'id="{line}">.*>Definition</span> is_iid_pub ', html)
    assert "true error rate" in claim
