"""§6.4 and §7.1 of the real `procedure`: its set-up is the base of the induction, and one pass its step."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest
import sympy
from sympy import log

from microchoice.core import methods, ranks
from microchoice.core.lift import GhostSampling
from microchoice.core.paths import RunSettings
from microchoice.core.procedure import PrecedenceStep, procedure
from microchoice_theory import notation as nt
from microchoice_theory.paper import s6_procedure as s6
from microchoice_theory.paper import s7_theorem_1 as s7
from microchoice_theory.terms import Named, rewritten, unfolded
from proofs_checks.code.loops import Parts, assert_only_changed
from proofs_checks.code.stand_ins import (
    AnyPath,
    AnyPub,
    AnyTrace,
    Stream,
    any_ledger,
    any_weights,
    at,
    both_ways,
    prove_bound,
)
from proofs_checks.code.symbols import on_every_branch, term_of
from proofs_checks.support.marks import PROVED_OF_THE_CODE, checks
from proofs_checks.support.statements import as_written, definition, implication, inequality, only, stated

j, i = nt.j, s7.i
GHOSTED = {"paper": (methods.PAPER, ranks.geometric_rank), "exact": (methods.EXACT_RANKS, ranks.exact_rank)}
every_method = pytest.mark.parametrize("method", GHOSTED)


def set_up(branch, method="paper"):
    """The real statements before the loop. The rank's draw and the step weights have proofs of their own."""
    bound, draw = GHOSTED[method][0].bound, GHOSTED[method][1]
    assert (bound.func, bound.args, list(bound.keywords)) == (procedure, (), ["law"])
    assert bound.keywords["law"].draw is draw
    run = SimpleNamespace(parts=Parts(procedure, loops=2), pub=AnyPub(), path=AnyPath(branch), draws=[])
    run.n_test, run.delta = (
        branch.number("n_test", int, positive=True),
        branch.number("delta_o", positive=True),
    )
    run.weights, run.uniforms = any_weights(branch), Stream(lambda: branch.number("U", positive=True))

    def any_rank(**asked):
        run.draws.append((asked, branch.number("R", int, positive=True)))
        return run.draws[-1][1]

    settings = RunSettings(
        delta=run.delta,
        pub=run.pub,
        n_test=run.n_test,
        step_weights="t_j",
        keep="last",
        uniforms=run.uniforms,
    )
    given = {"path": run.path, "settings": settings, "law": replace(bound.keywords["law"], draw=any_rank)}
    run.variables = given | {"checked_weights": {"t_j": run.weights}.get}
    assert run.parts.run(0, run.variables).how == "went on"
    assert run.variables.keys() - given.keys() == {
        "checked_weights",
        "n",
        "sampling",
        "n_test",
        "t",
        "trace",
        "ledger",
    }
    assert run.variables["sampling"] == GhostSampling(run.pub, run.path.n, run.n_test)
    assert (run.variables["t"], run.variables["trace"]) == (run.weights, [])
    assert (run.path.updates, run.weights.taken, run.uniforms.taken) == (0, [], [])
    return run


def one_pass(branch, method):
    """The real body of the loop, from any ledger, after any steps."""
    run, trace = set_up(branch, method), AnyTrace()
    (ledger, run.left), run.m = any_ledger(branch), run.path.m
    run.variables |= {"ledger": ledger, "trace": trace}
    before = dict(run.variables)
    run.goes_on = {"went on": True, "left the loop": False}[run.parts.run(1, run.variables).how]
    assert_only_changed(before, run.variables, "ledger")
    assert run.path.updates == len(run.draws) == len(run.uniforms.taken) == run.goes_on
    [run.t], [run.step] = run.weights.taken, trace.added
    run.sizes = {nt.n: run.path.n, nt.n_test: run.n_test}
    return run


def with_any_pub(claim, gap):
    """The statement, with ``gap`` in the place of G_WOR."""
    is_pub = lambda part: isinstance(part, Named) and "WOR" in part.tex  # noqa: E731
    return unfolded(rewritten(as_written(claim), lambda part: gap if is_pub(part) else part))


def in_logarithms(relation):
    lesser, greater = inequality(relation)
    return log(lesser) <= log(greater)


@checks("step_initialization", PROVED_OF_THE_CODE)
@checks("induction_base", PROVED_OF_THE_CODE)
def test_the_set_up_opens_the_ledger_at_the_first_level():
    def check(branch):
        run, t = set_up(branch), branch.number("t", positive=True).term
        spent = run.variables["ledger"].spent.term
        first = at(
            definition(stated("step_initialization"), s6.delta_at(0)), {nt.delta_o: run.delta, s6.t_at(0): t}
        )
        branch.prove_equal(run.variables["ledger"].spent, -log(first / t), "δ_0")
        within = at(implication(stated("induction_base"))[1], {s7.path_share(0): t, nt.delta_o: run.delta})
        assert inequality(within)[0] == s7.level(0)
        branch.prove(log(t) - spent <= log(inequality(within)[1]), "the base")

    on_every_branch(check, rounds=True)


