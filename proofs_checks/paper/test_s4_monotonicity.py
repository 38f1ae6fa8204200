"""§4: a PUB's gap does not fall as L grows, and min(1, m/n + gap) does not fall as m grows.

Theorem 1 needs the first. The second makes "vacuous with no errors" mean vacuous with any number.
"""

import math
from fractions import Fraction
from itertools import pairwise

import pytest
import sympy
from hypothesis import given

from microchoice_theory.notation import L, m, n
from microchoice_theory.paper.s4_pubs import ANY_GAP, RISES_WITH_ERRORS, RISES_WITH_LEVEL
from microchoice_theory.twins import TWINS, FormulaTwin
from proofs_checks.support.marks import PROPERTY_TESTED, PROVED, checks
from proofs_checks.support.pubs import every_pub_checks, gap_of, levels, samples

FORMULAS = {name: twin.statement.expression for name, twin in TWINS.items() if isinstance(twin, FormulaTwin)}
POSITIVE_L = sympy.Dummy("L", positive=True)


def monotonicity_claim(name):
    return "pub_monotone" if name in ("hoeffding", "gat-wor") else f"{name}_monotone".replace("-", "_")


every_formula = pytest.mark.parametrize(
    "gap",
    [
        pytest.param(gap, id=name, marks=checks(monotonicity_claim(name), PROVED))
        for name, gap in FORMULAS.items()
    ],
)


def proved_at(level, inequality, gap):
    """Put a formula for G in the inequality, differentiate, and ask for the sign."""
    slack = (inequality.gts - inequality.lts).subs(ANY_GAP, gap).doit()
    return slack.subs(L, level).is_nonnegative is True


def proved_rising_in_level(gap):
    """The derivative is non-negative for L > 0, and no value there is below the one at L = 0."""
    from_zero = gap.subs(L, POSITIVE_L) - gap.subs(L, 0)
    return proved_at(POSITIVE_L, RISES_WITH_LEVEL, gap) and from_zero.is_nonnegative is True


def proved_rising_in_errors(gap):
    """The derivative of m/n + gap is non-negative, at L = 0 and for L > 0. Clipping at 1 keeps the order."""
    return all(proved_at(level, RISES_WITH_ERRORS, gap.subs(L, level)) for level in (0, POSITIVE_L))


@every_formula
def test_the_gap_rises_with_the_level_symbolically(gap):
    assert proved_rising_in_level(gap)


@every_formula
def test_the_risk_bound_rises_with_the_errors_symbolically(gap):
    assert proved_rising_in_errors(gap)


def test_formulas_that_fall_somewhere_are_not_proved_to_rise():
    assert not proved_rising_in_level(L * sympy.exp(-L))
    assert not proved_rising_in_errors(sympy.sqrt(L * m * (n - m) / n**3))


@every_pub_checks(PROPERTY_TESTED, claim_of=monotonicity_claim)
@given(sample=samples(), first=levels, second=levels)
def test_the_computed_gap_rises_with_the_level(pub, sample, first, second):
    """Neighbouring floats are where rounding would break the order."""
    tried = [first, second]
    for _ in range(6):
        tried.append(math.nextafter(tried[-1], math.inf))
    gaps = [gap_of(pub, **sample, log_inv_delta=level) for level in sorted(tried)]
    assert gaps == sorted(gaps)


@every_pub_checks(PROPERTY_TESTED, claim_of=monotonicity_claim)
@given(sample=samples(), level=levels)
def test_the_computed_risk_bound_rises_with_the_errors(pub, sample, level):
    """Each gap is rounded up by itself, so the order holds to one unit in the gap's last place."""
    size, errors = sample["n"], sample["errors"]
    tried = sorted({0, max(0, errors - 1), errors, min(size, errors + 1), size})
    gaps = {k: gap_of(pub, **(sample | {"errors": k}), log_inv_delta=level) for k in tried}
    bounds = {k: min(1, Fraction(k, size) + Fraction(gap)) for k, gap in gaps.items()}
    for fewer, more in pairwise(tried):
        assert bounds[fewer] <= bounds[more] + Fraction(math.ulp(gaps[fewer]))
