"""The claims of §7.2."""

from microchoice_theory.paper import s7_theorem_2

ENTRIES = (*s7_theorem_2.ENTRIES,)
