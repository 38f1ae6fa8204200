"""Method ``untouched``: whole runs against a naive version, and exact laws in small IID worlds."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import islice, pairwise, permutations

import numpy as np
import pytest
import scipy.sparse
import sympy

import microchoice as mc
from microchoice.accounting.untouched import untouched_trace
from microchoice.data.dataset import as_dataset
from microchoice.learners.perceptron.path import PerceptronPath
from microchoice_theory.extensions import untouched as theory
from microchoice_theory.notation import m, n
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s4_pubs import p
from microchoice_theory.twins import TWINS
from microchoice_theory.worlds.enumeration import true_risk
from proofs_checks.support.data_sets import clouds, lattice
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, PROPERTY_TESTED, STEP_PROVED, checks
from proofs_checks.support.naive_perceptron import naive_visits

PLAIN = {"bias": False, "scale": False}


def noise(rows):
    """Six distinct points, and labels that no iterate learns."""
    random = np.random.default_rng(rows)
    return random.integers(-1, 2, size=(rows, 1)).astype(float), random.integers(2, size=rows)


def needles(rows):
    """One update gets all but three rows right, and each of those has to be found."""
    y = np.resize([1, -1], rows)
    axes = np.zeros(rows, dtype=int)
    axes[[5, 500, 1000]] = 1, 2, 3
    return np.eye(4)[axes] * y[:, None], y


CASES = {
    "a pilot": (clouds(300), {"max_steps": 12}),
    "no bias": (clouds(200), {"max_steps": 12, "bias": False}),
    "ties": (lattice(300), {"max_steps": 12, **PLAIN}),
    "no updates": (clouds(50), {"max_steps": 0}),
    "two blocks of iterates": (noise(1000), {"max_steps": 1040, "pub": "hoeffding", "keep": "last"}),
    "long runs of misses": (needles(1500), {"max_steps": 9, "seed": 3, **PLAIN}),
    "no rows left": (noise(12), {"max_steps": 60}),
    "past the last row": (noise(12), {"max_steps": 60, "keep": "last"}),
}
CASES = {name: (data, {"seed": 1} | options) for name, (data, options) in CASES.items()}


@cache
def naive(case):
    (X, y), options = CASES[case]
    shared = {name: options[name] for name in ("seed", "bias", "scale") if name in options}
    visits = []
    for visit in islice(naive_visits(X.tolist(), y.tolist(), **shared), options["max_steps"] + 1):
        visits.append(visit)
        if not visit.untouched and "keep" not in options:
            break
    return visits


@checks("untouched_rows", CROSS_CHECKED)
@checks("untouched_theorem", CROSS_CHECKED)
@pytest.mark.parametrize("case", CASES)
def test_the_certificate_is_the_naive_versions(case):
    (X, y), options = CASES[case]
    visits, twin = naive(case), TWINS[options.get("pub", "binomial")]
    bounds = [
        theory.untouched_bound(rows=rows, errors=wrong, t=step_weight(j), delta=0.05, pub=twin)[1]
        for j, (_, rows, wrong) in enumerate(visit.counts for visit in visits)
    ]
    steps = range(len(visits))
    kept = steps[-1] if "keep" in options else min(steps, key=lambda j: (bounds[j], visits[j].counts[0]))
    weights, intercept = visits[kept].classifier

    for features in (X, scipy.sparse.csr_array(X)):
        certificate = mc.certify_perceptron(features, y, method="untouched", **options)
        for step, visit, bound in zip(certificate.trace, visits, bounds, strict=True):
            assert (step.errors, step.untouched_rows, step.untouched_errors) == visit.counts
            assert bound <= step.risk_bound <= bound * (1 + 1e-9)
        assert (certificate.step, certificate.n, certificate.n_test) == (kept, visits[0].counts[1], None)
        assert certificate.risk_bound == certificate.trace[kept].risk_bound
        assert [*certificate.weights, certificate.intercept] == pytest.approx([*weights, intercept], rel=1e-9)


@checks("untouched_rows", CROSS_CHECKED)
def test_the_cases_reach_what_they_are_named_for():
    assert naive("a pilot")[0].counts[1] == 288
    long = naive("two blocks of iterates")
    assert len(long[1024].untouched) > len(long[-1].untouched) > 0
    found = naive("long runs of misses")
    assert max(after.probes - before.probes for before, after in pairwise(found)) > 1500 + 1024
    assert found[-1].probes > 4096
    assert found[-1].counts[0] == 0 < found[-1].counts[1]
    assert not naive("no rows left")[-1].untouched
    assert len(naive("no rows left")) < len(naive("past the last row")) == 61


@checks("untouched_rows", PROPERTY_TESTED)
@pytest.mark.parametrize("seed", range(5))
def test_an_iterate_does_not_depend_on_its_untouched_rows(seed):
    X, y = clouds(100, apart=1)
    options = {"method": "untouched", "keep": "last", "max_steps": 8, "seed": seed}
    before = mc.certify_perceptron(X, y, **options)
    rows = next(islice(naive_visits(X.tolist(), y.tolist(), seed=seed), 8, None)).untouched
    X[rows], y[rows] = 1000 * X[rows] + 7, 1 - y[rows]
    after = mc.certify_perceptron(X, y, **options)
    assert (after.weights, after.intercept) == (before.weights, before.intercept)
    assert after.trace[-1].untouched_rows == before.trace[-1].untouched_rows == len(rows) > 50
    assert after.train_errors != before.train_errors


@checks("untouched_path", STEP_PROVED)
def test_the_first_mistake_probed_is_uniform():
    """A geometric series, whose ratio is in [0, 1)."""
    series, chance = theory.REJECTION.args
    first, ratio = series.function.subs(theory.misses, 0), 1 - m / n
    assert series.function == first * ratio**theory.misses
    assert sympy.simplify(first / (1 - ratio) - chance) == 0


@checks("untouched_path", PROPERTY_TESTED)
@pytest.mark.parametrize("seed", range(4))
def test_one_seed_gives_one_path_under_every_method(seed):
    def path(method, seed):
        one = mc.certify_perceptron(*clouds(200), method=method, keep="last", max_steps=20, seed=seed)
        return [step.errors for step in one.trace], one.weights, one.intercept

    assert path("paper", seed) == path("exact", seed) == path("untouched", seed) != path("paper", seed + 1)


class Scripted:
    """Draws whose probes are given."""

    def __init__(self, probes):
        self.script = probes

    def pilot(self, rows, size):
        return np.empty(0, dtype=np.int64)

    def probes(self, n):
        return iter([np.array(self.script)])


@checks("untouched_path", ENUMERATED)
@checks("untouched_rows", ENUMERATED)
def test_the_learner_has_the_law_of_counts_that_is_enumerated():
    """Any row is the first update. The second search then meets the rows in some order, all equally likely."""
    train = ((1, 0), (1, 0), (0, 1), (-1, 1))
    y = np.array([1, -1, 1, -1])
    data = as_dataset(np.array(train, dtype=float) * y[:, None], y)
    law, expected = Counter(), Counter()
    for first in range(4):
        for order in permutations(range(4)):
            path = PerceptronPath(data, 1, Scripted([first, *order]), max_steps=2, **PLAIN)
            law[tuple(path.untouched_counts())] += Fraction(1, 4 * 24)
    for run, chance in theory.runs(train, 2):
        expected[tuple(visit.counts for visit in run)] += chance
    assert law == expected
    assert len(law) >= 6


WORLDS = {
    "noisy line": ({(1,): Fraction(3, 5), (-1,): Fraction(2, 5)}, 8, 3),
    "noisy plane": ({(1, 0): Fraction(2, 5), (0, 1): Fraction(2, 5), (-1, -1): Fraction(1, 5)}, 5, 3),
}


@cache
def law_of(world, mark_rejected=True):
    masses, size, max_steps = WORLDS[world]
    return theory.iid_runs(masses, n=size, max_steps=max_steps, mark_rejected=mark_rejected)


def is_fresh(world, law):
    """Whether, given j, c_j and the number of untouched rows, the errors on them are binomial."""
    joint, given = Counter(), Counter()
    for run, chance in law.items():
        for j, visit in enumerate(run):
            joint[j, visit.a, *visit.counts[1:]] += chance
            given[j, visit.a, visit.counts[1]] += chance
    return all(
        theory.FRESH.rhs.xreplace(
            {theory.u: rows, theory.e: wrong, p: sympy.Rational(true_risk(WORLDS[world][0], a))}
        )
        == chance / given[j, a, rows]
        for (j, a, rows, wrong), chance in joint.items()
    )


@checks("untouched_rows", ENUMERATED)
@checks("shortcut_probes", ENUMERATED)
@pytest.mark.parametrize("world", WORLDS)
def test_the_untouched_errors_are_binomial_only_if_rejected_probes_are_marked(world):
    assert sum(law_of(world).values()) == sum(law_of(world, False).values()) == 1
    assert is_fresh(world, law_of(world))
    assert not is_fresh(world, law_of(world, False))


def failure(world, *, delta, step_weights):
    """The chance that some bound of the production accounting is below its iterate's risk."""

    @cache
    def fails(j, visit):
        counts = [(0, 0, 0)] * j + [visit.counts]
        *_, step = untouched_trace(counts, delta=delta, pub=mc.get_pub("binomial"), step_weights=step_weights)
        return step.risk_bound < true_risk(WORLDS[world][0], visit.a)

    return sum(chance for run, chance in law_of(world).items() if any(map(fails, range(len(run)), run)))


@checks("untouched_theorem", ENUMERATED)
@pytest.mark.parametrize("world", WORLDS)
def test_some_samples_fail_but_no_more_than_delta(world):
    assert 0 < failure(world, delta=0.9, step_weights=step_weight) <= 0.9
    assert 0.05 < failure(world, delta=0.5, step_weights=lambda j: int(j == 3)) <= 0.5


@checks("untouched_theorem", ENUMERATED)
def test_a_small_world_comes_close_to_delta_as_counted_by_hand():
    """All of δ goes to c_1. At risk 2/5 it fails with no error in seven rows; at risk 3/5, with at most one."""
    delta = Fraction(3, 5) ** 7 + Fraction(1, 10**6)
    rare = Fraction(2, 5) * sum(Fraction(2, 5) ** (7 - k) * Fraction(3, 5) ** k * 7**k for k in (0, 1))
    found = failure("noisy line", delta=float(delta), step_weights=lambda j: int(j == 1))
    assert found == Fraction(3, 5) ** 8 + rare
    assert 0.8 * delta < found <= delta
