"""The commands that take a stored certificate: ``show``, ``verify`` and ``predict``."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from microchoice.cli import options, output
from microchoice.cli.output import show_bytes, warn, what_was_read, working
from microchoice.errors import InputError, MismatchError, listing
from microchoice.render.text import printable

if TYPE_CHECKING:
    from microchoice.certificate.base import Certificate
    from microchoice.certificate.description import Description
    from microchoice.data.beside import Column
    from microchoice.io.predictions import Predicted
    from microchoice.io.read import Loaded
    from microchoice.io.selection import Roles
    from microchoice.io.sheet import Hints

_OTHER_KINDS = (".pdf", ".png", ".svg", ".docx", ".json")
CertificateFile = Annotated[str, typer.Argument(metavar="CERT.json", help="What certify --out wrote.")]
Data = Annotated[
    str | None,
    typer.Argument(
        metavar="DATA",
        help="A table, or - for standard input. A certificate of the built-in data needs none.",
    ),
]
OutsidePub = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE.py:OBJECT",
        help="Not needed. It runs this PUB's code, and holds the certificate to its values too.",
    ),
]


def _column_of(what: str) -> Any:
    return typer.Option(metavar="COLUMN", help=f"The column of the {what}. [default: the certificate's]")


def show(
    certificate: CertificateFile,
    steps: Annotated[bool, typer.Option("--steps", help="Show every step, in the paper's symbols.")] = False,
    json: options.Json = False,
    html: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a page for a reviewer, in place of the text.")
    ] = None,
) -> None:
    """Describe a stored certificate. Only verify checks it against the data."""
    from microchoice.certificate.base import described
    from microchoice.render.steps import steps_json
    from microchoice.render.writing import require_writable

    if html is not None:
        require_writable(html, inputs=(certificate,))
        if Path(html).suffix.lower() in _OTHER_KINDS:
            raise InputError(
                f"--html writes HTML, so name the file .html, not {html}; a browser can print it as PDF"
            )
    stored = _load_unedited(certificate)
    if fault := stored.range_fault():
        raise InputError(f"{certificate}: the certificate is malformed: {fault}")
    description = described(stored)
    if html is not None:
        _write_page(description, certificate, html, steps=steps)
    if json:
        output.show(steps_json(description.steps()) if steps else stored.to_json().splitlines())
    elif html is None:
        output.show(
            [*description.summary(), *(["", *description.workings(sys.stdout.encoding)] if steps else [])]
        )
    warn(*(f"warning: {warning}" for warning in stored.warnings))


def _write_page(description: "Description[Any]", source: str, file: str, *, steps: bool) -> None:
    """The page names the certificate's file, but not its folder. A stream has no name to give."""
    from microchoice.certificate.page import page
    from microchoice.render.writing import write_atomically

    name = Path(source).name if source != "-" and Path(source).is_file() else "CERT.json"
    built_in = not description.c.groups and _is_of_the_built_in_data(description.c)
    write_atomically(file, page(description, name, steps=steps, needs_data=not built_in).encode())
    warn(f"Wrote {file}.")


def verify(
    given: dict[str, Any],
    certificate: CertificateFile,
    data: Data = None,
    pub: OutsidePub = None,
    label: Annotated[str | None, _column_of("labels")] = None,
    predictions: Annotated[str | None, _column_of("predictions")] = None,
    scores: Annotated[str | None, _column_of("scores")] = None,
    group: Annotated[str | None, _column_of("groups")] = None,
    model_file: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Check that this is the model's file that was recorded."),
    ] = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
) -> None:
    """Check a certificate against the data that was certified.

    The values of a PUB that is not built in are held to a built-in one, without running its code.
    """
    from microchoice.data.beside import Column
    from microchoice.io.selection import Roles
    from microchoice.io.sheet import Hints
    from microchoice.verification.checks import verify as check

    stored = _load(certificate)
    flags = Roles(label, group, _model_column(stored, {"predictions": predictions, "scores": scores}))
    if stored.groups and stored.groups.column is None and group is None:
        raise InputError("this certificate does not say which column holds the groups; name it with --group")
    if spare := given.keys() - stored.asked.keys():
        raise InputError(f"this certificate reads no column for {listing(sorted(spare))}")
    beside = [
        Column(option, name)
        for option in stored.column_options
        for name in given.get(option.name, stored.asked[option.name])
    ]
    _require_data(stored, data, f"the data that was certified: microchoice verify {certificate} DATA")
    try:
        loaded = _read_certified(stored, data, flags, Hints(header, decimal, encoding=encoding), beside)
    except MismatchError as error:
        output.show(_verdict(stored, mismatch=f"data: {error}"))
        raise typer.Exit(1) from error
    with working():
        columns = {
            option.name: {each.name: each.values for each in loaded.beside if each.option == option}
            for option in stored.column_options
        }
        result = check(
            stored,
            loaded.table,
            loaded.labels,
            pub=pub,
            groups=loaded.groups,
            model_file=model_file,
            **columns,
        )
    verdict = _verdict(stored, result.mismatch, result.cannot_know, result.doubts, ran_pub=pub is not None)
    output.show([*what_was_read(loaded), "", *verdict])
    warn(*(f"warning: {warning}" for warning in result.warnings if warning not in result.doubts))
    raise typer.Exit(0 if result else 1)


