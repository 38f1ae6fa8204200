"""`verify`: the checks that every certificate gets, and the result."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from microchoice.certificate.base import Certificate
from microchoice.certificate.storage import checksum
from microchoice.data.arrays import as_table
from microchoice.data.dataset import Dataset
from microchoice.data.suspicions import data_doubts
from microchoice.doubts import Doubt, delta_doubts
from microchoice.errors import InputError
from microchoice.kinds.fixed.certificate import FixedCertificate
from microchoice.limits import MAX_SAMPLE
from microchoice.methods import get_method
from microchoice.pubs.base import PubLike
from microchoice.verification.data import training_rows
from microchoice.verification.findings import Unverified, require, require_equal, require_within
from microchoice.verification.fixed import check_fixed, given_predictions, model_predictions, require_model
from microchoice.verification.perceptron import check_perceptron, check_precedence, check_untouched
from microchoice.verification.reading import reading_warnings
from microchoice.verification.tree import check_tree
from microchoice.verification.witnesses import Bounds, bounds_of

CHECKS: dict[str, Callable[[Any, Dataset, Bounds], None]] = {
    "paper": partial(check_perceptron, steps=partial(check_precedence, exact=False)),
    "exact": partial(check_perceptron, steps=partial(check_precedence, exact=True)),
    "untouched": partial(check_perceptron, steps=check_untouched),
    "binned": partial(check_tree, binned=True),
    "continuous": partial(check_tree, binned=False),
    "predictions": check_fixed,
    "candidates": check_fixed,
}
"""The second opinion on each method's bound. It stands apart from the table of methods, to share no code with it."""

_UNKNOWABLE = {
    "predictions": [
        "whether the model was made and chosen without these rows",
        "whether these are its predictions, each made from its own row alone",
    ],
    "candidates": [
        "whether the columns, the estimators or their settings were chosen by looking at these rows",
        "whether the model was fitted only on the fitting rows, and labels each row from that row alone",
        "whether the model is the one described",
        "whether there were no other candidates than those listed",
        "the counts of the candidates that were not kept",
    ],
}
"""What takes the place of the doubt about the columns, where the classifier was not trained here."""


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
    X: Any,
    y: Any,
    *,
    pub: PubLike | None = None,
    groups: Any = None,
    model: Any = None,
) -> Verification:
    """Check a certificate against its data, X of shape (rows, columns) and y of shape (rows,).

    For a certificate of predictions, X is the predictions. One of rows in groups needs the ``groups``. One of a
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
    require_model(c, model)
    try:
        bounds = _bounds(c, pub)
        if isinstance(c, FixedCertificate):
            notes = []
            data, doubts = (
                given_predictions(c, X, y, groups)
                if model is None
                else model_predictions(c, X, y, groups, model)
            )
            _check(c, data, bounds)
        else:
            table = as_table(X, c.columns)
            data = training_rows(c, table, y, groups)
            _check(c, data, bounds)
            doubts, notes = data_doubts(data), reading_warnings(c.columns, table)
        left = _not_assumed(c, [*delta_doubts(c.delta), *doubts])
    except Unverified as mismatch:
        return Verification(mismatch=str(mismatch), warnings=c.warnings, cannot_know=_cannot_know(c))
    warnings = tuple(dict.fromkeys([*c.warnings, *left, *notes]))
    return Verification(mismatch=None, warnings=warnings, cannot_know=_cannot_know(c), doubts=left)


def _not_assumed(c: Certificate, doubts: list[Doubt]) -> tuple[str, ...]:
    """The causes of those that the certificate passes over. It may do so only if its release did not refuse."""
    left = [doubt for doubt in doubts if doubt.what not in {each.what for each in c.assumed or ()}]
    if left and c.assumed is not None:
        raise Unverified(
            "assumed", f"the certificate does not assume {left[0].what}. {left[0].cause.rstrip('.')}"
        )
    warned = [text for text in c.warnings if "is void" in text or "may not hold" in text]
    return (*warned, *(doubt.cause for doubt in left))


def _cannot_know(c: Certificate) -> tuple[str, ...]:
    doubts = [
        f"whether the {'groups' if c.groups else 'rows'} are independent draws from one distribution (IID)",
        "whether other seeds or settings were tried, and this run picked among them",
        *_UNKNOWABLE.get(
            c.method, ["whether the columns were chosen or transformed by looking at these rows"]
        ),
    ]
    doubts += [f"whether {each.clause}" for each in c.assumed or ()]
    if getattr(c, "step_weights", None):
        doubts.append("whether the step weights were fixed before the data was seen")
    return tuple(doubts)


def _bounds(c: Certificate, pub: PubLike | None) -> Bounds:
    """The checks under the certificate's PUB, if its terms make sense."""
    fault = c._structural_fault()
    require(fault is None, "certificate", str(fault))
    require(0 < c.delta < 1, "delta", f"{c.delta} is not between 0 and 1")
    require(c.method in CHECKS, "method", f"there is no check of the method {c.method!r}")
    if ghost := get_method(c.model, c.method).has_ghost:
        require_within("n_test", c.n_test, 1, MAX_SAMPLE)
    else:
        require_equal("n_test", c.n_test, None)
    return bounds_of(c, pub, ghost=ghost)


def _check(c: Certificate, data: Dataset, bounds: Bounds) -> None:
    require_equal("majority_errors", c.majority_errors, data.whole.majority_errors(c.positive))
    kept = c.trace[require_within("step", c.step, 0, len(c.trace) - 1)]
    CHECKS[c.method](c, data, bounds)
    require_equal("train_errors", c.train_errors, kept.errors)
    require_equal("risk_bound", c.risk_bound, kept.risk_bound)
    edit = "an edit that no recount shows, as to a threshold, a name, an option or a warning"
    require(
        c.checksum == checksum(c), "checksum", f"the certificate has changed since it was issued, by {edit}"
    )
