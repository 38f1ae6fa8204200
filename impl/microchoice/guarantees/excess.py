"""Whether a new model is worse than an old one, judged on the same rows."""

from collections.abc import Sequence
from fractions import Fraction

from microchoice.core.guarantees import CountedRows, Loss, Slices
from microchoice.options import Option
from microchoice.registry import GuaranteeKind


def _excess(columns: Sequence[str]) -> list[Loss]:
    """A row counts 1 if only the new model is wrong, and −1 if only the old one is."""
    [column] = columns

    def values(rows: CountedRows) -> Slices:
        old_is_right = rows.beside[f"against:{column}"].codes == rows.labels.codes
        return Slices((-1, 0, 1), rows.wrong.astype("int8") + old_is_right)

    return [Loss(quantity="excess", values=values, low=Fraction(-1), high=Fraction(1))]


AGAINST = GuaranteeKind(
    option=Option(
        "against",
        None,
        "An old model's predictions for the same rows. Also bound the new error rate less the old.",
        metavar="COLUMN",
        holds="answers",
    ),
    rates=_excess,
    words={"excess": "excess over the old model's error rate"},
    meaning="The excess is this model's error rate less the old model's. Below 0, this model is the better.",
    facts=lambda columns: [("The old model's predictions", repr(name)) for name in columns],
    gates={"excess": "max_excess"},
    limits=(-1, 1),
    suits=lambda kind: kind.takes in ("predictions", "estimators"),
    unsuited="it compares two columns of predictions; give the new model's to --predictions",
    assumptions=(
        "The old model too was made and chosen without these rows, and labels each row from that row alone.",
    ),
)
