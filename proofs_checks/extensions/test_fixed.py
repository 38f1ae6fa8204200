"""A fixed classifier, and the best of k: their bounds against the code's, and their failures in small worlds."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

import microchoice as mc
from microchoice.core.fixed import fixed_choice
from microchoice.core.lift import direct_sampling
from microchoice_theory.extensions.fixed import candidate, errors_of, i, k
from microchoice_theory.extensions.untouched import g_iid
from microchoice_theory.notation import R_P, c, delta, m, n
from microchoice_theory.paper.s4_lemmas import iid_samples
from microchoice_theory.terms import P
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, checks
from proofs_checks.support.statements import inequality, stated, value
from proofs_checks.support.uniform_bounds import assert_bound_is_the_codes, event, gap_of, some

every_pub = pytest.mark.parametrize("pub", ["hoeffding", "binomial"])


@cache
def certified(errors, rows, level, pub="binomial"):
    return mc.certify_predictions(
        [0] * rows, [1] * errors + [0] * (rows - errors), level, pub, assume=["one-class", "low-confidence"]
    ).risk_bound


@checks("fixed_classifier", CROSS_CHECKED)
@every_pub
@pytest.mark.parametrize(("errors", "rows"), [(0, 7), (9, 50), (19, 20)])
def test_the_bound_of_a_fixed_classifier_is_the_codes(pub, errors, rows):
    risk = Fraction(2, 7)
    world = {c: "fixed", R_P: {"fixed": risk}, m: errors, n: rows, delta: 0.3, g_iid: gap_of(pub)}
    failure = event(stated("fixed_classifier"))
    assert_bound_is_the_codes(failure, world, certified(errors, rows, 0.3, pub), risk)


@checks("fixed_classifier", ENUMERATED)
def test_a_fixed_classifier_can_fail_with_nearly_all_of_delta():
    """At the risk 2/5, the bound fails on six rows just if it errs on at most one."""
    risk = Fraction(2, 5)
    at_most_one = (1 - risk) ** 6 + 6 * risk * (1 - risk) ** 5
    level = float(at_most_one) + 1e-6
    counts = {sum(sample): chance for sample, chance in iid_samples({0: 1 - risk, 1: risk}, 6)}
    law = Law((chance, {m: errors}) for errors, chance in counts.items())
    world = {P: law, c: "fixed", R_P: {"fixed": risk}, m: 0, n: 6, delta: level, g_iid: gap_of("binomial")}
    chance, most = (value(side, world) for side in inequality(stated("fixed_classifier")))
    in_the_code = sum(chance for errors, chance in counts.items() if certified(errors, 6, level) < risk)
    assert chance == in_the_code == at_most_one <= most == level


@cache
def bounds_of(errors, rows, level, pub="binomial"):
    run = fixed_choice(errors, direct_sampling(mc.get_pub(pub), rows), Fraction(level))
    return [step.risk_bound for step in run.trace]


@checks("candidates", CROSS_CHECKED)
@every_pub
def test_the_candidates_and_their_bounds_are_the_codes(pub):
    errors, risks = {"a": 9, "b": 0, "c": 48}, {"a": Fraction(1, 3), "b": Fraction(1, 4), "c": Fraction(1, 5)}
    names = dict(enumerate(errors, start=1))
    world = {candidate: names, errors_of: errors, R_P: risks, k: 3, n: 50, delta: 0.3, g_iid: gap_of(pub)}
    failure, places = some(event(stated("candidates")))
    assert value(places, world) == set(names)
    for (place, name), bound in zip(names.items(), bounds_of((9, 0, 48), 50, 0.3, pub), strict=True):
        assert_bound_is_the_codes(failure, world | {i: place}, bound, risks[name])


MASSES = {0: Fraction(2, 5), 1: Fraction(3, 10), 2: Fraction(3, 10)}
"""A row is just its class, and a classifier is the class that it always names."""
RISKS = {label: 1 - mass for label, mass in MASSES.items()}
COUNTED = 4


@cache
def fits(*, on_all_rows):
    """The law of two candidates, the fitting part's two commonest classes, and of the counted rows."""
    law = Counter()
    for sample, chance in iid_samples(MASSES, COUNTED + 2):
        splits = list(combinations(range(len(sample)), COUNTED))
        for places in splits:
            counted = tuple(sample[place] for place in places)
            seen = Counter(sample) if on_all_rows else Counter(sample) - Counter(counted)
            law[tuple(sorted(MASSES, key=lambda label: -seen[label])[:2]), counted] += chance / len(splits)
    return {
        (fitted, counted): (chance, {label: COUNTED - counted.count(label) for label in MASSES})
        for (fitted, counted), chance in law.items()
    }


def failure_and_level(level, *, on_all_rows=False):
    law = Law(
        (chance, {candidate: dict(enumerate(fitted, start=1)), errors_of: errors})
        for (fitted, _), (chance, errors) in fits(on_all_rows=on_all_rows).items()
    )
    world = {P: law, R_P: RISKS, k: 2, n: COUNTED, delta: level, g_iid: gap_of("binomial")}
    return [value(side, world) for side in inequality(stated("candidates"))]


@checks("candidates", ENUMERATED)
def test_the_candidates_fail_on_the_samples_on_which_the_code_does():
    in_the_code = 0
    for (fitted, _), (chance, errors) in fits(on_all_rows=False).items():
        bounds = bounds_of(tuple(errors[label] for label in fitted), COUNTED, 0.36)
        in_the_code += chance * any(bound < RISKS[label] for label, bound in zip(fitted, bounds, strict=True))
    chance, most = failure_and_level(0.36)
    assert most / 2 < in_the_code == chance <= most == 0.36


@checks("candidates", ENUMERATED)
def test_they_fail_more_often_if_they_are_fitted_on_all_rows():
    assert failure_and_level(0.36, on_all_rows=True)[0] > failure_and_level(0.36)[0]
