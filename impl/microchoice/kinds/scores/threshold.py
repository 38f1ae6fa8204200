"""From a fixed model's scores on the counted rows to a threshold, and its certificate."""

from dataclasses import replace
from typing import Any

from microchoice.data.groups import as_groups
from microchoice.data.labels import Label
from microchoice.data.predictions import Predictions
from microchoice.errors import InputError
from microchoice.kinds.predictions.certificate import FixedCertificate, PredictionsDescription
from microchoice.kinds.predictions.counting import ASSUMPTIONS, predicted_rows
from microchoice.kinds.scores import KIND
from microchoice.options import documented
from microchoice.request import Request

_OPTIONS = [option for option in KIND.every_option if option.name not in ("positive", "min_recall")]


@documented(_OPTIONS)
def certify_threshold(
    y: Any, scores: Any, positive: Label, min_recall: float, **options: Any
) -> FixedCertificate:
    """Find the highest threshold on the scores whose recall is at least ``min_recall``, and bound its false alarms.

    Parameters
    ----------
    y, scores : arrays of shape (rows,)
        The true classes, and a number that is higher where the model thinks ``positive`` likelier. The rows must have
        played no part in making the model.
    positive : label
        The class to find. All the others are negative.
    min_recall : float
        The share of the positive cases to find, such as 0.9.
    (options)

    Returns
    -------
    Certificate
        Call a case positive if its score is at least ``certificate.threshold``.
        ``verify(certificate, y=y, scores=scores)`` checks it.

    References
    ----------
    docs/proofs/slices.md has the proof.

    Examples
    --------
    >>> certify_threshold(["well"] * 800 + ["ill"] * 800, range(1600), positive="ill", min_recall=0.9).threshold
    865.0
    """
    return certify(scores, y, Request(KIND.name, positive=positive, min_recall=min_recall, **options))


def certify(scores: Any, y: Any, request: Request) -> FixedCertificate:
    if request["positive"] is None or request["min_recall"] is None:
        raise InputError(
            "scores need the class to find and its recall: give --positive CLASS and --min-recall R"
        )
    request.find_columns(None, y)
    given = predicted_rows(y, scores, are_scores=True)
    given = replace(given, whole=request.with_columns(given.whole))
    groups = None if request["groups"] is None else as_groups(request["groups"], given.whole.rows)
    data = request.one_row_a_group(given.in_groups(groups), groups)
    seed = request.seed if groups else None
    request.assumptions.settle(given.doubts(data), seed=seed)
    found = request.at_recall(data, [data.features[:, 0]])
    return request.issue_at_recall(
        FixedCertificate,
        data,
        found,
        assumptions=ASSUMPTIONS,
        candidates=("known only by its scores",),
        predictions_fingerprint=Predictions(found.rows.predicted.codes).fingerprint,
        seed=seed,
        fit_fraction=None,
        fitted_rows=0,
    )


class ScoresDescription(PredictionsDescription):
    how_it_was_counted = (
        "The threshold is one of the lowest scores of the positive rows, and the number of those alone decides which. "
        "The false alarms were then counted on the other rows. The error rate is at most the greater of the two bounds."
    )
    about_the_model = (
        "The model is known only by its scores. The certificate holds the threshold, and not the model."
    )
    fingerprint_covers = (
        "Here it covers only the labels, the scores and any counts, and none of the model's inputs."
    )
    verify_cannot_know = (
        "It cannot know which model gave the scores, or whether that model had seen these rows."
    )
    what_to_try = "Check that a higher score means the positive class, or ask for a lower recall."
    column = "Column of scores"
