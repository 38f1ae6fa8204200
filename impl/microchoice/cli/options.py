"""The arguments and flags that several commands share, declared once."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from microchoice import options
from microchoice.errors import InputError
from microchoice.registry import DEFAULT_KIND, Kind

if TYPE_CHECKING:
    from microchoice.io.predictions import Predicted
    from microchoice.io.read import Loaded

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

    def read(self) -> "Loaded":
        from microchoice.io.read import read_training

        given = {name: value for name, value in vars(self).items() if value is not None and name != "data"}
        return read_training(self.data, **given)

    def read_predictions(self, column: str) -> "Predicted":
        from microchoice.io.predictions import read_predictions
        from microchoice.io.selection import Roles
        from microchoice.io.sheet import Hints

        if self.data is None:
            raise InputError("DATA is missing: --predictions names a column of your own file")
        roles, hints = (
            Roles(self.label, self.group, column),
            Hints(self.header, self.decimal, encoding=self.encoding),
        )
        return read_predictions(self.data, roles, hints, drop=self.drop or (), text=self.text or ())


def flags_of(kinds: list[Kind], *, but: Iterable[options.Option] = ()) -> list[options.Option]:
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
        if option.flag_type and option not in but:
            flags.setdefault(option.name, option)
    return list(flags.values())


def with_flags(command: Callable[..., None], flags: list[options.Option]) -> Callable[..., None]:
    """The command as typer needs it. Its first parameters are a `Source`, and the ``flags`` that were given."""
    source = inspect.signature(Source).parameters
    own = list(inspect.signature(command).parameters.values())[2:]
    parameters = [*source.values(), *map(_parameter, flags), *own]

    def spread(**values: Any) -> None:
        given = {flag.name: value for flag in flags if (value := values.pop(flag.name)) is not None}
        command(Source(**{name: values.pop(name) for name in source}), given, **values)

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
