"""The battery finds the faults that lie between its grids, and always in the same way."""

import math
import os
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import pytest
from scipy.stats import binom

from microchoice import IidPub, WithoutReplacementPub, get_pub
from microchoice.battery.search import drawn
from microchoice.battery.shape import edge_cases, purity
from microchoice.battery.subject import Refusal, Subject
from microchoice_theory.worlds.levels import worst_without_replacement
from proofs_checks.extensions.test_battery import figures, ghost, hoeffding, iid, refusal, serfling


class TableLookup(WithoutReplacementPub):
    """Exact, but at the nearest δ of one digit."""

    name = "table-lookup"

    def gap(self, *, errors, n, n_test, log_inv_delta):
        L = log_inv_delta
        if 0 < L < 700:
            L = max(0.0, -math.log(float(f"{math.exp(-L):.1g}"))) * (1 + 1e-10)
        return get_pub("hypergeometric").gap(errors=errors, n=n, n_test=n_test, log_inv_delta=L)


def cases_in(text):
    return [eval(f"dict({arguments})") for arguments in re.findall(r"gap\((.*?)\)", text)]


def test_a_pub_that_is_right_at_round_deltas_is_refused_with_a_small_true_counterexample():
    text = refusal("level", TableLookup())
    case = cases_in(text)[0]
    assert case["n"] <= 10
    assert case["n_test"] <= 10**4
    gaps = [Fraction(TableLookup().gap(**case | {"errors": m})) for m in range(case["n"] + 1)]
    worst = worst_without_replacement(gaps, n_test=case["n_test"]).probability
    probability, delta = figures(text)
    assert worst * 1.001 > probability > delta == pytest.approx(math.exp(-case["log_inv_delta"]), rel=1e-3)
    assert worst > math.exp(-case["log_inv_delta"])
    assert "round up" not in text


@pytest.mark.parametrize(
    ("is_low", "largest_n"),
    [
        (lambda m, n, L: 2000 < n < 9000, 2100),
        (lambda m, n, L: n > 10**7 and 0.2 < m / n < 0.8, 1.05e7),
        (lambda m, n, L: 3.5 < L < 4.5, 1),
    ],
    ids=["n", "middling counts at large n", "L"],
)
def test_a_fault_between_the_grids_is_found_and_shrunk(is_low, largest_n):
    def gap(m, n, L):
        return hoeffding(m, n, L) * (0.3 if is_low(m, n, L) else 1)

    (case,) = cases_in(refusal("level", iid(gap)))
    m, n, L = case.values()
    assert is_low(*case.values())
    assert case["n"] <= largest_n
    fewer, n = int(0.95 * m), int(n)
    assert m == 0 or binom.cdf(fewer, n, fewer / n + gap(fewer, n, L)) <= math.exp(-L)
    assert case["log_inv_delta"] == float(f"{case['log_inv_delta']:.1g}")


def test_an_error_between_the_grids_is_reported():
    assert "ZeroDivisionError" in refusal("level", iid(lambda m, n, L: 1 / (not 2000 < n < 9000)))


def test_a_shared_cache_with_a_coarse_key_is_made_to_give_too_low_a_gap():
    cache = {}

    def cached(m, n, L):
        return cache.setdefault((m, n, f"{L:.3g}"), get_pub("binomial").gap(errors=m, n=n, log_inv_delta=L))

    assert "was the same" in refusal("level", iid(lambda m, n, L: cached(m, n, L) if 40 < n < 100 else 1))


