"""§6.2 and §6.3: the statements over all orders of a few alternatives, and their terms against the code."""

from fractions import Fraction
from functools import cache, partial
from itertools import product

from sympy import Implies, Limit, Product, Sum, oo

from microchoice.comparison.rivals import uniform_trace
from microchoice.core.ranks import exact_rank
from microchoice_theory.notation import ell_bar, m, n, n_test, r
from microchoice_theory.paper import s6_precedence as s6
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_perceptron import alternative, alternatives, precedence
from microchoice_theory.precision import MP, real
from microchoice_theory.terms import P_z, SumOver
from microchoice_theory.worlds.evaluator import Law, Truncated
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, EXAMPLES, checks
from proofs_checks.support.pubs import Fixed
from proofs_checks.support.section_6 import (
    RANKS,
    assignments,
    charged_weight,
    close,
    drawn_masses,
    drawn_rank_at,
    ordered_world,
    orders,
    sizes,
    split,
)
from proofs_checks.support.statements import equation, implication, inequality, only, stated, value

HAIR = Fraction(1, 2**40)
SPARES = [Fraction(k, 3) for k in range(4)]
"""The ends of the cells into which V's range is cut."""


def bounds(errors, size):
    """Values of l̄ ≥ m on both sides of l, and l itself."""
    return [
        bound for bound in (size - Fraction(1, 100), size, size + Fraction(1, 3), 3 * size) if bound >= errors
    ]


@cache
def exactly(formula, errors, size, rank):
    return formula.exactly(errors=errors, alternatives=size, rank=rank)


@checks("perceptron_mca", ENUMERATED)
def test_each_training_point_has_an_equal_share_of_each_winning_rank():
    """This independence is what lets §6.4 draw the rank and the update separately."""
    sides = equation(stated("perceptron_mca"))
    for errors, size in sizes(4):
        for point, rank in product(range(errors), range(1, size + 1)):
            world = ordered_world(errors, size) | {alternative: point, r: rank}
            assert {value(side, world) for side in sides} == {exactly(s6.WIN_MASS, errors, size, rank)}


@checks("rank_law", ENUMERATED)
def test_the_winning_rank_has_the_tail_that_the_code_inverts():
    sides = [side for part in split(stated("rank_law"), Product) for side in equation(part)]
    for errors, size in sizes(5):
        for rank in range(size + 1):
            tail = only({value(side, ordered_world(errors, size) | {r: rank}) for side in sides})
            assert tail == exactly(s6.RANK_TAIL, errors, size, rank)
            if 0 < tail < 1:
                drawn = [exact_rank(errors=errors, alternatives=size, uniform=u) for u in (tail, tail - HAIR)]
                assert drawn == [rank, rank + 1]


@checks("geometric_bound", ENUMERATED)
def test_the_tail_of_the_codes_rank_is_above_the_true_one_just_when_l_bar_is_large_enough():
    premises, conclusion = implication(stated("geometric_bound"))
    true_tail, tail = inequality(conclusion)
    for errors, size in sizes(4):
        for bound in bounds(errors, size):
            worlds = [ordered_world(errors, size) | {ell_bar: bound, r: rank} for rank in range(size + 1)]
            assert value(only(premises), worlds[0]) == all(value(conclusion, world) for world in worlds)
            for rank, world in enumerate(worlds):
                assert value(true_tail, world) == exactly(s6.RANK_TAIL, errors, size, rank)
                edge = value(tail, world)
                assert edge == exactly(s6.GEOMETRIC_TAIL, errors, bound, rank)
                if 0 < edge < 1:
                    drawn = [drawn_rank_at(errors, bound, u) for u in (edge, edge * (1 - HAIR))]
                    assert drawn == [rank, rank + 1]


@checks("geometric_law", ENUMERATED)
def test_the_codes_rank_has_the_geometric_law():
    """Over 2⁶⁰ uniforms. Each m/l̄ is a short binary fraction, so that the grid loses nothing.

    Outside P, where it should not occur, R is 1.
    """
    sides = [side for part in split(stated("geometric_law"), P_z) for side in equation(part)]
    for (errors, bound), rank in product([(1, 2), (1, 4), (3, 4), (6, 16), (5, 5), (7, 64)], RANKS):
        law = Law((chance, {s6.drawn_rank: drawn}) for drawn, chance in drawn_masses(errors, bound).items())
        world = {m: errors, ell_bar: bound, r: rank, s6.drawn_rank: 1, P_z: law}
        assert {value(side, world) for side in sides} == {exactly(s6.GEOMETRIC_MASS, errors, bound, rank)}


