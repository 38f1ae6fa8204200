"""PUBs by name, file, entry point or formula."""

import importlib.metadata
import importlib.util
import itertools
import sys
from pathlib import Path
from typing import Any, Literal, TypeVar, overload

from microchoice.errors import InputError, listing
from microchoice.pubs.base import IidPub, LossPub, Pub, PubLike, WithoutReplacementPub
from microchoice.pubs.betting import AnytimeBetting, Betting
from microchoice.pubs.concentration import BardenetMaillard, KullbackLeibler, MaurerPontil, Serfling
from microchoice.pubs.confirmed import confirmed
from microchoice.pubs.inverted import BinomialOverLooks, BinomialTail, HypergeometricTail
from microchoice.pubs.paper import GatWithoutReplacement, Hoeffding
from microchoice.pubs.rate_bound import PubError, rate_bound

_ALL: tuple[Pub, ...] = (
    Hoeffding(),
    KullbackLeibler(),
    BinomialTail(),
    MaurerPontil(),
    Betting(),
    AnytimeBetting(),
    BinomialOverLooks(),
    GatWithoutReplacement(),
    Serfling(),
    BardenetMaillard(),
    HypergeometricTail(),
)
BUILT_IN: dict[str, Pub] = {pub.name: pub for pub in _ALL}

UNNAMED_FORMULA = "formula"

_Kind = TypeVar("_Kind", bound=Pub)


@overload
def get_pub(
    pub: Literal["hoeffding", "kl", "maurer-pontil", "betting", "anytime-betting"] | LossPub | type[LossPub],
) -> LossPub: ...
@overload
def get_pub(pub: Literal["binomial", "anytime-binomial"] | IidPub | type[IidPub]) -> IidPub: ...
@overload
def get_pub(
    pub: Literal["gat-wor", "serfling", "bardenet-maillard", "hypergeometric"]
    | WithoutReplacementPub
    | type[WithoutReplacementPub],
) -> WithoutReplacementPub: ...
@overload
def get_pub(pub: object) -> Pub: ...
def get_pub(pub: object) -> Pub:
    """The PUB for a built-in or installed name, ``"FILE.py:OBJECT"``, a PUB class or object, or a sympy formula.

    >>> get_pub("hoeffding").gap(errors=3, n=8, log_inv_delta=4.0)
    0.5
    """
    if not isinstance(pub, str):
        return _as_pub(pub, UNNAMED_FORMULA)
    if pub in BUILT_IN:
        return type(BUILT_IN[pub])()  # The caller may change it.
    file, _, name = pub.rpartition(":")
    if file.endswith(".py"):
        return _as_pub(load_from_file(file, name), name)
    if pub.endswith(".py"):
        raise InputError(f"say which object in {pub} is the PUB: write {pub}:OBJECT")
    installed = entry_points()
    if pub not in installed:
        names = listing(dict.fromkeys([*BUILT_IN, *installed]), most=20)
        raise InputError(f"there is no PUB named {pub!r}; choose from {names}, or give FILE.py:OBJECT")
    return _as_pub(load_entry_point(installed[pub]), pub)


def is_built_in(pub: Pub) -> bool:
    """Whether this is the project's own code, which a subclass is not, nor an object with a method replaced."""
    return type(pub) is type(BUILT_IN.get(pub.name)) and not vars(pub).keys() & {"gap", "bound"}


def pub_of_kind(pub: PubLike, kind: type[_Kind], user: str) -> _Kind:
    """The PUB as a run may use it, if it is for the kind of sampling that ``user`` (a method, say) needs.

    Every run gets its PUB here, so here is where one that is not built in comes to be confirmed.
    """
    found = get_pub(pub)
    if not isinstance(found, kind):
        fitting = [name for name, other in BUILT_IN.items() if isinstance(other, kind)]
        raise InputError(
            f"the PUB {found.name!r} is for {found.sampling} sampling, but {user} needs one for "
            f"{kind.sampling} sampling: {listing(fitting)}"
        )
    require_some_bound(found)
    return found if is_built_in(found) else confirmed(found, kind)


def require_some_bound(pub: Pub) -> None:
    """Refuse a formula or a tail that bounds nothing even in easy cases, as one with a wrong sign does."""
    if not (hasattr(pub, "written") or hasattr(pub, "tail")):
        return
    for n, errors, L in itertools.product((100, 10**4, 10**6), (0, 10, 50), (0.1, 3.0)):
        sizes = {"n": n, "n_test": n} if isinstance(pub, WithoutReplacementPub) else {"n": n}
        if rate_bound(pub, errors, L, **sizes) < 1:
            return
    slip = "an exponent that should be negative" if hasattr(pub, "tail") else "log(delta) for log(1/delta)"
    raise PubError(
        f"the PUB {pub.name!r} gives no bound below 1, even for a million rows with no error; it is undefined or too "
        f"large there, so look for a wrong sign, such as {slip}"
    )


def _as_pub(found: Any, formula_name: str) -> Pub:
    if "sympy" in sys.modules and isinstance(found, sys.modules["sympy"].Basic):
        from microchoice.pubs.formula import pub_from_formula

        found = pub_from_formula(found, name=formula_name)
    if isinstance(found, type) and issubclass(found, Pub):
        try:
            found = found()
        except (Exception, SystemExit) as error:
            raise InputError(f"making a {found.__name__} with no arguments raised {error!r}") from error
    if not isinstance(found, Pub):
        raise InputError(f"{found!r} is not an IidPub, a LossPub, a WithoutReplacementPub or a sympy formula")
    name = getattr(found, "name", None)
    if not isinstance(name, str) or not name:
        raise InputError(f"the PUB {type(found).__name__} needs a name: set name = '...' in its class")
    if name in BUILT_IN and not is_built_in(found):
        raise InputError(f"an outside PUB cannot take the built-in name {name!r}")
    return found


ENTRY_POINT_GROUP = "microchoice.pubs"


def entry_points() -> dict[str, importlib.metadata.EntryPoint]:
    """The PUBs that installed packages offer. Listing them runs none of their code."""
    return {point.name: point for point in importlib.metadata.entry_points(group=ENTRY_POINT_GROUP)}


def load_entry_point(point: importlib.metadata.EntryPoint) -> object:
    try:
        return point.load()
    except (Exception, SystemExit) as error:
        raise InputError(f"loading the PUB {point.name!r} from {point.value} raised {error!r}") from error


def load_from_file(file: str, name: str) -> object:
    """Run the file, and return what it calls ``name``."""
    path = Path(file)
    spec = importlib.util.spec_from_file_location(f"_microchoice_pub_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise InputError(f"cannot read the PUB's file {file}: there is no such Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        # Not the loader's exec_module: its cached bytecode can outlive a quick edit.
        exec(compile(path.read_bytes(), file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"running {file} raised {error!r}") from error
    if not hasattr(module, name):
        raise InputError(
            f"{file} defines no {name!r}; write FILE.py:OBJECT, naming a class, object or formula"
        )
    return getattr(module, name)
