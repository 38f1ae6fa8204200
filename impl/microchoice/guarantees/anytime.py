"""Bounds that stay valid however often the user adds rows, looks and stops."""

from microchoice.options import switch
from microchoice.registry import GuaranteeKind

ANYTIME = GuaranteeKind(
    option=switch("anytime", False, "Give bounds that hold however often you add rows and look again."),
    clause=lambda _: ", at this look and at every other as rows are added",
    meaning="These bounds hold at every look together, so it does not matter when their maker chose to stop.",
    suits=lambda kind: kind.takes == "predictions",
    unsuited="it is for one fixed classifier, and covers neither a refit nor a threshold that moves as rows are added",
    assumptions=(
        "Every look has the same model and the same options, and all the rows so far.",
        "Between looks, rows are only added. If they come in groups, only new groups are added, each of them whole.",
    ),
)
