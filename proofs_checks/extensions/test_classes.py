"""The bounds of the classes: their terms against real certificates, and their failures in small worlds."""

from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from sympy import Or

import microchoice as mc
from microchoice.core.budget import slice_bounds
from microchoice.core.draws import Draws
from microchoice.core.fixed import fixed_choice
from microchoice.core.guarantees import Count
from microchoice.core.lift import direct_sampling
from microchoice.core.rows import draw_pilot
from microchoice.data.dataset import as_dataset
from microchoice.kinds.tree.bins import pilot_cuts
from microchoice.kinds.tree.nodes import Split
from microchoice.request import Request
from microchoice_theory.extensions.classes import (
    class_errors,
    class_errors_at,
    class_rows,
    class_rows_at,
    labels,
    miss_rate,
    y,
)
from microchoice_theory.extensions.fixed import errors_of
from microchoice_theory.extensions.trees import binned_level
from microchoice_theory.extensions.untouched import g_iid, s, t_at
from microchoice_theory.notation import R_P, c, classifiers, delta, j, mu, n
from microchoice_theory.paper.s4_lemmas import iid_samples
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.precision import MP
from microchoice_theory.terms import Exists, P
from microchoice_theory.worlds.enumeration import mistakes, true_risk
from microchoice_theory.worlds.evaluator import Law
from microchoice_theory.worlds.untouched import Visit, iid_runs, outcome
from proofs_checks.support.accounting import untouched_trace
from proofs_checks.support.data_sets import clouds
from proofs_checks.support.fixed import of_candidates
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, checks
from proofs_checks.support.statements import inequality, only, stated, value
from proofs_checks.support.uniform_bounds import assert_bound_is_the_codes, event, gap_of, some

every_pub = pytest.mark.parametrize("pub", ["hoeffding", "binomial"])
BINOMIAL = mc.get_pub("binomial")
X, SIDE = clouds(200, apart=2.5)
Y = np.where(np.arange(200) % 50, SIDE, 7)
"""Two clouds, and a rare third class."""


def overall_delta(delta):
    """What a run that bounds the classes too leaves for the error rate."""
    return Request("predictions", delta=delta, per_class=True, assume="low-confidence").budget.overall


def assert_bounds_are_the_certificates(failure, world, certificate, counts):
    """The risk is 1/2, and the class at place p has the miss rate 1/(3 + p)."""
    assert isinstance(failure, Or)
    overall = only(part for part in failure.args if not isinstance(part, Exists))
    missed, tested = some(only(part for part in failure.args if part != overall))
    world |= {labels: set(range(len(counts))), delta: certificate.delta, g_iid: gap_of(certificate.pub)}
    assert_bound_is_the_codes(overall, world, certificate.risk_bound, Fraction(1, 2))
    assert value(tested, world) == {place for place, count in enumerate(counts) if count.rows}
    for place, bound in enumerate(certificate.class_bounds):
        if counts[place].rows:
            assert_bound_is_the_codes(missed, world | {y: place}, bound, Fraction(1, 3 + place))
        else:
            assert bound == 1


def rates_of(classifier):
    return {
        R_P: {classifier: Fraction(1, 2)},
        miss_rate: {(classifier, p): Fraction(1, 3 + p) for p in range(4)},
    }


@cache
def candidates(pub):
    return of_candidates(pub=pub, per_class=True), Fraction(1, 3)


@cache
def all_wrong(pub):
    return mc.certify_predictions([0, 0, 1], [1, 1, 0], pub=pub, per_class=True), 1


@cache
def binned(pub):
    """The tree tells one class from the rest, so its leaves have two labels though three classes are bounded."""
    tree = mc.certify_tree(X, Y, pub=pub, positive=1, per_class=True, seed=0)
    cuts = pilot_cuts(as_dataset(X, Y).features, draw_pilot(len(Y), Draws(0), wanted=True))
    used = [len(cuts[node.column]) for node in tree.tree if isinstance(node, Split)]
    assert used
    return tree, MP.exp(-binned_level(cuts=used, columns=len(cuts), classes=2, delta=1))


