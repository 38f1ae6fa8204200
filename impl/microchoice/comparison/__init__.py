"""Our bounds beside holdouts, an ordinary model and the rivals. No certificate depends on any of this."""

from collections.abc import Sequence
from typing import Any

from microchoice.comparison.perceptron import compare_perceptron
from microchoice.comparison.result import Comparison
from microchoice.comparison.tree import compare_tree
from microchoice.core.ledger import StepWeights
from microchoice.data.labels import Label
from microchoice.errors import InputError, require_flag
from microchoice.kinds.by_name import model_options
from microchoice.methods import Default
from microchoice.pubs.base import PubLike


def compare(
    X: Any,
    y: Any,
    *,
    model: str = Default.model,
    delta: float = Default.delta,
    method: str | None = None,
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
) -> Comparison:
    """Bound one model by each of our methods, by a holdout, and by the rivals of docs/reference/rivals.md.

    Beside them stands an ordinary scikit-learn model with a holdout, whose bound is usually the lowest.
    Each bound holds by itself. Taking the least of s of them needs ``delta / s``.

    Parameters
    ----------
    model : "perceptron" or "tree". The other options are those of `certify_perceptron` or `certify_tree`.
    method : the only one of our methods to show. By default, all of the model's.
    pub, n_test : these go to the methods that can take them, and to Gat (2001).
    per_class : refused if true, since most of these methods bound only the overall rate.
    groups : array of shape (rows,), if rows come in groups. One row of each group is counted.
    assume : the words, printed by a refusal, with which to go on all the same.

    Returns
    -------
    What the command prints, as data: ``entries`` for the model and one more, ``ordinary``, each also found by its
    name; with ``summary()``, ``plot()`` and ``to_json()``.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> result = compare(*load_breast_cancer(return_X_y=True), max_steps=50, seed=0)
    >>> result["paper"].risk_bound < result["gat-2001"].risk_bound
    True
    """
    if model == "fixed":
        raise InputError(
            "compare trains a 'perceptron' or a 'tree'; to bound a model of your own, use certify --predictions "
            "(certify_predictions or CertifiedClassifier in Python)"
        )
    if require_flag("per_class", per_class):
        raise InputError(
            "compare shows only bounds on the overall error rate; to bound each class, use certify --per-class "
            "(per_class=True in a certify function)"
        )
    shared = {"delta": delta, "method": method, "pub": pub, "max_steps": max_steps, "n_test": n_test}
    own = {"keep": keep, "bias": bias, "scale": scale, "restarts": restarts, "step_weights": step_weights}
    options = model_options(
        model, positive=positive, seed=seed, groups=groups, assume=assume, **shared, **own
    )
    return compare_tree(X, y, **options) if model == "tree" else compare_perceptron(X, y, **options)
