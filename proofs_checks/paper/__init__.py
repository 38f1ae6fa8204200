"""Checks of the paper's claims, in its order."""