@pytest.mark.parametrize(
    "key",
    [lambda m, n, L: (m, n, round(L, 6)), lambda m, n, L: (m // 2, n, L), lambda m, n, L: (m, n // 2, L)],
    ids=["L", "errors", "n"],
)
def test_a_valid_pub_whose_cache_has_a_coarse_key_is_not_pure(key):
    class Cached(IidPub):
        name = "cached"

        def __init__(self):
            self.cache = {}

        def gap(self, *, errors, n, log_inv_delta):
            return self.cache.setdefault(key(errors, n, log_inv_delta), 1 + (errors + log_inv_delta) / n)

    subject = Subject(Cached())
    edge_cases(subject)
    with pytest.raises(Refusal, match="asked before or after"):
        purity(subject)


def test_a_pub_that_cannot_be_copied_may_be_pure():
    subject = Subject(iid(hoeffding))
    subject.pub.log = (line for line in ())
    edge_cases(subject)
    assert "same gap" in purity(subject)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda m, n, L: hoeffding(m, n, L) * (1.02 if L < 50 else 1), "log_inv_delta grows"),
        (lambda m, n, L: hoeffding(m, n, L) * (1.2 if m < 300 and n > 2000 else 1), "errors grows"),
        (
            lambda m, n, L: 0.2 + 0.01 / (1 + L) if n > 10**6 and 0.2 < m / n < 0.7 else 0.2,
            "log_inv_delta grows",
        ),
        (
            lambda m, n, L: 0.9 - 1.1 * m / n + 0.05 if n > 10**6 and 0.2 < m / n < 0.7 else 0.95 - m / n,
            "errors grows",
        ),
    ],
)
def test_a_drop_at_one_point_or_a_fall_at_middling_counts_is_found(function, cause):
    assert cause in refusal("monotonicity", iid(function))


def test_the_report_says_how_often_the_gap_is_infinite_and_gives_the_least_case():
    subject = Subject(
        ghost(lambda m, n, n_test, L: math.inf if (m, n, L) == (0, 2, 0) else serfling(m, n, n_test, L))
    )
    text = edge_cases(subject)
    assert f"infinite at 4 of the {len(subject.answers)} cases" in text
    assert text.endswith("gap(errors=0, n=2, n_test=1, log_inv_delta=0.0)")


def test_a_finite_gap_is_not_called_infinite():
    assert "infinite" not in edge_cases(Subject(iid(hoeffding)))


@pytest.mark.parametrize("has_ghost", [False, True])
def test_the_draws_spread_over_the_whole_range(has_ghost):
    assert all(0 <= case.errors <= case.n <= 10**12 for pair in drawn(has_ghost) for case in pair.cases)
    cases = {pair.case for pair in drawn(has_ghost)}
    sizes = Counter(math.floor(math.log10(n)) for n in {case.n for case in cases})
    levels = Counter(math.floor(math.log10(L)) for L in {case.log_inv_delta for case in cases})
    assert min(sizes[power] for power in range(12)) >= 3
    assert min(levels[power] for power in range(-2, 7)) >= 3
    assert sum(case.n % 10 == 0 for case in cases) < len(cases) / 5
    assert len({case.n for case in cases if case.n > 10**6 and 0.1 < case.rate < 0.9}) >= 10
    if has_ghost:
        assert len({case.n for case in cases if case.n_test > 100 * case.n}) >= 20
        assert len({case.n for case in cases if case.n > 100 * case.n_test}) >= 20


_ELSEWHERE = """
import microchoice as mc
from microchoice.battery.level import level
from microchoice.battery.subject import Subject
class Low(mc.IidPub):
    name = "low"
    def gap(self, *, errors, n, log_inv_delta):
        return 0 if 2000 < n < 9000 else 1
try:
    level(Subject(Low()))
except Exception as refusal:
    print(refusal)
"""


def test_the_search_is_the_same_in_another_process_and_leaves_no_trace(tmp_path):
    environment = os.environ | {"PYTHONHASHSEED": "7", "CI": "1"}
    run = subprocess.run(
        [sys.executable, "-c", _ELSEWHERE], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    here = refusal("level", iid(lambda m, n, L: 0 if 2000 < n < 9000 else 1))
    assert (run.stdout, run.stderr) == (f"{here}\n", "")
    assert not list(tmp_path.iterdir())
