"""Train a perceptron and bound its true error rate: the procedure of §6.4, and its tighter variants."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from microchoice.certificate.checksum import with_checksum
from microchoice.core.draws import Draws
from microchoice.core.guarantees import Count, CountedRows, Slices
from microchoice.core.methods import BestRun, best_of_restarts
from microchoice.core.paths import Path
from microchoice.core.step_weights import checked_weights, telescoping
from microchoice.core.untouched import UntouchedStep
from microchoice.data.dataset import Dataset, as_dataset, fingerprinting
from microchoice.data.encoding import only_used_levels, places_among
from microchoice.data.labels import Label, two_sides
from microchoice.data.matrix import Mask, as_tuple
from microchoice.kinds.perceptron import KIND
from microchoice.kinds.perceptron.certificate import PerceptronCertificate, scores
from microchoice.kinds.perceptron.mistakes import Iterate
from microchoice.kinds.perceptron.path import PerceptronPath
from microchoice.options import documented
from microchoice.request import TRAINED_HERE, Request

_Path = TypeVar("_Path", bound=Path)
RECORDED = ("max_steps", "keep", "bias", "scale", "restarts")
"""The options that go into a result just as they are."""


@documented(KIND.every_option)
def certify_perceptron(X: Any, y: Any, **options: Any) -> PerceptronCertificate:
    """Train a perceptron, and bound its true error rate from the training run alone.

    Parameters
    ----------
    X : array, sparse matrix or DataFrame of shape (rows, columns)
        Text columns are one-hot coded, and missing values are filled in.
    y : array of shape (rows,)
        Two classes, or more if ``positive`` is given.
    (options)

    Returns
    -------
    Certificate
        The classifier, its bound, and all that `verify` needs.

    References
    ----------
    Gat (2003), §6.4, which ``core/procedure.py`` follows. docs/proofs has the proofs.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> certify_perceptron(X, y, method="untouched", seed=0).risk_bound < 0.1
    True
    """
    return certify(X, y, Request(KIND.name, **options))


def certify(X: Any, y: Any, request: Request) -> PerceptronCertificate:
    request.find_columns(X, y)
    positive = (whole := as_dataset(X, y)).positive_class(request["positive"])
    with fingerprinting(whole.features, whole.codes) as fingerprint:
        data = request.rows_to_certify(whole)
        best = best_run(partial(new_path, data, positive, request), request)
    run, path = best.run, best.path
    iterate = path.iterate(run.step)
    counted, untouched, wrong = path.outcome(run.step, iterate)
    on_rows = partial(what_it_did, data, positive, iterate, path.scaling.fill, wrong)

    columns = only_used_levels(data.columns, np.flatnonzero(iterate.weights))
    kept, given = places_among(columns, data.columns), request["step_weights"]
    certificate = request.issue(
        PerceptronCertificate,
        data,
        run,
        on_rows(counted),
        bounded=on_rows(untouched) if isinstance(run.kept, UntouchedStep) else None,
        positive=positive,
        assumptions=[
            *TRAINED_HERE,
            *(["The step weights were fixed before the data was seen."] if given else []),
        ],
        columns=columns,
        fingerprint=fingerprint(),
        **{name: request[name] for name in RECORDED},
        restart=best.restart,
        step_weights=given and tuple(map(str, itertools.islice(checked_weights(given), len(run.trace)))),
        intercept=iterate.intercept,
        weights=as_tuple(iterate.weights[kept]),
        fill=as_tuple(np.where(iterate.weights, path.scaling.fill, 0.0)[kept]),
        untouched_class_counts=None,
    )
    misses = tuple(
        Count(each.rows, each.errors) for each in certificate.guarantees if each.option == "per_class"
    )
    return with_checksum(replace(certificate, untouched_class_counts=misses)) if misses else certificate


def new_path(data: Dataset, positive: Label, request: Request, draws: Draws) -> PerceptronPath:
    options = {name: request[name] for name in ("max_steps", "bias", "scale")}
    return PerceptronPath(data, positive, draws, **options)


def best_run(path_of: Callable[[Draws], _Path], request: Request) -> BestRun[_Path]:
    return best_of_restarts(
        path_of,
        request.method,
        request.budget,
        request.pub,
        seed=request.seed,
        step_weights=telescoping if request["step_weights"] is None else request["step_weights"],
        **{name: request[name] for name in ("restarts", "n_test", "keep")},
    )


def what_it_did(
    data: Dataset, positive: Label, iterate: Iterate, fill: Any, wrong: Mask, rows: Mask
) -> CountedRows:
    """An iterate on some of the rows, given which of all the rows it gets ``wrong``."""

    def predict() -> Slices:
        said = scores(data.features, iterate.weights, iterate.intercept, fill)[rows] > 0
        return Slices(two_sides(data.classes, positive), said.astype(np.int64))

    return data.counted(wrong[rows], predict, rows)
