"""A comparison as a picture, with a bar for each bound."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from microchoice.comparison.entries import Entry
from microchoice.render.plots import BLUE, GREY, INK, ORANGE, PALE_BLUE, NotebookFigure, finish, pub_label
from microchoice.render.text import confidence, percent, percent_up, printable

_KINDS = {
    "paper": (BLUE, "the paper's method"),
    "extension": (PALE_BLUE, "extension"),
    "rival": (GREY, "rival"),
    "ordinary": ("#4a9a6a", "ordinary model"),
}


def comparison_figure(entries: Sequence[Entry], *, majority_rate: float, delta: float, title: str) -> Figure:
    figure = NotebookFigure(figsize=(9, 1.7 + 0.44 * len(entries)), layout="constrained")
    axes = figure.add_subplot()
    informative = [entry.risk_bound for entry in entries if entry.risk_bound and entry.risk_bound < 1]
    right = 1.14 * max([majority_rate, *(informative or [1.0])])
    unlabelled = {kind: label for kind, (_, label) in _KINDS.items()}
    for place, entry in enumerate(entries):
        if entry.risk_bound is None or entry.risk_bound == 1:
            end, words = 0.0, entry.reason or "100%: vacuous"
        else:
            end, words = entry.risk_bound, percent_up(entry.risk_bound)
            axes.barh(place, end, 0.68, color=_KINDS[entry.kind][0], label=unlabelled.pop(entry.kind, None))
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        axes.text(end + right / 100, place, printable(words), va="center", bbox=backing, parse_math=False)
    trained = [(e.train_rate, i) for i, e in enumerate(entries) if e.risk_bound in informative]
    if marks := [(rate, place) for rate, place in trained if rate is not None]:
        rates, places = zip(*marks, strict=True)
        axes.scatter(rates, places, marker="D", s=18, color=ORANGE, zorder=3, label="training error")
    majority = f"majority class, {percent(majority_rate)}"
    axes.axvline(majority_rate, color=INK, linestyle=":", linewidth=1, label=majority)

    axes.set_yticks(range(len(entries)), list(map(_label, entries)), parse_math=False)
    axes.xaxis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")
    axes.set(xlim=(0, right), ylim=(len(entries) - 0.4, -0.6))
    axes.set_xlabel(f"bound on the true error rate, each by itself with {confidence(delta)} confidence")
    finish(figure, axes, title, columns=6)
    return figure


def _label(entry: Entry) -> str:
    if entry.pub is None:
        return printable(entry.title)
    return f"{printable(entry.title)}\n{pub_label(entry.pub, built_in=entry.pub_built_in)}"
