"""Certify any classifier from its predictions alone: the fixed-classifier bound of §3."""

from collections.abc import Sequence
from typing import Any

from microchoice.certificate.issuing import NOT_PICKED, label_warnings
from microchoice.data.arrays import made_up_names
from microchoice.data.dataset import Dataset
from microchoice.data.identifiers import index_ids
from microchoice.data.labels import Label, class_doubts, encode_labels
from microchoice.data.suspicions import label_doubts
from microchoice.data.table import Columns, Reading
from microchoice.doubts import Assumptions, delta_doubts
from microchoice.errors import InputError, require_delta
from microchoice.kinds.fixed.certificate import FixedCertificate
from microchoice.kinds.fixed.counting import Predictions, as_predictions, fixed_certificate
from microchoice.methods import Default, get_method
from microchoice.numerics.draws import Draws, resolve_seed
from microchoice.pubs.base import PubLike

_ASSUMPTIONS = (
    "The model was made and chosen without these rows. Nobody can check that from the predictions.",
    "The model labels each row from that row alone.",
    NOT_PICKED,
)


def certify_predictions(
    y: Any,
    predicted: Any,
    delta: float = Default.delta,
    pub: PubLike | None = None,
    per_class: bool = Default.per_class,
    groups: Any = None,
    seed: int | None = None,
    *,
    assume: str | Sequence[str] = (),
) -> FixedCertificate:
    """Bound the true error rate of any classifier, from its predictions on rows that played no part in making it.

    Parameters
    ----------
    y, predicted : arrays of shape (rows,)
        The true and the predicted classes, of which there may be any number.
    delta : the probability with which the bounds may fail.
    pub : an IID PUB's name, object or sympy formula. By default, the exact one.
    per_class : whether to bound each class's miss rate too, in ``class_bounds``.
    groups : array of shape (rows,), if rows come in groups. One row of each group is counted.
    seed : draws those rows. By default a fresh one, which the certificate records.
    assume : the words, printed by a refusal, with which to go on all the same. The certificate carries them.

    Returns
    -------
    The certificate, which ``verify(certificate, predicted, y)`` checks.

    References
    ----------
    Gat (2003), §3. docs/proofs/fixed-proofs.md has the proofs.

    Examples
    --------
    >>> round(certify_predictions(["a", "b"] * 500, ["a", "b"] * 495 + ["a", "a"] * 5).risk_bound, 4)
    0.0105
    """
    return certify_predicted(*predicted_rows(y, predicted), delta, pub, per_class, groups, seed, assume)


def certify_predicted(
    whole: Dataset,
    strangers: tuple[Label, ...],
    delta: float,
    pub: PubLike | None,
    per_class: bool,
    groups: Any,
    seed: int | None,
    assume: str | Sequence[str],
) -> FixedCertificate:
    """The same, for `predicted_rows`."""
    delta, seed, assumptions = require_delta(delta), resolve_seed(seed), Assumptions(assume)
    method = get_method("fixed", "predictions")
    pub, per_class = method.checked_pub(pub), method.checked_per_class(per_class)
    data = whole.one_row_a_group(groups, Draws(seed))
    assumptions.settle(
        [*delta_doubts(delta), *label_doubts(data), *class_doubts(strangers)],
        seed=seed if data.groups else None,
    )
    return fixed_certificate(
        data,
        [("known only by its predictions", Predictions(data.features[:, 0], strangers))],
        method=method,
        pub=pub,
        delta=delta,
        per_class=per_class,
        seed=None if groups is None else seed,
        assumptions=_ASSUMPTIONS,
        assumed=assumptions.made,
        warnings=label_warnings(data),
    )


def predicted_rows(y: Any, predicted: Any) -> tuple[Dataset, tuple[Label, ...]]:
    """The rows, whose one feature is the code of the prediction; and the predictions that are no class."""
    classes, codes = encode_labels(y)
    if not len(codes):
        raise InputError("y has no rows")
    predictions = as_predictions(predicted, classes, len(codes))
    columns = Columns(made_up_names(1), {}, False, None, Reading())
    return Dataset(
        predictions.codes[:, None], columns, codes, classes, ids=index_ids(y) | index_ids(predicted)
    ), predictions.strangers
