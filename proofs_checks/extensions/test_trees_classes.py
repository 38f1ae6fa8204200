"""A tree's classes are read from the rows: where that fails, and how little it costs when each has many rows."""

import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import microchoice as mc
from microchoice.certificate.checksum import with_checksum
from microchoice_theory.extensions.tree_classes import class_chance, class_rows, common, labels, many
from microchoice_theory.notation import n
from microchoice_theory.paper.s4_lemmas import iid_samples
from microchoice_theory.terms import P
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.marks import ENUMERATED, EXAMPLES, checks
from proofs_checks.support.statements import inequality, stated, value

MASSES = {0: Fraction(1, 10), 1: Fraction(3, 10), 2: Fraction(3, 5)}


@checks("tree_classes", ENUMERATED)
@pytest.mark.parametrize(
    ("least", "enough"), [(Fraction(3, 10), 3), (Fraction(1, 2), 5), (Fraction(3, 5), 7)]
)
def test_the_rows_seldom_mislead_about_which_classes_are_common(least, enough):
    samples = [(chance, Counter(sample)) for sample, chance in iid_samples(MASSES, 7)]
    world = {P: Law((chance, {class_rows: counts.__getitem__}) for chance, counts in samples)}
    world |= {n: 7, common: least, many: enough, labels: frozenset(MASSES), class_chance: MASSES}
    truly = {y for y in MASSES if MASSES[y] >= least}
    right = sum(
        chance
        for chance, counts in samples
        if {y for y in counts if counts[y] >= enough} <= truly <= {*counts}
    )
    chance, most = inequality(stated("tree_classes"))
    assert 0 < 1 - right == value(chance, world) <= value(most, world)
    assert value(most, world) == (1 - least) ** 7 / least + math.comb(7, enough) * least ** (enough - 1)


@checks("tree_classes", EXAMPLES)
@pytest.mark.parametrize("rows", [100, 1000, 10**4, 10**5, 10**6])
def test_with_a_hundred_rows_a_class_the_excess_is_below_one_in_ten_million(rows):
    _, most = inequality(stated("tree_classes"))
    assert value(most, {n: rows, many: 100, common: 28 / rows}) < 1e-7


@checks("shortcut_classes", ENUMERATED)
@pytest.mark.parametrize(
    ("options", "bound"), [({}, 0.99994), ({"method": "continuous", "n_test": 100_000}, 0.99998)]
)
def test_classes_that_no_row_shows_would_make_the_bound_false_so_the_run_is_refused(options, bound):
    """The column is constant. So all samples of different classes are this one, but for the classes' names."""
    classes, rows = 10**6, 20
    X, y = np.zeros((rows, 1)), np.arange(rows)
    with pytest.raises(mc.DoubtError, match="classes-are-complete"):
        mc.certify_tree(X, y, seed=0, **options)
    certificate = mc.certify_tree(X, y, seed=0, assume="classes-are-complete", **options)
    assert mc.verify(certificate, X, y)
    assert not mc.verify(with_checksum(replace(certificate, assumed=())), X, y)
    assert certificate.risk_bound == pytest.approx(bound, abs=5e-6)
    assert certificate.risk_bound < 1 - Fraction(1, classes)
    assert Fraction(math.perm(classes, rows), classes**rows) > 0.9998 > certificate.delta
