"""The statements of the Coq development and the theorems that prove them, as the text of its files has them."""

import re
from dataclasses import dataclass
from pathlib import Path

from proofs_checks.coq.build import SOURCES

_COMMENT = r"\(\*\*(?:(?!\*\)).)*\*\)\n"
_STATEMENT = re.compile(rf"^(?:{_COMMENT})?Definition (\w+) : Prop :=.*?\.$", re.MULTILINE | re.DOTALL)
_THEOREM = re.compile(r"^Theorem (\w+)_holds\b", re.MULTILINE)


@dataclass(frozen=True)
class Statement:
    file: str
    """Its path from theory/coq."""
    text: str
    """With the comment that stands on it."""


def texts(folder, sources=SOURCES):
    """The text of each file of a folder, by its path from theory/coq."""
    paths = sorted((sources / folder).glob("*.v"))
    return {f"{folder}/{path.name}": path.read_text(encoding="utf-8") for path in paths}


def statements(sources=SOURCES):
    """Each ``Definition name : Prop`` under statements/, by its name."""
    return {
        found[1]: Statement(file, found[0])
        for file, text in texts("statements", sources).items()
        for found in _STATEMENT.finditer(text)
    }


def proofs(sources=SOURCES):
    """The file that has ``Theorem name_holds``, by the name."""
    return {name: file for file, text in texts("proofs", sources).items() for name in _THEOREM.findall(text)}


def module(file):
    """Coq's full name for a file. No definition in another file can hide a name that starts with it."""
    return f"Microchoice.{Path(file).parent.name.capitalize()}.{Path(file).stem}"
