"""The registry, in the paper's order. `pytest proofs_checks` fails if a claim's statement is not checked."""

import importlib

from microchoice_theory.claim import Claim, Entry, Evidence, Remark

__all__ = ["CLAIMS", "MAIN_RESULTS", "REMARKS", "Claim", "Evidence", "Remark"]

_MODULES = (
    # §2 to §4
    "unmoved.paper_pubs",
    #
    "unmoved.lemmas",
    # §5
    "unmoved.lift",
    # §6
    "unmoved.perceptron",
    # §7.1
    "unmoved.theorem_1",
    # §7.2
    "unmoved.theorem_2",
    # Errata and hazards
    "unmoved.errata",
    # More PUBs
    "unmoved.more_pubs",
    # Method exact
    "unmoved.exact",
    # Method untouched, restarts and shortcuts
    "unmoved.methods",
    # Trees
    "unmoved.trees",
    "extensions.premises",
)
_ENTRIES: tuple[Entry, ...] = tuple(
    entry for name in _MODULES for entry in importlib.import_module(f"microchoice_theory.{name}").ENTRIES
)

CLAIMS: tuple[Claim, ...] = tuple(entry for entry in _ENTRIES if isinstance(entry, Claim))
REMARKS: tuple[Remark, ...] = tuple(entry for entry in _ENTRIES if isinstance(entry, Remark))

MAIN_RESULTS = (
    *("eq_1", "g_iid", "g_wor", "pub_monotone", "lemma_1", "lemma_2", "eq_2", "finite_bound"),
    *("lemma_3", "corollary_1"),
    *(
        "step_initialization",
        "step_alternatives",
        "step_precedence",
        "step_update",
        "step_stop",
        "step_output",
    ),
    *("invariant", "theorem_1", "eq_3", "theorem_2"),
)
"""The paper's equations, lemmas, corollary, six steps, invariant, monotonicity and theorems."""
