"""Rates within a slice of the rows: by class, by predicted class, by a column, or by whether the model answered."""

from collections.abc import Sequence
from typing import Any

from microchoice.core.guarantees import CountedRows, Rate, Slices
from microchoice.errors import InputError
from microchoice.options import Option, switch
from microchoice.registry import GuaranteeKind

PER_CLASS = GuaranteeKind(
    option=switch("per_class", False, "Also bound how often each class is missed."),
    rates=lambda _: [Rate(quantity="miss", by="class", among=lambda rows: rows.labels)],
    words={"miss": "miss rate"},
    meaning="A class's miss rate is the share that the model gets wrong among the cases that truly belong to it.",
    gates={"miss": "max_class_risk"},
)

PRECISION = GuaranteeKind(
    option=switch(
        "precision", False, "Also bound how often each predicted class is wrong: 1 less its precision."
    ),
    rates=lambda _: [Rate(quantity="false_discovery", by="prediction", among=lambda rows: rows.predicted)],
    words={"false_discovery": "false-discovery rate"},
    meaning="A prediction's false-discovery rate is the share that is wrong among the cases that get it. Its "
    "precision is 100% less that.",
    gates={"false_discovery": "max_false_discovery"},
)


def _within_subgroups(columns: Sequence[str]) -> list[Rate]:
    def within(column: str) -> Rate:
        return Rate(quantity="error", by=column, among=lambda rows: rows.beside[f"by:{column}"])

    return list(map(within, columns))


SUBGROUPS = GuaranteeKind(
    option=Option(
        "by",
        None,
        "Also bound the error rate in each subgroup that this column defines. There may be several columns.",
        flag_type=list[str],
        metavar="COLUMN",
        holds="subgroup",
    ),
    rates=_within_subgroups,
    words={"error": "error rate"},
    meaning="A subgroup's error rate is the share that the model gets wrong among the cases in that subgroup.",
    gates={"error": "max_subgroup_risk"},
)


def _gave_up(rows: CountedRows) -> Any:
    """The abstention is the last of the predictions that are no class."""
    return rows.predicted.codes == rows.predicted.size - 1


def _answered(rows: CountedRows) -> Slices:
    return Slices(("answered",), -_gave_up(rows).astype("int8"))


def _require_value(name: str, value: object) -> object:
    value = value.item() if hasattr(value, "item") and getattr(value, "ndim", None) == 0 else value
    if not isinstance(value, str | int | float) or value != value or value in (float("inf"), float("-inf")):
        raise InputError(f"{name} must be text or a number, not {value!r}; for a missing prediction, give ''")
    return value


ABSTAIN = GuaranteeKind(
    option=Option(
        "abstain",
        None,
        "The prediction with which the model gives up. Also bound how often it does, and its error rate otherwise.",
        _require_value,
        metavar="VALUE",
    ),
    rates=lambda _: [
        Rate(
            quantity="abstention", among=lambda rows: Slices((None,), rows.labels.codes * 0), fault=_gave_up
        ),
        Rate(quantity="error", among=_answered),
    ],
    words={"abstention": "rate of abstentions", "error": "error rate among the answers"},
    meaning="The model may abstain. That counts as an error, except in the error rate among its answers.",
    gates={"abstention": "max_abstention", "error": "max_answered_risk"},
    suits=lambda kind: kind.takes == "predictions",
    unsuited="only a model that is known by its predictions can abstain",
)

COUNTS = GuaranteeKind(
    option=Option(
        "counts",
        None,
        "The table is grouped already, and this column says how many cases each row stands for.",
        metavar="COLUMN",
        holds="counts",
        flag_name="count",
    ),
    suits=lambda kind: kind.takes in ("predictions", "scores"),
    unsuited="a learner needs the rows themselves",
    assumptions=("Each row of the table stands for as many separate cases as its count says.",),
)
