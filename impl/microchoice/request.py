"""One run's checked options, and the part of its certificate that does not depend on the kind of classifier."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeVar, cast

from microchoice import __version__
from microchoice.certificate.base import Certificate, headlines
from microchoice.certificate.checksum import with_checksum
from microchoice.certificate.gates import verdicts
from microchoice.certificate.migration import FORMAT_VERSION
from microchoice.certificate.storage import PROCEDURE_VERSION
from microchoice.core.budget import Budget
from microchoice.core.counts import count
from microchoice.core.draws import Draws, resolve_seed
from microchoice.core.guarantees import CountedRows, Loss, Rate, Slices
from microchoice.core.methods import Method
from microchoice.core.paths import Run
from microchoice.core.threshold import Thresholded, at_recall
from microchoice.data.beside import Column, columns_of, found_in, require_same_order, with_columns
from microchoice.data.dataset import Dataset
from microchoice.data.labels import Label, near_identical, two_sides
from microchoice.data.matrix import Floats
from microchoice.data.suspicions import data_doubts
from microchoice.doubts import Assumptions, delta_doubts
from microchoice.errors import InputError, listing
from microchoice.options import checked
from microchoice.pubs.base import AnytimePub, IidPub, LossPub, Pub, PubLike
from microchoice.pubs.referenced import reference, referenced
from microchoice.pubs.registry import BUILT_IN, get_pub, is_built_in, pub_of_kind
from microchoice.registry import (
    DEFAULT_KIND,
    ONLY_ITS_OWN_RATES,
    GateKind,
    Kind,
    asked_rates,
    gate_kinds,
    get_kind,
    guarantee_kind,
    guarantee_kinds,
    kinds,
)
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
        self._values = values = checked(self.kind.every_option, given)
        self.seed = resolve_seed(self["seed"])
        self.method = self.kind.method(values.get("method"))
        self.limits = {name: values[name] for name in gate_kinds() if values.get(name) is not None}
        for name in self.limits:
            self._ask_for_what_is_gated(gate_kinds()[name])
        asks = [each.option for each in guarantee_kinds() if each.suits(self.kind)]
        self._asks = [
            ask
            for ask in asks
            if (self[ask.name] is not None if ask.holds else self[ask.name] != ask.default)
        ]
        self.assumptions = Assumptions(self["assume"])
        self._plan([each for ask in self._asks if ask.holds for each in columns_of(ask, self[ask.name])])
        self._require_suitable_method()
        self._require_suitable_groups()
        self.assumptions.settle(delta_doubts(self["delta"]))
        if self.kind.takes in ("features", "estimators"):
            self.require_seed_for_gates()

    def _plan(self, columns: Sequence[Column]) -> None:
        """Set what is asked, the PUBs and the shares of δ. None of them depends on a column's values."""
        self.columns = columns
        self.asked: dict[str, Any] = {
            ask.name: [each.name for each in columns if each.option == ask] if ask.holds else self[ask.name]
            for ask in self._asks
        }
        if len({(each.option.name, each.name) for each in columns}) < len(columns):
            raise InputError("a column is given twice to one option; keep one")
        rates, anytime = asked_rates(self.asked), bool(self.asked.get("anytime"))
        losses = [guarantee_kind(rate.option or "").option.flag for rate in rates if isinstance(rate, Loss)]
        self.pub, loss_pub, self._is_built_in = _pubs(
            self.method, self["pub"], losses, anytime, self.assumptions
        )
        self.budget = Budget(self["delta"], rates, loss_pub, anytime)

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    @property
    def draws(self) -> Draws:
        return Draws(self.seed)

    @property
    def error_is_a_mean(self) -> bool:
        """Whether every row of a group may count towards the error rate, through the group's mean."""
        return isinstance(self.pub, LossPub)

    @property
    def counts_a_row(self) -> bool:
        """Whether some bound needs one row of each group."""
        return not self.error_is_a_mean or any(isinstance(rate, Rate) for rate in self.budget.rates)

    def certify(self, X: Any, y: Any, *, beside: Sequence[Column] = (), **from_the_data: Any) -> Certificate:
        """``from_the_data`` are options, such as ``groups``, that came with the rows, as did those ``beside``."""
        self._values |= from_the_data
        if beside:
            self._plan(beside)
        self._require_suitable_groups()
        certificate: Certificate = self.kind.part("certify")(X, y, self)
        return certificate

    def find_columns(self, X: Any, y: Any) -> None:
        """Take from X the columns that an option gave only by name. The others must be in the order of y."""
        for name, values in [
            ("groups", self["groups"]),
            *((each.option.name, each.values) for each in self.columns),
        ]:
            require_same_order(y, name, values)
        self.columns = found_in(X, self.columns)

    def with_columns(self, whole: Dataset) -> Dataset:
        """The rows, with the columns that the guarantees read."""
        data, doubts = with_columns(whole, found_in(None, self.columns), self.asked.get("abstain"))
        self.assumptions.settle(doubts)
        return data

    def require_seed_for_gates(self) -> None:
        """For a run that draws at random."""
        if self.limits and self["seed"] is None:
            raise InputError(
                "this run draws at random, so a gate needs a fixed seed, or every rerun would be a new chance to pass. "
                f"Write down --seed {self.seed} (a fresh one), and keep it whatever the result"
            )

    def one_row_a_group(self, whole: Dataset, groups: Any) -> Dataset:
        if groups is not None:
            self.require_seed_for_gates()
        return whole.one_row_a_group(groups, self.draws)

    def rows_to_certify(self, whole: Dataset) -> Dataset:
        """All the rows, or one of each group, unless there is a doubt that was not assumed away."""
        data = self.one_row_a_group(self.with_columns(whole), self["groups"])
        self.assumptions.settle(data_doubts(data), seed=self.seed if data.groups else None)
        return data

    def at_recall(self, data: Dataset, scores: Sequence[Floats], margin: float = 0.0) -> Thresholded:
        """The best threshold for ``min_recall``, from each candidate's scores on the counted rows ``data``."""
        positive = data.positive_class(self["positive"])
        sides = Slices(two_sides(data.classes, positive), data.outcomes(positive))
        recall = Fraction(str(self["min_recall"]))
        return at_recall(
            scores, sides, data.times, min_recall=recall, margin=margin, budget=self.budget, pub=self.pub
        )

    def issue_at_recall(
        self, certificate: type[_Issued], data: Dataset, found: Thresholded, **fields: Any
    ) -> _Issued:
        """The same as `issue`, for what `at_recall` found."""
        counted, positive = data.counted(found.rows.wrong, found.rows.predict), found.rows.labels.names[1]
        return self.issue(
            certificate, data, found.run, counted, positive=positive, thresholded=found, **fields
        )

    def issue(
        self,
        certificate: type[_Issued],
        data: Dataset,
        run: Run[Any],
        counted: CountedRows,
        *,
        bounded: CountedRows | None = None,
        thresholded: Thresholded | None = None,
        positive: Label | None = None,
        assumptions: Sequence[str] = TRAINED_HERE,
        warnings: Sequence[str] = (),
        **fields: Any,
    ) -> _Issued:
        """The certificate of the classifier that ``run`` kept, with its kind's own ``fields``.

        ``counted`` is what that classifier did on the counted rows. Its bounds rest on those, or on ``bounded``.
        """
        guarantees = (
            thresholded.guarantees
            if thresholded
            else self.budget.guarantees(run.kept, bounded or counted, self.pub)
        )
        whole, made, n = data.whole, self.assumptions.made, counted.total.rows
        majority_errors, cases = whole.majority_errors(positive), whole.cases
        common = {
            "format_version": FORMAT_VERSION,
            "procedure_version": PROCEDURE_VERSION,
            "issued_by": f"microchoice {__version__}",
            "model": self.kind.model or self.kind.name,
            "method": self.method.name,
            "pub": self.pub.name,
            "pub_built_in": self._is_built_in,
            "delta": self["delta"],
            "asked": self.asked,
            "guarantees": guarantees,
            **headlines(guarantees),
            "threshold": thresholded.threshold if thresholded else None,
            "gates": (),
            "about": self["about"] or {},
            "model_fingerprint": self._values.get("model_file"),
            "train_errors": run.kept.errors,
            "majority_errors": majority_errors,
            "rows": cases,
            "n": n,
            "n_test": self.method.ghost_size(n, self._values.get("n_test")),
            "seed": self.seed,
            "groups": data.groups.recorded() if data.groups else None,
            "assumed": made,
            "assumptions": (
                _INDEPENDENT.format("groups" if data.groups else "rows"),
                *assumptions,
                *(sentence for name in self.asked for sentence in guarantee_kind(name).assumptions),
                *(each.sentence for each in made),
            ),
            "warnings": (
                *label_warnings(data),
                *warnings,
                *_bound_warnings(run.kept.risk_bound, 1.0 if thresholded else majority_errors / cases),
            ),
            "fingerprint": whole.with_beside(fields.pop("fingerprint", None) or whole.fingerprint()),
            "classes": data.classes,
            "positive": positive,
            "class_counts": count(counted.labels, counted.wrong, counted.times),
            "columns": data.columns,
            "migrated_from": None,
            "checksum": "",
            "step": run.step,
            "trace": run.trace,
        }
        issued = certificate(**common | fields)
        return with_checksum(replace(issued, gates=verdicts(issued, self.limits)))

    def _ask_for_what_is_gated(self, gate: GateKind) -> None:
        if gate.kind and (ask := gate.kind.option).flag_type is bool:
            self._values[ask.name] = True
        elif gate.kind and self[ask.name] is None:
            raise InputError(f"{gate.option.flag} needs {ask.flag}")

    def _require_suitable_groups(self) -> None:
        if self["groups"] is not None and any(each.option.holds == "counts" for each in self.columns):
            raise InputError("a table of counts cannot have groups; give the rows themselves")
        if self["groups"] is not None and self.budget.anytime and self.counts_a_row:
            raise InputError(
                "--anytime cannot cover a row that is drawn from each group, since the draw changes as rows are "
                "added; with groups, leave out the rates within slices, and use a PUB for a loss"
            )

    def _require_suitable_method(self) -> None:
        name = self.method.name
        if self._values.get("n_test") is not None and not self.method.has_ghost:
            raise InputError(f"method {name!r} has no ghost sample, so it takes no n_test")
        if self.budget.rates and "min_recall" in self.asked:
            flag = guarantee_kind(self.budget.rates[0].option or "").option.flag
            raise InputError(f"{flag} cannot go with --min-recall: {ONLY_ITS_OWN_RATES}")
        if self.budget.rates and self.method.has_ghost:
            by = getattr(self.budget.rates[0], "by", None)
            what = f"each {by}" if by else f"the {self.budget.rates[0].quantity}"
            able = [method.name for method in self.kind.methods if not method.has_ghost]
            raise InputError(f"method {name!r} cannot bound {what}; use the method {listing(able)}")


