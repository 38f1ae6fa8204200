"""Checks of what goes beyond the paper."""
