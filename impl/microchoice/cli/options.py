"""The arguments and flags that several commands share, declared once."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from microchoice.errors import InputError
from microchoice.methods import TRAINED_MODELS, Default, get_method, methods_of

Data = Annotated[
    str | None,
    Argument(metavar="DATA", help="A table, or - for standard input. [default: the breast-cancer data]"),
]
Header = Annotated[
    bool | None, Option(help="Whether the first row holds names. [default: detected]", show_default=False)
]
Decimal = Annotated[str | None, Option(metavar=".|,", help="The decimal mark. [default: detected]")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The text's encoding, such as cp1251. [default: detected]")
]
Json = Annotated[bool, Option("--json", help="Print JSON instead of text.")]
Plot = Annotated[str | None, Option(metavar="FILE", help="Draw a picture, as .png, .svg or .pdf.")]


if TYPE_CHECKING:
    from microchoice.io.predictions import Predicted
    from microchoice.io.read import Loaded

_READING = ("label", "group", "drop", "text", "header", "decimal", "encoding")
_METHODS = " ".join(
    f"{model.capitalize()}: {', '.join(methods_of(model))} (by default {getattr(Default, f'{model}_method')})."
    for model in TRAINED_MODELS
)


@dataclass(frozen=True)
class Training:
    data: Data = None
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="The label column, by name or number. [default: the last]")
    ] = None
    group: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Rows that share this ID belong together. One of each is counted."),
    ] = None
    positive: Annotated[
        str | None,
        Option(metavar="CLASS", help="The class to tell from the rest. [default: the later of two]"),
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
    model: Annotated[str, Option(metavar="|".join(TRAINED_MODELS), help="The kind of classifier.")] = (
        Default.model
    )
    method: Annotated[str | None, Option(metavar="NAME", help=_METHODS)] = None
    pub: Annotated[
        str | None,
        Option(metavar="NAME|FILE.py:OBJECT", help="The fixed-classifier bound. [default: the method's]"),
    ] = None
    delta: Annotated[
        float, Option(help="The probability with which the bound may fail: 0.05 gives 95% confidence.")
    ] = Default.delta
    max_steps: Annotated[int, Option(help="The most perceptron updates, or tree splits.")] = Default.max_steps
    keep: Annotated[
        str, Option(metavar="best|last", help="Keep the step with the best bound, or the last.")
    ] = Default.keep
    n_test: Annotated[
        int | None, Option(metavar="N", help="The size of the ghost sample. [default: n; for a tree, 4n]")
    ] = None
    bias: Annotated[bool, Option(help="Give the perceptron an intercept.")] = Default.bias
    scale: Annotated[bool, Option(help="Scale the columns, using a few rows that are then not counted.")] = (
        Default.scale
    )
    restarts: Annotated[
        int, Option(help="Keep the best of this many runs. Each gets its share of delta.")
    ] = Default.restarts
    seed: Annotated[int | None, Option(metavar="S", help="Replay a run. [default: a fresh seed]")] = None
    assume: Annotated[
        list[str] | None,
        Option(metavar="WHAT", help="Go on after a refusal, with the word that it printed. May be repeated."),
    ] = None

    def read(self) -> "Loaded":
        from microchoice.io.read import read_training

        given = {name: getattr(self, name) for name in _READING if getattr(self, name) is not None}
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

    def require_per_class(self) -> None:
        """Refuse a method that cannot bound each class."""
        default = getattr(Default, f"{self.model}_method")
        get_method(self.model, self.method or default).checked_per_class(True)

    def model_options(self) -> dict[str, Any]:
        """The keywords for the model's function."""
        from microchoice.kinds.by_name import model_options

        return model_options(
            **{name: value for name, value in vars(self).items() if name not in ("data", *_READING)}
        )

    def inputs(self) -> tuple[str | None, ...]:
        """The files that no output may replace."""
        return self.data, self.pub and self.pub.rpartition(":")[0]


def with_training_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer a command whose first parameter, a `Training`, is spread out into its fields."""
    shared = inspect.signature(Training).parameters
    parameters = [*shared.values(), *list(inspect.signature(command).parameters.values())[1:]]

    def spread(**given: Any) -> None:
        command(Training(**{name: given.pop(name) for name in shared}), **given)

    spread.__name__, spread.__doc__ = command.__name__, command.__doc__
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    spread.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in parameters])  # type: ignore[attr-defined]
    return spread
