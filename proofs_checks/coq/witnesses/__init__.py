"""The worlds of each tie. Importing this registers them all."""

from proofs_checks.coq.tie import TIES
from proofs_checks.coq.witnesses import (
    accepted,
    fixed,
    lemmas,
    losses,
    procedure,
    pubs,
    tree_classes,
    trees,
    untouched,
)

__all__ = [
    "TIES",
    "accepted",
    "fixed",
    "lemmas",
    "losses",
    "procedure",
    "pubs",
    "tree_classes",
    "trees",
    "untouched",
]
