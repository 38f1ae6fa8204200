"""§4: a PUB's gap does not fall as δ falls, and min(1, m/n + gap) does not fall as m grows.

Theorem 1 needs the first. The second makes "vacuous with no errors" mean vacuous with any number.
"""

import math
from fractions import Fraction
from functools import partial
from itertools import pairwise, product

import pytest
import sympy
from hypothesis import given

from microchoice_theory.notation import G_c, L, c, delta, m, n
from microchoice_theory.paper.s4_pubs import G_at, delta_1, delta_2, in_terms_of_L, m_1, m_2
from microchoice_theory.prover import proved
from microchoice_theory.terms import rewritten
from proofs_checks.support.marks import EXAMPLES, PREMISE, PROPERTY_TESTED, PROVED, checks
from proofs_checks.support.pub_worlds import computed_gap, failure_of
from proofs_checks.support.pubs import (
    BUILT_IN,
    OF_OTHER_KINDS,
    every_pub_checks,
    gap_of,
    levels,
    samples,
    these_pubs_check,
)
from proofs_checks.support.statements import stated, value

CLOSED_FORMS = ("hoeffding", "gat-wor", "serfling")
L_1, L_2 = sympy.symbols("L_1 L_2", nonnegative=True)


def claim_in_level(name, paper="pub_monotone"):
    if name in OF_OTHER_KINDS:
        return "loss_monotone"
    return paper if name in ("hoeffding", "gat-wor") else f"{name}_monotone".replace("-", "_")


claim_in_errors = partial(claim_in_level, paper="risk_bound_monotone")


def meaning(statement, primitive, definition):
    return rewritten(statement, lambda part: definition(*part.args) if part.func == primitive else part)


def proved_rising_as_the_level_falls(gap):
    """Each level is written as e^−L, and the prover is told that this falls as L grows."""
    statement = meaning(stated("pub_monotone"), G_c, lambda _, level: gap.xreplace({delta: level}))
    first, second = sympy.exp(-L_1), sympy.exp(-L_2)
    statement = rewritten(statement, lambda part: {delta_1: first, delta_2: second}.get(part, part))
    return proved(statement, sympy.Equivalent(first <= second, L_2 <= L_1))


def proved_rising_with_the_errors(gap):
    statement = meaning(stated("risk_bound_monotone"), G_at, lambda i, x: gap.xreplace({m: i, delta: x}))
    return proved(in_terms_of_L(statement))


@these_pubs_check(PROVED, *CLOSED_FORMS, claim_of=claim_in_level)
def test_the_stated_pub_rises_as_the_level_falls(pub):
    assert proved_rising_as_the_level_falls(failure_of(pub.name)[0])


@these_pubs_check(PROVED, *CLOSED_FORMS, claim_of=claim_in_errors)
def test_the_stated_risk_bound_rises_with_the_errors(pub):
    assert proved_rising_with_the_errors(failure_of(pub.name)[0])


def test_formulas_that_fall_somewhere_are_not_proved_to_rise():
    assert not proved_rising_as_the_level_falls(delta * sympy.log(1 / delta))
    assert not proved_rising_with_the_errors(L * m * (n - m) / n**2)


@checks("pub_monotone", PREMISE)
def test_a_bound_that_holds_still_holds_when_computed_at_a_lower_level():
    """Theorem 1 ends with this step: its δ_j is at most the level that the union bound gives c_j."""
    gap = sympy.Symbol("gap", real=True)
    assert proved(gap <= G_c(c, delta_1), gap <= G_c(c, delta_2), delta_1 <= delta_2, stated("pub_monotone"))


@checks("risk_bound_monotone", PREMISE)
def test_a_risk_that_fewer_errors_do_not_rule_out_is_not_ruled_out_by_more():
    """At a risk of 1, this says that a vacuous bound stays vacuous."""
    risk = sympy.Symbol("risk", real=True)
    fewer, more = (risk - errors / n <= G_at(errors, delta) for errors in (m_1, m_2))
    assert proved(more, fewer, m_1 <= m_2, stated("risk_bound_monotone"))


@every_pub_checks(EXAMPLES, claim_of=claim_in_level)
def test_the_statement_holds_of_the_computed_gaps(pub):
    def gap(_, level):
        return computed_gap(pub.name, 3, 40, 25, -math.log(min(level, 1)))

    statement = stated("pub_monotone")
    for first, second in product((Fraction(1, 100), Fraction(1, 3), Fraction(2, 5), 1), repeat=2):
        assert value(statement, {G_c: gap, c: "fixed", delta_1: first, delta_2: second})


@checks("risk_bound_monotone", EXAMPLES)
@checks("hypergeometric_monotone", EXAMPLES)
def test_the_statement_asks_nothing_of_a_gap_that_falls_as_the_errors_grow():
    """It is what any other PUB must meet, and an exact gap is 0 when every row is wrong."""

    def gap(errors, level):
        return computed_gap("hypergeometric", min(max(0, int(errors)), 8), 8, 16, -math.log(min(level, 1)))

    statement, world = stated("risk_bound_monotone"), {G_at: gap, n: 8, delta: Fraction(1, 10)}
    assert gap(8, world[delta]) < gap(2, world[delta])
    for fewer, more in product((0, 2, 4, 8), repeat=2):
        assert value(statement, world | {m_1: fewer, m_2: more})


def of_both_claims(pub):
    names = dict.fromkeys((claim_in_level(pub.name), claim_in_errors(pub.name)))
    return pytest.param(pub, id=pub.name, marks=[checks(name, PROPERTY_TESTED) for name in names])


@pytest.mark.parametrize("pub", [of_both_claims(pub) for pub in BUILT_IN.values()])
@given(sample=samples(), first=levels, second=levels)
def test_the_computed_bound_rises_with_the_level_and_the_errors(pub, sample, first, second):
    assert_rises_with_the_level(pub, sample, first, second)
    assert_rises_with_the_errors(pub, sample, first)


def assert_rises_with_the_level(pub, sample, first, second):
    """Neighbouring floats are where rounding would break the order."""
    tried = [first, second]
    for _ in range(6):
        tried.append(math.nextafter(tried[-1], math.inf))
    gaps = [gap_of(pub, **sample, log_inv_delta=level) for level in sorted(tried)]
    assert gaps == sorted(gaps)


def assert_rises_with_the_errors(pub, sample, level):
    """Each gap is rounded up by itself, so the order holds to one unit in the gap's last place."""
    size, errors = sample["n"], sample["errors"]
    tried = sorted({0, max(0, errors - 1), errors, min(size, errors + 1), size})
    gaps = {k: gap_of(pub, **(sample | {"errors": k}), log_inv_delta=level) for k in tried}
    bounds = {k: min(1, Fraction(k, size) + Fraction(gap)) for k, gap in gaps.items()}
    for fewer, more in pairwise(tried):
        assert bounds[fewer] <= bounds[more] + Fraction(math.ulp(gaps[fewer]))
