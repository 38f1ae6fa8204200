"""Beyond the paper: a threshold on a score, for a recall that is given. See docs/proofs/slices.md."""

from fractions import Fraction

RECALL_SHARE = Fraction(49, 50)
"""Of δ. The false alarms have the rest."""
