"""The real shares of δ: among the steps, the restarts, the candidates, the rates and the slices of a rate."""

import itertools
import math
from fractions import Fraction
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import sympy

from microchoice.core import budget, fixed, methods
from microchoice.core.counts import ERROR
from microchoice.core.guarantees import Count, Loss
from microchoice.core.step_weights import checked_weights, telescoping
from microchoice.pubs.base import LossPub
from microchoice_theory import notation as nt
from microchoice_theory.extensions import classes, restarts
from microchoice_theory.extensions import fixed as of_fixed
from microchoice_theory.extensions import slices as of_slices
from microchoice_theory.extensions.slices import ANYTIME_SHARE, MOVED_LEVEL, SLICE_SHARE
from microchoice_theory.extensions.untouched import g_iid, s
from microchoice_theory.terms import Size
from proofs_checks.code.loops import Parts, assert_only_changed
from proofs_checks.code.stand_ins import (
    EVERY_NUMBER,
    AnyPath,
    AnyPub,
    abbreviation,
    at,
    both_ways,
    prove_bound,
    with_gap,
)
from proofs_checks.code.symbols import WIDE, AnyList, on_every_branch
from proofs_checks.support.marks import PROVED_OF_THE_CODE, checks
from proofs_checks.support.statements import only, stated


def any_rows(branch):
    """Independent rows, of which only the total can be read."""
    total = Count(branch.number("n", int, positive=True), branch.number("m", int, nonnegative=True))
    rows = SimpleNamespace(total=total, groups=None, times="times")
    rows.independent = rows
    return rows


def any_budget(branch):
    return SimpleNamespace(overall=branch.number("delta", positive=True))


@checks("step_weights", PROVED_OF_THE_CODE)
def test_the_default_step_weight_is_the_claim_s():
    def check(branch):
        j, total = branch.number("j", int, nonnegative=True), only(stated("step_weights").atoms(sympy.Sum))
        branch.prove_equal(telescoping(j), at(total.function, {total.variables[0]: j}), "t_j")

    on_every_branch(check, rounds=True)


@checks("free_choice", PROVED_OF_THE_CODE)
def test_any_step_weights_that_are_used_sum_to_at_most_1():
    def check(branch):
        parts, j = Parts(checked_weights, loops=1), branch.number("j", int, nonnegative=True)
        given, total = (
            branch.number("t", branch.either(Fraction, float, WIDE)),
            branch.number("total", nonnegative=True),
        )
        variables = {"step_weights": lambda asked: given if asked is j else None}
        parts.run(0, variables)
        assert (variables.keys(), variables["total"]) == ({"step_weights", "total"}, 0)
        assert repr(parts.items(1, variables)) == repr(itertools.count())
        before = dict(variables := variables | {"j": j, "total": total})
        outcome = parts.run(1, variables)
        assert_only_changed(before, variables, "total")
        [t] = outcome.yielded
        assert (outcome.how, t.kind) == ("went on", Fraction)
        branch.prove(sympy.And(t.term >= 0, total.term + t.term <= 1), "the weights that are used")
        branch.prove_equal(variables["total"], total.term + t.term, "the sum")

    on_every_branch(check, rounds=True, refusals=True)


@checks("restarts", PROVED_OF_THE_CODE)
@pytest.mark.parametrize("ghost_rows", [0, 1])
def test_each_restart_gets_its_share_and_draws_of_its_own(ghost_rows):
    def check(branch):
        whole, path, seen = any_budget(branch), AnyPath(branch), []
        count, seed = branch.number("s", int, positive=True), branch.number("seed", int, nonnegative=True)
        n_test = branch.either(None, branch.number("n_test", int, positive=True))
        run = SimpleNamespace(kept=SimpleNamespace(risk_bound=0, errors=0))
        method = methods.Method("any", "any", lambda *given: seen.append(given) or run, ghost_rows)
        best = methods.best_of_restarts(
            lambda draws: seen.append(draws) or path,
            method,
            whole,
            "G",
            seed=seed,
            restarts=count,
            n_test=n_test,
            step_weights="t_j",
            keep="any",
        )
        draws, (followed, settings) = seen
        level = only(stated("restarts").atoms(restarts.bound_of_run)).args[2]
        branch.prove_equal(settings.delta, at(level, {nt.delta: whole.overall, s: count}), "a run's δ")
        assert (settings.delta.kind, settings.pub, settings.step_weights) == (Fraction, "G", "t_j")
        assert (followed, best.path, best.run) == (path, path, run)
        assert draws.seed is seed
        assert draws.restart is best.restart
        assert str(draws.restart).startswith("index")
        assert settings.uniforms.gi_frame.f_locals["self"] is draws
        if ghost_rows:
            branch.prove_equal(settings.n_test, (path.n if n_test is None else n_test).term, "n′")

    on_every_branch(check, rounds=True)


