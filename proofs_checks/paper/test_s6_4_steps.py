"""§6.4: each of the six steps, as its claim states it, on real runs of the code.

In these worlds every variable of the procedure has the value that the code gave it. The rows are small integers, so
that the weights are exact and ties are common. test_s6_4_accounting.py checks the direction of rounding.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np
from sympy import Eq, Ne

from microchoice_theory.notation import c_L, delta_o, j, n, n_test, r
from microchoice_theory.paper import s6_procedure as s6
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s4_pubs import G_WOR
from microchoice_theory.paper.s5_lift import RISK_BOUND
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT, GEOMETRIC_MASS
from microchoice_theory.precision import MP
from microchoice_theory.terms import P, Span
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.marks import CROSS_CHECKED, EXAMPLES, checks
from proofs_checks.support.section_6 import (
    RANKS,
    assignments,
    charged_weight,
    close,
    drawn_masses,
    printed_run,
    split,
    whole,
)
from proofs_checks.support.statements import only, stated, value


def halving(step):
    return Fraction(1, 2 ** (step + 1))


RUNS = {
    "the last at the cap": (160, 0.03, {"keep": "last", "max_steps": 3, "n_test": 230, "delta": 0.3}),
    "the best": (200, 0.1, {"keep": "best", "max_steps": 6, "n_test": 150, "step_weights": halving}),
    "no mistake is left": (120, 0, {"keep": "last", "max_steps": 30, "n_test": 300}),
    "every bound is 1": (24, 0.35, {"keep": "best", "max_steps": 12, "n_test": 41, "delta": 0.1}),
}
"""For each run: its rows, the share of labels flipped, and its options."""

FAR = 10**15
BY_STEP = (s6.delta_at, s6.a_at, s6.m_at, s6.ell_bar_at, s6.R_at, s6.q_at, s6.i_at, s6.t_at)


def postponed(table):
    """The same entries, `FAR` places later. The first of them fills the places before."""
    first = min(table)
    return lambda place: table[max(place - FAR, first)]


@dataclass
class Run:
    certificate: object
    world: dict

    def at(self, step):
        return self.world | {j: step}

    def late(self, step):
        """The same step, at the end of a very long run and on the last rows of a very long table."""
        world = self.world | {s6.i_at: {at: row + FAR for at, row in self.world[s6.i_at].items()}}
        return world | {leaf: postponed(world[leaf]) for leaf in (*BY_STEP, s6.X, s6.Y)} | {j: step + FAR}

    @property
    def updates(self):
        """The steps at which a rank was drawn, with their lines of the trace."""
        return [(step, line) for step, line in enumerate(self.certificate.trace) if line.rank is not None]

    @property
    def sizes(self):
        return {"n": self.certificate.n, "n_test": self.certificate.n_test}

    def gap(self, errors, line):
        return G_WOR(errors=errors, log_inv_delta=line.log_inv_delta, **self.sizes)


@cache
def sign_of_product(a, x):
    return int(np.sign(np.dot(a, x)))


@cache
def real_run(name):
    """The rows after the first n are never shown to the code."""
    size, noise, options = RUNS[name]
    random = np.random.default_rng(size)
    X = random.integers(-3, 4, size=(3 * size, 2))
    X = X[X @ [2, 1] != 0]
    y = np.sign(X @ [2, 1]) * np.where(random.random(len(X)) < noise, -1, 1)
    certificate, errors, rows, weights = printed_run(X[:size], y[:size], seed=size, **options)
    bounded = [line for line in certificate.trace if line.log_inv_delta is not None]
    ranks = [line.rank for line in bounded[:-1]]
    variables = {
        s6.delta_at: [MP.exp(-line.log_inv_delta) for line in bounded],
        s6.a_at: weights,
        s6.m_at: errors,
        s6.ell_bar_at: [line.alternatives_bound for line in bounded[:-1]],
        s6.R_at: ranks,
        s6.q_at: [charged_weight(size, certificate.n_test, rank) for rank in ranks],
        s6.i_at: [row + 1 for row in rows],
        s6.t_at: map(options.get("step_weights", step_weight), range(certificate.max_steps + 2)),
    }
    world = {leaf: dict(enumerate(values)) for leaf, values in variables.items()}
    world |= {s6.X: dict(enumerate(map(whole, X), 1)), s6.Y: dict(enumerate(y.tolist(), 1))}
    world |= {n: size, n_test: certificate.n_test, delta_o: certificate.delta}
    return Run(certificate, world | {s6.linear: lambda a: a, s6.label: sign_of_product, s6.origin: (0, 0)})


def real_runs():
    return map(real_run, RUNS)


@checks("step_stop", EXAMPLES)
@checks("step_output", EXAMPLES)
def test_the_runs_end_as_they_are_named():
    capped, best, flawless, closed = (run.certificate for run in real_runs())
    assert (capped.step, capped.risk_bound < 1) == (3, True)
    assert (best.step < len(best.trace) - 1, best.risk_bound < 1) == (True, True)
    assert (flawless.train_errors, flawless.risk_bound < 1) == (0, True)
    assert (len(closed.trace) < 12, closed.trace[-1].errors > 0, closed.risk_bound) == (True, True, 1)


@checks("step_initialization", CROSS_CHECKED)
def test_initialization():
    level, weights = assignments(stated("step_initialization"), s6.delta_at(0), s6.a_at(0))
    for run in real_runs():
        first = value(level, run.world)
        assert close(run.world[s6.delta_at][0], first)
        assert close(MP.exp(-s6.FIRST_LEVEL(t=run.world[s6.t_at][0], delta_o=run.certificate.delta)), first)
        assert run.world[s6.a_at][0] == value(weights, run.world)


@checks("step_alternatives", CROSS_CHECKED)
def test_alternatives_set_size():
    count, size = assignments(stated("step_alternatives"), s6.m_at(j), s6.ell_bar_at(j))
    for run in real_runs():
        for step, line in run.updates:
            bound, gap = value(size, run.at(step)), run.gap(line.errors, line)
            assert close(line.alternatives_bound, bound)
            assert close(s6.ALTERNATIVES_BOUND(errors=line.errors, gap=gap, **run.sizes), bound)
        for step, line in enumerate(run.certificate.trace):
            assert line.errors == value(count, run.at(step))
        last_rows = count.xreplace({only(count.atoms(Span)): Span(FAR + 1, FAR + n)})
        assert line.errors == value(last_rows, run.late(step))


@checks("step_precedence", CROSS_CHECKED)
def test_precedence_order():
    chance = P(Eq(s6.R_at(j), r))
    mass, weight, level = assignments(stated("step_precedence"), chance, s6.q_at(j), s6.delta_at(j + 1))
    for run in real_runs():
        for step, line in run.updates:
            world, t = run.at(step) | {r: RANKS[0]}, run.world[s6.t_at]
            q, lowered = value(weight, world), value(level, world)
            assert close(world[s6.q_at][step], q)
            assert close(CHOICE_WEIGHT(rank=line.rank, **run.sizes), q)
            assert close(world[s6.delta_at][step + 1], lowered)
            L = s6.NEXT_LEVEL(log_inv_delta=line.log_inv_delta, t=t[step], t_next=t[step + 1], q=q)
            assert close(MP.exp(-L), lowered)

            case = {"errors": line.errors, "alternatives": line.alternatives_bound}
            world[P] = Law((p, {s6.R_at: {step: rank}}) for rank, p in drawn_masses(*case.values()).items())
            for rank in RANKS:
                world[r] = rank
                assert close(value(chance, world), value(mass, world))
                assert close(GEOMETRIC_MASS(rank=rank, **case), value(mass, world))


@checks("step_update", EXAMPLES)
def test_update():
    """The rows that the step allows are as many as the code counts, and the code's own is one of them."""
    allowed, update = split(stated("step_update"), Ne)
    (weights,) = assignments(update, s6.a_at(j + 1))
    for run in real_runs():
        for step, line in run.updates:
            world = run.at(step)
            assert value(weights, world) == world[s6.a_at][step + 1]
            assert value(allowed, world)
            late = run.late(step)
            assert value(stated("step_update"), late)
            rows = range(FAR + 1, FAR + run.certificate.n + 1)
            choices = (late | {s6.i_at: {step + FAR: row}} for row in rows)
            assert sum(value(allowed, choice) for choice in choices) == line.errors


