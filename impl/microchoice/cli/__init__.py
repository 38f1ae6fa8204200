"""The command line. Commands import what they need when they run, so that ``--help`` answers at once."""

import sys
from typing import Annotated

import typer

from microchoice import __version__
from microchoice.cli import pubs, stored, training
from microchoice.cli.faults import exit_status
from microchoice.cli.output import show
from microchoice.errors import no_data_warnings

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
app.command()(training.certify)
app.command()(training.compare)
app.command()(stored.show)
app.command()(stored.verify)
app.command()(stored.predict)
app.command()(pubs.pubs)
app.command()(pubs.check_pub)


def _show_version(wanted: bool) -> None:
    if wanted:
        show([f"microchoice {__version__}"])
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Bound a classifier's true error rate from its training run alone.

    Exit status: 0 done; 1 a check said no; 2 bad input or usage, or a fault of the system.
    """


def main() -> None:
    """Run the command that the arguments name."""
    with no_data_warnings():  # Each command prints its own.
        status = exit_status(lambda: app(prog_name="microchoice"))
    sys.exit(status)
