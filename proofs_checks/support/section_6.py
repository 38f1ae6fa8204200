"""Worlds for §6: all orders of a few alternatives, the code's draws and weights, and its runs as printed."""

import math
from bisect import bisect_left
from fractions import Fraction
from functools import cache
from itertools import pairwise, permutations

import numpy as np
import sympy

import microchoice as mc
from microchoice.core.draws import Draws
from microchoice.core.ledger import Ledger
from microchoice.core.ranks import charge_rank, geometric_rank
from microchoice.data.dataset import as_dataset
from microchoice.kinds.perceptron.path import PerceptronPath
from microchoice_theory.notation import ell, m
from microchoice_theory.paper.s6_perceptron import alternatives, precedence, training_alternatives
from microchoice_theory.precision import MP, real
from microchoice_theory.terms import P_z
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.pubs import TOLERANCE
from proofs_checks.support.statements import conjuncts, equation, only

CELLS = 2**60
RANKS = range(1, 5)
"""The ranks whose chances `drawn_masses` gives one by one."""


def close(computed, truth):
    """Whether a value of the code equals the true one but for rounding, on either side."""
    return abs(real(computed) - real(truth)) <= TOLERANCE * abs(real(truth))


def split(statement, kind):
    """Of a statement in two parts, the one that holds a term of this kind, and the other."""
    parts = conjuncts(statement)
    return only(part for part in parts if part.has(kind)), only(part for part in parts if not part.has(kind))


def assignments(statement, *leaves):
    """What a step sets each of these variables to. It must say nothing else, and nothing circular."""
    pairs = [equation(part) for part in conjuncts(statement)]
    assert len(pairs) == len(leaves), f"not {len(leaves)} assignments: {statement}"
    assert not any(right.has(left) for left, right in pairs), f"circular: {statement}"
    return [only(right for left, right in pairs if left == leaf) for leaf in leaves]


def vanishes(term):
    """Whether sympy shows a term to be 0, once the base of each power is factored."""
    return sympy.simplify(term.replace(lambda e: e.is_Pow, lambda e: e.base.factor() ** e.exp)) == 0


def sizes(largest):
    """Each (m, l) with 1 ≤ m ≤ l ≤ largest."""
    return [(errors, size) for size in range(1, largest + 1) for errors in range(1, size + 1)]


def orders(size):
    """Each one-to-one map from the alternatives 0, …, l − 1 to the ranks 1, …, l."""
    return [dict(enumerate(ranks)) for ranks in permutations(range(1, size + 1))]


@cache
def ordered_world(errors, size):
    """l alternatives in a uniformly random order. Those numbered below m are from training points."""
    law = Law((Fraction(1, math.factorial(size)), {precedence: order}) for order in orders(size))
    sets = {alternatives: frozenset(range(size)), training_alternatives: frozenset(range(errors))}
    return {m: errors, ell: size, P_z: law, **sets}


@cache
def drawn_rank_at(errors, bound, uniform):
    """The code's R."""
    return geometric_rank(errors=errors, alternatives=bound, uniform=uniform)


@cache
def drawn_tail(errors, bound, rank):
    """The share of 2⁶⁰ evenly spaced uniforms at which the code's R exceeds a rank, by bisection."""

    def reached(cell):
        uniform = Fraction(2 * cell + 1, 2 * CELLS)
        return geometric_rank(errors=errors, alternatives=bound, uniform=uniform) <= rank

    return Fraction(bisect_left(range(CELLS), True, key=reached), CELLS)


def drawn_masses(errors, bound):
    """The law of the code's R, with all the ranks after `RANKS` merged into the first of them."""
    tails = [drawn_tail(errors, bound, rank) for rank in range(RANKS.stop)]
    return {rank: high - low for rank, (high, low) in enumerate(pairwise([*tails, 0]), start=1)}


@cache
def charged_weight(n, n_test, rank):
    """The q that the code charges for a rank."""
    ledger = charge_rank(Ledger.open(Fraction(1)), rank, n=n, n_test=n_test)
    return MP.exp(-ledger.log_inv_delta(Fraction(1)))


def printed_run(X, y, *, seed, max_steps, **options):
    """With no bias and no scaling: the certificate, and the rows i_j and weights a_j all the way to the cap."""
    plain = {"bias": False, "scale": False, "max_steps": max_steps}
    certificate = mc.certify_perceptron(X, y, seed=seed, **plain, **options)
    path = PerceptronPath(as_dataset(X, y), certificate.positive, Draws(seed), **plain)
    errors = list(path.errors())
    weights = [whole(path.iterate(step).weights) for step in range(len(errors))]
    return certificate, errors, path.updates, weights


def whole(vector):
    """Floats that are integers, as a vector of the evaluator."""
    assert np.all(np.mod(vector, 1) == 0)
    return tuple(map(int, vector))
