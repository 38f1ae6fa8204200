"""Train a perceptron and bound its true error rate: the procedure of §6.4, and its tighter variants."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from microchoice.certificate.issuing import (
    TRAINED_HERE,
    class_fields,
    common_fields,
    label_warnings,
    with_checksum,
)
from microchoice.core.classes import ClassCount, count_classes, overall_delta
from microchoice.core.ledger import StepWeights, checked_weights, telescoping
from microchoice.core.paths import Keep, Run, Terms, preference, require_keep
from microchoice.data.dataset import Dataset, as_dataset
from microchoice.data.encoding import only_used_levels, places_among
from microchoice.data.labels import Label
from microchoice.data.matrix import as_tuple
from microchoice.data.suspicions import rows_to_certify
from microchoice.doubts import Assumptions, delta_doubts
from microchoice.errors import require_delta, require_flag, require_integer
from microchoice.kinds.perceptron.certificate import PerceptronCertificate, PerceptronStep
from microchoice.kinds.perceptron.mistakes import Iterate
from microchoice.kinds.perceptron.path import PerceptronPath
from microchoice.limits import MAX_RESTARTS, MAX_STEPS
from microchoice.methods import Default, Method, PathBound, get_method
from microchoice.numerics.draws import Draws, resolve_seed
from microchoice.pubs.base import Pub, PubLike, checked_n_test


def certify_perceptron(
    X: Any,
    y: Any,
    *,
    delta: float = Default.delta,
    method: str = Default.perceptron_method,
    pub: PubLike | None = None,
    max_steps: int = Default.max_steps,
    keep: str = Default.keep,
    n_test: int | None = None,
    bias: bool = Default.bias,
    scale: bool = Default.scale,
    restarts: int = Default.restarts,
    positive: Label | None = None,
    seed: int | None = None,
    step_weights: StepWeights | None = None,
    per_class: bool = Default.per_class,
    groups: Any = None,
    assume: str | Sequence[str] = (),
) -> PerceptronCertificate:
    """Train a perceptron, and bound its true error rate from the training run alone.

    Parameters
    ----------
    X : array, sparse matrix or DataFrame of shape (rows, columns)
        Text columns are one-hot coded, and missing values are filled in.
    y : array of shape (rows,)
        Two classes, or more if ``positive`` is given.
    delta : the probability with which the bound may fail.
    method : "paper" (§6.4), or the tighter extensions "exact" and "untouched".
    pub : a PUB's name, object or sympy formula. By default, the method's own.
    max_steps : the most updates.
    keep : "best" for the iterate with the least bound, or "last".
    n_test : n′, the size of the ghost sample, by default n. "untouched" has none.
    bias : whether the perceptron has an intercept.
    scale : whether to standardise the columns on a small pilot of rows, which is left out of n.
    restarts : keep the best of this many runs, each of which gets ``delta / restarts``.
    positive : the class to tell from the rest. By default, the later of two in sorted order.
    seed : by default a fresh one, which the certificate records.
    step_weights : a function from j to t_j, by default 1/((j + 1)(j + 2)).
    per_class : whether to bound each class's miss rate too, which only "untouched" can.
    groups : array of shape (rows,), if rows come in groups. One row of each group is used.
    assume : the words, printed by a refusal, with which to go on all the same. The certificate carries them.

    Returns
    -------
    The certificate: the classifier, its bound, and all that `verify` needs.

    References
    ----------
    Gat (2003), §6.4, which `core/procedure.py` follows. docs/proofs/proof.md and
    docs/proofs/extensions.md have the proofs.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> certify_perceptron(X, y, method="untouched", seed=0).risk_bound < 0.1
    True
    """
    settings = PerceptronSettings(
        delta=delta,
        max_steps=max_steps,
        keep=keep,
        n_test=n_test,
        bias=bias,
        scale=scale,
        restarts=restarts,
        seed=seed,
        step_weights=step_weights,
    )
    chosen = get_method("perceptron", method)
    pub, per_class = chosen.checked_pub(pub, n_test), chosen.checked_per_class(per_class)
    (assumptions := Assumptions(assume)).settle(delta_doubts(settings.delta))
    positive = (whole := as_dataset(X, y)).positive_class(positive)
    data = rows_to_certify(whole, groups, settings.seed, assumptions)

    def restart(draws: Draws) -> tuple[Run[PerceptronStep], PerceptronPath, Draws]:
        path = settings.path(data, positive, draws)
        return chosen.bound(path, settings.terms(chosen, pub, path.n, draws, per_class)), path, draws

    best, path, draws = min(map(restart, settings.every_draws()), key=lambda one: preference(one[0].kept))
    iterate = path.iterate(best.step)
    used_weights = itertools.islice(checked_weights(settings.step_weights), len(best.trace))
    counts, untouched_counts = class_counts(path, best.step, iterate, data)
    own_weights = [] if step_weights is None else ["The step weights were fixed before the data was seen."]
    columns = only_used_levels(data.columns, np.flatnonzero(iterate.weights))
    kept = places_among(columns, data.columns)
    certificate = PerceptronCertificate(
        **common_fields(
            data,
            columns=columns,
            positive=positive,
            pub=pub,
            risk_bound=best.kept.risk_bound,
            assumptions=[*TRAINED_HERE, *own_weights],
            assumed=assumptions.made,
            warnings=label_warnings(data),
        ),
        **class_fields(counts, pub, best.kept, per_class=per_class, bounded=untouched_counts),
        untouched_class_counts=untouched_counts if per_class else None,
        model="perceptron",
        method=method,
        delta=settings.delta,
        train_errors=best.kept.errors,
        n=path.n,
        n_test=chosen.ghost_size(path.n, n_test),
        seed=settings.seed,
        **settings.recorded(),
        restart=draws.restart,
        step_weights=None if step_weights is None else tuple(map(str, used_weights)),
        step=best.step,
        intercept=iterate.intercept,
        weights=as_tuple(iterate.weights[kept]),
        fill=as_tuple(np.where(iterate.weights, path.scaling.fill, 0.0)[kept]),
        trace=best.trace,
    )
    return with_checksum(certificate)


def class_counts(
    path: PerceptronPath, step: int, iterate: Iterate, data: Dataset
) -> list[tuple[ClassCount, ...]]:
    """The errors of c_step in each class: on the counted rows, and on those of them that it left untouched."""
    *parts, wrong = path.outcome(step, iterate)
    return [count_classes(data.codes[rows], wrong[rows], len(data.classes)) for rows in parts]


class PerceptronSettings:
    """The options of `certify_perceptron` that all its methods share."""

    def __init__(
        self,
        *,
        delta: float = Default.delta,
        max_steps: int = Default.max_steps,
        keep: str = Default.keep,
        n_test: int | None = None,
        bias: bool = Default.bias,
        scale: bool = Default.scale,
        restarts: int = Default.restarts,
        seed: int | None = None,
        step_weights: StepWeights | None = None,
    ) -> None:
        self.delta, self.seed = require_delta(delta), resolve_seed(seed)
        self.max_steps = require_integer("max_steps", max_steps, 0, MAX_STEPS)
        self.keep: Keep = require_keep(keep)
        self.n_test = None if n_test is None else checked_n_test(n_test)
        self.bias, self.scale = require_flag("bias", bias), require_flag("scale", scale)
        self.restarts = require_integer("restarts", restarts, 1, MAX_RESTARTS)
        self.step_weights = telescoping if step_weights is None else step_weights

    def recorded(self) -> dict[str, Any]:
        """The options that go into a result just as they are."""
        return {name: getattr(self, name) for name in ("max_steps", "keep", "bias", "scale", "restarts")}

    def every_draws(self) -> list[Draws]:
        return [Draws(self.seed, restart) for restart in range(self.restarts)]

    def path(self, data: Dataset, positive: Label, draws: Draws) -> PerceptronPath:
        return PerceptronPath(
            data, positive, draws, max_steps=self.max_steps, bias=self.bias, scale=self.scale
        )

    def terms(
        self, method: Method[PathBound], pub: Pub, n: int, draws: Draws, per_class: bool = False
    ) -> Terms:
        """Those of one run, at its share of δ."""
        return Terms(
            delta=overall_delta(self.delta, per_class) / self.restarts,
            pub=pub,
            n_test=method.ghost_size(n, self.n_test),
            step_weights=self.step_weights,
            keep=self.keep,
            uniforms=draws.uniforms(),
        )
