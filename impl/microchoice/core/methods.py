"""The table of methods, and how a perceptron's restarts share δ."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from microchoice.core.budget import Budget
from microchoice.core.fixed import best_candidate
from microchoice.core.lift import Sampling, direct_sampling, ghost_sampling
from microchoice.core.paths import Keep, Path, Run, RunSettings, preference
from microchoice.core.procedure import procedure
from microchoice.core.ranks import EXACT, GEOMETRIC
from microchoice.core.step_weights import StepWeights
from microchoice.core.trees import binned_choices, continuous_choices
from microchoice.core.untouched import untouched
from microchoice.pubs.base import IidPub, Pub, WithoutReplacementPub

if TYPE_CHECKING:
    from microchoice.core.draws import Draws

_Path = TypeVar("_Path", bound=Path)


@dataclass(frozen=True)
class Method:
    """One way to bound a classifier."""

    name: str
    default_pub: str
    bound: Callable[..., Any]
    """For a path, its `Run`. For a tree's split, the choices that it is paid for. For candidates, their `Run`."""
    ghost_rows: int = 0
    """The default n′/n, or 0 if there is no ghost sample."""
    pilot_cuts: bool = False
    """Whether a tree may split only at thresholds fixed on a pilot."""
    in_paper: bool = False

    @property
    def has_ghost(self) -> bool:
        return self.ghost_rows > 0

    @property
    def pub_type(self) -> type[IidPub] | type[WithoutReplacementPub]:
        return WithoutReplacementPub if self.has_ghost else IidPub

    def ghost_size(self, n: int, n_test: int | None) -> int | None:
        """n′ for ``n`` counted rows, or None if there is no ghost sample."""
        return (n_test or self.ghost_rows * n) if self.has_ghost else None

    def sampling(self, pub: Pub, n: int, n_test: int | None) -> Sampling:
        return (
            ghost_sampling(pub, n, self.ghost_size(n, n_test)) if self.has_ghost else direct_sampling(pub, n)
        )


PAPER = Method("paper", "gat-wor", partial(procedure, law=GEOMETRIC), ghost_rows=1, in_paper=True)
EXACT_RANKS = Method("exact", "hypergeometric", partial(procedure, law=EXACT), ghost_rows=1)
UNTOUCHED = Method("untouched", "binomial", untouched)
BINNED = Method("binned", "binomial", binned_choices, pilot_cuts=True)
CONTINUOUS = Method("continuous", "hypergeometric", continuous_choices, ghost_rows=4)
PREDICTIONS = Method("predictions", "binomial", best_candidate, in_paper=True)
HOLDOUT = Method("holdout", "binomial", best_candidate, in_paper=True)
THRESHOLD = Method("threshold", "binomial", best_candidate)
CANDIDATES = Method("candidates", "binomial", best_candidate, in_paper=True)


@dataclass(frozen=True)
class BestRun(Generic[_Path]):
    """The run with the least bound, its path, and its number among the restarts."""

    run: Run[Any]
    path: _Path
    restart: int


def best_of_restarts(
    new_path: "Callable[[Draws], _Path]",
    method: Method,
    budget: Budget,
    pub: Pub,
    *,
    seed: int,
    restarts: int,
    n_test: int | None,
    step_weights: StepWeights,
    keep: Keep,
) -> BestRun[_Path]:
    """Follow s paths, each with its own draws and 1/s of δ. Their bounds hold together, so the least may be kept."""
    from microchoice.core.draws import Draws

    def follow(restart: int) -> BestRun[_Path]:
        path = new_path(draws := Draws(seed, restart))
        settings = RunSettings(
            delta=budget.overall / restarts,
            pub=pub,
            n_test=method.ghost_size(path.n, n_test),
            step_weights=step_weights,
            keep=keep,
            uniforms=draws.uniforms(),
        )
        return BestRun(method.bound(path, settings), path, restart)

    return min(map(follow, range(restarts)), key=lambda one: preference(one.run.kept))
