"""Method ``exact``: its law of ranks, and whole runs. The checks of §7.1 cover its invariant and its theorem."""

from fractions import Fraction
from itertools import product

import pytest
import sympy

import microchoice as mc
from microchoice.core.ranks import exact_rank
from microchoice_theory.notation import ell, ell_bar, m, r
from microchoice_theory.prover import proved, refuted
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.data_sets import CASES
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, PROVED, checks
from proofs_checks.support.naive_perceptron import naive_run
from proofs_checks.support.pubs import assert_same_trace
from proofs_checks.support.statements import implication, inequality, stated, value

TINY = Fraction(1, 2**400)


@checks("exact_rank", ENUMERATED)
def test_the_tails_are_the_codes_thresholds_and_are_in_order_just_when_the_sizes_are():
    line = stated("exact_rank")
    _, conclusion = implication(line)
    for errors, rank, size, bound in product(range(1, 4), range(1, 4), range(2, 8), range(2, 8)):
        if errors + rank <= min(size, bound):
            world = {m: errors, r: rank, ell: size, ell_bar: bound}
            assert value(line.args[0], world) == value(conclusion, world)
            for side, alternatives in zip(inequality(conclusion), (size, bound), strict=True):
                tail, law = value(side, world), {"errors": errors, "alternatives": alternatives}
                assert isinstance(tail, Fraction)
                assert [exact_rank(**law, uniform=u) for u in (tail, tail - TINY)] == [rank, rank + 1]


@checks("exact_rank", PROVED)
def test_the_tail_grows_with_l_bar():
    """By induction on r. Each tail starts at 1, and gains the factor (l − m − r)/(l − r)."""
    premises, conclusion = implication(stated("exact_rank"))
    factors = [(size - m - r) / (size - r) for size in (ell, ell_bar)]
    for tail, factor in zip(inequality(conclusion), factors, strict=True):
        assert tail.subs(r, 0) == 1
        growth = sympy.gammasimp((tail.subs(r, r + 1) / tail).rewrite(sympy.gamma))
        assert sympy.simplify(growth - factor) == 0
    true, bounding = sympy.symbols("true bounding", nonnegative=True)
    step, given = true * factors[0] <= bounding * factors[1], (m >= 1, r + 1 <= ell - m, true <= bounding)
    assert proved(step, *premises, *given)
    assert refuted(step, r + 1 <= ell_bar - m, *given), "it needs l̄ ≥ l"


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
    run = naive_run(X.tolist(), y.tolist(), pub=PUB_DEFINITIONS[pub or "hypergeometric"], **options)
    assert [step.errors for step in certificate.trace] == run.errors
    assert [step.rank for step in certificate.trace if step.rank is not None] == run.ranks
    assert_same_trace(certificate.trace, run.steps)
    assert (certificate.step, certificate.risk_bound) == (run.kept, certificate.trace[run.kept].risk_bound)
