"""Beyond the paper: the accounting of ``exact`` and ``untouched``, and the choice of iterate, on given counts."""

import math
from dataclasses import FrozenInstanceError
from fractions import Fraction
from itertools import combinations, product

import pytest

from microchoice import get_pub
from microchoice.core.paths import output
from microchoice.core.ranks import exact_rank
from microchoice.core.untouched import UntouchedStep
from microchoice_theory.extensions import exact
from microchoice_theory.extensions.hypergeometric import largest_count
from microchoice_theory.extensions.untouched import untouched_bound
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.accounting import precedence_trace, untouched_trace
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, EXAMPLES, checks
from proofs_checks.support.pubs import Fixed, assert_rounded_up, assert_same_trace, every_procedure_pub

TINY = Fraction(1, 2**400)
BEST, LAST = "BEST".lower(), "LAST".lower()
"""Made at run time, like words read from a file: equal to the literals, but other objects."""


def first_step(errors, **options):
    options |= {"uniforms": iter([Fraction(1)]), "exact": True, "held_open": True}
    return precedence_trace([errors, 0], delta=0.07, **options)[0]


@checks("exact_rank", ENUMERATED)
@pytest.mark.parametrize("size", range(1, 11))
def test_the_rank_changes_exactly_at_the_tails_of_the_listed_placements(size):
    for errors in range(1, size + 1):
        firsts = [places[0] for places in combinations(range(1, size + 1), errors)]
        for rank in range(1, max(firsts) + 1):
            low, high = (Fraction(sum(first > k for first in firsts), len(firsts)) for k in (rank, rank - 1))
            assert low == exact.exact_tail(errors, size, rank)
            for uniform in (low or TINY, high - TINY):
                assert exact_rank(errors=errors, alternatives=size, uniform=uniform) == rank
        assert exact_rank(errors=errors, alternatives=size, uniform=Fraction(1)) == 1


@checks("exact_rank", EXAMPLES)
@pytest.mark.parametrize(
    ("errors", "size", "rank"), [(1, 10**9, 10**9 - 1), (3, 10**9, 12345), (400, 1000, 30), (50, 900, 50)]
)
def test_large_cases_have_exact_thresholds_too(errors, size, rank):
    tail = exact.exact_tail(errors, size, rank)
    assert exact_rank(errors=errors, alternatives=size, uniform=tail) == rank
    assert exact_rank(errors=errors, alternatives=size, uniform=tail - TINY) == rank + 1


@checks("exact_alternatives", CROSS_CHECKED)
@pytest.mark.parametrize(("n", "n_test"), [(30, 30), (49, 21), (13, 70), (40, 2)])
def test_l_bar_is_the_hypergeometric_count(n, n_test):
    for errors in range(1, n + 1):
        step = first_step(errors, n=n, n_test=n_test, pub=get_pub("hypergeometric"))
        count = largest_count(errors=errors, n=n, n_test=n_test, log_inv_delta=step.log_inv_delta)
        assert step.alternatives_bound == count
        assert_rounded_up(step.risk_bound, min(1, Fraction(count - errors + 1, n_test)))


@checks("exact_alternatives", EXAMPLES)
def test_any_gap_is_floored_in_rationals_and_kept_between_m_and_m_plus_the_ghosts():
    def l_bar(gap):
        return first_step(3, n=7, n_test=10, pub=Fixed(gap)).alternatives_bound

    for ghosts in range(-2, 14):
        gap = Fraction(ghosts, 10) - Fraction(3, 7)
        assert l_bar(gap) == 3 + min(10, max(0, ghosts))
        assert l_bar(gap - TINY) == 3 + min(10, max(0, ghosts - 1))
    assert l_bar(math.inf) == 13


