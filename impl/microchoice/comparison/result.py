"""Several bounds side by side, as data and as a table."""

import html
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from microchoice.certificate.description import assuming, the_groups
from microchoice.comparison.entries import Entry
from microchoice.data.groups import Grouping
from microchoice.data.labels import Label
from microchoice.doubts import Assumed
from microchoice.render.bars import Bar, Chart
from microchoice.render.text import (
    aligned,
    clipped,
    confidence,
    count_of,
    percent,
    percent_up,
    printable,
    the_classes,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ORDINARY = (
    "The ordinary model is scikit-learn's logistic regression or gradient boosting, fitted on half of the {units}; "
    "the choice is paid for. CertifiedClassifier certifies such a model."
)
EACH_ALONE = (
    "Each row holds by itself. Taking the smallest of s rows costs delta: "
    "run with delta/s, or choose the row beforehand."
)
_HEADINGS = {"paper": "The paper", "extension": "Extensions", "rival": "Rivals", "ordinary": "Ordinary model"}


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """The entries for one data set and one seed, each found by its name. ``settings`` holds the model's options.

    The last of the ``entries``, "ordinary", is for an ordinary scikit-learn model on the same task.
    """

    model: str
    delta: float
    seed: int
    rows: int
    groups: Grouping | None
    label: str | None
    classes: tuple[Label, ...]
    positive: Label | None
    majority_errors: int
    settings: Mapping[str, object]
    entries: tuple[Entry, ...]
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    assumed: tuple[Assumed, ...] = ()

    def __getitem__(self, name: str) -> Entry:
        return {entry.name: entry for entry in self.entries}[name]

    @property
    def majority_rate(self) -> float:
        """The error rate of always naming the commonest class: measured on the rows, and not a bound."""
        return self.majority_errors / self.rows

    @property
    def all_notes(self) -> tuple[str, ...]:
        ordinary = ORDINARY.format(units="groups, with all their rows" if self.groups else "rows")
        groups = [f"{the_groups(self.groups, self.rows)}."] if self.groups else []
        return (*groups, *self.notes, ordinary, EACH_ALONE)

    def summary(self) -> str:
        """The table that the command line prints, and any warnings."""
        return "\n".join(
            [*comparison_text(self), *(printable(f"warning: {warning}") for warning in self.warnings)]
        )

    def plot(self, file: str | os.PathLike[str] | None = None) -> "Figure":
        """A matplotlib figure with a bar for each bound, saved too if ``file`` is given."""
        from microchoice.render import plots

        grouped = f" in {count_of(self.groups.count, 'group')}" if self.groups else ""
        title = f"Bounds for a {self.model} and an ordinary model, on {self.rows:,} rows{grouped}, seed {self.seed}"
        parts: dict[str, list[Bar]] = {}
        for e in self.entries:
            name = e.title + (f", {plots.pub_label(e.pub, built_in=e.pub_built_in)}" if e.pub else "")
            remark = (e.reason or "on rows held out") if e.train_rate is None else None
            parts.setdefault(_HEADINGS[e.kind], []).append(
                Bar(name, e.train_rate, e.risk_bound, remark=remark)
            )
        parts["No model"] = [Bar("Always the commonest class", self.majority_rate, None, is_baseline=True)]
        key = f"bound, each by itself with {confidence(self.delta)} confidence"
        chart = Chart(parts, bound_key=key, count_key="errors on the training rows (not a bound)")
        figure = plots.NotebookFigure(figsize=(11, plots.chart_height(chart)), layout="constrained")
        plots.draw_chart(figure, chart, title)
        informative = [e.risk_bound for e in self.entries if e.risk_bound and e.risk_bound < 1] or [1.0]
        figure.axes[0].set_xlim(0, min(1.0, 1.05 * max(self.majority_rate, *informative)))
        return plots.saved(figure, file)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.summary())}</pre>"

    def to_json(self) -> str:
        return json.dumps({**asdict(self), "notes": self.all_notes}, indent=1, allow_nan=False) + "\n"


_HEADER = ("Method", "Bound", "Training error", "Step", "PUB", "")
_RIGHT_ALIGNED = (1, 2, 3)
_LONGEST_NAME = 60


def comparison_text(comparison: Comparison) -> list[str]:
    c = comparison
    majority = ("Majority class", "-", percent(c.majority_rate), "", "", "measured, not a bound")
    extensions = any(entry.kind == "extension" for entry in c.entries)
    where, units = (" on a random row of a new group", "groups") if c.groups else ("", "rows")
    lines = [
        the_classes(c.label, c.classes, c.positive),
        "",
        f"Bounds on the true error rate{where} with {confidence(c.delta)} confidence, "
        f"if the {units} are independent draws from one distribution, "
        f"with the classes and columns taken as fixed{assuming(c.assumed)}:",
        "",
        *aligned([_HEADER, *map(_cells, c.entries), majority], right=_RIGHT_ALIGNED),
        "",
        *(["* An extension of the paper."] if extensions else []),
        *c.all_notes,
        f"Seed {c.seed}.",
    ]
    return [printable(line) for line in lines]


def _cells(entry: Entry) -> tuple[str, ...]:
    remarks = [
        "vacuous" if entry.risk_bound == 1 else "",
        entry.reason or entry.detail,
        "" if entry.pub_built_in else "the PUB is not built in",
    ]
    return (
        entry.title + (" *" if entry.kind == "extension" else ""),
        "-" if entry.risk_bound is None else percent_up(entry.risk_bound),
        "" if entry.train_rate is None else percent(entry.train_rate),
        "" if entry.step is None else f"{entry.step:,}",
        clipped(entry.pub or "", _LONGEST_NAME),
        "; ".join(filter(None, remarks)),
    )
