"""The microchoice bounds: finite (§4), continuous (§5), and by precedence (§6)."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic

from microchoice.core.draws import Draws, resolve_seed
from microchoice.core.ledger import Ledger, choice_step, choice_trace
from microchoice.core.lift import DirectSampling, GhostSampling, Sampling
from microchoice.core.paths import ChoiceStep, Run, RunSettings, output
from microchoice.core.procedure import PrecedenceStep, procedure
from microchoice.core.ranks import GEOMETRIC
from microchoice.core.step_weights import StepWeights, exact_weight, telescoping
from microchoice.errors import InputError, require_delta, require_integer
from microchoice.framework.algorithms import (
    ContinuousAlgorithm,
    FiniteAlgorithm,
    MistakeDrivenAlgorithm,
    State,
)
from microchoice.framework.conditioning import Conditioned
from microchoice.framework.measures import ChoiceWeights, uniform
from microchoice.framework.walks import MistakeDrivenWalk, Walk
from microchoice.options import DELTA, KEEP, STEPS
from microchoice.pubs.base import IidPub, PubLike, WithoutReplacementPub, checked_n_test
from microchoice.pubs.registry import pub_of_kind


@dataclass(frozen=True, kw_only=True)
class CertifiedRun(Generic[State]):
    """With probability at least 1 − δ, the true error rate of ``state`` is at most ``risk_bound``."""

    state: State
    risk_bound: float
    train_errors: int
    step: int
    seed: int
    trace: tuple[ChoiceStep | PrecedenceStep, ...] = field(repr=False)


def weighted_bound(
    *,
    errors: int,
    n: int,
    weight: Fraction | float,
    pub: PubLike,
    delta: float = DELTA.default,
    n_test: int | None = None,
) -> float:
    """The risk bound of a classifier whose μ is at least ``weight``.

    Without ``n_test`` this is Lemma 1: μ is fixed before the data, and the PUB is for IID sampling. With it,
    this is Lemma 3: μ may depend on the train-test set, and the PUB is for sampling without replacement.

    >>> round(weighted_bound(errors=10, n=1000, weight=Fraction(1, 500), pub="hoeffding"), 4)
    0.0779
    """
    n = require_integer("n", n, 1)
    sampling: Sampling = _direct(pub, n) if n_test is None else _ghost(pub, n, n_test)
    ledger = Ledger.open(sampling.level(require_delta(delta)))
    errors = require_integer("errors", errors, 0, n)
    return choice_step(errors, ledger, exact_weight("weight", weight), sampling).risk_bound


def certify_finite(
    algorithm: FiniteAlgorithm[State],
    X: Any,
    y: Any,
    *,
    delta: float = DELTA.default,
    pub: PubLike = "binomial",
    q: ChoiceWeights = uniform,
    step_weights: StepWeights = telescoping,
    max_steps: int = STEPS.default,
    keep: str = KEEP.default,
    seed: int | None = None,
    groups: Any = None,
) -> CertifiedRun[State]:
    """Run the algorithm on X (one entry a row) and y of shape (rows,), and bound it by §4.

    If the rows come in ``groups``, the algorithm sees one row of each. So it is in the next two functions.
    """
    if isinstance(algorithm, Conditioned):
        raise InputError("a conditioned algorithm's alternatives depend on the data; use certify_continuous")
    seed, rule = resolve_seed(seed), KEEP.check("keep", keep)
    walk = Walk(algorithm, X, y, max_steps, Draws(seed), groups)
    sampling, path = _direct(pub, walk.n), walk.finite(algorithm, q)
    steps = choice_trace(path, sampling=sampling, delta=require_delta(delta), step_weights=step_weights)
    return _certified(walk, output(list(steps), rule), seed)


def certify_continuous(
    algorithm: ContinuousAlgorithm[State],
    X: Any,
    y: Any,
    *,
    delta: float = DELTA.default,
    pub: PubLike = "hypergeometric",
    n_test: int | None = None,
    step_weights: StepWeights = telescoping,
    max_steps: int = STEPS.default,
    keep: str = KEEP.default,
    seed: int | None = None,
    groups: Any = None,
) -> CertifiedRun[State]:
    """Run the algorithm, and bound it by Corollary 1 with the uniform q. ``n_test`` defaults to 4n."""
    seed, rule = resolve_seed(seed), KEEP.check("keep", keep)
    walk = Walk(algorithm, X, y, max_steps, Draws(seed), groups)
    sampling = _ghost(pub, walk.n, 4 * walk.n if n_test is None else n_test)
    path = walk.continuous(algorithm, sampling.n_test)
    steps = choice_trace(path, sampling=sampling, delta=require_delta(delta), step_weights=step_weights)
    return _certified(walk, output(list(steps), rule), seed)


def certify_mistake_driven(
    algorithm: MistakeDrivenAlgorithm[State],
    X: Any,
    y: Any,
    *,
    delta: float = DELTA.default,
    pub: PubLike = "gat-wor",
    n_test: int | None = None,
    step_weights: StepWeights = telescoping,
    max_steps: int = STEPS.default,
    keep: str = KEEP.default,
    seed: int | None = None,
    groups: Any = None,
) -> CertifiedRun[State]:
    """Run the algorithm, and bound it by §6.4 as the perceptron is. ``n_test`` defaults to n."""
    draws = Draws(resolve_seed(seed))
    walk = MistakeDrivenWalk(algorithm, X, y, max_steps, draws, groups)
    sampling = _ghost(pub, walk.n, walk.n if n_test is None else n_test)
    settings = RunSettings(
        delta=Fraction(require_delta(delta)),
        pub=sampling.pub,
        n_test=sampling.n_test,
        step_weights=step_weights,
        keep=KEEP.check("keep", keep),
        uniforms=draws.uniforms(),
    )
    return _certified(walk, procedure(walk, settings, GEOMETRIC), draws.seed)


def _direct(pub: PubLike, n: int) -> DirectSampling:
    return DirectSampling(pub_of_kind(pub, IidPub, "a bound with no ghost sample"), n)


def _ghost(pub: PubLike, n: int, n_test: int) -> GhostSampling:
    found = pub_of_kind(pub, WithoutReplacementPub, "a bound with a ghost sample")
    return GhostSampling(found, n, checked_n_test(n_test))


def _certified(walk: Walk[State], run: Run[ChoiceStep | PrecedenceStep], seed: int) -> CertifiedRun[State]:
    return CertifiedRun(
        state=walk.checked_state(run.step, run.kept.errors),
        risk_bound=run.kept.risk_bound,
        train_errors=run.kept.errors,
        step=run.step,
        seed=seed,
        trace=run.trace,
    )
