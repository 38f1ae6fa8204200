"""`verify` against certificates that agree with themselves, because a faulty program issued them."""

import contextlib
import itertools
from dataclasses import replace
from fractions import Fraction
from unittest.mock import patch

import pytest

import microchoice as mc
from microchoice.core import budget, lift, procedure, ranks, threshold
from microchoice.core.ledger import Ledger
from proofs_checks.support.marks import EXAMPLES, checks
from proofs_checks.whole_path.runs import SEED, WITH_ALL_GUARANTEES, WITH_DEFAULTS, over, rows_of


def late(real, change, calls):
    """The function, but with its results changed after so many calls."""
    count = iter(range(10**9))
    return lambda *a, **k: change(real(*a, **k)) if next(count) >= calls else real(*a, **k)


SABOTAGE = {
    "lift": lambda calls: patch.object(
        lift, "_clipped", late(lift._clipped, lambda x: x * (1 - 1e-7) - (x == 1), calls)
    ),
    "level": lambda calls: patch.object(
        Ledger, "log_inv_delta", late(Ledger.log_inv_delta, lambda L: L - 1e-6, calls)
    ),
    "price": lambda calls: patch.object(procedure, "charge_rank", late(ranks.charge_rank, _refunded, calls)),
}


def _refunded(ledger):
    return ledger.charge(Fraction(101, 100))


@checks("verified_bounds", EXAMPLES)
@pytest.mark.parametrize("n_test", [900, None, 70_000])
@pytest.mark.parametrize("calls", [0, 55])
@pytest.mark.parametrize("part", [*SABOTAGE, "rank"])
def test_verify_refuses_what_a_faulty_producer_issues_however_late_the_fault(part, calls, n_test):
    """Such a certificate agrees with itself, and has the right checksum."""
    rows, method = rows_of(6000), mc.extending.Request("perceptron").method
    law = replace(ranks.GEOMETRIC, draw=late(ranks.geometric_rank, lambda rank: max(1, rank - 1), calls))
    fault = patch.dict(method.bound.keywords, law=law) if part == "rank" else SABOTAGE[part](calls)
    with fault:
        c = mc.certify_perceptron(rows.X, rows.y, max_steps=65, keep="last", n_test=n_test, seed=SEED)
    assert c.trace[60].rank
    assert not mc.verify(c, rows.X, rows.y)


class TooLow(mc.IidPub):
    name = "too-low"

    def gap(self, *, errors, n, log_inv_delta):
        return 0.9 * mc.get_pub("binomial").gap(errors=errors, n=n, log_inv_delta=log_inv_delta)


@checks("verified_bounds", EXAMPLES)
def test_verify_refuses_an_invalid_pub_even_if_it_is_given_the_code():
    rows = rows_of(700)
    with patch("microchoice.pubs.registry.confirmed", lambda pub, _: pub):
        c = mc.certify_predictions(rows.y, rows.predictions(), pub=TooLow)
    for pub in (None, TooLow):
        assert not mc.verify(c, y=rows.y, predicted=rows.predictions(), pub=pub)


SLIPS = {
    "lift": (lift, "_clipped", lambda bound: bound * (1 - 1e-6)),
    "level": (Ledger, "log_inv_delta", lambda L: L - 1e-5),
    "threshold": (threshold, "_order_statistic", lambda score: score + 0.25),
    "mean": (budget, "mean_bound", lambda mean: mean * (1 - 1e-6)),
}


@checks("verified_bounds", EXAMPLES)
@pytest.mark.parametrize("slip", SLIPS)
@over([run for run in (*WITH_DEFAULTS, *WITH_ALL_GUARANTEES) if run.via == "function"])
def test_a_slip_in_every_value_or_in_the_last_alone_is_refused_if_it_lowers_a_bound(run, slip):
    (owner, name, change), rows, calls = SLIPS[slip], rows_of(700), itertools.count()
    real = getattr(owner, name)
    with patch.object(owner, name, late(real, lambda value: (next(calls), value)[1], 0)):
        honest = run.issue(rows)[0]
    for first in {0, count - 1} if (count := next(calls)) else ():
        with patch.object(owner, name, late(real, change, first)):
            c, _, evidence = run.issue(rows)
        is_lower = any(a.bound < b.bound for a, b in zip(c.guarantees, honest.guarantees, strict=True))
        assert not (is_lower and mc.verify(c, **evidence))
        assert is_lower or first or slip == "level"


@checks("verified_bounds", EXAMPLES)
@pytest.mark.parametrize("keep", ["best", "last"])
@pytest.mark.parametrize("at", [1, 3, 6])
@over([run for run in WITH_DEFAULTS if run.kind.name == "perceptron" and run.via == "function"])
def test_step_weights_that_barely_overspend_at_any_step_are_refused(run, at, keep):
    def weights(j):
        return Fraction(1, 7) + (j == at) * Fraction(1, 10**9)

    def unchecked(step_weights):
        return map(step_weights, itertools.count())

    users = ("core.procedure", "core.untouched", "kinds.perceptron.training")
    with contextlib.ExitStack() as stack:
        for module in users:
            stack.enter_context(patch(f"microchoice.{module}.checked_weights", unchecked))
        options = {"max_steps": 6, "keep": keep, "step_weights": weights}
        c, _, evidence = replace(run, options=options).issue(rows_of(700))
    assert "step_weights" in str(mc.verify(c, **evidence).mismatch)
