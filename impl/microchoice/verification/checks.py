"""`verify`: the checks that every certificate gets, and the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from microchoice.certificate.base import Certificate
from microchoice.certificate.checksum import is_unedited
from microchoice.doubts import Doubt, delta_doubts
from microchoice.errors import InputError
from microchoice.limits import MAX_SAMPLE
from microchoice.pubs.base import PubLike
from microchoice.registry import Kind, asked_rates
from microchoice.verification.bound_checks import bound_checks
from microchoice.verification.findings import (
    Unverified,
    require,
    require_all_equal,
    require_equal,
    require_within,
)
from microchoice.verification.guarantees import check_guarantees, recounted
from microchoice.verification.recount import Evidence, Recount


@dataclass(frozen=True, kw_only=True)
class Verification:
    """True if it ``passed``. Otherwise ``mismatch`` names the first field that is not borne out.

    ``warnings`` are the certificate's, and any more that the data gives now. ``doubts`` are the reasons for which
    this release would refuse to issue a certificate that an earlier one did issue.
    """

    mismatch: str | None
    warnings: tuple[str, ...]
    cannot_know: tuple[str, ...]
    doubts: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return self.mismatch is None

    def __bool__(self) -> bool:
        return self.passed


def verify(
    certificate: Certificate,
    X: Any = None,
    y: Any = None,
    *,
    predicted: Any = None,
    pub: PubLike | None = None,
    groups: Any = None,
    model: Any = None,
) -> Verification:
    """Check a certificate against its data, X of shape (rows, columns) and y of shape (rows,).

    A certificate of predictions takes ``y`` and ``predicted``. One of rows in groups needs the ``groups``. One of a
    `CertifiedClassifier` needs the fitted ``model``, or its ``estimator_``, and X as that was given it.

    The pilot, path and ranks are derived again from the seed, the errors are recounted, and the theory package
    checks the bound. No code that a certificate names is run: the values of a PUB that is not built in are held to
    the exact tail. If it is given as ``pub``, they are held to its own as well.

    >>> from microchoice import certify_perceptron
    >>> X, y = [[0.0], [1.0]] * 50, ["no", "yes"] * 50
    >>> verify(certify_perceptron(X, y), X, y).passed
    True
    """
    if not isinstance(c := certificate, Certificate):
        raise InputError(f"verify takes a Certificate, not a {type(c).__name__}; see Certificate.from_json")
    evidence, recount = _evidence(c.kind, X, y, predicted, groups, model), c.kind.part("recount")
    cannot_know = (
        f"whether the {'groups' if c.groups else 'rows'} are independent draws from one distribution (IID)",
        "whether other seeds or settings were tried, and this run picked among them",
        *recount.cannot_know(c),
        *(f"whether {each.clause}" for each in c.assumed or ()),
    )
    try:
        done = _checked(c, recount, evidence, pub)
        doubts = _not_assumed(c, [*delta_doubts(c.delta), *done.doubts])
    except Unverified as mismatch:
        return Verification(mismatch=str(mismatch), warnings=c.warnings, cannot_know=cannot_know)
    warnings = tuple(dict.fromkeys([*c.warnings, *doubts, *done.warnings]))
    return Verification(mismatch=None, warnings=warnings, cannot_know=cannot_know, doubts=doubts)


def _evidence(kind: Kind, X: Any, y: Any, predicted: Any, groups: Any, model: Any) -> Evidence:
    """The arguments, if they are those that this kind of certificate needs."""
    if predicted is not None and (kind.takes != "predictions" or X is not None):
        raise InputError("predicted= is for a certificate of predictions, where it takes the place of X")
    if y is None or (X is None and predicted is None):
        needed = "y=y, predicted=predicted" if kind.takes == "predictions" else "X, y"
        raise InputError(f"give the data that was certified, as in verify(certificate, {needed})")
    if kind.takes != "estimators":
        if model is not None:
            raise InputError(
                f"model= is for a certificate of CertifiedClassifier, not of the kind {kind.name!r}"
            )
    elif model is None:
        raise InputError(
            "this certificate holds no model; give the fitted one, as in verify(certificate, X, y, model=fitted)"
        )
    elif not hasattr(model, "predict"):
        raise InputError(
            f"model must be the fitted classifier, but this {type(model).__name__} cannot predict"
        )
    return Evidence(predicted if X is None else X, y, groups, model)


def _checked(
    c: Certificate, kind: type[Recount[Any]], evidence: Evidence, pub: PubLike | None
) -> Recount[Any]:
    """The finished recount. The first mismatch raises `Unverified`."""
    fault = c.structural_fault()
    require(fault is None, "certificate", str(fault))
    require(0 < c.delta < 1, "delta", f"{c.delta} is not between 0 and 1")
    rates, ghost = asked_rates(c.asked), c.kind.method(c.method).has_ghost
    if ghost:
        require_within("n_test", c.n_test, 1, MAX_SAMPLE)
    else:
        require_equal("n_test", c.n_test, None)
    recount = kind(c, bound_checks(c, pub, ghost=ghost), Fraction(c.delta) / (1 + len(rates)))

    data = recount.rows(evidence)
    require_equal("majority_errors", c.majority_errors, data.whole.majority_errors(c.positive))
    kept = c.trace[require_within("step", c.step, 0, len(c.trace) - 1)]
    counted = recount.check(data)
    require_equal("n", c.n, len(counted.wrong))
    require_equal("train_errors", c.train_errors, int(np.count_nonzero(counted.wrong)))
    require_equal("train_errors", c.train_errors, kept.errors)
    require_equal("risk_bound", c.risk_bound, kept.risk_bound)
    if c.class_counts is not None:
        require_all_equal("class_counts", c.class_counts, recounted(counted.labels, counted.wrong))
    check_guarantees(c, rates, recount.bounded(counted), recount.bounds, recount.delta)
    edit = "an edit that no recount shows, as to a threshold, a name, an option or a warning"
    require(is_unedited(c), "checksum", f"the certificate has changed since it was issued, by {edit}")
    return recount


def _not_assumed(c: Certificate, doubts: Sequence[Doubt]) -> tuple[str, ...]:
    """The causes of those that the certificate passes over. It may do so only if its release did not refuse."""
    left = [doubt for doubt in doubts if doubt.what not in {each.what for each in c.assumed or ()}]
    if left and c.assumed is not None:
        raise Unverified(
            "assumed", f"the certificate does not assume {left[0].what}. {left[0].cause.rstrip('.')}"
        )
    warned = [text for text in c.warnings if "is void" in text or "may not hold" in text]
    return (*warned, *(doubt.cause for doubt in left))
