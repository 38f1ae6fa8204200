"""The registry of claims is whole: each claim has a check, live links to code, and claims under it."""

import pytest
import sympy

from microchoice_theory.claims import CLAIMS, REMARKS
from proofs_checks.report.links import depths, linked_source
from proofs_checks.report.plugin import CHECKED

IDS = [claim.id for claim in CLAIMS]


def test_every_claim_has_a_check_and_every_check_names_a_claim(request):
    checked = request.config.stash[CHECKED]
    if checked is None:
        pytest.skip("only a part of proofs_checks was collected")
    assert checked == set(IDS)


def test_ids_are_distinct_and_uses_form_a_graph_without_cycles():
    assert sorted(depths(CLAIMS + REMARKS)) == sorted(entry.id for entry in CLAIMS + REMARKS)


@pytest.mark.parametrize("claim", CLAIMS, ids=IDS)
def test_the_claim_is_stated_and_its_code_exists(claim):
    assert isinstance(claim.statement, sympy.Basic)
    assert claim.statement not in (sympy.true, sympy.false), "sympy has evaluated the statement away"
    assert not any(own in claim.source for own in ("Gat (2003)", "docs/")), "a source is other literature"
    assert claim.code
    for link in claim.code:
        assert link.startswith("microchoice.")
        assert linked_source(link)
    assert (claim.kind == "erratum") == (claim.printed is not None)
    assert (claim.kind in ("erratum", "hazard")) == bool(claim.witness)
