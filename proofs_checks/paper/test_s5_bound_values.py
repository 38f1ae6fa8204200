"""§4 and §5: every number that the framework reports equals the theory's, neither lower nor looser."""

import math
from fractions import Fraction
from itertools import accumulate
from operator import mul

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from microchoice import IidPub, InputError
from microchoice.core.draws import Draws
from microchoice.core.lift import DirectSampling
from microchoice.framework import (
    ContinuousAlgorithm,
    FiniteAlgorithm,
    MistakeDrivenAlgorithm,
    certify_continuous,
    certify_finite,
    certify_mistake_driven,
    langford_blum,
    weighted_bound,
)
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s5_lift import RISK_BOUND
from microchoice_theory.paper.s6_precedence import geometric_quantile
from microchoice_theory.paper.s6_procedure import procedure
from microchoice_theory.precision import MP, real
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.marks import CROSS_CHECKED, EXAMPLES, checks
from proofs_checks.support.pubs import (
    SEARCH_TOLERANCE,
    SEARCHED,
    assert_rounded_up,
    assert_same_trace,
    float_above,
    log_uniform,
    these_pubs_check,
)

N = 200
X, Y = np.arange(N), np.ones(N, dtype=int)
deltas = log_uniform(1e-9, 0.99)
scripts = st.lists(st.tuples(st.integers(1, N), st.integers(1, 9)), min_size=1, max_size=6)


def expected(name, *, errors, n, n_test, weight, delta):
    """L and the risk bound, by Lemma 1 or, with a ghost sample, by Lemma 3."""
    share = Fraction(delta) * weight / (2 if n_test else 1)
    level = float_above(-MP.log(real(share)))
    gap = PUB_DEFINITIONS[name].gap(errors=errors, n=n, n_test=n_test, log_inv_delta=level)
    if n_test:
        return level, RISK_BOUND(errors=errors, n=n, n_test=n_test, gap=gap)
    return level, min(1, real(Fraction(errors, n)) + gap)


class Scripted(FiniteAlgorithm, ContinuousAlgorithm, MistakeDrivenAlgorithm):
    """State (j, tag) errs on the first script[j][0] rows and has script[j][1] alternatives."""

    initial = (0, 0)

    def __init__(self, script):
        self.errors, self.widths = zip(*script, strict=True)

    def predict(self, state, X):
        return (self.errors[state[0]] <= X).astype(int)

    def stop(self, step, state, X, y):
        assert step == state[0]
        return step == len(self.errors) - 1 or super().stop(step, state, X, y)

    def alternatives(self, state):
        return [(state[0] + 1, tag) for tag in range(self.widths[state[0]])]

    def most_alternatives(self, state, X, y, n_test):
        return self.widths[state[0]] + n_test

    def select(self, state, X, y, rng):
        return self.alternatives(state)[-1]

    def update(self, state, x, label):
        return (state[0] + 1, *state[1:], int(x))


def assert_run(run, learner, choices, name, *, n_test, delta, keep="best"):
    products = accumulate(choices, mul, initial=Fraction(1))
    assert [line.errors for line in run.trace] == list(learner.errors)
    for j, (line, product) in enumerate(zip(run.trace, products, strict=False)):
        weight = step_weight(j) * product
        level, bound = expected(name, errors=line.errors, n=N, n_test=n_test, weight=weight, delta=delta)
        assert line.log_inv_delta == level
        assert_rounded_up(line.risk_bound, bound)
    assert_kept(run, keep)


def assert_kept(run, keep):
    ranked = sorted((line.risk_bound, line.errors, j) for j, line in enumerate(run.trace))
    assert run.state[0] == run.step == (ranked[0][2] if keep == "best" else len(ranked) - 1)
    assert (run.risk_bound, run.train_errors, run.step) in ranked


@these_pubs_check(
    CROSS_CHECKED,
    *(
        name for name in PUB_DEFINITIONS if not name.endswith("betting")
    ),  # Solving those at 50 digits is slow.
    claim_of=lambda name: "lemma_1" if PUB_DEFINITIONS[name].sampling == "iid" else "lemma_3",
)
@settings(max_examples=40)
@given(
    n=st.integers(1, 3000),
    size=st.integers(1, 3000),
    weight=log_uniform(1e-30, 1),
    delta=deltas,
    data=st.data(),
)
def test_the_weighted_bound(pub, n, size, weight, delta, data):
    n_test = None if PUB_DEFINITIONS[pub.name].sampling == "iid" else size
    case = {"errors": data.draw(st.integers(0, n)), "n": n, "n_test": n_test, "delta": delta}
    _, bound = expected(pub.name, weight=Fraction(weight), **case)
    slack = SEARCH_TOLERANCE * Fraction(float(bound)) if pub.name in SEARCHED else None
    assert_rounded_up(weighted_bound(pub=pub, weight=weight, **case), bound, slack=slack)


@checks("lemma_1", EXAMPLES)
def test_the_weighted_bound_at_the_ends_of_its_range():
    case = {"errors": 3, "n": 10**6, "pub": "hoeffding"}
    assert weighted_bound(weight=0, **case) == weighted_bound(errors=1, n=1, weight=1, pub="hoeffding") == 1
    tiny = Fraction(1, 10**5000)
    _, bound = expected("hoeffding", errors=3, n=10**6, n_test=None, weight=tiny, delta=0.05)
    assert_rounded_up(weighted_bound(weight=tiny, **case), bound)
    hair = Fraction(1, 10**400)
    for wrong in {"weight": 1 + hair}, {"weight": -hair}, {"errors": -1}, {"n": 2}, {"n": 0}, {"n_test": 5}:
        with pytest.raises(InputError):
            weighted_bound(**case | {"weight": 1} | wrong)


