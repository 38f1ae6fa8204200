"""The guarantees that each option should give, found row by row from the manual's definitions."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

PARTS = {"per_class": 1, "precision": 1, "by": 1, "abstain": 2, "costs": 9, "against": 9}
"""Of δ. The error rate has one."""
WITHOUT_A_BOUND = ("counts", "anytime", "min_recall")


@dataclass(frozen=True)
class Seen:
    """Some rows, by their ``places``, and what a classifier ``said`` of each. A row with a count is listed so often."""

    rows: object
    places: np.ndarray
    said: np.ndarray
    wrong: np.ndarray

    @property
    def y(self):
        return self.rows.y[self.places]

    def column(self, option):
        return self.rows.column(option)[self.places]


@dataclass(frozen=True)
class Expected:
    """``share`` is in parts of δ. A loss has its ``losses``, and the range that they were scaled from."""

    quantity: str
    given: object
    rows: int
    errors: int
    share: Fraction
    losses: dict | None = None
    range: tuple = (0, 1)


def in_slices(quantity, keys, faults, names, slices, anytime):
    share = Fraction(1, slices * (slices + 1) if anytime else slices)
    rows, errors = Counter(keys.tolist()), Counter(keys[faults].tolist())
    return [Expected(quantity, name, rows[name], errors[name], share) for name in names]


def mean_of(quantity, seen, values, low, high, share, *, by_group):
    units = defaultdict(list)
    for unit, value in zip(seen.column("groups") if by_group else range(len(values)), values, strict=True):
        units[unit].append(value)
    losses = Counter()
    for each, times in Counter(map(tuple, units.values())).items():
        exact = (sum(map(Fraction, each)) / len(each) - low) / (Fraction(high) - low)
        losses[float(exact) if float(exact) >= exact else math.nextafter(exact, 2)] += times
    return Expected(quantity, None, len(values), seen.wrong.sum(), share, dict(losses), (low, high))


def of_option(option, asked, seen, whole, outcomes):
    """``seen`` are independent rows. A loss is of the ``whole`` of the groups, if that is given."""
    anytime, classes, of_losses = asked.get("anytime"), range(seen.rows.classes), whole or seen
    if option == "per_class":
        return in_slices("miss", seen.y, seen.wrong, classes, len(classes), anytime)
    if option == "by":
        names = np.unique(seen.rows.column("by")).tolist()
        return in_slices("error", seen.column("by"), seen.wrong, names, len(names), anytime)
    if option == "precision":
        # A table of counts lists a prediction even where its count is 0.
        listed = seen.rows.predictions(asked.get("abstain")) if "counts" in asked else of_losses.said
        predicted = {*outcomes, *listed.tolist(), *([asked["abstain"]] if "abstain" in asked else [])}
        return in_slices("false_discovery", seen.said, seen.wrong, outcomes, len(predicted), anytime)
    if option == "abstain":
        gave_up = seen.said == asked["abstain"]
        everyone, answered = np.full(len(gave_up), None), np.where(gave_up, "gave up", "answered")
        return [
            *in_slices("abstention", everyone, gave_up, [None], 1, anytime),
            *in_slices("error", answered, seen.wrong, ["answered"], 1, anytime),
        ]
    if option == "costs":
        table = seen.rows.costs()
        values = [table[pair] for pair in zip(of_losses.y.tolist(), of_losses.said.tolist(), strict=True)]
        return [mean_of("cost", of_losses, values, 0, max(table.values()), 9, by_group=bool(whole))]
    if option == "against":
        values = (of_losses.wrong.astype(int) - (of_losses.column("against") != of_losses.y)).tolist()
        return [mean_of("excess", of_losses, values, -1, 1, 9, by_group=bool(whole))]
    assert option in WITHOUT_A_BOUND, f"no check finds the guarantees of {option!r} again"
    return []