@checks("classes", CROSS_CHECKED)
@every_pub
@pytest.mark.parametrize("certify", [candidates, all_wrong, binned])
def test_the_bounds_are_those_of_a_certificate(certify, pub):
    certificate, weight = certify(pub)
    counts = certificate.class_counts
    failure, members = some(event(stated("classes")))
    world = rates_of("kept") | {
        c: "kept",
        classifiers: {"kept", "other"},
        mu: {"kept": weight},
        n: certificate.n,
        errors_of: {"kept": certificate.train_errors},
        class_rows: {place: count.rows for place, count in enumerate(counts)},
        class_errors: {("kept", place): count.errors for place, count in enumerate(counts)},
    }
    assert members == classifiers
    assert_bounds_are_the_certificates(failure, world, certificate, counts)


@cache
def untouched(pub, rows, steps):
    options = {"positive": 1, "restarts": 3, "max_steps": steps, "keep": "last", "per_class": True, "seed": 0}
    return mc.certify_perceptron(X[:rows], Y[:rows], method="untouched", pub=pub, **options)


@checks("classes_untouched", CROSS_CHECKED)
@every_pub
@pytest.mark.parametrize(("rows", "steps"), [(200, 2), (200, 25), (4, 1)])
def test_the_bounds_on_the_untouched_rows_are_those_of_a_certificate(pub, rows, steps):
    run = untouched(pub, rows, steps)
    counts = run.untouched_class_counts
    failure, _ = some(event(stated("classes_untouched")))
    lines = enumerate(run.trace)
    visits = tuple(Visit((at,), (0, line.untouched_rows, line.untouched_errors)) for at, line in lines)
    world = outcome(visits) | rates_of((run.step,))
    world |= {j: run.step, s: 3, t_at: step_weight}
    world[class_rows_at] = {(run.step, place): count.rows for place, count in enumerate(counts)}
    world[class_errors_at] = {(run.step, place): count.errors for place, count in enumerate(counts)}
    assert_bounds_are_the_certificates(failure, world, run, counts)
    assert value(inequality(stated("classes_untouched"))[1], world) == Fraction(run.delta) / run.restarts


@checks("classes_untouched", CROSS_CHECKED)
@pytest.mark.parametrize("end", [2, 4])
def test_the_steps_left_out_are_those_at_which_every_class_has_the_bound_1(end):
    """Step 1 has no weight, and step 4 no rows."""
    counts = [(9, 9, 9), (5, 8, 0), (3, 6, 0), (3, 1, 0), (2, 0, 0)][: end + 1]

    def weights(step):
        return Fraction(int(step != 1), 5)

    trace = untouched_trace(counts, delta=0.3, pub=BINOMIAL, step_weights=weights)
    bounded = {
        step
        for step, line in enumerate(trace)
        if slice_bounds([Count(line.untouched_rows, 0)], BINOMIAL, line.log_inv_delta, 1)[1] != (1,)
    }
    world = outcome(tuple(Visit((), three) for three in counts)) | {t_at: weights, s: 7, delta: 0.3}
    assert value(some(event(stated("classes_untouched")))[1], world) == bounded


def fails_in_the_code(line, counts, risk, rates):
    """Whether the overall bound is false, and whether that of a class is."""
    bounds = cached_bounds(tuple(counts.values()), line.log_inv_delta)
    return line.risk_bound < risk, any(
        bound < rates[label] for label, bound in zip(counts, bounds, strict=True)
    )


@cache
def cached_bounds(counts, overall):
    return slice_bounds(counts, BINOMIAL, overall, Fraction(1, len(counts)))[1]


def assert_the_theorem_fails_as_the_code_does(name, world, ways):
    """``ways`` has the chances that the overall bounds fail, and that those of the classes do."""
    chance, most = (value(side, world) for side in inequality(stated(name)))
    assert ways[True, False] > 0
    assert ways[False, True] > 0
    assert chance == 1 - ways[False, False] <= most == world[delta]


MASSES = {
    ("a", 0): Fraction(3, 10),
    ("a", 1): Fraction(3, 10),
    ("b", 0): Fraction(3, 25),
    ("b", 1): Fraction(7, 25),
}
"""A row is its class and a feature. Classifier 0 errs where the feature is 1, and classifier 1 where it is 0."""
RISKS = {0: Fraction(29, 50), 1: Fraction(21, 50)}
RATES = {
    (0, "a"): Fraction(1, 2),
    (1, "a"): Fraction(1, 2),
    (0, "b"): Fraction(7, 10),
    (1, "b"): Fraction(3, 10),
}
LISTED = {
    "those seen": lambda sample: {label for label, _ in sample},
    "one more if a row is missed": lambda sample: (
        {label for label, _ in sample} | {"z" for _, x in sample if x}
    ),
}
"""The second is like a class that only the uncounted rows of some groups have."""


