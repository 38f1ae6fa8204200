"""Values as text that is safe to show: rates rounded so that a guarantee stays true, and users' words."""

import unicodedata
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

from microchoice.errors import listing

_LONGEST_CLASS = 60  # In a sentence.


def percent_up(rate: float) -> str:
    """A bound to three significant digits, never below its value."""
    return _percent(rate, ROUND_CEILING)


def percent_left(bound: float) -> str:
    """100% less a bound, to three significant digits, never above its value."""
    down = Context(prec=3, rounding=ROUND_FLOOR)
    return f"{down.scaleb(down.subtract(1, Decimal(bound)), 2):f}%"


def amount_up(amount: float) -> str:
    """A bound in the user's own units, to four significant digits, never below its value."""
    return f"{Context(prec=4, rounding=ROUND_CEILING).plus(Decimal(amount)):,f}"


def percent(rate: float) -> str:
    """A measured rate to three significant digits."""
    return _percent(rate, ROUND_HALF_EVEN)


def confidence(delta: float) -> str:
    """1 − δ with every digit of the δ that the user wrote, so that it never reads as 100%."""
    exact = Context(prec=400)
    return f"{exact.normalize(exact.scaleb(exact.subtract(1, Decimal(repr(delta))), 2)):f}%"


def _percent(rate: float, rounding: str) -> str:
    return f"{Context(prec=3, rounding=rounding).multiply(Decimal(rate), 100):f}%"


_HARMLESS = "\u00a0\u202f\u3000\u200c\u200d"  # Spaces and joiners that ordinary words contain.


def printable(value: object) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal or fake a line."""
    return "".join(
        c if c.isprintable() or c in _HARMLESS else c.encode("unicode_escape").decode() for c in str(value)
    )


def clipped(value: object, most: int) -> str:
    """`printable`, in at most this many characters. The middle goes, since names tend to differ at their ends."""
    return _cut(printable(value), most)


def _cut(text: str, most: int) -> str:
    end = most // 3
    return text if len(text) <= most else f"{text[: most - end - 3]}...{text[-end:]}"


def clipped_apart(names: Sequence[str], most: int) -> list[str]:
    """Each name `clipped`. Those that then look alike are numbered, lest they be taken for one."""
    short = [clipped(name, most) for name in names]
    times = Counter(short)
    return [name if times[name] == 1 else f"{name} #{place}" for place, name in enumerate(short, start=1)]


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def the_classes(label: str | None, classes: Sequence[object], positive: object) -> str:
    *classes, positive = (
        _cut(name, _LONGEST_CLASS) if isinstance(name, str) else name for name in (*classes, positive)
    )
    column = "Labels" if label is None else f"Label {label!r}"
    singled_out = "" if positive is None else f"; the positive class is {positive!r}"
    return printable(f"{column} with classes {listing(classes)}{singled_out}.")


@dataclass(frozen=True)
class TextTable:
    """A table for a terminal or a page. Its first column has names, and the others numbers."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]

    def lines(self, longest_name: int) -> list[str]:
        names = clipped_apart([row[0] for row in self.rows], longest_name)
        rows = [self.header, *([name, *row[1:]] for name, row in zip(names, self.rows, strict=True))]
        return [self.caption, *aligned(rows, right=range(1, len(self.header))), *map(printable, self.notes)]


def _width(text: str) -> int:
    """In a terminal, where an accent takes no place and a Chinese character two."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def aligned(rows: Sequence[Sequence[str]], *, right: Container[int]) -> list[str]:
    """A table with a header, without the columns that are empty below it. Those in ``right`` are set flush right."""
    columns = []
    for place, column in enumerate(zip(*rows, strict=True)):
        widths = list(map(_width, column))
        pads = [" " * (widest - width) for widest in [max(widths)] for width in widths]
        if any(column[1:]):
            columns.append(
                [p + cell if place in right else cell + p for cell, p in zip(column, pads, strict=True)]
            )
    return [("  " + "  ".join(cells)).rstrip() for cells in zip(*columns, strict=True)]
