"""`verify`: the checks that every certificate gets, and the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from microchoice.certificate.base import Certificate, headlines
from microchoice.certificate.checksum import is_unedited
from microchoice.certificate.gates import verdicts
from microchoice.data.beside import Column, columns_of
from microchoice.doubts import Doubt, delta_doubts
from microchoice.errors import InputError, listing
from microchoice.limits import MAX_SAMPLE
from microchoice.options import file_fingerprint
from microchoice.pubs.base import PubLike
from microchoice.registry import Kind, asked_rates, guarantee_kinds
from microchoice.verification.bound_checks import bound_checks
from microchoice.verification.findings import (
    Unverified,
    require,
    require_all_equal,
    require_equal,
    require_within,
)
from microchoice.verification.guarantees import check_guarantees, recounted, total_of
from microchoice.verification.recount import Evidence, Recount

_KEYWORDS = {"predictions": "predicted", "scores": "scores"}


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
    scores: Any = None,
    pub: PubLike | None = None,
    groups: Any = None,
    model: Any = None,
    model_file: Any = None,
    **columns: Any,
) -> Verification:
    """Check a certificate against its data, X of shape (rows, columns) and y of shape (rows,).

    A certificate of predictions takes ``y`` and ``predicted``, and one of a threshold ``y`` and ``scores``. One of a
    `CertifiedClassifier` needs the fitted ``model``, or its ``estimator_``, and X as that was given it. Give the
    ``groups``, and the other ``columns`` such as ``by``, ``against`` and ``counts``, as they were given to certify.
    A ``model_file`` is compared with the one that was recorded.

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
    said = {"predictions": predicted, "scores": scores}
    evidence = Evidence(_rows(c.kind, X, y, said, model), y, groups, model)
    recount, digest = (
        c.kind.part("recount"),
        None if model_file is None else file_fingerprint("model_file", model_file),
    )
    of_the_file = (
        "made these predictions" if digest else "is the one that you hold; name that with --model-file"
    )
    cannot_know = (
        f"whether the {'groups' if c.groups else 'rows'} are independent draws from one distribution (IID)",
        "whether other seeds or settings were tried, and this run picked among them",
        *recount.cannot_know(c),
        *([f"whether the model file that it records {of_the_file}"] if c.model_fingerprint else []),
        *(["whether its gates were set beforehand, and no other was left out"] if c.gates else []),
        *(["whether its notes about the model are true"] if c.about else []),
        *(f"whether {each.clause}" for each in c.assumed or ()),
    )
    try:
        fault = c.structural_fault()
        require(fault is None, "certificate", str(fault))
        require_equal("model_fingerprint", c.model_fingerprint, digest or c.model_fingerprint)
        done = _checked(c, recount, replace(evidence, columns=_columns(c, columns)), pub)
        doubts = _not_assumed(c, [*delta_doubts(c.delta), *done.doubts])
    except Unverified as mismatch:
        return Verification(mismatch=str(mismatch), warnings=c.warnings, cannot_know=cannot_know)
    warnings = tuple(dict.fromkeys([*c.warnings, *doubts, *done.warnings]))
    return Verification(mismatch=None, warnings=warnings, cannot_know=cannot_know, doubts=doubts)


def _rows(kind: Kind, X: Any, y: Any, said: dict[str, Any], model: Any) -> Any:
    """X or what takes its place, if the arguments are those that this kind of certificate needs."""
    for takes, keyword in _KEYWORDS.items():
        if said[takes] is not None and (kind.takes != takes or X is not None):
            raise InputError(f"{keyword}= is for a certificate of {takes}, where it takes the place of X")
    if (X := said.get(kind.takes) if X is None else X) is None or y is None:
        needed = "y=y, {0}={0}".format(_KEYWORDS[kind.takes]) if kind.takes in _KEYWORDS else "X, y"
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
    return X


def _columns(c: Certificate, given: dict[str, Any]) -> list[Column]:
    """The other columns that the certificate reads, under its own names. One that is not given is looked for in X."""
    options = {option.name: option for option in c.column_options}
    if spare := [name for name, value in given.items() if value is not None and name not in options]:
        raise InputError(f"this certificate reads no column for {listing(spare)}")
    columns = []
    for name, option in options.items():
        stored = c.asked[name]
        found = columns_of(option, dict.fromkeys(stored) if given.get(name) is None else given[name])
        if len(found) != len(stored):
            raise InputError(f"{name} must have the columns that were certified: {listing(stored)}")
        if {each.name for each in found} == set(stored):
            columns += found
        else:
            columns += (replace(each, name=own) for each, own in zip(found, stored, strict=True))
    return columns


def _checked(
    c: Certificate, kind: type[Recount[Any]], evidence: Evidence, pub: PubLike | None
) -> Recount[Any]:
    """The finished recount. The first mismatch raises `Unverified`."""
    require(0 < c.delta < 1, "delta", f"{c.delta} is not between 0 and 1")
    if unknown := c.asked.keys() - {each.option.name for each in guarantee_kinds()}:
        raise InputError(
            f"the guarantee {listing(sorted(unknown))} is not built in; install the package that adds it"
        )
    rates, ghost = asked_rates(c.asked), c.kind.method(c.method).has_ghost
    if ghost:
        require_within("n_test", c.n_test, 1, MAX_SAMPLE)
    else:
        require_equal("n_test", c.n_test, None)
    require(c.guarantees, "guarantees", "there is none")
    recount = kind(
        c, bound_checks(c, pub, ghost=ghost), Fraction(c.delta) / (1 + sum(rate.parts for rate in rates))
    )

    data = recount.rows(evidence)
    require_equal("majority_errors", c.majority_errors, data.whole.majority_errors(c.positive))
    kept = c.trace[require_within("step", c.step, 0, len(c.trace) - 1)]
    counted = recount.check(data)
    require_equal("n", c.n, (total := total_of(counted)).rows)
    require_equal("train_errors", c.train_errors, total.errors)
    require_equal("train_errors", c.train_errors, kept.errors)
    require_equal("risk_bound", c.risk_bound, kept.risk_bound)
    if c.class_counts is not None:
        require_all_equal(
            "class_counts", c.class_counts, recounted(counted.labels, counted.wrong, counted.times)
        )
    if c.threshold is None:
        check_guarantees(c, rates, recount.bounded(counted), recount.bounds, recount.delta)
    else:  # Its guarantees are checked with it.
        require(recount.has_checked_threshold, "threshold", "this kind of classifier has no check of one")
    for name, value in headlines(c.guarantees).items():
        require_equal(name, getattr(c, name), value)
    require_all_equal("gates", c.gates, verdicts(c, {gate.name: gate.limit for gate in c.gates}))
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