def bound_from(gap):
    """The arithmetic alone. A run would refuse most of these gaps as too low."""

    class Constant(IidPub):
        name = "constant"

        def gap(self, **arguments):
            return gap

    return DirectSampling(Constant(), 4).risk_bound(1, 3.0)


@checks("lemma_1", EXAMPLES)
def test_any_gap_is_added_exactly_then_rounded_up_and_clipped():
    hair = Fraction(1, 10**40)
    assert [bound_from(gap) for gap in (-9, -0.25, -0.125, 0, 0.5, 0.75, 9, float("inf"))] == [
        *(0, 0, 0.125, 0.25, 0.75),
        *(1, 1, 1),
    ]
    assert bound_from(hair) == bound_from(1e-40) == math.nextafter(0.25, 1)
    assert bound_from(Fraction(1, 4) - hair) == 0.5
    for gap in math.nan, -math.inf, None:
        with pytest.raises(InputError, match="not a gap"):
            bound_from(gap)


@pytest.mark.parametrize("gap", [real(0.5) + 1e-40, np.nextafter(np.longdouble(0.5), 1)], ids=["mpf", "long"])
def test_a_gap_of_a_type_wider_than_float_is_rounded_up(gap):
    assert bound_from(gap) == math.nextafter(0.75, 1)
    assert bound_from(1 - gap) == 0.75


@checks("finite_bound", CROSS_CHECKED)
@settings(max_examples=40)
@given(script=scripts, delta=deltas, keep=st.sampled_from(["best", "last"]))
def test_a_finite_run_pays_for_the_choices_it_made(script, delta, keep):
    def rising(state, options):
        return [Fraction(2 * place + 1, len(options) ** 2) for place in range(len(options))]

    learner = Scripted(script)
    run = certify_finite(learner, X, Y, delta=delta, pub="hoeffding", q=rising, keep=keep)
    choices = [Fraction(2 * width - 1, width**2) for width in learner.widths]
    assert_run(run, learner, choices, "hoeffding", n_test=None, delta=delta, keep=keep)


@checks("finite_bound", EXAMPLES)
def test_a_choice_or_a_step_of_weight_zero_certifies_nothing():
    learner = Scripted([(90, 2), (9, 2), (1, 2)])
    unlikely = certify_finite(learner, X, Y, q=langford_blum(lambda state, option: option != (1, 1)))
    assert [(line.log_inv_delta, line.risk_bound) for line in unlikely.trace[1:]] == [(None, 1), (None, 1)]
    skipping = certify_finite(learner, X, Y, pub="hoeffding", step_weights=[0, 0, 1].__getitem__)
    _, bound = expected("hoeffding", errors=1, n=N, n_test=None, weight=Fraction(1, 4), delta=0.05)
    assert [line.risk_bound for line in skipping.trace[:2]] == [1, 1]
    assert_rounded_up(skipping.risk_bound, bound)


@checks("corollary_1", CROSS_CHECKED)
@pytest.mark.parametrize("name", ["gat-wor", "hypergeometric"])
@settings(max_examples=30)
@given(script=scripts, delta=deltas, n_test=st.none() | st.integers(1, 2000))
def test_a_continuous_run_pays_for_its_most_alternatives(name, script, delta, n_test):
    learner = Scripted(script)
    run = certify_continuous(learner, X, Y, delta=delta, pub=name, n_test=n_test)
    n_test = n_test or 4 * N
    choices = [Fraction(1, width + n_test) for width in learner.widths]
    assert_run(run, learner, choices, name, n_test=n_test, delta=delta)


@checks("corollary_1", CROSS_CHECKED)
@settings(max_examples=40)
@given(script=scripts, delta=deltas, n_test=st.none() | st.integers(1, 2000), seed=st.integers(0, 99))
def test_a_mistake_driven_run_follows_the_procedure(script, delta, n_test, seed):
    learner, draws = Scripted(script), Draws(seed)
    run = certify_mistake_driven(learner, X, Y, delta=delta, n_test=n_test, keep="last", seed=seed)
    uniforms = draws.uniforms()

    def draw_rank(step):
        return geometric_quantile(
            errors=step.errors, alternatives=step.alternatives_bound, uniform=next(uniforms)
        )

    options = {"n": N, "n_test": n_test or N, "delta": delta, "pub": PUB_DEFINITIONS["gat-wor"]}
    assert_same_trace(run.trace, procedure(learner.errors, draw_rank=draw_rank, **options))
    assert_kept(run, "last")
    probes = (row for batch in draws.probes(N) for row in batch)
    assert list(run.state[2:]) == [next(row for row in probes if row < m) for m in learner.errors[:-1]]


@pytest.mark.parametrize("certify", [certify_finite, certify_continuous, certify_mistake_driven])
def test_a_run_ends_at_its_cap_or_when_no_errors_remain(certify):
    learner = Scripted([(50, 2), (40, 2), (0, 2), (10, 2)])
    lengths = [len(certify(learner, X, Y, max_steps=cap, keep="last", seed=1).trace) for cap in range(5)]
    assert lengths == [1, 2, 3, 3, 3]
