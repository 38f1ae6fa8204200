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
from microchoice_theory.twins import TWINS

_LEVEL_SLACK = 1e-14  # Many times one upward rounding of L.
_HAIR = Fraction(1, 2**100)


@dataclass(frozen=True)
class Bounds:
    """Checks under one PUB. ``n_test`` is None where there is no ghost sample."""

    twin: Any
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
        return bool(self.twin.admits(gap, errors=errors, n=n, n_test=self.n_test, log_inv_delta=level))


def require_level(field: str, stored: float | None, truth: Real) -> float:
    """The stored L is the theory's, rounded up. Being well above it would mean that δ or a rank was changed."""
    if stored is None or not (at_least(stored, truth) and stored <= truth * (1 + _LEVEL_SLACK)):
        raise Unverified(
            field, f"the certificate has {stored}, but its delta and its choices give {float(truth)}"
        )
    return stored


def bounds_of(certificate: Certificate, pub: PubLike | None, *, ghost: bool) -> Bounds:
    """The theory's twin of a built-in PUB. An outside PUB comes from the caller, never from the certificate."""
    name = certificate.pub
    if certificate.pub_built_in:
        require(name in TWINS, "pub", f"{name!r} is not built in")
        twin: Any = TWINS[name]
    elif pub is None:
        require(name not in TWINS, "pub_built_in", f"{name!r} is built in")
        raise InputError(
            f"this certificate uses the PUB {name!r}, which is not built in; supply it with --pub"
        )
    else:
        twin = _Outside(get_pub(pub))
    if pub is not None:
        given = twin.pub.name if isinstance(twin, _Outside) else get_pub(pub).name
        unnamed = isinstance(twin, _Outside) and UNNAMED_FORMULA in (given, name)
        require(given == name or unnamed, "pub", f"the certificate has {name!r}, but {given!r} was supplied")
    require(
        (twin.sampling != "iid") == ghost, "pub", f"{name!r} is of the wrong kind for {certificate.method!r}"
    )
    return Bounds(twin, certificate.n_test)


@dataclass(frozen=True)
class _Outside:
    """An outside PUB has no definition but its own code."""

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
