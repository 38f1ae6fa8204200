"""The test of an outside PUB's values: its statements against the code, on both sides of each threshold."""

import math
from collections import defaultdict, namedtuple
from fractions import Fraction
from functools import cache, cached_property
from itertools import product
from operator import attrgetter

import pytest
from sympy import Not, symbols

import microchoice as mc
from microchoice.framework import weighted_bound
from microchoice.pubs.confirmed import confirmed
from microchoice.pubs.rate_bound import rate_bound
from microchoice_theory.extensions.confirmed import K_bar, M, U, b, errors_of, last, rates, value_of
from microchoice_theory.extensions.hypergeometric import largest_count
from microchoice_theory.extensions.kl import p_bar
from microchoice_theory.notation import R_P, classifiers, delta, delta_o, m, mu, n, n_test
from microchoice_theory.paper.s4_pubs import p
from microchoice_theory.paper.s7_theorem_1 import iterate, level
from microchoice_theory.terms import P_IID, ForAll, P
from microchoice_theory.worlds.enumeration import outputs_iid
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.coupled_runs import level_of
from proofs_checks.support.data_sets import clouds
from proofs_checks.support.forgery import forged
from proofs_checks.support.marks import CROSS_CHECKED, ENUMERATED, EXAMPLES, checks
from proofs_checks.support.pub_worlds import binomial_law, event_of
from proofs_checks.support.pubs import split_law
from proofs_checks.support.small_worlds import DELTA, DISTRIBUTIONS, METHODS
from proofs_checks.support.statements import implication, inequality, only, stated, value
from proofs_checks.support.user_pubs import user_pub

HAIR = Fraction(1, 10**9)
CERTAIN = Law([(1, {})])


def unless_refused(ask, *arguments, **keywords):
    try:
        return ask(*arguments, **keywords)
    except mc.InputError as error:
        if "too low" not in str(error):
            raise
        return None


class Point(namedtuple("Point", "errors size ghosts bound L")):
    """A value that is offered. With no ghosts, the sampling is IID."""

    @property
    def raised(self):
        return max(self.bound, 0)

    @property
    def sizes(self):
        return {"n": self.size} | ({"n_test": self.ghosts} if self.ghosts else {})

    @property
    def exact(self):
        return "hypergeometric" if self.ghosts else "binomial"

    @cached_property
    def least(self):
        """The value of the code's exact PUB."""
        return rate_bound(mc.get_pub(self.exact), self.errors, self.L, **self.sizes)

    @cached_property
    def world(self):
        world = {
            m: self.errors,
            n: self.size,
            n_test: self.ghosts,
            b: self.bound,
            delta: level_of(self.L),
            M: 2,
        }
        if self.ghosts:
            return world | {K_bar: largest_count(errors=self.errors, log_inv_delta=self.L, **self.sizes)}
        return world | {p_bar: self.least}

    @property
    def excluded(self):
        """The least count on all the points whose test errors are above the bound."""
        return self.errors + next(k for k in range(self.ghosts + 1) if k > self.ghosts * self.raised)

    def law(self, rate=None):
        if self.ghosts:
            return {i: chance for (i,), chance in split_law(self.size, self.ghosts, self.excluded).items()}
        return binomial_law(self.size, self.raised if rate is None else rate)


@cache
def used(point):
    """The rate bound that a run gets from the code, or None if the value is refused."""
    pub = confirmed(user_pub(point.exact, lambda *_: point.bound), type(mc.get_pub(point.exact)))
    return unless_refused(rate_bound, pub, point.errors, point.L, **point.sizes)


def passes(point):
    return used(point) is not None


@cache
def points(exact):
    """Each value at δ = 1, at a small δ, and at a δ just to either side of its tail."""
    found = []
    for size, ghosts in ((3, 5), (5, 2)) if exact == "hypergeometric" else ((4, None),):
        bounds = (Fraction(tenths, 10) for tenths in (4, 7, 0, -3, 10, 15))
        for bound, errors in product(bounds, (1, 0, 2, size)):
            point = Point(errors, size, ghosts, bound, 0.0)
            tail = sum(chance for i, chance in point.law().items() if i <= errors) if bound < 1 else 1
            near = [-math.log(tail) + side * 1e-9 for side in (-1, 1)] if tail < 1 else []
            found += [point._replace(L=L) for L in (*near, 0.0, 2.0)]
    assert {passes(point) for point in found} == {True, False}
    return found