@cache
def samples(listed):
    """The law of seven rows, and that of the ways in which the code fails on them."""
    outcomes, ways = [], Counter()
    for sample, chance in iid_samples(MASSES, 7):
        rows, known = Counter(label for label, _ in sample), sorted(LISTED[listed](sample))
        missed = {(h, label): sample.count((label, 1 - h)) for h in RISKS for label in known}
        errors = {h: sum(missed[h, label] for label in known) for h in RISKS}
        meanings = {labels: set(known), class_rows: rows, class_errors: missed, errors_of: errors}
        outcomes.append((chance, meanings))
        lines = fixed_choice(list(errors.values()), direct_sampling(BINOMIAL, 7), overall_delta(0.9)).trace
        verdicts = [
            fails_in_the_code(
                line,
                {label: Count(rows[label], missed[h, label]) for label in known},
                RISKS[h],
                {label: RATES.get((h, label), 1) for label in known},
            )
            for h, line in enumerate(lines)
        ]
        ways[tuple(map(any, zip(*verdicts, strict=True)))] += chance
    return Law(outcomes), ways


@checks("classes", ENUMERATED)
@pytest.mark.parametrize("listed", LISTED)
def test_two_candidates_and_their_classes_fail_no_more_often_than_delta(listed):
    law, ways = samples(listed)
    world = {P: law, classifiers: set(RISKS), mu: lambda _: Fraction(1, 2), R_P: RISKS, miss_rate: RATES}
    world |= {n: 7, delta: 0.9, g_iid: gap_of("binomial")}
    assert_the_theorem_fails_as_the_code_does("classes", world, ways)


POINTS = {
    (2, 1): Fraction(5, 12),
    (-1, 1): Fraction(1, 4),
    (3, -1): Fraction(1, 12),
    (-2, -1): Fraction(1, 4),
}
"""Each is y·(x, 1), so it ends with its class."""


def of_class(points, label):
    return tuple(point for point in points if point[-1] == label)


@cache
def rate_in_class(a, label):
    masses = {point: POINTS[point] for point in of_class(POINTS, label)}
    return true_risk(masses, a) / sum(masses.values())


def on_two_steps(step):
    return {1: Fraction(1, 8), 2: Fraction(7, 8)}.get(step, 0)


@cache
def short_runs():
    """The law of two updates on five rows, and that of the ways in which the code fails on them."""

    def counts_of(visit):
        parts = {label: of_class(visit.untouched, label) for label in known}
        return {label: Count(len(rows), len(mistakes(visit.a, rows))) for label, rows in parts.items()}

    @cache
    def traced(counts):
        return untouched_trace(counts, delta=overall_delta(0.9), pub=BINOMIAL, step_weights=on_two_steps)

    outcomes, ways = [], Counter()
    for run, chance in iid_runs(POINTS, n=5, max_steps=2, with_rows=True).items():
        known = {point[-1] for point in run[0].untouched}
        counts = list(map(counts_of, run))
        cells = {(step, label): count for step, each in enumerate(counts) for label, count in each.items()}
        meanings = outcome(run) | {labels: known}
        meanings[class_rows_at] = {cell: count.rows for cell, count in cells.items()}
        meanings[class_errors_at] = {cell: count.errors for cell, count in cells.items()}
        outcomes.append((chance, meanings))
        verdicts = [
            fails_in_the_code(
                line, each, true_risk(POINTS, visit.a), {k: rate_in_class(visit.a, k) for k in known}
            )
            for line, each, visit in zip(
                traced(tuple(visit.counts for visit in run)), counts, run, strict=True
            )
        ]
        ways[tuple(map(any, zip(*verdicts, strict=True)))] += chance
    return Law(outcomes), ways


@checks("classes_untouched", ENUMERATED)
def test_a_run_and_its_classes_fail_no_more_often_than_delta():
    law, ways = short_runs()
    world = {P: law, R_P: cache(lambda a: true_risk(POINTS, a)), miss_rate: rate_in_class, t_at: on_two_steps}
    world |= {s: 1, delta: 0.9, g_iid: gap_of("binomial")}
    assert_the_theorem_fails_as_the_code_does("classes_untouched", world, ways)
