"""The inequalities that a bound rests on, with the stored L, l̄ and risk bound as witnesses.

Each stored value must lie on the safe side of the theory's. None of the producer's arithmetic is used.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from microchoice.certificate.base import Certificate
from microchoice.errors import InputError
from microchoice.pubs.base import PubLike, WithoutReplacementPub
from microchoice.pubs.registry import UNNAMED_FORMULA, get_pub
from microchoice.verification.findings import Unverified, require
from microchoice_theory.precision import Real, at_least
from microchoice_theory.pub_definitions import PUB_DEFINITIONS

_LEVEL_SLACK = 1e-14  # Many times one upward rounding of L.
_HAIR = Fraction(1, 2**100)


@dataclass(frozen=True)
class BoundChecks:
    """Checks under one PUB, by each of its ``judges``. ``n_test`` is None where there is no ghost sample."""

    judges: list[Any]
    n_test: int | None

    def require_risk(
        self, field: str, risk_bound: float, *, errors: int, n: int, level: float | None
    ) -> None:
        """risk ≥ m/n + G(L), with Lemma 3's 1/n′ if there is a ghost sample."""
        require(0 <= risk_bound <= 1, field, f"{risk_bound} is not a rate")
        rate = Fraction(risk_bound) - (Fraction(1, self.n_test) if self.n_test else 0)
        holds = risk_bound == 1 or (level is not None and self._admits(rate, errors, n, level))
        require(holds, field, f"{risk_bound} is below what the PUB gives for {errors} errors on {n} rows")

    def require_alternatives(
        self, field: str, bound: float, *, errors: int, n: int, level: float, whole: bool
    ) -> None:
        """l̄ ≥ m + n′(m/n + G(L)). A whole l̄ need only reach the floor of that, or m + n′."""
        assert self.n_test is not None
        require(
            bound >= errors and not (whole and bound % 1),
            field,
            f"{bound} cannot count {errors} or more rows",
        )
        unseen = Fraction(bound) - errors + (1 - _HAIR if whole else 0)
        holds = (whole and unseen > self.n_test) or self._admits(unseen / self.n_test, errors, n, level)
        require(holds, field, f"{bound} is below what the PUB gives for {errors} errors on {n} rows")

    def _admits(self, rate: Fraction, errors: int, n: int, level: float) -> bool:
        gap = rate - Fraction(errors, n)
        arguments = {"errors": errors, "n": n, "n_test": self.n_test, "log_inv_delta": level}
        return all(judge.admits(gap, **arguments) for judge in self.judges)


def require_level(field: str, stored: float | None, truth: Real) -> float:
    """The stored L is the theory's, rounded up. Being well above it would mean that δ or a rank was changed."""
    if stored is None or not (at_least(stored, truth) and stored <= truth * (1 + _LEVEL_SLACK)):
        raise Unverified(
            field, f"the certificate has {stored}, but its delta and its choices give {float(truth)}"
        )
    return stored


def bound_checks(certificate: Certificate, pub: PubLike | None, *, ghost: bool) -> BoundChecks:
    """The theory's definition of a built-in PUB. Any other is held to the exact one, which no valid PUB is below."""
    name, built_in = certificate.pub, certificate.pub_built_in
    require(name in PUB_DEFINITIONS or not built_in, "pub", f"{name!r} is not built in")
    require(name not in PUB_DEFINITIONS or built_in, "pub_built_in", f"{name!r} is built in")
    judges: list[Any] = [PUB_DEFINITIONS[name if built_in else "hypergeometric" if ghost else "binomial"]]
    if pub is not None:
        given = get_pub(pub)
        unnamed = not built_in and UNNAMED_FORMULA in (given.name, name)
        supplied = f"the certificate has {name!r}, but {given.name!r} was supplied"
        require(given.name == name or unnamed, "pub", supplied)
        judges += [] if built_in else [_Supplied(given)]
    suited = all((judge.sampling != "iid") == ghost for judge in judges)
    require(suited, "pub", f"{name!r} is of the wrong kind for {certificate.method!r}")
    return BoundChecks(judges, certificate.n_test)


@dataclass(frozen=True)
class _Supplied:
    """The caller's own code for an outside PUB. It can refuse a bound, but the bound does not rest on it."""

    pub: Any

    @property
    def sampling(self) -> str:
        return "without-replacement" if isinstance(self.pub, WithoutReplacementPub) else "iid"

    def admits(self, gap: Fraction, *, n_test: int | None, **arguments: float) -> bool:
        try:
            own = self.pub.gap(**arguments, **({"n_test": n_test} if n_test else {}))
            return math.isfinite(own) and gap >= (own if isinstance(own, Fraction) else float(own))
        except Exception as error:
            raise InputError(f"the PUB {self.pub.name!r} raised {error!r} at {arguments}") from error
