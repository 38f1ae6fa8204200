"""Our bounds beside holdouts, an ordinary model and the rivals. No certificate depends on any of this."""

from typing import Any

from microchoice.comparison.entries import Contest, Entries
from microchoice.comparison.ordinary import ordinary_entry
from microchoice.comparison.result import Comparison
from microchoice.core.draws import resolve_seed
from microchoice.data.dataset import as_dataset
from microchoice.errors import InputError, listing
from microchoice.options import N_TEST, checked
from microchoice.pubs.base import PubLike
from microchoice.pubs.registry import get_pub
from microchoice.registry import DEFAULT_KIND, certificate_options, get_kind, kinds
from microchoice.request import Request, label_warnings


def compare(
    X: Any,
    y: Any,
    *,
    model: str = DEFAULT_KIND,
    method: str | None = None,
    pub: PubLike | None = None,
    n_test: int | None = None,
    seed: int | None = None,
    **options: Any,
) -> Comparison:
    """Bound one model by each of our methods, by a holdout, and by the rivals of docs/reference/rivals.md.

    Beside them stands an ordinary scikit-learn model with a holdout, whose bound is usually the lowest.
    Each bound holds by itself. Taking the least of s of them needs ``delta / s``.

    Parameters
    ----------
    model : str
        "perceptron" or "tree". The other options are those of `certify_perceptron` or `certify_tree`, but only the
        overall error rate is bounded.
    method : str, optional
        The only one of our methods to show. By default, all of the model's.
    pub, n_test : optional
        These go to the methods that can take them, and to Gat (2001).

    Returns
    -------
    Comparison
        What the command prints, as data.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> result = compare(*load_breast_cancer(return_X_y=True), max_steps=50, seed=0)
    >>> result["paper"].risk_bound < result["gat-2001"].risk_bound
    True
    """
    contest = contest_of(model, method, pub, n_test, seed, **options)
    first = contest.requests[0]
    data = first.rows_to_certify(as_dataset(X, y))
    found: Entries = first.kind.part("compare")(data, contest)
    return Comparison(
        model=model,
        delta=first["delta"],
        seed=first.seed,
        rows=data.whole.rows,
        groups=data.groups.recorded() if data.groups else None,
        label=data.columns.origin.label if data.columns.origin else None,
        classes=data.classes,
        positive=found.positive,
        majority_errors=data.whole.majority_errors(found.positive),
        settings=found.settings,
        entries=(*found.entries, ordinary_entry(data, found.positive, delta=first["delta"], seed=first.seed)),
        notes=tuple(found.notes),
        warnings=tuple(label_warnings(data)),
        assumed=first.assumptions.made,
    )


def contest_of(
    model: str = DEFAULT_KIND,
    method: str | None = None,
    pub: PubLike | None = None,
    n_test: int | None = None,
    seed: int | None = None,
    **options: Any,
) -> Contest:
    """Check the options of `compare`. Each method gets the PUB if it suits that method, or if it alone is shown."""
    if model not in (able := [kind.name for kind in kinds() if kind.compare]):
        raise InputError(
            f"compare trains one of {listing(able)}, not {model!r}; to bound a model of your own, use certify "
            "--predictions (certify_predictions or CertifiedClassifier in Python)"
        )
    kind, given, seed = get_kind(model), None if pub is None else get_pub(pub), resolve_seed(seed)
    n_test = checked([N_TEST], {"n_test": n_test})["n_test"]
    requests = [
        Request(
            model,
            method=each.name,
            pub=given if method or isinstance(given, each.pub_type) else None,
            n_test=n_test if each.has_ghost else None,
            seed=seed,
            **_only_the_error_rate(options),
        )
        for each in (kind.methods if method is None else [kind.method(method)])
    ]
    return Contest(requests, given, n_test)


def _only_the_error_rate(options: dict[str, Any]) -> dict[str, Any]:
    """Most of the rivals bound nothing else."""
    for ask in certificate_options():
        if options.get(ask.name) is not None and options[ask.name] is not False:
            raise InputError(
                f"compare shows only bounds on the overall error rate; use certify {ask.flag} "
                f"({ask.name}= in a certify function)"
            )
    return options
