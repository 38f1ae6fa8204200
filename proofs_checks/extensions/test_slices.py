"""Slices, losses at their share, and a threshold: the claims against real certificates, and coverage."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, norm

import microchoice as mc
from microchoice.pubs.losses import Losses
from microchoice.pubs.registry import BUILT_IN
from microchoice_theory.extensions.threshold import RECALL_SHARE
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.marks import (
    CROSS_CHECKED,
    ENUMERATED,
    EXAMPLES,
    PROPERTY_TESTED,
    SIMULATED,
    checks,
)
from proofs_checks.support.outcomes import HAIR, happens, sides

PLACES = np.arange(90)
Y = PLACES % 2
SAID, OLD = np.where(PLACES % 7, Y, 1 - Y), np.where(PLACES % 4, Y, 1 - Y)
SITE = (PLACES > 10).astype(int) + (PLACES > 45)
DELTA = Fraction(1, 4)
COSTS = {(0, 1): 2, (1, 0): 5}


@cache
def gap(name, m, n, L):
    return mc.get_pub(name).gap(errors=m, n=n, log_inv_delta=float(L))


def exact_bound(m, n, L):
    return Fraction(m, n) + Fraction(gap("binomial", m, n, L)) if n else 1


@cache
def by_site(rows, *, anytime):
    c = mc.certify_predictions(Y[:rows], SAID[:rows], float(DELTA), by={"site": SITE[:rows]}, anytime=anytime)
    return {each.given: each for each in c.guarantees[1:]}


def of_slices(found, pub):
    """``found`` has the guarantees of each classifier, or of each look."""
    return {
        "slices_seen": {of: set(each) for of, each in found.items()},
        "slice_count": {of: len(each) for of, each in found.items()},
        "slice_rows": lambda of, y: found[of][y].rows,
        "slice_faults": lambda of, y: found[of][y].errors,
        "g_iid": lambda m, n, L: gap(pub, m, n, L),
    }


@checks("slices", CROSS_CHECKED)
def test_each_slice_fails_just_above_the_certificates_bound():
    """The certificate's slicing has half of δ. Here that is a third of the claim's δ, for each of two classifiers."""
    found = {"c": by_site(90, anytime=False), "d": by_site(40, anytime=False)}
    given = of_slices(found, "binomial") | {"classifiers": set(found), "mu": lambda _: Fraction(1, 3)}
    given["delta"] = 3 * DELTA / 2
    for c, y in [(of, site) for of in found for site in found[of]]:
        for by in (HAIR, -HAIR):
            rates = Counter({(c, y): Fraction(found[c][y].bound) + by})
            assert happens("slices", **given, fault_rate=rates) == (by > 0)
    assert_clipped_at_1("slices", given)


def assert_clipped_at_1(claim, given):
    given = given | {"g_iid": lambda *_: 5}
    assert sides(claim, [(1, {})], **given, fault_rate=lambda *_: 1) == (0, given["delta"])
    assert happens(claim, **given, fault_rate=lambda *_: 1 + HAIR)


@checks("slices_anytime", CROSS_CHECKED)
@pytest.mark.parametrize("look", [1, 2, 3])
def test_each_slice_fails_just_above_the_bound_of_that_look(look):
    """The claim's three looks stand for those at 9, 40 and 90 rows, which have seen one, two and three slices."""
    found = {n: by_site((9, 40, 90)[n - 1], anytime=True) if n == look else {} for n in (1, 2, 3)}
    given = of_slices(found, "anytime-betting") | {"c": "c", "horizon": 3, "delta": DELTA / 2}
    for y, by in product(found[look], (HAIR, -HAIR)):
        rates = Counter({("c", y): Fraction(found[look][y].bound) + by})
        assert happens("slices_anytime", **given, fault_rate=rates) == (by > 0)
    assert_clipped_at_1("slices_anytime", given)