@checks("candidates", PROVED_OF_THE_CODE)
@both_ways
def test_each_of_k_candidates_is_bounded_at_its_share(rounds):
    def check(branch):
        k, rows, whole = branch.number("k", int, positive=True), any_rows(branch), any_budget(branch)
        total = rows.total
        pub, real = AnyPub(EVERY_NUMBER), fixed.fixed_choice
        with patch.object(fixed, "fixed_choice", lambda errors, *rest: real(AnyList(k, only(errors)), *rest)):
            [step] = fixed.best_candidate(AnyList(k, rows), whole, pub).trace
        values = {of_fixed.errors_of(of_fixed.candidate(of_fixed.i)): total.errors, nt.n: total.rows}
        term = at(abbreviation("candidates", "B_i"), values | {nt.delta: whole.overall, of_fixed.k: k})
        risk, (m, n, level) = with_gap(term, g_iid)
        assert (step.errors.term, m, n) == (total.errors.term, total.errors.term, total.rows.term)
        counts = {"errors": total.errors, "n": total.rows}
        prove_bound(branch, pub, step.log_inv_delta, step.risk_bound, level=level, risk=risk, **counts)

    on_every_branch(check, rounds=rounds)


@checks("classes", PROVED_OF_THE_CODE)
def test_the_error_rate_and_the_other_rates_share_delta_in_equal_parts():
    """The one rate that the sum meets stands for all: its parts are theirs together."""

    def check(branch):
        delta, rates = (
            branch.number("delta", float, positive=True),
            branch.number("rates", int, nonnegative=True),
        )
        share = budget.Budget(delta, AnyList(None, SimpleNamespace(parts=rates))).overall
        branch.prove_equal(share, delta.term / (1 + rates.term), "the shares sum to δ")
        level = at(abbreviation("classes", "L"), {nt.mu(nt.c): 1, nt.delta: delta})
        branch.prove(
            sympy.Eq(-sympy.log(share.term.subs(rates.term, 1)), level), "with the classes, it is the claim's"
        )

    on_every_branch(check, rounds=True)


def any_kept(branch, rows, rounds):
    L = branch.either(branch.number("L", float, nonnegative=True), *([None] * rounds))
    return SimpleNamespace(errors=rows.total.errors, log_inv_delta=L, risk_bound=object())


@pytest.mark.parametrize(
    "claim",
    [
        pytest.param(name, marks=checks(name, PROVED_OF_THE_CODE))
        for name in ("classes", "slices", "slices_anytime")
    ],
)
@both_ways
def test_each_slice_is_bounded_on_its_own_count_at_its_share(rounds, claim):
    anytime = claim == "slices_anytime"

    def leaves(one, C):
        if claim == "classes":
            y = classes.y
            return {
                classes.class_errors(nt.c, y): one.errors,
                classes.class_rows(y): one.rows,
                Size(classes.labels): C,
            }
        of, y = nt.n if anytime else nt.c, of_slices.y
        counts = {of_slices.slice_faults(of, y): one.errors, of_slices.slice_rows(of, y): one.rows}
        return counts | {of_slices.slice_count(of): C}

    def check(branch):
        pub, rows, C = AnyPub(), any_rows(branch), branch.number("C", int, positive=True)
        one = Count(*(branch.number(name, int, nonnegative=True) for name in ("rows", "errors")))
        kept, parts = any_kept(branch, rows, rounds), branch.number("parts", int, positive=True)
        slices, L = SimpleNamespace(names=AnyList(None, "y"), size=C), kept.log_inv_delta
        rate = SimpleNamespace(quantity="q", by="b", option="o", parts=parts, fault=lambda _: "faults")
        rate.among = lambda given: slices if given is rows else None
        whole = budget.Budget(
            branch.number("delta", float, positive=True), AnyList(None, rate), None, anytime
        )
        counted = {(id(slices), "faults", "times"): AnyList(None, one)}
        with patch.object(budget, "count", lambda of, *rest: counted[id(of), *rest]):
            error, each = whole.guarantees(kept, rows, pub)

        assert (error.quantity, error.by, error.given, error.bound) == ("error", None, None, kept.risk_bound)
        assert (error.rows.term, error.errors.term) == (rows.total.rows.term, rows.total.errors.term)
        assert error.log_inv_delta is L
        assert (each.quantity, each.by, each.given, each.option) == ("q", "b", "y", "o")
        assert (each.rows.term, each.errors.term) == (one.rows.term, one.errors.term)
        share = parts.term * at((ANYTIME_SHARE if anytime else SLICE_SHARE).expression, {of_slices.C: C})
        for stored, due in ((error.delta, whole.overall.term), (each.delta, whole.overall.term * share)):
            branch.prove_safe(-stored, -due, "a stored share is rounded down")
        if L is None or each.log_inv_delta == float("inf") or branch.decide(sympy.Eq(one.rows.term, 0)):
            return branch.prove_equal(each.bound, 1, "with no L or no row, the bound is 1")
        risk, (m, n, level) = with_gap(at(abbreviation(claim, "B_y"), leaves(one, C)), g_iid)
        assert (m, n) == (one.errors.term, one.rows.term)
        level += at(MOVED_LEVEL.expression, {nt.L: L, of_slices.share: parts}) - abbreviation(claim, "L")
        return prove_bound(
            branch, pub, each.log_inv_delta, each.bound, level=level, risk=risk, errors=one.errors, n=one.rows
        )

    on_every_branch(check, rounds=rounds)