def predict(
    certificate: CertificateFile,
    data: Data = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Write here instead of printing.")] = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
) -> None:
    """Apply the classifier in a certificate to new rows.

    It prints CSV with one prediction a row.
    """
    from microchoice.certificate.base import HOLDS_NO_MODEL
    from microchoice.cli.predictions import prediction_lines
    from microchoice.data.levels import unseen_levels
    from microchoice.io.read import read_for_classifier
    from microchoice.io.sheet import Hints
    from microchoice.render.writing import require_writable, write_atomically

    if out:
        require_writable(out, inputs=(certificate, data))
    stored = _load_unedited(certificate)
    if stored.kind.takes != "features":
        raise InputError(f"{certificate}: {HOLDS_NO_MODEL}")
    _require_data(stored, data, f"the rows to predict: microchoice predict {certificate} DATA")
    loaded = read_for_classifier(data, Hints(header, decimal, stored.columns, encoding=encoding))
    lines = prediction_lines(stored.predict(loaded.table).tolist())
    warn(*what_was_read(loaded), *unseen_levels(loaded.table, stored.columns))
    content = "".join(f"{line}\n" for line in lines).encode()
    if out:
        write_atomically(out, content)
    else:
        show_bytes(content)


def _model_column(certificate: "Certificate", flags: dict[str, str | None]) -> str | None:
    """The flag for the predictions or the scores. A certificate from Python does not say which column has them."""
    takes = certificate.kind.takes
    if takes == "estimators":
        raise InputError(
            "this certificate is of a CertifiedClassifier, and holds no model; verify it in Python, with the "
            "fitted one: microchoice.verify(certificate, X, y, model=fitted)"
        )
    if spare := [name for name, column in flags.items() if column is not None and name != takes]:
        what = f"holds its {certificate.model}" if takes == "features" else f"is of {takes}"
        raise InputError(f"this certificate {what}, so there is no use for --{spare[0]}")
    if takes in flags and flags[takes] is None and not certificate.columns.origin:
        raise InputError(
            f"this certificate does not say which column holds the {takes}; name it with --{takes}"
        )
    return flags.get(takes)


def _read_certified(
    certificate: "Certificate", data: str | None, flags: "Roles", hints: "Hints", beside: "Sequence[Column]"
) -> "Loaded | Predicted":
    from microchoice.io.predictions import Answers, read_certified_predictions
    from microchoice.io.read import read_for_classifier

    columns, classes = certificate.columns, certificate.classes
    group = certificate.groups.column if certificate.groups else None
    hints = replace(hints, certified_rows=certificate.rows)
    if certificate.kind.takes != "features":
        answers = Answers(certificate.kind.takes == "scores", certificate.asked.get("abstain"), beside)
        return read_certified_predictions(data, flags, hints, columns, classes, group, answers)
    loaded = read_for_classifier(
        data, replace(hints, expected=columns), classes=classes, flags=flags, group=group, beside=beside
    )
    if new := [name for name in loaded.unused if columns.origin and name not in columns.origin.dropped]:
        raise MismatchError(f"the certified data had no column {listing(new)}")
    return loaded


def _require_data(certificate: "Certificate", data: str | None, wanted: str) -> None:
    if data is None and not _is_of_the_built_in_data(certificate):
        raise InputError(f"DATA is missing, and this certificate is not of the built-in data. Name {wanted}")


def _is_of_the_built_in_data(certificate: "Certificate") -> bool:
    from microchoice.data.dataset import as_dataset, fingerprint
    from microchoice.io.read import read_for_classifier
    from microchoice.io.sheet import Hints

    if certificate.kind.takes != "features":
        return False
    try:
        loaded = read_for_classifier(None, Hints(expected=certificate.columns), classes=certificate.classes)
        data = as_dataset(loaded.table, loaded.labels, certificate.columns)
    except InputError:
        return False
    return bool(certificate.column_options) or certificate.fingerprint == fingerprint(
        data.features, data.codes
    )


def _verdict(
    certificate: "Certificate",
    mismatch: str | None,
    cannot_know: Sequence[str] = (),
    doubts: Sequence[str] = (),
    *,
    ran_pub: bool = False,
) -> list[str]:
    from microchoice.certificate.base import described

    outside = "" if certificate.pub_built_in else " (not built in)"
    issued = printable(
        f"The certificate names method {certificate.method}, with the PUB {certificate.pub}{outside}."
    )
    if mismatch is not None:
        return [printable(f"NOT VERIFIED. The first mismatch is in {mismatch}."), issued]
    has_no_least = certificate.asked.get("anytime") or any(each.losses for each in certificate.guarantees)
    held = "the exact tail" + (", and to betting unless its level is assumed" if has_no_least else "")
    code = ", and to the code that --pub names." if ran_pub else ". None of its code was run."
    return [
        "Verified: this is the certified data, the errors recount, and the theory bears out the bound.",
        described(certificate).sentence(),
        *(printable(f"But the bound may be void. {doubt}") for doubt in doubts),
        *(f"The gate {gate.flag} {gate.verdict}." for gate in certificate.gates),
        issued,
        *([] if certificate.pub_built_in else [f"That PUB's values were held to {held}{code}"]),
        "",
        "No check can know:",
        *(printable(f"  - {doubt}") for doubt in cannot_know),
    ]


def _load_unedited(file: str) -> "Certificate":
    from microchoice.certificate.checksum import is_unedited

    stored = _load(file)
    if not is_unedited(stored):
        raise InputError(f"{file}: its checksum shows an edit, so this is not what was certified")
    return stored


def _load(file: str) -> "Certificate":
    from microchoice.certificate.base import Certificate
    from microchoice.io.content import read_content
    from microchoice.limits import MAX_CERTIFICATE_BYTES

    try:
        return Certificate.from_json(read_content(file, MAX_CERTIFICATE_BYTES))
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