@checks("step_output", PROVED_OF_THE_CODE)
@checks("step_precedence", PROVED_OF_THE_CODE)
@every_method
@both_ways
def test_one_pass_gives_the_level_the_bound_and_the_next_level(method, rounds):
    def risk(run, gap):
        output = with_any_pub("step_output", gap)
        bound = at(definition(output, s6.risk_bound), {s6.gap_bound: definition(output, s6.gap_bound)})
        return at(bound, run.sizes | {s6.m_at(j): run.m})

    def check(branch):
        run = one_pass(branch, method)
        step, sizes = run.step, {"errors": run.m, "n": run.path.n, "n_test": run.n_test}
        assert step.errors is run.m
        level = -log(run.t.term * run.left)
        prove_bound(
            branch,
            run.pub,
            step.log_inv_delta,
            step.risk_bound,
            level=level,
            risk=lambda G: risk(run, G),
            **sizes,
        )
        if not run.goes_on:
            assert step.rank is step.alternatives_bound is None
            return
        [(asked, R)], precedence = run.draws, stated("step_precedence")
        branch.prove(run.m.term > 0, "a rank is drawn only if there is a mistake")
        wanted = {"errors": run.m, "alternatives": step.alternatives_bound, "uniform": run.uniforms.taken[0]}
        assert step.rank is R
        assert asked.keys() == wanted.keys()
        assert all(asked[name] is value for name, value in wanted.items())
        q = at(definition(precedence, s6.q_at(j)), run.sizes | {s6.R_at(j): R})
        now = {s6.q_at(j): q, s6.delta_at(j): run.t.term * run.left, s6.t_at(j): run.t}
        following = at(definition(precedence, s6.delta_at(j + 1)), now) / s6.t_at(j + 1)
        branch.prove_equal(run.variables["ledger"].spent, -log(following), "δ_{j+1}")

    on_every_branch(check, rounds=rounds)


@pytest.mark.parametrize(
    "method",
    [
        pytest.param("paper", marks=checks("step_alternatives", PROVED_OF_THE_CODE)),
        pytest.param("exact", marks=checks("exact_alternatives", PROVED_OF_THE_CODE)),
    ],
)
@both_ways
def test_one_pass_bounds_the_alternatives(method, rounds):
    def claimed(run, gap):
        if method == "paper":
            return at(
                definition(with_any_pub("step_alternatives", gap), s6.ell_bar_at(j)), {s6.m_at(j): run.m}
            )
        bound = definition(sympy.And(*implication(stated("exact_alternatives"))[0]), s7.size_bound(i))
        return at(bound, {nt.R_S(s7.c_i): run.m.term / nt.n, s7.G_WOR(s7.c_i, s7.level(i)): gap})

    def check(branch):
        if not (run := one_pass(branch, method)).goes_on:
            return
        gap, l_bar = run.pub.asked[0][1], run.step.alternatives_bound
        if gap == math.inf:
            branch.prove(term_of(l_bar) >= run.m.term + run.n_test.term, "with no gap, l̄ covers every ghost")
            return
        term = branch.resolved(at(claimed(run, gap.term), run.sizes))
        branch.assume(*(sympy.Le(part, part.args[0], evaluate=False) for part in term.atoms(sympy.floor)))
        branch.prove_safe(l_bar, term, "l̄")

    on_every_branch(check, rounds=rounds)


@pytest.mark.parametrize(
    ("method", "claim"),
    [
        pytest.param("paper", "invariant", marks=checks("invariant", PROVED_OF_THE_CODE)),
        pytest.param("exact", "exact_invariant", marks=checks("exact_invariant", PROVED_OF_THE_CODE)),
    ],
)
def test_one_pass_keeps_the_invariant(method, claim):
    """The hypothesis is δ_i ≤ w_i·δ_o/2. That R ≥ π once l̄ ≥ l is `coupling`, and that w_i ≤ μ′ is a definition."""

    def check(branch):
        run = one_pass(branch, method)
        if run.step.log_inv_delta is None:
            return
        W, mu_prime, pi = (branch.number(name, positive=True).term for name in ("W", "mu_prime", "pi"))
        step = stated("induction_step")
        hypothesis = only(part for part in implication(step)[0] if part.has(s7.path_share))
        values = {s7.level(i): run.t.term * run.left, s7.path_share(i): run.t.term * W, nt.delta_o: run.delta}
        branch.assume(in_logarithms(at(hypothesis, values)), log(run.t.term * W) <= log(mu_prime))
        level, allowed = inequality(
            at(implication(stated(claim))[1], {nt.mu_prime(s7.c_i): mu_prime, nt.delta_o: run.delta})
        )
        assert level == s7.level(i)
        branch.prove(
            -run.step.log_inv_delta.term <= log(allowed), "δ_i ≤ μ′(c_i)·δ_o/2, for the L that is stored"
        )
        if run.goes_on:
            n, n_test, t_next = run.path.n.term, run.n_test.term, branch.number("t", positive=True).term
            branch.assume(run.step.rank.term >= pi, log(n_test) <= log(n + n_test))
            true_q = definition(
                sympy.And(*implication(stated("induction_weights"))[0]), s7.q_true(s7.c_i, s7.c_next)
            )
            weight = t_next * W * at(true_q, run.sizes | {s7.true_rank(i): pi})
            level, allowed = inequality(
                at(implication(step)[1], {s7.path_share(i + 1): weight, nt.delta_o: run.delta})
            )
            assert level == s7.level(i + 1)
            branch.prove(
                log(t_next) - run.variables["ledger"].spent.term <= log(allowed), "the next hypothesis"
            )

    on_every_branch(check, rounds=True)


@checks("free_choice", PROVED_OF_THE_CODE)
def test_past_a_closed_ledger_every_bound_is_1_and_the_output_is_from_the_trace():
    def check(branch):
        parts, path, trace = Parts(procedure, loops=2), AnyPath(branch), AnyTrace()
        settings = SimpleNamespace(keep=branch.either("best", "last"))
        variables = {"path": path, "trace": trace, "settings": settings, "stops": branch.either(False, True)}
        assert parts.run(2, variables).how == "went on"
        goes_on = parts.run(3, variables).how == "went on"
        assert trace.added == [PrecedenceStep(path.m, None, 1.0, None, None)] * goes_on
        assert path.updates == goes_on
        assert parts.run(4, variables | {"output": lambda *given: given}).value == (trace, settings.keep)

    on_every_branch(check, rounds=True)
