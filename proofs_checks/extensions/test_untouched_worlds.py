"""Method ``untouched``: its two lemmas and its theorem, in worlds small enough to list."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache, partial
from itertools import permutations, product

import numpy as np
import pytest
import sympy

import microchoice as mc
from microchoice.data.dataset import as_dataset
from microchoice.kinds.perceptron.path import PerceptronPath
from microchoice_theory.extensions.untouched import c_j, e, e_j, g_iid, last, t_at, u, u_j
from microchoice_theory.notation import R_P, c, delta, j, m, n
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.terms import P
from microchoice_theory.worlds.enumeration import true_risk
from microchoice_theory.worlds.evaluator import Law, Truncated
from microchoice_theory.worlds.untouched import Visit, iid_runs, outcome, runs
from proofs_checks.support.accounting import untouched_trace
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, STEP_PROVED, checks
from proofs_checks.support.statements import equation, inequality, only, stated, value
from proofs_checks.support.uniform_bounds import assert_bound_is_the_codes, event, gap_of, some


class Scripted:
    """Draws whose probes are given."""

    def __init__(self, probes):
        self.script = probes

    def pilot(self, rows, size):
        return np.empty(0, dtype=np.int64)

    def probes(self, n):
        return iter([np.array(self.script)])


@cache
def dataset(train):
    y = np.resize([1, -1], len(train))
    return as_dataset(np.array(train, dtype=float) * y[:, None], y)


def two_updates(train, probes):
    """The rows on which the code updates, and its counts, for points y·x."""
    path = PerceptronPath(dataset(train), 1, Scripted(probes), max_steps=2, bias=False, scale=False)
    return path.updates, tuple(path.untouched_counts())


def traced(counts, *, pub, level, weights):
    return list(untouched_trace(counts, delta=level, pub=mc.get_pub(pub), step_weights=weights))


# Lemma 1


@checks("untouched_path", STEP_PROVED)
def test_the_first_mistake_probed_is_uniform():
    """A geometric series, whose ratio is in [0, 1)."""
    series, chance = equation(stated("untouched_path"))
    assert isinstance(series, sympy.Sum)
    k, start, end = only(series.limits)
    first, ratio = series.function.subs(k, start), 1 - m / n
    assert end == sympy.oo
    assert series.function == first * ratio ** (k - start)
    assert sympy.cancel(first / (1 - ratio) - chance) == 0


@cache
def second_updates(wrong, probes):
    """For each way in which so many probes can fall on five rows, the row of the second update.

    After the first, on row 0, the last ``wrong`` rows are mistakes. If no probe finds one, row 4 is taken.
    """
    train = ((1, 0),) * (5 - wrong) + ((0, 1),) * wrong
    return [two_updates(train, [0, *script, 4])[0][1] for script in product(range(5), repeat=probes)]


@checks("untouched_path", ENUMERATED)
@pytest.mark.parametrize(("wrong", "probes"), [(2, 1), (2, 3), (3, 2)])
def test_the_code_finds_a_given_mistake_as_the_series_says(wrong, probes):
    series, chance = equation(stated("untouched_path"))
    world = {m: wrong, n: 5, sympy.oo: Truncated(probes - 1)}
    found = Fraction(second_updates(wrong, probes).count(3), 5**probes)
    assert value(series, world) == found
    assert value(chance, world) == found / (1 - Fraction(5 - wrong, 5) ** probes)


# Lemma 2


@checks("untouched_rows", ENUMERATED)
def test_the_learner_has_the_law_of_counts_that_is_enumerated():
    """Any row is the first update. The second search then meets the rows in some order, all equally likely."""
    train = ((1, 0), (1, 0), (0, 1), (-1, 1))
    law, expected = Counter(), Counter()
    for first, order in product(range(4), permutations(range(4))):
        law[two_updates(train, [first, *order])[1]] += Fraction(1, 4 * 24)
    for run, chance in runs(train, 2):
        expected[tuple(visit.counts for visit in run)] += chance
    assert law == expected
    assert len(law) >= 6


WORLDS = {
    "noisy line": ({(1,): Fraction(3, 5), (-1,): Fraction(2, 5)}, 8),
    "noisy plane": ({(1, 0): Fraction(2, 5), (0, 1): Fraction(2, 5), (-1, -1): Fraction(1, 5)}, 5),
}
every_world = pytest.mark.parametrize("name", WORLDS)


@cache
def law_of(name, steps, mark_rejected):
    masses, size = WORLDS[name]
    return iid_runs(masses, n=size, max_steps=steps, mark_rejected=mark_rejected)


@cache
def risk_in(name):
    return cache(partial(true_risk, WORLDS[name][0]))


@cache
def states_at(name, step, mark_rejected):
    """The law of c_j, u_j and e_j, given that the run reaches step j."""
    chances = defaultdict(Fraction)
    for run, chance in law_of(name, step, mark_rejected).items():
        if step < len(run):
            chances[run[step].a, *run[step].counts[1:]] += chance
    reached = sum(chances.values())
    return Law((p / reached, dict(zip((c_j, u_j, e_j), state, strict=True))) for state, p in chances.items())


def is_fresh(name, step, *, mark_rejected=True):
    """Whether the lemma holds at this step, for each classifier and counts that can occur."""
    found, expected = equation(stated("untouched_rows"))
    law = states_at(name, step, mark_rejected)
    shared = {P: law, R_P: risk_in(name), **law.outcomes[0][1]}  # Which outcome has occurred must not matter.
    worlds = (shared | {c: state[c_j], u: state[u_j], e: state[e_j]} for _, state in law.outcomes)
    return all(value(found, world) == value(expected, world) for world in worlds)


@checks("untouched_rows", ENUMERATED)
@every_world
def test_the_untouched_errors_are_binomial(name):
    assert all(is_fresh(name, step) for step in range(4))


@checks("shortcut_probes", ENUMERATED)
@every_world
def test_they_are_not_unless_rejected_probes_are_marked(name):
    assert not all(is_fresh(name, step, mark_rejected=False) for step in range(4))


# The theorem


@checks("untouched_theorem", CROSS_CHECKED)
@pytest.mark.parametrize("pub", ["hoeffding", "binomial"])
@pytest.mark.parametrize("end", [4, 6])
def test_the_steps_tested_and_their_bounds_are_the_codes(pub, end):
    """Step 2 has no weight, and step 6 no rows."""
    counts = [(90, 90, 90), (20, 81, 17), (30, 70, 25), (9, 50, 4), (7, 20, 3), (7, 1, 0), (8, 0, 0)][
        : end + 1
    ]

    def weights(step):
        return Fraction(1, 9 + abs(step)) * (step != 2)

    failure, steps = some(event(stated("untouched_theorem")))
    world = outcome(tuple(Visit((step,), three) for step, three in enumerate(counts)))
    world |= {delta: 0.3, t_at: weights, g_iid: gap_of(pub), R_P: lambda a: Fraction(1, 2 + a[0])}
    trace = traced(counts, pub=pub, level=0.3, weights=weights)
    tested = value(steps, world)
    assert tested == {step for step, line in enumerate(trace) if line.log_inv_delta is not None}
    assert all(line.risk_bound == 1 for step, line in enumerate(trace) if step not in tested)
    for step in tested:
        assert_bound_is_the_codes(failure, world | {j: step}, trace[step].risk_bound, Fraction(1, 2 + step))


def failure_in_the_code(name, steps, level, weights):
    """The chance that some bound of the code's accounting is below its iterate's risk."""

    @cache
    def bound(step, rows, errors):
        counts = [(0, 0, 0)] * step + [(errors, rows, errors)]
        return traced(counts, pub="binomial", level=level, weights=weights)[-1].risk_bound

    def fails(step, visit):
        return bound(step, *visit.counts[1:]) < risk_in(name)(visit.a)

    return sum(
        chance for run, chance in law_of(name, steps, True).items() if any(map(fails, range(len(run)), run))
    )


def failure_and_level(name, steps, level, weights):
    """The two sides of the theorem."""
    law = Law((chance, outcome(run)) for run, chance in law_of(name, steps, True).items())
    world = {P: law, R_P: risk_in(name), delta: level, t_at: weights, g_iid: gap_of("binomial"), last: steps}
    return [value(side, world) for side in inequality(stated("untouched_theorem"))]


@checks("untouched_theorem", ENUMERATED)
@every_world
def test_the_theorem_holds_and_fails_on_the_samples_on_which_the_code_does(name):
    chance, most = failure_and_level(name, 2, 0.9, step_weight)
    assert 0 < failure_in_the_code(name, 2, 0.9, step_weight) == chance <= most == 0.9


@checks("untouched_theorem", ENUMERATED)
@every_world
def test_over_three_steps_some_samples_fail_but_no_more_than_delta(name):
    assert 0 < failure_in_the_code(name, 3, 0.9, step_weight) <= 0.9
    assert 0.05 < failure_in_the_code(name, 3, 0.5, lambda step: int(step == 3)) <= 0.5


@checks("untouched_theorem", ENUMERATED)
def test_a_small_world_comes_close_to_delta_as_counted_by_hand():
    """All of δ goes to c_1. At risk 2/5 it fails with no error in seven rows; at risk 3/5, with at most one."""
    level = float(Fraction(3, 5) ** 7 + Fraction(1, 10**6))
    rare = Fraction(2, 5) * sum(Fraction(2, 5) ** (7 - k) * Fraction(3, 5) ** k * 7**k for k in (0, 1))
    problem = "noisy line", 1, level, lambda step: int(step == 1)
    chance, most = failure_and_level(*problem)
    assert chance == failure_in_the_code(*problem) == Fraction(3, 5) ** 8 + rare
    assert 0.8 * most < chance <= most
