"""The inequalities that a bound rests on, with the stored L, l̄ and risk bound as witnesses.

Each stored value must lie on the safe side of the theory's. None of the producer's arithmetic is used.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from microchoice.certificate.base import Certificate
from microchoice.doubts import PUB_HAS_ITS_LEVEL
from microchoice.errors import InputError
from microchoice.pubs.base import PubLike, WithoutReplacementPub
from microchoice.pubs.losses import Losses
from microchoice.pubs.registry import UNNAMED_FORMULA, get_pub
from microchoice.verification.findings import Unverified, require
from microchoice_theory.loss_definitions import HOLD_AT_ANY_TIME, LOSS_DEFINITIONS
from microchoice_theory.precision import Real, at_least
from microchoice_theory.pub_definitions import PUB_DEFINITIONS

_LEVEL_SLACK = 1e-14  # Many times one upward rounding of L.
_HAIR = Fraction(1, 2**100)


@dataclass(frozen=True)
class BoundChecks:
    """Checks under one PUB, by each of its ``judges``. ``n_test`` is None where there is no ghost sample."""

    judges: list[Any]
    n_test: int | None
    of_losses: Mapping[str | None, list[Any]]
    """The judges of each PUB that may bound a loss."""

    def require_risk(
        self, field: str, risk_bound: float, *, errors: int, n: int, level: float | None
    ) -> None:
        """risk ≥ m/n + G(L), with Lemma 3's 1/n′ if there is a ghost sample."""
        require(0 <= risk_bound <= 1, field, f"{risk_bound} is not a rate")
        rate = Fraction(risk_bound) - (Fraction(1, self.n_test) if self.n_test else 0)
        holds = risk_bound == 1 or (level is not None and self.admits(rate, errors, n, level))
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
        holds = (whole and unseen > self.n_test) or self.admits(unseen / self.n_test, errors, n, level)
        require(holds, field, f"{bound} is below what the PUB gives for {errors} errors on {n} rows")

    def require_mean(
        self,
        field: str,
        bound: Fraction,
        *,
        pub: str | None,
        losses: Mapping[float, int],
        level: float | None,
    ) -> None:
        """The bound on a mean loss, from 0 to 1, is at least that of the PUB."""
        require(pub in self.of_losses, field, f"the PUB {pub!r} cannot bound a loss here")
        require(bound >= 0, field, "it is below the least loss")
        given = {"losses": losses, "log_inv_delta": level}
        holds = bound >= 1 or (
            level is not None and all(j.admits_mean(bound, **given) for j in self.of_losses[pub])
        )
        require(holds, field, f"it is below what the PUB gives for these {sum(losses.values())} losses")

    def admits(self, rate: Fraction, errors: int, n: int, level: float) -> bool:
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


def bound_checks(c: Certificate, pub: PubLike | None, *, ghost: bool) -> BoundChecks:
    """The theory's definition of a built-in PUB.

    Any other is held to the exact one, which no valid PUB is below. For a loss, or at any time, there is no such PUB,
    so it is held to betting, unless the certificate assumes that it has its level.
    """
    name, built_in, anytime = c.pub, c.pub_built_in, bool(c.asked.get("anytime"))
    require(name in PUB_DEFINITIONS or not built_in, "pub", f"{name!r} is not built in")
    require(
        name not in PUB_DEFINITIONS or built_in or c.migrated_from, "pub_built_in", f"{name!r} is built in"
    )
    betting = "anytime-betting" if anytime else "betting"
    if built_in:
        require(name in HOLD_AT_ANY_TIME or not anytime, "pub", f"{name!r} does not hold at every n")
        judges: list[Any] = [PUB_DEFINITIONS[name]]
        for_losses = name if name in LOSS_DEFINITIONS else betting
        of_losses: dict[str | None, list[Any]] = {for_losses: [LOSS_DEFINITIONS[for_losses]]}
    else:
        is_assumed = any(each.what == PUB_HAS_ITS_LEVEL for each in c.assumed or ())
        of_losses = {name: [] if is_assumed else [LOSS_DEFINITIONS[betting]]}
        judges = [
            PUB_DEFINITIONS["hypergeometric" if ghost else "binomial"],
            *(of_losses[name] if anytime else ()),
        ]
    if pub is not None:
        given = get_pub(pub)
        unnamed = not built_in and UNNAMED_FORMULA in (given.name, name)
        supplied = f"the certificate has {name!r}, but {given.name!r} was supplied"
        require(given.name == name or unnamed, "pub", supplied)
        for each in () if built_in else (judges, of_losses[name]):
            each.append(_Supplied(given))
    suited = all((judge.sampling != "iid") == ghost for judge in judges)
    require(suited, "pub", f"{name!r} is of the wrong kind for {c.method!r}")
    return BoundChecks(judges, c.n_test, of_losses)


@dataclass(frozen=True)
class _Supplied:
    """The caller's own code for an outside PUB. It can refuse a bound, but the bound does not rest on it."""

    pub: Any

    @property
    def sampling(self) -> str:
        return "without-replacement" if isinstance(self.pub, WithoutReplacementPub) else "iid"

    def admits(self, gap: Fraction, *, n_test: int | None, **arguments: float) -> bool:
        return self._is_at_most(gap, "gap", arguments | ({"n_test": n_test} if n_test else {}))

    def admits_mean(self, bound: Fraction, *, losses: Mapping[float, int], log_inv_delta: float) -> bool:
        return self._is_at_most(bound, "bound", {"losses": Losses(losses), "log_inv_delta": log_inv_delta})

    def _is_at_most(self, stored: Fraction, method: str, arguments: Mapping[str, Any]) -> bool:
        try:
            own = getattr(self.pub, method)(**arguments)
            return math.isfinite(own) and stored >= (own if isinstance(own, Fraction) else float(own))
        except Exception as error:
            raise InputError(f"the PUB {self.pub.name!r} raised {error!r} at {arguments}") from error
