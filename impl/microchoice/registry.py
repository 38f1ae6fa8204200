"""The kinds of classifier and of guarantee. All other code asks these tables, and never branches on a name."""

import functools
import importlib.metadata
import math
import numbers
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from microchoice.core.guarantees import Guarantee, Loss, Rate
from microchoice.core.methods import Method
from microchoice.errors import InputError, listing, require_choice
from microchoice.options import ABOUT, EVERY_KIND, Option
from microchoice.render.text import amount_up, percent_up

KINDS: dict[str, Any] = {
    "perceptron": "microchoice.kinds.perceptron:KIND",
    "tree": "microchoice.kinds.tree:KIND",
    "boosting": "microchoice.kinds.boosting:KIND",
    "predictions": "microchoice.kinds.predictions:KIND",
    "scores": "microchoice.kinds.scores:KIND",
    "candidates": "microchoice.kinds.candidates:KIND",
}
GUARANTEES: dict[str, Any] = {
    "per_class": "microchoice.guarantees.slices:PER_CLASS",
    "precision": "microchoice.guarantees.slices:PRECISION",
    "by": "microchoice.guarantees.slices:SUBGROUPS",
    "abstain": "microchoice.guarantees.slices:ABSTAIN",
    "counts": "microchoice.guarantees.slices:COUNTS",
    "costs": "microchoice.guarantees.costs:COSTS",
    "against": "microchoice.guarantees.excess:AGAINST",
    "min_recall": "microchoice.guarantees.threshold:MIN_RECALL",
    "anytime": "microchoice.guarantees.anytime:ANYTIME",
}
DEFAULT_KIND = "perceptron"
ONLY_ITS_OWN_RATES = (
    "a threshold depends on the counted rows, so only its misses and its false alarms can be bounded on those"
)


@dataclass(frozen=True, kw_only=True)
class Kind:
    """A kind of classifier. Each part may be given as "module:name", to be imported when it is first needed.

    Parameters
    ----------
    name : str
        What ``--model`` calls it.
    methods : sequence of Method
        The ways in which it can be bounded. The first is the default.
    certify : callable
        From X, y and a `Request` to a certificate.
    certificate : type
        Its subclass of `Certificate`, which adds the fields to store.
    recount : type
        Its subclass of `Recount`, which is the second opinion of `verify`.
    description : type
        Its subclass of `Description`, for the summary, the page and the picture.
    options : sequence of Option
        Its own, beside those of every kind and of the guarantees.
    compare : callable, optional
        From a `Dataset` and a `Contest` to its `Entries` in a comparison.
    takes : {"features", "predictions", "scores", "estimators"}
        What it is given. No file can hold estimators, so such a kind has no command.
    gives_scores : bool
        Whether it can set a threshold for a recall.
    model : str, optional
        What its certificates store as their ``model``, if that is not the name.
    """

    name: str
    methods: Sequence[Method]
    certify: Any
    certificate: Any
    recount: Any
    description: Any = "microchoice.certificate.description:Description"
    options: Sequence[Option] = ()
    compare: Any = None
    takes: str = "features"
    gives_scores: bool = False
    model: str | None = None

    def part(self, name: str) -> Any:
        return _loaded(getattr(self, name))

    def method(self, name: object = None) -> Method:
        """The method of that name, or the default. An unknown name is an error."""
        methods = {method.name: method for method in self.methods}
        return (
            self.methods[0]
            if name is None
            else methods[require_choice(f"for {self.name!r}, the method", name, methods)]
        )

    @property
    def every_option(self) -> list[Option]:
        names = [method.name for method in self.methods]
        method = Option("method", names[0], f"How the bound is found: {listing(names)}.", metavar="NAME")
        asks = [each.option for each in guarantee_kinds() if each.suits(self)]
        gates = [gate.option for gate in gate_kinds().values() if gate.kind is None or gate.kind.suits(self)]
        return [*([method] if self.takes == "features" else []), *self.options, *asks, *EVERY_KIND, *gates]


@dataclass(frozen=True, kw_only=True)
class GuaranteeKind:
    """A kind of guarantee, which a classifier without a ghost sample can be asked for.

    Parameters
    ----------
    option : Option
        What asks for it. Its value is stored, so it must be plain data. That of a column is a list of names.
    rates : callable
        From that value to each `Rate` or `Loss` to bound.
    words : mapping
        For the ``quantity`` of each of those, what a sentence calls it.
    meaning : str
        A sentence that explains it to a reviewer.
    facts : callable
        From the option's value to what the page lists of it, as pairs of a name and a text.
    clause : callable, optional
        From a certificate to what the guarantee's sentence says of it, if the ``words`` are not enough.
    assumptions : sequence of str
        What else must be true for it to hold.
    gates : mapping
        For some quantities, the name of an option that sets a limit on their bounds.
    limits : pair of numbers
        The least and the greatest limit that makes sense. Unless the greatest is 1, a bound is no percentage.
    is_gated : callable
        From a guarantee and its certificate, to whether the gate of its quantity is a limit on it.
    suits, unsuited : callable, str
        From a `Kind` to whether it can be asked for this; and if not, why.
    """

    option: Option
    rates: Callable[[Any], Sequence[Rate | Loss]] = lambda _: ()
    words: Mapping[str, str] = field(default_factory=dict)
    meaning: str = ""
    facts: Callable[[Any], Sequence[tuple[str, str]]] = lambda _: ()
    clause: Callable[[Any], str] | None = None
    assumptions: Sequence[str] = ()
    gates: Mapping[str, str] = field(default_factory=dict)
    limits: tuple[float, float] = (0, 1)
    is_gated: Callable[[Guarantee, Any], bool] = lambda each, c: True
    suits: Callable[[Kind], bool] = lambda kind: kind.takes != "scores"
    unsuited: str = ONLY_ITS_OWN_RATES

    def show(self, bound: float) -> str:
        return percent_up(bound) if self.limits[1] == 1 else amount_up(bound)