@checks("exact_theorem", CROSS_CHECKED)
@checks("restarts", CROSS_CHECKED)
@every_procedure_pub
@pytest.mark.parametrize(
    ("errors", "n", "n_test", "restarts"),
    [([300, 120, 41, 60, 9, 0], 300, 170, 1), ([90, 30, 11, 12], 90, 400, 3), ([25, *[2] * 12], 25, 25, 7)],
)
def test_an_exact_trace_is_the_theorys(pub, errors, n, n_test, restarts):
    uniforms = [Fraction(k * 37 % 101, 101) for k in range(1, 14)]
    sizes, ranks = {"n": n, "n_test": n_test}, []

    def draw_rank(step):
        law = {"errors": step.errors, "alternatives": step.alternatives_bound}
        ranks.append(exact.exact_quantile(**law, uniform=uniforms[len(ranks)]))
        return ranks[-1]

    options = {"delta": 0.07, "pub": pub, "exact": True, "restarts": restarts}
    trace = list(precedence_trace(errors, **sizes, **options, uniforms=iter(uniforms)))
    share = Fraction(0.07) / restarts
    steps = exact.exact_procedure(
        errors, **sizes, delta=share, pub=PUB_DEFINITIONS[pub.name], draw_rank=draw_rank
    )
    assert_same_trace(trace, steps)
    assert [step.rank for step in trace if step.rank] == ranks
    assert max(ranks, default=2) > 1


@checks("untouched_theorem", CROSS_CHECKED)
@checks("restarts", CROSS_CHECKED)
@pytest.mark.parametrize("name", ["hoeffding", "binomial"])
@pytest.mark.parametrize(
    "options", [{}, {"restarts": 3}, {"step_weights": lambda j: Fraction(j % 2, 4)}], ids=["plain", "s", "t"]
)
def test_an_untouched_trace_is_the_theorys(name, options):
    counts = [(200, 200, 200), (70, 199, 69), (31, 150, 20), (9, 90, 0), (5, 1, 0), (4, 0, 0)]
    trace = untouched_trace(counts, delta=0.07, pub=get_pub(name), **options)
    for j, (step, (errors, rows, wrong)) in enumerate(zip(trace, counts, strict=True)):
        share = {"t": options.get("step_weights", step_weight)(j), "restarts": options.get("restarts", 1)}
        level, bound = untouched_bound(
            rows=rows, errors=wrong, delta=0.07, pub=PUB_DEFINITIONS[name], **share
        )
        assert (step.errors, step.untouched_rows, step.untouched_errors) == (errors, rows, wrong)
        assert step.is_final is (rows == 0)
        assert bound <= step.risk_bound <= min(1, bound * (1 + 1e-9))
        if level is None:
            assert step.log_inv_delta is None
        else:
            assert_rounded_up(step.log_inv_delta, level)
    with pytest.raises(FrozenInstanceError):
        step.risk_bound = 0


@checks("free_choice", ENUMERATED)
def test_the_best_step_has_the_least_bound_then_the_fewest_errors_and_is_the_earliest():
    lines = [UntouchedStep(errors, 1.0, bound, 9, 0) for bound in (0.25, 0.5) for errors in (1, 2)]
    for size in range(1, 5):
        for merits in product(range(4), repeat=size):
            trace = [lines[merit] for merit in merits]
            assert output(trace, BEST).step == merits.index(min(merits))
            assert output(trace, LAST).step == size - 1
            assert output(trace, BEST).kept == lines[min(merits)]


@checks("free_choice", ENUMERATED)
def test_only_the_search_for_the_best_stops_at_a_final_line():
    for rows in product((0, 5), repeat=4):
        counts, terms = (
            [(j, count, 0) for j, count in enumerate(rows)],
            {"delta": 0.05, "pub": get_pub("hoeffding")},
        )
        lines = untouched_trace(counts, keep=LAST, **terms)
        assert [line.errors for line in lines] == [0, 1, 2, 3]
        assert untouched_trace(counts, keep=BEST, **terms) == lines[: (*rows, 0).index(0) + 1]


@checks("free_choice", EXAMPLES)
def test_the_last_iterate_is_reached_long_after_the_ledger_has_closed():
    errors = [2, 1] * 150
    trace = precedence_trace(errors, n=2, n_test=2, pub=get_pub("gat-wor"), delta=0.05, keep=LAST)
    assert [(step.errors, step.risk_bound) for step in trace] == [(m, 1) for m in errors]
