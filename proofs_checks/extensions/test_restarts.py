"""Restarts are paid for, and what is called free changes neither the path nor its bounds."""

from fractions import Fraction
from functools import cache, partial
from itertools import islice, product

import numpy as np
import pytest

import microchoice as mc
from microchoice_theory.extensions.restarts import bound_of_run, c_of_run, i, last_of_run
from microchoice_theory.extensions.untouched import s, untouched_bound
from microchoice_theory.notation import R_P, delta, j
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.precision import at_least
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from microchoice_theory.terms import P
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.data_sets import clouds, lattice
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, EXAMPLES, checks
from proofs_checks.support.naive_perceptron import naive_run, naive_visits
from proofs_checks.support.statements import inequality, stated, value
from proofs_checks.support.uniform_bounds import bound_and_risk, event, some

ROWS = 133
"""These leave n = n′ = 128, so that each bound of method exact is a float, and equal bounds tie in the code too."""

every_method = pytest.mark.parametrize("method", ["paper", "exact", "untouched"])


@checks("restarts", ENUMERATED)
@pytest.mark.parametrize(("runs", "level"), [(1, Fraction(1, 4)), (3, Fraction(1, 2)), (4, Fraction(1, 3))])
def test_runs_that_never_fail_together_use_up_delta(runs, level):
    """A point is drawn from a circle. Each run at the level ε fails on an arc of length ε, at one of its steps.

    Every risk is 1/2, and so is every bound that holds.
    """

    def bound(point, run, step, epsilon):
        fails = (Fraction(point, 24) - Fraction(run) / runs) % 1 < epsilon and step == point % 2
        return Fraction(1, 3 if fails else 2)

    world = {
        P: Law((Fraction(1, 24), {bound_of_run: partial(bound, point)}) for point in range(24)),
        s: runs,
        delta: level,
        last_of_run: lambda run: 1,
        c_of_run: lambda run, step: (run, step),
        R_P: lambda classifier: Fraction(1, 2),
    }
    chance, most = inequality(stated("restarts"))
    assert value(chance, world) == value(most, world) == level


@checks("restarts", EXAMPLES)
def test_each_iterate_of_each_run_is_held_to_its_own_bound():
    """Runs of different lengths, in which one iterate's risk is above its bound."""
    lasts = {1: 2, 2: 0, 3: 4}
    iterates = [(run, step) for run, last in lasts.items() for step in range(last + 1)]
    failure = event(stated("restarts"))
    for risky, low in product([*iterates, (0, 0), (1, -1), (1, 3), (4, 0)], repeat=2):
        world = {
            s: 3,
            delta: Fraction(1, 2),
            last_of_run: lambda run: lasts.get(run, 0),
            c_of_run: lambda run, step: (run, step),
            R_P: lambda classifier, risky=risky: Fraction(2 if classifier == risky else 1, 4),
            bound_of_run: lambda run, step, _, low=low: Fraction(1 if (run, step) == low else 3, 4),
        }
        assert value(failure, world) == (risky == low and low in iterates)


@cache
def naive_lines(method, seed, restart, level):
    """The bound, errors and classifier of each of the first five iterates of one run."""
    data, run = [part.tolist() for part in clouds(ROWS)], {"seed": seed, "restart": restart}
    if method != "untouched":
        pub = PUB_DEFINITIONS["gat-wor" if method == "paper" else "hypergeometric"]
        one = naive_run(*data, **run, method=method, pub=pub, delta=level, max_steps=4)
        return list(zip([step.risk_bound for step in one.steps], one.errors, one.classifiers, strict=True))
    lines = []
    for step, visit in enumerate(islice(naive_visits(*data, **run), 5)):
        errors, rows, wrong = visit.counts
        _, bound = untouched_bound(
            rows=rows, errors=wrong, t=step_weight(step), delta=level, pub=PUB_DEFINITIONS["binomial"]
        )
        lines.append((bound, errors, visit.classifier))
    return lines


def kept(lines):
    """Of (bound, errors, run, step): the least bound, then the fewest errors, then the earliest.

    Bounds that differ only by the evaluator's rounding are equal.
    """
    least = min(bound for bound, *_ in lines)
    return least, *min(others for bound, *others in lines if at_least(least, bound))


