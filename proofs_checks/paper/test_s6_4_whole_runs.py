"""§6.4: whole certificates against a naive version of the procedure, and the rule that a tie is a mistake."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import microchoice as mc
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.data_sets import AS_PRINTED, CASES, lattice
from proofs_checks.support.marks import CROSS_CHECKED, EXAMPLES, PROPERTY_TESTED, checks
from proofs_checks.support.naive_perceptron import is_mistake, naive_run, terms
from proofs_checks.support.pubs import assert_same_trace, two_procedure_pubs


@checks("step_update", EXAMPLES)
@checks("step_stop", EXAMPLES)
@checks("step_output", CROSS_CHECKED)
@checks("pilot", EXAMPLES)
@two_procedure_pubs
@pytest.mark.parametrize(("seed", "case"), list(enumerate(CASES)), ids=list(CASES))
def test_the_certificate_is_the_naive_versions(pub, seed, case):
    (X, y), options = CASES[case]
    options = {"max_steps": 10, "seed": seed} | options
    certificate = mc.certify_perceptron(X, y, pub=pub, **options)
    run = naive_run(X.tolist(), y.tolist(), pub=PUB_DEFINITIONS[pub.name], **options)

    assert (certificate.rows, certificate.n, certificate.n_test) == (len(X), run.n, run.n_test)
    assert [step.errors for step in certificate.trace] == run.errors
    assert [step.rank for step in certificate.trace if step.rank is not None] == run.ranks
    assert_same_trace(certificate.trace, run.steps)

    assert (certificate.step, certificate.train_errors) == (run.kept, run.errors[run.kept])
    assert certificate.risk_bound == certificate.trace[run.kept].risk_bound
    weights, intercept = run.classifiers[run.kept]
    assert [*certificate.weights, certificate.intercept] == pytest.approx([*weights, intercept], rel=1e-9)


@checks("step_stop", EXAMPLES)
def test_the_cases_reach_each_way_of_ending():
    def run(case):
        (X, y), options = CASES[case]
        return mc.certify_perceptron(X, y, **({"max_steps": 10, "seed": list(CASES).index(case)} | options))

    capped = run("defaults")
    assert 0 < capped.step < len(capped.trace) - 1 == 10
    assert capped.risk_bound < 1
    assert run("separable").trace[-1].errors == 0
    closed = run("best stops at the close").trace
    assert len(closed) <= 60
    assert closed[-1].errors > 0
    assert run("last goes past the close").trace[-1].log_inv_delta is None


@checks("perceptron_ties", EXAMPLES)
def test_the_zero_vector_errs_on_every_row():
    certificate = mc.certify_perceptron(*lattice(200), max_steps=0, seed=0, **AS_PRINTED)
    assert (certificate.train_errors, certificate.risk_bound) == (200, 1)


@checks("perceptron_ties", EXAMPLES)
def test_rows_on_the_boundary_are_mistakes_whatever_their_label():
    """Any first update gets its own axis right and leaves the other axis at a margin of exactly 0."""
    X, y = np.tile([[1.0, 0], [-1, 0], [0, 1], [0, -1]], (50, 1)), np.tile([1, 0, 1, 0], 50)
    certificate = mc.certify_perceptron(X, y, max_steps=5, seed=0, **AS_PRINTED)
    assert [step.errors for step in certificate.trace] == [200, 100, 0]


# Tenths nearly cancel in binary, and the extremes absorb or underflow, so float margins mislead.
treacherous = st.sampled_from([0.0, 0.1, 0.2, 0.3, 1.0, 1 + 2**-52, 1e8, 1e-170])
features = st.builds(lambda size, sign: size * sign, treacherous, st.sampled_from([-1, 1]))


@checks("perceptron_ties", PROPERTY_TESTED)
@given(
    rows=st.lists(st.tuples(features, features, features), min_size=2, max_size=12),
    bias=st.booleans(),
    max_steps=st.integers(1, 6),
    seed=st.integers(0, 1000),
)
def test_the_stored_weights_never_err_more_than_was_counted(rows, bias, max_steps, seed):
    X, y = np.array(rows), np.resize([1, -1], len(rows))
    options = {"bias": bias, "scale": False, "keep": "last", "max_steps": max_steps, "seed": seed}
    certificate = mc.certify_perceptron(X, y, **options)
    classifier = ([float(w) for w in certificate.weights], float(certificate.intercept))
    points = list(zip(rows, y.tolist(), strict=True))

    assert certificate.train_errors == sum(is_mistake(*classifier, x, label) for x, label in points)
    assert certificate.train_errors >= sum(label * sum(terms(*classifier, x)) <= 0 for x, label in points)
    assert certificate.train_errors >= np.count_nonzero(certificate.predict(X) != y)
