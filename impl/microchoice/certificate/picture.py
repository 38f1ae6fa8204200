"""What a certificate's picture shows: the run that led to the classifier, and the bounds that it ends with."""

from typing import Any

from matplotlib.figure import Figure, FigureBase

from microchoice.certificate.description import MOST_ROWS, Description
from microchoice.render import plots
from microchoice.render.bars import Bar, Chart
from microchoice.render.text import clipped, confidence

_TRACE_HEIGHT, _CHART_WIDTH = 4.5, 10


def figure(d: Description[Any]) -> Figure:
    """The trace of a run, with the chart under it if other rates are bounded. Without a run, the chart alone."""
    c = d.c
    seed = "" if c.seed is None else f", seed {c.seed}"
    title = f"Method {c.method}, {plots.pub_label(c.pub, built_in=c.pub_built_in)}, n = {c.n:,}{seed}"
    bars, sizes = chart(d, MOST_ROWS), _run(d)
    height = plots.chart_height(bars)
    if sizes is None:
        plots.draw_chart(whole := _blank(_CHART_WIDTH, height), bars, title)
    elif len(c.guarantees) == 1:
        _draw_trace(whole := _blank(8, _TRACE_HEIGHT), d, sizes, title)
    else:
        whole = _blank(_CHART_WIDTH, _TRACE_HEIGHT + height)
        above, below = whole.subfigures(
            2, squeeze=False, height_ratios=[_TRACE_HEIGHT, height], hspace=0.05
        ).flat
        _draw_trace(above, d, sizes, title)
        plots.draw_chart(below, bars, "The classifier kept")
    return whole


def small_trace(d: Description[Any]) -> bytes | None:
    """The trace of a run as SVG, with none of the user's words, and in a size that a phone can show."""
    if (sizes := _run(d)) is None:
        return None
    _draw_trace(whole := _blank(5.2, 3.7), d, sizes, "", legend_columns=2)
    return plots.drawn(whole, "svg")


def chart(d: Description[Any], most: int) -> Chart:
    """The classifier beside the majority class, and at most this many classes and candidates."""
    c = d.c
    parts = {
        "All classes together": [
            Bar("This model", c.train_errors / c.n, c.risk_bound),
            Bar("Always the commonest class", c.majority_errors / c.rows, None, is_baseline=True),
        ]
    }
    for rate in d.sliced_rates():
        places, size = rate.worst(most), len(rate.names)
        which = f"Each {rate.noun}" if len(places) == size else f"The worst {most} of {size:,} {rate.plural}"
        heading = which if rate.by == "class" and which not in parts else f"{which}: {rate.words}"
        parts[clipped(heading, 60)] = [Bar(rate.names[i], rate.counted(i), rate.bound(i)) for i in places]
    if places := d.best_candidates(most):
        which = (
            "Each candidate"
            if len(places) == len(c.trace)
            else f"The best {most} of {len(c.trace):,} candidates"
        )
        parts[which] = [
            Bar(d.candidate_name(j), c.trace[j].errors / c.n, c.trace[j].risk_bound) for j in places
        ]
    level = clipped(confidence(c.delta), 20)
    together = f"bounds, which hold together with {level} confidence"
    counted = "training rows" if d.is_trained_on_counted_rows else "counted rows"
    return Chart(
        parts,
        bound_key=together if c.guarantees[1:] or d.candidates() else f"bound ({level} confidence)",
        count_key=f"errors on the {counted} (not a bound)",
    )


def _run(d: Description[Any]) -> tuple[str, list[int]] | None:
    """A trace of one entry, as a fitted tree has, shows no run."""
    return d.sizes() if len(d.c.trace) > 1 else None


def _blank(width: float, height: float) -> Figure:
    return plots.NotebookFigure(figsize=(width, height), layout="constrained")


def _draw_trace(
    into: FigureBase, d: Description[Any], sizes: tuple[str, list[int]], title: str, legend_columns: int = 4
) -> None:
    c = d.c
    plots.draw_trace(
        into,
        *sizes,
        bounds=[step.risk_bound for step in c.trace],
        rates=[step.errors / c.n for step in c.trace],
        kept=c.step,
        delta=c.delta,
        majority_rate=c.majority_errors / c.rows,
        title=title,
        legend_columns=legend_columns,
    )
