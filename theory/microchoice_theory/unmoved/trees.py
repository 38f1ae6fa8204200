"""Trees."""

from microchoice_theory.extensions import trees

ENTRIES = (*trees.ENTRIES,)
