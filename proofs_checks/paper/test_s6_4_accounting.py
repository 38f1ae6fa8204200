"""§6.4: the production accounting equals the paper's, step by step, on any error counts."""

from fractions import Fraction

from hypothesis import example, given
from hypothesis import strategies as st

from microchoice import get_pub
from microchoice.comparison.rivals import uniform_trace
from microchoice.core.ranks import geometric_rank
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_procedure import procedure, uniform_procedure
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.accounting import precedence_trace
from proofs_checks.support.marks import PROPERTY_TESTED, checks
from proofs_checks.support.pubs import (
    assert_rounded_up,
    assert_same_trace,
    counts,
    every_procedure_pub,
    log_uniform,
    sizes,
    uniforms,
)


def halving(j):
    return Fraction(1, 2 ** (j + 1))


@st.composite
def runs(draw):
    """Sizes, error counts and one uniform for each update. Only the last count may be 0."""
    n = draw(st.one_of(sizes, log_uniform(1e3, 1e9).map(round)))
    n_test = draw(st.one_of(sizes, log_uniform(0.1, 10).map(lambda ratio: max(1, round(ratio * n)))))
    updates = draw(st.lists(st.tuples(counts(1, n), uniforms), max_size=8))
    errors = [count for count, _ in updates] + [draw(counts(0, n))]
    return n, n_test, errors, [Fraction(numerator, 2**64) for _, numerator in updates]


@checks("step_initialization", PROPERTY_TESTED)
@checks("step_alternatives", PROPERTY_TESTED)
@checks("step_precedence", PROPERTY_TESTED)
@checks("step_output", PROPERTY_TESTED)
@checks("choice_weight", PROPERTY_TESTED)
@every_procedure_pub
@given(
    run=runs(),
    delta=log_uniform(1e-30, 0.999),
    restarts=st.sampled_from([1, 1, 7]),
    step_weights=st.sampled_from([step_weight, halving]),
)
@example(
    run=(1000, 700, [1] * 12, [Fraction(1, 3)] * 11),
    delta=0.05,
    restarts=1,
    step_weights=step_weight,
)
def test_every_variable_is_the_papers_rounded_up(pub, run, delta, restarts, step_weights):
    """The theory follows the production ranks, each of which must be the draw from its own stored l̄."""
    n, n_test, errors, draws = run
    shared = {"n": n, "n_test": n_test, "step_weights": step_weights}
    options = {"delta": delta, "pub": pub, "restarts": restarts}
    unused = iter(draws)
    trace = list(precedence_trace(errors, uniforms=unused, **shared, **options))
    assert [step.errors for step in trace] == errors

    drawn = [step for step in trace if step.rank is not None]
    assert list(unused) == draws[len(drawn) :]
    for step, u in zip(drawn, draws, strict=False):
        assert step.rank == geometric_rank(
            errors=step.errors, alternatives=step.alternatives_bound, uniform=u
        )

    ranks = (step.rank for step in drawn)
    expected = procedure(
        errors,
        delta=Fraction(delta) / restarts,
        pub=PUB_DEFINITIONS[pub.name],
        draw_rank=lambda _: next(ranks),
        **shared,
    )
    assert_same_trace(trace, expected)


@checks("uniform_weight", PROPERTY_TESTED)
@given(run=runs(), delta=log_uniform(1e-30, 0.999))
def test_the_uniform_q_charges_one_over_l_bar(run, delta):
    (n, n_test, errors, _), pub = run, get_pub("gat-wor")
    options = {"n": n, "n_test": n_test, "delta": delta}
    trace = list(uniform_trace(errors, pub=pub, **options))
    assert [step.errors for step in trace] == errors
    expected, is_open = uniform_procedure(errors, pub=PUB_DEFINITIONS[pub.name], **options), True
    for step in trace:
        if is_open:
            truth = next(expected)
            assert_rounded_up(step.log_inv_delta, truth.log_inv_delta)
            assert_rounded_up(step.risk_bound, truth.risk_bound)
            is_open = not truth.closes
        else:
            assert (step.log_inv_delta, step.risk_bound) == (None, 1)
