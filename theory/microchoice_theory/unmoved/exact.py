"""The claims of method ``exact``."""

from microchoice_theory.extensions import exact

ENTRIES = (*exact.ENTRIES,)
