"""A certificate as HTML: the page to hand to a reviewer, and what a notebook shows."""

import base64
import os
import re
import shlex

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from microchoice.certificate import wording
from microchoice.certificate.fields import Fields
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

_MOST_BARS, _MOST_NAMES, _MOST_RULES = 12, 100, 500
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT = re.compile(f"({_LETTER}+(?: {_LETTER}+)*)")


def page(c: Fields, file_name: str, *, steps: bool = False, needs_data: bool = True) -> str:
    """One file, with no script and no link, about the certificate that is stored as ``file_name``."""
    from microchoice.certificate import (
        picture,
    )  # It loads matplotlib, which a notebook's display does without.

    trace, known = picture.small_trace(c), BUILT_IN.get(c.pub) if c.pub_built_in else None
    return _TEMPLATES.get_template("page.html").render(
        c=c,
        file_name=printable(file_name),
        command=_command(c, file_name, needs_data),
        python=_python(c, file_name),
        needs_data=needs_data,
        chart=picture.chart(c, _MOST_BARS),
        trace=trace and Markup(base64.b64encode(trace).decode()),
        pub_is=known and (known.__doc__ or "").partition("\n")[0],
        weights=c._model_table(_MOST_NAMES),
        model_lines=c._model_lines(),
        workings=wording.workings(c, "utf-8") if steps else [],
        most_names=_MOST_NAMES,
        most_rules=_MOST_RULES,
    )


def notebook_display(c: Fields) -> str:
    """The summary, with the page's tables. It has no style sheet, which would restyle the notebook."""
    return _TEMPLATES.get_template("notebook.html").render(c=c, fault=c._unusable())


def _command(c: Fields, file_name: str, needs_data: bool) -> str | None:
    """Words in capitals stand for what the certificate does not record. A fitted estimator needs Python."""
    if c.method == "candidates":
        return None
    words = ["microchoice verify", _shell_word(file_name), *(["DATA"] if needs_data else [])]
    if c.model == "fixed" and c.columns.origin is None:
        words.append("--label LABELS --predictions PREDICTIONS")
    if c.groups and c.groups.column is None:
        words.append("--group GROUPS")
    return " ".join(words)


def _shell_word(file_name: str) -> str:
    """The name as a POSIX shell must be given it, so that it is neither a flag nor run."""
    name = f"./{file_name}" if file_name.startswith("-") else file_name
    if name.isprintable():
        return shlex.quote(name)
    return "$'" + "".join(f"\\x{byte:02x}" for byte in os.fsencode(name)) + "'"


def _python(c: Fields, file_name: str) -> list[str]:
    """The same check in Python, if the data came from there."""
    if c.columns.origin is not None:
        return []
    arguments = ["certificate", "predicted" if c.method == "predictions" else "X", "y"]
    arguments += ["model=model"] * (c.method == "candidates") + ["groups=groups"] * (c.groups is not None)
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
_TEMPLATES.globals["wording"] = wording
_TEMPLATES.filters |= {
    function.__name__: function
    for function in (clipped, clipped_apart, confidence, count_of, percent, percent_up, repr)
}
_TEMPLATES.filters["thousands"] = "{:,}".format
