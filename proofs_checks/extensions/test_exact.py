"""Method ``exact``: whole runs, the invariant in coupled worlds, and exact failure probabilities."""

from fractions import Fraction

import pytest

import microchoice as mc
from microchoice_theory.extensions.exact import exact_tail
from microchoice_theory.paper.s7_theorem_1 import THEOREM_1_GIVEN_Z, THEOREM_1_IID
from microchoice_theory.twins import TWINS
from microchoice_theory.worlds.enumeration import failure_given_z, failure_iid
from proofs_checks.support.coupled_runs import NO_MARGIN, make_case
from proofs_checks.support.data_sets import CASES
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, PROPERTY_TESTED, checks
from proofs_checks.support.naive_perceptron import naive_run
from proofs_checks.support.pubs import assert_same_trace
from proofs_checks.support.small_worlds import PLANE, WORLDS, Discounted, Exact, holds, line_world


def coupled_case(pub, seed, *, coupled=True):
    return make_case(pub, seed, max_points=12, max_steps=6, coupled=coupled, exact=True)


@checks("exact_theorem", CROSS_CHECKED)
@pytest.mark.parametrize(
    ("case", "pub"),
    [
        ("defaults", None),
        ("more test points", "gat-wor"),
        ("fewer test points", None),
        ("other step weights", None),
        ("separable", None),
        ("last goes past the close", "gat-wor"),
        ("as printed, with ties", None),
    ],
)
def test_the_certificate_is_the_naive_versions(case, pub):
    (X, y), options = CASES[case]
    options = {"max_steps": 6, "seed": 3, "method": "exact"} | options
    certificate = mc.certify_perceptron(X, y, pub=pub, **options)
    run = naive_run(X.tolist(), y.tolist(), pub=TWINS[pub or "hypergeometric"], **options)
    assert [step.errors for step in certificate.trace] == run.errors
    assert [step.rank for step in certificate.trace if step.rank is not None] == run.ranks
    assert_same_trace(certificate.trace, run.steps)
    assert (certificate.step, certificate.risk_bound) == (run.kept, certificate.trace[run.kept].risk_bound)


@checks("exact_invariant", PROPERTY_TESTED)
@pytest.mark.parametrize(
    "pub", [mc.get_pub("hypergeometric"), mc.get_pub("gat-wor"), NO_MARGIN], ids=lambda pub: pub.name
)
def test_the_invariant_holds_and_r_is_often_the_true_rank(pub):
    cases = [coupled_case(pub, seed) for seed in range(150)]
    excesses = [excess for case in cases for excess in case.rank_excesses()]
    assert [case for case in cases if not case.meets_realised_form()] == []
    assert min(excesses) == 0 < max(excesses)
    assert excesses.count(0) >= 100
    assert sum(len(case.covered) > 3 for case in cases) >= 25


@checks("exact_invariant", PROPERTY_TESTED)
def test_the_invariant_needs_the_coupling():
    cases = (coupled_case(mc.get_pub("gat-wor"), seed, coupled=False) for seed in range(60))
    assert sum(not case.meets_realised_form() for case in cases) >= 10


@checks("exact_theorem", ENUMERATED)
@pytest.mark.parametrize(
    "world", ["ten points", "more training points", "more test points", "a plane with ties and duplicates"]
)
def test_some_splits_fail_but_no_more_than_half_of_delta(world):
    z, n, max_steps, step_weights = WORLDS[world]
    accounting = Exact(n=n, n_test=len(z) - n, step_weights=step_weights)
    options = {"n": n, "max_steps": max_steps, "tail": exact_tail}
    failure = failure_given_z(z, accounting, **options)
    assert failure > 0
    assert holds(THEOREM_1_GIVEN_Z, failure)
    assert failure == failure_given_z(z, accounting, **options, by_precedence=False)


@checks("exact_theorem", ENUMERATED)
def test_a_small_world_fails_as_counted_by_hand():
    """Two of the 252 splits put one class in training. Then l̄ = 10, and only R = 1, at even odds, can fail."""
    failure = failure_given_z(line_world(5, 5), Exact(n=5, n_test=5), n=5, max_steps=3, tail=exact_tail)
    assert failure == Fraction(2, 252) * Fraction(1, 2)


@checks("exact_theorem", ENUMERATED)
def test_some_iid_samples_fail_but_no_more_than_delta():
    masses = {(1,): Fraction(3, 5), (-1,): Fraction(2, 5)}
    failure = failure_iid(masses, Exact(n=10, n_test=12), n=10, max_steps=2, tail=exact_tail)
    assert failure > 0
    assert holds(THEOREM_1_IID, failure)


@checks("exact_theorem", ENUMERATED)
def test_the_enumeration_exposes_an_accounting_that_underpays():
    failure = failure_given_z(
        PLANE, Exact(n=5, n_test=5, pub=Discounted()), n=5, max_steps=1, tail=exact_tail
    )
    assert not holds(THEOREM_1_GIVEN_Z, failure)
