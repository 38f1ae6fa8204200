"""From a fixed classifier's predictions on the counted rows to a certificate."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from microchoice.core.fixed import best_candidate
from microchoice.core.guarantees import CountedRows
from microchoice.data.arrays import made_up_names
from microchoice.data.dataset import Dataset
from microchoice.data.groups import Groups, as_groups
from microchoice.data.identifiers import index_ids
from microchoice.data.labels import Label, class_doubts, encode_labels
from microchoice.data.matrix import Floats, Matrix
from microchoice.data.predictions import Predictions, as_predictions, as_scores
from microchoice.data.repeats import repeat_doubts
from microchoice.data.suspicions import label_doubts
from microchoice.data.table import Columns, PredictedFile, Reading
from microchoice.doubts import Doubt
from microchoice.errors import InputError, listing
from microchoice.kinds.predictions import KIND
from microchoice.kinds.predictions.certificate import FixedCertificate
from microchoice.options import DELTA, documented
from microchoice.pubs.base import PubLike
from microchoice.request import NOT_PICKED, Request

ASSUMPTIONS = (
    "The model was made and chosen without these rows. Nobody can check that from the predictions.",
    "The model labels each row from that row alone.",
    NOT_PICKED,
)


@documented(KIND.every_option)
def certify_predictions(
    y: Any,
    predicted: Any,
    delta: float = DELTA.default,
    pub: PubLike | None = None,
    per_class: bool = False,
    groups: Any = None,
    seed: int | None = None,
    **options: Any,
) -> FixedCertificate:
    """Bound the true error rate of any classifier, from its predictions on rows that played no part in making it.

    Parameters
    ----------
    y, predicted : arrays of shape (rows,)
        The true and the predicted classes, of which there may be any number.
    (options)

    Returns
    -------
    Certificate
        ``verify(certificate, y=y, predicted=predicted)`` checks it.

    References
    ----------
    Gat (2003), §3. docs/proofs/fixed-proofs.md has the proofs.

    Examples
    --------
    >>> round(certify_predictions(["a", "b"] * 500, ["a", "b"] * 495 + ["a", "a"] * 5).risk_bound, 4)
    0.0105
    """
    request = Request(
        KIND.name, delta=delta, pub=pub, per_class=per_class, groups=groups, seed=seed, **options
    )
    return certify(predicted, y, request)


def certify(predicted: Any, y: Any, request: Request) -> FixedCertificate:
    request.find_columns(None, y)
    given = predicted_rows(y, predicted, abstain=request["abstain"])
    given = replace(given, whole=request.with_columns(given.whole))
    groups = None if request["groups"] is None else as_groups(request["groups"], given.whole.rows)
    drawn = request.one_row_a_group(given.whole, groups) if groups and request.counts_a_row else None
    data = drawn if drawn and not request.error_is_a_mean else given.in_groups(groups)
    seed = request.seed if drawn else None
    request.assumptions.settle(given.doubts(data, request.limits), seed=seed)
    rows, said = given.all_counted(groups, drawn), given.said(data)
    return request.issue(
        FixedCertificate,
        data,
        best_candidate([rows], request.budget, request.pub),
        given.counted(data),
        bounded=rows,
        assumptions=ASSUMPTIONS,
        warnings=said.warnings(),
        candidates=("known only by its predictions",),
        predictions_fingerprint=said.fingerprint,
        seed=seed,
        fit_fraction=None,
        fitted_rows=0,
    )


@dataclass(frozen=True)
class PredictedRows:
    """Rows whose one feature is the code of the prediction, or the score, and what else their file shows of them."""

    whole: Dataset
    unknown: tuple[Label, ...] = ()
    abstain: Label | None = None
    other_cells: Matrix | None = None
    of_the_file: Sequence[Doubt] = field(default=())

    def said(self, data: Dataset) -> Predictions:
        return Predictions(data.features[:, 0], self.unknown, self.abstain)

    def in_groups(self, groups: Groups | None) -> Dataset:
        return replace(self.whole, groups=groups)

    def counted(self, data: Dataset) -> CountedRows:
        return data.counted(data.features[:, 0] != data.codes, partial(self.said(data).slices, data.classes))

    def all_counted(self, groups: Groups | None, drawn: Dataset | None) -> CountedRows:
        """Every row; and if there are groups, those, with the row that was ``drawn`` from each."""
        rows = self.counted(self.in_groups(groups))
        return (
            replace(rows, groups=groups.codes, one_of_each=self.counted(drawn) if drawn else None)
            if groups
            else rows
        )

    def doubts(self, counted: Dataset, gates: Collection[str] = ()) -> list[Doubt]:
        doubts = [*label_doubts(counted), *class_doubts(self.unknown), *self.of_the_file]
        if self.unknown and (self.abstain is not None or "max_false_discovery" in gates):
            doubts.append(_other_answers(self.unknown))
        if self.other_cells is not None and not counted.groups:
            cells = (
                self.whole.features,
                self.other_cells,
                *(each.codes for each in self.whole.beside.values()),
            )
            doubts += repeat_doubts(np.column_stack(cells), self.whole.codes)
        return doubts


def _other_answers(unknown: tuple[Label, ...]) -> Doubt:
    return Doubt(
        "other-answers-are-errors",
        f"The predictions take values that no row has as its label, {listing(unknown)}. Those would count as "
        "errors, but not as abstentions, and no gate on the precision would cover them.",
        "Spell each as a label, or as the one value of --abstain.",
        "a prediction that is no class of the labels is no abstention, and its precision needs no bound",
    )


def predicted_rows(
    y: Any, given: Any, *, abstain: Label | None = None, are_scores: bool = False
) -> PredictedRows:
    """Check a caller's labels, and the predictions or the scores. Those may be what was read from a file."""
    classes, codes = encode_labels(y)
    if not len(codes):
        raise InputError("y has no rows")
    if not isinstance(given, PredictedFile):
        columns = Columns(made_up_names(1), {}, False, None, Reading())
        given = PredictedFile(given, columns, index_ids(y) | index_ids(given), None, ())
    column: Floats | Any
    if are_scores:
        column, unknown = as_scores(given.predicted, len(codes)), tuple[Label, ...]()
    else:
        said = as_predictions(given.predicted, classes, len(codes), abstain)
        column, unknown = said.codes, said.unknown
        if abstain is not None and unknown and not said.abstains(classes):
            raise InputError(
                f"no prediction is {abstain!r}, but some are {listing(unknown)}, which no row has as its label; "
                "give the value with which the model abstains just as it is written"
            )
    whole = Dataset(column[:, None], given.columns, codes, classes, ids=given.ids)
    return PredictedRows(whole, unknown, abstain, given.other_cells, given.doubts)
