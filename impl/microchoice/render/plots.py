"""A trace and a chart of bounds as pictures, and what all the pictures share."""

import io
import os
import textwrap
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from microchoice.errors import InputError
from microchoice.render.bars import Chart
from microchoice.render.lettering import legible
from microchoice.render.text import clipped, clipped_apart, confidence, count_of, percent_up, printable
from microchoice.render.writing import require_writable, write_atomically

_FORMATS = ("png", "svg", "pdf")
BLUE, PALE_BLUE, ORANGE, GREY, INK, RED = "#0b62a4", "#7db8e0", "#d9730d", "#b3b3b3", "#222222", "#b3261e"
_LINEAR_STEPS = 100  # Longer runs get a logarithmic axis: the best step is often an early one.
_MOST_POINTS = 500
_LONGEST_NAME, _LONGEST_LABEL, _TITLE_WIDTH = 30, 44, 85
# Text is left to the viewer's fonts, and the ids are not random.
_SVG: Any = {"svg.fonttype": "none", "svg.hashsalt": "microchoice"}


def require_plot_file(file: str, *, inputs: tuple[str | None, ...] = ()) -> None:
    """Refuse an unknown format, or a destination that cannot be written, before the work is done."""
    _format(file)
    require_writable(file, inputs=inputs)


class NotebookFigure(Figure):
    """A figure that a notebook shows even if pyplot has never been imported."""

    def _repr_png_(self) -> bytes:
        return drawn(self, "png")


def draw_trace(
    figure: FigureBase,
    unit: str,
    steps: Sequence[int],
    *,
    bounds: Sequence[float],
    rates: Sequence[float],
    kept: int,
    delta: float,
    majority_rate: float,
    title: str,
    legend_columns: int = 4,
) -> None:
    """The training error and the bound, by "step" or by "split"."""
    is_tree = unit == "split"
    axes = figure.add_subplot()
    _by_step(axes, steps, bounds, BLUE, f"bound ({confidence(delta)} confidence)")
    _by_step(axes, steps, rates, ORANGE, "training error")
    axes.axhline(majority_rate, color=INK, linestyle=":", linewidth=1, label="majority class")
    which = count_of(steps[kept], unit) if is_tree else f"{unit} {steps[kept]:,}"
    label, marked = f"kept: {which}, bound {percent_up(bounds[kept])}", [bounds[kept], rates[kept]]
    axes.plot(
        [steps[kept]] * 2, marked, "o-", color=INK, linewidth=1, markersize=5, clip_on=False, label=label
    )

    last = steps[-1]
    if last > _LINEAR_STEPS:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.set_yscale("function", functions=(lambda rate: np.sqrt(np.abs(rate)), np.square))
    axes.set_yticks([0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1])
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set(xlim=(0, max(last, 1)), ylim=(0, 1.04), ylabel="error rate (square-root scale)")
    axes.set_xlabel(
        ("splits in the tree" if is_tree else "step") + (" (log scale)" if last > _LINEAR_STEPS else "")
    )
    axes.grid(color="#e8e8e8")
    axes.set_title(textwrap.fill(printable(title), _TITLE_WIDTH), loc="left", fontsize=11, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        loc="outside lower center", ncols=legend_columns, frameon=False, fontsize=9, columnspacing=1.4
    )


def chart_height(chart: Chart) -> float:
    """In inches."""
    return 1.3 + 0.29 * sum(1.4 + len(bars) for bars in chart.parts.values())


def draw_chart(figure: FigureBase, chart: Chart, title: str) -> None:
    """A row for each bar: its name, its bound with the counted rate inside it, and both in words."""
    axes, place = figure.add_subplot(), 0.0

    def write(words: str, side: int, **style: Any) -> None:
        style |= {"va": "center", "ha": "left" if side else "right", "fontsize": 9, "parse_math": False}
        style |= {"xycoords": ("axes fraction", "data"), "textcoords": "offset points"}
        axes.annotate(words, (side, place), (8 if side else -8, 0), **style)

    for heading, bars in chart.parts.items():
        write(heading, 0, weight="bold")
        for name, bar in zip(clipped_apart([bar.name for bar in bars], _LONGEST_LABEL), bars, strict=True):
            place += 1
            write(name, 0)
            write(bar.words, 1)
            if bar.bound is not None:
                axes.barh(place, bar.bound, 0.72, color=PALE_BLUE)
            axes.barh(place, bar.rate or 0, 0.3, color=GREY if bar.is_baseline else ORANGE)
        place += 1.4
    axes.set(xlim=(0, chart.reach), ylim=(place - 0.7, -0.5), yticks=[], xlabel="error rate", axisbelow=True)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")
    axes.grid(color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(printable(title), x=0.01, ha="left", fontsize=11, parse_math=False)
    key = [Patch(color=PALE_BLUE, label=chart.bound_key), Patch(color=ORANGE, label=chart.count_key)]
    figure.legend(handles=key, loc="outside lower center", ncols=2, frameon=False, fontsize=9)


def short(name: str) -> str:
    return clipped(name, _LONGEST_NAME)


def pub_label(name: str, *, built_in: bool) -> str:
    return f"{'PUB' if built_in else 'outside PUB'} {short(name)}"


def _by_step(axes: Axes, steps: Sequence[int], rates: Sequence[float], colour: str, label: str) -> None:
    """A line; or, where steps crowd, the least rate in each group of steps, with a band up to the greatest."""
    starts = np.arange(len(rates))
    if len(rates) > _LINEAR_STEPS + 1:
        starts = np.unique(np.geomspace(1, len(rates), _MOST_POINTS).round().astype(np.int64)) - 1
    least, greatest = np.minimum.reduceat(rates, starts), np.maximum.reduceat(rates, starts)
    axes.fill_between(np.take(steps, starts), least, greatest, color=colour, alpha=0.25, linewidth=0)
    axes.plot(np.take(steps, starts), least, color=colour, linewidth=1.1, label=label)


def _format(file: str) -> str:
    suffix = Path(file).suffix.lower().removeprefix(".")
    if suffix not in _FORMATS:
        raise InputError(f"cannot draw {file}: the name must end in .png, .svg or .pdf")
    return suffix


def saved(figure: Figure, file: str | os.PathLike[str] | None) -> Figure:
    """The figure, after writing it to ``file`` if there is one."""
    if file is not None:
        write_atomically(os.fspath(file), drawn(figure, _format(os.fspath(file))))
    return figure


def drawn(figure: Figure, kind: str) -> bytes:
    """The content of a "png", "svg" or "pdf" file."""
    picture, is_svg = io.BytesIO(), kind == "svg"
    with warnings.catch_warnings(), rc_context(_SVG), nullcontext() if is_svg else legible(figure):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The viewer of an SVG has fonts of its own.
        figure.savefig(picture, format=kind, dpi=130, metadata={"Date": None} if is_svg else None)
    return picture.getvalue()
