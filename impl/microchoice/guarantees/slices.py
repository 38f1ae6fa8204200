"""Rates within a slice of the rows."""

from microchoice.core.guarantees import Rate
from microchoice.options import switch
from microchoice.registry import GuaranteeKind

PER_CLASS = GuaranteeKind(
    option=switch("per_class", False, "Also bound how often each class is missed."),
    rates=lambda _: [Rate(quantity="miss", by="class", among=lambda rows: rows.labels)],
    words={"miss": "miss rate"},
    meaning="A class's miss rate is the share that the model gets wrong among the cases that truly belong to it.",
    gate="max_class_risk",
)