def either_kind(evidence, prefix):
    kinds = ("binomial", "hypergeometric")
    cases = [pytest.param(kind, marks=checks(f"{prefix}_{kind}", evidence)) for kind in kinds]
    return pytest.mark.parametrize("exact", cases)


# A value that passes


@either_kind(EXAMPLES, "confirmed")
def test_if_every_row_is_wrong_a_bound_below_1_passes_only_at_delta_1(exact):
    ghosts = 300 if exact == "hypergeometric" else None
    point = Point(int("1000"), 1000, ghosts, Fraction(1, 2), 0.0)  # Two equal counts, but not one object.
    assert [passes(point._replace(L=L)) for L in (0.0, 1e-300, 0.5)] == [True, False, False]


@either_kind(CROSS_CHECKED, "confirmed")
def test_the_code_accepts_just_the_values_that_pass(exact):
    premises, _ = implication(stated(f"confirmed_{exact}"))
    for point in points(exact):
        assert value(only(premises), point.world) == passes(point), point


@either_kind(CROSS_CHECKED, "confirmed")
def test_the_verdict_is_right_to_the_last_bit_of_the_level(exact):
    premises, _ = implication(stated(f"confirmed_{exact}"))
    point = Point(2, 5, 9 if exact == "hypergeometric" else None, Fraction(3, 5), 0.0)
    L = -math.log(sum(chance for i, chance in point.law().items() if i <= point.errors))
    near = [point._replace(L=L + steps * math.ulp(L)) for steps in range(-2, 3)]
    assert [value(only(premises), one.world) for one in near] == list(map(passes, near))
    assert passes(near[0]) != passes(near[-1])


@either_kind(CROSS_CHECKED, "confirmed")
def test_a_value_passes_just_if_it_reaches_the_exact_pub(exact):
    _, conclusion = implication(stated(f"confirmed_{exact}"))
    lesser, greater = inequality(conclusion)
    for point in (point for point in points(exact) if point.L):
        world, least = point.world, point.least
        assert float(value(lesser, world)) == pytest.approx(float(least), abs=1e-12)
        assert value(greater, world) == point.raised
        assert used(point) == (point.raised if value(conclusion, world) else None), point
        assert passes(point._replace(bound=least))


@either_kind(CROSS_CHECKED, "confirmed")
def test_a_pub_made_from_the_exact_tail_is_rounded_to_values_that_pass(exact):
    premises, _ = implication(stated(f"confirmed_{exact}"))
    tail = {
        "binomial": mc.binomial_tail(*symbols("m n p")),
        "hypergeometric": mc.hypergeometric_tail(*symbols("m n n_test K")),
    }[exact]
    pub = mc.pub_from_tail(tail)
    for point in (point for point in points(exact) if point.L == 2):
        inverted = point._replace(bound=rate_bound(pub, point.errors, point.L, **point.sizes))
        assert value(only(premises), inverted.world), inverted


X, Y = clouds(120, apart=2.5)


def certify(method, pub):
    return mc.certify_perceptron(X, Y, method=method, pub=pub, max_steps=2, keep="last", delta=0.25, seed=0)


@cache
def verdicts_of_verify(method, exact):
    """A loose certificate's bound is lowered to either side of the exact one. Its PUB, if given, allows both."""
    made = certify(method, user_pub(exact, lambda _, least: least + Fraction(1, 50)))
    step, lift = made.trace[made.step], Fraction(1, made.n_test) if made.n_test else 0
    counts = (step.errors, made.n) if made.n_test else (step.untouched_errors, step.untouched_rows)
    assert made.risk_bound < 1
    found = []
    for side, pub in product((-1, 1), (None, user_pub(exact, lambda *_: 0))):
        bound = made.risk_bound - 1 / 50 + side * float(HAIR)
        point = Point(*counts, made.n_test, Fraction(bound) - lift, step.log_inv_delta)
        found.append((point, mc.verify(forged(made, made.step, bound), X, Y, pub=pub).passed))
    return found


@either_kind(EXAMPLES, "confirmed")
def test_verify_accepts_just_the_bounds_that_pass(exact):
    premises, _ = implication(stated(f"confirmed_{exact}"))
    for method in ("untouched",) if exact == "binomial" else METHODS:
        found = verdicts_of_verify(method, exact)
        assert [passed for _, passed in found] == [False, False, True, True]
        for point, passed in found:
            assert value(only(premises), point.world) == passed


