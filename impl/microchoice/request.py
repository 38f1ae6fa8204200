"""One run's checked options, and the part of its certificate that does not depend on the kind of classifier."""

from collections.abc import Sequence
from typing import Any, TypeVar

from microchoice import __version__
from microchoice.certificate.base import Certificate, headlines
from microchoice.certificate.checksum import with_checksum
from microchoice.certificate.migration import FORMAT_VERSION
from microchoice.certificate.storage import PROCEDURE_VERSION
from microchoice.core.budget import Budget, count
from microchoice.core.draws import Draws, resolve_seed
from microchoice.core.guarantees import CountedRows
from microchoice.core.methods import Method
from microchoice.core.paths import Run
from microchoice.data.dataset import Dataset, fingerprint
from microchoice.data.labels import Label, near_identical
from microchoice.data.suspicions import data_doubts
from microchoice.doubts import Assumptions, delta_doubts
from microchoice.errors import InputError, listing
from microchoice.options import checked
from microchoice.pubs.base import Pub, PubLike
from microchoice.pubs.registry import is_built_in, pub_of_kind
from microchoice.registry import DEFAULT_KIND, Kind, asked_rates, get_kind, guarantee_kinds, kinds
from microchoice.render.text import percent

NOT_PICKED = "This run was not picked from among several seeds or settings."
TRAINED_HERE: tuple[str, ...] = (
    "The classes, the columns and their types were read from the data, and are taken as given beforehand.",
    "No column was chosen, scaled or filled in by looking at these rows before this run.",
    NOT_PICKED,
)
"""What is assumed of a classifier that this run trains."""
_INDEPENDENT = "The {0} are independent draws from one distribution, and new {0} will come from it too."

_Issued = TypeVar("_Issued", bound=Certificate)


def certify(X: Any, y: Any, *, model: str = DEFAULT_KIND, **options: Any) -> Certificate:
    """Train and certify a classifier of any kind, a registered one of your own included.

    `certify_perceptron` and `certify_tree` do the same for theirs, and list the options.
    """
    return Request(model, **options).certify(X, y)


