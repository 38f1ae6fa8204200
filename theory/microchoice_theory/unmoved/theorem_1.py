"""The claims of §7.1."""

from microchoice_theory.paper import s7_theorem_1

ENTRIES = (*s7_theorem_1.ENTRIES,)
