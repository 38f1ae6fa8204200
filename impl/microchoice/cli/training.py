"""The commands that train: ``certify`` and ``compare``."""

import pkgutil
from typing import TYPE_CHECKING, Annotated, Any

import typer

from microchoice.cli import options
from microchoice.cli.options import Source
from microchoice.cli.output import show, warn, what_was_read, working
from microchoice.errors import InputError, require_choice
from microchoice.registry import DEFAULT_KIND, Kind, certificate_options, get_kind, kinds

if TYPE_CHECKING:
    from microchoice.io.predictions import Predicted
    from microchoice.io.read import Loaded


def certify(
    source: Source,
    given: dict[str, Any],
    predictions: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="Train nothing, and certify the model that predicted this column."
        ),
    ] = None,
    scores: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="Train nothing, and set a threshold on these scores for --min-recall."
        ),
    ] = None,
    json: options.Json = False,
    out: Annotated[str | None, typer.Option(metavar="CERT.json", help="Store the certificate.")] = None,
    plot: options.Plot = None,
) -> None:
    """Bound a classifier's true error rate.

    It trains one on DATA. With --predictions it bounds any model instead, from what that
    predicted for rows that played no part in making or choosing it.
    """
    from microchoice.certificate import gates
    from microchoice.certificate.base import described
    from microchoice.render.writing import require_writable, would_replace, write_atomically
    from microchoice.request import Request

    if predictions is not None and scores is not None:
        raise InputError("give --predictions or --scores, and not both")
    inputs, column = _inputs(source, given), scores if predictions is None else predictions
    if out is not None:
        require_writable(out, inputs=inputs)
    _require_plot_file(plot, (*inputs, out))
    loaded: Loaded | Predicted
    with working():
        kind = (
            _trained_kind(given)
            if column is None
            else _fixed_kind(given, "predictions" if scores is None else "scores")
        )
        for option in (each for each in kind.every_option if each.file_reader and each.name in given):
            given[option.name] = pkgutil.resolve_name(option.file_reader or "")(
                given[option.name], source.hints()
            )
        request = Request(kind.name, **given)
        loaded = source.read(request.columns) if column is None else source.read_predictions(column, request)
        certificate = request.certify(loaded.table, loaded.labels, groups=loaded.groups, beside=loaded.beside)

    failures = gates.failures(certificate)
    spared = [file for file in (out, plot) if failures and file is not None and would_replace(file)]
    try:  # Each output is attempted even if the other fails: an unseeded run cannot be had again.
        if out is not None and out not in spared:
            write_atomically(out, certificate.to_json().encode())
    finally:
        if json:
            warn(*what_was_read(loaded))
            show(certificate.to_json().splitlines())
        else:
            show([*what_was_read(loaded), *described(certificate).summary()])
        warn(*(f"warning: {warning}" for warning in certificate.warnings))
    if plot is not None and plot not in spared:
        certificate.plot(plot)
    if failures:
        warn(*failures, *(f"The gate failed, so {file} is left as it was." for file in spared))
        raise typer.Exit(1)


def _trained_kind(given: dict[str, Any]) -> Kind:
    able = [kind.name for kind in kinds() if kind.takes == "features"]
    return get_kind(require_choice("model", given.pop("model", DEFAULT_KIND), able))


def _fixed_kind(given: dict[str, Any], takes: str) -> Kind:
    """A flag for training is refused, even if it is given its default value."""
    kind = next(kind for kind in kinds() if kind.takes == takes)
    others = {option.name for option in (*kind.every_option, *certificate_options())}
    if flags := [
        f"--{'no-' * (value is False)}{name.replace('_', '-')}"
        for name, value in given.items()
        if name not in others
    ]:
        raise InputError(f"with --{takes} nothing is trained, so there is no use for {', '.join(flags)}")
    return kind


def _inputs(source: Source, given: dict[str, Any]) -> tuple[str | None, ...]:
    """The files that no output may replace."""
    files = {option.name for kind in kinds() for option in kind.every_option if option.metavar == "FILE"}
    return source.data, given.get("pub", "").rpartition(":")[0] or None, *map(given.get, files)


def _require_plot_file(plot: str | None, inputs: tuple[str | None, ...]) -> None:
    if plot is not None:
        from microchoice.render.plots import require_plot_file

        require_plot_file(plot, inputs=inputs)


def compare(
    source: Source, given: dict[str, Any], json: options.Json = False, plot: options.Plot = None
) -> None:
    """Show our bounds beside an ordinary model and other rivals.

    All our methods are shown, unless --method names one. --pub and --n-test go to those that can take them,
    and to Gat (2001).
    """
    from microchoice.comparison import compare as run
    from microchoice.comparison import contest_of
    from microchoice.comparison.result import comparison_text

    _require_plot_file(plot, _inputs(source, given))
    with working():
        contest_of(**given)  # Bad options are refused before the file is read.
        loaded = source.read()
        comparison = run(loaded.table, loaded.labels, groups=loaded.groups, **given)
    if json:
        warn(*what_was_read(loaded))
        show(comparison.to_json().splitlines())
    else:
        show([*what_was_read(loaded), *comparison_text(comparison)])
    warn(*(f"warning: {warning}" for warning in comparison.warnings))
    if plot is not None:
        comparison.plot(plot)