@cache
def coupled_world(errors, size):
    """V lies at the top of each of its cells, where it makes R least."""
    outcomes = [{precedence: order, s6.spare: top - HAIR} for order in orders(size) for top in SPARES[1:]]
    law = Law((Fraction(1, len(outcomes)), outcome) for outcome in outcomes)
    return ordered_world(errors, size) | {P_z: law, s6.rank_drawn_at: partial(drawn_rank_at, errors)}


@checks("coupling", ENUMERATED)
def test_the_coupled_variable_is_uniform_and_its_rank_is_safe_just_when_l_bar_is_large_enough():
    """U is tested at the ends of the cells, where a V on a grid has the same law as a continuous one."""
    safety, uniformity = split(stated("coupling"), Implies)
    (premises, safe), sides = implication(safety), equation(uniformity)
    for errors, size in [*sizes(3), (2, 4)]:
        world = coupled_world(errors, size)
        for bound in bounds(errors, size):
            assert value(only(premises), world | {ell_bar: bound}) == value(safe, world | {ell_bar: bound})
        for rank, share in product(range(1, size - errors + 2), SPARES):
            low, high = (exactly(s6.RANK_TAIL, errors, size, k) for k in (rank, rank - 1))
            end = low + share * (high - low)
            assert {value(side, world | {s6.threshold: end}) for side in sides} == {end}


@checks("choice_weight", CROSS_CHECKED)
def test_the_weights_that_are_summed_are_those_that_the_code_charges():
    total, closed_form = equation(stated("choice_weight"))
    assert isinstance(total, SumOver)
    for (train, test), size in product([(5, 7), (300, 11)], range(1, 4)):
        for order in orders(size):
            world = ordered_world(1, size) | {n: train, n_test: test, precedence: order}
            assert value(total, world) == value(closed_form, world) < 1
            for point, rank in order.items():
                weight = value(total.args[0], world | {alternative: point})
                assert weight == s6.CHOICE_WEIGHT.exactly(n=train, n_test=test, rank=rank)
                assert close(charged_weight(train, test, rank), weight)


@checks("typical_weight", CROSS_CHECKED)
def test_the_mean_log_weight_is_that_of_the_codes_charges():
    """Forty terms leave out less than 10⁻¹⁷ of the series."""
    series, mean = equation(stated("typical_weight"))
    assert isinstance(series, Sum)
    for train, test in [(2, 1), (7, 2)]:
        world = {s6.alpha: Fraction(train, train + test), oo: Truncated(40)}
        weights = [charged_weight(train, test, rank) for rank in range(1, 41)]
        assert close(value(series, world), value(mean, world))
        assert close(sum(q * MP.log(q) for q in weights), value(mean, world))
        assert close(MP.log(s6.TYPICAL_FACTOR(alpha=world[s6.alpha])), value(mean, world))


@checks("alpha_over_e", EXAMPLES)
def test_the_limit_is_of_the_typical_factor_over_alpha_over_e():
    limit, _ = equation(stated("alpha_over_e"))
    assert isinstance(limit, Limit)
    for share in (Fraction(1, 2), Fraction(2, 7), Fraction(1, 1000)):
        mean = value(equation(stated("typical_weight"))[1], {s6.alpha: share})
        assert close(value(limit.args[0], {s6.alpha: share}) * real(share) / MP.e, MP.exp(mean))


@checks("uniform_weight", CROSS_CHECKED)
def test_the_uniform_weight_is_what_the_codes_level_falls_by():
    """A gap of 0 and n′ = 2n make l̄ = 3m, the size of a set."""
    (weight,) = assignments(stated("uniform_weight"), s6.weight_of(alternative))
    for errors in (1, 4):
        first, second = uniform_trace([errors, 1], n=50, n_test=100, delta=0.05, pub=Fixed(0))
        charged = MP.exp(first.log_inv_delta - second.log_inv_delta) * real(step_weight(0) / step_weight(1))
        q = value(weight, {alternatives: frozenset(range(3 * errors))})
        assert close(charged, q)
        assert q == s6.UNIFORM_WEIGHT.exactly(alternatives=3 * errors)
