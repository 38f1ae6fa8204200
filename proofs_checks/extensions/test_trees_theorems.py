"""The two theorems on trees: their bounds are the code's, and their failure probabilities in a small world."""

from fractions import Fraction
from functools import cache, partial
from itertools import product

import pytest

from microchoice_theory.extensions import trees
from microchoice_theory.extensions.untouched import g_iid
from microchoice_theory.notation import R_P, delta, n, n_test
from microchoice_theory.paper.s4_lemmas import iid_samples
from microchoice_theory.precision import real
from microchoice_theory.terms import P
from microchoice_theory.worlds.evaluator import Law
from microchoice_theory.worlds.trees import SHAPE, Tree
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, checks
from proofs_checks.support.pubs import SEARCH_TOLERANCE, assert_rounded_up
from proofs_checks.support.statements import inequality, stated, value
from proofs_checks.support.tree_lines import tree_bound
from proofs_checks.support.uniform_bounds import bound_and_risk, event, gap_of, some

LEAVES = {"n": n, "n_test": n_test, "columns": trees.d, "classes": trees.C, "delta": delta}


def case(method, pub, evidence):
    return pytest.param(method, pub, marks=checks(f"tree_{method}", evidence))


def world_of(pub, settings):
    given = {LEAVES[name]: setting for name, setting in settings.items()}
    return SHAPE | given | dict.fromkeys((g_iid, trees.g_ghost), gap_of(pub))


@pytest.mark.parametrize(
    ("method", "pub"),
    [
        case("binned", "hoeffding", CROSS_CHECKED),
        case("binned", "binomial", CROSS_CHECKED),
        case("continuous", "gat-wor", CROSS_CHECKED),
        case("continuous", "hypergeometric", CROSS_CHECKED),
    ],
)
def test_the_bound_is_the_codes(method, pub):
    bound, risk = bound_and_risk(some(event(stated(f"tree_{method}")))[0])
    settings = {"n": 500, "n_test": 700, "columns": 7, "classes": 3, "delta": 0.3}
    for counts, errors in [((), 11), ((31, 12, 19), 4), ((5,), 0), ((5, 9), 500)]:
        world = world_of(pub, settings) | {
            trees.T: Tree(counts),
            trees.errors_of: {Tree(counts): errors},
            R_P: {Tree(counts): Fraction(2, 7)},
        }
        computed = tree_bound(method, counts, errors, pub=pub, **settings)
        assert_rounded_up(computed, real(value(bound, world)), slack=2 * SEARCH_TOLERANCE)
        assert (computed == 1) == (errors == 500)
        assert value(risk, world) == Fraction(2, 7)


MASSES = {(0, 0): Fraction(2, 5), (0, 1): Fraction(1, 5), (1, 1): Fraction(2, 5)}
"""The chance of each (x, y)."""
SMALL = {"n": 9, "n_test": 36, "columns": 1, "classes": 2, "delta": 0.875}


def errs(tree, x, y):
    """A tree's name has its class for each x."""
    return tree.name[x] != y


def errors_on(sample, tree):
    return sum(errs(tree, *row) for row in sample)


@cache
def risk_of(tree):
    return sum(mass for row, mass in MASSES.items() if errs(tree, *row))


@pytest.mark.parametrize(
    ("method", "pub"),
    [case("binned", "binomial", ENUMERATED), case("continuous", "hypergeometric", ENUMERATED)],
)
def test_some_samples_fail_as_they_do_in_the_code_but_no_more_than_delta(method, pub):
    """x is 0 or 1. Any tree labels the rows as one of these does, with less weight, and so fails only if it does."""
    split = (1 if method == "binned" else SMALL["n"],)
    family = frozenset(Tree(split if a != b else (), (a, b)) for a, b in product(range(2), repeat=2))
    samples = list(iid_samples(MASSES, SMALL["n"]))
    law = Law((chance, {trees.errors_of: partial(errors_on, sample)}) for sample, chance in samples)
    world = world_of(pub, SMALL) | {P: law, R_P: risk_of, trees.trees: family}

    computed = cache(partial(tree_bound, method, pub=pub, **SMALL))
    in_the_code = sum(
        chance
        for sample, chance in samples
        if any(risk_of(tree) > computed(tree.counts, errors_on(sample, tree)) for tree in family)
    )
    chance, most = inequality(stated(f"tree_{method}"))
    assert 0 < in_the_code == value(chance, world) <= value(most, world) == SMALL["delta"]
