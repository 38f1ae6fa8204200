"""An option is declared once. The command line, the functions, the estimators and their documentation all read that."""

import hashlib
import inspect
import numbers
import os
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from microchoice.errors import InputError, require_choice, require_delta, require_flag, require_integer
from microchoice.limits import MAX_NOTES, MAX_SAMPLE, MAX_SEED, MAX_STEPS

_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    """A keyword in Python, and a flag of the same name.

    Parameters
    ----------
    name, default, help
        The help is one or two sentences, in a user's words.
    check : callable, optional
        From the name and a value that is not None, to the value to use. It raises `InputError` for a bad one.
    flag_type : type or None
        What the command line parses: ``bool``, ``int``, ``float``, ``str`` or ``list[str]``. None for no flag.
    metavar : str, optional
        What stands for the value in ``--help``.
    flag_name : str, optional
        If the flag has another name than the keyword.
    holds : {"subgroup", "answers", "counts"}, optional
        If it is a column, with a value for each row. Its flag names a column of the file.
    file_reader : str, optional
        If its flag names a file, the "module:name" of what reads that.
    """

    name: str
    default: Any
    help: str
    check: Callable[[str, Any], Any] = lambda _, value: value
    flag_type: Any = str
    metavar: str | None = None
    flag_name: str | None = None
    holds: str | None = None
    file_reader: str | None = None

    @property
    def flag(self) -> str:
        return "--" + (self.flag_name or self.name).replace("_", "-")


def switch(name: str, default: bool, help: str) -> Option:
    """An option that is on or off."""
    return Option(name, default, help, require_flag, bool)


def whole_number(name: str, default: int | None, help: str, *, low: int, high: int) -> Option:
    """An option from ``low`` to ``high``, both included."""
    return Option(name, default, help, lambda name, value: require_integer(name, value, low, high), int, "N")


def choice(name: str, words: list[str], help: str) -> Option:
    """The first of the ``words`` is the default."""
    return Option(
        name, words[0], help, lambda name, value: require_choice(name, value, words), str, "|".join(words)
    )


def require_fraction(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, not {value!r}")
    return float(value)


DELTA = Option(
    "delta",
    0.05,
    "The chance that a bound is wrong: 0.05 gives 95% confidence.",
    lambda _, value: require_delta(value),
    float,
    "D",
)
PUB = Option(
    "pub",
    None,
    "The formula that turns a count of errors into a bound (a PUB): a name, or one of your own. By default, the "
    "method's own.",
    metavar="NAME|FILE.py:OBJECT",
)
SEED = whole_number(
    "seed", None, "Replay a run. By default a fresh seed, which is recorded.", low=0, high=MAX_SEED
)
ASSUME = Option(
    "assume",
    (),
    "Go on after a refusal, with the words that it printed. The certificate carries them.",
    flag_type=list[str],
    metavar="WHAT",
)
GROUPS = Option(
    "groups", None, "Each row's group, such as its patient. The bound is then for new groups.", flag_type=None
)


def _require_notes(name: str, value: object) -> dict[str, str]:
    """From a mapping, or from the command line's KEY=TEXT."""
    pairs: list[Any] = list(value.items()) if isinstance(value, Mapping) else []
    if isinstance(value, list | tuple):
        pairs = [str(each).split("=", 1) for each in value]
    notes = {str(pair[0]).strip(): str(pair[-1]) for pair in pairs}
    if not isinstance(value, Mapping | list | tuple) or "" in notes or any(len(pair) != 2 for pair in pairs):
        raise InputError(f"{name} takes KEY=TEXT, or a dict in Python, as in model=triage-3; not {value!r}")
    if len(notes) < len(pairs):
        raise InputError(f"{name} is given one key twice; keep one")
    if (
        len(text := "".join([*notes, *notes.values()])) > MAX_NOTES
        or text.encode(errors="replace").decode() != text
    ):
        raise InputError(f"{name} must be valid Unicode, of at most {MAX_NOTES:,} characters in all")
    return notes


def file_fingerprint(name: str, file: Any) -> str:
    """The SHA-256 of a file's bytes."""
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"{name} must be the name of a file, not a {type(file).__name__}")
    try:
        with open(file, "rb") as stream:
            return f"sha256:{hashlib.file_digest(stream, 'sha256').hexdigest()}"
    except OSError as error:
        raise InputError(f"cannot read the model's file {file}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{name} cannot be the name of a file: {error}") from error


ABOUT = Option(
    "about",
    None,
    "A note for a reviewer, such as the model's name or the population. There may be several. None is checked.",
    _require_notes,
    list[str],
    "KEY=TEXT",
)
EVERY_KIND = (DELTA, PUB, GROUPS, SEED, ASSUME, ABOUT)

MODEL_FILE = Option(
    "model_file",
    None,
    "The model's file. Its SHA-256 is recorded, for verify to check.",
    file_fingerprint,
    metavar="FILE",
)

POSITIVE = Option(
    "positive",
    None,
    "The class to tell from all the others. A perceptron takes the later of two by default.",
    metavar="CLASS",
)
STEPS = whole_number(
    "max_steps", 1000, "The most updates of a perceptron, or splits of a tree.", low=0, high=MAX_STEPS
)
KEEP = choice("keep", ["best", "last"], "Keep the step with the lowest bound, or the last step.")
N_TEST = whole_number(
    "n_test",
    None,
    "The size of the second sample that the proof imagines, the paper's n'. By default n, and 4n for a tree.",
    low=1,
    high=MAX_SAMPLE,
)
FIT_FRACTION = Option(
    "fit_fraction",
    0.5,
    "The share of the rows, or of the groups, to fit on. Errors are counted on the rest.",
    require_fraction,
    float,
    "F",
)


def checked(options: Iterable[Option], given: Mapping[str, Any]) -> dict[str, Any]:
    """A value for each option: the one given, or its default."""
    values = {}
    for option in options:
        value = given.get(option.name, option.default)
        values[option.name] = (
            None if value is None and option.default is None else option.check(option.name, value)
        )
    return values


def documented(options: Sequence[Option]) -> Callable[[_Function], _Function]:
    """Show the options in the signature of a function that takes ``**options``, and where its docstring says so."""

    def decorate(function: _Function) -> _Function:
        show_in_signature(function, options)
        function.__doc__ = with_entries(function.__doc__, options)
        return function

    return decorate


def show_in_signature(function: Any, options: Iterable[Option]) -> None:
    signature = inspect.signature(function)
    own = {name: each for name, each in signature.parameters.items() if each.kind != each.VAR_KEYWORD}
    more = (
        inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for option in options
        if option.name not in own
    )
    function.__signature__ = signature.replace(parameters=[*own.values(), *more])


def with_entries(docstring: str | None, options: Iterable[Option]) -> str:
    """The docstring, with an entry for each option in the place of "(options)"."""
    entries = (
        f"{option.name} : default={option.default!r}\n{textwrap.indent(textwrap.fill(option.help, 100), '    ')}"
        for option in options
    )
    return inspect.cleandoc(docstring or "").replace("(options)", "\n".join(entries))
