"""Bounds from the literature, each kept in a user's own file."""

import math
from fractions import Fraction

import pytest

from proofs_checks.support import literature
from tests.pubs.laws import failure_over_delta

IID = [literature.maurer_pontil, literature.hoeffding_bentkus, literature.normal_mixture]
LEVELS = [0.3, math.log(20), 11.7]


@pytest.mark.parametrize("pub", IID, ids=lambda pub: pub.name)
@pytest.mark.parametrize("n", [1, 2, 9, 40])
def test_an_iid_bound_holds_its_level_at_every_error_rate(pub, n):
    """The failure probability is greatest just above one of the risk bounds."""
    for L in LEVELS:
        gaps = {m: pub.gap(errors=m, n=n, log_inv_delta=L) for m in range(n + 1)}
        rates = [Fraction(m, n) + Fraction(min(gap, 1)) + Fraction(1, 10**40) for m, gap in gaps.items()]
        for rate in rates:
            assert rate > 1 or failure_over_delta(gaps, rate, n=n, log_inv_delta=L) <= 1


@pytest.mark.parametrize(("n", "n_test"), [(1, 1), (30, 7), (12, 40), (25, 25)])
def test_hush_scovel_holds_its_level_in_every_set(n, n_test):
    for L in LEVELS:
        sizes = {"n": n, "n_test": n_test, "log_inv_delta": L}
        gaps = {m: literature.hush_scovel.gap(errors=m, **sizes) for m in range(n + 1)}
        for wrong in range(n + n_test + 1):
            assert failure_over_delta(gaps, wrong, **sizes) <= 1
