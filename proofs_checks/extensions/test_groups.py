"""One row of each group: the law of the rows that the code draws, over every order that a seed can give."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import factorial, prod
from types import SimpleNamespace

import numpy as np
import pytest

from microchoice.core.rows import one_of_each_group
from microchoice.data.groups import as_groups
from microchoice_theory.extensions.groups import F, copies, drawn, fitting, group, row, size
from microchoice_theory.notation import n
from microchoice_theory.terms import Mean, P
from microchoice_theory.worlds.evaluator import Law
from proofs_checks.support.marks import ENUMERATED, checks
from proofs_checks.support.statements import equation, stated, value

GROUPS = {"a": Fraction(2, 3), "ab": Fraction(1, 12), "bb": Fraction(1, 4)}
"""A letter is a row. The larger groups have more of b, so a random row of all is no random row of a group."""
NEW_GROUP = Law((chance, {group: rows}) for rows, chance in GROUPS.items())


@cache
def places_drawn(sizes):
    """The law of the place in each group that the code draws. The groups' rows are interleaved."""
    cells = sorted((place, g) for g, rows in enumerate(sizes) for place in range(rows))
    groups, law = as_groups([-g for _, g in cells], len(cells)), Counter()
    for order in permutations(range(len(cells))):
        rows = one_of_each_group(
            groups.codes, SimpleNamespace(group_order=lambda _, order=order: np.array(order))
        )
        assert [cells[at][1] for at in rows] == list(range(len(sizes)))
        law[tuple(cells[at][0] for at in rows)] += 1
    return {places: Fraction(ways, factorial(len(cells))) for places, ways in law.items()}


@cache
def law_of(fitted, counted):
    """That of the fitting groups, and of the rows drawn from the others."""
    law, splits = Counter(), list(combinations(range(fitted + counted), counted))
    for groups, chosen in product(product(GROUPS, repeat=fitted + counted), splits):
        others = " ".join(rows for g, rows in enumerate(groups) if g not in chosen)
        for places, chance in places_drawn(tuple(map(len, groups))).items():
            rows = "".join(groups[g][places[g]] for g in chosen)
            law[others, rows] += chance * prod(map(GROUPS.get, groups)) / len(splits)
    return law


@checks("groups", ENUMERATED)
@pytest.mark.parametrize(("fitted", "counted"), [(0, 3), (1, 2)])
def test_the_rows_drawn_are_iid_whatever_the_fitting_groups(fitted, counted):
    found, expected = equation(stated("groups"))
    chances = law_of(fitted, counted)
    law = Law(
        (p, {fitting: others, drawn: dict(enumerate(rows, 1))}) for (others, rows), p in chances.items()
    )
    shared = {P: law, Mean: NEW_GROUP, n: counted, size: len, copies: str.count, group: "a"}
    assert len(chances) == len(GROUPS) ** fitted * 2**counted
    for others, rows in chances:
        world = shared | law.outcomes[0][1] | {F: others, row: dict(enumerate(rows, 1))}
        by_hand = prod(Fraction(17 if letter == "a" else 7, 24) for letter in rows)
        assert value(found, world) == value(expected, world) == by_hand


@checks("groups", ENUMERATED)
def test_they_are_not_if_a_group_is_on_both_sides_of_the_split():
    """One row of a group is for fitting, and another is counted."""
    found, expected = equation(stated("groups"))
    law = Law((chance, {fitting: rows[0], drawn: {1: rows[-1]}}) for rows, chance in GROUPS.items())
    world = {P: law, Mean: NEW_GROUP, n: 1, size: len, copies: str.count, F: "b", fitting: "b", row: {1: "b"}}
    assert value(found, world) == 1 > value(expected, world)