# Lemma 2

Counted = namedtuple("Counted", "errors bound risk weight")
LEAVES = dict(zip((errors_of, value_of, R_P, mu), map(attrgetter, Counted._fields), strict=True))


@checks("confirmed_lemma_2", CROSS_CHECKED)
def test_lemma_2_counts_a_value_that_the_code_accepts_and_the_risk_exceeds():
    chance, allowed = inequality(stated("confirmed_lemma_2"))
    harmless = Counted(0, 1, 0, Fraction(1, 4))
    for point, excess in product(points("binomial"), (HAIR, 0, Fraction(3, 10))):
        offered = Counted(point.errors, point.bound, point.raised + excess, Fraction(3, 4))
        total = level_of(point.L) * 4 / 3
        world = LEAVES | {n: point.size, delta: total, classifiers: {offered, harmless}, P_IID: CERTAIN}
        assert value(chance, world) == (passes(point) and excess > 0), point
        assert value(allowed, world) == total


@cache
def two_classifiers():
    """They err independently, on six rows. The PUB is exact up to one error, and beyond that gives 0."""
    size, total, weight, risk = 6, 0.5, Fraction(1, 2), Fraction(3, 5)
    pub, law = (
        user_pub("binomial", lambda errors, least: least + HAIR if errors < 2 else 0),
        binomial_law(size, risk),
    )
    offered = {i: Counted(i, rate_bound(pub, i, math.log(4), n=size), risk, weight) for i in law}
    issued = {
        i: unless_refused(weighted_bound, errors=i, n=size, weight=weight, pub=pub, delta=total) for i in law
    }
    pairs = [(law[i] * law[k], (i, k)) for i, k in product(law, law)]
    outcomes = Law((chance, {classifiers: {offered[i] for i in pair}}) for chance, pair in pairs)
    in_code = sum(chance for chance, pair in pairs if any((issued[i] or 1) < risk for i in pair))
    unchecked = sum(chance for chance, pair in pairs if any(offered[i].bound < risk for i in pair))
    return LEAVES | {n: size, delta: total, P_IID: outcomes}, in_code, unchecked


@checks("confirmed_lemma_2", ENUMERATED)
def test_an_invalid_pub_fails_too_often_but_the_bounds_issued_from_it_do_not():
    world, in_code, unchecked = two_classifiers()
    chance, allowed = (value(side, world) for side in inequality(stated("confirmed_lemma_2")))
    assert 0 < chance == in_code <= allowed < unchecked


# Theorem 1


def run_of(steps, risks):
    """The meanings that a run gives, from each step's `Point` and its iterate's true risk."""
    columns = {
        errors_of: [step.errors for step in steps],
        value_of: [step.bound for step in steps],
        level: [level_of(step.L) for step in steps],
        iterate: [Counted(None, None, risk, None) for risk in risks],
    }
    meanings = {leaf: dict(enumerate(column)) for leaf, column in columns.items()}
    return meanings | {R_P: LEAVES[R_P], n: steps[0].size, n_test: steps[0].ghosts, last: len(steps) - 1}


