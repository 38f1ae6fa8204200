"""How many rows a certificate counts. test_s6_4_whole_runs.py checks what is fitted on the others."""

from functools import cache

import numpy as np

import microchoice as mc
from microchoice_theory.extensions.pilot import COUNTED_ROWS, rows
from microchoice_theory.notation import n
from proofs_checks.support.marks import EXAMPLES, checks
from proofs_checks.support.section_6 import assignments
from proofs_checks.support.statements import stated, value


@cache
def counted(size):
    return mc.certify_perceptron(np.ones((size, 1)), np.arange(size) % 2, max_steps=0, seed=0).n


@checks("pilot", EXAMPLES)
def test_the_rows_counted_on_both_sides_of_each_edge():
    (count,) = assignments(stated("pilot"), n)
    for size in (2, 24, 25, 49, 50, 6399, 6400, 6425, 13_000):
        assert (
            value(count, {rows: size, n: counted(size)}) == counted(size) == COUNTED_ROWS.exactly(rows=size)
        )
