"""The kinds of classifier and of guarantee. All other code asks these tables, and never branches on a name."""

import functools
import importlib.metadata
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from microchoice.core.guarantees import Rate
from microchoice.core.methods import Method
from microchoice.errors import InputError, listing, require_choice
from microchoice.options import EVERY_KIND, Option

KINDS: dict[str, Any] = {
    "perceptron": "microchoice.kinds.perceptron:KIND",
    "tree": "microchoice.kinds.tree:KIND",
    "predictions": "microchoice.kinds.predictions:KIND",
    "candidates": "microchoice.kinds.candidates:KIND",
}
GUARANTEES: dict[str, Any] = {
    "per_class": "microchoice.guarantees.slices:PER_CLASS",
}
DEFAULT_KIND = "perceptron"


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
    takes : {"features", "predictions", "estimators"}
        What it is given. No file can hold estimators, so such a kind has no command.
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
        asks = [each.option for each in guarantee_kinds()]
        return [*([method] if len(names) > 1 else []), *self.options, *asks, *EVERY_KIND]


@dataclass(frozen=True, kw_only=True)
class GuaranteeKind:
    """A kind of guarantee, which any classifier without a ghost sample can be asked for.

    Parameters
    ----------
    option : Option
        What asks for it. Its value is stored, so it must be plain data.
    rates : callable
        From that value to the `Rate` or rates to bound.
    words : mapping
        For the ``quantity`` of each such rate, what a sentence calls it.
    meaning : str
        A sentence that explains it to a reviewer.
    gate : str, optional
        The name of an option that makes the command fail if one of these bounds is above its value.
    """

    option: Option
    rates: Callable[[Any], Sequence[Rate]]
    words: Mapping[str, str]
    meaning: str = ""
    gate: str | None = None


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


def asked_rates(asked: Mapping[str, Any]) -> list[Rate]:
    """The rates that these options ask for, in the order of their names."""
    known = {each.option.name: each for each in guarantee_kinds()}
    if unknown := asked.keys() - known.keys():
        raise InputError(
            f"the guarantee {listing(sorted(unknown))} is not built in; install the package that adds it"
        )
    return [rate for name in sorted(asked) for rate in known[name].rates(asked[name])]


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
