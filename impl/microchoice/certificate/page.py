"""A certificate as HTML: the page to hand to a reviewer, and what a notebook shows."""

import base64
import os
import re
import shlex
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from microchoice.certificate.description import MOST_ROWS, Description
from microchoice.pubs.registry import BUILT_IN
from microchoice.render.text import (
    clipped,
    clipped_apart,
    confidence,
    count_of,
    percent,
    percent_up,
    printable,
)

if TYPE_CHECKING:
    from microchoice.certificate.base import Certificate

_MOST_BARS, _MOST_NAMES, _MOST_LINES = 12, 100, 500
_EVIDENCE = {
    "features": ("X, y", "X", "rows"),
    "predictions": ("y=y, predicted=predicted", "predicted", "predictions"),
    "scores": ("y=y, scores=scores", "scores", "scores"),
    "estimators": ("X, y, model=model", "X", "rows"),
}
"""For what a kind takes: the arguments of `verify`, the one beside the labels, and what that holds."""
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT = re.compile(f"({_LETTER}+(?: {_LETTER}+)*)")


def page(d: Description[Any], file_name: str, *, steps: bool = False, needs_data: bool = True) -> str:
    """One file, with no script and no link, about the certificate that is stored as ``file_name``."""
    from microchoice.certificate import picture  # It loads matplotlib, which a notebook does without.

    c, trace = d.c, picture.small_trace(d)
    known = BUILT_IN.get(c.pub) if c.pub_built_in else None
    return _TEMPLATES.get_template("page.html").render(
        c=c,
        d=d,
        rates=d.sliced_rates(),
        file_name=printable(file_name),
        command=_command(c, file_name, needs_data),
        python=_python(c, file_name),
        evidence=_EVIDENCE[c.kind.takes],
        needs_data=needs_data,
        beside=[option.name for option in c.column_options],
        chart=picture.chart(d, _MOST_BARS),
        trace=trace and Markup(base64.b64encode(trace).decode()),
        pub_is=known and (known.__doc__ or "").partition("\n")[0],
        workings=d.workings("utf-8") if steps else [],
        most_names=_MOST_NAMES,
        most_lines=_MOST_LINES,
    )


def notebook_display(d: Description[Any] | str) -> str:
    """The summary, with the page's tables, or else a fault. It has no style sheet, which would restyle the notebook."""
    return _TEMPLATES.get_template("notebook.html").render(d=d, most=MOST_ROWS)


def _command(c: "Certificate", file_name: str, needs_data: bool) -> str | None:
    """Words in capitals stand for what the certificate does not record. A fitted estimator needs Python."""
    if c.kind.takes == "estimators":
        return None
    words = ["microchoice verify", _shell_word(file_name), *(["DATA"] if needs_data else [])]
    if c.kind.takes != "features" and c.columns.origin is None:
        words.append(f"--label LABELS --{c.kind.takes} {c.kind.takes.upper()}")
    if c.columns.origin is None:
        words += (f"{option.flag} COLUMN" for option in c.column_options for _ in c.asked[option.name])
    if c.groups and c.groups.column is None:
        words.append("--group GROUPS")
    return " ".join(words)


def _shell_word(file_name: str) -> str:
    """The name as a POSIX shell must be given it, so that it is neither a flag nor run."""
    name = f"./{file_name}" if file_name.startswith("-") else file_name
    if name.isprintable():
        return shlex.quote(name)
    return "$'" + "".join(f"\\x{byte:02x}" for byte in os.fsencode(name)) + "'"


def _python(c: "Certificate", file_name: str) -> list[str]:
    """The same check in Python, if the data came from there."""
    if c.columns.origin is not None:
        return []
    arguments = ["certificate", _EVIDENCE[c.kind.takes][0], *(["groups=groups"] if c.groups else [])]
    arguments += (f"{option.name}={option.name}" for option in c.column_options)
    return [
        "from pathlib import Path",
        "import microchoice as mc",
        "",
        f"text = Path({file_name!r}).read_bytes()",
        "certificate = mc.Certificate.from_json(text)",
        f"result = mc.verify({', '.join(arguments)})",
        "print(result.passed, result.mismatch)",
    ]


def _as_text(value: object) -> Markup:
    """Every value that a template writes passes here, and only a template's own markup stays markup.

    Words in Hebrew or Arabic are set apart, or a browser would move the numbers beside them.
    """
    if isinstance(value, Markup):
        return value
    parts = _RIGHT_TO_LEFT.split(printable(value))
    return Markup().join(Markup("<bdi>%s</bdi>") % part if i % 2 else part for i, part in enumerate(parts))


_TEMPLATES = Environment(
    loader=PackageLoader("microchoice.certificate"),
    autoescape=True,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {
    function.__name__: function
    for function in (clipped, clipped_apart, confidence, count_of, percent, percent_up, repr)
}
_TEMPLATES.filters["thousands"] = "{:,}".format