class Request:
    """What one run was asked for. Making it checks every option, before any row is read.

    ``request[name]`` is an option's value. An option of another kind is refused, unless it is at its default.
    """

    def __init__(self, model: str, /, **given: Any) -> None:
        self.kind = get_kind(model)
        _refuse_other_options(self.kind, given)
        self._values = checked(self.kind.every_option, given)
        self.seed = resolve_seed(self["seed"])
        self.method = self.kind.method(self._values.get("method"))
        self.pub = pub_for(self.method, self["pub"])
        asks = (each.option for each in guarantee_kinds())
        self.asked = {ask.name: self[ask.name] for ask in asks if self[ask.name] != ask.default}
        self.budget = Budget(self["delta"], asked_rates(self.asked))
        self._require_suitable_method()
        self.assumptions = Assumptions(self["assume"])
        self.assumptions.settle(delta_doubts(self["delta"]))

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    @property
    def draws(self) -> Draws:
        return Draws(self.seed)

    def certify(self, X: Any, y: Any, **from_the_data: Any) -> Certificate:
        """``from_the_data`` are options, such as ``groups``, whose values came with the rows."""
        self._values |= from_the_data
        certificate: Certificate = self.kind.part("certify")(X, y, self)
        return certificate

    def rows_to_certify(self, whole: Dataset) -> Dataset:
        """All the rows, or one of each group, unless there is a doubt that was not assumed away."""
        data = whole.one_row_a_group(self["groups"], self.draws)
        self.assumptions.settle(data_doubts(data), seed=self.seed if data.groups else None)
        return data

    def issue(
        self,
        certificate: type[_Issued],
        data: Dataset,
        run: Run[Any],
        counted: CountedRows,
        *,
        bounded: CountedRows | None = None,
        positive: Label | None = None,
        assumptions: Sequence[str] = TRAINED_HERE,
        warnings: Sequence[str] = (),
        **fields: Any,
    ) -> _Issued:
        """The certificate of the classifier that ``run`` kept, with its kind's own ``fields``.

        ``counted`` is what that classifier did on the counted rows. Its bounds rest on those, or on ``bounded``.
        """
        guarantees = self.budget.guarantees(run.kept, bounded or counted, self.pub)
        whole, made, n = data.whole, self.assumptions.made, len(counted.wrong)
        majority_errors = whole.majority_errors(positive)
        common = {
            "format_version": FORMAT_VERSION,
            "procedure_version": PROCEDURE_VERSION,
            "issued_by": f"microchoice {__version__}",
            "model": self.kind.model or self.kind.name,
            "method": self.method.name,
            "pub": self.pub.name,
            "pub_built_in": is_built_in(self.pub),
            "delta": self["delta"],
            "asked": self.asked,
            "guarantees": guarantees,
            **headlines(guarantees),
            "train_errors": run.kept.errors,
            "majority_errors": majority_errors,
            "rows": whole.rows,
            "n": n,
            "n_test": self.method.ghost_size(n, self._values.get("n_test")),
            "seed": self.seed,
            "groups": data.groups.recorded() if data.groups else None,
            "assumed": made,
            "assumptions": (
                _INDEPENDENT.format("groups" if data.groups else "rows"),
                *assumptions,
                *(each.sentence for each in made),
            ),
            "warnings": (
                *label_warnings(data),
                *warnings,
                *_bound_warnings(run.kept.risk_bound, majority_errors / whole.rows),
            ),
            "fingerprint": fields.get("fingerprint") or fingerprint(whole.features, whole.codes),
            "classes": data.classes,
            "positive": positive,
            "class_counts": count(counted.labels, counted.wrong),
            "columns": data.columns,
            "migrated_from": None,
            "checksum": "",
            "step": run.step,
            "trace": run.trace,
        }
        return with_checksum(certificate(**common | fields))

    def _require_suitable_method(self) -> None:
        name = self.method.name
        if self._values.get("n_test") is not None and not self.method.has_ghost:
            raise InputError(f"method {name!r} has no ghost sample, so it takes no n_test")
        if self.budget.rates and self.method.has_ghost:
            what = f"each {by}" if (by := self.budget.rates[0].by) else f"the {self.budget.rates[0].quantity}"
            able = [method.name for method in self.kind.methods if not method.has_ghost]
            raise InputError(f"method {name!r} cannot bound {what}; use the method {listing(able)}")


def pub_for(method: Method, pub: PubLike | None) -> Pub:
    """The PUB asked for, or the method's own, if it suits the method."""
    return pub_of_kind(method.default_pub if pub is None else pub, method.pub_type, f"method {method.name!r}")


def label_warnings(data: Dataset) -> list[str]:
    """To keep two classes apart can only add errors, so this is no doubt about the bound."""
    if alike := near_identical(data.classes):
        return [f"The labels {listing(alike)} are nearly identical, but count as different classes."]
    return []


def _bound_warnings(risk_bound: float, majority_error: float) -> list[str]:
    if risk_bound >= 1:
        return ["The bound is vacuous: every classifier's error rate is at most 100%."]
    if risk_bound >= majority_error:
        return [
            "The bound is no better than the majority class: always naming the commonest class "
            f"gets {percent(majority_error)} of these rows wrong."
        ]
    return []


def _refuse_other_options(kind: Kind, given: dict[str, Any]) -> None:
    for name in given.keys() - {option.name for option in kind.every_option}:
        owners = {
            each.name: option for each in kinds() for option in each.every_option if option.name == name
        }
        if not owners:
            raise TypeError(f"there is no option {name!r}")
        if not any(given[name] is None or given[name] == option.default for option in owners.values()):
            raise InputError(
                f"the option {name!r} is for {listing(owners)}, and has no meaning for {kind.name!r}"
            )
