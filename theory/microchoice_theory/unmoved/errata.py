"""Errors of the paper, then gaps and hazards."""

from microchoice_theory.errata import errors, hazards

ENTRIES = (*errors.ENTRIES, *hazards.ENTRIES)
