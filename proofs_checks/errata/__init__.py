"""Checks of the errata and the hazards."""
