"""The command line. Commands import what they need when they run, so that ``--help`` answers at once."""

import sys
from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from microchoice import __version__
from microchoice.cli import plan, pubs, stored, training
from microchoice.cli.faults import exit_status
from microchoice.cli.options import column_flags, flags_of, with_flags
from microchoice.cli.output import show
from microchoice.errors import InputError, no_data_warnings
from microchoice.registry import certificate_options, kinds


class _Command(TyperCommand):
    """It refuses a flag that is given twice, and says where an option of another command belongs."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            self._refuse_repeats(ctx, args)
            return super().parse_args(ctx, args)
        except Exception as error:  # typer does not export its errors of usage.
            flag, commands = getattr(error, "option_name", None), ctx.parent.command.commands
            owners = [name for name, each in commands.items() if any(flag in one.opts for one in each.params)]
            if not owners or self.name in owners:
                raise
            raise InputError(f"{flag} is an option of {' and '.join(owners)}, not of {self.name}") from error

    def _refuse_repeats(self, ctx: Any, args: list[str]) -> None:
        """The parser would keep the last value, in silence."""
        for flag, times in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if times == 1 or flag.multiple:
                continue
            if not getattr(flag, "is_flag", False):
                raise InputError(f"{flag.opts[0]} takes one value, but is given {times} times; keep one")
            if set(flag.opts) & set(args) and set(flag.secondary_opts) & set(args):
                raise InputError(
                    f"{flag.opts[0]} and {flag.secondary_opts[0]} contradict each other; keep one"
                )


def application() -> typer.Typer:
    """The commands, with the flags of every kind that is registered."""
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_root)
    for_files = [kind for kind in kinds() if kind.takes != "estimators"]
    to_compare = flags_of([kind for kind in for_files if kind.compare], but=certificate_options())
    for command in (
        with_flags(training.certify, flags_of(for_files)),
        with_flags(training.compare, to_compare),
        stored.show,
        with_flags(stored.verify, column_flags()),
        stored.predict,
        plan.plan,
        pubs.pubs,
        pubs.check_pub,
    ):
        app.command(cls=_Command)(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        show([f"microchoice {__version__}"])
        raise typer.Exit


def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Bound a classifier's true error rate, from its training run or from its predictions.

    Exit status: 0 done; 1 a check said no; 2 bad input or usage, or a fault of the system.
    """


def main() -> None:
    """Run the command that the arguments name."""
    with no_data_warnings():  # Each command prints its own.
        status = exit_status(lambda: application()(prog_name="microchoice"))
    sys.exit(status)
