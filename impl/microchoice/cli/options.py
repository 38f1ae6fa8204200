"""The arguments and flags that several commands share, declared once."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from microchoice import options
from microchoice.errors import InputError
from microchoice.registry import DEFAULT_KIND, Kind, guarantee_kinds

if TYPE_CHECKING:
    from microchoice.data.beside import Column
    from microchoice.io.predictions import Predicted
    from microchoice.io.read import Loaded
    from microchoice.io.sheet import Hints
    from microchoice.request import Request

Data = Annotated[
    str | None,
    Argument(metavar="DATA", help="A table, or - for standard input. [default: the breast-cancer data]"),
]
Header = Annotated[
    bool | None, Option(help="Whether the first row holds names. [default: detected]", show_default=False)
]
Decimal = Annotated[str | None, Option(metavar=".|,", help="The decimal mark. [default: detected]")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The text's encoding, such as cp1252. [default: utf-8]")
]
Json = Annotated[bool, Option("--json", help="Print JSON instead of text.")]
Plot = Annotated[str | None, Option(metavar="FILE", help="Draw a picture, as .png, .svg or .pdf.")]


@dataclass(frozen=True)
class Source:
    """The file to certify, and how to read it."""

    data: Data = None
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="The label column, by name or number. [default: the last]")
    ] = None
    group: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="An ID that related rows share, such as a patient's. The bound is then for new groups.",
        ),
    ] = None
    drop: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Leave a column out. May be repeated.")
    ] = None
    text: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Take a column's cells as categories. May be repeated."),
    ] = None
    header: Header = None
    decimal: Decimal = None
    encoding: Encoding = None

    def hints(self) -> "Hints":
        from microchoice.io.sheet import Hints

        return Hints(self.header, self.decimal, encoding=self.encoding)

    def read(self, beside: "Sequence[Column]" = ()) -> "Loaded":
        from microchoice.io.read import read_training

        given = {name: value for name, value in vars(self).items() if value is not None and name != "data"}
        return read_training(self.data, beside=beside, **given)

    def read_predictions(self, column: str, request: "Request") -> "Predicted":
        from microchoice.io.predictions import Answers, read_predictions
        from microchoice.io.selection import Roles

        if self.data is None:
            raise InputError(f"DATA is missing: --{request.kind.takes} names a column of your own file")
        answers = Answers(request.kind.takes == "scores", request.asked.get("abstain"), request.columns)
        roles, drop, text = Roles(self.label, self.group, column), self.drop or (), self.text or ()
        return read_predictions(self.data, roles, self.hints(), drop=drop, text=text, answers=answers)


def flags_of(kinds: list[Kind], *, but: Sequence[options.Option] = ()) -> list[options.Option]:
    """``--model``, and each option that one of these kinds has a flag for."""
    trained = [kind for kind in kinds if kind.takes == "features"]
    names = [kind.name for kind in trained]
    methods = " ".join(
        f"For {kind.name}: {', '.join(each.name for each in kind.methods)}." for kind in trained
    )
    flags = {
        "model": options.Option(
            "model", DEFAULT_KIND, "The kind of classifier to train.", metavar="|".join(names)
        ),
        "method": options.Option(
            "method", None, f"How the bound is found; by default the first. {methods}", metavar="NAME"
        ),
    }
    for option in (option for kind in kinds for option in kind.every_option):
        if option.flag_type and option.name not in {each.name for each in but}:
            flags.setdefault(option.name, option)
    return list(flags.values())


def column_flags() -> list[options.Option]:
    """For ``verify``: the options whose columns a guarantee reads."""
    help = "The column that certify was given for this flag. [default: the certificate's]"
    return [replace(each.option, help=help) for each in guarantee_kinds() if each.option.holds]


def with_flags(command: Callable[..., None], flags: list[options.Option]) -> Callable[..., None]:
    """The command as typer needs it. ``source`` gets a `Source`, and ``given`` the ``flags`` that were given."""
    own = dict(inspect.signature(command).parameters)
    source = inspect.signature(Source).parameters if own.pop("source", None) else {}
    del own["given"]
    parameters = [*source.values(), *own.values(), *map(_parameter, flags)]

    def spread(**values: Any) -> None:
        given = {flag.name: value for flag in flags if (value := values.pop(flag.name)) is not None}
        for flag in (flag for flag in flags if flag.holds and flag.name in given):
            names = given[flag.name] if isinstance(given[flag.name], list) else [given[flag.name]]
            given[flag.name] = dict.fromkeys(names)  # Their values are still to be read.
        if source:
            values["source"] = Source(**{name: values.pop(name) for name in source})
        command(given=given, **values)

    spread.__name__, spread.__doc__ = command.__name__, command.__doc__
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    spread.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in parameters])  # type: ignore[attr-defined]
    return spread


def _parameter(option: options.Option) -> inspect.Parameter:
    """It is None unless the flag is given, so the help states the default."""
    names, default = option.flag, option.default
    if default is True:
        names, default = f"{option.flag}/--no-{option.flag[2:]}", "on"
    shown = "" if default is None or default is False or default == () else f" [default: {default}]"
    flag = Option(names, metavar=option.metavar, help=option.help + shown, show_default=False)
    annotation = Annotated[option.flag_type | None, flag]  # type: ignore[name-defined]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