@checks("loss_share", CROSS_CHECKED)
@pytest.mark.parametrize(
    ("options", "values", "low", "high", "parts"),
    [
        ({"costs": COSTS}, (SAID != Y) * np.where(Y, 5, 2), 0, 5, 9),
        ({"against": OLD}, (SAID != Y).astype(int) - (OLD != Y), -1, 1, 9),
        ({"groups": PLACES // 2, "pub": "betting"}, (SAID != Y).reshape(-1, 2).mean(axis=1), 0, 1, 1),
    ],
    ids=["cost", "excess", "groups"],
)
def test_a_mean_fails_just_above_the_certificates_bound(options, values, low, high, parts):
    bound = Fraction(mc.certify_predictions(Y, SAID, float(DELTA), **options).guarantees[-1].bound)
    losses = Losses(Counter(((values - low) / (high - low)).tolist()))
    part = DELTA / (10 if parts == 9 else 1)
    given = {"classifiers": {"c", "d"}, "mu": lambda _: Fraction(1, 3), "delta": 3 * part, "parts": parts}
    given |= {"a": low, "b": high}

    def betting(_, L):
        return mc.get_pub("betting").bound(losses=losses, log_inv_delta=float(L))

    for by in (HAIR, -HAIR):
        assert happens("loss_share", **given, loss_bound=betting, mean_value={"c": bound + by, "d": low}) == (
            by > 0
        )
    tie = {"loss_bound": lambda *_: 1, "mean_value": lambda _: high}
    assert sides("loss_share", [(1, {})], **given, **tie) == (0, 3 * part * parts)


def of_a_threshold(labels, scores, cut, allowed):
    positives, negatives = ({i for i, label in enumerate(labels) if label == side} for side in (1, 0))
    found = {"positives": positives, "negatives": negatives, "score": dict(enumerate(scores)), "T": cut}
    return found | {"allowed_misses": {len(positives): allowed}, "rate_bound": exact_bound}


@checks("threshold", CROSS_CHECKED)
@pytest.mark.parametrize("digits", [0, 9], ids=["ties", "no ties"])
def test_each_side_of_a_threshold_fails_just_above_the_certificates_bound(digits):
    labels = (PLACES % 3 > 0).astype(int)
    scores = (5 * (labels + np.sin(PLACES))).round(digits) + 20
    c = mc.certify_threshold(labels, scores, 1, 0.7, delta=float(DELTA))
    _, recall, alarms = c.guarantees
    assert c.threshold == sorted(scores[labels == 1])[recall.errors]
    assert recall.bound <= 0.3 < exact_bound(recall.errors + 1, recall.rows, recall.log_inv_delta)

    def fails(missed, raised, cut=c.threshold):
        given = of_a_threshold(labels, scores.tolist(), cut, recall.errors)
        rates = {"miss_rate_at": {Fraction(cut): missed}, "alarm_rate_at": {Fraction(cut): raised}}
        return happens("threshold", **given, **rates, recall_share=RECALL_SHARE, delta=DELTA)

    most_missed, most_raised = Fraction(recall.bound), Fraction(alarms.bound)
    assert fails(most_missed + HAIR, 0)
    assert fails(0, most_raised + HAIR)
    assert fails(most_missed + HAIR, 0, cut=0), "a lower threshold is covered"
    assert not fails(most_missed - HAIR, most_raised - HAIR)
    assert not fails(1, 0, c.threshold + HAIR), "a higher threshold misses too many, and is not covered"


@checks("threshold", EXAMPLES)
def test_a_rate_that_equals_its_bound_is_no_failure():
    given = of_a_threshold([1, 0], [3, 2], 3, 0) | {"rate_bound": lambda *_: 1, "recall_share": RECALL_SHARE}
    rates = dict.fromkeys(["miss_rate_at", "alarm_rate_at"], lambda _: 1)
    assert sides("threshold", [(1, {})], **given, **rates, delta=DELTA) == (0, DELTA)


@checks("threshold", PROPERTY_TESTED)
@pytest.mark.parametrize("name", [name for name, pub in BUILT_IN.items() if isinstance(pub, mc.IidPub)])
@settings(max_examples=25)
@given(n=st.integers(1, 300), rate=st.floats(0, 1), level=st.floats(0.01, 40))
def test_no_built_in_pub_is_below_the_exact_one(name, n, rate, level):
    case = {"errors": round(rate * n), "n": n, "log_inv_delta": level}
    assert PUB_DEFINITIONS["binomial"].admits(Fraction(BUILT_IN[name].gap(**case)), **case)


@checks("threshold", ENUMERATED)
def test_the_level_of_a_threshold_with_ties():
    chances = {(1, 0): Fraction(1, 2), (1, 1): Fraction(1, 4), (0, 1): Fraction(1, 4)}
    outcomes = []
    for rows in product(chances, repeat=3):
        labels, scores = zip(*rows, strict=True)
        cut = min((score for label, score in rows if label), default=0)
        outcomes.append((math.prod(map(chances.get, rows)), of_a_threshold(labels, scores, cut, 0)))
    rates = {"miss_rate_at": {0: 0, 1: Fraction(2, 3)}, "alarm_rate_at": {0: 1, 1: 1}}
    chance, allowed = sides("threshold", outcomes, **rates, recall_share=RECALL_SHARE, delta=DELTA)
    assert chance == Fraction(4, 64) <= allowed, "it fails with two or three positives, if all score 1"


# All the bounds of a certificate together. A false alarm has a chance below 10⁻⁶.

TRIALS, LOOSE = 150, 0.3
CELLS = list(product((0, 1), (0, 1), (0, 1), (0, 1, 2)))
"""A label, a prediction, the old model's, and a site."""
MASSES = np.array([(1 + 2 * (y == said) + site) * (1 + (y == old)) * (2 - y) for y, said, old, site in CELLS])
MASSES = MASSES / MASSES.sum()


def truth(guarantee):
    y, said, old, site = np.array(CELLS).T
    values = {"cost": (y != said) * np.where(y, 5, 2), "excess": (y != said).astype(int) - (y != old)}
    among = {None: True, "class": y, "prediction": said, "site": site}[guarantee.by]
    weights = MASSES if guarantee.by is None else MASSES * (among == guarantee.given)
    return np.average(values.get(guarantee.quantity, y != said), weights=weights)


def some_bound_is_false(rows, **options):
    y, said, old, site = np.array(CELLS)[rows].T
    options |= {"against": old} if "costs" in options else {"by": {"site": site}}
    return any(
        each.bound < truth(each) for each in mc.certify_predictions(y, said, LOOSE, **options).guarantees
    )


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({"per_class": True, "precision": True}, id="slices", marks=checks("slices", SIMULATED)),
        pytest.param({"costs": COSTS, "per_class": True}, id="losses", marks=checks("loss_share", SIMULATED)),
    ],
)
def test_all_the_bounds_of_a_certificate_hold_together(options):
    drawn = np.random.default_rng(1).choice(len(CELLS), (TRIALS, 400), p=MASSES)
    assert 0 < sum(some_bound_is_false(rows, **options) for rows in drawn) <= binom.isf(1e-6, TRIALS, LOOSE)


