"""The commands that train: ``certify`` and ``compare``."""

from typing import Annotated

import typer

from microchoice.cli import options
from microchoice.cli.options import Training, with_training_options
from microchoice.cli.output import show, warn, what_was_read, working
from microchoice.errors import InputError
from microchoice.report.text import percent_up


@with_training_options
def certify(
    training: Training,
    max_risk: Annotated[
        float | None, typer.Option(metavar="R", help="Exit with 1 if the bound is above R.")
    ] = None,
    json: options.Json = False,
    out: Annotated[str | None, typer.Option(metavar="CERT.json", help="Store the certificate.")] = None,
    plot: options.Plot = None,
) -> None:
    """Train a classifier and bound its true error rate."""
    from microchoice.models.by_name import certify_model
    from microchoice.report.writing import require_writable, write_atomically

    if max_risk is not None and not 0 <= max_risk <= 1:
        raise InputError(f"--max-risk is a rate from 0 to 1, such as 0.05, not {max_risk}")
    if out is not None:
        require_writable(out, inputs=training.inputs())
    if plot is not None:
        from microchoice.report import plots

        plots.require_plot_file(plot, inputs=(*training.inputs(), out))
    chosen = training.model_options()
    with working():
        loaded = training.read()
        certificate = certify_model(training.model, loaded.table, loaded.labels, **chosen)

    try:  # Each output is attempted even if the other fails: an unseeded run cannot be had again.
        if out is not None:
            write_atomically(out, certificate.to_json().encode())
    finally:
        if json:
            warn(*what_was_read(loaded))
            show(certificate.to_json().splitlines())
        else:
            show([*what_was_read(loaded), *certificate._description()])
        warn(*(f"warning: {warning}" for warning in certificate.warnings))
    if plot is not None:
        certificate.plot(plot)
    if max_risk is not None and certificate.risk_bound > max_risk:
        warn(f"The bound, {percent_up(certificate.risk_bound)}, is above --max-risk {max_risk}.")
        raise typer.Exit(1)


@with_training_options
def compare(training: Training, json: options.Json = False, plot: options.Plot = None) -> None:
    """Show our bounds beside a holdout and other rivals.

    All our methods are shown, unless --method names one. --pub and --n-test go to those that can take them,
    and to Gat (2001).
    """
    from microchoice.comparison import compare as run
    from microchoice.comparison.result import comparison_text

    if plot is not None:
        from microchoice.report import plots

        plots.require_plot_file(plot, inputs=training.inputs())
    chosen = training.model_options()
    with working():
        loaded = training.read()
        comparison = run(loaded.table, loaded.labels, model=training.model, **chosen)
    if json:
        warn(*what_was_read(loaded))
        show(comparison.to_json().splitlines())
    else:
        show([*what_was_read(loaded), *comparison_text(comparison)])
    warn(*(f"warning: {warning}" for warning in comparison.warnings))
    if plot is not None:
        comparison.plot(plot)
