"""An outside PUB, each of whose values is confirmed against one exact tail before a run may use it.

A value that passes is at least the exact PUB's, which is all that the theorems need. One that fails is a
counterexample. docs/proofs/extensions.md has the proof.
"""

import math
from fractions import Fraction
from typing import Any, TypeVar, cast

from flint import arb

from microchoice.numerics.rounding import precise
from microchoice.numerics.tails import Binomial, Hypergeometric, Law, ball_series, log_tail
from microchoice.pubs.base import IidPub, Pub, WithoutReplacementPub
from microchoice.pubs.counterexample import too_low
from microchoice.pubs.rate_bound import rate_bound

_Kind = TypeVar("_Kind", bound=Pub)


def confirmed(pub: _Kind, kind: type[_Kind]) -> _Kind:
    """The same PUB, but a gap that is too low raises `PubError`, with the counterexample.

    The run's ``kind`` of sampling chooses the tail, since one class may be a PUB of both kinds.
    """
    if isinstance(pub, _Confirmed):
        return pub
    return cast(_Kind, _ConfirmedIid(pub) if issubclass(kind, IidPub) else _ConfirmedWithoutReplacement(pub))


class _Confirmed:
    def __init__(self, pub: Pub) -> None:
        self.pub, self.name = pub, pub.name

    def _first_left_out(self, bound: Fraction, m: int, **sizes: int) -> tuple[Law, str]:
        """The law of the training errors in the nearest world that the bound excludes, and that world in words."""
        raise NotImplementedError

    @precise
    def _confirm(self, bound: Fraction, m: int, L: float, **sizes: int) -> None:
        law, world = self._first_left_out(bound, m, **sizes)
        certain = m == law.n or (isinstance(law, Binomial) and law.p == 0)
        tail = arb(0) if certain else log_tail(law, m)
        if not (tail <= -L or tail > -L):
            tail = log_tail(law, m, ball_series)
        if tail <= -L:
            return
        raise too_low(self.name, bound, m, L, tail, world, **sizes)

    def gap(self, *, errors: int, log_inv_delta: float, **sizes: int) -> Any:
        bound = rate_bound(self.pub, errors, log_inv_delta, **sizes)
        if bound < 1:
            self._confirm(Fraction(bound), errors, log_inv_delta, **sizes)
        return bound - Fraction(errors, sizes["n"])


class _ConfirmedIid(_Confirmed, IidPub):
    def _first_left_out(self, bound: Fraction, m: int, **sizes: int) -> tuple[Law, str]:
        return Binomial(sizes["n"], bound), f"a true error rate just above {float(bound):.6g}"


class _ConfirmedWithoutReplacement(_Confirmed, WithoutReplacementPub):
    def _first_left_out(self, bound: Fraction, m: int, **sizes: int) -> tuple[Law, str]:
        n, n_test = sizes["n"], sizes["n_test"]
        K = m + math.floor(n_test * bound) + 1
        return Hypergeometric(n, K, n + n_test - K), f"{K:,} errors in the two samples together"
