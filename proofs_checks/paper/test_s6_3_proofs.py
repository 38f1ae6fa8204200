"""§6.1 to §6.3: the statements proved for all sizes. An induction is given as its base and its step."""

import sympy
from sympy import And, Dummy, Implies, Rational, exp, log, oo, simplify

from microchoice_theory.notation import ell, m, n, n_test, r
from microchoice_theory.paper import s6_statements as s6
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT, GEOMETRIC_MASS, RANK_TAIL
from proofs_checks.support.marks import PROVED, STEP_PROVED, checks
from proofs_checks.support.prover import proved, refuted

FACTOR = s6.RANK_LAW.rhs.function.subs(s6.i, r)
"""What the product gains from r to r + 1."""
RATIO = s6.bounding_tail.base
"""What the geometric tail gains."""


def growth(term):
    return term.subs(r, r + 1) / term


@checks("perceptron_ties", PROVED)
def test_a_row_that_is_not_counted_is_on_its_own_side():
    assert proved(s6.TIE_RULE)
    assert refuted(s6.TIE_RULE.xreplace({s6.margin > s6.tau: s6.margin >= s6.tau}))


@checks("perceptron_mca", PROVED)
def test_each_training_mistake_wins_with_chance_one_in_m():
    """The sum telescopes to the first tail, 1, less the last, C(m − 1, m)/C(l, m) = 0."""
    count = Dummy(integer=True, positive=True)
    term, (_, first, last) = s6.UNIFORM_CHOICE.lhs.function, s6.UNIFORM_CHOICE.lhs.limits[0]
    share = RANK_TAIL.expression / m
    assert simplify(share.subs(r, r - 1) - share - term) == 0
    assert share.subs(r, last).subs(m, count) == 0
    assert simplify(share.subs(r, first - 1) - s6.UNIFORM_CHOICE.rhs) == 0


@checks("rank_law", PROVED)
def test_the_ratio_of_binomials_is_the_chance_that_r_test_points_come_first():
    ratio, product = s6.RANK_LAW.args
    assert ratio.subs(r, 0) == product.subs(r, 0).doit() == 1
    index, _, last = product.limits[0]
    assert last.subs(r, r + 1) == last + 1
    assert simplify(product.function.subs(index, last + 1) - FACTOR) == 0
    assert simplify(sympy.gammasimp(growth(ratio).rewrite(sympy.gamma)) - FACTOR) == 0


@checks("geometric_bound", PROVED)
def test_the_geometric_tail_stays_above_the_ranks():
    premise, bound = s6.GEOMETRIC_BOUND.args
    assert bound.args == (s6.RANK_LAW.lhs, RATIO**r)
    assert bound.subs(r, 0) == sympy.true
    exact, geometric = Dummy(nonnegative=True), Dummy(nonnegative=True)
    step = exact * FACTOR <= geometric * RATIO
    assert proved(step, premise.subs(r, r + 1), exact <= geometric)
    assert refuted(step, m >= 1, r + 1 <= ell - m, exact <= geometric), "it needs l̄ ≥ l"


@checks("geometric_law", PROVED)
def test_the_geometric_masses_are_the_tails_differences():
    difference = s6.GEOMETRIC_LAW.lhs - s6.GEOMETRIC_LAW.rhs
    assert simplify(difference.subs(m, ell * (1 - Dummy(positive=True)))) == 0


@checks("coupling", STEP_PROVED)
def test_the_coupled_rank_is_at_least_the_true_one():
    """From the geometric bound at π − 1, as the powers of a ratio in [0, 1] do not rise."""
    assert s6.bounding_tail == RATIO**r
    assert proved(And(RATIO >= 0, RATIO <= 1), s6.sizes_in_order)
    before = s6.true_rank - 1
    bound = s6.GEOMETRIC_BOUND.args[1].subs(r, before)
    falling = Implies(s6.drawn_rank < s6.true_rank, s6.bounding_tail.subs(r, s6.drawn_rank) >= bound.rhs)
    unknowns = {term: Dummy(real=True) for term in (*bound.args, s6.bounding_tail.subs(r, s6.drawn_rank))}
    coupling, bound, falling = (part.xreplace(unknowns) for part in (s6.COUPLING, bound, falling))
    assert proved(coupling, bound, falling)
    assert refuted(coupling, falling)


@checks("choice_weight", PROVED)
def test_the_weights_of_the_alternatives_sum_to_less_than_one():
    terms, total = s6.CHOICE_WEIGHT_TOTAL.args
    assert total.subs(ell, 0) == 0
    gain = total.subs(ell, r) - total.subs(ell, r - 1)
    assert simplify(gain / terms.function) == 1
    assert (1 - total).is_positive is True


@checks("choice_weight", PROVED)
def test_q_is_the_law_of_r_when_the_test_set_errs_at_the_training_rate():
    mass = GEOMETRIC_MASS.expression.subs(ell, m * (n + n_test) / n)
    assert simplify(mass.replace(lambda e: e.is_Pow, lambda e: e.base.factor() ** e.exp)) == simplify(
        CHOICE_WEIGHT.expression
    )


@checks("typical_weight", PROVED)
def test_the_mean_of_the_log_weight():
    """The partial sums, by induction. With α = 1/(1 + odds), sympy knows that 0 < α < 1."""
    odds = Dummy(positive=True)
    series, mean = (side.subs(s6.alpha, 1 / (1 + odds)) for side in s6.MEAN_LOG_WEIGHT.args)
    miss = odds / (1 + odds)

    def tidy(term):
        factored = term.replace(lambda e: e.is_Pow, lambda e: e.base.factor() ** e.exp.factor())
        return simplify(sympy.expand_log(factored).expand())

    remainder = miss**r * (mean + r * log(miss))
    assert tidy(remainder.subs(r, r - 1) - remainder - series.function) == 0
    assert remainder.subs(r, 0) == mean
    decay, a, b = Dummy(positive=True), Dummy(real=True), Dummy(real=True)
    assert sympy.limit(exp(-decay * r) * (a + r * b), r, oo) == 0


@checks("alpha_over_e", PROVED)
def test_the_typical_factor_tends_to_alpha_over_e():
    assert s6.ALPHA_OVER_E.lhs.doit() == s6.ALPHA_OVER_E.rhs
    assert s6.TYPICAL_FACTOR.expression.subs(s6.alpha, Rational(1, 2)) == Rational(1, 4)
