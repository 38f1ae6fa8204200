"""What a certificate's picture shows: the run that led to the classifier, and the bounds that it ends with."""

from matplotlib.figure import Figure, FigureBase

from microchoice.certificate import wording
from microchoice.certificate.fields import Fields
from microchoice.render import plots
from microchoice.render.bars import Bar, Chart
from microchoice.render.text import clipped, confidence

_TRACE_HEIGHT, _CHART_WIDTH = 4.5, 10


def figure(c: Fields) -> Figure:
    """The trace of a run, with the chart under it if the classes are bounded. Without a run, the chart alone."""
    seed = "" if c.seed is None else f", seed {c.seed}"
    title = f"Method {c.method}, {plots.pub_label(c.pub, built_in=c.pub_built_in)}, n = {c.n:,}{seed}"
    bars, sizes = chart(c, wording.MOST_ROWS), _run(c)
    height = plots.chart_height(bars)
    if sizes is None:
        plots.draw_chart(whole := _blank(_CHART_WIDTH, height), bars, title)
    elif c.class_bounds is None:
        _draw_trace(whole := _blank(8, _TRACE_HEIGHT), c, sizes, title)
    else:
        whole = _blank(_CHART_WIDTH, _TRACE_HEIGHT + height)
        above, below = whole.subfigures(
            2, squeeze=False, height_ratios=[_TRACE_HEIGHT, height], hspace=0.05
        ).flat
        _draw_trace(above, c, sizes, title)
        plots.draw_chart(below, bars, "The classifier kept")
    return whole


def small_trace(c: Fields) -> bytes | None:
    """The trace of a run as SVG, with none of the user's words, and in a size that a phone can show."""
    if (sizes := _run(c)) is None:
        return None
    _draw_trace(whole := _blank(5.2, 3.7), c, sizes, "", legend_columns=2)
    return plots.drawn(whole, "svg")


def chart(c: Fields, most: int) -> Chart:
    """The classifier beside the majority class, and at most this many classes and candidates."""
    parts = {
        "All classes together": [
            Bar("This model", c.train_errors / c.n, c.risk_bound),
            Bar("Always the commonest class", c.majority_errors / c.rows, None, is_baseline=True),
        ]
    }
    if c.class_counts:
        places, bounds = wording.worst_classes(c, most), c.class_bounds or [None] * len(c.classes)
        which = (
            "Each class"
            if len(places) == len(c.classes)
            else f"The worst {most} of {len(c.classes):,} classes"
        )
        parts[which] = [Bar(repr(c.classes[y]), wording.rate(c.class_counts[y]), bounds[y]) for y in places]
    if places := wording.best_candidates(c, most):
        which = (
            "Each candidate"
            if len(places) == len(c.trace)
            else f"The best {most} of {len(c.trace):,} candidates"
        )
        parts[which] = [
            Bar(wording.candidate_name(c, j), c.trace[j].errors / c.n, c.trace[j].risk_bound) for j in places
        ]
    level = clipped(confidence(c.delta), 20)
    together = f"bounds, which hold together with {level} confidence"
    counted = "counted rows" if c.model == "fixed" else "training rows"
    return Chart(
        parts,
        bound_key=together if c.class_bounds or c._candidates() else f"bound ({level} confidence)",
        count_key=f"errors on the {counted} (not a bound)",
    )


def _run(c: Fields) -> tuple[str, list[int]] | None:
    """A trace of one entry, as a fitted tree has, shows no run."""
    return c._sizes() if len(c.trace) > 1 else None


def _blank(width: float, height: float) -> Figure:
    return plots.NotebookFigure(figsize=(width, height), layout="constrained")


def _draw_trace(
    into: FigureBase, c: Fields, sizes: tuple[str, list[int]], title: str, legend_columns: int = 4
) -> None:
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
