"""The claims of §2 and §4: the general framework."""

from microchoice_theory.paper import s2_algorithms, s4_lemmas, s4_measure

ENTRIES = (*s2_algorithms.ENTRIES, *s4_lemmas.ENTRIES, *s4_measure.ENTRIES)
