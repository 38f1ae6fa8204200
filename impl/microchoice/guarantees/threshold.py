"""A threshold on a score that reaches a recall, with a bound on its false alarms. ``core/threshold.py`` sets it."""

from typing import TYPE_CHECKING

from microchoice.options import Option, require_fraction
from microchoice.registry import GuaranteeKind
from microchoice.render.text import percent_left, percent_up

if TYPE_CHECKING:
    from microchoice.certificate.base import Certificate


def _clause(c: "Certificate") -> str:
    _, missed, alarms = c.guarantees
    return (
        f", the recall of {c.positive!r} is at least {percent_left(missed.bound)}, and the rate of false alarms "
        f"is at most {percent_up(alarms.bound)}, at the threshold {c.threshold!r}"
    )


MIN_RECALL = GuaranteeKind(
    option=Option(
        "min_recall",
        None,
        "Set the highest threshold on the score whose recall is at least R, such as 0.9, and bound its false alarms.",
        require_fraction,
        float,
        "R",
    ),
    words={"miss": "miss rate"},
    clause=_clause,
    meaning="A case is called positive if its score is at least the threshold. The recall is the share of the "
    "positive cases that are called so, and a false alarm is any other case that is.",
    gates={"miss": "max_false_alarms"},
    is_gated=lambda each, c: each.given != c.positive,
    suits=lambda kind: kind.gives_scores,
    unsuited="it needs a model that gives scores",
    assumptions=("New rows' scores are computed, and rounded, just as these were.",),
)
