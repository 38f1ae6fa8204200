"""The theory's tails equal exact sums where those can be had, and known values where they cannot."""

from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from microchoice_theory.precision import MP, NOISE, real
from microchoice_theory.worlds.levels import binomial_tail
from microchoice_theory.worlds.tails import Binomial, Hypergeometric, log_tail, tail_exceeds


def assert_is_tail(law, errors, exact):
    if exact in (0, 1):
        assert log_tail(law, errors) == MP.log(int(exact))
        assert tail_exceeds(law, errors, log_inv_delta=1) == exact
        return
    truth = MP.log1p(real(exact - 1)) if 2 * exact > 1 else MP.log(real(exact))
    assert abs(log_tail(law, errors) / truth - 1) < NOISE
    assert tail_exceeds(law, errors, log_inv_delta=-truth * (1 + real(1e-40)))
    assert not tail_exceeds(law, errors, log_inv_delta=-truth * (1 - real(1e-40)))


@given(n=st.integers(1, 300), n_test=st.integers(1, 300), data=st.data())
def test_hypergeometric_tails(n, n_test, data):
    total = n + n_test
    marked, errors = data.draw(st.integers(0, total)), data.draw(st.integers(0, n))
    ways = sum(comb(marked, i) * comb(total - marked, n - i) for i in range(errors + 1))
    assert_is_tail(Hypergeometric(total, marked, n), errors, Fraction(ways, comb(total, n)))


@given(n=st.integers(1, 300), p=st.fractions(0, 1, max_denominator=10**6), data=st.data())
def test_binomial_tails(n, p, data):
    errors = data.draw(st.integers(0, n))
    assert_is_tail(Binomial(n, p), errors, binomial_tail(errors, n, p))


def test_tails_far_below_the_smallest_float():
    assert float(log_tail(Binomial(1200, Fraction(1, 2)), 1)) == pytest.approx(-824.68570685, abs=1e-8)
    upper = Hypergeometric(10**7, 10**6, 50_000).mirrored()
    assert float(log_tail(upper, 39_999)) == pytest.approx(-2239.77124992, abs=1e-8)


def test_a_long_sum_keeps_its_digits():
    """By symmetry, this tail is exactly one half."""
    assert abs(log_tail(Hypergeometric(2 * 10**7, 10**7 + 1, 10**7), 5 * 10**6) + MP.log(2)) < NOISE