def pub_for(method: Method, pub: PubLike | None) -> Pub:
    """The PUB asked for, or the method's own, if it suits the method."""
    return pub_of_kind(method.default_pub if pub is None else pub, method.pub_type, f"method {method.name!r}")


def _pubs(
    method: Method, given: PubLike | None, losses: Sequence[str], anytime: bool, assumptions: Assumptions
) -> tuple[Pub, LossPub, bool]:
    """The PUB for counts, that for ``losses``, and whether they are built in. One that is given serves for both."""
    default = reference(anytime=anytime)
    if anytime and (given is None or (isinstance(given, str) and given == "betting")):
        given = default
    found = get_pub(method.default_pub if given is None else given)
    pub, needs = (
        pub_for(method, found),
        {AnytimePub: ["--anytime"] * anytime, LossPub: [] if given is None else losses},
    )
    for kind, flags in needs.items():
        if flags and not isinstance(found, kind):
            able = listing(name for name, other in BUILT_IN.items() if isinstance(other, kind))
            holds = (
                "errors, and for no other loss" if kind is LossPub else "one number of rows, fixed beforehand"
            )
            raise InputError(f"the PUB {found.name!r} holds for {holds}; {flags[0]} needs one such as {able}")
    if not is_built_in(found) and not method.has_ghost and (anytime or isinstance(found, LossPub)):
        pub = referenced(cast(IidPub, found), assumptions, anytime=anytime)
    return pub, pub if isinstance(pub, LossPub) else default, is_built_in(found)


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
    for name in sorted(given.keys() - {option.name for option in kind.every_option}):
        owners = {
            each.name: option for each in kinds() for option in each.every_option if option.name == name
        }
        if not owners:
            raise TypeError(f"there is no option {name!r}")
        option, value = next(iter(owners.values())), given[name]
        if value is None or (not option.holds and any(value == each.default for each in owners.values())):
            continue
        ask = gate_kinds()[name].kind if name in gate_kinds() else guarantee_kind(name)
        why = f": {ask.unsuited}" if ask and ask.unsuited else ""
        raise InputError(
            f"the option {name!r} is for {listing(owners)}, and has no meaning for {kind.name!r}{why}"
        )