class AnyLossPub(LossPub):
    """It gives any bound, or infinity. ``asked`` has each question and its answer."""

    name = "any"

    def __init__(self, branch):
        self._branch, self.asked = branch, []

    def bound(self, **question):
        branch = self._branch
        answer = branch.either(branch.number("B", float, nonnegative=True), *[math.inf] * branch.rounds)
        self.asked.append((question, answer))
        return answer


def stated_loss_bound(values):
    """The L at which the claim asks the PUB, and the bound that it makes of an answer."""
    bound = at(abbreviation("loss_share", "U"), values)
    asked = only(bound.atoms(of_slices.loss_bound))
    return asked.args[1], lambda answer: bound.xreplace({asked: answer})


def prove_mean(branch, pub, losses, L, level, bound, scaled):
    """L is the ``level``, and the bound is ``scaled`` of the PUB's answer for these losses and that L, or of 1."""
    branch.prove_safe(L, level, "L")
    if math.inf == L:
        return branch.prove_safe(bound, scaled(1), "with no L, the bound is the greatest loss")
    [(question, answer)] = pub.asked
    assert (question.keys(), question["losses"]) == ({"losses", "log_inv_delta"}, losses)
    branch.prove_equal(question["log_inv_delta"], L.term, "the PUB's L")
    return branch.prove_safe(
        bound, scaled(1 if answer == math.inf else sympy.Min(answer.term, 1)), "the bound"
    )


@checks("loss_share", PROVED_OF_THE_CODE)
@both_ways
def test_a_loss_is_bounded_at_its_share_and_scaled_back_to_its_range(rounds):
    def check(branch):
        pub, rows, losses = AnyLossPub(branch), any_rows(branch), {}
        kept, parts = any_kept(branch, rows, rounds), branch.number("parts", int, positive=True)
        low, width = branch.number("low"), branch.number("width", positive=True)
        loss = Loss(quantity="q", values=None, low=low, high=low + width, parts=parts)
        whole = budget.Budget(branch.number("delta", float, positive=True), AnyList(None, loss), pub)
        with patch.object(budget, "losses_of", lambda *given: losses if given == (loss, rows) else None):
            _, each = whole.guarantees(kept, rows, AnyPub())
        branch.prove_safe(-each.delta, -whole.overall.term * parts.term, "the stored share is rounded down")
        if kept.log_inv_delta is None:
            return branch.prove_safe(each.bound, low.term + width.term, "with no L, it is the greatest loss")
        level, scaled = stated_loss_bound(
            {of_slices.parts: parts, of_slices.a: low, of_slices.b: low + width}
        )
        level += kept.log_inv_delta.term - abbreviation("loss_share", "L")
        return prove_mean(branch, pub, losses, each.log_inv_delta, level, each.bound, scaled)

    on_every_branch(check, rounds=rounds)


@checks("loss_share", PROVED_OF_THE_CODE)
@both_ways
def test_the_means_of_groups_are_bounded_at_a_candidate_s_share(rounds):
    def check(branch):
        pub, rows, losses, whole = AnyLossPub(branch), any_rows(branch), {}, any_budget(branch)
        k, rows.groups = branch.number("k", int, positive=True), "groups"
        with patch.object(fixed, "losses_of", lambda *given: losses if given == (ERROR, rows) else None):
            [step] = fixed.best_candidate(AnyList(k, rows), whole, pub).trace
        share = {nt.mu(nt.c): 1 / k.term, nt.delta: whole.overall, of_slices.parts: 1}
        level, scaled = stated_loss_bound(share | {of_slices.a: 0, of_slices.b: 1})
        prove_mean(branch, pub, losses, step.log_inv_delta, level, step.risk_bound, scaled)

    on_every_branch(check, rounds=rounds)
