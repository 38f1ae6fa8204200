"""The real shares of δ: among the steps, the restarts, the candidates, the rates and the slices of a rate."""

import itertools
from fractions import Fraction
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import sympy

from microchoice.core import budget, fixed, methods
from microchoice.core.guarantees import Count
from microchoice.core.step_weights import checked_weights, telescoping
from microchoice_theory import notation as nt
from microchoice_theory.extensions import classes, restarts
from microchoice_theory.extensions import fixed as of_fixed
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


def any_mistakes(branch):
    """A mask of any length, which can only be summed."""
    wrong = AnyList(branch.number("n", int, positive=True), None)
    wrong.errors = branch.number("m", int, nonnegative=True)
    wrong.sum = lambda: wrong.errors
    return wrong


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
        k, wrong, whole = branch.number("k", int, positive=True), any_mistakes(branch), any_budget(branch)
        pub, real = AnyPub(EVERY_NUMBER), fixed.fixed_choice
        with patch.object(fixed, "fixed_choice", lambda errors, *rest: real(AnyList(k, only(errors)), *rest)):
            [step] = fixed.best_candidate(AnyList(k, SimpleNamespace(wrong=wrong)), whole, pub).trace
        values = {of_fixed.errors_of(of_fixed.candidate(of_fixed.i)): wrong.errors, nt.n: wrong.length}
        term = at(abbreviation("candidates", "B_i"), values | {nt.delta: whole.overall, of_fixed.k: k})
        risk, (m, n, level) = with_gap(term, g_iid)
        assert (step.errors.term, m, n) == (wrong.errors.term, wrong.errors.term, wrong.length.term)
        counts = {"errors": wrong.errors, "n": wrong.length}
        prove_bound(branch, pub, step.log_inv_delta, step.risk_bound, level=level, risk=risk, **counts)

    on_every_branch(check, rounds=rounds)


@checks("classes", PROVED_OF_THE_CODE)
def test_the_error_rate_and_the_other_rates_share_delta_equally():
    def check(branch):
        delta, rates = (
            branch.number("delta", float, positive=True),
            branch.number("rates", int, nonnegative=True),
        )
        share = budget.Budget(delta, AnyList(rates, None)).overall
        branch.prove_equal(share, delta.term / (1 + rates.term), "the shares sum to δ")
        level = at(abbreviation("classes", "L"), {nt.mu(nt.c): 1, nt.delta: delta})
        branch.prove(
            sympy.Eq(-sympy.log(share.term.subs(rates.term, 1)), level), "with the classes, it is the claim's"
        )

    on_every_branch(check, rounds=True)


@checks("classes", PROVED_OF_THE_CODE)
@both_ways
def test_each_slice_is_bounded_on_its_own_count_at_its_share(rounds):
    def check(branch):
        pub, wrong, C = AnyPub(), any_mistakes(branch), branch.number("C", int, positive=True)
        one = Count(*(branch.number(name, int, nonnegative=True) for name in ("rows", "errors")))
        L = branch.either(branch.number("L", float, nonnegative=True), *([None] * rounds))
        kept = SimpleNamespace(errors=wrong.errors, log_inv_delta=L, risk_bound=object())
        rows, slices = SimpleNamespace(wrong=wrong), SimpleNamespace(names=AnyList(C, "y"))
        rate = SimpleNamespace(quantity="q", by="b", fault=lambda _: "faults")
        rate.among = lambda given: slices if given is rows else None
        whole = budget.Budget(
            branch.number("delta", float, positive=True),
            AnyList(branch.number("k", int, positive=True), rate),
        )
        with patch.object(
            budget, "count", lambda *given: AnyList(C, one) if given == (slices, "faults") else None
        ):
            error, each = whole.guarantees(kept, rows, pub)

        assert (error.quantity, error.by, error.given, error.bound) == ("error", None, None, kept.risk_bound)
        assert (error.rows.term, error.errors.term) == (wrong.length.term, wrong.errors.term)
        assert error.log_inv_delta is L
        assert (each.quantity, each.by, each.given) == ("q", "b", "y")
        assert (each.rows.term, each.errors.term) == (one.rows.term, one.errors.term)
        for stored, share in ((error.delta, whole.overall.term), (each.delta, whole.overall.term / C.term)):
            branch.prove_safe(-stored, -share, "a stored share is rounded down")
        if L is None or each.log_inv_delta == float("inf") or branch.decide(sympy.Eq(one.rows.term, 0)):
            return branch.prove_equal(each.bound, 1, "with no L or no row, the bound is 1")
        values = {classes.class_errors(nt.c, classes.y): one.errors, classes.class_rows(classes.y): one.rows}
        risk, (m, n, level) = with_gap(
            at(abbreviation("classes", "B_y"), values | {Size(classes.labels): C}), g_iid
        )
        assert (m, n) == (one.errors.term, one.rows.term)
        level += L.term - abbreviation("classes", "L")
        return prove_bound(
            branch, pub, each.log_inv_delta, each.bound, level=level, risk=risk, errors=one.errors, n=one.rows
        )

    on_every_branch(check, rounds=rounds)
