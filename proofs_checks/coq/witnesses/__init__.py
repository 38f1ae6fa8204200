"""The worlds of each tie. Importing this registers them all."""

from proofs_checks.coq.tie import TIES
from proofs_checks.coq.witnesses import fixed, lemmas, procedure, pubs, trees, untouched

__all__ = ["TIES", "fixed", "lemmas", "procedure", "pubs", "trees", "untouched"]
