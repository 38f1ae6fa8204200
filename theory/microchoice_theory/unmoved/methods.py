"""Method untouched, restarts and shortcuts."""

from microchoice_theory.extensions import restarts, shortcuts, untouched

ENTRIES = (*untouched.ENTRIES, *restarts.ENTRIES, *shortcuts.ENTRIES)
