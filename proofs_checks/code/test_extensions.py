"""The real `untouched`, one pass at a time, and the real price of a tree."""

from types import SimpleNamespace

import pytest
import sympy
from sympy import log

from microchoice.core import methods, trees
from microchoice.core.paths import RunSettings
from microchoice.core.untouched import untouched
from microchoice_theory import notation as nt
from microchoice_theory.extensions import trees as of_trees
from microchoice_theory.extensions import untouched as of_untouched
from proofs_checks.code.loops import Parts, assert_only_changed
from proofs_checks.code.stand_ins import (
    AnyPath,
    AnyPub,
    AnyTrace,
    abbreviation,
    any_ledger,
    any_weights,
    at,
    both_ways,
    prove_bound,
    with_gap,
)
from proofs_checks.code.symbols import AnyList, Number, comb, on_every_branch
from proofs_checks.support.marks import PROVED_OF_THE_CODE, checks
from proofs_checks.support.statements import only

j, T = nt.j, of_trees.T


@checks("untouched_theorem", PROVED_OF_THE_CODE)
@both_ways
def test_each_pass_of_untouched_gives_the_claim_s_bound(rounds):
    def check(branch):
        assert methods.UNTOUCHED.bound is untouched
        parts, path, pub, weights = Parts(untouched, loops=1), AnyPath(branch), AnyPub(), any_weights(branch)
        delta, keep, trace = branch.number("delta", positive=True), branch.either("best", "last"), AnyTrace()
        settings = RunSettings(
            delta=delta, pub=pub, n_test=None, step_weights="t_j", keep=keep, uniforms=None
        )
        given = {
            "path": path,
            "settings": settings,
            "checked_weights": {"t_j": weights}.get,
            "output": lambda *a: a,
        }
        parts.run(0, variables := dict(given))
        assert variables.keys() - given.keys() == {"ledger", "t", "trace"}
        assert (variables["trace"], weights.taken, path.updates) == ([], [], 0)

        m, (u, e), before = path.m, path.untouched, variables | {"trace": trace}
        outcome = parts.run(1, variables := dict(before))
        assert_only_changed(before, variables)
        assert (outcome.how, outcome.value, path.updates) in [
            ("went on", None, 1),
            ("returned", (trace, keep), 0),
        ]
        [t], [step] = weights.taken, trace.added
        assert [each.term for each in (step.errors, step.untouched_rows, step.untouched_errors)] == [
            m.term,
            u.term,
            e.term,
        ]
        if branch.decide(sympy.Eq(u.term, 0)):
            return branch.prove_equal(step.risk_bound, 1, "with no untouched row, the bound is 1")
        values = {of_untouched.e_at(j): e, of_untouched.u_at(j): u, of_untouched.t_at(j): t, nt.delta: delta}
        risk, (errors, rows, level) = with_gap(
            at(abbreviation("untouched_theorem", "B_j"), values), of_untouched.g_iid
        )
        assert (errors, rows) == (e.term, u.term)
        return prove_bound(
            branch, pub, step.log_inv_delta, step.risk_bound, level=level, risk=risk, errors=e, n=u
        )

    on_every_branch(check, rounds=rounds)


every_tree = pytest.mark.parametrize(
    ("method", "claim"),
    [
        pytest.param(
            methods.BINNED, "tree_binned", marks=checks("tree_binned", PROVED_OF_THE_CODE), id="binned"
        ),
        pytest.param(
            methods.CONTINUOUS,
            "tree_continuous",
            marks=checks("tree_continuous", PROVED_OF_THE_CODE),
            id="continuous",
        ),
    ],
)
first = sympy.Function("first", positive=True)
"""The product of the first so many choices, or of all if there are fewer."""


class AnyChoices(AnyList):
    def __getitem__(self, span):
        assert span.step is None
        return SimpleNamespace(product=Number(first(span.stop.term) / first(span.start.term), int))


def any_prices(branch, method):
    n, n_test, classes, columns, cuts = (
        branch.number(name, int, positive=True) for name in ("n", "n_test", "C", "d", "k")
    )
    pub, share = AnyPub(), SimpleNamespace(overall=branch.number("delta", positive=True))
    sampling = method.sampling(pub, n, n_test)
    prices = trees.TreePrices(
        method.bound, sampling, share, classes, columns, {"column": cuts} if method.pilot_cuts else {}
    )
    values = {nt.n: n, nt.n_test: n_test, of_trees.C: classes, of_trees.d: columns, nt.delta: share.overall}
    return prices, values, cuts


@every_tree
def test_a_split_costs_what_the_claim_says(method, claim):
    def check(branch):
        (prices, values, cuts), rows = (
            any_prices(branch, method),
            branch.number("rows", int, nonnegative=True),
        )
        product = only(abbreviation(claim, "L(T)").atoms(sympy.Product))
        [(v, low, high)] = product.limits
        assert (low, high) == (1, of_trees.size_of(T))
        weight = at(product.function, values | {of_trees.cuts_at(T, v): cuts, of_trees.rows_at(T, v): rows})
        branch.prove_equal(prices.choices("column", rows), 1 / weight, "1/q of a split")

    on_every_branch(check, rounds=True)


@every_tree
@both_ways
def test_a_tree_gets_the_claim_s_bound(method, claim, rounds, monkeypatch):
    parts = Parts(trees.tree_step, loops=1)
    monkeypatch.setattr(
        trees, "tree_step", lambda errors, choices, **rest: {"errors": errors, "choices": choices} | rest
    )

    def check(branch):
        prices, values, _ = any_prices(branch, method)
        m, s = (branch.number(name, int, nonnegative=True) for name in "ms")
        variables = prices.step(m, AnyChoices(s, None))
        parts.run(0, variables)
        assert variables.keys() == {"errors", "choices", "classes", "sampling", "delta", "s", "ledger"}

        # The loop goes over all the choices, and each pass pays for those up to the next one's start.
        starts, (ledger, left) = parts.items(1, variables), any_ledger(branch)
        low, high, stride = starts.ends
        assert (low, high.term) == (0, s.term)
        before = variables | {"ledger": ledger, "start": starts.item}
        after = dict(before)
        assert parts.run(1, after).how == "went on"
        assert_only_changed(before, after, "ledger")
        paid = first(starts.item.term + stride) / first(starts.item.term)
        branch.prove_equal(after["ledger"].spent, -log(left / paid), "one pass")

        all_paid = variables["ledger"].spent + Number(log(first(s.term)), "ball")
        step = parts.run(2, variables | {"ledger": type(ledger)(all_paid)}).value
        assert (step.splits.term, step.errors.term) == (s.term, m.term)
        bound = abbreviation(claim, "B(T)").replace(sympy.Product, lambda *_: 1 / first(s.term))
        bound = at(bound, values | {of_trees.size_of(T): s, of_trees.errors_of(T): m}).replace(
            sympy.binomial, comb
        )
        risk, (*sizes, level) = with_gap(bound, of_trees.g_ghost if method.has_ghost else of_trees.g_iid)
        counts = {"errors": m, "n": values[nt.n]} | (
            {"n_test": values[nt.n_test]} if method.has_ghost else {}
        )
        assert sizes == [each.term for each in counts.values()]
        prove_bound(
            branch, prices.sampling.pub, step.log_inv_delta, step.risk_bound, level=level, risk=risk, **counts
        )

    on_every_branch(check, rounds=rounds)
