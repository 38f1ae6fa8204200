"""Every statement in theory/coq is proved, and a claim earns "proved in Coq" from those that it names."""

import re

import pytest

from microchoice_theory.claims import CLAIMS
from proofs_checks.coq.statements import module, statements, texts
from proofs_checks.coq.theorems import faults, used_by_the_proof
from proofs_checks.coq.witnesses import TIES
from proofs_checks.support.marks import PARTLY_IN_COQ, PROVED_IN_COQ, checks

NAMED = [
    pytest.param(
        claim.id,
        claim.coq,
        id=claim.id,
        marks=checks(claim.id, PARTLY_IN_COQ if claim.beyond_coq else PROVED_IN_COQ),
    )
    for claim in CLAIMS
    if claim.coq
]
OTHERS = [name for name in statements() if not any(name in claim.coq for claim in CLAIMS)]


@pytest.fixture(scope="session")
def unproved(coq, request):
    """The faults among the statements that this run asks about."""
    asked = (item.callspec.params["names"] for item in request.session.items if _asks(item))
    return faults(coq, sorted({name for names in asked for name in names}))


def _asks(item):
    return "unproved" in getattr(item, "fixturenames", ())


@pytest.mark.parametrize(("claim", "names"), NAMED)
def test_coq_proves_theorems_that_say_what_the_claim_says(claim, names, unproved, coq, reader, request):
    for name in names:
        assert name not in unproved, unproved[name]
        ties = [tie for tie in TIES if (tie.claim, tie.theorem) == (claim, name)]
        assert ties, f"no witness ties {name} to {claim}"
        for tie in ties:
            reader.confirm(tie)
    if request.config.getoption("audit_html"):
        request.node.user_properties.append(("coq_uses", (claim, claims_under(coq, names))))


def claims_under(coq, names):
    """A theorem that several claims name stands for none of them."""
    owners = ([claim.id for claim in CLAIMS if name in claim.coq] for name in used_by_the_proof(coq, names))
    return sorted({ids[0] for ids in owners if len(ids) == 1})


def test_coq_says_what_a_proof_rests_on(coq):
    """Theorem 1 is proved by a potential, and not by the paper's induction."""
    under = claims_under(coq, ["theorem_1"])
    assert "g_wor" in under
    assert "invariant" not in under


@pytest.mark.parametrize("names", [pytest.param([name], id=name) for name in OTHERS])
def test_coq_proves_a_statement_that_no_claim_names(names, unproved):
    assert names[0] not in unproved, unproved[names[0]]


def test_coq_finds_no_statement_beyond_those_that_are_checked(coq):
    """This fails too if two share a name, or if one is not written ``Definition name : Prop :=`` at the margin."""
    modules = " ".join(map(module, texts("statements")))
    listed = coq.answer(
        f"Require {modules}.\nSearch headconcl:Prop inside {modules}.", "listing the statements"
    )
    found = re.findall(r"^(?:\S+\.)?([^\s.]+):\s+Prop$", listed, re.MULTILINE)
    assert sorted(found) == sorted(statements())


def test_the_statements_can_be_read_without_the_proofs(coq):
    for file in texts("statements"):
        assert [other for other in coq.requires[file] if not other.startswith("statements/")] == [], file


def test_a_claim_names_only_statements_that_exist():
    assert {name for claim in CLAIMS for name in claim.coq} - statements().keys() == set()


def test_nothing_is_admitted_or_assumed_even_where_no_theorem_uses_it():
    command = r"(?:^|\.\s)\s*(?:Local |Global )?(Admitted|Axioms?|Parameters?|Conjectures?)\b"
    for file, text in (texts("statements") | texts("proofs")).items():
        code = re.sub(r"\(\*.*?\*\)", "", text, flags=re.DOTALL)
        assert re.findall(command, code, re.MULTILINE) == [], file