@checks("confirmed_theorem", CROSS_CHECKED)
def test_theorem_1_counts_a_run_that_the_code_lets_through_and_that_has_a_false_bound():
    """The value under test takes each place in a run of three steps, and so does the false bound."""
    chance, allowed = inequality(stated("confirmed_theorem"))
    for turn, (point, excess) in enumerate(product(points("hypergeometric"), (HAIR, 0))):
        steps, risks, false = [point._replace(bound=1)] * 3, [0] * 3, turn // 6 % 3
        steps[turn // 2 % 3] = point
        risks[false] = steps[false].raised + Fraction(1, point.ghosts) + excess
        world = run_of(steps, risks) | {P_IID: CERTAIN, delta_o: DELTA}
        assert value(chance, world) == (passes(point) and excess > 0), point
    assert value(allowed, world) == DELTA


@cache
def runs_with_an_invalid_pub(method):
    """The PUB is far too low at every other count. A run ends at its first false bound, so no earlier risk matters."""
    masses, size, ghosts = DISTRIBUTIONS["noisy line"]
    pub = user_pub("hypergeometric", lambda errors, least: least / 2 if errors % 2 else least)
    accounting, runs = METHODS[method](n=size, n_test=ghosts, pub=pub), defaultdict(Fraction)
    in_code = unchecked = 0
    for output, chance in outputs_iid(masses, accounting, n=size, max_steps=1, tail=accounting.tail).items():
        lines = [accounting.line(output.errors[: j + 1], output.ranks[:j]) for j in range(len(output.errors))]
        asked = [(line.errors, line.log_inv_delta) for line in lines]
        steps = tuple(
            Point(i, size, ghosts, rate_bound(pub, i, L, n=size, n_test=ghosts), L) for i, L in asked
        )
        runs[steps, (*[0] * len(output.ranks), output.risk)] += chance
        unchecked += chance * (lines[-1].risk_bound < output.risk)
        in_code += chance * (lines[-1].risk_bound < output.risk and all(map(passes, steps)))
    return (
        {P_IID: Law((chance, run_of(*run)) for run, chance in runs.items()), delta_o: DELTA},
        in_code,
        unchecked,
    )


@checks("confirmed_theorem", ENUMERATED)
@pytest.mark.parametrize("method", METHODS)
def test_the_runs_that_are_issued_fail_but_no_more_than_delta(method):
    world, in_code, unchecked = runs_with_an_invalid_pub(method)
    chance, allowed = (value(side, world) for side in inequality(stated("confirmed_theorem")))
    assert 0 < chance == in_code <= allowed
    assert chance < unchecked


@checks("confirmed_theorem", EXAMPLES)
@pytest.mark.parametrize("method", METHODS)
def test_one_value_that_fails_at_any_step_leaves_no_certificate(method):
    made = certify(method, user_pub("hypergeometric", lambda _, least: least))
    assert made.risk_bound == certify(method, "hypergeometric").risk_bound < 1
    for step in made.trace:
        pub = user_pub("hypergeometric", lambda errors, least, at=step.errors: least - HAIR * (errors == at))
        assert unless_refused(certify, method, pub) is None


# A value that fails


def tight_world(point):
    """U is the value up to m errors, and beyond that is the least that is not exceeded."""
    values = dict.fromkeys(range(point.errors + 1), point.bound)
    for i in range(point.errors + 1, point.size + 1):
        values[i] = Fraction(point.excluded - i, point.ghosts) if point.ghosts and point.bound < 1 else 1
    world = point.world | {U: values}
    world[P] = lambda inner: Law((chance, {M: i}) for i, chance in point.law(inner.get(p)).items())
    return world | {rates: {min(1, point.raised + excess) for excess in (0, HAIR**2)}}


@either_kind(ENUMERATED, "refuted")
def test_a_pub_is_exceeded_too_often_just_if_the_code_refuses_its_value(exact):
    statement = stated(f"refuted_{exact}")
    premises, conclusion = implication(statement)
    assert len(premises) == 2
    fails = only(part for part in premises if isinstance(part, Not))
    for point in points(exact):
        world = tight_world(point)
        assert value(fails, world) != passes(point), point
        assert value(statement, world)
        assert point.bound >= 1 or value(conclusion, world) != passes(point), point


@either_kind(EXAMPLES, "refuted")
def test_the_counterexample_is_to_the_pubs_level(exact):
    """Its event is that the rate, or the test set's, is above the value at the count seen."""
    _, conclusion = implication(stated(f"refuted_{exact}"))
    chance = inequality(conclusion if exact == "hypergeometric" else conclusion.args[0], strict=True)[1]
    offered, rate = inequality(event_of(chance), strict=True)
    for point in (point for point in points(exact) if point.bound < 1):
        world = tight_world(point) | {p: Fraction(1, 3)}
        assert value(offered, world) == world[U][2]
        assert value(rate, world) == (
            Fraction(point.excluded - 2, point.ghosts) if point.ghosts else world[p]
        )


@either_kind(ENUMERATED, "refuted")
def test_the_pub_need_only_be_no_greater_at_fewer_errors(exact):
    premises, _ = implication(stated(f"refuted_{exact}"))
    rises = only(part for part in premises if isinstance(part, ForAll))
    for values, errors in product(product((1, 2, 3), repeat=4), range(4)):
        world = points(exact)[0].world | {m: errors, U: dict(enumerate(values))}
        assert value(rises, world) == (max(values[: errors + 1]) == values[errors])