@checks("restarts", CROSS_CHECKED)
@every_method
def test_the_best_of_distinct_runs_is_kept_and_each_pays_its_share(method):
    run_fails, _ = some(event(stated("restarts")))
    bound, _ = bound_and_risk(some(run_fails)[0])
    winners = set()
    for seed in range(3):
        certificate = mc.certify_perceptron(*clouds(ROWS), method=method, restarts=3, max_steps=4, seed=seed)
        lines_of = partial(naive_lines, method, seed)
        runs = [lines_of(run, Fraction(certificate.delta) / 3) for run in range(3)]
        assert len({str(run[-1][-1]) for run in runs}) == 3
        world = {
            s: 3,
            delta: certificate.delta,
            bound_of_run: lambda run, step, level, lines_of=lines_of: lines_of(run - 1, level)[step][0],
        }
        least, errors, restart, step = kept(
            [
                (value(bound, world | {i: run + 1, j: step}), errors, run, step)
                for run, lines in enumerate(runs)
                for step, (_, errors, _) in enumerate(lines)
            ]
        )
        assert (certificate.restart, certificate.step, certificate.train_errors) == (restart, step, errors)
        assert at_least(certificate.risk_bound, least)
        assert certificate.risk_bound <= least * (1 + 1e-9) < 1
        weights, intercept = runs[restart][step][-1]
        assert [*certificate.weights, certificate.intercept] == pytest.approx([*weights, intercept], rel=1e-9)
        winners.add(restart)
    assert len(winners) > 1


@checks("restarts", EXAMPLES)
@pytest.mark.parametrize("seed", range(3))
def test_among_equal_bounds_the_fewest_errors_are_kept_and_then_the_earliest(seed):
    """So few rows make every bound 1."""
    X, y = clouds(8, apart=1)
    options = {"method": "untouched", "pub": "hoeffding", "delta": 1e-9, "max_steps": 1}
    certificate = mc.certify_perceptron(X, y, restarts=12, seed=seed, **options)
    lines = [
        (1, visit.counts[0], run, step)
        for run in range(12)
        for step, visit in enumerate(islice(naive_visits(X.tolist(), y.tolist(), seed=seed, restart=run), 2))
    ]
    assert (certificate.risk_bound, certificate.train_errors, certificate.restart, certificate.step) == kept(
        lines
    )
    assert mc.certify_perceptron(X, y, restarts=12, seed=seed, **options | {"max_steps": 0}).restart == 0


def bounds(certificate):
    return [(step.errors, step.log_inv_delta, step.risk_bound) for step in certificate.trace]


@checks("free_choice", EXAMPLES)
@every_method
def test_stopping_and_keeping_only_choose_among_the_same_bounds(method):
    def run(**options):
        return mc.certify_perceptron(*clouds(400), method=method, seed=2, **options)

    whole = bounds(run(max_steps=12, keep="last"))
    assert bounds(run(max_steps=5, keep="last")) == whole[:6]
    best = run(max_steps=12)
    assert bounds(best) == whole
    assert best.risk_bound == min(bound for *_, bound in whole) < whole[-1][-1]


@checks("free_coding", EXAMPLES)
@every_method
def test_the_bias_is_a_constant_column(method):
    X, y = lattice(200)
    options = {"method": method, "scale": False, "keep": "last", "max_steps": 9, "seed": 0}
    biased = mc.certify_perceptron(X, y, **options)
    widened = mc.certify_perceptron(np.column_stack([X, np.ones(200)]), y, bias=False, **options)
    assert bounds(biased) == bounds(widened)
    assert (*biased.weights, biased.intercept) == widened.weights


@checks("free_coding", EXAMPLES)
@every_method
@pytest.mark.parametrize("scale", [True, False])
def test_levels_from_all_rows_give_the_path_of_a_list_fixed_beforehand(method, scale):
    pandas = pytest.importorskip("pandas")
    random = np.random.default_rng(0)
    codes = random.geometric(0.15, size=300).clip(max=59)
    y = (codes % 2 == 0) ^ (random.random(300) < 0.1)
    options = {"method": method, "scale": scale, "keep": "last", "max_steps": 15, "seed": 0}
    read = mc.certify_perceptron(pandas.DataFrame({"word": [f"w{code:02}" for code in codes]}), y, **options)
    fixed = mc.certify_perceptron(np.eye(60)[codes], y, **options)

    weights = np.zeros(60)
    weights[[int(level[1:]) for level in read.columns.levels["word"]]] = read.weights
    assert len(read.weights) <= len(set(codes)) < 40
    assert bounds(read) == bounds(fixed)
    assert (*weights, read.intercept) == (*fixed.weights, fixed.intercept)
