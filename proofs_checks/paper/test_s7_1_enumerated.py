"""§7.1: the exact failure probability of the production accounting, over all samples, orders and ranks.

The PUB is the hypergeometric one and δ_o is large, since otherwise no bound could fail at these sizes.
"""

from fractions import Fraction

import pytest

from microchoice_theory.paper.s4_lemmas import iid_samples
from microchoice_theory.paper.s7_theorem_1 import THEOREM_1_GIVEN_Z, THEOREM_1_IID
from microchoice_theory.worlds.enumeration import (
    coupled_mass,
    failure_given_z,
    failure_iid,
    independent_draws,
)
from proofs_checks.support.marks import ENUMERATED, checks
from proofs_checks.support.small_worlds import PLANE, WORLDS, Discounted, Production, holds, line_world


@checks("theorem_1", ENUMERATED)
@checks("coupling", ENUMERATED)
@pytest.mark.parametrize("world", WORLDS)
def test_some_splits_fail_but_no_more_than_half_of_delta(world):
    """The ranks of §6.4, drawn apart from the point, fail exactly as often as ranks tied to the orders."""
    z, n, max_steps, step_weights = WORLDS[world]
    accounting = Production(n=n, n_test=len(z) - n, step_weights=step_weights)
    failure = failure_given_z(z, accounting, n=n, max_steps=max_steps)
    assert failure > 0
    assert holds(THEOREM_1_GIVEN_Z, failure)
    assert failure == failure_given_z(z, accounting, n=n, max_steps=max_steps, by_precedence=False)


@checks("theorem_1", ENUMERATED)
def test_a_small_world_fails_as_counted_by_hand():
    """Two of the 252 splits put one class in training. Then l̄ = 10, and only R = 1, at even odds, can fail."""
    failure = failure_given_z(line_world(5, 5), Production(n=5, n_test=5), n=5, max_steps=3)
    assert failure == Fraction(2, 252) * Fraction(1, 2)


@checks("theorem_1", ENUMERATED)
@pytest.mark.parametrize(
    ("masses", "n", "n_test"),
    [
        ({(1,): Fraction(3, 5), (-1,): Fraction(2, 5)}, 10, 10),
        ({(1, 0): Fraction(2, 5), (0, 1): Fraction(2, 5), (-1, -1): Fraction(1, 5)}, 7, 12),
    ],
    ids=["noisy line", "noisy plane"],
)
def test_some_iid_samples_fail_but_no_more_than_delta(masses, n, n_test):
    assert sum(chance for _, chance in iid_samples(masses, n)) == 1
    failure = failure_iid(masses, Production(n=n, n_test=n_test), n=n, max_steps=2)
    assert failure > 0
    assert holds(THEOREM_1_IID, failure)


@checks("theorem_1", ENUMERATED)
def test_the_enumeration_exposes_an_accounting_that_underpays():
    accounting = Production(n=5, n_test=5, pub=Discounted())
    failure = failure_given_z(PLANE, accounting, n=5, max_steps=1)
    assert not holds(THEOREM_1_GIVEN_Z, failure)


@checks("coupling", ENUMERATED)
@pytest.mark.parametrize("size", range(1, 8))
def test_the_coupled_pair_has_the_law_of_independent_draws_whatever_l_bar_is(size):
    for errors in range(1, size + 1):
        for bound in (Fraction(errors), errors + Fraction(1, 3), Fraction(size), Fraction(3 * size)):
            for rank in range(1, 6):
                assert coupled_mass(errors, size, bound, rank) == independent_draws((), errors, bound, rank)
