"""The registry of claims is whole: each claim has a check, live links to code, and claims under it."""

import pytest
import sympy

from microchoice_theory.claims import CLAIMS, MAIN_RESULTS, REMARKS
from proofs_checks.report.links import depths, linked_source
from proofs_checks.report.plugin import CHECKED
from proofs_checks.report.table import HEADINGS

IDS = [claim.id for claim in CLAIMS]


def test_every_claim_has_a_check_and_every_check_names_a_claim_or_a_remark(request):
    checked = request.config.stash[CHECKED]
    if checked is None:
        pytest.skip("only a part of proofs_checks was collected")
    assert set(checked) - {remark.id for remark in REMARKS} == set(IDS)


def test_ids_are_distinct_and_uses_form_a_graph_without_cycles():
    assert sorted(depths(CLAIMS + REMARKS)) == sorted(entry.id for entry in CLAIMS + REMARKS)


def test_the_main_results_are_claims():
    assert set(MAIN_RESULTS) <= set(IDS)


@pytest.mark.parametrize("claim", CLAIMS, ids=IDS)
def test_the_claim_is_stated_and_its_code_exists(claim):
    assert isinstance(claim.statement, sympy.Basic)
    for formula in (claim.statement, claim.printed):
        assert formula not in (sympy.true, sympy.false), "sympy has evaluated the formula away"
    assert (claim.kind == "erratum") == (claim.printed is not None), "only an erratum has a printed form"
    assert (claim.kind in ("erratum", "hazard")) == bool(claim.witness)
    assert claim.code
    assert_links_are_sound(claim)


@pytest.mark.parametrize("remark", REMARKS, ids=[remark.id for remark in REMARKS])
def test_the_remark_is_worded_and_its_code_exists(remark):
    assert remark.text.strip()
    assert_links_are_sound(remark)


def assert_links_are_sound(entry):
    assert entry.kind in HEADINGS
    assert not any(own in entry.source for own in ("Gat (2003)", "docs/")), "a source is other literature"
    for link in entry.code:
        assert link.startswith("microchoice.")
        assert linked_source(link)
