"""The commands about PUBs: ``pubs`` and ``check-pub``."""

from typing import Annotated

import typer

from microchoice.cli import options
from microchoice.cli.output import show, working


def pubs() -> None:
    """List the fixed-classifier bounds (PUBs)."""
    from microchoice.pubs.base import AnytimePub, LossPub, Pub
    from microchoice.pubs.registry import BUILT_IN, entry_points
    from microchoice.render.text import printable

    def sampling(pub: Pub) -> str:
        return (
            pub.sampling + ", losses" * isinstance(pub, LossPub) + ", any time" * isinstance(pub, AnytimePub)
        )

    rows = [(name, sampling(pub), (pub.__doc__ or "").split("\n")[0]) for name, pub in BUILT_IN.items()]
    for name, point in entry_points().items():
        clash = " It is ignored, since it takes a built-in name." if name in BUILT_IN else ""
        rows.append((printable(name), "(not loaded)", printable(f"Not built in: {point.value}.{clash}")))
    show(f"{name:<18} {kind:<22} {summary}" for name, kind, summary in [("name", "sampling", ""), *rows])


def check_pub(
    pub: Annotated[str, typer.Argument(metavar="NAME|FILE.py:OBJECT", help="The PUB to check.")],
    plot: options.Plot = None,
) -> None:
    """Look for a counterexample to a fixed-classifier bound (PUB).

    --plot draws its risk bound beside the exact one and the paper's, even if it is refused.
    """
    from microchoice.battery import checks as battery
    from microchoice.pubs.registry import get_pub
    from microchoice.render.text import printable

    if plot is not None:
        from microchoice.render import plots

        plots.require_plot_file(plot, inputs=(pub.rpartition(":")[0],))
    with working():
        loaded = get_pub(pub)
        report = battery.check_pub(loaded)
    show(map(printable, str(report).split("\n")))
    if plot is not None:
        from microchoice.battery.figure import pub_figure

        with working():
            figure = pub_figure(loaded, passed=report.passed)
        plots.saved(figure, plot)
    if not report:
        raise typer.Exit(1)
