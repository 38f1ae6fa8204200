"""The commands that train: ``certify`` and ``compare``."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from microchoice.cli import options
from microchoice.cli.options import Training, with_training_options
from microchoice.cli.output import show, warn, what_was_read, working
from microchoice.errors import InputError
from microchoice.render.text import percent_up

if TYPE_CHECKING:
    from microchoice.io.predictions import Predicted
    from microchoice.io.read import Loaded
    from microchoice.kinds import Certificate

_FOR_TRAINING = ("model", "method", "positive", "max_steps", "keep", "n_test", "bias", "scale", "restarts")


@with_training_options
def certify(
    training: Training,
    context: typer.Context,
    predictions: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="Train nothing, and certify the model that predicted this column."
        ),
    ] = None,
    per_class: Annotated[
        bool,
        typer.Option(
            "--per-class", help="Bound each class's miss rate too. For --predictions, untouched and binned."
        ),
    ] = False,
    max_risk: Annotated[
        float | None, typer.Option(metavar="R", help="Exit with 1 if the bound is above R, such as 0.05.")
    ] = None,
    max_class_risk: Annotated[
        float | None,
        typer.Option(metavar="R", help="Exit with 1 if a class's bound is above R. It implies --per-class."),
    ] = None,
    json: options.Json = False,
    out: Annotated[str | None, typer.Option(metavar="CERT.json", help="Store the certificate.")] = None,
    plot: options.Plot = None,
) -> None:
    """Bound a classifier's true error rate.

    It trains a perceptron or a tree on DATA. With --predictions it bounds any model instead, from what that
    predicted for rows that played no part in making or choosing it.
    """
    from microchoice.render.writing import require_writable, would_replace, write_atomically

    for flag, limit in (("--max-risk", max_risk), ("--max-class-risk", max_class_risk)):
        if limit is not None and not 0 <= limit <= 1:
            raise InputError(f"{flag} is a rate from 0 to 1, such as 0.05, not {limit}")
    if out is not None:
        require_writable(out, inputs=training.inputs())
    if plot is not None:
        from microchoice.render import plots

        plots.require_plot_file(plot, inputs=(*training.inputs(), out))
    if (max_risk, max_class_risk) != (None, None) and (predictions is None or training.group is not None):
        _require_seed(training.seed)
    per_class = per_class or max_class_risk is not None
    loaded: Loaded | Predicted
    with working():
        if predictions is None:
            loaded, certificate = _trained(training, per_class)
        else:
            _refuse_training_flags(context)
            loaded, certificate = _predicted(training, predictions, per_class)

    excesses = _excesses(certificate, max_risk, max_class_risk)
    spared = [file for file in (out, plot) if excesses and file is not None and would_replace(file)]
    try:  # Each output is attempted even if the other fails: an unseeded run cannot be had again.
        if out is not None and out not in spared:
            write_atomically(out, certificate.to_json().encode())
    finally:
        if json:
            warn(*what_was_read(loaded))
            show(certificate.to_json().splitlines())
        else:
            show([*what_was_read(loaded), *certificate._description()])
        warn(*(f"warning: {warning}" for warning in certificate.warnings))
    if plot is not None and plot not in spared:
        certificate.plot(plot)
    if excesses:
        warn(*excesses, *(f"The gate failed, so {file} is left as it was." for file in spared))
        raise typer.Exit(1)


def _require_seed(seed: int | None) -> None:
    from microchoice.numerics.draws import resolve_seed

    if seed is None:
        raise InputError(
            "this run draws at random, so a gate needs a fixed seed, or every rerun would be a new chance to pass. "
            f"Write down --seed {resolve_seed(None)} (a fresh one), and keep it whatever the result"
        )


def _trained(training: Training, per_class: bool) -> tuple["Loaded", "Certificate"]:
    from microchoice.kinds.by_name import certify_model

    chosen = training.model_options()
    if per_class:
        training.require_per_class()
    loaded = training.read()
    chosen |= {"per_class": per_class, "groups": loaded.groups}
    return loaded, certify_model(training.model, loaded.table, loaded.labels, **chosen)


def _refuse_training_flags(context: typer.Context) -> None:
    """Even one that is given its default value."""
    given = [
        "/".join([*flag.opts, *flag.secondary_opts])
        for flag in context.command.params
        if flag.name in _FOR_TRAINING
        and (source := context.get_parameter_source(flag.name))
        and source.name != "DEFAULT"
    ]
    if given:
        raise InputError(f"with --predictions nothing is trained, so there is no use for {', '.join(given)}")


def _predicted(training: Training, column: str, per_class: bool) -> tuple["Predicted", "Certificate"]:
    """The certificate that Python would give, with what only the file can tell."""
    from microchoice.kinds.fixed.predictions import certify_predicted, predicted_rows

    loaded = training.read_predictions(column)
    rows, strangers = predicted_rows(loaded.labels, loaded.predicted)
    options = (training.delta, training.pub, per_class, loaded.groups, training.seed, training.assume or ())
    return loaded, certify_predicted(
        replace(rows, columns=loaded.columns, ids=loaded.ids), strangers, *options
    )


def _excesses(certificate: "Certificate", max_risk: float | None, max_class_risk: float | None) -> list[str]:
    """A line for each bound that is above its limit."""
    lines = []
    if max_risk is not None and certificate.risk_bound > max_risk:
        lines.append(f"The bound, {percent_up(certificate.risk_bound)}, is above --max-risk {max_risk}.")
    if max_class_risk is not None:
        lines += [
            f"The bound of class {label!r}, {percent_up(bound)}, is above --max-class-risk {max_class_risk}."
            for label, bound in zip(certificate.classes, certificate.class_bounds or (), strict=True)
            if bound > max_class_risk
        ]
    return lines


@with_training_options
def compare(training: Training, json: options.Json = False, plot: options.Plot = None) -> None:
    """Show our bounds beside an ordinary model and other rivals.

    All our methods are shown, unless --method names one. --pub and --n-test go to those that can take them,
    and to Gat (2001).
    """
    from microchoice.comparison import compare as run
    from microchoice.comparison.result import comparison_text

    if plot is not None:
        from microchoice.render import plots

        plots.require_plot_file(plot, inputs=training.inputs())
    chosen = training.model_options()
    with working():
        loaded = training.read()
        comparison = run(loaded.table, loaded.labels, model=training.model, groups=loaded.groups, **chosen)
    if json:
        warn(*what_was_read(loaded))
        show(comparison.to_json().splitlines())
    else:
        show([*what_was_read(loaded), *comparison_text(comparison)])
    warn(*(f"warning: {warning}" for warning in comparison.warnings))
    if plot is not None:
        comparison.plot(plot)