@checks("slices_anytime", SIMULATED)
def test_all_the_bounds_hold_where_a_stream_looks_best():
    drawn = np.random.default_rng(2).choice(len(CELLS), (TRIALS // 2, 3000), p=MASSES)
    wrong = np.array([y != said for y, said, *_ in CELLS])
    luck = (wrong[drawn] - MASSES @ wrong).cumsum(axis=1) / np.sqrt(np.arange(1, 3001))
    stopped = [rows[: 31 + each[30:].argmin()] for rows, each in zip(drawn, luck, strict=True)]
    failures = sum(some_bound_is_false(rows, anytime=True) for rows in stopped)
    assert 0 < failures <= binom.isf(1e-6, len(drawn), LOOSE)


@checks("threshold", SIMULATED)
def test_the_bounds_of_a_threshold_hold_together_and_spend_most_of_delta():
    random, failures = np.random.default_rng(3), 0
    for _ in range(TRIALS):
        labels = random.integers(2, size=600)
        c = mc.certify_threshold(labels, random.normal(labels), 1, 0.8, delta=LOOSE)
        missed, raised = norm.cdf(c.threshold - 1), norm.sf(c.threshold)
        rates = (missed + raised) / 2, missed, raised
        failures += any(each.bound < rate for each, rate in zip(c.guarantees, rates, strict=True))
    assert binom.ppf(1e-6, TRIALS, LOOSE) <= failures <= binom.isf(1e-6, TRIALS, LOOSE)