@dataclass(frozen=True)
class GateKind:
    """The option ``name`` sets a limit on the bounds of a ``quantity``. Those of the error rate have no ``kind``."""

    name: str
    quantity: str
    kind: GuaranteeKind | None

    @property
    def option(self) -> Option:
        what = "the bound is above R, such as 0.05."
        if self.kind:
            link = "implies" if self.kind.option.flag_type is bool else "needs"
            words = self.name.removeprefix("max_").replace("_", " ")
            what = f"a bound on the {words} is above R. It {link} {self.kind.option.flag}."
        return Option(self.name, None, f"A gate, which fails if {what}", self._checked, float, "R")

    def covers(self, each: Guarantee, certificate: Any) -> bool:
        if self.kind is None:
            return each.option is None
        is_its_own = (each.option, each.quantity) == (self.kind.option.name, self.quantity)
        return is_its_own and self.kind.is_gated(each, certificate)

    def show(self, bound: float) -> str:
        return self.kind.show(bound) if self.kind else percent_up(bound)

    def _checked(self, _: str, limit: Any) -> float:
        low, high = self.kind.limits if self.kind else (0, 1)
        if not (isinstance(limit, numbers.Real) and low <= float(limit) <= high and limit != math.inf):
            what = f"a rate from {low} to 1, such as 0.05" if high == 1 else f"an amount of at least {low}"
            raise InputError(f"{self.option.flag} is {what}, not {limit}")
        return float(limit)


def register(new: Kind | GuaranteeKind) -> None:
    """Add a kind of classifier or of guarantee, for this process.

    An installed package can do the same for the command line, by an entry point in the group ``microchoice.kinds``.
    """
    table, name = (KINDS, new.name) if isinstance(new, Kind) else (GUARANTEES, new.option.name)
    if table.setdefault(name, new) is not new:
        raise InputError(f"the name {name!r} is taken")


def kinds() -> list[Kind]:
    _register_installed()
    return list(map(_loaded, KINDS.values()))


def get_kind(name: object) -> Kind:
    """An unknown name is an error."""
    known = {kind.name: kind for kind in kinds()}
    return known[require_choice("model", name, known)]


def kind_of(model: object, method: object) -> Kind:
    """The kind of a certificate with these fields. Several kinds may share a ``model``."""
    if not (alike := [kind for kind in kinds() if (kind.model or kind.name) == model]):
        raise InputError(f"its model, {model!r}, is not built in; if a package adds it, install that")
    owners = {each.name: kind for kind in alike for each in kind.methods}
    return owners[require_choice("its method", method, owners)]


def guarantee_kinds() -> list[GuaranteeKind]:
    return list(map(_loaded, GUARANTEES.values()))


def guarantee_kind(name: str) -> GuaranteeKind:
    """The one that this option asks for. One whose package is not installed can be shown, but not verified."""
    found: GuaranteeKind = _loaded(GUARANTEES.get(name)) or GuaranteeKind(
        option=Option(name, None, ""), suits=bool, unsuited=""
    )
    return found


def gate_kinds() -> dict[str, GateKind]:
    gates = [GateKind("max_risk", "error", None)]
    gates += [GateKind(name, what, kind) for kind in guarantee_kinds() for what, name in kind.gates.items()]
    return {gate.name: gate for gate in gates}


def certificate_options() -> list[Option]:
    """Those that ask more of a certificate than a bound on the error rate."""
    return [
        *(each.option for each in guarantee_kinds()),
        *(each.option for each in gate_kinds().values()),
        ABOUT,
    ]


def asked_rates(asked: Mapping[str, Any]) -> list[Rate | Loss]:
    """What these options ask to have bounded, in the order of their names."""
    return [
        replace(rate, option=name)
        for name in sorted(asked)
        for rate in guarantee_kind(name).rates(asked[name])
    ]


def _loaded(part: Any) -> Any:
    return pkgutil.resolve_name(part) if isinstance(part, str) else part


@functools.cache
def _register_installed() -> None:
    for point in importlib.metadata.entry_points(group="microchoice.kinds"):
        try:
            register(point.load())
        except Exception as error:
            raise InputError(
                f"loading the kind {point.name!r} from {point.value} raised {error!r}"
            ) from error
