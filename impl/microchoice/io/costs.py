"""A file of costs, with the columns label, prediction and cost."""

from dataclasses import replace
from typing import Any

from microchoice.errors import InputError, listing
from microchoice.io.beside import read_amounts
from microchoice.io.read import opened
from microchoice.io.sheet import Hints

_COLUMNS = ("label", "prediction", "cost")


def read_costs(file: str, hints: Hints) -> list[list[Any]]:
    """Its rows. The classes stay text, and are matched to the labels' by what they spell."""
    with opened(file, replace(hints, header=None, names=_COLUMNS)) as (_, sheet):
        names = [name.casefold() for name in sheet.names]
        if any(names.count(name) != 1 for name in _COLUMNS):
            raise InputError(
                f"a table of costs needs the columns {listing(_COLUMNS)}, once each, not {listing(sheet.names)}"
            )
        label, prediction, cost = map(sheet.place_of, _COLUMNS)
        pairs = zip(sheet.words(label), sheet.words(prediction), strict=True)
        costs = read_amounts(sheet, cost, hints, "cost").tolist()
        return [[(a or "").strip(), (b or "").strip(), c] for (a, b), c in zip(pairs, costs, strict=True)]
