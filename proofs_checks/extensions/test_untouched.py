"""Method ``untouched``: whole runs against a naive version."""

from functools import cache
from itertools import islice, pairwise

import numpy as np
import pytest
import scipy.sparse

import microchoice as mc
from microchoice_theory.extensions import untouched as theory
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.data_sets import clouds, lattice
from proofs_checks.support.marks import CROSS_CHECKED, EXAMPLES, checks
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


@checks("untouched_rows", EXAMPLES)
@checks("untouched_theorem", CROSS_CHECKED)
@pytest.mark.parametrize("case", CASES)
def test_the_certificate_is_the_naive_versions(case):
    (X, y), options = CASES[case]
    visits, definition = naive(case), PUB_DEFINITIONS[options.get("pub", "binomial")]
    bounds = [
        theory.untouched_bound(rows=rows, errors=wrong, t=step_weight(j), delta=0.05, pub=definition)[1]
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


@checks("untouched_rows", EXAMPLES)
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


@checks("untouched_path", EXAMPLES)
@pytest.mark.parametrize("seed", range(4))
def test_one_seed_gives_one_path_under_every_method(seed):
    def path(method, seed):
        one = mc.certify_perceptron(*clouds(200), method=method, keep="last", max_steps=20, seed=seed)
        return [step.errors for step in one.trace], one.weights, one.intercept

    assert path("paper", seed) == path("exact", seed) == path("untouched", seed) != path("paper", seed + 1)
