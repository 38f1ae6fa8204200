"""What several checks share: the PUBs under test, their arguments, and the standard of agreement."""

import math
from fractions import Fraction
from math import comb

import pytest
from hypothesis import strategies as st

from microchoice import WithoutReplacementPub
from microchoice.pubs.registry import BUILT_IN
from microchoice_theory.precision import at_least, real
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.marks import checks

TOLERANCE = 1e-12
SEARCH_TOLERANCE = Fraction(1, 10**9)
SEARCHED = ("kl", "binomial", "betting", "anytime-betting", "anytime-binomial")
"""The PUBs that search a grid of rates. Their tolerance is a share of the risk bound, not of the gap."""
OF_OTHER_KINDS = ("maurer-pontil", "betting", "anytime-betting", "anytime-binomial")
"""Their claims speak of losses or of looks, and extensions/test_losses.py has the worlds for those."""
_PAPER_PUBS = {"hoeffding": "g_iid", "gat-wor": "g_wor"}

every_pub = pytest.mark.parametrize("pub", BUILT_IN.values(), ids=list(BUILT_IN))
every_procedure_pub = pytest.mark.parametrize(
    "pub", [pub for pub in BUILT_IN.values() if isinstance(pub, WithoutReplacementPub)], ids=lambda p: p.name
)
two_procedure_pubs = pytest.mark.parametrize(
    "pub", [BUILT_IN["gat-wor"], BUILT_IN["hypergeometric"]], ids=lambda p: p.name
)
"""The paper's and the tightest, for slow checks. The procedure sees no more of a PUB than its gap."""


class Fixed(WithoutReplacementPub):
    """One answer to every question. An exception is raised."""

    name = "fixed"

    def __init__(self, answer):
        self.answer = answer

    def gap(self, **arguments):
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer


def claim_of_pub(name):
    """The id of the claim that a PUB has its level."""
    return _PAPER_PUBS.get(name, f"pub_{name}".replace("-", "_"))


def these_pubs_check(evidence, *names, claim_of=claim_of_pub):
    """Run a check for each of these PUBs, as evidence for that PUB's own claim."""
    cases = [pytest.param(BUILT_IN[name], id=name, marks=checks(claim_of(name), evidence)) for name in names]
    return pytest.mark.parametrize("pub", cases)


def every_pub_checks(evidence, claim_of=claim_of_pub):
    """As `every_pub`, with each case marked as evidence for that PUB's own claim."""
    return these_pubs_check(evidence, *BUILT_IN, claim_of=claim_of)


def log_uniform(low, high):
    """Floats spread evenly over the orders of magnitude."""
    return st.floats(math.log(low), math.log(high)).map(lambda x: min(high, max(low, math.exp(x))))


sizes = st.one_of(st.integers(1, 30), log_uniform(1, 1e9).map(round), st.just(10**9))
levels = st.one_of(log_uniform(1e-12, 1e5), st.floats(0.01, 1e5), st.sampled_from([0.0, 2.0, 1e5]))
uniforms = st.one_of(st.integers(1, 2**64), log_uniform(1, 2.0**64).map(int))
"""Numerators over 2⁶⁴."""


def counts(low, high):
    """Integers from low to high, with the ends and the small ones well represented."""
    small = st.integers(low, min(high, low + 20))
    return st.one_of(st.sampled_from([low, high]), small, st.integers(low, high))


@st.composite
def samples(draw):
    """The arguments of a PUB other than its level."""
    n = draw(sizes)
    return {"errors": draw(counts(0, n)), "n": n, "n_test": draw(sizes)}


def gap_of(pub, *, n_test, **arguments):
    """Call a PUB of either kind."""
    if isinstance(pub, WithoutReplacementPub):
        return pub.gap(n_test=n_test, **arguments)
    return pub.gap(**arguments)


def split_law(size, ghost, count):
    """The law of the training errors, when ``count`` errors are split between ``size`` and ``ghost`` points."""
    seen = range(max(0, count - ghost), min(size, count) + 1)
    return {(k,): Fraction(comb(size, k) * comb(ghost, count - k), comb(size + ghost, count)) for k in seen}


def float_above(value):
    """The least float that is not below a fraction or a 50-digit number."""
    nearest = float(value)
    return nearest if nearest >= value else math.nextafter(nearest, math.inf)


def assert_rounded_up(value, truth, *, slack=None):
    """The value is never below the 50-digit one, and is within ``slack`` or else 1e-12 of it, relatively."""
    slack = TOLERANCE * abs(truth) if slack is None else real(slack)
    assert at_least(value, truth), f"{value!r} is below {truth}"
    assert real(value) - truth <= slack, f"{value!r} is too far above {truth}"


def allowance(name, gap, *, errors, n, searched=SEARCH_TOLERANCE):
    """How far above the true gap a computed one may lie. A float gap cannot resolve less than its last place."""
    if name == "maurer-pontil":  # It rounds the bound, and then the gap.
        return Fraction(TOLERANCE) * (Fraction(errors, n) + Fraction(gap))
    if name in SEARCHED:
        least = Fraction(1, 10**40) * name.endswith(
            "betting"
        )  # At L = 0 the wealth is too near 1 to tell more.
        return searched * (Fraction(errors, n) + Fraction(gap)) + Fraction(math.ulp(gap)) + least
    return Fraction(TOLERANCE) * abs(Fraction(gap))


def assert_least_admitted(pub, *, errors, n, searched=SEARCH_TOLERANCE, **others):
    """The definition admits the computed gap and nothing clearly below it. This costs the definition no search."""
    case = {"errors": errors, "n": n, "n_test": None} | others
    gap = gap_of(pub, **case)
    slack = allowance(pub.name, gap, errors=errors, n=n, searched=searched) + Fraction(1, 10**300)
    assert PUB_DEFINITIONS[pub.name].admits(Fraction(gap), **case), f"{gap!r} is too low at {case}"
    assert not PUB_DEFINITIONS[pub.name].admits(Fraction(gap) - slack, **case), (
        f"{gap!r} is too high at {case}"
    )


def assert_same_trace(trace, expected):
    """Compare every variable of a production trace, but for the rank's value, with the theory's steps.

    ``expected`` is read only while the ledger is open.
    """
    expected, is_open = iter(expected), True
    for j, step in enumerate(trace):
        if is_open:
            truth = next(expected)
            assert step.errors == truth.errors
            assert_rounded_up(step.log_inv_delta, truth.log_inv_delta)
            assert_rounded_up(step.risk_bound, truth.risk_bound)
            is_open = not truth.closes
        else:
            assert (step.log_inv_delta, step.risk_bound) == (None, 1)
        if is_open and j < len(trace) - 1:
            assert_rounded_up(step.alternatives_bound, truth.alternatives_bound)
            assert step.rank >= 1
        else:
            assert (step.alternatives_bound, step.rank) == (None, None)
