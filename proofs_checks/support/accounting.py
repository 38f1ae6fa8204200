"""The production methods, run on counts that a check chooses."""

from fractions import Fraction

from microchoice import WithoutReplacementPub
from microchoice.core.paths import RecordedPath, RunSettings
from microchoice.core.step_weights import telescoping
from microchoice.registry import get_kind


class HeldOpen(WithoutReplacementPub):
    """A PUB that tells the procedure that a flawless classifier would still get a bound, unless the path has one.

    In a small world every bound is 1, and the ledger would close at once. With n′ = 1 it still does.
    """

    def __init__(self, pub, path):
        self.pub, self.path, self.name = pub, path, pub.name

    def gap(self, *, errors, **others):
        return self.pub.gap(errors=errors, **others) if errors == self.path.m else 0.0


def _trace(
    method, path, *, delta, pub, n_test=None, uniforms=(), step_weights=telescoping, restarts=1, keep="last"
):
    share = Fraction(delta) / restarts
    terms = RunSettings(
        delta=share, pub=pub, n_test=n_test, step_weights=step_weights, keep=keep, uniforms=iter(uniforms)
    )
    return list(get_kind("perceptron").method(method).bound(path, terms).trace)


def precedence_trace(errors, *, n, pub, exact=False, held_open=False, **terms):
    """§6.4, or method ``exact``, on the training errors m_0, m_1, …"""
    path = RecordedPath(n, list(errors))
    return _trace("exact" if exact else "paper", path, pub=HeldOpen(pub, path) if held_open else pub, **terms)


def untouched_trace(counts, **terms):
    """Method ``untouched``, on each iterate's training errors, untouched rows, and errors on those."""
    counts = list(counts)
    return _trace(
        "untouched", RecordedPath(counts[0][1], [m for m, *_ in counts], [c[1:] for c in counts]), **terms
    )
