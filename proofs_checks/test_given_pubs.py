"""Each PUB given with ``--pub`` passes the battery. The audit makes the PUB's claims from this one run of it."""

from dataclasses import replace

import pytest

from microchoice import check_pub
from microchoice.render.text import printable
from proofs_checks.coq.build import is_installed
from proofs_checks.coq.own_proofs import check_of_the_proof
from proofs_checks.report.given import COQ_PROOF, as_plain_data
from proofs_checks.report.plugin import GIVEN_PUBS


def pytest_generate_tests(metafunc):
    metafunc.parametrize("spec", metafunc.config.stash[GIVEN_PUBS])


def test_a_given_pub_passes(spec, pytestconfig, record_property, request):
    pubs = pytestconfig.stash[GIVEN_PUBS]
    report = check_pub(pubs[spec])
    if hasattr(pubs[spec], "coq_proof") and (is_installed() or pytestconfig.getoption("require_coq")):
        proof = check_of_the_proof(request.getfixturevalue("coq"), pubs[spec])
        report = replace(report, checks={**report.checks, COQ_PROOF: proof})
    record_property("pub", (list(pubs).index(spec), as_plain_data(report)))
    if not report.passed:
        pytest.fail("\n".join(map(printable, str(report).split("\n"))), pytrace=False)
