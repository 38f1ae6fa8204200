"""Errors of the paper, and hazards for whoever implements it. docs/proofs/errata.md tells each in words."""
