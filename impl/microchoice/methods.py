"""The one table of methods, and the defaults. The command line, the estimators, `compare` and `verify` read them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, Final, Generic, TypeAlias, TypeVar

from microchoice.core.fixed import fixed_choice
from microchoice.core.ledger import ChoiceStep
from microchoice.core.lift import DirectSampling
from microchoice.core.paths import Run, Terms
from microchoice.core.procedure import procedure
from microchoice.core.ranks import EXACT, GEOMETRIC
from microchoice.core.trees import Site, binned_choices, continuous_choices
from microchoice.core.untouched import untouched
from microchoice.errors import InputError, listing, require_choice, require_flag
from microchoice.pubs.base import IidPub, Pub, PubLike, WithoutReplacementPub, checked_n_test


class Default:
    """What an option is when it is not given."""

    model: Final = "perceptron"
    perceptron_method: Final = "paper"
    tree_method: Final = "binned"
    delta: Final = 0.05
    max_steps: Final = 1000
    keep: Final = "best"
    bias: Final = True
    scale: Final = True
    restarts: Final = 1
    step_weights: Final = None
    per_class: Final = False
    fit_fraction: Final = 0.5


PathBound: TypeAlias = Callable[[Any, Terms], Run[Any]]
"""From a perceptron's path to a bound for each iterate."""
SplitBound: TypeAlias = Callable[[Site], int]
"""From a tree's split to the number of choices that it is paid for."""
FixedBound: TypeAlias = Callable[[Sequence[int], DirectSampling, Fraction], Run[ChoiceStep]]
"""From the errors of fixed classifiers, and δ, to a bound for each."""
_Bound = TypeVar("_Bound")


@dataclass(frozen=True)
class Method(Generic[_Bound]):
    """One way to bound a model."""

    name: str
    model: str
    sampling: type[IidPub] | type[WithoutReplacementPub]
    default_pub: str
    bound: _Bound
    ghost_rows: int = 0
    """The default n′/n, if the sampling is without replacement."""
    pilot_cuts: bool = False
    """Whether a tree may split only at thresholds fixed on a pilot."""
    in_paper: bool = False

    @property
    def has_ghost(self) -> bool:
        return self.sampling is WithoutReplacementPub

    def checked_pub(self, pub: PubLike | None, n_test: int | None = None) -> Pub:
        """The PUB asked for, or the method's own, if it and ``n_test`` suit the method."""
        from microchoice.pubs.registry import pub_of_kind  # It loads scipy, which --help can do without.

        if n_test is not None:
            if not self.has_ghost:
                raise InputError(f"method {self.name!r} has no ghost sample, so it takes no n_test")
            checked_n_test(n_test)
        return pub_of_kind(self.default_pub if pub is None else pub, self.sampling, f"method {self.name!r}")

    def checked_per_class(self, per_class: object) -> bool:
        """Whether to bound each class too. That is not worked out for a ghost sample."""
        if (wanted := require_flag("per_class", per_class)) and self.has_ghost:
            able = [name for name, method in methods_of(self.model).items() if not method.has_ghost]
            raise InputError(f"method {self.name!r} cannot bound each class; use the method {listing(able)}")
        return wanted

    def ghost_size(self, n: int, n_test: int | None) -> int | None:
        """n′ for ``n`` counted rows, or None if there is no ghost sample."""
        if not self.has_ghost:
            return None
        return self.ghost_rows * n if n_test is None else checked_n_test(n_test)


_IID, _WOR = IidPub, WithoutReplacementPub
METHODS: list[Method[Any]] = [
    Method("paper", "perceptron", _WOR, "gat-wor", partial(procedure, law=GEOMETRIC), 1, in_paper=True),
    Method("exact", "perceptron", _WOR, "hypergeometric", partial(procedure, law=EXACT), 1),
    Method("untouched", "perceptron", _IID, "binomial", untouched),
    Method("binned", "tree", _IID, "binomial", binned_choices, pilot_cuts=True),
    Method("continuous", "tree", _WOR, "hypergeometric", continuous_choices, 4),
    Method("predictions", "fixed", _IID, "binomial", fixed_choice, in_paper=True),
    Method("candidates", "fixed", _IID, "binomial", fixed_choice, in_paper=True),
]
TRAINED_MODELS = ("perceptron", "tree")
"""Those that the project trains itself."""


def methods_of(model: str) -> dict[str, Method[Any]]:
    """A model's methods, by name. An unknown model is an error."""
    require_choice("model", model, dict.fromkeys(method.model for method in METHODS))
    return {method.name: method for method in METHODS if method.model == model}


def get_method(model: str, name: object) -> Method[Any]:
    """An unknown name is an error."""
    methods = methods_of(model)
    return methods[require_choice(f"a {model}'s method", name, methods)]