@cache
def criterion(name):
    """The cap, or for the best iterate a level at which even no errors would get the bound 1."""
    run = real_run(name)
    met = {step: int(step >= run.certificate.max_steps) for step in range(run.certificate.max_steps + 3)}
    for step, line in enumerate(run.certificate.trace if run.certificate.keep == "best" else ()):
        met[step] |= RISK_BOUND(errors=0, gap=run.gap(0, line), **run.sizes) == 1
    return met


@checks("step_stop", EXAMPLES)
def test_stop_or_iterate():
    (last,) = assignments(stated("step_stop"), s6.last_step)
    for name in RUNS:
        run, met = real_run(name), criterion(name)
        errors = run.world[s6.m_at]
        counts = {step: errors[min(step, len(errors) - 1)] for step in met}
        world = run.world | {s6.naturals: frozenset(met), s6.stop_at: met, s6.m_at: counts}
        assert value(last, world) == len(run.certificate.trace) - 1
        late = {leaf: postponed(world[leaf]) for leaf in (s6.stop_at, s6.m_at)}
        late[s6.naturals] = frozenset(step + FAR for step in met)
        assert value(last, world | late) == FAR + len(run.certificate.trace) - 1


@checks("step_stop", EXAMPLES)
def test_a_run_can_stop_before_any_update():
    (last,) = assignments(stated("step_stop"), s6.last_step)
    certificate, errors, _, _ = printed_run(np.array([[1], [-1]]), np.array([1, -1]), seed=0, max_steps=0)
    world = {s6.naturals: frozenset({0}), s6.stop_at: {0: 1}, s6.m_at: dict(enumerate(errors))}
    assert value(last, world) == certificate.step == 0


@checks("step_output", CROSS_CHECKED)
def test_output():
    leaves = (s6.delta_out, c_L, s6.gap_bound, s6.risk_bound)
    level, classifier, gap, risk = assignments(stated("step_output"), *leaves)
    for run in real_runs():
        certificate = run.certificate
        world, kept = run.at(certificate.step), certificate.trace[certificate.step]
        world |= {c_L: certificate.weights, s6.delta_out: MP.exp(-kept.log_inv_delta)}
        world[s6.risk_bound] = Fraction(certificate.risk_bound)
        world[s6.gap_bound] = world[s6.risk_bound] - Fraction(certificate.train_errors, certificate.n)
        assert value(classifier, world) == value(classifier, run.late(certificate.step)) == world[c_L]
        assert value(classifier, run.at(0)) == world[s6.a_at][0], "any earlier iterate may be output"
        assert value(level, world) == world[s6.delta_out]
        unclipped = value(gap, world)
        assert close(world[s6.gap_bound], unclipped) or certificate.risk_bound == 1
        bound = value(risk, world | {s6.gap_bound: unclipped})
        assert close(certificate.risk_bound, bound)
        assert close(RISK_BOUND(errors=kept.errors, gap=run.gap(kept.errors, kept), **run.sizes), bound)
