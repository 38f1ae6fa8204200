"""What the worlds are made of. Samples are listed whole, where Coq's definitions draw them a point at a time."""

import math
from functools import cache
from itertools import combinations, product

from scipy.optimize import brentq

from microchoice_theory.pub_definitions import PUB_DEFINITIONS


def samples(masses, n):
    """Each sequence of n points, after its chance."""
    return [(math.prod(masses[x] for x in sample), sample) for sample in product(masses, repeat=n)]


def two_samples(masses, n, more):
    return [(chance, both[:n], both[n:]) for chance, both in samples(masses, n + more)]


def splits(z, n):
    """Each way to take n of the points, after its chance, and the others."""
    return [
        (
            1 / math.comb(len(z), n),
            tuple(z[i] for i in taken),
            tuple(x for i, x in enumerate(z) if i not in taken),
        )
        for taken in combinations(range(len(z)), n)
    ]


def count(wrong, rows):
    """``wrong`` is the set of the points that a classifier gets wrong."""
    return sum(x in wrong for x in rows)


def rate(wrong, rows):
    return count(wrong, rows) / len(rows)


def risk(wrong, masses):
    return sum(masses[x] for x in wrong)


def completed(outcomes, rest):
    """With the mass that a partial sum leaves out put on the outcome ``rest``."""
    return [*outcomes, (max(1 - math.fsum(chance for chance, _ in outcomes), 0), rest)]


def distribution(masses):
    return ("Build_Distribution", tuple(masses), lambda x: masses.get(x, 0.0), None, None)


def law(chances):
    """From pairs of a chance and a value."""
    return lambda f: math.fsum(chance * f(outcome) for chance, outcome in chances)


def weights(*first):
    """Step weights that start so, stay positive, and sum to 1."""
    return lambda j: first[j] if j < len(first) else (1 - sum(first)) / 2 ** (j - len(first) + 1)


def learner(points, known=()):
    """It errs on the points that it has not been updated on. Its state is the set of those."""
    return ("Build_Learner", frozenset(points) - set(known), lambda c, x: x in c, lambda c, x: c - {x})


@cache
def gap(name, m, n, level, n_test=None):
    """The theory's value of a built-in PUB, at the level δ."""
    at = {"errors": min(m, n), "n": n, "n_test": n_test, "log_inv_delta": max(-math.log(level), 0)}
    return float(PUB_DEFINITIONS[name].gap(**at))


@cache
def iid_gap(n, m, level):
    """The exact PUB, which can fail on a single row, and a little more, so that its bound can pass 1."""

    def tail(p):
        return sum(math.comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(min(m, n) + 1))

    return (brentq(lambda p: tail(p) - level, 0, 1, xtol=1e-16) if m < n else 1) - m / n + 1e-5


def ghost_gap(n, n_test, m, level):
    """The exact PUB without replacement, and a little more, so that any change of level shows in it."""
    return gap("hypergeometric", m, n, level, n_test) + (1 - math.log(level)) / 10**5


G_IID = {"g_iid": lambda m, n, log_inv_delta: iid_gap(n, m, math.exp(-log_inv_delta))}
"""`iid_gap`, as the claims call it."""
