"""A PUB's risk bound as a picture, beside the exact one and the paper's."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from microchoice.battery.subject import Case, Refusal, Subject
from microchoice.pubs.base import AnytimePub, LossPub, Pub
from microchoice.pubs.registry import BUILT_IN
from microchoice.render.plots import BLUE, INK, ORANGE, RED, NotebookFigure, short

_N, _ONE_IN, _DELTA = 1000, 20, 0.05
"""What a panel does not vary: the rows, the rows to an error, and δ."""
_SIZES = _ONE_IN * np.unique(np.geomspace(5, 5000, 40).round().astype(np.int64))
_COUNTS = np.unique(np.linspace(0, math.sqrt(_N / 2), 40) ** 2 // 1).astype(np.int64)
_DELTAS = np.geomspace(0.5, 1e-12, 60)
_CLEARLY_BELOW = 1 - 1e-6  # The exact bound is itself rounded up.


def pub_figure(pub: Pub, *, passed: bool) -> Figure:
    """Three panels: over n, over the training error rate, and over δ. ``passed`` is the battery's verdict.

    The second has the training error rate taken off, or all three curves would lie along the diagonal.
    """
    subject = Subject(pub)
    exact, paper = ("hypergeometric", "gat-wor") if subject.has_ghost else ("binomial", "hoeffding")
    if isinstance(pub, LossPub | AnytimePub):
        paper = "anytime-betting" if isinstance(pub, AnytimePub) else "betting"
    subjects = subject, Subject(BUILT_IN[exact]), Subject(BUILT_IN[paper])

    def case(n: int = _N, m: int | None = None, delta: float = _DELTA) -> Case:
        return Case(n, n if subject.has_ghost else None, -math.log(delta), n // _ONE_IN if m is None else m)

    figure = NotebookFigure(figsize=(13, 4.6), layout="constrained")
    by_size, by_rate, by_delta = figure.subplots(1, 3)
    _panel(by_size, _SIZES, [case(n=n) for n in _SIZES.tolist()], subjects)
    _panel(by_rate, _COUNTS / _N, [case(m=m) for m in _COUNTS.tolist()], subjects, less=_COUNTS / _N)
    _panel(by_delta, _DELTAS, [case(delta=delta) for delta in _DELTAS.tolist()], subjects)

    size, rate, level = f"n = {_N:,}", f"training error {1 / _ONE_IN:.0%}", f"δ = {_DELTA}"
    bound = f"bound on the {'test error rate, n′ = n' if subject.has_ghost else 'true error rate'}"
    by_size.set(xscale="log", xlabel="rows, n", ylabel=bound, title=f"{rate}, {level}")
    by_size.xaxis.set_major_formatter("{x:,.0f}")
    by_rate.set(
        xlabel="training error rate",
        ylabel="that bound, less the training error rate",
        title=f"{size}, {level}",
    )
    by_rate.xaxis.set_major_formatter(_percent)
    by_delta.set(xscale="log", xlabel="δ", ylabel=bound, title=f"{size}, {rate}")
    by_delta.invert_xaxis()

    verdict = "passed the battery" if passed else "is REFUSED by the battery: do not rely on its curve"
    title = f"The PUB {short(pub.name)}, for {pub.sampling} sampling, {verdict}"
    figure.suptitle(title, color=INK if passed else RED, parse_math=False)
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    legend = figure.legend(handles=list(lines.values()), loc="outside lower center", ncols=5, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def _panel(
    axes: Axes,
    x: NDArray[np.generic],
    cases: Sequence[Case],
    subjects: Sequence[Subject],
    less: NDArray[np.float64] | float = 0,
) -> None:
    own, exact, paper = (np.array([_risk_bound(subject, case) for case in cases]) for subject in subjects)
    below, silent = own < exact * _CLEARLY_BELOW, np.isnan(own)
    own, exact, paper = own - less, exact - less, paper - less
    own_name, exact_name, paper_name = (short(subject.pub.name) for subject in subjects)
    axes.plot(x, own, color=BLUE, alpha=0.6, linewidth=3.5, label=f"PUB {own_name}")
    axes.plot(x, exact, color=INK, linewidth=1, label=f"exact: {exact_name}")
    axes.plot(x, paper, color=ORANGE, linestyle="--", linewidth=1.4, label=f"the paper's: {paper_name}")
    if below.any():
        axes.plot(x[below], own[below], "x", color=RED, clip_on=False, label="below the exact bound")
    if silent.any():
        axes.plot(x[silent], np.zeros(silent.sum()), "|", color=RED, clip_on=False, label="no answer")
    axes.set_ylim(bottom=own[~silent].min(initial=0))
    axes.locator_params(axis="y", steps=[1, 2, 5, 10])
    axes.yaxis.set_major_formatter(_percent)
    axes.grid(color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)


def _risk_bound(subject: Subject, case: Case) -> float:
    """Clipped to [0, 1], so an infinite gap is drawn at 1. It is NaN where the PUB raises or gives no number."""
    try:
        return float(min(max(case.rate + subject.gap(case), 0), 1))
    except Refusal:
        return math.nan


def _percent(rate: float, _: object) -> str:
    return f"{100 * rate:g}%"
