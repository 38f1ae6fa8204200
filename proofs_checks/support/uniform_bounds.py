"""Theorems that say P(some classifier's risk exceeds its bound) ≤ δ: their parts, and a meaning for their PUB."""

import math
from functools import lru_cache

from microchoice_theory.precision import real
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from microchoice_theory.terms import Exists, P
from proofs_checks.support.pubs import SEARCH_TOLERANCE, assert_rounded_up
from proofs_checks.support.statements import inequality, only, value


def event(statement):
    """The event whose probability the statement bounds."""
    chance, _ = inequality(statement)
    assert isinstance(chance, P), f"not a probability: {chance}"
    return only(chance.args)


def some(statement):
    """What is said of some member of a set, and that set."""
    assert isinstance(statement, Exists), f"not said of some member: {statement}"
    body, _, members = statement.args
    return body, members


def bound_and_risk(failure):
    """The two sides of "the risk exceeds the bound"."""
    return inequality(failure, strict=True)


def assert_bound_is_the_codes(failure, world, computed, true_risk):
    """``failure`` says that this risk exceeds a bound, which ``computed`` rounds up."""
    bound, risk = bound_and_risk(failure)
    assert_rounded_up(computed, real(value(bound, world)), slack=2 * SEARCH_TOLERANCE)
    assert value(risk, world) == true_risk


def gap_of(pub):
    """A built-in PUB as g(m, n, L) or g(m, n, n′, L). Outside its domain it has the nearest value inside."""

    def gap(errors, *others):
        *sizes, level = others
        sizes = [max(1, math.floor(size)) for size in sizes]
        return _gap(pub, max(0, min(math.floor(errors), sizes[0])), max(0, level), *sizes)

    return gap


@lru_cache(maxsize=2**12)
def _gap(pub, errors, level, n, n_test=None):
    return PUB_DEFINITIONS[pub].gap(errors=errors, n=n, n_test=n_test, log_inv_delta=level)
