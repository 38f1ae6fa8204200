"""Errors of the paper, and hazards for whoever implements it. docs/errata.md tells each in words."""
